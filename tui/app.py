"""The application: it holds the session, and opens the screens."""

import asyncio
from collections.abc import Awaitable, Callable, Iterator, Sequence
from functools import partial
from typing import Any

from textual import work
from textual.app import App, SystemCommand
from textual.binding import Binding
from textual.screen import Screen
from textual.worker import WorkerFailed

from planner.errors import UpgradePlanError
from planner.on_progress import OnProgress
from planner.request.options import Options
from planner.review.chart_steps import chart_move
from planner.review.state import Review
from tui.flows.changing import Changing
from tui.flows.looking import Looking
from tui.flows.running import Running
from tui.flows.saving import Saving
from tui.screens.browser import Browser
from tui.screens.dialogs import Busy, Question, prose
from tui.screens.help import KEYS, help_lines
from tui.session import Job, Session
from tui.views.summaries import remarks_in


class ReviewApp(App[None]):
    TITLE = "upgrade-plan"
    CSS_PATH = "app.tcss"
    BINDINGS = [Binding("ctrl+c", "quit", show=False, priority=True)]

    def __init__(self, opening: Job, *, knows_where: bool, live: Options | None = None) -> None:
        """`knows_where` is whether the user has said where the plan directory goes."""
        super().__init__()
        self.animation_level = "none"
        self.opening, self.live = opening, live if live and (live.live or live.context) else None
        self.session = Session(self, lambda: self.browser.catch_up(), self._failed, self._noted)
        self.browser = Browser(self.session)
        self.failure: Exception | None = None
        saving = Saving(self, self.session, knows_where)
        running = Running(self, self.session, self.browser, saving, self.live)
        changing = Changing(self, self.session, self.browser)
        looking = Looking(self, self.session, self.browser, changing)
        self._flows: dict[str, Callable[[], Awaitable[object]]] = {
            "write": saving.write,
            "quit": saving.quit,
            "apply": running.apply,
            "apply_wave": partial(running.apply, wave=True),
            "commit": running.commit,
            "done": running.done,
            "undo_step": running.undo,
            "reason": changing.reason,
            "edit": changing.edit_selected,
            "retarget": changing.retarget,
            "release": changing.release,
            "findings": looking.findings,
            "diff": looking.diff,
            "matrix": looking.matrix,
            "charts": looking.charts,
            "rendered": looking.rendered,
        }

    async def on_mount(self) -> None:
        await self.push_screen(self.browser)
        self.session.plan(self._open)

    def _open(self, on_progress: OnProgress) -> Review:
        review, session = self.opening(on_progress), self.session
        if self.live and review.saved:
            on_progress("Reading the cluster")
            steps = [*review.directory.applied_steps, *filter(None, [review.directory.next_step])]
            session.live = session.live.read_again(self.live, review.plan, review.root, steps)
        elif self.live:  # planning has just asked
            session.live = session.live.including(review.plan.request)
        return review

    def _noted(self, remarks: Sequence[str]) -> None:
        self.push_screen(Question("The plan starts elsewhere", partial(remarks_in, remarks)))

    def _failed(self, error: Exception) -> None:
        if self.session.review:
            self.push_screen(Question("Error", prose(str(error))))
        else:
            self.failure = error
            self.exit()

    def _fatal_error(self) -> None:
        """Textual's traceback prints the local variables, which may hold secrets."""
        error = self._exception
        cause = error.error if isinstance(error, WorkerFailed) else error
        self.failure = cause if isinstance(cause, Exception) else error
        self.panic()

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        """Keys that have nothing to act on are left out of the footer."""
        if action == "command_palette":
            return self.screen is self.browser
        if action not in ("run", "undo", "replan", "live"):
            return True
        return self._can(str(parameters[0]) if action == "run" else action)

    def _can(self, name: str) -> bool:
        if (board := self.session.board) is None:
            return False
        plan, now, step = board.plan, board.next_step, self.browser.step
        may_move = bool(plan.installs or board.planned_clusters) and not plan.request.exit
        match name:
            case "undo":
                return self.session.can_undo
            case "live":
                return bool(self.live and now)
            case "apply":
                return now is not None and not board.is_next_applied
            case "apply_wave":
                return bool(now and board.waves[now.wave] > max(1, len(board.applied)))
            case "done":
                return board.is_next_applied
            case "undo_step":
                return board.last_step is not None
            case "reason":
                return self.browser.change is not None
            case "retarget":
                return may_move
            case "release":
                return bool(may_move and step and step.moves and not board.review.mark_of(step))
            case "findings":
                return bool(plan.findings or plan.unassessed)
            case "diff":
                return board.change_count > 0
            case "matrix":
                return bool(board.planned_clusters or not plan.clusters)
            case "charts":
                return bool(plan.charts or board.clusters_with_charts)
            case "rendered":
                return bool(step and chart_move(plan, step))
        return True

    def get_system_commands(self, screen: Screen[Any]) -> Iterator[SystemCommand]:
        at_hand = {active.binding.action for active in screen.active_bindings.values()}
        for key, meaning, action in (entry for keys in KEYS.values() for entry in keys):
            if action and action in at_hand:
                yield SystemCommand(meaning, f"Key: {key}", partial(screen.run_action, action))
        yield SystemCommand("Theme", "Light, dark and others", self.action_change_theme)

    def action_help(self) -> None:
        self.push_screen(Question("Keys", help_lines))

    def action_undo(self) -> None:
        self.session.undo()

    def action_replan(self) -> None:
        self.session.replan("Planned again from the current files")

    @work(group="live", exclusive=True)
    async def action_live(self) -> None:
        session, board = self.session, self.session.board
        if self.live and board and (step := board.next_step):
            session.say("Reading the cluster…")
            read = partial(session.live.read_again, self.live, board.plan, board.review.root)
            try:
                session.live = await asyncio.to_thread(read, [step, *board.applied])
            except UpgradePlanError as error:
                session.say("")
                self._failed(error)
            else:
                is_read = session.live.read_at(step)
                session.say("Read the cluster" if is_read else "The settings give it no context")
                self.browser.show_again()

    async def action_quit(self) -> None:
        """Over a dialog it only cancels that, and while files are written it does nothing."""
        screen = self.screen
        if screen is not self.browser and not isinstance(screen, Busy):
            screen.dismiss(None)
        if not screen.is_modal:
            self.action_run("quit")

    @work(group="screen", exclusive=True)
    async def action_run(self, flow: str) -> None:
        try:
            await self._flows[flow]()
        except (UpgradePlanError, OSError) as error:
            self._failed(error)


def run_review(opening: Job, *, knows_where: bool, live: Options | None = None) -> Review | None:
    """The review as it was left, or None if it never had a plan. Raises UpgradePlanError."""
    app = ReviewApp(opening, knows_where=knows_where, live=live)
    app.run()
    if app.failure:
        raise app.failure
    if app.return_code:
        raise SystemExit(app.return_code)
    return app.session.review
