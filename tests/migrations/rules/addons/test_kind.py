import tomllib

import pytest
import yaml

from tests.support import docker_info, found, only

OLD = "kind: Cluster\napiVersion: kind.sigs.k8s.io/v1alpha3\n"
NEW = "kind: Cluster\napiVersion: kind.x-k8s.io/v1alpha4\n"
MOUNT = {"hostPath": "/dev/mapper", "containerPath": "/dev/mapper"}


def move(repo, text, start, to, driver="overlay2"):
    repo.write("kind.yaml", text)
    repo.write("ci.docker-info.txt", docker_info("ci").replace("overlay2", driver))
    return repo.migrate({"kind": to}, {"kind": start})


def test_the_renamed_key_is_converted_too(repo):
    patches = "kubeadmConfigPatches{}6902:\n  - kind: ClusterConfiguration\n{}    patch: '[]'\n"
    move(repo, OLD + patches.format("Json", "    name: config\n"), "v0.8.1", "v0.9.0")
    assert repo.read("kind.yaml") == NEW + patches.format("JSON", "")


def test_an_unknown_key_stops_the_conversion(repo):
    plan = move(repo, OLD + "nodes: [{role: worker, replicas: 2}]\n", "v0.8.1", "v0.9.0")
    assert only(plan, "kind-config").status == "manual"


@pytest.mark.parametrize(
    ("text", "start", "to", "driver"),
    [
        (OLD, "v0.7.0", "v0.8.1", "overlay2"),
        (NEW, "v0.9.0", "v0.10.0", "overlay2"),
        (NEW, "v0.9.0", "v0.11.1", "devicemapper"),
        ("kind: Cluster\napiVersion: cluster.x-k8s.io/v1beta1\n", "v0.8.1", "v0.9.0", "overlay2"),
    ],
)
def test_what_is_left_alone(repo, text, start, to, driver):
    assert not found(move(repo, text, start, to, driver), "kind-config")
    assert repo.read("kind.yaml") == text


@pytest.mark.parametrize(
    ("nodes", "roles"),
    [
        ("", ["control-plane"]),
        ("nodes:\n  - role: control-plane\n  - role: worker\n", ["control-plane", "worker"]),
    ],
)
def test_the_workaround_for_devicemapper(repo, nodes, roles):
    move(repo, NEW + nodes, "v0.9.0", "v0.10.0", "devicemapper")
    after = yaml.safe_load(repo.read("kind.yaml"))
    assert after["nodes"] == [{"role": role, "extraMounts": [MOUNT]} for role in roles]
    (patch,) = map(tomllib.loads, after["containerdConfigPatches"])
    assert patch["plugins"]["io.containerd.grpc.v1.cri"]["containerd"] == {"snapshotter": "native"}


def test_another_snapshotter_is_not_overruled(repo):
    text = NEW + (
        "containerdConfigPatches:\n  - |\n"
        '    [plugins."io.containerd.grpc.v1.cri".containerd]\n    snapshotter = "zfs"\n'
    )
    plan = move(repo, text, "v0.9.0", "v0.10.0", "devicemapper")
    assert only(plan, "kind-config").status == "manual"
    assert repo.read("kind.yaml") == text
