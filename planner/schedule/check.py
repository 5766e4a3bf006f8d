"""Findings without steps: what is broken on one version."""

from collections.abc import Mapping
from typing import Literal

from compat.graph import UNKNOWN, Stop
from compat.records import replace
from compat.versions import Version, version
from migrations.chart_pin import ChartPin
from migrations.rules import all_rules
from planner.charts.render import ReleaseInput
from planner.cluster.addons.bundled import bundled_addons
from planner.cluster.addons.installed import InstalledAddon, deployed
from planner.cluster.current_version import Start
from planner.cluster.identify import ClusterState
from planner.cluster.live_evidence import unread
from planner.distributions.rke1 import beyond_rke1
from planner.distributions.stack import stop_in
from planner.model import finding_types
from planner.model.findings import Findings, Location
from planner.model.plan import Step
from planner.request.versions import ToVersions
from planner.route.addon_options import AddonOptions, Platform
from planner.route.kubernetes import KubernetesPath
from planner.route.options import addon_options
from planner.schedule.addons.requirements import Requirements
from planner.schedule.builder import Schedule, ScheduleBuilder
from planner.schedule.charts.ahead import compare_ahead
from planner.schedule.charts.custom_resources import rules_of
from planner.schedule.charts.upgrade import ChartUpgrade
from planner.schedule.charts.values import is_about_installs
from planner.schedule.findings.addons import AddonReport
from planner.schedule.findings.charts import report_charts
from planner.schedule.findings.containerd_templates import report_templates
from planner.schedule.findings.kubernetes import KubernetesReport
from planner.schedule.findings.unreachable import Shortfall
from planner.schedule.run_rules import Migration, Patches


