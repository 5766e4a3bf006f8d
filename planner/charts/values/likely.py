"""Where a value has to go in the new chart. A name suggests the key, and a render confirms it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from functools import lru_cache

from migrations.documents.values import Json, KeyPath
from planner.charts.values.baseline import Baseline, Fact
from planner.charts.values.bench import Bench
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
    known, before = _known_keys(new.bench), _known_keys(old.bench)
    values = {path: value_at(old.values, path) for path in paths[:_MOST_VALUES]}
    taken = leaves(without(new.values, paths))
    guesses = {path: _guesses(path, known, before, taken) for path in values}
    found: dict[KeyPath, KeyPath] = {}
    switches = [path for path in values if isinstance(values[path], bool) and guesses[path]]
    for path in sorted(switches, key=len)[:_MOST_SWITCHES]:
        base = with_values(new.values, {found[each]: values[each] for each in found})
        if key := _same_effect(old, new, base, path, guesses[path]):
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
    old: Baseline, new: Baseline, base: Json, path: KeyPath, keys: Sequence[KeyPath]
) -> KeyPath | None:
    """The key at which flipping a switch changes most of what it changed in the old chart."""

    def effect(first: set[Fact] | None, second: set[Fact] | None) -> set[str]:
        is_told = first is not None and second is not None
        return {_anywhere(e) for _, e in (first or set()) ^ (second or set()) if is_told}

    flipped = with_values(old.values, {path: not value_at(old.values, path)})
    wanted = effect(old.changes([flipped])[0], set())
    for key in keys if wanted else ():
        got = effect(*new.changes(with_values(base, {key: each}) for each in (True, False)))
        if 2 * len(got & wanted) > max(len(got), len(wanted)):
            return key
    return None


def _anywhere(line: str) -> str:
    """A workload may be of another kind now."""
    return re.sub(r"^(Deployment|DaemonSet|StatefulSet)\.", "", line)


def _known_keys(bench: Bench) -> set[KeyPath]:
    paths = leaves(bench.defaults)
    for under, home in bench.scopes:
        for name, text in bench.contents.templates.items():
            if name.startswith(f"{home}templates/"):
                found = re.findall(r"\.Values\.([\w.]*\w)", text)
                paths += [(*under, *each.split(".")) for each in set(found)]
    return {path[:n] for path in paths for n in range(1, len(path) + 1)}


def _guesses(
    path: KeyPath, known: set[KeyPath], before: set[KeyPath], taken: Sequence[KeyPath]
) -> list[KeyPath]:
    """The value itself may have moved, or any mapping above it."""
    scores: dict[KeyPath, float] = {}
    parents = {key[:-1] for key in known}
    for key, score in _similar(path, known - before or known, known, parents):
        if key != path and not is_under(key, taken) and not is_under(key, [path]):
            scores[key] = max(score, scores.get(key, 0))
        elif key != path and is_under(key, [path]):  # a scalar became a mapping
            scores[key] = score
    return sorted(scores, key=lambda key: (-scores[key], key))[:_CANDIDATES]


def _similar(
    path: KeyPath, fresh: set[KeyPath], known: set[KeyPath], parents: set[KeyPath]
) -> Iterator[tuple[KeyPath, float]]:
    for depth in range(1, len(path) + 1):
        ours, rest = _words(path[:depth]), path[depth:]
        for key in known if depth == len(path) else fresh:
            whole = key + rest
            is_listed = whole in known
            if whole in parents or (rest and not is_listed and key in parents):
                continue
            theirs = _words(key)
            if key[-1] == path[depth - 1] or set(ours) & set(theirs) or (is_listed and rest):
                score = SequenceMatcher(None, _words(path), _words(whole)).ratio()
                yield whole, score + 0.3 * (key in fresh) + 0.2 * (whole[-1] == path[-1])


@lru_cache(maxsize=2**14)
def _words(path: KeyPath) -> list[str]:
    return [word.lower().removesuffix("s") for key in path for word in _WORD.findall(str(key))]
