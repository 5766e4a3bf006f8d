"""Which versions of its own APIs each release of an add-on serves, and how they differ."""

from collections.abc import Mapping
from functools import cache, cached_property
from pathlib import Path
from typing import Literal, TypeAlias

from compat.apis import group_of
from compat.decoding import Record, decode
from compat.hazards import Sources
from compat.versions import Version

FILE = "addon-apis.json"
_DATA = Path(__file__).parent / "data"

How: TypeAlias = Literal[
    "removed",
    "added",
    "required",
    "fields",
    "type",
    "values",
    "pattern",
    "limit",
    "rule",
    "default",
]


class Span(Record, frozen=True):
    """Releases in a row. A minor stands for its first release."""

    since: Version | None = None
    """None if the oldest release that was read is among them."""
    until: Version | None = None
    """The first that is no longer among them."""

    def __contains__(self, release: Version) -> bool:
        """A release that is known only by its minor is among them if any of its patches is."""
        has_begun = not self.since or self.since <= release or self.since.line == release
        return has_begun and not (self.until and self.until <= release)


class Difference(Record, frozen=True):
    """A way in which a newer schema treats a field otherwise."""

    path: str
    """Dotted, with `*` for each item of a list and `?` for each entry of a map."""
    how: How
    detail: tuple[str, ...] = ()
    """What the newer schema wants. For `default`, the old default as JSON."""


class CustomApi(Record, frozen=True):
    """One kind in one apiVersion."""

    served: tuple[Span, ...]
    stored: tuple[Span, ...] = ()
    optional: tuple[Span, ...] = ()
    """Where only the CRDs that a cluster has to opt into serve it."""
    successors: dict[str, tuple[Difference, ...]] = {}
    """For one that ends: the later apiVersions whose schemas were compared with its own."""

    def is_served(self, release: Version) -> bool:
        return any(release in span for span in self.served)

    def is_optional(self, release: Version) -> bool:
        return any(release in span for span in self.optional)

    def ended(self, release: Version) -> Version | None:
        """The release since which it is gone. None if it is served, or is yet to come."""
        ends = [span.until for span in self.served if span.until and span.until <= release]
        return ends[-1] if ends and not self.is_served(release) else None


class Served(Record, frozen=True, dict=True):
    """What an importer has read from the CRDs of one add-on."""

    first: Version
    last: Version
    """The oldest and the newest minor that were read."""
    apis: dict[str, CustomApi]
    """By `APIVERSION KIND`."""
    sources: Sources

    def covers(self, release: Version) -> bool:
        return self.first <= release.line <= self.last

    def versions_of(self, api_version: str, kind: str) -> Mapping[str, CustomApi]:
        """Each apiVersion in which its group has ever had the kind."""
        return self._by_kind.get((group_of(api_version), kind), {})

    @cached_property
    def _by_kind(self) -> dict[tuple[str, str], dict[str, CustomApi]]:
        found: dict[tuple[str, str], dict[str, CustomApi]] = {}
        for key, api in self.apis.items():
            api_version, kind = key.split()
            found.setdefault((group_of(api_version), kind), {})[api_version] = api
        return found


class CrdOrigin(Record, frozen=True):
    """Where an add-on's makers keep its CRDs."""

    repository: str
    first: Version
    paths: tuple[str, ...]
    """Files or directories. In each release, the first that has CRDs counts."""
    groups: tuple[str, ...]
    """How the names of its own API groups end. It may ship the CRDs of others too."""
    pins: str | None = None
    """A directory that names the releases of other repositories, which then hold `paths`."""
    optional: dict[str, str] = {}
    """More paths, of CRDs that a cluster has to opt into, each with what the makers call them."""
    moved_groups: dict[str, str] = {}
    """The new name of a group whose kinds went on under another."""


class Guide(Record, frozen=True):
    """What the makers say of some kinds, where their schemas alone do not tell."""

    group: str
    kinds: tuple[str, ...]
    sources: Sources
    unused: tuple[str, ...] = ()
    """Fields that nothing reads any more. Each goes only where the new version lacks it."""
    moved: dict[str, str] = {}
    """The new place of a removed field, from the mapping that holds it."""
    first_of: dict[str, str] = {}
    """The list beside a removed field, at whose start its value belongs."""
    instead: dict[str, str] = {}
    """What a person has to use in place of a removed field."""
    advice: str = ""
    """What else a person has to know, as sentences."""
    setup: str = ""
    """What the add-on needs before the new version works, unless RKE2 or K3s bundles it."""


class CustomReference(Record, frozen=True):
    """Where a kind names another object with apiVersion and kind."""

    kind: str
    path: str
    needs_version: bool = False
    """Whether its controller is known to ask for that very version."""


class Reprieve(Record, frozen=True):
    """A chart's value that has its CRDs serve an apiVersion for longer."""

    api_version: str
    value: str
    since: Version
    sources: Sources


class Conversions(Record, frozen=True):
    guides: tuple[Guide, ...]
    references: tuple[CustomReference, ...]
    reprieves: tuple[Reprieve, ...]

    def guide(self, group: str, kind: str) -> Guide | None:
        return next((e for e in self.guides if e.group == group and kind in e.kinds), None)


@cache
def conversions() -> Conversions:
    return decode(_DATA / "addon-conversions.yaml", Conversions)


@cache
def owner_of(api_version: str) -> str | None:
    """The add-on that an API group belongs to."""
    group = f".{group_of(api_version)}"
    owners = (
        name for name, e in origins().items() for end in e.groups if group.endswith(f".{end}")
    )
    return next(owners, None)


@cache
def origins() -> Mapping[str, CrdOrigin]:
    return decode(_DATA / "crd-origins.yaml", dict[str, CrdOrigin])


@cache
def served_apis() -> Mapping[str, Served]:
    """By add-on."""
    return decode(_DATA / FILE, dict[str, Served])
