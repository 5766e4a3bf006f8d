"""One cluster's route: its platform from state to state, and each install along that."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from compat.graph import Stop
from compat.versions import Version
from planner.request.versions import ToVersions
from planner.route.addon_options import AddonOptions, Platform
from planner.route.addon_path import AddonPath
from planner.route.kubernetes import KubernetesPath
from planner.route.replacement import Replaced, Replacement, phases_of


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
    is_shared: bool = False
    """Whether other clusters make it too, so that this one need have no reason of its own."""


class DeadEnd(NamedTuple):
    """No release that an install can get to works in the next platform state."""

    options: AddonOptions
    release: Version
    here: Platform
    there: Platform


class Holder(NamedTuple):
    """Clusters that cannot follow a shared install to a release."""

    names: Sequence[str]
    options: AddonOptions
    platform: Platform
    dead_end: DeadEnd | None = None
    """That of another install of theirs, if that is what cannot follow."""


class Hold(NamedTuple):
    """A release that this cluster could move to, but for the others."""

    release: Version
    holders: Sequence[Holder]


class Route(Struct, frozen=True):
    kubernetes: KubernetesPath
    """As it was before the add-ons had their say."""
    addons: Sequence[AddonOptions]
    states: list[PlatformState]
    """From one to the next, either Kubernetes moves or Rancher does."""
    rancher: AddonOptions | None
    paths: dict[AddonOptions, AddonPath] = {}
    dead_end: DeadEnd | None = None
    holds: dict[AddonOptions, Hold] = {}
    replaced: Sequence[Replaced] = ()
    replaced_at: int | None = None
    """The index of the state in which that happens. None if the route has no such state."""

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
        is_left = self.replaced and self.replaced_at is None
        return self.kubernetes.reached and not (self.short or is_cut or is_left)

    def end_of(self, options: AddonOptions) -> Version:
        return self.held(options, len(self.states) - 1)

    def held(self, options: AddonOptions, at: int) -> Version:
        """The release with which an install leaves a platform state."""
        rancher = self.states[at].rancher
        return rancher if options is self.rancher and rancher else self.paths[options][at][-1]

    def upgrades_at(self, at: int) -> list[Upgrade]:
        """The installs take turns, so that those which can share a wave follow one another."""
        ranked = [
            (0 if options.goes_alone else turn, Upgrade(options, old, new, at))
            for options, releases in self.paths.items()
            for turn, (old, new) in enumerate(pairwise(releases[at]))
        ]
        ranked.sort(key=lambda each: (each[1].options.goes_alone, each[0]))
        return [upgrade for _, upgrade in ranked]

    def events(self) -> Iterator[Upgrade | Replacement | tuple[Stop, Stop]]:
        for at, (here, there) in enumerate(zip(self.states, [*self.states[1:], None], strict=True)):
            yield from self.upgrades_at(at)
            yield from phases_of(self.replaced if at == self.replaced_at else ())
            if there and there.stop != here.stop:
                yield here.stop, there.stop
            elif there:
                assert self.rancher and here.rancher and there.rancher
                yield Upgrade(self.rancher, here.rancher, there.rancher, at)
