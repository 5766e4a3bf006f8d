"""What stalls the drain of an upgrade, and what only looks as if it would."""

import pytest

from tests.packaged import K3S, provisioned, upgrade_plan_object
from tests.support import found, only

DRAIN = "drain: {force: true}"
EVICTING = "block-for-eviction-if-contains-last-replica"


def plans(drain=DRAIN):
    return upgrade_plan_object(spec=f"version: {K3S}\n  {drain}")


def manifest(api, kind, name, rest, namespace="shop"):
    metadata = f"{{name: {name}, namespace: {namespace}}}" if namespace else f"{{name: {name}}}"
    return f"---\napiVersion: {api}\nkind: {kind}\nmetadata: {metadata}\n{rest}\n"


def budget(limit, name="web", selector=None, api="policy/v1"):
    selector = selector or f"{{matchLabels: {{app: {name}}}}}"
    return manifest(api, "PodDisruptionBudget", name, f"spec: {{{limit}, selector: {selector}}}")


def workload(replicas, name="web", app=None, kind="Deployment", namespace="shop"):
    labels = f"{{app: {app or name}}}"
    count = "" if replicas is None else f"replicas: {replicas}, "
    pod = f"{{metadata: {{labels: {labels}}}, spec: {{containers: [{{name: a, image: a}}]}}}}"
    spec = f"spec: {{{count}selector: {{matchLabels: {labels}}}, template: {pod}}}"
    return manifest("apps/v1", kind, name, spec, namespace)


def autoscaler(name, least):
    target = f"{{apiVersion: apps/v1, kind: Deployment, name: {name}}}"
    spec = f"spec: {{scaleTargetRef: {target}, minReplicas: {least}, maxReplicas: 9}}"
    return manifest("autoscaling/v2", "HorizontalPodAutoscaler", name, spec)


def storage_class(replicas=1, provisioner="driver.longhorn.io"):
    rest = f"provisioner: {provisioner}\nparameters: {{numberOfReplicas: '{replicas}'}}"
    return manifest("storage.k8s.io/v1", "StorageClass", "scratch", rest, None)


def setting(name, value):
    return manifest("longhorn.io/v1beta2", "Setting", name, f"value: '{value}'", "longhorn-system")


def longhorn(values):
    spec = (
        "spec: {repo: 'https://charts.longhorn.io', chart: longhorn, version: 1.7.2,\n"
        f"  valuesContent: '{values}'}}"
    )
    return manifest("helm.cattle.io/v1", "HelmChart", "longhorn", spec, "kube-system")


BUDGETS = {
    "zero": ("maxUnavailable: 0", workload(3, "zero"), True),
    "zero-percent": ("maxUnavailable: 0%", "", True),
    "all": ("minAvailable: 100%", "", True),
    "equal": ("minAvailable: 2", workload(2, "equal"), True),
    "default": ("minAvailable: 1", workload(None, "default"), True),
    "rounded": ("minAvailable: 67%", workload(3, "rounded"), True),
    "low": ("minAvailable: 2", workload(5, "low") + autoscaler("low", 2), True),
    "room": ("minAvailable: 66%", workload(3, "room"), False),
    "one-percent": ("maxUnavailable: 1%", workload(1, "one-percent"), False),
    "two": ("minAvailable: 1", workload(1, "two") + workload(1, "second", "two"), False),
    "high": ("minAvailable: 1", workload(None, "high") + autoscaler("high", 2), False),
    "idle": ("maxUnavailable: 0", workload(0, "idle"), False),
    "daemon": ("maxUnavailable: 0", workload(None, "daemon", kind="DaemonSet"), False),
    "elsewhere": ("minAvailable: 1", workload(1, "elsewhere", namespace="other"), False),
    "filled": ("minAvailable: 1", workload("'${COUNT}'", "filled"), False),
}


def test_each_budget_without_room_is_reported_once_at_the_first_hop(repo):
    repo.write("plans.yaml", plans() + plans().replace("servers", "agents"))
    repo.write("shop.yaml", "".join(budget(e[0], name) + e[1] for name, e in BUDGETS.items()))
    findings = found(repo.plan("1.32"), "drain-budget")
    assert sorted((each.object, each.step, each.severity) for each in findings) == sorted(
        (f"PodDisruptionBudget/{name}", 1, "warning") for name, e in BUDGETS.items() if e[2]
    )


