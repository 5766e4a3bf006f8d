"""Custom resources, and references to them, that use an API their add-on does not serve."""

from collections.abc import Iterator
from functools import partial

from compat.addon_apis import conversions, origins, owner_of, served_apis
from compat.apis import group_of
from migrations.custom_apis import Unserved, unserved
from migrations.custom_fields import carry_over
from migrations.rule import ByKind, Context, Fix, Problem, at, of_kinds, rule
from migrations.subjects import KUSTOMIZATION_FILE, Field, Subject
from migrations.wording import listed

_ADDONS = sorted(origins(), key=lambda name: name != "flux")  # the examples are of the first
_VERSIONING = (
    "https://github.com/kubernetes/website/blob/main/content/en/docs/tasks/extend-kubernetes/"
    "custom-resources/custom-resource-definition-versioning.md"
)
_CRD = "CustomResourceDefinition"


def _installed(context: Context) -> list[str]:
    return [name for name in _ADDONS if context.deployed(name)]


def _own_kinds(context: Context) -> list[str]:
    keys = (key for name in _installed(context) for key in served_apis()[name].apis)
    return sorted({key.split()[1] for key in keys})


def _works_from(gap: Unserved, context: Context) -> str | None:
    """This does not depend on Kubernetes: an API that the add-on already serves works today."""
    return context.before.kubernetes.line.text if gap.is_early else None


_rule = partial(
    rule,
    kinds=None,
    due=at(),
    components=_ADDONS,
    prepares=True,
    versions="the release of the add-on that stops serving the API",
    sources=[_VERSIONING],
)


@_rule(
    "custom-resource-api",
    among=lambda subjects, context: of_kinds(subjects, context.once(_own_kinds)),
)
def custom_resource_api(subject: Subject, context: Context) -> Iterator[Problem]:
    """A custom resource is on an API version that its add-on does not serve.

    The API server rejects it, which can block everything applied with it. The patch converts it if
    the two schemas and the upstream notes allow only one result. It is rolled out before the
    upgrade if the old release serves the new version too.
    """
    old, place = subject.api_version, subject["apiVersion"]
    if (gap := unserved(old, subject.kind, context)) is None or _is_covered(subject, gap, context):
        return
    guide = conversions().guide(group_of(old), subject.kind)
    message, remedy, severity, fix = gap.message, gap.remedy, gap.severity, None
    if context.overlays.is_fragment(subject):
        severity = "warning"  # a patch that has a target is applied whatever its apiVersion
        remedy += " This is a Kustomize patch, so change it together with what it patches."
    elif (new := gap.successor) and not context.is_partial(subject):
        draft = subject.root.draft()
        draft["apiVersion"].set(new)
        if obstacles := carry_over(draft, gap.api.successors[new], guide):
            message += f" It cannot be converted as it is: {listed(obstacles)}."
            remedy = f"Fix those fields and refresh the plan, or convert it to {new} by hand."
        else:
            is_other = group_of(new) != group_of(old)
            works_from = _works_from(gap, context)
            fix = Fix(f"Convert to {new}", "recreate" if is_other else "none", [draft], works_from)
    if guide and gap.has_ended:
        is_bundled = all(each.is_bundled for each in context.deployed(gap.addon))
        remedy = " ".join(filter(None, [remedy, guide.setup * (not is_bundled), guide.advice]))
    sources = (*gap.sources, *(guide.sources if guide else ()))
    yield Problem(place, severity, message, remedy, fix, old, sources)


def _is_covered(subject: Subject, gap: Unserved, context: Context) -> bool:
    if gap.has_ended:
        return gap.addon == "cert-manager"  # whose conversions are rules of their own
    return (subject.api_version, subject.kind) in context.once(_defined)


def _defined(context: Context) -> set[tuple[str, str]]:
    """The APIs that the CRDs in the files serve. They may be newer than the add-on itself."""
    return {
        (f"{crd['spec']['group'].text}/{each['name'].text}", crd["spec"]["names"]["kind"].text)
        for crd in context.of_kind(_CRD)
        for each in crd["spec"]["versions"].items()
        if each["served"].value
    }


