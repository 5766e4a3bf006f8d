"""One diff for a step, its wave or the whole plan."""

from collections.abc import Sequence
from functools import partial

from textual.app import ComposeResult
from textual.binding import Binding
from textual.screen import Screen
from textual.widgets import Static

from planner.model.plan import Patch, Step
from tui.board import Board
from tui.session import Session
from tui.views.diff import diff_title, wider
from tui.views.lines import spread, words
from tui.views.whole_diff import StepsDiff
from tui.widgets.key_bar import KeyBar, KeyHint
from tui.widgets.pager import Pager


class WholeDiff(Screen[tuple[Step, Sequence[Patch]] | None]):
    """Gives the patches of a document to open in the editor."""

    AUTO_FOCUS = "#page"
    BINDINGS = [
        Binding("space", "viewed", priority=True),
        Binding("D", "scope"),
        Binding("n", "jump(1)"),
        Binding("p,N", "jump(-1)"),
        Binding("plus,equals_sign", "context(1)"),
        Binding("minus", "context(-1)"),
        Binding("s", "split"),
        Binding("e", "edit"),
        Binding("escape,q", "dismiss(None)"),
        Binding("question_mark", "app.help"),
    ]

    def __init__(
        self, session: Session, board: Board, step: Step | None, context: int, is_split: bool
    ) -> None:
        super().__init__()
        self.session, self.board, self._around, self._is_split = session, board, context, is_split
        self.page, self.bar = Pager(id="page"), Static(classes="bar")
        scopes: dict[str, Sequence[Step]] = {}
        if step:
            scopes[f"Step {step.number}"] = [step]
        if step and board.waves[step.wave] > 1:
            scopes[f"Wave {step.wave}"] = board.wave_of(step)
        scopes["Whole plan"] = board.plan.steps
        self._scopes = [
            (name, StepsDiff(board.previews, [board.rows[each.number] for each in steps]))
            for name, steps in scopes.items()
        ]

    @property
    def diff(self) -> StepsDiff:
        return self._scopes[0][1]

    def compose(self) -> ComposeResult:
        yield self.bar
        yield self.page
        yield KeyBar(self._hints)

    def _hints(self) -> list[KeyHint]:
        hints = {"space": "Viewed to here", "D": self._scopes[1][0] if self._scopes[1:] else ""}
        hints |= {"plus": "Context", "n": "Next", "e": "Edit", "s": "Split"}
        hints |= {"escape": "Back", "question_mark": "Help"}
        return [KeyHint(key, label) for key, label in hints.items() if label]

    def on_mount(self) -> None:
        self._show(keeps_place=False)

    def on_resize(self) -> None:
        title = words((f" {self._scopes[0][0]}  ", "bold"), self.diff.counts)
        viewed = words(f"{self.session.viewed_count}/{self.board.change_count} viewed ")
        self.bar.update(spread(title, viewed, self.app.size.width))

    def _show(self, *, keeps_place: bool) -> None:
        self.on_resize()
        self.refresh_bindings()
        form = "side by side" if self._is_split else "unified"
        self.page.border_title = diff_title(form, self._around)
        view = partial(self.diff.lines, self._around, self._is_split)
        if not keeps_place:  # the parts of another diff must not be counted as this one's
            self.page.show(lambda _: ())
        self.page.show(view, is_slow=True, keeps_place=keeps_place)

    def action_scope(self) -> None:
        self._scopes.append(self._scopes.pop(0))
        self._show(keeps_place=False)

    def action_context(self, by: int) -> None:
        self._around = wider(self._around, by)
        self._show(keeps_place=True)

    def action_split(self) -> None:
        self._is_split = not self._is_split
        self._show(keeps_place=True)

    def action_jump(self, by: int) -> None:
        self.page.jump(by)

    def action_viewed(self) -> None:
        self.session.mark_viewed(self.diff.fingerprints_within(self.page.parts_passed))
        self.on_resize()
        self.page.scroll_page_down(animate=False)

    def action_edit(self) -> None:
        if self.diff.documents:
            row, patches = self.diff.documents[max(0, self.page.anchor_at_top)]
            assert row.step
            self.dismiss((row.step, patches))
