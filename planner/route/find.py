"""Choose the releases of Kubernetes, and then those of each add-on along them."""

from collections.abc import Sequence

from compat.graph import UNKNOWN
from compat.records import replace
from planner.cluster.current_version import NoVersionError
from planner.cluster.identify import ClusterState
from planner.request.versions import TargetVersion
from planner.route.addon_options import AddonOptions
from planner.route.combine import combine, minor_needed
from planner.route.kubernetes import KubernetesPath, KubernetesSearch
from planner.route.legs import Leg
from planner.route.options import addon_options, along
from planner.route.replacement import Replaced, first_stop, replaced_in
from planner.route.route import Route


def find_route(state: ClusterState) -> Route:
    state.inputs.on_progress("Choosing the route")
    leg = leg_of(state)
    route = combine([leg]).routes[leg]
    return _with_replacements(route, state) if state.inputs.request.replace else route


def _with_replacements(route: Route, state: ClusterState) -> Route:
    """As early as they can be made, which spares the old add-on its upgrades."""
    replaced = replaced_in(state)
    at = first_stop(replaced, state, [each.stop for each in route.states])
    paths, gone = dict(route.paths), [each.installed for each in replaced]
    for options, path in route.paths.items():
        if at is not None and options.installed in gone:
            paths[options] = [*path[: at + 1], *([path[at][-1]] for _ in path[at + 1 :])]
    return replace(route, paths=paths, replaced=replaced, replaced_at=at)


def leg_of(state: ClusterState, path: KubernetesPath | None = None) -> Leg:
    """`path` is that of a cluster with the same inputs."""
    start, target, addons = state.start, state.inputs.target, addon_options(state)
    named, path = target.kubernetes_releases, path or _kubernetes_path(state, addons)
    if replaced := replaced_in(state):
        path = _through_replacement(path, state, replaced)
        at, named = first_stop(replaced, state, path.stops), path.target.kubernetes_releases
        addons = [_for_replacement(each, state, replaced, path, at) for each in addons]
    return Leg(
        path,
        along(addons, list(dict.fromkeys(stop.kubernetes for stop in path.stops))),
        start.distribution.rancher_releases if start.upgrader.follows_rancher else None,
        lambda own, offered: any(map(own.within, named)) or target.avoids("kubernetes", offered),
    )


def _kubernetes_path(state: ClusterState, addons: Sequence[AddonOptions]) -> KubernetesPath:
    """Where Kubernetes is not named, it goes as far as the installs that are named need."""
    start, target = state.start, state.inputs.target

    def path_to(requested: TargetVersion) -> KubernetesPath:
        return KubernetesSearch(state.view, start, replace(target, kubernetes=requested)).path()

    if start.stop.kubernetes == UNKNOWN:
        return KubernetesPath((start.stop,), reached=True, target=target)
    path = path_to(target.kubernetes)
    # `charts=latest` takes what the route allows, and asks nothing of it.
    named = [e for e in addons if e.via or (e.requested and not e.follows_the_route)]
    if target.kubernetes or not (target.installs or any(each.requested for each in named)):
        return path
    minors = list(dict.fromkeys(stop.kubernetes.line for stop in path_to("latest").stops))
    needed = minor_needed([each.along(minors) for each in named], minors)
    return path_to(needed) if needed > path.stops[-1].kubernetes.line else path


def _through_replacement(
    path: KubernetesPath, state: ClusterState, replaced: Sequence[Replaced]
) -> KubernetesPath:
    """The path, made to go only as much further as the new add-on needs."""
    start, target = state.start, path.target
    if start.stop.kubernetes == UNKNOWN:
        raise NoVersionError(
            "--replace has to know which Kubernetes the cluster runs. Pass it with --from VERSION."
        )
    if first_stop(replaced, state, path.stops) is not None:
        return path
    releases = [e for e in start.distribution.releases if start.distribution.can_get(e, target)]
    for line in (e for e in state.inputs.catalog.minors if e >= start.stop.kubernetes.line):
        stop = max((each for each in releases if each.line == line), default=line)
        if state.inputs.target.kubernetes is None and line >= path.stops[-1].kubernetes.line:
            wanted = replace(target, kubernetes=stop)
        else:
            stops = (*target.via.get("kubernetes", ()), stop)
            wanted = replace(target, via={**target.via, "kubernetes": stops})
        other = KubernetesSearch(state.view, start, wanted).path()
        if other.reached >= path.reached and first_stop(replaced, state, other.stops) is not None:
            return other
    return path


def _for_replacement(
    options: AddonOptions,
    state: ClusterState,
    replaced: Sequence[Replaced],
    path: KubernetesPath,
    at: int | None,
) -> AddonOptions:
    """An install that is outside its window today is no reason for a step of this plan."""
    is_old = any(options.installed is each.installed for each in replaced)
    stays = at == 0 if is_old else not (path.moves or state.inputs.request.to)
    if stays and not (options.requested or options.via):
        later = frozenset(options.choices[1:])
        options = replace(options, barred=options.barred | later, is_left_alone=True)
    if is_old and at is not None:
        options = replace(options, last_minor=path.stops[at].kubernetes.line)
    return options
