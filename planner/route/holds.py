"""Which clusters keep a shared install from the release that another one needs."""

from collections.abc import Mapping, Sequence
from functools import cache, partial

from compat.versions import Version
from planner.route.addon_options import AddonOptions
from planner.route.legs import Leg, Users
from planner.route.route import DeadEnd, Hold, Holder, Route


def holds_of(
    installs: Sequence[Users], routes: Mapping[Leg, Route], ceilings: Mapping[Leg, DeadEnd]
) -> dict[Leg, dict[AddonOptions, Hold]]:
    found: dict[Leg, dict[AddonOptions, Hold]] = {}
    for users in (each for each in installs if len(each) > 1):
        holders_of = cache(partial(_holders, users, routes, ceilings))
        for leg, options in users.items():
            needed = _needed(options, routes[leg])
            for release in needed or _supported(options, routes[leg]):
                holders = holders_of(release, not needed)
                if holders and leg not in holders:
                    found.setdefault(leg, {})[options] = Hold(release, list(holders.values()))
                if holders:
                    break
    return found


def _supported(options: AddonOptions, route: Route) -> list[Version]:
    """The first release that supports where the cluster ends, if the one that it has does not."""
    end, platform = route.end_of(options), route.states[-1].platform
    later = {each.line: each for each in options.choices if each > end}.values()
    is_unsupported = options.fit(end, platform).support == "unsupported"
    return [e for e in later if is_unsupported and options.fit(e, platform).is_vouched][:1]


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
    users: Users,
    routes: Mapping[Leg, Route],
    ceilings: Mapping[Leg, DeadEnd],
    release: Version,
    is_preference: bool,
) -> dict[Leg, Holder]:
    found = {}
    for leg, options in users.items():
        platform = routes[leg].states[-1].platform
        cause = ceilings.get(leg) if options is leg.rancher else None
        fit = options.fit(release, platform)
        is_closed = not options.installed.is_chart and release not in options.choices
        if cause and cause.there.rancher and release >= cause.there.rancher:
            found[leg] = Holder(leg.names, options, platform, cause)
        elif is_closed or fit.limit or fit.rancher or (is_preference and fit.doubt):
            found[leg] = Holder(leg.names, options, platform)
    return found
