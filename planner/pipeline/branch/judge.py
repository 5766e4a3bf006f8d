"""Check one side of a branch: with the versions that it changes, as upgrades from the base's."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from copy import copy

from compat.graph import UNKNOWN, Stop
from compat.records import replace
from compat.versions import Version
from migrations.chart_pin import ChartPin
from planner.catalog.newer import report_newer
from planner.charts.render import ReleaseInput
from planner.cluster.addons.installed import InstalledAddon, program_of, with_chart
from planner.cluster.addons.release_inputs import own_releases
from planner.cluster.identify import ClusterState
from planner.model import finding_types
from planner.model.connection import CURRENT_CONTEXT
from planner.model.findings import Findings, unassessed
from planner.model.plan import Unassessed
from planner.pipeline.branch import stops
from planner.pipeline.branch.change import Doubt
from planner.pipeline.branch.install_changes import InstallChange
from planner.pipeline.branch.kubernetes_change import KubernetesChange
from planner.request.versions import TargetVersion, ToVersions
from planner.route.addon_options import AddonOptions
from planner.route.route import Upgrade
from planner.schedule.addons.requirements import Requirements
from planner.schedule.check import Check
from planner.schedule.findings.kubernetes import KubernetesReport

_UPDATE = "Read its release notes. `upgrade-plan catalog update` adds new releases."
_IN_PART = Doubt(
    "The two charts could be compared only in part.",
    "See what is listed as not assessed, and read the chart's upgrade notes.",
)


class BranchCheck(Check):
    def __init__(
        self,
        state: ClusterState,
        here: Stop,
        touched: Collection[InstalledAddon],
        changes: Sequence[InstallChange] = (),
        earlier: Mapping[ChartPin, ReleaseInput] = {},
    ) -> None:
        """Only the charts of `touched` are looked into. `earlier` has the base's values."""
        moves = {each.installed: (each, *_as_before(each)) for each in changes if each.releases}
        self._changes = {installed: change for change, installed, _ in moves.values()}
        wanted = {installed: at for _, installed, at in moves.values()}
        super().__init__(_starting_at(state, here, touched, moves))
        self.as_asked = {e: wanted.get(e.installed, at) for e, at in self.as_asked.items()}
        self.earlier, report = earlier, self.chart_report
        report.installs = [e for e in report.installs if e in touched or e in wanted]

    def platform(self, there: Stop, change: KubernetesChange | None = None) -> None:
        """Run the rules, and weigh the move from the start to `there`."""
        here = before = self.start.stop
        if there.kubernetes == UNKNOWN:
            self.run_rules(here, here)
            return
        new, releases = there.kubernetes, self.start.distribution.releases
        target = ToVersions(new if new in releases else new.line, subscription=True)
        report = KubernetesReport(self.view, self.start, target, self.findings)
        if change:
            before = stops.report_kubernetes(self.findings, report.search, there, change.place)
            change.doubt = self._platform_doubt(change, there)
            self._report_left_behind(change)
        self.run_rules(min(here, there, key=lambda each: each.kubernetes), there)
        report.move(1, before, there, self.hazards())
        report.hazards()
        for options, release in self.as_asked.items():
            self.addon_report.stays(1, options, release, here.kubernetes, new)

    def _platform_doubt(self, change: KubernetesChange, there: Stop) -> Doubt | None:
        found, distribution = Findings(), self.start.distribution
        distribution.report_unknown(found, there.kubernetes, change.place, 1)
        newer = {"rke": there.rke} if there.rke and change.name == "rke" else {}
        newer |= {"kubernetes": there.kubernetes} if distribution.name == "kubernetes" else {}
        report_newer(self.inputs.published, newer, found, 1)
        if any(each.severity != "note" for each in found.entries):
            return self._not_in_catalog(change.now)
        return None

    def _not_in_catalog(self, name: str) -> Doubt:
        reason = f"The catalog, which is from {self.inputs.catalog.date}, does not have {name}."
        return Doubt(f"{reason} Its limits and its known bugs were not checked.", _UPDATE)

    def _report_left_behind(self, change: KubernetesChange) -> None:
        for pin in change.left_behind:
            self.findings.add(
                finding_types.DISAGREEMENT,
                "warning",
                f"{pin.source} says {pin.text}, and the branch moves the cluster to {change.now}.",
                "Make every version field name that release, now or once the servers run it.",
                pin.place,
                topic=change.now,
            )

    def installs(self) -> None:
        requirements = Requirements(self.view, self.findings)
        for options, new in self.as_asked.items():
            if (change := self._changes.get(options.installed)) is None:
                continue
            assert change.releases
            old, place, installed = options.installed.version, change.place, options.installed
            for first, second in filter(None, (change.releases, change.charts)):
                if second < first:
                    stops.report_downgrade(self.findings, options, first, second, place)
                    break
            else:
                stops.report_install(self.findings, options, old, new, place)
            if not installed.is_chart and program_of(new) > old:
                upgrade = Upgrade(options, old, program_of(new), 0)
                list(requirements.of_upgrade(None, upgrade, place, CURRENT_CONTEXT))
                self.addon_report.crossed(1, upgrade)
                change.doubt = change.doubt or self._addon_doubt(options, program_of(new))
            if installed.namesake:  # which the report of its chart explains
                change.is_judged = False

    def _addon_doubt(self, options: AddonOptions, new: Version) -> Doubt | None:
        found, known = Findings(), options.addon.release(new)
        report_newer(self.inputs.published, {options.id: new}, found, 1)
        is_known = known and not known.is_unread and not found.entries
        return None if is_known else self._not_in_catalog(f"{options.addon.name} {new}")

    def uncompared(self) -> Iterator[Unassessed]:
        """After `result`: marks each change whose charts were not compared in full."""
        for options in self.as_asked:
            installed, change = options.installed, self._changes.get(options.installed)
            if not (change and change.charts and len(set(change.charts)) > 1):
                continue
            done = self.upgrades.get(installed, [])
            if len(done) == len(own_releases(installed)):
                is_whole = all(e.objects or e.verdict.failure for e in done)
                if not is_whole or any(each.verdict.unjudged for each in done):
                    change.doubt = change.doubt or _IN_PART
            elif options.is_for_charts:  # which has a warning already
                change.is_judged = False
            else:  # the catalog has judged the add-on, and its chart gets no values
                reason = f"The new chart of {installed.name} was not compared with the old one."
                remedy = "Install helm, and add --fetch or --charts."
                yield unassessed("unrendered-chart", reason, remedy, change.place)


