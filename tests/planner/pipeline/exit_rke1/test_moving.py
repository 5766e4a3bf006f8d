"""Rancher, Longhorn and Rancher's charts, on their way to the new cluster."""

import json

import pytest

from tests.planner.apply.support import rancher
from tests.planner.pipeline.exit_rke1.built import build
from tests.planner.schedule.test_backups import lines, typed
from tests.support import found

CHART = "{apiVersion: helm.cattle.io/v1, kind: HelmChart, metadata: {name: m}, spec: {%s}}"
MONITORING = "chart: rancher-monitoring, version: 103.1.1+up45.31.1, "


def script_of(step):
    return [line for line in lines(step, "run") if not line.startswith("upgrade-plan")]


def test_rancher_is_restored_before_it_is_installed_and_the_old_one_stopped(repo, tmp_path_factory):
    repo.write("rancher.yaml", rancher("2.11.3"))
    steps, home = build(repo).plan.steps, tmp_path_factory.mktemp("home")
    script = script_of(steps[1]) + script_of(steps[2])
    log = typed(script, home, ["kubectl", "helm"], OLD_KUBECONFIG="old", CHART_VERSION="1")
    order = [
        "kubectl --kubeconfig old create",
        "helm --kubeconfig old get values rancher-backup",
        "helm install rancher-backup-crd",
        "kubectl create",
        "kubectl patch clusters.management.cattle.io local",
        "kubectl --kubeconfig old --namespace cattle-system scale deployment rancher --replicas=0",
    ]
    text = "\n".join(script)

    assert sorted(order, key=log.index) == order
    assert json.loads((home / "created").read_text())["spec"]["prune"] is False
    assert text.index("Move Rancher") < text.index("Deploy the whole repository")


def test_longhorn_is_backed_up_in_the_old_cluster_and_restored_in_the_new(repo, tmp_path_factory):
    step, home = (
        build(repo, start={"longhorn": "1.8.2"}).plan.steps[1],
        tmp_path_factory.mktemp("h"),
    )
    log = typed(script_of(step), home, ["kubectl"], OLD_KUBECONFIG="old").splitlines()

    assert ["--kubeconfig old" in line for line in log if " create " in line] == [True, False]
    assert json.loads((home / "created").read_text())["kind"] == "SystemRestore"


def test_a_longhorn_without_system_backups_moves_volume_by_volume(repo):
    text = " ".join(script_of(build(repo, start={"longhorn": "1.3.3"}).plan.steps[1]))

    assert "disaster-recovery-volumes" in text and "SystemBackup" not in text


def test_neither_procedure_is_given_where_neither_is_known(repo):
    assert "OLD_KUBECONFIG" not in build(repo).text("README.md")


@pytest.mark.parametrize(
    ("text", "counterparts"),
    [
        (CHART % (MONITORING + 'valuesContent: "rkeEtcd: {enabled: true}"'), ["rke2Etcd"]),
        (CHART % 'chart: x, valuesContent: "sub: {rkeEtcd: {enabled: true}}"', ["rke2Etcd"]),
        (CHART % (MONITORING + "set: {rkeProxy.enabled: 'true'}"), ["rke2Proxy"]),
        (CHART % "parameters: [{name: rkeScheduler.enabled, value: 'true'}]", ["rke2Scheduler"]),
        (
            CHART % "values: {additionalLoggingSources: {rke: {enabled: true}}}",
            ["additionalLoggingSources.rke2"],
        ),
        (CHART % "values: {rkeEtcd: {enabled: false, clients: {enabled: true}}}", []),
        (CHART % "values: {rke2Etcd: {enabled: true}, myrkeEtcd: {enabled: true}}", []),
    ],
)
def test_values_that_are_for_rke1_are_found(repo, text, counterparts):
    repo.write("chart.yaml", text)
    findings = found(build(repo).plan, "rke1-chart-value")

    assert [each.remedy.split()[-3].removesuffix(".enabled") for each in findings] == counterparts
    assert not found(repo.plan("1.29"), "rke1-chart-value")


def test_they_are_found_in_a_file_of_values(repo):
    repo.write("m/fleet.yaml", "helm: {chart: rancher-monitoring, valuesFiles: [values.yaml]}")
    repo.write("m/values.yaml", "rkeEtcd:\n  enabled: true\nrkeProxy:\n  enabled: true\n")
    findings = found(build(repo).plan, "rke1-chart-value")

    assert [(each.file, each.line) for each in findings] == [("m/values.yaml", n) for n in (2, 4)]
