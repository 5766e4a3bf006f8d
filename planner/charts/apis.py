"""The APIs that a release of a chart renders, and that Kubernetes does not serve."""

from compat.versions import Version
from planner.charts.render import Helm, ReleaseInput
from planner.charts.store import StoredChart


def unserved_apis(
    helm: Helm, chart: StoredChart, release: ReleaseInput, minor: Version, today: Version
) -> list[str]:
    """Each is `APIVERSION KIND`. Raises RenderError.

    What works on the last minor that removed an API works on those after it, which saves renders.
    """
    apis = helm.catalog.apis
    removals = (each.removed for each in apis.values() if each.is_removed(minor))
    last = min(minor, max([today, *filter(None, removals)]))
    found: list[str] = []
    for at in dict.fromkeys([last, minor]):
        rendered = helm.summary(chart, release, at).apis
        if not (found := [e for e in rendered if e in apis and not apis[e].is_served(at)]):
            break
    return found