def _as_before(change: InstallChange) -> tuple[InstalledAddon, Version]:
    """The branch's install at the base's version, and the release that it is to go to."""
    assert change.releases
    (old, new), installed = change.releases, change.installed
    if known := change.known_as:
        installed = replace(installed, addon=known.addon, id=known.id, chart=known.chart)
        installed.namesake = None
    old_chart, new_chart = change.charts or (installed.chart_version, None)
    # What follows from an upgrade does not follow from a downgrade.
    installed = replace(installed, version=min(old, new), stated_chart=old_chart, is_stated=True)
    if installed.is_chart:
        installed.version = old
    elif new_chart and not (new > old and installed.usual_chart(new) == new_chart):
        new = with_chart(new, new_chart)
    return installed, new


def _starting_at(
    state: ClusterState,
    here: Stop,
    touched: Collection[InstalledAddon],
    moves: Mapping[InstalledAddon, tuple[InstallChange, InstalledAddon, Version]],
) -> ClusterState:
    addons, start = state.addons, state.start
    every = [moves[e][1] if e in moves else e for e in (*addons.installs, *addons.unversioned)]
    wanted = {*touched, *(installed for _, installed, _ in moves.values())}
    kept = [each for each in every if each in wanted or not each.is_chart]
    by_chart: dict[InstalledAddon, TargetVersion] = {}
    by_id: dict[str, TargetVersion] = {}
    for _, installed, release in moves.values():
        has_values = any(e.value or e.unread for pin in installed.releases for e in pin.values)
        if installed.is_chart or has_values:
            by_chart[installed] = release
        else:
            by_id[installed.id] = release
    addons = replace(
        addons,
        installs=[each for each in kept if each.version != UNKNOWN],
        unversioned=[each for each in kept if each.version == UNKNOWN],
        chart_targets=by_chart,
    )
    target = ToVersions(None, subscription=state.inputs.request.subscription, installs=by_id)
    view = copy(state.view.at(here.kubernetes))
    view.inputs = replace(state.inputs, target=target)
    seen = replace(start.distribution.seen, start=here.kubernetes)
    start = replace(start, stop=here, distribution=replace(start.distribution, seen=seen))
    return replace(state, inputs=view.inputs, view=view, start=start, addons=addons)
