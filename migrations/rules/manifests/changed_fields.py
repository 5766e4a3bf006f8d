"""The one rule behind the `fields` of field-changes.yaml."""

from collections.abc import Iterator
from functools import cache

from compat.apis import group_of
from compat.field_changes import POD, FieldChange, Outcome, field_changes
from compat.hazards import Severity
from migrations.changed_values import is_affected, is_ambiguous_address, is_gated_off, matches
from migrations.field_paths import keys_of, select
from migrations.kubernetes.pods import POD_KINDS, template_fix, template_of
from migrations.rule import ByKind, Context, Fix, Problem, rule
from migrations.subjects import CLUSTER_CONFIG, Field, Subject

_OUTCOMES: dict[Outcome, tuple[Severity, str]] = {
    "removed": (
        "blocker",
        "Kubernetes {since} removes {the}{field}, so the manifest fails validation.",
    ),
    "refused": ("blocker", "From {since}, Kubernetes refuses this {field}."),
    "refused-if-new": (
        "warning",
        "From {since}, a {kind} with this {field} cannot be created, as on a restore.",
    ),
    "ignored": ("blocker", "From {since}, Kubernetes ignores {the}{field}."),
    "deprecated": ("note", "From {since}, this {field} is deprecated. It still works."),
    "differs": ("note", "Kubernetes {since} changes what this {field} does."),
}
_EMBEDDED = {"EncryptionConfiguration": "services.kube-api.secrets_encryption_config.custom_config"}
"""The configuration files that RKE writes from a part of cluster.yml."""


@cache
def _changes_of(kind: str) -> list[FieldChange]:
    names = {kind, POD} if kind in POD_KINDS else {kind}
    return [each for each in field_changes().fields if not each.kinds or names & set(each.kinds)]


def _words(context: Context, kind: str) -> set[str]:
    """The longest key of each path, as the one that the fewest objects hold."""
    return {
        max(keys_of(start) + keys_of(path), key=len)
        for change in _changes_of(kind)
        if _is_in_force(change, context)
        for start in change.within
        for path in change.paths
    }


def _among(subjects: ByKind, context: Context) -> list[Subject]:
    found, additions = list(subjects.get(CLUSTER_CONFIG, ())), context.overlays.additions
    for kind, objects in subjects.items():
        if objects and objects[0].is_object and (words := _words(context, kind)):
            found += [each for each in objects if each.may_mention(words) or each in additions]
    return found


def _is_in_force(change: FieldChange, context: Context) -> bool:
    # A cluster that is past a change of behaviour already lives with it.
    if change.outcome == "differs":
        return context.crosses(change.since.text)
    return context.minor >= change.since


@rule(
    "changed-field",
    kinds=None,
    among=_among,
    due=lambda _: (change.since for change in field_changes().fields),
    versions="1.16 to 1.37, by field",
    sources=["https://github.com/kubernetes/sig-release/tree/e8dfc80571dc/releases"],
)
def changed_field(subject: Subject, context: Context) -> Iterator[Problem]:
    """A field or annotation is removed, ignored or deprecated, or its value is refused.

    The apiVersion stays the same, so nothing else shows it. There is a patch only where another
    field or value does exactly the same.
    """
    for change, root in _candidates(subject, context):
        if not _is_in_force(change, context):
            continue
        for start in (each for path in change.within for each in select(root, path)):
            fields = (each for path in change.paths for each in select(start, path))
            for field in fields:
                if _holds(change, start, field) and not is_gated_off(change, context):
                    yield _problem(change, start, field, context)


def _candidates(subject: Subject, context: Context) -> Iterator[tuple[FieldChange, Field]]:
    """Each change that concerns the subject, and where its paths start."""
    if subject.kind == CLUSTER_CONFIG:
        for kind, key in _EMBEDDED.items():
            yield from ((each, context.cluster[key]) for each in _changes_of(kind) if each.group)
        return
    is_built_in = context.catalog.api(subject.api_version, subject.kind) is not None
    for change in _changes_of(subject.kind):
        if change.group == group_of(subject.api_version) if change.group else is_built_in:
            yield change, template_of(subject) if POD in change.kinds else subject.root


def _holds(change: FieldChange, start: Field, field: Field) -> bool:
    def has(path: str, pattern: str) -> bool:
        found = select(start, path)
        return any(each.value is not None and matches(pattern, each.text) for each in found)

    if field.value is None and change.outcome != "removed":  # an unknown key fails even so
        return False
    others = select(start, change.unless_same_as) if change.unless_same_as else []
    return (
        is_affected(change, field.text)
        and (not change.is_ambiguous_address or is_ambiguous_address(field.text))
        and all(has(path, pattern) for path, pattern in change.when.items())
        and not any(has(path, pattern) for path, pattern in change.unless.items())
        and not any(each.text == field.text for each in others)
    )


def _problem(change: FieldChange, start: Field, field: Field, context: Context) -> Problem:
    subject = field.subject
    usual, sentence = _OUTCOMES[change.outcome]
    severity = change.severity or usual
    is_annotation = field.path[-2:-1] == ("annotations",)
    name = f"annotation {field.key}" if is_annotation else str(field)
    the = "the " if is_annotation else ""
    message = sentence.format(since=change.since, the=the, field=name, kind=subject.kind)
    caveat = _caveat(change, subject, context)
    return Problem(
        field,
        "warning" if caveat and severity == "blocker" else severity,
        " ".join(filter(None, [message, change.what, caveat])),
        change.remedy,
        None if caveat else _fix(change, start, field),
        change.id,
        change.sources,
    )


def _caveat(change: FieldChange, subject: Subject, context: Context) -> str:
    if change.unless and (context.overlays.is_fragment(subject) or context.is_partial(subject)):
        return "This is only part of the object, and the rest may fix the problem."
    if change.unless and (file := context.overlays.patch_for(subject)):
        return f"The Kustomize patch in {file} may fix the problem."
    if change.unless_gate and not context.cluster.exists:
        return f"This does not apply with the feature gate {change.unless_gate}."
    return ""


def _fix(change: FieldChange, start: Field, field: Field) -> Fix | None:
    if (successor := change.becomes) is None:
        return None
    old = field.draft()
    new = old.beside(start).at(keys_of(successor.path))
    if new.path != old.path and new.exists:
        return None
    new.set(old.value if successor.value is None else successor.value)
    if new.path == old.path:
        summary = f"Set {new} to {new.text}"
    else:
        summary = f"Replace {old.key} with {new}"
        old.remove_with_parent_if_last()
    if POD in change.kinds:
        return template_fix(summary, old, successor.works_from.text)
    return Fix(summary, "none", [old], successor.works_from.text)
