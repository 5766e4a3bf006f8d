"""The CRDs of any version of a chart, which the user's values need not fit."""

from contextlib import suppress

from compat.records import replace
from compat.versions import Version
from migrations.documents.values import dotted
from planner.charts.objects.crds import ChartCrd
from planner.charts.render import Helm, ReleaseInput, RenderError
from planner.charts.store import StoredChart
from planner.charts.values.paths import leaves, without


def with_crds(
    helm: Helm, chart: StoredChart, release: ReleaseInput, kubernetes: Version
) -> tuple[ReleaseInput, dict[str, ChartCrd]]:
    """The CRDs, and the values that gave them. There are none if the chart does not render."""
    others = [path for path in leaves(release.values) if "crd" not in dotted(path).lower()]
    for each in (release, replace(release, values=without(release.values, others))):
        with suppress(RenderError):
            return each, {crd.name: crd for crd in helm.summary(chart, each, kubernetes).crds}
    return release, {}
