"""A rendered object as lines of YAML that can be compared, and masked, one by one."""

import json
import re
from collections.abc import Iterator
from typing import NamedTuple, Protocol

from migrations.documents.values import Json

_FIRST = ("apiVersion", "kind", "name", "metadata")
_BARE = re.compile(r"(?:[A-Za-z_/•(]|--?[A-Za-z]|\d+[A-Za-z]{1,2}$)(?:[^\s:#]|:\S| (?=[^\s#]))*")
_NO_TEXT = re.compile(r"true|false|yes|no|on|off|null|[yn]", re.IGNORECASE)


class Shown(Protocol):
    def __call__(self, line: str, *, is_key: bool = False) -> str: ...


class ObjectLine(NamedTuple):
    under: tuple[str, ...]
    """The keys above it. They keep a line from being matched with its like in another place."""
    text: str


def as_it_is(line: str, *, is_key: bool = False) -> str:
    return line


def lines_of(value: Json, shown: Shown = as_it_is) -> list[ObjectLine]:
    """The keys are sorted, as a template's order means nothing. `shown` adds and drops no line."""
    return list(_lines(value, (), "", "", shown))


def _lines(
    value: Json, under: tuple[str, ...], lead: str, indent: str, shown: Shown
) -> Iterator[ObjectLine]:
    """`lead` starts the first line, and `indent` each later one."""
    if value and isinstance(value, dict):
        for key in sorted(value, key=_rank):
            item, name = value[key], shown(str(key), is_key=True)
            head, below = f"{lead}{_scalar(name)}:", (*under, name)
            if item and isinstance(item, dict | list):
                yield ObjectLine(under, head)
                yield from _lines(item, below, f"{indent}  ", f"{indent}  ", shown)
            else:
                yield from _leaf(item, under, below, f"{head} ", f"{indent}  ", shown)
            lead = indent
    elif value and isinstance(value, list):
        for item in value:
            yield from _lines(item, under, f"{lead}- ", f"{indent}  ", shown)
            lead = indent
    else:
        yield from _leaf(value, under, under, lead, indent, shown)


def _leaf(
    value: Json,
    under: tuple[str, ...],
    below: tuple[str, ...],
    lead: str,
    indent: str,
    shown: Shown,
) -> Iterator[ObjectLine]:
    if not isinstance(value, str):
        text = shown(str(value)) if type(value) in (int, float) else json.dumps(value, default=str)
        yield ObjectLine(under, lead + text)
    elif "\n" in value:
        header = "|" + "2" * value[0].isspace() + "-" * (value[-1] != "\n")
        yield ObjectLine(under, lead + header)
        for line in value.removesuffix("\n").split("\n"):
            yield ObjectLine(below, indent + shown(line))
    else:
        yield ObjectLine(under, lead + _scalar(shown(value)))


def _scalar(text: str) -> str:
    is_bare = _BARE.fullmatch(text) and not _NO_TEXT.fullmatch(text)
    return text if is_bare else json.dumps(text, ensure_ascii=False)


def _rank(key: object) -> tuple[int, str]:
    return _FIRST.index(key) if key in _FIRST else len(_FIRST), str(key)
