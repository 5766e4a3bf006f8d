"""Settle what the cluster runs, and report what is wrong with the evidence."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from compat.records import replace
from compat.versions import Version, version
from migrations.documents.values import dotted
from migrations.subjects import NODE_CONFIG
from planner.catalog.newer import report_newer
from planner.cluster.addons.installed import program_of
from planner.cluster.addons.reconcile import Addons, reconcile
from planner.cluster.current_version import Start, check_target, find_start, report_start
from planner.cluster.find import FoundCluster
from planner.cluster.installs import installs_of
from planner.cluster.view import ClusterView
from planner.model import finding_types
from planner.model.findings import Findings, Location
from planner.model.plan import Finding, Install
from planner.request.resolve import Inputs


class ClusterState(Struct, frozen=True):
    inputs: Inputs
    view: ClusterView
    start: Start
    addons: Addons
    installs: tuple[Install, ...]
    """As a plan lists them, with Kubernetes and what it bundles."""
    findings: Sequence[Finding]

    @property
    def versions(self) -> dict[str, str]:
        return {each.id: each.version for each in self.installs if each.version}


def identify(view: ClusterView) -> ClusterState:
    inputs = view.inputs
    recorded, step = inputs.history.state, len(inputs.history.steps) + 1
    start, findings = find_start(view, inputs.target, recorded), inputs.findings()
    check_target(inputs.target, start)
    report_start(start, findings, step)
    state = state_at(view, start, step, recorded, findings)
    report_newer(inputs.published, _stated_versions(state), findings, step)
    return replace(state, findings=findings.entries)


def state_at(
    view: ClusterView,
    start: Start,
    step: int | None,
    recorded: Mapping[str, str],
    findings: Findings,
) -> ClusterState:
    """For a start that is settled. `step` is the one that the findings go with."""
    _report_repeated_keys(view.cluster, findings, step)
    view = view.at(start.stop.kubernetes)
    addons = reconcile(view, start, recorded, findings)
    start = replace(start, distribution=replace(start.distribution, seen=addons.seen))
    installs = installs_of(view, start, addons)
    return ClusterState(view.inputs, view, start, addons, installs, findings.entries)


def _stated_versions(state: ClusterState) -> dict[str, Version]:
    """Those that may be newer than the catalog."""
    start, kubernetes = state.start, state.start.stop.kubernetes
    stated = (each for each in state.addons.installs if each.is_stated and not each.is_chart)
    running = {each.id: program_of(each.version) for each in stated}
    running |= {"rke": start.stop.rke} if start.stop.rke else {}
    if start.claims and not (start.distribution.name == "rke1" or kubernetes.packaged):
        # A provider's suffix, as in v1.30.2-eks-1, says nothing of how new it is.
        running["kubernetes"] = kubernetes if kubernetes.is_line else version(str(kubernetes.core))
    return running


def _report_repeated_keys(cluster: FoundCluster, findings: Findings, step: int | None) -> None:
    config = cluster.config
    sources = (*filter(None, [config]), *cluster.repository.manifests)
    for source in [each for each in sources if each.repeated_keys and not each.is_partial]:
        outcome = "kubectl takes the last one, as was done here, and Kustomize refuses it."
        if source is config:
            outcome = (
                "RKE merges sections and takes the last value; other tools see only the last "
                "section."
            )
        elif NODE_CONFIG in source.kinds:
            outcome = (
                "RKE2 and K3s take the last one, or all if the key ends in +. Only the last was "
                "checked."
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
