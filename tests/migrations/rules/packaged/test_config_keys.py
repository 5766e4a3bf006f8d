"""Keys and values of config.yaml, and containerd's template."""

import pytest

import upgrade_plan
from tests.packaged import K3S, RKE2, provisioned
from tests.support import found, only

JOINS = "server: https://192.0.2.1:6443\n"


def path(release, folder="etc"):
    return f"{folder}/rancher/{'k3s' if 'k3s' in release else 'rke2'}/config.yaml"


def check(start, to):
    return upgrade_plan.check(to={"kubernetes": to}, from_={"kubernetes": start})


@pytest.mark.parametrize(
    ("release", "folder", "config", "severity", "words"),
    [
        (RKE2, "etc", "tls_san: [a]", "warning", "Did you mean tls-san?"),
        (RKE2, "etc", "kubelet-args+: [v=2]", "warning", "Did you mean kubelet-arg?"),
        (RKE2, "etc", "cluster-init: true", "warning", "is a key of K3s"),
        (RKE2, "agent", f"{JOINS}node-labels: [a=b]", "warning", "RKE2 ignores it"),
        (K3S, "etc", "cni: calico", "warning", "is a key of RKE2"),
        (K3S, "etc", f"{JOINS}tls-san: [a]\nnode-labels: [a=b]", "warning", "K3s ignores it"),
        (K3S, "servers", f"{JOINS}node-labels: [a=b]", "warning", "K3s ignores it"),
        (K3S, "etc", f"{JOINS}node-labels: [a=b]", "blocker", "agent does not start"),
        (K3S, "workers", f"{JOINS}tls-san: [a]", "blocker", "Only K3s servers"),
        (K3S, "etc", "multi-cluster-cidr: true", "warning", "From 1.29, K3s no longer has"),
        (RKE2, "etc", "prime: true", "warning", "which 1.32 has"),
    ],
)
def test_a_key_that_is_not_taken_is_explained(repo, release, folder, config, severity, words):
    repo.write(path(release, folder), config)
    finding = only(check(release, "1.31"), "config-key")
    assert finding.severity == severity
    assert words in f"{finding.message} {finding.remedy}"


@pytest.mark.parametrize(
    ("release", "to", "config"),
    [
        (K3S, "1.31", "x-shared: &a [a]\ntls-san: *a\nnode-label+: [a=b]\nt: a\nv: 2"),
        (K3S, "1.31", "etcd-s3-retention: 3"),  # it may have been backported
        ("v1.22.17+rke2r1", "1.23", "cni: canal"),  # the keys of these minors were not read
    ],
)
def test_a_key_that_is_or_may_be_taken_is_left_alone(repo, release, to, config):
    repo.write(path(release), config)
    assert not found(check(release, to), "config-key")


def test_what_rancher_drops_is_named(repo):
    keys = "{kubelet-arg+: [v=2], v: 2, debug: 1, node-label: {a: b}, tls_san: a, cni: a}"
    repo.write("a.yaml", provisioned(config=f"{{machineGlobalConfig: {keys}}}"))
    messages = [each.message for each in found(check(RKE2, "1.31"), "config-key")]
    assert len(messages) == 5
    assert all("Rancher drops" in each for each in messages)


@pytest.mark.parametrize(
    ("start", "to", "before", "after"),
    [
        ("v1.28.9+rke2r1", "1.29", "cis-1.23", "cis-1.23"),
        ("v1.24.17+rke2r1", "1.25", "cis-1.6", "cis"),
        ("v1.24.17+rke2r1", "v1.25.14+rke2r1", "cis-1.6", "cis-1.23"),
        ("v1.25.16+rke2r1", "v1.26.9+rke2r1", "cis", "cis-1.23"),
    ],
)
def test_the_profile_becomes_one_that_the_release_takes(repo, start, to, before, after):
    repo.write(path(start), f'profile: "{before}"\n')
    plan = repo.migrate(to, start)
    assert repo.read(path(start)) == f'profile: "{after}"\n'
    remarks = [each for each in found(plan, "config-value") if each.status == "manual"]
    assert len(remarks) == (before == "cis-1.6")


def test_what_k3s_refuses_blocks_the_step_that_brings_it(repo):
    repo.write(path(K3S), "no-deploy: [traefik, servicelb]\nflannel-backend: wireguard\n")
    plan = repo.plan("1.26", "v1.24.17+k3s1")
    minors = [plan.steps[e.step - 1].state["kubernetes"][:5] for e in found(plan, "config-value")]
    assert minors == ["v1.25", "v1.26"]
    assert not found(plan, "config-key")


def test_an_etcd_option_without_a_plain_successor_is_left_to_a_person(repo):
    repo.write(path(K3S), "etcd-arg: [experimental-initial-corrupt-check=true, log-level=warn]\n")
    assert only(check("v1.36.2+k3s1", "1.37"), "etcd-option").status == "manual"
    assert not found(check("v1.35.1+k3s1", "1.36"), "etcd-option")


TEMPLATE = "containerd/config.toml.tmpl"
BASE = '{{ template "base" . }}\n'
PINNED = f'  bin_dir = "/var/lib/rancher/k3s/data/{"0a" * 32}/bin"\n'
OLD_SHIM = 'runtime_type = "io.containerd.runc.v1"\n'


@pytest.mark.parametrize(
    ("files", "to", "expected"),
    [
        ({TEMPLATE: f"version = 2\n{PINNED}"}, "v1.31.5+k3s1", [("blocker", 2)]),
        ({TEMPLATE: "version = 2\n"}, "v1.31.5+k3s1", [("warning", None)]),
        ({TEMPLATE: f"{BASE}#{PINNED}{OLD_SHIM}"}, "v1.31.5+k3s1", []),
        ({TEMPLATE: BASE + OLD_SHIM}, "1.31", [("blocker", 2), ("note", None)]),
        ({TEMPLATE: PINNED, "containerd/config-v3.toml.tmpl": BASE}, "1.31", [("note", None)]),
        ({"containerd/config-v3.toml.tmpl": PINNED}, "v1.31.5+k3s1", []),
        ({"blog/config.toml.tmpl": 'title = "a"\n'}, "1.31", []),
        ({TEMPLATE: PINNED, path(K3S): "docker: true\n"}, "1.31", []),
    ],
)
def test_a_containerd_template_is_judged_where_it_is_rendered(repo, files, to, expected):
    for name, text in files.items():
        repo.write(name, text)
    findings = found(repo.plan(to, K3S), "containerd-template")
    assert [(each.severity, each.line) for each in findings] == expected
