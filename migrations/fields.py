"""Places in a subject, and the drafts in which rules record their edits."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

import msgspec

from migrations.documents.scalars import as_text
from migrations.documents.values import Json, KeyPath, Operation, copied, dotted, pointer, same

if TYPE_CHECKING:
    from migrations.subjects import Subject

_MISSING = object()
_MAY_BE_SECRET = re.compile(r"pass|pwd|secret(?!s\b)|token(?!rev)|credential|key=|://\S*@", re.I)


def text_of(value: Json) -> str:
    if type(value) is str:
        return value
    is_scalar = not (value is None or value is _MISSING or isinstance(value, (dict, list)))
    return as_text(value) if is_scalar else ""


def _item_of(value: Json, index: str | int) -> Json:
    is_there = type(value) is list and type(index) is int and index < len(value)
    return value[index] if is_there else _MISSING


@lru_cache(maxsize=1024)
def _split(dotted_path: str) -> tuple[tuple[str, ...], str, str]:
    keys, star, rest = dotted_path.partition("*")
    return tuple(filter(None, keys.split("."))), star, rest


class _Draft(msgspec.Struct, eq=False, gc=False):
    """A subject's value. Each collection is copied when something in it is first written."""

    subject: "Subject"
    value: Json
    writes: int = 0
    guarded: tuple[KeyPath, ...] = ()
    misshapen: tuple[KeyPath, ...] = ()
    log: list[tuple[str, KeyPath, Json]] = []
    """Each operation, with its value or the path that it moves from. A check never asks."""
    own: dict[int, Json] = {}
    """The copies, by their ids."""

    def record(self, op: str, path: KeyPath, value: Json = None) -> Json:
        """Returns a copy of the value, which the draft can take in: it never writes to that."""
        self.log.append((op, path, value := copied(value)))
        return value

    def operations(self, start: KeyPath) -> Iterator[Operation]:
        for op, path, value in self.log:
            operation = {"op": op, "path": pointer(start + path)}
            if op == "move":
                yield operation | {"from": pointer(start + value)}
            else:
                yield operation if op == "remove" else operation | {"value": copied(value)}

    def writable(self, path: KeyPath) -> Json:
        own, holder = self.own, self.value
        self.writes += 1
        if id(holder) not in own:
            holder = self.value = holder.copy()
            own[id(holder)] = holder
        for part in path:
            if id(inner := holder[part]) not in own:
                inner = holder[part] = inner.copy()
                own[id(inner)] = inner
            holder = inner
        return holder


