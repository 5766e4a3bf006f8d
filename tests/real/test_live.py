"""--live through the real kubectl, against a real API server."""

import json
import socket
import subprocess

import pytest

import upgrade_plan
from migrations.documents.yaml.parse import load
from tests.real import server
from tests.support import PLAN, PROJECT, found, helm_release, only

RELEASES = 300
LIVE = {"live": True, "context": "reader"}


def deployment(name, image):
    labels = {"app": name}
    pod = {"metadata": {"labels": labels}, "spec": {"containers": [{"name": "a", "image": image}]}}
    spec = {"selector": {"matchLabels": labels}, "template": pod}
    return {"apiVersion": "apps/v1", "kind": "Deployment", "metadata": {"name": name}, "spec": spec}


def bind(api, role, user):
    api.create(role | {"metadata": {"name": user}})
    api.create(
        {
            "apiVersion": role["apiVersion"],
            "kind": "ClusterRoleBinding",
            "metadata": {"name": user},
            "roleRef": {"kind": "ClusterRole", "name": user},
            "subjects": [{"kind": "User", "name": user}],
        }
    )


@pytest.fixture(scope="module")
def kubeconfig(tmp_path_factory):
    """`reader` has the documented role, and `stranger` has it without the Secrets."""
    directory = tmp_path_factory.mktemp("live")
    with (
        server.api_server(server.LIVE, directory) as api,
        socket.create_server(("127.0.0.1", 0)) as mute,
    ):
        (role,) = load((PROJECT / "examples/live-rbac.yaml").read_text())
        bind(api, role, "reader")
        bind(api, role | {"rules": role["rules"][:-1]}, "stranger")
        for number in range(RELEASES):
            stored = "batch/v1beta1 CronJob" if number % 100 == 99 else "v1 Service"
            api.create(json.loads(helm_release(f"shop-{number:03}", stored)))
        api.create(json.loads(helm_release("old", "batch/v1beta1 CronJob", status="superseded")))
        api.create(deployment("cert-manager", "quay.io/jetstack/cert-manager-controller:v1.8.2"))
        api.create(deployment("cattle-cluster-agent", "rancher/rancher-agent:v2.6.9"))
        info = {"kubeletVersion": "v1.20.9", "containerRuntimeVersion": "docker://20.10.7"}
        node = {"apiVersion": "v1", "kind": "Node", "metadata": {"name": "late"}}
        api.create(node | {"status": {"nodeInfo": info}})
        ports = {"real": 6443, "mute": mute.getsockname()[1]}
        contexts = {"reader": "real", "stranger": "real", "admin": "real", "mute": "mute"}
        config = {
            "current-context": "admin",
            "clusters": [
                {
                    "name": name,
                    "cluster": {
                        "server": f"https://127.0.0.1:{port}",
                        "certificate-authority": str(api.certificate),
                    },
                }
                for name, port in ports.items()
            ],
            "users": [
                {"name": name, "user": {"token": f"{api.token}-{name}".removesuffix("-admin")}}
                for name in contexts
            ],
            "contexts": [
                {"name": name, "context": {"cluster": cluster, "user": name}}
                for name, cluster in contexts.items()
            ],
        }
        (directory / "kubeconfig").write_text(json.dumps(config))
        (directory / "kubeconfig").chmod(0o600)
        yield directory / "kubeconfig"


@pytest.fixture
def repo(repo, kubeconfig, monkeypatch):
    monkeypatch.setenv("KUBECONFIG", str(kubeconfig))
    return repo


def test_the_documented_role_reads_every_page_and_no_value_gets_out(repo):
    plan = repo.plan("1.25", out=PLAN, **LIVE)
    assert plan.current == {"kubernetes": "v1.21.2", "cert-manager": "v1.8.2", "rancher": "v2.6.9"}
    assert (len(plan.request.live.releases), plan.request.live.gaps) == (RELEASES, ())
    blockers = found(plan, "helm-release-api")
    assert [each.message.split()[3] for each in blockers] == [f"default/shop-{n}99" for n in "012"]
    assert plan.steps[blockers[0].step - 1].title == "Kubernetes 1.25"
    assert not any(b"planted" in file.read_bytes() for file in (repo.root / PLAN).glob("*.*"))


