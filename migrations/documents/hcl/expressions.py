"""The parsed form of HCL: bodies and expressions, each with its value and its span of text."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from migrations.documents.values import Json, KeyPath


class Element(Struct, kw_only=True, eq=False):
    """Only the parser writes to it."""

    value: Json = None
    """Its JSON form."""
    path: KeyPath | None = None
    """In the file's document. None inside an expression that is one `${...}` text there."""
    start: int = 0
    end: int = 0
    entry_start: int = 0
    """Where its attribute, block or item starts: at the key, if it has one."""
    entry_end: int = 0
    """Past any parentheses round it."""
    key_end: int = 0

    @property
    def children(self) -> "Sequence[Element]":
        return ()

    def walk(self) -> "Iterator[Element]":
        yield self
        for each in self.children:
            yield from each.walk()

    def at(self, path: KeyPath) -> "Element | None":
        """The path of a call's list of arguments gives the call."""
        node, rest = self.nearest(path)
        return None if rest else node

    def nearest(self, path: KeyPath) -> "tuple[Element, KeyPath]":
        """The deepest node on the way, and the part of the path that is left."""
        if path and (child := self._child(str(path[0]))) is not None:
            return child.nearest(path[1:])
        return self, path

    def _child(self, key: str) -> "Element | None":
        return None


def _item(items: Sequence[Element], key: str) -> Element | None:
    return items[int(key)] if key.isdecimal() and int(key) < len(items) else None


class Expression(Element, eq=False):
    pass


class Constant(Expression, eq=False):
    """A number, a bool, null, or a string or heredoc without interpolations."""

    literal: Json
    """As Terraform gets it, where `value` has `$${` for `${`."""


class Template(Expression, eq=False):
    parts: Sequence[str | Expression]
    """Literal texts and interpolations. One with `%{ if }`, `%{ for }` or `~` is an `Other`."""

    @property
    def children(self) -> Sequence[Element]:
        return [each for each in self.parts if isinstance(each, Expression)]


class Variable(Expression, eq=False):
    """`var.pools["a"][count.index]` has the name `var` and three steps."""

    name: str
    steps: Sequence[str | int | Expression] = ()
    """An attribute, or an index. Only an index that is computed is an Expression."""

    @property
    def children(self) -> Sequence[Element]:
        return [each for each in self.steps if isinstance(each, Expression)]


class Lookup(Expression, eq=False):
    """Steps into anything but a variable, as in `yamldecode(x).version`."""

    of: Expression
    steps: Sequence[str | int | Expression]

    @property
    def children(self) -> Sequence[Element]:
        return [self.of, *(each for each in self.steps if isinstance(each, Expression))]


class Call(Expression, eq=False):
    name: str
    arguments: Sequence[Expression]

    @property
    def children(self) -> Sequence[Element]:
        return self.arguments

    def nearest(self, path: KeyPath) -> tuple[Element, KeyPath]:
        return super().nearest(path[1:]) if path and path[0] in self.value else (self, path)

    def _child(self, key: str) -> Element | None:
        return _item(self.arguments, key)


class Object(Expression, eq=False):
    entries: Mapping[str, Expression]
    """By their keys in the JSON form. The last of a repeated key wins."""
    keys: Mapping[str, Expression]
    """The expression of each key. A bare word is a Constant."""

    @property
    def children(self) -> Sequence[Element]:
        return [*self.keys.values(), *self.entries.values()]

    def _child(self, key: str) -> Element | None:
        return self.entries.get(key)


class Tuple(Expression, eq=False):
    items: Sequence[Expression]

    @property
    def children(self) -> Sequence[Element]:
        return self.items

    def _child(self, key: str) -> Element | None:
        return _item(self.items, key)


class Conditional(Expression, eq=False):
    condition: Expression
    then: Expression
    otherwise: Expression

    @property
    def children(self) -> Sequence[Element]:
        return [self.condition, self.then, self.otherwise]


class Operator(Expression, eq=False):
    sign: str
    operands: Sequence[Expression]
    """One for `!` and `-`. More than two for a chain such as `a || b || c`."""

    @property
    def children(self) -> Sequence[Element]:
        return self.operands


class Other(Expression, eq=False):
    """Such as a `for`, a splat, or a template with directives."""

    inner: Sequence[Expression] = ()

    @property
    def children(self) -> Sequence[Element]:
        return self.inner


class _Keyed(Element, eq=False):
    entries: dict[str, Element]

    @property
    def children(self) -> Sequence[Element]:
        return list(self.entries.values())

    def _child(self, key: str) -> Element | None:
        return self.entries.get(key)


class Body(_Keyed, eq=False):
    """A whole file, or one block. A block's span is that of its braces."""

    labels: tuple[str, ...] = ()

    @property
    def attributes(self) -> dict[str, Expression]:
        return {key: each for key, each in self.entries.items() if isinstance(each, Expression)}

    def blocks(self, kind: str) -> "list[Body]":
        """In the order of the file."""
        return bodies_in(self.entries[kind]) if kind in self.entries else []


class Labelled(_Keyed, eq=False):
    """The blocks of one type, by their next label."""


class Repeated(Element, eq=False):
    """Several blocks with the same type and labels."""

    items: list[Body]

    @property
    def children(self) -> Sequence[Element]:
        return self.items

    def _child(self, key: str) -> Element | None:
        return _item(self.items, key)


def bodies_in(node: Element) -> list[Body]:
    """The blocks that a node stands for. An attribute has none."""
    if isinstance(node, Labelled | Repeated):
        found = (body for each in node.children for body in bodies_in(each))
        return sorted(found, key=lambda body: body.start)
    return [node] if isinstance(node, Body) else []
