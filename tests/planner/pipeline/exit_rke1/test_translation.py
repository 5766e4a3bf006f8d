"""What each part of cluster.yml becomes."""

import pytest
import yaml

from tests.planner.pipeline.exit_rke1.built import build
from tests.support import ingress, only

ROLES = """
nodes:
  - {address: 192.0.2.1, role: [worker]}
  - {address: 192.0.2.2, role: [controlplane]}
  - {address: 192.0.2.3, role: [etcd]}
  - {address: 192.0.2.4, role: [etcd, worker]}
  - {address: 192.0.2.5, role: [etcd]}
"""
CONTROL_PLANE = "node-role.kubernetes.io/control-plane=true:NoSchedule"
ETCD = "node-role.kubernetes.io/etcd=true:NoExecute"


def test_the_least_config_keeps_what_rke1_did_unasked(repo):
    built = build(repo, to="1.36")

    assert built.node() == {
        "token": "REPLACE_WITH_JOIN_TOKEN",
        "node-name": "192.0.2.10",
        "node-ip": "192.0.2.10",
        "cni": "canal",
        "ingress-controller": "ingress-nginx",
        "audit-policy-file": "/etc/rancher/rke2/audit-policy.yaml",
        "etcd-snapshot-schedule-cron": "0 */12 * * *",
        "etcd-snapshot-retention": 6,
    }
    assert built.read("files/audit-policy.yaml")["rules"] == [{"level": "Metadata"}]
    assert built.paths == [
        "nodes/192.0.2.10/config.yaml",
        "files/audit-policy.yaml",
        "manifests/rke2-ingress-nginx-config.yaml",
    ]


def test_roles_become_servers_and_agents_that_join_etcd_first(repo):
    built = build(repo, nodes=ROLES)
    agent, control, etcd, mixed = (built.node(f"192.0.2.{n}") for n in (1, 2, 3, 4))

    assert [path.split("/")[1][-1] for path in built.paths[:5]] == list("32451")
    assert "server" not in etcd
    assert {node["server"] for node in (agent, control, mixed)} == {"https://192.0.2.3:9345"}
    assert set(agent) == {"server", "token", "node-name", "node-ip"}
    assert (control["disable-etcd"], control["node-taint"]) == (True, [CONTROL_PLANE])
    assert (etcd["disable-apiserver"], etcd["node-taint"]) == (True, [ETCD])
    assert mixed["disable-scheduler"] and "node-taint" not in mixed


def test_addresses_labels_and_taints(repo):
    built = build(
        repo,
        "authentication: {sans: [api.example.com]}",
        nodes="""
        nodes:
          - address: One.example.com
            internal_address: "2001:db8::1"
            role: [controlplane, etcd, worker]
            labels: {disk: ssd, node-role.kubernetes.io/edge: true, topology.kubernetes.io/zone: 1}
            taints: [{key: slow}]
          - address: 203.0.113.2
            internal_address: 192.0.2.2
            hostname_override: ../Two
            role: [worker]
        """,
    )
    one, two = built.node("one.example.com"), built.node("_two")

    assert one["node-label"] == ["disk=ssd", "topology.kubernetes.io/zone=1"]
    assert one["node-taint"] == ["slow:NoSchedule"]
    assert one["tls-san"] == ["api.example.com", "One.example.com"]
    assert "node-role.kubernetes.io/edge=true" in built.text("README.md")
    assert two["server"] == "https://[2001:db8::1]:9345"
    assert (two["node-ip"], two["node-external-ip"]) == ("192.0.2.2", "203.0.113.2")


def test_nodes_that_cannot_work_are_named(repo):
    nodes = "nodes: [{address: a, role: [worker]}, {address: A, role: [worker]}, {address: b}]\n"
    built = build(repo, nodes=nodes)

    assert built.paths[:2] == ["nodes/a/config.yaml", "nodes/a+2/config.yaml"]
    assert built.said("2 nodes are called a") == built.said("role etcd") == ["blocker"]
    assert built.outcome("/nodes/2/address") == "manual"


