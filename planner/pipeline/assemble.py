"""What the stages have handed on, as one plan."""

from planner.cluster.identify import ClusterState
from planner.model.plan import Cluster, Plan, Scanned
from planner.schedule.builder import Schedule
from planner.version import TOOL_VERSION


def assemble(state: ClusterState, schedule: Schedule) -> Plan:
    inputs, start, cluster = state.inputs, state.start, state.view.cluster
    return Plan(
        tool_version=TOOL_VERSION,
        catalog_digest=inputs.catalog.digest,
        catalog_date=inputs.catalog.date.isoformat(),
        request=inputs.request,
        reached=schedule.reached,
        ends_early=schedule.ends_early,
        cluster=Cluster(
            cluster.name, start.distribution.name, cluster.config_file, start.upgrader.managed_by
        ),
        installs=(*state.installs, *schedule.new_installs),
        current=state.versions,
        target=schedule.target,
        steps=schedule.steps,
        findings=schedule.findings,
        unassessed=schedule.unassessed,
        scanned=Scanned(cluster.repository.files, schedule.objects, len(cluster.hosts)),
        charts=schedule.charts,
        controllers=schedule.controllers,
        annotations=schedule.annotations,
        settings=schedule.settings,
    )
