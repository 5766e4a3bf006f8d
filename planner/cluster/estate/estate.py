"""What each cluster runs, and which Rancher manages it."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from compat.records import replace
from compat.versions import Version, version
from planner.cluster.current_version import NoVersionError
from planner.cluster.estate.listed import ListedCluster
from planner.cluster.estate.members import Members
from planner.cluster.identify import ClusterState, identify
from planner.cluster.packaged import LOCAL
from planner.cluster.view import ClusterView
from planner.errors import UpgradePlanError
from planner.model.plan import CHART, EVERY_CHART, Request
from planner.model.progress import History
from planner.repository.read import read
from planner.request.options import request_for
from planner.request.resolve import Inputs, resolved_again
from planner.request.versions import ToVersions

_OF_RKE1 = ("rke", "docker")
_ALWAYS_THERE = ("kubernetes", "rke", EVERY_CHART)


class Estate:
    def __init__(self, inputs: Inputs, only: Collection[str] | None = None) -> None:
        """With `only`, the others are known by what their histories say."""
        inputs = replace(inputs, settings=inputs.settings.without_shared_context())
        self.inputs, self.members = inputs, Members(read(inputs), inputs.settings)
        self.clusters, self.others = self.members.clusters, self.members.others
        self.views: dict[str, ClusterView] = {}
        self.states: dict[str, ClusterState] = {}
        self.failures: dict[str, UpgradePlanError] = {}
        """One that hosts Rancher has a state too, in which its Kubernetes is not known."""
        self.hosts: dict[str, str] = {}
        """By cluster, the one that its Rancher runs on."""
        for name in self.others.keys() & inputs.histories.keys():
            self.record(name, inputs.histories[name].state)
        wanted = [each for name, each in self.clusters.items() if only is None or name in only]
        wanted.sort(key=lambda each: each.is_managed and each.name != LOCAL)
        self._ranchers: dict[str, Version] = {}
        for number, each in enumerate(wanted):
            inputs.on_progress(f"Reading cluster {number + 1} of {len(wanted)}: {each.name}")
            self._add(each)
        if only is None:
            self._require_targets()

    def record(self, name: str, state: Mapping[str, str]) -> None:
        """Let the other clusters know what this one runs."""
        if state:
            other, at = self.others[name], state.get("kubernetes")
            newest_first = sorted(((version(e), id) for id, e in state.items()), reverse=True)
            other.addons = {id.partition("@")[0]: release for release, id in newest_first}
            other.minor = version(at).line if at else None

    def _add(self, cluster: ListedCluster) -> None:
        name, history = cluster.name, self.inputs.histories.get(cluster.name, self.inputs.history)
        request = request_for(name, self.inputs.request, self.inputs.settings)
        if cluster.config is None:
            request = _without(request, _OF_RKE1)
        host = self._host_of(cluster, request)
        running = self._ranchers.get(host or "") or history.state.get("rancher")
        is_downstream = cluster.is_managed and name != LOCAL and running
        stated = {"rancher": str(running)} if is_downstream else {}
        self._identify(name, replace(request, from_=stated | request.from_), history)
        if stated and self._rancher_on(name):  # which is not the one that manages it
            self._identify(name, request, history)
        if own := self._rancher_on(name):
            self._ranchers[name], host = own, name
        self.hosts |= {name: host} if host else {}
        if name in self.states:
            self.record(name, self.states[name].versions)

    def _rancher_on(self, name: str) -> Version | None:
        state = self.states.get(name)
        rancher = state.addons.rancher if state else None
        is_here = rancher and (rancher.pins or rancher.seen_in or name == LOCAL)
        return rancher.version if rancher and is_here else None

    def _host_of(self, cluster: ListedCluster, request: Request) -> str | None:
        """The one that receives its Cluster object, or else the only one."""
        if not (cluster.is_managed or "rancher" in request.from_):
            return None
        hosts = [e for e in self._ranchers if self.clusters[e].files & cluster.own]
        hosts = hosts or list(self._ranchers)
        return hosts[0] if len(hosts) == 1 else None

    def _identify(self, name: str, request: Request, history: History) -> None:
        try:
            inputs = resolved_again(replace(self.inputs, history=history), request)
            view = self.views[name] = ClusterView(inputs, self.members.found(name, inputs))
            view = self.views[name] = view.aimed_at(_for_what_is_there(view))
            self.states[name] = identify(view)
        except NoVersionError as error:
            self.failures[name] = error
            if self.members.listing.deliveries.pinning("rancher", self.clusters[name].files):
                with suppress(UpgradePlanError):
                    target = replace(view.inputs.target, kubernetes=None)
                    self.states[name] = identify(view.aimed_at(target))
        except UpgradePlanError as error:
            self.failures[name] = error

    def _require_targets(self) -> None:
        """A target is for the clusters that have that install, and at least one has to."""
        aims = [each.inputs.target for each in self.states.values()]
        there = {id for each in aims for id in (*each.installs, *each.charts)}
        for id in self.inputs.request.to.keys() - there - {*_ALWAYS_THERE} if aims else ():
            raise UpgradePlanError(
                f"--to {id}: nothing says that any of the clusters runs it. Pass its version with "
                f"--from {id}=VERSION."
            )


def _without(request: Request, ids: Collection[str]) -> Request:
    to = {id: at for id, at in request.to.items() if id not in ids}
    return replace(
        request,
        from_={id: at for id, at in request.from_.items() if id not in ids},
        to=to or request.to,
        via={id: at for id, at in request.via.items() if id not in ids},
    )


def _for_what_is_there(view: ClusterView) -> ToVersions:
    """The target, without the installs that only other clusters have."""
    target = view.inputs.target
    named = {*target.installs, *target.charts, *target.via} - {*_ALWAYS_THERE}
    if named <= view.inputs.stated.installs.keys():
        return target
    installs = identify(view.aimed_at(ToVersions(None))).addons.installs
    there = {*_ALWAYS_THERE, *(each.id for each in installs)}
    for each in (e for e in installs if e.chart and e.releases):
        there |= {each.chart_id, f"{CHART}{each.source.name}".lower()}
    return replace(
        target,
        installs={id: at for id, at in target.installs.items() if id in there},
        charts={id: at for id, at in target.charts.items() if id in there},
        via={id: at for id, at in target.via.items() if id in there},
    )
