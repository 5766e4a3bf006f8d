"""The ingress-nginx that RKE2 bundles, and that of RKE1 in `exit`."""

import pytest
import yaml

import upgrade_plan
from tests import packaged
from tests.ingresses import REPLACE, blockers, dumped, ingress, objects_in, replacing, take_step
from tests.planner.pipeline.exit_rke1.built import build
from tests.support import PLAN

READY, CONFIG = "v1.34.11+rke2r1", "etc/rancher/rke2/config.yaml"


def cluster(repo, release=READY, config="cni: canal\n"):
    repo.write("plans.yaml", packaged.both_plans(f"version: {release}", "rancher/rke2-upgrade"))
    if config:
        repo.write(CONFIG, config)


def bundled_values(repo, chart):
    own = objects_in(repo, f"etc/rancher/rke2/manifests/{chart}-config.yaml")[
        f"HelmChartConfig/{chart}"
    ]
    return yaml.safe_load(own["spec"]["valuesContent"])


def test_there_and_back(repo):
    cluster(repo)
    before = repo.contents()
    plan, seen = replacing(None, out=PLAN), []
    assert blockers(plan) == []
    for _ in plan.steps:
        take_step(plan)
        own, old = (bundled_values(repo, f"rke2-{each}") for each in ("traefik", "ingress-nginx"))
        provider, ports = own["providers"]["kubernetesIngressNGINX"], own["ports"]
        chosen = yaml.safe_load(repo.read(CONFIG))["ingress-controller"]
        seen.append(
            (
                len(chosen),
                provider["enabled"],
                ports["web"]["hostPort"],
                "hostPort" in old["controller"],
            )
        )
        assert [e.state for e in upgrade_plan.refresh(PLAN).steps] == [e.state for e in plan.steps]
    assert seen == [
        (2, False, 0, False),
        (2, True, 0, False),
        (2, True, 80, True),
        (1, True, 80, True),
    ]
    # Its own provider would serve the Ingresses without a class, and ignore their annotations.
    assert provider["watchIngressWithoutClass"]
    assert not own["providers"]["kubernetesIngress"]["enabled"]
    lines = [each.run for each in plan.steps[0].commands]
    assert next(n for n, e in enumerate(lines) if "Roll out" in e) < lines.index(
        "systemctl restart rke2-server"
    )
    for _ in plan.steps:
        upgrade_plan.undo(PLAN)
    assert repo.contents() == before


@pytest.mark.parametrize(
    ("release", "to", "stop"),
    [
        ("v1.32.5+rke2r1", None, "v1.33.13+rke2r2"),
        ("v1.35.3+rke2r1", None, "v1.35.9+rke2r1"),
        ("v1.36.1+rke2r2", "1.37", "v1.36.5+rke2r1"),
    ],
)
def test_the_route_first_reaches_a_traefik_that_can_take_over(repo, release, to, stop):
    cluster(repo, release, "ingress-controller: ingress-nginx\n")
    plan = replacing(None, to={"kubernetes": to} if to else None)
    assert {e.state["kubernetes"] for e in plan.steps if e.id.startswith("replace-")} == {stop}
    assert plan.target["kubernetes"].startswith(f"v{to}" if to else stop)
    assert "ingress-nginx" not in plan.target
    assert not any("ingress-controller" in e.message for e in plan.findings if e.needs_person)


@pytest.mark.parametrize("config", ["cni: canal\n", "ingress-controller: ingress-nginx\n"])
def test_a_route_to_1_37_says_that_it_needs_the_move(repo, config):
    cluster(repo, "v1.35.9+rke2r1", config)
    assert any(
        "--replace ingress-nginx=traefik" in e.remedy and e.step == 2
        for e in repo.plan("1.37").findings
    )


def test_without_the_servers_config_the_key_is_left_to_a_person(repo):
    cluster(repo, config=None)
    plan = replacing(None, out=PLAN)
    assert [(e.step, "ingress-controller" in e.message) for e in blockers(plan)] == [
        (1, True),
        (4, True),
    ]
    for _ in plan.steps:
        take_step(plan)
    assert "hostPort: 443" in repo.read("manifests/rke2-traefik-config.yaml")


def test_a_cluster_that_rancher_provisions(repo):
    values = {"rke2-ingress-nginx": {"controller": {"config": {"proxy-body-size": "8m"}}}}
    config = yaml.safe_dump(
        {"machineGlobalConfig": {"cni": "calico"}, "chartValues": values}, default_flow_style=True
    )
    repo.write("shop.yaml", packaged.provisioned(release="v1.33.5+rke2r1", config=config.strip()))
    plan = upgrade_plan.plan(from_={"rancher": "v2.12.3"}, replace=REPLACE, out=PLAN)
    assert plan.reached
    for _ in plan.steps:
        take_step(plan)
    own = objects_in(repo, "shop.yaml")["Cluster/shop"]["spec"]["rkeConfig"]
    assert own["machineGlobalConfig"]["ingress-controller"] == ["traefik"]
    traefik = own["chartValues"]["rke2-traefik"]
    assert traefik["providers"]["kubernetesIngressNGINX"]["proxyBodySize"] == 8 * 2**20
    assert [each["kind"] for each in traefik["extraObjects"]] == ["Middleware", "IngressClass"]


def test_exit_builds_the_new_cluster_with_traefik(repo):
    repo.write("shop.yaml", dumped(ingress("shop", {"denylist-source-range": "192.0.2.0/24"})))
    rest = (
        "ingress: {options: {proxy-body-size: 8m, block-cidrs: 192.0.2.0/24}, node_selector: "
        "{edge: 'yes'}}"
    )
    built = build(repo, rest, "1.35", replace=REPLACE)
    assert built.node()["ingress-controller"] == "traefik"
    assert not any("nginx" in each for each in built.paths)
    values = built.values("rke2-traefik")
    provider = values["providers"]["kubernetesIngressNGINX"]
    assert (provider["enabled"], provider["proxyBodySize"]) == (True, 8 * 2**20)
    assert (values["nodeSelector"], values["ports"]["websecure"]["hostPort"]) == (
        {"edge": "yes"},
        443,
    )
    assert built.read("manifests/ingress-class.yaml")["metadata"]["name"] == "nginx"
    lost = [(e.file, e.step) for e in blockers(built.plan) if e.rule.startswith("lost-")]
    assert lost == [("cluster.yml", 1), ("shop.yaml", 1)]
    assert built.outcome("/ingress/options/block-cidrs") == "manual"
    assert "rke2-ingress-nginx" not in repr(built.plan.keys)
    upgrade_plan.apply(PLAN, resolved=[each.id for each in blockers(built.plan)])


def test_rke1_is_pointed_to_exit_and_exit_to_a_later_release(repo):
    with pytest.raises(upgrade_plan.UpgradePlanError, match=r"has no Traefik 3\.7"):
        build(repo, "", "1.32", replace=REPLACE)
    with pytest.raises(upgrade_plan.UpgradePlanError, match="exit --replace"):
        replacing(None)
