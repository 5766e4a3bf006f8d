"""What `plan`, `check` and `exit` each build up while they run the rules, and then hand on."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from compat.graph import Stop
from compat.versions import version
from planner.cluster.current_version import Start
from planner.cluster.hazards import HazardMatcher
from planner.cluster.identify import ClusterState
from planner.cluster.live_evidence import unknown_charts, unread
from planner.distributions.distribution import Given
from planner.distributions.packaged import PackagedDistribution
from planner.model.plan import Accounted, ChartRow, Controller, Finding, Install, Step, Unassessed
from planner.schedule.addons.bundled_values import BundledValues
from planner.schedule.charts.report import ChartReport
from planner.schedule.charts.rows import chart_rows
from planner.schedule.findings.addons import AddonReport
from planner.schedule.leftovers.apis import leftover_apis
from planner.schedule.leftovers.custom_apis import leftover_custom_apis
from planner.schedule.leftovers.versions import leftover_release, leftover_versions
from planner.schedule.pause_sync import Controllers
from planner.schedule.unassessed.inputs import unassessed_inputs
from planner.schedule.working_copy import WorkingCopy


class Schedule(Struct, frozen=True):
    steps: tuple[Step, ...]
    reached: bool
    target: dict[str, str]
    findings: tuple[Finding, ...]
    unassessed: tuple[Unassessed, ...]
    objects: int
    controllers: tuple[Controller, ...]
    charts: tuple[ChartRow, ...]
    ends_early: bool = False
    annotations: tuple[Accounted, ...] = ()
    settings: tuple[Accounted, ...] = ()
    new_installs: tuple[Install, ...] = ()
    """Those that a step adds. They have no version yet."""


class ScheduleBuilder:
    def __init__(self, state: ClusterState) -> None:
        self.state, self.inputs, self.start = state, state.inputs, state.start
        self.view, self.findings = WorkingCopy(state.view), state.inputs.findings(state.findings)
        self.controllers = Controllers(state.view.builds, state.view.asked_for)
        self.addon_report = AddonReport(self.view, self.findings)
        self.chart_report = ChartReport(self.view, self.findings, state)

    def hazards(self) -> HazardMatcher:
        """For the files as they now stand."""
        return HazardMatcher(self.view, self.start.distribution, patched=True)

    def build(
        self,
        target: Mapping[str, str] | None,
        steps: Sequence[Step] = (),
        *,
        reached: bool,
        judged_as: Start | None = None,
    ) -> Schedule:
        """`target` is None where the cluster stays as it is."""
        view, inputs, today = self.view, self.inputs, self.state.versions
        ends = dict(today if target is None else target)
        states = [step.state for step in steps] or [ends] * (target is not None)
        if not steps and target is not None:
            states = [self._with_bundled(ends)]
        cluster = view.cluster
        given = Given(view.config, cluster.config, cluster.hosts, inputs.stated, today, states)
        gaps = (
            *view.repository.unassessed,
            *view.charts.gaps.values(),
            *view.charts.unread_values,
            *unread(inputs.live),
            *unknown_charts(inputs.live, inputs.catalog),
            *self.state.addons.unassessed,
            *self.chart_report.finish(),
            *unassessed_inputs(view, judged_as or self.start, given),
            *self._leftovers(today, states[-1] | ends if states else ends, steps),
            *self._bundled_values([today, *states]),
        )
        objects = sum(len(alike) for alike in view.subjects.values() if alike[0].is_object)
        findings = self.findings.in_order(len(steps))
        charts = chart_rows(self.state, self.chart_report, findings)
        return Schedule(
            tuple(steps), reached, ends, findings, gaps, objects, self.controllers.all, charts
        )

    def _with_bundled(self, state: dict[str, str]) -> dict[str, str]:
        """The target of a check names only what can be asked for."""
        distribution = self.start.distribution
        if not (isinstance(distribution, PackagedDistribution) and "kubernetes" in state):
            return state
        stop = Stop(version(state["kubernetes"]))
        return {**distribution.stack(stop, self.view.config).versions, **state}

    def _bundled_values(self, states: Sequence[Mapping[str, str]]) -> Iterator[Unassessed]:
        distribution = self.start.distribution
        releases = [version(each["kubernetes"]) for each in states if "kubernetes" in each]
        if isinstance(distribution, PackagedDistribution) and releases:
            values = BundledValues(self.view, distribution, releases)
            values.report(self.findings)
            yield from values.unassessed()

    def _leftovers(
        self, today: Mapping[str, str], ends: Mapping[str, str], steps: Sequence[Step]
    ) -> Iterator[Unassessed]:
        if "kubernetes" in ends:
            minor = version(ends["kubernetes"]).line
            yield from leftover_apis(self.view, self.inputs.catalog, minor, self.findings.entries)
        if steps and ends.get("kubernetes") != (running := today.get("kubernetes")) and running:
            yield from leftover_release(self.view, version(running))
        yield from leftover_custom_apis(self.view, {**today, **ends})
        installs = self.state.addons.installs if steps else []
        moved = [each for each in installs if ends.get(each.id) not in (None, today.get(each.id))]
        yield from leftover_versions(self.view, moved, installs)
