"""Each deployer's files, taken through the four steps and back."""

import pytest
import yaml

import upgrade_plan
from tests import charts
from tests.ingresses import (
    CHARTS,
    REPLACE,
    blockers,
    dumped,
    ingress,
    objects_in,
    release,
    replacing,
    take_step,
    values_in,
)
from tests.support import PLAN

VALUES = {
    "controller": {"replicaCount": 2, "service": {"loadBalancerSourceRanges": ["10.0.0.0/8"]}}
}
CHART = {"chart": "ingress-nginx", "version": "4.13.3"}


def flux(repo):
    waiting = release(name="wiki")[1]
    waiting["spec"] |= {"dependsOn": [{"name": "ingress-nginx"}]}
    waiting["spec"]["chart"]["spec"]["chart"] = "wiki"
    repo.write("edge.yaml", dumped(*release(VALUES), waiting))
    return lambda: values_in(repo)


def argocd(repo):
    source = {"repoURL": CHARTS, "chart": "ingress-nginx", "targetRevision": "4.13.3"}
    source["helm"] = {"values": dumped(VALUES)}
    spec = {
        "project": "edge",
        "destination": {"name": "in-cluster", "namespace": "edge"},
        "source": source,
    }
    repo.write(
        "app.yaml",
        dumped(
            charts.manifest(
                "argoproj.io/v1alpha1", "Application", "ingress-nginx", "argocd", spec=spec
            )
        ),
    )
    return lambda: yaml.safe_load(
        objects_in(repo, "app.yaml")["Application/traefik"]["spec"]["source"]["helm"]["values"]
    )


def helm_chart(repo):
    spec = CHART | {"repo": CHARTS, "targetNamespace": "edge", "valuesContent": dumped(VALUES)}
    repo.write(
        "chart.yaml",
        dumped(
            charts.manifest(
                "helm.cattle.io/v1", "HelmChart", "ingress-nginx", "kube-system", spec=spec
            )
        ),
    )
    return lambda: yaml.safe_load(
        objects_in(repo, "chart.yaml")["HelmChart/traefik"]["spec"]["valuesContent"]
    )


def helmfile(repo):
    own = {
        "name": "ingress-nginx",
        "namespace": "edge",
        **CHART,
        "chart": "nginx/ingress-nginx",
        "values": ["edge.yaml"],
    }
    repo.write(
        "helmfile.yaml",
        dumped({"repositories": [{"name": "nginx", "url": CHARTS}], "releases": [own]}),
    )
    repo.write("edge.yaml", dumped(VALUES))
    return lambda: yaml.safe_load(repo.read("helmfile.yaml"))["releases"][1]["values"][0]


def fleet(repo):
    helm = CHART | {"repo": CHARTS, "releaseName": "ingress-nginx", "valuesFiles": ["values.yaml"]}
    repo.write("apps/ingress-nginx/fleet.yaml", dumped({"defaultNamespace": "edge", "helm": helm}))
    repo.write("apps/ingress-nginx/values.yaml", dumped(VALUES))
    spec = {"repo": "https://git.test/own", "paths": ["apps/ingress-nginx"]}
    repo.write(
        "repo.yaml",
        dumped(
            charts.manifest("fleet.cattle.io/v1alpha1", "GitRepo", "apps", "fleet-local", spec=spec)
        ),
    )
    return lambda: yaml.safe_load(repo.read("apps/traefik/fleet.yaml"))["helm"]["values"]


def umbrella(repo):
    dependency = {"name": "ingress-nginx", "version": "4.13.3", "repository": CHARTS}
    repo.write(
        "edge/Chart.yaml",
        dumped(
            {"apiVersion": "v2", "name": "edge", "version": "0.1.0", "dependencies": [dependency]}
        ),
    )
    repo.write("edge/values.yaml", dumped({"ingress-nginx": VALUES}))
    return lambda: yaml.safe_load(repo.read("edge/values.yaml"))["traefik"]


def files(repo):
    return {path: data for path, data in repo.contents().items() if ".git" not in path.parts}


