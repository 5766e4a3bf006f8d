"""Choose the best way through the graph of releases."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from compat.graph import UNKNOWN, Pairing, Stop, pairing, release_graph
from compat.versions import Version, version
from migrations.rke1.config_keys import matched_keys
from planner.cluster.current_version import Start
from planner.cluster.hazards import HazardMatch, HazardMatcher
from planner.cluster.view import ClusterView
from planner.request.versions import ToVersions, is_release, is_short_of, jumps_over


class Cost(NamedTuple):
    """What a move costs. Each field outweighs all those after it."""

    hazards: int = 0
    """Also hosts whose Docker is refused."""
    misfits: int = 0
    """The binary would ignore a key that is set, or does not know the version it starts from."""
    unlisted: int = 0
    steps: int = 0
    possible_hazards: int = 0
    inferred: int = 0
    newer_builds: int = 0
    binary_changes: int = 0
    binary_rank: int = 0

    @property
    def weight(self) -> int:
        return reduce(lambda total, field: (total << 24) + field, self, 0)


class KubernetesPath(Struct, frozen=True):
    stops: tuple[Stop, ...]
    """From the start to the end, both included."""
    reached: bool
    forbids: Callable[[Stop, Stop], bool | None] = lambda *_: False
    """Whether the distribution forbids a move, for whoever puts other releases in."""
    target: ToVersions = ToVersions()
    """What was searched for."""

    @property
    def moves(self) -> list[tuple[Stop, Stop]]:
        return list(pairwise(self.stops))


class KubernetesSearch:
    def __init__(self, view: ClusterView, start: Start, target: ToVersions) -> None:
        config, hazards = view.config, HazardMatcher(view, start.distribution, patched=False)
        self.start, self.distribution, self.target = start.stop, start.distribution, target
        self.config, self.catalog, self.hazards = config, config.catalog, hazards
        self.upgrader, self.listed = start.upgrader, start.upgrader.stops(start.distribution)
        self._keys_in_use = [
            match.key.rke
            for match in matched_keys(config)
            if match.key and match.key.rke and max(self.catalog.releases) in match.key.rke
        ]
        self._confirmed = {
            build for r in self.catalog.releases.values() if r.is_confirmed for build in r.lists
        }
        self._newer_builds = _newer_in_line(self.distribution.releases)
        self._newer_binaries = _newer_in_line(self.catalog.releases)
        self._arrivals: dict[Stop, int] = {}

    def path(self) -> KubernetesPath:
        import networkx as nx  # a check may need no route

        graph = release_graph(
            self.start,
            filter(self.is_allowed, self.listed),
            filter(self.is_allowed, self._named_stops(self.target)),
            set(filter(self.is_allowed, self._required_stops())),
        )
        costs, paths = nx.single_source_dijkstra(graph, self.start, weight=self.weight)
        assert isinstance(costs, dict) and isinstance(paths, dict)
        # Staying put is weighed as one step, like a move to another release of the same line.
        costs[self.start] = self.weight(self.start, self.start) or 0
        goals = [stop for stop in costs if self._is_goal(stop)]
        if goals:
            goal = min(goals, key=lambda stop: self._rank(stop, costs[stop]))
            return self._path(paths[goal], reached=not self._falls_short(goal))
        ends = [stop for stop in costs if stop in self.listed or stop == self.start]
        furthest = max(stop.kubernetes.line for stop in ends)
        if furthest == self.start.kubernetes.line or self._is_aimless():
            return self._path([self.start], reached=False)
        end = min((s for s in ends if s.kubernetes.line == furthest), key=costs.__getitem__)
        return self._path(paths[end], reached=False)

    def _path(self, stops: Iterable[Stop], *, reached: bool) -> KubernetesPath:
        return KubernetesPath(tuple(stops), reached, self.forbids, self.target)

    def _is_aimless(self) -> bool:
        """Only a binary is named, and nothing says which Kubernetes it needs."""
        rke = self.target.rke
        if self.target.kubernetes or not isinstance(rke, Version):
            return False
        return not any(stop.rke and stop.rke.within(rke) for stop in self.listed)

    # Where a route may go

    def needs_subscription(self, kubernetes: Version) -> bool:
        return self.distribution.needs_subscription(kubernetes) and not self.target.subscription

    def can_get(self, kubernetes: Version) -> bool:
        return self.distribution.can_get(kubernetes, self.target)

    def forbids(self, before: Stop, after: Stop) -> bool | None:
        return self.distribution.forbids(before.kubernetes, after.kubernetes)

    def avoided_at(self, stop: Stop) -> str | None:
        """What --avoid rules out among the versions that are new at a stop."""
        if not self.target.avoid:
            return None
        today, there = (self._versions_at(each) for each in (self.start, stop))
        new = ((name, at) for name, at in there.items() if at != today.get(name))
        return next((f"{name} {at}" for name, at in new if self.target.avoids(name, at)), None)

    def _versions_at(self, stop: Stop) -> dict[str, Version]:
        if self.target.avoid.keys() <= {"kubernetes", "rke"}:  # as usual, and far quicker
            return {"kubernetes": stop.kubernetes} | ({"rke": stop.rke} if stop.rke else {})
        texts = self.distribution.stack(stop, self.config).versions
        return {name: version(text) for name, text in texts.items()}

    def is_minor_avoided(self, minor: Version) -> bool:
        stops = [stop for stop in self.listed if stop.kubernetes.line == minor]
        free = [stop for stop in stops if self.can_get(stop.kubernetes)]
        return bool(free) and all(map(self.avoided_at, free))

    def stop_missed_by(self, end: Stop) -> tuple[str, Version] | None:
        """The first of --via that a route to `end` has not been through."""
        for name, at in (("kubernetes", end.kubernetes), ("rke", end.rke or UNKNOWN)):
            for stop in self.target.via.get(name, ()):
                if is_short_of(at, stop):
                    return name, stop
        return None

    def is_allowed(self, stop: Stop) -> bool:
        """To be had, not avoided, and not past what was asked for."""
        here = self.start.kubernetes
        if self.avoided_at(stop) or self.target.is_overshot_by(stop):
            return False
        if stop.kubernetes == here:
            return True
        # Where only the minor is known, any release of it could be a downgrade.
        is_unsure = here.is_line and stop.kubernetes.line == here
        is_named = any(each.line == here for each in self.target.kubernetes_releases)
        return self.can_get(stop.kubernetes) and (is_named or not is_unsure)

    def _required_stops(self) -> Iterator[Stop]:
        for release in filter(is_release, self.target.via.get("kubernetes", ())):
            listed = [stop for stop in self.listed if stop.kubernetes.within(release)]
            yield from listed or self._named_stops(ToVersions(release))
        for rke in self.target.via.get("rke", ()):
            yield from (stop for stop in self.listed if stop.rke and stop.rke.within(rke))
        yield from self.distribution.required_stops()

    def _named_stops(self, target: ToVersions) -> Iterator[Stop]:
        return self.upgrader.named_stops(self.distribution, self.start, target)

    def _is_goal(self, stop: Stop) -> bool:
        requested, rke = self.target.kubernetes, self.target.rke
        if isinstance(requested, Version) and not stop.kubernetes.within(requested):
            return False
        if self.stop_missed_by(stop):
            return False
        if rke is None:
            return True
        if stop.rke is None or (isinstance(rke, Version) and not stop.rke.within(rke)):
            return False
        # Unless both are named, the binary has to support the minor, not merely accept it.
        both_named = isinstance(requested, Version) and isinstance(rke, Version)
        return both_named or self._supports_minor(stop) or (stop == self.start and rke == stop.rke)

    def _supports_minor(self, stop: Stop) -> bool:
        offers = self.catalog.releases[stop.rke].offers if stop.rke else ()
        return any(offer.line == stop.kubernetes.line for offer in offers)

    def _falls_short(self, goal: Stop) -> bool:
        """`latest` ends at the last minor, at a wall or with the named binary, not at a gap."""
        if self.target.kubernetes != "latest" or self.target.rke:
            return False
        is_closed = self.walls_after(goal) or self.is_minor_avoided(goal.kubernetes.next_line)
        return bool(self.later_stops(goal)) and not is_closed

    def later_stops(self, stop: Stop) -> list[Stop]:
        return [s for s in self.listed if s.kubernetes.line > stop.kubernetes.line]

    def walls_after(self, stop: Stop) -> list[HazardMatch]:
        """The hazards that keep the cluster from the next minor."""
        onward = [s for s in self.listed if s.kubernetes.line == stop.kubernetes.next_line]
        return [
            match
            for newest in sorted(onward)[-1:]
            for match in self.hazards.of_move(stop, newest)
            if match.is_certain and match.hazard.ends_route
        ]

    def _rank(self, goal: Stop, cost: float) -> tuple[float, ...]:
        """Orders the stops that meet the request, the best first."""
        requested, rke, minor = self.target.kubernetes, self.target.rke, goal.kubernetes.core.minor
        binary: tuple[int, ...] = ()
        if rke and goal.rke:
            is_doubtful = rke != "latest" and not self.catalog.releases[goal.rke].is_confirmed
            binary = (is_doubtful, -list(self.catalog.releases).index(goal.rke))
        if requested is None:
            return (*binary, minor, goal.kubernetes != self.start.kubernetes, cost)
        return (-minor, *binary, cost)

    # What it costs

    def weight(self, before: Stop, after: Stop, _: object = None) -> int | None:
        """None for a move that cannot be made."""
        if (via := self.target.via) and (
            jumps_over(before.kubernetes, after.kubernetes, via.get("kubernetes", ()))
            or jumps_over(before.rke or UNKNOWN, after.rke or UNKNOWN, via.get("rke", ()))
        ):
            return None
        if skips := self.forbids(before, after):
            return None
        hazards, possible = 0, int(skips is None)
        for match in self.hazards.of_move(before, after):
            if match.is_certain and match.hazard.ends_route and before != after:
                return None
            hazards += match.is_certain
            possible += not match.is_certain
        if after not in self._arrivals:
            self._arrivals[after] = self.arrival(after).weight
        changes = before.rke != after.rke
        misfit = changes and not self.knows(after.rke, before.kubernetes)
        return (
            self._arrivals[after]
            + hazards * _ONE.hazards
            + possible * _ONE.possible_hazards
            + misfit * _ONE.misfits
            + changes * _ONE.binary_changes
        )

    def knows(self, rke: Version | None, kubernetes: Version) -> bool:
        """False only where the catalog shows that the binary lacks the version."""
        if rke is None or kubernetes not in self.catalog.builds:
            return True
        return self.catalog.releases[rke].may_know(kubernetes)

    def arrival(self, stop: Stop) -> Cost:
        newer_builds = self._newer_builds.get(stop.kubernetes, 0)
        if stop.rke is None:
            is_doubtful = self.upgrader.has_binary and stop.kubernetes not in self._confirmed
            is_doubtful |= not self.distribution.is_offered(stop.kubernetes, None)
            return Cost(steps=1, inferred=is_doubtful, newer_builds=newer_builds)
        paired = pairing(self.catalog, stop)
        # A binary that is known moves as little as it can. One that is not known could already be
        # new, so then the newest is the safe guess.
        line = 100 * stop.rke.core.major + stop.rke.core.minor
        line_rank = line if self.start.rke else 1000 - line
        return Cost(
            hazards=len(self.hazards.refused_hosts(stop, guess=True)),
            misfits=sum(stop.rke not in readers for readers in self._keys_in_use),
            unlisted=(paired not in (Pairing.LISTED, Pairing.INFERRED))
            + (not self._supports_minor(stop)),
            steps=1,
            inferred=paired is Pairing.INFERRED or not self.catalog.releases[stop.rke].is_confirmed,
            newer_builds=newer_builds,
            binary_rank=100 * line_rank + self._newer_binaries[stop.rke],
        )


_ONE = Cost(*(Cost(**{field: 1}).weight for field in Cost._fields))
"""The weight of one unit of each field. The search adds these, which is faster than tuples."""


def _newer_in_line(versions: Iterable[Version]) -> dict[Version, int]:
    seen: Counter[Version] = Counter()
    newer = {}
    for each in sorted(versions, reverse=True):
        newer[each] = seen[each.line]
        seen[each.line] += 1
    return newer
