"""A step's commands, typed into a shell, against a real API server in the old and the new state."""

import json
import os
import subprocess
import threading
import time

import pytest

import upgrade_plan
from compat.records import replace
from tests import charts, packaged
from tests.planner.apply.support import cert_manager, rancher, refusal
from tests.real import server
from tests.support import PLAN, V

CONTROLLER = "quay.io/jetstack/cert-manager-controller"
CUSTOM = {
    "upgrade.cattle.io/v1": (["Plan"], "Namespaced"),
    "provisioning.cattle.io/v1": (["Cluster"], "Namespaced"),
    "rke.cattle.io/v1": (["RKEControlPlane", "ETCDSnapshot"], "Namespaced"),
    "helm.toolkit.fluxcd.io/v2": (["HelmRelease"], "Namespaced"),
    "resources.cattle.io/v1": (["Backup", "Restore"], "Cluster"),
    "longhorn.io/v1beta2": (["SystemBackup", "SystemRestore"], "Namespaced"),
}


def definition(api_version, kind, scope):
    group, name = api_version.split("/")
    schema = {"type": "object", "x-kubernetes-preserve-unknown-fields": True}
    served = {"name": name, "served": True, "storage": True, "schema": {"openAPIV3Schema": schema}}
    names = {"kind": kind, "plural": f"{kind.lower()}s"}
    spec = {"group": group, "scope": scope, "names": names, "versions": [served]}
    kinds = ("apiextensions.k8s.io/v1", "CustomResourceDefinition")
    return charts.manifest(*kinds, f"{names['plural']}.{group}", None, spec=spec)


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    directory = tmp_path_factory.mktemp("commands")
    with server.api_server(server.LIVE, directory) as api:
        for name in ("certs", "longhorn-system", "cattle-system", "system-upgrade"):
            api.create(charts.manifest("v1", "Namespace", name, None))
        for api_version, (kinds, scope) in CUSTOM.items():
            for kind in kinds:
                api.create(definition(api_version, kind, scope))
                while not api.collection(charts.manifest(api_version, kind, "a")):
                    time.sleep(0.1)
        cluster = {
            "server": "https://127.0.0.1:6443",
            "certificate-authority": str(api.certificate),
        }
        config = {
            "current-context": "test",
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": api.token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
        }
        (directory / "config").write_text(json.dumps(config))
        yield api, directory


@pytest.fixture
def cluster(running, monkeypatch):
    """Sets objects, and deletes them after the test."""
    api, directory = running
    monkeypatch.setenv("KUBECONFIG", str(directory / "config"))
    monkeypatch.setenv("KUBECACHEDIR", str(directory / "cache"))
    monkeypatch.setenv("TRIES", "1")
    paths = set()

    def put(obj):
        path = f"{api.collection(obj)}/{obj['metadata']['name']}"
        api.call("DELETE", path, {"gracePeriodSeconds": 0})
        made = api.create(obj)
        api.call("PUT", f"{path}/status", made | {"status": obj.get("status", {})})
        paths.add(path)

    put.api = api
    yield put
    for path in paths:
        api.call("DELETE", path, {"gracePeriodSeconds": 0})


@pytest.fixture(params=[server.KUBECTLS[0], server.KUBECTLS[-1]])
def any_kubectl(request, monkeypatch):
    monkeypatch.setenv("PATH", f"{server.install(request.param)}{os.pathsep}{os.environ['PATH']}")


def typed(step, *phases):
    """As the terminal shows them, indented, in one shell that stops at the first failure."""
    lines = [c.run for c in step.commands if c.phase in phases and "upgrade-plan" not in c.run]
    lines = [each for each in lines if "top nodes" not in each]  # no metrics-server runs here
    script = "".join(f"  {line}\n" for line in "\n".join(lines).splitlines())
    return subprocess.run(["sh", "-ec", script], capture_output=True, text=True, check=False)


def passes(step):
    done = typed(step, "verify")
    assert ("FAILED: expected" in done.stdout) == bool(done.returncode), done.stderr
    return not done.returncode


def ready(is_ready=True):
    return {"conditions": [{"type": "Ready", "status": str(is_ready)}]}


def node(name, kubelet, is_ready=True):
    status = ready(is_ready) | {"nodeInfo": {"kubeletVersion": kubelet}}
    return charts.manifest("v1", "Node", name, None, status=status)


def pod(name, image, is_ready=True, namespace="certs"):
    spec = {"containers": [{"name": "a", "image": image}]}
    status = ready(is_ready) | {"phase": "Running"}
    return charts.manifest("v1", "Pod", name, namespace, spec=spec, status=status)


def release(is_ready=True, **status):
    return charts.release() | {"status": ready(is_ready) | status}


