"""YAML with `${...}` in it, as in a heredoc or a file for `templatefile`."""

from collections.abc import Callable, Sequence
from contextlib import suppress

from compat.records import replace
from migrations.derived.traced import COMPUTED, Traced
from migrations.documents.hcl import strings
from migrations.documents.hcl.parse import body_of
from migrations.documents.yaml.parse import ParseError, load
from migrations.spots import Spot
from planner.repository.terraform.modules import HclCode
from planner.repository.terraform.values import Evaluated, computed, worked_out

_Evaluate = Callable[[HclCode], Traced]


def filled_in(documents: Sequence[Traced] | None, evaluate: _Evaluate) -> list[Traced] | None:
    return None if documents is None else [_filled_in(each, evaluate) for each in documents]


def _filled_in(written: Traced, evaluate: _Evaluate) -> Traced:
    if written.parts is not None:
        inner = written.with_each(lambda each: _filled_in(each, evaluate))
        plain = {key: each for key, each in inner.entries.items() if "${" not in key}
        is_open = len(plain) < len(inner.entries)
        return replace(inner, parts=plain, is_open=True) if is_open else inner
    pieces = strings.pieces(written.text)
    values = [_value(each, written.at, evaluate) for each in pieces[1::2]]
    if not values:
        return written
    if len(values) == 1 and not any(pieces[::2]):
        return replace(_as_yaml(values[0]), entry=written.entry)
    pieces[1::2] = [COMPUTED if "\n" in each.text else each.text for each in values]
    return replace(worked_out("".join(pieces), written.at), entry=written.entry)


def _value(interpolation: str, at: Spot, evaluate: _Evaluate) -> Traced:
    with suppress(ParseError, KeyError):
        node = body_of(f"x = ({interpolation[2:-1]})").attributes["x"]
        return evaluate(HclCode(node, at, is_in_file=False))
    return computed(at)


def _as_yaml(value: Traced) -> Traced:
    """Whether the text stands in quotes is not known here, so it counts only if that is moot."""
    if isinstance(value, Evaluated) and value.decode and value.value == COMPUTED:
        documents = value.decode() or ()
        return documents[0] if len(documents) == 1 else computed(value.at)
    with suppress(ParseError):
        if not isinstance(value.value, str) or load(value.value) == [value.value]:
            return value
    return computed(value.at)