def test_it_says_where_the_files_and_the_cluster_disagree(repo):
    repo.cluster(22)
    image = "quay.io/jetstack/cert-manager-controller:v1.9.2"
    repo.write("a.json", json.dumps(deployment("cert-manager", image)))
    repo.write("b.json", json.dumps(deployment("longhorn", "longhornio/longhorn-manager:v1.3.3")))
    result = upgrade_plan.check(**LIVE)
    said = " ".join(finding.message for finding in result.findings)
    assert "kubernetes_version in cluster.yml says v1.22.17" in said
    assert "the kubelet of late says v1.20.9" in said
    assert "The cluster runs cert-manager 1.8.2, but its pin says v1.9.2" in said
    assert "longhorn 1.3.3 is in the files, but was not seen" in said
    assert "Rancher 2.6.9 runs in the cluster" in said


def test_a_denied_read_is_named_and_the_rest_is_used(repo):
    result = upgrade_plan.check(live=True, context="stranger")
    assert (
        only(result, "live-unread").message
        == "--live did not get the Helm releases: it was denied."
    )
    assert result.current["cert-manager"] == "v1.8.2"


def test_a_server_that_never_answers_is_named_and_the_files_are_still_planned(repo):
    repo.cluster(21)
    out = repo.run("--live", "--context", "mute", "--live-timeout", "0.5").stdout
    assert "did not get the cluster: it timed out" in out
    assert "Kubernetes v1.22" in out


def test_a_context_that_does_not_exist_is_an_error(repo):
    assert "no such context" in repo.run("--live", "--context", "other", code=2).stderr


def test_only_live_contacts_the_cluster(repo, monkeypatch):
    plan = repo.plan("1.22", out=PLAN, **LIVE)
    with monkeypatch.context() as patched:
        patched.setenv("PATH", "")  # without kubectl, any attempt is an error
        assert upgrade_plan.refresh(PLAN) == plan
        upgrade_plan.apply(PLAN, resolved=[each.id for each in plan.blockers_at(plan.steps[0])])
    assert upgrade_plan.refresh(PLAN, live=True).request.live.context == "reader"


def test_a_release_that_the_real_helm_has_stored_is_read(repo):
    repo.write("real/Chart.yaml", "apiVersion: v2\nname: real\nversion: 1.0.0\n")
    repo.write(
        "real/templates/a.yaml",
        "apiVersion: policy/v1beta1\nkind: PodDisruptionBudget\nmetadata: {name: a}\nspec: {}\n",
    )
    helm = [
        "helm",
        "install",
        "real",
        "real",
        "--server-side=false",
        "--disable-openapi-validation",
    ]
    subprocess.run(helm, check=True)
    try:
        result = upgrade_plan.check(to={"kubernetes": "1.25"}, **LIVE)
    finally:
        subprocess.run(["helm", "uninstall", "real"], check=True)
    said = " ".join(finding.message for finding in found(result, "helm-release-api"))
    assert "default/real contains policy/v1beta1 PodDisruptionBudget a" in said


def test_each_cluster_is_read_through_its_own_context_and_never_the_current_one(repo):
    tables = '[clusters.east]\ncontext = "reader"\n[clusters.west]\nfrom.kubernetes = "1.22"\n'
    repo.write(".upgrade-plan.toml", tables)
    repo.write("a.json", json.dumps(deployment("shop", "example.com/shop:1")))

    plan = repo.plan("1.23", all_clusters=True, live=True, out=PLAN)

    assert [row.current["kubernetes"] for row in plan.clusters] == ["v1.21.2", "1.22"]
    assert list(plan.request.live_by_cluster) == ["east"]
    assert "--live did not ask west." in [each.reason for each in plan.unassessed]
    upgrade_plan.apply(PLAN, cluster="west")
    with pytest.raises(upgrade_plan.UpgradePlanError, match="no context for west"):
        upgrade_plan.done(PLAN, cluster="west", live=True)
