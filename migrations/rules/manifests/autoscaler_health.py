"""Why an autoscaler shows <unknown>. No upgrade causes these, but one often gets the blame."""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import takewhile

from compat.grouping import grouped
from migrations.kubernetes.pods import POD_KINDS, containers_of, pod_of
from migrations.kubernetes.scopes import may_share_namespace
from migrations.kubernetes.selectors import selects, wanted_labels
from migrations.rule import Context, Problem, at, rule
from migrations.subjects import Field, Subject, field_of
from migrations.wording import is_placeholder, listed

_ZERO = re.compile(r"0+(\.0*)?[A-Za-z]*")
_THREAD = "https://github.com/kubernetes-incubator/kube-aws/issues/549"
_rule = partial(
    rule, kinds=["HorizontalPodAutoscaler"], due=at(), versions="every version", sources=[_THREAD]
)


def _shared_directories(one: Subject, other: Subject) -> int:
    paths = (each.address.file.split("/") for each in (one, other))
    return sum(1 for _ in takewhile(lambda pair: pair[0] == pair[1], zip(*paths, strict=False)))


def _targets(autoscaler: Subject, context: Context) -> list[Subject]:
    """If several have that name, as with one copy per environment, those in the nearest files."""
    if context.overlays.is_fragment(autoscaler):
        return []
    reference = autoscaler["spec"]["scaleTargetRef"]
    ranks = {
        each: (each.namespace == autoscaler.namespace, _shared_directories(autoscaler, each))
        for each in context.named(reference["kind"].text, reference["name"].text)
        if may_share_namespace(autoscaler.namespace, each.namespace)
        and not context.overlays.is_fragment(each)
    }
    best = max(ranks.values(), default=None)
    return [each for each, rank in ranks.items() if rank == best]


def _metrics(autoscaler: Subject) -> list[Field]:
    """autoscaling/v1 keeps all but its cpu target in an annotation."""
    held = autoscaler["metadata"]["annotations"]["autoscaling.alpha.kubernetes.io/metrics"]
    if autoscaler.api_version == "autoscaling/v1" and held.text:
        with suppress(ValueError, RecursionError):
            return field_of(json.loads(held.text)).items()
    return autoscaler["spec"]["metrics"].items()


def _utilisation_targets(autoscaler: Subject) -> Iterator[tuple[str, str]]:
    """Each resource that is scaled on as a share of its request, and its container if only one."""
    if not _metrics(autoscaler) or autoscaler["spec"]["targetCPUUtilizationPercentage"].value:
        yield "cpu", ""  # stated in autoscaling/v1, and every version's default
    for metric in _metrics(autoscaler):
        for source in (metric["resource"], metric["containerResource"]):
            if (
                source["targetAverageUtilization"].value
                or source["target"]["averageUtilization"].value
            ):
                yield source["name"].text, source["container"].text


@_rule("autoscaler-requests")
def autoscaler_requests(subject: Subject, context: Context) -> Iterator[Problem]:
    """A container has no request for the resource that an autoscaler scales on.

    Utilisation is a share of the request, so it is undefined for the whole pod if one container,
    even a sidecar, has no request. How much to request is the owner's decision.
    """
    for target in _targets(subject, context):
        pod = pod_of(target, context) or target["spec"]["template"]
        running = [
            each
            for each in containers_of(pod)
            if each.parent.key == "containers" or each["restartPolicy"].text == "Always"
        ]
        for resource, only in _utilisation_targets(subject):
            measured = [each for each in running if only in ("", each["name"].text)]
            outcome = f"so {subject.label} will show <unknown> and not scale."
            topic = f"{subject.name} {resource}"
            if running and not measured:
                message = f"{target.label} has no container {only}, {outcome}"
                remedy = "Correct the name in the metric, unless that container is injected."
                yield Problem(pod["spec"], "warning", message, remedy, topic=topic)
            if not only and _request(pod["spec"], resource):
                continue
            defaults = _with_default(resource, target, context)
            if any(each.namespace == target.namespace for each in defaults):
                continue
            setter = context.overlays.patch_for(target) or next((d.label for d in defaults), None)
            is_zero = all(_ZERO.fullmatch(_request(each, resource)) for each in measured)
            for container in measured:
                if is_zero or not _request(container, resource):
                    name = container["name"].text
                    message = f"The container {name} has no {resource} request, {outcome}"
                    remedy = f"Set resources.requests.{resource}"
                    remedy += f", unless {setter} does." if setter else "."
                    yield Problem(
                        container, "note" if setter else "warning", message, remedy, topic=topic
                    )


def _request(owner: Field, resource: str) -> str:
    """A limit without a request is taken as the request."""
    resources = owner["resources"]
    return resources["requests"][resource].text or resources["limits"][resource].text


def _with_default(resource: str, workload: Subject, context: Context) -> list[Subject]:
    return [
        limit_range
        for limit_range in context.of_kind("LimitRange")
        if may_share_namespace(limit_range.namespace, workload.namespace)
        for limit in limit_range["spec"]["limits"].items()
        for key in ("defaultRequest", "default", "max", "min")
        if limit["type"].text == "Container" and limit[key][resource].text
    ]


