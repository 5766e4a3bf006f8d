"""The values of Terraform's language, as far as the files decide them."""

from collections.abc import Callable, Mapping, Sequence

from compat.records import replace
from migrations.derived.traced import COMPUTED, Traced, fixed
from migrations.documents.values import Json
from migrations.spots import Spot
from planner.repository.tool_files import SourceOf, documents_in

BY_TERRAFORM = "Terraform works this value out, so change it by hand."
MOST_PARTS = 100_000
"""A few locals that each use the one before twice would otherwise fill the memory."""


class Evaluated(Traced, frozen=True, eq=False):
    size: int = 1
    decode: Callable[[], Sequence[Traced] | None] | None = None
    """For a text that is made from a file, a template or a value: the YAML documents in it."""
    is_blocks: bool = False
    """For a list: whether its items are blocks, and not the items of an attribute."""


def computed(at: Spot) -> Traced:
    return Traced(COMPUTED, at, obstacle=BY_TERRAFORM)


def worked_out(value: Json, at: Spot) -> Traced:
    return computed(at) if len(str(value)) > MOST_PARTS else fixed(value, at, BY_TERRAFORM)


def collection(at: Spot, parts: Mapping[str, Traced] | Sequence[Traced], **more: Json) -> Traced:
    children = parts.values() if isinstance(parts, Mapping) else parts
    size = 1 + sum(map(_size, children))
    return Evaluated(None, at, parts, size=size, **more) if size <= MOST_PARTS else computed(at)


def _size(value: Traced) -> int:
    return value.size if isinstance(value, Evaluated) else 1 + sum(map(_size, value.children))


def is_null(value: Traced) -> bool:
    return value.value is None and value.parts is None


def is_known(value: Traced) -> bool:
    return not any(COMPUTED in each.text or each.is_open for _, each in value.walk())


def blocks_of(value: Traced | None) -> Sequence[Traced]:
    """Also for an attribute with a list of objects, which newer providers take in their place."""
    return [] if value is None else value.items if value.parts is not None else [value]


def documents_of(text: Traced, source_of: SourceOf) -> Sequence[Traced] | None:
    """None if the text is not known, or is no YAML."""
    if isinstance(text, Evaluated) and text.decode:
        found = text.decode()
    else:
        is_text = isinstance(text.value, str) and COMPUTED not in text.value
        found = documents_in(text, source_of) if is_text else None
    return found and [replace(each, warning=each.warning or text.warning) for each in found]
