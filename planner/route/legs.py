"""What the search is given for each cluster, and the order in which the clusters take a hop."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import TypeAlias

from msgspec import Struct

from compat.graph import UNKNOWN, Stop
from compat.grouping import grouped
from compat.rancher import RancherRelease
from compat.versions import Version
from planner.route.addon_options import AddonOptions
from planner.route.kubernetes import KubernetesPath
from planner.route.route import PlatformState


class Leg(Struct, frozen=True, eq=False):
    """One cluster's part of a route, or that of several which are alike."""

    path: KubernetesPath
    addons: Sequence[AddonOptions]
    offers: Mapping[Version, RancherRelease] | None = None
    """If given, Rancher chooses the builds, unless the user `overrules` its offer for one."""
    overrules: Callable[[Version, Version], bool] = lambda *_: False
    names: Sequence[str] = ()
    rank: tuple[int, ...] = ()
    """The lower goes first."""
    shared: Mapping[AddonOptions, Hashable] = {}
    """The installs that move once for all the clusters that have them under the same key."""

    @property
    def rancher(self) -> AddonOptions | None:
        return next((options for options in self.addons if options.id == "rancher"), None)


Moment: TypeAlias = Mapping[Leg, PlatformState]
Users: TypeAlias = Mapping[Leg, AddonOptions]
"""One install, as each cluster has it."""


def users_of(legs: Sequence[Leg]) -> list[Users]:
    pairs = ((leg, options) for leg in legs for options in leg.addons)
    found = grouped((leg.shared.get(options, options), (leg, options)) for leg, options in pairs)
    return list(map(dict, found.values()))


def moments_of(stops: Mapping[Leg, Sequence[Stop]]) -> Iterator[Moment]:
    """The oldest clusters catch up first. That keeps the range narrow which shared parts span."""

    def hops(leg: Leg) -> Iterator[tuple[tuple[Version, tuple[int, ...], int], tuple[Leg, Stop]]]:
        seen: Counter[Version] = Counter()
        for stop in stops[leg][1:]:
            seen[minor := stop.kubernetes.line] += 1
            yield (minor, leg.rank, seen[minor]), (leg, stop)

    together = grouped(hop for leg in stops for hop in hops(leg))
    yield (moment := {leg: PlatformState(own[0], None) for leg, own in stops.items()})
    for key in sorted(together):
        yield (moment := moment | {leg: PlatformState(stop, None) for leg, stop in together[key]})


def builds_offered(leg: Leg, states: Sequence[PlatformState]) -> dict[Stop, Stop]:
    """What takes the place of each stop. No offer is taken that would lose a required stop."""
    last = states[0].stop
    builds, following = {last: last}, dict(leg.path.moves)
    for stop, rancher in states:
        if stop not in builds:
            release = (leg.offers or {}).get(rancher or UNKNOWN)
            offered = release.offer(stop.kubernetes.line) if release else None
            is_kept = offered is None or leg.overrules(stop.kubernetes, offered)
            chosen = Stop(offered) if offered and not is_kept else stop
            moves = [(last, chosen), (chosen, following.get(stop, chosen))]
            if any(leg.path.forbids(*move) is not False for move in moves):
                chosen = stop
            builds[stop] = last = max(chosen, last)
    return builds