@pytest.mark.parametrize(
    ("start", "to", "old", "new"),
    [
        ("1.24", "1.25", "v1.24.17", "v1.25.9"),
        ("v1.25.1", "v1.25.16", "v1.25.1", "v1.25.16"),
        ("v1.24.17+rke2r1", "v1.25.16+rke2r1", "v1.25.16", "v1.25.16+rke2r1"),
        ("v1.30.4+k3s1", "v1.31.4+k3s1", "v1.31.5+k3s1", "v1.31.4+k3s1"),
    ],
)
def test_every_node_has_to_be_ready_on_the_release(repo, cluster, any_kubectl, start, to, old, new):
    (step,) = repo.plan(to, start).steps
    assert not passes(step)
    for name in "ab":
        cluster(node(name, old))
    assert not passes(step)
    cluster(node("a", new))
    assert not passes(step)
    cluster(node("b", new, is_ready=False))
    assert not passes(step)
    cluster(node("b", new))
    assert passes(step)


def only_with(step, phase, word):
    """Without the commands for the nodes, which must not run on this machine."""
    own = (c for c in step.commands if c.phase == phase and word in c.run)
    return replace(step, commands=tuple(own))


def test_plans_are_watched_and_stopped_and_the_nodes_drained(repo, cluster):
    repo.write("plans.yaml", packaged.both_plans())
    (step,) = repo.plan("1.31").steps
    for name in ("servers", "agents", "os"):
        cluster(charts.manifest("upgrade.cattle.io/v1", "Plan", name, "system-upgrade"))
    old = node("a", packaged.K3S)
    old["metadata"]["labels"] = {"kubernetes.io/os": "linux"}
    cluster(old)
    assert "servers" in typed(step, "run").stdout
    stopped = typed(only_with(step, "rollback", "kubectl d"), "rollback")
    assert "node/a drained" in stopped.stdout, stopped.stderr
    left = typed(step, "run").stdout
    assert "\nos " in left and "servers" not in left and "agents" not in left
    cluster(node("a", step.state["kubernetes"]) | {"spec": {"unschedulable": True}})
    assert not passes(step)


def test_ranchers_snapshot_and_restore_are_waited_for(repo, cluster, monkeypatch):
    repo.write("shop.yaml", packaged.provisioned("shop, namespace: certs"))
    (step,) = repo.plan("1.31").steps
    for name, value in (("RANCHER_CONTEXT", "test"), ("SNAPSHOT", "saved"), ("GENERATION", "7")):
        monkeypatch.setenv(name, value)
    shop = charts.manifest("provisioning.cattle.io/v1", "Cluster", "shop", "certs")
    cluster(shop)
    for phase, field in (("prepare", "etcdSnapshotCreate"), ("rollback", "etcdSnapshotRestore")):
        for generation, state in ((6, "Finished"), (7, "Started"), (7, "Finished")):
            status = {field: {"generation": generation}, f"{field}Phase": state}
            plane = charts.manifest("rke.cattle.io/v1", "RKEControlPlane", "shop", "certs")
            cluster(plane | {"status": status})
            done = typed(only_with(step, phase, "cattle.io"), phase)
            assert (done.returncode == 0) == ((generation, state) == (7, "Finished")), done.stderr
    assert typed(step, "run").returncode == 0
    assert cluster.api.call("GET", f"{cluster.api.collection(shop)}/shop")[1]["spec"] == {
        "rkeConfig": {
            "etcdSnapshotCreate": {"generation": 7},
            "etcdSnapshotRestore": {"name": "saved", "restoreRKEConfig": "all", "generation": 7},
        }
    }


def test_rkes_own_kubeconfig_is_used(repo, cluster, monkeypatch):
    repo.cluster(24, "monitoring: {provider: none}\n")
    (step,) = repo.plan("1.25").steps
    repo.write("kube_config_cluster.yml", repo.read(os.environ["KUBECONFIG"]))
    monkeypatch.setenv("KUBECONFIG", "/dev/null")
    cluster(node("a", V[24].partition("-")[0]))
    assert not passes(step)
    cluster(node("a", V[25].partition("-")[0]))
    assert passes(step)


@pytest.mark.parametrize(
    "status",
    [
        lambda at: {"history": [{"chartVersion": at}, {"chartVersion": "v1.12.17"}]},
        lambda at: {"history": [{"chartVersion": f"{at[1:]}+0123456789ab"}]},
        lambda at: {"lastAppliedRevision": at},
    ],
    ids=["history", "with a digest", "an old controller"],
)
def test_a_release_has_to_be_ready_with_only_new_pods(repo, cluster, any_kubectl, status):
    repo.write("certs.yaml", cert_manager("v1.11.5"))
    (step,) = repo.plan({"cert-manager": "1.12.17"}, "1.25").steps
    cluster(pod("other", "example.com/other:1.0", is_ready=False))
    cluster(release(**status("v1.11.5")))
    cluster(pod("a", f"{CONTROLLER}:v1.12.17"))
    assert not passes(step)
    cluster(release(is_ready=False, **status("v1.12.17")))
    assert not passes(step)
    cluster(release(**status("v1.12.17")))
    assert passes(step)
    for image, is_ready in (("v1.11.5", True), ("v1.12.170", True), ("v1.12.17", False)):
        cluster(pod("b", f"{CONTROLLER}:{image}", is_ready))
        assert not passes(step)


