"""An ingress-nginx in plain manifests, whose steps show the values to a person."""

import pytest
import yaml

from tests.charts import manifest
from tests.ingresses import blockers, dumped, replacing

LABELS = {"app.kubernetes.io/name": "ingress-nginx"}
OFFICE = {"loadBalancerSourceRanges": ["10.0.0.0/8"]}


def controller(http=(), https=(), **pod):
    container = {
        "name": "controller",
        "image": "registry.k8s.io/ingress-nginx/controller:v1.13.3",
        "args": ["/nginx-ingress-controller", "--configmap", "edge/own", "--watch-namespace="],
        "ports": [
            {"name": "http", "containerPort": 80, **dict(http)},
            {"name": "https", "containerPort": 443, **dict(https)},
        ],
    }
    template = {"metadata": {"labels": LABELS}, "spec": {"containers": [container], **pod}}
    spec = {"selector": {"matchLabels": LABELS}, "template": template}
    return [
        manifest("apps/v1", "DaemonSet", "front", "edge", spec=spec),
        manifest("v1", "ConfigMap", "own", "edge", data={"proxy-body-size": "8m"}),
    ]


def service(name="front", ports=((443, "https"),), **spec):
    spec |= {"type": "LoadBalancer", "selector": LABELS}
    spec["ports"] = [{"port": port, "targetPort": target} for port, target in ports]
    return manifest("v1", "Service", name, "edge", spec=spec)


def shown(step):
    blocks = (e.run for e in step.commands if e.run.startswith("# In the values of traefik"))
    return [yaml.safe_load("\n".join(e[1:] for e in each.splitlines()[1:])) for each in blocks]


def left_to_do(plan):
    return [each.message for each in blockers(plan) if "not patched" not in each.message]


def test_the_service_is_carried_over_as_each_overlay_builds_it(repo):
    repo.write("base/edge.yaml", dumped(*controller(), service(**OFFICE)))
    repo.write("base/kustomization.yaml", "resources: [edge.yaml]")
    patch = "- {op: add, path: /spec/loadBalancerSourceRanges, value: [192.0.2.0/24]}"
    for name, patches in (("a", []), ("b", [{"target": {"kind": "Service"}, "patch": patch}])):
        own = {"resources": ["../base"], "patches": patches}
        repo.write(f"{name}/kustomization.yaml", dumped(own))
    plan = replacing("1.33")
    (first,) = shown(plan.steps[0])
    provider = first["providers"]["kubernetesIngressNGINX"]
    assert (provider["proxyBodySize"], "watchNamespace" in provider) == (8 * 2**20, False)
    assert first["ports"]["web"]["expose"] == {"default": False}
    ranges = [each["service"]["spec"]["loadBalancerSourceRanges"] for each in shown(plan.steps[1])]
    assert sorted(ranges) == [["10.0.0.0/8"], ["192.0.2.0/24"]]
    assert left_to_do(plan) == []


def test_host_ports_change_hands_in_the_cut_over(repo):
    repo.write("edge.yaml", dumped(*controller({"hostPort": 80}, {"hostPort": 8443})))
    plan = replacing("1.33")
    assert shown(plan.steps[2]) == [
        {"ports": {"web": {"hostPort": 80}, "websecure": {"hostPort": 8443}}}
    ]
    assert any("remove its host ports" in each.run for each in plan.steps[2].commands)


@pytest.mark.parametrize(
    ("objects", "words"),
    [
        (controller(), "No file has a Service"),
        ([controller()[0], service()], "No file has the ConfigMap"),
        (controller(hostNetwork=True), "hostNetwork"),
        (controller(https={"hostPort": 443, "hostIP": "10.0.0.1"}), "This host port"),
        ([*controller(), service(), service("vpn")], "Service/vpn"),
        ([*controller(), service(ports=[(80, "http"), (22, 22)])], "This port"),
    ],
)
def test_what_cannot_be_carried_over_is_a_blocker(repo, objects, words):
    repo.write("edge.yaml", dumped(*objects))
    assert [words in each for each in left_to_do(replacing("1.33"))] == [True]
