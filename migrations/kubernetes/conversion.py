"""What all conversions from a removed apiVersion share. Each rule converts its own fields."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from compat.catalog import Catalog
from compat.hazards import Severity
from compat.versions import Version
from migrations.documents.values import Json
from migrations.rule import ANY_VERSION, Context, Effect, Fix, Problem
from migrations.subjects import Field
from migrations.wording import listed

GUIDE = "https://kubernetes.io/docs/reference/using-api/deprecation-guide/"
CONFIG_FILE = re.compile(
    r"""^\s*\{?\s*"?apiVersion"?:\s*["']?((?:audit|kubescheduler\.config)\.k8s\.io/\w+)""",
    re.MULTILINE,
)
"""Finds a file that a component reads, in the text of a ConfigMap."""


def removals(catalog: Catalog) -> set[Version | None]:
    return {api.removed for api in catalog.apis.values()}


def successor(old: str, kind: str, context: Context) -> str | None:
    """Prefers the newest apiVersion served before and after the step, to roll it out early."""
    return context.once(_successor, old, kind)


def _successor(context: Context, old: str, kind: str) -> str | None:
    choices = context.catalog.successors(old, kind, context.minor)
    early = context.catalog.successors(old, kind, context.before.kubernetes.line)
    return next((choice for choice in choices if choice in early), next(iter(choices), None))


def served_from(api_version: str, kind: str, context: Context) -> str:
    api = context.catalog.api(api_version, kind)
    return api.since.text if api and api.since else ANY_VERSION


class Conversion:
    """One object on its way from `old` to `new`. They are equal if only its fields are outdated."""

    def __init__(self, root: Field, old: str, new: str, context: Context) -> None:
        self.root, self.old, self.new, self.context = root, old, new, context
        self.kind, self.spec = root["kind"].text, root["spec"]
        self.kept: list[str] = []
        self.remarks: list[Problem] = []
        self.obstacles: list[tuple[Field, str, str]] = []

    def keep(self, at: Field, old_default: Json) -> None:
        """Write out an old default that the object relied on."""
        if at.set_default(old_default):
            shown = "" if isinstance(old_default, (dict, list)) else f": {old_default}"
            name = f"{at.path[-2]}.type" if at.path[-1] == "type" else at.path[-1]
            self.kept.append(f"{name}{shown}")

    def remark(self, severity: Severity, at: Field, message: str, remedy: str) -> None:
        self.remarks.append(Problem(at, severity, message, remedy, topic=message))

    def refuse(self, at: Field, cause: str, choice: str) -> None:
        """Report that there is no equivalent, and so no patch. `cause` is part of the id."""
        self.obstacles.append((at, cause, choice))

    def refuse_as_partial(self, lacks: str) -> None:
        self.refuse(
            self.root["apiVersion"],
            f"This one has no {lacks}, so it is not a whole object.",
            "If it is a patch, convert it by hand together with what it patches.",
        )


class _ApiStatus(NamedTuple):
    """Whether a kind's apiVersion is removed, and what replaces it."""

    rule: str
    removed: Version | None
    """Set only if the removal happens by the end of the step."""
    successor: str | None


def _api_status(context: Context, old: str, kind: str) -> _ApiStatus | None:
    api, lineage = context.catalog.api(old, kind), context.catalog.lineage(old, kind)
    if api is None or lineage is None:
        return None
    removed = api.removed if api.is_removed(context.minor) else None
    return _ApiStatus(lineage.rule, removed, successor(old, kind, context))


def converted(
    root: Field,
    context: Context,
    rule: str,
    restructure: Callable[[Conversion], None] | None = None,
    leftovers: Callable[[Field], list[Field]] | None = None,
    effect: Effect = "none",
) -> Iterator[Problem]:
    """Convert the object at `root`, if `rule` is the one for it and it needs converting.

    `leftovers` finds what shows that an object has a new apiVersion and the old structure.
    """
    old, kind = root["apiVersion"].text, root["kind"].text
    status = context.once(_api_status, old, kind)
    if status is None or status.rule != rule or context.overlays.follows_base(root.subject):
        return
    if status.removed:
        if (new := status.successor) is None:
            return  # unserved-api reports it
        message = f"{old} {kind} is removed in {status.removed}."
        if context.is_partial(root.subject):
            remedy = f"Convert the template to {new}. `upgrade-plan explain {rule}` shows how."
            yield Problem(root["apiVersion"], "blocker", message, remedy, topic=old)
            return
    elif context.is_partial(root.subject):
        return
    elif (
        leftovers and (stale := leftovers(root)) and not context.overlays.is_fragment(root.subject)
    ):
        signs = dict.fromkeys(each.key if each.exists else f"no {each.key}" for each in stale)
        new, message = (
            old,
            f"This {kind} declares {old} but has the old layout, with {listed(signs)}.",
        )
    else:
        return

    conversion = Conversion(root.draft(), old, new, context)
    conversion.root["apiVersion"].set(new)
    if restructure:
        restructure(conversion)
    for place, cause, choice in conversion.obstacles:
        remedy = f"{choice} Then refresh the plan to get a patch for the rest."
        yield Problem(place, "blocker", f"{message} {cause}", remedy, topic=cause)
    if conversion.obstacles:
        return
    summary = f"Convert to {new}" if new != old else f"Finish the conversion to {new}"
    if conversion.kept:
        summary += f", and write out the old {listed(dict.fromkeys(conversion.kept))}"
    works_from = served_from(new, kind, context)
    fix = Fix(summary, effect, [conversion.root], works_from, conversion.remarks)
    yield Problem(root["apiVersion"], "blocker", message, f"Use {new}.", fix, topic=old)
