"""What a pod counts on that an RKE1 node has, and an RKE2 node has not."""

from collections.abc import Iterator

from compat.graph import Distribution
from migrations.kubernetes.pods import (
    CONTROL_PLANE_ROLE,
    POD_KINDS,
    RKE1_ROLE,
    node_affinity_terms,
    pod_of,
    rename_label,
)
from migrations.rule import ByKind, Context, Effect, Fix, Problem, at, of_kinds, rule, words
from migrations.subjects import Subject

_RKE2 = "https://github.com/rancher/rke2-docs/tree/9477b7b1df1f"


def _pods_on_rke2(subjects: ByKind, context: Context) -> list[Subject]:
    return of_kinds(subjects, POD_KINDS) if context.distribution is Distribution.RKE2 else []


@rule(
    "controlplane-role",
    kinds=POD_KINDS,
    among=_pods_on_rke2,
    mentions=words(RKE1_ROLE),
    due=at(),
    versions="every RKE2 release",
    sources=["https://github.com/rancher/rke/tree/v1.6.2/services", _RKE2],
)
def controlplane_role(subject: Subject, context: Context) -> Iterator[Problem]:
    """RKE2 spells RKE1's node role controlplane as control-plane.

    A pod that selects the old label stays pending, one that avoids it lands on the servers, and
    one that tolerates only the old taint is kept off them.
    """
    pod = pod_of(subject, context)
    if pod is None or context.distribution is not Distribution.RKE2 or context.once(_has_old_role):
        return
    selector, tolerations = pod["spec"]["nodeSelector"][RKE1_ROLE], pod["spec"]["tolerations"]
    terms = [term["key"] for term in node_affinity_terms(pod) if term["key"].text == RKE1_ROLE]
    untolerated = [
        each["key"]
        for each in tolerations.items()
        if each["key"].text == RKE1_ROLE
        and each.value | {"key": CONTROL_PLANE_ROLE} not in tolerations.value
    ]
    labels = [selector] * selector.exists + terms
    if not (labels or untolerated):
        return
    draft = pod.draft()
    is_clear = rename_label(draft, selector, terms, CONTROL_PLANE_ROLE)
    for key in untolerated:
        if context.cluster.exists:  # on the way out of RKE1, where the taints are ours to write
            draft.beside(key).set(CONTROL_PLANE_ROLE)
        else:
            draft.beside(tolerations).append(key.parent.value | {"key": CONTROL_PLANE_ROLE})
    # A live Job or Pod cannot be changed so, but the new cluster has none of them yet.
    effect: Effect = "recreate" if subject.kind in ("Job", "Pod") else "restart"
    yield Problem(
        (labels + untolerated)[0],
        "blocker" if labels else "warning",
        f"This pod {'is placed by' if labels else 'tolerates'} {RKE1_ROLE}, which is RKE1's.",
        f"Use {CONTROL_PLANE_ROLE}.",
        Fix("Follow the role to control-plane", effect, [draft]) if is_clear else None,
    )


def _has_old_role(context: Context) -> bool:
    """Someone may have given the RKE2 nodes the old label too."""
    return any(
        node["metadata"]["labels"][RKE1_ROLE].exists
        and "+rke2" in node["status"]["nodeInfo"]["kubeletVersion"].text
        for node in context.of_kind("Node")
    )


@rule(
    "rke1-host-path",
    kinds=POD_KINDS,
    among=_pods_on_rke2,
    mentions=words("hostPath"),
    due=at(),
    versions="every RKE2 release",
    sources=["https://github.com/rancher/rke/tree/v1.6.2/cluster", _RKE2],
)
def rke1_host_path(subject: Subject, context: Context) -> Iterator[Problem]:
    """A pod mounts a path that RKE1 or Docker keeps on its nodes.

    RKE2 lays out its files differently, names included, so there is no patch. The pod may well
    start, and find an empty directory.
    """
    pod = pod_of(subject, context) if context.distribution is Distribution.RKE2 else None
    for path in pod.select("spec.volumes.*.hostPath.path") if pod else ():
        if found := context.catalog.rke2_mapping.host_path(path.text):
            known, fact = found
            remedy = (
                f"RKE2's place for that is {fact.now}." if fact.now else "RKE2 keeps nothing there."
            )
            yield Problem(
                path,
                "warning",
                f"This pod mounts {path.text}, {'which' if path.text == known else f'and {known}'} "
                f"holds {fact.holds}.",
                f"{remedy} Check what the pod reads.",
            )
