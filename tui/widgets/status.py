"""The top line: which plan this is, and whether it is current and saved."""

from time import monotonic

from textual.content import Content
from textual.widget import Widget

from planner.output import wording
from tui.session import Session
from tui.views.lines import short, spread, words

_SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏"


class StatusBar(Widget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session

    def on_mount(self) -> None:
        self.set_interval(0.1, lambda: self.session.activity and self.refresh())

    def render(self) -> Content:
        session, review = self.session, self.session.review
        if session.activity or review is None:
            spinner = _SPINNER[int(10 * monotonic()) % len(_SPINNER)]
            return words((f" {spinner} {session.activity or ''}", "bold"))
        plan = review.plan
        states = [] if plan.reached else ["target unreachable"]
        states.append("saved" if review.is_saved else "unsaved" if review.saved else "not written")
        text = wording.headline(plan, short)
        if session.message:
            text = f"{text}  │  {session.message}" if self.size.width >= 160 else session.message
        return spread(words((f" {text}", "bold")), words(f"{' · '.join(states)} "), self.size.width)
