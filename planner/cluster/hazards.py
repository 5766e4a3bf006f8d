"""Which hazards a cluster is exposed to at a stop, and where the trigger of each one is."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice

from msgspec import Struct

from compat.graph import UNKNOWN, Stop
from compat.hazards import Condition, Hazard
from compat.images import image_version, is_image_of
from compat.rke1.config import unstyled
from compat.versions import Version
from migrations.documents.values import parts
from migrations.kubernetes.pods import POD_KINDS, images_of, template_of
from migrations.rke1.system_images import images_at, pins
from migrations.rule import of_kinds
from migrations.subjects import RANCHER_SETTINGS, Field, Subject
from planner.cluster.view import ClusterView
from planner.distributions.distribution import Distribution
from planner.model.findings import NOWHERE, Location
from planner.repository.hosts import HOW_TO_SUPPLY, HOW_TO_SUPPLY_NODES, Fact, Host


class Trigger(Struct, frozen=True):
    at: Field | Fact
    what: str


class Verdict(Struct, frozen=True):
    """A condition that holds, or that could not be evaluated. One that fails has no verdict."""

    triggers: tuple[Trigger, ...] = ()
    missing: str | None = None
    """The input that would settle it."""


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
            for each in self.verdict.triggers
        ] or [(NOWHERE, "")]


class HazardMatcher:
    def __init__(self, view: ClusterView, distribution: Distribution, *, patched: bool) -> None:
        """`patched` says whether the config already has the patches of the move in question."""
        config = self.config = view.config
        self.subjects, self.hosts, self.patched = view.subjects, view.cluster.hosts, patched
        self.pins = pins(config)
        self._of_platform = [
            hazard
            for hazard in config.catalog.hazards.values()
            if distribution.name == "rke1" or not _is_about_rke(hazard)
        ]
        self._of_releases = [hazard for hazard in self._of_platform if hazard.affects.releases]
        self._of_platform = [hazard for hazard in self._of_platform if not hazard.affects.releases]
        self._image_keys = {key for hazard in self._of_platform for key in hazard.affects.images}
        self._distribution = distribution
        self._by_version: dict[Version, list[HazardMatch]] = {}
        self._by_objects: dict[Condition, Verdict | None] = {}

    def of_move(self, before: Stop, after: Stop) -> list[HazardMatch]:
        if after.kubernetes not in self._by_version:
            self._by_version[after.kubernetes] = list(self._on(after.kubernetes))
        return [
            match
            for match in self._by_version[after.kubernetes]
            if _covers(match.hazard, before, after)
        ]

    def of_release(
        self, component: str, release: Version, kubernetes: Version
    ) -> list[HazardMatch]:
        return [
            match
            for hazard in self._of_releases
            if release in hazard.affects.releases.get(component, ())
            and (not hazard.affects.kubernetes or kubernetes in hazard.affects.kubernetes)
            for match in self._judged(hazard, [], kubernetes)
        ]

    def verdict_on(self, conditions: Sequence[Condition]) -> Verdict | None:
        """For conditions that are about the files, and not about a version of Kubernetes."""
        return together([self._condition(each, UNKNOWN) for each in conditions])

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
        for hazard in self._of_platform:
            if hazard.affects.kubernetes and kubernetes not in hazard.affects.kubernetes:
                continue
            verdicts = [self._image(hazard, key, images) for key in hazard.affects.images]
            yield from self._judged(hazard, verdicts, kubernetes)

    def _judged(
        self, hazard: Hazard, verdicts: list[Verdict | None], kubernetes: Version
    ) -> Iterator[HazardMatch]:
        if None not in verdicts:
            verdicts += [self._condition(each, kubernetes) for each in hazard.when]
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

    def _condition(self, condition: Condition, kubernetes: Version) -> Verdict | None:
        if condition.setting:
            if not self.config.exists:
                return Verdict(missing="Add the cluster's config file to the paths that you pass.")
            field = self.config[condition.setting]
            if not condition.admits(self.config.setting(condition.setting, kubernetes)):
                return None
            return Verdict((Trigger(field, f"{field} is {field.text}"),) if field.text else ())
        if condition.host:
            return self._host(condition, condition.host)
        if condition not in self._by_objects:
            self._by_objects[condition] = self._in_files(condition)
        return self._by_objects[condition]

    def _in_files(self, condition: Condition) -> Verdict | None:
        triggers: list[Trigger] = []
        if condition.image:
            workloads = of_kinds(self.subjects, POD_KINDS)
            seen = list(islice(_images(workloads), 1))
            likely = _images(each for each in workloads if each.may_mention([condition.image]))
            named = (image for image in likely if is_image_of(image.text, [condition.image]))
            triggers += [Trigger(image, f"This runs {condition.image}") for image in named]
        elif condition.rancher_setting:
            seen = self._rancher_settings(condition.rancher_setting)
            triggers += [
                Trigger(f, f"{f.key} is {f.text}") for f in seen if condition.admits(f.text)
            ]
        else:
            subjects = self.subjects.get(condition.object or "", ())
            seen = [s.root for s in subjects if s.name in (condition.named or [s.name])]
            triggers += filter(None, (_key_in(root, condition) for root in seen))
        if triggers:
            return Verdict(tuple(triggers))
        return Verdict(missing=condition.if_absent) if condition.if_absent and not seen else None

    def _rancher_settings(self, key: str) -> list[Field]:
        """In Rancher's cluster YAML, and in its own objects, which spell keys their own way."""
        holders = [each.root for each in self.subjects.get(RANCHER_SETTINGS, ())]
        holders += [
            each["spec"]
            for each in self.subjects.get("Cluster", ())
            if each.api_version.startswith("management.cattle.io/")
        ]
        return [
            next((e for e in holder.entries() if unstyled(e.key) == unstyled(key)), holder[key])
            for holder in holders
        ]

    def _host(self, condition: Condition, name: str) -> Verdict | None:
        if self._distribution.runtime == "bundled":
            return None
        facts = {host.name: host.facts[name] for host in self.hosts if name in host.facts}
        triggers = tuple(
            Trigger(fact, f"{host} has {name.replace('_', ' ')} {fact.value}")
            for host, fact in facts.items()
            if condition.admits(fact.value)
        )
        if triggers:
            return Verdict(triggers)
        if name == "containerd":  # a kubelet that uses Docker does not speak to it
            others = [host for host in self.hosts if name not in host.facts]
            is_known = self._distribution.runtime == "docker" or bool(facts or others)
            return None if is_known else Verdict(missing=HOW_TO_SUPPLY_NODES)
        expected = max(len(self.config["nodes"].items()), len(self.hosts), 1)
        return Verdict(missing=HOW_TO_SUPPLY) if len(facts) < expected else None


