"""One JSON Patch operation as the smallest change to HCL text."""

import re
from collections.abc import Sequence

from migrations.documents.hcl import strings
from migrations.documents.hcl.expressions import Body, Element, Expression, Object, Tuple
from migrations.documents.hcl.parse import body_of
from migrations.documents.hcl.spelling import INDENT, body_entry, expression, is_name, key_text
from migrations.documents.values import Json, KeyPath, Operation, parts
from migrations.documents.yaml.layout import newline_of

_LINE_END = re.compile(r"[ \t]*+(,?)[ \t]*+(?:(?:#|//)[^\r\n]*+|/\*.*?\*/[ \t]*+)?(?:\r?\n|\Z)")
_COMMA = re.compile(r"[ \t]*+,[ \t]*+")
_SPACES = re.compile(r"[ \t]*+")


def spliced(text: str, operation: Operation) -> str:
    """The text as it was if the operation has no form in HCL, which then fails the proof."""
    writer, path = _Writer(text), parts(operation["path"])
    match operation["op"]:
        case "replace":
            return writer.replaced(path, operation["value"])
        case "add":
            return writer.added(path, operation["value"])
        case "remove":
            return writer.removed(path)
        case "move":
            return writer.moved(parts(operation["from"]), path)
    return text


class _Writer:
    def __init__(self, text: str) -> None:
        self.text, self.root, self.newline = text, body_of(text), newline_of(text)

    def _put(self, start: int, end: int, new: str = "") -> str:
        return self.text[:start] + new.replace("\n", self.newline) + self.text[end:]

    def _line_start(self, at: int) -> int:
        return self.text.rfind("\n", 0, at) + 1

    def _indent(self, at: int) -> str:
        line = self.text[self._line_start(at) : at]
        return line[: len(line) - len(line.lstrip(" \t"))]

    def _starts_line(self, node: Element) -> bool:
        return not self.text[self._line_start(node.entry_start) : node.entry_start].strip()

    def _own_lines(self, node: Element) -> re.Match[str] | None:
        """The rest of its last line, if it shares no line with anything else."""
        return _LINE_END.match(self.text, node.entry_end) if self._starts_line(node) else None

    def replaced(self, path: KeyPath, value: Json) -> str:
        node = self.root.at(path)
        if isinstance(node, Body):
            new = body_entry(path, value, self._indent(node.entry_start))
            return self._put(node.entry_start, node.entry_end, new)
        if not isinstance(node, Expression):
            return self.text
        old = self.text[node.start : node.end]
        if old.startswith("<<") and isinstance(value, str) and value[-1:] in ("", "\n"):
            lines = strings.indented(value, strings.of_heredoc(old)[1])
            return self._put(node.start + old.index("\n") + 1, self._line_start(node.end), lines)
        is_spread = "\n" in old and not old.startswith("<<")
        indent = self._indent(node.start) if is_spread and self._own_lines(node) else None
        return self._put(node.start, node.end, expression(value, indent))

    def moved(self, source: KeyPath, path: KeyPath) -> str:
        node, holder, key = self.root.at(source), self.root.at(source[:-1]), str(path[-1])
        if node is None:
            return self.text
        if source[:-1] != path[:-1] or not isinstance(holder, Body | Object):
            return _Writer(self.removed(source)).added(path, node.value)
        is_quoted = self.text[node.entry_start] == '"' and is_name(key)
        return self._put(node.entry_start, node.key_end, f'"{key}"' if is_quoted else key_text(key))

    def removed(self, path: KeyPath) -> str:
        node, holder = self.root.at(path), self.root.at(path[:-1])
        if node is None or not isinstance(holder, Body | Object | Tuple):
            return self.text
        if rest := self._own_lines(node):
            return self._put(self._line_start(node.entry_start), rest.end())
        entries, start, end = _entries(holder), node.entry_start, node.entry_end
        if len(entries) == 1:
            return self._put(holder.start + 1, holder.end - 1)
        index = entries.index(node)
        if (comma := _COMMA.match(self.text, end)) and not _LINE_END.match(self.text, end):
            is_last = index == len(entries) - 1
            return (
                self._put(entries[index - 1].entry_end, end)
                if is_last
                else self._put(start, comma.end())
            )
        if index and "\n" not in self.text[entries[index - 1].entry_end : start]:
            return self._put(entries[index - 1].entry_end, end)
        rest = _COMMA.match(self.text, end) or _SPACES.match(self.text, end)
        return self._put(len(self.text[:start].rstrip(" \t")), rest.end() if rest else end)

    def added(self, path: KeyPath, value: Json) -> str:
        holder, key = self.root.at(path[:-1]), str(path[-1])
        if isinstance(holder, Body):
            return self._added_to_body(holder, path, value) if is_name(key) else self.text
        if not isinstance(holder, Object | Tuple):
            return self.text
        entries, is_list = _entries(holder), isinstance(holder, Tuple)
        index = int(key) if is_list and key != "-" else len(entries)
        lead = "" if is_list else f"{key_text(key)} = "
        if not entries:
            return self._first(holder, lead, value)
        near = entries[min(index, len(entries) - 1)]
        if not (rest := self._own_lines(near)):
            new = lead + expression(value, None)
            if index < len(entries):
                return self._put(near.entry_start, near.entry_start, f"{new}, ")
            return self._put(near.entry_end, near.entry_end, f", {new}")
        indent = self._indent(near.entry_start)
        line = indent + lead + expression(value, indent)
        if index < len(entries):
            start = self._line_start(near.entry_start)
            return self._put(start, start, f"{line},\n")
        text, comma = (
            self._put(rest.end(), rest.end(), f"{line}{rest[1]}\n"),
            is_list and not rest[1],
        )
        return text[: near.entry_end] + "," * comma + text[near.entry_end :]

    def _first(self, holder: Element, lead: str, value: Json) -> str:
        close = holder.end - 1
        if (start := self._line_start(close)) > holder.start:
            indent = self._indent(close) + INDENT
            return self._put(start, start, f"{indent}{lead}{expression(value, indent)}\n")
        new = lead + expression(value, None)
        return self._put(holder.start + 1, close, f" {new} " if lead else new)

    def _added_to_body(self, body: Body, path: KeyPath, value: Json) -> str:
        entries, close = _entries(body), body.end - 1
        outer = self._indent(body.entry_start)
        if body is not self.root and self._line_start(close) <= body.start:  # all on one line
            inner = outer + INDENT
            old = self.text[body.start + 1 : close].strip()
            lines = (f"{inner}{each}\n" for each in (old, body_entry(path, value, inner)) if each)
            return self._put(body.start + 1, close, f"\n{''.join(lines)}{outer}")
        indent = "" if body is self.root else outer + INDENT
        indent = self._indent(entries[0].entry_start) if entries else indent
        new = body_entry(path, value, indent)
        attributes = [each for each in entries if isinstance(each, Expression)]
        rest = self._own_lines(attributes[-1]) if attributes and "\n" not in new else None
        at = rest.end() if rest else body.end if body is self.root else self._line_start(close)
        is_open = self.text[:at][-1:] not in ("", "\n")
        return self._put(at, at, "\n" * is_open + f"{indent}{new}\n")


def _entries(holder: Body | Object | Tuple) -> Sequence[Element]:
    own = holder.items if isinstance(holder, Tuple) else holder.entries.values()
    return sorted(own, key=lambda each: each.entry_start)
