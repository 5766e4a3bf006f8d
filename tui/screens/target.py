"""What if: choose another target among the versions that can be reached."""

import asyncio

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Footer

from planner.errors import UpgradePlanError
from planner.review.state import Review
from tui.views.lines import MUTED, short, spread, words
from tui.widgets.rows import Rows

_AS_NEEDED = "as needed"
_MEANINGS = {"latest": "newest reachable", _AS_NEEDED: "upgrade only if required"}


class Target(ModalScreen[tuple[str, str | None] | None]):
    """Gives an install and its new target."""

    AUTO_FOCUS = "#versions"
    BINDINGS = [
        Binding("h,left", "app.focus('installs')", "Component", key_display="←", priority=True),
        Binding("l,right", "app.focus('versions')", "Version", key_display="→", priority=True),
        Binding("escape,q", "dismiss(None)", "Cancel"),
    ]

    def __init__(self, review: Review) -> None:
        super().__init__()
        self.review, self.asked = review, review.plan.request.to or {"kubernetes": "latest"}
        self.installs: Rows[str] = Rows(self._draw_install, id="installs")
        self.versions: Rows[str] = Rows(self._draw_version, id="versions")

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog, Horizontal():
            dialog.border_title = "Change the target (Enter plans again, u undoes)"
            yield self.installs
            yield self.versions
        yield Footer(compact=True, show_command_palette=False)

    def on_mount(self) -> None:
        self.installs.border_title = "Planned versions"
        self.installs.fill(self.review.movable())
        self._list_versions()

    def _draw_install(self, id: str, width: int) -> Content:
        end = short(self.review.plan.target[id])
        return spread(words(id), words((f"{end} ", MUTED)), width)

    def _draw_version(self, requested: str, width: int) -> Content:
        is_asked = requested == self.asked.get(self.installs.current or "", _AS_NEEDED)
        note = "current target" if is_asked else _MEANINGS.get(requested, "")
        return spread(words(requested), words((f"{note} ", MUTED)), width)

    @work(exclusive=True)
    async def _list_versions(self) -> None:
        """Each is tried in turn, so the list grows while it is read."""
        if (id := self.installs.current) is None:
            return
        all_requested = ["latest", *([_AS_NEEDED] if self.asked.keys() - {id} else [])]
        self.versions.border_title = "Trying each version…"
        self.versions.fill(all_requested)
        lines = self.review.reachable(id)
        try:
            while line := await asyncio.to_thread(next, lines, ""):
                all_requested.append(line)
                self.versions.fill(all_requested, self.versions.cursor)
        except UpgradePlanError as error:
            self.notify(str(error), severity="error", markup=False)
        self.versions.border_title = "Reachable versions"

    def on_rows_moved(self, event: Rows.Moved) -> None:
        event.stop()
        if event.rows is self.installs:
            self._list_versions()

    def on_rows_chosen(self, event: Rows.Chosen) -> None:
        event.stop()
        id, requested = self.installs.current, self.versions.current
        if event.rows is self.installs:
            self.versions.focus()
        elif id:
            self.dismiss((id, None if requested == _AS_NEEDED else requested))
