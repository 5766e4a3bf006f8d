"""One route for all the clusters of an estate. Those that are alike share a search."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from compat.graph import Stop
from compat.grouping import grouped
from compat.records import replace
from migrations.subjects import Field
from planner.cluster.estate.estate import Estate
from planner.cluster.identify import ClusterState
from planner.route.addon_options import AddonOptions
from planner.route.combine import combine
from planner.route.find import leg_of
from planner.route.legs import Leg
from planner.route.options import addon_options, along
from planner.route.route import Route, Upgrade

_OF_ONE_POOL = ("name", "displayName", "machineConfigRef", "quantity")


class ClusterTurn(NamedTuple):
    events: Mapping[str, Upgrade | tuple[Stop, Stop]]
    """By cluster. Several make one upgrade together, and the first has its pin."""


class EstateRoute(Struct, frozen=True):
    routes: Mapping[str, Route]
    turns: Sequence[ClusterTurn]


def find_joint_route(estate: Estate) -> EstateRoute:
    legs = list(_legs(estate))
    joint = combine(legs)
    own = {name: _options_of(name, leg, estate) for leg in legs for name in leg.names}
    routes = {name: _as_own(joint.routes[leg], own[name]) for leg in legs for name in leg.names}
    turns = []
    for turn in joint.turns:
        events = {
            name: event._replace(options=own[name][event.options])
            if isinstance(event, Upgrade)
            else event
            for leg, event in turn.events.items()
            for name in leg.names
        }
        names = sorted(events, key=lambda name: estate.hosts.get(name) != name)
        parts = [names] if turn.is_shared else [[name] for name in names]
        turns += [ClusterTurn({name: events[name] for name in each}) for each in parts]
    return EstateRoute(routes, turns)


def _legs(estate: Estate) -> Iterator[Leg]:
    def rank(name: str) -> tuple[int, bool]:
        """Rancher's own cluster does not move while Rancher is upgrading others."""
        return estate.clusters[name].stage(estate.inputs.settings), estate.hosts.get(name) == name

    states, searched = estate.states, dict[Hashable, Leg]()
    alike = grouped(((_inputs_of(name, estate), rank(name)), name) for name in states)
    keys = {name: _sharing_keys(state, estate.hosts.get(name)) for name, state in states.items()}
    users = grouped((key, name) for name in states for key in keys[name].values())
    for number, ((inputs, order), names) in enumerate(alike.items()):
        estate.inputs.on_progress(f"Choosing the route: {number + 1} of {len(alike)}")
        first = states[names[0]]
        leg = searched[inputs] = leg_of(
            first, searched[inputs].path if inputs in searched else None
        )
        own = {each: keys[names[0]][each.id] for each in leg.addons}
        shared = {each: key for each, key in own.items() if users[key][1:]}
        yield replace(leg, names=names, rank=order, shared=shared)


def _inputs_of(name: str, estate: Estate) -> Hashable:
    """All that a search reads. Only clusters that are one object each can have it in common."""
    cluster, state = estate.clusters[name], estate.states[name]
    packaged, request = state.view.packaged, state.inputs.request
    is_plain = all(not each.pins or each.file not in cluster.own for each in state.addons.installs)
    if not (packaged.cluster and is_plain) or request.live or state.view.cluster.hosts:
        return name
    written = packaged.cluster["spec"]
    pools = [_without(e, _OF_ONE_POOL) for e in written["rkeConfig"]["machinePools"].items()]
    spec = _without(written, ["rkeConfig"]), _without(written["rkeConfig"], ["machinePools"]), pools
    beside = (e for file in cluster.own for e in state.view.source(file).subjects)
    others = [e.value for e in beside if not e.api_version.partition("/")[0].endswith(".cattle.io")]
    asked = request.from_, request.to, request.avoid, request.via, state.versions
    facts = spec, others, asked, packaged.cluster.api_version, estate.hosts.get(name)
    return repr(facts), frozenset(cluster.files)


def _without(field: Field, keys: Sequence[str]) -> dict[object, object]:
    return {each.key: each.value for each in field.entries() if each.key not in keys}


def _sharing_keys(state: ClusterState, host: str | None) -> dict[str, Hashable]:
    """By install. Two clusters have the same key where one edit moves both."""
    found: dict[str, Hashable] = {}
    for each in state.addons.installs:
        places: Hashable = frozenset(pin.spot for pin in each.pins) or state.view.cluster.name
        found[each.id] = each.id, each.version, host if each.id == "rancher" else places
    return found


def _options_of(name: str, leg: Leg, estate: Estate) -> dict[AddonOptions, AddonOptions]:
    """For each of the leg's options, which are those of its first cluster."""
    own = leg.addons
    if name != leg.names[0]:
        releases = list(dict.fromkeys(stop.kubernetes for stop in leg.path.stops))
        own = along(addon_options(estate.states[name]), releases)
    return dict(zip(leg.addons, own, strict=True))


def _as_own(route: Route, own: Mapping[AddonOptions, AddonOptions]) -> Route:
    end = route.dead_end
    return replace(
        route,
        addons=list(own.values()),
        rancher=route.rancher and own[route.rancher],
        paths={own[each]: path for each, path in route.paths.items()},
        dead_end=end and end._replace(options=own[end.options]),
        holds={own[each]: hold for each, hold in route.holds.items()},
    )
