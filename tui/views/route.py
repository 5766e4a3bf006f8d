"""The rows of the two lists: the route's steps, and one step's changes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from textual.content import Content

from migrations.wording import counted
from planner.model.decisions import Change, Decision, changes_of
from planner.model.one_cluster import on_clusters
from planner.model.plan import Finding, Step
from planner.output import wording
from planner.review.state import Review
from tui.views.lines import GOOD, MUTED, SIGNS, STYLES, WITH_CHART, elided, short, spread, words

LEGEND = f"{SIGNS['blocker']} blockers  {SIGNS['warning']} warnings  ± patches"
_NARROWED = re.compile(r"(cluster|wave)[: ] *(\S+)")


@dataclass(frozen=True, eq=False)
class StepRow:
    step: Step | None
    """None for the overview, which has what belongs to no step."""
    findings: Sequence[Finding]
    mark: str = ""

    @property
    def id(self) -> str:
        return self.step.id if self.step else ""

    @cached_property
    def changes(self) -> list[Change]:
        return changes_of(self.step) if self.step else []

    def rejects(self, change: Change, decisions: Sequence[Decision]) -> bool:
        """Decisions that came after a step was applied do not reach back to it."""
        if self.step and self.mark:
            return any(patch.change == change.id for patch in self.step.rejected_patches)
        return change.is_rejected_by(decisions)

    def matches(self, needle: str) -> bool:
        """By its own words. If they match, all of its changes are shown."""
        if narrowed := _NARROWED.fullmatch(needle):
            return bool(self.step) and narrowed[2].casefold() in self._names(narrowed[1])
        return _has(needle, self.step.title if self.step else "Overview")

    def _names(self, kind: str) -> list[str]:
        assert self.step
        names = [str(self.step.wave)] if kind == "wave" else self.step.clusters
        return [each.casefold() for each in names]

    def mentions(self, needle: str) -> bool:
        if _NARROWED.fullmatch(needle):
            return self.matches(needle)
        said = (f"{f.severity} {f.rule} {wording.place_of(f)} {f.message}" for f in self.findings)
        moves = wording.addon_moves(self.step) if self.step else []
        return self.matches(needle) or _has(needle, *said, *moves) or bool(self.change_rows(needle))

    def change_rows(self, needle: str) -> "list[ChangeRow]":
        shown = self.changes
        if not self.matches(needle):
            shown = [change for change in shown if _has(needle, *_terms_of(change))]
        rows = []
        for file, group in groupby(shown, key=lambda change: change.files[0]):
            changes = list(group)
            rows += [ChangeRow(changes, file), *(ChangeRow([change]) for change in changes)]
        return rows


@dataclass(frozen=True)
class ChangeRow:
    changes: Sequence[Change]
    file: str | None = None
    """Set for the heading above a file's changes."""

    @property
    def id(self) -> str:
        return self.file or self.changes[0].id


def step_rows(review: Review) -> list[StepRow]:
    found = wording.by_step(review.plan.findings)

    def row(step: Step | None) -> StepRow:
        findings = found.get(step.number if step else None, [])
        return StepRow(step, findings, (review.mark_of(step) or "") if step else "")

    return [row(step) for step in (None, *review.plan.steps)]


def draw_step(row: StepRow, width: int) -> Content:
    left = [f for f in wording.without_reasons(row.findings) if f.needs_person]
    severities = Counter(finding.severity for finding in left)
    counts = [(SIGNS[s], severities[s], STYLES[s]) for s in ("blocker", "warning")]
    counts.append(("±", len(row.step.patches) if row.step else 0, ""))
    right = words(*((f"{sign}{n}".rjust(3) + " " if n else " " * 4, s) for sign, n, s in counts))
    if row.step is None:
        return spread(words("   Overview"), right, width)
    mark = (f"{row.mark}  " if row.mark else "", GOOD)
    title = (title_of(row.step), MUTED if row.mark == "done" else "")
    return spread(words((f"{row.step.number:>2} ", MUTED), mark, title), right, width)


def draw_change(row: ChangeRow, width: int, *, is_rejected: bool) -> Content:
    if row.file:
        count = words((f" {counted(len(row.changes), 'change')} ", MUTED))
        room = width - count.cell_length - 1
        name = row.file if len(row.file) <= room else f"…{row.file[1 - room :]}"
        return spread(words((name, "bold")), count, width)
    change = row.changes[0]
    patch, others = change.patches[0], len(change.files) - 1
    sign = (" ✗ ", STYLES["blocker"]) if is_rejected else (" ✓ ", GOOD)
    effect = "rejected" if is_rejected else effect_of(change)
    notes = [f"+{counted(others, 'file')}"] * bool(others) + [effect] * (effect != "none")
    right = words((f" {', '.join(notes)} " if notes else "", MUTED))
    summary = words((patch.summary, "strike" * is_rejected))
    if patch.object:
        room = width - right.cell_length - len(" ✓ :  ")
        label = elided(patch.object, max(room - summary.cell_length, 2 * room // 3))
        summary = words((f"{label}: ", MUTED)) + summary
    return spread(words(sign) + summary, right, width)


def effect_of(change: Change) -> str:
    effects = {patch.effect for patch in change.patches}
    return next(each for each in ("delete", "recreate", "restart", "none") if each in effects)


def title_of(step: Step) -> str:
    if not step.clusters:
        return _title(step)
    who = step.cluster or counted(len(step.clusters), "cluster")
    return f"{who}: {_title(step).removesuffix(on_clusters(step))}"


def _title(step: Step) -> str:
    main = step.main_move
    if main is None or main.to is None or step.id == "build":  # a new cluster is no upgrade
        return step.title
    old, new = (short(text) for text in (main.from_ or "?", main.to))
    (program, _, old_chart), (same, _, chart) = (e.partition(WITH_CHART) for e in (old, new))
    if chart and program == same:
        return f"{main.component} {program}, chart {f'{old_chart} → {chart}'.strip()}"
    binary = step.move_of("rke") if main.component == "kubernetes" else None
    along = f", RKE {short(binary.to or '')}" if binary else ""
    return f"{wording.TITLES.get(main.component, main.component)} {old} → {new}{along}"


def _terms_of(change: Change) -> list[str]:
    return [f"{p.file} {p.object or ''} {p.rule} {p.summary} {p.effect}" for p in change.patches]


def _has(needle: str, *texts: str) -> bool:
    return any(needle.casefold() in text.casefold() for text in texts)
