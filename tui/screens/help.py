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
        ("/", "Filter steps and changes", "filter"),
    ],
    "View": [
        ("m", "Show the versions after each step", "app.matrix"),
        ("c", "Show the table of charts", "app.charts"),
        ("v", "Show what the step's chart renders, before and after", "app.rendered"),
        ("s", "Switch between unified and side-by-side diff", "split"),
        ("o", "Switch between diff and JSON Patch", "operations"),
        ("z", "Zoom the details pane", "zoom"),
        ("y", "Copy the step's commands", "copy"),
    ],
    "Decide": [
        ("r", "Reject the selected change or file", "decide('rejected')"),
        ("a", "Accept the selected change or file (the default)", "decide('accepted')"),
        ("R", "Reject every change of this rule", "decide_rule('rejected')"),
        ("A", "Accept every change of this rule", "decide_rule('accepted')"),
        ("t", "Change the target", "app.retarget"),
        ("u", "Undo the last decision or target", "app.undo"),
        ("Ctrl+R", "Plan again from the current files", "app.replan"),
    ],
    "Finish": [
        ("w", "Write the plan directory", "app.write"),
        ("x", "Apply the next step to the files", "app.apply"),
        ("d", "Mark the applied step done", "app.done"),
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
