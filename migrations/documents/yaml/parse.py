"""Text to documents, through libyaml: the parser that Go's is a port of."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, Self

from _ruamel_yaml import CParser
from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError

from migrations.documents.values import Json, copied
from migrations.documents.yaml.nodes import Document, Entry, Node, Shape
from migrations.documents.yaml.scalars import as_text, resolve

MAX_DEPTH = 128
MAX_ALIASED_VALUES = 1_000_000

_TYPED_TAGS = {f"tag:yaml.org,2002:{name}" for name in ("int", "float", "bool", "null")}
# The libyaml in ruamel.yaml is older than Go's port, and refuses `[http://host]` and JSON's `\/`.
_TOO_NEW_FOR_LIBYAML = ("found unexpected ':'", "found unknown escape character")
_BLOCK_HEADER = re.compile(r"(?:[&!]\S*\s+)*([|>][-+0-9]*)[^\r\n]*")
_COLON = re.compile(r"\s*:")
_LINE = re.compile(r"\r?\n[^\r\n]*")


class ParseError(Exception):
    """Names the place and the cause. It never quotes the text, which may hold a secret."""

    def __init__(self, line: int, column: int, cause: str) -> None:
        super().__init__(f"line {line}, column {column}: {cause}")
        self.line, self.column, self.cause = line, column, cause

    def __reduce__(self) -> tuple[type[Self], tuple[int, int, str]]:
        return type(self), (self.line, self.column, self.cause)

    @classmethod
    def at(cls, text: str, offset: int, cause: str) -> Self:
        return cls(line_at(text, offset), offset - text.rfind("\n", 0, offset), cause)


def line_at(text: str, offset: int) -> int:
    return text.count("\n", 0, offset) + 1


def parse(text: str) -> list[Document]:
    """The non-empty documents of a YAML or JSON text."""
    try:
        return [doc for doc in _compose(text) if doc.value is not None]
    except MarkedYAMLError as error:
        offset = error.problem_mark.index
        raise ParseError.at(text, offset, f"{error.problem}{_likely_cause(text, offset)}") from None
    except ReaderError as error:
        before = text.encode()[: error.position].decode(errors="ignore")
        raise ParseError.at(text, len(before), error.reason) from None


def _likely_cause(text: str, offset: int) -> str:
    start = text.rfind("\n", 0, max(0, text.rfind("\n", 0, offset))) + 1
    if text.startswith("\t", offset):
        return " (YAML does not indent with tabs)"
    if text.startswith("```", offset):
        return " (a Markdown fence)"
    return " (there is a no-break space near it)" if "\xa0" in text[start : offset + 2] else ""


def _compose(text: str) -> list[Document]:
    try:
        return _Composer(text, CParser(text).get_event).documents()
    except MarkedYAMLError as error:
        if error.problem not in _TOO_NEW_FOR_LIBYAML:
            raise
    stream = _events_by_python(text)
    return _Composer(text, lambda: next(stream, None)).documents()


def _events_by_python(text: str) -> Iterator[Any]:
    for event in YAML(typ="safe", pure=True).parse(text):
        if re.search("[\ud800-\udfff]", getattr(event, "value", "")):  # libyaml refuses it too
            raise ParseError.at(text, event.start_mark.index, "an escape is not valid Unicode")
        yield event


@lru_cache(maxsize=2)
def parsed_once(text: str) -> list[Document]:
    """An edit's result is parsed to prove it, and again for the next edit. Do not change it."""
    return parse(text)


def load(text: str) -> list[Json]:
    return [document.value for document in parse(text)]


def block_header(text: str, node: Node) -> re.Match[str]:
    """The first line of a `|` or `>` scalar. Group 1 holds its indicators."""
    match = _BLOCK_HEADER.search(text, node.start)
    assert match
    return match


def literal_lines(value: str, indicators: str) -> list[str]:
    """The lines of a `|` scalar's value that belong to its span."""
    content = value.removesuffix("\n") if "+" in indicators else value.rstrip("\n")
    return content.split("\n") if value else []


