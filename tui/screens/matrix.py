"""Every component's version after every step."""

from typing import TypeAlias

from rich.text import Text
from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import DataTable, Footer, Static

from migrations.wording import counted
from planner.model.plan import Plan, Step
from planner.output.wording import printable
from tui.views.lines import MUTED, short, words

_MARKS = {"supported": "", "unsupported": " ✗", "unknown": " ?"}
_LEGEND = " → changes here   ✗ unsupported   ? support unknown"
_MARGIN = 7  # the column of steps, and the scroll bar

Column: TypeAlias = list[Text]
"""Its title, and then its cells."""


class Matrix(Screen[str | None]):
    """Gives the id of the step to go to."""

    BINDINGS = [
        Binding("enter", "table('select_cursor')", "Go to step", priority=True),
        Binding("j", "table('cursor_down')", show=False),
        Binding("k", "table('cursor_up')", show=False),
        Binding("h,left", "turn(-1)", "Earlier columns", key_display="←", priority=True),
        Binding("l,right", "turn(1)", "More columns", key_display="→", priority=True),
        Binding("g", "table('scroll_top')", show=False),
        Binding("G", "table('scroll_bottom')", show=False),
        Binding("escape,q,m", "dismiss(None)", "Back"),
        Binding("question_mark", "app.help", "Help"),
    ]

    def __init__(self, plan: Plan, here: int) -> None:
        super().__init__()
        self.plan, self.here = plan, here
        self.table: DataTable[Text] = DataTable(
            cursor_type="row", fixed_columns=1, cursor_foreground_priority="renderable"
        )
        self._pages: list[list[Column]] = []
        self._page = 0
        moved = {move.component for step in plan.steps for move in step.moves}
        self._idle = {each.id for each in plan.installs if each.is_chart} - moved

    def compose(self) -> ComposeResult:
        yield Static(words((" Versions by step  ", "bold"), _LEGEND), classes="bar")
        yield self.table
        if self._idle:
            count = counted(len(self._idle), "chart install")
            yield Static(words((f" Not shown: {count} that no step moves.", MUTED)))
        yield Footer(compact=True, show_command_palette=False)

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
        return True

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
                Text(printable(id)),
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
        self.dismiss(self.plan.steps[row - 1].id if row else "")
