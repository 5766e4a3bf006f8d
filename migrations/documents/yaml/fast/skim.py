"""Values without their spans, several times as fast as `parse`. Most files are never edited.

What `plain_json` is unsure of goes to `parse`, and so does every text that is refused.
"""

import re
from collections.abc import Iterator
from itertools import pairwise

import msgspec
from msgspec import Struct

from migrations.documents.values import Json, KeyPath
from migrations.documents.yaml.fast.plain import AT_START, plain_json
from migrations.documents.yaml.nodes import Node
from migrations.documents.yaml.parse import MAX_DEPTH, ParseError, parse

_SEPARATOR = re.compile(r"\n---(?![^ \t\r\n])")
_ANCHOR, _ALIAS = (re.compile(rf"\{sign}{AT_START % '.'}[\w-]") for sign in "&*")


class Skimmed(Struct, frozen=True, array_like=True, gc=False):
    value: Json
    start: int
    end: int
    line: int
    """That of `start`."""
    is_literal: bool = False
    """Whether each word of its keys and values is sure to stand between `start` and `end`."""
    repeated: list[tuple[KeyPath, int]] = []
    """Each key that is written again, and the line on which that is."""


_DECODER = msgspec.json.Decoder(list[Skimmed])


def skim(text: str) -> list[Skimmed]:
    """The non-empty documents. Raises ParseError."""
    return from_json(skim_as_json(text))


def from_json(data: bytes) -> list[Skimmed]:
    return _DECODER.decode(data)


def skim_as_json(text: str) -> bytes:
    """In the form that is quickest to hand to another process."""
    if len(text) > 2**18 and _may_be_deep(text):  # then it is refused before any more is done
        return msgspec.json.encode(_parsed(text, 0, 1))
    # How far aliases may expand is counted for the whole text.
    has_aliases = "&" in text and _ANCHOR.search(text) and _ALIAS.search(text)
    if not has_aliases and not _has_odd_breaks(text):
        try:
            return b"[%b]" % b",".join(_one_by_one(text))
        except ParseError:
            if not _SEPARATOR.search(text):  # else it may be the cutting that is at fault
                raise
    return msgspec.json.encode(_parsed(text, 0, 1))


def _one_by_one(text: str) -> Iterator[bytes]:
    start, line = 0, 1
    for end in [*[match.start() + 1 for match in _SEPARATOR.finditer(text)], len(text)]:
        document = text[start:end]
        data = plain_json(document)
        if data is None:
            yield from map(msgspec.json.encode, _parsed(document, start, line))
        elif data != b"null":
            is_literal = b"false" if "\\" in document else b"true"  # an escape can spell any word
            yield b"[%b,%d,%d,%d,%b]" % (data, start, end, line, is_literal)
        if end < len(text):
            start, line = end, line + document.count("\n")


def _parsed(text: str, offset: int, line: int) -> list[Skimmed]:
    documents, found, done = parse(text), [], 0
    starts = [text.rfind("\n", 0, each.start) + 1 for each in documents]
    for document, (start, end) in zip(documents, pairwise([*starts, len(text)]), strict=True):
        line, done = line + text.count("\n", done, start), start
        repeated = list(_repeated_keys(document.root, text, start, line))
        found.append(Skimmed(document.value, offset + start, offset + end, line, repeated=repeated))
    return found


def _repeated_keys(root: Node, text: str, start: int, line: int) -> Iterator[tuple[KeyPath, int]]:
    for path, key in root.repeated_keys():
        line, start = line + text.count("\n", start, key.start), key.start
        yield path, line


def _may_be_deep(text: str) -> bool:
    runs = (*(f"{sign} " * 16 for sign in "-?"), "[" * 16, "\n" + " " * 4 * MAX_DEPTH)
    return any(run in text for run in runs)


def _has_odd_breaks(text: str) -> bool:
    if "\r" in text and text.count("\r") != text.count("\r\n"):
        return True
    return not text.isascii() and any(sign in text for sign in "\x85\u2028\u2029\ufeff")
