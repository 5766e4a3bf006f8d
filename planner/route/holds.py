"""Which clusters keep a shared install from the release that another one needs."""

from collections.abc import Iterator, Mapping, Sequence

from compat.versions import Version
from planner.route.addon_options import AddonOptions
from planner.route.legs import Leg, Users
from planner.route.route import DeadEnd, Hold, Holder, Route


def holds_of(
    installs: Sequence[Users], routes: Mapping[Leg, Route], ceilings: Mapping[Leg, DeadEnd]
) -> dict[Leg, dict[AddonOptions, Hold]]:
    found: dict[Leg, dict[AddonOptions, Hold]] = {}
    for users in (each for each in installs if len(each) > 1):
        holders: dict[Version, dict[Leg, Holder]] = {}
        for leg, options in users.items():
            for release in _needed(options, routes[leg]):
                if release not in holders:
                    holders[release] = dict(_holders(release, users, routes, ceilings))
                if holders[release] and leg not in holders[release]:
                    hold = Hold(release, list(holders[release].values()))
                    found.setdefault(leg, {})[options] = hold
                if holders[release]:
                    break
    return found


def _needed(options: AddonOptions, route: Route) -> list[Version]:
    """The last release of each line up to the one that would let the cluster go on."""
    end, dead_end = route.end_of(options), route.dead_end
    later = list({each.line: each for each in options.choices if each > end}.values())
    if dead_end and dead_end.options is options:
        fitting = (e for e in later if not options.is_outside(options.fit(e, dead_end.there)))
        last = next(fitting, end)
        return [each for each in later if each <= last]
    return later if options.requested and not options.is_goal(end) else []


def _holders(
    release: Version, users: Users, routes: Mapping[Leg, Route], ceilings: Mapping[Leg, DeadEnd]
) -> Iterator[tuple[Leg, Holder]]:
    for leg, options in users.items():
        platform = routes[leg].states[-1].platform
        cause = ceilings.get(leg) if options is leg.rancher else None
        fit = options.fit(release, platform)
        is_closed = not options.installed.is_chart and release not in options.choices
        if cause and cause.there.rancher and release >= cause.there.rancher:
            yield leg, Holder(leg.names, options, platform, cause)
        elif is_closed or fit.limit or fit.rancher:
            yield leg, Holder(leg.names, options, platform)
