"""A pane of text."""

import asyncio
import threading
from bisect import bisect_left, bisect_right
from collections.abc import Iterable

from textual import work
from textual.binding import Binding
from textual.content import Content
from textual.geometry import Size
from textual.scroll_view import ScrollView
from textual.strip import Strip
from textual.visual import Visual
from textual.widget import Widget

from tui.views.lines import Anchor, Line, View

_AHEAD = 150
"""How many lines are made beyond those that are asked for."""


def strip_of(widget: Widget, line: Content, width: int) -> Strip:
    if not line:
        return Strip.blank(width, widget.visual_style.rich_style)
    line = line.truncate(width, pad=True)
    return Visual.to_strips(widget, line, width, 1, widget.visual_style, pad=True)[0]


class _Text:
    """Lines are made only as the reader nears them, so a page opens at once however long it is."""

    def __init__(self, lines: Iterable[Line] = ()) -> None:
        self._rest, self._lock = iter(lines), threading.Lock()
        self.lines: list[Line] = []
        self.anchors: list[int] = []
        self.is_whole = False

    def extend(self, line: int, anchor: int = -1) -> None:
        """To past that line, and past the anchor with that index."""
        with self._lock:
            for each in self._rest:
                self.anchors += [len(self.lines)] * isinstance(each, Anchor)
                self.lines.append(each)
                if len(self.anchors) > anchor and len(self.lines) > self.top(line, anchor) + _AHEAD:
                    return
            self.is_whole = True

    def top(self, line: int, anchor: int) -> int:
        return self.anchors[anchor] if 0 <= anchor < len(self.anchors) else line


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
        self._text, self._is_slow = _Text(), False

    def show(self, view: View, *, is_slow: bool = False, keeps_place: bool = False) -> None:
        """The lines of a slow view are made in a thread, and the last ones stay until then."""
        self._view, self._is_slow = view, is_slow
        self._lay_out(keeps_place=keeps_place)

    def on_resize(self) -> None:
        if self.scrollable_content_region.width != self._width:
            self._lay_out(keeps_place=True)

    def _lay_out(self, *, keeps_place: bool) -> None:
        self.workers.cancel_group(self, "lines")
        self._width = self.scrollable_content_region.width
        line = self.scroll_offset.y if keeps_place else 0
        anchor = self.anchor_at_top if line else -1
        text = _Text(self._view(self._width) if self._width else ())
        if self._is_slow:
            self._put_later(text, line, anchor)
        else:
            text.extend(line, anchor)
            self._put(text, text.top(line, anchor))

    @work(group="lines")
    async def _put_later(self, text: _Text, line: int, anchor: int) -> None:
        await asyncio.to_thread(text.extend, line, anchor)
        self._put(text, text.top(line, anchor))

    def _put(self, text: _Text, top: int | None = None) -> None:
        self._text, self.virtual_size = text, Size(0, len(text.lines))
        if top is not None:
            self.scroll_to(y=top, animate=False, immediate=True, force=True)
        self.refresh()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        if not self._text.is_whole and new_value + _AHEAD // 2 > self.max_scroll_y:
            self._extend(self._text, int(new_value) + self.size.height + _AHEAD // 2)

    @work(group="more", exclusive=True)
    async def _extend(self, text: _Text, line: int, anchor: int = -1) -> None:
        await asyncio.to_thread(text.extend, line, anchor)
        if text is self._text:
            self._put(text, text.top(line, anchor) if anchor >= 0 else None)

    @work(group="lines", exclusive=True)
    async def _go_to_end(self) -> None:
        """It follows the lines as they are made, until the reader scrolls back."""
        text, top = self._text, self.scroll_y
        while self.scroll_y >= top:
            is_whole = text.is_whole
            self._put(text, len(text.lines))
            if is_whole:
                return
            top = self.scroll_y
            await asyncio.to_thread(text.extend, len(text.lines))
        self._put(text)

    def action_scroll_end(self) -> None:
        if self._text.lines:
            self._go_to_end()

    @property
    def anchor_at_top(self) -> int:
        """The index of the part in which the first line on screen is."""
        return bisect_right(self._text.anchors, self.scroll_offset.y) - 1

    @property
    def parts_passed(self) -> int:
        """How many parts end on screen or above it."""
        text, bottom = self._text, self.scroll_offset.y + self.size.height
        if text.is_whole and bottom >= len(text.lines):
            return len(text.anchors)
        return max(0, bisect_right(text.anchors, bottom) - 1)

    def jump(self, by: int) -> None:
        """To the next or the previous part."""
        text, top = self._text, self.scroll_offset.y
        anchor = self.anchor_at_top + 1 if by > 0 else bisect_left(text.anchors, top) - 1
        if anchor < len(text.anchors):
            self._put(text, text.top(0, anchor))
        else:
            self._extend(text, top, anchor)

    def render_line(self, y: int) -> Strip:
        index, lines = self.scroll_offset.y + y, self._text.lines
        line = lines[index] if index < len(lines) else Content()
        return strip_of(self, line() if callable(line) else line, max(1, self._width))
