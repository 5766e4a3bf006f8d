import pytest

from tests.support import NODES, V, found, only


@pytest.mark.parametrize(
    ("rule", "start", "target", "text"),
    [
        ("cri-dockerd", 22, "1.23", "enable_cri_dockerd: false"),
        ("cri-dockerd", 23, "1.24", "enable_cri_dockerd:"),
        ("cri-dockerd", 20, "1.21", "enable_cri_dockerd: true"),
        ("pod-security-setting", 23, "1.24", "services: {kube-api: {pod_security_policy: true}}"),
        ("pod-security-setting", 24, "1.25", "services: {kube-api: {pod_security_policy: false}}"),
        ("ignored-key", 27, "1.30", "services: {kube-api: {pod_security_policy: false}}"),
        ("ignored-key", 23, "1.24", "x-common: &c {a: 1}\nnetwork: {options: {any_key: x}}"),
        ("in-tree-cloud-provider", 25, "1.26", "cloud_provider: {name: aws}"),
        ("in-tree-cloud-provider", 26, "1.29", "cloud_provider: {name: external-aws}"),
        ("weave-deprecated", 25, "1.26", "network: {plugin: weave}"),
        ("ingress-defaults", 21, "1.22", ""),
        ("ingress-defaults", 20, "1.21", "ingress: {provider: none}"),
        ("ingress-defaults", 20, "1.21", "ingress: {network_mode: hostPort, default_backend: no}"),
        ("kubernetes-version", 23, "1.24", ""),
    ],
)
def test_a_near_miss_raises_nothing(repo, rule, start, target, text):
    repo.cluster(start, text + "\n")
    assert not found(repo.plan(target), rule)


@pytest.mark.parametrize(
    ("text", "minor"),
    [
        ("cloud_provider: {name: openstack}", "v1.26"),
        ("cloud_provider: {name: external-aws, awsCloudProvider: {}}", "v1.27"),
        ("cloud_provider: {vsphereCloudProvider: {global: {}}}", "v1.29"),
        ("services: {kubelet: {extra_args: {cloud-provider: azure}}}", "v1.29"),
    ],
)
def test_an_in_tree_provider_blocks_its_step_and_the_route_goes_on(repo, text, minor):
    repo.cluster(25, text + "\n")
    plan = repo.plan("1.30")
    (blocker,) = (f for f in found(plan, "in-tree-cloud-provider") if f.severity == "blocker")
    assert plan.reached
    assert plan.steps[blocker.step - 1].state["kubernetes"].startswith(minor)


def test_cri_dockerd_is_taken_out_where_rke_would_refuse_it(repo):
    repo.cluster(19, "enable_cri_dockerd: true\n")
    repo.migrate("1.20")
    assert repo.rest() == ""


def test_published_tcp_ports_make_the_ingress_default_a_blocker(repo):
    repo.cluster(20, "addons_include: [more/tcp.conf]\n")
    repo.write(
        "more/tcp.conf",
        "{apiVersion: v1, kind: ConfigMap, metadata: {name: tcp-services}, data: {5432: a/b:1}}",
    )
    blocker = found(repo.plan("1.21"), "ingress-defaults")[0]
    assert blocker.severity == "blocker"
    assert "5432" in blocker.message


@pytest.mark.parametrize(
    ("text", "likely"),
    [
        ("CLUSTER_NAME: x", "cluster_name"),
        ("services: {kube_api: {always_pull_images: true}}", "kube-api"),
        ("services: {etcd: {backup_config: {s3_backup_config: {region: x}}}}", "s3backupconfig"),
        ("netwrok: {plugin: calico}", "network"),
        ("hostname_override: x", "nodes[].hostname_override"),
    ],
)
def test_an_ignored_key_gets_its_likely_spelling_and_no_patch(repo, text, likely):
    repo.cluster(23, text + "\n")
    assert f"Did you mean {likely}?" in only(repo.migrate("1.24"), "ignored-key").remedy
    assert repo.rest() == text + "\n"


def test_a_new_binary_alone_pins_the_running_version(repo):
    repo.cluster(None)
    plan = repo.migrate({"rke": "v1.3.7"}, {"rke": "v1.3.4", "kubernetes": "v1.21.8-rancher1-1"})
    assert "v1.22.6" in only(plan, "kubernetes-version").message
    assert repo.read() == NODES + "kubernetes_version: v1.21.8-rancher1-1\n"


def test_an_image_tag_is_repaired_even_with_nowhere_to_go(repo):
    repo.cluster("v1.21.14-rancher1")
    (step,) = repo.migrate(V[21]).steps
    assert step.state["rke"] == "v1.3.24"
    assert V[21] in repo.read()


def test_a_placeholder_is_never_overwritten(repo):
    repo.cluster("${K8S_VERSION}")
    blockers = found(repo.migrate("1.24", V[22]), "kubernetes-version")
    assert [V[23] in blockers[0].remedy, V[24] in blockers[1].remedy] == [True, True]
    assert "${K8S_VERSION}" in repo.read()
