"""RKE2."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from compat.graph import Stop
from compat.rancher import RancherRelease
from compat.rke2 import EtcdStop
from compat.versions import Version, version
from migrations.rke1.config import ClusterConfig
from migrations.wording import listed
from planner.distributions.distribution import Distribution, Given, Obstacle
from planner.model import finding_types
from planner.model.findings import Findings, Location, unassessed
from planner.model.plan import Unassessed
from planner.repository.version_evidence import VersionClaim
from planner.request.versions import ToVersions, unknown_version


class Rke2(Distribution, frozen=True):
    name = "rke2"
    runtime = "bundled"

    @staticmethod
    def owns(release: Version) -> bool:
        return release.packaged == "rke2"

    @property
    def releases(self) -> Collection[Version]:
        return self.catalog.rke2.releases

    @property
    def rancher_releases(self) -> Mapping[Version, RancherRelease]:
        return self.catalog.rancher_for_rke2

    def check_target(self, option: str, requested: Version) -> None:
        if not self.catalog.rke2.newest(requested):
            raise unknown_version(option, "kubernetes", requested, self.releases)

    def check_stated(self, option: str, stated: Version, seen: Collection[Version]) -> None:
        """RKE2 is still released, so one that is newer than the catalog is no typing error."""
        newest = self.catalog.rke2.newest(stated.line) or max(self.releases)
        if not (stated in seen or stated > newest):
            self.check_target(option, stated)

    def running(
        self, claims: Sequence[VersionClaim], config: ClusterConfig, rke: Version | None
    ) -> Version:
        best = claims[0].version
        return next(
            (c.version for c in claims if c.version.packaged and c.version.within(best)), best
        )

    def report_unknown(self, findings: Findings, running: Version, at: Location, step: int) -> None:
        catalog = self.catalog
        if running.packaged and not catalog.rke2.newest(running):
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

    def stops(self) -> Iterable[Stop]:
        # A renewed table can have a minor whose removals are not in the catalog yet.
        return (Stop(each) for each in self.releases if each.line <= self.catalog.minors[-1])

    def unlisted_releases(self, requested: Version) -> Iterable[Version]:
        return ()

    def required_stops(self) -> Iterable[Stop]:
        """A new etcd can arrive within a minor."""
        rke2 = self.catalog.rke2
        return (Stop(each) for rule in rke2.etcd_stops for each in rke2.releases_at(rule))

    def skips_required_stop(self, old: Version, new: Version) -> bool | None:
        return self.catalog.rke2.skips_etcd_stop(old, new)

    def why_stop_is_required(self, old: Version, new: Version) -> str:
        rule = self.catalog.rke2.etcd_crossing(old, new)
        assert rule
        return f"has etcd {rule.before}, and the cluster has to run etcd {rule.needs.core} first"

    def needs_subscription(self, release: Version) -> bool:
        return release in self.catalog.rke2.paid

    def is_withdrawn(self, release: Version) -> bool:
        return release in self.catalog.rke2.withdrawn

    def report_move(self, findings: Findings, step: int, old: Version, new: Version) -> None:
        self._etcd(findings, step, old, new)
        for change in self.catalog.rke2.changes:
            if old.line < change.minor <= new.line:
                findings.add(
                    finding_types.BREAKING_CHANGE,
                    "warning",
                    f"On RKE2 {change.minor}, {change.what}.",
                    change.remedy,
                    step=step,
                    topic=f"rke2 {change.what}",
                    sources=change.sources,
                )

    def _etcd(self, findings: Findings, step: int, old: Version, new: Version) -> None:
        rke2 = self.catalog.rke2
        if not (rule := rke2.etcd_crossing(old, new)):
            return
        is_unsure = rke2.skips_etcd_stop(old, new) is not False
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
            f"RKE2 {new} has etcd {rule.before}. {_etcd_rule(rule)}",
            f"{remedy} {rule.advice}".strip(),
            step=step,
            topic=rule.before.text,
            sources=rule.sources,
        )

    def refusal(self, end: Version, requested: Version, target: ToVersions) -> Obstacle | None:
        rke2 = self.catalog.rke2
        if refusal := rke2.refusal(requested, subscription=target.subscription):
            return refusal
        goal = rke2.newest(requested, subscription=target.subscription)
        rule = rke2.etcd_crossing(end, goal) if goal else None
        if not (goal and rule and rke2.skips_etcd_stop(end, goal)):
            return None
        stops = [each for each in rke2.releases_at(rule) if self.can_get(each, target)]
        last = {each.line: each for each in stops if end < each < goal}
        return (
            f"RKE2 {goal} has etcd {rule.before} or later. {_etcd_rule(rule)} No release with such "
            "an etcd is allowed on this route.",
            f"Let the route stop at {listed(last.values(), 'or')}: change --avoid or --via."
            if last
            else "Ask for a later release.",
        )

    def unassessed(self, given: Given) -> Iterator[Unassessed]:
        yield unassessed(
            "not-in-catalog",
            "RKE2's config.yaml is not read, and the add-ons that it bundles are not in "
            "the catalog.",
            "Read each release's notes, and compare your component flags with them.",
        )
        if "rancher" not in given.today:
            yield unassessed(
                "missing-input",
                "If Rancher manages this cluster, Rancher may have to be upgraded too.",
                "Pass Rancher's version: --from rancher=VERSION.",
            )
        states = (given.today, *given.states)
        lines = {version(state["rancher"]).line for state in states if "rancher" in state}
        if inferred := sorted(lines & self.catalog.rke2.inferred.keys()):
            yield unassessed(
                "not-in-catalog",
                f"The list of RKE2 releases that Rancher {listed(inferred)} offers is "
                "inferred from the minors in its release notes.",
                "Check Rancher's support matrix before those steps.",
            )


def _etcd_rule(rule: EtcdStop) -> str:
    needs = f"etcd {rule.needs.core} or a later patch"
    return f"The cluster has to run {needs} first. Otherwise, {rule.risk}."
