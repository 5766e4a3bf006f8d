"""What the screens need of one plan, each part worked out once and only when it is asked for."""

from collections import Counter
from functools import cached_property

from planner.model.findings import SEVERITIES
from planner.model.plan import Finding, Step
from planner.output import clusters, wording
from planner.review.chart_steps import ChartSteps
from planner.review.state import Review
from tui.views.lines import short
from tui.views.route import StepRow


class Board:
    def __init__(self, review: Review) -> None:
        self.review, self.plan, self.previews = review, review.plan, review.previews()
        directory, plan = review.directory, review.plan
        self.next_step, self.last_step = directory.next_step, directory.last_step
        self.applied, self.is_saved = directory.applied_steps, review.is_saved
        self.resolved = frozenset(directory.progress.resolved)
        self.waves = Counter(step.wave for step in plan.steps)
        self._charts: dict[str | None, ChartSteps] = {}
        found = wording.by_step(plan.findings)
        distributions = {each.name: each.distribution for each in plan.clusters}
        self.rows = [StepRow(None, found.get(None, []), self.resolved)] + [
            StepRow(
                step,
                found.get(step.number, []),
                self.resolved,
                distributions.get(step.clusters[0]) if step.clusters else plan.cluster.distribution,
                review.mark_of(step) or "",
                step is self.next_step,
            )
            for step in plan.steps
        ]
        """By number. The overview is 0."""

    @property
    def is_next_applied(self) -> bool:
        return bool(self.next_step and self.review.mark_of(self.next_step))

    @cached_property
    def headline(self) -> str:
        return wording.headline(self.plan, short)

    @cached_property
    def summary(self) -> str:
        return wording.upgrade_summary(self.plan)

    @cached_property
    def verdict(self) -> str:
        return self.review.verdict()

    @cached_property
    def blockers(self) -> list[Finding]:
        """The open ones, as they are met. One of no step holds for the whole plan, and is first."""
        found = wording.manual_blockers(self.plan.findings)
        return sorted((e for e in found if e.id not in self.resolved), key=lambda e: e.step or 0)

    @cached_property
    def findings(self) -> list[Finding]:
        """What is left to a person comes first, and then the worst."""

        def rank(each: Finding) -> tuple[bool, int, int]:
            is_open = each.needs_person and each.id not in self.resolved
            return not is_open, SEVERITIES.index(each.severity), each.step or 0

        return sorted(self.plan.findings, key=rank)

    @cached_property
    def change_count(self) -> int:
        steps = self.plan.steps
        return sum(len({p.change for p in (*e.patches, *e.rejected_patches)}) for e in steps)

    def among_changes(self, fingerprints: frozenset[str]) -> frozenset[str]:
        return fingerprints and fingerprints & self._fingerprints

    @cached_property
    def _fingerprints(self) -> set[str]:
        return {each for row in self.rows for each in row.fingerprints(row.changes)}

    @cached_property
    def alike_clusters(self) -> list[clusters.Alike]:
        return clusters.alike_clusters(self.plan)

    @cached_property
    def planned_clusters(self) -> list[str]:
        return [each.name for each in self.plan.clusters if each.current]

    @cached_property
    def clusters_with_charts(self) -> list[str]:
        return [each.name for each in self.plan.clusters if each.current and each.charts]

    def wave_of(self, step: Step) -> list[Step]:
        return [each for each in self.plan.steps if each.wave == step.wave]

    def charts(self, cluster: str | None) -> ChartSteps:
        """It keeps the repository as it read it, until there is a new plan."""
        if cluster not in self._charts:
            self._charts[cluster] = self.review.chart_steps(cluster)
        return self._charts[cluster]
