"""What reading the files and rendering their charts has shown to be wrong."""

from compat.versions import Version
from migrations.documents.values import dotted
from planner.cluster.view import Workspace
from planner.model import finding_types
from planner.model.findings import Findings, Location
from planner.repository.reader import Repository


def report_repeated_keys(repository: Repository, findings: Findings, step: int | None) -> None:
    config = repository.config
    sources = (*filter(None, [config]), *repository.manifests)
    for source in [each for each in sources if each.repeated_keys and not each.is_partial]:
        outcome = "kubectl takes the last one, as was done here, and Kustomize refuses it."
        if source is config:
            outcome = (
                "RKE merges sections and takes the last value; other tools see only the last "
                "section."
            )
        for document, path, line in source.repeated_keys:
            key = dotted(path) if source is config else f"{document} {dotted(path)}"
            findings.add(
                finding_types.REPEATED_KEY,
                "warning",
                f"{dotted(path)} is written more than once. {outcome}",
                "Write it once.",
                Location(source.file, line, key=key),
                step=step,
            )


def report_charts(
    view: Workspace, findings: Findings, kubernetes: Version, step: int | None
) -> None:
    for chart in view.charts.refusals.get(kubernetes, ()):
        findings.add(
            finding_types.CHART_KUBE_VERSION,
            "blocker",
            f"This chart's kubeVersion rules out {kubernetes.line}, so helm refuses it there.",
            "Make sure that it works there, and widen kubeVersion.",
            Location(chart.file),
            step=step,
        )
    for place, kind in view.charts.without_api.get(kubernetes, ()):
        findings.add(
            finding_types.CHART_NO_API,
            "blocker",
            f"On {kubernetes.line}, this template gives a {kind} without an apiVersion, so "
            "helm cannot install or upgrade the release.",
            "Make it give the apiVersion that this Kubernetes version serves.",
            place,
            step=step,
        )