class Check(ScheduleBuilder):
    def __init__(self, state: ClusterState) -> None:
        super().__init__(state)
        self.as_asked = {
            each: each.choices[-1] if each.requested else each.installed.version
            for each in addon_options(state)
        }
        """Each install at the release that --to names, or else as it is."""
        self.patches = Patches()
        self.earlier: Mapping[ChartPin, ReleaseInput] = {}
        """The values that the old charts run with, where the files no longer have those."""
        self.upgrades: dict[InstalledAddon, list[ChartUpgrade]] = {}

    def from_today(self, planned_hop: Step | None = None) -> tuple[Stop, bool]:
        """Judge the target, or today and the next hop. Returns the stop, and if it is reached."""
        here, target, is_named = self.start.stop, self.inputs.target, bool(self.inputs.request.to)
        if here.kubernetes == UNKNOWN:
            self.run_rules(here, here)
            return here, True
        next_hop = replace(target, kubernetes=here.kubernetes.next_line)
        report = KubernetesReport(
            self.view, self.start, target if is_named else next_hop, self.findings
        )
        stop = stop_in(planned_hop.state) if planned_hop and not is_named else None
        if stop and stop.rke and stop.rke not in self.inputs.catalog.releases:
            stop = None  # the plan was made from a binary that is newer than the catalog
        is_next = stop and stop.kubernetes.line <= here.kubernetes.next_line
        path = KubernetesPath((here, stop), True) if stop and is_next else report.search.path()
        before, there = path.moves[-1] if path.moves else (here, here)
        if not is_named:
            path = replace(path, reached=True)  # a cluster at its end is not at fault for that
            self.run_rules(here, here)
            report.move(1, here, here, self.hazards())
        elif not path.reached and isinstance(target.kubernetes, Version):
            before, there = there, stop_for(target.kubernetes, self.start)
        self.run_rules(here, there)
        if path.reached and there != here:
            report.move(1, before, there, report.search.hazards)
        elif is_named and path.reached:
            report.move(1, here, here, self.hazards())
        report.finish(path)
        return there, path.reached

    def as_if_there(self) -> tuple[Stop, bool]:
        """For a start that is the target itself, since nothing says what runs today."""
        there, last = self.start.stop, stop_for("latest", self.start).kubernetes.line
        self.run_rules(there, there)
        report = KubernetesReport(
            self.view, self.start, ToVersions(there.kubernetes), self.findings
        )
        report.since = UNKNOWN
        report.move(1, there, there, report.search.hazards)
        report.hazards()
        if there.kubernetes.line > last:
            self.findings.add(finding_types.UNREACHABLE, "blocker", *beyond_rke1(last))
        return there, there.kubernetes.line <= last

    def result(self, there: Stop, *, reached: bool) -> Schedule:
        repository = self.view.repository
        unreadable = [each for each in repository.unassessed if each.file in repository.unreadable]
        for origin, gaps in (
            (finding_types.UNREADABLE, [*unreadable, *self.view.charts.gaps.values()]),
            (finding_types.UNREAD_LIVE, list(unread(self.inputs.live))),
        ):
            for each in gaps:
                place = Location(each.file, each.line, key=each.reason)
                self.findings.add(origin, "warning", each.reason, each.remedy, place)
        self.addons_on(there, self.as_asked, self.findings)
        self._judge_charts(there)
        target = {"rke": there.rke, "kubernetes": there.kubernetes}
        target |= {each.id: at for each, at in self.as_asked.items()}
        versions = {name: at.text for name, at in target.items() if at and at != UNKNOWN}
        return self.build(versions, reached=reached)

    def _judge_charts(self, there: Stop) -> None:
        report, kubernetes = self.chart_report, there.kubernetes
        moves = {each: at for each, at in self.as_asked.items() if at != each.installed.version}
        compare_ahead(self.view, ((e, e.installed.version, moves[e], kubernetes) for e in moves))
        for each, at in moves.items():
            now = report.releases_of(each.installed)
            before = {pin: self.earlier.get(pin, release) for pin, release in now.items()}
            seen = report.upgraded(None, each, before, kubernetes, *_charts_of(each, at))
            self.upgrades[each.installed] = seen
            if rules := rules_of(seen):
                addon = deployed(each.installed, each.installed.version, at)
                context = self.view.context_of(self.start, there, there, [addon], stays=True)
                migration = Migration(self.view, self.findings, context, rules)
                self.patches = migration.check() | self.patches
                report.claim_resources(each.installed)
        held = {e: at for e, at in self.as_asked.items() if e not in moves}
        listed = set(report.installs)
        report.carried(None, {e: at for e, at in held.items() if e.installed in listed}, kubernetes)

    def with_planned(
        self, planned: Mapping[str, str | None], there: Stop, *, hops: bool
    ) -> set[str]:
        """Judge the releases that a plan has at `there`. Returns the ids of what they put right."""
        releases = {
            each: version(planned.get(each.id) or each.installed.version.text)
            for each in self.as_asked
        }
        today, then, here = self.findings.blank(), self.findings.blank(), self.start.stop
        for findings, stop, held in (
            (today, here, self.as_asked),
            (then, there if hops else here, releases),
        ):
            self.addons_on(there, held, findings)
            if stop.kubernetes != UNKNOWN:
                report = KubernetesReport(self.view, self.start, self.inputs.target, findings)
                report.move(1, stop, stop, self.hazards())
                report.hazards()
        for finding in then.entries:
            self.findings.enter(finding)
        return {each.id for each in today.entries} - {each.id for each in then.entries}

    def addons_on(
        self, there: Stop, releases: Mapping[AddonOptions, Version], findings: Findings
    ) -> None:
        report, requirements = AddonReport(self.view, findings), Requirements(self.view, findings)
        rancher = next((at for each, at in releases.items() if each.id == "rancher"), None)
        platform, place = Platform(there.kubernetes, rancher), self.view.location_of_addon
        for options, release in releases.items():
            report.stands(None, options, release, platform)
            report.exposed(None, options, release, platform, is_new=bool(options.requested))
            installed = options.installed
            requirements.floors(None, installed, installed.version, release, place(installed))
            if not options.is_goal(release):
                Shortfall(self.findings, place).of(options, release, platform)
        report.finish(list(releases), end=None)

    def run_rules(self, before: Stop, after: Stop) -> None:
        view = self.view
        addons = [
            deployed(each.installed, each.installed.version, at, (), _charts_of(each, at))
            for each, at in self.as_asked.items()
        ]
        addons += bundled_addons(view, self.start.distribution, before, after)
        context = view.context_of(self.start, before, after, addons, stays=True)
        is_known = after.kubernetes != UNKNOWN
        rules = [rule for rule in all_rules().values() if is_known or is_about_installs(rule)]
        migration = Migration(view, self.findings, context, rules)
        self.patches = migration.check(self.inputs.on_progress) | self.patches
        report_charts(view, self.findings, after.kubernetes, None)
        if self.inputs.request.to:
            Requirements(view, self.findings).of_bundled(None, context)
        report_templates(view, self.findings, self.start.distribution, (before, after), None)


def _charts_of(options: AddonOptions, release: Version) -> tuple[Version | None, Version | None]:
    return options.chart_at(options.installed.version), options.chart_at(release)


def stop_for(requested: Version | Literal["latest"], start: Start) -> Stop:
    """The newest release of a version, and a free one if there is any."""
    distribution, stops = start.distribution, start.upgrader.stops(start.distribution)
    wanted = max(stops).kubernetes.line if requested == "latest" else requested
    within = [each for each in stops if each.kubernetes.within(wanted)]
    free = [each for each in within if not distribution.needs_subscription(each.kubernetes)]
    return max(free or within, default=Stop(wanted))
