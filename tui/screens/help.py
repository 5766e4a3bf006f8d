"""The keys. The command palette offers the same actions by name."""

from collections.abc import Iterator

from textual.content import Content

from tui.views.lines import BLANK, paragraph, words

KEYS: dict[str, list[tuple[str, str, str | None]]] = {
    "Move": [
        ("↑ ↓ j k", "Up and down. g and G: first and last. Ctrl+U and Ctrl+D: by page", None),
        ("← → h l", "Switch panes (also Enter, Esc and Tab)", None),
        ("n", "Next change", "change(1)"),
        ("p", "Previous change", "change(-1)"),
        ("b", "Next blocker", "blocker(1)"),
        ("B", "Previous blocker", "blocker(-1)"),
        (".", "Go to the current step: ▶ next, or ● applied. ✓ is done", "current"),
        ("/", "Filter steps and changes", "filter"),
    ],
    "Run": [
        ("x", "Apply the current step to the files", "app.run('apply')"),
        ("X", "Apply all steps of the current wave", "app.run('apply_wave')"),
        ("C", "Commit the step's edits and the plan directory", "app.run('commit')"),
        ("y", "Copy the selected step's commands. They are never run", "copy(False)"),
        ("Y", "Copy the selected step's rollback", "copy(True)"),
        ("L", "Read the cluster again (with --live)", "app.live"),
        ("d", "Mark the applied step done", "app.run('done')"),
        ("U", "Undo the last step that is applied or done", "app.run('undo_step')"),
    ],
    "View": [
        ("f", "List all findings", "app.run('findings')"),
        ("D", "Show one diff for the whole step, wave or plan", "app.run('diff')"),
        ("+", "Show more lines around a change", "context(1)"),
        ("-", "Show fewer lines around a change", "context(-1)"),
        ("m", "Show the versions after each step", "app.run('matrix')"),
        ("c", "Show the table of charts", "app.run('charts')"),
        ("v", "Show what the step's chart renders, before and after", "app.run('rendered')"),
        ("s", "Switch between unified and side-by-side diff", "split"),
        ("o", "Switch between diff and JSON Patch", "operations"),
        ("z", "Zoom the details pane", "zoom"),
    ],
    "Decide": [
        ("Space", "Mark the change as viewed, and go to the next", "viewed"),
        ("r", "Reject the selected change or file", "decide('rejected')"),
        ("#", "Give a reason for the rejection", "app.run('reason')"),
        ("a", "Accept the selected change or file (the default)", "decide('accepted')"),
        ("R", "Reject every change of this rule", "decide_rule('rejected')"),
        ("A", "Accept every change of this rule", "decide_rule('accepted')"),
        ("e", "Open $EDITOR at this line, then plan again", "app.run('edit')"),
        ("t", "Change the target", "app.run('retarget')"),
        ("T", "Choose another release for the selected step", "app.run('release')"),
        ("u", "Undo the last decision, target or release", "app.undo"),
        ("Ctrl+R", "Plan again from the current files", "app.replan"),
    ],
    "Finish": [
        ("w", "Write the plan directory", "app.run('write')"),
        ("Ctrl+P", "Search all commands, or change the theme", None),
        ("?", "Help", "app.help"),
        ("q", "Quit", "app.quit"),
    ],
}


def help_lines(width: int) -> Iterator[Content]:
    for number, (title, keys) in enumerate(KEYS.items()):
        yield from [BLANK] if number else []
        yield words((title, "bold underline"))
        for key, meaning, _ in keys:
            for line in paragraph(meaning, width, mark=f"{key:<9}"):
                yield line.stylize("bold", 0, 9)
