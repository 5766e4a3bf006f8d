"""The top line: which plan this is, what blocks it, and how much of it is read and saved."""

import re
from time import monotonic

from textual.content import Content
from textual.widget import Widget

from migrations.wording import counted
from tui.session import Session
from tui.views.lines import STYLES, spread, words

_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"
_LAST_CLAUSE = re.compile(r"(?: in | and |[,;:] )(?!.*(?: in | and |[,;:] )).*")


class StatusBar(Widget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session

    def on_mount(self) -> None:
        self.set_interval(0.1, lambda: self.session.activity and self.refresh())

    def render(self) -> Content:
        session, board, width = self.session, self.session.board, self.size.width
        if session.activity or board is None:
            spinner = _SPINNER[int(10 * monotonic()) % len(_SPINNER)]
            return words((f" {spinner} {session.activity or ''}", "bold"))
        states = [] if board.plan.reached else [("target unreachable", STYLES["blocker"])]
        if board.blockers:
            states.append((counted(len(board.blockers), "blocker"), STYLES["blocker"]))
        if board.change_count:
            states.append((f"{session.viewed_count}/{board.change_count} viewed", ""))
        is_saved = board.is_saved and not session.has_unsaved_choices
        states.append(
            ("saved" if is_saved else "unsaved" if board.review.saved else "not written", "")
        )
        right = words(" · ").join(map(words, states)) + " "
        room, text = width - right.cell_length - 2, f"{board.headline}  │  {session.message}"
        if not session.message:
            text = board.headline
            while len(text) > room and (shorter := _LAST_CLAUSE.sub("", text)) != text:
                text = shorter
        elif len(text) > room:
            text = session.message
            right = right if len(text) <= room else words(states[0], " ")
        return spread(words((f" {text}", "bold")), right, width)
