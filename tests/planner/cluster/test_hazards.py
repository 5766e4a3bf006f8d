"""The hazards of RKE2, K3s and Rancher, each with the files that trigger it and a near miss."""

import json

import pytest

import upgrade_plan
from compat.hazards import flattened
from compat.versions import version
from planner.cluster.live_evidence import live_hosts
from planner.model.live import Live, LiveNode
from tests.packaged import both_plans, channel, provisioned
from tests.support import found, only


def obj(kind, name, api="v1", **rest):
    head = {"apiVersion": api, "kind": kind, "metadata": {"name": name}}
    return f"---\n{json.dumps(head | rest)}\n"


def workload(image="shop:1", **pod):
    spec = {"containers": [{"name": "main", "image": image}], **pod}
    return {"app.yaml": obj("Deployment", "web", "apps/v1", spec={"template": {"spec": spec}})}


def nodes(*systems, os="linux"):
    info = {"containerRuntimeVersion": "containerd://2.1.5", "operatingSystem": os}
    listed = (
        obj("Node", f"node-{number}", status={"nodeInfo": info | {"osImage": system}})
        for number, system in enumerate(systems)
    )
    return {"nodes.yaml": "".join(listed)}


def config(text, distribution="k3s", node=""):
    return {f"{node}etc/rancher/{distribution}/config.yaml": text}


def cluster(release, **settings):
    return {"shop.yaml": provisioned("shop", release, json.dumps(settings))}


def runtime_class(handler):
    return {"runtime.yaml": obj("RuntimeClass", "gpu", "node.k8s.io/v1", handler=handler)}


def ingress_values(enabled, name="rke2-ingress-nginx"):
    spec = {"valuesContent": f"defaultBackend: {{enabled: {enabled}}}"}
    return {"ingress.yaml": obj("HelmChartConfig", name, "helm.cattle.io/v1", spec=spec)}


def pools(os, provider="rancher-vsphere"):
    return cluster(
        "v1.34.1+rke2r1",
        machineSelectorConfig=[{"config": {"cloud-provider-name": provider}}],
        machinePools=[{"machineOS": "linux"}, {"machineOS": os}],
    )


def write(repo, files):
    for path in repo.contents():
        path.unlink()
    for name, text in files.items():
        repo.write(name, text)


def on_the_way(repo, files, start, to, hazard):
    write(repo, files)
    return found(repo.plan(to, start), hazard)


