"""The field paths in the catalog, such as `spec.ports.*.name` or `metadata.annotations[a.b/c]`."""

import re
from functools import cache

from migrations.subjects import Field


@cache
def keys_of(path: str) -> tuple[str, ...]:
    return tuple(quoted or plain for quoted, plain in re.findall(r"\[(.+?)\]|([^.\[]+)", path))


def select(start: Field, path: str) -> list[Field]:
    """The fields that exist at a path."""
    found = [start]
    for key in keys_of(path):
        found = [inner for each in found for inner in children(each, key) if inner.exists]
    return found


def children(field: Field, key: str) -> list[Field]:
    """`*` is each item of a list, `?` each entry of a mapping, and a number is an index."""
    if key in ("*", "?"):
        return field.items() if key == "*" else field.entries()
    return [field[int(key) if key.isdigit() else key]]
