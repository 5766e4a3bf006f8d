"""What the experiments found, in a form that can be kept: paths, causes and the chart's words."""

from collections.abc import Callable
from typing import Literal

from msgspec import Struct

from compat.records import replace
from migrations.documents.values import Json, KeyPath

Cause = Literal["schema", "template", "unread", "field", "switch", "follows", "copied", "retired"]


class ValueFault(Struct, frozen=True):
    path: KeyPath
    cause: Cause
    place: str = ""
    words: str = ""
    """The chart's own."""
    others: tuple[KeyPath, ...] = ()
    """The fields that are unread, the switch that is off, or the value that is needed."""
    likely: KeyPath = ()
    parts: tuple[tuple[KeyPath, str], ...] = ()
    """What the schema says of it, or of each field in a list."""


class Judgement(Struct):
    faults: list[ValueFault] = []
    lacking: list[ValueFault] = []
    """Values that only the new chart needs."""
    unjudged: list[KeyPath] = []
    renders: bool = False
    """Whether the new chart does, without `left_out` and with `stand_ins`."""
    left_out: list[KeyPath] = []
    stand_ins: list[KeyPath] = []
    stop: ValueFault | None = None
    """Where the new chart fails, if it does so whatever is left out."""
    is_cut_short: bool = False


def without_keys(judgement: Judgement, values: Json) -> Judgement:
    """A key can be the user's text too. Each becomes a negative number: its place among them."""
    numbers = {key: -n for n, key in enumerate(_keys(values), start=1)}
    return with_paths(judgement, lambda path: tuple(numbers.get(key, key) for key in path))


def with_keys(judgement: Judgement, values: Json) -> Judgement:
    keys: dict[str | int, str | int] = {-n: key for n, key in enumerate(_keys(values), start=1)}
    return with_paths(judgement, lambda path: tuple(keys.get(key, key) for key in path))


def _keys(values: Json) -> list[str | int]:
    found: set[str] = set()
    waiting = [values]
    while waiting:
        if isinstance(value := waiting.pop(), dict):
            found.update(value)
            waiting += value.values()
        elif isinstance(value, list):
            waiting += value
    return [*sorted(found)]


def with_paths(old: Judgement, change: Callable[[KeyPath], KeyPath]) -> Judgement:
    def fault(each: ValueFault) -> ValueFault:
        others, likely = tuple(map(change, each.others)), change(each.likely)
        parts = tuple((change(path), words) for path, words in each.parts)
        return replace(each, path=change(each.path), others=others, likely=likely, parts=parts)

    return Judgement(
        faults=list(map(fault, old.faults)),
        lacking=list(map(fault, old.lacking)),
        unjudged=list(map(change, old.unjudged)),
        renders=old.renders,
        left_out=list(map(change, old.left_out)),
        stand_ins=list(map(change, old.stand_ins)),
        stop=old.stop,
    )