def test_without_flux_the_pods_alone_decide(repo, cluster):
    repo.write("rancher.yaml", rancher("2.8.5"))
    (step,) = repo.plan({"rancher": "2.9.3"}, "1.27").steps
    cluster(pod("hook", "rancher/rancher-webhook:v0.4.5", namespace="cattle-system"))
    assert not passes(step)
    cluster(pod("a", "rancher/rancher:v2.8.5", namespace="cattle-system"))
    assert not passes(step)
    cluster(pod("a", "registry.example.com/rancher/rancher:v2.9.3", namespace="cattle-system"))
    assert passes(step)


def test_a_chart_without_known_images_is_asked_of_helm(repo, cluster):
    start = {"rancher": "2.8.5", "kubernetes": "1.27", "rancher-backup": "102.0.3+up3.1.3"}
    step = repo.plan({"rancher-backup": "latest"}, start).steps[0]
    repo.write("../chart/templates/NOTES.txt", "")
    for at, is_new in ((start["rancher-backup"], False), (step.state["rancher-backup"][1:], True)):
        repo.write("../chart/Chart.yaml", f"apiVersion: v2\nname: rancher-backup\nversion: {at}\n")
        subprocess.run(["helm", "upgrade", "--install", "backup", "../chart"], check=True)
        assert passes(step) == is_new


@pytest.mark.parametrize(
    ("start", "to", "api_version", "finished"),
    [
        (
            {"rancher": "2.8.5", "kubernetes": "1.27"},
            {"rancher": "2.9.3"},
            "resources.cattle.io/v1",
            {"Backup": ready() | {"filename": "saved.tar.gz"}, "Restore": ready()},
        ),
        (
            {"longhorn": "1.5.5", "kubernetes": "1.27"},
            {"longhorn": "1.6"},
            "longhorn.io/v1beta2",
            {"SystemBackup": {"state": "Ready"}, "SystemRestore": {"state": "Completed"}},
        ),
    ],
    ids=["Rancher", "Longhorn"],
)
def test_the_restore_names_the_backup_that_was_made(
    repo, cluster, start, to, api_version, finished
):
    api, made = cluster.api, {}

    def operator():
        deadline = time.monotonic() + 60
        while len(made) < len(finished) and time.monotonic() < deadline:
            for kind in finished.keys() - made.keys():
                path = api.collection(charts.manifest(api_version, kind, "a", "longhorn-system"))
                for each in api.call("GET", path)[1]["items"]:
                    made[kind] = api.update(each | {"status": finished[kind]})
            time.sleep(0.1)

    (step,) = repo.plan(to, start).steps
    assert typed(step, "rollback").returncode  # nothing says which backup
    (thread := threading.Thread(target=operator)).start()
    done = typed(step, "prepare", "rollback")
    thread.join()
    assert done.returncode == 0, done.stderr
    backup, restore = (made[kind] for kind in finished)
    assert list(restore["spec"].values()) == [
        backup["status"].get("filename", backup["metadata"]["name"])
    ]


def deployment(tag, updated):
    labels = {"app": "a"}
    template = {"metadata": {"labels": labels}, "spec": pod("a", f"{CONTROLLER}:{tag}")["spec"]}
    spec = {"replicas": 2, "selector": {"matchLabels": labels}, "template": template}
    counts = {
        "observedGeneration": 1,
        "replicas": 2,
        "readyReplicas": 2,
        "updatedReplicas": updated,
    }
    return charts.manifest("apps/v1", "Deployment", "cert-manager", spec=spec, status=counts)


def test_done_waits_until_the_cluster_shows_the_step(repo, cluster):
    repo.write("certs.yaml", cert_manager("v1.10.2"))
    repo.plan({"cert-manager": "1.11.5"}, server.LIVE, out=PLAN)
    upgrade_plan.apply(PLAN)
    assert "does not see cert-manager" in refusal(upgrade_plan.done, PLAN, live=True)
    cluster(deployment("v1.10.2", updated=2))
    assert "found cert-manager 1.10.2" in refusal(upgrade_plan.done, PLAN, live=True)
    cluster(deployment("v1.11.5", updated=1))
    assert "has not finished" in refusal(upgrade_plan.done, PLAN, live=True)
    cluster(deployment("v1.11.5", updated=2))
    assert upgrade_plan.done(PLAN, live=True).number == 1


def test_done_waits_for_the_last_node_and_refresh_takes_what_runs(repo, cluster):
    repo.plan("1.23", "1.20", out=PLAN)
    upgrade_plan.apply(PLAN)
    cluster(node("late", "v1.20.9"))
    assert "found v1.20.9 on the kubelet of late" in refusal(upgrade_plan.done, PLAN, live=True)
    cluster(node("late", "v1.21.2"))
    upgrade_plan.done(PLAN, live=True)
    cluster(node("late", "v1.22.3"))
    plan = upgrade_plan.refresh(PLAN, live=True)
    assert [step.state["kubernetes"] for step in plan.steps] == ["1.21", "1.23"]
    assert "may not have finished" in refusal(upgrade_plan.apply, PLAN)
