"""What the commands of an RKE2 or K3s step have to know of the files."""

from collections.abc import Sequence

from compat.records import replace
from planner.cluster.view import ClusterView
from planner.model.connection import Connection
from planner.model.plan import Patch, files_of
from planner.upgraders.upgrader import Hop, Upgrader


def follows_channel(view: ClusterView) -> bool:
    """As the files stand now: a step can give a Plan a version, which outranks its channel."""
    fields = (view.field_at(e.at) for e in view.packaged.pins if e.decides and e.form == "channel")
    return any(not (each.key == "channel" and each.parent["version"].exists) for each in fields)


def with_cluster(hop: Hop, view: ClusterView, patches: Sequence[Patch]) -> Hop:
    found, edited = view.cluster.packaged, files_of(patches)
    if found is None:
        return hop
    holders = found.declaration.holders if found.declaration else ()
    of_holders = {e.address.file for e in holders} | {e.at.address.file for e in view.packaged.pins}
    if built := view.built_cluster:
        of_holders |= {each.file for each in built.parts}
        of_holders |= {each.stage.file for build in built.own for each in build.aimed}
    of_nodes = {file for node in found.nodes for e in node.layers for file in view.files_of(e)}
    of_holders |= {file for each in holders for file in view.files_of(each.address)}
    # An inventory's version stands in the same file as its flags.
    of_nodes &= {each.file for each in patches if each.rule != "release-version"}
    return replace(
        hop,
        packaged=view.packaged,
        holders=holders,
        holder_files=[file for file in edited if file in of_holders],
        node_files=[file for file in edited if file in of_nodes],
        follows_channel=follows_channel(view),
    )


def synced_to(
    hop: Hop, edited: Sequence[str], upgrader: Upgrader
) -> dict[Connection, Sequence[str]]:
    """The files whose sync a rollback pauses: also the Plans', if only a variable was edited."""
    holders = [*hop.holder_files, *(each.address.file for each in hop.holders)]
    others = [file for file in edited if file not in (*holders, *hop.node_files)]
    if (elsewhere := upgrader.holders_live_on) is None:
        return {hop.connection: [*holders, *others]}
    return {elsewhere: holders, **({hop.connection: others} if others else {})}
