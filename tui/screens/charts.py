"""Every chart: where it is, where it goes, and what breaks."""

from collections.abc import Sequence
from typing import Literal

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Static

from planner.model.plan import Plan
from planner.output.charts import HEADER, chart_counts
from tui.views.charts import ChartTable
from tui.views.lines import words
from tui.widgets.key_bar import KeyBar
from tui.widgets.rows import Rows


class Charts(Screen[tuple[Literal["step", "target", "cluster"], str] | None]):
    """Gives the id of a step to go to, of an install to give a target, or another cluster."""

    BINDINGS = [
        Binding("enter", "step", "Go to step", priority=True),
        Binding("t", "target", "Target"),
        Binding("right_square_bracket", "cluster(1)", "Next cluster"),
        Binding("left_square_bracket", "cluster(-1)", show=False),
        Binding("escape,q,c", "dismiss(None)", "Back"),
        Binding("question_mark", "app.help", "Help"),
    ]

    def __init__(self, plan: Plan, clusters: Sequence[str] = ()) -> None:
        """With `clusters`, the plan is the part of one of them."""
        super().__init__()
        self.clusters = clusters
        self.plan, self.table = plan, ChartTable.of(plan)
        self.rows: Rows[tuple[str, ...]] = Rows(self.table.draw, id="charts")

    def compose(self) -> ComposeResult:
        title = f" Charts of {self.plan.cluster.name}  " if self.clusters else " Charts  "
        yield Static(words((title, "bold"), chart_counts(self.plan)), classes="bar")
        yield Static(id="columns")
        yield self.rows
        yield KeyBar()

    def on_mount(self) -> None:
        self.rows.fill(self.table.rows)

    def on_resize(self) -> None:
        titles = self.table.draw(HEADER, self.size.width - 3)  # the cursor and the scroll bar
        self.query_one("#columns", Static).update(words("  ", (titles.plain, "bold")))

    @property
    def _install(self) -> str:
        return self.rows.current[0] if self.rows.current else ""

    @property
    def _step(self) -> str | None:
        return next((each.id for each in self.plan.steps if each.move_of(self._install)), None)

    def check_action(self, action: str, parameters: tuple[object, ...]) -> bool:
        can_move = self._install in self.plan.target and not self.plan.request.exit
        at_hand = {"step": self._step, "target": can_move, "cluster": self.clusters[1:]}
        return bool(at_hand.get(action, True))

    def action_cluster(self, by: int) -> None:
        here = self.clusters.index(str(self.plan.cluster.name))
        self.dismiss(("cluster", self.clusters[(here + by) % len(self.clusters)]))

    def on_rows_moved(self) -> None:
        self.refresh_bindings()

    def on_rows_chosen(self) -> None:
        self.action_step()

    def action_step(self) -> None:
        if step := self._step:
            self.dismiss(("step", step))

    def action_target(self) -> None:
        self.dismiss(("target", self._install))
