"""An INI inventory to its value and the places of its entries."""

import ast
import json
import re
import shlex
import warnings

from msgspec import Struct

from migrations.documents.values import Json, KeyPath
from migrations.documents.yaml.parse import MAX_DEPTH, ParseError, line_at

_LINE = re.compile(r"[^\s#;][^\r\n]*|[#;][^\r\n]*")
_SECTION = re.compile(r"\[([^:\]\s]+)(?::(\w+))?\]\s*(?:#.*)?")
_GROUP = re.compile(r"([^:\]\s]+)\s*(?:#.*)?")
_WORD = re.compile(r"""(?:[^ \t"'\\#]++|\\.|'[^']*+'|"(?:[^"\\]++|\\.)*+")++|[^ \t]""")


class IniEntry(Struct, frozen=True):
    start: int
    end: int
    value_start: int | None = None
    """Of a variable."""


class IniOutline:
    """Raises ParseError."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.value: Json = {}
        self.entries: dict[KeyPath, list[IniEntry]] = {}
        """Each place at which a section, host, child or variable is written."""
        section: tuple[str, str] = ("ungrouped", "hosts")
        for match in _LINE.finditer(text):
            line, start = match[0].rstrip(), match.start()
            if line[0] in "#;":
                continue
            whole = IniEntry(start, start + len(line))
            if header := _SECTION.fullmatch(line):
                section = header[1], header[2] or "hosts"
                if section[1] not in ("hosts", "vars", "children"):
                    raise ParseError.at(text, start, "a section ends in :vars or :children")
                self._put(section, whole)
            elif line[0] == "[" and line[-1] == "]":
                raise ParseError.at(text, start, "this is not a valid name for a section")
            elif section[1] == "hosts":
                self._host(section, whole)
            elif section[1] == "vars":
                self._variable(section, whole)
            elif child := _GROUP.fullmatch(line):
                self._put((*section, child[1]), whole)
            else:
                raise ParseError.at(text, start, "this line has to be the name of a group")

    def _put(self, path: KeyPath, entry: IniEntry, value: Json = None) -> None:
        holder = self.value
        for part in path[:-1]:
            holder = holder.setdefault(part, {})
        holder[path[-1]] = holder.get(path[-1], {}) if entry.value_start is None else value
        self.entries.setdefault(path, []).append(entry)

    def _host(self, section: KeyPath, line: IniEntry) -> None:
        host, end = None, line.end
        for word in _WORD.finditer(self.text, line.start, line.end):
            if word[0] == "#":
                break
            if word[0] in "\"'\\":
                raise ParseError.at(self.text, word.start(), "this quote is never closed")
            plain, end = "".join(shlex.split(word[0])), word.end()
            key, equals, value = plain.partition("=")
            if host is None:
                host = (*section, plain)
            elif not equals:
                raise ParseError.at(self.text, word.start(), "a host's variable is key=value")
            else:
                entry = IniEntry(word.start(), end, word.start() + word[0].index("=") + 1)
                self._put((*host, key), entry, self._typed(value, entry))
        self._put(host or section, IniEntry(line.start, end))

    def _variable(self, section: KeyPath, line: IniEntry) -> None:
        key, equals, value = self.text[line.start : line.end].partition("=")
        if not equals:
            raise ParseError.at(self.text, line.start, "a group's variable is key=value")
        entry = IniEntry(line.start, line.end, line.end - len(value.lstrip()))
        self._put((*section, key.strip()), entry, self._typed(value.lstrip(), entry))

    def _typed(self, written: str, entry: IniEntry) -> Json:
        depth = 0
        for bracket in re.findall(r"[][(){}]", written):
            if (depth := depth + (1 if bracket in "[({" else -1)) > MAX_DEPTH:
                cause = f"nested more than {MAX_DEPTH} levels deep"
                raise ParseError.at(self.text, entry.start, cause)
        return typed(written)

    def line(self, path: KeyPath) -> int:
        for length in range(len(path), 0, -1):
            if own := self.entries.get(path[:length]):
                return line_at(self.text, own[0 if own[0].value_start is None else -1].start)
        below = (own[0].start for at, own in self.entries.items() if at[:1] == path[:1])
        return line_at(self.text, next(below, 0))

    def line_in(self, path: KeyPath, inner_line: int) -> int:
        return self.line(path)


def typed(written: str) -> Json:
    """What JSON has no type for stays text."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return json.loads(json.dumps(ast.literal_eval(written), allow_nan=False))
    except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
        return written
