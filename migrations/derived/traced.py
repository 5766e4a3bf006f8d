"""A value that a tool works out, with the place that decides each part of it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import TypeAlias

from msgspec import Struct

from compat.records import replace
from migrations.documents.values import Json, KeyPath
from migrations.spots import Spot
from migrations.subjects import Field


class UnwritableError(Exception):
    """A change cannot be made in the files. The message says why, and what to do."""


Spelling: TypeAlias = Callable[[str, Json], tuple[KeyPath, Json]]
"""How a new key and its value are written, below the mapping's place. Raises UnwritableError."""


class Traced(Struct, frozen=True, eq=False):
    value: Json
    """Of a scalar. What only the tool can work out is a placeholder, such as `${var.x}`."""
    at: Spot
    """The literal that decides it, or the expression that could not be followed."""
    parts: "Mapping[str, Traced] | Sequence[Traced] | None" = None
    entry: Spot | None = None
    """The key or item whose removal takes it out of its mapping or list. None if there is none,
    as where a value of lower precedence would come to light."""
    obstacle: str = ""
    """Why nothing can be written `at`, in whole sentences. Its parts have their own."""
    warning: str = ""
    """What else an edit of it, or of any part of it, changes."""
    spelling: Spelling | None = None
    """For a mapping whose keys are not written as rules see them."""
    encoded: Callable[[Json], Json] | None = None
    """For one that is written as a whole in another form, such as flags in a string: what to
    write `at` for a new value. Raises UnwritableError."""

    @property
    def plain(self) -> Json:
        if isinstance(self.parts, Mapping):
            return {key: each.plain for key, each in self.parts.items()}
        return self.value if self.parts is None else [each.plain for each in self.parts]

    @property
    def children(self) -> "Sequence[Traced]":
        return list(self.parts.values() if isinstance(self.parts, Mapping) else self.parts or ())

    def along(self, path: KeyPath) -> "Iterator[Traced]":
        """Itself, and as much of the path as exists."""
        yield self
        parts = self.parts or ()
        by_key: Json = parts if isinstance(parts, Mapping) else dict(enumerate(parts))
        if path and path[0] in by_key:
            yield from by_key[path[0]].along(path[1:])

    def locked(self, obstacle: str) -> "Traced":
        """With no part of it open to an edit."""
        parts = self.parts
        if isinstance(parts, Mapping):
            parts = {key: each.locked(obstacle) for key, each in parts.items()}
        elif parts is not None:
            parts = [each.locked(obstacle) for each in parts]
        return replace(self, parts=parts, obstacle=self.obstacle or obstacle)


def as_written(field: Field) -> Traced:
    """For a value that the tool takes just as it stands."""
    at = Spot.of(field)
    entry = at if field.path else None
    if isinstance(field.value, dict):
        return Traced(None, at, {each.key: as_written(each) for each in field.entries()}, entry)
    if isinstance(field.value, list):
        return Traced(None, at, list(map(as_written, field.items())), entry)
    return Traced(field.value, at, None, entry)


class Derived(Struct, frozen=True, eq=False):
    file: str
    """The one that declares it."""
    kind: str
    root: Traced
    tool: str
    """`terraform` or `ansible`."""
    name: str
    """In the tool's words, as in `rke_cluster.lab`."""
    item: KeyPath = ()
    """As in its Address: for a cluster config in Rancher's form, the key that stands for that."""
