"""Which hazards a cluster is exposed to at a stop, and where the trigger of each one is."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from compat.graph import Stop
from compat.hazards import Hazard
from compat.images import image_version
from compat.versions import Range, Version
from migrations.rke1.system_images import images_at, pins
from migrations.subjects import Field
from planner.cluster.conditions import Conditions, Trigger, Verdict, together
from planner.cluster.view import ClusterView
from planner.distributions.distribution import Distribution
from planner.distributions.packaged import PackagedDistribution
from planner.model.findings import NOWHERE, Location
from planner.repository.hosts import Host


class HazardMatch(Struct, frozen=True):
    hazard: Hazard
    verdict: Verdict

    @property
    def is_certain(self) -> bool:
        return self.verdict.missing is None

    def places_in(self, view: ClusterView) -> list[tuple[Location, str]]:
        """Where each trigger is, and what it is. A hazard without one is nowhere."""
        return [
            (view.location_of(each.at) if isinstance(each.at, Field) else each.at.place, each.what)
            for each in self.verdict.triggers[: 1 if self.hazard.once else None]
        ] or [(NOWHERE, "")]


class HazardMatcher:
    def __init__(self, view: ClusterView, distribution: Distribution, *, patched: bool) -> None:
        """`patched` says whether the config already has the patches of the move in question."""
        config = self.config = view.config
        self.hosts, self.patched, self.pins = view.cluster.hosts, patched, pins(config)
        self._conditions = Conditions(view, distribution)
        self._packaged = distribution if isinstance(distribution, PackagedDistribution) else None
        hazards = [e for e in config.catalog.hazards.values() if e.is_for(distribution.name)]
        self._of_releases = [hazard for hazard in hazards if hazard.affects.releases]
        # A bundled part moves with Kubernetes, so its hazards are those of the release.
        parts = {each.name for each in self._packaged.facts.bundle.parts} if self._packaged else ()
        of_platform = [e for e in hazards if all(name in parts for name in e.affects.releases)]
        self._avoidable = [hazard for hazard in of_platform if not hazard.permanent]
        self._permanent = [hazard for hazard in of_platform if hazard.permanent]
        self._image_keys = {key for hazard in of_platform for key in hazard.affects.images}
        self._by_version: dict[Version, list[HazardMatch]] = {}
        self._bundles: dict[Version, dict[str, Version]] = {}

    def of_move(self, before: Stop, after: Stop) -> list[HazardMatch]:
        """Those that a route avoids."""
        if after.kubernetes not in self._by_version:
            self._by_version[after.kubernetes] = list(self._on(after.kubernetes))
        return [
            match
            for match in self._by_version[after.kubernetes]
            if self._covers(match.hazard, before, after)
        ]

    def brought(self, since: Version, before: Stop, after: Stop) -> list[HazardMatch]:
        """The permanent ones that are there after a move, and were not on the version `since`."""
        return [
            match
            for hazard in self._permanent
            if self._has(hazard, after.kubernetes)
            and not self._has(hazard, self._meant(since))
            and self._covers(hazard, before, after)
            for match in self._judged(hazard, [], after.kubernetes)
        ]

    def of_release(
        self, component: str, today: Version, release: Version, kubernetes: Version
    ) -> list[HazardMatch]:
        """With the permanent ones that the install does not have today."""
        return [
            match
            for hazard in self._of_releases
            if release in (bad := hazard.affects.releases.get(component, ()))
            and not (hazard.permanent and today in bad)
            and (not hazard.affects.upgrading_from or today in hazard.affects.upgrading_from)
            and (not hazard.affects.kubernetes or kubernetes in hazard.affects.kubernetes)
            for match in self._judged(hazard, [], kubernetes)
        ]

    def refused_hosts(self, stop: Stop, *, guess: bool = False) -> list[Host]:
        """Hosts whose Docker fails the check of this RKE release, where its list is known.

        With `guess`, an unknown list is taken to be the last known one, so that it is no way out.
        """
        if not (self.hosts and stop.rke):
            return []
        releases, minor = self.config.catalog.releases, stop.kubernetes.line.text
        consulted = [r for v, r in releases.items() if v == stop.rke or (guess and v < stop.rke)]
        accepted = next((r.docker[minor] for r in reversed(consulted) if minor in r.docker), None)
        if not accepted:
            return []
        return [host for host in self.hosts if host.docker_series not in (None, *accepted.split())]

    def _on(self, kubernetes: Version) -> Iterator[HazardMatch]:
        pinned = [pin for pin in self.pins if pin.key in self._image_keys]
        images = images_at(pinned, self.config.catalog, Stop(kubernetes), moved=not self.patched)
        for hazard in self._avoidable:
            if self._has(hazard, kubernetes):
                verdicts = [self._image(hazard, key, images) for key in hazard.affects.images]
                yield from self._judged(hazard, verdicts, kubernetes)

    def _meant(self, kubernetes: Version) -> Version:
        return self._packaged.meant(kubernetes) if self._packaged else kubernetes

    def _has(self, hazard: Hazard, kubernetes: Version) -> bool:
        affects = hazard.affects
        if affects.kubernetes and kubernetes not in affects.kubernetes:
            return False
        return all(self._bundles_any(kubernetes, *each) for each in affects.releases.items())

    def _bundles_any(self, kubernetes: Version, part: str, versions: Range) -> bool:
        if kubernetes not in self._bundles and self._packaged:
            release = self._meant(kubernetes)
            moves = self._packaged.parts.moves(release, release)
            self._bundles[kubernetes] = {name: oldest for name, (oldest, _) in moves.items()}
        bundled = self._bundles[kubernetes].get(part)
        return bundled is not None and bundled in versions

    def _covers(self, hazard: Hazard, before: Stop, after: Stop) -> bool:
        affects = hazard.affects
        if affects.rke and not (after.rke and after.rke in affects.rke):
            return False
        if not (earlier := affects.upgrading_from):
            return True
        if affects.releases:
            return all(self._bundles_any(before.kubernetes, e, earlier) for e in affects.releases)
        return self._meant(before.kubernetes) in earlier

    def _judged(
        self, hazard: Hazard, verdicts: list[Verdict | None], kubernetes: Version
    ) -> Iterator[HazardMatch]:
        if None not in verdicts:
            verdicts.append(self._conditions.verdict_on(hazard.when, kubernetes))
        if verdict := together(verdicts):
            yield HazardMatch(hazard, verdict)

    def _image(self, hazard: Hazard, key: str, images: Mapping[str, str]) -> Verdict | None:
        if key not in images:
            return None
        pin = self.config["system_images"][key]
        triggers = (Trigger(pin, f"{pin} pins {pin.text}"),) if pin.text == images[key] else ()
        in_use = image_version(images[key])
        if in_use is None:
            return Verdict(triggers, f"Give the image in {pin} a tag that shows its version.")
        return Verdict(triggers) if in_use in hazard.affects.images[key] else None
