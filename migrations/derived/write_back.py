"""Turn a change of a derived subject into changes of the places that it is made from."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from itertools import takewhile

from migrations.derived.traced import Traced, UnwritableError
from migrations.documents.values import Json, KeyPath, same
from migrations.drafts import text_of
from migrations.spots import Spot
from migrations.subjects import Address, Field
from migrations.wording import is_placeholder

_NO_ENTRY = "It is not written in one place from which it could be removed, so do that by hand."
_ELSEWHERE = "A part of this value is worked out elsewhere, so change it by hand."
_EXPRESSION = (
    "The fix would put a fixed value where the files have a variable or an expression, so make "
    "it by hand."
)


class WriteBack:
    """Call `change` for each derived subject of one fix, then `drafts`. Raises UnwritableError."""

    def __init__(self, find: Callable[[Spot], Field]) -> None:
        self._find = find
        self._drafts: dict[Address, Field] = {}
        self._written: dict[Spot, Json] = {}
        self._removed: list[Traced] = []
        self._added: list[tuple[Spot, Json]] = []
        self._wholes: list[Traced] = []
        self._moved: list[Traced] = []
        self._new: list[tuple[Spot, Json]] = []
        self.warnings: dict[tuple[str, str], Spot] = {}

    def change(self, old: Traced, new: Json) -> None:
        self._wholes.append(old)
        self._change(old, new)

    def _change(self, old: Traced, new: Json) -> None:
        if same(old.plain, new):
            return
        if old.warning:
            self.warnings.setdefault(old.warning, old.at)
        if old.encoded:
            self._set(old, old.encoded(new))
        elif isinstance(old.parts, Mapping) and isinstance(new, dict):
            self._change_mapping(old, old.parts, new)
        elif isinstance(old.parts, Sequence) and isinstance(new, list):
            self._change_list(old, old.parts, new)
        elif old.parts is None and isinstance(new, dict | list) and _is_reference(old):
            # The variable has a type, and may have other uses.
            raise UnwritableError(old.obstacle or _ELSEWHERE)
        elif _is_literal(old):
            self._set(old, _checked(new))
        else:
            raise UnwritableError(old.obstacle or _ELSEWHERE)

    def _change_mapping(self, old: Traced, parts: Mapping[str, Traced], new: Json) -> None:
        for key, each in parts.items():
            if key in new:
                self._change(each, new[key])
            else:
                self._remove(old, each)
        for key in (each for each in new if each not in parts):
            path, value = old.spelling(key, new[key]) if old.spelling else ((key,), new[key])
            self._added.append((_open(old).at(path), value))

    def _change_list(self, old: Traced, parts: Sequence[Traced], new: Json) -> None:
        before, after = ([json.dumps(e, default=str) for e in each] for each in (old.plain, new))
        for _, start, end, first, last in SequenceMatcher(None, before, after, False).get_opcodes():
            gone, come = parts[start:end], new[first:last]
            if len(gone) == len(come):
                for each, value in zip(gone, come, strict=True):
                    self._change(each, value)
                continue
            for each in gone:
                self._remove(old, each)
            if come and any(e.entry != old.at.at((n,)) for n, e in enumerate(parts)):
                raise UnwritableError(old.obstacle or _ELSEWHERE)
            self._added += [(_open(old).at((end,)), each) for each in reversed(come)]

    def _remove(self, holder: Traced, old: Traced) -> None:
        if old.entry is None or holder.obstacle:
            raise UnwritableError(holder.obstacle or old.obstacle or _NO_ENTRY)
        self._removed.append(old)

    def _set(self, old: Traced, value: Json) -> None:
        at = _open(old)
        if not same(self._written.setdefault(at, value), value):
            raise UnwritableError("One line sets several values, which now differ. Split it.")
        self._field(at).set(value)

    def _field(self, at: Spot) -> Field:
        found = self._find(at)
        return self._drafts.setdefault(at.address, found.draft()).beside(found)

    def drafts(self) -> list[Field]:
        """List items go last, and from the end, since they move those after them."""
        items: list[tuple[Spot, Json, bool]] = []
        for at, value in self._added:
            if type(at.path[-1]) is int:
                items.append((at, _checked(value), True))
                self._new.append((at, value))
            else:
                self._add(at, value)
        self._require_no_copies()
        gone = (each.entry for each in self._removed if each not in self._moved)
        entries = dict.fromkeys(filter(None, gone))
        items += [(at, None, False) for at in entries]
        for at, value, is_new in sorted(items, key=lambda e: _order(e[0].path), reverse=True):
            if is_new:
                self._field(at).insert(value)
            else:
                self._field(at).remove()
        return [each for each in self._drafts.values() if each.operations]

    def _add(self, at: Spot, value: Json) -> None:
        """What only moves is not written again: it keeps its comments, and may be a secret."""
        if (old := self._origin(at, value)) and old.entry:
            self._moved += [each for _, each in old.walk()]
            self._field(old.entry).move_to(self._field(at))
        elif isinstance(value, dict) and any(self._alike(at, each) for each in _inside(value)):
            for key, each in value.items():
                self._add(at.at((key,)), each)
        else:
            self._field(at).set(_checked(value))
            self._new.append((at, value))

    def _alike(self, at: Spot, value: Json) -> list[Traced]:
        return [
            each
            for old in self._removed
            for each in _movable(old)
            if each.entry and each.entry.address == at.address and same(each.plain, value)
            if not any(part in self._moved for _, part in each.walk())
        ]

    def _origin(self, at: Spot, value: Json) -> Traced | None:
        """The nearest that has this value. Two expressions may be equal only for now."""
        alike = {each: _shared_keys(each.entry or at, at) for each in self._alike(at, value)}
        nearest = [each for each, keys in alike.items() if keys == max(alike.values())]
        if len({e.entry for e in nearest}) > 1 and any(any(_worked_out(e, None)) for e in nearest):
            raise UnwritableError(_EXPRESSION)
        return next(iter(nearest), None)

    def _require_no_copies(self) -> None:
        """What is written anew must not stand in for an expression, or repeat the value of one."""
        for at, value in self._new:
            lost = (each for old in self._removed for _, each in _worked_out(old, None))
            known = {(k, e.text) for old in self._wholes for k, e in _worked_out(old, at)}
            is_copy = not known.isdisjoint(_scalars(at.path[-1], value))
            if is_copy or any(each not in self._moved for each in lost):
                raise UnwritableError(_EXPRESSION)


def is_as_meant(derived: Json, meant: Json) -> bool:
    """A tool may turn a number into a string, and leave out what is empty."""
    return bool(_essence(derived) == _essence(meant))


def _essence(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: rest for key, each in value.items() if (rest := _essence(each))}
    return list(map(_essence, value)) if isinstance(value, list) else text_of(value)


def _open(old: Traced) -> Spot:
    if old.obstacle:
        raise UnwritableError(old.obstacle)
    return old.at


def _is_literal(old: Traced) -> bool:
    """Whether all of it is written at its own place."""
    place = old.at.address, old.at.path
    return all(
        (each.at.address, each.at.path[:-1]) == place and not each.obstacle and _is_literal(each)
        for each in old.children
    )


def _is_reference(value: Traced) -> bool:
    return value.entry not in (None, value.at)


def _is_within(inner: Spot, outer: Spot) -> bool:
    return inner.address == outer.address and inner.path[: len(outer.path)] == outer.path


def _movable(old: Traced) -> Iterator[Traced]:
    """Itself, and those of its parts whose keys are written in it."""
    if old.entry and type(old.entry.path[-1]) is str:
        yield old
        for each in old.entries.values():
            if each.entry and _is_within(each.entry, old.entry):
                yield from _movable(each)


def _worked_out(
    value: Traced, seen_from: Spot | None, key: str | int = "", *, is_far: bool = False
) -> Iterator[tuple[str | int, Traced]]:
    """The scalars that come from an expression, each with its key.

    A reference does not count if it leads to the very text that `seen_from` is in.
    """
    is_there = seen_from is not None and _is_within(seen_from, value.at)
    is_far = (is_far or _is_reference(value)) and not is_there
    if value.parts is None and (is_far or value.obstacle):
        yield key, value
    parts: list[tuple[str | int, Traced]] = [*value.entries.items(), *enumerate(value.items)]
    for inner, each in parts:
        yield from _worked_out(each, seen_from, inner, is_far=is_far)


def _scalars(key: str | int, value: Json) -> Iterator[tuple[str | int, str]]:
    if isinstance(value, dict | list):
        for inner, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _scalars(inner, each)
    else:
        yield key, text_of(value)


def _shared_keys(one: Spot, other: Spot) -> int:
    pairs = zip(one.path, other.path, strict=False)
    return len(list(takewhile(lambda pair: pair[0] == pair[1], pairs)))


def _inside(value: Json) -> Iterator[Json]:
    for each in value.values() if isinstance(value, dict) else ():
        yield each
        yield from _inside(each)


def _checked(value: Json) -> Json:
    """A placeholder stands for an expression, which may mean something else in another place."""
    if is_placeholder(json.dumps(value, default=str, indent=0)):
        raise UnwritableError(_ELSEWHERE)
    return value


def _order(path: KeyPath) -> list[tuple[int, str]]:
    return [(each, "") if isinstance(each, int) else (-1, each) for each in path]
