"""The best way for one install along the platform's route."""

import heapq
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import count
from operator import add
from typing import NamedTuple, TypeAlias

from compat.versions import Version
from planner.route.addon_options import AddonOptions, Fit, Platform

AddonPath: TypeAlias = list[list[Version]]
"""For each platform: the release that it arrives with, then each that it moves to there."""


_SUPPORT = ("supported", "unknown", "unsupported")


class AddonCost(NamedTuple):
    """Each field outweighs all those after it."""

    outside: int = 0
    """Platforms met outside a limit. An earlier one outweighs all later ones together."""
    shortfall: int = 0
    hazards: int = 0
    behind_rancher: int = 0
    unlisted: int = 0
    """For Rancher's charts, in place of `outside`: their tables have gaps, and an old chart with
    no bounds on record must not look safer than one whose bounds are known."""
    lingering: int = 0
    """Minors that it leaves, or ends on, outside what its makers vouch for."""
    unsupported: int = 0
    """Minors on which it is outside that at any time."""
    open_ended: int = 0
    """Minors that it leaves, or ends on, with no last Kubernetes on record."""
    stale: int = 0
    """A line was asked for, and this is not its last patch."""
    steps: int = 0
    unsupported_moves: int = 0
    possible_hazards: int = 0
    newer_patches: int = 0
    distance: int = 0
    timing: int = 0
    """A new line comes as late as it can."""


class _State(NamedTuple):
    at: int
    release: Version
    is_counted: bool
    """Whether this minor has been counted as unsupported already."""


class InstallUse(NamedTuple):
    """An install as one cluster has it, and where that cluster stands from moment to moment."""

    options: AddonOptions
    platforms: Sequence[Platform]


def best_path(
    options: AddonOptions, platforms: Sequence[Platform], uses: Sequence[InstallUse] = ()
) -> tuple[AddonPath, AddonCost]:
    """Dijkstra's search, over a graph that is built only as far as it is needed.

    Staying put is always possible, at a price, so there is always a path. The caller decides
    what it means that one goes outside a limit or falls short. Where several clusters have the
    one install, a release fits only as well as it does in the worst of its `uses`.
    """
    search = _Search(options, platforms, uses or [InstallUse(options, platforms)])
    order = count()
    start, cost = search.arrival(0, options.installed.version, is_counted=False)
    queue: list[tuple[tuple[int, ...], int, _State | None, _State | None]]
    queue = [(cost, next(order), start, None)]
    came_from: dict[_State | None, _State | None] = {}
    while None not in came_from:
        total, _, state, previous = heapq.heappop(queue)
        if state in came_from:
            continue
        came_from[state] = previous
        for onward, cost in search.edges(state) if state else ():
            if onward not in came_from:
                heapq.heappush(queue, (tuple(map(add, total, cost)), next(order), onward, state))
    releases: AddonPath = [[] for _ in platforms]
    state = None
    while state := came_from[state]:
        releases[state.at].insert(0, state.release)
    return releases, AddonCost(*total)


class _Search:
    def __init__(
        self, options: AddonOptions, platforms: Sequence[Platform], uses: Sequence[InstallUse]
    ) -> None:
        self.options, self.platforms, self.uses = options, platforms, uses
        self.fit_in = cache(_weighed_fit)
        self.fit = cache(self._fit)
        self.onward = cache(lambda release: list(options.onward(release)))
        self.arrival = cache(self._arrival)
        self.ranks = {release: rank for rank, release in enumerate(options.choices)}

    def _fit(self, at: int, release: Version) -> Fit:
        fits = [self.fit_in(each.options, release, each.platforms[at]) for each in self.uses]
        worst = max(fits, key=lambda e: (not e.is_vouched, _SUPPORT.index(e.support)))
        return worst._replace(
            limit=next((each.limit for each in fits if each.limit), None),
            rancher=next((each.rancher for each in fits if each.rancher), None),
        )

    def edges(self, state: _State) -> Iterator[tuple[_State | None, AddonCost]]:
        """None stands for the end."""
        at, release, is_counted = state
        options, left = self.options, len(self.platforms) - 1 - at
        for new in self.onward(release):
            fit = self.fit(at, new)
            if not (fit.limit or fit.rancher):
                after, cost = self.arrival(at, new, is_counted=is_counted)
                newer, distance = options.newer_patches(new), self.ranks[new]
                # A patch release is taken at once, since it also brings what Rancher offers.
                timing = at if new.line == release.line else left
                yield (
                    after,
                    cost._replace(
                        unsupported_moves=fit.support == "unsupported",
                        steps=1,
                        newer_patches=newer,
                        distance=distance,
                        timing=timing,
                    ),
                )
        fit = self.fit(at, release)
        minors = {platform.kubernetes.line for platform in self.platforms[at : at + 2]}
        is_same_minor = bool(left) and len(minors) == 1
        if left:
            onward, cost = self.arrival(at + 1, release, is_counted=is_counted and is_same_minor)
        else:
            onward, cost = None, self._ending(release, fit)
        yield (
            onward,
            cost._replace(
                behind_rancher=bool(fit.rancher),
                lingering=not (fit.is_vouched or is_same_minor),
                open_ended=fit.support != "supported" and not is_same_minor,
            ),
        )

    def _ending(self, release: Version, fit: Fit) -> AddonCost:
        options = self.options
        return AddonCost(
            outside=options.is_outside(fit),
            shortfall=0 if options.is_goal(release) else len(self.ranks) - self.ranks[release],
            stale=options.newer_patches(release) if options.requested else 0,
        )

    def _arrival(self, at: int, release: Version, *, is_counted: bool) -> tuple[_State, AddonCost]:
        fit = self.fit(at, release)
        matches = [
            match
            for options, platforms in self.uses
            for match in options.avoidable_hazards(release, platforms[at].kubernetes)
        ]
        certain = sum(match.is_certain for match in matches)
        is_unsupported = not fit.is_vouched
        cost = AddonCost(
            outside=self.options.is_outside(fit) << (len(self.platforms) - at),
            hazards=certain,
            unlisted=bool(fit.limit) and self.options.addon.is_rancher_chart,
            unsupported=is_unsupported and not is_counted,
            possible_hazards=len(matches) - certain,
        )
        return _State(at, release, is_counted or is_unsupported), cost


def _weighed_fit(options: AddonOptions, release: Version, platform: Platform) -> Fit:
    fit = options.fit(release, platform)
    if options.may_stay(release, fit, platform):  # which is warned of, and costs nothing
        return fit._replace(support="supported", is_vouched=True)
    return fit
