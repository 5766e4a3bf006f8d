"""Follow the controllers' syncs to the clusters that they deploy to."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

from compat.grouping import grouped
from migrations.wording import is_placeholder
from planner.cluster.estate.listed import ListedCluster, may_match
from planner.cluster.packaged import LOCAL
from planner.repository.deliveries import Deliveries
from planner.repository.deployers import BY_NAME
from planner.repository.deployers.deployer import Deployer, Destination, Sync

_HOME = re.compile(r"(?:.*/)?clusters/([^/]+)(?=/)")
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
        called: Callable[[str], ListedCluster],
    ) -> None:
        """`called` gives the cluster of a name, and adds it to `clusters` if it is new."""
        self._deliveries, self._clusters, self._called = deliveries, clusters, called
        builds = deliveries.builds
        # A fleet.yaml only says how its directory is deployed, if a GitRepo has that.
        self._syncs = [
            each
            for each in builds.syncs
            if each.subject.is_object and each.subject.address.file in deliveries.files
        ]
        self._aimed = [
            (each, destination)
            for each in self._syncs
            for destination in deliveries.destinations(each.deployer, each.subject)
        ]
        self._releases = [
            (subject.address.file, BY_NAME[tool], destination)
            for kind, tool in _REMOTE_RELEASES.items()
            for subject in builds.files.of_kind(kind)
            if subject.address.file in deliveries.files and not builds.is_fragment(subject)
            for destination in deliveries.destinations(BY_NAME[tool], subject)
        ]
        self._local = grouped((e.subject.address.file, e) for e, to in self._aimed if to.is_here)

    def deliver(self) -> None:
        aimed = [(each.deployer, to) for each, to in self._aimed]
        for deployer, to in (*aimed, *(each[1:] for each in self._releases)):
            for name in (each for each in to.names if each and not is_placeholder(each)):
                self._called(name).is_managed |= deployer.name == "fleet"
        self._to_homes()
        remote = [(sync, to) for sync, to in self._aimed if not to.is_here or to.names]
        for sync, to in remote:
            self._give(sync, self._reached(sync.deployer, to))
        self._to_local()
        for sync, to in remote:  # which may be meant for the clusters that were found last too
            self._give(sync, self._reached(sync.deployer, to) if to.is_open else [])
        self._hand_over_releases()

    def _to_homes(self) -> None:
        """By Flux's custom, clusters/NAME has what one cluster starts from."""
        files = (e.subject.address.file for e in self._syncs if not e.of_chart)
        homes = {m[0]: m[1] for e in files if e in self._local and (m := _HOME.match(e))}
        synced = {each.directory: each for each in self._syncs}
        starts = {
            home: self._deliveries.of(synced[home], home)
            if home in synced
            else self._deliveries.with_bases(self._deliveries.below(home))
            for home in homes
        }
        reached = {home: self._onward(files) for home, files in starts.items()}
        for home, name in homes.items():
            roots = self._deliveries.below(home) & self._local.keys()
            is_base = any(e != home and roots <= files for e, files in reached.items())
            claimed = [e for e in self._clusters.values() if e.has_paths and roots <= e.files]
            if not claimed and (home in synced or not is_base):
                self._receive(self._called(name), reached[home])

    def _to_local(self) -> None:
        """A sync that no cluster is known to receive is for the one that its controller is on."""
        received = {file for each in self._clusters.values() for file in each.files}
        has_flux = any(
            e.deployer.name == "flux" and e.subject.address.file in received for e in self._syncs
        )
        roots = [
            sync
            for file, syncs in self._local.items()
            for sync in syncs
            if not sync.of_chart
            if sync.subject.kind == "GitRepo" or file not in received
            if not (has_flux and sync.deployer.name == "flux")
        ]
        for name, sync in _hosts_of(roots):
            directories = self._deliveries.directories(sync)
            is_claimed = any(
                each.has_paths and not each.files.isdisjoint(self._deliveries.below(directory))
                for each in self._clusters.values()
                for directory in directories
            )
            if directories and not is_claimed:
                self._give(sync, [host := self._called(name)])
                host.files |= {sync.subject.address.file} if name == LOCAL else set()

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

    def _reached(self, deployer: Deployer, to: Destination) -> list[ListedCluster]:
        named = [self._called(e) for e in to.names if e and not is_placeholder(e)]
        if not (to.is_open or to.selectors):
            return named
        others = [e for e in self._clusters.values() if e.is_managed or deployer.name != "fleet"]
        keys = {key for each in others for key in each.labels or ()}
        return named + [
            each
            for each in others
            if each.name != LOCAL or deployer.name != "fleet"
            if to.is_open or any(may_match(e, each.labels, keys) for e in to.selectors)
        ]

    def _give(self, sync: Sync, clusters: Sequence[ListedCluster]) -> None:
        for directory in self._deliveries.directories(sync) if clusters else ():
            files = self._onward(self._deliveries.of(sync, directory))
            # A generator fills one name into both the path and the destination.
            parts = [] if sync.directory else directory.split("/")
            for each in [e for e in clusters if e.name in parts] or clusters:
                self._receive(each, files)

    def _receive(self, cluster: ListedCluster, files: set[str]) -> None:
        if not cluster.has_paths:
            cluster.files |= files
            cluster.is_synced = True

    def _onward(self, files: Iterable[str]) -> set[str]:
        """With what the syncs among them bring to the same cluster."""
        pending = list(files)
        found = set(pending)
        for file in pending:  # which grows
            for sync in (e for e in self._local.get(file, ()) if e.subject.kind != "GitRepo"):
                for directory in self._deliveries.directories(sync):
                    pending += (new := self._deliveries.of(sync, directory) - found)
                    found |= new
        return found


def _hosts_of(roots: Sequence[Sync]) -> Iterator[tuple[str, Sync]]:
    """GitRepos of one name with other paths are on as many Ranchers, which their paths name."""
    for alike in grouped(((e.subject.kind, e.subject.name), e) for e in roots).values():
        paths = grouped((e.subject, part) for e in alike for part in str(e.directory).split("/"))
        common = set.intersection(*map(set, paths.values()))
        for sync in alike:
            own = [e for e in paths[sync.subject] if e not in common]
            yield "-".join([LOCAL, *own[:1]]) if sync.subject.kind == "GitRepo" else LOCAL, sync
