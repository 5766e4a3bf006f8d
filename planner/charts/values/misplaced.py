"""Values that an edit takes from a key that was read, and puts under one that is not."""

from collections.abc import Iterator

from msgspec import Struct

from migrations.documents.values import Json, KeyPath, same
from planner.charts.values.baseline import Baseline
from planner.charts.values.bench import Bench
from planner.charts.values.paths import fields, is_empty, leaf_of, leaves, value_at
from planner.charts.values.reading import ValueReads
from planner.charts.values.subset import renderable


class Misplaced(Struct, frozen=True):
    old: KeyPath
    new: KeyPath
    is_sure: bool
    """False where the two may only be alike by chance, as two switches are."""


def likely_moves(before: Json, after: Json) -> list[Misplaced]:
    """A value that is only removed, or only added, is taken to be meant that way."""
    old, new = set(leaves(before)), set(leaves(after))
    return [
        move
        for gone in sorted(old - new, key=str)
        for come in sorted(new - old, key=str)
        for move in _move(gone, value_at(before, gone), come, value_at(after, come))
    ]


def _move(old: KeyPath, was: Json, new: KeyPath, now: Json) -> Iterator[Misplaced]:
    if is_empty(was) or is_empty(now):
        return
    is_switch, is_named_alike = isinstance(was, bool), old[-1] == new[-1]
    if same(was, now) or (not is_switch and str(was) == str(now)):
        yield Misplaced(old, new, is_sure=not is_switch and (is_named_alike or len(str(was)) > 1))
    elif is_named_alike and not is_switch:
        yield Misplaced(old, new, is_sure=False)


def misplaced(old: Bench, before: Json, new: Bench, after: Json) -> list[Misplaced]:
    """Raises RenderLimitError. A chart that does not render is reported elsewhere."""
    moves = likely_moves(before, after)
    dead = _unread(new, after, {each.new for each in moves})
    arrived = {e.old for e in moves if e.new not in dead and e.is_sure}
    moves = [each for each in moves if each.new in dead and each.old not in arrived]
    idle = _unread(old, before, {each.old for each in moves})
    moves = [each for each in moves if each.old not in idle]
    moves.sort(key=lambda each: (each.is_sure, each.old[-1] == each.new[-1]))
    return list({each.new: each for each in moves}.values())


def _unread(bench: Bench, values: Json, paths: set[KeyPath]) -> set[KeyPath]:
    if not (paths and (subset := renderable(bench, values))):
        return set()
    absent = [under for under, home in bench.scopes if home is None]
    own = [each for each in fields(subset.values) if leaf_of(each) in paths]
    own = [each for each in own if not any(each[: len(e)] == e for e in absent)]
    reads = ValueReads(Baseline(bench, subset.values), own)
    unread = set(reads.surely_unread(reads.unread()))
    return set(map(leaf_of, unread)) - {leaf_of(each) for each in own if each not in unread}
