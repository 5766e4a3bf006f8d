"""The table of charts."""

from collections.abc import Sequence
from dataclasses import dataclass

from rich.cells import cell_len
from textual.content import Content

from planner.model.plan import Plan
from planner.output.charts import HEADER, chart_table
from tui.views.lines import MUTED, STYLES, cut, elided, words

_GAP = 2


@dataclass(frozen=True)
class ChartTable:
    rows: Sequence[tuple[str, ...]]
    """Each starts with its install's id."""
    breaking: frozenset[str]
    widths: Sequence[int]

    @classmethod
    def of(cls, plan: Plan) -> "ChartTable":
        rows = chart_table(plan, verbose=True)
        widths = [max(map(cell_len, column)) for column in zip(HEADER, *rows, strict=True)]
        return cls(rows, frozenset(each.id for each in plan.charts if each.breaks), widths)

    def draw(self, row: tuple[str, ...], width: int) -> Content:
        """The names give way, since a version that is cut off reads as another."""
        rest = sum(self.widths[1:]) + _GAP * len(self.widths[1:])
        widths = [min(self.widths[0], max(20, width - rest)), *self.widths[1:]]
        cells = [elided(cell, n).ljust(n + _GAP) for cell, n in zip(row, widths, strict=True)]
        style = STYLES["blocker"] if row[0] in self.breaking else MUTED
        return cut(words(*cells[:-1], (cells[-1].rstrip(), style)), width)