S3 = "cluster-init: true\netcd-s3: true\netcd-snapshot-retention: 30\n"
AGENT = "server: https://192.0.2.1:6443\n"
PLANS = {"plans.yaml": both_plans("version: v1.24.17+rke2r1", "rancher/rke2-upgrade")}
OF_RELEASES = [
    (
        "containerd-schema-1-image",
        ("v1.31.4+k3s1", "1.32"),
        workload("registry.k8s.io/busybox"),
        [workload("registry.k8s.io/busybox:1.27"), workload("busybox")],
    ),
    (
        "containerd-schema-1-image",
        ("v1.31.4+rke2r1", "v1.31.6+rke2r1"),
        workload("gcr.io/google_containers/pause-amd64:3.0"),
        [
            workload("registry.k8s.io/pause:3.10"),
            workload("registry.k8s.io/busybox")
            | config("container-runtime-endpoint: /run/crio.sock\n", "rke2"),
        ],
    ),
    (
        "kubelet-cgroup-v1",
        ("v1.34.3+k3s1", "1.35"),
        nodes("Debian GNU/Linux 12 (bookworm)", "Ubuntu 20.04.6 LTS"),
        [
            nodes("Ubuntu 22.04.4 LTS", "Rocky Linux 9.8 (Blue Onyx)", "Debian GNU/Linux 11"),
            nodes("Ubuntu 20.04.6 LTS") | config("kubelet-arg: [v=2, fail-cgroupv1=false]\n"),
        ],
    ),
    (
        "nvidia-runtime-template",
        ("v1.28.2+rke2r1", "v1.28.3+rke2r1"),
        runtime_class("nvidia"),
        [runtime_class("kata")],
    ),
    (
        "rke2-windows-cloud-config",
        ("v1.34.1+rke2r1", "v1.34.2+rke2r1"),
        pools("windows"),
        [pools("linux"), pools("windows", provider="")],
    ),
    (
        "rke2-windows-cloud-config",
        ("v1.34.1+rke2r1", "v1.34.2+rke2r1"),
        nodes("Windows Server 2022", os="windows") | config("cloud-provider-name: x\n", "rke2"),
        [nodes("Ubuntu 22.04") | config("cloud-provider-name: x\n", "rke2")],
    ),
    (
        "rke2-ingress-default-backend",
        ("v1.31.4+rke2r1", "v1.31.5+rke2r1"),
        ingress_values("true"),
        [
            ingress_values("false"),
            ingress_values("true", "rke2-coredns"),
            ingress_values("true") | config("disable: [rke2-ingress-nginx]\n", "rke2"),
        ],
    ),
    (
        "rke2-flannel-taints",
        ("v1.29.2+rke2r1", "v1.29.3+rke2r1"),
        config("cni: flannel\ncloud-provider-name: rancher-vsphere\n", "rke2"),
        [config("cni: canal\ncloud-provider-name: rancher-vsphere\n", "rke2")],
    ),
    (
        "rke2-hardened-upgrade-jobs",
        ("v1.24.17+rke2r1", "1.25"),
        PLANS | config("profile: cis-1.6\n", "rke2"),
        [PLANS, config("profile: cis-1.6\n", "rke2")],
    ),
    (
        "init-containers-out-of-order",
        ("v1.27.5+k3s1", "v1.28.1+k3s1"),
        workload(initContainers=[{"name": "first", "image": "shop:1"}]),
        [workload()],
    ),
    (
        "k3s-ipsec-strongswan",
        ("v1.24.8+k3s1", "1.25"),
        config("flannel-backend: ipsec\n"),
        [config("flannel-backend: wireguard-native\n")],
    ),
    (
        "k3s-old-agents-rbac",
        ("v1.31.4+k3s1", "1.32"),
        config(AGENT, node="a/") | config(AGENT, node="b/"),
        [config("debug: true\n")],
    ),
    (
        "etcd-s3-retention",
        ("v1.32.7+k3s1", "v1.32.8+k3s1"),
        config(S3),
        [
            config(S3.replace("30", "5")),
            config(S3.replace("etcd-s3: true\n", "")),
            # The agent lacks the new key, but it takes no snapshots.
            config(f"{S3}etcd-s3-retention: 30\n", node="a/") | config(AGENT, node="b/"),
        ],
    ),
    (
        "etcd-s3-retention",
        ("v1.32.7+rke2r1", "v1.32.8+rke2r1"),
        cluster("v1.32.7+rke2r1", etcd={"snapshotRetention": 12, "s3": {"bucket": "b"}}),
        [
            cluster(
                "v1.32.7+rke2r1",
                etcd={"snapshotRetention": 12, "s3": {"bucket": "b", "retention": 9}},
            )
        ],
    ),
]


@pytest.mark.parametrize(
    ("hazard", "move", "hit", "misses"), OF_RELEASES, ids=[each[0] for each in OF_RELEASES]
)
def test_a_hazard_of_rke2_or_k3s_points_at_its_trigger(repo, hazard, move, hit, misses):
    (finding,) = on_the_way(repo, hit, *move, hazard)
    assert finding.file in hit
    assert "It is not known" not in finding.message
    for miss in misses:
        assert on_the_way(repo, miss, *move, hazard) == []


def rancher(release, url="https://releases.rancher.com/server-charts/latest", **values):
    spec = {"repo": url, "chart": "rancher", "version": release}
    spec["valuesContent"] = json.dumps(values)
    return {"rancher.yaml": obj("HelmChart", "rancher", "helm.cattle.io/v1", spec=spec)}


