"""How a caller says whether a new key in a body is a block or an attribute."""

from migrations.documents.hcl.expressions import Body, Repeated
from migrations.documents.values import Json, KeyPath

BLOCK_MARK, ATTRIBUTE_MARK = " {}", " ="


def as_block(name: str) -> str:
    """For a mapping, or for a list of mappings that are each a block."""
    return name + BLOCK_MARK


def as_attribute(name: str) -> str:
    return name + ATTRIBUTE_MARK


def another_block(body: Body, name: str, value: Json) -> tuple[KeyPath, Json]:
    """Below `body`, the path and the value that add a block after the others of its type."""
    there = body.entries.get(name)
    if there is None:
        return (as_block(name),), value
    return (name, len(there.items) if isinstance(there, Repeated) else "-"), value
