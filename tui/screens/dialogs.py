"""Questions that come before anything is written, and errors that have to be read."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from typing import TypeVar

from textual.app import App, ComposeResult
from textual.binding import Binding
from textual.containers import Horizontal, Vertical
from textual.content import Content
from textual.screen import ModalScreen
from textual.widgets import Button, Input, Static

from tui.views.lines import BLANK, MUTED, View, paragraph, words
from tui.widgets.pager import Pager

T = TypeVar("T")
_WIDTH, _WIDEST = 90, 140
_FRAME = 6  # the border, padding and scroll bar of .dialog


def prose(text: str) -> View:
    def lines(width: int) -> Iterator[Content]:
        for line in text.split("\n"):
            yield from paragraph(line, width) if line else [BLANK]

    return lines


class Question(ModalScreen[str | None]):
    """Gives the key of the answer, or None. Enter alone never says yes."""

    AUTO_FOCUS = "Pager"
    BINDINGS = [Binding("escape,n,q", "dismiss(None)", show=False)]

    def __init__(
        self, title: str, body: View, answers: Mapping[str, str] = {}, leave: str = ""
    ) -> None:
        super().__init__()
        self._leave = leave or ("Cancel" if answers else "Close")
        self.heading, self.body, self.answers = title, body, answers
        for key in answers or ["enter"]:
            self._bindings.bind(key, f"dismiss('{key}')")

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = words(self.heading)
            yield Pager(self.body)
            with Horizontal(classes="answers"):
                for key, label in self.answers.items():
                    yield Button(words(f"[{key}] {label}"), "primary", name=key, compact=True)
                yield Button(words(f"[esc] {self._leave}"), compact=True)

    def on_mount(self) -> None:
        self.on_resize()  # before the first frame, which would else fill the screen

    def on_resize(self) -> None:
        """As high as its text, and wider if that does not fit. If it still does not, it says so."""
        room = max(1, self.app.size.height - 5)
        for most in (_WIDTH, _WIDEST):
            width = min(most, self.app.size.width)
            if (lines := len(list(self.body(width - _FRAME)))) <= room:
                break
        dialog = self.query_one(".dialog")
        dialog.styles.width = width
        dialog.border_subtitle = f"↓ ↑ scroll through {lines} lines" if lines > room else ""
        self.query_one(Pager).styles.height = min(lines, room)

    def on_button_pressed(self, event: Button.Pressed) -> None:
        self.dismiss(event.button.name)


class Prompt(ModalScreen[str | None]):
    BINDINGS = [Binding("escape", "dismiss(None)", show=False)]

    def __init__(self, title: str, text: str, hint: str, *, may_be_empty: bool = False) -> None:
        super().__init__()
        self._may_be_empty = may_be_empty
        self.heading, self.text, self.hint = title, text, hint

    def compose(self) -> ComposeResult:
        with Vertical(classes="dialog") as dialog:
            dialog.border_title = words(self.heading)
            yield Input(self.text, compact=True)
            hint = words((f"{self.hint} Escape cancels.", MUTED))
            yield Static(hint, classes="hint")

    def on_input_submitted(self, event: Input.Submitted) -> None:
        if (text := event.value.strip()) or self._may_be_empty:
            self.dismiss(text)


class Busy(ModalScreen[None]):
    def __init__(self, activity: str) -> None:
        super().__init__()
        self.activity = activity

    def compose(self) -> ComposeResult:
        yield Static(words(f"{self.activity}…") + "\n", classes="dialog")


async def confirmed(app: App[None], title: str, body: View, yes: str) -> bool:
    return bool(await app.push_screen_wait(Question(title, body, {"y": yes})))


async def while_busy(
    app: App[None], act: Callable[[], T], activity: str = "Checking and writing"
) -> T:
    """No key is taken while files are written."""
    await app.push_screen(busy := Busy(activity))
    try:
        return await asyncio.to_thread(act)
    finally:
        await busy.dismiss()
