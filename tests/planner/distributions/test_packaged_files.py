"""How an RKE2 or K3s cluster's own files change what runs, and the route."""

import pytest

from tests.planner.distributions.test_packaged import (
    K3S,
    K3S_PARTS,
    RKE2,
    RKE2_PARTS,
    TRAEFIK,
    assumed,
    bundled,
    hops,
    topics,
)
from tests.support import found, only


def configure(repo, start, text):
    repo.write(f"etc/rancher/{'k3s' if 'k3s' in start else 'rke2'}/config.yaml", f"{text}\n")


def plan_for(repo, version):
    channel = f"channel: https://update.k3s.io/v1-release/channels/v{version}"
    repo.write(
        "plan.yaml",
        f"""
        apiVersion: upgrade.cattle.io/v1
        kind: Plan
        metadata: {{name: server, namespace: system-upgrade}}
        spec:
          {f"version: {version}" if "+" in version else channel}
          upgrade: {{image: rancher/k3s-upgrade}}
        """,
    )


def provision(repo, version):
    repo.write(
        "cluster.yaml",
        f"""
        apiVersion: provisioning.cattle.io/v1
        kind: Cluster
        metadata: {{name: edge, namespace: fleet-default}}
        spec:
          kubernetesVersion: {version}
          rkeConfig:
            machineGlobalConfig: {{write-kubeconfig-mode: "0640"}}
        """,
    )


@pytest.mark.parametrize(
    ("start", "config", "off", "on"),
    [
        (K3S, "cluster-init: true", "", ""),
        (K3S, "disable: [traefik, local-storage]", "etcd traefik local-path-provisioner", ""),
        (K3S, "disable: coredns,metrics-server", "etcd coredns metrics-server", ""),
        (K3S, "flannel-backend: none\ndocker: true", "etcd flannel containerd", ""),
        (K3S, "flannel-backend: host-gw\ndocker: false", "etcd", ""),
        (RKE2, "cni: [multus, cilium]", "calico flannel", "cilium"),
        (RKE2, "cni: calico\ndisable: [rke2-ingress-nginx]", "flannel ingress-nginx", ""),
        (RKE2, "cni: none\ningress-controller: traefik", "calico flannel ingress-nginx", "traefik"),
        (RKE2, "datastore-endpoint: postgres://db.example.com/rke2", "etcd", ""),
    ],
)
def test_the_config_decides_what_runs(repo, start, config, off, on):
    configure(repo, start, config)
    defaults = K3S_PARTS if start == K3S else RKE2_PARTS
    assert bundled(repo.plan("1.31", start)) == (defaults - {*off.split()}) | {*on.split()}


def test_with_a_config_an_own_chart_runs_beside_the_bundled_one(repo):
    configure(repo, K3S, "cluster-init: true")
    repo.write("own.yaml", TRAEFIK)
    plan = repo.plan("1.31", K3S)
    assert "traefik" in bundled(plan) and any(id.startswith("traefik@") for id in plan.current)


def test_rke2_1_36_installs_traefik_where_ingress_nginx_was_only_disabled(repo):
    configure(repo, RKE2, "disable: [rke2-ingress-nginx]")
    assert topics(repo.plan("1.36", "v1.35.9+rke2r1"), "gets the bundled Traefik")
    configure(repo, RKE2, "ingress-controller: none")
    assert not found(repo.plan("1.37", "v1.35.9+rke2r1"), "breaking-change")


@pytest.mark.parametrize(
    ("config", "steps", "is_doubtful"),
    [
        ("cluster-init: true", 2, False),
        ("datastore-endpoint: postgres://db.example.com/k3s", 1, False),
        ("tls-san: [api.example.com]", 1, True),
    ],
)
def test_only_embedded_etcd_needs_its_stop(repo, config, steps, is_doubtful):
    configure(repo, K3S, config)
    plan = repo.plan("1.34", "v1.33.7+k3s1")

    assert len(hops(plan)) == steps and bool(found(plan, "etcd-stop")) == (steps == 2)
    assert ("SQLite is assumed" in assumed(plan)) == is_doubtful


def test_a_plan_cannot_go_to_a_build_of_an_earlier_month(repo):
    plan_for(repo, "v1.32.13+k3s1")
    plan = repo.plan("v1.33.7+k3s3")
    finding = only(plan, "unreachable-target")

    assert not plan.reached and not hops(plan)
    assert "earlier month" in finding.message and "v1.33.9+k3s1" in finding.remedy
    (step,) = repo.plan("v1.33.9+k3s1").steps
    assert "rancher/k3s-upgrade:v1.33.9-k3s1" in step.artifacts


def test_an_old_target_is_reached_over_releases_that_are_no_newer(repo):
    plan_for(repo, K3S)
    assert hops(repo.plan("v1.32.3+k3s1")) == ["v1.31.7+k3s1", "v1.32.3+k3s1"]
    assert "earlier month" in only(repo.plan("v1.34.1+k3s1"), "unreachable-target").message


def test_a_channel_means_the_newest_release_of_its_minor(repo):
    plan_for(repo, "1.32")
    plan = repo.plan("1.33")

    assert hops(plan) == ["v1.33.13+k3s2"] and plan.current["traefik"] == "v3.6.9"
    assert "taken to run v1.32.13+k3s1" in assumed(plan)
    assert not repo.plan("v1.33.7+k3s3").reached


def test_a_start_after_the_catalog_is_likely_to_refuse_all_that_is_in_it(repo):
    plan_for(repo, "v1.35.99+k3s1")
    finding = only(repo.plan("1.36"), "earlier-build")
    assert finding.severity == "blocker" and "catalog update" in finding.remedy


def test_a_provisioned_cluster_takes_releases_that_some_rancher_offers(repo):
    provision(repo, "v1.35.5+k3s1")
    plan = repo.plan("1.37")

    assert hops(plan) == ["v1.36.2+k3s1", "v1.37.1+k3s1"]
    assert "v1.37.1+k3s1" in only(plan, "not-offered").message
    assert "rancher/system-agent-installer-k3s:v1.36.2-k3s1" in plan.steps[0].artifacts


def test_an_etcd_stop_that_rancher_offers_gets_no_warning(repo):
    provision(repo, "v1.33.5+k3s1")
    plan = repo.plan("1.34", {"rancher": "2.13.3"})
    assert hops(plan) == ["v1.33.10+k3s1", "v1.34.9+k3s1"] and not found(plan, "not-offered")


def test_a_minor_that_no_channel_names_stays_unsure(repo):
    plan_for(repo, "v1.32.5+k3s1")
    plan = repo.plan("v1.34.12+k3s1", "1.33")
    assert only(plan, "etcd-stop").severity == "blocker"


def test_avoiding_a_bundled_version_moves_the_stop(repo):
    plan_for(repo, "v1.31.5+k3s1")
    assert hops(repo.plan("1.32", avoid={"traefik": ["3.6"]})) == ["v1.32.11+k3s1"]


def test_an_autoscaler_needs_the_bundled_metrics_server_to_be_on(repo):
    repo.write(
        "autoscaler.yaml",
        """
        apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata: {name: web}
        spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
        """,
    )
    assert not found(repo.plan("1.31", K3S), "autoscaler-metrics")
    configure(repo, K3S, "disable: [metrics-server]")
    assert found(repo.plan("1.31", K3S), "autoscaler-metrics")
