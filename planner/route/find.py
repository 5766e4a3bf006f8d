"""Choose the releases of Kubernetes, and then those of each add-on along them."""

from collections.abc import Sequence

from compat.graph import UNKNOWN
from compat.records import replace
from planner.cluster.identify import ClusterState
from planner.request.versions import TargetVersion
from planner.route.addon_options import AddonOptions
from planner.route.combine import combine, minor_needed
from planner.route.kubernetes import KubernetesPath, KubernetesSearch
from planner.route.legs import Leg
from planner.route.options import addon_options, along
from planner.route.route import Route


def find_route(state: ClusterState) -> Route:
    state.inputs.on_progress("Choosing the route")
    leg = leg_of(state)
    return combine([leg]).routes[leg]


def leg_of(state: ClusterState, path: KubernetesPath | None = None) -> Leg:
    """`path` is that of a cluster with the same inputs."""
    start, target, addons = state.start, state.inputs.target, addon_options(state)
    named, path = target.kubernetes_releases, path or _kubernetes_path(state, addons)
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
