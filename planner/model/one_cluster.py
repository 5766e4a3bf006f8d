"""One cluster's part of a plan for all, as if it were a plan of its own."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from compat.grouping import grouped
from compat.records import replace
from migrations.wording import counted, listed
from planner.model.plan import Cluster, ClusterRow, Finding, Plan, Step
from planner.model.progress import OutsideChange, Progress, with_changes


def on_clusters(step: Step) -> str:
    """How the title of a step ends."""
    if step.cluster or not step.clusters[1:]:
        return f" on {step.clusters[0]}" if step.clusters else ""
    names = sorted(step.clusters)
    return f" for {listed(names) if len(names) <= 3 else counted(len(names), 'cluster')}"


def as_laid(steps: Iterable[Step], name: str | None) -> list[Step]:
    """Those that one cluster's schedule has, with the ids that they have there."""
    return [
        replace(each, id=each.id.rpartition("/")[2]) if each.clusters else each
        for each in steps
        if not each.clusters or each.clusters[0] == name or each.moves
    ]


class ClusterParts:
    def __init__(self, plan: Plan) -> None:
        self._plan, self.rows = plan, {each.name: each for each in plan.clusters}
        self.steps = grouped((name, step) for step in plan.steps for name in step.clusters)

    @cached_property
    def _findings(self) -> dict[str, list[Finding]]:
        return grouped((name, each) for each in self._plan.findings for name in each.clusters)

    def plan_of(self, name: str, progress: Progress) -> Plan:
        """Its steps keep their ids and numbers. Its findings have the ids that it gives them."""
        row = self.rows[name]
        outside = progress.clusters.get(name, Progress()).outside
        steps = tuple(_as_met(row, self.steps.get(name, ()), outside))
        return replace(
            self._plan,
            reached=row.reached,
            cluster=Cluster(name, row.distribution or "kubernetes", row.config, row.managed_by),
            clusters=(),
            installs=row.installs,
            current=row.current,
            target=row.target,
            charts=row.charts,
            steps=steps,
            findings=tuple(_at_own_step(each, steps) for each in self._findings.get(name, ())),
        )

    def progress_of(self, name: str, progress: Progress) -> Progress:
        ids = (each.id for each in self.steps.get(name, ()))
        return replace(
            progress.clusters.get(name, Progress()),
            steps={id: progress.steps[id] for id in ids if id in progress.steps},
            resolved=tuple(each.partition("@")[0] for each in self._resolved(name, progress)),
            trial=progress.trial,
            decisions=progress.decisions,
        )

    def _resolved(self, name: str, progress: Progress) -> list[str]:
        return [each.id for each in self._findings.get(name, ()) if each.id in progress.resolved]


def _as_met(
    row: ClusterRow, steps: Sequence[Step], outside: Sequence[OutsideChange]
) -> Iterator[Step]:
    """Another cluster's step has that one's state, so this one's is carried over it."""
    state = with_changes(row.current, outside, None)
    for step in steps:
        if step.clusters[0] != row.name:
            moves = step.moves if step.is_shared else ()
            state = state | {each.component: each.to for each in moves if each.to}
            support = {id: step.support.get(id, "unknown") for id in state}
            step = replace(step, moves=moves, state=state, support=support)
        state = with_changes(step.state, outside, step.id)
        yield step


def _at_own_step(finding: Finding, steps: Sequence[Step]) -> Finding:
    step = next((each.number for each in steps if finding.is_at(each)), None)
    return replace(finding, id=finding.id.partition("@")[0], step=step, later_steps=())
