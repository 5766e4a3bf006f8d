"""The line of an entry in a skimmed document: by indentation where that tells, else by parsing."""

import re
from bisect import bisect_left
from functools import cache, lru_cache

from migrations.documents.values import KeyPath
from migrations.documents.yaml.fast.skim import Skimmed
from migrations.documents.yaml.nodes import Node
from migrations.documents.yaml.parse import ParseError, parse

_LONG = 2**15
_BLANK_LINES = r"(?: *(?:#.*)?\r?\n)*+"
_KEY = re.compile(r"""["']?([\w./$-]++)["']?:(?=\s|\Z)""")
_FIRST_ENTRY = re.compile(rf"{_BLANK_LINES}(?:---(?=\s){_BLANK_LINES})?( *)(?=-\s|{_KEY.pattern})")
_UNDER_KEY = re.compile(rf" *(?:#.*)?\r?\n{_BLANK_LINES}( *)")
_DASH = re.compile(r"- ++(?=[^\s#])")
_ONE_LINE_FLOW = re.compile(r""" +[\[{](?:[^\[\]{}\n#'"]|"[^"\\\n]*"|'[^'\n]*')*+[\]}]\r?\n""")


def line_of(text: str, document: Skimmed, path: KeyPath) -> int:
    """The line of the entry at `path`, or of the deepest one on the way to it."""
    is_repeated = document.repeated and any(path[: len(key)] == key for key, _ in document.repeated)
    offset = None if is_repeated else _by_indentation(text, document, path)
    if offset is None:
        root = _root(text, document.start, document.end)
        offset = document.start + (root.find(path).start if root else 0)
    if offset - document.start < _LONG:
        return document.line + text.count("\n", document.start, offset)
    return bisect_left(_line_ends(text), offset) + 1


# One `List` can hold a whole cluster, and must not be gone through again for each finding.
@lru_cache(maxsize=2)
def _line_ends(text: str) -> list[int]:
    return [match.start() for match in re.finditer("\n", text)]


@lru_cache(maxsize=2)
def _root(text: str, start: int, end: int) -> Node | None:
    """None if the two parsers differ. Then the document's line has to do."""
    try:
        return parse(text[start:end])[0].root
    except (ParseError, IndexError):
        return None


def _by_indentation(text: str, document: Skimmed, path: KeyPath) -> int | None:
    """The offset of the entry. None where the text is not in the usual block style."""
    value, end = document.value, document.end
    # Most documents are mappings that start in the first column, and their keys are easily found.
    at = (
        _top_key(text, document, path[0])
        if path and type(value) is dict and path[0] in value
        else -1
    )
    if at >= 0:
        if len(path) == 1:
            return at
        column = 0
    elif first := _FIRST_ENTRY.match(text, document.start, end):
        at, column = first.end(), len(first[1])
    else:
        return None
    found, key = at, None
    for part in path:
        is_item = type(value) is list and type(part) is int and part < len(value)
        if not is_item and not (type(value) is dict and part in value):
            break
        if key:
            if not (under := _UNDER_KEY.match(text, key.end(), end)):
                return found if _ONE_LINE_FLOW.match(text, key.end(), end) else None
            at, column = under.end(), len(under[1])
        entry = (_item if is_item else _key)(text, at, end, column, part)
        if entry is None:
            return None
        found, value, key = entry.start(), value[part], None if is_item else entry
        at, column = entry.end(), column + len(entry[0])
    return found


def _top_key(text: str, document: Skimmed, name: str | int) -> int:
    if text.startswith(f"{name}:", document.start):
        return document.start
    end = min(document.end, document.start + _LONG)
    return text.find(f"\n{name}:", document.start, end) + 1 or -1


def _key(text: str, at: int, end: int, column: int, name: str | int) -> re.Match[str] | None:
    whole_entry = _entry_at(column, is_item=False)
    while (key := _KEY.match(text, at, end)) and key[1] != name:
        if not (entry := whole_entry.match(text, at, end)):
            return None
        at = entry.end()
    return key


def _item(text: str, at: int, end: int, column: int, index: str | int) -> re.Match[str] | None:
    items = _items(text, at, end, column)
    return items[int(index)] if int(index) < len(items) else None


@lru_cache(maxsize=64)
def _items(text: str, at: int, end: int, column: int) -> list[re.Match[str]]:
    whole_entry, dashes = _entry_at(column, is_item=True), []
    while dash := _DASH.match(text, at, end):
        dashes.append(dash)
        if not (entry := whole_entry.match(text, at, end)):
            break
        at = entry.end()
    return dashes


@cache
def _entry_at(column: int, *, is_item: bool) -> re.Pattern[str]:
    """From the start of one to that of the next. A list can stand flush with its key."""
    deeper = " " if is_item else r"(?: |-(?=\s))"
    return re.compile(rf".*+(?:\n(?: {{{column}}}{deeper}| *+(?=#|\r?\n)).*+)*+\n {{{column}}}")
