"""A diff with line numbers, syntax colours and the changed words marked."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher, get_close_matches
from functools import cached_property, partial
from itertools import zip_longest
from typing import Literal, TypeAlias

from pygments.token import Token
from rich.cells import chop_cells
from textual.content import Content
from textual.highlight import HighlightTheme, highlight

from planner.output.changed_words import changed_words, lines_of
from planner.output.mask_documents import masked_document
from planner.output.mask_secrets import MASK
from planner.output.wording import printable
from planner.review.preview import Preview
from tui.views.lines import BLANK, MUTED, Line, paragraph, words

_COLOURS = {"-": "error", "+": "success"}
_LONGEST_COLOURED = 1000
"""A dashboard can be one line, and would hold up the screen."""
_NEAR = 4
"""How far a line's counterpart may have moved, where lines came or went beside it."""
CONTEXTS = (3, 10, 30, 10**9)
"""How many lines stand around a change. The last is the whole document."""
_Opcode: TypeAlias = tuple[str, int, int, int, int]


class _Syntax(HighlightTheme):
    """Without red and green, which mean removed and added here."""

    STYLES = {
        Token.Comment: f"italic {MUTED}",
        Token.Name: "$text-primary",
        Token.Keyword: "$text-accent",
        Token.Literal.Number: "$text-accent",
        Token.Literal.String: "$text-warning",
    }


def coloured(text: str, language: str = "yaml") -> Content:
    # Line by line, which also colours the YAML that is held in a string.
    spans = highlight(text, language=language, theme=_Syntax).spans
    return Content(text, [span for span in spans if span.end <= len(text)])


@dataclass(frozen=True)
class Cell:
    """One line of one side."""

    sign: Literal[" ", "-", "+"]
    number: int
    text: str
    counterparts: Sequence[str] = ()
    """The lines of the other side that it may have come from, or turned into."""

    @cached_property
    def content(self) -> Content:
        if len(self.text) > _LONGEST_COLOURED:
            return Content(self.text)
        content = coloured(self.text)
        others = [each for each in self.counterparts if len(each) <= _LONGEST_COLOURED]
        if not (closest := get_close_matches(self.text, others, 1, 0.4)):
            return content
        style, start = f"bold underline $foreground on ${_COLOURS[self.sign]} 35%", 0
        for piece, is_changed in changed_words(self.text, closest[0]):
            if is_changed:
                content = content.stylize(style, start, start + len(piece))
            start += len(piece)
        return content


Pair: TypeAlias = tuple[Cell | None, Cell | None]
Hunk: TypeAlias = list[list[Pair]]
"""Runs of lines that are either all changed or all not."""


def diff_title(form: str, context: int) -> str:
    around = "whole documents" if context == CONTEXTS[-1] else f"{context} lines of context"
    return f"Diff, {form}, {around}"


def wider(context: int, by: int) -> int:
    return CONTEXTS[max(0, min(CONTEXTS.index(context) + by, len(CONTEXTS) - 1))]


def hunks_of(preview: Preview, context: int) -> list[Hunk]:
    """The real lines are compared, and the masked ones shown."""
    old, new = (_lines(text) for text in (preview.before, preview.after))
    shown_old, shown_new = map(
        _lines, masked_document(preview.patches, preview.before, preview.after)
    )
    groups = SequenceMatcher(None, old, new).get_grouped_opcodes(context)
    return hunks_from(groups, shown_old, shown_new, preview.first_line)


def hunks_from(
    groups: Iterable[Sequence[_Opcode]],
    shown_old: Sequence[str],
    shown_new: Sequence[str],
    first: int,
) -> list[Hunk]:
    def near(lines: Sequence[str], start: int, end: int, offset: int) -> Sequence[str]:
        return lines[max(start, start + offset - _NEAR) : min(end, start + offset + _NEAR + 1)]

    def pair(i: int | None, j: int | None, opcode: _Opcode) -> Pair:
        tag, a, b, c, d = opcode
        left = None if i is None else shown_old[i]
        right = None if j is None else shown_new[j]
        if tag == "equal":
            assert i is not None and j is not None and left is not None and right is not None
            both = max(left, right, key=lambda each: each.count(MASK))
            return Cell(" ", first + i, both), Cell(" ", first + j, both)
        return (
            None if i is None else Cell("-", first + i, left or "", near(shown_new, c, d, i - a)),
            None if j is None else Cell("+", first + j, right or "", near(shown_old, a, b, j - c)),
        )

    return [
        [
            [pair(i, j, each) for i, j in zip_longest(range(*each[1:3]), range(*each[3:]))]
            for each in group
        ]
        for group in groups
    ]


def diff_lines(
    hunks: Sequence[Hunk], width: int, *, is_split: bool, titles: Sequence[str] = ()
) -> Iterator[Line]:
    """`titles` has one for each hunk, or is empty."""
    last = (cell for hunk in hunks for run in hunk for pair in run for cell in pair if cell)
    digits = len(str(max((cell.number for cell in last), default=0)))
    for number, hunk in enumerate(hunks):
        if titles:
            yield BLANK
            yield from paragraph(titles[number], width, style=f"underline {MUTED}")
        elif number:
            yield words((" " * digits + "⋯", MUTED))
        for run in hunk:
            yield from (_split if is_split else _unified)(run, digits, width)


def _unified(run: Sequence[Pair], digits: int, width: int) -> Iterator[Line]:
    def numbers(*cells: Cell | None) -> str:
        return " ".join(str(cell.number if cell else "").rjust(digits) for cell in cells)

    for old, new in run:
        if old:
            yield from _wrapped(old, numbers(old, new if old.sign == " " else None), width)
    for _, new in run:
        if new and new.sign == "+":
            yield from _wrapped(new, numbers(None, new), width)


def _split(run: Sequence[Pair], digits: int, width: int) -> Iterator[Line]:
    half = (width - 1) // 2
    for pair in run:
        sides = (_wrapped(c, str(c.number).rjust(digits), half) if c else [] for c in pair)
        for left, right in zip_longest(*sides, fillvalue=partial(Content, " " * half)):
            yield partial(_joined, left, right)


def _joined(left: "partial[Content]", right: "partial[Content]") -> Content:
    return left() + words(("│", MUTED)) + right()


def _wrapped(cell: Cell, gutter: str, width: int) -> "list[partial[Content]]":
    """A long line goes on in the next row, so that nothing is out of sight."""
    rows, start = [], 0
    for piece in chop_cells(cell.text, max(4, width - len(gutter) - 3)) or [""]:
        rows.append(partial(_row, cell, gutter, start, start + len(piece), width))
        start += len(piece)
    return rows


def _row(cell: Cell, gutter: str, start: int, end: int, width: int) -> Content:
    colour = _COLOURS.get(cell.sign)
    margin = words(
        (" " * len(gutter) if start else gutter, MUTED),
        (f" {'↪' if start else cell.sign} ", f"bold $text-{colour}" if colour else MUTED),
    )
    row = (margin + cell.content[start:end]).truncate(width, pad=True)
    return row.stylize_before(f"on ${colour} 14%") if colour else row


def _lines(text: str) -> list[str]:
    return list(map(printable, lines_of(text)))
