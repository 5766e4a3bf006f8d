"""The bottom line: as many keys as fit, those that matter most first."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from textual import events
from textual.content import Content
from textual.widget import Widget

from tui.views.lines import ACCENT, words

_ALWAYS = ("question_mark", "q", "escape")
_SHOWN_AS = {"question_mark": "?", "escape": "esc", "slash": "/", "number_sign": "#", "plus": "+"}
_SHOWN_AS |= {"right_square_bracket": "]", "full_stop": "."}


class KeyHint(NamedTuple):
    key: str
    label: str
    shown_as: str | None = None

    @property
    def content(self) -> Content:
        key = self.shown_as or _SHOWN_AS.get(self.key, self.key)
        return words(" ", (key, f"bold {ACCENT}"), f" {self.label} ")


class KeyBar(Widget):
    ALLOW_SELECT = False

    def __init__(self, hints: Callable[[], Iterable[KeyHint]] | None = None) -> None:
        """Without `hints`, it shows the screen's bindings in their order."""
        super().__init__()
        self._hints = hints or self._from_bindings
        self._shown: list[KeyHint] = []

    def on_mount(self) -> None:
        self.screen.bindings_updated_signal.subscribe(self, lambda _: self.refresh())

    def _from_bindings(self) -> Iterator[KeyHint]:
        seen = set()
        for _, binding, *_ in self.screen.active_bindings.values():
            if binding.show and binding.action not in seen:
                seen.add(binding.action)
                yield KeyHint(binding.key, binding.description, binding.key_display)

    def render(self) -> Content:
        hints = list(self._hints())
        last = [each for each in hints if each.key in _ALWAYS]
        room, self._shown = self.size.width + 1 - sum(e.content.cell_length for e in last), []
        for each in (each for each in hints if each not in last):
            if (room := room - each.content.cell_length) >= 0:
                self._shown.append(each)
        self._shown += last
        return Content().join(each.content for each in self._shown).truncate(self.size.width)

    def on_click(self, event: events.Click) -> None:
        end = 0
        for each in self._shown:
            if event.x < (end := end + each.content.cell_length):
                self.app.simulate_key(each.key)
                return
