"""Where a value has to go in the new chart. A name suggests the key, and a render confirms it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from migrations.documents.values import Json, KeyPath
from planner.charts.values.baseline import Baseline, Fact
from planner.charts.values.markers import Markers
from planner.charts.values.paths import is_under, leaves, value_at, with_values, without

_CANDIDATES = 3
_MOST_SWITCHES = 6
_MOST_VALUES = 60
_WORD = re.compile(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])")


def likely_keys(
    old: Baseline, new: Baseline, paths: Sequence[KeyPath], places: Mapping[KeyPath, set[str]]
) -> dict[KeyPath, KeyPath]:
    """`places` has the lines of the old chart's output in which each value stands."""
    known, before = new.bench.keys, old.bench.keys
    values = {path: value_at(old.values, path) for path in paths[:_MOST_VALUES]}
    taken = leaves(without(new.values, paths))
    switches = sorted((e for e in values if isinstance(values[e], bool)), key=len)[:_MOST_SWITCHES]
    flips = old.changes(with_values(old.values, {path: not values[path]}) for path in switches)
    effects = {path: _lines(each or set()) for path, each in zip(switches, flips, strict=True)}
    guesses = {
        path: _guesses(path, known, before, taken, effects.get(path) or places.get(path, set()))
        for path in values
    }
    found: dict[KeyPath, KeyPath] = {}
    for path in filter(effects.get, switches):
        base = with_values(new.values, {found[each]: values[each] for each in found})
        if key := _same_effect(new, base, effects[path], guesses[path]):
            found[path] = key
    base = with_values(new.values, {found[each]: values[each] for each in found})
    for rank in range(_CANDIDATES):
        tries = {e: guesses[e][rank] for e in values if e in places and guesses[e][rank:]}
        tries = {path: key for path, key in tries.items() if path not in found}
        for path, lines in _landings(new, base, tries, values).items():
            if set(map(_anywhere, lines)) & set(map(_anywhere, places[path])):
                found[path] = tries[path]
    return found


def switches_off(new: Baseline, paths: Sequence[KeyPath]) -> dict[KeyPath, KeyPath]:
    """For values that the new chart still has, the switch near each that is off by default."""
    defaults = new.bench.defaults
    near = {(*path[:n], "enabled") for path in paths for n in range(1, len(path))}
    off = [e for e in sorted(near) if value_at(defaults, e) is False]
    values = {path: value_at(new.values, path) for path in paths}
    found: dict[KeyPath, KeyPath] = {}
    for switch in [each for each in off if value_at(new.values, each) is None][:_MOST_SWITCHES]:
        below = {path: path for path in paths if is_under(path, [switch[:-1]])}
        base = with_values(new.values, {switch: True})
        found |= dict.fromkeys(_landings(new, base, below, values), switch)
    return found


def retired_switches(old: Baseline, new: Baseline, paths: Sequence[KeyPath]) -> list[KeyPath]:
    """Those that only turn off something of which the new chart renders no line."""
    off = [path for path in paths if value_at(old.values, path) is False][:_MOST_SWITCHES]
    before, after = _lines(set(old.facts)), _lines(set(new.facts))
    flips = old.changes(with_values(old.values, {path: True}) for path in off)
    added = {path: _lines(each or set()) - before for path, each in zip(off, flips, strict=True)}
    return [
        path
        for path, flip in zip(off, flips, strict=True)
        if flip and added[path] and not added[path] & after and flip.isdisjoint(old.facts)
    ]


def _landings(
    new: Baseline, base: Json, keys: Mapping[KeyPath, KeyPath], values: Mapping[KeyPath, Json]
) -> dict[KeyPath, set[str]]:
    """The lines that each value gets into when it is put at its key."""
    markers = Markers(new, {path: values[path] for path in keys})

    def moved(paths: Sequence[KeyPath]) -> Json:
        return with_values(base, {keys[path]: markers.marked[path] for path in paths})

    results = new.changes([moved(list(keys))]) if keys else []
    if results == [None] and len(keys) > 1:
        results = new.changes(moved([path]) for path in list(keys)[:_MOST_SWITCHES])
    found: dict[KeyPath, set[str]] = {}
    for path, (_, line) in markers.sightings(fact for each in results for fact in each or ()):
        found.setdefault(path, set()).add(line)
    return found


def _same_effect(
    new: Baseline, base: Json, wanted: set[str], keys: Sequence[KeyPath]
) -> KeyPath | None:
    """The key at which flipping a switch changes most of what it changed in the old chart."""
    for key in keys:
        on, off = new.changes(with_values(base, {key: each}) for each in (True, False))
        got = set() if on is None or off is None else _lines(on ^ off)
        if 2 * len(got & wanted) > max(len(got), len(wanted)):
            return key
    return None


def _lines(facts: set[Fact]) -> set[str]:
    return {_anywhere(line) for _, line in facts}


def _anywhere(line: str) -> str:
    """A workload may be of another kind now."""
    return re.sub(r"^(Deployment|DaemonSet|StatefulSet)\.", "", line)


def _guesses(
    path: KeyPath,
    known: set[KeyPath],
    before: set[KeyPath],
    taken: Sequence[KeyPath],
    lines: set[str],
) -> list[KeyPath]:
    """The value itself may have moved, or any mapping above it."""
    scores: dict[KeyPath, float] = {}
    parents = {key[:-1] for key in known}
    place = set(_words(tuple(min(lines).partition("=")[0].split(".")[-2:]))) if lines else set()
    for key, score in _similar(path, known - before or known, known, parents):
        score += 0.2 * len(place & set(_words(key[-2:])))
        if key != path and not is_under(key, taken):
            scores[key] = max(score, scores.get(key, 0))
    return sorted(scores, key=lambda key: (-scores[key], key))[:_CANDIDATES]


def _similar(
    path: KeyPath, fresh: set[KeyPath], known: set[KeyPath], parents: set[KeyPath]
) -> Iterator[tuple[KeyPath, float]]:
    for depth in range(1, len(path) + 1):
        ours, rest = _words(path[:depth]), path[depth:]
        for key in known if len(rest) < 2 else fresh:
            whole = key + rest
            is_listed = whole in known
            if whole in parents or (rest and not is_listed and key in parents):
                continue
            is_inside = key[:-1] == path[:depth] and len(rest) < 2
            if is_inside or set(ours) & set(_words(key[-1:])) or (is_listed and rest):
                score = SequenceMatcher(None, _words(path), _words(whole)).ratio()
                yield whole, score + 0.3 * (key in fresh) + 0.2 * (whole[-1] == path[-1])


@lru_cache(maxsize=2**14)
def _words(path: KeyPath) -> list[str]:
    return [word.lower().removesuffix("s") for key in path for word in _WORD.findall(str(key))]
