"""Choose the RKE2 release to build, and say what that asks of Rancher."""

from datetime import timedelta
from functools import cached_property

from msgspec import Struct

from compat.catalog import Catalog
from compat.hazards import Severity
from compat.rancher import RancherRelease
from compat.versions import Version
from planner.errors import UpgradePlanError
from planner.model import finding_types
from planner.model.findings import Findings
from planner.request.versions import TargetVersion, ToVersions, unknown_version

_TIME_TO_MOVE = timedelta(days=90)
"""A minor whose support ends sooner would be past it by the cut-over."""


class Chooser(Struct, dict=True):
    catalog: Catalog
    findings: Findings
    today: Version | None
    rancher: Version | None
    is_managed: bool
    """Whether a Rancher is known to manage the old cluster, even if its version is not."""
    subscription: bool
    provisions: bool
    """Whether Rancher builds the new cluster, and so has to offer its release."""
    reached: bool = True

    def release_for(self, target: ToVersions) -> Version:
        requested = target.kubernetes if isinstance(target.kubernetes, Version) else None
        manager = self._assumed(target.installs.get("rancher"))
        minor = self._minor(target.kubernetes, manager)
        if manager and not manager.offer(minor):
            manager = self._first_to_offer(minor)
        offered = manager.offer(minor) if manager else None
        is_pinned = requested and not requested.is_line and requested.line == minor
        named = requested if requested and is_pinned else offered or minor
        if refusal := self.catalog.rke2.refusal(named, subscription=self.subscription):
            raise UpgradePlanError(f"--to {named}: {' '.join(refusal)}")
        release = self.catalog.rke2.newest(named, subscription=self.subscription)
        assert release
        if self.provisions:
            self._require_offered(release, manager)
        self._report(release, manager)
        self._report_end_of_life(release)
        return release

    @property
    def _last_with_rke1(self) -> RancherRelease:
        last = max(name for name, each in self.catalog.rancher.items() if each.offers)
        return self.catalog.rancher_for("rke2")[last]

    @property
    def _lasting(self) -> Version:
        """The oldest minor that stays supported through a move: it asks least of the workloads."""
        known, needed = list(self.catalog.rke2.read_at), self.catalog.date + _TIME_TO_MOVE
        ends = self.catalog.ends_of_life("kubernetes")
        return next((each for each in known if ends.get(each, needed) >= needed), known[-1])

    @cached_property
    def _managers(self) -> list[RancherRelease]:
        """The releases that Rancher can be at while the old cluster exists, today's first."""
        releases, last = self.catalog.rancher_for("rke2"), self._last_with_rke1
        if self.rancher is None:
            return [last] if self.is_managed else []
        here = max((name for name in releases if name <= self.rancher), default=min(releases))
        later = (each for name, each in releases.items() if here < name <= last.version)
        return [
            releases[here],
            *(r for r in later if self.subscription or not r.needs_subscription),
        ]

    @property
    def _offered(self) -> list[Version]:
        """The RKE2 minors that those releases manage."""
        return [offer.line for each in self._managers for offer in each.offers]

    def _assumed(self, requested: TargetVersion) -> RancherRelease | None:
        managers = self._managers
        if requested is None or not managers:
            return next(iter(managers), None)
        named = [
            each for each in managers if requested == "latest" or each.version.within(requested)
        ]
        if not named:
            raise UpgradePlanError(
                f"--to rancher={requested}: while the RKE1 cluster exists, Rancher can be at "
                f"{managers[0].version} to {managers[-1].version}. Plan the rest after the move."
            )
        return named[-1]

    def _minor(self, requested: TargetVersion, manager: RancherRelease | None) -> Version:
        known, offered = list(self.catalog.rke2.read_at), self._offered
        oldest = max(known[0], self.today.line) if self.today else known[0]
        if requested is None and manager:
            return max([oldest, *(offer.line for offer in manager.offers)])
        if requested is None:
            return max(oldest, self._lasting)
        if not isinstance(requested, Version):
            return max([oldest, *(offered if self._managers else known)])
        if not self.catalog.rke2.newest(requested):
            raise unknown_version("--to", "kubernetes", requested, self.catalog.rke2.releases)
        if requested.line > known[-1]:
            raise UpgradePlanError(
                f"--to {requested}: the catalog has RKE2's settings only up to {known[-1]}. Build "
                "the new cluster on that version, and then upgrade the new cluster."
            )
        if requested.line < oldest:
            cause = (
                f"the catalog has RKE2's settings only from {oldest}"
                if oldest == known[0]
                else f"the workloads run on {oldest} already"
            )
            raise UpgradePlanError(
                f"--to {requested}: {cause}. Ask for that or later, or leave it out."
            )
        if offered and requested.line not in offered:
            self.reached = False
            nearest = min(max(requested.line, min(offered)), max(offered))
            self.findings.add(
                finding_types.UNREACHABLE,
                "blocker",
                f"No Rancher release that still supports RKE1 manages RKE2 {requested.line}, so "
                f"the files are for {nearest}.",
                f"Build on {nearest}. Once RKE1 is gone, plan the upgrades of Rancher and RKE2 "
                "from there.",
                topic="blocker",
            )
            return nearest
        return requested.line

    def _first_to_offer(self, minor: Version) -> RancherRelease | None:
        """The last patch of the nearest line, which is where an upgrade would take it."""
        offering = [each for each in self._managers if each.offer(minor)]
        nearest = [each for each in offering if each.version.line == offering[0].version.line]
        return nearest[-1] if nearest else None

    def _require_offered(self, release: Version, manager: RancherRelease | None) -> None:
        since = self.catalog.rke2_mapping.provisioning.since
        if self.rancher is None:
            fault = "Rancher's version decides the release. Pass --from rancher=VERSION."
        elif self.rancher < since:
            fault = (
                f"Rancher {self.rancher} lacks fields of the object. Upgrade it to {since} first."
            )
        elif manager is None:
            fault = f"Rancher {self.rancher} does not offer RKE2 {release.line}. Choose with --to."
        elif not self._may_offer(manager, release):
            fault = (
                f"Rancher {manager.version} is not known to offer {release}. Ask for "
                f"{release.line}, which takes {manager.offer(release.line)}."
            )
        else:
            return
        raise UpgradePlanError(f"--rancher-cluster: {fault}")

    def _may_offer(self, manager: RancherRelease, release: Version) -> bool:
        facts = self.catalog.packaged("rke2")
        is_inferred = manager.version.line in facts.inferred
        return is_inferred or manager.version in (facts.releases[release] or ())

    def _report(self, release: Version, manager: RancherRelease | None) -> None:
        last, minor = self._last_with_rke1.version.line, release.line
        if self.rancher is None:
            managers = [
                name for name, r in self.catalog.rancher_for("rke2").items() if r.offer(minor)
            ]
            needs = f"The catalog has no Rancher release that manages RKE2 {minor}."
            if managers:
                needs = f"RKE2 {minor} is managed by Rancher {managers[0]} to {managers[-1]}."
            self._add(
                "warning" if self.is_managed else "note",
                f"{needs} Rancher cannot go past {last} while it has an RKE1 cluster.",
                "If you run Rancher, pass --from rancher=VERSION, and `exit` chooses an RKE2 "
                "release that it manages.",
            )
        elif manager is None:
            self._add(
                "blocker",
                f"Rancher {self.rancher} does not manage RKE2 {minor}.",
                "Pass a version that this Rancher manages with --to. See `upgrade-plan versions "
                "rke2`.",
            )
        elif manager.version > self.rancher:
            self._rancher_first(release, manager)
        else:
            self._add(
                "note",
                f"Rancher {self.rancher} manages RKE2 {minor}, so Rancher needs no upgrade first.",
                f"Do not upgrade Rancher past {last} until the last step is done."
                if self.rancher.line <= last
                else "Check Rancher's support matrix too.",
            )
        if manager and not self._may_offer(manager, release):
            self._add(
                "warning",
                f"Rancher {manager.version} may not offer {release}.",
                f"Rancher offers {manager.offer(minor)}. To use that, ask for {minor} in place of "
                f"{release}.",
            )

    def _report_end_of_life(self, release: Version) -> None:
        end, lasting = self.catalog.end_of_life("kubernetes", release), self._lasting
        if end is None or end >= self.catalog.date:
            return
        message = f"Kubernetes {release.line} has been past its end of life since {end}."
        remedy = f"Ask for a minor that is still supported: --to {lasting}."
        if (offered := self._offered) and max(offered) < lasting:
            last = self._managers[-1].version.line
            message += (
                f" `exit` cannot build {lasting}, which is supported: Rancher cannot go past "
                f"{last} while it has an RKE1 cluster, and {last} manages RKE2 only up to "
                f"{max(offered)}."
            )
            remedy = (
                "Move to this release and retire every RKE1 cluster. Then `upgrade-plan --from "
                f"kubernetes={release} --from rancher={self.rancher or 'VERSION'} --to {lasting}` "
                "plans the upgrades of Rancher and RKE2 from there."
            )
        self.findings.add(finding_types.RKE2_END_OF_LIFE, "warning", message, remedy, step=1)

    def _rancher_first(self, release: Version, manager: RancherRelease) -> None:
        line = manager.version.line
        oldest = self.catalog.rancher[manager.version].offers[0].line
        needs = ""
        if self.today is None or self.today.line < oldest:
            needs = f" It manages RKE1 only from {oldest}, so upgrade the old cluster too."
        self._add(
            "blocker",
            f"Rancher has to go from {self.rancher} to {manager.version} first, to manage RKE2 "
            f"{release.line}.{needs}",
            f"`upgrade-plan --to rancher={line}` plans that, or says what stands in its way. "
            "Afterwards, run `exit` again.",
        )

    def _add(self, severity: Severity, message: str, remedy: str) -> None:
        notice = finding_types.RKE2_RELEASE
        self.findings.add(notice, severity, message, remedy, step=1, topic=severity)
