"""The new cluster's hosts, and the addresses on which its API is."""

import pytest
import yaml

import upgrade_plan
from tests.planner.pipeline.exit_rke1.built import build
from tests.support import PLAN

NODES = """
nodes:
  - {address: 203.0.113.1, internal_address: 192.0.2.1, hostname_override: Old,
     role: [controlplane, etcd]}
  - {address: 192.0.2.2, role: [worker], labels: {disk: ssd}, taints: [{key: edge}]}
  - {address: 192.0.2.3, role: [worker], labels: {disk: hdd}}
"""
HOSTS = [
    {"name": "w1", "address": "192.0.2.32", "replaces": "192.0.2.2"},
    {"name": "w2", "address": "w2.example.com", "role": ["worker"]},
    {"name": "cp", "address": "203.0.113.31", "internal_address": "192.0.2.31", "replaces": "old"},
]


def test_the_api_is_advertised_inside_and_valid_outside(repo):
    node = build(repo, nodes=NODES).node("old")

    assert node["advertise-address"] == node["node-ip"] == "192.0.2.1"
    assert node["tls-san"] == [node["node-external-ip"]] == ["203.0.113.1"]


def test_with_an_internal_host_name_the_public_address_is_not_advertised(repo):
    node = build(repo, nodes=NODES.replace("192.0.2.1", "in.example.com")).node("old")

    assert not {"advertise-address", "node-external-ip"} & node.keys()
    assert node["tls-san"] == ["203.0.113.1", "in.example.com"]


def test_new_hosts_take_over_from_the_old_nodes(repo):
    built = build(repo, nodes=NODES, hosts=HOSTS)
    files = [path for path in built.paths if path.startswith("nodes/")]
    texts, worker = "".join(map(built.text, files)), built.node("w1")

    assert files == [f"nodes/{name}/config.yaml" for name in ("cp", "w1", "w2")]
    assert not any(f"{old}\n" in texts for old in ("203.0.113.1", "192.0.2.1", "192.0.2.2"))
    assert built.node("cp")["advertise-address"] == "192.0.2.31"
    assert (worker["server"], worker["node-ip"]) == ("https://192.0.2.31:9345", "192.0.2.32")
    assert (worker["node-label"], worker["node-taint"]) == (["disk=ssd"], ["edge:NoSchedule"])
    assert built.said("No new host replaces 192.0.2.3") == ["warning"]
    assert built.outcome("/nodes/0/address") == "obsolete"
    assert "--hosts" not in built.text("README.md")


def test_the_plan_keeps_the_hosts_of_the_file(repo, tmp_path_factory):
    file = tmp_path_factory.mktemp("outside") / "hosts.yaml"
    file.write_text(yaml.safe_dump(HOSTS))
    build(repo, nodes=NODES)
    repo.run("exit", "--hosts", str(file), "--out", PLAN)
    assert (
        upgrade_plan.exit(hosts=file).request.hosts == upgrade_plan.exit(hosts=HOSTS).request.hosts
    )
    file.unlink()

    assert upgrade_plan.refresh(PLAN).new_cluster.files[0].path == "nodes/cp/config.yaml"


def test_a_host_of_the_old_cluster_is_a_blocker(repo):
    host = {"name": "a", "address": "192.0.2.1", "replaces": "old"}

    assert build(repo, nodes=NODES, hosts=[host]).said("is in the old cluster") == ["blocker"]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (None, "No such file"),
        ("[", "hosts.txt"),
        ("[]", "the list is empty"),
        ("nodes: []", "a list of hosts"),
        ("[{name: a, adress: b}]", "adress"),
        ("[{name: a, address: b, role: [master]}]", "master"),
        ("[{name: a, address: b}]", "exactly one of `replaces`"),
        ("[{name: 'a; b', address: b, role: [worker]}]", "not a valid node name"),
        ("[{name: a, address: 'b c', role: [worker]}]", "or a host name"),
        ("[{name: a, address: b, internal_address: c, role: [worker]}]", "an IP address"),
        ("[&a {name: a, address: b, role: [worker]}, *a]", "host 2"),
        ("[{name: a, address: b, replaces: c}]", "Its nodes are 192.0.2.10"),
    ],
)
def test_bad_hosts(repo, text, cause):
    repo.cluster(28)
    if text:
        repo.write("hosts.txt", text)

    assert cause in " ".join(repo.run("exit", "--hosts", "hosts.txt", code=2).stderr.split())
