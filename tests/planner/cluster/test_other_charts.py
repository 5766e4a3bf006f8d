"""Charts as installs and as targets, as far as that needs no helm."""

import pytest

import upgrade_plan
from tests.charts import JETSTACK
from tests.support import PLAN, found, only
from tests.wiki_chart import moves, publish, wiki

CHARTS = {"charts": ["../charts"]}
TRAEFIK = {"chart": "traefik", "url": "https://traefik.github.io/charts"}


@pytest.fixture(autouse=True)
def _no_helm(monkeypatch):
    monkeypatch.setattr("planner.charts.render.Helm.is_installed", False)


def test_each_install_has_an_id_and_is_unassessed_until_it_is_looked_into(repo):
    repo.write("a.yaml", wiki("1.0.0"))
    repo.write("b.yaml", wiki("1.2.0", "docs"))
    plan = repo.plan("1.31", "1.30")
    assert plan.current == {
        "kubernetes": "1.30",
        "chart/wiki": "v1.0.0",
        "chart/wiki@apps/docs": "v1.2.0",
    }
    assert moves(plan) == [("kubernetes", "1.31")]
    gaps = [each for each in plan.unassessed if each.code == "unknown-chart"]
    assert [(each.file, "--fetch" in each.remedy) for each in gaps] == [
        ("a.yaml", True),
        ("b.yaml", True),
    ]
    assert [row.breaks for row in plan.charts] == [None, None]


def test_a_move_without_the_charts_is_patched_and_warned_of(repo):
    repo.write("a.yaml", wiki("1.0.0"))
    plan = repo.migrate({"chart/wiki": "2.0.0"}, "1.30")
    assert "version: 2.0.0" in repo.read("a.yaml")
    assert only(plan, "chart-not-compared").severity == "warning"
    assert "chart://wiki/2.0.0" in plan.steps[0].artifacts


def test_without_helm_the_plan_says_how_to_get_it(repo):
    publish(repo, "1.0.0")
    repo.write("a.yaml", wiki("1.0.0"))
    (gap,) = [each for each in repo.plan("1.31", "1.30", **CHARTS).unassessed if each.file]
    assert (gap.code, "https://helm.sh" in gap.remedy) == ("unrendered-chart", True)


def test_a_name_moves_all_installs_that_are_behind_and_a_long_id_moves_one(repo):
    for name, at in (("wiki", "1.0.0"), ("docs", "1.1.0"), ("notes", "3.0.0")):
        repo.write(f"{name}.yaml", wiki(at, name))
    plan = repo.plan({"chart/wiki": "2.0.0"}, "1.30")
    assert (plan.reached, [step.files for step in plan.steps]) == (
        True,
        [["docs.yaml"], ["wiki.yaml"]],
    )
    plan = repo.plan({"chart/wiki@apps/docs": "2.0.0"}, "1.30")
    assert [step.files for step in plan.steps] == [["docs.yaml"]]


def test_a_downgrade_is_not_planned(repo):
    repo.write("a.yaml", wiki("2.0.0"))
    plan = repo.plan({"chart/wiki": "1.0.0"}, "1.30")
    assert (plan.reached, plan.steps) == (False, ())
    assert "downgrade" in only(plan, "unreachable-target").message


def test_namesakes_from_two_repositories_are_not_moved_on_a_guess(repo):
    repo.write("a.yaml", wiki("1.0.0"))
    repo.write("b.yaml", wiki("1.0.0", "docs", url="https://other.example.org"))
    with pytest.raises(
        upgrade_plan.UpgradePlanError, match=r"may be different charts.*chart/wiki@apps/docs"
    ):
        repo.plan({"chart/wiki": "2.0.0"}, "1.30")


@pytest.mark.parametrize(
    ("to", "words"),
    [
        ({"chart/wikki": "2.0.0"}, "Did you mean chart/wiki"),
        ({"chart/wiki": "1.5.0"}, "no such version. The nearest are 1.0.0 and 2.0.0"),
        ({"charts": "2.0.0"}, "only `latest`"),
    ],
)
def test_a_target_that_cannot_be_meant_is_refused(repo, to, words):
    for at in ("1.0.0", "2.0.0"):
        publish(repo, at)
    repo.write("a.yaml", wiki("1.0.0"))
    with pytest.raises(upgrade_plan.UpgradePlanError, match=words):
        repo.plan(to, "1.30", **CHARTS)


@pytest.mark.parametrize("written", ["1.x", "^1.0.0", ">=1.0.0 <2.0.0", "1.1"])
def test_a_range_is_at_the_newest_version_that_it_admits_and_a_move_pins_it(repo, written):
    for at in ("1.0.0", "1.1.3", "1.2.0-rc.1", "2.0.0"):
        publish(repo, at)
    repo.write("a.yaml", wiki(written))
    assert repo.plan("1.30", "1.30").installs[-1].version is None
    plan = repo.plan({"chart/wiki": "2.0.0"}, "1.30", out=PLAN, **CHARTS)
    assert (plan.current["chart/wiki"], only(plan, "chart-range").severity) == ("v1.1.3", "note")
    upgrade_plan.apply(PLAN)
    assert repo.read("a.yaml").replace("'", "") == wiki("2.0.0")
    upgrade_plan.done(PLAN)


