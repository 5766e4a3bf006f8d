"""What an add-on's makers require, for a made-up add-on from a user's catalog."""

import pytest

import upgrade_plan
from tests import charts
from tests.planner.apply.support import moves, refusal
from tests.support import PLAN, found, only

SOURCES = ["https://example.com/gate"]
CHANGE = {"what": "The store has a new format.", "remedy": "Migrate it.", "sources": SOURCES}
ENGINE = {
    "name": "Engine",
    "kind": "GateCluster",
    "image_at": "spec.image",
    "value_at": "cluster.image",
    "floors": [{"since": "1.1", "min": "16.2.0"}, {"since": "1.3", "min": "18.2.0"}],
    "remedy": "Upgrade Engine first.",
    "sources": SOURCES,
}


def catalog(repo, windows=({}, {}, {}), **facts):
    releases = [
        {
            "version": f"1.{minor}.0",
            "windows": [{"kind": "tested", "sources": SOURCES} | own] * bool(own),
        }
        for minor, own in enumerate(windows, start=1)
    ]
    own = [
        {"name": "gate", "publishers": ["gates"]},
        {"name": "base", "publishers": ["gates"], "companion": "before"},
        {"name": "agent", "publishers": ["gates"], "companion": "after"},
    ]
    addon = {"name": "gate", "sources": SOURCES, "rule": "one-minor", "charts": own}
    repo.write("../ours/addons/gate.yaml", charts.dump(addon | {"releases": releases} | facts))


def release(chart="gate", version="1.1.0", address="https://charts.gates.example", **spec):
    pin = {"spec": charts.chart(version, chart)["spec"] | {"chart": chart}}
    repository = charts.source("HelmRepository", chart, url=address)
    return charts.dump(repository, charts.release(chart, chart=pin, **spec))


def plan(repo, to=None, **options):
    return repo.plan(to or {"gate": "1.3"}, "1.30", catalogs=["../ours"], **options)


def commands(step, phase):
    return "\n".join(each.run for each in step.commands if each.phase == phase)


def test_what_is_due_before_holds_apply_and_has_its_command(repo):
    command = "kubectl --namespace NAMESPACE exec gate -- migrate --to VERSION"
    catalog(repo, changes=[CHANGE | {"version": "1.2.0", "due": "before", "command": command}])
    repo.write("gate.yaml", release())
    repo.write(".upgrade-plan.toml", 'context = "prod"\n')
    result = plan(repo, out=PLAN)
    blocker = only(result, "required-before")
    typed = "kubectl --context=prod --namespace certs exec gate -- migrate --to 1.2.0"
    assert (blocker.severity, blocker.step) == ("blocker", 1)
    assert typed in blocker.remedy
    assert typed in commands(result.steps[0], "prepare")
    assert blocker.id in refusal(upgrade_plan.apply, PLAN)


def test_what_is_due_after_holds_done_at_every_minor(repo):
    catalog(repo, changes=[CHANGE | {"version": "1.0.0", "due": "after", "each_minor": True}])
    repo.write("gate.yaml", release())
    blockers = found(plan(repo, out=PLAN), "required-after")
    assert [each.step for each in blockers] == [1, 2]
    assert "- step 2" in repo.run("status", PLAN).stdout
    for blocker in blockers:
        assert "new format" in repo.run("apply", PLAN).stdout
        upgrade_plan.refresh(PLAN)
        assert f"done ../plan --resolved {blocker.id}" in repo.run("status", PLAN).stdout
        assert blocker.id in refusal(upgrade_plan.done, PLAN)
        upgrade_plan.done(PLAN, resolved=[blocker.id])


@pytest.mark.parametrize(
    ("modes", "severities"),
    [(["ReadWriteMany"], ["blocker"]), (["ReadWriteOnce"], []), (None, ["warning"])],
)
def test_a_condition_decides_whom_it_concerns(repo, modes, severities):
    when = {
        "object": "PersistentVolumeClaim",
        "under": "/spec/accessModes",
        "one_of": ["ReadWriteMany"],
    }
    when["if_absent"] = "Save your claims."
    catalog(repo, changes=[CHANGE | {"version": "1.2.0", "due": "before", "when": [when]}])
    repo.write("gate.yaml", release())
    if modes:
        claim = charts.manifest("v1", "PersistentVolumeClaim", "a", spec={"accessModes": modes})
        repo.write("claim.yaml", charts.dump(claim))
    assert [each.severity for each in found(plan(repo), "required-before")] == severities


@pytest.mark.parametrize(("spec", "count"), [({}, 1), ({"upgrade": {"crds": "CreateReplace"}}, 0)])
def test_crds_are_a_persons_only_where_the_deployer_leaves_them(repo, spec, count):
    catalog(repo, changes=[CHANGE | {"version": "1.2.0", "due": "before", "is_about_crds": True}])
    repo.write("gate.yaml", release(**spec))
    assert len(found(plan(repo), "required-before")) == count


def test_companions_move_with_the_main_chart_and_namesakes_do_not(repo):
    catalog(repo)
    for name in ("agent", "base", "gate"):
        repo.write(f"{name}.yaml", release(name))
    repo.write(
        "other/base.yaml", release("base", address="https://other.example").replace("certs", "b")
    )
    result = plan(repo)
    assert [each.id for each in result.installs] == ["kubernetes", "gate", "chart/base"]
    assert sorted(result.steps[0].files) == ["agent.yaml", "base.yaml", "gate.yaml"]
    assert result.steps[0].files[0] == "base.yaml"
    assert "Upgrade agent only after" in commands(result.steps[0], "run")
    assert [e.file for e in result.unassessed if e.code == "unknown-chart"] == ["other/base.yaml"]