def of_rancher(kind, name, **rest):
    return {"managed.yaml": obj(kind, name, "management.cattle.io/v3", **rest)}


def auth(name, enabled=True):
    return of_rancher("AuthConfig", name, enabled=enabled)


def calico(provider="EKS", cni="Calico"):
    spec = {"kubernetesProvider": provider, "cni": {"type": cni}}
    return {"calico.yaml": obj("Installation", "default", "operator.tigera.io/v1", spec=spec)}


PRIME = "https://charts.rancher.com/server-charts/prime"
OF_RANCHER = [
    (
        "rancher-oidc-settings-lost",
        ("1.32", "2.13.3"),
        rancher("2.12.3") | auth("genericoidc"),
        [rancher("2.12.3") | auth("genericoidc", False), rancher("2.13.1") | auth("genericoidc")],
    ),
    (
        "rancher-aggregation-overlay",
        ("1.32", "2.12.3"),
        rancher("2.11.3") | calico(),
        [
            rancher("2.11.3") | calico(cni="AmazonVPC"),
            rancher("2.11.3") | calico(provider="RKE2"),
            rancher("2.11.3", hostNetwork=True) | calico(),
            rancher("2.12.1") | calico(),
        ],
    ),
    (
        "rancher-host-network-ignored",
        ("1.32", "2.12.3"),
        rancher("2.11.3", hostNetwork=True),
        [rancher("2.11.3", hostNetwork=False)],
    ),
    ("rancher-prime-chart-name", ("1.32", "2.13.1"), rancher("2.12.3", PRIME), [rancher("2.12.3")]),
    (
        "rancher-adfs-certificate",
        ("1.30", "2.10"),
        rancher("2.9.3") | auth("adfs"),
        [rancher("2.9.3") | auth("okta"), rancher("2.10.1") | auth("adfs")],
    ),
    (
        "rancher-restricted-admin",
        ("1.30", "2.11"),
        rancher("2.10.3") | of_rancher("GlobalRoleBinding", "a", globalRoleName="restricted-admin"),
        [rancher("2.10.3") | of_rancher("GlobalRoleBinding", "a", globalRoleName="admin")],
    ),
    (
        "rancher-audit-log-off",
        ("1.32", "2.12"),
        rancher("2.11.3", auditLog={"level": 2}),
        [
            rancher("2.11.3", auditLog={"level": 0}),
            rancher("2.11.3", auditLog={"level": 2, "enabled": True}),
        ],
    ),
    (
        "rancher-google-login",
        ("1.33", "2.14.0"),
        rancher("2.13.3") | auth("googleoauth"),
        [rancher("2.13.3") | auth("googleoauth", False)],
    ),
    (
        "rancher-turtles-off",
        ("1.33", "2.14"),
        rancher("2.13.3", features="fleet=true,turtles=false"),
        [rancher("2.13.3", features="fleet=false,turtles=true")],
    ),
    (
        "rancher-fleet-image-scans",
        ("1.33", "2.14"),
        rancher("2.13.3") | {"web/fleet.yaml": "imageScans: [{image: shop, tagName: web}]\n"},
        [rancher("2.13.3") | {"web/fleet.yaml": "defaultNamespace: web\n"}],
    ),
]


@pytest.mark.parametrize(
    ("hazard", "versions", "hit", "misses"), OF_RANCHER, ids=[each[0] for each in OF_RANCHER]
)
def test_a_hazard_of_rancher_points_at_its_trigger(repo, hazard, versions, hit, misses):
    move = versions[0], {"rancher": versions[1]}
    (finding,) = on_the_way(repo, hit, *move, hazard)
    assert finding.file in hit
    assert "It is not known" not in finding.message
    for miss in misses:
        assert on_the_way(repo, miss, *move, hazard) == []


