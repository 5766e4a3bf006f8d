"""What the cluster runs, beside what a step expects."""

from collections.abc import Iterator, Sequence

from textual.content import Content

from planner.model.plan import Plan, Step
from planner.review.live_versions import LiveAnswers, LiveRow
from tui.views.lines import GOOD, MUTED, STYLES, heading, paragraph, words

_MARKS = {"reached": ("✓", GOOD), "unexpected": ("✗", STYLES["blocker"]), "cannot tell": ("?", "")}
_MOST_ROWS = 12


def live_section(live: LiveAnswers, plan: Plan, step: Step, width: int) -> Iterator[Content]:
    """Nothing without --live."""
    if live.by_cluster and (rows := live.beside(plan, step)):
        at = live.read_at(step)
        yield from heading(
            "On the cluster", f"read at {at:%H:%M}, L reads again" if at else "L reads it"
        )
        yield from live_table(rows, width)


def live_table(rows: Sequence[LiveRow], width: int) -> Iterator[Content]:
    shown = sorted(rows, key=lambda each: each.verdict == "reached")[:_MOST_ROWS]
    names = [f"{each.cluster}: {each.what}" if each.cluster else each.what for each in shown]
    table = [("", "Runs", "Step expects", "")]
    table += [(name, e.runs, e.expected, e.verdict) for name, e in zip(names, shown, strict=True)]
    widths = [max(map(len, column)) + 2 for column in zip(*table, strict=True)]
    is_roomy = sum(widths) <= width
    for number, cells in enumerate(table):
        sign, style = _MARKS.get(cells[3], ("…", STYLES["warning"])) if number else (" ", MUTED)
        if is_roomy:
            yield words((f"{sign} {''.join(map(str.ljust, cells, widths))}".rstrip(), style))
        elif number:
            text = "{}: runs {}, and the step expects {} ({})".format(*cells)
            yield from paragraph(text, width, style=style, mark=f"{sign} ")
    if rest := len(rows) - len(shown):
        yield from paragraph(f"and {rest} more", width, 2, MUTED)
