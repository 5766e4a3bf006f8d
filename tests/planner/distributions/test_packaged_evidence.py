"""What counts where the Nodes and the configs of several servers do not all say the same."""

import json
from types import SimpleNamespace

import pytest

import upgrade_plan
from migrations.subjects import Address, Subject
from planner.live import read
from planner.model.live import Live
from tests.packaged import K3S, RKE2, provisioned
from tests.planner.distributions.test_packaged import assumed, bundled, hops
from tests.support import PLAN, found, only

BEFORE_THE_STOP = "v1.33.7+k3s1"
EXTERNAL = "datastore-endpoint: postgres://db.example.com/k3s"
JOINS = "server: https://192.0.2.1:6443"
NGINX = "ingress-controller: ingress-nginx"


def configure(repo, start, *configs):
    name = "k3s" if "k3s" in start else "rke2"
    for number, text in enumerate(configs):
        repo.write(f"node{number}/rancher/{name}/config.yaml", f"{text}\n")


def node(role):
    metadata = {
        "name": "one",
        "labels": {f"node-role.kubernetes.io/{role}": "true"},
        "annotations": {"k3s.io/node-args": '["server","--token","planted"]'},
    }
    info = {"kubeletVersion": BEFORE_THE_STOP, "containerRuntimeVersion": "containerd://2.1.5"}
    return {"apiVersion": "v1", "kind": "Node", "metadata": metadata, "status": {"nodeInfo": info}}


@pytest.mark.parametrize(
    ("role", "config", "steps"),
    [("etcd", "debug: true", 2), ("etcd", EXTERNAL, 2), ("control-plane", "debug: true", 1)],
)
def test_a_saved_node_with_the_role_etcd_outranks_the_config(repo, role, config, steps):
    configure(repo, K3S, config)
    repo.write("nodes.json", json.dumps(node(role)))
    plan = repo.plan("1.34", BEFORE_THE_STOP, out=PLAN)

    assert len(hops(plan)) == steps
    assert ("SQLite is assumed" in assumed(plan)) == (steps == 1)
    assert "planted" not in repo.read(f"{PLAN}/plan.json")


@pytest.mark.parametrize(("role", "steps"), [("etcd", 2), ("control-plane", 1)])
def test_so_does_a_live_one(repo, monkeypatch, role, steps):
    configure(repo, K3S, "debug: true")
    answer = Subject(Address("", 0), "Node", node(role)).root
    nodes = tuple(read._nodes(SimpleNamespace(items=lambda *_: [answer])))
    monkeypatch.setattr("planner.pipeline.ask.read_cluster", lambda *_: Live(nodes=nodes))

    assert len(hops(repo.plan("1.34", BEFORE_THE_STOP, live=True))) == steps


@pytest.mark.parametrize(
    ("configs", "datastore"),
    [
        (['cluster-init: "True"'], "etcd"),
        (["cluster-init: 1"], "etcd"),
        (['cluster-init: "F"'], "other"),
        (["cluster-init: ${FIRST}"], "No file shows"),
        ([f"cluster-init: true\n{EXTERNAL}"], "other"),
        ([EXTERNAL, JOINS], "other"),
        ([EXTERNAL, "cluster-init: true"], "Only some"),
        ([EXTERNAL, "tls-san: [a]"], "Only some"),
    ],
)
def test_the_stop_is_left_out_only_where_the_configs_rule_out_etcd(repo, configs, datastore):
    configure(repo, K3S, *configs)
    stops = found(repo.plan("1.34", BEFORE_THE_STOP), "etcd-stop")

    assert len(stops) == (datastore != "other")
    for each in stops:
        assert (
            ("is assumed" not in each.remedy) if datastore == "etcd" else datastore in each.remedy
        )


@pytest.mark.parametrize(
    ("start", "configs", "part", "runs"),
    [
        (K3S, ["disable: [traefik]", f"{JOINS}\ntls-san: [a]"], "traefik", True),
        (K3S, ["disable: [traefik]", f"{JOINS}\ndisable: traefik"], "traefik", False),
        (K3S, ["disable: [traefik]", JOINS], "traefik", False),
        (K3S, ['docker: "False"'], "containerd", True),
        (RKE2, ["ingress-controller: none", "tls-san: [a]"], "ingress-nginx", True),
        (RKE2, ["ingress-controller: none", JOINS], "ingress-nginx", False),
    ],
)
def test_an_add_on_runs_if_one_server_leaves_it_on(repo, start, configs, part, runs):
    configure(repo, start, *configs)
    assert (part in bundled(repo.plan("1.31", start))) == runs


@pytest.mark.parametrize(("label", "runs"), [("rke.cattle.io/control-plane-role", 0), ("big", 1)])
def test_a_selector_turns_it_off_only_for_the_whole_control_plane(repo, label, runs):
    selector = {"matchLabels": {label: "true"}}
    entry = {"machineLabelSelector": selector, "config": {"disable": ["rke2-coredns"]}}
    repo.write("a.yaml", provisioned(config=json.dumps({"machineSelectorConfig": [entry]})))
    assert ("coredns" in bundled(repo.plan("1.31", RKE2))) == runs


def of_ingress(result):
    said = (*found(result, "config-value"), *found(result, "breaking-change"))
    return [(e.severity, e.line) for e in said if "ingress-controller" in e.message]


@pytest.mark.parametrize(
    ("configs", "expected"),
    [
        ([f"debug: true\n{NGINX}"], [("blocker", 2)]),
        (["ingress-controller: [ingress-nginx]\ndisable: rke2-ingress-nginx"], [("blocker", 1)]),
        ([NGINX, "ingress-controller: traefik"], [("blocker", 1)]),
        (["ingress-controller: [ingress-nginx, traefik]"], []),
        (["ingress-controller: ingress-nginx,traefik"], []),
        ([f"{NGINX}\ningress-controller+: traefik"], []),
        (["debug: true"], [("warning", None)]),
    ],
)
def test_ingress_nginx_alone_is_said_once_and_blocks_where_a_config_has_it(repo, configs, expected):
    start = "v1.36.2+rke2r1"
    configure(repo, start, *configs)
    checked = upgrade_plan.check(to={"kubernetes": "1.37"}, from_={"kubernetes": start})

    assert of_ingress(repo.plan("1.37", start)) == of_ingress(checked) == expected


def test_ingress_nginx_alone_in_a_rancher_cluster_blocks_only_1_37(repo):
    start = "v1.36.2+rke2r1"
    repo.write("a.yaml", provisioned(release=start, config=f"{{machineGlobalConfig: {{{NGINX}}}}}"))

    assert only(repo.plan("1.37", start), "config-value").severity == "blocker"
    assert not of_ingress(repo.plan("1.36", start))
