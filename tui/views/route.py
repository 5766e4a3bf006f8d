"""The rows of the two lists: the route's steps, and one step's changes."""

import re
from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from textual.content import Content

from migrations.wording import counted
from planner.model.decisions import Change, Decision, changes_of
from planner.model.plan import Finding, Step
from planner.output import wording
from tui.views.lines import (
    ACCENT,
    GOOD,
    MUTED,
    SIGNS,
    STYLES,
    elided,
    ends_in_version,
    spread,
    with_last_version,
    words,
)
from tui.views.titles import title_of

LEGEND = f"{SIGNS['blocker']} blockers  {SIGNS['warning']} warnings  ± patches"
MARKS = {"next": ("▶", f"bold {ACCENT}"), "applied": ("●", f"bold {ACCENT}"), "done": ("✓", GOOD)}
EFFECTS = {
    "none": "restarts nothing",
    "restart": "restarts pods or components",
    "recreate": "the object must be recreated",
    "delete": "deletes from the cluster",
}
_SHORTEST_LABEL = 10
_NARROWED = re.compile(r"(cluster|wave)[: ] *(\S+)")


@dataclass(frozen=True, eq=False)
class StepRow:
    step: Step | None
    """None for the overview, which has what belongs to no step."""
    findings: Sequence[Finding]
    resolved: Container[str]
    """The ids of the blockers that a person has fixed."""
    distribution: str | None = None
    mark: str = ""
    is_next: bool = False
    """Whether it is the first that is not done, which the keys for running act on."""

    @property
    def id(self) -> str:
        return self.step.id if self.step else ""

    @cached_property
    def changes(self) -> list[Change]:
        return changes_of(self.step) if self.step else []

    @cached_property
    def left(self) -> list[Finding]:
        """For a person to fix or check."""
        found = wording.without_reasons(self.findings)
        return [each for each in found if each.needs_person and each.id not in self.resolved]

    def rejects(self, change: Change, decisions: Sequence[Decision]) -> bool:
        """Decisions that came after a step was applied do not reach back to it."""
        if self.step and self.mark:
            return any(patch.change == change.id for patch in self.step.rejected_patches)
        return change.rejection_in(decisions) is not None

    def fingerprints(self, changes: Sequence[Change]) -> list[str]:
        return [each.fingerprint(self.step) for each in changes] if self.step else []

    def matches(self, needle: str) -> bool:
        """By its own words. If they match, all of its changes are shown."""
        if narrowed := _NARROWED.fullmatch(needle):
            return bool(self.step) and narrowed[2].casefold() in self._names(narrowed[1])
        return not needle or needle.casefold() in self._titles

    def _names(self, kind: str) -> list[str]:
        assert self.step
        names = [str(self.step.wave)] if kind == "wave" else self.step.clusters
        return [each.casefold() for each in names]

    def mentions(self, needle: str) -> bool:
        if not needle or _NARROWED.fullmatch(needle):
            return self.matches(needle)
        return needle.casefold() in self._words

    @cached_property
    def _titles(self) -> str:
        step = self.step
        return (
            f"{step.title}\n{title_of(step, self.distribution)}" if step else "Overview"
        ).casefold()

    @cached_property
    def _words(self) -> str:
        said = (f"{f.severity} {f.rule} {wording.place_of(f)} {f.message}" for f in self.findings)
        moves = wording.addon_moves(self.step) if self.step else []
        return "\n".join([self._titles, *said, *moves, *self._terms]).casefold()

    @cached_property
    def _terms(self) -> list[str]:
        """One for each change."""
        return [
            "\n".join(
                f"{p.file} {p.object or ''} {p.rule} {p.summary} {p.effect}" for p in e.patches
            ).casefold()
            for e in self.changes
        ]

    @cached_property
    def _all_rows(self) -> "list[ChangeRow]":
        return _under_files(self.changes)

    def change_rows(self, needle: str) -> "list[ChangeRow]":
        if self.matches(needle):
            return self._all_rows
        pairs, needle = zip(self.changes, self._terms, strict=True), needle.casefold()
        return _under_files([change for change, terms in pairs if needle in terms])


@dataclass(frozen=True)
class ChangeRow:
    changes: Sequence[Change]
    file: str | None = None
    """Set for the heading above a file's changes."""

    @property
    def id(self) -> str:
        return self.file or self.changes[0].id


def _under_files(shown: Sequence[Change]) -> list[ChangeRow]:
    rows = []
    for file, group in groupby(shown, key=lambda change: change.patches[0].file):
        changes = list(group)
        rows += [ChangeRow(changes, file), *(ChangeRow([change]) for change in changes)]
    return rows


def cluster_in(needle: str) -> str | None:
    """The one that a filter names."""
    narrowed = _NARROWED.fullmatch(needle)
    return narrowed[2] if narrowed and narrowed[1] == "cluster" else None


def draw_step(row: StepRow, width: int) -> Content:
    severities = Counter(finding.severity for finding in row.left)
    counts = [(SIGNS[s], severities[s], STYLES[s]) for s in ("blocker", "warning")]
    counts.append(("±", len(row.step.patches) if row.step else 0, ""))
    while counts and not counts[0][1]:  # the others keep their columns, and the title gains room
        del counts[0]
    right = words(*((f"{sign}{n}".rjust(3) + " " if n else " " * 4, s) for sign, n, s in counts))
    if row.step is None:
        return spread(words("    Overview"), right, width)
    lead = words(
        MARKS.get(row.mark or "next" * row.is_next, " "), (f"{row.step.number:>2} ", MUTED)
    )
    title = title_of(row.step, row.distribution, width - lead.cell_length - right.cell_length - 1)
    return spread(lead + words((title, MUTED if row.mark == "done" else "")), right, width)


def draw_change(row: ChangeRow, width: int, *, is_rejected: bool, is_viewed: bool) -> Content:
    if row.file:
        count = words((f" {counted(len(row.changes), 'change')} ", MUTED))
        room = width - count.cell_length - 1
        name = row.file if len(row.file) <= room else f"…{row.file[1 - room :]}"
        return spread(words((name, "bold")), count, width)
    change = row.changes[0]
    patch, others = change.patches[0], len(change.files) - 1
    sign = words(("[x] ", GOOD) if is_viewed else ("[ ] ", MUTED))
    sign += words(("✗ " * is_rejected, STYLES["blocker"]))
    effect = "rejected" if is_rejected else effect_of(change)
    notes = [f"+{counted(others, 'file')}"] * bool(others) + [effect] * (effect != "none")
    right = words((f" {', '.join(notes)} " if notes else "", MUTED))
    room, label = width - right.cell_length - sign.cell_length - 1, ""
    share = room - len(patch.summary) - 2
    if patch.object and not ends_in_version(patch.summary):  # else the version says more
        share = max(share, 2 * room // 5)
    if patch.object and share >= min(len(patch.object), _SHORTEST_LABEL):
        label = f"{elided(patch.object, share)}: "
    summary = with_last_version(patch.summary, room - len(label))
    return spread(sign + words((label, MUTED), (summary, "strike" * is_rejected)), right, width)


def effect_of(change: Change) -> str:
    effects = {patch.effect for patch in change.patches}
    return next(each for each in ("delete", "recreate", "restart", "none") if each in effects)
