"""HCL text to a tree of bodies and expressions, through tree-sitter."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise

import tree_sitter_hcl
from tree_sitter import Language, Node, Parser

from migrations.documents.hcl.expressions import Body, Element, Labelled, Repeated
from migrations.documents.hcl.parse_expression import ExpressionParser, parts_of
from migrations.documents.hcl.scan import TOO_DEEP, marks
from migrations.documents.values import KeyPath
from migrations.documents.yaml.parse import MAX_DEPTH, ParseError

_LANGUAGE = Language(tree_sitter_hcl.language())
_NOT_ASCII = re.compile(r"[^\x01-\x7f]")

_Named = tuple[tuple[str, ...], Node]
"""An attribute with its name, or a block with its type and labels."""


@lru_cache(maxsize=256)
def body_of(text: str) -> Body:
    """Do not change it. Raises ParseError."""
    root = Parser(_LANGUAGE).parse(_for_tree_sitter(text)).root_node
    if root.has_error:
        raise _fault(text, root)
    content = parts_of(root)
    if content and content[0].type != "body":
        raise ParseError.at(text, content[0].start_byte, "this is JSON, which belongs in a .json")
    body = _BodyParser(text).body(content, ())
    body.end = body.entry_end = len(text)
    return body


def _for_tree_sitter(text: str) -> bytes:
    """With one byte for each character, so that its offsets are those of the text."""
    for _ in marks(text):
        pass
    plain = _NOT_ASCII.sub(lambda match: "z" if match[0].isalnum() else "@", text)
    # The grammar takes `$$${` for an interpolation, and needs a line end after a heredoc.
    return (plain.replace("$${", "@@@").replace("%%{", "@@@") + "\n").encode()


def _fault(text: str, node: Node) -> ParseError:
    while inner := next((each for each in node.children if each.has_error), None):
        node = inner
    if node.is_missing:
        return ParseError.at(text, min(node.start_byte, len(text)), "something is missing here")
    whole = ("body", "attribute", "block", "comment")
    blamed = next((each for each in node.children if each.type not in whole), node)
    cause = "this is not valid HCL. `tofu fmt` or `terraform fmt` can say more"
    return ParseError.at(text, min(blamed.start_byte, len(text)), cause)


class _BodyParser:
    def __init__(self, text: str) -> None:
        self.text, self.expressions = text, ExpressionParser(text)

    def body(self, nodes: Sequence[Node], path: KeyPath) -> Body:
        items = [item for each in nodes if each.type == "body" for item in parts_of(each)]
        for before, after in pairwise(items):
            if "\n" not in self.text[before.end_byte : after.start_byte]:
                raise self._error(after, "each attribute or block needs a line of its own")
        entries = self._entries([(tuple(self._names(each)), each) for each in items], 0, path)
        return Body(entries, value={key: each.value for key, each in entries.items()}, path=path)

    def _names(self, item: Node) -> Iterator[str]:
        for each in parts_of(item):
            if each.type == "identifier":
                yield self.text[each.start_byte : each.end_byte]
            elif each.type == "string_lit":
                yield self.expressions.string(each, 0).value

    def _entries(self, items: list[_Named], level: int, path: KeyPath) -> dict[str, Element]:
        if items and len(path) >= MAX_DEPTH:
            raise self._error(items[0][1], TOO_DEEP)
        by_name: dict[str, list[_Named]] = {}
        for item in items:
            by_name.setdefault(item[0][level], []).append(item)
        return {key: self._entry(own, level + 1, (*path, key)) for key, own in by_name.items()}

    def _entry(self, items: list[_Named], level: int, path: KeyPath) -> Element:
        names, first = items[0]
        for others, node in items[1:]:
            if "attribute" in (first.type, node.type):
                raise self._error(node, "this name is set a second time")
            if (len(others) == level) != (len(names) == level):
                raise self._error(node, "an earlier block of this type has more or fewer labels")
        if first.type == "attribute":
            name, equals, value = parts_of(first)
            return self.expressions.entry(name, equals, value, path, len(path))
        found: Element
        if len(names) > level:
            entries = self._entries(items, level, path)
            found = Labelled(entries, value={key: each.value for key, each in entries.items()})
        elif len(items) > 1:
            blocks = [self._block(each, (*path, n)) for n, each in enumerate(items)]
            found = Repeated(blocks, value=[each.value for each in blocks])
        else:
            return self._block(items[0], path)
        found.path, found.start, found.entry_start = path, first.start_byte, first.start_byte
        return found

    def _block(self, item: _Named, path: KeyPath) -> Body:
        names, node = item
        parts = parts_of(node)
        body = self.body(parts, path)
        body.labels, body.entry_start, body.key_end = names[1:], node.start_byte, parts[0].end_byte
        body.start, body.end = parts[len(names)].start_byte, node.end_byte
        body.entry_end = body.end
        return body

    def _error(self, node: Node, cause: str) -> ParseError:
        return ParseError.at(self.text, node.start_byte, cause)
