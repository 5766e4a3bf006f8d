"""Node labels that pods are scheduled by."""

from collections.abc import Iterator

from compat.apis import NodeLabel
from migrations.kubernetes.pods import (
    CONTROL_PLANE_ROLE,
    POD_KINDS,
    RKE1_ROLE,
    node_affinity_terms,
    pod_of,
    rename_key,
    rename_role,
    template_fix,
    topology_keys,
    with_recreation,
)
from migrations.rule import Context, Problem, at, rule, words
from migrations.subjects import Field, Subject

_MASTER = "node-role.kubernetes.io/master"


@rule(
    "beta-node-label",
    kinds=[*POD_KINDS, "StorageClass", "PersistentVolume"],
    mentions=lambda catalog: {key.partition("/")[0] for key in catalog.manifests.node_labels},
    due=lambda catalog: (label.since for label in catalog.manifests.node_labels.values()),
    versions="1.14 for os and arch; 1.17 for zone, region and instance-type",
    sources=["https://github.com/kubernetes/api/blob/v0.36.0/core/v1/well_known_labels.go"],
)
def beta_node_label(subject: Subject, context: Context) -> Iterator[Problem]:
    """Scheduling relies on a deprecated beta label of the nodes.

    Every kubelet sets os and arch under both names. The zone, region and instance type come from a
    cloud provider or from you, so they are patched only where nothing suggests that the nodes lack
    the new label.
    """
    pod = pod_of(subject, context)
    keys = [term["key"] for term in node_affinity_terms(pod)] + topology_keys(pod) if pod else []
    keys += subject.root.select("allowedTopologies.*.matchLabelExpressions.*.key")
    keys += subject.root.select(
        "spec.nodeAffinity.required.nodeSelectorTerms.*.matchExpressions.*.key"
    )
    selectors = pod["spec"]["nodeSelector"].entries() if pod else []
    for old, label in context.catalog.manifests.node_labels.items():
        named = [key for key in keys if key.text == old]
        selected = [entry for entry in selectors if entry.key == old]
        if (named or selected) and context.minor >= label.since:
            yield _relabel(old, label, selected, named, context)


def _relabel(
    old: str, label: NodeLabel, selected: list[Field], named: list[Field], context: Context
) -> Problem:
    first, new = (selected + named)[0], label.successor
    message, remedy = f"The node label {old} is deprecated from {label.since}.", f"Use {new}."
    carried = _nodes_carry(old, new, context) if label.from_cloud else True
    if first.subject.kind not in POD_KINDS:
        return Problem(first, "note", message, f"Use {new} when you next create it.", topic=old)
    if carried is False:
        remedy = f"The nodes do not seem to have {new}. Label them first, then use that label."
        return Problem(first, "warning", message, remedy, topic=old)
    draft = first.draft()
    for key in named:
        draft.beside(key).set(new)
    fix = None
    spreads = _spreads(draft, context)
    if len(set(spreads)) < len(spreads):
        remedy = f"The pods are spread by {new} as well, so merge the two constraints."
    elif all(rename_key(draft.beside(entry), new) for entry in selected):
        doubt = f"The patch selects the label {new}, but the files do not show that nodes have it."
        check = Problem(first, "warning", doubt, f"Check: `kubectl get nodes -L {new}`.", topic=new)
        fix = template_fix(f"Use {new}", draft, label.since.text, [] if carried else [check])
    return Problem(first, "warning", message, with_recreation(remedy, first.subject), fix, old)


def _spreads(draft: Field, context: Context) -> list[tuple[str, str]]:
    """The fields that have to be unique among a pod's spread constraints."""
    pod = pod_of(draft.subject, context)
    constraints = draft.beside(pod).select("spec.topologySpreadConstraints.*") if pod else []
    return [(each["topologyKey"].text, each["whenUnsatisfiable"].text) for each in constraints]


def _nodes_carry(old: str, new: str, context: Context) -> bool | None:
    """Whether the nodes have the new label wherever they have the old. None if nothing shows."""
    config = context.cluster
    labelled = [node["metadata"]["labels"] for node in context.of_kind("Node")]
    if context.before.kubernetes.line < context.catalog.manifests.node_labels[old].since:
        labelled = []  # today's nodes cannot have it yet
    labelled += config.subject.root.select("nodes.*.labels")
    if with_old := [labels for labels in labelled if labels[old].exists]:
        return all(labels[new].exists for labels in with_old)
    if any(labels[new].exists for labels in labelled):
        return True
    return False if config.exists and not config["cloud_provider.name"].text else None


@rule(
    "master-role",
    kinds=POD_KINDS,
    mentions=words(_MASTER),
    due=at("1.24"),
    versions="1.24, under kubeadm",
    sources=[
        "https://github.com/dell/csm/issues/319",
        "https://github.com/kubernetes/enhancements/tree/master/keps/sig-cluster-lifecycle/kubeadm/2067-rename-master-label-taint",
    ],
)
def master_role(subject: Subject, context: Context) -> Iterator[Problem]:
    """kubeadm renames the master role of its nodes to control-plane.

    At 1.24 it takes the old label away and adds a taint with the new name. RKE has a label of its
    own, controlplane, and K3s and RKE2 are not kubeadm, so their clusters are left alone.
    """
    pod = pod_of(subject, context)
    if pod is None or not context.reaches("1.24"):
        return
    selector = pod["spec"]["nodeSelector"][_MASTER]
    keys = [term["key"] for term in node_affinity_terms(pod)]
    # A requirement, or a preference, that names both roles has been written for the change.
    is_ready = {_is_required(key) for key in keys if key.text == CONTROL_PLANE_ROLE}
    terms = [key for key in keys if key.text == _MASTER and _is_required(key) not in is_ready]
    tolerations = pod["spec"]["tolerations"]
    has_new = any(
        each["key"].text in ("", CONTROL_PLANE_ROLE) and each["effect"].text in ("", "NoSchedule")
        for each in tolerations.items()
    )
    untolerated = [
        each
        for each in ([] if has_new else tolerations.items())
        if each["key"].text == _MASTER and each["effect"].text in ("", "NoSchedule")
    ]
    selectors = [selector] if selector.exists else []
    labels = selectors + terms
    if not (labels or untolerated) or selector.text == "true" or not _may_be_kubeadm(context):
        return
    draft = pod.draft()
    is_clear = rename_role(draft, selectors, terms)
    for toleration in untolerated:
        draft.beside(tolerations).append(toleration.value | {"key": CONTROL_PLANE_ROLE})
    if labels:
        message = f"This pod is placed by the label {_MASTER}, which kubeadm removes at 1.24."
    else:
        message = f"This pod tolerates only {_MASTER}, and kubeadm adds another taint at 1.24."
    remedy = with_recreation(f"Select {CONTROL_PLANE_ROLE}, and tolerate both taints.", subject)
    fix = template_fix("Follow the role to control-plane", draft, "1.23") if is_clear else None
    yield Problem(
        (labels + untolerated)[0], "blocker" if labels else "warning", message, remedy, fix
    )


def _is_required(term: Field) -> bool:
    return "nodeSelectorTerms" in term.path


def _may_be_kubeadm(context: Context) -> bool:
    nodes = context.of_kind("Node")
    versions = [node["status"]["nodeInfo"]["kubeletVersion"].text for node in nodes]
    is_other = any(
        name in text
        for text in (*versions, context.before.kubernetes.text)
        for name in ("+k3s", "+rke2")
    )
    is_rke = any(n["metadata"]["labels"][RKE1_ROLE].exists for n in nodes)
    return context.distribution == "kubernetes" and not is_other and not is_rke
