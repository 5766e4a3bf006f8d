"""What pods depend on that RKE1 nodes have and RKE2 nodes lack."""

import re
from collections.abc import Iterator

from compat.catalog import Catalog
from compat.records import replace
from migrations.documents.values import pointer
from migrations.documents.yaml.parse import ParseError, parse
from migrations.kubernetes.placement import Uses, uses_of
from migrations.kubernetes.pods import CONTROL_PLANE_ROLE, POD_KINDS, RKE1_ROLE, pod_of, rename_role
from migrations.rule import Context, Effect, Fix, Problem, at, rule, words
from migrations.subjects import (
    CLUSTER_CONFIG,
    PLAIN_DOCUMENT,
    RANCHER_SETTINGS,
    Address,
    Field,
    Subject,
)

_RKE2 = "https://github.com/rancher/rke2-docs/tree/9477b7b1df1f"
_PLACE_NO_POD = (CLUSTER_CONFIG, RANCHER_SETTINGS, "Node", "CustomResourceDefinition")
"""`exit` translates the cluster config by itself."""
_SELECTS = re.compile("selector|affinity", re.IGNORECASE)


@rule(
    "controlplane-role",
    kinds=None,
    distributions=["rke2"],
    mentions=words("controlplane"),
    due=at(),
    versions="every RKE2 release",
    sources=["https://github.com/rancher/rke/tree/v1.6.2/services", _RKE2],
)
def controlplane_role(subject: Subject, context: Context) -> Iterator[Problem]:
    """RKE2 spells RKE1's node role controlplane as control-plane.

    A pod that selects the old label stays pending, one that avoids it lands on the servers, and one
    that tolerates only the old taint is kept off them. Node selectors, node affinity and
    tolerations are patched wherever they appear: in a workload, a custom resource or a chart's
    values. Any other mention is left to you.
    """
    if subject.kind in _PLACE_NO_POD or context.once(_has_old_role):
        return
    uses = uses_of(RKE1_ROLE, subject.root)
    yield from _role_problems(uses, context, is_pod=pod_of(subject, context) is not None)
    for field in uses.others:
        if not _is_checked_in_a_build(field, context):
            yield from _in_text(field, context)


def _role_problems(uses: Uses, context: Context, *, is_pod: bool = False) -> Iterator[Problem]:
    labels = uses.selectors + uses.terms
    untolerated = [
        key
        for key in uses.tolerations
        if key.parent.value | {"key": CONTROL_PLANE_ROLE} not in key.parent.parent.value
    ]
    if not (labels or untolerated):
        return
    first = (labels + untolerated)[0]
    draft = first.subject.root.draft()
    is_clear = rename_role(draft, uses.selectors, uses.terms)
    for key in untolerated:
        if context.cluster.exists:  # on the way out of RKE1, where the taints are ours to write
            draft.beside(key).set(CONTROL_PLANE_ROLE)
        else:
            draft.beside(key.parent.parent).append(key.parent.value | {"key": CONTROL_PLANE_ROLE})
    # These kinds are immutable once created, but the new cluster has none of them yet.
    is_fixed = first.subject.kind in ("Job", "Pod", "PersistentVolume")
    effect: Effect = "recreate" if is_fixed else "restart"
    if is_pod:
        said = f"This pod {'is placed by' if labels else 'tolerates'}"
    else:
        said = f"These settings {'select nodes by' if labels else 'tolerate'}"
    yield Problem(
        first,
        "blocker" if labels else "warning",
        f"{said} {RKE1_ROLE}, which is RKE1's name for the role.",
        f"Use {CONTROL_PLANE_ROLE}.",
        Fix("Follow the role to control-plane", effect, [draft]) if is_clear else None,
    )


def _in_text(field: Field, context: Context) -> Iterator[Problem]:
    """YAML in a string is patched inside it: a guard on the whole would repeat its secrets."""
    documents = _documents_in(field)
    has_others = documents is None
    for document in documents or ():
        if document.address in context.once(_addresses):  # it is checked separately
            continue
        uses = uses_of(RKE1_ROLE, document.root)
        has_others = has_others or bool(uses.others)
        for problem in _role_problems(uses, context):
            # The editor goes one string deep.
            fix = None if field.subject.address.within else problem.fix
            yield replace(problem, at=field, fix=fix, topic=f"text {document.address.within}")
    if has_others:
        around = f"{field} {field.text} {field.parent['name'].text} {field.parent['path'].text}"
        yield Problem(
            field,
            "blocker" if _SELECTS.search(around) and field.value is not None else "warning",
            f"This names {RKE1_ROLE}, which RKE2's nodes have neither as a label nor as a taint.",
            f"If it decides where pods run, change it by hand to {CONTROL_PLANE_ROLE}.",
            topic="mention",
        )


