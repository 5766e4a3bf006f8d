"""What if: choose another target among the versions that can be reached."""

import asyncio

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from migrations.wording import counted
from planner.charts.store import ChartUnavailableError
from planner.errors import UpgradePlanError
from planner.model.plan import EVERY_CHART
from planner.review.targets import Movable, chart_targets, later_lines, movable, planned_versions
from tui.board import Board
from tui.screens.dialogs import Prompt
from tui.views.lines import MUTED, elided, short, spread, words
from tui.views.titles import name_of
from tui.widgets.key_bar import KeyBar
from tui.widgets.rows import Rows

_AS_NEEDED, _OTHER = "as needed", "another version…"
_MEANINGS = {"latest": "newest reachable", _AS_NEEDED: "upgrade only if required"}
_MOST_IDLE = 3
NOT_TRIED = "These are not tried in advance. The new plan says if one cannot be reached."


class Target(ModalScreen[tuple[str, str | None] | None]):
    """Gives a name as --to takes it, and its new target."""

    AUTO_FOCUS = "#versions"
    BINDINGS = [
        Binding("h,left", "pane('#installs')", "Component", key_display="←", priority=True),
        Binding("l,right", "pane('#versions')", "Version", key_display="→", priority=True),
        Binding("escape,q", "dismiss(None)", "Cancel"),
    ]

    def __init__(self, board: Board, install: str = "") -> None:
        """It opens at `install`."""
        super().__init__()
        review = board.review
        self.review, self.asked = review, review.plan.request.to or {"kubernetes": "latest"}
        self.installs: Rows[Movable | None] = Rows(self._draw_install, id="installs")
        """None stands for the charts that are folded away."""
        self.versions: Rows[str] = Rows(self._draw_version, id="versions")
        self.hint = Static(id="hint")
        self._board, self._all = board, movable(review.plan)
        own = (e for e in reversed(self._all) if e.installs == [install] and e.name != EVERY_CHART)
        self._first = next(own, self._all[0])
        self._idle = [each for each in self._all if each.is_idle and each != self._first]

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            whose = " of all clusters" * bool(self.review.plan.clusters)
            dialog.border_title = f"Change the target{whose} (Enter plans again, u undoes)"
            with Horizontal():
                yield self.installs
                yield self.versions
            yield self.hint
        yield KeyBar()

    def on_mount(self) -> None:
        self.installs.border_title = "Planned versions"
        rows: list[Movable | None] = [each for each in self._all if each not in self._idle]
        rows += [None] if self._idle[_MOST_IDLE:] else self._idle
        self.installs.fill(rows, rows.index(self._first))
        self._list_versions()

    def _draw_install(self, row: Movable | None, width: int) -> Content:
        if row is None:
            count = len({id for each in self._idle for id in each.installs})
            return words((f"… {counted(count, 'chart')} that stay", MUTED))
        plan = self.review.plan
        if row.name == EVERY_CHART or row.installs[1:]:
            end = "" if plan.clusters else counted(len(row.installs), "install")
        else:
            ends = [short(each) for each in planned_versions(plan, row)]
            end = " to ".join(dict.fromkeys([*ends[:1], *ends[-1:]]))
        name = name_of(row.name, plan.cluster.distribution)
        name = "all charts" if row.name == EVERY_CHART else name
        return spread(words(elided(name, width - len(end) - 2)), words((f"{end} ", MUTED)), width)

    def _draw_version(self, requested: str, width: int) -> Content:
        row = self.installs.current
        is_asked = requested == self.asked.get(row.name if row else "", _AS_NEEDED)
        note = "current target" if is_asked else _MEANINGS.get(requested, "")
        return spread(words(requested), words((f"{note} ", MUTED)), width)

    @work(exclusive=True)
    async def _list_versions(self) -> None:
        self._explain("")
        self.versions.border_title = "Targets"
        if (row := self.installs.current) is None:
            self.versions.empty = "Enter lists these charts."
            self.versions.fill([])
            return
        all_requested = ["latest", *([_AS_NEEDED] if self.asked.keys() - {row.name} else [])]
        self.versions.fill(all_requested)
        try:
            if row.is_chart:
                await self._list_known(row, [*all_requested, _OTHER])
            elif row.name != EVERY_CHART and self.review.plan.clusters:
                lines = later_lines(self.review.plan, self.review.catalog, row.name)
                self.versions.fill([*all_requested, *lines])
                self._explain(NOT_TRIED)
            elif row.name != EVERY_CHART:
                await self._list_reachable(row, all_requested)
        except ChartUnavailableError as error:
            self._explain(f"{error.reason} {error.remedy}")
        except UpgradePlanError as error:
            self.notify(str(error), severity="error", markup=False)

    async def _list_reachable(self, row: Movable, all_requested: list[str]) -> None:
        """Each is tried in turn, so the list grows while it is read."""
        self.versions.border_title = "Trying each version…"
        try:
            await asyncio.sleep(0.02)  # a key that is held down passes rows without reading them
            lines = self.review.reachable(row.name)
            while line := await asyncio.to_thread(next, lines, ""):
                all_requested.append(line)
                self.versions.fill(all_requested, self.versions.cursor)
        finally:
            if self.installs.current is row:
                self.versions.border_title = "Reachable versions"

    async def _list_known(self, row: Movable, all_requested: list[str]) -> None:
        self.versions.border_title = "Later versions"
        self.versions.fill(all_requested)
        known = await asyncio.to_thread(chart_targets, self._board.charts(row.cluster), row)
        self.versions.fill([*all_requested, *known], self.versions.cursor)
        self._explain(NOT_TRIED if known else "No later version of this chart is known.")

    def _explain(self, text: str) -> None:
        self.hint.display = bool(text)
        self.hint.update(words((text, MUTED)))

    def action_pane(self, selector: str) -> None:
        self.set_focus(self.query_one(selector))

    def on_rows_moved(self, event: Rows.Moved) -> None:
        event.stop()
        if event.rows is self.installs:
            self._list_versions()

    def on_rows_chosen(self, event: Rows.Chosen) -> None:
        event.stop()
        row, requested = self.installs.current, self.versions.current
        if row is None:
            self.installs.fill([*self.installs.rows[:-1], *self._idle], self.installs.cursor)
            self._list_versions()
        elif event.rows is self.installs:
            self.versions.focus()
        elif requested == _OTHER:
            self._ask_for_version(row.name)
        else:
            self.dismiss((row.name, None if requested == _AS_NEEDED else requested))

    @work(group="screen")
    async def _ask_for_version(self, name: str) -> None:
        prompt = Prompt(f"Which version of {name}?", "", "Enter plans again.")
        if typed := await self.app.push_screen_wait(prompt):
            self.dismiss((name, typed))
