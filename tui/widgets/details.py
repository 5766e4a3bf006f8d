"""The pane that shows whatever is selected: the overview, a step, a blocker or a change."""

import asyncio
from functools import partial

from textual import work
from textual.timer import Timer

from tui.board import Board
from tui.session import Session
from tui.views.change import ChangePage, Form
from tui.views.diff import CONTEXTS, diff_title
from tui.views.findings import finding_page
from tui.views.lines import View
from tui.views.overview import overview
from tui.views.route import ChangeRow, StepRow
from tui.views.step import step_page
from tui.widgets.pager import Pager

ROOM_TO_SPLIT = 180
_SECONDS_STALE = 0.15


class Details(Pager):
    def __init__(self, session: Session) -> None:
        super().__init__(id="page")
        self.session = session
        self.chosen_form: Form | None = None
        self.shows_operations = False
        self.context = CONTEXTS[0]
        self._blanking: Timer | None = None

    @property
    def form(self) -> Form:
        is_roomy = self.app.size.width >= ROOM_TO_SPLIT
        return self.chosen_form or ("side by side" if is_roomy else "unified")

    def show_titled(self, title: str, view: View) -> None:
        self.workers.cancel_group(self, "page")
        self._replace(title, view)

    def _replace(self, title: str, view: View) -> None:
        if self._blanking:
            self._blanking.stop()
        self.border_title, self._blanking = title, None
        self.show(view)

    def show_row(self, board: Board, row: StepRow) -> None:
        if step := row.step:
            wave = f", wave {step.wave}" * (len(board.waves) < len(board.plan.steps))
            title = f"Step {step.number} of {len(board.plan.steps)}{wave}"
            self.show_titled(title, partial(step_page, board, row, self.session.live))
        else:
            self.show_titled("Overview", partial(overview, board))

    def show_blocker(self, board: Board, index: int) -> None:
        blocker = board.blockers[index]
        where = f"at step {blocker.step}" if blocker.step else "for the whole plan"
        title = f"Blocker {index + 1} of {len(board.blockers)}, {where}"
        self.show_titled(title, partial(finding_page, blocker, ()))

    def show_change(self, board: Board, step: StepRow, row: ChangeRow) -> None:
        # The last diff must not stay up beside a cursor that has moved on. Most often the next one
        # is there so soon that a blank page between them would only flicker.
        blank = partial(self._replace, "Diff", lambda _: ())
        self._blanking = self._blanking or self.set_timer(_SECONDS_STALE, blank)
        self._load(board, step, row)

    # Without a description, Textual makes one from the arguments, with every patch of the step.
    @work(group="page", exclusive=True, description="diff")
    async def _load(self, board: Board, step: StepRow, row: ChangeRow) -> None:
        await asyncio.sleep(0.02)  # a key that is held down passes rows without reading them
        load = partial(ChangePage.load, board.previews, step, row, self.context)
        page = await asyncio.to_thread(load, self.session.decisions)
        form = "JSON Patch" if self.shows_operations else self.form
        title = form if self.shows_operations else diff_title(form, self.context)
        self._replace(title, partial(page.lines, form))
