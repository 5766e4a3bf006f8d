"""Weave the installs' moves into the Kubernetes route.

The cost adds up by install, so each is solved on its own: Rancher along the Kubernetes minors,
and then every other along both. Where one cannot follow, the route is cut and all are solved again.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from compat.graph import UNKNOWN, Stop
from compat.rancher import RancherRelease
from compat.records import replace
from compat.versions import Version
from planner.route.addon_options import Course, Platform
from planner.route.addon_path import Track, best_track
from planner.route.kubernetes import Route


class Station(NamedTuple):
    stop: Stop
    rancher: Version | None

    @property
    def platform(self) -> Platform:
        return Platform(self.stop.kubernetes, self.rancher)


class Upgrade(NamedTuple):
    course: Course
    old: Version
    new: Version
    at: int
    """The station at which it is made."""


class Impasse(NamedTuple):
    """No release that an install can get to works at the next station."""

    course: Course
    release: Version
    here: Platform
    there: Platform


class Itinerary(Struct):
    stations: list[Station]
    """From one to the next, either Kubernetes moves or Rancher does."""
    rancher: Course | None
    tracks: dict[Course, Track] = {}
    impasse: Impasse | None = None

    @property
    def stops(self) -> tuple[Stop, ...]:
        return tuple(dict.fromkeys(station.stop for station in self.stations))

    def end_of(self, course: Course) -> Version:
        return self.held(course, len(self.stations) - 1)

    def held(self, course: Course, at: int) -> Version:
        """The release with which an install leaves a station."""
        rancher = self.stations[at].rancher
        return rancher if course is self.rancher and rancher else self.tracks[course][at][-1]

    def events(self) -> Iterator[Upgrade | tuple[Stop, Stop]]:
        for at, (here, there) in enumerate(
            zip(self.stations, [*self.stations[1:], None], strict=True)
        ):
            for course, track in self.tracks.items():
                for old, new in zip(track[at], track[at][1:], strict=False):
                    yield Upgrade(course, old, new, at)
            if there and there.stop != here.stop:
                yield here.stop, there.stop
            elif there:
                assert self.rancher and here.rancher and there.rancher
                yield Upgrade(self.rancher, here.rancher, there.rancher, at)


def minor_needed(courses: Sequence[Course], minors: Sequence[Version]) -> Version:
    """The first of `minors` on which what was asked for gets as far as it ever does."""
    named = [course for course in courses if course.wish or course.via]

    def ends(last: int) -> list[Version]:
        platforms = [Platform(minor) for minor in minors[: last + 1]]
        return [best_track(course, platforms)[0][-1][-1] for course in named]

    found = []
    for last, minor in enumerate(minors):
        found.append(ends(last))
        if all(map(Course.is_goal, named, found[-1])):
            return minor
    return minors[found.index(found[-1])]


def weave(
    route: Route,
    courses: Sequence[Course],
    offers: Mapping[Version, RancherRelease] | None = None,
    overrules: Callable[[Version, Version], bool] = lambda *_: False,
) -> Itinerary:
    """With `offers`, Rancher chooses the builds, unless the user `overrules` its offer for one.

    Nor is an offer taken that would lose a stop which the route has to make.
    """
    rancher = next((course for course in courses if course.copy.id == "rancher"), None)
    stops, impasse = list(route.stops), None
    stations = [Station(stop, None) for stop in stops]
    while rancher:
        platforms = [Platform(stop.kubernetes) for stop in stops]
        track, _ = best_track(rancher, platforms)
        if at := _first_exit(rancher, track, platforms):
            stops, impasse = stops[:at], _impasse(rancher, platforms, at)
            continue
        stations = [Station(s, each) for s, held in zip(stops, track, strict=True) for each in held]
        stations = _as_offered(stations, route, offers, overrules) if offers else stations
        break
    others = [course for course in courses if course is not rancher]
    while True:
        platforms = [station.platform for station in stations]
        tracks = {course: best_track(course, platforms)[0] for course in others}
        exits = [
            (at, course)
            for course, track in tracks.items()
            if (at := _first_exit(course, track, platforms))
        ]
        if not exits:
            return Itinerary(stations, rancher, tracks, impasse)
        at, course = min(exits, key=lambda exit: exit[0])
        stations, impasse = stations[:at], _impasse(course, platforms, at)


def _first_exit(course: Course, track: Track, platforms: Sequence[Platform]) -> int | None:
    """The first platform that takes it from inside its limits to outside them."""
    for at in range(1, len(platforms)):
        before, after = (course.fit(track[at][0], platforms[n]) for n in (at - 1, at))
        if course.is_outside(after) and not course.is_outside(before):
            return at
    return None


def _impasse(course: Course, platforms: Sequence[Platform], at: int) -> Impasse:
    """Names the furthest release that it can get to, since that is the one to explain."""
    eager = replace(course, wish=course.wish or "latest")
    furthest = best_track(eager, platforms[:at])[0][-1][-1]
    return Impasse(course, furthest, platforms[at - 1], platforms[at])


def _as_offered(
    stations: list[Station],
    route: Route,
    releases: Mapping[Version, RancherRelease],
    overrules: Callable[[Version, Version], bool],
) -> list[Station]:
    found, builds = [stations[0]], {stations[0].stop: stations[0].stop}
    following = dict(route.moves)
    for stop, rancher in stations[1:]:
        if stop not in builds:
            release = releases.get(rancher or UNKNOWN)
            offered = release.offer(stop.kubernetes.line) if release else None
            chosen = (
                stop if offered is None or overrules(stop.kubernetes, offered) else Stop(offered)
            )
            moves = [(found[-1].stop, chosen), (chosen, following.get(stop, chosen))]
            if any(route.skips_stop(*move) is not False for move in moves):
                chosen = stop
            builds[stop] = max(chosen, found[-1].stop)
        found.append(Station(builds[stop], rancher))
    return list(dict.fromkeys(found))
