"""Rancher's releases, as the manager of clusters and as a chart on its own cluster."""

from collections.abc import Iterator, Mapping
from typing import Literal, TypeAlias

from compat.addons import Addon, AddonRelease, Chart, Window
from compat.decoding import Record
from compat.records import replace
from compat.versions import Version

UPGRADES = "https://github.com/rancher/rancher-docs/pull/2314"

Edition: TypeAlias = Literal["community", "prime", "likely-prime"]
"""The last is not labelled, and follows a patch that is for Prime only."""
ChartRepository: TypeAlias = Literal["latest", "stable", "alpha", "prime"]

CHART_REPOSITORIES: dict[ChartRepository, str] = {
    "stable": "https://releases.rancher.com/server-charts/stable",
    "latest": "https://releases.rancher.com/server-charts/latest",
    "prime": "https://charts.rancher.com/server-charts/prime",
}
"""Those that hold releases. alpha, beside the first two, holds only previews.

SUSE gives Prime's address to its customers. This is the one that public test suites use.
"""


class RancherRelease(Record, frozen=True):
    version: Version
    edition: Edition
    chart_max: Version | None = None
    local_min: Version | None = None
    """The oldest Kubernetes that its notes allow."""
    offers: tuple[Version, ...] = ()
    """For RKE1 clusters, one for each minor that may be planned. Empty once RKE1 is dropped."""
    offers_from: str | None = None
    """Their source, if that is not its own code."""
    held_by: tuple[ChartRepository, ...] = ()
    missing_from: tuple[ChartRepository, ...] = ()

    @property
    def needs_subscription(self) -> bool:
        return self.edition in ("prime", "likely-prime")

    def is_in(self, repository: ChartRepository) -> bool | None:
        """Whether that repository holds its chart. None if that is not known."""
        if repository in self.held_by:
            return True
        is_closed = repository == "alpha" or (self.needs_subscription and repository != "prime")
        return False if is_closed or repository in self.missing_from else None

    def can_get(self, *, subscription: bool) -> bool:
        """False also for a release that was taken out of every repository."""
        open_to_user = (each for each in CHART_REPOSITORIES if subscription or each != "prime")
        return any(self.is_in(each) is not False for each in open_to_user)

    @property
    def notes(self) -> str:
        return f"https://github.com/rancher/rancher/releases/tag/{self.version}"

    def offer(self, minor: Version) -> Version | None:
        return next((build for build in self.offers if build.line == minor), None)

    def windows(self, *, by_offers: bool) -> Iterator[Window]:
        code = f"https://github.com/rancher/rancher/tree/{self.version}"
        oldest, newest = (self.offers[n].line if self.offers else None for n in (0, -1))
        if by_offers:
            yield Window("hard", (self.offers_from or code, self.notes), oldest, newest)
            return
        if self.local_min or self.chart_max:
            yield Window("hard", (f"{code}/chart", self.notes), self.local_min, self.chart_max)
        yield Window("supported", (code, self.notes), self.local_min, newest or self.chart_max)


def nearest_release(
    releases: Mapping[Version, RancherRelease], name: Version
) -> RancherRelease | None:
    """That release or, for a patch that is newer than the catalog, the last of its line."""
    if name in releases:
        return releases[name]
    last = max((each for each in releases if each.line == name.line and each < name), default=None)
    return replace(releases[last], version=name, held_by=(), missing_from=()) if last else None


def as_addon(releases: list[RancherRelease], *, by_offers: bool) -> Addon:
    """Rancher is planned like any install. Only its windows depend on the kind of cluster."""
    return Addon(
        name="rancher",
        releases=tuple(
            AddonRelease(each.version, tuple(each.windows(by_offers=by_offers)))
            for each in releases
            if each.offers or not by_offers
        ),
        sources=(UPGRADES,),
        images=("rancher/rancher",),
        charts=(Chart("rancher"),),
        rule="one-minor",
        leaves_from_latest=True,
    )