def together(verdicts: Sequence[Verdict | None]) -> Verdict | None:
    held = [verdict for verdict in verdicts if verdict]
    triggers = next((verdict.triggers for verdict in held if verdict.triggers), ())
    missing = next((verdict.missing for verdict in held if verdict.missing), None)
    return Verdict(triggers, missing) if len(held) == len(verdicts) else None


def _images(workloads: Iterable[Subject]) -> Iterator[Field]:
    return (image for each in workloads for image in images_of(template_of(each)))


def _key_in(root: Field, condition: Condition) -> Trigger | None:
    field = root
    for part in parts(condition.under):
        field = field[part]
    for item in field.items():
        if re.search(condition.key_matching, item.text) and condition.admits(item.text):
            return Trigger(item, f"{root.subject.label} has {item.text} in {field.key}")
    for entry in field.entries():
        if re.search(condition.key_matching, entry.key) and condition.admits(entry.text):
            subject = root.subject
            if condition.one_of or condition.none_of:
                return Trigger(entry, f"{subject.label} has {entry.key}: {entry.text}")
            return Trigger(entry, f"This {subject.kind} has the key {entry.key}")
    return None


def _covers(hazard: Hazard, before: Stop, after: Stop) -> bool:
    affects = hazard.affects
    if affects.rke and not (after.rke and after.rke in affects.rke):
        return False
    return not affects.upgrading_from or before.kubernetes in affects.upgrading_from


def _is_about_rke(hazard: Hazard) -> bool:
    return bool(hazard.affects.rke or hazard.affects.images or any(c.setting for c in hazard.when))
