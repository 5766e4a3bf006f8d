"""Known-bad releases and transitions, and the conditions under which they bite."""

import re
from collections.abc import Iterable, Iterator
from typing import Annotated, Literal, TypeAlias

import msgspec

from compat.decoding import Record
from compat.versions import Packaged, Range, maybe_version

Severity: TypeAlias = Literal["blocker", "warning", "note"]
Sources: TypeAlias = Annotated[
    tuple[Annotated[str, msgspec.Meta(pattern="^https://")], ...], msgspec.Meta(min_length=1)
]
HostFact: TypeAlias = Literal[
    "backing_filesystem",
    "cgroup_version",
    "containerd",
    "docker",
    "os",
    "os_image",
    "storage_driver",
]
DistributionOfHazard: TypeAlias = Literal["rke1", "kubernetes"] | Packaged
_SUBJECTS = ("setting", "rancher_setting", "config", "cluster", "host", "object", "image", "chart")


class Affected(Record, frozen=True):
    """A step is affected when every range that is given holds."""

    kubernetes: Range | None = None
    rke: Range | None = None
    upgrading_from: Range | None = None
    """The Kubernetes version that runs when the step starts. With `releases`, the version that the
    install has today."""
    images: dict[str, Range] = {}
    """By `system_images` key, the version that is in use after the step."""
    releases: dict[str, Range] = {}
    """Of one component, such as rancher or kind, or a part that RKE2 or K3s bundles."""


class Condition(Record, frozen=True):
    """About one of `_SUBJECTS`, or else `any_of`."""

    setting: str | None = None
    """A dotted key of cluster.yml. RKE's default counts where it is not set."""
    rancher_setting: str | None = None
    """A key of a cluster in Rancher, beside its RKE config, as Rancher's cluster YAML spells it."""
    config: str | None = None
    """A key of RKE2's or K3s's merged config. All of a hazard's have to hold on the same node."""
    cluster: str | None = None
    """A dotted path in Rancher's object for an RKE2 or K3s cluster. `*` is each item of a list."""
    host: HostFact | None = None
    one_of: tuple[str, ...] = ()
    none_of: tuple[str, ...] = ()
    within: Range | None = None
    matching: str = ""
    """A regular expression that is found in the value, or in the whole name of an `image`."""
    known_good: str = ""
    """Another, for `os` and `os_image`. A host that fits neither is not known to be safe."""

    chart: str | None = None
    """Its name or, for a bundled one, that of its HelmChartConfig."""
    repository: str = ""
    """A regular expression that is found in the address or the name of the chart's repository."""
    value: str = ""
    """A dotted path among the chart's values."""

    image: str | None = None
    """How the path of an image that some workload runs ends."""

    object: str | None = None
    """The kind of a Kubernetes object."""
    named: tuple[str, ...] = ()
    under: str = ""
    """The JSON Pointer of a mapping with a key that matches, or of a list with such an item."""
    key_matching: str = ""
    """With `one_of` or `none_of`, that key's value has to fit too."""
    if_absent: str | None = None
    """How to supply the setting or object, where its absence from the files settles nothing."""
    says: str = ""
    """How a finding begins, where the trigger is only a sign of what matters."""
    any_of: "tuple[Condition, ...]" = ()

    def __post_init__(self) -> None:
        if sum(bool(getattr(self, each)) for each in (*_SUBJECTS, "any_of")) != 1:
            raise ValueError(f"a condition takes exactly one of {', '.join(_SUBJECTS)} and any_of")
        is_whole = self.object or self.image or self.any_of or (self.chart and not self.value)
        if not (is_whole or self.one_of or self.none_of or self.within or self.matching):
            raise ValueError("a condition on a value needs one_of, none_of or within, or matching")
        for name in ("key_matching", "matching", "known_good", "repository"):
            try:
                re.compile(getattr(self, name))
            except re.error as error:
                raise ValueError(f"{name} is not a regular expression: {error}") from None

    def is_for(self, distribution: DistributionOfHazard) -> bool:
        if self.any_of:
            return any(each.is_for(distribution) for each in self.any_of)
        if self.config or self.cluster:
            return distribution in ("rke2", "k3s")
        return distribution == "rke1" or not self.setting

    def admits(self, value: str) -> bool:
        if self.within:
            release = maybe_version(re.split("[-+~]", value)[0])
            return release is not None and release in self.within
        if self.matching and not re.search(self.matching, value):
            return False
        return value not in self.none_of and (not self.one_of or value in self.one_of)


def flattened(conditions: Iterable[Condition]) -> Iterator[Condition]:
    for each in conditions:
        yield from flattened(each.any_of) if each.any_of else [each]


class Hazard(Record, frozen=True):
    id: Annotated[str, msgspec.Meta(pattern="^[a-z0-9][a-z0-9.-]*$")]
    title: str
    severity: Severity
    affects: Affected
    symptom: str
    remedy: str
    confidence: Literal["confirmed-by-fix", "maintainer-said", "reporter-said"]
    sources: Sources
    when: tuple[Condition, ...] = ()
    """All must hold. The first says where a finding points."""
    ends_route: bool = False
    """True for what cannot be overcome in place."""
    permanent: bool = False
    """True for a change that later releases keep. An older patch release would only put it off, so
    the route does not avoid it, and it is reported on the step that brings it."""
    once: bool = False
    """True where the triggers are only signs, and not each a thing to mend: one finding does."""
    distributions: tuple[DistributionOfHazard, ...] = ()
    """If empty, all that have what the conditions ask about."""
    caveat: str | None = None

    def __post_init__(self) -> None:
        if self.affects == Affected():
            raise ValueError("affects needs at least one range")
        if self.affects.releases and (
            len(self.affects.releases) > 1 or self.affects.rke or self.affects.images
        ):
            raise ValueError("affects.releases takes one component, and only kubernetes beside it")
        if self.permanent and (self.ends_route or self.affects.rke or self.affects.images):
            raise ValueError("permanent does not go with ends_route, affects.rke or affects.images")

    def is_for(self, distribution: DistributionOfHazard) -> bool:
        if self.distributions and distribution not in self.distributions:
            return False
        if distribution != "rke1" and (self.affects.rke or self.affects.images):
            return False
        return all(each.is_for(distribution) for each in self.when)
