"""`plan`: from what was asked to the steps that get there."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from compat.records import replace
from compat.versions import Version
from planner.cluster.current_version import NoVersionError
from planner.cluster.find import FoundCluster, find_cluster
from planner.cluster.identify import ClusterState, identify
from planner.cluster.packaged import LOCAL
from planner.cluster.rke1_config import SeveralClustersError
from planner.cluster.view import ClusterView
from planner.errors import UpgradePlanError
from planner.files.paths import STDIN, relative
from planner.model.plan import Plan, Request
from planner.pipeline.assemble import assemble
from planner.pipeline.mask_addresses import publishable
from planner.repository.read import read
from planner.repository.reader import Repository
from planner.request.options import with_settings
from planner.request.resolve import Asked, Inputs, resolve
from planner.request.settings import FILE_NAME, Settings
from planner.request.versions import known_minors, retargeted, target_versions
from planner.route.find import find_route
from planner.schedule.schedule import schedule

if TYPE_CHECKING:
    from planner.cluster.estate.estate import Estate
    from planner.cluster.estate.members import Members


def make_plan(asked: Asked) -> Plan:
    if asked.request.all_clusters:
        from planner.pipeline.estate.plan import plan_all  # no other run waits for its import

        return plan_all(read_estate(asked))
    with offering_clusters(asked):
        state = identify(read_cluster_files(asked))
    return plan_from(state)


def read_estate(asked: Asked, only: Collection[str] | None = None) -> "Estate":
    from planner.cluster.estate.estate import Estate

    return Estate(resolve(asked), only)


@contextmanager
def offering_clusters(asked: Asked) -> Iterator[None]:
    """Where it is open which cluster is meant, the error lists all that there are."""
    try:
        yield
    except (NoVersionError, SeveralClustersError):
        if asked.request.cluster or STDIN in asked.request.paths:
            raise
        inputs = resolve(asked)
        members = _members(inputs, read(inputs))
        if len(members.clusters) < 2:
            raise
        raise UpgradePlanError(members.choice()) from None


def _members(inputs: Inputs, repository: Repository) -> "Members":
    from planner.cluster.estate.members import Members

    return Members(repository, inputs.settings)


def _among_several(inputs: Inputs, repository: Repository) -> FoundCluster | None:
    """The one that --cluster names, where the controllers' syncs say which files are whose."""
    name = inputs.request.cluster
    table = inputs.settings.clusters.get(name or "")
    if not name or (table and (table.paths or table.config)) or STDIN in inputs.request.paths:
        return None
    members = _members(inputs, repository)
    listed = members.clusters.get(name)
    is_declared = listed and (listed.config or any(each.name for each in listed.declarations))
    if not listed or len(members.clusters) < 2:
        return None
    if not (
        listed.is_named_here or listed.is_synced or not (is_declared or table or name == LOCAL)
    ):
        return None
    return members.found(name, inputs, is_alone=True)


def plan_from(state: ClusterState) -> Plan:
    return publishable(assemble(state, schedule(state, find_route(state))))


def read_cluster_files(asked: Asked) -> ClusterView:
    inputs = resolve(asked)
    repository = read(inputs)
    cluster = _among_several(inputs, repository) or find_cluster(inputs, repository)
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
