"""Routes take only releases that the user can get, and make etcd's stops."""

from itertools import pairwise

import pytest
import yaml

from compat.rancher import nearest_release
from compat.records import replace
from compat.versions import version
from planner.distributions.packaged import Rke2
from tests.support import found, only

STABLE = "https://releases.rancher.com/server-charts/stable"
PRIME = "https://charts.rancher.com/server-charts/prime"


def hops(plan, component="kubernetes"):
    return [step.state[component] for step in plan.steps if step.move_of(component)]


# RKE2


def test_a_paid_release_of_rke2_needs_a_subscription(repo):
    assert hops(repo.plan("1.32", "v1.29.15+rke2r1")) == [
        "v1.30.14+rke2r2",
        "v1.31.14+rke2r1",
        "v1.32.13+rke2r1",
    ]
    assert hops(repo.plan("1.31", "v1.30.14+rke2r2", subscription=True)) == ["v1.31.14+rke2r2"]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (["--to", "v1.31.14+rke2r2"], "only for Rancher Prime"),
        (["--to", "1.32", "--via", "v1.31.14+rke2r2"], "only for Rancher Prime"),
        (["--to", "v1.31.1+rke2r2", "--subscription"], "not in RKE2's release notes"),
    ],
)
def test_naming_a_release_that_cannot_be_had_does_not_take_it(repo, options, words):
    out = repo.run("--from", "v1.30.14+rke2r2", *options, "--format", "json", code=3)
    plan = yaml.safe_load(out.stdout)
    assert not {"v1.31.14+rke2r2", "v1.31.1+rke2r2"} & {
        step["state"]["kubernetes"] for step in plan["steps"]
    }
    assert any(words in finding["message"] for finding in plan["findings"])


def test_a_withdrawn_release_can_be_left_but_not_taken(repo):
    assert repo.plan("1.26", "v1.25.5+rke2r1").reached
    plan = repo.plan("v1.26.0+rke2r1", "v1.25.5+rke2r1", subscription=True)
    assert not plan.reached and "withdrawn" in only(plan, "unreachable-target").message
    assert hops(repo.plan("v1.26.0", "v1.25.5+rke2r1")) == ["v1.26.0+rke2r2"]


def test_rancher_offers_nothing_that_is_paid_or_withdrawn(catalog):
    for release in catalog.rancher.values():
        assert not any(catalog.builds[build].needs_subscription for build in release.offers)
    for release in catalog.rancher_for("rke2").values():
        assert all(catalog.rke2.can_get(each, subscription=False) for each in release.offers)


@pytest.mark.parametrize(
    ("start", "to", "expected"),
    [
        ("v1.33.5+rke2r1", "1.34", ["v1.33.10+rke2r3", "v1.34.12+rke2r1"]),
        ("v1.33.5+rke2r1", "v1.33.13+rke2r2", ["v1.33.10+rke2r3", "v1.33.13+rke2r2"]),
        ("v1.32.5+rke2r1", "1.33", ["v1.33.10+rke2r3"]),
        ("v1.32.5+rke2r1", "1.34", ["v1.33.10+rke2r3", "v1.34.12+rke2r1"]),
        ("v1.32.12+rke2r1", "1.33", ["v1.33.13+rke2r2"]),
        ("v1.33.11+rke2r1", "1.34", ["v1.34.12+rke2r1"]),
    ],
)
def test_etcd_leaves_a_minor_only_from_its_stop(repo, start, to, expected):
    plan = repo.plan(to, start)
    assert plan.reached and hops(plan) == expected
    assert all(each.severity != "blocker" for each in found(plan, "etcd-stop"))


@pytest.mark.parametrize(
    ("start", "rancher"), [("v1.32.5+rke2r1", "2.11.3"), ("v1.33.5+rke2r1", "2.13.3")]
)
def test_what_rancher_offers_does_not_replace_the_stop(repo, catalog, start, rancher):
    plan = repo.plan("1.34", {"kubernetes": start, "rancher": rancher})
    etcd = [catalog.rke2.etcd[version(each)].text for each in (start, *hops(plan))]
    assert [old for old, new in pairwise(etcd) if old[:4] != new[:4]] == ["v3.5.26"]
    assert "3.5.26" in only(plan, "etcd-stop").message


def test_etcd_3_7_has_a_stop_too(catalog):
    new = version("v1.37.1+rke2r1")
    olds = map(version, ("v1.36.1+rke2r2", "v1.36.2+rke2r1", "1.36"))
    assert [catalog.rke2.skips_etcd_stop(old, new) for old in olds] == [True, False, None]


def test_no_route_goes_to_a_minor_whose_removals_are_not_on_record(catalog):
    shorter = replace(catalog, minors=[each for each in catalog.minors if each <= version("1.35")])
    stops = Rke2(shorter).stops()
    assert max(stop.kubernetes for stop in stops) == version("v1.35.9+rke2r1")