@pytest.mark.parametrize("version", ["1.0.0", "1.x"])
def test_a_companion_that_is_out_of_line_is_left_to_a_person(repo, version):
    catalog(repo)
    repo.write("gate.yaml", release())
    repo.write("base.yaml", release("base", version))
    result = plan(repo, {"gate": "1.2"})
    assert result.steps[0].patches == ()
    assert "base.yaml" in {each.file for each in result.blockers_at(result.steps[0])}


@pytest.mark.parametrize("is_value", [False, True])
@pytest.mark.parametrize(("tag", "steps"), [("v17.2.7", [2]), ("v18.2.4", [])])
def test_what_it_manages_has_to_be_new_enough(repo, is_value, tag, steps):
    catalog(repo, manages=[ENGINE])
    spec = {"image": f"example.com/engine:{tag}"}
    repo.write("gate.yaml", release(values={"cluster": spec}) if is_value else release())
    if not is_value:
        repo.write(
            "a.yaml", charts.dump(charts.manifest("example.com/v1", "GateCluster", "a", spec=spec))
        )
    blockers = found(plan(repo), "managed-version")
    assert [each.step for each in blockers] == steps
    assert all("Engine 18.2.0 or later, and this is Engine 17.2.7" in e.message for e in blockers)
    checked = upgrade_plan.check(
        to={"gate": "1.3"}, from_={"kubernetes": "1.30"}, catalogs=["../ours"]
    )
    assert len(found(checked, "managed-version")) == len(steps)


def test_a_floor_that_rises_over_an_unknown_version_is_a_warning(repo):
    catalog(repo, manages=[ENGINE])
    repo.write("gate.yaml", release())
    finding = only(plan(repo), "managed-version")
    assert (finding.severity, finding.step) == ("warning", 2)


def test_a_gap_in_the_catalog_warns_and_moves_nothing(repo):
    catalog(repo, ({}, {}, {"min": "1.29", "max": "1.33"}))
    repo.write("gate.yaml", release())
    result = plan(repo, "1.31")
    assert moves(result, "gate") == []
    assert "not known whether gate 1.1.0 supports" in only(result, "open-window").message


def test_a_later_release_that_is_too_old_shows_that_todays_is(repo):
    catalog(repo, ({}, {"min": "1.26", "max": "1.30"}, {"min": "1.29", "max": "1.33"}))
    repo.write("gate.yaml", release())
    result = plan(repo, "1.31")
    assert moves(result, "gate") == ["v1.2.0", "v1.3.0"]
    assert found(result, "forced-move")[0].message.startswith("Even gate 1.2.0 is tested on")


def test_a_sibling_chart_does_not_stand_in_for_applying_its_crds(repo):
    catalog(repo, changes=[CHANGE | {"version": "1.2.0", "due": "before", "is_about_crds": True}])
    repo.write("gate.yaml", release(upgrade={"crds": "CreateReplace"}))
    repo.write("base.yaml", release("base"))
    assert only(plan(repo), "required-before")
    repo.write("base.yaml", release("base", upgrade={"crds": "CreateReplace"}))
    assert not found(plan(repo), "required-before")


def test_a_sibling_chart_alone_is_not_moved(repo):
    catalog(repo, ({"min": "1.28", "max": "1.30"}, {"min": "1.29", "max": "1.33"}))
    repo.write("agent.yaml", release("agent"))
    result = plan(repo, "1.31")
    assert not any(step.patches for step in result.steps)
    assert any("belongs to gate, which is not" in each.reason for each in result.unassessed)


def test_crds_that_are_ahead_stay_until_the_route_passes_them(repo):
    catalog(repo)
    repo.write("gate.yaml", release())
    repo.write("base.yaml", release("base", "1.2.5"))
    result = plan(repo)
    assert [step.files for step in result.steps] == [["gate.yaml"], ["base.yaml", "gate.yaml"]]
    assert not any(map(result.blockers_at, result.steps))


def argo(**values):
    source = {"repoURL": "https://charts.gates.example", "chart": "gate", "targetRevision": "1.1.0"}
    return charts.dump(charts.application(source=source | {"helm": {"valuesObject": values}}))


@pytest.mark.parametrize(
    ("condition", "text", "severities"),
    [
        ({"only_with": {"sets": ["a.b"]}}, argo(a={"b": [1]}), ["blocker"]),
        ({"only_with": {"sets": ["a.b"]}}, argo(a={"c": 1}), []),
        ({"only_with": {"sets": ["a"], "to": "old"}}, release(values={"a": "new"}), []),
        (
            {"only_with": {"sets": ["a"]}},
            release(valuesFrom=[{"kind": "Secret", "name": "a"}]),
            ["warning"],
        ),
        ({"only_with": {"names": ["agent"]}}, release(), []),
        ({"unless": {"sets": ["a"]}}, argo(a="set"), []),
        ({"unless": {"sets": ["a"]}}, argo(), ["blocker"]),
        ({"unless": {"repository": "gates.example"}}, release(), []),
    ],
)
def test_the_installs_own_charts_decide_whom_it_concerns(repo, condition, text, severities):
    change = CHANGE | {"version": "1.2.0", "due": "before", "command": "kubectl delete pod a"}
    catalog(repo, changes=[change | condition])
    repo.write("gate.yaml", text)
    result = plan(repo)
    assert [each.severity for each in found(result, "required-before")] == severities
    said = commands(result.steps[0], "prepare")
    assert ("delete" in said, "only if" in said) == (bool(severities), severities == ["warning"])
