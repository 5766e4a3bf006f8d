"""Which values and objects in the files are for the charts of the planned RKE2 or K3s cluster."""

import upgrade_plan
from tests.support import PLAN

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