def ours(repo, affects, when="[]", rest=""):
    repo.write(
        "../team/hazards/ours.yaml",
        f"id: ours\ntitle: Ours\nseverity: warning\naffects: {affects}\nwhen: {when}\n{rest}"
        "symptom: it hangs\nremedy: Wait.\nconfidence: reporter-said\n"
        'sources: ["https://example.com/1"]\n',
    )
    return {"catalogs": ["../team"]}


def test_the_route_avoids_a_release_only_where_the_condition_holds(repo):
    settings = {"cni": "flannel", "cloud-provider-name": "aws"}
    for cni, end in (("flannel", "v1.26.14+rke2r1"), ("canal", "v1.26.15+rke2r1")):
        write(repo, config(json.dumps(settings | {"cni": cni}), "rke2"))
        assert repo.plan("1.26", "v1.25.16+rke2r1").target["kubernetes"] == end


def test_a_permanent_hazard_leaves_the_route_alone_and_is_said_once(repo):
    write(repo, workload())
    plain = repo.plan("1.33", "v1.30.14+k3s2")
    write(repo, workload("registry.k8s.io/busybox:latest"))
    plan = repo.plan("1.33", "v1.30.14+k3s2")
    assert [step.state for step in plan.steps] == [step.state for step in plain.steps]
    step = plan.steps[only(plan, "containerd-schema-1-image").step - 1]
    assert step.state["kubernetes"].startswith("v1.31.")


def test_a_check_over_several_minors_finds_a_permanent_hazard_on_the_way(repo):
    write(repo, nodes("CentOS Linux 7 (Core)"))
    result = upgrade_plan.check(to={"kubernetes": "1.36"}, from_={"kubernetes": "v1.34.3+k3s1"})
    assert only(result, "kubelet-cgroup-v1").object == "Node/node-0"


def test_a_cluster_that_runs_with_a_permanent_change_hears_no_more_of_it(repo):
    files = nodes("CentOS Linux 7 (Core)")
    assert on_the_way(repo, files, "v1.35.1+k3s1", "1.36", "kubelet-cgroup-v1") == []


@pytest.mark.parametrize("files", [workload(), nodes("Ubuntu 24.04 LTS", "Some Linux 3")])
def test_an_unknown_operating_system_gets_one_warning_that_says_how_to_tell(repo, files):
    (finding,) = on_the_way(repo, files, "v1.34.3+k3s1", "1.36", "kubelet-cgroup-v1")
    assert finding.severity == "warning"
    assert "stat -fc" in finding.remedy


def test_nodes_that_have_the_backport_can_meet_servers_on_1_32(repo):
    assert on_the_way(repo, config(AGENT), "v1.31.5+k3s1", "1.32", "k3s-old-agents-rbac") == []
    for spec, count in ((channel("v1.31"), 0), ("version: v1.31.4+k3s1", 1)):
        files = {"plans.yaml": both_plans(spec)}
        said = on_the_way(repo, files, None, "1.32", "k3s-old-agents-rbac")
        assert ["has several nodes, and on" in each.message for each in said] == [True] * count


def test_the_chart_values_of_a_rancher_cluster_count_for_that_cluster_only(repo):
    values = {"rke2-ingress-nginx": {"defaultBackend": {"enabled": True}}}
    other = {"other.yaml": provisioned("other", "v1.31.4+rke2r1")}
    write(repo, cluster("v1.31.4+rke2r1", chartValues=values) | other)
    for name, count in (("shop", 1), ("other", 0)):
        plan = repo.plan("v1.31.5+rke2r1", cluster=name)
        assert len(found(plan, "rke2-ingress-default-backend")) == count


def test_a_way_out_on_one_node_does_not_clear_the_others(repo):
    files = config("kubelet-arg: [fail-cgroupv1=false]\n", node="a/") | config(AGENT, node="b/")
    files |= nodes("Red Hat Enterprise Linux 8.10 (Ootpa)")
    assert on_the_way(repo, files, "v1.34.3+k3s1", "1.35", "kubelet-cgroup-v1")


