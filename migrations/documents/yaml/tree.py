"""A document under edit. JSON Patch moves its branches, and each remembers its source text."""

from typing import Self

from msgspec import Struct

from migrations.documents.difference import difference
from migrations.documents.values import Json, Operation, parts
from migrations.documents.yaml.nodes import Entry, Node, Shape
from migrations.documents.yaml.parse import merge_sources

_LONG_ENTRY = 8  # values


class Slot(Struct, eq=False):
    """A place in a mapping or sequence."""

    name: str
    branch: "Branch"
    entry: Entry | None = None
    """The source entry that stands in this place, or None for a new one."""
    counts: bool = True
    """False for a `<<`, and for a key that a later one overrides: text without a value."""
    inherited: Json = None
    """For a key that `<<` brought in: a list that holds the value it came with."""

    @property
    def is_merge(self) -> bool:
        return self.entry is not None and self.entry.is_merge

    def replace(self, value: Json) -> None:
        """The new value takes over the old one's anchor, or its alias where that still fits."""
        old = self.branch
        new = Branch.of_value(value, old.node if old.alias else None)
        if old.shape is new.shape and any(slot.branch.is_linked for slot in old.slots):
            # New text would lose the anchors and aliases inside the old.
            for operation in list(difference(old.value, value)):
                old.apply(operation)
        else:
            new.anchor, self.branch = old.anchor, new


class Branch(Struct, eq=False):
    shape: Shape
    node: Node | None = None
    """Where its text is. None for a value that an operation brought."""
    scalar: Json = None
    slots: list[Slot] = []
    anchor: str | None = None
    """The anchor that it defines."""

    @classmethod
    def of_value(cls, value: Json, node: Node | None = None) -> Self:
        if isinstance(value, dict):
            return cls(Shape.MAPPING, node, slots=[Slot(k, cls.of_value(value[k])) for k in value])
        if isinstance(value, list):
            return cls(Shape.SEQUENCE, node, slots=[Slot("", cls.of_value(v)) for v in value])
        return cls(Shape.SCALAR, node, value)

    @classmethod
    def of_node(cls, node: Node) -> Self:
        if node.shape is Shape.ALIAS:
            return cls.of_value(node.value, node)
        if node.shape is Shape.SCALAR:
            return cls(node.shape, node, node.value, anchor=node.anchor)
        slots = []
        for entry in node.entries:
            slots.append(Slot(entry.name, cls.of_node(entry.node), entry, not entry.is_merge))
            if entry.is_merge:
                slots += [
                    Slot(name, cls.of_value(value), inherited=[value])
                    for source in reversed(merge_sources(entry.node.value))
                    for name, value in source.items()
                ]
        last = {slot.name: slot for slot in slots}
        for slot in slots:
            slot.counts = slot.counts and last[slot.name] is slot
        return cls(node.shape, node, slots=slots, anchor=node.anchor)

    @property
    def alias(self) -> str | None:
        """The anchor that its text refers to."""
        return self.node.anchor if self.node and self.node.shape is Shape.ALIAS else None

    @property
    def is_linked(self) -> bool:
        """Whether it is, or holds, an anchor or an alias."""
        return bool(self.anchor or self.alias) or any(s.branch.is_linked for s in self.slots)

    @property
    def members(self) -> list[Slot]:
        return [slot for slot in self.slots if slot.counts]

    @property
    def value(self) -> Json:
        if self.shape is Shape.MAPPING:
            return {slot.name: slot.branch.value for slot in self.members}
        if self.shape is Shape.SEQUENCE:
            return [slot.branch.value for slot in self.slots]
        return self.scalar

    def apply(self, operation: Operation) -> None:
        """Carry out an operation that jsonpatch has already found to fit."""
        kind, path = operation["op"], parts(operation["path"])
        if kind == "remove":
            self._at(path[:-1])._take(path[-1])
        elif kind == "move":
            self._move(parts(operation["from"]), path)
        elif kind == "replace":
            slot = self._at(path[:-1])._slot(path[-1])
            assert slot
            slot.replace(operation["value"])
        elif kind != "test":
            value = (
                self._at(parts(operation["from"])).value if kind == "copy" else operation["value"]
            )
            self._at(path[:-1])._put(path[-1], Branch.of_value(value))

    def _at(self, path: tuple[str, ...]) -> "Branch":
        branch = self
        for name in path:
            slot = branch._slot(name)
            assert slot
            branch = slot.branch
        return branch

    def _slot(self, name: str) -> Slot | None:
        if self.shape is Shape.SEQUENCE:
            return self.slots[int(name)]
        return next((slot for slot in self.slots if slot.counts and slot.name == name), None)

    def _move(self, source: tuple[str, ...], path: tuple[str, ...]) -> None:
        if source == path:
            return
        parent = self._at(source[:-1])
        order = list(parent.slots)
        slot = parent._take(source[-1])
        renamed = source[:-1] == path[:-1] and parent.shape is Shape.MAPPING
        if renamed and order.count(slot) == len(order) - len(parent.slots) and slot.entry:
            has_merge = any(other.is_merge for other in order)
            if not has_merge and not parent._slot(path[-1]):
                slot.name, parent.slots = path[-1], order
                return
        self._at(path[:-1])._put(path[-1], slot.branch)

    def _take(self, name: str) -> Slot:
        slot = self._slot(name)
        assert slot
        if self.shape is Shape.SEQUENCE:
            self.slots.remove(slot)
            return slot
        self.slots = [other for other in self.slots if other.name != name]
        return slot

    def _put(self, name: str, branch: "Branch") -> None:
        if self.shape is Shape.SEQUENCE:
            self.slots.insert(len(self.slots) if name == "-" else int(name), Slot("", branch))
        elif slot := self._slot(name):
            slot.branch = branch
        else:
            self.slots.insert(self._place_for(branch), Slot(name, branch))

    def _place_for(self, branch: "Branch") -> int:
        """Where a person would put a new key: with its like, and not below a screenful."""
        if any(slot.is_merge for slot in self.slots) or not self.slots:
            return len(self.slots)
        one_liners = [n for n, slot in enumerate(self.slots) if slot.branch._is_one_liner()]
        if branch._is_one_liner() and one_liners:
            return one_liners[-1] + 1
        last = self.slots[-1].branch.node
        is_long = last is not None and (last.size > _LONG_ENTRY or last.style in ("|", ">"))
        return len(self.slots) - is_long

    def _is_one_liner(self) -> bool:
        return self.shape is Shape.SCALAR and not (self.node and self.node.style in ("|", ">"))
