"""Run the pipeline again that made a stored plan."""

from planner.cluster.identify import ClusterState, identify
from planner.model.plan import Plan
from planner.pipeline.plan import plan_from, read_cluster_files
from planner.request.resolve import Asked


def state_for(asked: Asked) -> ClusterState:
    if asked.request.exit:
        from planner.pipeline.exit_rke1.plan import old_cluster  # slow to import

        return old_cluster(asked)
    return identify(read_cluster_files(asked))


def plan_for(state: ClusterState) -> Plan:
    if state.inputs.request.exit:
        from planner.pipeline.exit_rke1.plan import make_exit

        return make_exit(state)[0]
    return plan_from(state)
