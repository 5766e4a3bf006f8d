"""Every component's version after every step."""

import asyncio
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Literal, TypeAlias

from rich.text import Text
from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.content import Content
from textual.screen import Screen
from textual.widgets import DataTable, Static

from migrations.wording import counted, listed
from planner.model.plan import Plan, Step
from planner.output.wording import printable
from planner.review.unsupported import SupportReason, SupportReasons
from tui.views.lines import MUTED, STYLES, link, paragraph, short, words
from tui.views.titles import name_of
from tui.widgets.key_bar import KeyBar
from tui.widgets.pager import Pager

_MARKS = {"supported": "", "unsupported": " ✗", "unknown": " ?"}
_LEGEND = "→ changes here  ✗ unsupported  ? support unknown"
_MARGIN = 8  # the column of steps, and the scroll bar

Column: TypeAlias = list[Text]
"""Its title, and then its cells."""


class Matrix(Screen[tuple[Literal["step", "cluster"], str] | None]):
    """Gives the id of the step to go to, or another cluster to show."""

    AUTO_FOCUS = "DataTable"
    BINDINGS = [
        Binding("enter", "table('select_cursor')", "Go to step", priority=True),
        Binding("j", "table('cursor_down')", show=False),
        Binding("k", "table('cursor_up')", show=False),
        Binding("h,left", "turn(-1)", "Earlier columns", key_display="←", priority=True),
        Binding("l,right", "turn(1)", "More columns", key_display="→", priority=True),
        Binding("right_square_bracket", "cluster(1)", "Next cluster"),
        Binding("left_square_bracket", "cluster(-1)", show=False),
        Binding("g", "table('scroll_top')", show=False),
        Binding("G", "table('scroll_bottom')", show=False),
        Binding("escape,q,m", "dismiss(None)", "Back"),
        Binding("question_mark", "app.help", "Help"),
    ]

    def __init__(
        self, plan: Plan, step_id: str, reasons: SupportReasons, clusters: Sequence[str] = ()
    ) -> None:
        """With `clusters`, the plan is the part of one of them."""
        super().__init__()
        self.plan, self.clusters, self._reasons = plan, clusters, reasons
        self.here = next((n for n, each in enumerate(plan.steps, 1) if each.id == step_id), 0)
        self.why = Pager(id="why")
        self.table: DataTable[Text] = DataTable(
            cursor_type="row", fixed_columns=1, cursor_foreground_priority="renderable"
        )
        self._pages: list[list[Column]] = []
        self._page = 0
        moved = {move.component for step in plan.steps for move in step.moves}
        self._idle = {each.id for each in plan.installs if each.is_chart} - moved

    def compose(self) -> ComposeResult:
        title = (
            f" Versions of {self.plan.cluster.name}  " if self.clusters else " Versions by step  "
        )
        yield Static(words((title, "bold"), _LEGEND), classes="bar")
        yield self.table
        yield self.why
        if self._idle:
            count = counted(len(self._idle), "chart install")
            yield Static(words((f" Not shown: {count} that no step moves.", MUTED)))
        yield KeyBar()

    def on_resize(self) -> None:
        """Pages of whole columns, since a version that is cut off reads as another."""
        self._pages, room = [], 0
        for column in self._columns():
            width = max(cell.cell_len for cell in column) + 2
            if width > room:
                self._pages.append([])
                room = self.size.width - _MARGIN
            self._pages[-1].append(column)
            room -= width
        self._pages = self._pages or [[]]
        self.action_turn(0)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "turn":
            return self._page > 0 if parameters == (-1,) else self._page < len(self._pages) - 1
        return action != "cluster" or len(self.clusters) > 1

    def action_cluster(self, by: int) -> None:
        here = self.clusters.index(str(self.plan.cluster.name))
        self.dismiss(("cluster", self.clusters[(here + by) % len(self.clusters)]))

    def action_turn(self, by: int) -> None:
        table = self.table
        row, top = table.cursor_row if table.row_count else self.here, table.scroll_y
        self._page = max(0, min(self._page + by, len(self._pages) - 1))
        steps = ["Step", "now", *(f"{step.number:>3}" for step in self.plan.steps)]
        titles, *rows = zip(map(Text, steps), *self._pages[self._page], strict=True)
        table.clear(columns=True).add_columns(*titles)
        table.add_rows(rows)
        table.scroll_y = table.scroll_target_y = top
        table.move_cursor(row=row)
        self.refresh_bindings()

    def _columns(self) -> list[Column]:
        plan = self.plan
        own = [each.id for each in plan.installs if not each.comes_with_kubernetes]
        states = [plan.current, *(step.state for step in plan.steps)]
        present = dict.fromkeys(id for state in states for id in state if id not in self._idle)
        return [
            [
                Text(printable(name_of(id, plan.cluster.distribution))),
                Text(printable(f"  {short(plan.current.get(id, '-'))}")),
                *(self._cell(step, id) for step in plan.steps),
            ]
            for id in dict.fromkeys(["kubernetes", "rke", "rancher", *own, *present])
            if id in present
        ]

    def _cell(self, step: Step, id: str) -> Text:
        support, moves = step.support.get(id, "supported"), step.move_of(id)
        text = f"{'→' if moves else ' '} {short(step.state.get(id, '-'))}{_MARKS[support]}"
        colour = self.app.theme_variables["text-error"] if support == "unsupported" else ""
        return Text(printable(text), f"{'bold' if moves else '' if colour else 'dim'} {colour}")

    async def action_table(self, action: str) -> None:
        await self.table.run_action(action)

    def on_data_table_row_selected(self) -> None:
        row = self.table.cursor_row
        self.dismiss(("step", self.plan.steps[row - 1].id if row else ""))

    @work(exclusive=True)
    async def on_data_table_row_highlighted(self) -> None:
        row = self.table.cursor_row
        step = self.plan.steps[row - 1] if row else None
        self.why.display = bool(step and "unsupported" in step.support.values())
        if step and self.why.display:
            self.why.border_title = f"Why ✗ after step {step.number}"
            self.why.show(partial(paragraph, "Reading the files…", style=MUTED))
            found = await asyncio.to_thread(lambda: list(self._reasons.at(step)))
            self.why.styles.height = len(list(_reason_lines(found, self.size.width - 2))) + 1
            self.why.show(partial(_reason_lines, found))
            self.call_after_refresh(self._keep_cursor_in_view)

    def _keep_cursor_in_view(self) -> None:
        self.table.move_cursor(row=self.table.cursor_row, scroll=True)


def _reason_lines(reasons: Sequence[SupportReason], width: int) -> Iterator[Content]:
    for each in reasons:
        names = listed(each.ids)
        text = each.text if each.text.startswith(f"{names} ") else f"{names}: {each.text}"
        yield from paragraph(text, width, style=STYLES["warning"], mark="✗ ")
    for source in dict.fromkeys(e for each in reasons for e in each.sources[:1]):
        yield from link(source, width)
