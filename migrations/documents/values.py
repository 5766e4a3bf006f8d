"""JSON values, and the paths that lead into them."""

from functools import lru_cache
from typing import Any, TypeAlias

Json: TypeAlias = Any
KeyPath: TypeAlias = tuple[str | int, ...]
Operation: TypeAlias = dict[str, Json]


def pointer(path: KeyPath) -> str:
    return "".join([f"/{str(part).replace('~', '~0').replace('/', '~1')}" for part in path])


def parts(json_pointer: str) -> tuple[str, ...]:
    return tuple(p.replace("~1", "/").replace("~0", "~") for p in json_pointer.split("/")[1:])


@lru_cache(maxsize=256)  # most findings are at one of a few paths
def dotted(path: KeyPath) -> str:
    """A path as operators write it: `nodes[0].address`."""
    return "".join([f"[{p}]" if type(p) is int else f".{p}" for p in path]).removeprefix(".")


def same(left: Json, right: Json) -> bool:
    """Equality in which `true` is not `1`, as it is in Python."""
    return left is right or (left == right and _has_same_types(left, right))


def _has_same_types(left: Json, right: Json) -> bool:
    if left is right:
        return True
    if type(left) is dict:
        return all(_has_same_types(item, right[key]) for key, item in left.items())
    if type(left) is list:
        return all(map(_has_same_types, left, right))
    return type(left) is type(right)


def copied(value: Json) -> Json:
    """A deep copy in which no two places share an object, unlike `copy.deepcopy`."""
    if type(value) is dict:
        return {key: item if type(item) is str else copied(item) for key, item in value.items()}
    if type(value) is list:
        return [item if type(item) is str else copied(item) for item in value]
    return value
