"""Which values a chart reads: those that change its output when they are altered or dropped."""

from collections.abc import Callable, Iterable, Sequence
from itertools import combinations
from typing import TypeAlias

from migrations.documents.values import Json, KeyPath
from planner.charts.values.baseline import Baseline
from planner.charts.values.markers import Markers
from planner.charts.values.paths import is_empty, value_at, with_values, without

_Change: TypeAlias = Callable[[Sequence[KeyPath]], Json]

_PAIRS = list(combinations(range(7), 2))
"""21 switches in 7 renders. Each is flipped in a pair of them that no other switch has."""
_FEW = 12
_MOST_CHOICES = 4


class ValueReads:
    def __init__(self, baseline: Baseline, paths: Iterable[KeyPath]) -> None:
        self._baseline, self._values = baseline, baseline.values
        self._given = {path: value_at(self._values, path) for path in paths}
        self._markers = Markers(baseline, self._given)
        self.places: dict[KeyPath, set[str]] = {}
        """For a value whose marker was seen, the lines of the output that have it."""

    def unread(self) -> list[KeyPath]:
        # An empty value has no use unless it takes a default away, so it is only dropped.
        empty = [path for path, value in self._given.items() if is_empty(value)]
        others = [path for path, value in self._given.items() if not is_empty(value)]
        switches = list(filter(self._is_switch, others))
        unseen = self._not_seen([path for path in others if path not in switches])
        quiet = self._quiet(unseen, self._altered) + self._quiet_switches(switches)
        unread = set(self._quiet(quiet + empty, self._dropped))
        return [path for path in self._given if path in unread]

    def seen(self) -> dict[KeyPath, set[str]]:
        """The `places`, without the work of telling which of the other values are read."""
        paths = [e for e, value in self._given.items() if value and not isinstance(value, bool)]
        self._not_seen([path for path in paths if not self._is_switch(path)])
        return self.places

    def surely_unread(self, paths: Sequence[KeyPath]) -> list[KeyPath]:
        """Of unread values, those that are not just the `else` of a condition."""
        filled = [path for path in paths if self._given[path] and self._given[path] is not True]
        quiet = self._quiet(filled, self._blanked)
        tries: list[tuple[KeyPath, Json]] = [
            (path, choice) for path in quiet for choice in self._choices(path)
        ]
        tries += [(e, not self._given[e]) for e in paths if isinstance(self._given[e], bool)][:_FEW]
        changes = self._baseline.changes(with_values(self._values, {p: v}) for p, v in tries)
        read = {path for (path, _), each in zip(tries, changes, strict=True) if each != set()}
        return [e for e in paths if e not in read and (e in quiet or e not in filled)]

    def _is_switch(self, path: KeyPath) -> bool:
        """Whether templates probably branch on it. A marker would then turn other values off."""
        value, bench = self._given[path], self._baseline.bench
        if path[-1] not in bench.words:
            return False
        return isinstance(value, bool) or (isinstance(value, str) and value in self._compared(path))

    def _compared(self, path: KeyPath) -> list[str]:
        """The strings that templates compare a key of this name with."""
        return self._baseline.bench.compared_with.get(str(path[-1]), [])

    def _choices(self, path: KeyPath) -> list[str]:
        if not isinstance(value := self._given[path], str):
            return []
        return [each for each in self._compared(path) if each != value][:_MOST_CHOICES]

    def _not_seen(self, paths: list[KeyPath]) -> list[KeyPath]:
        """Mark them all. A marker counts where the output has the value itself without it."""
        groups, left = [paths] if paths else [], []
        while groups:
            changes = self._baseline.changes(map(self._marked, groups))
            done, groups = groups, []
            for group, changed in zip(done, changes, strict=True):
                if changed is None:
                    error = ("", self._baseline.error(self._marked(group)))
                    named = [path for path, _ in self._markers.sightings([error]) if path in group]
                    at_fault = named[:1] or group * (len(group) == 1)
                    # A value that stops the render is read. A marker for a boolean proves less.
                    left += [path for path in at_fault if isinstance(self._given[path], bool)]
                    rest = [path for path in group if path not in at_fault]
                    groups += filter(None, [rest] if at_fault else _halves(group))
                    continue
                for path, fact in self._markers.sightings(changed):
                    if fact in self._baseline.facts:
                        self.places.setdefault(path, set()).add(fact[1])
                rest = [path for path in group if path not in self.places]
                if rest and len(rest) < len(group):
                    groups.append(rest)
                else:
                    left += rest
        return left

    def _quiet(self, paths: Sequence[KeyPath], change: _Change) -> list[KeyPath]:
        """Those whose change has no effect, where that is expected of most."""
        groups = [paths] if paths else []
        quiet: list[KeyPath] = []
        while groups:
            done, groups = groups, []
            for group, changed in zip(done, self._baseline.changes(map(change, done)), strict=True):
                if changed == set():
                    quiet += group
                elif len(group) > 4:
                    groups += _halves(group)
                elif len(group) > 1:
                    groups += [[path] for path in group]
        return quiet

    def _quiet_switches(self, paths: list[KeyPath]) -> list[KeyPath]:
        """Those whose change has no effect, where that is expected of few."""
        quiet: list[KeyPath] = []
        while len(paths) > _FEW:
            count = -(-len(paths) // len(_PAIRS))
            # Neighbours go to different blocks, since one often turns the other off.
            told = {p: v for n in range(count) for p, v in self._told_apart(paths[n::count])}
            quiet += [path for path, is_read in told.items() if not is_read]
            paths = [path for path in paths if path not in told]
            if len(told) < 8 * count:  # no better than one at a time
                break
        changes = self._baseline.changes(self._altered([path]) for path in paths)
        return quiet + [path for path, each in zip(paths, changes, strict=True) if each == set()]

    def _told_apart(self, block: list[KeyPath]) -> Iterable[tuple[KeyPath, bool]]:
        """A switch is read if some fact changes in its two renders and in no other."""
        pairs = dict(zip(block, sorted(_PAIRS, key=max), strict=False))
        size = max(map(max, pairs.values())) + 1
        groups = [[path for path, pair in pairs.items() if n in pair] for n in range(size)]
        changes = self._baseline.changes(map(self._altered, groups))
        for path, pair in pairs.items():
            first, second = (changes[n] for n in pair)
            others = [each for n, each in enumerate(changes) if n not in pair]
            own = (first & second).difference(*filter(None, others)) if first and second else None
            if set() in (first, second):
                yield path, False
            elif own and None not in others:
                yield path, True

    def _marked(self, paths: Sequence[KeyPath]) -> Json:
        return with_values(self._values, {path: self._markers.marked[path] for path in paths})

    def _altered(self, paths: Sequence[KeyPath]) -> Json:
        given, marked = self._given, self._markers.marked
        changes = {e: not given[e] if isinstance(given[e], bool) else marked[e] for e in paths}
        return with_values(self._values, changes)

    def _blanked(self, paths: Sequence[KeyPath]) -> Json:
        return with_values(self._values, {path: type(self._given[path])() for path in paths})

    def _dropped(self, paths: Sequence[KeyPath]) -> Json:
        """Renamed, since a template may only ask whether the mapping above is empty."""
        renamed = {(*path[:-1], f"{path[-1]}zq"): self._given[path] for path in paths}
        return without(with_values(self._values, renamed), paths)


def _halves(paths: Sequence[KeyPath]) -> list[list[KeyPath]]:
    return [list(paths[: len(paths) // 2]), list(paths[len(paths) // 2 :])]
