"""What the planner asks of a distribution. The answers here are those of plain Kubernetes."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import ClassVar, Literal, TypeAlias

from msgspec import Struct

from compat.catalog import Catalog
from compat.graph import UNKNOWN, DistributionName, Pairing, Stop, pairing
from compat.rancher import RancherRelease
from compat.records import replace
from compat.versions import Version, version
from migrations.deployed import Deployed
from migrations.packaged.config import PackagedConfig
from migrations.rke1.config import ClusterConfig
from planner.distributions.stack import Stack
from planner.model.findings import Findings, Location
from planner.model.plan import Support, Unassessed
from planner.repository.hosts import Host
from planner.repository.source_file import Source
from planner.repository.version_evidence import VersionClaim
from planner.request.versions import FromVersions, ToVersions

_SUPPORT: dict[Pairing, Support] = {Pairing.LISTED: "supported", Pairing.ACCEPTED: "unsupported"}
Obstacle: TypeAlias = tuple[str, str]
"""Why a route ends, and what to do about it."""


class Given(Struct, frozen=True):
    """What a run had to go on, so that each part can say what it lacked."""

    config: ClusterConfig
    config_file: Source | None
    hosts: Sequence[Host]
    stated: FromVersions
    today: Mapping[str, str]
    states: Sequence[Mapping[str, str]]
    """Those that the cluster is to go through."""


class Sightings(Struct, frozen=True):
    """What shows which bundled add-ons run, where the configuration does not."""

    start: Version | None = None
    own: frozenset[str] = frozenset()
    """The add-ons that the user installs."""
    charts: frozenset[str] = frozenset()
    """The bundled charts that the files give values to."""
    earlier: frozenset[str] = frozenset()
    """The bundled add-ons of the plan that is under way."""
    chosen: frozenset[tuple[str, str]] = frozenset()
    """The keys and values that a replacement's steps have set, which outrank the config."""


class BundledChart(Struct, frozen=True):
    component: str
    version: Version
    """The upstream chart's."""
    is_exact: bool = True
    """If not, the version is that of an earlier release, and this one's may be higher."""


class Distribution(Struct, frozen=True):
    name: ClassVar[DistributionName] = "kubernetes"
    title: ClassVar[str] = "Kubernetes"
    runtime: ClassVar[Literal["docker", "bundled", "any"]] = "any"
    manages_addons_as: ClassVar[str | None] = None
    """A bundled add-on's `managed_by` in a plan, if that is not the upgrader's."""
    catalog: Catalog
    packaged: PackagedConfig = PackagedConfig()
    """As the files have it before any step."""
    seen: Sightings = Sightings()

    @classmethod
    def owns(cls, release: Version) -> bool:
        return True

    @property
    def releases(self) -> Collection[Version]:
        """Those that the catalog has by their full names."""
        return ()

    @property
    def rancher_releases(self) -> Mapping[Version, RancherRelease]:
        """With what each offers of this distribution."""
        return self.catalog.rancher

    # What runs today

    def check_target(self, option: str, requested: Version) -> None:
        """Raises if a patch release that was asked for does not exist."""

    def check_stated(self, option: str, stated: Version, seen: Collection[Version]) -> None:
        """Raises for a typing error. `seen` are the versions that the files show."""

    def running(
        self, claims: Sequence[VersionClaim], config: ClusterConfig, rke: Version | None
    ) -> Version:
        """The release that fits the first claim, narrowed by the others where they agree."""
        return claims[0].version

    def may_mean(self, claimed: Version, running: Version) -> bool:
        return running.within(claimed) or claimed.within(running)

    def report_unknown(self, findings: Findings, running: Version, at: Location, step: int) -> None:
        """Adds a finding if the catalog does not have the release that runs."""

    def bundled_names(self, config: ClusterConfig, release: Version) -> set[str]:
        return set()

    def bundled(self, stop: Stop, config: ClusterConfig, support: Support) -> Stack:
        """The add-ons that come with a release. `support` is that of the release itself."""
        return Stack()

    def bundled_charts(self, release: Version) -> Mapping[str, BundledChart]:
        """Those that run, by the name that a HelmChartConfig uses."""
        return {}

    # Where a route may stop

    def stops(self) -> Iterable[Stop]:
        return map(Stop, self.catalog.minors)

    def unlisted_releases(self, requested: Version) -> Iterable[Version]:
        """Those that are not among the stops, but can be asked for by their full name."""
        return [requested]

    def required_stops(self) -> Iterable[Stop]:
        return ()

    def forbids(self, old: Version, new: Version) -> bool | None:
        """Whether a move skips a required stop, or would be refused. None if it may."""
        return False

    def why_forbidden(self, old: Version, new: Version) -> str:
        """Goes on from the name of `new`."""
        return "comes after a required stop"

    def is_offered(self, release: Version, rancher: Version | None) -> bool:
        """Whether that Rancher offers it beside the newest.

        If its version is not known: whether some Rancher does, or none manages the cluster.
        """
        return rancher is None

    def needs_subscription(self, release: Version) -> bool:
        return False

    def is_withdrawn(self, release: Version) -> bool:
        return False

    def can_get(self, release: Version, target: ToVersions) -> bool:
        is_paid = self.needs_subscription(release) and not target.subscription
        return not (is_paid or self.is_withdrawn(release))

    # What to say of a route

    def report_move(self, findings: Findings, step: int, old: Version, new: Version) -> None:
        """Adds what the release notes say of a move."""

    def artifacts(self, release: Version) -> Iterable[str]:
        """What to mirror for a move to it, beside the images of its stack."""
        return ()

    def report_last_minor(self, findings: Findings, minor: Version, target: ToVersions) -> None:
        """For a route that ends on the newest minor among the stops."""

    def refusal(self, end: Version, requested: Version, target: ToVersions) -> Obstacle | None:
        """A release that cannot be had, or a required stop that cannot be made."""
        return None

    def no_route(
        self, start: Stop, end: Stop, stops: Collection[Stop], target: ToVersions
    ) -> Obstacle:
        """Why nothing leads on from `end`. `stops` are those that were searched."""
        return (
            f"The catalog has no release that leads from {end.kubernetes} to {target.kubernetes}.",
            f"`upgrade-plan versions {self.name}` lists the releases in the catalog.",
        )

    def unassessed(self, given: Given) -> Iterable[Unassessed]:
        return ()

    def stack(self, stop: Stop, config: ClusterConfig) -> Stack:
        support = _SUPPORT.get(pairing(self.catalog, stop), "unknown")
        own = {"rke": stop.rke, "kubernetes": stop.kubernetes}
        versions = {name: at.text for name, at in own.items() if at and at != UNKNOWN}
        addons = self.bundled(stop, config, support)
        supports = dict.fromkeys(versions, support) | addons.support
        return replace(addons, versions=versions | addons.versions, support=supports)

    def bundled_moves(self, before: Stop, after: Stop, config: ClusterConfig) -> list[Deployed]:
        """The add-ons that go from one stop to the next, as rules see them."""
        old, new = (self.stack(stop, config).versions for stop in (before, after))
        return [
            Deployed(name, version(at), version(old.get(name, at)), is_bundled=True)
            for name, at in new.items()
            if name in self.catalog.addons
        ]
