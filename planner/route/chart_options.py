"""What a chart that is no known add-on may do.

It can have hundreds of versions, and each look at one is a download and a render. So the search
gets only the few that the route could need.
"""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property, partial
from itertools import islice

from compat.records import replace
from compat.versions import Version
from migrations.wording import listed
from planner.request.versions import jumps_over
from planner.route.addon_options import AddonOptions, Fit, Platform
from planner.route.chart_fit import ChartFit, apis_in_use
from planner.route.crd_stops import CrdStop, crd_stops

_MOST_TRIES = 5


class ChartOptions(AddonOptions, eq=False, dict=True, kw_only=True):
    charts: ChartFit
    kubernetes: Sequence[Version]
    """The releases that the route goes through, today's first."""

    def along(self, kubernetes: Sequence[Version]) -> "ChartOptions":
        return replace(self, kubernetes=kubernetes)

    @cached_property
    def _later(self) -> list[Version]:
        here, last = self.installed.version, self.requested
        return [
            each
            for each in self.charts.versions
            if each > here and not (each.core.prerelease or self.avoids(each))
            if not (isinstance(last, Version) and each > last)
        ]

    @cached_property
    def choices(self) -> list[Version]:
        return sorted({*self._goals, *(each.version for each in self.crd_stops)})

    @cached_property
    def crd_stops(self) -> list[CrdStop]:
        here, last, charts = self._goals[0], self._goals[-1], self.charts
        if here == last or not charts.crds(here):
            return []
        versions = [here, *(each for each in self._later if each < last), last]
        is_usable = partial(charts.has_caught_up, kubernetes=self.kubernetes[0])
        return list(crd_stops(versions, charts.crds, apis_in_use(charts.view), is_usable))

    @cached_property
    def _goals(self) -> list[Version]:
        here, found = self.installed.version, {*self._needed(), *self._stops_asked_for()}
        if isinstance(self.requested, Version):
            found.add(self.requested)
        elif self.requested:
            found.update(filter(None, map(self._newest_on, self.kubernetes)))
        return [here, *sorted(each for each in found if each > here)]

    def look_ahead(self) -> None:
        """Make the renders that the search will ask for."""
        for at in self.kubernetes:
            self.charts.works(self.installed.version, at)
        list(self._needed())

    def _needed(self) -> Iterator[Version]:
        """For each Kubernetes that the chart falls behind, the lowest version that works there."""
        held = self.installed.version
        for at in self.kubernetes if self._later else ():
            if self.charts.works(held, at):
                continue
            later = [each for each in self._later if each > held]
            first = bisect_left(later, True, key=lambda each: self.charts.has_caught_up(each, at))
            if later[first:] and self.charts.works(later[first], at):
                yield (held := later[first])

    def _stops_asked_for(self) -> Iterator[Version]:
        for stop in self.via:
            within = [each for each in self._later if each.within(stop)]
            yield from within[-1:] if stop.is_line else [stop]

    def _newest_on(self, kubernetes: Version) -> Version | None:
        """The versions that need a later Kubernetes are taken to be all at the end."""

        def is_too_new(chart: Version) -> bool:
            limit = self.charts.limit(chart, kubernetes)
            return bool(limit and limit.min and limit.min >= kubernetes.line)

        later = self._later
        if later and is_too_new(later[-1]):
            later = later[: bisect_left(later, True, key=is_too_new)]
        newest = islice(reversed(later), _MOST_TRIES)
        return next((each for each in newest if self.charts.works(each, kubernetes)), None)

    def newer_patches(self, release: Version) -> int:
        return 0

    def fit(self, release: Version, platform: Platform) -> Fit:
        """Nobody states where a chart is supported, so nothing is better than `unknown`."""
        if limit := self.charts.limit(release, platform.kubernetes):
            return Fit("unsupported", is_vouched=False, limit=limit)
        # Other values may do without the API, so that is no limit at which the route has to end.
        if apis := self.charts.unserved(release, platform.kubernetes.line):
            return Fit("unsupported", is_vouched=False, cause=f"renders {listed(apis)}")
        return Fit("unknown", is_vouched=True)

    def _leads(self, old: Version, new: Version) -> bool:
        skips = any(old < each.version and new >= each.before for each in self.crd_stops)
        return not (skips or jumps_over(old, new, self.via))
