"""Combine the add-ons' upgrades with those of Kubernetes.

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
from planner.request.versions import ToVersions
from planner.route.addon_options import AddonOptions, Platform
from planner.route.addon_path import AddonPath, best_path
from planner.route.kubernetes import KubernetesPath


class PlatformState(NamedTuple):
    stop: Stop
    rancher: Version | None

    @property
    def platform(self) -> Platform:
        return Platform(self.stop.kubernetes, self.rancher)


class Upgrade(NamedTuple):
    options: AddonOptions
    old: Version
    new: Version
    at: int
    """The index of the platform state in which it is made."""


class DeadEnd(NamedTuple):
    """No release that an install can get to works in the next platform state."""

    options: AddonOptions
    release: Version
    here: Platform
    there: Platform


class Route(Struct, frozen=True):
    kubernetes: KubernetesPath
    """As it was before the add-ons had their say."""
    addons: Sequence[AddonOptions]
    states: list[PlatformState]
    """From one to the next, either Kubernetes moves or Rancher does."""
    rancher: AddonOptions | None
    paths: dict[AddonOptions, AddonPath] = {}
    dead_end: DeadEnd | None = None

    @property
    def stops(self) -> tuple[Stop, ...]:
        return tuple(dict.fromkeys(state.stop for state in self.states))

    @property
    def short(self) -> list[AddonOptions]:
        """The installs that do not get to what was asked for."""
        ends = {each: self.end_of(each) for each in [*filter(None, [self.rancher]), *self.paths]}
        return [
            each
            for each, end in ends.items()
            if each.stop_missed_by(end) or (each.requested != "latest" and not each.is_goal(end))
        ]

    def reaches(self, target: ToVersions) -> bool:
        is_cut = self.dead_end and isinstance(target.kubernetes, Version)
        return self.kubernetes.reached and not (self.short or is_cut)

    def end_of(self, options: AddonOptions) -> Version:
        return self.held(options, len(self.states) - 1)

    def held(self, options: AddonOptions, at: int) -> Version:
        """The release with which an install leaves a platform state."""
        rancher = self.states[at].rancher
        return rancher if options is self.rancher and rancher else self.paths[options][at][-1]

    def events(self) -> Iterator[Upgrade | tuple[Stop, Stop]]:
        for at, (here, there) in enumerate(zip(self.states, [*self.states[1:], None], strict=True)):
            for options, releases in self.paths.items():
                for old, new in zip(releases[at], releases[at][1:], strict=False):
                    yield Upgrade(options, old, new, at)
            if there and there.stop != here.stop:
                yield here.stop, there.stop
            elif there:
                assert self.rancher and here.rancher and there.rancher
                yield Upgrade(self.rancher, here.rancher, there.rancher, at)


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


def combine(
    path: KubernetesPath,
    addons: Sequence[AddonOptions],
    offers: Mapping[Version, RancherRelease] | None = None,
    overrules: Callable[[Version, Version], bool] = lambda *_: False,
) -> Route:
    """With `offers`, Rancher chooses the builds, unless the user `overrules` its offer for one.

    Nor is an offer taken that would lose a stop which the route has to make.
    """
    rancher = next((options for options in addons if options.id == "rancher"), None)
    stops, dead_end = list(path.stops), None
    states = [PlatformState(stop, None) for stop in stops]
    while rancher:
        platforms = [Platform(stop.kubernetes) for stop in stops]
        releases, _ = best_path(rancher, platforms)
        if at := _first_exit(rancher, releases, platforms):
            stops, dead_end = stops[:at], _dead_end(rancher, platforms, at)
            continue
        states = [
            PlatformState(s, each) for s, held in zip(stops, releases, strict=True) for each in held
        ]
        states = _as_offered(states, path, offers, overrules) if offers else states
        break
    others = [options for options in addons if options is not rancher]
    while True:
        platforms = [state.platform for state in states]
        paths = {options: best_path(options, platforms)[0] for options in others}
        exits = [
            (at, options)
            for options, releases in paths.items()
            if (at := _first_exit(options, releases, platforms))
        ]
        if not exits:
            return Route(path, addons, states, rancher, paths, dead_end)
        at, options = min(exits, key=lambda exit: exit[0])
        states, dead_end = states[:at], _dead_end(options, platforms, at)


def _first_exit(
    options: AddonOptions, releases: AddonPath, platforms: Sequence[Platform]
) -> int | None:
    """The first platform that takes it from inside its limits to outside them."""
    for at in range(1, len(platforms)):
        before, after = (options.fit(releases[at][0], platforms[n]) for n in (at - 1, at))
        if options.is_outside(after) and not options.is_outside(before):
            return at
    return None


def _dead_end(options: AddonOptions, platforms: Sequence[Platform], at: int) -> DeadEnd:
    """Names the furthest release that it can get to, since that is the one to explain."""
    eager = replace(options, requested=options.requested or "latest")
    furthest = best_path(eager, platforms[:at])[0][-1][-1]
    return DeadEnd(options, furthest, platforms[at - 1], platforms[at])


def _as_offered(
    states: list[PlatformState],
    path: KubernetesPath,
    releases: Mapping[Version, RancherRelease],
    overrules: Callable[[Version, Version], bool],
) -> list[PlatformState]:
    found, builds = [states[0]], {states[0].stop: states[0].stop}
    following = dict(path.moves)
    for stop, rancher in states[1:]:
        if stop not in builds:
            release = releases.get(rancher or UNKNOWN)
            offered = release.offer(stop.kubernetes.line) if release else None
            chosen = (
                stop if offered is None or overrules(stop.kubernetes, offered) else Stop(offered)
            )
            moves = [(found[-1].stop, chosen), (chosen, following.get(stop, chosen))]
            if any(path.forbids(*move) is not False for move in moves):
                chosen = stop
            builds[stop] = max(chosen, found[-1].stop)
        found.append(PlatformState(builds[stop], rancher))
    return list(dict.fromkeys(found))
