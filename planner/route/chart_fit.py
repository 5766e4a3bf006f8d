"""Where the versions of one chart work, by their kubeVersion and by what they render."""

from contextlib import suppress
from functools import cache, cached_property

from compat.addons import Window
from compat.constraints import minors_of, satisfies
from compat.graph import UNKNOWN
from compat.versions import Version, version
from planner.charts.apis import unserved_apis
from planner.charts.objects.crds import ChartCrd
from planner.charts.objects.served import with_crds
from planner.charts.render import ReleaseInput, RenderError
from planner.charts.store import ChartUnavailableError
from planner.cluster.addons.installed import InstalledAddon
from planner.cluster.addons.release_inputs import own_releases, release_input
from planner.cluster.view import ClusterView


def window_against(constraint: str, kubernetes: Version) -> Window | None:
    """A chart's kubeVersion, if it rules that Kubernetes out."""
    if not constraint or kubernetes == UNKNOWN:
        return None
    with suppress(ValueError):  # helm refuses such a chart, and the render says so
        own = kubernetes if kubernetes.is_line else version(str(kubernetes.core))
        if not satisfies(own, constraint):
            return Window("chart", (), *minors_of(constraint))
    return None


def apis_in_use(view: ClusterView) -> frozenset[str]:
    """Each is `APIVERSION KIND`."""
    subjects = (each for alike in view.subjects.values() for each in alike)
    return frozenset(f"{each.api_version} {each.kind}" for each in subjects)


class ChartFit:
    """What is not at hand, or does not render, has nothing against it here. A step says so."""

    def __init__(self, view: ClusterView, installed: InstalledAddon, today: Version) -> None:
        self.view, self.installed, self.today = view, installed, today
        self.versions = view.store.versions(installed.source)
        self.limit, self.unserved = cache(self._limit), cache(self._unserved)
        self.crds = cache(self._crds)

    @cached_property
    def _releases(self) -> list[ReleaseInput]:
        return [release_input(each, self.view) for each in own_releases(self.installed)]

    def _limit(self, chart: Version, kubernetes: Version) -> Window | None:
        if not self.versions:
            return None
        try:
            about = self.view.store.about(self.installed.source, chart)
        except ChartUnavailableError:
            return None
        return window_against(about.kube_version, kubernetes)

    def _unserved(self, chart: Version, minor: Version) -> list[str]:
        helm, found = self.view.helm, []
        if minor == UNKNOWN or not (self.is_at_hand(chart) and helm.is_installed):
            return []
        for release in self._releases:
            stored = self.view.store.chart(self.installed.source, chart, release.values)
            with suppress(RenderError):
                found += unserved_apis(helm, stored, release, minor, self.today.line)
        if chart == self.installed.version:
            # What does not work today cannot be what the cluster runs, and is no reason to move.
            found = [each for each in found if helm.catalog.apis[each].is_served(self.today.line)]
        return sorted(set(found))

    def _crds(self, chart: Version) -> dict[str, ChartCrd]:
        helm, found = self.view.helm, dict[str, ChartCrd]()
        for release in self._releases if self.is_at_hand(chart) and helm.is_installed else ():
            stored = self.view.store.chart(self.installed.source, chart, release.values)
            found |= with_crds(helm, stored, release, self.today.line)[1]
        return found

    def is_at_hand(self, chart: Version) -> bool:
        if chart not in self.versions:
            return False
        try:
            for release in self._releases:
                self.view.store.chart(self.installed.source, chart, release.values)
        except ChartUnavailableError:
            return False
        return True

    def works(self, chart: Version, kubernetes: Version) -> bool:
        return not (self.limit(chart, kubernetes) or self.unserved(chart, kubernetes.line))

    def has_caught_up(self, chart: Version, kubernetes: Version) -> bool:
        """Whether it is not too old for that Kubernetes. Every later version is taken to agree."""
        if limit := self.limit(chart, kubernetes):
            return bool(limit.min and limit.min >= kubernetes.line)
        minor, apis = kubernetes.line, self.view.helm.catalog.apis
        is_old = any(apis[each].is_removed(minor) for each in self.unserved(chart, minor))
        return self.is_at_hand(chart) and not is_old
