"""Styled text that is never read as markup, and prose that wraps to a pane."""

import textwrap
from collections.abc import Callable, Iterable, Iterator
from typing import TypeAlias

from textual.content import Content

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


def words(*pieces: str | tuple[str, str]) -> Content:
    styled = ((piece, "") if isinstance(piece, str) else piece for piece in pieces)
    return Content.assemble(*((printable(text).replace("\n", " "), s) for text, s in styled))


def paragraph(
    text: str, width: int, indent: int = 0, style: str = "", mark: str = ""
) -> Iterator[Content]:
    room = max(10, width - indent - len(mark))
    for number, line in enumerate(textwrap.wrap(text, room, break_on_hyphens=False)):
        yield words(" " * indent, (" " * len(mark) if number else mark, style), (line, style))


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


def spread(left: Content, right: Content, width: int) -> Content:
    """One row, in which the left part gives way."""
    room = max(0, width - right.cell_length)
    return left.truncate(max(0, room - 1), ellipsis=True).truncate(room, pad=True) + right
