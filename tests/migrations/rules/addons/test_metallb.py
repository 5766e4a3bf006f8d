"""MetalLB's ConfigMap becomes resources."""

import pytest

from migrations.documents.yaml.parse import load
from tests.support import found, only

ROUTE = {"metallb": "v0.13.12"}, {"metallb": "v0.12.1", "kubernetes": "1.23"}
POOL = "name: office, protocol: layer2, addresses: [192.0.2.1-192.0.2.9]"
POOLS = f"address-pools: [{{{POOL}}}]"
PEER = "my-asn: 64500, peer-asn: 64501, peer-address: 198.51.100.1"
RESOURCE = """\
apiVersion: metallb.io/v1beta1
kind: {}
metadata: {{name: mine, namespace: metallb-system}}
spec: {}
"""
OWN_POOL = RESOURCE.format("IPAddressPool", "{addresses: [192.0.2.1-192.0.2.9]}")


def config(repo, *lines, file="lb.yaml", name="config"):
    text = (
        f"apiVersion: v1\nkind: ConfigMap\nmetadata: {{name: {name}, namespace: metallb-system}}\n"
        "data:\n  config: |\n" + "".join(f"    {line}\n" for line in lines)
    )
    repo.write(file, text)
    return text


def added(repo, file="lb.yaml"):
    return {(o["kind"], o["metadata"]["name"]): o["spec"] for o in load(repo.read(file))[1:]}


def test_bgp_is_converted_and_the_config_map_stays(repo):
    before = config(
        repo,
        f"peers: [{{{PEER}, peer-port: 1179}}]",
        "bgp-communities: {quiet: '65535:65282'}",
        "address-pools:",
        "- {name: a, protocol: bgp, addresses: [192.0.2.0/24], auto-assign: false}",
        "- name: b",
        "  protocol: bgp",
        "  addresses: [203.0.113.0/24]",
        "  avoid-buggy-ips: true",
        "  bgp-advertisements: [{localpref: 100, communities: [quiet]}, {aggregation-length: 24}]",
    )
    repo.migrate(*ROUTE)
    assert repo.read("lb.yaml").startswith(before)
    assert added(repo) == {
        ("IPAddressPool", "a"): {"addresses": ["192.0.2.0/24"], "autoAssign": False},
        ("IPAddressPool", "b"): {"addresses": ["203.0.113.0/24"], "avoidBuggyIPs": True},
        ("BGPAdvertisement", "bgpadvertisement1"): {"ipAddressPools": ["a"]},
        ("BGPAdvertisement", "bgpadvertisement2"): {
            "ipAddressPools": ["b"],
            "localPref": 100,
            "communities": ["quiet"],
        },
        ("BGPAdvertisement", "bgpadvertisement3"): {
            "ipAddressPools": ["b"],
            "aggregationLength": 24,
        },
        ("BGPPeer", "peer1"): {
            "myASN": 64500,
            "peerASN": 64501,
            "peerAddress": "198.51.100.1",
            "peerPort": 1179,
            "holdTime": "90s",
        },
        ("Community", "communities"): {"communities": [{"name": "quiet", "value": "65535:65282"}]},
    }


@pytest.mark.parametrize(
    "line",
    [
        f"peers: [{{{PEER}, password: planted}}]",
        f"peers: [{{{PEER}, node-selectors: [{{match-labels: {{rack: a}}}}]}}]",
        POOLS.replace("office", "Main_Office"),
        POOLS.replace("192.0.2.1-192.0.2.9", "'${RANGE}'"),
        POOLS.replace("protocol: layer2, ", ""),
        f"address-pools: [{{{POOL}}}, {{{POOL}}}]",
        "address-pools: [",
    ],
)
def test_what_is_not_certain_is_a_blocker_with_no_patch(repo, line):
    before = config(repo, line)
    finding = only(repo.migrate(*ROUTE), "metallb-config")
    assert (finding.severity, finding.status) == ("blocker", "manual")
    assert "planted" not in repr(finding)
    assert repo.read("lb.yaml") == before


def test_a_config_map_of_another_name_may_be_a_copy(repo):
    config(repo, POOLS, name="config-old")
    assert only(repo.migrate(*ROUTE), "metallb-config").status == "manual"


def test_resources_written_by_hand_are_enough(repo):
    config(repo, POOLS)
    repo.write("mine.yaml", OWN_POOL + "---\n" + RESOURCE.format("L2Advertisement", "{}"))
    assert not found(repo.migrate(*ROUTE), "metallb-config")


def test_a_pool_that_nothing_announces_is_not_enough(repo):
    config(repo, POOLS)
    repo.write("mine.yaml", OWN_POOL)
    assert only(repo.migrate(*ROUTE), "metallb-config").status == "manual"


def test_each_cluster_gets_its_own_resources(repo):
    for file in ("east/lb.yaml", "west/lb.yaml"):
        config(repo, POOLS, file=file)
    repo.migrate(*ROUTE)
    assert len(added(repo, "east/lb.yaml")) == len(added(repo, "west/lb.yaml")) == 2


def test_a_config_map_that_is_long_ignored_is_not_brought_back_to_life(repo):
    before = config(repo, POOLS)
    plan = repo.migrate({"metallb": "v0.14.9"}, {"metallb": "v0.13.12", "kubernetes": "1.26"})
    assert only(plan, "metallb-config").severity == "warning"
    assert repo.read("lb.yaml") == before


def test_nothing_is_converted_before_0_13(repo):
    config(repo, POOLS)
    plan = repo.plan({"metallb": "v0.12.1"}, {"metallb": "v0.11.0", "kubernetes": "1.21"})
    assert not found(plan, "metallb-config")


def test_config_inline_is_a_blocker(repo):
    repo.write(
        "release.yaml",
        f"""
        apiVersion: helm.toolkit.fluxcd.io/v2beta1
        kind: HelmRelease
        metadata: {{name: metallb, namespace: metallb-system}}
        spec:
          chart:
            spec:
              chart: metallb
              version: 0.12.1
              sourceRef: {{kind: HelmRepository, name: metallb}}
          values: {{configInline: {{{POOLS}}}}}
        """,
    )
    finding = only(repo.plan(ROUTE[0], "1.23"), "metallb-config")
    assert (finding.severity, finding.status) == ("blocker", "manual")
