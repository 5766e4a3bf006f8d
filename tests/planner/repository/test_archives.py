"""A chart in an archive gets no steps, unless something may still deploy it."""

import pytest

SYNC = """\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: flux-system}
spec:
  path: %s
  sourceRef: {kind: GitRepository, name: flux-system}
"""
CHART = """\
apiVersion: helm.cattle.io/v1
kind: HelmChart
metadata: {name: cert-manager}
spec: {repo: "https://charts.jetstack.io", chart: cert-manager, version: v1.12.0}
"""
ARCHIVED = "old/archive/certs/chart.yaml"


def outcome(repo, files):
    repo.write("apps/names.yaml", "apiVersion: v1\nkind: Namespace\nmetadata: {name: a}\n")
    for name, text in files.items():
        repo.write(name, text)
    plan = repo.plan("1.28", "1.27")
    archived = [each.file for each in plan.unassessed if each.code == "archived"]
    return "cert-manager" in plan.current, archived


def test_a_chart_in_an_archive_that_nothing_syncs_is_named_and_not_planned(repo):
    files = {"flux/apps.yaml": SYNC % "./apps", ARCHIVED: CHART}

    assert outcome(repo, files) == (False, [ARCHIVED])


@pytest.mark.parametrize(
    "files",
    [
        {ARCHIVED: CHART},
        {"flux/apps.yaml": SYNC % "./old", ARCHIVED: CHART},
        {"flux/apps.yaml": SYNC % "./old/archive/certs", ARCHIVED: CHART},
        {"flux/apps.yaml": SYNC % "./old/${SET}/certs", ARCHIVED: CHART},
        {"flux/apps.yaml": SYNC % "./apps", "old/archiver/chart.yaml": CHART},
        {
            "flux/apps.yaml": SYNC % "./apps",
            "apps/kustomization.yaml": f"resources: [../{ARCHIVED}]\n",
            ARCHIVED: CHART,
        },
    ],
    ids=["no controller", "synced above", "synced", "a variable", "another name", "a resource"],
)
def test_a_chart_that_may_be_deployed_is_planned(repo, files):
    assert outcome(repo, files) == (True, [])
