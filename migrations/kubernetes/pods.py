"""The pod inside a workload."""

import re
from collections.abc import Sequence

from migrations.rule import Context, Fix, Problem
from migrations.subjects import Field, Subject

_TEMPLATES: dict[str, tuple[str, ...]] = {
    "Pod": (),
    "PodTemplate": ("template",),
    "CronJob": ("spec", "jobTemplate", "spec", "template"),
    **dict.fromkeys(
        ("DaemonSet", "Deployment", "Job", "ReplicaSet", "ReplicationController", "StatefulSet"),
        ("spec", "template"),
    ),
}
POD_KINDS = tuple(_TEMPLATES)
LONG_RUNNING_KINDS = ("Deployment", "DaemonSet", "StatefulSet")
RKE1_ROLE = "node-role.kubernetes.io/controlplane"
CONTROL_PLANE_ROLE = "node-role.kubernetes.io/control-plane"

_IMMUTABLE = ("Pod", "Job")


def pod_of(subject: Subject, context: Context) -> Field | None:
    """The field with the pod's metadata and spec. None for a custom kind of the same name."""
    if subject.kind not in _TEMPLATES or not context.catalog.api(subject.api_version, subject.kind):
        return None
    return template_of(subject)


def template_of(subject: Subject) -> Field:
    return subject.root.at(_TEMPLATES[subject.kind])


def pod_in(root: Field) -> Field | None:
    path = _TEMPLATES.get(root["kind"].text)
    return None if path is None else root.at(path)


def containers_of(pod: Field) -> list[Field]:
    return pod.select("spec.initContainers.*") + pod.select("spec.containers.*")


def spec_around(container: Field) -> Field:
    return container.parent.parent


def images_of(pod: Field) -> list[Field]:
    return [container["image"] for container in containers_of(pod)]


def image_name(image: str) -> str:
    """Without its tag or digest."""
    return re.sub(r"(:[^/]*|@.*)$", "", image)


def template_fix(
    summary: str, draft: Field, works_from: str, remarks: Sequence[Problem] = ()
) -> Fix | None:
    """None where the live object would refuse the change."""
    if draft.subject.kind in _IMMUTABLE:
        return None
    return Fix(summary, "restart", [draft], works_from, remarks)


def with_recreation(remedy: str, subject: Subject) -> str:
    if subject.kind in _IMMUTABLE:
        return f"{remedy} A live {subject.kind} does not allow this change, so create it again."
    return remedy


def node_affinity_terms(pod: Field) -> list[Field]:
    affinity = pod["spec"]["affinity"]["nodeAffinity"]
    required = "requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms.*"
    preferred = "preferredDuringSchedulingIgnoredDuringExecution.*.preference"
    if not affinity.exists:
        return []
    terms = affinity.select(required) + affinity.select(preferred)
    return [expression for term in terms for expression in term.select("matchExpressions.*")]


def topology_keys(pod: Field) -> list[Field]:
    found = pod.select("spec.topologySpreadConstraints.*.topologyKey")
    for name in ("podAffinity", "podAntiAffinity"):
        affinity = pod["spec"]["affinity"][name]
        found += affinity.select("requiredDuringSchedulingIgnoredDuringExecution.*.topologyKey")
        found += affinity.select(
            "preferredDuringSchedulingIgnoredDuringExecution.*.podAffinityTerm.topologyKey"
        )
    return found


def rename_key(old: Field, new_key: str) -> bool:
    """False if the new key is there already with another value."""
    new = old.parent[new_key]
    if new.exists and new.value != old.value:
        return False
    old.remove() if new.exists else old.move_to(new)
    return True


def rename_role(draft: Field, selectors: list[Field], terms: list[Field]) -> bool:
    """To control-plane, in node selectors and affinity terms. False if `rename_key` fails."""
    is_clear = all(rename_key(draft.beside(each), CONTROL_PLANE_ROLE) for each in selectors)
    for key in terms:
        draft.beside(key).set(CONTROL_PLANE_ROLE)
    return is_clear
