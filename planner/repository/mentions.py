"""Telling text that could be deployed from prose, comments and schemas."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import takewhile

from msgspec import Struct

_COMMENT = re.compile(r"(?:^|\s)(?:#(?!@)|//\s|\{#)|^\s*(?://|\*\s)")
"""What follows #@ is code to ytt."""
_QUOTED = re.compile(r""""(?:\\.|[^"\\])*(?:"|$)|(?<!\w)'[^']*(?:'|$)""")
_OPEN_COMMENT = re.compile(r"\{\{-?\s*/\*(?:(?!\*/).)*$", re.DOTALL)
_AS_API_VERSION = re.compile(r"""apiVersion\\?["']?\s*[:=]\s*\\?["']?$""")
_SENTENCE = re.compile(r"(?:\b[A-Za-z]+,? ){4}[`'\"(]?$")
_KEY = re.compile(r"""(\s*(?:- +)*)["']?([\w./$-]+)["']?\s*:""")
_RECORDS = re.compile(
    r"managedFields|selfLink|description|openAPIV3Schema|\$ref|involvedObject"
    r"|.*last-applied-configuration|artifacthub\.io/.*"
)
"""Keys under which the text describes an API, or records what once was."""
_USUALLY_RECORDS = {"status", "definitions", "properties"}
_FURTHEST = 400
"""How many lines up the keys above a line are looked for."""


class Mention(Struct, frozen=True, dict=True):
    text: str
    start: int
    end: int
    line: int

    @cached_property
    def line_start(self) -> int:
        return self.text.rfind("\n", 0, self.start) + 1

    @property
    def before(self) -> str:
        return self.text[max(self.line_start, self.start - 300) : self.start]

    def around(self, lines: int) -> tuple[str, str]:
        """The text before and after it, within that many lines and within its document."""
        reach = 200 * (lines + 1)
        above = self.text[max(0, self.start - reach) : self.start].split("\n")[-lines - 1 :]
        below = self.text[self.end : self.end + reach].split("\n")[: lines + 1]
        return "\n".join(above).rpartition("---\n")[2], "\n".join(below).partition("\n---")[0]

    @property
    def in_own_mapping(self) -> tuple[str, str]:
        """What is around it, up to where another item of a list starts."""
        above, below = (each.split("\n") for each in self.around(4))
        lines, column = [above.pop()], len(self.before) - len(self.before.lstrip(" \t-"))
        while above and not _starts_item(lines[0], column) and _column(above[-1]) >= column:
            lines.insert(0, above.pop())
        rest = takewhile(lambda e: _column(e) >= column and not _starts_item(e, column), below[1:])
        before, after = "\n".join(lines), "\n".join([below[0], *rest])
        return before.rpartition("}, {")[2], after.partition("}, {")[0]

    @property
    def heads_an_object(self) -> bool:
        near = " ".join(self.around(4))
        return bool(_AS_API_VERSION.search(self.before)) and "kind" in near and "metadata" in near

    @property
    def is_inert(self) -> bool:
        """Whether it stands in a comment, a sentence, a schema or a record of the past."""
        before = self.before
        if _COMMENT.search(_QUOTED.sub("''", before)) or _SENTENCE.search(before):
            return True
        if _OPEN_COMMENT.search(self.text, max(0, self.start - 2000), self.start):
            return True
        keys = set(self._keys_above())
        is_usual_record = keys & _USUALLY_RECORDS and not self.heads_an_object
        return bool(is_usual_record) or any(map(_RECORDS.fullmatch, keys))

    def _keys_above(self) -> Iterator[str]:
        """By indentation, which also works in a template and in JSON."""
        start, column = self.line_start, None
        for _ in range(_FURTHEST):
            line = self.text[start : start + 200].partition("\n")[0]
            key = _KEY.match(line)
            own = len(key[1]) if key else len(line) - len(line.lstrip())
            if column is None or (key and own < column):
                column = own
                yield from [key[2]] if key else []
            if not (start and column):
                return
            start = self.text.rfind("\n", 0, start - 1) + 1


def _column(line: str) -> int:
    """Where its key starts. A line of a template or an empty one belongs anywhere."""
    is_free = not line.strip() or line.lstrip().startswith(("{{", "{%", "#"))
    return len(line) + 1000 if is_free else len(line) - len(line.lstrip(" \t-"))


def _starts_item(line: str, column: int) -> bool:
    return "-" in line[: min(column, _column(line))] and not line.lstrip().startswith("{")


def mentions(text: str, spans: Iterable[tuple[int, int]]) -> Iterator[Mention]:
    """Those of the spans that could be deployed. `spans` come in order."""
    line, done = 1, 0
    for start, end in spans:
        line, done = line + text.count("\n", done, start), start
        if not (mention := Mention(text, start, end, line)).is_inert:
            yield mention


def matches(text: str, pattern: str) -> Iterator[Mention]:
    return mentions(text, (each.span() for each in re.finditer(pattern, text)))
