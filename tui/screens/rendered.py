"""What a step's chart renders before and after the step."""

import asyncio
from collections.abc import Callable
from functools import partial

from textual import work
from textual.app import ComposeResult
from textual.binding import Binding
from textual.containers import Container
from textual.screen import Screen
from textual.widgets import Static
from textual.worker import get_current_worker

from planner.model.plan import Step
from planner.on_progress import OnProgress
from planner.review.rendered import RenderedStep
from planner.review.rendered_objects import ObjectPair
from tui.session import SupersededError
from tui.views.lines import MUTED, paragraph, words
from tui.views.rendered import (
    ObjectDiff,
    RenderedRow,
    diff_of,
    draw_rendered,
    object_page,
    rendered_rows,
    summary,
)
from tui.widgets.details import ROOM_TO_SPLIT
from tui.widgets.key_bar import KeyBar
from tui.widgets.pager import Pager
from tui.widgets.rows import Rows


class RenderedObjects(Screen[None]):
    AUTO_FOCUS = "#objects"
    HORIZONTAL_BREAKPOINTS = [(0, "-narrow"), (120, "-wide")]
    BINDINGS = [
        Binding("n", "object(1)", "Next"),
        Binding("p,N", "object(-1)", "Previous"),
        Binding("s", "split", "Split", tooltip="Unified, or side by side"),
        Binding("z", "zoom", "Zoom"),
        Binding("l,right", "page", show=False, priority=True),
        Binding("h,left", "list", show=False, priority=True),
        Binding("escape,q,v", "dismiss(None)", "Back"),
        Binding("question_mark", "app.help", "Help"),
    ]

    def __init__(
        self, step: Step, title: str, render: Callable[[OnProgress], RenderedStep]
    ) -> None:
        super().__init__()
        self.step, self._title, self._render_step = step, title, render
        self.objects: Rows[RenderedRow] = Rows(draw_rendered, id="objects")
        self.page = Pager(id="page")
        self._rendered: RenderedStep | None = None
        self._diffs: dict[int, ObjectDiff] = {}
        self._is_split: bool | None = None
        self._activity = ""

    def compose(self) -> ComposeResult:
        title = f" Step {self.step.number}, rendered  "
        yield Static(words((title, "bold"), self._title), classes="bar")
        with Container(id="panes"):
            yield self.objects
            yield self.page
        yield KeyBar()

    def on_mount(self) -> None:
        self.objects.border_title = "Objects  - removed  + added  ~ changed"
        self.add_class("-empty")
        self._load()

    @work(group="render")
    async def _load(self) -> None:
        worker = get_current_worker()

        def on_progress(activity: str) -> None:
            if worker.is_cancelled:
                raise SupersededError
            self._activity = activity

        timer = self.set_interval(0.1, self._show_activity)
        self._rendered = await asyncio.to_thread(self._render_step, on_progress)
        timer.stop()
        self.objects.fill(rendered_rows(self._rendered))
        self.set_class(not self.objects.rows, "-empty")
        self.set_focus(self.objects if self.objects.rows else self.page)
        self.on_resize()
        self._show()

    def on_resize(self) -> None:
        is_stacked = self.app.size.width < 120
        self.objects.styles.max_height = len(self.objects.rows) + 1 if is_stacked else None

    def _show_activity(self) -> None:
        if self._rendered is None:
            self._say(f"{self._activity}…")

    def _say(self, text: str) -> None:
        self.page.show(partial(paragraph, text, style=MUTED))

    @work(group="page", exclusive=True)
    async def _show(self) -> None:
        row, rendered = self.objects.current, self._rendered
        if rendered is None:
            return
        if not isinstance(row, ObjectPair):
            self.page.border_title = "Summary"
            self.page.show(partial(summary, rendered, row))
            return
        self.page.border_title = f"Diff, {'side by side' if self._splits else 'unified'}"
        self._say("Comparing…")
        await asyncio.sleep(0.02)  # a key that is held down passes rows without reading them
        if (at := self.objects.cursor) not in self._diffs:
            self._diffs[at] = await asyncio.to_thread(diff_of, row)
        page = partial(object_page, row, self._diffs[at], is_split=self._splits)
        self.page.show(page, is_slow=True)

    @property
    def _splits(self) -> bool:
        return self.size.width >= ROOM_TO_SPLIT if self._is_split is None else self._is_split

    def on_rows_moved(self) -> None:
        self._show()

    def on_rows_chosen(self) -> None:
        self.action_page()

    def action_page(self) -> None:
        self.set_focus(self.page)

    def action_object(self, by: int) -> None:
        self.objects.action_move(by)

    def action_list(self) -> None:
        self.remove_class("-zoomed")
        self.set_focus(self.objects)

    def action_zoom(self) -> None:
        if self.has_class("-zoomed"):
            self.action_list()
        else:
            self.add_class("-zoomed")
            self.set_focus(self.page)

    def action_split(self) -> None:
        self._is_split = not self._splits
        self._show()
