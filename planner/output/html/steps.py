"""The steps as a report shows them. The same step on several clusters is shown once."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from compat.grouping import grouped
from compat.records import replace
from migrations.rule import Effect
from planner.model.finding_types import REQUIRED_AFTER, REQUIRED_BEFORE
from planner.model.plan import Finding, Patch, Plan, Step
from planner.model.progress import Progress
from planner.output import clusters, wording
from planner.output.html.diffs import (
    DocumentDiff,
    ReportDiffs,
    TextSource,
    documents_of,
    fair_share,
)
from planner.output.html.impact import Impact, impact_of
from planner.output.html.stops import Pause, pauses
from planner.output.html.tracks import Track

_TASKS = (REQUIRED_BEFORE.id, REQUIRED_AFTER.id)


class ChangeCount(Struct, frozen=True):
    summary: str
    effect: Effect
    count: int
    files: Sequence[str]


class ShownChanges(Struct, frozen=True):
    kinds: Sequence[ChangeCount]
    diffs: Sequence[DocumentDiff]
    left_out: int
    """The number of documents that have no diff, to keep the page small."""


class ShownStep(Struct, frozen=True):
    steps: Sequence[Step]
    title: str
    why: Sequence[str]
    marks: Mapping[str, int]
    """How many of `steps` are applied, and how many done."""
    findings: Sequence[Finding]
    impact: Impact
    pause: Pause
    changes: ShownChanges
    rejected: Sequence[ChangeCount]

    @property
    def numbers(self) -> list[int]:
        return [each.number for each in self.steps]


def shown_steps(
    plan: Plan, tracks: Sequence[Track], progress: Progress, root: Path, source: TextSource | None
) -> list[ShownStep]:
    waves = grouped((step.wave, step) for step in plan.steps).values()
    # Within one cluster, steps with the same title are still different steps.
    split = clusters.same_steps if plan.clusters else lambda steps: [[each] for each in steps]
    rows = [alike for steps in waves for alike in split(steps)]
    documents = [documents_of(e for e in steps if e.id not in progress.steps) for steps in rows]
    diffs = ReportDiffs(source, root, [e for e in plan.steps if e.id not in progress.steps])
    share, shown = fair_share(list(map(len, documents))), []
    found = wording.by_step(e for e in wording.reportable(plan) if e.id not in progress.resolved)
    tasks = wording.by_step(each for each in plan.findings if each.rule in _TASKS)
    after = pauses(plan, rows, tracks, progress.resolved)
    for steps, own, pause in zip(rows, documents, after, strict=True):
        findings = list({e.id: e for step in steps for e in found.get(step.number, ())}.values())
        made = diffs.of(own, share)
        kinds = _counted(patch for step in steps for patch in step.patches)
        shown.append(
            ShownStep(
                steps,
                clusters.title_of_all(steps),
                _why(plan, steps, findings),
                Counter(progress.steps[each.id] for each in steps if each.id in progress.steps),
                wording.without_reasons(findings),
                impact_of(plan, steps, has_tasks=any(each.number in tasks for each in steps)),
                pause,
                ShownChanges(kinds, made, len(own) - len(made)),
                _counted(patch for step in steps for patch in step.rejected_patches),
            )
        )
    return shown


def _why(plan: Plan, steps: Sequence[Step], findings: Sequence[Finding]) -> list[str]:
    # Where a step starts from, and where it leads, can differ between its clusters.
    words = wording.reasons(findings) if steps[1:] else wording.why(plan, steps[0], findings)
    return list(dict.fromkeys(words))


def changes_of_check(
    patches: Mapping[str, Sequence[Patch]], root: Path, source: TextSource | None
) -> ShownChanges:
    """Each finding's patches fit the files as they are, so each is a first step of its own."""
    blank = Step(
        number=1,
        id="check",
        title="",
        moves=(),
        state={},
        support={},
        reversible=True,
        commands=(),
        artifacts=(),
        patches=(),
    )
    steps = [replace(blank, patches=tuple(own)) for own in patches.values()]
    documents = [each for step in steps for each in documents_of([step])]
    made = ReportDiffs(source, root, ()).of(documents, fair_share([len(documents)]))
    kinds = _counted(patch for step in steps for patch in step.patches)
    return ShownChanges(kinds, made, len(documents) - len(made))


def _counted(patches: Iterable[Patch]) -> list[ChangeCount]:
    kinds = grouped(((each.summary, each.effect), each.file) for each in patches)
    return [
        ChangeCount(summary, effect, len(files), list(dict.fromkeys(files)))
        for (summary, effect), files in kinds.items()
    ]
