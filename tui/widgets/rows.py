"""A list with a cursor, one line to a row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from textual import events
from textual.binding import Binding
from textual.content import Content
from textual.geometry import Region, Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from tui.views.lines import ACCENT, MUTED, words
from tui.widgets.pager import strip_of

T = TypeVar("T")


class Rows(ScrollView, Generic[T], can_focus=True):
    ALLOW_SELECT = False
    BINDINGS = [
        Binding("down,j", "move(1)", show=False),
        Binding("up,k", "move(-1)", show=False),
        Binding("pagedown,ctrl+d", "page(1)", show=False),
        Binding("pageup,ctrl+u", "page(-1)", show=False),
        Binding("home,g", "end(-1)", show=False),
        Binding("end,G", "end(1)", show=False),
        Binding("enter", "choose", show=False),
    ]

    @dataclass
    class Moved(Message):
        rows: "Rows[Any]"

    @dataclass
    class Chosen(Message):
        rows: "Rows[Any]"

    def __init__(self, draw: Callable[[T, int], Content], *, id: str, empty: str = "") -> None:
        super().__init__(id=id)
        self._draw, self.empty = draw, empty
        self.rows: Sequence[T] = ()
        self.cursor = 0

    @property
    def current(self) -> T | None:
        return self.rows[self.cursor] if self.rows else None

    def fill(self, rows: Sequence[T], cursor: int = 0) -> None:
        self.rows, self.virtual_size = rows, Size(0, len(rows))
        self.put_cursor(cursor)
        self.call_after_refresh(self.on_resize)

    def put_cursor(self, index: int) -> None:
        self.cursor = max(0, min(index, len(self.rows) - 1))
        self.on_resize()
        self.refresh()

    def on_resize(self) -> None:
        margin = int(self.size.height > 2)
        around = Region(0, max(0, self.cursor - margin), 1, 1 + 2 * margin)
        self.scroll_to_region(around, animate=False, immediate=True, force=True, x_axis=False)

    def action_move(self, by: int) -> None:
        self.put_cursor(self.cursor + by)
        self.post_message(self.Moved(self))

    def action_page(self, direction: int) -> None:
        self.action_move(direction * self.size.height)

    def action_end(self, direction: int) -> None:
        self.action_move(direction * len(self.rows))

    def action_choose(self) -> None:
        if self.rows:
            self.post_message(self.Chosen(self))

    def on_click(self, event: events.Click) -> None:
        at = event.get_content_offset(self)
        if at is not None and (index := self.scroll_offset.y + at.y) < len(self.rows):
            self.action_move(index - self.cursor)
            if event.chain == 2:
                self.action_choose()

    def render_line(self, y: int) -> Strip:
        index, width = self.scroll_offset.y + y, max(3, self.scrollable_content_region.width)
        if index >= len(self.rows):
            return strip_of(self, words((f"  {self.empty}" if index == 0 else "", MUTED)), width)
        is_current = index == self.cursor
        line = words(("> " if is_current else "  ", f"bold {ACCENT}"))
        line += self._draw(self.rows[index], width - 2)
        if is_current:
            shade = "bold on $primary 35%" if self.has_focus else "on $foreground 8%"
            line = line.truncate(width, pad=True).stylize_before(shade)
        return strip_of(self, line, width)