def _documents_in(field: Field) -> list[Subject] | None:
    """None unless it is a text that holds only YAML mappings and lists."""
    try:
        values = [document.value for document in parse(field.text)]
    except ParseError:
        return None
    if "controlplane" in field.key or not all(isinstance(v, dict | list | None) for v in values):
        return None
    home = field.subject.address
    where = pointer((*home.item, *field.path))
    return [
        Subject(Address(home.file, home.document, (where, index)), PLAIN_DOCUMENT, value)
        for index, value in enumerate(values)
    ]


def _addresses(context: Context) -> set[Address]:
    return {each.address.outer for each in context.of_kind(*context.subjects)}


def _is_checked_in_a_build(field: Field, context: Context) -> bool:
    """Whether it is a Kustomize patch for an object that is here, and so is seen in that."""
    target = field.parent["target"]
    aimed_at = context.named(target["kind"].text, target["name"].text)
    return field.key == "patch" and any(map(context.overlays.patch_for, aimed_at))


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
    distributions=["rke2"],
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
    pod = pod_of(subject, context)
    for path in pod.select("spec.volumes.*.hostPath.path") if pod else ():
        if found := context.catalog.rke2_mapping.host_path(path.text):
            known, fact = found
            remedy = f"On RKE2 the path is {fact.now}." if fact.now else "RKE2 keeps nothing there."
            yield Problem(
                path,
                "warning",
                f"This pod mounts {path.text}, {'which' if path.text == known else f'and {known}'} "
                f"holds {fact.holds}.",
                f"{remedy} Check what the pod reads.",
            )


def _switch_words(catalog: Catalog) -> list[str]:
    return [name.partition(".")[0] for name in catalog.rke2_mapping.chart_switches]


@rule(
    "rke1-chart-value",
    kinds=None,
    distributions=["rke2"],
    mentions=_switch_words,
    due=at(),
    versions="every RKE2 release",
    sources=[
        "https://github.com/rancher/charts/blob/96f5d9feba28/charts/rancher-monitoring/"
        "102.0.0+up40.1.2/values.yaml",
        "https://github.com/rancher/rancher-docs/blob/2c4d65922943/docs/integrations-in-rancher/"
        "logging/logging-helm-chart-options.md",
    ],
)
def rke1_chart_value(subject: Subject, context: Context) -> Iterator[Problem]:
    """A chart's values turn on what works only on RKE1.

    rancher-monitoring and rancher-logging have a switch for each distribution, such as rkeEtcd and
    rke2Etcd. The RKE1 switches rely on RKE1's node labels, certificates and log files, so on RKE2
    the metrics or logs go missing. The settings under a switch may not fit its counterpart, so
    there is no patch.
    """
    if subject.kind in _PLACE_NO_POD:
        return
    switches = context.catalog.rke2_mapping.chart_switches
    for field, path in _turned_on(subject.root, "", context):
        for old in (each for each in switches if f".{path}".endswith(f".{each}.enabled")):
            yield Problem(
                field,
                "warning",
                f"{old} is turned on, and is made for RKE1's nodes. On RKE2, the metrics or logs "
                "that it collects can go missing.",
                f"Set {old}.enabled to false, and {switches[old]}.enabled to true.",
                topic=old,
            )


def _turned_on(field: Field, path: str, context: Context) -> Iterator[tuple[Field, str]]:
    """Each true value with its dotted path, also as a Helm parameter and in YAML in a string."""
    if field.text.lower() == "true":
        name = field.parent["name"].text if field.path[-1:] == ("value",) else ""
        yield field, name or path
    elif "enabled" in field.text:
        for document in _documents_in(field) or ():
            if document.address not in context.once(_addresses):  # or it is checked separately
                yield from ((field, inner) for _, inner in _turned_on(document.root, "", context))
    for child in field.entries() or field.items():
        yield from _turned_on(child, f"{path}.{child.key}", context)
