"""What rendering the local charts has shown to be wrong."""

from compat.versions import Version
from planner.cluster.view import ClusterView
from planner.model import finding_types
from planner.model.findings import Findings, Location


def report_charts(
    view: ClusterView, findings: Findings, kubernetes: Version, step: int | None
) -> None:
    for chart in view.charts.refusals.get(kubernetes, ()):
        findings.add(
            finding_types.CHART_KUBE_VERSION,
            "blocker",
            f"This chart's kubeVersion rules out Kubernetes {kubernetes.line}, so helm refuses to "
            "install or upgrade it there.",
            "Make sure that the chart works on that version, and widen kubeVersion.",
            Location(chart.file),
            step=step,
        )
    for place, kind in view.charts.without_api.get(kubernetes, ()):
        findings.add(
            finding_types.CHART_NO_API,
            "blocker",
            f"On {kubernetes.line}, this template gives a {kind} without an apiVersion, so "
            "helm cannot install or upgrade the release.",
            "Change the template to give the apiVersion that this Kubernetes version serves.",
            place,
            step=step,
        )