@pytest.mark.parametrize(
    ("files", "says"),
    [
        (config("cloud-provider-name: aws\n", "rke2"), "whether there are Windows nodes"),
        (ingress_values('"${BACKEND}"'), "defaultBackend.enabled is filled in from a variable"),
    ],
)
def test_what_the_files_do_not_settle_names_the_missing_input(repo, files, says):
    write(repo, files)
    move = ("v1.31.5+rke2r1", "v1.31.4+rke2r1"), ("v1.34.2+rke2r1", "v1.34.1+rke2r1")
    plan = repo.plan(*move["ingress.yaml" not in files])
    (finding,) = [each for each in plan.findings if says in each.remedy]
    assert finding.severity == "warning"


def test_a_hazard_of_an_addon_holds_for_the_bundled_one_unless_it_is_off(repo):
    options = ours(repo, '{releases: {traefik: ">=3.0"}}', rest="permanent: true\n")
    for text, count in (("debug: true\n", 1), ("disable: [traefik]\n", 0)):
        write(repo, config(text))
        assert len(found(repo.plan("1.32", "v1.31.9+k3s1", **options), "ours")) == count


def test_a_value_that_the_hazard_does_not_name_is_not_quoted(repo):
    options = ours(repo, '{kubernetes: "1.32"}', '[{config: token, none_of: [""]}]')
    write(repo, config("token: planted-token\n"))
    finding = only(repo.plan("1.32", "v1.31.9+k3s1", **options), "ours")
    assert finding.message.startswith("token is set, and on v1.32.")


def test_the_cluster_object_of_another_cluster_triggers_nothing(repo):
    other = {"other.yaml": pools("windows")["shop.yaml"].replace("shop", "other")}
    write(repo, pools("linux") | other)
    assert not found(repo.plan("v1.34.2+rke2r1", cluster="shop"), "rke2-windows-cloud-config")
    assert found(repo.plan("v1.34.2+rke2r1", cluster="other"), "rke2-windows-cloud-config")


@pytest.mark.parametrize(
    ("start", "count"), [("v1.24.9+k3s1", 1), ("v1.24.9+rke2r1", 1), ("v1.24.9+k3s2", 0)]
)
def test_a_release_that_restarts_pods_is_named_while_it_runs(repo, start, count):
    write(repo, workload())
    result = upgrade_plan.check(from_={"kubernetes": start})
    assert len(found(result, "containerd-restarts-pods")) == count


def test_hazards_keep_to_their_distributions(catalog):
    hazards = catalog.hazards
    for name in ("ingress-snippets", "etcd-3.5-inconsistency", "pod-security-default"):
        assert [hazards[name].is_for(each) for each in ("rke1", "rke2", "k3s")] == [1, 0, 0]
    for hazard in hazards.values():
        text = str(hazard.affects.kubernetes)
        if "+" in text or any(each.config or each.cluster for each in flattened(hazard.when)):
            assert not hazard.is_for("rke1")
            assert not hazard.is_for("kubernetes")
    assert not hazards["rke2-windows-cloud-config"].is_for("k3s")


def test_every_config_condition_names_a_key_that_is_read(catalog):
    for hazard in catalog.hazards.values():
        for key in filter(None, (each.config for each in flattened(hazard.when))):
            assert all(key in catalog.packaged(e).keys["server"] for e in hazard.distributions)


def test_a_minor_whose_patch_release_is_unknown_is_not_taken_for_a_bad_release(catalog):
    assert version("1.35") not in catalog.hazards["rke2-windows-cloud-config"].affects.kubernetes


def test_a_live_node_gives_its_operating_system_unless_an_older_plan_stored_it():
    said = "v1.34.3+k3s1", "containerd://2.1.5"
    listed = LiveNode("new", *said, "linux", "Ubuntu 20.04.6 LTS"), LiveNode("stored", *said)
    new, stored = live_hosts(Live(nodes=listed))
    assert new.facts["os_image"].value == "Ubuntu 20.04.6 LTS"
    assert list(stored.facts) == ["containerd"]