def test_flags_go_through_the_rules_and_cluster_yml_stays(repo):
    built = build(
        repo,
        """
        services:
          kube-api:
            always_pull_images: true
            extra_args: {feature-gates: "TTLAfterFinished=true,InPlacePodVerticalScaling=true"}
            extra_args_array: {service-account-issuer: [a, b]}
          kube-controller:
            extra_args:
              experimental-cluster-signing-duration: 1h
              cluster-signing-key-file: /etc/kubernetes/ssl/kube-ca-key.pem
          kubelet:
            fail_swap_on: false
            extra_args: {network-plugin: cni, max-pod: 9, cgroup-driver: systemd}
        """,
        running=20,
    )
    node = built.node()

    assert node["kube-apiserver-arg"] == [
        "service-account-issuer=a",
        "service-account-issuer=b",
        "feature-gates=InPlacePodVerticalScaling=true",
        "enable-admission-plugins=NodeRestriction,AlwaysPullImages",
    ]
    assert node["kube-controller-manager-arg"] == ["cluster-signing-duration=1h"]
    assert node["kubelet-arg"] == ["fail-swap-on=false"]
    assert [
        built.outcome(f"/services/{pointer}")
        for pointer in (
            "kube-controller/extra_args/experimental-cluster-signing-duration",
            "kube-controller/extra_args/cluster-signing-key-file",
            "kubelet/extra_args/network-plugin",
            "kubelet/extra_args/max-pod",
        )
    ] == ["translated", "manual", "obsolete", "manual"]
    assert not any(step.patches for step in built.plan.steps)


def test_a_flag_overrides_the_key_that_it_repeats(repo):
    built = build(
        repo,
        """
        services:
          kube-controller:
            cluster_cidr: 10.42.0.0/16
            extra_args: {cluster-cidr: 10.9.0.0/16}
          kube-api: {service_cluster_ip_range: 10.8.0.0/16}
          kubelet: {cluster_dns_server: 10.43.0.10}
        """,
    )

    assert built.node()["cluster-cidr"] == "10.9.0.0/16"
    assert "cluster-dns" not in built.node()
    assert built.outcome("/services/kube-controller/cluster_cidr") == "manual"
    assert built.outcome("/services/kubelet/cluster_dns_server") == "manual"


def test_a_users_own_audit_policy_is_a_gate_and_is_not_mounted_twice(repo):
    built = build(
        repo,
        """
        services:
          kube-api:
            extra_args: {audit-policy-file: /policy/p.yaml, audit-log-path: /logs/a.log}
            extra_binds: ["/srv/policy:/policy:ro,z", "/logs:/logs", "/a:/b:rshared",
              "/etc/ssl/certs:/etc/ssl/certs"]
        """,
    )
    node = built.node()

    assert node["audit-policy-file"] == "/srv/policy/p.yaml"
    assert node["kube-apiserver-extra-mount"] == ["/srv/policy:/policy:ro"]
    assert built.said("names a file on the old nodes") == ["blocker"]
    assert built.outcome("/services/kube-api/extra_binds/2") == "manual"


@pytest.mark.parametrize("section", ["{enabled: false}", "{configuration: {max_age: 3}}"])
def test_auditing_that_was_off_stays_off(repo, section):
    built = build(repo, f"services: {{kube-api: {{audit_log: {section}}}}}")

    assert "audit-policy-file" not in built.node()


def test_an_audit_policy_is_converted(repo):
    built = build(
        repo,
        """
        services:
          kube-api:
            audit_log:
              enabled: true
              configuration:
                max_age: 7
                policy: {apiVersion: audit.k8s.io/v1beta1, kind: Policy, rules: [{level: Request}]}
        """,
    )

    assert built.read("files/audit-policy.yaml") == {
        "apiVersion": "audit.k8s.io/v1",
        "kind": "Policy",
        "rules": [{"level": "Request"}],
    }
    assert built.node()["kube-apiserver-arg"] == ["audit-log-maxage=7"]


@pytest.mark.parametrize(
    ("section", "cron", "count"),
    [
        ("{backup_config: {interval_hours: 24}}", "0 0 * * *", 6),
        ("{backup_config: {interval_hours: 5, retention: 8}}", "0 */4 * * *", 10),
        ("{snapshot: false, backup_config: {enabled: true}}", "0 */12 * * *", 6),
        ("{snapshot: true, creation: 30m, retention: 24h}", "*/30 * * * *", 48),
        ("{creation: 6h}", "0 */6 * * *", 12),
        ("{snapshot: false}", None, None),
        ("{backup_config: {enabled: false}}", None, None),
    ],
)
def test_snapshots_reach_as_far_back_as_before(repo, section, cron, count):
    node = build(repo, f"services: {{etcd: {section}}}").node()

    assert node.get("etcd-snapshot-schedule-cron") == cron
    assert node.get("etcd-snapshot-retention") == count
    assert node.get("etcd-disable-snapshots") is (None if cron else True)


