"""A document's text and habits: where its lines and markers are, and how it indents."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from migrations.documents.yaml.nodes import Entry, Node, Shape

_LINE_END = re.compile(r"\r?\n|\Z")
_NOT_BLANK = re.compile(r"\S")
_PROPERTIES = re.compile(r"(?:[&!]\S*[ \t]*)*")
# What can stand between a node and the next `-` or `:`.
_FILLER = re.compile(r"(?:\s+|#[^\n]*|[&!]\S*)*+")


class Splice(NamedTuple):
    start: int
    end: int
    text: str = ""


class Place(NamedTuple):
    """Where an entry of a block collection stands."""

    start: int
    """Its key or dash."""
    after_marker: int
    """Just past its colon or dash."""
    end: int
    """The end of its last line."""


def spliced(text: str, splices: Iterable[Splice], start: int = 0, end: int | None = None) -> str:
    pieces = []
    for splice in sorted(splices, key=lambda splice: splice[:2]):
        pieces += [text[start : splice.start], splice.text]
        start = max(start, splice.end)
    return "".join(pieces) + text[start:end]


def newline_of(text: str) -> str:
    return "\r\n" if text.count("\r\n") * 2 > text.count("\n") else "\n"


def is_block(node: Node) -> bool:
    return node.shape in (Shape.MAPPING, Shape.SEQUENCE) and not node.flow


class Layout:
    def __init__(self, text: str, newline: str, root: Node | None = None) -> None:
        self.text, self.newline = text, newline
        first = root
        while first and first.shape is Shape.SEQUENCE and first.entries:
            first = first.entries[0].node
        first_key = first.entries[0].key if first and first.entries else None
        self.is_json = bool(root and root.flow and first_key and first_key.style == '"')
        steps = Counter(self._steps(root) if root else ())
        self.indent = max(range(1, 9), key=lambda n: (steps[Shape.MAPPING, n], n == 2))
        self.dash_indent = max(range(9), key=lambda n: (steps[Shape.SEQUENCE, n], n == 2))
        if root and self.is_json and self.starts_line(start := entry_start(root.entries[0])):
            self.indent = self.column(start) or 2

    def _steps(self, node: Node) -> Iterator[tuple[Shape, int]]:
        for entry in node.entries:
            if is_block(child := entry.node):
                if entry.key:
                    first = self.places(child)[0].start
                    yield child.shape, self.column(first) - self.column(entry.key.start)
                yield from self._steps(child)

    def places(self, node: Node) -> list[Place]:
        found: list[Place] = []
        for entry in node.entries:
            if entry.key:
                start, marker = entry.key.start, self._skip_filler(entry.key.end)
            else:
                start = marker = self._skip_filler(found[-1].end if found else node.start)
            found.append(Place(start, marker + 1, self.line_end(entry.node.end)))
        return found

    def _skip_filler(self, offset: int) -> int:
        match = _FILLER.match(self.text, offset)
        assert match
        return match.end()

    def after_properties(self, offset: int) -> int:
        """Past any anchor and tag at `offset`."""
        match = _PROPERTIES.match(self.text, offset)
        assert match
        return match.end()

    def line_start(self, offset: int) -> int:
        return self.text.rfind("\n", 0, offset) + 1

    def line_end(self, offset: int) -> int:
        match = _LINE_END.search(self.text, offset)
        assert match
        return match.start()

    def comment_after(self, offset: int) -> str:
        rest = self.text[offset : self.line_end(offset)]
        return rest if re.match(r"[ \t]+#", rest) else ""

    def next_line(self, offset: int) -> int:
        return self.text.find("\n", offset) + 1 or len(self.text)

    def next_word(self, offset: int) -> int:
        match = _NOT_BLANK.search(self.text, offset)
        return match.start() if match else len(self.text)

    def previous_line_end(self, offset: int) -> int:
        start = self.line_start(offset)
        return start - (2 if self.text.endswith("\r\n", 0, start) else 1)

    def column(self, offset: int) -> int:
        return offset - self.line_start(offset)

    def lead(self, offset: int) -> str:
        """What stands before `offset` on its line."""
        return self.text[self.line_start(offset) : offset]

    def starts_line(self, offset: int) -> bool:
        return not self.lead(offset).strip()

    def below(self, lines: Iterable[str], column: int) -> str:
        """Text that adds `lines` under the current one."""
        return "".join(self.newline + (" " * column + line if line else "") for line in lines)

    def in_place(self, lines: list[str], column: int) -> str:
        """Text that puts `lines` at a spot that is already at `column`."""
        return lines[0] + self.below(lines[1:], column)


def entry_start(entry: Entry) -> int:
    return (entry.key or entry.node).start
