"""What a plan that is being followed will deal with, so that `check` does not fail on it."""

import posixpath
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from compat.records import replace
from compat.versions import version
from planner.cluster.identify import ClusterState
from planner.errors import UpgradePlanError
from planner.files.paths import relative
from planner.files.stored_plans import PLAN, PROGRESS, stored
from planner.model.one_cluster import ClusterParts
from planner.model.plan import Finding, Plan, Step
from planner.model.progress import Progress, recorded_state
from planner.request.versions import is_short_of


class FollowedPlan(Struct, frozen=True):
    name: str
    plan: Plan
    progress: Progress
    ahead: list[Step]
    """The steps whose versions the files have not reached yet."""
    home: str
    """The directory that the plan was made in, from that of this run."""

    def next_hop(self) -> Step | None:
        return next((step for step in self.ahead if step.move_of("kubernetes")), None)

    def versions(self, *, is_whole: bool) -> dict[str, str | None]:
        """What it moves, up to its end or only up to the next hop."""
        hop = self.next_hop()
        steps = (step for step in self.ahead if is_whole or not hop or step.number <= hop.number)
        return {move.component: move.to for step in steps for move in step.moves}

    def covering(self, findings: Iterable[Finding], left_behind: set[str]) -> tuple[Finding, ...]:
        """`left_behind` are the ids of what is wrong only with versions that the plan leaves."""
        numbers = {step.number for step in self.ahead}
        reasons = dict.fromkeys(left_behind, f"The plan in {self.name} upgrades this version.")
        for each in self.plan.findings:
            if each.step in numbers and each.status != "ignored":
                reasons[each.id] = f"Step {each.step} of the plan in {self.name} deals with it."
        past = f"This is about the upgrade after the plan in {self.name}. Plan again for that."
        reasons |= dict.fromkeys(self.progress.beyond if not self.next_hop() else (), past)
        reasons |= dict.fromkeys(
            self.progress.resolved, f"This is marked as resolved in the plan in {self.name}."
        )
        # An id depends on the file's path, so it does not match from another directory.
        elsewhere = {
            mark: reasons[each.id]
            for each in (self.plan.findings if self.home != "." else ())
            if each.id in reasons
            for mark in _marks(each, _inside(self.home, each.file))
        }

        def covered(finding: Finding) -> Finding:
            found = (reasons.get(finding.id), *map(elsewhere.get, _marks(finding, finding.file)))
            reason = next(filter(None, found), None) if finding.status != "ignored" else None
            return replace(finding, status="ignored", ignored_because=reason) if reason else finding

        return tuple(map(covered, findings))


def _marks(finding: Finding, file: str | None) -> list[tuple[object, ...]]:
    """An edit can move its line, and a new release can reword its message."""
    place = finding.rule, finding.severity, file, finding.object, finding.namespace
    return [(*place, mark) for mark in (finding.message, finding.line) if mark]


def _inside(home: str, file: str | None) -> str | None:
    return file and posixpath.normpath(posixpath.join(home, file))


def _home_of(plan: Plan, path: Path, root: Path) -> str | None:
    """A plan does not record it, but its files are only there."""
    files = {*plan.request.paths, *(file for step in plan.steps for file in step.files[:1])}
    files |= {*filter(None, [plan.cluster.config, plan.request.settings])}
    homes = (each for each in (root, *path.parents) if all((each / f).exists() for f in files))
    return next((relative(each, root) for each in homes), None)


def followed_plan(state: ClusterState) -> FollowedPlan | None:
    """The plan in this repository that is for this cluster, on the minor that the cluster is on."""
    found, root = [], state.inputs.root
    for path in sorted(state.view.repository.checkout.plan_directories):
        with suppress(UpgradePlanError):  # it covers nothing, and `status` says why
            plan, progress = stored(Path(path, PLAN), Plan), stored(Path(path, PROGRESS), Progress)
            home, parts = _home_of(plan, Path(path), root) or ".", ClusterParts(plan)
            if (own := state.view.cluster.name or "") in parts.rows:
                plan, progress = parts.plan_of(own, progress), parts.progress_of(own, progress)
            if _is_followed(plan, progress, home, state):
                name, ahead = relative(Path(path), root), _ahead(plan, progress, state)
                found.append(FollowedPlan(name, plan, progress, ahead, home))
    return max(found, key=lambda each: (bool(each.ahead), len(each.progress.steps)), default=None)


def _is_followed(plan: Plan, progress: Progress, home: str, state: ClusterState) -> bool:
    is_same = (_inside(home, plan.cluster.config), plan.cluster.name) == (
        state.view.cluster.config_file,
        state.view.cluster.name,
    )
    if plan.request.exit or plan.clusters or progress.trial or not is_same:
        return False
    # While a step is applied and not done, the cluster may be on either side of it.
    states = (recorded_state(plan, progress), recorded_state(plan, progress, "done"))
    minors = {version(each["kubernetes"]).line for each in states if "kubernetes" in each}
    newest = max((claim.version.line for claim in state.start.claims), default=None)
    return newest in minors if minors else newest is None


def _ahead(plan: Plan, progress: Progress, state: ClusterState) -> list[Step]:
    pinned = {each.id: at for each, at in state.addons.pinned.items()}
    return [
        step
        for step in plan.steps
        if step.id not in progress.steps
        if not (
            (move := step.main_move)
            and move.to
            and move.component in pinned
            and not is_short_of(pinned[move.component], version(str(move.to)))
        )
    ]
