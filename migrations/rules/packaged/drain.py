"""Will the drain finish? What keeps a node from being emptied stalls the whole upgrade."""

import re
from collections.abc import Iterator, Sequence

from msgspec import Struct

from compat.grouping import grouped
from migrations.kubernetes.pods import pod_of
from migrations.kubernetes.scopes import may_share_namespace
from migrations.kubernetes.selectors import is_empty, selects
from migrations.packaged.drains import Drain, evicting_drains
from migrations.rule import ByKind, Context, Problem, at, of_kinds, rule
from migrations.rules.packaged.release_version import first_holder
from migrations.subjects import Field, Subject, field_of
from migrations.wording import counted, listed

_BUDGET = "PodDisruptionBudget"
_WORKLOADS = ("Deployment", "StatefulSet", "ReplicaSet", "ReplicationController", "DaemonSet")
_AMOUNT = re.compile(r"(\d{1,9})(%?)")
_PLANS = "https://github.com/rancher/system-upgrade-controller/blob/d357e2302999/doc/plan.md"


def _drains(context: Context) -> list[Drain]:
    is_upgrade = context.before.kubernetes != context.after.kubernetes
    return list(evicting_drains(context.packaged)) if is_upgrade else []


def _stalls(labels: Sequence[Field], context: Context) -> str:
    """The sentence for pods that cannot be evicted. Empty if no drain tries to evict them."""
    who = [each.by for each in context.once(_drains) if any(map(each.evicts, labels))]
    return f"The upgrade stalls at the drain by {listed(who, 'or', most=3)}." if who else ""


def _built(context: Context, *kinds: str) -> Iterator[tuple[str, Subject]]:
    return (built for each in context.of_kind(*kinds) for built in context.overlays.as_built(each))


# Budgets


class _Pods(Struct, frozen=True):
    build: str
    workload: Subject
    labels: Field
    fewest: int | None
    """None where the files do not show how many there are."""
    is_scaled: bool


def _all_pods(context: Context) -> list[_Pods]:
    scalers = grouped(
        (each["spec"]["scaleTargetRef"]["name"].text, each)
        for _, each in _built(context, "HorizontalPodAutoscaler", "ScaledObject")
    )
    found = []
    for build, workload in _built(context, *_WORKLOADS):
        pod = pod_of(workload, context)
        if pod is None or workload.metadata.get("ownerReferences"):
            continue
        own = [each for each in scalers.get(workload.name, ()) if _scales(each, workload)]
        count = (own[0]["spec"]["minReplicas"] if own else workload["spec"]["replicas"]).value
        count = 1 if count is None else count
        is_unknown = context.is_partial(workload) or any(e.kind == "ScaledObject" for e in own)
        is_known = type(count) is int and not is_unknown and workload.kind != "DaemonSet"
        labels = pod["metadata"]["labels"]
        found.append(_Pods(build, workload, labels, count if is_known else None, bool(own)))
    return found


def _scales(scaler: Subject, workload: Subject) -> bool:
    kind = scaler["spec"]["scaleTargetRef"]["kind"].text or "Deployment"
    return kind == workload.kind and may_share_namespace(scaler.namespace, workload.namespace)


def _selected(build: str, budget: Subject, context: Context) -> list[_Pods]:
    """Of a workload that several builds have, the copy in the budget's own, or else the largest."""
    selector = budget["spec"]["selector"]
    takes_all = is_empty(selector)
    found = [
        each
        for each in context.once(_all_pods)
        if may_share_namespace(budget.namespace, each.workload.namespace)
        and (takes_all or selects(selector, each.labels))
    ]
    copies = grouped((each.workload.label, each) for each in found).values()
    return [max(alike, key=lambda e: (e.build == build, e.fewest or 0)) for alike in copies]


