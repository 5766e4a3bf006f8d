"""What one install may do: the releases open to it, where each fits, and what leads to what."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

from msgspec import Struct

from compat.addons import Addon, AddonRelease, ChartRun, Window
from compat.graph import UNKNOWN
from compat.grouping import grouped
from compat.versions import Range, Version
from planner.cluster.addons.installed import InstalledAddon, chart_in, program_of, with_chart
from planner.cluster.hazards import HazardMatch
from planner.model.plan import Support
from planner.request.versions import TargetVersion, is_short_of, jumps_over

_STRIDE = {"one-minor": 1, "two-minors": 2}


class Platform(NamedTuple):
    kubernetes: Version
    rancher: Version | None = None


class Fit(NamedTuple):
    support: Support
    is_vouched: bool
    """Inside what its makers state. If they state no end, its support is still unknown."""
    limit: Window | None = None
    """One that binds, and is crossed."""
    doubt: Window | None = None
    """One that is only preferred, and is crossed."""
    rancher: Range | None = None
    """The Rancher releases that it goes with, if this is not one of them."""
    cause: str = ""
    """What its chart does there that cannot work, as in "renders policy/v1beta1 …"."""


class AddonOptions(Struct, eq=False, dict=True):
    installed: InstalledAddon
    requested: TargetVersion
    hazards: Callable[[Version, Version], Sequence[HazardMatch]]
    """Of a release, on a Kubernetes version."""
    barred: frozenset[Version] = frozenset()
    """Releases that the route may not move to, as for want of a subscription."""
    heeds_rancher: bool = True
    avoid: tuple[Version, ...] = ()
    via: tuple[Version, ...] = ()
    is_for_charts: bool = False
    """Whether the request names its chart, so that a new chart of the same release counts."""
    is_left_alone: bool = False
    """Whether the request is only for a replacement, which does not need it to move."""
    last_minor: Version | None = None
    """The Kubernetes on which it is replaced, so that no later one matters to it."""

    @property
    def id(self) -> str:
        return self.installed.id

    @property
    def addon(self) -> Addon:
        return self.installed.addon

    @property
    def goes_alone(self) -> bool:
        addon = self.installed.namesake or self.addon
        return bool(addon.provides) or not addon.is_reversible

    @property
    def follows_the_route(self) -> bool:
        return self.is_for_charts and self.requested == "latest"

    @cached_property
    def _known(self) -> Callable[[Version], AddonRelease | None]:
        return cache(lambda release: self.addon.release(program_of(release)))

    @cached_property
    def _runs(self) -> dict[Version, ChartRun]:
        """By release, the last chart versions that carry it."""
        runs = self.installed.chart.runs if self.installed.chart else ()
        at = self.installed.running_chart
        return {run.app: run for run in runs if not at or run.last >= at}

    def along(self, kubernetes: Sequence[Version]) -> "AddonOptions":
        """For a route through these releases."""
        return self

    def chart_at(self, release: Version) -> Version | None:
        """The chart's version while the install is at this release, which may be today's."""
        is_today = release == self.installed.version
        return self.installed.running_chart if is_today else self.chart_for(release)

    def chart_for(self, release: Version) -> Version | None:
        if named := chart_in(release):
            return named
        if self.installed.chart and not self.installed.chart.runs:
            return release
        return self._runs[release].last if release in self._runs else None

    @cached_property
    def choices(self) -> list[Version]:
        """The releases that it could stop at, today's first."""
        found = [release.version for release in self.addon.releases]
        if self._runs:
            newest = {each.line: each for each in sorted(self._runs) if not self.avoids(each)}
            found = [*newest.values(), *(e for e in found if e.line > max(self._runs).line)]
        found = [each for each in found if not self.avoids(each)]
        found += [e for e in self.via if not (e.is_line or any(f.within(e) for f in found))]
        requested = self.requested
        if isinstance(requested, Version):
            found = [each for each in found if each <= requested or each.within(requested)]
            found += (
                []
                if any(each.within(requested) for each in found) or requested.is_line
                else [requested]
            )
        here = self.installed.version
        if requested == "latest" and self.is_for_charts:
            run, chart = self._runs.get(program_of(here)), self.installed.running_chart
            is_newest = all(each <= here for each in found)
            found += [with_chart(here, run.last)] if is_newest and run and run.last != chart else []
        return [here, *sorted({each for each in found if each > here} - self.barred)]

    def avoids(self, release: Version) -> bool:
        return any(map(release.within, self.avoid))

    def stop_missed_by(self, release: Version) -> Version | None:
        return next((stop for stop in self.via if is_short_of(release, stop)), None)

    def is_goal(self, release: Version) -> bool:
        if self.stop_missed_by(release):
            return False
        if isinstance(self.requested, Version):
            return release.within(self.requested)
        return self.requested is None or release == self.choices[-1]

    def newer_patches(self, release: Version) -> int:
        return self._newer[release]

    @cached_property
    def _newer(self) -> dict[Version, int]:
        lines = grouped((each.line, each) for each in reversed(self.choices))
        return {each: rank for line in lines.values() for rank, each in enumerate(line)}

    # Where it fits

    def fit(self, release: Version, platform: Platform) -> Fit:
        if self.last_minor and platform.kubernetes.line > self.last_minor:
            return Fit("supported", is_vouched=True)
        known = self._known(release)
        windows = list(known.windows) if known else []
        if (run := self._runs.get(program_of(release))) and run.window:
            windows.append(run.window)
        if (
            self.installed.is_vendored
        ):  # no Helm is there to refuse it, and its APIs are ours to convert
            windows = [each for each in windows if each.kind not in ("chart", "manifest")]
        if platform.kubernetes == UNKNOWN:
            windows = []
        crossed = [each for each in windows if not each.admits(platform.kubernetes)]
        limit = next((each for each in crossed if each.kind in ("hard", "chart", "catalog")), None)
        wanted = known.rancher if known and self.heeds_rancher else None
        is_apart = wanted and platform.rancher and platform.rancher not in wanted
        is_vouched = any(
            each.kind in ("supported", "tested", "catalog") or (each.min and each.max)
            for each in windows
        )
        is_vouched = is_vouched and not crossed
        is_known = is_vouched and any(each.max for each in windows)
        support: Support = "unsupported" if crossed else "supported" if is_known else "unknown"
        doubt = next(iter(crossed), None)
        return Fit(support, is_vouched, limit, doubt, wanted if is_apart else None)

    def outgrown_successor(self, platform: Platform) -> Version | None:
        """A later release that ends before this Kubernetes, which shows that today's does too."""
        for each in reversed(self.addon.releases):
            ends = (window.max for window in each.windows if window.max)
            if each.version > self.installed.version and any(
                e < platform.kubernetes.line for e in ends
            ):
                return each.version
        return None

    def may_stay(self, release: Version, fit: Fit, platform: Platform) -> bool:
        """A gap in the catalog is no reason to move what runs today."""
        is_gap = release == self.installed.version and fit.support == "unknown"
        return is_gap and not (self.addon.is_rancher_chart or self.outgrown_successor(platform))

    def is_outside(self, fit: Fit) -> bool:
        """Each Rancher lists charts of its own, so those can only follow it, a step behind."""
        return bool(fit.limit or fit.rancher) and not self.addon.is_rancher_chart

    # What leads to what

    def onward(self, release: Version) -> Iterator[Version]:
        return (each for each in self.choices if each > release and self._leads(release, each))

    def _leads(self, old: Version, new: Version) -> bool:
        addon = self.addon
        if jumps_over(old, new, self.via):
            return False
        if old.line == new.line:
            return True
        is_latest = self.newer_patches(old) == 0
        if is_latest and (old.line, new.line) in addon.jumps:
            return True
        if addon.leaves_from_latest and not is_latest:
            return False
        if any(old.line < stop.first and new.line > stop.last for stop in addon.stops):
            return False
        before, after = self._program(old).line, self._program(new).line
        if addon.rule == "free" or after < before:
            return after >= before
        if before.core.major == after.core.major:
            return after.core.minor - before.core.minor <= _STRIDE[addon.rule]
        lines = [self._program(each.version).line for each in addon.releases]
        return before in lines and not any(before < line < after for line in lines)

    def avoidable_hazards(self, release: Version, kubernetes: Version) -> list[HazardMatch]:
        return [each for each in self.hazards(release, kubernetes) if not each.hazard.permanent]

    def _program(self, release: Version) -> Version:
        """The upgrade rule of a Rancher chart counts the minors of what it carries."""
        known = self._known(release) if self.addon.is_rancher_chart else None
        return known.app if known and known.app else release
