"""What planning and checking share: the request, the files, and the findings so far."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Literal

from compat.graph import Distribution, Stop
from compat.records import replace
from compat.versions import Version, version
from migrations.rules import all_rules
from planner.catalog.load import catalog_for
from planner.catalog.newer import report_newer, with_stand_ins
from planner.cluster.addons.reconcile import Roster
from planner.cluster.current_version import Start, find_start, report_start, runs_rke2
from planner.cluster.hazards import Exposures
from planner.cluster.live_evidence import (
    live_claims,
    live_hosts,
    live_releases,
    unknown_charts,
    unread,
)
from planner.cluster.shared_files import sharers
from planner.cluster.view import Workspace
from planner.distributions.bundled_addons import Stack
from planner.errors import UpgradePlanError
from planner.files.paths import absolute
from planner.model import finding_types
from planner.model.connection import CURRENT_CONTEXT, Connection
from planner.model.findings import NOWHERE, Ledger, Place
from planner.model.live import Live
from planner.model.plan import Cluster, Evidence, Install, Plan, Request, Scanned, Step, Unassessed
from planner.on_progress import Tell, silent
from planner.repository.hosts import Fact, Host, merged
from planner.repository.read import Scope, cluster_name, scan
from planner.repository.reader import STDIN, Inventory
from planner.repository.version_evidence import Weight
from planner.request.settings import Settings, context_of
from planner.request.versions import Stated, Target, check_target, stated_versions, target_versions
from planner.route.addon_options import Course
from planner.route.kubernetes import Router
from planner.schedule.findings.addons import InstallReport
from planner.schedule.findings.files import report_repeated_keys
from planner.schedule.leftovers.apis import leftover_apis
from planner.schedule.leftovers.custom_apis import leftover_custom_apis
from planner.schedule.leftovers.versions import leftover_versions
from planner.schedule.pause_sync import Syncing
from planner.schedule.unassessed.inputs import blind_spots
from planner.upgraders.commands import kubeconfig_of
from planner.version import TOOL_VERSION

_MANAGERS = {Distribution.RKE: "rke", Distribution.RANCHER: "rancher"}

_NAMES: dict[Distribution, Literal["rke1", "rke2", "kubernetes"]] = {
    Distribution.RKE2: "rke2",
    Distribution.PLAIN: "kubernetes",
}


class Survey:
    def __init__(
        self,
        request: Request,
        root: Path,
        edited: Mapping[str, bytes] = {},
        tell: Tell = silent,
        recorded: Mapping[str, str] | None = None,
    ) -> None:
        """`edited` stands in for those files, so that a step can be judged before it is written.

        `recorded` is the state that `begin` will be given.
        """
        self.request, self.tell = request, tell
        self.root = root = absolute(root)
        tell("Reading the files")
        self.catalog = catalog_for(request, root)
        self.settings = settings = Settings.read(root, request.settings)
        settings.check_rules(
            [*all_rules(), *self.catalog.hazards, *finding_types.NOTICES], request.ignore
        )
        self.stated, self.target = self._versions()
        self._on_record = self.catalog
        for running in (request.from_, recorded or {}):
            self.catalog = with_stand_ins(self.catalog, running)
        name = request.cluster if request.cluster in settings.clusters else None
        config = settings.config_of(name) if name else request.cluster
        paths = [root / path for path in request.paths]
        scope = Scope(
            paths,
            root,
            None if paths == [root / STDIN] else config,
            edited,
            settings.excludes,
            tell,
        )
        self.inventory, self.live = scan(scope), request.live or Live()
        if not request.exit and runs_rke2(self.stated, self.evidence().claims):
            _set_rke1_aside(self.inventory)
        self.inventory.hosts = merged([*live_hosts(self.live), *self.inventory.hosts])
        if self.stated.docker:
            self.inventory.hosts = _with_docker(self.inventory.hosts, self.stated.docker)
        others = list(sharers(settings, scope, name)) if name else []
        releases = live_releases(self.live)
        self.workspace = Workspace(self.inventory, self.catalog, root, others, releases)
        ignored = {*request.ignore, *(each.rule for each in settings.written.ignore)}
        self.ledger = Ledger(ignored, self._reason_to_ignore)
        self.syncing = Syncing(self.workspace.tree, self.workspace.asked_for)
        self._today = Stack()
        self.roster: Roster | None = None
        self._installs: tuple[Install, ...] = ()

    def _versions(self) -> tuple[Stated, Target]:
        request = self.request
        try:
            target = target_versions(request, self.catalog)
            return stated_versions(request.from_, self.catalog), target
        except UpgradePlanError as error:
            if not any(self.settings.versions_of(request.cluster)):
                raise
            raise UpgradePlanError(
                f"{error}\n{request.settings} sets from and to as well."
            ) from None

    def _reason_to_ignore(self, rule: str, place: Place) -> str | None:
        typed = "--ignore" if rule in self.request.ignore else None
        return self.settings.reason_to_ignore(rule, place) or typed

    def begin(
        self,
        finished: Sequence[Step] = (),
        earlier: Sequence[Install] = (),
        state: Mapping[str, str] | None = None,
    ) -> Start:
        """Settle where the cluster stands, and report what is wrong with the evidence.

        `state` is what a plan's progress has recorded after its `finished` steps.
        """
        config, step, inventory = self.workspace.config, len(finished) + 1, self.evidence()
        seen = max((claim.version for claim in live_claims(self.live)), default=None)
        if finished and state and seen and not version(state.get("kubernetes", "0.0")).within(seen):
            inventory = self.inventory  # the steps have outdated what the cluster said
        start = find_start(inventory, config, self.stated, self.target, state)
        check_target(self.target, self.catalog, start.distribution, start.stop.kubernetes)
        report_start(start, self.catalog, self.ledger, step)
        self.stand_at(start, state or {}, earlier, step)
        self._report_newer(start, step)
        return start

    def _report_newer(self, start: Start, step: int) -> None:
        copies = (course.copy for course in self.courses)
        running = {copy.id: copy.version for copy in copies if copy.is_stated}
        running |= {"rke": start.stop.rke} if start.stop.rke else {}
        kubernetes = start.stop.kubernetes
        if start.claims and not (start.distribution.is_rke1 or kubernetes.is_rke2):
            # A provider's suffix, as in v1.30.2-eks-1, says nothing of how new it is.
            plain = kubernetes if kubernetes.is_line else version(str(kubernetes.core))
            running["kubernetes"] = plain
        report_newer(self._on_record, running, self.ledger, step)

    def evidence(self) -> Inventory:
        """With what the cluster itself says of its version."""
        claims = [*live_claims(self.live), *self.inventory.claims]
        if self.request.exit:  # the new cluster's nodes say nothing of the old one
            claims = [claim for claim in claims if not claim.version.is_rke2]
        return replace(self.inventory, claims=claims)

    def stand_at(
        self, start: Start, finished: Mapping[str, str], earlier: Sequence[Install], step: int
    ) -> None:
        report_repeated_keys(self.inventory, self.ledger, step)
        if start.claims:
            self._today = Stack.at(start.stop, start.distribution, self.workspace.config)
        roster = self.enrol(start.distribution, start.stop, finished, earlier)
        self._installs = (*self._installs_at(start), *roster.installs())

    def enrol(
        self,
        distribution: Distribution,
        stop: Stop,
        finished: Mapping[str, str],
        earlier: Sequence[Install] = (),
    ) -> Roster:
        """Find what is installed on the cluster, beside what RKE brings."""
        self.workspace.render_for(stop.kubernetes)
        addons = self.workspace.config.addons(stop.kubernetes)
        bundled = {each.component for each in addons if each.component and distribution.is_rke1}
        exposures = self.exposures(distribution, patched=False)
        self.roster = Roster(
            self.workspace,
            distribution,
            bundled,
            exposures,
            self.stated,
            self.target,
            finished,
            earlier,
            self.live,
        )
        report = InstallReport(self.workspace, self.ledger, self.request)
        report.disagreements(self.roster.disagreements)
        report.drift(self.roster.drift)
        return self.roster

    @property
    def courses(self) -> list[Course]:
        return self.roster.courses if self.roster else []

    def is_stated_now(self, start: Start) -> bool:
        """Whether a person or the cluster vouches for the start, and not only a file."""
        best = start.claims[0]
        written = self.settings.versions_of(self.request.cluster)[0].get("kubernetes")
        is_typed = best.weight is Weight.STATED and written != self.request.from_["kubernetes"]
        return is_typed or best.is_live or best.weight is Weight.RECORDED

    def exposures(self, distribution: Distribution, *, patched: bool) -> Exposures:
        workspace, hosts = self.workspace, self.inventory.hosts
        return Exposures(distribution, workspace.config, workspace.subjects, hosts, patched=patched)

    def router(self, start: Start, target: Target) -> Router:
        exposures = self.exposures(start.distribution, patched=False)
        return Router(start, target, self.workspace.config, exposures)

    @property
    def cluster_name(self) -> str | None:
        if self.request.cluster in self.settings.clusters:
            return self.request.cluster
        return cluster_name(self.inventory.config) if self.inventory.config else None

    def connection(self, distribution: Distribution) -> Connection:
        is_rke = distribution is Distribution.RKE
        return Connection(
            f"the cluster {name}" if (name := self.cluster_name) else CURRENT_CONTEXT.cluster,
            context_of(self.request, self.settings),
            kubeconfig_of(self.workspace.config) if is_rke else None,
        )

    def result(
        self,
        distribution: Distribution,
        *,
        reached: bool,
        target: Mapping[str, str] | None,
        steps: Sequence[Step] = (),
    ) -> Plan:
        """`target` is None where the cluster stays as it is."""
        inventory, config = self.inventory, self.inventory.config
        today = {install.id: install.version for install in self._installs if install.version}
        ends = dict(today if target is None else target)
        states = [step.state for step in steps] or [ends] * (target is not None)
        kinds = self.workspace.subjects
        judged_as = Distribution.PLAIN if self.request.exit else distribution  # no RKE will run
        return Plan(
            tool_version=TOOL_VERSION,
            catalog_digest=self.catalog.digest,
            catalog_date=self.catalog.date.isoformat(),
            request=self.request,
            reached=reached,
            cluster=Cluster(
                name=self.cluster_name,
                distribution=_NAMES.get(distribution, "rke1"),
                config=config.file if config else None,
                managed_by=_MANAGERS.get(distribution),
            ),
            installs=tuple(map(self._credited, self._installs)),
            current=today,
            target=ends,
            steps=tuple(steps),
            findings=self.ledger.findings(len(steps)),
            unassessed=(
                *inventory.unassessed,
                *self.workspace.charts.gaps.values(),
                *self.workspace.charts.unread_values,
                *unread(self.live),
                *unknown_charts(self.live, self.catalog),
                *(self.roster.unassessed if self.roster else ()),
                *blind_spots(inventory, self.workspace, judged_as, self.stated, states, today),
                *self._leftovers(today, ends, steps),
            ),
            scanned=Scanned(
                inventory.files,
                sum(len(alike) for alike in kinds.values() if alike[0].is_object),
                len(inventory.hosts),
            ),
            controllers=self.syncing.controllers,
        )

    def _leftovers(
        self, today: Mapping[str, str], ends: Mapping[str, str], steps: Sequence[Step]
    ) -> Iterator[Unassessed]:
        if "kubernetes" in ends:
            minor = version(ends["kubernetes"]).line
            yield from leftover_apis(self.workspace, self.catalog, minor, self.ledger.entries)
        yield from leftover_custom_apis(self.workspace, {**today, **ends})
        copies = self.roster.copies if self.roster and steps else []
        moved = [each for each in copies if ends.get(each.id) not in (None, today.get(each.id))]
        yield from leftover_versions(self.workspace, moved, copies)

    def _credited(self, install: Install) -> Install:
        """A version from the settings reaches the planner as if it had been typed."""
        written = self.settings.versions_of(self.request.cluster)[0].get(install.id)
        if written is None or written != self.request.from_.get(install.id):
            return install
        evidence = tuple(
            Evidence(self.settings.file, None, "the settings", e.version)
            if e.source == "--from"
            else e
            for e in install.evidence
        )
        return replace(install, evidence=evidence)

    def _installs_at(self, start: Start) -> Iterator[Install]:
        claims = tuple(Evidence(c.file, c.line, c.source, c.version.text) for c in start.claims)
        for name, running in self._today.versions.items():
            manager, evidence = _MANAGERS.get(start.distribution), claims
            if name == "rke":
                manager, evidence = None, (Evidence(None, None, "--from", running),)
            elif pin := self._today.pinned_at.get(name):
                place = self.workspace.place_of(pin)
                evidence = (Evidence(place.file, place.line, str(pin), running),)
            elif name != "kubernetes":
                source = f"bundled with {start.stop.kubernetes}"
                evidence = (Evidence(claims[0].file, claims[0].line, source, running),)
            yield Install(name, name, running, manager, evidence)


def _set_rke1_aside(inventory: Inventory) -> None:
    """The old cluster's files may well outlive it, and must not be patched for the new one."""
    if config := inventory.config:
        inventory.unassessed.append(
            Unassessed(
                code="other-cluster",
                file=config.file,
                reason="It is RKE1's, and the cluster runs RKE2, so it was left out.",
                remedy="To plan the RKE1 cluster, give its full version with --from.",
            )
        )
    inventory.config, inventory.included, inventory.has_state = None, set(), False
    inventory.claims = [claim for claim in inventory.claims if "-rancher" not in claim.version.text]


def _with_docker(hosts: list[Host], docker: Version) -> list[Host]:
    stated = {"docker": Fact(docker.text.removeprefix("v"), NOWHERE)}
    return [Host(h.name, {**h.facts, **stated}) for h in hosts] or [Host("the hosts", stated)]
