"""The diff of a dry run shows no secret."""

import subprocess

import pytest

from planner.apply.diff import diff_of

FILE = "etc/rancher/k3s/config.yaml"
FLAGS = "kubelet-arg:\n  - max-pods=200\n  - log-dir=/tmp\n  - v=2\n"
SECRETS = "token: hunter2hunter2\ndatastore-endpoint: mysql://k3s:opensesame@tcp(db:3306)/k3s\n"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_less_context_leaves_a_secret_out_and_git_takes_the_diff(repo, encoding):
    before = (FLAGS + SECRETS).encode(encoding)
    after = before.replace(b"  - log-dir=/tmp\n", b"")
    repo.write(FILE, before)

    diff = diff_of(FILE, before, after)

    assert b"hunter2" not in diff and b"opensesame" not in diff
    subprocess.run(["git", "apply"], input=diff, check=True)
    assert (repo.root / FILE).read_bytes() == after


def test_a_secret_right_beside_an_edit_is_masked():
    before = (FLAGS + SECRETS).encode()

    diff = diff_of(FILE, before, before.replace(b"  - v=2\n", b"")).decode()

    assert "-  - v=2\n token: ••••••\n" in diff
    assert "hunter2" not in diff and "opensesame" not in diff


RELEASE = b"""\
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: edge}
spec:
  values:
    banner: Closed on Sundays
    adminPassword: hunter2hunter2
"""
CLUSTER = b"""\
kubernetes_version: v1.20.15-rancher2-2
cluster_name: shop
private_registries:
  - {url: registry.test, user: shop, password: hunter2hunter2}
"""


@pytest.mark.parametrize(
    ("before", "after", "is_taken"),
    [
        (CLUSTER, CLUSTER.replace(b"v1.20.15-rancher2-2", b"v1.21.14-rancher1-1"), True),
        (RELEASE, RELEASE.replace(b"  values:\n", b"  values:\n    replicas: 2\n"), True),
        (RELEASE, RELEASE.replace(b"banner", b"notice"), False),
        (RELEASE, b"", False),
    ],
)
def test_no_file_gives_its_secret_away_and_git_never_writes_a_mask(repo, before, after, is_taken):
    repo.write("a.yml", before)

    diff = diff_of("a.yml", before, after)

    assert b"hunter2" not in diff
    subprocess.run(["git", "apply"], input=diff, check=False, capture_output=True)
    assert (repo.root / "a.yml").read_bytes() == (after if is_taken else before)
