"""The functions through which a value is followed. What any other gives is not known."""

from collections.abc import Callable, Sequence

from compat.records import replace
from migrations.derived.traced import COMPUTED, Traced, gathered
from migrations.spots import Spot
from planner.repository.terraform.values import (
    BY_TERRAFORM,
    Evaluated,
    collection,
    computed,
    is_known,
    is_null,
    worked_out,
)

_Function = Callable[[Spot, Sequence[Traced]], Traced | None]


def _same(_: Spot, arguments: Sequence[Traced]) -> Traced:
    return arguments[0]


def _trimmed(at: Spot, arguments: Sequence[Traced]) -> Traced:
    """What is cut off means nothing in YAML, so a heredoc stays open to an edit."""
    text = arguments[0]
    is_same = text.text == text.text.strip() or "\n" in text.text.strip()
    return text if is_same else worked_out(text.text.strip(), at)


def _encoded(at: Spot, arguments: Sequence[Traced]) -> Traced:
    return Evaluated(COMPUTED, at, obstacle=BY_TERRAFORM, decode=lambda: arguments[:1])


def _merged(at: Spot, arguments: Sequence[Traced]) -> Traced:
    parts: dict[str, Traced] = {}
    given = [each for each in arguments if not is_null(each)]
    for each in given:
        if each.parts is None or each.is_open:
            obstacle = "A part that Terraform works out may override this, so change it by hand."
            parts = {key: part.locked(obstacle) for key, part in parts.items()}
        parts |= {k: replace(e, entry=None) if k in parts else e for k, e in each.entries.items()}
    is_open = any(each.parts is None or each.is_open for each in given)
    if given and given[-1].parts is not None and not given[-1].obstacle:
        return collection(given[-1].at, parts, is_open=is_open, spelling=given[-1].spelling)
    return collection(at, parts, is_open=is_open, spelling=gathered(at, {}).spelling)


def _joined_lists(at: Spot, arguments: Sequence[Traced]) -> Traced:
    lists = ([each] if each.parts is None else each.items for each in arguments)
    return collection(at, [item for each in lists for item in each])


def _looked_up(at: Spot, arguments: Sequence[Traced]) -> Traced | None:
    if len(arguments) < 2 or arguments[0].parts is None or not is_known(arguments[1]):
        return None
    holder, key, *fallback = arguments
    return holder.entries.get(key.text) or (None if holder.is_open else next(iter(fallback), None))


def _first_set(_: Spot, arguments: Sequence[Traced]) -> Traced | None:
    return next((each for each in arguments if not is_null(each) and each.value != ""), None)


def _joined(at: Spot, arguments: Sequence[Traced]) -> Traced | None:
    if len(arguments) != 2 or arguments[1].parts is None:
        return None
    return worked_out(arguments[0].text.join(each.text for each in arguments[1].items), at)


def _length(at: Spot, arguments: Sequence[Traced]) -> Traced | None:
    (value, *_) = arguments
    return worked_out(len(value.parts or value.text), at) if is_known(value) else None


FUNCTIONS: dict[str, _Function] = {
    **dict.fromkeys(("nonsensitive", "tolist", "tomap", "toset", "tostring"), _same),
    **dict.fromkeys(("chomp", "trimspace"), _trimmed),
    **dict.fromkeys(("jsonencode", "yamlencode"), _encoded),
    "coalesce": _first_set,
    "concat": _joined_lists,
    "join": _joined,
    "length": _length,
    "lookup": _looked_up,
    "merge": _merged,
}


def called(name: str, at: Spot, arguments: Sequence[Traced]) -> Traced:
    function = FUNCTIONS.get(name) if arguments else None
    return (function and function(at, arguments)) or computed(at)