class Field(msgspec.Struct, eq=False, gc=False):
    """A place in a subject, which need not exist. Reading never fails, whatever the file holds.

    Writing changes a private copy and records guarded JSON Patch operations. Start each change
    with `draft()`, so that it carries only its own.
    """

    # Rules make millions of these, and a Struct is the quickest kind of object to make.
    _draft: _Draft
    path: KeyPath
    _value: Json = None
    _seen: int = -1
    """The draft's count of writes when `_value` was looked up."""

    @staticmethod
    def of(subject: "Subject") -> "Field":
        return Field(_Draft(subject, subject.value), (), subject.value, 0)

    def __getitem__(self, key: str | int) -> "Field":
        draft = self._draft
        value = self._value if self._seen == draft.writes else self._lookup()
        if type(value) is dict:
            inner = value.get(key, _MISSING)
        else:
            inner = _MISSING if value is _MISSING else _item_of(value, key)
        return Field(draft, self.path + (key,), inner, self._seen)  # noqa: RUF005

    def at(self, path: KeyPath) -> "Field":
        return Field(self._draft, self.path + path)

    def __str__(self) -> str:
        return dotted(self.path)

    def _lookup(self) -> Json:
        draft = self._draft
        if self._seen != draft.writes:
            value = draft.value
            for part in self.path:
                if type(value) is dict:
                    value = value.get(part, _MISSING)
                elif (value := _item_of(value, part)) is _MISSING:
                    break
            self._value, self._seen = value, draft.writes
        return self._value

    @property
    def subject(self) -> "Subject":
        return self._draft.subject

    @property
    def parent(self) -> "Field":
        return Field(self._draft, self.path[:-1])

    @property
    def key(self) -> str:
        return str(self.path[-1])

    @property
    def exists(self) -> bool:
        """True even for a key with nothing after its colon."""
        return (self._value if self._seen == self._draft.writes else self._lookup()) is not _MISSING

    @property
    def value(self) -> Json:
        value = self._value if self._seen == self._draft.writes else self._lookup()
        return None if value is _MISSING else value

    @property
    def text(self) -> str:
        """A scalar as Go reads it into a string, and "" for anything else."""
        value = self._value if self._seen == self._draft.writes else self._lookup()
        return value if type(value) is str else "" if value is _MISSING else text_of(value)

    def entries(self) -> list["Field"]:
        value = self._lookup()
        return self._children(value.items()) if type(value) is dict else []

    def items(self) -> list["Field"]:
        value = self._lookup()
        return self._children(enumerate(value)) if type(value) is list else []

    def _children(self, pairs: Iterable[tuple[str | int, Json]]) -> list["Field"]:
        draft, path, seen = self._draft, self.path, self._seen
        return [Field(draft, path + (key,), value, seen) for key, value in pairs]  # noqa: RUF005

    def select(self, dotted_path: str) -> list["Field"]:
        """What exists at a path such as `spec.rules.*.http`, where `*` is each item of a list."""
        keys, star, rest = _split(dotted_path)
        value = self._lookup()
        for key in keys:
            if type(value) is not dict or key not in value:
                return []
            value = value[key]
        found = Field(self._draft, self.path + keys, value, self._seen)
        if not star:
            return [found]
        return (
            [each for item in found.items() for each in item.select(rest)]
            if rest
            else found.items()
        )

    def words(self) -> list[str]:
        """A list of scalars, as text."""
        value = self._lookup()
        return [w if type(w) is str else text_of(w) for w in value] if type(value) is list else []

    def __iter__(self) -> Iterator["Field"]:
        raise TypeError("say which is meant: entries() or items()")

    # Writing

    def draft(self) -> "Field":
        """The same place, in a fresh copy of the subject."""
        return Field(_Draft(self.subject, self.subject.value), self.path)

    def beside(self, other: "Field") -> "Field":
        """The place of `other`, in this field's draft."""
        return Field(self._draft, other.path)

    @property
    def operations(self) -> list[Operation]:
        return list(self._draft.operations(self.subject.address.item))

    @property
    def own_operations(self) -> list[Operation]:
        """With pointers that start at the subject, also where that is an item of a `List`."""
        return list(self._draft.operations(()))

    @property
    def whole(self) -> Json:
        """The subject's value, with what has been written in this draft."""
        return self._draft.value

    @property
    def misshapen(self) -> "list[Field]":
        """Values that the draft wrote over only because they were not the collection expected."""
        return [Field(self._draft, path) for path in self._draft.misshapen]

    def _become(self, collection: Json) -> None:
        if self.value:
            self._draft.misshapen += (self.path,)
        self.set(collection)

    def set(self, value: Json) -> "Field":
        old = self._lookup()
        if old is _MISSING and type((parent := self.parent)._lookup()) is not dict:
            parent._become({self.key: value})
        elif old is _MISSING or not same(old, value):
            self._guard(own_value=old is not _MISSING)
            value = self._draft.record("add" if old is _MISSING else "replace", self.path, value)
            self._draft.writable(self.path[:-1])[self.path[-1]] = value
        return self

    def set_default(self, value: Json) -> bool:
        """Write `value` if nothing is set here, and say whether that was so."""
        if is_unset := self.value in (None, ""):  # to Go an empty string is not set either
            self.set(value)
        return is_unset

    def append(self, value: Json) -> "Field":
        if not isinstance(self.value, list):
            self._become([value])
            return self
        end = self[len(self.value)]
        self._guard_length()
        value = self._draft.record("add", end.path, value)
        self._draft.writable(self.path).append(value)
        return self

    def insert(self, value: Json) -> None:
        """Put a new item at this place in a list."""
        self.parent._guard_length()
        value = self._draft.record("add", self.path, value)
        self._draft.writable(self.path[:-1]).insert(self.path[-1], value)

    def remove(self) -> "Field":
        if self.exists:
            self._guard()
            self._draft.record("remove", self.path)
            del self._draft.writable(self.path[:-1])[self.path[-1]]
        return self

    def remove_with_parent_if_last(self) -> "Field":
        """So that no `annotations: {}` is left behind."""
        (self.parent if self.exists and len(self.parent.value) == 1 else self).remove()
        return self

    def move_to(self, target: "Field") -> "Field":
        """Move the value, so that its comments and spelling go along."""
        if not self.exists:
            return self
        target.remove()
        if not isinstance(target.parent.value, dict):
            target.parent._become({})
        # A move loses nothing, so a collection is not repeated in the patch to guard it.
        self._guard(own_value=not isinstance(self.value, dict | list))
        target._guard(own_value=False)
        self._draft.record("move", target.path, self.path)
        value = self._draft.writable(self.path[:-1]).pop(self.path[-1])
        self._draft.writable(target.path[:-1])[target.key] = value
        return self

    def _guard_length(self) -> None:
        """A guard is copied into the plan, so a list that may hold a secret is only counted."""
        if not _MAY_BE_SECRET.search(repr(self.value)):
            self._guard()
            return
        self._guard(own_value=False)
        end = (*self.path, len(self.value))
        for op, path in (("add", (*self.path, "-")), ("test", end), ("remove", end)):
            self._draft.record(op, path, "the end of the list")

    def _guard(self, *, own_value: bool = True) -> None:
        """Test what is about to be replaced, and each list item that is reached by its index."""
        draft = self._draft
        for length, part in enumerate(self.path[:-1], start=1):
            if type(part) is int and self.path[:length] not in draft.guarded:
                item = Field(draft, self.path[:length])
                draft.guarded += (item.path,)
                mark = item._identifying_field()
                if mark and not (own_value and mark.path == self.path):
                    draft.record("test", mark.path, value=mark.value)
        if own_value and self.exists:
            draft.record("test", self.path, value=self.value)

    def _identifying_field(self) -> "Field | None":
        # Only keys that cannot hold a secret, since the guard is copied into the plan.
        keys = ("name", "host", "path", "key", "topologyKey", "type", "kind")
        value = self.value
        present = (key for key in keys if type(value) is dict and text_of(value.get(key)))
        return next((self[key] for key in present), None)