@_rule("autoscaler-target")
def autoscaler_target(subject: Subject, context: Context) -> Iterator[Problem]:
    """An autoscaler's target is missing, or its selector matches other workloads' pods.

    An autoscaler measures every pod that its target's selector matches, whoever owns the pod.
    """
    reference = subject["spec"]["scaleTargetRef"]
    name = reference["name"].text
    if context.overlays.is_fragment(subject) or not name or is_placeholder(name):
        return
    kind, api_version = reference["kind"].text, reference["apiVersion"].text
    if kind == "DaemonSet":
        message = "A DaemonSet cannot be scaled, so this autoscaler does nothing."
        yield Problem(reference, "warning", message, "Delete it, or name another workload.")
    elif kind in ("Deployment", "StatefulSet", "ReplicaSet") and "/" not in api_version:
        message = f"scaleTargetRef lacks the API group of its {kind}, which newer servers need."
        yield Problem(reference["apiVersion"], "warning", message, "Set apiVersion: apps/v1.")
    if (target := next(iter(_targets(subject, context)), None)) is None:
        yield Problem(
            reference,
            "warning",
            f"scaleTargetRef names {reference['kind'].text}/{name}, which is not in these files. "
            "If it is not in the cluster either, the autoscaler shows <unknown>.",
            "Check the kind, name and namespace, unless a chart or an operator creates it.",
        )
        return
    selector = target["spec"]["selector"]
    if selector.value is None:
        selector = target["spec"]["template"]["metadata"]["labels"]
    pods = context.once(_pods_by_label, target.namespace)
    pairs: list[object] = [(each.key, each.text) for each in wanted_labels(selector)] or [None]
    likely = min((pods.get(pair, {}) for pair in pairs), key=len)
    others = {
        label: None
        for (label, _), labels in likely.items()
        if label != target.label and selects(selector, labels)
    }
    if others:
        yield Problem(
            selector,
            "warning",
            f"The selector of {target.label} also matches the pods of {listed(others, most=4)}, so "
            f"{subject.label} measures those too.",
            "Give each workload's pods a label that only its own selector matches.",
            topic=subject.name,
        )


def _pods_by_label(
    context: Context, namespace: str | None
) -> dict[object, dict[tuple[str | None, str], Field]]:
    """Also under None, whatever their labels. Copies count once."""
    index: dict[object, dict[tuple[str | None, str], Field]] = {}
    for each in context.once(_workloads_by_namespace).get(namespace, ()):
        is_own = not (each.metadata.get("ownerReferences") or context.overlays.is_fragment(each))
        if is_own and (pod := pod_of(each, context)):
            labels = pod.at(("metadata", "labels"))
            copy = each.label, repr(labels.value)
            for pair in (None, *((label.key, label.text) for label in labels.entries())):
                index.setdefault(pair, {})[copy] = labels
    return index


def _workloads_by_namespace(context: Context) -> dict[str | None, list[Subject]]:
    return grouped((each.namespace, each) for each in context.of_kind(*POD_KINDS))


# For each type of metric: the API that serves it, and words in the names of its providers.
_RESOURCE_API = ("metrics.k8s.io", ("metrics-server", "prometheus-adapter"))
_CUSTOM_API = ("custom.metrics.k8s.io", ("prometheus-adapter", "metrics-adapter"))
_APIS = {
    "Resource": _RESOURCE_API,
    "ContainerResource": _RESOURCE_API,
    "Pods": _CUSTOM_API,
    "Object": _CUSTOM_API,
    "External": ("external.metrics.k8s.io", (*_CUSTOM_API[1], "keda")),
}


@_rule("autoscaler-metrics")
def autoscaler_metrics(subject: Subject, context: Context) -> Iterator[Problem]:
    """Nothing serves the metrics API that an autoscaler needs.

    Without a cluster.yml the repository may hold only part of the cluster, so then this is a note.
    """
    if context.overlays.is_fragment(subject):
        return
    config = context.cluster
    types = [metric["type"].text for metric in _metrics(subject)] or ["Resource"]
    for api, providers in dict(_APIS[name] for name in types if name in _APIS).items():
        is_for_resources = api == _RESOURCE_API[0]
        if is_for_resources and any(each.is_bundled for each in context.deployed("metrics-server")):
            continue
        is_bundled = is_for_resources and context.distribution == "rke1"
        provider = config["monitoring.provider"]
        if is_bundled and config.setting("monitoring.provider", context.minor) == "metrics-server":
            continue
        if context.once(_is_provided, api, providers):
            continue
        message = (
            f"A HorizontalPodAutoscaler needs the API {api}, and nothing in these files serves it."
        )
        remedy = f"Run {listed(providers, 'or')}, unless it is installed from somewhere else."
        if is_bundled:
            yield Problem(provider, "warning", f"{provider} is {provider.text}. {message}", remedy)
        else:
            yield Problem(
                subject["spec"], "warning" if config.exists else "note", message, remedy, topic=api
            )


def _is_provided(context: Context, api: str, providers: tuple[str, ...]) -> bool:
    if any(service["spec"]["group"].text == api for service in context.of_kind("APIService")):
        return True
    installers = context.of_kind("Deployment", *context.deployer_kinds)
    return any(word in each.name for each in installers for word in providers)