@pytest.mark.parametrize(("minor", "has_key"), [("1.26", False), ("1.31", True)])
def test_a_key_is_written_only_for_a_minor_that_takes_it(repo, minor, has_key):
    rest = """
    ingress: {provider: none}
    services: {etcd: {backup_config: {s3backupconfig: {bucket_name: b}}}}
    """
    node = build(repo, rest, minor, running=24).node()

    assert ("etcd-s3-retention" in node) is ("ingress-controller" in node) is has_key
    assert node.get("disable") == (None if has_key else ["rke2-ingress-nginx"])


def test_the_old_clusters_external_etcd_is_a_gate(repo):
    rest = "services: {etcd: {external_urls: ['https://e:2379'], cert: C, key: planted}}"
    nodes = "nodes: [{address: a, role: [controlplane]}]\n"
    built = build(repo, rest, nodes=nodes)

    assert built.node("a")["datastore-certfile"] == "/etc/rancher/rke2/datastore-cert.pem"
    assert "disable-etcd" not in built.node("a")
    assert built.said("the old cluster still runs on") == ["blocker"]
    assert "planted" not in built.everything
    assert build(repo, rest, "1.26", running=24).outcome("/services/etcd/external_urls") == "manual"


def test_flannel_keeps_its_port_unless_another_is_set(repo):
    usual = build(repo, "network: {plugin: flannel}").values("rke2-flannel")
    options = '{flannel_backend_port: "9000", flannel_iface: eth1, canal_iface: eth2}'
    built = build(repo, f"network: {{plugin: flannel, mtu: 1400, options: {options}}}")

    assert usual == {"flannel": {"backendPort": 8472, "vni": 1}}
    assert built.values("rke2-flannel")["flannel"] == {
        "mtu": 1400,
        "backendPort": 9000,
        "vni": 1,
        "args": ["--ip-masq", "--kube-subnet-mgr", "--iface=eth1"],
    }
    assert built.outcome("/network/options/canal_iface") == "obsolete"


def test_the_packaged_addons_still_run_on_tainted_workers(repo):
    nodes = "nodes: [{address: a, role: [worker], taints: [{key: edge, effect: NoSchedule}]}]\n"
    built = build(
        repo, "network: {plugin: flannel}\nmonitoring: {tolerations: [{key: x}]}", nodes=nodes
    )
    edge = {"key": "edge", "operator": "Exists"}

    assert built.values("rke2-ingress-nginx")["controller"]["tolerations"] == [edge]
    assert built.values("rke2-coredns")["tolerations"][2:] == [edge]
    assert built.values("rke2-flannel")["flannel"]["tolerations"] == [{"operator": "Exists"}]
    assert built.values("rke2-metrics-server")["tolerations"] == [{"key": "x"}]


def test_a_file_of_the_users_among_rke1s_is_carried(repo):
    flag = "oidc-ca-file: /etc/kubernetes/ssl/dex-ca.pem"
    built = build(repo, f"services: {{kube-api: {{extra_args: {{{flag}}}}}}}")

    assert built.node()["kube-apiserver-arg"] == [flag.replace(": ", "=")]
    assert built.said("names a file on the old nodes") == ["blocker"]


def test_an_addon_that_configures_one_of_rke1s_is_left_to_a_person(repo):
    repo.write("dns.yaml", "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: coredns}\n")

    assert build(repo, "addons_include: [dns.yaml]").said("ConfigMap/coredns") == ["blocker"]
    assert build(repo, "addons_include: [dns.yaml]\ndns: {provider: none}").said("coredns") == []


def test_weave_is_a_decision(repo):
    built = build(repo, "network: {plugin: weave, weave_network_provider: {password: planted}}")

    assert built.node()["cni"] == "canal"
    assert built.said("network.plugin is not carried over") == ["blocker"]
    assert "planted" not in built.everything


def test_ingress_settings_become_values_and_old_defaults_are_kept(repo):
    rest = """
    ingress:
      options: {hsts: false}
      extra_args: {http-port: 8080}
      node_selector: {node-role.kubernetes.io/controlplane: true}
      tolerations: [{key: node-role.kubernetes.io/controlplane, tolerationseconds: 5}]
    """
    role = "node-role.kubernetes.io/control-plane"

    assert build(repo, rest, running=20).values("rke2-ingress-nginx") == {
        "controller": {
            "config": {"hsts": "false"},
            "extraArgs": {"http-port": "8080"},
            "containerPort": {"http": 8080},
            "nodeSelector": {role: "true"},
            "tolerations": [{"key": role, "tolerationSeconds": 5}],
            "ingressClassResource": {"default": True},
            "hostNetwork": True,
            "hostPort": {"enabled": False},
        },
        "defaultBackend": {"enabled": True},
    }


