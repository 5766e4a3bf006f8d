"""Choose another release for one step."""

import asyncio
from collections.abc import Callable

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Static

from migrations.wording import listed
from planner.charts.store import ChartUnavailableError
from planner.errors import UpgradePlanError
from planner.model.plan import Request, Step
from planner.review.other_releases import StepRelease
from tui.screens.dialogs import Prompt
from tui.screens.target import NOT_TRIED
from tui.views.lines import MUTED, spread, words
from tui.views.titles import name_of
from tui.widgets.key_bar import KeyBar
from tui.widgets.rows import Rows

_AVOID, _FORGET, _OTHER = "avoid", "forget", "other"


class OtherRelease(ModalScreen[tuple[Request, str] | None]):
    """Gives the new request, and a message that says what it asks for."""

    BINDINGS = [Binding("escape,q", "dismiss(None)", "Cancel")]

    def __init__(self, step: Step, release: StepRelease, others: Callable[[], list[str]]) -> None:
        super().__init__()
        self.step, self.release, self._others = step, release, others
        self._name = name_of(release.name, release.plan.cluster.distribution)
        self.rows: Rows[str] = Rows(self._draw, id="releases")
        self.hint = Static(id="hint")

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = (
                f"Another release for step {self.step.number} (Enter plans again, u undoes)"
            )
            yield self.rows
            yield self.hint
        yield KeyBar()

    @work
    async def on_mount(self) -> None:
        self.rows.border_title = words(f"{self._name}, in place of {self.release.avoided}")
        first = [_AVOID, *[_FORGET] * bool(self.release.earlier_choices), _OTHER]
        self.rows.fill(first)
        hint = NOT_TRIED + " The choice holds for all clusters." * bool(self.release.plan.clusters)
        try:
            self.rows.fill([*first, *await asyncio.to_thread(self._others)], self.rows.cursor)
        except ChartUnavailableError as error:
            hint = f"{error.reason} {error.remedy}"
        except UpgradePlanError as error:
            hint = str(error)
        self.hint.update(words((hint, MUTED)))

    def _draw(self, row: str, width: int) -> Content:
        text, option = {
            _AVOID: (f"Avoid {self.release.avoided}, and take the next best", "--avoid"),
            _FORGET: (f"Drop {listed(self.release.earlier_choices, most=3)}", ""),
            _OTHER: ("Stop at a version that you type…", "--via"),
        }.get(row, (f"Stop at {row}", "--via"))
        return spread(words(text), words((f"{option} ", MUTED)), width)

    @work(group="screen")
    async def on_rows_chosen(self) -> None:
        release, row = self.release, self.rows.current
        name, request = self._name, release.plan.request
        if row == _OTHER:
            row = await self.app.push_screen_wait(
                Prompt(f"Which version of {name}?", "", "Enter plans again.")
            )
            if row is None:
                return
        elif row == _AVOID:
            self.dismiss((release.avoiding(request), f"Avoiding {name} {release.avoided}"))
            return
        elif row == _FORGET:
            self.dismiss((release.forgetting(request), f"Dropped the choices for {name}"))
            return
        self.dismiss((release.going_to(request, str(row)), f"Stopping at {name} {row}"))
