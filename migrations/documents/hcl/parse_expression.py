"""tree-sitter's nodes for one expression to ours."""

import math
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from migrations.documents.hcl import strings
from migrations.documents.hcl.expressions import (
    Call,
    Conditional,
    Constant,
    Expression,
    Lookup,
    Object,
    Operator,
    Other,
    Template,
    Tuple,
    Variable,
)
from migrations.documents.hcl.scan import TOO_DEEP
from migrations.documents.values import KeyPath
from migrations.documents.yaml.parse import MAX_DEPTH, ParseError

_WRAPPERS = ("literal_value", "template_expr", "collection_value", "operation")
_STRINGS = ("string_lit", "quoted_template", "heredoc_template")
_STEPS = ("get_attr", "index", "splat")
_WORDS = {"true": True, "false": False, "null": None}
_LONGEST_NUMBER = 100


def parts_of(node: Node) -> list[Node]:
    return [each for each in node.children if each.type != "comment"]


class ExpressionParser:
    """`path` is None where nothing has one. `depth` counts the levels round an expression."""

    def __init__(self, text: str) -> None:
        self.text = text

    def entry(
        self, key: Node, equals: Node, value: Node, path: KeyPath | None, depth: int
    ) -> Expression:
        between = self.text[equals.end_byte : value.start_byte]
        if "\n" in between and "/*" not in between:
            raise ParseError.at(self.text, equals.start_byte, "there is no value on this line")
        found = self.expression(value, path, depth)
        found.entry_start, found.key_end = key.start_byte, key.end_byte
        return found

    def expression(self, node: Node, path: KeyPath | None, depth: int) -> Expression:
        found = self._term(parts_of(node), path, depth + 1)
        found.entry_start = found.key_end = node.start_byte
        found.entry_end = node.end_byte
        return found

    def _term(self, nodes: Sequence[Node], path: KeyPath | None, depth: int) -> Expression:
        """The grammar puts parentheses and steps beside what they belong to."""
        start, end = nodes[0].start_byte, nodes[-1].end_byte
        if depth > MAX_DEPTH + 1:
            raise ParseError.at(self.text, start, TOO_DEEP)
        if steps := [each for each in nodes if each.type in _STEPS]:
            found = self._stepped(self._term(nodes[: -len(steps)], None, depth), steps, depth)
        elif nodes[0].type == "(":
            return self.expression(nodes[1], path, depth)
        else:
            found = self._single(nodes[0], path, depth)
        if found.value is None and not isinstance(found, Constant):
            source = self.text[start:end].replace("\r\n", "\n")
            found.value = "${" + source + ("\n}" if "<<" in source and "\n" in source else "}")
        found.path, found.start, found.end = path, start, end
        return found

    def _stepped(self, of: Expression, nodes: Sequence[Node], depth: int) -> Expression:
        if isinstance(of, Operator) or any(each.type == "splat" for each in nodes):
            return Other([of, *(e for each in nodes for e in self._inside(each, depth))])
        steps = [self._step(each, depth) for each in nodes]
        if isinstance(of, Variable):
            return Variable(of.name, [*of.steps, *steps])
        return Lookup(of, steps)

    def _step(self, node: Node, depth: int) -> str | int | Expression:
        if node.type == "get_attr":
            return self._source(parts_of(node)[-1])
        index = next(self._inside(node, depth), None)
        if index is None:
            return int(self._source(node).rpartition(".")[2][-_LONGEST_NUMBER:])
        is_plain = isinstance(index, Constant) and type(index.literal) in (str, int)
        return index.literal if isinstance(index, Constant) and is_plain else index

    def _single(self, node: Node, path: KeyPath | None, depth: int) -> Expression:
        while node.type in _WRAPPERS:
            node = parts_of(node)[0]
        match node.type:
            case kind if kind in _STRINGS:
                return self.string(node, depth)
            case "numeric_lit":
                return _number(self._source(node))
            case "bool_lit" | "null_lit":
                return Constant(word := _WORDS[self._source(node)], value=word)
            case "variable_expr":
                return Variable(self._source(node))
            case "tuple":
                items = self._items(node, path, depth)
                return Tuple(items, value=[each.value for each in items])
            case "object":
                return self._object(node, path, depth)
            case "function_call":
                return self._call(node, path, depth)
            case "conditional":
                return Conditional(*self._items(node, None, depth))
            case "unary_operation" | "binary_operation":
                return self._operator(node, depth)
        return Other(list(self._inside(node, depth)))

    def _items(self, node: Node, path: KeyPath | None, depth: int) -> list[Expression]:
        own = enumerate(each for each in node.children if each.type == "expression")
        return [self.expression(each, path and (*path, n), depth) for n, each in own]

    def _inside(self, node: Node, depth: int) -> Iterator[Expression]:
        waiting = node.children[::-1]
        while waiting:
            if (each := waiting.pop()).type == "expression":
                yield self.expression(each, None, depth)
            else:
                waiting += each.children[::-1]

    def _object(self, node: Node, path: KeyPath | None, depth: int) -> Object:
        entries, keys = {}, {}
        for each in (each for each in node.children if each.type == "object_elem"):
            written, equals, value = parts_of(each)
            key, source = self.expression(written, None, depth), self._source(written)
            if source.replace("-", "_").isidentifier():
                key = Constant(source, value=source, start=key.start, end=key.end)
            name = key.value if isinstance(key.value, str) else source
            if isinstance(key, Call):
                name = "${" + source + "}"
            keys[name] = key
            entries[name] = self.entry(written, equals, value, path and (*path, name), depth)
        return Object(entries, keys, value={name: each.value for name, each in entries.items()})

    def _call(self, node: Node, path: KeyPath | None, depth: int) -> Expression:
        name, *parts = parts_of(node)
        key = "${" + self._source(name) + "()}"
        arguments: list[Expression] = []
        for each in (each for each in parts if each.type == "function_arguments"):
            if parts_of(each)[-1].type == "ellipsis":
                return Other(self._items(each, None, depth))
            arguments = self._items(each, path and (*path, key), depth)
        return Call(self._source(name), arguments, value={key: [e.value for e in arguments]})

    def _operator(self, node: Node, depth: int) -> Expression:
        sign, left, right = _sides(node)
        sides = [right]
        # A long chain is as deep in the grammar as it is long, and is not nested for a reader.
        while len(left) == 1 and left[0].type == "operation":
            inner_sign, inner_left, right = _sides(parts_of(left[0])[0])
            if inner_sign != sign or not inner_left:
                break
            left = inner_left
            sides.append(right)
        operands = [self._term(each, None, depth + 1) for each in [left, *sides[::-1]] if each]
        if not left and sign == "-" and type(operands[0].value) in (int, float):
            return Constant(-operands[0].value, value=-operands[0].value)
        return Operator(sign, operands)

    def string(self, node: Node, depth: int) -> Expression:
        source = self._source(node)
        try:
            found = strings.of_quoted(source) if source[0] == '"' else strings.of_heredoc(source)[0]
        except ValueError:
            cause = "this string has an escape that HCL does not have"
            raise ParseError.at(self.text, node.start_byte, cause) from None
        value, inner = "".join(found), list(self._inside(node, depth))
        if len(found) == 1:
            return Constant(strings.unescaped(value), value=value)
        is_plain = all(each[0] == "$" and "~" not in (each[2], each[-2]) for each in found[1::2])
        if not is_plain or len(inner) != len(found) // 2:
            return Other(inner, value=value)
        parts = [inner[n // 2] if n % 2 else strings.unescaped(e) for n, e in enumerate(found)]
        return Template([each for each in parts if each != ""], value=value)

    def _source(self, node: Node) -> str:
        return self.text[node.start_byte : node.end_byte]


def _sides(operation: Node) -> tuple[str, list[Node], list[Node]]:
    parts = parts_of(operation)
    at = next(n for n, each in enumerate(parts) if not each.is_named and each.type not in "()")
    return parts[at].type, parts[:at], parts[at + 1 :]


def _number(source: str) -> Expression:
    if "x" in source or len(source) > _LONGEST_NUMBER or math.isinf(float(source)):
        return Other()
    number = int(source) if source.isdecimal() else float(source)
    return Constant(number, value=number)
