"""What planning and checking share: the request, the files, and the findings so far."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from compat.records import replace
from compat.versions import Version, version
from migrations.rules import all_rules
from planner.catalog.load import catalog_for
from planner.catalog.newer import report_newer, with_stand_ins
from planner.cluster.addons.reconcile import Roster
from planner.cluster.current_version import Start, check_target, find_start, report_start, runs_rke2
from planner.cluster.hazards import HazardMatcher
from planner.cluster.live_evidence import (
    live_claims,
    live_hosts,
    live_releases,
    unknown_charts,
    unread,
)
from planner.cluster.shared_files import sharers
from planner.cluster.view import Workspace
from planner.distributions.distribution import Distribution, Given
from planner.distributions.stack import Stack
from planner.errors import UpgradePlanError
from planner.files.paths import absolute
from planner.model import finding_types
from planner.model.connection import CURRENT_CONTEXT, Connection
from planner.model.findings import NOWHERE, Findings, Location
from planner.model.live import Live
from planner.model.plan import Cluster, Evidence, Install, Plan, Request, Scanned, Step, Unassessed
from planner.on_progress import OnProgress, silent
from planner.repository.hosts import Fact, Host, merged
from planner.repository.read import Scope, cluster_name, scan
from planner.repository.reader import STDIN, Repository
from planner.repository.version_evidence import Weight
from planner.request.settings import Settings, context_of
from planner.request.versions import FromVersions, ToVersions, stated_versions, target_versions
from planner.route.addon_options import AddonOptions
from planner.route.kubernetes import KubernetesSearch
from planner.schedule.findings.addons import AddonReport
from planner.schedule.findings.files import report_repeated_keys
from planner.schedule.leftovers.apis import leftover_apis
from planner.schedule.leftovers.custom_apis import leftover_custom_apis
from planner.schedule.leftovers.versions import leftover_versions
from planner.schedule.pause_sync import Controllers
from planner.schedule.unassessed.inputs import unassessed_inputs
from planner.upgraders.upgrader import Upgrader
from planner.version import TOOL_VERSION


class Survey:
    def __init__(
        self,
        request: Request,
        root: Path,
        edited: Mapping[str, bytes] = {},
        on_progress: OnProgress = silent,
        recorded: Mapping[str, str] | None = None,
    ) -> None:
        """`edited` stands in for those files, so that a step can be judged before it is written.

        `recorded` is the state that `begin` will be given.
        """
        self.request, self.on_progress = request, on_progress
        self.root = root = absolute(root)
        on_progress("Reading the files")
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
            on_progress,
        )
        self.repository, self.live = scan(scope), request.live or Live()
        if not request.exit and runs_rke2(self.stated, self.evidence().claims):
            _set_rke1_aside(self.repository)
        self.repository.hosts = merged([*live_hosts(self.live), *self.repository.hosts])
        if self.stated.docker:
            self.repository.hosts = _with_docker(self.repository.hosts, self.stated.docker)
        others = list(sharers(settings, scope, name)) if name else []
        releases = live_releases(self.live)
        self.view = Workspace(self.repository, self.catalog, root, others, releases)
        ignored = {*request.ignore, *(each.rule for each in settings.written.ignore)}
        self.findings = Findings(ignored, self._reason_to_ignore)
        self.syncing = Controllers(self.view.builds, self.view.asked_for)
        self._today = Stack()
        self.roster: Roster | None = None
        self._installs: tuple[Install, ...] = ()

    def _versions(self) -> tuple[FromVersions, ToVersions]:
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

    def _reason_to_ignore(self, rule: str, place: Location) -> str | None:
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
        config, step, repository = self.view.config, len(finished) + 1, self.evidence()
        seen = max((claim.version for claim in live_claims(self.live)), default=None)
        if finished and state and seen and not version(state.get("kubernetes", "0.0")).within(seen):
            repository = self.repository  # the steps have outdated what the cluster said
        start = find_start(repository, config, self.stated, self.target, state)
        check_target(self.target, start)
        report_start(start, self.findings, step)
        self.stand_at(start, state or {}, earlier, step)
        self._report_newer(start, step)
        return start

    def _report_newer(self, start: Start, step: int) -> None:
        installs = (options.installed for options in self.addon_options)
        running = {installed.id: installed.version for installed in installs if installed.is_stated}
        running |= {"rke": start.stop.rke} if start.stop.rke else {}
        kubernetes = start.stop.kubernetes
        if start.claims and not (start.distribution.name == "rke1" or kubernetes.is_rke2):
            # A provider's suffix, as in v1.30.2-eks-1, says nothing of how new it is.
            plain = kubernetes if kubernetes.is_line else version(str(kubernetes.core))
            running["kubernetes"] = plain
        report_newer(self._on_record, running, self.findings, step)

    def evidence(self) -> Repository:
        """With what the cluster itself says of its version."""
        claims = [*live_claims(self.live), *self.repository.claims]
        if self.request.exit:  # the new cluster's nodes say nothing of the old one
            claims = [claim for claim in claims if not claim.version.is_rke2]
        return replace(self.repository, claims=claims)

    def stand_at(
        self, start: Start, finished: Mapping[str, str], earlier: Sequence[Install], step: int
    ) -> None:
        report_repeated_keys(self.repository, self.findings, step)
        if start.claims:
            self._today = start.distribution.stack(start.stop, self.view.config)
        roster = self.enrol(start, finished, earlier)
        self._installs = (*self._installs_at(start), *roster.as_installs())

    def enrol(
        self,
        start: Start,
        finished: Mapping[str, str],
        earlier: Sequence[Install] = (),
    ) -> Roster:
        """Find what is installed on the cluster, beside what RKE brings."""
        distribution, stop = start.distribution, start.stop
        self.view.render_for(stop.kubernetes)
        bundled = distribution.bundled_names(self.view.config, stop.kubernetes)
        exposures = self.exposures(distribution, patched=False)
        self.roster = Roster(
            self.view,
            start,
            bundled,
            exposures,
            self.stated,
            self.target,
            finished,
            earlier,
            self.live,
        )
        report = AddonReport(self.view, self.findings, self.request)
        report.disagreements(self.roster.disagreements)
        report.drift(self.roster.drift)
        return self.roster

    @property
    def addon_options(self) -> list[AddonOptions]:
        return self.roster.addon_options if self.roster else []

    def is_stated_now(self, start: Start) -> bool:
        """Whether a person or the cluster vouches for the start, and not only a file."""
        best = start.claims[0]
        written = self.settings.versions_of(self.request.cluster)[0].get("kubernetes")
        is_typed = best.weight is Weight.STATED and written != self.request.from_["kubernetes"]
        return is_typed or best.is_live or best.weight is Weight.RECORDED

    def exposures(self, distribution: Distribution, *, patched: bool) -> HazardMatcher:
        view, hosts = self.view, self.repository.hosts
        return HazardMatcher(distribution, view.config, view.subjects, hosts, patched=patched)

    def search(self, start: Start, target: ToVersions) -> KubernetesSearch:
        exposures = self.exposures(start.distribution, patched=False)
        return KubernetesSearch(start, target, self.view.config, exposures)

    @property
    def cluster_name(self) -> str | None:
        if self.request.cluster in self.settings.clusters:
            return self.request.cluster
        return cluster_name(self.repository.config) if self.repository.config else None

    def connection(self, start: Start) -> Connection:
        return Connection(
            f"the cluster {name}" if (name := self.cluster_name) else CURRENT_CONTEXT.cluster,
            context_of(self.request, self.settings),
            start.upgrader.kubeconfig(self.view.config),
        )

    def result(
        self,
        start: Start,
        *,
        reached: bool,
        target: Mapping[str, str] | None,
        steps: Sequence[Step] = (),
    ) -> Plan:
        """`target` is None where the cluster stays as it is."""
        repository, config = self.repository, self.repository.config
        today = {install.id: install.version for install in self._installs if install.version}
        ends = dict(today if target is None else target)
        states = [step.state for step in steps] or [ends] * (target is not None)
        kinds = self.view.subjects
        plain = replace(start, distribution=Distribution(self.catalog), upgrader=Upgrader())
        judged_as = plain if self.request.exit else start  # no RKE will run
        given = Given(self.view.config, config, repository.hosts, self.stated, today, states)
        return Plan(
            tool_version=TOOL_VERSION,
            catalog_digest=self.catalog.digest,
            catalog_date=self.catalog.date.isoformat(),
            request=self.request,
            reached=reached,
            cluster=Cluster(
                name=self.cluster_name,
                distribution=start.distribution.name,
                config=config.file if config else None,
                managed_by=start.upgrader.managed_by,
            ),
            installs=tuple(map(self._credited, self._installs)),
            current=today,
            target=ends,
            steps=tuple(steps),
            findings=self.findings.in_order(len(steps)),
            unassessed=(
                *repository.unassessed,
                *self.view.charts.gaps.values(),
                *self.view.charts.unread_values,
                *unread(self.live),
                *unknown_charts(self.live, self.catalog),
                *(self.roster.unassessed if self.roster else ()),
                *unassessed_inputs(self.view, judged_as, given),
                *self._leftovers(today, ends, steps),
            ),
            scanned=Scanned(
                repository.files,
                sum(len(alike) for alike in kinds.values() if alike[0].is_object),
                len(repository.hosts),
            ),
            controllers=self.syncing.controllers,
        )

    def _leftovers(
        self, today: Mapping[str, str], ends: Mapping[str, str], steps: Sequence[Step]
    ) -> Iterator[Unassessed]:
        if "kubernetes" in ends:
            minor = version(ends["kubernetes"]).line
            yield from leftover_apis(self.view, self.catalog, minor, self.findings.entries)
        yield from leftover_custom_apis(self.view, {**today, **ends})
        installs = self.roster.installs if self.roster and steps else []
        moved = [each for each in installs if ends.get(each.id) not in (None, today.get(each.id))]
        yield from leftover_versions(self.view, moved, installs)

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
            manager, evidence = start.upgrader.managed_by, claims
            if name == "rke":
                manager, evidence = None, (Evidence(None, None, "--from", running),)
            elif pin := self._today.pinned_at.get(name):
                place = self.view.location_of(pin)
                evidence = (Evidence(place.file, place.line, str(pin), running),)
            elif name != "kubernetes":
                source = f"bundled with {start.stop.kubernetes}"
                evidence = (Evidence(claims[0].file, claims[0].line, source, running),)
            yield Install(name, name, running, manager, evidence)


def _set_rke1_aside(repository: Repository) -> None:
    """The old cluster's files may well outlive it, and must not be patched for the new one."""
    if config := repository.config:
        repository.unassessed.append(
            Unassessed(
                code="other-cluster",
                file=config.file,
                reason="It is RKE1's, and the cluster runs RKE2, so it was left out.",
                remedy="To plan the RKE1 cluster, give its full version with --from.",
            )
        )
    repository.config, repository.included, repository.has_state = None, set(), False
    repository.claims = [
        claim for claim in repository.claims if "-rancher" not in claim.version.text
    ]


def _with_docker(hosts: list[Host], docker: Version) -> list[Host]:
    stated = {"docker": Fact(docker.text.removeprefix("v"), NOWHERE)}
    return [Host(h.name, {**h.facts, **stated}) for h in hosts] or [Host("the hosts", stated)]
