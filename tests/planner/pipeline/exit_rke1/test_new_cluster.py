"""The files that `exit` writes are planned as the RKE2 cluster that they describe."""

import shutil
import stat
from pathlib import Path

import pytest

import upgrade_plan
from tests.packaged import both_plans
from tests.planner.pipeline.exit_rke1.built import build
from tests.support import PLAN, V, ingress
from upgrade_plan import UpgradePlanError

RELEASE, NODE = "v1.31.14+rke2r1", "nodes/192.0.2.10/config.yaml"
GATE = "services: {kube-api: {extra_args: {feature-gates: ValidatingAdmissionPolicy=true}}}"


def leave(repo, out="new", steps=4, **options):
    repo.cluster(28, GATE)
    plan = upgrade_plan.exit(to={"kubernetes": "1.31"}, out=out, **options)
    for step in plan.steps[:steps]:
        upgrade_plan.apply(out, resolved=[each.id for each in plan.blockers_at(step)])
        upgrade_plan.done(out)


def follow(plan, out):
    for step in plan.steps:
        upgrade_plan.apply(out, resolved=[each.id for each in plan.blockers_at(step)])
        upgrade_plan.done(out)


def test_the_plan_directory_is_planned_from_inside_and_from_outside(repo, monkeypatch):
    build(repo, "dns: {provider: none}", "1.31", start={"rancher": "2.10.3"})
    named = upgrade_plan.plan(PLAN, to={"kubernetes": "1.31"})
    monkeypatch.chdir(PLAN)
    plan = repo.plan("1.31")

    assert plan.current == named.current
    assert plan.cluster.distribution == "rke2"
    assert (plan.current["kubernetes"], plan.current["rancher"]) == (RELEASE, "v2.10.3")
    assert "ingress-nginx" in plan.current and "coredns" not in plan.current
    assert not [each for each in plan.unassessed if "plan.json" in str(each.file)]


@pytest.mark.parametrize("steps", [0, 3, 4])
def test_the_old_cluster_is_planned_for_as_long_as_its_config_is_there(repo, steps):
    leave(repo, steps=steps)
    plan = repo.plan("1.29")

    assert (plan.cluster.distribution, plan.current["kubernetes"]) == ("rke1", V[28])
    assert (plan.scanned.files, plan.request.settings) == (1, None)


def test_a_move_that_is_under_way_names_no_version(repo):
    leave(repo, steps=3)
    Path("cluster.yml").unlink()

    with pytest.raises(UpgradePlanError, match="which Kubernetes version"):
        repo.plan("1.32")


def test_after_the_move_the_repository_is_the_new_clusters_and_stays_in_step(repo):
    leave(repo, with_secrets=True)
    Path("cluster.yml").unlink()
    repo.write("web.yaml", ingress())
    stored, plan = repo.read("new/plan.json"), repo.plan("1.32", out=PLAN)
    follow(plan, PLAN)

    assert plan.current["kubernetes"] == RELEASE
    assert "networking.k8s.io/v1" in repo.read("web.yaml")
    assert "ValidatingAdmissionPolicy" not in repo.read(f"new/{NODE}")
    assert stat.S_IMODE(Path("new", NODE).stat().st_mode) == 0o600
    assert repo.read("new/plan.json") == stored
    assert repo.plan("1.32").current["kubernetes"] == plan.target["kubernetes"]


def test_what_else_names_the_version_outranks_the_release_that_exit_chose(repo):
    leave(repo)
    Path("cluster.yml").unlink()
    later = "v1.32.13+rke2r1"

    assert repo.plan("1.32", later).current["kubernetes"] == later
    assert repo.plan("1.30", "1.30").cluster.distribution == "kubernetes"
    repo.write("plans.yaml", both_plans(f"version: {later}", "rancher/rke2-upgrade"))
    assert repo.plan("1.32").current["kubernetes"] == later


def test_two_new_clusters_are_not_taken_for_one(repo):
    leave(repo, "a")
    leave(repo, "b")
    Path("cluster.yml").unlink()

    with pytest.raises(UpgradePlanError, match="which Kubernetes version"):
        repo.plan("1.31")
    with pytest.raises(UpgradePlanError, match="Pass only one"):
        upgrade_plan.plan(["a", "b"])


def test_copies_keep_their_release(repo):
    build(repo, GATE, "1.31")
    Path("cluster.yml").unlink()
    shutil.copytree(f"{PLAN}/nodes", "nodes")
    shutil.copy(f"{PLAN}/.upgrade-plan.toml", ".")

    assert NODE in repo.plan("1.32").steps[-1].files


def test_a_patched_node_file_leaves_the_stored_move_working(repo):
    leave(repo, steps=0)
    upgrade_plan.plan("new", to={"kubernetes": "1.32"}, out=PLAN)
    upgrade_plan.apply(PLAN, all_steps=True)
    patched = repo.read(f"new/{NODE}")
    follow(upgrade_plan.refresh("new"), "new")

    assert "ValidatingAdmissionPolicy" not in patched
    assert repo.read(f"new/{NODE}") == patched


def test_a_plan_does_not_replace_the_files_that_it_is_for(repo):
    leave(repo, steps=0)
    before = repo.contents()

    with pytest.raises(UpgradePlanError, match="would replace them"):
        upgrade_plan.plan("new", to={"kubernetes": "1.31"}, out="new")
    assert repo.contents() == before
