"""Styled text that is never read as markup, and prose that wraps to a pane."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from rich.cells import chop_cells
from textual.content import Content
from textual.style import Style

from planner.output.wording import printable

Line: TypeAlias = Content | Callable[[], Content]
"""A function is called only when its line comes on screen."""
View: TypeAlias = Callable[[int], Iterable[Line]]
"""Gives the lines for a width."""

MUTED, GOOD, ACCENT = "$foreground 70%", "$text-success", "$text-accent"
STYLES = {"blocker": "bold $text-error", "warning": "$text-warning", "note": "$text-primary"}
SIGNS = {"blocker": "■", "warning": "▲", "note": "·"}
BLANK = Content()
WITH_CHART = ", chart "
_VERSION = re.compile(r"v?\d+(?:\.\d+)+[\w.+-]*")


@dataclass(frozen=True)
class Anchor:
    """A line that starts a part. The reader can jump to it, and stays at it in a new layout."""

    content: Content

    def __call__(self) -> Content:
        return self.content


def words(*pieces: str | tuple[str, str]) -> Content:
    styled = ((piece, "") if isinstance(piece, str) else piece for piece in pieces)
    return Content.assemble(*((printable(text).replace("\n", " "), s) for text, s in styled))


def paragraph(
    text: str, width: int, indent: int = 0, style: str = "", mark: str = ""
) -> Iterator[Content]:
    room = max(10, width - indent - len(mark))
    for number, line in enumerate(textwrap.wrap(text, room, break_on_hyphens=False)):
        yield words(" " * indent, (" " * len(mark) if number else mark, style), (line, style))


def link(address: str, width: int, indent: int = 2) -> Iterator[Content]:
    """Each row leads to the whole address, in a terminal that has links."""
    is_web = address.startswith("https://") and address.isprintable()
    for piece in chop_cells(address, max(10, width - indent)):
        row = words((piece, MUTED))
        yield words(" " * indent) + (row.stylize(Style(link=address)) if is_web else row)


def heading(text: str, aside: str = "") -> Iterator[Content]:
    yield BLANK
    yield words((text, "bold underline"), (f"  {aside}" if aside else "", MUTED))


def short(version: str) -> str:
    """Without the build's suffix, for lists. A step's own page has versions in full."""
    program, _, chart = version.removeprefix("v").partition("+chart.")
    program = program.partition("-rancher")[0].partition("+")[0]
    return f"{program}{WITH_CHART}{short(chart)}" if chart else program


def elided(name: str, room: int) -> str:
    """In the middle, since names that are alike tend to differ at their ends."""
    half = max(1, (room - 1) // 2)
    return name if len(name) <= max(3, room) else f"{name[:half]}…{name[-half:]}"


def cut(line: Content, room: int) -> Content:
    """A version is whole or absent, since one that is cut off reads as another."""
    if line.cell_length <= room:
        return line
    end = len(line.truncate(max(0, room - 1)).plain)
    split = (e.start() for e in _VERSION.finditer(line.plain) if e.start() < end < e.end())
    return line[: next(split, end)] + "…" if room > 0 else BLANK


def ends_in_version(text: str) -> bool:
    return bool(_VERSION.search(text.rpartition(" ")[2]))


def with_last_version(text: str, room: int) -> str:
    """For text such as "Set the tag to 1.2.3", whose end is the news."""
    head, _, last = text.rpartition(" ")
    if len(text) <= room or not ends_in_version(text) or len(last) + 6 > room:
        return text
    return f"{cut(words(head), room - len(last) - 1).plain} {last}"


def spread(left: Content, right: Content, width: int) -> Content:
    """One row, in which the left part gives way."""
    room = max(0, width - right.cell_length)
    return cut(left, max(0, room - 1)).truncate(room, pad=True) + right
