"""RKE2 and K3s, which pack Kubernetes and its add-ons into one release."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar
from urllib.parse import quote

from compat.graph import Stop
from compat.packaged import TITLES, PackagedFacts
from compat.rancher import RancherRelease
from compat.versions import Packaged, Version, version
from migrations.deployed import Deployed
from migrations.rke1.config import ClusterConfig
from migrations.wording import listed
from planner.distributions import etcd_stops, upgrade_image
from planner.distributions.assumptions import assumptions
from planner.distributions.distribution import BundledChart, Distribution, Given, Obstacle
from planner.distributions.parts import Parts
from planner.distributions.stack import Stack
from planner.errors import UpgradePlanError
from planner.model import finding_types
from planner.model.findings import Findings, Location, unassessed
from planner.model.plan import Support, Unassessed
from planner.repository.version_evidence import VersionClaim
from planner.request.versions import ToVersions, unknown_version


class PackagedDistribution(Distribution, frozen=True, dict=True):
    name: ClassVar[Packaged]
    runtime = "bundled"

    @classmethod
    def owns(cls, release: Version) -> bool:
        return release.packaged == cls.name

    @property
    def facts(self) -> PackagedFacts:
        return self.catalog.packaged(self.name)

    @cached_property
    def parts(self) -> Parts:
        return Parts(self.facts, self.packaged, self.seen)

    @property
    def releases(self) -> Collection[Version]:
        return self.facts.releases

    @property
    def rancher_releases(self) -> Mapping[Version, RancherRelease]:
        return self.catalog.rancher_for(self.name)

    def check_target(self, option: str, requested: Version) -> None:
        if requested.packaged and not self.owns(requested):
            raise UpgradePlanError(
                f"{option} {requested}: this cluster runs {self.title}, and cannot become "
                f"{TITLES[requested.packaged]} in place. Ask for {requested.line}, or for a "
                f"release of {self.title}."
            )
        if not self.facts.newest(requested):
            raise unknown_version(option, "kubernetes", requested, self.releases)

    def check_stated(self, option: str, stated: Version, seen: Collection[Version]) -> None:
        """Both are still released, so one that is newer than the catalog is no typing error."""
        newest = self.facts.newest(stated.line) or max(self.releases)
        if not (stated in seen or stated > newest):
            self.check_target(option, stated)

    def running(
        self, claims: Sequence[VersionClaim], config: ClusterConfig, rke: Version | None
    ) -> Version:
        best = claims[0].version
        own = (each.version for each in claims if self.owns(each.version))
        return next((each for each in own if each.within(best)), best)

    def meant(self, release: Version) -> Version:
        """A minor stands for its newest release if Plans follow that minor's channel."""
        return self.parts.channels.get(release, release)

    def report_unknown(self, findings: Findings, running: Version, at: Location, step: int) -> None:
        catalog = self.catalog
        if running.packaged and not self.facts.newest(running):
            findings.add(
                finding_types.UNKNOWN_VERSION,
                "warning",
                f"{running} is not in the catalog, which is from {catalog.date}. "
                + (
                    "The route may use releases that are already out of date."
                    if running.line in catalog.minors
                    else f"The limits and breaking changes of {running.line} were not checked."
                ),
                "Check its spelling, and take the newest patch release of each minor. "
                "`upgrade-plan catalog update` adds new releases.",
                at,
                step=step,
            )

    def bundled_names(self, config: ClusterConfig, release: Version) -> set[str]:
        return {part.name for part in self.parts.at(release)}

    def bundled(self, stop: Stop, config: ClusterConfig, support: Support) -> Stack:
        known = self.parts.versions(self.meant(stop.kubernetes))
        return Stack(
            versions={name: at.text for name, at in known.items()},
            support=dict.fromkeys(known, "supported"),
            unknown=frozenset(self.bundled_names(config, stop.kubernetes) - known.keys()),
        )

    def bundled_moves(self, before: Stop, after: Stop, config: ClusterConfig) -> list[Deployed]:
        moves = self.parts.moves(self.meant(before.kubernetes), self.meant(after.kubernetes))
        return [
            Deployed(name, new, old, is_bundled=True)
            for name, (old, new) in moves.items()
            if name in self.catalog.addons
        ]

    def bundled_charts(self, release: Version) -> Mapping[str, BundledChart]:
        return self.parts.charts(self.meant(release))

    def stops(self) -> Iterable[Stop]:
        # A renewed table can have a minor whose removals are not in the catalog yet.
        return (Stop(each) for each in self.releases if each.line <= self.catalog.minors[-1])

    def unlisted_releases(self, requested: Version) -> Iterable[Version]:
        return ()

    def required_stops(self) -> Iterable[Stop]:
        """A new etcd can arrive within a minor."""
        rules = self.facts.etcd_stops if self.parts.may_embed_etcd else ()
        return (Stop(each) for rule in rules for each in self.facts.releases_at(rule))

    def forbids(self, old: Version, new: Version) -> bool | None:
        answers = {self._skips_etcd_stop(old, new), self._image_refuses(old, new)}
        return True if True in answers else None if None in answers else False

    def why_forbidden(self, old: Version, new: Version) -> str:
        if self._skips_etcd_stop(old, new) is False:
            return upgrade_image.why_refused(self.facts, self.meant(old), new)
        rule = self.facts.etcd_crossing(self.meant(old), new)
        assert rule
        return f"has etcd {rule.before}, and the cluster has to run etcd {rule.needs.core} first"

    def _skips_etcd_stop(self, old: Version, new: Version) -> bool | None:
        return self.parts.may_embed_etcd and self.facts.skips_etcd_stop(self.meant(old), new)

    def _image_refuses(self, old: Version, new: Version) -> bool | None:
        return self._has_plans and upgrade_image.refuses(self.facts, self.meant(old), new)

    @cached_property
    def _has_plans(self) -> bool:
        """Rancher upgrades an imported cluster with Plans of its own."""
        config = self.packaged
        return bool(config.plans or (config.cluster and not config.is_provisioned))

    @property
    def _datastore_doubt(self) -> str:
        is_known = self.packaged.datastore(self.name)
        return "" if is_known else etcd_stops.if_not_embedded(self.facts, self.packaged)

    def is_offered(self, release: Version, rancher: Version | None) -> bool:
        offered_by = self.facts.releases.get(release)
        if rancher:
            return rancher in (offered_by or ())
        return offered_by is not None or self.packaged.cluster is None

    def needs_subscription(self, release: Version) -> bool:
        return release in self.facts.paid

    def is_withdrawn(self, release: Version) -> bool:
        return release in self.facts.withdrawn

    def report_move(self, findings: Findings, step: int, old: Version, new: Version) -> None:
        facts, old = self.facts, self.meant(old)
        if self.parts.may_embed_etcd:
            etcd_stops.report_crossing(findings, step, facts, old, new, self._datastore_doubt)
        if self._has_plans:
            upgrade_image.report_doubt(findings, step, facts, old, new)
        for change in facts.changes:
            if self.parts.brings(change, old, self.meant(new)):
                findings.add(
                    finding_types.BREAKING_CHANGE,
                    change.severity,
                    f"On {self.title} {change.minor or new}, {change.what}.",
                    change.remedy,
                    step=step,
                    topic=change.id,
                    sources=change.sources,
                )

    def artifacts(self, release: Version) -> Iterator[str]:
        images, tag = self.facts.images, release.text.replace("+", "-")
        if self.owns(release):
            yield images.listed_at.format(release=quote(release.text))
            if self.packaged.is_provisioned:
                yield f"{images.installer}:{tag}"
            elif self._has_plans:
                yield f"{images.upgrade}:{tag}"

    def refusal(self, end: Version, requested: Version, target: ToVersions) -> Obstacle | None:
        facts = self.facts
        if refusal := facts.refusal(requested, subscription=target.subscription):
            return refusal
        named = (each for each in facts.named(requested) if self.can_get(each, target))
        goal = max((e for e in named if not target.avoids("kubernetes", e)), default=None)
        if goal is None:
            return None
        start = self.seen.start or end
        for running in (start, end):
            if self._image_refuses(running, goal):
                return self._built_too_early(running, goal, is_start=running == start)
        rule = facts.etcd_crossing(self.meant(end), goal)
        if not (rule and self._skips_etcd_stop(end, goal)):
            return None
        stops = [each for each in facts.releases_at(rule) if self.can_get(each, target)]
        last = {each.line: each for each in stops if end < each < goal}
        remedy = f"Let the route stop at {listed(last.values(), 'or')}: change --avoid or --via."
        return (
            f"{self.title} {goal} has etcd {rule.before} or later. {etcd_stops.requirement(rule)} "
            "No release with such an etcd is allowed on this route.",
            f"{remedy if last else 'Ask for a later release.'} {self._datastore_doubt}".strip(),
        )

    def _built_too_early(self, running: Version, goal: Version, *, is_start: bool) -> Obstacle:
        message = f"{self.title} {goal} {upgrade_image.why_refused(self.facts, running, goal)}."
        if not is_start:
            message += " No route over earlier releases keeps to the etcd stops, --avoid and --via."
        later = (each for each in self.facts.named(goal.line) if each > goal)
        free = (each for each in later if self.facts.can_get(each, subscription=False))
        first = next((each for each in free if self._image_refuses(running, each) is False), None)
        remedy = "Run `upgrade-plan catalog update` to look for a later release"
        return message, (
            f"{f'Take {first} or a later release' if first else remedy}, or upgrade the nodes with "
            "the install script."
        )

    def unassessed(self, given: Given) -> Iterator[Unassessed]:
        yield from assumptions(self.parts, given)
        if "rancher" not in given.today and not self.packaged.plans:
            yield unassessed(
                "missing-input",
                "If Rancher manages this cluster, Rancher may have to be upgraded too.",
                "Pass Rancher's version: --from rancher=VERSION.",
            )
        states = (given.today, *given.states)
        lines = {version(state["rancher"]).line for state in states if "rancher" in state}
        if inferred := sorted(lines & self.facts.inferred.keys()):
            yield unassessed(
                "not-in-catalog",
                f"The list of {self.title} releases that Rancher {listed(inferred)} offers is "
                "not confirmed.",
                "Check Rancher's support matrix before those steps.",
            )


class Rke2(PackagedDistribution, frozen=True):
    name = manages_addons_as = "rke2"
    title = TITLES["rke2"]


class K3s(PackagedDistribution, frozen=True):
    name = manages_addons_as = "k3s"
    title = TITLES["k3s"]
