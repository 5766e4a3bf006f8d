"""Following a plan by waves, and cluster by cluster."""

import json
import shutil

import pytest

import upgrade_plan
from planner.errors import UpgradePlanError
from tests.estates import (
    PRIORITY,
    cert_manager,
    cluster_object,
    flux_estate,
    flux_release,
    hop,
    rancher_estate,
)
from tests.support import PLAN, PROJECT

V28, V29, V30 = "v1.28.15+rke2r1", "v1.29.15+rke2r1", "v1.30.4+rke2r1"


def status(repo, *args):
    return json.loads(repo.run("status", PLAN, "--format", "json", *args).stdout)


def through(cluster=None, **options):
    applied = upgrade_plan.apply(PLAN, cluster=cluster, **options)
    upgrade_plan.done(PLAN, cluster=cluster, wave=options.get("wave", False))
    return applied


@pytest.fixture
def estate(repo):
    rancher_estate(repo, local=V30, staging=V29, till=V29, depot=V29)
    return repo.plan("1.31", all_clusters=True, out=PLAN)


def test_the_example_is_followed_wave_by_wave_with_a_commit_each(repo):
    shutil.copytree(PROJECT / "examples/rancher-estate", repo.root, dirs_exist_ok=True)
    plan = repo.plan("1.32", all_clusters=True, out="plan")
    repo.commit()
    blockers = [each.id for each in plan.findings if each.needs_person and each.step]

    for wave in range(1, plan.steps[-1].wave + 1):
        applied = upgrade_plan.apply("plan", wave=True, commit=True, resolved=blockers)
        assert [step.wave for step in applied.steps] == [wave] * len(applied.steps)
        assert applied.new_findings == ()
        upgrade_plan.done("plan", wave=True, commit=True)
        if wave % 4 == 0:
            again = upgrade_plan.refresh("plan", commit=True)
            assert [(e.id, e.wave) for e in again.steps] == [(e.id, e.wave) for e in plan.steps]

    assert "Every step is done" in repo.run("status", "plan").stdout
    assert repo.git("status", "--porcelain") == ""
    assert repo.plan("1.32", all_clusters=True).steps == ()


def test_one_cluster_fails_is_undone_and_catches_up(repo, estate):
    through(wave=True)
    before = repo.read("downstream/till.yaml")
    upgrade_plan.apply(PLAN, wave=True)
    with pytest.raises(UpgradePlanError, match="--cluster NAME"):
        upgrade_plan.done(PLAN)

    upgrade_plan.undo(PLAN, cluster="till")
    upgrade_plan.done(PLAN, cluster="depot")

    assert repo.read("downstream/till.yaml") == before
    runs = {e["name"]: e["state"]["kubernetes"][:5] for e in status(repo)["clusters"]}
    assert (runs["till"], runs["depot"]) == ("v1.29", "v1.30")
    with pytest.raises(UpgradePlanError, match=r"Rancher .* has to wait for .* on till"):
        upgrade_plan.apply(PLAN, cluster="depot")
    assert "has to wait" in status(repo, "--cluster", "depot")["waiting"]
    through("till")
    assert through("depot").steps[0].move_of("rancher")


def test_production_does_not_overtake_staging(repo, estate):
    with pytest.raises(UpgradePlanError, match=r"has to wait for .* on staging"):
        upgrade_plan.apply(PLAN, cluster="till")


def test_a_cluster_goes_on_while_another_waits(repo):
    for name in ("east", "west"):
        repo.write(f"{name}.yaml", cluster_object(name, V28))
    repo.plan("1.30", all_clusters=True, out=PLAN)

    through("east")
    through("east")
    refreshed = upgrade_plan.refresh(PLAN)

    assert [step.cluster for step in refreshed.steps] == ["east", "east", "west", "west"]
    assert through().files == ("west.yaml",)


def test_undoing_one_cluster_does_not_take_rancher_back(repo, estate):
    while not through(wave=True).steps[0].move_of("rancher"):
        pass

    with pytest.raises(UpgradePlanError, match="other clusters have taken too"):
        upgrade_plan.undo(PLAN, cluster="till")
    assert upgrade_plan.undo(PLAN, cluster="local").move_of("rancher")
    assert "2.9.3" in repo.read("management/rancher/fleet.yaml")


