"""Which files a directory or a controller's sync brings to a cluster."""

import posixpath
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from typing import NamedTuple

from compat.grouping import grouped
from migrations.chart_pin import ChartPin
from migrations.subjects import Subject
from planner.repository.chart_pins import read_pins
from planner.repository.deployers.deployer import Deployer, Destination, Sync
from planner.repository.files import directories_of
from planner.repository.kustomize.builds import Builds
from planner.repository.kustomize.references import named_files
from planner.repository.planned_cluster import PlannedCluster
from planner.repository.reader import Repository


class Delivery(NamedTuple):
    sync: Sync
    directories: Sequence[str]
    to: Destination
    built_by: set[str]
    """The files of the kustomizations that make it so."""

    @property
    def file(self) -> str:
        return self.sync.subject.address.file


class Deliveries:
    def __init__(self, repository: Repository, builds: Builds) -> None:
        self.builds, self._checkout = builds, repository.checkout
        self._manifests = {each.file for each in repository.manifests}
        self.files = {
            *self._manifests,
            *repository.configs,
            *repository.states,
            *repository.docker_hosts,
            *repository.texts,
            *repository.unreadable,
            *(file for each in repository.charts.values() for file in each.templates),
            *(each.file for each in repository.unassessed if each.file),
        }
        """All that were asked for, whether or not they could be read."""
        names = self._checkout.names_of
        self._paths = sorted((name, file) for file in self.files for name in names(file))

    def below(self, path: str) -> set[str]:
        """With those that a symbolic link puts there."""
        if path == ".":
            return set(self.files)
        start, end = (bisect_left(self._paths, (path + each, "")) for each in "/0")
        return {file for _, file in self._paths[start:end]} | ({path} & self.files)

    def with_bases(self, files: Iterable[str]) -> set[str]:
        """And all that the kustomizations among them build on."""
        pending, sources = list(files), self.builds.sources
        found = set(pending)
        for file in pending:  # which grows
            if file in sources:
                named = set(named_files(sources[file], self.builds.files, sources)[0]) - found
                found |= named
                pending += named
        return found & self.files

    def of(self, sync: Sync | None, directory: str) -> set[str]:
        """Fleet takes all below its path. Flux and Argo CD take only what a kustomization lists."""
        root = self.builds.at(directory)
        if root and not (sync and sync.deployer.name == "fleet"):
            return self.with_bases([root.file])
        files = self.below(directory)
        is_chart = f"{directory}/Chart.yaml" in files
        if sync and not (sync.recurses or is_chart):
            files = {each for each in files if (posixpath.dirname(each) or ".") == directory}
        return self.with_bases(files)

    def deliveries_of(self, sync: Sync) -> Iterator[Delivery]:
        """One for each build and destination, since an overlay can change the path or the aim."""
        for built, chain in self._as_built(sync.subject):
            directories, path = self._directories_of(sync), built.root.at(sync.at.path).text
            if sync.at.subject is sync.subject and path != sync.at.text:
                directories = [*filter(None, [self.builds.files.directory_at(path, built)])]
            for to in sync.deployer.destinations(built, self.builds.files):
                paths = [f"/{posixpath.normpath(each).strip('/')}" for each in to.paths]
                own = [e for e in directories if f"/{e}".endswith(tuple(paths))]
                yield Delivery(sync, own or directories, to, chain)

    def _directories_of(self, sync: Sync) -> list[str]:
        """Where its path is not certain, each that it may be."""
        if sync.directory:
            return [sync.directory]
        patterns = [posixpath.normpath(each) for each in sync.candidates]
        return [e for e in self._directories if any(fnmatchcase(e, each) for each in patterns)]

    @cached_property
    def _directories(self) -> list[str]:
        return sorted(directories_of(self.files))

    def destinations(self, deployer: Deployer, subject: Subject) -> Iterator[Destination]:
        for built, _ in self._as_built(subject):
            yield from deployer.destinations(built, self.builds.files)

    def _as_built(self, subject: Subject) -> list[tuple[Subject, set[str]]]:
        return [
            (
                Subject(subject.address, subject.kind, each.result.value),
                {e.file for e in each.chain},
            )
            for each in self.builds.builds_of(subject)
            if each.result
        ] or [(subject, set())]

    @cached_property
    def pins(self) -> dict[str, list[ChartPin]]:
        """By the file that declares each."""
        pins = read_pins(self.builds, self._manifests, PlannedCluster()).charts
        return grouped((each.declared.address.file, each) for each in pins)

    def read_by(self, pin: ChartPin) -> set[str]:
        """The files of a release's values, its version and its local chart."""
        spots = [*(each.at for each in pin.values), *([pin.version.at] if pin.version else [])]
        chart = self.below(pin.chart.directory) if pin.chart.directory else set()
        return ({each.address.file for each in spots} & self.files) | chart

    def pinning(self, chart: str, among: Iterable[str]) -> set[str]:
        """The files that install a chart, with all that its releases read."""
        pins = [e for file in among for e in self.pins.get(file, ()) if e.chart.name == chart]
        return {file for e in pins for file in (e.declared.address.file, *self.read_by(e))}
