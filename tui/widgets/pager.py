"""A pane of text."""

import asyncio
from collections.abc import Sequence

from textual import work
from textual.binding import Binding
from textual.content import Content
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual
from textual.widget import Widget

from tui.views.lines import Line, View


def strip_of(widget: Widget, line: Content, width: int) -> Strip:
    line = line.truncate(width, pad=True)
    return Visual.to_strips(widget, line, width, 1, widget.visual_style, pad=True)[0]


class Pager(ScrollView, can_focus=True):
    ALLOW_SELECT = False
    BINDINGS = [
        Binding("j", "scroll_down", show=False),
        Binding("k", "scroll_up", show=False),
        Binding("g", "scroll_home", show=False),
        Binding("G", "scroll_end", show=False),
        Binding("ctrl+d,space", "page_down", show=False),
        Binding("ctrl+u", "page_up", show=False),
    ]

    def __init__(self, view: View = lambda _: (), *, id: str | None = None) -> None:
        super().__init__(id=id)
        self._view, self._width = view, 0
        self._lines: Sequence[Line] = ()
        self._is_slow = False

    def show(self, view: View, *, is_slow: bool = False) -> None:
        """The lines of a slow view are made in a thread, and the last ones stay until then."""
        self.workers.cancel_group(self, "lines")
        self._view, self._width, self._is_slow = view, 0, is_slow
        self.on_resize()
        self.scroll_to(y=0, animate=False, immediate=True)

    def on_resize(self) -> None:
        width = self.scrollable_content_region.width
        if width and width != self._width:
            self._width = width
            if self._is_slow:
                self._lay_out(self._view, width)
            else:
                self._put(list(self._view(width)))

    @work(group="lines", exclusive=True)
    async def _lay_out(self, view: View, width: int) -> None:
        self._put(await asyncio.to_thread(lambda: list(view(width))))

    def _put(self, lines: Sequence[Line]) -> None:
        self._lines, self.virtual_size = lines, Size(0, len(lines))
        self.refresh(layout=True)

    def render_line(self, y: int) -> Strip:
        index = self.scroll_offset.y + y
        line = self._lines[index] if index < len(self._lines) else Content()
        return strip_of(self, line() if callable(line) else line, max(1, self._width))
