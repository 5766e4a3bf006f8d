"""The APIs that a release of a chart renders, and that Kubernetes does not serve."""

from compat.graph import UNKNOWN
from compat.versions import Version
from planner.charts.objects.images import ClosedImage
from planner.charts.render import Helm, ReleaseInput
from planner.charts.store import StoredChart


def unserved_apis(
    helm: Helm, chart: StoredChart, release: ReleaseInput, minor: Version, today: Version
) -> list[str]:
    """Each is `APIVERSION KIND`. Raises RenderError.

    What works on the last minor that removed an API works on those after it, which saves renders.
    """
    apis = helm.catalog.apis
    found: list[str] = []
    for at in dict.fromkeys([_last_removal(helm, minor, today), minor]):
        rendered = helm.summary(chart, release, at).apis
        if not (found := [e for e in rendered if e in apis and not apis[e].is_served(at)]):
            break
    return found


def rendered_closed(
    helm: Helm, chart: StoredChart, release: ReleaseInput, kubernetes: Version, today: Version
) -> tuple[ClosedImage, ...]:
    """The images from closed registries, in the render that `unserved_apis` has made."""
    is_known = kubernetes != UNKNOWN
    at = _last_removal(helm, kubernetes.line, today.line) if is_known else kubernetes
    return helm.summary(chart, release, at).closed


def _last_removal(helm: Helm, minor: Version, today: Version) -> Version:
    removals = (each.removed for each in helm.catalog.apis.values() if each.is_removed(minor))
    return min(minor, max([today, *filter(None, removals)]))
