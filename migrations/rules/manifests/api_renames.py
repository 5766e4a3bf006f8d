from collections.abc import Iterator
from functools import partial

from compat.apis import group_of
from compat.hazards import Severity
from migrations.kubernetes.conversion import GUIDE, converted, removals, successor
from migrations.rule import ByKind, Context, Problem, rule
from migrations.subjects import Subject


def _not_served(subjects: ByKind, context: Context) -> list[Subject]:
    served, overlaid = context.once(_served), context.overlays.additions
    return [
        subject
        for kind, alike in subjects.items()
        for subject in alike
        if subject.api_version not in served.get(kind, ()) or subject in overlaid
    ]


def _served(context: Context) -> dict[str, list[str]]:
    """The apiVersions of each kind."""
    served: dict[str, list[str]] = {}
    for key, api in context.catalog.apis.items():
        name, kind = key.split(" ")
        served.setdefault(kind, []).extend([name] * api.is_served(context.minor))
    return served


_rule = partial(rule, kinds=None, among=_not_served, due=removals, sources=[GUIDE])


@_rule("renamed-api", versions="1.16 to 1.32, by kind")
def renamed_api(subject: Subject, context: Context) -> Iterator[Problem]:
    """An API is removed, and its successor has the same fields and defaults.

    This covers RBAC, CronJob, the storage kinds, NetworkPolicy, FlowSchema and similar kinds.
    """
    yield from converted(subject.root, context, "renamed-api")


@_rule("unserved-api", versions="1.15 and later")
def unserved_api(subject: Subject, context: Context) -> Iterator[Problem]:
    """A built-in API is not served, and cannot be converted.

    It has no successor, is not available yet, or is an alpha API that only a flag turns on.
    """
    if finding := context.once(_finding, subject.api_version, subject.kind):
        yield Problem(subject["apiVersion"], *finding)


def _finding(context: Context, name: str, written_kind: str) -> tuple[Severity, str, str] | None:
    catalog, minor, kind = context.catalog, context.minor, written_kind.removesuffix("List")
    api = catalog.api(name, kind)
    if (api and api.is_served(minor)) or minor < catalog.options.first:
        return None
    if api is None and group_of(name) not in catalog.built_in_groups:
        return None
    served = context.once(_served).get(kind, [])
    remedy = f"On {minor}, use {served[0]}." if served else "Delete or replace the object."
    if api is None:
        message = (
            f"Kubernetes {catalog.options.first} and later do not serve {name} {kind} by default."
        )
        is_gone = catalog.is_gone(name, minor)  # so no flag can turn it on
        return "blocker" if is_gone else "warning", message, remedy
    if not api.is_removed(minor):
        remedy = f"Do not apply it until the cluster is on {api.since}."
        remedy += f" If it is needed before, use {served[0]}." if served else ""
        severity: Severity = "blocker" if context.stays else "warning"
        return severity, f"{name} {kind} is not served before {api.since}.", remedy
    if kind != written_kind:
        message = f"{name} {kind} is removed in {api.removed}, and this list's items name no kind."
        return "blocker", message, "Export them again with `kubectl get -o yaml`."
    if kind == "PodSecurityPolicy" or successor(name, kind, context):
        return None  # another rule has it
    return "blocker", f"{name} {kind} is removed in {api.removed}, and has no successor.", remedy
