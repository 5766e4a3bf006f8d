"""The application: it holds the session, and opens the screens."""

from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from typing import Any

from textual import work
from textual.app import App, SystemCommand
from textual.binding import Binding
from textual.screen import Screen
from textual.worker import WorkerFailed

from planner.errors import UpgradePlanError
from planner.model.plan import Step
from planner.review.chart_steps import ChartSteps, chart_move
from planner.review.rendered import render_step
from planner.review.state import Review
from tui.plan_actions import PlanActions
from tui.screens.browser import Browser
from tui.screens.charts import Charts
from tui.screens.dialogs import Busy, Question, prose
from tui.screens.help import KEYS, help_lines
from tui.screens.matrix import Matrix
from tui.screens.rendered import RenderedObjects
from tui.screens.target import Target
from tui.session import Job, Session


class ReviewApp(App[None]):
    TITLE = "upgrade-plan"
    CSS_PATH = "app.tcss"
    BINDINGS = [Binding("ctrl+c", "quit", show=False, priority=True)]

    def __init__(self, opening: Job, *, knows_where: bool) -> None:
        """`knows_where` is whether the user has said where the plan directory goes."""
        super().__init__()
        self.opening = opening
        self.session = Session(self, lambda: self.browser.catch_up(), self._failed)
        self.browser = Browser(self.session)
        self.plan_actions = PlanActions(self, self.session, knows_where)
        self.failure: Exception | None = None
        self._charts: tuple[Review, ChartSteps] | None = None

    async def on_mount(self) -> None:
        await self.push_screen(self.browser)
        self.session.plan(self.opening)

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
        review = self.session.review
        step = review.directory.next_step if review else None
        is_applied = bool(review and step and review.mark_of(step))
        return {
            **dict.fromkeys(["write", "replan"], review is not None),
            "retarget": bool(review and review.plan.installs and not review.plan.request.exit),
            "matrix": bool(review and not review.plan.clusters),
            "charts": bool(review and review.plan.charts),
            "rendered": self._chart_step(review) is not None,
            "undo": self.session.can_undo,
            "apply": step is not None and not is_applied,
            "done": is_applied,
            "command_palette": self.screen is self.browser,
        }.get(action, True)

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

    @work(group="screen", exclusive=True)
    async def action_matrix(self) -> None:
        if review := await self.session.settled():
            row = self.browser.route.current
            matrix = Matrix(review.plan, row.step.number if row and row.step else 0)
            if (step_id := await self.push_screen_wait(matrix)) is not None:
                self.browser.go_to(step_id)

    @work(group="screen", exclusive=True)
    async def action_retarget(self) -> None:
        if review := await self.session.settled():
            await self._retarget(review)

    async def _retarget(self, review: Review, install: str = "") -> None:
        if chosen := await self.push_screen_wait(Target(review, self._charts_of(review), install)):
            self.session.set_target(*chosen)

    @work(group="screen", exclusive=True)
    async def action_charts(self) -> None:
        if review := await self.session.settled():
            match await self.push_screen_wait(Charts(review.plan)):
                case "step", id:
                    self.browser.go_to(id)
                case "target", id:
                    await self._retarget(review, id)

    @work(group="screen", exclusive=True)
    async def action_rendered(self) -> None:
        review = await self.session.settled()
        if review and (step := self._chart_step(review)):
            render = partial(render_step, review, self._charts_of(review), step)
            await self.push_screen_wait(RenderedObjects(step, render))

    def _chart_step(self, review: Review | None) -> Step | None:
        """The selected step, if it moves an install that has a chart."""
        step = row.step if (row := self.browser.route.current) else None
        return step if review and step and chart_move(review.plan, step) else None

    def _charts_of(self, review: Review) -> ChartSteps:
        """It keeps the repository as it read it, until there is a new plan."""
        if not (self._charts and self._charts[0] is review):
            self._charts = review, review.chart_steps()
        return self._charts[1]

    def action_write(self) -> None:
        self._run_plan_action(self.plan_actions.write)

    def action_apply(self) -> None:
        self._run_plan_action(self.plan_actions.apply)

    def action_done(self) -> None:
        self._run_plan_action(self.plan_actions.done)

    async def action_quit(self) -> None:
        """Over a dialog it only cancels that, and while files are written it does nothing."""
        screen = self.screen
        if screen is not self.browser and not isinstance(screen, Busy):
            screen.dismiss(None)
        if not screen.is_modal:
            self._run_plan_action(self.plan_actions.may_quit)

    @work(group="screen", exclusive=True)
    async def _run_plan_action(
        self, flow: Callable[[], Awaitable[Review | Step | bool | None]]
    ) -> None:
        try:
            outcome = await flow()
        except (UpgradePlanError, OSError) as error:
            self._failed(error)
            return
        if outcome is True:
            self.exit()
        elif isinstance(outcome, Step):
            self.browser.go_to(outcome.id)


def run_review(opening: Job, *, knows_where: bool) -> Review | None:
    """The review as it was left, or None if it never had a plan. Raises UpgradePlanError."""
    app = ReviewApp(opening, knows_where=knows_where)
    app.run()
    if app.failure:
        raise app.failure
    if app.return_code:
        raise SystemExit(app.return_code)
    return app.session.review
