"""A value that a tool works out, with the place that decides each part of it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NoReturn, TypeAlias

from msgspec import Struct

from compat.records import replace
from migrations.documents.values import Json, KeyPath
from migrations.drafts import text_of
from migrations.spots import Spot
from migrations.subjects import DocumentKind, Field
from migrations.wording import is_placeholder

COMPUTED = "${computed}"
"""Stands for what only the tool can work out. The expression is left out: it may hold a secret."""
OF_ANOTHER_CLUSTER = DocumentKind("of another cluster")
"""No rule sees it. It is kept to tell whether an edit would change it too."""
CHART_RELEASE = DocumentKind("chart release")
RKE_PROVIDER = DocumentKind("rke provider")
INVENTORY = DocumentKind("inventory")


class UnwritableError(Exception):
    """A change cannot be made in the files. The message says why, and what to do."""


Spelling: TypeAlias = Callable[[str, Json], tuple[KeyPath, Json]]
"""How a new key and its value are written, below the mapping's place. Raises UnwritableError."""


class Traced(Struct, frozen=True, eq=False):
    value: Json
    """Of a scalar. What only the tool can work out is a placeholder."""
    at: Spot
    """The literal that decides it, or the expression that could not be followed."""
    parts: "Mapping[str, Traced] | Sequence[Traced] | None" = None
    entry: Spot | None = None
    """The key or item whose removal takes it out of its mapping or list. None if there is none,
    as where a value of lower precedence would come to light."""
    obstacle: str = ""
    """Why nothing can be written `at`, in whole sentences. Its parts have their own."""
    warning: tuple[str, str] | None = None
    """What else bears on an edit of it, or of any part of it, and what to check."""
    spelling: Spelling | None = None
    """For a mapping whose keys are not written as rules see them."""
    encoded: Callable[[Json], Json] | None = None
    """For one that is written as a whole in another form, such as flags in a string: what to
    write `at` for a new value. Raises UnwritableError."""
    is_open: bool = False
    """For a mapping: whether it may have more keys than are known."""

    @property
    def plain(self) -> Json:
        if isinstance(self.parts, Mapping):
            return {key: each.plain for key, each in self.parts.items()}
        return self.value if self.parts is None else [each.plain for each in self.parts]

    @property
    def text(self) -> str:
        return text_of(self.value)

    @property
    def is_computed(self) -> bool:
        """As a whole or, for a text, in part."""
        return is_placeholder(self.text)

    @property
    def entries(self) -> "Mapping[str, Traced]":
        return self.parts if isinstance(self.parts, Mapping) else {}

    @property
    def items(self) -> "Sequence[Traced]":
        return self.parts if isinstance(self.parts, Sequence) else ()

    @property
    def children(self) -> "Sequence[Traced]":
        return [*self.entries.values(), *self.items]

    def get(self, key: str) -> "Traced | None":
        """None also for a null, which Terraform takes as not set."""
        found = self.entries.get(key)
        return found if found and (found.value, found.parts) != (None, None) else None

    def along(self, path: KeyPath) -> "Iterator[Traced]":
        """Itself, and as much of the path as exists."""
        yield self
        by_key: Json = self.entries or dict(enumerate(self.items))
        if path and path[0] in by_key:
            yield from by_key[path[0]].along(path[1:])

    def walk(self, path: KeyPath = ()) -> "Iterator[tuple[KeyPath, Traced]]":
        yield path, self
        parts: list[tuple[str | int, Traced]] = [*self.entries.items(), *enumerate(self.items)]
        for key, each in parts:
            yield from each.walk((*path, key))

    def with_each(self, change: "Callable[[Traced], Traced]") -> "Traced":
        if isinstance(self.parts, Mapping):
            return replace(self, parts={key: change(each) for key, each in self.parts.items()})
        return self if self.parts is None else replace(self, parts=list(map(change, self.parts)))

    def locked(self, obstacle: str) -> "Traced":
        """With no part of it open to an edit."""
        inner = self.with_each(lambda each: each.locked(obstacle))
        return replace(inner, obstacle=self.obstacle or obstacle)


def as_written(field: Field) -> Traced:
    """For a value that the tool takes just as it stands."""
    at = Spot.of(field)
    entry = at if field.path else None
    if isinstance(field.value, dict):
        return Traced(None, at, {each.key: as_written(each) for each in field.entries()}, entry)
    if isinstance(field.value, list):
        return Traced(None, at, list(map(as_written, field.items())), entry)
    return Traced(field.value, at, None, entry)


def fixed(value: Json, at: Spot, obstacle: str) -> Traced:
    """For a value that is known, and that is not written anywhere as it is."""
    parts: Mapping[str, Traced] | Sequence[Traced] | None = None
    if isinstance(value, dict):
        parts = {str(key): fixed(each, at, obstacle) for key, each in value.items()}
    elif isinstance(value, list):
        parts = [fixed(each, at, obstacle) for each in value]
    return Traced(value if parts is None else None, at, parts, obstacle=obstacle)


def gathered(at: Spot, parts: Mapping[str, Traced | None]) -> Traced:
    """A mapping that is written nowhere. Its parts can change, but it can get no new one."""
    return Traced(None, at, {key: each for key, each in parts.items() if each}, spelling=_nowhere)


def _nowhere(key: str, _: Json) -> NoReturn:
    raise UnwritableError(f"The files have no place yet for {key}, so add it by hand.")


class Derived(Struct, frozen=True, eq=False):
    file: str
    """The one that declares it. For Terraform, that is a file of the root module."""
    kind: str
    root: Traced
    tool: str
    """`terraform` or `ansible`."""
    name: str
    """In the tool's words, as in `rke_cluster.lab`. What belongs to a cluster has its name."""
    item: KeyPath = ()
    """As in its Address: for a cluster config in Rancher's form, the key that stands for that."""
    aliases: tuple[str, ...] = ()
    """For a cluster: all that --cluster takes for it. The first is the one to show."""

    @property
    def files(self) -> set[str]:
        return {self.file, *(each.at.address.file for _, each in self.root.walk())}
