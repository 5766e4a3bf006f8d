"""Follow the controllers' syncs to the clusters that they deploy to."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from compat.grouping import grouped
from migrations.wording import is_placeholder
from planner.cluster.estate.homes import homes_of
from planner.cluster.estate.listed import ListedCluster, may_match
from planner.cluster.packaged import LOCAL
from planner.repository.deliveries import Deliveries, Delivery
from planner.repository.deployers import BY_NAME
from planner.repository.deployers.deployer import Deployer, Destination
from planner.repository.files import is_below

_REMOTE_RELEASES = {
    "Application": "argocd",
    "ApplicationSet": "argocd",
    "HelmOp": "fleet",
    "HelmRelease": "flux",
}
"""Each can lie on one cluster, and install a chart on another."""


class Syncs:
    def __init__(
        self,
        deliveries: Deliveries,
        clusters: Mapping[str, ListedCluster],
        called: Callable[[str, str | None], ListedCluster],
    ) -> None:
        """`called` gives the cluster of a name and a workspace, and adds it if it is new."""
        self._deliveries, self._clusters, self._called = deliveries, clusters, called
        builds = deliveries.builds
        # A fleet.yaml has a delivery only if it overrides the targets of its GitRepo.
        self._all = [
            each
            for sync in builds.syncs
            if sync.subject.address.file in deliveries.files
            if not (sync.of_chart and not sync.subject.is_object)
            for each in deliveries.deliveries_of(sync)
        ]
        self._releases = [
            (subject.address.file, BY_NAME[tool], destination)
            for kind, tool in _REMOTE_RELEASES.items()
            for subject in builds.files.of_kind(kind)
            if subject.address.file in deliveries.files and not builds.is_fragment(subject)
            for destination in deliveries.destinations(BY_NAME[tool], subject)
        ]
        self._local = grouped((each.file, each) for each in self._all if each.to.is_here)

    def deliver(self) -> None:
        aimed = [(each.sync.deployer, each.to) for each in self._all]
        for deployer, to in (*aimed, *(each[1:] for each in self._releases)):
            for each in self._named(to):
                each.is_managed |= deployer.name == "fleet"
        for each in [e for e in self._clusters.values() if e.has_paths]:
            each.files |= self._onward(each.files)
        self._to_homes()
        remote = [each for each in self._all if not each.to.is_here]
        for delivery in remote:
            self._give(delivery, self._reached(delivery.sync.deployer, delivery.to))
        self._to_local()
        for delivery in (e for e in remote if e.to.is_open):  # for those that were found last too
            self._give(delivery, self._reached(delivery.sync.deployer, delivery.to))
        self._hand_over_releases()

    def _to_homes(self) -> None:
        deliveries = self._deliveries
        homes = homes_of([e for own in self._local.values() for e in own], deliveries.builds.files)
        reached = {home: self._onward(deliveries.of(None, home)) for home in homes}
        for home, name in homes.items():
            # The controller's own files start it, whether or not a kustomization lists them.
            roots = deliveries.below(home) & self._local.keys() or deliveries.of(None, home)
            roots = {each for each in roots if is_below(each, home)}
            is_base = any(e != home and roots <= files for e, files in reached.items())
            claimed = [e for e in self._clusters.values() if e.has_paths and roots & e.files]
            for each in claimed if not is_base and not claimed[1:] else ():
                self._receive(each, reached[home])
            if not (claimed or is_base):
                self._receive(self._called(name, None), reached[home])

    def _to_local(self) -> None:
        """A sync that no cluster is known to receive is for the one that its controller is on."""
        received = {file for each in self._clusters.values() for file in each.files}
        has_flux = any(e.sync.deployer.name == "flux" and e.file in received for e in self._all)
        roots = [
            each
            for file, own in self._local.items()
            for each in own
            if not each.sync.of_chart
            if each.sync.subject.kind == "GitRepo" or file not in received
            if not (has_flux and each.sync.deployer.name == "flux")
        ]
        for name, delivery in _hosts_of(roots):
            below = {file for e in delivery.directories for file in self._deliveries.below(e)}
            is_claimed = any(e.has_paths and below & e.files for e in self._clusters.values())
            if delivery.directories and not is_claimed:
                self._give(delivery, [host := self._called(name, None)])
                host.files |= {delivery.file} if name == LOCAL else set()

    def _hand_over_releases(self) -> None:
        by_file = grouped((file, (deployer, to)) for file, deployer, to in self._releases)
        for file, aimed in by_file.items():
            reached = [each for pair in aimed for each in self._reached(*pair)]
            subjects = self._deliveries.builds.sources[file].subjects
            is_only_away = not any(to.is_here for _, to in aimed) and all(
                each.kind in _REMOTE_RELEASES for each in subjects
            )
            for each in self._clusters.values() if reached and is_only_away else ():
                each.files -= set() if each.has_paths else {file}
            for each in reached:
                self._receive(each, {file})

    def _named(self, to: Destination) -> list[ListedCluster]:
        return [self._called(e, to.workspace) for e in to.names if e and not is_placeholder(e)]

    def _reached(self, deployer: Deployer, to: Destination) -> list[ListedCluster]:
        if not (to.is_open or to.selectors):
            return self._named(to)
        others = list(self._clusters.values())
        if deployer.name == "fleet":
            others = [each for each in others if each.is_managed and each.name != LOCAL]
            others = [e for e in others if not to.workspace or e.workspace in (None, to.workspace)]
        keys = {key for each in others for key in each.labels or ()}
        return [
            each
            for each in others
            if to.is_open or any(may_match(e, each.labels, keys) for e in to.selectors)
        ]

    def _give(self, delivery: Delivery, clusters: Sequence[ListedCluster]) -> None:
        for directory in delivery.directories if clusters else ():
            files = self._onward(self._deliveries.of(delivery.sync, directory))
            parts = directory.split("/") if delivery.to.has_own_paths else []
            for each in [e for e in clusters if e.name in parts] or clusters:
                self._receive(each, files)

    def _receive(self, cluster: ListedCluster, files: set[str]) -> None:
        cluster.files |= files
        cluster.is_synced = True

    def _onward(self, files: Iterable[str]) -> set[str]:
        """With what the syncs among them bring to the same cluster, as its overlays leave them."""
        pending = list(files)
        found = set(pending)
        for file in pending:  # which grows
            every = [e for e in self._local.get(file, ()) if e.sync.subject.kind != "GitRepo"]
            for delivery in [each for each in every if each.built_by <= found] or every:
                for directory in delivery.directories:
                    pending += (new := self._deliveries.of(delivery.sync, directory) - found)
                    found |= new
        return found


def _hosts_of(roots: Sequence[Delivery]) -> Iterator[tuple[str, Delivery]]:
    """Syncs of one name with other paths are on as many clusters, which their paths name."""
    for (kind, _), alike in grouped(
        ((e.sync.subject.kind, e.sync.subject.name), e) for e in roots
    ).items():
        paths = grouped(
            (e.sync.subject, part) for e in alike for part in str(e.sync.directory).split("/")
        )
        common = set.intersection(*map(set, paths.values()))
        for each in alike:
            own = [e for e in paths[each.sync.subject] if e not in common]
            yield "-".join([LOCAL, *own[:1]] if kind == "GitRepo" else own[:1] or [LOCAL]), each
