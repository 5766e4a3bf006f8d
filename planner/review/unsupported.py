"""Why an install is not supported after a step."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from compat.catalog import Catalog
from compat.graph import UNKNOWN
from compat.versions import maybe_version, version
from planner.errors import UpgradePlanError
from planner.model.plan import Step
from planner.review.chart_steps import ChartSteps
from planner.route.addon_options import AddonOptions, Platform
from planner.route.limits import limit_of, met_on
from planner.route.options import addon_options

_NOT_KNOWN = "Today's files and catalog give no reason. Press Ctrl+R to plan again."


class SupportReason(Struct, frozen=True):
    ids: Sequence[str]
    text: str
    sources: Sequence[str] = ()


class SupportReasons:
    """A plan stores only the verdict, so the planner is asked again. It belongs in a worker."""

    def __init__(self, catalog: Catalog, charts: ChartSteps) -> None:
        self._catalog, self._charts, self._plan = catalog, charts, charts.plan

    @cached_property
    def _options(self) -> dict[str, AddonOptions]:
        return {each.id: each for each in addon_options(self._charts.today())}

    def at(self, step: Step) -> Iterator[SupportReason]:
        ids = [id for id, support in step.support.items() if support == "unsupported"]
        own = {each.id for each in self._plan.installs if not each.comes_with_kubernetes}
        own -= {"rancher"} if self._plan.request.exit else set()
        if of_platform := [id for id in ids if id not in own]:
            yield SupportReason(of_platform, self._of_platform(step))
        for id in (each for each in ids if each in own):
            try:
                yield self._of_install(step, id)
            except UpgradePlanError as error:
                yield SupportReason([id], f"The reason is not known. {error}")

    def _of_platform(self, step: Step) -> str:
        kubernetes = step.state.get("kubernetes")
        if self._plan.request.exit:
            return f"Rancher {step.state.get('rancher')} does not offer RKE2 {kubernetes}."
        if release := self._catalog.releases.get(
            maybe_version(step.state.get("rke", "")) or UNKNOWN
        ):
            return (
                f"RKE {release.version} accepts {kubernetes}, but does not list it among the "
                "versions that it supports."
            )
        return _NOT_KNOWN

    def _of_install(self, step: Step, id: str) -> SupportReason:
        if options := self._options.get(id):
            release, state = version(step.state[id]), step.state
            kubernetes, rancher = (
                maybe_version(state.get(e, "")) for e in ("kubernetes", "rancher")
            )
            platform = Platform(kubernetes or UNKNOWN, rancher)
            fit = options.fit(release, platform)
            if fit.support == "unsupported" or fit.rancher:
                fact, sources = limit_of(options.installed, release, fit)
                text = f"{fact}, and the cluster is on {met_on(fit, platform)}."
                return SupportReason([id], text, sources)
        if step.clusters and step.clusters[0] != self._plan.cluster.name:
            text = f"This step is shared, and the mark is that of the cluster {step.clusters[0]}."
            return SupportReason([id], text)
        return SupportReason([id], _NOT_KNOWN)
