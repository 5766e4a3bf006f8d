"""Rules for the user's custom resources, made from the CRDs of two versions of a chart."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial

from compat.addon_apis import Difference
from compat.apis import group_of
from compat.grouping import grouped
from compat.hazards import Severity
from migrations.custom_apis import unserved
from migrations.custom_fields import carry_over
from migrations.field_paths import select
from migrations.rule import Context, Fix, Problem, Rule
from migrations.subjects import Subject
from migrations.validation_rules import is_sure_to_hold
from migrations.wording import is_placeholder, listed
from planner.charts.objects.crds import CrdChange
from planner.model import finding_types
from planner.schedule.charts.upgrade import ChartUpgrade

_Check = Callable[[str, CrdChange, Subject, Context], Iterator[Problem]]
RESOURCE_RULES = (finding_types.CHART_RESOURCE_API.id, finding_types.CHART_RESOURCE_FIELD.id)


def resource_rules(title: str, changes: Sequence[CrdChange]) -> list[Rule]:
    """`title` names the new chart, to start a sentence with."""
    by_kind = {(e.old.group, e.old.kind): e for e in changes if e.old and e.new}
    kinds = sorted({kind for _, kind in by_kind})
    checks = {finding_types.CHART_RESOURCE_API: _api, finding_types.CHART_RESOURCE_FIELD: _fields}
    return [
        Rule(e.id, e.title, e.why, kinds, None, "", e.sources, partial(_run, title, by_kind, check))
        for e, check in checks.items()
        if kinds
    ]


def rules_of(upgrades: Sequence[ChartUpgrade]) -> list[Rule]:
    return [rule for e in upgrades if e.objects for rule in resource_rules(e.title, e.objects.crds)]


def _run(
    title: str,
    changes: Mapping[tuple[str, str], CrdChange],
    check: _Check,
    subject: Subject,
    context: Context,
) -> Iterator[Problem]:
    change = changes.get((group_of(subject.api_version), subject.kind))
    # What the old chart does not serve is nothing new, and a known add-on has a rule of its own.
    is_new = change and change.old and _version(subject) in change.old.served
    if change and is_new and not unserved(subject.api_version, subject.kind, context):
        yield from check(title, change, subject, context)


def _version(subject: Subject) -> str:
    return subject.api_version.rpartition("/")[2]


def _api(title: str, change: CrdChange, subject: Subject, context: Context) -> Iterator[Problem]:
    old, new, version = change.old, change.new, _version(subject)
    assert old and new
    if version in new.served:
        return
    message, place = f"{title} no longer serves {old.uses(version)}.", subject["apiVersion"]
    severity: Severity = "blocker"
    fix, successor = None, old.successor_in(new)
    to = f"{new.group}/{successor or new.storage}"
    remedy = f"Convert it to {to} by hand, before the upgrade."
    if context.overlays.is_fragment(subject):
        severity = "warning"  # a patch that has a target is applied whatever its apiVersion
        remedy = f"This is a Kustomize patch, so change it to {to} together with what it patches."
    elif not successor:
        message += " The old chart serves none of the versions that the new one does."
        remedy = f"Convert it to {to} by hand, in the same commit as the chart's version."
    elif version not in change.differences:
        message += " The CRD's schemas do not show whether its fields stay the same."
    elif obstacles := _obstacles(subject, change.differences[version]):
        message += f" A new apiVersion is not enough: {listed(obstacles, most=6)}."
    elif not context.is_partial(subject):
        draft = subject.root.draft()
        draft["apiVersion"].set(to)
        remarks = [_stale_crd(subject, old.name, to)] * (old.home == "directory")
        remedy = f"Use {to}."
        fix = Fix(f"Convert to {to}", "none", [draft], context.before.kubernetes.line.text, remarks)
    yield Problem(place, severity, message, remedy, fix, subject.api_version)


def _stale_crd(subject: Subject, crd: str, to: str) -> Problem:
    return Problem(
        subject["apiVersion"],
        "warning",
        f"The CRD {crd} is in the chart's crds directory, which Helm does not upgrade. So the "
        f"cluster may not serve {to} yet.",
        f"Check that `kubectl api-versions` lists {to}. If not, apply the chart's CRDs first.",
        topic="crds",
    )


def _obstacles(subject: Subject, differences: Sequence[Difference]) -> list[str]:
    draft = subject.root.draft()
    found = carry_over(draft, differences, None)
    written = (each["path"] for each in draft.own_operations if each["op"] in ("add", "replace"))
    return found + [f"{e[1:].replace('/', '.')} gets another default" for e in written]


def _fields(title: str, change: CrdChange, subject: Subject, context: Context) -> Iterator[Problem]:
    assert change.new
    if (version := _version(subject)) not in change.new.served:
        return
    is_whole = not (context.overlays.is_fragment(subject) or context.is_partial(subject))
    weighed = ((_weight(e, subject, is_whole), e) for e in change.differences.get(version, ()))
    for severity, alike in grouped(weighed).items():
        if not (severity and (faults := carry_over(subject.root.draft(), alike, None))):
            continue
        fields = [field for each in alike for field in select(subject.root, each.path)]
        place = next((e for e in fields if faults[0].startswith(f"{e} ")), subject["apiVersion"])
        message = f"{title} has a new schema for {subject.kind}: {listed(faults, most=6)}."
        remedy = (
            "The API server refuses such an object, or drops the field. Change it as the chart's "
            "upgrade notes say, in the same commit as the chart's version."
        )
        if severity == "note":
            names = listed(dict.fromkeys(str(each) or "the object" for each in fields), most=4)
            message = f"{title} has new validation rules for {names}, which were not evaluated."
            remedy = "After the upgrade, apply the object with --dry-run=server."
        yield Problem(place, severity, message, remedy, topic=severity)


def _weight(difference: Difference, subject: Subject, is_whole: bool) -> Severity | None:
    """None for a difference that cannot make the object fail."""
    fields = select(subject.root, difference.path)
    match difference.how:
        case "added" | "default":
            return None
        case "required":
            return "blocker" if is_whole else None
        case "removed" | "fields":
            return "blocker"
        case "rule":
            fails = any(is_sure_to_hold(f"!({difference.detail[0]})", each) for each in fields)
            return "warning" if fails and is_whole else "note"
    # Go's patterns are not quite Python's, and a variable may become anything.
    is_unsure = difference.how == "pattern" or any(is_placeholder(each.text) for each in fields)
    return "warning" if is_unsure else "blocker"
