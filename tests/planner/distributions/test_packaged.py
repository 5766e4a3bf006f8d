"""What RKE2 and K3s bundle, and the limits of their routes."""

from itertools import pairwise

import pytest

from compat.graph import Stop
from compat.records import replace
from compat.versions import version
from migrations.rke1.config import ClusterConfig
from planner.distributions.distribution import BundledChart, Sightings
from planner.distributions.packaged import K3s, Rke2
from planner.errors import UpgradePlanError
from tests.support import found, only

K3S, RKE2 = "v1.30.4+k3s1", "v1.30.4+rke2r1"
K3S_PARTS = {"etcd", "containerd", "coredns", "flannel", "traefik", "metrics-server"}
K3S_PARTS |= {"local-path-provisioner"}
RKE2_PARTS = {"etcd", "containerd", "coredns", "calico", "flannel", "ingress-nginx"}
RKE2_PARTS |= {"metrics-server"}


def own_chart(name, number, repository):
    return f"""
        apiVersion: helm.cattle.io/v1
        kind: HelmChart
        metadata: {{name: own-{name}, namespace: kube-system}}
        spec: {{chart: {name}, version: {number}, repo: "{repository}"}}
    """


def values_for(chart):
    return f"""
        apiVersion: helm.cattle.io/v1
        kind: HelmChartConfig
        metadata: {{name: {chart}, namespace: kube-system}}
        spec: {{valuesContent: "a: b"}}
    """


TRAEFIK = own_chart("traefik", "34.2.0", "https://traefik.github.io/charts")
CILIUM = own_chart("cilium", "1.16.1", "https://helm.cilium.io")


def bundled(plan):
    return {e.id for e in plan.installs if e.managed_by == plan.cluster.distribution}


def hops(plan):
    return [step.state["kubernetes"] for step in plan.steps if step.move_of("kubernetes")]


def assumed(plan):
    return " ".join(each.reason for each in plan.unassessed)


def topics(plan, words):
    return [each for each in found(plan, "breaking-change") if words in each.message]


@pytest.mark.parametrize(
    ("start", "name", "parts"), [(K3S, "k3s", K3S_PARTS), (RKE2, "rke2", RKE2_PARTS)]
)
def test_without_a_config_the_defaults_run(repo, start, name, parts):
    plan = repo.plan("1.31", start)

    assert plan.cluster.distribution == name and bundled(plan) == parts
    assert all(each.comes_with_kubernetes for each in plan.installs)
    assert plan.target.keys() == {"kubernetes", *parts}
    assert "default add-ons are assumed" in assumed(plan)


@pytest.mark.parametrize(
    ("start", "chart", "off"),
    [
        (K3S, TRAEFIK, {"traefik"}),
        (K3S, CILIUM, {"flannel"}),
        (RKE2, CILIUM, {"calico", "flannel"}),
    ],
)
def test_without_a_config_an_own_chart_takes_the_place_of_the_bundled_one(repo, start, chart, off):
    repo.write("own.yaml", chart)
    plan = repo.plan("1.31", start)
    (own,) = [each for each in plan.installs if not each.comes_with_kubernetes]

    assert own.id == own.component
    assert bundled(plan) == (K3S_PARTS if start == K3S else RKE2_PARTS) - off
    assert "taken to be off" in assumed(plan)


def test_a_stated_version_is_that_of_an_own_install(repo):
    plan = repo.plan("1.31", {"kubernetes": K3S, "traefik": "3.3.2"})
    assert plan.current["traefik"] == "v3.3.2" and "traefik" not in bundled(plan)


def test_values_for_a_bundled_chart_show_that_it_runs(repo):
    repo.write("own.yaml", TRAEFIK)
    repo.write("values.yaml", values_for("traefik"))
    assert "traefik" in bundled(repo.plan("1.31", K3S))
    repo.write("values.yaml", values_for("rke2-cilium"))
    assert bundled(repo.plan("1.31", RKE2)) & {"cilium", "calico", "flannel"} == {"cilium"}


def test_an_upgraded_rke2_keeps_ingress_nginx_and_a_new_one_may_have_either(repo):
    upgraded, new = repo.plan("1.37", "v1.35.9+rke2r1"), repo.plan("1.37", "v1.36.5+rke2r1")

    assert "ingress-nginx" in upgraded.target and "traefik" not in upgraded.target
    assert "traefik" in new.current and "built before 1.36 runs ingress-nginx" in assumed(new)
    assert topics(upgraded, "names only ingress-nginx") and topics(new, "names only ingress-nginx")


def test_a_plan_under_way_remembers_the_ingress_controller(catalog):
    start = version("v1.36.5+rke2r1")
    rke2 = Rke2(catalog, seen=Sightings(start, earlier=frozenset({"ingress-nginx"})))
    assert rke2.bundled_names(ClusterConfig(catalog), start) == RKE2_PARTS


def test_a_version_that_is_not_on_record_is_neither_made_up_nor_taken_for_a_removal(repo):
    plan = repo.plan("1.24", "v1.21.4+k3s1")

    assert hops(plan) == ["v1.22.17+k3s1", "v1.23.17+k3s1", "v1.24.17+k3s1"]
    assert "traefik" in plan.current and "traefik" not in plan.steps[0].state
    assert all(move.to for step in plan.steps for move in step.moves)
    assert "v1.22.17+k3s1 and v1.23.17+k3s1 bundle" in assumed(plan)


