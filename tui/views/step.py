"""The page of one step."""

from collections import Counter
from collections.abc import Iterator
from itertools import groupby, islice

from textual.content import Content

from migrations.wording import counted
from planner.model.plan import Step
from planner.output import wording
from planner.review.chart_steps import chart_move
from planner.review.live_versions import LiveAnswers
from planner.review.release_notes import release_notes
from tui.board import Board
from tui.views.commands import command_lines
from tui.views.findings import findings_in
from tui.views.lines import MUTED, STYLES, heading, link, paragraph, short
from tui.views.live import live_section
from tui.views.route import EFFECTS, MARKS, StepRow, effect_of
from tui.views.titles import name_of

_MOST_CHANGES = 30
"""The commands come after them, and have to stay within reach."""


def step_page(board: Board, row: StepRow, live: LiveAnswers, width: int) -> Iterator[Content]:
    plan, step = board.plan, row.step
    assert step
    yield from paragraph(step.title, width, style="bold")
    sign, style = MARKS.get(row.mark or "next" * row.is_next, ("", MUTED))
    yield from paragraph(_standing(board, row), width, style=style, mark=f"{sign} ".lstrip())
    for reason in wording.why(plan, step, row.findings):
        yield from paragraph(reason, width)
    if not step.reversible:
        yield from paragraph("This step cannot be undone.", width, style=STYLES["warning"])
    yield from live_section(live, plan, step, width) if row.is_next or row.mark == "applied" else ()
    commands = command_lines(board.review.directory.as_seen(step), width)
    if row.mark == "applied":  # what to run is now the point
        yield from commands
    if row.left:
        yield from heading("To fix or check by hand", ", ".join(wording.manual_counts(row.left)))
        yield from findings_in(row.left, width)
    yield from _moves(board, row, step, width)
    yield from _patches(row, step, width)
    if patched := [
        each for each in wording.without_reasons(row.findings) if each.status == "patched"
    ]:
        more = f"the first {_MOST_CHANGES}, and f lists all" if patched[_MOST_CHANGES:] else ""
        yield from heading("Fixed by the patches", more)
        yield from findings_in(patched[:_MOST_CHANGES], width)
    if row.mark != "applied":
        yield from commands


def _standing(board: Board, row: StepRow) -> str:
    """Which step the keys act on, since that is not always the selected one."""
    now = board.next_step
    if row.mark == "done":
        return "Done." + " U undoes it." * (row.step is board.last_step)
    if not row.is_next:
        assert now
        state = "Applied. " * bool(row.mark)
        return f"{state}x and d act on the current step, {now.number}. Press . to go there."
    if not row.mark:
        mates = board.waves[now.wave] if now else 1
        wave = f", and X all {mates} steps of its wave" * (mates > 1)
        return f"Next. x applies this step{wave}."
    commit = "C commits it. " * board.review.is_uncommitted
    return f"Applied. {commit}Run its commands, then press d."


def _moves(board: Board, row: StepRow, step: Step, width: int) -> Iterator[Content]:
    links = release_notes(board.review.catalog, step)
    if links:
        yield from heading("Release notes", "T chooses another release" * (not row.mark))
    if addons := wording.addon_moves(step):
        yield from paragraph(f"Bundled add-ons: {', '.join(addons)}", width, style=MUTED)
    for each in links:
        name = name_of(each.move.component, row.distribution)
        text = f"{wording.TITLES.get(name, name)} {short(each.move.to or '')}"
        text += ", in its list of releases" if each.is_list else ""
        yield from paragraph(text + ": the catalog has no link." * (not each.address), width)
        yield from link(each.address or "", width)
    if chart_move(board.plan, step):
        yield from paragraph("v shows what the chart renders, before and after.", width, 0, MUTED)


def _patches(row: StepRow, step: Step, width: int) -> Iterator[Content]:
    rejected = {patch.change for patch in step.rejected_patches}
    if row.changes:
        yield from heading("Patches", "Enter shows each diff, and D all as one")
    shown = islice(row.changes, _MOST_CHANGES)
    for file, changes in groupby(shown, key=lambda change: change.files[0]):
        yield from paragraph(file, width, style="bold")
        alike = Counter(
            (c.patches[0].summary, ", ".join(c.files[1:]), effect_of(c), c.id in rejected)
            for c in changes
        )
        for (summary, others, effect, is_rejected), count in alike.items():
            notes = [counted(count, "object")] * (count > 1) + [f"also in {others}"] * bool(others)
            notes.append("rejected" if is_rejected else EFFECTS[effect])
            mark = "✗ " if is_rejected else "✓ "
            yield from paragraph(f"{summary} ({'; '.join(notes)})", width, 2, mark=mark)
    if (rest := len(row.changes) - _MOST_CHANGES) > 0:
        yield from paragraph(f"And {counted(rest, 'more change')}.", width, style=MUTED)