def test_an_ingress_with_a_snippet_holds_the_move_back(repo):
    note = "web\n  annotations: {nginx.ingress.kubernetes.io/server-snippet: x}"
    repo.write("ingress.yaml", ingress(note))

    assert build(repo).said("snippet annotations off") == ["blocker"]
    assert build(repo, "ingress: {provider: none}").said("snippet") == []


def test_dns_servers_are_restated_whole(repo):
    values = build(
        repo,
        """
        services:
          kubelet: {cluster_domain: shop.local}
          kubeproxy: {extra_args: {proxy-mode: ipvs}}
        dns:
          stubdomains: {corp.example: [192.0.2.53]}
          nodelocal: {ip_address: 169.254.20.10}
        """,
    ).values("rke2-coredns")
    main, stub = ({p["name"]: p.get("parameters") for p in s["plugins"]} for s in values["servers"])

    assert (main["kubernetes"].split()[0], main["forward"]) == ("shop.local", ". /etc/resolv.conf")
    assert values["servers"][0]["zones"] == [{"zone": ".", "use_tcp": True}]
    assert stub["forward"] == ". 192.0.2.53"
    assert values["nodelocal"] == {"ip_address": "169.254.20.10", "enabled": True, "ipvs": True}


@pytest.mark.parametrize(("name", "new"), [("vsphere", "rancher-vsphere"), ("aws", "external")])
def test_a_cloud_provider_rules_out_an_external_address(repo, name, new):
    nodes = "nodes: [{address: 203.0.113.1, internal_address: 192.0.2.1, role: [worker]}]\n"
    built = build(repo, f"cloud_provider: {{name: {name}}}", nodes=nodes)

    assert built.node("203.0.113.1")["cloud-provider-name"] == new
    assert "node-external-ip" not in built.node("203.0.113.1")
    assert built.said("until a cloud controller") == ["blocker"]


@pytest.mark.parametrize(
    ("url", "default"), [("https://r.example.com:5000", "r.example.com:5000"), ("r.io/team", None)]
)
def test_the_default_registry_is_only_a_host(repo, url, default):
    built = build(repo, f"private_registries: [{{url: '{url}', is_default: true}}]")

    assert built.node().get("system-default-registry") == default
    assert built.outcome("/private_registries/0/is_default") == (
        "translated" if default else "manual"
    )


def test_addons_are_migrated_in_their_copies_only(repo):
    policy = "apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata: {name: p}\nspec: {}\n"
    alpha = "apiVersion: scheduling.k8s.io/v1alpha1\nkind: PriorityClass\nmetadata: {name: p}\n"
    repo.write("extra/My_App.yml", f"{ingress('two')}---\n{policy}---\n{alpha}")
    inline = "".join(f"  {line}\n" for line in ingress("one").splitlines())
    included = "addons_include: [./extra/My_App.yml, 'https://example.com/a.yaml']\n"
    built = build(repo, f"addons: |\n{inline}{included}")
    (one,), (two,) = (
        list(yaml.safe_load_all(built.text(f"manifests/{name}.yaml")))
        for name in ("addons", "addon-my-app")
    )

    assert one["apiVersion"] == two["apiVersion"] == "networking.k8s.io/v1"
    assert one["metadata"] == {"name": "one", "namespace": "kube-system"}
    assert [built.outcome(f"/addons_include/{n}") for n in (0, 1)] == ["manual", "manual"]
    assert only(built.plan, "pod-security-policy").step == 1
    assert not any(step.patches for step in built.plan.steps)


def test_ranchers_form_gets_a_file_for_each_kind_of_node(repo):
    built = build(
        repo,
        nodes="""
        name: shop
        enable_network_policy: true
        rancher_kubernetes_engine_config:
          services:
            kubeApi: {serviceNodePortRange: 20000-22767, type: kubeAPIService}
        """,
        running=None,
    )

    assert built.node("server")["service-node-port-range"] == "20000-22767"
    assert "server" not in built.node("first-server") and "server" in built.node("agent")
    assert [(key.pointer.rpartition("/")[2], key.outcome) for key in built.plan.keys] == [
        ("serviceNodePortRange", "translated"),
        ("type", "obsolete"),
        ("name", "manual"),
        ("enable_network_policy", "manual"),
    ]