@pytest.mark.parametrize("deployer", [flux, argocd, helm_chart, helmfile, fleet, umbrella])
def test_there_and_back(repo, deployer):
    values = deployer(repo)
    repo.write("shop.yaml", dumped(ingress("shop", {"ssl-redirect": "true"})))
    repo.commit()
    plan, states = replacing("1.33", out=PLAN), [files(repo)]
    assert blockers(plan) == []
    seen = []
    for _ in range(4):
        take_step(plan)
        repo.commit()
        states.append(files(repo))
        own = values()
        provider = own["providers"]["kubernetesIngressNGINX"]
        seen.append(
            (provider["enabled"], own["service"]["spec"]["type"], "publishService" in provider)
        )
        again = upgrade_plan.refresh(PLAN)
        assert [(e.id, e.state, e.patches) for e in again.steps] == [
            (e.id, e.state, e.patches) for e in plan.steps
        ]
    assert seen == [
        (False, "ClusterIP", False),
        (True, "LoadBalancer", False),
        *[(True, "LoadBalancer", True)] * 2,
    ]
    assert values()["service"]["spec"]["loadBalancerSourceRanges"] == ["10.0.0.0/8"]
    assert b"kind: IngressClass" in b"".join(states[-1].values())
    with pytest.raises(upgrade_plan.UpgradePlanError, match="no such install"):
        replacing("1.33")
    for before in reversed(states[:-1]):
        upgrade_plan.undo(PLAN)
        assert files(repo) == before


def test_flux_no_longer_waits_for_the_old_release(repo):
    flux(repo)
    replacing("1.33", out=PLAN)
    upgrade_plan.apply(PLAN, all_steps=True)
    objects = objects_in(repo, "edge.yaml")
    assert objects["HelmRelease/wiki"]["spec"]["dependsOn"] == [{"name": "traefik"}]
    assert "HelmRepository/ingress-nginx" not in objects
    with pytest.raises(upgrade_plan.UpgradePlanError, match="git has no copy"):
        upgrade_plan.undo(PLAN)


def test_fleet_gets_a_new_bundle_and_loses_the_old_one(repo):
    fleet(repo)
    replacing("1.33", out=PLAN)
    upgrade_plan.apply(PLAN, all_steps=True)
    assert sorted(each.name for each in files(repo)) == ["fleet.yaml", "repo.yaml"]
    assert objects_in(repo, "repo.yaml")["GitRepo/apps"]["spec"]["paths"] == ["apps/traefik"]


def test_later_steps_find_their_documents_behind_a_deleted_one(repo):
    job = {"apiVersion": "flowcontrol.apiserver.k8s.io/v1beta3", "kind": "FlowSchema"}
    job |= {"metadata": {"name": "a"}, "spec": {"priorityLevelConfiguration": {"name": "b"}}}
    repo.write("edge.yaml", dumped(*release(version="4.11.3"), job))
    plan = replacing("1.30", to={"kubernetes": "1.36"}, out=PLAN)
    assert [e.id.rpartition("nginx-")[2] for e in plan.steps[:4]] == [
        "install",
        "serve",
        "cut-over",
        "remove",
    ]
    assert all("ingress-nginx" not in e.state and "traefik" in e.state for e in plan.steps[4:])
    assert [p.document for e in plan.steps for p in e.patches if p.object == "FlowSchema/a"] == [0]
    assert not any(
        "ingress-nginx" in e.message
        for e in plan.findings
        if e.rule != "replacement" and e.rule != "changed-route"
    )
    for _ in plan.steps:
        take_step(plan)
    assert objects_in(repo, "edge.yaml")["FlowSchema/a"]["apiVersion"].endswith("/v1")


@pytest.mark.parametrize(
    ("controller", "released"),
    [
        ({"service": {"loadBalancerIP": "192.0.2.4"}}, "service"),
        ({"service": {"annotations": {"lb.test/ips": "${EDGE}"}}}, "service"),
        (
            {"service": {"type": "NodePort", "nodePorts": {"http": 30080, "https": 30443}}},
            "service",
        ),
        ({"kind": "DaemonSet", "hostPort": {"enabled": True}}, "hostPort"),
    ],
)
def test_a_fixed_address_changes_hands_in_the_cut_over_and_not_before(repo, controller, released):
    repo.write("edge.yaml", dumped(*release({"controller": controller})))
    plan = replacing("1.33", out=PLAN)
    for _ in range(2):
        take_step(plan)
    closed = values_in(repo)
    assert closed["service"] == {"spec": {"type": "ClusterIP"}}
    assert closed["ports"]["web"] == {"hostPort": 0}
    take_step(plan)
    assert values_in(repo, "ingress-nginx")["controller"][released]["enabled"] is False
    assert values_in(repo)["service"] != closed["service"]


