"""Wrapped, styled text for a terminal. Nothing that goes through here is read as markup."""

import sys
import textwrap
from collections.abc import Sequence
from typing import TextIO

from planner.output.wording import printable

WIDTH = 100
STYLES = {"blocker": "bold red", "warning": "yellow", "note": "cyan"}
_NO_BREAK = "\ue000"  # stands in for a space at which a line must not break


class Page:
    def __init__(self, file: TextIO | None = None) -> None:
        from rich.console import Console  # only text output waits for it

        file = file or sys.stdout
        self.console = Console(file=file, highlight=False, soft_wrap=True)
        self.width = min(WIDTH, max(60, self.console.width)) if file.isatty() else WIDTH

    def line(self, *pieces: str | tuple[str, str]) -> None:
        """As it is, without wrapping, so that a command can be copied."""
        from rich.text import Text

        styled = ((p, "") if isinstance(p, str) else p for p in pieces)
        text = Text.assemble(*((printable(words), style) for words, style in styled))
        text.rstrip()
        self.console.print(text)

    def heading(self, text: str, aside: str = "") -> None:
        self.line()
        self.line((text, "bold"), (f"  {aside}" if aside else "", "dim"))

    def paragraph(self, text: str, indent: int = 0, style: str = "", mark: str = "") -> None:
        lines = textwrap.wrap(
            text,
            self.width,
            initial_indent=" " * indent + mark,
            subsequent_indent=" " * (indent + len(mark)),
            break_long_words=False,
            break_on_hyphens=False,
        )
        for line in lines:
            self.line((line.replace(_NO_BREAK, " "), style))

    def series(self, items: Sequence[str], indent: int = 0, style: str = "") -> None:
        """Items with commas between, broken only between items."""
        self.paragraph(", ".join(item.replace(" ", _NO_BREAK) for item in items), indent, style)

    def table(self, header: Sequence[str], rows: Sequence[Sequence[str]], indent: int = 2) -> None:
        """The last column wraps."""
        widths = [max(len(row[n]) for row in (header, *rows)) + 2 for n in range(len(header) - 1)]
        for row in (header, *rows) if any(header) else rows:
            start = "".join(cell.ljust(width) for cell, width in zip(row, widths, strict=False))
            style = "dim" if row is header else ""
            self.paragraph(row[-1] or _NO_BREAK, indent, style, mark=start)
