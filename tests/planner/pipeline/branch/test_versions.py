"""Which versions a branch changes, and what is said of each."""

import pytest

import upgrade_plan
from planner.output.wording import check_verdict
from tests.branches import OLD_JOB, against_main, branch_off, changes, failing, k3s
from tests.charts import chart, dump, flux, release, source
from tests.support import NODES, V, found, only, rkestate
from tests.wiki_chart import wiki

OLD = "v1.30.4+k3s1"
ON_1_30 = {"from_": {"kubernetes": "1.30"}}


def bumped(repo, old, new, others=None, file="a.yaml", **options):
    branch_off(repo, {file: old} | (others or {}))
    repo.write(file, new)
    return against_main(**options)


def addon(name, version, url, **spec):
    pin = chart(version, name)
    pin["spec"]["chart"] = name
    return dump(source("HelmRepository", name, url=url), release(name, chart=pin, **spec))


def cert_manager(version, **spec):
    return addon("cert-manager", version, "https://charts.jetstack.io", **spec)


def rancher(version):
    return addon("rancher", version, "https://releases.rancher.com/server-charts/stable")


def test_a_patch_release_passes_and_what_was_broken_is_counted(repo):
    result = bumped(repo, k3s(OLD), k3s("v1.30.14+k3s1"), {"job.yaml": OLD_JOB % "old"})
    assert [each for each in result.findings if each.severity != "note"] == []
    verdict = check_verdict(result, "warning")
    assert verdict.startswith("Check passed")
    assert f"Judged: K3s {OLD} → v1.30.14+k3s1. 1 finding that main has too does not" in verdict
    assert (result.current["kubernetes"], result.target["kubernetes"]) == (OLD, "v1.30.14+k3s1")


def test_a_new_minor_fails_on_what_it_removes_in_files_that_stay(repo):
    result = bumped(repo, k3s("v1.24.17+k3s1"), k3s("v1.25.16+k3s4"), {"b.yaml": OLD_JOB % "a"})
    assert [each.file for each in result.findings if each.severity == "blocker"] == ["b.yaml"]


def test_a_new_minor_does_not_fail_on_what_the_one_after_removes(repo):
    result = bumped(repo, k3s("v1.23.17+k3s1"), k3s("v1.24.17+k3s1"), {"b.yaml": OLD_JOB % "a"})
    assert failing(result) == []


@pytest.mark.parametrize(
    ("old", "new", "rule", "words"),
    [
        (OLD, "v1.33.5+k3s1", "skipped-stop", "Go through v1.31."),
        ("v1.33.1+k3s1", "v1.34.1+k3s1", "skipped-stop", "Go to v1.33."),
        (OLD, "v1.29.10+k3s1", "downgrade", "snapshot"),
    ],
)
def test_kubernetes_keeps_to_its_stops(repo, old, new, rule, words):
    finding = only(bumped(repo, k3s(old), k3s(new)), rule)
    assert (finding.severity, finding.file) == ("blocker", "a.yaml")
    assert new in repo.read("a.yaml").splitlines()[finding.line - 1]
    assert words in finding.remedy


def test_servers_may_go_ahead_of_agents(repo):
    agents = {"agents.yaml": k3s(OLD, "agents")}
    result = bumped(repo, k3s(OLD), k3s("v1.31.5+k3s1"), agents)
    assert (failing(result), only(result, "version-disagreement").file) == ([], "agents.yaml")
    repo.commit()
    repo.git("branch", "--force", "main")
    repo.write("agents.yaml", k3s("v1.31.5+k3s1", "agents"))
    result = against_main()
    assert (failing(result), found(result, "version-disagreement")) == ([], [])


def test_rke1_goes_by_its_pin_although_the_ignored_state_outranks_that(repo):
    old, new = (f"{NODES}kubernetes_version: {V[minor]}\n" for minor in (24, 26))
    others = {".gitignore": "*.rkestate\n", "cluster.rkestate": rkestate(V[24])}
    result = bumped(repo, old, new, others, "cluster.yml")
    assert "skips 1.25" in only(result, "skipped-stop").message
    assert found(result, "version-disagreement") == []
    repo.write("cluster.rkestate", rkestate(V[25]))
    assert changes(against_main()) == [("kubernetes", V[25], V[26], True)]


def test_the_settings_neither_hide_a_change_nor_add_a_target(repo):
    settings = f'[from]\nkubernetes = "{OLD}"\n[to]\nkubernetes = "1.34"\n'
    result = bumped(repo, k3s(OLD), k3s("v1.31.5+k3s1"), {".upgrade-plan.toml": settings})
    assert changes(result) == [("kubernetes", OLD, "v1.31.5+k3s1", True)]
    assert (failing(result), found(result, "version-disagreement")) == ([], [])


def test_the_settings_can_be_the_pin(repo):
    old, new = (f'[from]\nkubernetes = "{minor}"\n' for minor in ("1.24", "1.25"))
    result = bumped(repo, old, new, {"b.yaml": OLD_JOB % "a"}, ".upgrade-plan.toml")
    assert (changes(result), len(failing(result))) == ([("kubernetes", "1.24", "1.25", True)], 1)


