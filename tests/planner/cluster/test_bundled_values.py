"""Which values and objects in the files are for the charts of the planned RKE2 or K3s cluster."""

import pytest

import upgrade_plan
from tests.packaged import chart_config, provisioned
from tests.support import PLAN, found, only

HOLDING = """\
---
apiVersion: provisioning.cattle.io/v1
kind: Cluster
metadata: {name: %s}
spec:
  kubernetesVersion: v1.24.17+rke2r1
  rkeConfig:
    additionalManifest: |
      # kept
      apiVersion: batch/v1beta1
      kind: CronJob
      metadata: {name: nightly}
      spec: {schedule: "@daily"}
"""


def test_the_objects_in_an_additional_manifest_are_patched_for_the_planned_cluster_only(repo):
    repo.write("clusters.yaml", HOLDING % "shop" + HOLDING % "blog")

    plan = repo.plan("1.25", cluster="shop", out=PLAN)
    upgrade_plan.apply(PLAN, all_steps=True)

    shop = (HOLDING % "shop").replace("v1beta1", "v1")
    shop = shop.replace("v1.24.17+rke2r1", plan.target["kubernetes"])
    assert repo.read("clusters.yaml") == shop + HOLDING % "blog"


def test_an_additional_manifest_that_does_not_parse_is_listed(repo):
    repo.write("cluster.yaml", (HOLDING % "shop").replace("{name: nightly}", "{name: nightly"))

    assert "unreadable-file" in {each.code for each in repo.plan("1.25").unassessed}


RKE2_39, RKE2_40 = "v1.35.5+rke2r2", "v1.35.6+rke2r1"
CONFIG = "etc/rancher/rke2/config.yaml"
NODE_PORT = (
    "{machineGlobalConfig: {ingress-controller: traefik}, "
    "chartValues: {rke2-traefik: {service: {type: NodePort}}, rke2-calico: {}}}"
)


def gaps(plan):
    return [each for each in plan.unassessed if each.file == "values.yaml"]


def test_the_chart_values_of_the_planned_cluster_are_patched_and_no_others(repo):
    blog = provisioned("blog", RKE2_39, NODE_PORT)
    repo.write("clusters.yaml", provisioned("shop", RKE2_39, NODE_PORT) + blog)

    plan = repo.plan(RKE2_40, cluster="shop", out=PLAN)
    upgrade_plan.apply(PLAN, all_steps=True)

    moved = NODE_PORT.replace("{type: NodePort}", "{spec: {type: NodePort}}")
    assert repo.read("clusters.yaml") == provisioned("shop", RKE2_40, moved) + blog
    assert not found(plan, "idle-values")


def test_chart_values_that_two_clusters_share_are_not_patched(repo):
    repo.write("base/cluster.yaml", provisioned("any", RKE2_39, NODE_PORT))
    repo.write("base/kustomization.yaml", "resources: [cluster.yaml]\n")
    for name in ("shop", "blog"):
        repo.write(
            f"{name}/kustomization.yaml",
            f"""
            resources: [../base]
            patches:
              - target: {{kind: Cluster}}
                patch: |
                  - {{op: replace, path: /metadata/name, value: {name}}}
                  - {{op: replace, path: /spec/kubernetesVersion, value: {RKE2_39}}}
            """,
        )

    finding = only(repo.plan(RKE2_40, cluster="shop"), "chart-value")

    assert (finding.status, "Another cluster" in finding.remedy) == ("manual", True)


@pytest.mark.parametrize(
    ("name", "namespace", "words"),
    [
        ("traefik", "kube-system", "calls its chart rke2-traefik"),
        ("rke2-traefik", "traefik", "move them to kube-system"),
        ("shop", "kube-system", "kept elsewhere"),
        ("rke2-cilium", "kube-system", "config that turns it on"),
    ],
)
def test_values_that_reach_no_chart_are_reported_and_not_judged(repo, name, namespace, words):
    repo.write(CONFIG, "ingress-controller: traefik\n")
    repo.write("values.yaml", chart_config("service: {type: NodePort}", name, namespace))

    plan = repo.plan(RKE2_40, RKE2_39)

    assert words in only(plan, "idle-values").remedy
    assert found(plan, "chart-value") + gaps(plan) == []


def test_values_for_a_helm_chart_of_your_own_are_not_idle(repo):
    own = "apiVersion: helm.cattle.io/v1\nkind: HelmChart\nmetadata: {name: shop, namespace: a}\n"
    repo.write("values.yaml", own + "spec: {chart: shop}\n" + chart_config("a: b", "shop", "a"))

    assert not found(repo.plan(RKE2_40, RKE2_39), "idle-values")


@pytest.mark.parametrize(
    ("name", "start", "end", "words"),
    [
        ("rke2-coredns", "v1.30.4+rke2r1", "1.32", "does not list which of its values change"),
        ("rke2-multus", RKE2_39, RKE2_40, "does not have the versions"),
        ("traefik", "v1.36.3+k3s1", "v1.36.5+k3s1", "only checked against 40.1.0"),
    ],
)
def test_values_that_could_not_be_judged_are_listed_once(repo, name, start, end, words):
    repo.write("values.yaml", chart_config("a: b", name))

    (gap,) = gaps(repo.plan(end, start))

    assert words in gap.reason


def test_values_that_were_judged_are_not_listed_unless_a_secret_adds_to_them(repo):
    repo.write("values.yaml", chart_config("a: b"))
    assert gaps(repo.plan("v1.35.6+k3s1", "v1.35.5+k3s1")) == []

    repo.write("values.yaml", chart_config("a: b") + "  valuesSecrets: [{name: more, keys: [a]}]\n")
    (gap,) = gaps(repo.plan("v1.35.6+k3s1", "v1.35.5+k3s1"))
    assert (gap.code, "the Secret more" in gap.reason) == ("unread-values", True)
