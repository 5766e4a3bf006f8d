"""`plan`: from what was asked to the steps that get there."""

from collections.abc import Iterator

from compat.records import replace
from compat.versions import Version
from planner.cluster.find import FoundCluster, find_cluster
from planner.cluster.identify import ClusterState, identify
from planner.cluster.view import ClusterView
from planner.errors import UpgradePlanError
from planner.files.paths import relative
from planner.model.plan import Plan, Request
from planner.pipeline.assemble import assemble
from planner.pipeline.mask_addresses import publishable
from planner.repository.read import read
from planner.request.options import with_settings
from planner.request.resolve import Asked, Inputs, resolve
from planner.request.settings import FILE_NAME, Settings
from planner.request.versions import known_minors, retargeted, target_versions
from planner.route.find import find_route
from planner.schedule.schedule import schedule


def make_plan(asked: Asked) -> Plan:
    return plan_from(identify(read_cluster_files(asked)))


def plan_from(state: ClusterState) -> Plan:
    return publishable(assemble(state, schedule(state, find_route(state))))


def read_cluster_files(asked: Asked) -> ClusterView:
    inputs = resolve(asked)
    cluster = find_cluster(inputs, read(inputs))
    if request := _with_exits_settings(inputs, cluster):
        return read_cluster_files(replace(asked, request=request))
    return ClusterView(inputs, cluster)


def _with_exits_settings(inputs: Inputs, cluster: FoundCluster) -> Request | None:
    """Where nothing else names the release of the cluster that `exit` wrote, its settings do."""
    directory, packaged = cluster.repository.exit_directory, cluster.packaged
    if inputs.request.settings or not (
        directory and packaged and (directory / FILE_NAME).is_file()
    ):
        return None
    settings = Settings.read(inputs.root, relative(directory / FILE_NAME, inputs.root))
    is_shown = cluster.claims or packaged.declaration
    if is_shown and "kubernetes" in settings.written.from_:  # it would outrank the evidence
        return None
    return with_settings(inputs.request, settings)


def reachable_lines(asked: Asked, id: str, today: Version) -> Iterator[str]:
    """The lines of one install that a plan would reach, with the rest of the request as it is."""
    view = read_cluster_files(asked)
    catalog, name = view.inputs.catalog, id.partition("@")[0]
    if name in catalog.addons:
        known = [release.version for release in catalog.addons[name].releases]
    else:
        known = list(catalog.rancher) if name == "rancher" else known_minors(catalog)
    for line in sorted({each.line for each in known if each.line >= today.line}):
        try:
            target = target_versions(retargeted(asked.request, id, line.text), catalog)
        except UpgradePlanError:  # --avoid or --via rules it out
            continue
        if find_route(identify(view.aimed_at(target))).reaches(target):
            yield line.text
