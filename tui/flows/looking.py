"""Open another screen on the plan, and go where the reader points from there."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from textual.app import App

from planner.review.chart_steps import chart_move
from planner.review.rendered import render_step
from planner.review.unsupported import SupportReasons
from tui.board import Board
from tui.flows.changing import Changing
from tui.screens.browser import Browser
from tui.screens.charts import Charts
from tui.screens.findings import FindingList
from tui.screens.matrix import Matrix
from tui.screens.rendered import RenderedObjects
from tui.screens.whole_diff import WholeDiff
from tui.session import Session
from tui.views.route import cluster_in
from tui.views.titles import title_of


@dataclass
class Looking:
    app: App[None]
    session: Session
    browser: Browser
    changing: Changing

    async def findings(self) -> None:
        board = await self._board()
        match await self.app.push_screen_wait(FindingList(board)):
            case "step", entry:
                self.browser.go_to(board.rows[getattr(entry, "step", None) or 0].id)
            case "edit", entry:
                self.changing.edit(entry.file, entry.line)

    async def diff(self) -> None:
        board, page = await self._board(), self.browser.page
        screen = WholeDiff(
            self.session, board, self.browser.step, page.context, page.form != "unified"
        )
        if chosen := await self.app.push_screen_wait(screen):
            await self.changing.edit_change(*chosen)

    async def matrix(self) -> None:
        board, step = await self._board(), self.browser.step
        names = board.planned_clusters
        cluster = self._cluster(names)
        while True:
            charts = board.charts(cluster)
            reasons = SupportReasons(board.review.catalog, charts)
            chosen = await self.app.push_screen_wait(
                Matrix(charts.plan, step.id if step else "", reasons, names)
            )
            if not (chosen and chosen[0] == "cluster"):
                break
            cluster = chosen[1]
        if chosen:
            self.browser.go_to(chosen[1])

    async def charts(self) -> None:
        board = await self._board()
        names = board.clusters_with_charts
        cluster = self._cluster(names)
        while True:
            match await self.app.push_screen_wait(Charts(board.charts(cluster).plan, names)):
                case "cluster", name:
                    cluster = name
                    continue
                case "step", id:
                    self.browser.go_to(id)
                case "target", id:
                    await self.changing.retarget(id)
            return

    async def rendered(self) -> None:
        board, step = await self._board(), self.browser.step
        if step and chart_move(board.plan, step):
            charts = board.charts(self._cluster(step.clusters))
            title = title_of(step, None)
            title += f", on {charts.plan.cluster.name}" * bool(step.clusters[1:])
            render = partial(render_step, board.review, charts, step)
            await self.app.push_screen_wait(RenderedObjects(step, title, render))

    async def _board(self) -> Board:
        await self.session.settled()
        assert self.session.board
        return self.session.board

    def _cluster(self, names: Sequence[str]) -> str | None:
        """That of the filter, or of the selected step. None in a plan for one cluster."""
        step, typed = self.browser.step, (cluster_in(self.browser.needle) or "").casefold()
        wanted = [*(e for e in names if e.casefold() == typed), *(step.clusters if step else ())]
        return next((each for each in wanted if each in names), next(iter(names), None))