def test_each_controller_gets_a_traefik_of_its_own(repo):
    inner = {
        "controller": {"ingressClassResource": {"name": "inner", "controllerValue": "k8s.io/inner"}}
    }
    repo.write("edge.yaml", dumped(*release(), *release(inner, "ingress-nginx-inner")))
    repo.write("routes.yaml", dumped(ingress("wiki", {"satisfy": "any"}, class_name="inner")))
    plan = replacing("1.33", out=PLAN)
    assert [each.step for each in blockers(plan)] == [5]
    for _ in range(8):
        take_step(plan)
    for name, owner in (("traefik", "k8s.io/ingress-nginx"), ("traefik-inner", "k8s.io/inner")):
        providers = values_in(repo, name)["providers"]
        assert providers["kubernetesIngressNGINX"]["controllerClass"] == owner
        assert providers["kubernetesCRD"]["labelSelector"].endswith(f"={name}")


def test_an_annotation_that_is_added_on_the_way_stops_the_next_step(repo):
    flux(repo)
    take_step(replacing("1.33", out=PLAN))
    repo.write("shop.yaml", dumped(ingress("shop", {"denylist-source-range": "192.0.2.0/24"})))
    with pytest.raises(upgrade_plan.UpgradePlanError, match="denylist-source-range"):
        upgrade_plan.apply(PLAN)


def test_a_setting_that_is_changed_on_the_way_stops_the_next_step(repo):
    flux(repo)
    take_step(replacing("1.33", out=PLAN))
    text = repo.read("edge.yaml")
    repo.write(
        "edge.yaml", text.replace("replicaCount: 2", "config: {global-auth-url: 'http://id'}")
    )
    with pytest.raises(upgrade_plan.UpgradePlanError, match="globalAuthUrl"):
        upgrade_plan.apply(PLAN)


def test_a_release_that_an_overlay_patches_is_not_deleted(repo):
    repo.write("edge.yaml", dumped(*release()))
    patch = charts.manifest(
        "helm.toolkit.fluxcd.io/v2", "HelmRelease", "ingress-nginx", "edge", spec={"interval": "2h"}
    )
    repo.write(
        "kustomization.yaml",
        dumped({"resources": ["edge.yaml"], "patches": [{"patch": dumped(patch)}]}),
    )
    plan = replacing("1.33")
    assert [bool(each.patches) for each in plan.steps] == [True, True, True, False]
    assert [(e.step, "kustomization.yaml" in e.message) for e in blockers(plan)] == [(4, True)]


def test_overlays_with_different_values_are_left_to_a_person_who_is_shown_the_values(repo):
    repo.write("base/edge.yaml", dumped(*release(VALUES)))
    repo.write("base/kustomization.yaml", "resources: [edge.yaml]")
    for name, key in (("a", "replicaCount"), ("b", "hostNetwork")):
        operation = f"[{{op: add, path: /spec/values/controller/{key}, value: 1}}]"
        patches = [{"target": {"kind": "HelmRelease"}, "patch": operation}]
        repo.write(
            f"{name}/kustomization.yaml", dumped({"resources": ["../base"], "patches": patches})
        )
    plan = replacing("1.33")
    assert not any(each.patches for each in plan.steps)
    assert any("hostNetwork" in each.message for each in blockers(plan))
    assert any("#   providers:" in each.run for each in plan.steps[0].commands)


def test_nothing_else_moves_further_than_the_replacement_needs(repo):
    repo.write("edge.yaml", dumped(*release(version="4.2.5")))
    assert [e.state["kubernetes"] for e in replacing("1.31").steps] == ["1.31"] * 4
    plan = replacing("1.23")
    assert (plan.reached, plan.target["kubernetes"], plan.steps[-4].title[:7]) == (
        True,
        "1.25",
        "Install",
    )
    short = replacing("1.23", to={"kubernetes": "1.24"})
    assert not short.reached
    assert any("needs Kubernetes 1.25" in each.message for each in blockers(short))


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (("--replace", "ingress-nginx"), "OLD=NEW"),
        (("--replace", "ingress-nginx=envoy"), "can plan only --replace ingress-nginx=traefik"),
        (("--replace", "ingress-nginx=traefik"), "which Kubernetes"),
    ],
)
def test_a_request_that_cannot_be_planned(repo, words, message):
    flux(repo)
    assert message in repo.run(*words, code=2).stderr


def test_the_warning_about_the_retirement_names_the_option(repo):
    flux(repo)
    (finding,) = (e for e in repo.plan("1.34", "1.33").findings if e.rule == "retired-addon")
    assert f"--replace {'='.join(*REPLACE.items())}" in finding.remedy
