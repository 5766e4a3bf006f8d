"""The main screen: the route, one step's changes, and the page of whatever is chosen."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import count, takewhile
from typing import Any

from textual import events
from textual.app import ComposeResult
from textual.containers import Container, Horizontal, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Input, Label

from planner.model.decisions import Decision, Scope, Verdict
from planner.model.plan import Finding, Step
from tui.board import Board
from tui.screens.browser_keys import BROWSER_KEYS, footer_keys, labelled
from tui.session import Session
from tui.views.diff import wider
from tui.views.lines import words
from tui.views.route import LEGEND, ChangeRow, StepRow, draw_change, draw_step
from tui.widgets.details import Details
from tui.widgets.key_bar import KeyBar, KeyHint
from tui.widgets.rows import Rows
from tui.widgets.status import StatusBar

_ON_A_CHANGE = ("decide", "decide_rule", "split", "operations", "context", "viewed")
_WIDE = 120


class Browser(Screen[None]):
    AUTO_FOCUS = "#route"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (_WIDE, "-wide")]
    BINDINGS = BROWSER_KEYS

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.route: Rows[StepRow] = Rows(draw_step, id="route")
        self.changes: Rows[ChangeRow] = Rows(self._draw_change, id="changes")
        self.page = Details(session)
        self.needle = ""
        self._board: Board | None = None
        self._blocker: int | None = None
        """The index of the one that is shown in place of its step."""

    def compose(self) -> ComposeResult:
        yield StatusBar(self.session)
        with Container(id="panes"):
            with Vertical(id="lists"):
                yield self.route
                yield self.changes
            yield self.page
        with Horizontal(id="filter"):
            yield Label(" / ")
            yield Input(placeholder="any word, or cluster:NAME, or wave:NUMBER", compact=True)
        yield KeyBar(self._hints)

    # What is selected

    @property
    def step(self) -> Step | None:
        return row.step if (row := self.route.current) else None

    @property
    def change(self) -> ChangeRow | None:
        return self.changes.current if self.has_class("-changes") else None

    @property
    def blocker(self) -> Finding | None:
        board, index = self._board, self._blocker
        return board.blockers[index] if board and index is not None else None

    def _is_rejected(self, row: ChangeRow | None) -> bool:
        at = self.route.current
        return bool(at and row and at.rejects(row.changes[0], self.session.decisions))

    def _is_viewed(self, row: ChangeRow) -> bool:
        at, viewed = self.route.current, self.session.viewed
        return bool(at and viewed and viewed.issuperset(at.fingerprints(row.changes)))

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if isinstance(self.focused, Input):
            return action == "back"
        board, step = self._board, self.step
        at_hand = {
            "change": board and board.change_count,
            "blocker": board and board.blockers,
            "current": board and board.next_step,
            "copy": step and step.commands,
        }
        return bool(self.change if action in _ON_A_CHANGE else at_hand.get(action, True))

    # Showing

    def _draw_change(self, row: ChangeRow, width: int) -> Content:
        is_viewed = not row.file and self._is_viewed(row)
        return draw_change(row, width, is_rejected=self._is_rejected(row), is_viewed=is_viewed)

    def _hints(self) -> Iterable[KeyHint]:
        if isinstance(self.focused, Input):
            return [KeyHint("enter", "Keep the filter"), KeyHint("escape", "Clear it")]
        if self._board is None:
            return [KeyHint("q", "Quit")]
        change, active = self.change, self.active_bindings
        keys = footer_keys(
            self._board, is_on_change=bool(change), is_rejected=self._is_rejected(change)
        )
        return labelled(self._board, [active[key].binding for key in keys if key in active])

    def on_resize(self) -> None:
        self._fit()
        if self.change and self.page.form not in str(self.page.border_title):
            self._show_page()

    def _fit(self) -> None:
        """Each list is as high as its rows need, and one without rows takes no room."""
        width, height = self.app.size
        steps, changes = max(1, len(self.route.rows)), len(self.changes.rows)
        if width >= _WIDE:
            own = min(changes + 2, max((height - 2) * 9 // 20, height - steps - 4))
            self.route.styles.height, self.changes.styles.height = "1fr", own
        else:  # there is room for one list, so above a step's changes the route folds to that step
            changes = changes if self.change else 0
            self.route.styles.height = (
                2 if changes else min(steps + 1, max(3, (height - 2) * 2 // 5))
            )
            self.changes.styles.height = min(changes + 1, max(5, height // 5))
        self.route.styles.scrollbar_size_vertical = int(width >= _WIDE or not changes)
        self.changes.display = bool(changes)
        is_bare = bool(self._board and not self._board.plan.steps)
        if is_bare != self.has_class("-bare"):
            self.set_class(is_bare, "-bare")
            self.set_focus(self.page if is_bare else self.route)

    def catch_up(self) -> None:
        """With the session, keeping the reader's place."""
        self.query_one(StatusBar).refresh()
        self.changes.refresh()
        self.refresh_bindings()
        if (board := self.session.board) and board is not self._board:
            is_resumed = self._board is None and board.last_step is not None
            self._board = board
            self._fill_route()
            if is_resumed and board.next_step:
                self.go_to(board.next_step.id)

    def go_to(self, step_id: str) -> None:
        if all(row.id != step_id for row in self.route.rows):
            self._drop_filter()
        self.route.put_cursor(_index(self.route.rows, step_id, 0))
        self.remove_class("-changes", "-zoomed")
        self.set_focus(self.page if self.has_class("-bare") else self.route)
        self._fill_changes(keep=False)

    def show_again(self) -> None:
        """The step's page, for news of the cluster."""
        if not (self.change or self.blocker):
            self._show_page()

    def _fill_route(self) -> None:
        here = self.route.current
        rows = [e for e in self._board.rows if e.mentions(self.needle)] if self._board else []
        self.route.empty = "Nothing matches. Escape clears the filter."
        self.route.fill(rows, _index(rows, here.id if here else "", self.route.cursor))
        self.route.border_title = words(f"Route{', filtered' * bool(self.needle)}  {LEGEND}")
        self._fill_changes(keep=self.route.current is not None and here is not None)

    def _fill_changes(self, *, keep: bool) -> None:
        step, here = self.route.current, self.changes.current
        rows = step.change_rows(self.needle) if step else []
        self.changes.fill(rows, _index(rows, here.id, 1) if keep and here else 1)
        number = f" of step {step.step.number}" if step and step.step else ""
        self.changes.border_title = words(f"Changes{number}  [x] viewed")
        if not rows:
            self.remove_class("-changes")
            if self.focused is self.changes:
                self.set_focus(self.route)
        self._show_page()

    def _show_page(self) -> None:
        row, board, self._blocker = self.route.current, self._board, None
        self._fit()
        self.refresh_bindings()
        if row is None or board is None:
            self.page.show_titled("", lambda _: ())
        elif change := self.change:
            self.page.show_change(board, row, change)
        else:
            self.page.show_row(board, row)

    # Moving about

    def on_rows_moved(self, event: Rows.Moved) -> None:
        if event.rows is self.route:
            self._fill_changes(keep=False)
        else:
            self._show_page()

    def on_rows_chosen(self) -> None:
        self.action_pane(1)

    def on_descendant_focus(self, event: events.DescendantFocus) -> None:
        if event.widget is self.focused and isinstance(event.widget, Rows):
            self._look_at(event.widget)

    def _look_at(self, rows: Rows[Any]) -> None:
        if (rows is self.changes) != self.has_class("-changes"):
            self.set_class(rows is self.changes, "-changes")
            self._show_page()

    def action_pane(self, by: int) -> None:
        if self.has_class("-bare"):
            return
        has_changes = self.changes.rows and (by > 0 or self.has_class("-changes"))
        panes: list[Widget] = [self.route, *([self.changes] if has_changes else []), self.page]
        here = next((n for n, pane in enumerate(panes) if pane is self.focused), 0)
        there = panes[max(0, min(here + by, len(panes) - 1))]
        if isinstance(there, Rows):
            self.remove_class("-zoomed")
            self._look_at(there)
        self.set_focus(there)

    def action_zoom(self) -> None:
        if self.has_class("-zoomed"):
            self.action_pane(-1)
        else:
            self.add_class("-zoomed")
            self.set_focus(self.page)

    def action_back(self) -> None:
        if isinstance(self.focused, Input) or (self.needle and self.focused is self.route):
            self._drop_filter()
            self.route.focus()
        elif self.blocker and self.focused is self.route:
            self._show_page()
        else:
            self.action_pane(-1)

    def action_current(self) -> None:
        if self._board and self._board.next_step:
            self.go_to(self._board.next_step.id)

    def action_blocker(self, by: int) -> None:
        """From a step, the next is its first. After the last comes the first again."""
        assert self._board
        blockers, here = self._board.blockers, self.step.number if self.step else 0
        earlier = sum((each.step or 0) < here for each in blockers)
        index = (earlier - (by < 0) if self._blocker is None else self._blocker + by) % len(
            blockers
        )
        self.go_to(self._board.rows[blockers[index].step or 0].id)
        self._blocker = index
        self.page.show_blocker(self._board, index)

    def _places(self, by: int) -> Iterator[tuple[int, int]]:
        """The changes after or before the cursor, each by its step's row and its own."""
        steps, start = self.route.rows, self.route.cursor
        for at in takewhile(range(len(steps)).__contains__, count(start, by)):
            rows = self.changes.rows if at == start else steps[at].change_rows(self.needle)
            first = 0 if by > 0 else len(rows) - 1
            if at == start:
                first = (self.changes.cursor if self.change else -1) + by
            onward = takewhile(range(len(rows)).__contains__, count(first, by))
            yield from ((at, index) for index in onward if not rows[index].file)

    def action_change(self, by: int) -> None:
        """Through all steps. From a step's page, the next is that step's first."""
        if (place := next(self._places(by), None)) is None:
            self.app.clear_notifications()  # or a key that is held down piles them over the diff
            self.notify(f"There is no {'later' if by > 0 else 'earlier'} change.", timeout=2)
            return
        if place[0] != self.route.cursor:
            self.route.put_cursor(place[0])
            self._fill_changes(keep=False)
        self.add_class("-changes")
        self.changes.put_cursor(place[1])
        self._show_page()
        if self.focused is not self.page:
            self.set_focus(self.changes)

    def action_filter(self) -> None:
        self.remove_class("-zoomed").add_class("-filtered")
        self.set_focus(self.query_one(Input))

    def on_input_changed(self, event: Input.Changed) -> None:
        self.needle = event.value.strip()
        self._fill_route()

    def on_input_submitted(self) -> None:
        self.set_class(bool(self.needle), "-filtered")
        self.route.focus()

    def _drop_filter(self) -> None:
        with self.prevent(Input.Changed):
            self.query_one(Input).value = self.needle = ""
        self.remove_class("-filtered")
        self._fill_route()

    # Acting

    def action_split(self) -> None:
        page = self.page
        if not page.shows_operations:
            page.chosen_form = "unified" if page.form == "side by side" else "side by side"
        page.shows_operations = False
        self._show_page()

    def action_operations(self) -> None:
        self.page.shows_operations = not self.page.shows_operations
        self._show_page()

    def action_context(self, by: int) -> None:
        self.page.context, self.page.shows_operations = wider(self.page.context, by), False
        self._show_page()

    def action_copy(self, rollback: bool) -> None:
        if self._board and (step := self.step):
            text = self._board.review.commands_of(step, rollback=rollback)
            what = f"the {'rollback' if rollback else 'commands'} of step {step.number}"
            if text:
                self.app.copy_to_clipboard(text)
            self.session.say(f"Copied {what}" if text else f"Nothing to copy for {what}")

    def action_viewed(self) -> None:
        """On a file's row, for all of its changes."""
        at, row = self.route.current, self.change
        if at and row:
            is_viewed = not self._is_viewed(row)
            self.session.mark_viewed(at.fingerprints(row.changes), is_viewed=is_viewed)
            if is_viewed and not row.file and next(self._places(1), None):
                self.action_change(1)

    def action_decide(self, verdict: Verdict) -> None:
        if row := self.changes.current:
            self._decide(verdict, "file" if row.file else "change", row.id)

    def action_decide_rule(self, verdict: Verdict) -> None:
        if (row := self.changes.current) and not row.file:
            self._decide(verdict, "rule", row.changes[0].patches[0].rule)

    def _decide(self, verdict: Verdict, scope: Scope, name: str) -> None:
        if self.route.current and self.route.current.mark:
            self.notify("An applied step cannot be changed. U undoes it.", severity="warning")
            return
        what = "one change" if scope == "change" else f"the {scope} {name}, in every step"
        alike = (
            e
            for e in self.session.decisions
            if (e.verdict, e.scope, e.name) == (verdict, scope, name)
        )
        decision = next(alike, Decision(verdict, scope, name))  # with its reason
        self.session.decide(decision, f"{verdict.capitalize()} {what}")


def _index(rows: Sequence[StepRow | ChangeRow], id: str, otherwise: int) -> int:
    return next((index for index, row in enumerate(rows) if row.id == id), otherwise)
