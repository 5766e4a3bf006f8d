"""The parsed form of a YAML document: each value with the span of text that it came from."""

from collections.abc import Iterator
from enum import Enum, auto

from msgspec import Struct

from migrations.documents.values import Json, KeyPath


class Shape(Enum):
    SCALAR = auto()
    MAPPING = auto()
    SEQUENCE = auto()
    ALIAS = auto()


class Entry(Struct):
    """One `key: value` of a mapping, or one item of a sequence."""

    key: "Node | None"
    name: str
    node: "Node"

    @property
    def is_merge(self) -> bool:
        return self.key is not None and self.name == "<<" and not self.key.style


class Node(Struct):
    shape: Shape
    start: int
    """Offset of the node's first character, its anchor or tag included."""
    end: int
    """Offset just past its last character. Comments and blank lines after it are outside."""
    value: Json = None
    style: str = ""
    """A quote, `|` or `>` for a scalar."""
    flow: bool = False
    anchor: str | None = None
    """The anchor that the node defines or, for an alias, refers to."""
    entries: list[Entry] = []
    size: int = 1
    """How many values it holds once aliases are expanded."""

    def find(self, path: KeyPath) -> "Node":
        """The node that starts the entry at `path`, or the deepest one on the way to it."""
        node = found = self
        for part in path:
            is_index = type(part) is int and node.shape is Shape.SEQUENCE
            entries = node.entries[int(part) : int(part) + 1] if is_index else node.entries
            entry = next((e for e in reversed(entries) if e.name == str(part)), None)
            if entry is None:
                break
            node, found = entry.node, entry.key or entry.node
        return found

    def repeated_keys(self, path: KeyPath = ()) -> Iterator[tuple[KeyPath, "Node"]]:
        seen: set[str] = set()
        for index, entry in enumerate(self.entries):
            if entry.key and entry.name in seen and not entry.is_merge:
                yield (*path, entry.name), entry.key
            seen.add(entry.name)
            if entry.node.entries:
                yield from entry.node.repeated_keys((*path, entry.name if entry.key else index))

    def merging_repeats(self) -> Json:
        """The value as a Go struct receives it: a repeated mapping adds to the earlier one."""
        if self.shape is not Shape.MAPPING or any(entry.is_merge for entry in self.entries):
            return self.value
        merged: Json = {}
        for entry in self.entries:
            merged = _overlay(merged, {entry.name: entry.node.merging_repeats()})
        return merged


def _overlay(base: Json, top: Json) -> Json:
    if not (isinstance(base, dict) and isinstance(top, dict)):
        return top
    return base | {key: _overlay(base.get(key), value) for key, value in top.items()}


class Document(Struct, frozen=True):
    start: int
    """Offset of its `---`, or of its content if it has none."""
    root: Node

    @property
    def value(self) -> Json:
        return self.root.value
