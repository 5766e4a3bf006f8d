"""Every finding, the worst first, and then what was not assessed."""

from functools import partial
from typing import Literal, TypeAlias

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Static

from planner.model.plan import Finding, Unassessed
from planner.output import wording
from tui.board import Board
from tui.views.findings import draw_finding, finding_page
from tui.views.lines import words
from tui.widgets.key_bar import KeyBar
from tui.widgets.pager import Pager
from tui.widgets.rows import Rows

_Entry: TypeAlias = Finding | Unassessed


class FindingList(Screen[tuple[Literal["step", "edit"], _Entry] | None]):
    AUTO_FOCUS = "#findings"
    BINDINGS = [
        Binding("enter", "choose('step')", "Go to step", priority=True),
        Binding("e", "choose('edit')", "Edit"),
        Binding("n", "kind(1)", "Next severity"),
        Binding("p,N", "kind(-1)", show=False),
        Binding("l,right", "app.focus('page')", show=False, priority=True),
        Binding("h,left", "app.focus('findings')", show=False, priority=True),
        Binding("escape,q,f", "dismiss(None)", "Back"),
        Binding("question_mark", "app.help", "Help"),
    ]

    def __init__(self, board: Board) -> None:
        super().__init__()
        self.board = board
        draw = partial(draw_finding, resolved=board.resolved)
        self.rows: Rows[_Entry] = Rows(draw, id="findings")
        self.page = Pager(id="page")

    def compose(self) -> ComposeResult:
        plan = self.board.plan
        left = [e for e in plan.findings if e.needs_person and e.id not in self.board.resolved]
        counts = wording.manual_counts(left)
        others = {"not assessed": len(plan.unassessed), "more": len(plan.findings) - len(left)}
        counts += [f"{count} {name}" for name, count in others.items() if count]
        yield Static(words((" Findings  ", "bold"), ", ".join(counts)), classes="bar")
        yield self.rows
        yield self.page
        yield KeyBar()

    def on_mount(self) -> None:
        self.rows.fill([*self.board.findings, *self.board.plan.unassessed])
        self.rows.styles.max_height = len(self.rows.rows) + 1
        self.on_rows_moved()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        return parameters != ("edit",) or bool(self.rows.current and self.rows.current.file)

    def on_rows_moved(self) -> None:
        self.refresh_bindings()
        if entry := self.rows.current:
            self.page.border_title = f"{self.rows.cursor + 1} of {len(self.rows.rows)}"
            self.page.show(partial(finding_page, entry, self.board.resolved))

    def on_rows_chosen(self) -> None:
        self.action_choose("step")

    def action_choose(self, what: Literal["step", "edit"]) -> None:
        if entry := self.rows.current:
            self.dismiss((what, entry))

    def action_kind(self, by: int) -> None:
        kinds = [
            (e.severity, e.needs_person) if isinstance(e, Finding) else None for e in self.rows.rows
        ]
        here = self.rows.cursor
        starts = [n for n, each in enumerate(kinds) if n == 0 or each != kinds[n - 1]]
        onward = (n for n in starts[::by] if (n - here) * by > 0)
        self.rows.action_move(next(onward, here) - here)
