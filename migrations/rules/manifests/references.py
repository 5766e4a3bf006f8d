"""Objects that refer to a removed API without using it themselves."""

from collections.abc import Iterator
from typing import NamedTuple

from compat.apis import group_of
from compat.versions import Version
from migrations.kubernetes.conversion import GUIDE, removals, served_from, successor
from migrations.rule import ANY_VERSION, ByKind, Context, Fix, Problem, of_kinds, rule, words
from migrations.subjects import CLUSTER_CONFIG, Field, Subject
from migrations.wording import listed

_OLD_GROUP = "extensions"


def _referring(subjects: ByKind, context: Context) -> list[Subject]:
    kinds = {each.kind for each in context.catalog.manifests.references}
    overlaid = context.overlays.additions
    return [
        each
        for each in of_kinds(subjects, subjects)
        if each.kind in kinds or "ownerReferences" in each.metadata or each in overlaid
    ]


@rule(
    "object-reference",
    kinds=None,
    among=_referring,
    due=removals,
    versions="the minor version that removes the API",
    sources=["https://github.com/kubernetes-sigs/metrics-server/issues/389", GUIDE],
)
def object_reference(subject: Subject, context: Context) -> Iterator[Problem]:
    """A reference names an object by an API that is removed.

    The API server does not check references, so the object is accepted and its controller then
    cannot find the target. This covers ownerReferences, scaleTargetRef and similar fields.
    """
    catalog = context.catalog
    paths = [each.path for each in catalog.manifests.references if each.kind == subject.kind]
    stale: dict[tuple[str, str], list[Field]] = {}
    for path in (*paths, "metadata.ownerReferences.*"):
        for reference in subject.root.select(path):
            named = reference["apiVersion"].text, reference["kind"].text
            if (api := catalog.api(*named)) and api.is_removed(context.minor):
                stale.setdefault(named, []).append(reference)
    for (old, kind), references in stale.items():
        yield _repoint(references, old, kind, context)


def _repoint(references: list[Field], old: str, kind: str, context: Context) -> Problem:
    first, api = references[0], context.catalog.api(old, kind)
    assert api
    place = next(part for part in reversed(first.path) if isinstance(part, str))
    message = f"{place} names {old} {kind}, which is removed in {api.removed}."
    new = successor(old, kind, context)
    if new is None:
        return Problem(first, "warning", message, "Remove the reference.")
    draft = first.draft()
    for reference in references:
        draft.beside(reference)["apiVersion"].set(new)
    # An autoscaler finds its target by group and kind, whatever version is named.
    is_found = place == "scaleTargetRef" and group_of(new) == group_of(old)
    fix = Fix(f"Refer to {new}", "none", [draft], served_from(new, kind, context))
    return Problem(first, "warning" if is_found else "blocker", message, f"Use {new}.", fix, old)


class _Moved(NamedTuple):
    group: str
    minor: Version


def _moved_resources(context: Context) -> dict[str, _Moved]:
    """The resources that have left the old group by now, and where each has gone."""
    catalog, moved = context.catalog, {}
    for lineage in catalog.manifests.lineages:
        for kind, resource in zip(lineage.kinds, lineage.resources, strict=False):
            api = catalog.api(lineage.versions[0], kind)
            successors = catalog.successors(lineage.versions[0], kind, context.minor)
            if api and api.removed and api.is_removed(context.minor) and successors:
                moved[resource] = _Moved(group_of(successors[0]), api.removed)
    return moved


def _left_behind(entry: Field, moved: dict[str, _Moved]) -> dict[str, list[str]]:
    """By new group, the resources of a rule that it names only in the old one."""
    found: dict[str, list[str]] = {}
    groups = entry["apiGroups"].words() or [entry["group"].text]
    if _OLD_GROUP not in groups or "*" in groups:
        return found
    names = entry["resources"].words()
    if not names and entry["group"].exists:  # in an audit policy, none means all
        names = ["*"]
    known = [name for resource in moved for name in _with_subresources(resource)]
    names = known if "*" in names else [n for each in names for n in _expanded(each, known)]
    for name in names:
        if (move := moved.get(name.partition("/")[0])) and move.group not in groups:
            found.setdefault(move.group, []).append(name)
    return found


def _expanded(name: str, known: list[str]) -> list[str]:
    """`*/scale` stands for that subresource of every resource."""
    return [each for each in known if each.endswith(name[1:])] if name.startswith("*/") else [name]


def _with_subresources(resource: str) -> list[str]:
    scale = [f"{resource}/scale"] if resource in ("deployments", "replicasets") else []
    has_status = resource not in ("networkpolicies", "podsecuritypolicies")
    return [resource, *scale, *([f"{resource}/status"] if has_status else [])]


