"""Routes over RKE2's releases."""

import pytest

import upgrade_plan
from compat.versions import version
from tests.support import PLAN, found, ingress, only
from upgrade_plan import UpgradePlanError

NODE = """
apiVersion: v1
kind: Node
metadata: {name: a}
status: {nodeInfo: {kubeletVersion: v1.30.14+rke2r4, containerRuntimeVersion: "containerd://1.7.27"}}
"""
WINDOWS = {11: (30, 32), 12: (31, 33), 13: (32, 34), 14: (33, 35), 15: (34, 36)}


def test_the_route_goes_on_to_the_newest_rancher_and_kubernetes(repo):
    plan = repo.plan(start={"kubernetes": "v1.30.14+rke2r4", "rancher": "2.11.3"})
    states = [{id: version(at).core.minor for id, at in s.state.items()} for s in plan.steps]

    assert plan.cluster.distribution == "rke2"
    assert (plan.target["kubernetes"], plan.target["rancher"]) == ("v1.36.2+rke2r1", "v2.15.3")
    assert list(dict.fromkeys(state["kubernetes"] for state in states))[-6:] == [*range(31, 37)]
    for state in states:
        oldest, newest = WINDOWS[state["rancher"]]
        assert oldest <= state["kubernetes"] <= newest
    assert "v2.13" not in only(plan, "rancher-rke1-cluster-left").remedy
    assert any("is not confirmed" in each.reason for each in plan.unassessed)


def test_rancher_gets_a_release_that_it_offers(repo):
    alone = repo.plan("1.30", "v1.29.15+rke2r1", subscription=True)
    start = {"kubernetes": "v1.29.15+rke2r1", "rancher": "2.9.3"}
    managed = repo.plan("1.30", start, subscription=True)

    assert alone.target["kubernetes"] == "v1.30.14+rke2r4"
    assert managed.target["kubernetes"] == "v1.30.14+rke2r2"


def test_nodes_show_rke2_and_a_leftover_cluster_yml_is_left_alone(repo):
    repo.cluster(28, "network: {plugin: weave}")
    repo.write("nodes.yaml", NODE)
    repo.write("web.yaml", ingress())
    config, plan = repo.read(), repo.plan("1.31", out=PLAN)
    for _ in plan.steps:
        upgrade_plan.apply(PLAN)
        upgrade_plan.done(PLAN)

    assert (plan.current["kubernetes"], plan.target["kubernetes"]) == (
        "v1.30.14+rke2r4",
        "v1.31.14+rke2r1",
    )
    assert repo.read() == config and "networking.k8s.io/v1" in repo.read("web.yaml")
    assert "cluster.yml" in [each.file for each in plan.unassessed]
    assert upgrade_plan.refresh(PLAN).target == plan.target
    assert repo.plan(start="v1.28.15-rancher1-1").cluster.distribution == "rke1"


def test_rke1_is_pointed_to_exit(repo):
    repo.cluster(29, "network: {plugin: weave}")

    assert "upgrade-plan exit" in only(repo.plan(), "weave-removed").remedy
    with pytest.raises(UpgradePlanError, match="upgrade-plan exit"):
        repo.plan("v1.30.14+rke2r4")


def test_a_release_that_is_newer_than_the_catalog_is_taken_with_a_warning(repo):
    assert found(repo.plan(start="v1.35.99+rke2r1"), "unknown-version")
    with pytest.raises(UpgradePlanError, match="nearest"):
        repo.plan(start="v1.35.1+rke2r9")


def test_rke2s_suffix_is_not_rke1s():
    assert version("v1.25.16+rke2r2") != version("v1.25.16-rancher2-2")