def test_a_cluster_that_was_added_stops_the_plan_until_it_is_refreshed(repo, estate):
    repo.write("downstream/old.yaml", cluster_object("old", "v1.27.16+rke2r2"))

    with pytest.raises(UpgradePlanError, match="does not know of old"):
        upgrade_plan.apply(PLAN)

    plan = upgrade_plan.refresh(PLAN)
    assert hop(plan, "old", 28).wave < next(e.wave for e in plan.steps if e.move_of("rancher"))


def test_a_cluster_that_went_to_another_release(repo, estate):
    step = upgrade_plan.apply(PLAN).steps[0]
    file = step.files[0]
    repo.write(file, repo.read(file).replace(step.state["kubernetes"], V30))

    with pytest.raises(UpgradePlanError, match="--cluster staging --at"):
        upgrade_plan.done(PLAN)
    upgrade_plan.done(PLAN, at={"kubernetes": V30})

    assert status(repo, "--cluster", "staging")["state"]["kubernetes"] == V30
    for _ in range(3):
        through(wave=True)
    assert "v1.31." in repo.read(file)


def test_a_change_to_a_shared_file_is_noticed_before_its_step(repo):
    flux_estate(repo, PRIORITY, east="v1.31.4+rke2r1", west="v1.31.4+rke2r1")
    repo.plan("1.32", all_clusters=True, out=PLAN)
    repo.write("apps/base/shared.yaml", f"{PRIORITY}---\n{PRIORITY.replace('reports', 'mail')}")

    with pytest.raises(UpgradePlanError, match="needs other edits"):
        upgrade_plan.apply(PLAN, wave=True)


def test_a_blocker_without_a_file_is_resolved_for_each_cluster(repo):
    for name in ("dev", "live"):
        repo.write(f"{name}.yaml", cluster_object(name, "v1.31.4+k3s1"))
    plan = repo.plan("1.32", all_clusters=True, out=PLAN)

    through(resolved=[each.id for each in plan.blockers_at(plan.steps[0])])

    with pytest.raises(UpgradePlanError, match="has a blocker"):
        upgrade_plan.apply(PLAN)
    waiting = status(repo, "--cluster", "live")["blockers"]
    assert through(resolved=[each["id"] for each in waiting]).files == ("live.yaml",)


def test_done_keeps_each_clusters_from_true(repo):
    flux_estate(repo, PRIORITY, staging=V29, live=V29)
    repo.write(".upgrade-plan.toml", f'from = {{kubernetes = "{V29}"}}\n')
    plan = repo.plan("1.30", all_clusters=True, out=PLAN)

    through()

    again = repo.plan("1.30", all_clusters=True)
    assert [step.id for step in again.steps] == [plan.steps[1].id]


def test_a_check_leaves_to_the_plan_what_it_deals_with(repo):
    flux_estate(repo, PRIORITY, east="v1.31.4+rke2r1", west="v1.31.4+rke2r1")
    repo.run("check", "--all-clusters", code=1)

    repo.plan("1.32", all_clusters=True, out="plan")

    repo.run("check", "--all-clusters")


def test_what_the_commands_print(repo, estate):
    assert "Now: apply wave 1" in repo.run("status", PLAN).stdout
    through(wave=True)

    applied = repo.run("apply", PLAN, "--wave")

    assert "on depot and till" in applied.stdout
    assert f"upgrade-plan undo {PLAN} --cluster till --commit" in applied.stdout
    assert f"done {PLAN} --wave" in applied.stderr
    assert "# Wave 2" in repo.run("status", PLAN, "--format", "markdown").stdout
    assert f"done {PLAN} --cluster till" in repo.run("status", PLAN, "--cluster", "till").stdout
    assert "no such cluster" in repo.run("done", PLAN, "--cluster", "tll", code=2).stderr


def test_a_wave_of_one_cluster(repo):
    repo.write("cert.yaml", cert_manager("v1.14.7"))
    repo.write("keda.yaml", flux_release("keda", "2.14.2", "https://kedacore.github.io/charts"))
    repo.plan({"cert-manager": "1.15", "keda": "2.15"}, "1.29", out=PLAN)

    assert set(upgrade_plan.apply(PLAN, wave=True).files) == {"cert.yaml", "keda.yaml"}
    with pytest.raises(UpgradePlanError, match="2 steps of a wave"):
        upgrade_plan.refresh(PLAN)
    assert upgrade_plan.undo(PLAN).number == 2
    assert upgrade_plan.apply(PLAN, wave=True).files == ("keda.yaml",)
    upgrade_plan.done(PLAN, wave=True)

    assert [step["mark"] for step in status(repo)["steps"]] == ["done", "done"]
