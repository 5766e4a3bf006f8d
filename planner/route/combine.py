"""Combine the add-ons' upgrades with those of Kubernetes, for one cluster or for many.

The cost adds up by install, so each is solved on its own: Rancher along the Kubernetes minors of
all its clusters, and then every other along both. Where one cannot follow, the route of that
cluster is cut and all are solved again.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from msgspec import Struct

from compat.graph import Stop
from compat.records import replace
from compat.versions import Version
from planner.route.addon_options import AddonOptions, Platform
from planner.route.addon_path import AddonPath, InstallUse, best_path
from planner.route.holds import holds_of
from planner.route.legs import Leg, Moment, Users, builds_offered, moments_of, users_of
from planner.route.route import DeadEnd, Route, Upgrade


class Turn(NamedTuple):
    events: Mapping[Leg, Upgrade | tuple[Stop, Stop]]
    is_shared: bool = False
    """Whether it is one upgrade for all of them. If not, each cluster takes it by itself."""


class JointRoute(Struct, frozen=True):
    routes: Mapping[Leg, Route]
    turns: Sequence[Turn]


class _Solved(NamedTuple):
    users: Users
    releases: dict[int, list[Version]]
    """By the index of each moment at which one of its users has arrived somewhere."""


class _Exit(NamedTuple):
    at: int
    leg: Leg
    dead_end: DeadEnd


def minor_needed(named: Sequence[AddonOptions], minors: Sequence[Version]) -> Version:
    """The first of `minors` on which what was asked for gets as far as it ever does."""

    def ends(last: int) -> list[Version]:
        platforms = [Platform(minor) for minor in minors[: last + 1]]
        return [best_path(options, platforms)[0][-1][-1] for options in named]

    found = []
    for last, minor in enumerate(minors):
        found.append(ends(last))
        if all(map(AddonOptions.is_goal, named, found[-1])):
            return minor
    return minors[found.index(found[-1])]


def combine(legs: Sequence[Leg]) -> JointRoute:
    return _Combiner(legs).route()


class _Combiner:
    def __init__(self, legs: Sequence[Leg]) -> None:
        self.legs = sorted(legs, key=lambda leg: leg.rank)
        self.stops = {leg: list(leg.path.stops) for leg in self.legs}
        installs = users_of(legs)
        self.ranchers = [e for e in installs if all(e[leg] is leg.rancher for leg in e)]
        self.others = [each for each in installs if each not in self.ranchers]
        self.dead_ends: dict[Leg, DeadEnd] = {}
        self.ceilings: dict[Leg, DeadEnd] = {}
        """Where an add-on of a cluster cannot follow Rancher, which then stays for all."""

    def route(self) -> JointRoute:
        while True:
            moments = list(moments_of(self.stops))
            ranchers = [self._solved(each, moments) for each in self.ranchers]
            if self._cut(ranchers, moments, moments):
                continue
            planned = list(_with_rancher(moments, ranchers))
            moments = _as_offered(planned)
            solved = [self._solved(each, moments) for each in self.others]
            if not self._cut(solved, moments, planned):
                return self._joint(moments, solved)

    def _solved(self, users: Users, moments: Sequence[Moment]) -> _Solved:
        places = [tuple(moment[leg] for leg in users) for moment in moments]
        indexes = [at for at in range(len(places)) if not at or places[at] != places[at - 1]]
        uses = [
            InstallUse(e, [moments[at][leg].platform for at in indexes]) for leg, e in users.items()
        ]
        leading = [
            max((each.platforms[n] for each in uses), key=lambda platform: platform.kubernetes)
            for n in range(len(indexes))
        ]
        releases, _ = best_path(self._for_all(users, uses), leading, uses)
        return _Solved(users, dict(zip(indexes, releases, strict=True)))

    def _for_all(self, users: Users, uses: Sequence[InstallUse]) -> AddonOptions:
        """With only the releases that are open to every user."""
        lead = max(users.values(), key=lambda each: bool(each.requested))
        if lead.installed.is_chart and uses[1:]:
            return lead.along(sorted({e.kubernetes for use in uses for e in use.platforms}))
        closed = {e for own in users.values() for e in {*lead.choices} - {*own.choices}}
        for leg in users.keys() & self.ceilings.keys() if lead.id == "rancher" else ():
            ceiling = self.ceilings[leg].there.rancher
            closed |= {e for e in lead.choices if ceiling and e >= ceiling}
        return replace(lead, barred=lead.barred | closed) if closed else lead

    def _cut(
        self, solved: Sequence[_Solved], moments: Sequence[Moment], planned: Sequence[Moment]
    ) -> bool:
        """At the first moment that takes an install outside its limits, if there is one."""
        exits = [exit for each in solved for exit in _exits(each, moments)]
        first = min((each.at for each in exits), default=0)
        for at, leg, dead_end in reversed([each for each in exits if each.at == first]):
            if dead_end.here.rancher != dead_end.there.rancher:
                self.ceilings[leg] = self.dead_ends[leg] = dead_end
                continue
            passed = {moment[leg].stop for moment in planned[:at]}
            self.stops[leg] = [stop for stop in self.stops[leg] if stop in passed]
            if not (dead_end.options is leg.rancher and leg in self.ceilings):
                self.dead_ends[leg] = dead_end
        return bool(exits)

    def _joint(self, moments: Sequence[Moment], solved: Sequence[_Solved]) -> JointRoute:
        paths: dict[Leg, dict[AddonOptions, AddonPath]] = {leg: {} for leg in self.legs}
        for each in solved:
            for leg, options in each.users.items():
                paths[leg][options] = _path_of(leg, each, moments)
        routes = {
            leg: Route(
                leg.path,
                leg.addons,
                list(dict.fromkeys(moment[leg] for moment in moments)),
                leg.rancher,
                {each: paths[leg][each] for each in leg.addons if each in paths[leg]},
                self.dead_ends.get(leg),
            )
            for leg in self.legs
        }
        holds = holds_of([*self.ranchers, *self.others], routes, self.ceilings)
        routes = {leg: replace(each, holds=holds.get(leg, {})) for leg, each in routes.items()}
        return JointRoute(routes, list(_turns(moments, solved, routes, self.ranchers)))


def _exits(solved: _Solved, moments: Sequence[Moment]) -> Iterator[_Exit]:
    """For each user, the first platform that takes it from inside its limits to outside them."""
    indexes = list(solved.releases)
    for leg, options in solved.users.items():
        platforms = [moments[at][leg].platform for at in indexes]
        for n, at in enumerate(indexes[1:], start=1):
            before, after = (options.fit(solved.releases[at][0], platforms[e]) for e in (n - 1, n))
            if options.is_outside(after) and not options.is_outside(before):
                yield _Exit(at, leg, _dead_end(options, platforms, n))
                break


def _dead_end(options: AddonOptions, platforms: Sequence[Platform], at: int) -> DeadEnd:
    """Names the furthest release that it can get to, since that is the one to explain."""
    eager = replace(options, requested=options.requested or "latest")
    furthest = best_path(eager, platforms[:at])[0][-1][-1]
    return DeadEnd(options, furthest, platforms[at - 1], platforms[at])


def _with_rancher(moments: Sequence[Moment], ranchers: Sequence[_Solved]) -> Iterator[Moment]:
    held = {leg: each.releases[0][0] for each in ranchers for leg in each.users}
    for at, moment in enumerate(moments):
        moves = [(each.users, new) for each in ranchers for new in each.releases.get(at, [])[1:]]
        for users, release in [({}, None), *moves]:
            held |= dict.fromkeys(users, release) if release else {}
            yield {leg: state._replace(rancher=held.get(leg)) for leg, state in moment.items()}


def _as_offered(moments: Sequence[Moment]) -> list[Moment]:
    managed = (leg for leg in moments[0] if leg.offers)
    builds = {leg: builds_offered(leg, [each[leg] for each in moments]) for leg in managed}
    return [
        {
            leg: state._replace(stop=builds[leg][state.stop]) if leg in builds else state
            for leg, state in moment.items()
        }
        for moment in moments
    ]


def _path_of(leg: Leg, solved: _Solved, moments: Sequence[Moment]) -> AddonPath:
    stays = groupby(solved.releases, key=lambda at: moments[at][leg])
    return [list(dict.fromkeys(e for at in own for e in solved.releases[at])) for _, own in stays]


def _turns(
    moments: Sequence[Moment],
    solved: Sequence[_Solved],
    routes: Mapping[Leg, Route],
    ranchers: Sequence[Users],
) -> Iterator[Turn]:
    index = dict.fromkeys(routes, -1)
    shared = [e for e in solved if all(own in leg.shared for leg, own in e.users.items())]

    def for_all(users: Users, old: Version, new: Version) -> Turn:
        is_shared = all(own in leg.shared for leg, own in users.items())
        events = {leg: Upgrade(e, old, new, index[leg], is_shared) for leg, e in users.items()}
        return Turn(events, is_shared)

    for at, moment in enumerate(moments):
        before = moments[at - 1] if at else {}
        arrived = [leg for leg in routes if moment[leg] != before.get(leg)]
        for leg in (e for e in arrived if before and moment[e].stop != before[e].stop):
            yield Turn({leg: (before[leg].stop, moment[leg].stop)})
        for users in ranchers if before else ():
            old, new = (each[next(iter(users))].rancher for each in (before, moment))
            if old and new and old != new:
                yield for_all(users, old, new)
        for leg in arrived:
            index[leg] += 1
            own = (e for e in routes[leg].upgrades_at(index[leg]) if e.options not in leg.shared)
            yield from (Turn({leg: each}) for each in own)
        for users, releases in shared:
            yield from (for_all(users, *move) for move in pairwise(releases.get(at, ())))
