"""The keys. The command palette offers the same actions by name."""

from collections.abc import Iterator

from textual.content import Content

from tui.views.lines import BLANK, paragraph, words

KEYS: dict[str, list[tuple[str, str, str | None]]] = {
    "Move": [
        ("↑ ↓ j k", "Up and down; g and G go to the ends, Ctrl+U and Ctrl+D by pages", None),
        ("← → h l", "From route to changes to page, and back; so do Enter, Esc and Tab", None),
        ("n", "Next change", "change(1)"),
        ("p", "Previous change", "change(-1)"),
        ("/", "Filter steps and changes", "filter"),
    ],
    "Look": [
        ("m", "Matrix of versions by step", "app.matrix"),
        ("s", "Diff unified or side by side", "split"),
        ("o", "JSON Patch or diff", "operations"),
        ("z", "Zoom the page", "zoom"),
        ("y", "Copy the step's commands", "copy"),
    ],
    "Decide": [
        ("r", "Reject the change, or on a file's row the file", "decide('rejected')"),
        ("a", "Accept the change or file; each starts out accepted", "decide('accepted')"),
        ("R", "Reject every change of this rule", "decide_rule('rejected')"),
        ("A", "Accept every change of this rule", "decide_rule('accepted')"),
        ("t", "Change the target", "app.retarget"),
        ("u", "Undo the last decision or target", "app.undo"),
        ("Ctrl+R", "Plan again from today's files", "app.replan"),
    ],
    "Finish": [
        ("w", "Write the plan directory", "app.write"),
        ("x", "Apply the next step to the files", "app.apply"),
        ("d", "Mark the applied step done", "app.done"),
        ("Ctrl+P", "Every command by name, and the themes", None),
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
