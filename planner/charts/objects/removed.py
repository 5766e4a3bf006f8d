"""The workloads, claims and namespaces that a new chart renames, or no longer has."""

from collections.abc import Iterator
from typing import Literal, NamedTuple, TypeAlias

from migrations.kubernetes.pods import pod_in
from planner.charts.objects.manifest import ChartObject, Manifest, successor_of

Loss: TypeAlias = Literal[
    "namespace", "claim", "kept-claim", "volumes", "claim-template", "workload"
]
_WORKLOADS = {
    *(("apps", kind) for kind in ("Deployment", "DaemonSet", "StatefulSet")),
    ("batch", "CronJob"),
}


class Departure(NamedTuple):
    loss: Loss
    old: ChartObject
    successor: ChartObject | None


def removals(
    before: Manifest, twins: Manifest, after: Manifest, *, by_helm: bool
) -> Iterator[Departure]:
    """An object that `twins` lacks is left out."""
    for key in (each for each in before if each in twins):
        old = before[key]
        if key in after:
            if (_claim_templates(old) & _claim_templates(twins[key])) - _claim_templates(
                after[key]
            ):
                yield Departure("claim-template", old, None)
        elif loss := _loss(old, after, is_kept=old.is_kept(by_helm=by_helm)):
            yield Departure(loss, old, successor_of(old, before, after))


def _loss(old: ChartObject, after: Manifest, *, is_kept: bool) -> Loss | None:
    match old.key[:2]:
        case ("", "Namespace") if not is_kept:
            return "namespace"
        case ("", "PersistentVolumeClaim") if not is_kept:
            return "claim"
        case ("", "PersistentVolumeClaim") if old.key.name not in _mounted_claims(after):
            return "kept-claim"
        case kind if kind in _WORKLOADS:
            return "volumes" if _claim_templates(old) else "workload"
    return None


def _claim_templates(one: ChartObject) -> set[str]:
    return {each.text for each in one.root.select("spec.volumeClaimTemplates.*.metadata.name")}


def _mounted_claims(manifest: Manifest) -> set[str]:
    pods = filter(None, (pod_in(each.root) for each in manifest.values()))
    path = "spec.volumes.*.persistentVolumeClaim.claimName"
    return {claim.text for pod in pods for claim in pod.select(path)}
