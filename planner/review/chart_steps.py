"""The charts and values with which each step starts and ends. None of it is ever stored."""

import threading
from collections.abc import Iterator, Mapping
from functools import cached_property

from msgspec import Struct

from compat.graph import UNKNOWN
from compat.records import replace
from compat.versions import Version, version
from migrations.chart_pin import ChartPin, ChartSource
from migrations.documents.encoding import decoded
from migrations.documents.values import Json
from planner.apply.as_component import as_if_edited
from planner.apply.edited_files import Edits
from planner.apply.plan_directory import PlanDirectory
from planner.apply.rerun import state_for
from planner.apply.reverse import take_out
from planner.charts.render import Helm, ReleaseInput
from planner.charts.store import ChartStore, ChartUnavailableError, StoredChart
from planner.cluster.addons.installed import InstalledAddon
from planner.cluster.addons.release_inputs import own_releases, release_input
from planner.cluster.identify import ClusterState
from planner.cluster.view import ClusterView
from planner.errors import UpgradePlanError
from planner.model.plan import Move, Plan, Step
from planner.model.progress import History
from planner.pipeline.plan import read_estate
from planner.request.resolve import Asked
from planner.route.options import addon_options
from planner.schedule.working_copy import WorkingCopy


class ChartRelease(Struct, frozen=True):
    chart: StoredChart
    release: ReleaseInput
    in_secrets: tuple[Json, ...]
    """The layers of its values that the user keeps in a Secret."""


class ReleaseStep(Struct, frozen=True):
    pin: ChartPin
    before: ChartRelease
    after: ChartRelease
    kubernetes: Version
    helm: Helm


def chart_move(plan: Plan, step: Step) -> Move | None:
    """That of an install that has a chart."""
    move = None if step.moves_platform or plan.request.exit else step.main_move
    if not (move and move.from_ and move.to):
        return None
    own = (row.charts for row in plan.clusters if row.name == step.clusters[0])
    return move if any(each.id == move.component for each in next(own, plan.charts)) else None


class ChartSteps:
    """It reads the repository when it is first asked, so it belongs in a worker."""

    def __init__(self, whole: PlanDirectory, cluster: str | None, *, fetch: bool) -> None:
        """`cluster` picks one of a plan for all."""
        self._whole, self._fetch = whole, fetch
        self._directory = whole.parts([cluster])[cluster] if cluster else whole
        self.plan = self._directory.plan
        self._lock = threading.Lock()
        self._states: dict[int, ClusterState] = {}

    def releases(self, step: Step) -> Iterator[ReleaseStep]:
        """Raises ChartUnavailableError and UpgradePlanError."""
        plan, move = self.plan, chart_move(self.plan, step)
        assert move and move.from_ and move.to
        index = [each.id for each in plan.steps].index(step.id)
        applied = min(len(self._directory.marked), index)
        state, edits = self._state(applied), self._files(applied)
        installed = _install(state, move.component)
        options = next(each for each in addon_options(state) if each.installed is installed)
        old, new = (options.chart_at(version(each)) for each in (move.from_, move.to))
        if not (old and new and own_releases(installed)):
            raise ChartUnavailableError(
                f"It is not known which versions of its chart install {installed.name} before and "
                "after this step.",
                "Compare the two with `helm template` and your values.",
            )
        for earlier in plan.steps[applied:index]:
            edits.add(earlier)
        before = _view_with(state, edits.after)
        edits.add(step)
        after = _view_with(state, edits.after)
        kubernetes = version(step.state["kubernetes"]) if "kubernetes" in step.state else UNKNOWN
        for pin in own_releases(installed):
            sides = self._release(pin, old, before), self._release(pin, new, after)
            yield ReleaseStep(pin, *sides, kubernetes, state.view.helm)

    def today(self) -> ClusterState:
        """The cluster as the applied steps leave it. Raises UpgradePlanError."""
        return self._state(len(self._directory.marked))

    def later_versions(self, id: str) -> list[Version]:
        """Of an install's chart, without pre-releases. Raises like `releases`."""
        state = self.today()
        installed, store = _install(state, id), state.view.store
        if not (known := store.versions(installed.source)):
            raise store.why_unavailable(installed.source)
        return [each for each in known if each > installed.version and not each.core.prerelease]

    def _release(self, pin: ChartPin, at: Version, view: ClusterView) -> ChartRelease:
        release = release_input(pin, view)
        chart = self._chart(view.store, pin.chart, at, release.values)
        return ChartRelease(chart, release, tuple(_in_secrets(pin, view)))

    def _chart(
        self, at_hand: ChartStore, source: ChartSource, at: Version, values: Json
    ) -> StoredChart:
        """Planning has filled the cache, so the repositories are asked only for what it lacks."""
        try:
            return at_hand.chart(source, at, values)
        except ChartUnavailableError:
            if not self._fetch:
                raise
        return self._fetching.chart(source, at, values)

    @cached_property
    def _fetching(self) -> ChartStore:
        directory = self._directory
        return ChartStore([directory.root / e for e in directory.plan.request.charts], fetches=True)

    def _files(self, applied: int) -> Edits:
        """As they were when only that many steps were applied."""
        edits = as_if_edited(self._directory)
        for step in reversed(self._directory.marked[applied:]):
            try:
                take_out(step, edits)
            except UpgradePlanError:
                raise UpgradePlanError(
                    f"What step {step.number} changed has been edited since, so the values from "
                    "before that step are not known. Use git to see them."
                ) from None
        return edits

    def _state(self, applied: int) -> ClusterState:
        with self._lock:
            if applied not in self._states:
                directory, files = self._directory, self._files(applied).after
                history = directory.without(directory.marked[applied:]).history_to_plan_from
                asked = Asked(directory.plan.request, directory.root, files, history)
                read = self._among_all if directory.only else state_for
                self._states[applied] = read(asked)
            return self._states[applied]

    def _among_all(self, asked: Asked) -> ClusterState:
        name, parts = (
            str(self._directory.only),
            self._whole.parts(e.name for e in self._whole.plan.clusters),
        )
        histories = {other: each.history_to_plan_from for other, each in parts.items()}
        asked = replace(asked, history=History(), histories=histories | {name: asked.history})
        if state := read_estate(asked, [name]).states.get(name):
            return state
        raise UpgradePlanError(
            f"The files no longer show the cluster {name}. Press Ctrl+R to plan again."
        )


def _install(state: ClusterState, id: str) -> InstalledAddon:
    for each in state.addons.installs:
        if each.id == id and each.chart:
            return each
    raise UpgradePlanError(
        f"The files no longer show which chart {id} runs. Press Ctrl+R to plan again."
    )


def _view_with(state: ClusterState, files: Mapping[str, bytes]) -> ClusterView:
    view = WorkingCopy(state.view)
    view.put({file: decoded(data) for file, data in files.items()})
    return view


def _in_secrets(pin: ChartPin, view: ClusterView) -> Iterator[Json]:
    for layer in (each for each in pin.values if not each.unread):
        at = layer.at.address
        holder = view.source(at.file).values[at.document]
        kind = holder.get("kind") if isinstance(holder, dict) else None
        if kind in ("Secret", "SecretGenerator") or "secretGenerator" in layer.at.path:
            yield layer.value
