"""Whether a value does the same in two charts, told from renders with it and without it."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import TypeAlias

from migrations.documents.values import Json
from migrations.subjects import field_of
from planner.charts.masking import RANDOM
from planner.charts.render import RenderedObject

Render: TypeAlias = Sequence[RenderedObject]
_Fact: TypeAlias = tuple[str, ...]
"""An object, a path in it without the places in lists, and a line of the scalar there."""
_Facts: TypeAlias = dict[tuple[str, str], set[_Fact]]
_CHECKSUM = re.compile(r"[0-9a-f]{64}")
_FLAG_NAME = re.compile(r"^--[^=\s]+")


class Effects:
    """Two charts differ in much that is not the value's doing, so only its own part is compared."""

    def __init__(self, old: tuple[Render, Render], new: tuple[Render, Render]) -> None:
        """Each chart's render with the value, and without it."""
        counts = [Counter(each.value["kind"] for each in render) for render in (*old, *new)]
        several = {kind for each in counts for kind, count in each.items() if count > 1}
        self._old, self._new = ([_facts(each, several) for each in pair] for pair in (old, new))

    @property
    def is_idle(self) -> bool:
        return all(with_it == without for with_it, without in (self._old, self._new))

    @property
    def switches_objects(self) -> bool:
        """What is inside such an object is mostly the chart's doing, and is not compared."""
        return any(a.keys() != b.keys() for a, b in (self._old, self._new))

    @property
    def is_kept(self) -> bool:
        """What it adds to the old chart is in the new one, and what it takes away is not."""
        return _holds_in(self._new, *self._old)

    @property
    def are_same(self) -> bool:
        """Nor does it do anything more in the new chart."""
        return self.is_kept and _holds_in(self._old, *self._new)

    @property
    def is_same_switch(self) -> bool:
        """What else comes with a feature that is on in both is a matter of the chart's version."""
        return self.is_kept and self._old[0] != self._old[1]


def _holds_in(others: Sequence[_Facts], with_it: _Facts, without: _Facts) -> bool:
    other, other_without = others
    turned_off = {kind for kind, _ in other_without.keys() - other.keys()}
    for name in with_it.keys() | without.keys():
        if name in with_it and name in without:
            added, removed = with_it[name] - without[name], without[name] - with_it[name]
            if not added <= other.get(name, set()) or not removed.isdisjoint(other.get(name, ())):
                return False
        elif (name in with_it) != (name in other):
            return False
        elif name in without and name[1] and name[0] not in turned_off:
            return False  # the other chart may have it under another name
    return True


def _facts(render: Render, several: set[str]) -> _Facts:
    """The only object of its kind is known by that, since a new chart may rename it."""
    found: _Facts = {}
    for each in render:
        kind, name = each.value["kind"], field_of(each.value)["metadata"]["name"].text
        facts = found.setdefault((kind, name if kind in several else ""), set())
        facts.update(_leaves(each.value, ()))
    return found


def _leaves(value: Json, path: _Fact) -> Iterator[_Fact]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(item, (*path, str(key)))
    elif isinstance(value, list):
        is_pods = path[-1] in ("containers", "initContainers")  # the chart names those
        for item in value:
            yield from _leaves(item, (*path, "" if is_pods else field_of(item)["name"].text))
    elif isinstance(value, str):
        for line in value.splitlines():
            if line.strip() and line != RANDOM and not _CHECKSUM.fullmatch(line):
                # The spelling of a flag is the chart's own, and Traefik's has changed its case.
                yield *path, _FLAG_NAME.sub(lambda flag: flag[0].lower(), line)
    elif value is not None:
        yield *path, str(value).lower()
