"""The line of an entry in a skimmed document: by indentation where that tells, else by parsing."""

import re
from functools import cache

from migrations.documents.parse import ParseError, line_at, parsed_once
from migrations.documents.skim import Skimmed
from migrations.documents.values import KeyPath

_BLANK_LINES = r"(?: *(?:#.*)?\r?\n)*+"
_KEY = re.compile(r"""["']?([\w./$-]++)["']?:(?=\s|\Z)""")
_FIRST_ENTRY = re.compile(rf"{_BLANK_LINES}(?:---(?=\s){_BLANK_LINES})?( *)(?=-\s|{_KEY.pattern})")
_UNDER_KEY = re.compile(rf" *(?:#.*)?\r?\n{_BLANK_LINES}( *)")
_DASH = re.compile(r"- ++(?=[^\s#])")
_ONE_LINE_FLOW = re.compile(r""" +(?:\[[^\[\]\n#]*\]|\{[^{}\n#]*\})\r?\n""")


def line_of(text: str, document: Skimmed, path: KeyPath) -> int:
    """The line of the entry at `path`, or of the deepest one on the way to it."""
    is_repeated = document.repeated and any(path[: len(key)] == key for key, _ in document.repeated)
    offset = None if is_repeated else _by_indentation(text, document, path)
    if offset is not None:
        return document.line + text.count("\n", document.start, offset)
    own = text[document.start : document.end]
    try:
        return document.line - 1 + line_at(own, parsed_once(own)[0].root.find(path).start)
    except (ParseError, IndexError):  # the two parsers differ, and the document's line has to do
        return document.line


def _by_indentation(text: str, document: Skimmed, path: KeyPath) -> int | None:
    """The offset of the entry. None where the text is not in the usual block style."""
    value, end = document.value, document.end
    # Most documents are mappings that start in the first column, and their keys are easily found.
    if (
        path
        and type(value) is dict
        and path[0] in value
        and (at := _top_key(text, document, path[0])) >= 0
    ):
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
    return text.find(f"\n{name}:", document.start, document.end) + 1 or -1


def _key(text: str, at: int, end: int, column: int, name: str | int) -> re.Match[str] | None:
    whole_entry = _entry_at(column, is_item=False)
    while (key := _KEY.match(text, at, end)) and key[1] != name:
        if not (entry := whole_entry.match(text, at, end)):
            return None
        at = entry.end()
    return key


def _item(text: str, at: int, end: int, column: int, index: str | int) -> re.Match[str] | None:
    whole_entry = _entry_at(column, is_item=True)
    for _ in range(int(index)):
        if not (entry := _DASH.match(text, at, end) and whole_entry.match(text, at, end)):
            return None
        at = entry.end()
    return _DASH.match(text, at, end)


@cache
def _entry_at(column: int, *, is_item: bool) -> re.Pattern[str]:
    """From the start of one to that of the next. A list can stand flush with its key."""
    deeper = " " if is_item else r"(?: |-(?=\s))"
    return re.compile(rf".*+(?:\n(?: {{{column}}}{deeper}| *+(?=#|\r?\n)).*+)*+\n {{{column}}}")
