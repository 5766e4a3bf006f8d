"""The main screen: the route, one step's changes, and the page of whatever is chosen."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from textual import events, work
from textual.app import ComposeResult
from textual.binding import ActiveBinding, Binding
from textual.containers import Container, Horizontal, Vertical
from textual.content import Content
from textual.screen import Screen
from textual.widget import Widget
from textual.widgets import Footer, Input, Label

from planner.model.decisions import Decision, Scope, Verdict
from planner.output import wording
from planner.review.preview import Previews
from planner.review.state import Review
from tui.session import Session
from tui.views.change import ChangePage, Form
from tui.views.lines import words
from tui.views.route import LEGEND, ChangeRow, StepRow, draw_change, draw_step, step_rows
from tui.views.step import overview, step_page
from tui.widgets.pager import Pager
from tui.widgets.rows import Rows
from tui.widgets.status import StatusBar

_ON_A_CHANGE = ("decide", "decide_rule", "split", "operations")
_FOR_THE_ROUTE = ("matrix", "rendered", "charts", "retarget", "apply", "done")


class Browser(Screen[None]):
    AUTO_FOCUS = "#route"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]
    BINDINGS = [
        Binding("n", "change(1)", "Next", id="next-change", tooltip="Go to the next change"),
        Binding("p,N", "change(-1)", show=False, id="previous-change"),
        Binding("a", "decide('accepted')", "Accept", id="accept"),
        Binding("r", "decide('rejected')", "Reject", id="reject"),
        Binding("A", "decide_rule('accepted')", show=False, id="accept-rule"),
        Binding("R", "decide_rule('rejected')", show=False, id="reject-rule"),
        Binding("u", "app.undo", "Undo", id="undo"),
        Binding("s", "split", "Split", id="split", tooltip="Unified, or side by side"),
        Binding("o", "operations", "JSON", id="operations", tooltip="The JSON Patch itself"),
        Binding("m", "app.matrix", "Matrix", id="matrix", tooltip="Versions by step"),
        Binding("v", "app.rendered", "Render", id="rendered", tooltip="The chart's objects"),
        Binding("c", "app.charts", "Charts", id="charts", tooltip="The table of charts"),
        Binding("t", "app.retarget", "Target", id="retarget"),
        Binding("w", "app.write", "Write", id="write", tooltip="Write the plan directory"),
        Binding("x", "app.apply", "Apply", id="apply", tooltip="Apply the next step"),
        Binding("d", "app.done", "Done", id="done", tooltip="Mark the applied step done"),
        Binding("ctrl+r", "app.replan", show=False, id="replan"),
        Binding("slash", "filter", "Filter", id="filter"),
        Binding("z", "zoom", show=False, id="zoom"),
        Binding("y", "copy", show=False, id="copy"),
        Binding("l,right", "pane(1)", show=False, priority=True),
        Binding("h,left", "pane(-1)", show=False, priority=True),
        Binding("escape", "back", show=False),
        Binding("question_mark", "app.help", "Help", id="help"),
        Binding("q", "app.quit", "Quit", id="quit"),
    ]

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.route: Rows[StepRow] = Rows(draw_step, id="route")
        self.changes: Rows[ChangeRow] = Rows(self._draw_change, id="changes")
        self.page = Pager(id="page")
        self._steps: Sequence[StepRow] = ()
        self._review: Review | None = None
        self._previews: Previews | None = None
        self._needle = ""
        self._layout: Form | None = None
        self._shows_operations = False
        self._is_roomy = False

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
        yield Footer(compact=True, show_command_palette=False)

    def _draw_change(self, row: ChangeRow, width: int) -> Content:
        at = self.route.current
        is_rejected = bool(at and at.rejects(row.changes[0], self.session.decisions))
        return draw_change(row, width, is_rejected=is_rejected)

    @property
    def is_on_change(self) -> bool:
        return self.has_class("-changes") and self.changes.current is not None

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        if action == "pane":
            return not isinstance(self.focused, Input)
        if action == "change":
            return any(row.changes for row in self._steps)
        return self.is_on_change or action not in _ON_A_CHANGE

    @property
    def active_bindings(self) -> dict[str, ActiveBinding]:
        """A narrow footer names only the keys for what is in view. The others still work."""
        bindings = super().active_bindings
        hidden = _FOR_THE_ROUTE if self.is_on_change else ("charts", "filter") * ("v" in bindings)
        return {
            key: active._replace(binding=replace(active.binding, show=False))
            if self.has_class("-narrow") and active.binding.id in hidden
            else active
            for key, active in bindings.items()
        }

    # Showing

    def on_resize(self, event: events.Resize) -> None:
        self.call_after_refresh(self.refresh_bindings)  # once it is known to be narrow or wide
        form, self._is_roomy = self._diff_form, event.size.width >= 180
        if self.is_on_change and form != self._diff_form:
            self._show_page()

    def catch_up(self) -> None:
        """With the session, keeping the reader's place."""
        self.query_one(StatusBar).refresh()
        self.changes.refresh()
        self.refresh_bindings()
        if (review := self.session.review) and review is not self._review:
            is_resumed = self._review is None and bool(review.directory.progress.steps)
            self._review, self._steps = review, step_rows(review)
            self._previews = review.previews()
            self._fill_route()
            if is_resumed and (step := review.directory.next_step):
                self.go_to(step.id)

    def go_to(self, step_id: str) -> None:
        if all(row.id != step_id for row in self.route.rows):
            self._drop_filter()
        self.route.put_cursor(_index(self.route.rows, step_id, 0))
        self.remove_class("-changes", "-zoomed")
        self.route.focus()
        self._fill_changes(keep=False)

    def _fill_route(self) -> None:
        here = self.route.current
        rows = [row for row in self._steps if row.mentions(self._needle)]
        self.route.empty = "Nothing matches. Escape clears the filter."
        self.route.fill(rows, _index(rows, here.id if here else "", self.route.cursor))
        self.route.border_title = words(f"Route{', filtered' * bool(self._needle)}  {LEGEND}")
        self._fill_changes(keep=self.route.current is not None and here is not None)

    def _fill_changes(self, *, keep: bool) -> None:
        step, here = self.route.current, self.changes.current
        rows = step.change_rows(self._needle) if step else []
        self.changes.empty = "Choose a step to see its changes." if len(self.route.rows) > 1 else ""
        if step and step.step:
            self.changes.empty = (
                "No change matches." if step.changes else "This step changes no file."
            )
        self.changes.fill(rows, _index(rows, here.id, 1) if keep and here else 1)
        number = f" of step {step.step.number}" if step and step.step else ""
        self.changes.border_title = words(f"Changes{number}")
        self._show_page()

    def _show_page(self) -> None:
        step, change, review = self.route.current, self.changes.current, self._review
        self.workers.cancel_group(self, "page")
        self.refresh_bindings()
        if step is None or review is None:
            self.page.border_title = ""
            self.page.show(lambda _: ())
        elif change and self.is_on_change:
            self._show_change(step, change)
        elif step.step:
            wave = f", wave {step.step.wave}" * bool(wording.in_waves(review.plan))
            self.page.border_title = f"Step {step.step.number} of {len(review.plan.steps)}{wave}"
            self.page.show(partial(step_page, review.plan, step))
        else:
            self.page.border_title = "Overview"
            self.page.show(partial(overview, review.plan, step.findings))

    @work(group="page", exclusive=True)
    async def _show_change(self, step: StepRow, row: ChangeRow) -> None:
        assert self._previews
        # The last diff must not stay up beside a cursor that has moved on.
        self.page.show(lambda _: ())
        await asyncio.sleep(0.02)  # a key that is held down passes rows without reading them
        context = 3 if self.size.height < 36 or row.file else 8
        page = await asyncio.to_thread(ChangePage.load, self._previews, step, row, context)
        form = "JSON Patch" if self._shows_operations else self._diff_form
        self.page.border_title = form if self._shows_operations else f"Diff, {form}"
        self.page.show(partial(page.lines, form))

    @property
    def _diff_form(self) -> Form:
        return self._layout or ("side by side" if self._is_roomy else "unified")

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
        if isinstance(self.focused, Input) or (self._needle and self.focused is self.route):
            self._drop_filter()
            self.route.focus()
        else:
            self.action_pane(-1)

    def action_change(self, by: int) -> None:
        """Through all steps. From a step's page, the next is that step's first."""
        places = [
            (at, index)
            for at, step in enumerate(self.route.rows)
            for index, row in enumerate(step.change_rows(self._needle))
            if not row.file
        ]
        here = (self.route.cursor, self.changes.cursor if self.is_on_change else -1)
        onward = [place for place in places[::by] if (place > here if by > 0 else place < here)]
        if not onward:
            self.app.clear_notifications()  # or a key that is held down piles them over the diff
            self.notify(f"There is no {'later' if by > 0 else 'earlier'} change.", timeout=2)
            return
        self.add_class("-changes")
        if onward[0][0] != self.route.cursor:
            self.route.put_cursor(onward[0][0])
            self._fill_changes(keep=False)
        self.changes.put_cursor(onward[0][1])
        if self.focused is not self.page:
            self.set_focus(self.changes)
        self._show_page()

    def action_filter(self) -> None:
        self.remove_class("-zoomed").add_class("-filtered")
        self.set_focus(self.query_one(Input))

    def on_input_changed(self, event: Input.Changed) -> None:
        self._needle = event.value.strip()
        self._fill_route()

    def on_input_submitted(self) -> None:
        self.set_class(bool(self._needle), "-filtered")
        self.route.focus()

    def _drop_filter(self) -> None:
        with self.prevent(Input.Changed):
            self.query_one(Input).value = self._needle = ""
        self.remove_class("-filtered")
        self._fill_route()

    # Acting

    def action_split(self) -> None:
        if not self._shows_operations:
            self._layout = "unified" if self._diff_form == "side by side" else "side by side"
        self._shows_operations = False
        self._show_page()

    def action_operations(self) -> None:
        self._shows_operations = not self._shows_operations
        self._show_page()

    def action_copy(self) -> None:
        if (row := self.route.current) and row.step:
            ahead = (each.run for each in row.step.commands if each.phase != "rollback")
            self.app.copy_to_clipboard("\n".join(ahead))
            self.notify(f"Copied the commands of step {row.step.number}, without its rollback.")

    def action_decide(self, verdict: Verdict) -> None:
        if row := self.changes.current:
            self._decide(verdict, "file" if row.file else "change", row.id)

    def action_decide_rule(self, verdict: Verdict) -> None:
        if (row := self.changes.current) and not row.file:
            self._decide(verdict, "rule", row.changes[0].patches[0].rule)

    def _decide(self, verdict: Verdict, scope: Scope, name: str) -> None:
        if self.route.current and self.route.current.mark:
            self.notify("An applied step cannot be changed.", severity="warning")
            return
        what = "one change" if scope == "change" else f"the {scope} {name}, in every step"
        self.session.decide(Decision(verdict, scope, name), f"{verdict.capitalize()} {what}")


def _index(rows: Sequence[StepRow | ChangeRow], id: str, otherwise: int) -> int:
    return next((index for index, row in enumerate(rows) if row.id == id), otherwise)
