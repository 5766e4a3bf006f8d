"""Read the cluster twice: as the working tree has it, and as the base does."""

from contextlib import suppress
from pathlib import Path

from compat.graph import UNKNOWN, Stop
from compat.records import replace
from planner.cluster.current_version import NoVersionError, Start
from planner.cluster.identify import ClusterState, identify, state_at
from planner.cluster.view import ClusterView
from planner.distributions.distribution import Distribution
from planner.files.base_tree import BaseTree
from planner.files.paths import relative
from planner.model.findings import unassessed
from planner.model.plan import Request
from planner.pipeline.plan import read_cluster_files
from planner.request.resolve import Asked, Inputs
from planner.request.settings import Settings, find_settings
from planner.upgraders.upgrader import Upgrader


def state_of(view: ClusterView) -> ClusterState:
    """Charts and add-ons can be judged where nothing says which Kubernetes runs."""
    try:
        return identify(view)
    except NoVersionError as error:
        if view.cluster.undecided[1:]:
            raise
        reason, _, remedy = str(error).partition("\n")
    start = Start(Distribution(view.inputs.catalog), Upgrader(), Stop(UNKNOWN), ())
    state = state_at(view, start, None, {}, view.inputs.findings())
    gap = unassessed("missing-input", f"{reason} So no removed API was looked for.", remedy)
    return replace(state, addons=replace(state.addons, unassessed=[gap, *state.addons.unassessed]))


def on_kubernetes_of(other: ClusterState, state: ClusterState) -> ClusterState:
    """If only one side shows the version, both are judged on that."""
    known, inputs = other.start.stop.kubernetes, state.inputs
    if state.start.stop.kubernetes != UNKNOWN or known == UNKNOWN:
        return state
    request = replace(inputs.request, from_=inputs.request.from_ | {"kubernetes": known.text})
    asked = Asked(request, inputs.root, on_progress=inputs.on_progress)
    return state_of(read_cluster_files(asked))


def typed_versions(inputs: Inputs) -> dict[str, str]:
    """--from, without what the settings add to it."""
    written = inputs.from_in_settings
    return {name: at for name, at in inputs.request.from_.items() if written.get(name) != at}


def read_base(head: Inputs, tree: BaseTree, root: Path) -> ClusterState | None:
    """None if the branch adds all that is checked. `root` is that of `head`, without symlinks.

    It has its own settings, since a version can be pinned there. The catalogs and the charts are
    those of the working tree, so that both sides are judged by the same knowledge.
    """
    home, request = tree.place_of(root), head.request
    home.mkdir(parents=True, exist_ok=True)
    file = find_settings(home, [home / each for each in request.paths if (home / each).is_dir()])
    if request.settings and (home / request.settings).is_file():
        file = home / request.settings
    settings = Settings.read(home, relative(file, home) if file else None)
    paths = [name for each in request.paths for name in _at_base(each, tree, root)]
    if head.named_cluster in settings.clusters and set(request.paths) == {
        *head.settings.paths_of(str(head.named_cluster))
    }:
        paths = settings.paths_of(str(head.named_cluster)) or ["."]
    if not paths:
        return None
    request = replace(
        request,
        paths=tuple(paths),
        cluster=_cluster_at_base(head, settings, tree, root),
        from_=settings.versions_of(request.cluster)[0] | typed_versions(head),
        settings=settings.file if file else None,
        catalogs=tuple(str(head.root / each) for each in request.catalogs),
        charts=tuple(str(head.root / each) for each in request.charts),
    )
    return _state(request, home, head)


def _state(request: Request, home: Path, head: Inputs) -> ClusterState | None:
    view = read_cluster_files(Asked(request, home, on_progress=head.on_progress))
    repository = view.repository
    has_files = view.subjects or repository.charts or repository.unreadable
    return state_of(view) if has_files else None


def _at_base(name: str, tree: BaseTree, root: Path) -> list[str]:
    if tree.place_of(root / name).exists():
        return [name]
    return [relative(each, root) for each in tree.earlier_names(root / name)]


def _cluster_at_base(head: Inputs, settings: Settings, tree: BaseTree, root: Path) -> str | None:
    wanted = head.request.cluster
    if head.named_cluster and wanted not in settings.clusters:
        wanted = head.settings.config_of(head.named_cluster)
    with suppress(IndexError):
        if wanted and (root / wanted).is_file():
            return _at_base(wanted, tree, root)[0]
    return wanted