def _ended(context: Context) -> list[str]:
    """The apiVersions in which some kind is no longer served."""
    keys = (key.split() for name in _installed(context) for key in served_apis()[name].apis)
    gaps = ((old, unserved(old, kind, context)) for old, kind in keys)
    return sorted({old for old, gap in gaps if gap and gap.has_ended})


def _referring(subjects: ByKind, context: Context) -> list[Subject]:
    if not (ended := context.once(_ended)):
        return []
    overlaid, groups = context.overlays.additions, {group_of(each) for each in ended}
    return [
        each
        for each in of_kinds(subjects, (kind for kind in subjects if kind != _CRD))
        if each.may_mention(groups if each.kind in context.deployer_kinds else ended)
        or each in overlaid
    ]


@_rule("custom-resource-reference", among=_referring)
def custom_resource_reference(subject: Subject, context: Context) -> Iterator[Problem]:
    """An object refers to a custom resource by an API version that its add-on no longer serves.

    The API server does not check references, so nothing fails until a controller follows one.
    Flux's own references are patched. You have to change embedded objects, as in a chart's values,
    and Kustomize targets that match nothing in the repository.
    """
    yield from _idle_targets(subject, context)
    if subject.kind == KUSTOMIZATION_FILE or subject.api_version.startswith("kustomize.config."):
        return
    ours = conversions().references if owner_of(subject.api_version) else ()
    known = {
        field.path: each.needs_version
        for each in ours
        if each.kind == subject.kind
        for field in subject.root.select(each.path)
    }
    stale: dict[tuple[str, str], list[Field]] = {}
    for field in _references(subject.root) if subject.may_mention(context.once(_ended)) else ():
        old, kind = field["apiVersion"].text, field["kind"].text
        if (gap := unserved(old, kind, context)) is None or not gap.has_ended:
            continue
        if field.path in known and gap.successor and group_of(gap.successor) == group_of(old):
            stale.setdefault((old, kind), []).append(field)
        else:
            yield _by_hand(field, gap)
    for (old, kind), fields in stale.items():
        gap, draft = unserved(old, kind, context), subject.root.draft()
        assert gap
        for field in fields:
            draft.beside(field)["apiVersion"].set(gap.successor)
        yield Problem(
            fields[0]["apiVersion"],
            gap.severity if any(known[each.path] for each in fields) else "warning",
            f"{gap.message} {fields[0]} still refers to it.",
            gap.remedy,
            Fix(f"Refer to {gap.successor}", "none", [draft], _works_from(gap, context)),
            f"{old} {kind}",
            gap.sources,
        )


def _references(field: Field) -> Iterator[Field]:
    """Each mapping with an apiVersion and a kind. Patches follow the objects that they patch."""
    for inner in field.entries() or field.items():
        if isinstance(inner.value, dict | list) and not _is_skipped(inner):
            yield from [inner] * bool(inner["apiVersion"].text and inner["kind"].text)
            yield from _references(inner)


def _is_skipped(field: Field) -> bool:
    return field.key.startswith("patches") or field.path in (("status",), ("metadata",))


def _by_hand(field: Field, gap: Unserved) -> Problem:
    is_object = field["metadata"].exists
    return Problem(
        field["apiVersion"],
        gap.severity if is_object else "warning",
        f"{gap.message} {field} {'holds such an object' if is_object else 'still refers to it'}.",
        gap.remedy + " Check its fields against that version." * (is_object and bool(gap.choices)),
        topic=field["apiVersion"].text,
        sources=gap.sources,
    )


def _idle_targets(subject: Subject, context: Context) -> Iterator[Problem]:
    if subject.kind not in context.deployer_kinds:
        return
    for target, group, version, kind in context.overlays.idle_targets(subject):
        if (gap := unserved(f"{group}/{version}", kind, context)) and gap.has_ended:
            yield Problem(
                target,
                "warning",
                f"{gap.message} This target matches only that API. Kustomize silently skips a "
                "patch that matches nothing.",
                "When the patched object moves to the new API, update the target and the paths.",
                topic="target",
                sources=gap.sources,
            )