def test_a_loose_start_hides_no_breaking_change_and_assumes_none_to_be_done(catalog):
    def traefik(*releases):
        stops = (Stop(version(each)) for each in releases)
        moves = K3s(catalog).bundled_moves(*stops, ClusterConfig(catalog))
        return next(each for each in moves if each.component == "traefik")

    assert traefik("1.32", "v1.33.10+k3s1").crosses("3.0.0")
    assert not traefik("1.32", "1.32").reaches("3.0.0")
    assert traefik("v1.36.99+k3s1", "v1.36.99+k3s1").reaches("3.7.0")


def test_the_bundled_charts_have_their_upstream_versions(catalog):
    def charts(kind, release):
        return kind(catalog).bundled_charts(version(release))

    assert charts(K3s, "v1.32.2+k3s1") == {"traefik": BundledChart("traefik", version("34.2.0"))}
    at_least = charts(K3s, "v1.37.1+k3s1")["traefik"]
    assert at_least == BundledChart("traefik", version("40.1.0"), is_exact=False)
    rke2 = charts(Rke2, "v1.29.0+rke2r1")
    assert rke2["rke2-ingress-nginx"].version == version("4.8.2") and "rke2-cilium" not in rke2


def test_each_change_is_said_once_on_the_step_that_brings_it(repo):
    plan = repo.plan("1.33", K3S)
    assert [each.step for each in topics(plan, "containerd")] == [1]
    said = [each.step for each in plan.findings if "syntax of router rules" in each.message]
    assert said == [2]
    assert not topics(repo.plan("1.33", RKE2), "Traefik")


def test_a_step_lists_where_its_images_are_listed(repo):
    (step,) = repo.plan("v1.31.14+k3s1", K3S).steps
    address = "https://github.com/k3s-io/k3s/releases/download/v1.31.14%2Bk3s1/k3s-images.txt"
    assert step.artifacts == (address,)


def test_etcd_is_assumed_where_no_file_shows_the_datastore(repo):
    plan = repo.plan("1.34", "v1.33.7+k3s1")
    assert hops(plan) == ["v1.33.10+k3s1", "v1.34.12+k3s1"]
    finding = only(plan, "etcd-stop")
    assert finding.severity == "warning" and "embedded etcd is assumed" in finding.remedy
    assert hops(repo.plan("1.37", "v1.36.1+k3s1")) == ["v1.36.5+k3s1", "v1.37.1+k3s1"]


def test_the_install_script_takes_an_earlier_build(repo):
    assert repo.plan("v1.33.7+k3s3", "v1.32.13+k3s1").reached


@pytest.mark.parametrize("to", ["v1.25.5+k3s1", "v1.25.16+k3s3"])
def test_no_route_ends_on_a_release_that_is_not_public(repo, to):
    plan = repo.plan(to, "v1.24.4+k3s1")
    assert not plan.reached and f"K3s {to}" in only(plan, "unreachable-target").message


def test_rancher_moves_with_k3s_and_gets_what_it_offers(repo, catalog):
    plan = repo.plan("1.34", {"kubernetes": "v1.28.9+k3s1", "rancher": "2.8.5"})
    offered_by = catalog.packaged("k3s").releases

    assert plan.reached and len(hops(plan)) == 6
    for before, after in pairwise([plan.current, *(step.state for step in plan.steps)]):
        if before["kubernetes"] != after["kubernetes"]:
            assert version(after["rancher"]) in offered_by[version(after["kubernetes"])]


@pytest.mark.parametrize(("start", "to"), [(K3S, "v1.31.4+rke2r1"), (RKE2, "v1.31.4+k3s1")])
def test_one_distribution_does_not_become_the_other(repo, start, to):
    with pytest.raises(UpgradePlanError, match="in place"):
        repo.plan(to, start)


@pytest.mark.parametrize("option", ["--from", "--to"])
def test_exit_refuses_a_k3s_release(repo, option):
    repo.cluster(28)
    assert "K3s" in repo.run("exit", option, K3S, code=2).stderr


def test_versions_lists_k3s_and_what_a_release_bundles(repo):
    assert "v1.37.1+k3s1" in repo.run("versions", "k3s").stdout
    assert "v2.10.7" in repo.run("versions", K3S).stdout


def test_a_key_is_lacking_only_where_that_was_read(catalog):
    k3s = catalog.packaged("k3s")

    def lacks(facts, key, *minors):
        return [facts.lacks("server", key, version(each)) for each in minors]

    assert lacks(k3s, "no-deploy", "1.24", "1.25", "1.37") == [False, True, True]
    assert lacks(k3s, "cluster-init", "1.36", "1.37") == [False, None]
    assert lacks(k3s, "cluster_init", "1.36", "1.37") == [True, None]
    assert lacks(k3s, "apiserver-port", "1.28", "1.30") == [None, False]
    assert lacks(catalog.rke2, "prime", "1.23", "1.31", "1.32") == [None, True, False]
    assert lacks(replace(k3s, read_at={}), "typo", "1.30") == [None]
