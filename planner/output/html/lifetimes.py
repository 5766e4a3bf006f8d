"""What the catalog says of a release: its support window, and its end of life."""

from collections.abc import Mapping
from functools import cache

from msgspec import Struct

from compat.addons import Addon
from compat.catalog import Catalog
from compat.graph import DistributionName
from compat.rancher import as_addon
from compat.versions import Range, Version, maybe_version
from planner.model.plan import Install, Support

_STATED = ("supported", "tested", "catalog")


class SupportWindow(Struct, frozen=True):
    """The Kubernetes minors that all of a release's windows admit. A missing end is not known."""

    min: Version | None = None
    max: Version | None = None
    is_stated: bool = False
    """Whether its makers say that it works there, and not only where it does not."""
    rancher: Range | None = None
    """The Rancher releases that it goes with."""

    def support_on(self, minor: Version | None, rancher: Version | None = None) -> Support:
        if rancher and self.rancher and rancher not in self.rancher:
            return "unsupported"
        if minor is None:
            return "unknown"
        if (self.min and minor < self.min) or (self.max and minor > self.max):
            return "unsupported"
        return "supported" if self.is_stated and self.max else "unknown"

    @property
    def text(self) -> str:
        if self.min and self.max and self.min > self.max:
            return "none"
        if self.min and self.max:
            return self.min.text if self.min == self.max else f"{self.min} to {self.max}"
        if self.min:
            return f"from {self.min}, end unknown"
        return f"up to {self.max}" if self.max else "unknown"


class EndOfLife(Struct, frozen=True):
    text: str = "unknown"
    is_past: bool = False
    """As of the catalog's date, which stands in for the clock."""


class Lifetimes:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self._rancher = cache(self._rancher_for)

    def window(self, install: Install, release: str, on: DistributionName) -> SupportWindow:
        addon = self._rancher(on) if install.component == "rancher" else self._addon(install)
        at = _program(release)
        known = addon.release(at) if addon and at else None
        windows = list(known.windows) if known else []
        if install.managed_by == "manifest":  # no Helm refuses it, and the plan converts its APIs
            windows = [each for each in windows if each.kind not in ("chart", "manifest")]
        return SupportWindow(
            max((each.min for each in windows if each.min), default=None),
            min((each.max for each in windows if each.max), default=None),
            any(each.kind in _STATED or (each.min and each.max) for each in windows),
            known.rancher if known else None,
        )

    def is_offered(self, versions: Mapping[str, str]) -> bool:
        """Whether the Rancher among these versions offers exactly their Kubernetes release."""
        release, rancher = (_program(versions.get(id, "")) for id in ("kubernetes", "rancher"))
        if not (release and rancher):
            return False
        manager = self.catalog.rancher_for(release.packaged).get(rancher)
        return bool(manager and release in manager.offers)

    def end_of_life(self, install: Install, release: str) -> EndOfLife:
        if install.component == "rke":
            return EndOfLife(self.catalog.rke.end_of_life, is_past=True)
        at, today = _program(release), self.catalog.date
        ends = {} if install.is_chart else self.catalog.ends_of_life(install.component)
        if at and at.line in ends:
            return EndOfLife(str(ends[at.line]), ends[at.line] < today)
        if at and ends and at.line < (oldest := min(ends)) and ends[oldest] < today:
            return EndOfLife(f"{ends[oldest]} or earlier", is_past=True)
        if (addon := self._addon(install)) and (end := addon.retirement):
            words = " ".join(filter(None, (end.status, end.date)))
            return EndOfLife(words, is_past=end.status == "retired")
        return EndOfLife()

    def _addon(self, install: Install) -> Addon | None:
        # Another publisher's chart can have the name of a known add-on.
        return None if install.is_chart else self.catalog.addons.get(install.component)

    def _rancher_for(self, on: DistributionName) -> Addon:
        releases = self.catalog.rancher_for(
            "rke2" if on == "rke2" else "k3s" if on == "k3s" else None
        )
        return as_addon(list(releases.values()), by_offers=on != "kubernetes")


def _program(release: str) -> Version | None:
    return maybe_version(release.partition("+chart.")[0])
