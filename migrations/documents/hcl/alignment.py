"""Keep `=` and trailing comments in line after an edit, by the rules of `tofu fmt`."""

from collections.abc import Callable, Iterator
from itertools import groupby
from typing import NamedTuple, TypeAlias

from migrations.documents.hcl.scan import Mark, marks


class _Cell(NamedTuple):
    """A `=` or a comment, with the spaces before it."""

    line: int
    """Where its line starts."""
    gap: int
    start: int
    name: str
    """What tells it apart from other cells, also after an edit."""


_Finder: TypeAlias = Callable[[str, int, list[Mark]], _Cell | None]


def realigned(old: str, new: str) -> str:
    """A run of lines that was out of line before stays as it is."""
    for find in (_equals, _comment):
        untidy = {cell.name for run in _runs(old, find) if any(_shifts(run)) for cell in run}
        runs = (run for run in _runs(new, find) if untidy.isdisjoint(e.name for e in run))
        shifts = [pair for run in runs for pair in zip(run, _shifts(run), strict=True) if pair[1]]
        for cell, shift in reversed(shifts):
            new = new[: cell.gap] + " " * (cell.start - cell.gap + shift) + new[cell.start :]
    return new


def _shifts(run: list[_Cell]) -> list[int]:
    column = max(cell.gap - cell.line for cell in run) + 1
    return [column - (cell.start - cell.line) for cell in run]


def _runs(text: str, find: _Finder) -> Iterator[list[_Cell]]:
    cells = (find(text, start, own) for start, own in _lines(text))
    return (list(filter(None, run)) for is_cell, run in groupby(cells, bool) if is_cell)


def _lines(text: str) -> Iterator[tuple[int, list[Mark]]]:
    """A heredoc is a part of the line on which it starts."""
    start, own = 0, list[Mark]()
    for mark in marks(text):
        if mark.kind == "newline":
            yield start, own
            start, own = mark.end, []
        else:
            own.append(mark)
    yield start, own


def _gap(text: str, line: int, at: int) -> int:
    return line + len(text[line:at].rstrip(" \t"))


def _equals(text: str, line: int, own: list[Mark]) -> _Cell | None:
    """A line that leaves a bracket open, or closes an earlier one, is not aligned."""
    first = next((n for n, each in enumerate(own) if each.kind == "equals"), None)
    kinds = [each.kind for each in own[first:]]
    if first is None or kinds.count("open") != kinds.count("close"):
        return None
    at = own[first].start
    return _Cell(line, _gap(text, line, at), at, text[line:at])


def _comment(text: str, line: int, own: list[Mark]) -> _Cell | None:
    if not own or own[-1].kind != "comment" or text.startswith("/*", own[-1].start):
        return None
    at = own[-1].start
    gap = _gap(text, line, at)
    return _Cell(line, gap, at, text[gap : own[-1].end]) if gap > line else None