def test_a_version_that_is_a_variable_is_not_patched(repo):
    repo.write("a.yaml", wiki("${WIKI}"))
    with pytest.raises(upgrade_plan.UpgradePlanError, match="--from chart/wiki=VERSION"):
        repo.plan({"chart/wiki": "2.0.0"}, "1.30")
    plan = repo.plan({"chart/wiki": "2.0.0"}, {"kubernetes": "1.30", "chart/wiki": "1.0.0"})
    assert (plan.steps[0].patches, only(plan, "pinned-version").severity) == ((), "blocker")


@pytest.fixture
def windows(repo):
    limits = {"1.0.0": "<1.28.0-0", "1.0.1": "<1.28.0-0", "1.1.0": ">=1.26.0-0 <1.30.0-0"}
    limits |= {"1.2.0": ">=1.26.0-0 <1.30.0-0", "2.0.0": ">=1.29.0-0", "3.0.0": ">=1.33.0-0"}
    for at, limit in limits.items():
        publish(repo, at, kubeVersion=limit, deprecated=at == "3.0.0")
    repo.write("a.yaml", wiki("1.0.0"))
    return repo


def test_a_kube_version_that_ends_takes_the_lowest_version_that_works(windows):
    plan = windows.plan("1.30", "1.27", **CHARTS)
    assert [to for _, to in moves(plan)] == ["1.1.0", "1.28", "1.29", "2.0.0", "1.30"]
    (row,) = plan.charts
    assert (row.now, row.needed, row.newest, row.deprecated) == ("1.0.0", "2.0.0", "3.0.0", True)
    avoiding = windows.plan("1.28", "1.27", avoid={"chart/wiki": "1.1"}, **CHARTS)
    assert moves(avoiding)[0] == ("chart/wiki", "1.2.0")


def test_a_named_version_takes_kubernetes_along_and_latest_does_not(windows):
    plan = windows.plan({"chart/wiki": "2.0.0"}, "1.27", **CHARTS)
    assert (plan.reached, [to for _, to in moves(plan)]) == (
        True,
        ["1.1.0", "1.28", "1.29", "2.0.0"],
    )
    assert moves(windows.plan({"charts": "latest"}, "1.27", **CHARTS)) == [("chart/wiki", "1.2.0")]


def test_the_route_ends_where_no_version_of_a_chart_installs(repo):
    publish(repo, "1.0.0", kubeVersion="<1.31.0-0")
    repo.write("a.yaml", wiki("1.0.0"))
    plan = repo.plan("1.31", "1.29", **CHARTS)
    assert (plan.reached, moves(plan)) == (False, [("kubernetes", "1.30")])
    assert (
        "kubeVersion of chart/wiki 1.0.0 is 1.30 and earlier"
        in only(plan, "unreachable-target").message
    )


def test_the_chart_of_a_known_addon_keeps_the_addons_route(repo):
    repo.write("a.yaml", wiki("v1.14.7", chart="cert-manager", url=JETSTACK))
    plan = repo.plan({"chart/cert-manager": "1.16.2"}, "1.30")
    assert [(id, to[:4]) for id, to in moves(plan)] == [
        ("cert-manager", "1.15"),
        ("cert-manager", "1.16"),
    ]
    assert plan.target["cert-manager"] == "v1.16.2"


def test_a_new_chart_of_the_same_release_is_a_step_that_leaves_the_image_tag(repo, catalog):
    runs = next(each for each in catalog.addons["traefik"].charts if each.name == "traefik").runs
    run = next(each for each in reversed(runs) if each.first != each.last)
    old, new = run.first.text[1:], run.last.text[1:]
    repo.write("a.yaml", wiki(old, values={"image": {"tag": run.app.text}}, **TRAEFIK))
    plan = repo.plan({"chart/traefik": new}, "1.32", out=PLAN)
    assert [step.title for step in plan.steps] == [f"traefik {run.app.text[1:]} with chart {new}"]
    upgrade_plan.apply(PLAN)
    assert repo.read("a.yaml") == wiki(new, values={"image": {"tag": run.app.text}}, **TRAEFIK)
    upgrade_plan.refresh(PLAN)
    upgrade_plan.done(PLAN)
    assert len(upgrade_plan.refresh(PLAN).steps) == 1


def test_a_mirrored_addon_is_not_taken_over_its_required_stops_in_silence(repo):
    repo.write("a.yaml", wiki("5.0.0", chart="traefik", url="https://mirror.example.org"))
    repo.write("b.yaml", wiki("1.x", "certs", chart="cert-manager", url=JETSTACK))
    start = {"kubernetes": "1.30", "chart/cert-manager": "1.12.0"}
    plan = repo.plan({"chart/cert-manager": "1.16.2"}, start)
    assert [each.severity for each in found(plan, "chart-may-be-addon")] == ["blocker"]