def _lack_of_room(spec: Field, pods: Sequence[_Pods]) -> tuple[str, str] | None:
    """The key that leaves no room, and why. Kubernetes rounds a percentage up in both keys."""
    if (most := _AMOUNT.fullmatch(spec["maxUnavailable"].text)) is not None:
        return ("maxUnavailable", f"maxUnavailable is {most[0]}") if not int(most[1]) else None
    if (least := _AMOUNT.fullmatch(spec["minAvailable"].text)) is None:
        return None
    if least[2] and int(least[1]) >= 100:
        return "minAvailable", f"minAvailable is {least[0]}"
    if not pods or any(each.fewest is None for each in pods):
        return None
    total = sum(each.fewest or 0 for each in pods)
    needed = -(-int(least[1]) * total // 100) if least[2] else int(least[1])
    if needed < total:
        return None
    amount = f"{least[0]}, which is rounded up to {needed}" if least[2] else least[0]
    names = listed((each.workload.label for each in pods), most=3)
    when = " when scaled down" * any(each.is_scaled for each in pods)
    verb = "have" if pods[1:] else "has"
    reason = f"minAvailable is {amount}, and {names} {verb} {counted(total, 'replica')}{when}"
    return "minAvailable", reason


def _budgets(subjects: ByKind, context: Context) -> list[Subject]:
    return of_kinds(subjects, [_BUDGET]) if context.once(_drains) else []


@rule(
    "drain-budget",
    kinds=[_BUDGET],
    among=_budgets,
    distributions=["rke2", "k3s"],
    due=at(),
    versions="every upgrade that drains the nodes",
    sources=["https://kubernetes.io/docs/tasks/run-application/configure-pdb/", _PLANS],
)
def drain_budget(subject: Subject, context: Context) -> Iterator[Problem]:
    """A PodDisruptionBudget allows no eviction, so the drain of an upgrade never finishes.

    This is only reported where an upgrade Plan has `drain`, or Rancher is set to drain the nodes,
    and eviction is not disabled. A budget or a workload that only a remote chart creates is not
    seen. `kubectl get pdb --all-namespaces` shows those, with 0 allowed disruptions.
    """
    for build, budget in context.overlays.as_built(subject):
        selector = budget["spec"]["selector"]
        is_v1 = budget.api_version == "policy/v1"  # in v1beta1 an empty selector matches no pod
        if selector.value is None or (is_empty(selector) and not is_v1):
            continue
        pods = _selected(build, budget, context)
        # A drain leaves the pods of a DaemonSet where they are.
        evicted = [e.labels for e in pods if e.fewest != 0 and e.workload.kind != "DaemonSet"]
        stalls = _stalls(evicted if pods else [selector["matchLabels"]], context)
        if stalls and (lack := _lack_of_room(budget["spec"], pods)):
            key, reason = lack
            yield Problem(
                subject["spec"][key],
                "warning",
                f"This budget allows no pod to be evicted: {reason}. {stalls}",
                "Change the budget to maxUnavailable: 1"
                + (", or run more replicas." if "replica" in reason else "."),
            )
            return


# Longhorn

_POLICY, _DEFAULT_POLICY = "node-drain-policy", "block-if-contains-last-replica"
_IF_STOPPED = "allow-if-replica-is-stopped"
_LETS_GO = ("always-allow", "block-for-eviction", "block-for-eviction-if-contains-last-replica")
_INSTANCE_MANAGER = field_of({"longhorn.io/component": "instance-manager"})
_ONE = re.compile(r'1|\{.*"v1":\s*"1".*\}')
_LONGHORN = "https://longhorn.io/docs/1.12.1"


def _of_longhorn(context: Context, kind: str) -> Iterator[Subject]:
    return (e for _, e in _built(context, kind) if e.api_version.startswith("longhorn.io/"))


def _setting(name: str, value: str, context: Context) -> list[Field]:
    """From its Setting object or, failing that, from the chart's defaultSettings."""
    objects = [each["value"] for each in _of_longhorn(context, "Setting") if each.name == name]
    values = (v for each in context.deployed("longhorn") for v in context.values_of(each))
    return objects or [field for v in values if (field := v.at("defaultSettings", value)).text]


def _policies(context: Context) -> set[str]:
    found = {each.text for each in _setting(_POLICY, "nodeDrainPolicy", context)}
    for _, held in _built(context, "ConfigMap") if not found else ():
        if held.name == "longhorn-default-setting":  # in the manifest that Longhorn publishes
            text = held["data"]["default-setting.yaml"].text
            found |= set(re.findall(rf"(?m)^\s*{_POLICY}:[ \"']*([\w-]+)", text))
    return found or {_DEFAULT_POLICY}


def _single_replicas(context: Context) -> Iterator[tuple[Field, str]]:
    """Each place that makes volumes with one replica, and which volumes those are."""
    for _, each in _built(context, "StorageClass"):
        count = each["parameters"]["numberOfReplicas"]
        if each["provisioner"].text == "driver.longhorn.io" and count.text == "1":
            yield count, "The volumes of this StorageClass have"
    for each in _of_longhorn(context, "Volume"):
        if (count := each["spec"]["numberOfReplicas"]).text == "1":
            yield count, "This volume has"
    values = (v for each in context.deployed("longhorn") for v in context.values_of(each))
    counts = (each.at("persistence", "defaultClassReplicaCount") for each in values)
    if of_class := [each for each in counts if each.text == "1"]:
        yield from ((each, "The volumes of the chart's StorageClass have") for each in of_class)
        return  # the default is usually set along with it, and is the same cause
    for count in _setting("default-replica-count", "defaultReplicaCount", context):
        if _ONE.fullmatch(count.text):
            yield count, "Volumes that are created in Longhorn's UI have"


def _upgrader(subjects: ByKind, context: Context) -> list[Subject]:
    """The policy is one for the cluster, so the rule runs once."""
    return first_holder(subjects, context) if context.once(_drains) else []


@rule(
    "drain-longhorn",
    kinds=["Plan", "Cluster"],
    among=_upgrader,
    distributions=["rke2", "k3s"],
    due=at(),
    versions="every upgrade that drains the nodes",
    sources=[
        f"{_LONGHORN}/references/settings/#node-drain-policy",
        f"{_LONGHORN}/maintenance/maintenance/#node-drain-policy-recommendations",
    ],
)
def drain_longhorn(_: Subject, context: Context) -> Iterator[Problem]:
    """Longhorn blocks the drain of a node that has the only replica of a volume.

    That is its default node drain policy. The policy and the replica counts are read from the
    chart's values, Setting and Volume objects, and StorageClasses. A volume whose other replicas
    are unhealthy blocks a drain too, and only Longhorn's UI shows that.
    """
    stalls = _stalls([_INSTANCE_MANAGER], context)
    causes = {(e.subject.address, e.path): (e, which) for e, which in _single_replicas(context)}
    if not (stalls and causes and (policies := _policies(context) - set(_LETS_GO))):
        return
    effect = "blocks the drain of the node that has it"
    if policies == {_IF_STOPPED}:
        effect += " while a pod on another node uses the volume"
    for count, which in causes.values():
        yield Problem(
            count,
            "note" if policies == {_IF_STOPPED} else "warning",
            f"{which} one replica, and Longhorn {effect}. {stalls}",
            "Give the existing volumes a second replica, or set Longhorn's node-drain-policy to "
            "block-for-eviction-if-contains-last-replica for the upgrade (Longhorn 1.5.4 or "
            "later). With only one node, cordon instead of draining.",
        )