def test_a_stop_that_is_avoided_ends_the_route_and_says_why(repo):
    avoided = [f"--avoid=v1.33.{patch}" for patch in (7, 8, 9, 10)]
    out = repo.run("--from", "v1.33.5+rke2r1", "--to", "1.34", *avoided, "--format=json", code=3)
    (finding,) = [f for f in yaml.safe_load(out.stdout)["findings"] if f["severity"] == "blocker"]
    assert "3.5.26" in finding["message"] and "v1.33.10+rke2r3" in finding["remedy"]


def test_a_start_of_which_only_the_minor_is_known_gets_a_blocker(repo):
    finding = only(repo.plan("v1.34.12+rke2r1", "1.33"), "etcd-stop")
    assert finding.severity == "blocker" and "--from" in finding.remedy


# Rancher


def test_rancher_goes_through_community_patches_on_a_kubernetes_that_it_takes(repo):
    plan = repo.plan({"rancher": "2.15"}, {"kubernetes": "1.31", "rancher": "2.12.1"})
    assert hops(plan, "rancher") == ["v2.12.3", "v2.13.3", "v2.14.3", "v2.15.3"]
    floors = {12: 31, 13: 32, 14: 33, 15: 34}
    for state in (step.state for step in plan.steps):
        rancher, kubernetes = (version(state[id]).core.minor for id in ("rancher", "kubernetes"))
        assert kubernetes >= floors[rancher]


def test_via_does_not_open_a_prime_patch(repo):
    start = ["--from", "1.33", "--from", "rancher=2.13.3"]
    out = repo.run(*start, "--to=rancher=2.14", "--via=rancher=2.13.7", "--format=json", code=3)
    plan = yaml.safe_load(out.stdout)
    assert all(step["state"]["rancher"] == "v2.13.3" for step in plan["steps"])
    assert any("Prime only" in finding["message"] for finding in plan["findings"])


def test_a_patch_after_the_catalog_has_the_limits_and_edition_of_its_line(catalog):
    release = nearest_release(catalog.rancher, version("2.13.40"))
    assert release.local_min == version("1.32") and not release.can_get(subscription=False)
    assert nearest_release(catalog.rancher, version("2.40.0")) is None


def chart(repo, address, pin):
    spec = {"repo": address, "chart": "rancher", "version": pin}
    release = {"apiVersion": "helm.cattle.io/v1", "kind": "HelmChart", "spec": spec}
    repo.write("rancher.yaml", yaml.safe_dump(release | {"metadata": {"name": "rancher"}}))


@pytest.mark.parametrize(
    ("address", "to", "severity", "instead"),
    [
        (STABLE, "2.9.3", None, None),
        (f"{PRIME}/", "2.9.12", None, None),
        (STABLE, "2.9.12", "blocker", PRIME),
        (STABLE.replace("stable", "alpha"), "2.9.3", "blocker", STABLE),
        ("https://charts.example.com/mirror", "2.9.12", "warning", PRIME),
        ("https://charts.example.com/mirror", "2.9.3", "note", STABLE),
    ],
)
def test_the_chart_repository_has_to_hold_the_release(repo, address, to, severity, instead):
    chart(repo, address, "2.9.1")
    plan = repo.plan({"rancher": to}, "1.28", subscription=True)
    findings = found(plan, "rancher-chart-repository")
    assert [each.severity for each in findings] == [severity] * bool(severity)
    assert all(instead in each.remedy and each.file == "rancher.yaml" for each in findings)


def test_each_step_that_the_repository_lacks_has_its_own_blocker(repo):
    chart(repo, STABLE, "2.8.5")
    plan = repo.plan({"rancher": "2.9"}, "1.28", subscription=True)
    steps = [plan.steps[each.step - 1] for each in found(plan, "rancher-chart-repository")]
    assert [step.state["rancher"] for step in steps] == ["v2.8.15", "v2.9.12"]


def test_a_community_release_is_not_in_primes_repository(repo):
    chart(repo, PRIME, "2.14.3")
    finding = only(repo.plan({"rancher": "2.15.0"}, "1.34"), "rancher-chart-repository")
    assert finding.severity == "blocker" and "server-charts/latest" in finding.remedy


MANAGED = """
apiVersion: management.cattle.io/v3
kind: Cluster
metadata: {name: %s}
spec: {displayName: %s}
status: {version: {gitVersion: v1.32.13+rke2r1}}
---
"""
PROVISIONED = """
apiVersion: provisioning.cattle.io/v1
kind: Cluster
metadata: {name: shop, namespace: fleet-default}
spec: {kubernetesVersion: v1.32.13+rke2r1}
"""


@pytest.mark.parametrize(
    ("text", "severity"),
    [
        (MANAGED % ("c-m-1", "shop"), "blocker"),
        (PROVISIONED, "blocker"),
        (MANAGED % ("c-m-1", "shop") + PROVISIONED, "blocker"),
        (MANAGED % ("local", "local"), "warning"),
    ],
)
def test_a_cluster_below_ranchers_floor_is_named_once(repo, text, severity):
    repo.write("clusters.yaml", text)
    plan = repo.plan({"rancher": "2.14"}, {"kubernetes": "v1.33.13+rke2r2", "rancher": "2.13.3"})
    finding = only(plan, "rancher-downstream")
    assert finding.severity == severity and "1.33 and later" in finding.message
