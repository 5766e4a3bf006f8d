"""Paths among a release's values, and copies of the values with some of them changed."""

from collections.abc import Iterable, Iterator, Mapping

from migrations.chart_values import with_value
from migrations.documents.values import Json, KeyPath

STAND_IN = "stand-in"
_GONE = object()


def leaves(values: Json, under: KeyPath = ()) -> list[KeyPath]:
    """A list is one leaf."""
    if not isinstance(values, dict) or not values:
        return [under] if under else []
    return [path for key in sorted(values) for path in leaves(values[key], (*under, key))]


def fields(value: Json, under: KeyPath = ()) -> Iterator[KeyPath]:
    """Like `leaves`, but it goes into a list of mappings."""
    if value and isinstance(value, dict):
        for key in sorted(value):
            yield from fields(value[key], (*under, key))
    elif value and isinstance(value, list) and all(e and isinstance(e, dict) for e in value):
        for index, item in enumerate(value):
            yield from fields(item, (*under, index))
    elif under:
        yield under


def leaf_of(path: KeyPath) -> KeyPath:
    return next((path[:n] for n, key in enumerate(path) if isinstance(key, int)), path)


def is_under(path: KeyPath, parents: Iterable[KeyPath]) -> bool:
    return any(path[: len(each)] == each for each in parents)


def value_at(values: Json, path: KeyPath) -> Json:
    """None if it is not set."""
    for key in path:
        if isinstance(values, list) and isinstance(key, int) and key < len(values):
            values = values[key]
        else:
            values = values.get(key) if isinstance(values, dict) else None
    return values


def is_empty(value: Json) -> bool:
    return value in (None, "", [], {})


def with_values(values: Json, changes: Mapping[KeyPath, Json]) -> Json:
    for path, value in changes.items():
        values = with_value(values, path, value)
    return values


def without(values: Json, paths: Iterable[KeyPath]) -> Json:
    """A mapping or list that this empties goes too."""
    dropped = set(paths)
    parents = {path[:n] for path in dropped for n in range(len(path))}

    def kept(value: Json, path: KeyPath) -> Json:
        if path in dropped:
            return _GONE
        if path not in parents or not value or not isinstance(value, dict | list):
            return value
        entries = value.items() if isinstance(value, dict) else enumerate(value)
        left = {k: e for k, item in entries if (e := kept(item, (*path, k))) is not _GONE}
        return (left if isinstance(value, dict) else list(left.values())) or _GONE

    result = kept(values, ())
    return {} if result is _GONE else result


def stand_ins_for(paths: Iterable[KeyPath], values: Json) -> dict[KeyPath, str]:
    """A key such as `controller` has to name one of the `controllers`."""
    choices = {path: value_at(values, (f"{path[-1]}s",)) for path in paths}
    return {e: min(v) if v and isinstance(v, dict) else STAND_IN for e, v in choices.items()}
