"""The brackets, strings, comments and line ends of HCL text, found without parsing it.

tree-sitter has no limit on nesting, lets a string run over the end of its line, and blames an
unclosed bracket on a line far away. This finds all three first.
"""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple, cast

from migrations.documents.yaml.parse import MAX_DEPTH, ParseError

_Kind = Literal["open", "close", "equals", "newline", "comment", "string", "heredoc"]
_CODE = re.compile(
    r"""(?P<newline>\r?\n)|[=!<>]=|=>|(?P<equals>=)|(?P<open>[\[{(])|(?P<close>[\]})])
    |(?P<string>")|(?P<comment>(?:\#|//)[^\r\n]*|/\*)|(?P<heredoc><<-?(?P<name>[\w-]+)\r?\n)""",
    re.VERBOSE,
)
_IN_QUOTES = re.compile(r'\\[^\n]|\$\$\{|%%\{|(?P<open>[$%]\{)|(?P<end>")|(?P<newline>\n)')
_IN_HEREDOC = re.compile(
    r"\$\$\{|%%\{|(?P<open>[$%]\{)|^[^\S\n]*+(?P<end>[\w-]++)(?=[^\S\n]*+$)", re.MULTILINE
)
_CLOSING = {"[": "]", "{": "}", "(": ")"}
TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep"


class Mark(NamedTuple):
    kind: _Kind
    start: int
    end: int


def marks(text: str) -> Iterator[Mark]:
    """A string is one mark, with all that is in it. Raises ParseError."""
    return _code(text, 0, 0)


def interpolation_end(text: str, start: int, depth: int = 0) -> int:
    """Just past the brace that closes the `${` or `%{` at `start`. Raises ParseError."""
    if depth >= MAX_DEPTH:
        raise ParseError.at(text, start, TOO_DEEP)
    *_, last = _code(text, start + 1, depth, is_interpolation=True)
    return last.end


def _code(text: str, at: int, depth: int, is_interpolation: bool = False) -> Iterator[Mark]:
    opened: list[int] = []
    while match := _CODE.search(text, at):
        kind, (start, at) = match.lastgroup, match.span()
        if kind == "open":
            opened.append(start)
            if depth + len(opened) > MAX_DEPTH:
                raise ParseError.at(text, start, TOO_DEEP)
        elif kind == "close":
            if not opened:
                raise ParseError.at(text, start, f"this {match[0]} closes nothing")
            if _CLOSING[text[opened[-1]]] != match[0]:
                break
            opened.pop()
        elif kind in ("string", "heredoc"):
            at = _string_end(text, match, depth + len(opened))
        elif match[0] == "/*" and (at := text.find("*/", at) + 2) == 1:
            raise ParseError.at(text, start, "this comment is never closed")
        if kind:
            yield Mark(cast(_Kind, kind), start, at)
        if is_interpolation and not opened:
            return
    if opened:
        raise ParseError.at(text, opened[-1], f"this {text[opened[-1]]} is never closed")


def _string_end(text: str, opening: re.Match[str], depth: int) -> int:
    name, at = opening["name"], opening.end()
    while match := (_IN_HEREDOC if name else _IN_QUOTES).search(text, at):
        at = match.end()
        if match.lastgroup == "open":
            at = interpolation_end(text, match.start(), depth)
        elif match.lastgroup == "newline":
            break
        elif match["end"] == (name or '"'):
            return at
    cause = "this heredoc has no closing line" if name else "this string is not closed on its line"
    raise ParseError.at(text, opening.start(), cause)
