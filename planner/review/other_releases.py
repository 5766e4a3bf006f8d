"""Another release for one step, asked for as --via and --avoid do."""

from msgspec import Struct

from compat.catalog import Catalog
from compat.records import replace
from compat.versions import Version, maybe_version, version
from planner.cluster.addons.installed import number, program_of
from planner.model.plan import CHART, Plan, Request, Step
from planner.request.versions import joined, retargeted
from planner.review.chart_steps import ChartSteps


class StepRelease(Struct, frozen=True):
    plan: Plan
    name: str
    """As --via and --avoid take it."""
    start: Version | None
    planned: Version

    @property
    def avoided(self) -> str:
        return self._spelled(self.planned)

    @property
    def earlier_choices(self) -> list[str]:
        request = self.plan.request
        options = {"--via": request.via, "--avoid": request.avoid}
        return [f"{option} {e}" for option, own in options.items() for e in own.get(self.name, ())]

    def others(self, catalog: Catalog, charts: ChartSteps) -> list[str]:
        """Newest first. No route is tried. Raises like `ChartSteps.later_versions`."""
        name, planned = self.name.partition("@")[0], self.planned
        is_subscribed = self.plan.request.subscription
        if name.startswith(CHART):
            known = charts.later_versions(self.name)
        elif name == "rancher":
            known = [
                at for at, e in catalog.rancher.items() if e.can_get(subscription=is_subscribed)
            ]
        elif name in catalog.addons:
            addon = catalog.addons[name]
            known = [each.version for each in addon.releases]
            known += [run.app for chart in addon.charts[:1] for run in chart.runs]
        elif name == "rke":
            known = list(catalog.releases)
        elif planned.packaged:
            facts = catalog.packaged(planned.packaged)
            closed = {*facts.withdrawn, *(() if is_subscribed else facts.paid)}
            known = [each for each in facts.named(planned.line) if each not in closed]
        else:
            known = catalog.builds_within(planned.line) if planned.build else []
        later = (e for e in known if (not self.start or e > self.start) and e.line <= planned.line)
        found = dict.fromkeys(map(self._spelled, sorted(later, reverse=True)))
        return [each for each in found if each != self.avoided]

    def avoiding(self, request: Request) -> Request:
        """A stop or a target that names the release would rule that out, so each gives way."""
        request = self._without_stops(request, self.planned)
        if self._is_named_target(request):
            request = retargeted(request, self.name, self.planned.line.text)
        return replace(request, avoid=joined(request.avoid, {self.name: self.avoided}))

    def going_to(self, request: Request, release: str) -> Request:
        """What is no version is left for the planner to refuse."""
        at = maybe_version(release)
        if at and at.line == self.planned.line:
            request = self._without_stops(request, self.planned)
            if self._is_named_target(request):
                request = retargeted(request, self.name, release)
        own = request.avoid.get(self.name, ())
        avoid = request.avoid | {self.name: tuple(e for e in own if maybe_version(e) != at)}
        return replace(request, avoid=joined(avoid), via=joined(request.via, {self.name: release}))

    def forgetting(self, request: Request) -> Request:
        none = {self.name: "none"}
        return replace(request, via=joined(request.via, none), avoid=joined(request.avoid, none))

    def _is_named_target(self, request: Request) -> bool:
        target = maybe_version(request.to.get(self.name, ""))
        return bool(target and not target.is_line and self.planned.within(target))

    def _without_stops(self, request: Request, release: Version) -> Request:
        own = (e for e in request.via.get(self.name, ()) if not release.within(version(e)))
        return replace(request, via=joined(request.via | {self.name: tuple(own)}))

    def _spelled(self, release: Version) -> str:
        """The options hold for all clusters, and a K3s cluster cannot stop at an RKE2 release."""
        if self.name != "kubernetes":
            return number(release)
        is_mixed = len({each.distribution for each in self.plan.clusters if each.current}) > 1
        return str(release.core) if is_mixed else release.text


def step_release(plan: Plan, step: Step) -> StepRelease | None:
    """None for a step that moves no version, and for a new cluster, which has one release."""
    move = step.main_move
    if plan.request.exit or not (move and (to := maybe_version(move.to or ""))):
        return None
    start = maybe_version(move.from_ or "")
    if move.component != "kubernetes":
        start, to = start and program_of(start), program_of(to)
    return None if start == to else StepRelease(plan, move.component, start, to)
