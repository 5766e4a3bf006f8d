"""What differs between a plan and its refreshed self."""

from collections.abc import Iterator, Sequence

from msgspec import Struct

from migrations.wording import counted, listed
from planner.apply.evidence import named
from planner.apply.plan_directory import PlanDirectory
from planner.model.plan import Finding, Patch, Step, files_of
from planner.model.progress import OutsideChange, Progress
from planner.output import wording


class Changes(Struct, frozen=True):
    sentences: Sequence[str]
    findings: Sequence[Finding]
    """New ones that no patch fixes."""


def changes_between(old: PlanDirectory, new: PlanDirectory) -> Changes:
    known = {(each.id, each.severity, each.needs_person) for each in old.plan.findings}
    findings = [
        each
        for each in wording.without_reasons(new.plan.findings)
        if each.needs_person and (each.id, each.severity, True) not in known
    ]
    outside = [each for each in new.progress.outside if each not in old.progress.outside]
    elsewhere = [
        f"{name}: {outside_the_plan(each)}"
        for name, own in new.progress.clusters.items()
        for each in own.outside
        if each not in old.progress.clusters.get(name, Progress()).outside
    ]
    sentences = [*map(outside_the_plan, outside), *elsewhere, *_steps(old, new), *_gone(old, new)]
    return Changes(sentences, findings)


def outside_the_plan(change: OutsideChange) -> str:
    if change.now is None:
        return (
            f"{named(change.component, change.before)} cannot have made this upgrade, so the RKE "
            "release in use is unknown. Pass it as --from rke=VERSION."
        )
    planned = f", but the plan expected {change.before}" if change.before else ""
    return f"{change.source} says {named(change.component, change.now)}{planned}."


def _steps(old: PlanDirectory, new: PlanDirectory) -> Iterator[str]:
    before = {step.id: step for step in old.plan.steps}
    after = {step.id for step in new.plan.steps}
    for step in old.plan.steps:
        if step.id not in after:
            yield f"No longer in the plan: {step.title}."
    for step in new.plan.steps:
        name, mark = f"Step {step.number} ({step.title})", new.progress.steps.get(step.id)
        if step.id not in before:
            yield f"{name} is {'recorded as done' if mark else 'new'}."
            continue
        if old.progress.steps.get(step.id) and not mark:
            yield f"{name} has to be applied again."
        if step.title != before[step.id].title:
            yield f"{name} replaces {before[step.id].title}."
        yield from _patches(name, before[step.id], step)


def _patches(name: str, old: Step, new: Step) -> Iterator[str]:
    def key(patch: Patch) -> tuple[object, ...]:
        return patch.file, patch.object, patch.namespace, patch.rule, patch.summary

    for verb, some, others in (("gains", new, old), ("loses", old, new)):
        known = set(map(key, others.patches))
        if own := [patch for patch in some.patches if key(patch) not in known]:
            files = listed(files_of(own), most=3)
            yield f"{name} {verb} {counted(len(own), 'patch', 'patches')}, in {files}."
    if list(map(key, old.patches)) == list(map(key, new.patches)):
        pairs = zip(old.patches, new.patches, strict=True)
        if refitted := files_of(now for was, now in pairs if was.operations != now.operations):
            yield f"{name} has new patches for {listed(refitted, most=3)}."


def _gone(old: PlanDirectory, new: PlanDirectory) -> Iterator[str]:
    still = {each.id for each in new.plan.findings if each.needs_person}
    gone = [e for e in old.plan.findings if e.needs_person and e.id not in still]
    if words := wording.manual_counts(each for each in gone if each.severity != "note"):
        yield f"No longer found: {listed(words)}."
