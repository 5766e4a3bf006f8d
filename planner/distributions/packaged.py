"""RKE2 and K3s, which pack Kubernetes and its add-ons into one release."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import ClassVar

from compat.graph import Stop
from compat.packaged import TITLES, EtcdStop, PackagedFacts
from compat.rancher import RancherRelease
from compat.versions import Packaged, Version, version
from migrations.deployed import Deployed
from migrations.rke1.config import ClusterConfig
from migrations.wording import listed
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
        """Plans that give only a minor follow its channel, which has the newest release."""
        follows_channel = release.is_line and self.packaged.plans
        return (follows_channel and self.facts.newest(release, subscription=False)) or release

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
        facts = self.facts
        return (Stop(each) for rule in facts.etcd_stops for each in facts.releases_at(rule))

    def skips_required_stop(self, old: Version, new: Version) -> bool | None:
        return self.facts.skips_etcd_stop(old, new)

    def why_stop_is_required(self, old: Version, new: Version) -> str:
        rule = self.facts.etcd_crossing(old, new)
        assert rule
        return f"has etcd {rule.before}, and the cluster has to run etcd {rule.needs.core} first"

    def needs_subscription(self, release: Version) -> bool:
        return release in self.facts.paid

    def is_withdrawn(self, release: Version) -> bool:
        return release in self.facts.withdrawn

    def report_move(self, findings: Findings, step: int, old: Version, new: Version) -> None:
        self._etcd(findings, step, old, new)
        for change in self.facts.changes:
            if self.parts.brings(change, self.meant(old), self.meant(new)):
                findings.add(
                    finding_types.BREAKING_CHANGE,
                    "warning",
                    f"On {self.title} {change.minor or new}, {change.what}.",
                    change.remedy,
                    step=step,
                    topic=change.id,
                    sources=change.sources,
                )

    def _etcd(self, findings: Findings, step: int, old: Version, new: Version) -> None:
        facts = self.facts
        if not (rule := facts.etcd_crossing(old, new)):
            return
        is_unsure = facts.skips_etcd_stop(old, new) is not False
        remedy = f"{old} has such an etcd. Check that every server runs {old} before this step."
        if is_unsure:
            remedy = (
                f"The etcd version depends on which patch release of {old.line} the cluster runs. "
                "Pass it with --from kubernetes=VERSION, and the plan adds a stop if one is "
                "needed."
            )
        findings.add(
            finding_types.ETCD_STOP,
            "blocker" if is_unsure else "warning" if rule.advice else "note",
            f"{self.title} {new} has etcd {rule.before}. {_etcd_rule(rule)}",
            f"{remedy} {rule.advice}".strip(),
            step=step,
            topic=rule.before.text,
            sources=rule.sources,
        )

    def refusal(self, end: Version, requested: Version, target: ToVersions) -> Obstacle | None:
        facts = self.facts
        if refusal := facts.refusal(requested, subscription=target.subscription):
            return refusal
        goal = facts.newest(requested, subscription=target.subscription)
        rule = facts.etcd_crossing(end, goal) if goal else None
        if not (goal and rule and facts.skips_etcd_stop(end, goal)):
            return None
        stops = [each for each in facts.releases_at(rule) if self.can_get(each, target)]
        last = {each.line: each for each in stops if end < each < goal}
        return (
            f"{self.title} {goal} has etcd {rule.before} or later. {_etcd_rule(rule)} "
            "No release with such an etcd is allowed on this route.",
            f"Let the route stop at {listed(last.values(), 'or')}: change --avoid or --via."
            if last
            else "Ask for a later release.",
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


def _etcd_rule(rule: EtcdStop) -> str:
    needs = f"etcd {rule.needs.core} or a later patch"
    return f"The cluster has to run {needs} first. Otherwise, {rule.risk}."
