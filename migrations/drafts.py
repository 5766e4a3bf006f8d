"""A value with what a rule has written to it, and those writes as guarded JSON Patch operations."""

import re
from collections.abc import Iterator
from typing import Literal, TypeAlias

from msgspec import Struct

from migrations.addresses import without_secret_addresses
from migrations.documents.values import Json, KeyPath, Operation, copied, pointer
from migrations.documents.yaml.scalars import as_text

MISSING = object()

Verb: TypeAlias = Literal["add", "replace", "insert", "remove", "move"]
_Step: TypeAlias = tuple[str, KeyPath, Json]
"""What is done, where, and with which value or from which path."""

_MAY_BE_SECRET = re.compile(r"pass|pwd|secret(?!s\b)|token(?!rev)|credential|key=|://\S*@", re.I)
_IDENTIFYING_KEYS = ("name", "host", "path", "key", "topologyKey", "type", "kind")
"""Guards are copied into the plan. These keys hold no secret, except possibly in a URL."""


def text_of(value: Json) -> str:
    if type(value) is str:
        return value
    return as_text(value) if type(value) in (int, float, bool) else ""


def item_of(value: Json, index: str | int) -> Json:
    is_there = type(value) is list and type(index) is int and index < len(value)
    return value[index] if is_there else MISSING


class Draft(Struct, eq=False, gc=False):
    """The original stays as it is: each collection is copied when it is first written to."""

    original: Json
    value: Json
    writes: int = 0
    misshapen: tuple[KeyPath, ...] = ()
    _log: list[tuple[Verb, KeyPath, Json]] = []
    _copies: dict[int, Json] = {}
    """By their ids."""

    def at(self, path: KeyPath) -> Json:
        value = self.value
        for part in path:
            if type(value) is dict:
                value = value.get(part, MISSING)
            elif value is MISSING or (value := item_of(value, part)) is MISSING:
                break
        return value

    def write(self, verb: Verb, path: KeyPath, given: Json = None) -> None:
        """`given` is the value, which nothing may change from now on, or the path to move from."""
        self._log.append((verb, path, given))
        self.writes += 1
        if verb == "move":
            given = self._holder(given).pop(given[-1])
        if verb == "remove":
            del self._holder(path)[path[-1]]
        elif verb == "insert":
            self._holder(path).insert(path[-1], given)
        else:
            self._holder(path)[path[-1]] = given

    def _holder(self, path: KeyPath) -> Json:
        copies, holder = self._copies, self.value
        if id(holder) not in copies:
            holder = self.value = holder.copy()
            copies[id(holder)] = holder
        for part in path[:-1]:
            if id(inner := holder[part]) not in copies:
                inner = holder[part] = inner.copy()
                copies[id(inner)] = inner
            holder = inner
        return holder

    def operations(self, start: KeyPath) -> list[Operation]:
        """Replays the writes to add the guards. That is done late, since a check needs none."""
        guards, found = _Guards(Draft(self.original, self.original)), []
        for verb, path, given in self._log:
            steps = [*guards.before(verb, path, given), (verb, path, given)]
            found += [_operation(step, start) for step in steps]
            guards.state.write(verb, path, given)
        return found


def _operation(step: _Step, start: KeyPath) -> Operation:
    verb, path, given = step
    operation = {"op": "add" if verb == "insert" else verb, "path": pointer(start + path)}
    if verb == "move":
        return operation | {"from": pointer(start + given)}
    return operation if verb == "remove" else operation | {"value": copied(given)}


def _has_private_address(value: Json) -> bool:
    return without_secret_addresses(text := repr(value)) != text


def _identifies(value: Json) -> bool:
    return bool(text_of(value)) and not _has_private_address(value)


class _Guards:
    """`test` operations that make a stale patch fail instead of editing the wrong thing."""

    def __init__(self, state: Draft) -> None:
        self.state = state
        self._known_items: set[KeyPath] = set()

    def before(self, verb: Verb, path: KeyPath, given: Json) -> Iterator[_Step]:
        if verb == "insert":
            yield from self._length(path[:-1])
        elif verb == "move":
            # A move loses nothing, so a collection is not repeated in the patch to guard it.
            is_scalar = not isinstance(self.state.at(given), dict | list)
            yield from self._place(given, with_value=is_scalar)
            yield from self._place(path, with_value=False)
        else:
            yield from self._place(path, with_value=verb != "add")

    def _length(self, path: KeyPath) -> Iterator[_Step]:
        """A list that may hold a secret is only counted."""
        items = self.state.at(path)
        may_be_secret = bool(_MAY_BE_SECRET.search(repr(items))) or _has_private_address(items)
        yield from self._place(path, with_value=not may_be_secret)
        if may_be_secret:
            end = (*path, len(items))
            for verb, at in (("add", (*path, "-")), ("test", end), ("remove", end)):
                yield verb, at, "the end of the list"

    def _place(self, path: KeyPath, *, with_value: bool) -> Iterator[_Step]:
        """Test each list item that is reached by its index, and what is about to be replaced."""
        for length, part in enumerate(path[:-1], start=1):
            if type(part) is int and (item := path[:length]) not in self._known_items:
                self._known_items.add(item)
                marks = ((*item, key) for key in _IDENTIFYING_KEYS)
                mark = next((each for each in marks if _identifies(self.state.at(each))), None)
                if mark and not (with_value and mark == path):
                    yield "test", mark, self.state.at(mark)
        if with_value:
            yield "test", path, self.state.at(path)
