"""The backups and ways back that take more than the usual snapshot."""

import json
import os
import subprocess

import pytest

from tests.planner.apply.support import rancher

EXTERNAL = "services: {etcd: {external_urls: ['https://me:planted@etcd.example.com:2379']}}"


def lines(step, *phases):
    return [each.run for each in step.commands if each.phase in phases]


def typed(script, directory, programs, **variables):
    """Runs it with stand-ins that log their arguments and input. Returns the log."""
    for name in programs:
        (directory / name).write_text(
            f'#!/bin/sh\necho "{name} $*" >> {directory}/log\n'
            f'case "$*" in *"--filename -") cat > {directory}/created;;'
            " *jsonpath*) echo b.tgz;; esac"
        )
        (directory / name).chmod(0o755)
    env = {"PATH": f"{directory}:{os.environ['PATH']}", "HOME": str(directory), **variables}
    subprocess.run(["sh", "-ec", "\n".join(script)], env=env, check=True, capture_output=True)
    return (directory / "log").read_text()


def test_an_external_etcd_is_saved_with_etcdctl(repo, tmp_path_factory):
    repo.cluster(27, EXTERNAL)
    repo.write("cluster.rkestate", "{}")
    step, home = repo.plan("1.28").steps[0], tmp_path_factory.mktemp("home")
    script = [e for e in lines(step, "prepare", "rollback") if "etcdctl" in e or "rkestate" in e]

    assert "snapshot-" not in str(step.commands) and "planted" not in str(step.commands)
    assert "op-guide/recovery" in "".join(lines(step, "rollback"))
    assert lines(step, "rollback")[-1].startswith("rke up")
    with pytest.raises(subprocess.CalledProcessError):
        typed(script, home, ["etcdctl"])
    log = typed(script, home, ["etcdctl"], ETCDCTL_ENDPOINTS="x")
    assert log.startswith(f"etcdctl snapshot save {home}/before-v1.28")
    assert [file.read_text() for file in home.glob("before-*.rkestate")] == ["{}"]


@pytest.mark.parametrize(
    ("kubernetes", "old", "new", "cause"),
    [
        ("v1.21.14+rke2r1", "2.6.3", "2.6.14", "v1alpha4"),
        ("v1.25.16+rke2r2", "2.7.6", "2.7.10", "rancher-provisioning-capi"),
        ("v1.34.10+rke2r1", "2.13.3", "2.14.3", "v1beta2"),
    ],
)
def test_rancher_is_cleaned_up_and_restored_without_pruning(
    repo, tmp_path_factory, kubernetes, old, new, cause
):
    repo.write("rancher.yaml", rancher(old))
    step, home = repo.plan({"rancher": new}, kubernetes).steps[-1], tmp_path_factory.mktemp("home")
    script = [e for e in lines(step, "rollback") if not e.startswith("upgrade-plan")]
    log = typed(script, home, ["kubectl", "helm"], STAMP="1", CHART_VERSION="1")
    order = ["get backups", "get values rancher-backup", "rancher-cleanup.yaml", "helm install"]

    assert cause in "".join(script)
    assert sorted(order, key=log.index) == order
    spec = json.loads((home / "created").read_text())["spec"]
    assert spec == {"backupFilename": "b.tgz", "prune": False}


def test_helm_learns_of_the_new_version_before_the_upgrade(repo):
    repo.write("a.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: a}}")
    plan = repo.plan({"rancher": "2.7.10"}, {"kubernetes": "v1.25.16+rke2r2", "rancher": "2.7.9"})
    run = [each.split(" rancher")[0] for each in lines(plan.steps[0], "run")]

    assert run.index("helm repo update") < run.index("helm upgrade")
    assert "cleanup" not in "".join(lines(plan.steps[0], "rollback"))
