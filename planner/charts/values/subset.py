"""As many of the values as a chart renders with, and stand-ins for those that it insists on."""

from collections.abc import Sequence

from msgspec import Struct

from migrations.documents.values import Json, KeyPath
from planner.charts.helm_program import HelmOutput
from planner.charts.values.bench import Bench
from planner.charts.values.errors import error_of, message_of, named_keys, named_paths
from planner.charts.values.paths import (
    STAND_IN,
    is_empty,
    is_under,
    leaves,
    stand_ins_for,
    value_at,
    with_values,
    without,
)

_MOST_GUESSES = 6
_MOST_STAND_INS = 20


class Subset(Struct, frozen=True):
    values: Json
    """They render."""
    refused: dict[KeyPath, HelmOutput] = {}
    """Each leaf that is left out, and what happens when it is added."""
    stand_ins: dict[KeyPath, HelmOutput] = {}
    """Each leaf that is made up, and what happened without it."""


def renderable(bench: Bench, values: Json, *, fills_in: bool = True) -> Subset | None:
    stand_ins: dict[KeyPath, HelmOutput] = {}
    left_out: list[KeyPath] = []
    seen: set[str] = set()
    while (output := bench.run(rest := without(values, left_out))).error is not None:
        seen.add(error_of(output))
        may_fill = fills_in and len(stand_ins) < _MOST_STAND_INS
        if may_fill and (lacking := _lacking(bench, rest, output, left_out, seen)):
            stand_ins[lacking] = output
            values = with_values(values, stand_ins_for([lacking], values))
        elif culprit := _culprit(bench, rest, output, seen, list(stand_ins)):
            left_out.append(culprit)
        elif rest and bench.renders({}):
            left_out = [(key,) for key in values]
        else:
            return None
    refused = _still_refused(bench, values, [e for e in leaves(values) if is_under(e, left_out)])
    kept = without(values, refused)
    for path in list(stand_ins):
        if path in refused or bench.renders(without(kept, [path])):
            kept = without(kept, [path])
            del stand_ins[path]
            refused.pop(path, None)
    return Subset(kept, refused, stand_ins)


def _lacking(
    bench: Bench, values: Json, output: HelmOutput, left_out: list[KeyPath], seen: set[str]
) -> KeyPath | None:
    def is_unset(path: KeyPath) -> bool:
        above = (value_at(e, path[:n]) for e in (values, bench.defaults) for n in range(len(path)))
        is_free = all(each is None or isinstance(each, dict) for each in above)
        own = (value_at(each, path) for each in (values, bench.defaults))
        return is_free and all(map(is_empty, own)) and not is_under(path, left_out)

    paths = list(filter(is_unset, named_paths(bench, output)))[:_MOST_GUESSES]
    results = bench.run_all(with_values(values, stand_ins_for([path], values)) for path in paths)
    for path, result in zip(paths, results, strict=True):
        # Some charts gather all their complaints in one message.
        is_past = result.place != output.place or len(message_of(result)) < len(message_of(output))
        is_news = error_of(result) not in seen and STAND_IN not in error_of(result)
        if result.error is None or (is_past and is_news and message_of(result)):
            return path
    return None


def _culprit(
    bench: Bench, values: Json, output: HelmOutput, seen: set[str], spared: list[KeyPath]
) -> KeyPath | None:
    """A value or mapping without which this error is gone."""
    own = [path for path in leaves(values) if path not in spared]
    nodes = sorted({path[:n] for path in own for n in range(1, len(path) + 1)})
    chains = named_keys(bench, output)
    closeness = {node: _closeness(node, chains) for node in nodes}
    named = sorted((node for node in nodes if closeness[node][0]), key=closeness.__getitem__)
    # Leaving out what a chart needs also ends an error, by causing an earlier one.
    seen = seen | {error_of(bench.run({}))} - {""}
    found = _best(bench, values, named[::-1][:_MOST_GUESSES], seen)
    while not found or closeness[found][0] < 2:
        children = [each for each in nodes if each[:-1] == (found or ())]
        is_only = found and len(children) == 1
        child = children[0] if is_only else _best(bench, values, children, seen)
        if not child or (found and not is_only and _is_switch(values, child)):
            break
        found = child
    return found


def _closeness(node: KeyPath, chains: list[list[str]]) -> tuple[int, int]:
    """How many of its last keys end a dotted name in the error, and how early that name comes."""
    ends = (
        (count, -rank)
        for rank, chain in enumerate(chains)
        for count in range(1, len(node) + 1)
        if list(node[-count:]) == chain[-count:]
    )
    return max(ends, default=(0, 0))


def _best(bench: Bench, values: Json, paths: Sequence[KeyPath], seen: set[str]) -> KeyPath | None:
    """Turning a feature off also ends an error in it, so a switch comes last."""
    results = bench.run_all(without(values, [path]) for path in paths)
    ranked = [
        (_is_switch(values, path), bool(result.error), -len(result.documents), -len(path), number)
        for number, (path, result) in enumerate(zip(paths, results, strict=True))
        if error_of(result) not in seen
    ]
    return paths[min(ranked)[-1]] if ranked else None


def _is_switch(values: Json, path: KeyPath) -> bool:
    return value_at(values, path) is True


def _still_refused(bench: Bench, values: Json, out: list[KeyPath]) -> dict[KeyPath, HelmOutput]:
    """Put back what can be put back: whole mappings first, since their keys need each other."""
    groups = _parts(out)
    while True:
        waiting = len(out)
        for group in sorted(groups, key=lambda each: not _is_switch(values, each[0])):
            if bench.renders(without(values, rest := [e for e in out if e not in group])):
                out = rest
                groups.remove(group)
        if len(out) == waiting:
            if len(groups) == len(out):
                break
            groups = [part for group in groups for part in _parts(group)]
    return {path: bench.run(without(values, set(out) - {path})) for path in out}


def _parts(paths: list[KeyPath]) -> list[list[KeyPath]]:
    """Split at the first key in which they differ."""
    if len(paths) < 2:
        return [paths] if paths else []
    depth = next(n for n, keys in enumerate(zip(*paths, strict=False)) if len(set(keys)) > 1)
    keys = dict.fromkeys(path[depth] for path in paths)
    return [[path for path in paths if path[depth] == key] for key in keys]