def strategy(options):
    return provisioned(config=f"{{upgradeStrategy: {{workerDrainOptions: {options}}}}}")


@pytest.mark.parametrize(
    ("upgrader", "rules"),
    [
        (plans("drain: {}"), 2),
        (plans("cordon: true"), 0),
        (plans("drain: {disableEviction: true}"), 0),
        (plans("drain: {podSelector: {matchLabels: {app: web}}}"), 1),
        (strategy("{enabled: true}"), 2),
        (strategy("{enabled: false, force: true}"), 0),
        (strategy("{enabled: true, disableEviction: true}"), 0),
        (
            "apiVersion: management.cattle.io/v3\nkind: Cluster\nmetadata: {name: c-a}\nspec:\n"
            f"  k3sConfig: {{kubernetesVersion: {K3S}, k3supgradeStrategy: "
            "{drainWorkerNodes: true}}\n",
            2,
        ),
    ],
    ids=range(8),
)
def test_only_a_drain_that_evicts_can_stall(repo, upgrader, rules):
    repo.write("upgrade.yaml", upgrader)
    repo.write("shop.yaml", budget("maxUnavailable: 0") + storage_class())
    drains = sorted(e.rule for e in repo.plan("1.31").findings if e.rule.startswith("drain-"))
    assert drains == ["drain-budget", "drain-longhorn"][:rules]


def test_an_overlay_can_turn_ranchers_drain_on(repo):
    repo.write("base/shop.yaml", provisioned())
    repo.write("base/kustomization.yaml", "resources: [shop.yaml]\n")
    repo.write("prod/kustomization.yaml", "resources: [../base]\npatches: [{path: patch.yaml}]\n")
    repo.write("prod/patch.yaml", strategy("{enabled: true}"))
    repo.write("shop.yaml", budget("maxUnavailable: 0"))
    assert "by Rancher" in only(repo.plan("1.31"), "drain-budget").message


def test_nothing_is_drained_without_an_upgrade(repo):
    repo.write("all.yaml", plans() + budget("maxUnavailable: 0") + storage_class())
    assert not [each for each in repo.plan(K3S).findings if each.rule.startswith("drain-")]


@pytest.mark.parametrize(
    ("base", "overlay", "stalls"),
    [
        (1, "replicas: [{name: web, count: 2}]", False),
        (2, "replicas: [{name: web, count: 1}]", True),
        (1, "patches: [{path: more.yaml}]", False),
    ],
)
def test_the_replicas_are_those_of_the_build(repo, base, overlay, stalls):
    repo.write("plans.yaml", plans())
    repo.write("base/web.yaml", budget("minAvailable: 1") + workload(base))
    repo.write("base/kustomization.yaml", "resources: [web.yaml]\n")
    repo.write("prod/kustomization.yaml", f"resources: [../base]\n{overlay}\n")
    if "more" in overlay:
        repo.write("prod/more.yaml", workload(3))
    assert len(found(repo.plan("1.31"), "drain-budget")) == stalls


def test_an_empty_selector_takes_the_whole_namespace(repo):
    repo.write("all.yaml", plans() + budget("minAvailable: 1", selector="{}") + workload(1))
    assert "Deployment/web has 1 replica" in only(repo.plan("1.31"), "drain-budget").message


@pytest.mark.parametrize(
    ("files", "severities"),
    [
        (storage_class(2), []),
        (storage_class(provisioner="example.com/other"), []),
        (storage_class() + setting("node-drain-policy", EVICTING), []),
        (storage_class() + setting("node-drain-policy", "allow-if-replica-is-stopped"), ["note"]),
        (storage_class() + longhorn("{defaultSettings: {nodeDrainPolicy: always-allow}}"), []),
        (setting("default-replica-count", '{"v1":"1","v2":"1"}'), ["warning"]),
        (longhorn("{csi: {attacherReplicaCount: 1}}"), []),
        (
            longhorn(
                "{persistence: {defaultClassReplicaCount: 1}, "
                "defaultSettings: {defaultReplicaCount: 1}}"
            ),
            ["warning"],
        ),
    ],
    ids=range(8),
)
def test_longhorn_keeps_the_last_replica_as_its_policy_says(repo, files, severities):
    repo.write("plans.yaml", plans())
    repo.write("longhorn.yaml", files)
    findings = found(repo.plan("1.31"), "drain-longhorn")
    assert [each.severity for each in findings] == severities
    assert all(each.file == "longhorn.yaml" and each.line for each in findings)
