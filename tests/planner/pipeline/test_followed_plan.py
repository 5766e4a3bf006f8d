"""`check` on the commits of a plan that is being followed."""

import pytest

import upgrade_plan
from tests.planner.apply.support import CRON, cert_manager, take
from tests.support import NODES, V, ingress, only

HPA = "apiVersion: autoscaling/v2beta2\nkind: HorizontalPodAutoscaler\nmetadata: {name: %s}\n"


def failing(**options):
    found = upgrade_plan.check(**options).findings
    return [each.file for each in found if each.severity == "blocker" and each.status != "ignored"]


@pytest.fixture
def plan(repo):
    repo.cluster(23)
    repo.write("apps/report.yaml", CRON % "report")
    repo.write("apps/scaler.yaml", HPA % "web")
    repo.write("apps/certs.yaml", cert_manager("v1.7.3"))
    return repo.plan("1.25", {"rke": "v1.3.24"}, out="upgrade/plan")


def test_it_passes_after_every_command(repo, plan):
    for _ in plan.steps:
        for command in (upgrade_plan.apply, upgrade_plan.done):
            command("upgrade/plan")
            assert failing() == []
    repo.write("apps/new.yaml", HPA % "new")
    assert failing() == ["apps/new.yaml"]


@pytest.fixture
def on_1_24(repo, plan):
    take("upgrade/plan", next(step.number for step in plan.steps if step.move_of("kubernetes")))
    return repo


def test_a_new_fault_fails_and_the_old_one_names_its_step(on_1_24):
    on_1_24.write("apps/new.yaml", CRON % "new")
    assert failing() == ["apps/new.yaml"]
    assert "of the plan in upgrade/plan deals with it" in on_1_24.run("check", code=1).stdout


def test_the_plan_is_found_outside_the_paths(on_1_24):
    assert failing(paths=["apps", "cluster.yml"]) == []


def test_nothing_is_covered_once_someone_has_gone_ahead_of_the_plan(on_1_24):
    on_1_24.cluster(25)
    assert "apps/report.yaml" in failing()


def test_nothing_is_covered_for_a_named_target(on_1_24):
    assert "apps/report.yaml" in failing(to={"kubernetes": "1.25"})


def test_the_plan_of_another_cluster_covers_nothing(on_1_24):
    on_1_24.write("other/cluster.yml", on_1_24.read())
    assert "apps/report.yaml" in failing(cluster="other/cluster.yml")


def test_a_fault_that_comes_back_after_its_step_fails(repo, plan):
    take("upgrade/plan", next(s.number for s in plan.steps if "apps/report.yaml" in s.files))
    repo.write("apps/report.yaml", CRON % "report")
    assert failing() == ["apps/report.yaml"]


def test_a_plan_that_cannot_be_read_covers_nothing(on_1_24):
    on_1_24.write("upgrade/plan/progress.json", "<<<<<<< HEAD\n")
    assert "apps/report.yaml" in failing()


def test_the_target_of_the_settings_is_covered_too(repo):
    repo.write("a.yaml", CRON % "a")
    repo.write(".upgrade-plan.toml", 'from.kubernetes = "1.23"\nto.kubernetes = "1.26"\n')
    repo.plan(out="plan")
    repo.write("b.yaml", CRON % "b")
    assert failing() == ["b.yaml"]


def test_a_plan_from_a_subdirectory_covers_a_check_from_the_top(on_1_24, monkeypatch):
    on_1_24.write("apps/new.yaml", CRON % "new")
    monkeypatch.chdir("..")
    assert failing() == ["repo/apps/new.yaml"]


def test_a_plan_from_another_directory_still_covers_what_has_been_reworded(repo, monkeypatch):
    repo.write("infra/cluster.yml", f"{NODES}kubernetes_version: {V[21]}\n")
    repo.write("infra/web.yaml", ingress())
    with monkeypatch.context() as inside:
        inside.chdir("infra")
        message = only(repo.plan("1.22", out="plan"), "ingress-api").message
    repo.write("infra/plan/plan.json", repo.read("infra/plan/plan.json").replace(message, "Old."))

    assert only(upgrade_plan.check(), "ingress-api").status == "ignored"