def test_a_change_starts_from_what_is_said_to_run(repo):
    result = bumped(repo, k3s(OLD), k3s("v1.31.5+k3s1"), from_={"kubernetes": "v1.29.10+k3s1"})
    assert "skips 1.30" in only(result, "skipped-stop").message


@pytest.mark.parametrize(
    ("old", "new", "way"),
    [
        (cert_manager("v1.14.7"), cert_manager("v1.15.5"), None),
        (cert_manager("v1.13.6"), cert_manager("v1.16.2"), "Go through 1.14.7 and 1.15.5 first"),
        (rancher("2.9.3"), rancher("2.10.3"), None),
        (rancher("2.9.1"), rancher("2.11.3"), "Go through 2.9.3 and 2.10.3 first"),
    ],
)
def test_an_addon_keeps_to_its_stops(repo, old, new, way):
    result = bumped(repo, old, new, **ON_1_30)
    assert [each.remedy.partition(",")[0] for each in found(result, "skipped-stop")] == [
        way
    ] * bool(way)
    assert [each.judged for each in result.base.changes] == [True]
    assert "as far as assessed" in check_verdict(result, "never") or result.findings


def test_an_addons_breaking_changes_are_listed(repo):
    result = bumped(repo, cert_manager("v1.17.2"), cert_manager("v1.18.2"), **ON_1_30)
    assert any("rotationPolicy" in each.message for each in result.findings)


@pytest.mark.parametrize(
    ("old", "new", "severity"),
    [
        (cert_manager("v1.16.2"), cert_manager("v1.15.5"), "blocker"),
        (cert_manager("v1.16.2"), cert_manager("v1.16.1"), "warning"),
        (wiki("2.0.0"), wiki("1.0.0"), "warning"),
    ],
)
def test_a_downgrade(repo, old, new, severity):
    assert only(bumped(repo, old, new, **ON_1_30), "downgrade").severity == severity


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        (wiki("1.0.0"), wiki("1.1.0"), "chart-not-compared"),
        (wiki("1.0.0"), wiki("${WIKI}"), "change-not-judged"),
        (wiki("1.x"), wiki("2.x"), "change-not-judged"),
        (
            flux(values={"a": 1}),
            flux(values={"a": 1}).replace("1.8.2", "1.9.2"),
            "chart-not-compared",
        ),
        (k3s("v1.30.98+k3s1"), k3s("v1.30.99+k3s1"), "change-not-judged"),
        (k3s(OLD), k3s("${K3S}"), "change-not-judged"),
        (rancher("2.15.3"), rancher("2.15.99"), "change-not-judged"),
        (cert_manager("v1.16.2"), cert_manager("v1.99.0"), "change-not-judged"),
    ],
    ids=[
        "no chart",
        "variable",
        "range",
        "add-on",
        "k3s",
        "k3s variable",
        "rancher",
        "unknown app",
    ],
)
def test_what_cannot_be_judged_is_no_pass(repo, old, new, rule):
    result = bumped(repo, old, new)
    assert [each.judged for each in result.base.changes] == [False]
    assert "warning" in {each.severity for each in found(result, rule)}
    assert check_verdict(result, "never").startswith("Check incomplete")
    assert check_verdict(result, "warning").startswith("Check failed")


@pytest.mark.parametrize(
    ("file", "line", "name"),
    [
        ("versions.env", "WIKI=1.%d.0\n", "chart/wiki"),
        ("main.tf", 'k3s_version = "v1.3%d.1"\n', "kubernetes"),
    ],
)
def test_a_version_in_a_file_that_is_not_followed_is_no_pass(repo, file, line, name):
    result = bumped(repo, line % 0, line % 2, {"a.yaml": wiki("${WIKI}")}, file)
    assert [(each.component, each.judged) for each in result.base.changes] == [(name, False)]
    assert only(result, "change-not-judged").file == file


def test_installs_of_one_chart_are_told_apart_when_their_ids_shift(repo):
    branch_off(repo, {"b.yaml": wiki("1.0.0", "b"), "c.yaml": wiki("2.0.0", "c")})
    repo.write("a.yaml", wiki("3.0.0", "a"))
    assert changes(against_main()) == []
    repo.git("mv", "c.yaml", "0.yaml")
    repo.write("0.yaml", wiki("2.1.0", "c"))
    assert changes(against_main()) == [("chart/wiki", "2.0.0", "2.1.0", False)]


def test_a_release_that_is_renamed_with_the_change_is_still_judged(repo):
    result = bumped(repo, wiki("1.0.0", "docs"), wiki("2.0.0", "handbook"))
    assert changes(result) == [("chart/wiki", "1.0.0", "2.0.0", False)]


def test_each_step_of_a_plan_passes(repo):
    branch_off(repo, {"a.yaml": k3s("v1.24.17+k3s1"), "b.yaml": OLD_JOB % "a"})
    plan = repo.plan("1.26", out="plan")
    judged = []
    for step in plan.steps:
        upgrade_plan.apply("plan", resolved=[each.id for each in plan.blockers_at(step)])
        result = against_main()
        assert failing(result) == []
        judged += [each.to for each in result.base.changes]
        upgrade_plan.done("plan")
        repo.commit()
        repo.git("branch", "--force", "main")
    assert judged == [step.state["kubernetes"] for step in plan.steps if step.moves]
