"""The keys of the main screen, and which of them its footer names first."""

from collections.abc import Iterator

from textual.binding import Binding, BindingType

from tui.board import Board
from tui.widgets.key_bar import KeyHint

BROWSER_KEYS: list[BindingType] = [
    Binding("n", "change(1)", "Next", id="next-change"),
    Binding("p,N", "change(-1)", id="previous-change"),
    Binding("b", "blocker(1)", "Blocker", id="next-blocker"),
    Binding("B", "blocker(-1)", id="previous-blocker"),
    Binding("full_stop", "current", id="current-step"),
    Binding("space", "viewed", "Viewed", id="viewed", priority=True),
    Binding("a", "decide('accepted')", "Accept", id="accept"),
    Binding("r", "decide('rejected')", "Reject", id="reject"),
    Binding("A", "decide_rule('accepted')", id="accept-rule"),
    Binding("R", "decide_rule('rejected')", id="reject-rule"),
    Binding("number_sign", "app.run('reason')", "Reason", id="reason"),
    Binding("e", "app.run('edit')", "Edit", id="edit"),
    Binding("u", "app.undo", "Undo choice", id="undo"),
    Binding("s", "split", "Split", id="split"),
    Binding("o", "operations", "JSON", id="operations"),
    Binding("plus,equals_sign", "context(1)", "Context", id="more-context"),
    Binding("minus", "context(-1)", id="less-context"),
    Binding("D", "app.run('diff')", "Whole diff", id="whole-diff"),
    Binding("f", "app.run('findings')", "Findings", id="findings"),
    Binding("m", "app.run('matrix')", "Matrix", id="matrix"),
    Binding("v", "app.run('rendered')", "Render", id="rendered"),
    Binding("c", "app.run('charts')", "Charts", id="charts"),
    Binding("t", "app.run('retarget')", "Target", id="retarget"),
    Binding("T", "app.run('release')", "Release", id="other-release"),
    Binding("w", "app.run('write')", "Write", id="write"),
    Binding("x", "app.run('apply')", "Apply", id="apply"),
    Binding("X", "app.run('apply_wave')", "Apply", id="apply-wave"),
    Binding("C", "app.run('commit')", "Commit", id="commit"),
    Binding("d", "app.run('done')", "Done", id="done"),
    Binding("U", "app.run('undo_step')", "Undo", id="undo-step"),
    Binding("L", "app.live", "Live", id="live"),
    Binding("y", "copy(False)", "Copy", id="copy"),
    Binding("Y", "copy(True)", id="copy-rollback"),
    Binding("ctrl+r", "app.replan", id="replan"),
    Binding("slash", "filter", "Filter", id="filter"),
    Binding("z", "zoom", id="zoom"),
    Binding("l,right", "pane(1)", priority=True),
    Binding("h,left", "pane(-1)", priority=True),
    Binding("escape", "back"),
    Binding("question_mark", "app.help", "Help", id="help"),
    Binding("q", "app.quit", "Quit", id="quit"),
]


def footer_keys(board: Board, *, is_on_change: bool, is_rejected: bool) -> list[str]:
    """The ones that matter most come first, since a narrow footer drops the last."""
    commit = ["C"] * board.review.is_uncommitted
    if is_on_change:
        deciding = ["a", "number_sign"] if is_rejected else ["r"]
        keys = ["n", "space", *deciding, "e", "plus", "x", "d", "D", "u", "s", "o", "w", *commit]
    elif board.is_next_applied:
        keys = [*commit, "y", "d", "U", "L", "D", "b", "n", "f"]
    else:
        keys = [*commit * bool(board.last_step), "x", "b", "n", "v", "D", "f", "X", "u", "w", "U"]
    keys += ["m", "c", "t", "T", "slash", "y", "e", "L", *commit]
    return list(dict.fromkeys([*keys, "question_mark", "q"]))


def labelled(board: Board, bindings: list[Binding]) -> Iterator[KeyHint]:
    """The keys for running name their step, which need not be the selected one."""
    now, last = board.next_step, board.last_step
    objects = {"U": f" step {last.number}"} if last else {}
    if now:
        objects |= {
            "x": f" step {now.number}",
            "d": f" step {now.number}",
            "X": f" wave {now.wave}",
        }
    for each in bindings:
        yield KeyHint(each.key, each.description + objects.get(each.key, ""))