@rule(
    "rbac-group",
    kinds=["Role", "ClusterRole"],
    mentions=words(_OLD_GROUP),
    due=removals,
    versions="1.16; 1.22 for ingresses",
    sources=[GUIDE],
)
def rbac_group(subject: Subject, context: Context) -> Iterator[Problem]:
    """A role grants a resource only in its old API group.

    Clients with this role are denied once they use the new group. The patch grants the same verbs
    on the same resources there, and nothing else.
    """
    if not subject.api_version.startswith("rbac.authorization.k8s.io/"):
        return
    moved, draft = context.once(_moved_resources), subject["rules"].draft()
    lacking: dict[str, str] = {}
    first = None
    for entry in draft.items():
        for group, resources in _left_behind(entry, moved).items():
            missing = [name for name in resources if not _is_granted(draft, entry, group, name)]
            if not missing:
                continue
            first = first or entry["apiGroups"]
            lacking |= {name.partition("/")[0]: group for name in missing}
            if entry["resources"].words() == resources:
                entry["apiGroups"].append(group)
            else:  # adding the group to this rule could grant more than it did
                draft.append(entry.value | {"apiGroups": [group], "resources": missing})
    if first:
        groups = listed(dict.fromkeys(lacking.values()))
        since = max(moved[name].minor for name in lacking)
        yield Problem(
            first,
            "warning",
            f"This role grants {listed(sorted(lacking))} only in the API group {_OLD_GROUP}, where "
            f"that is no longer served from {since}.",
            f"Grant the same in {groups}.",
            Fix(f"Grant the same in {groups}", "none", [draft], ANY_VERSION),
            topic=since.text,
        )


def _is_granted(rules: Field, wanted: Field, group: str, resource: str) -> bool:
    names = set(wanted["resourceNames"].words())
    spellings = resource, "*", "*/" + resource.partition("/")[2]
    verbs: set[str] = set()
    for entry in rules.items():
        if entry["apiGroups"].has_any(group, "*") and entry["resources"].has_any(*spellings):
            own_names = set(entry["resourceNames"].words())
            if not own_names or (names and names <= own_names):
                verbs.update(entry["verbs"].words())
    return "*" in verbs or verbs.issuperset(wanted["verbs"].words())


@rule(
    "request-matcher",
    kinds=[
        "MutatingWebhookConfiguration",
        "ValidatingWebhookConfiguration",
        "Policy",
        CLUSTER_CONFIG,
    ],
    due=removals,
    versions="1.16; 1.22 for ingresses",
    sources=[GUIDE],
)
def request_matcher(subject: Subject, context: Context) -> Iterator[Problem]:
    """A webhook or an audit rule watches a resource only under an API that is gone.

    No request matches it any more, so those requests are no longer checked or logged. There is no
    patch, because a webhook may not understand the new version's objects.
    """
    moved, root = context.once(_moved_resources), subject.root
    if subject.kind == CLUSTER_CONFIG:
        root = context.cluster["services.kube-api.audit_log.configuration.policy"]
    sets = [rule["resources"] for rule in root["rules"].items()] + root.select("webhooks.*.rules")
    for entries in sets:
        for entry in entries.items():
            for group, left in _left_behind(entry, moved).items():
                if names := [name for name in left if not _is_watched(entries, group, name)]:
                    resources = listed(dict.fromkeys(name.partition("/")[0] for name in names))
                    message = f"This rule matches {resources} only in the group {_OLD_GROUP}."
                    remedy = f"Add the API group {group}, or the rule misses those requests."
                    yield Problem(entry, "warning", message, remedy, topic=resources)
            if versions := _only_removed_versions(entry, entries, context):
                message = f"This rule matches only {listed(versions)}, which is no longer served."
                remedy = "Add the current version, once the webhook understands it."
                yield Problem(entry["apiVersions"], "warning", message, remedy)


def _is_watched(entries: Field, group: str, resource: str) -> bool:
    return any(
        {group, "*"} & {*entry["apiGroups"].words(), entry["group"].text}
        and {resource, "*", "*/*"} & {*(entry["resources"].words() or ["*"])}
        for entry in entries.items()
    )


def _only_removed_versions(entry: Field, entries: Field, context: Context) -> list[str]:
    def versions(rule: Field) -> list[str]:
        groups = [group for group in rule["apiGroups"].words() if group != _OLD_GROUP]
        return [f"{group}/{version}" for group in groups for version in rule["apiVersions"].words()]

    alike = [
        other
        for other in entries.items()
        if all({*entry[key].words()} <= {*other[key].words()} for key in ("apiGroups", "resources"))
    ]
    names = [name for other in alike for name in versions(other)]
    return versions(entry) if all(context.catalog.is_gone(n, context.minor) for n in names) else []