class _Composer:
    def __init__(self, text: str, next_event: Callable[[], Any]) -> None:
        self.text = text
        self.next_event = next_event
        self.anchors: dict[str, Node] = {}
        self.aliased_values = 0
        self.weights: dict[int, int] = {}

    def documents(self) -> list[Document]:
        found = []
        while event := self.next_event():
            if type(event) is events.DocumentStartEvent:
                self.anchors = {}
                found.append(Document(event.start_mark.index, self.node(self.next_event(), 0)))
        return found

    def node(self, event: Any, depth: int) -> Node:
        kind, start, end = type(event), event.start_mark.index, event.end_mark.index
        if kind is events.AliasEvent:
            return self.alias(event.anchor, start, end)
        if kind is events.ScalarEvent:
            typed = event.tag in _TYPED_TAGS if event.tag else not event.style
            value = resolve(event.value) if typed else event.value
            node = Node(Shape.SCALAR, start, end, value, event.style or "")
            if event.style in ("|", ">"):
                node.end = self.block_scalar_end(node)
        elif depth >= MAX_DEPTH:
            raise ParseError.at(self.text, start, f"nested more than {MAX_DEPTH} levels deep")
        else:
            shape = Shape.MAPPING if kind is events.MappingStartEvent else Shape.SEQUENCE
            node = Node(shape, start, end, flow=bool(event.flow_style))
            self.fill(node, depth + 1)
        if event.anchor:
            node.anchor = event.anchor
            self.anchors[event.anchor] = node
        return node

    def fill(self, node: Node, depth: int) -> None:
        is_mapping = node.shape is Shape.MAPPING
        closing = events.MappingEndEvent if is_mapping else events.SequenceEndEvent
        node.value = {} if is_mapping else []
        while type(event := self.next_event()) is not closing:
            if is_mapping:
                key = self.node(event, depth)
                entry = Entry(key, self.key_name(key), self.node(self.next_event(), depth))
                if entry.node.start == entry.node.end:  # the parsers differ on where nothing is
                    colon = _COLON.match(self.text, key.end)
                    entry.node.start = entry.node.end = colon.end() if colon else key.end
                if entry.is_merge:
                    node.value.update(self.merged(entry.node))
                else:
                    node.value[entry.name] = entry.node.value
            else:
                entry = Entry(None, str(len(node.entries)), self.node(event, depth))
                node.value.append(entry.node.value)
            node.entries.append(entry)
            node.size += entry.node.size
        bracketed = node.flow and event.end_mark.index > event.start_mark.index
        node.end = event.end_mark.index if bracketed else node.entries[-1].node.end

    def key_name(self, key: Node) -> str:
        if isinstance(key.value, dict | list):
            cause = "a mapping is used as a key, as happens with an unquoted {{ placeholder }}"
            raise ParseError.at(self.text, key.start, cause)
        return as_text(key.value)

    def merged(self, node: Node) -> Json:
        if not merge_sources(node.value) and node.value != []:
            raise ParseError.at(self.text, node.start, "<< takes a mapping or a list of mappings")
        return merged_value(node.value)

    def alias(self, name: str, start: int, end: int) -> Node:
        if name not in self.anchors:
            raise ParseError.at(self.text, start, "this alias has no anchor before it")
        target = self.anchors[name]
        if id(target) not in self.weights:
            self.weights[id(target)] = _weight(target.value)
        self.aliased_values += self.weights[id(target)]
        if self.aliased_values > MAX_ALIASED_VALUES:
            cause = f"aliases expand to more than {MAX_ALIASED_VALUES:,} values"
            raise ParseError.at(self.text, start, cause)
        return Node(Shape.ALIAS, start, end, copied(target.value), anchor=name, size=target.size)

    def block_scalar_end(self, node: Node) -> int:
        """libyaml counts the blank lines after a block scalar as part of it."""
        header = block_header(self.text, node)
        ends = [line.end() for line in _LINE.finditer(self.text, header.end(), node.end)]
        if node.style == "|":
            count = len(literal_lines(node.value, header[1]))
            return [header.end(), *ends][min(count, len(ends))]
        filled = node.start + len(self.text[node.start : node.end].rstrip())
        return next(end for end in [header.end(), *ends] if end >= filled)


def _weight(value: Json) -> int:
    """Its count of values, in which a long string counts as many."""
    if isinstance(value, dict):
        return 1 + sum(len(key) // 64 + _weight(item) for key, item in value.items())
    if isinstance(value, list):
        return 1 + sum(map(_weight, value))
    return 1 + len(value) // 64 if isinstance(value, str) else 1


def merge_sources(value: Json) -> list[Json]:
    """The mappings that a `<<` with this value brings in. Earlier ones win."""
    sources = value if isinstance(value, list) else [value]
    return sources if all(isinstance(source, dict) for source in sources) else []


def merged_value(value: Json) -> dict[str, Json]:
    return {key: item for source in reversed(merge_sources(value)) for key, item in source.items()}
