"""One cluster's files at one Kubernetes version: objects, builds and charts."""

import posixpath
from collections.abc import Collection, Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import chain
from typing import Self

from compat.grouping import grouped
from compat.records import replace
from compat.versions import Version
from migrations.chart_values import ChartValues
from migrations.documents.values import dotted
from migrations.packaged.config import NodeConfig, PackagedConfig
from migrations.packaged.recognise import has_etcd_role
from migrations.rke1.config import ClusterConfig
from migrations.spots import Spot
from migrations.subjects import FIXED_VALUE, NODE_CONFIG, PLAIN_DOCUMENT, Address, Field, Subject
from planner.charts.local import Renderer
from planner.charts.render import Helm
from planner.charts.store import ChartStore
from planner.cluster.addons.installed import InstalledAddon
from planner.cluster.built_cluster import BuiltCluster, tops_of
from planner.cluster.find import FoundCluster
from planner.cluster.live_evidence import live_releases
from planner.files.read import text_or_nothing
from planner.model.findings import NOWHERE, Location
from planner.model.plan import Unassessed
from planner.repository.chart_pins import Pins, read_pins
from planner.repository.deployers import KINDS
from planner.repository.kustomize.builds import Builds
from planner.repository.local_charts import chart_around
from planner.repository.planned_cluster import PlannedCluster
from planner.repository.prose import may_be_deployed
from planner.repository.source_file import Source, subjects_of
from planner.request.resolve import Inputs
from planner.request.versions import ToVersions


class ClusterView:
    """It changes no file. The schedule edits a WorkingCopy of it."""

    def __init__(self, inputs: Inputs, cluster: FoundCluster) -> None:
        self.inputs, self.cluster, repository = inputs, cluster, cluster.repository
        own = [*filter(None, [cluster.config]), *repository.manifests]
        others = repository.bystanders
        self._live = live_releases(inputs.live)
        self._config_file = cluster.config.file if cluster.config else None
        self._applied_by_rke = {self._config_file, *cluster.included}
        by_file = {source.file: source for source in own}
        self.files = list(by_file)
        """The other files only change where a kustomization ties them to one of these."""
        self.asked_for = set(by_file)
        self._originals = by_file | {each.file: each for each in others if each.file not in by_file}
        self._sources = dict(self._originals)
        self.repository = repository
        self._stand_ins = repository.stand_ins_for(self._sources)
        self._rendered: dict[str, Source] = {}
        self._texts: dict[str, str] = {}
        self._rendered_for: Version | None = None
        self._by_kind: dict[str, list[Subject]] | None = None
        known, every = cluster.builds, self._sources | self._stand_ins
        is_same = known and list(known.sources.values()) == list(every.values())
        self._builds = self._last_builds = known if is_same else None
        self._keys: dict[Source, dict[Address, str]] = {}
        self.first_builds = self.builds
        """That of the files as the user has them."""
        self._planned = _planned_cluster(cluster)
        self._pins = read_pins(self.builds, self.asked_for, self._planned)
        self._values = list(dict.fromkeys(self._documents_of_values()))
        self.values_files = {each.address.file for each in self._values}
        uses = [each for each in self._pins.charts if each.declared.address.file in self._sources]
        charts = list(repository.charts.values())
        self.charts = Renderer(
            inputs.root, inputs.catalog, charts, uses, self.builds.files, self.location_at
        )
        given = [inputs.root / each for each in inputs.request.charts]
        self.store = ChartStore(given, fetches=inputs.fetch, on_progress=inputs.on_progress)
        self.helm = Helm(inputs.catalog)

    def _documents_of_values(self) -> Iterator[Spot]:
        """Those that are no objects, so that the rules would not see them otherwise."""
        for layer in (each for pin in self._pins.charts for each in pin.values):
            if layer.at.kind == PLAIN_DOCUMENT and layer.at.address.file in self.asked_for:
                whole = Spot(layer.at.address, PLAIN_DOCUMENT, ())
                # A list is a JSON patch, which the rules see in the object that it patches.
                yield from [whole] * isinstance(self.field_at(whole).value, dict)

    @cached_property
    def pins(self) -> Pins:
        """As the files stand before any step, with those that local charts render."""
        rendered = {
            f: each for f, each in self._rendered.items() if not each.kinds.isdisjoint(KINDS)
        }
        if not rendered:
            return self._pins
        builds = Builds({**self.first_builds.sources, **rendered}, self.repository.checkout)
        return read_pins(builds, self.asked_for | rendered.keys(), self._planned)

    def bundled_values(self, chart: str) -> list[ChartValues]:
        """Those for a chart of RKE2 or K3s, from each HelmChartConfig and from chartValues."""
        pins = (each for each in self.pins.charts if each.bundled_chart == chart)
        return [ChartValues(each.declared, each.values, self.field_at) for each in pins]

    def has_chart(self, directory: str) -> bool:
        """Whether a local chart is among the files that were asked for."""
        return posixpath.normpath(f"{directory}/Chart.yaml") in self.asked_for

    def unreadable_with(self, words: Collection[str]) -> Iterator[Unassessed]:
        """The files that could not be parsed, and that mention one of the words."""
        repository = self.repository
        for each in repository.unassessed:
            if each.file and each.code == "unreadable-file":
                text = each.file + text_or_nothing(repository.checkout.root / each.file)
                yield from [each] * any(word in text for word in words)

    def texts(self) -> Iterator[tuple[str, str, Source | None]]:
        """Each file that was asked for and could be deployed, as the user has it."""
        for file in self.files:
            if not (source := self._originals[file]).is_partial:
                yield file, source.text, source
        for file in sorted(self.repository.texts):
            if text := self._text_of(file):
                yield file, text, None

    def texts_now(self) -> Iterator[tuple[str, str, str]]:
        """Those of the whole repository, as the steps so far leave each and as the user has it."""
        whole = {f: each for f, each in self._sources.items() if not each.is_partial}
        for file, source in whole.items():
            yield file, source.text, self._originals[file].text
        others = {*self.repository.texts, *self.repository.texts_elsewhere}
        for file in sorted(others - whole.keys()):
            if text := self._text_of(file):
                yield file, text, text

    def _text_of(self, file: str) -> str:
        if file not in self._texts:
            path = self.repository.checkout.root / file
            self._texts[file] = text_or_nothing(path) if may_be_deployed(file) else ""
        return self._texts[file]

    def at(self, kubernetes: Version) -> Self:
        """With the objects that the local charts have on that version."""
        view = copy(self)
        view._render_for(kubernetes)
        return view

    def aimed_at(self, target: ToVersions) -> Self:
        view = copy(self)
        view.inputs = replace(self.inputs, target=target)
        return view

    def _render_for(self, kubernetes: Version) -> None:
        if self.charts.charts and kubernetes != self._rendered_for:
            self._rendered = {source.file: source for source in self.charts.sources_at(kubernetes)}
            self._rendered_for, self._by_kind = kubernetes, None
            self._originals = self._rendered | self._originals

    @property
    def config(self) -> ClusterConfig:
        subject = self._sources[self._config_file].config if self._config_file else None
        catalog = self.inputs.catalog
        return ClusterConfig(catalog, subject) if subject else ClusterConfig(catalog)

    @property
    def packaged(self) -> PackagedConfig:
        if (found := self.cluster.packaged) is None:
            return PackagedConfig()

        def root(address: Address, kind: str) -> Field:
            return self.field_at(Spot(address, kind, ()))

        nodes = [
            NodeConfig([root(each, NODE_CONFIG) for each in node.layers], role=node.role)
            for node in found.nodes
        ]
        holders, pins = (
            (found.declaration.holders, found.declaration.pins) if found.declaration else ((), ())
        )
        cluster = next(
            (root(e.address, e.kind).subject for e in holders if e.kind == "Cluster"), None
        )
        plans = [each for each in holders if each.kind == "Plan"]
        config = PackagedConfig(nodes, cluster, plans, pins, has_etcd_node=self._has_etcd_node)
        config = replace(config, holder=next(iter(holders), None))
        if not nodes and (built := self.built_cluster):
            return replace(config, nodes=built.nodes, parts=built.parts, built=built.results)
        return config

    @cached_property
    def _has_etcd_node(self) -> bool:
        saved = (each["metadata"] for _, each in subjects_of(self.repository.manifests, "Node"))
        return any(map(has_etcd_role, saved)) or any(
            e.has_etcd_role for e in self.inputs.live.nodes
        )

    @property
    def built_cluster(self) -> BuiltCluster | None:
        declared = self.cluster.packaged.declaration if self.cluster.packaged else None
        holder = (
            next((e for e in declared.holders if e.kind == "Cluster"), None) if declared else None
        )
        if holder is None:
            return None
        first = self._original(holder.address.file).subject_at(holder.address) or holder
        base = self.field_at(Spot.of(holder.root)).subject
        return BuiltCluster.of(base, self.builds, tops_of(holder, first, self.first_builds))

    @property
    def subjects(self) -> dict[str, list[Subject]]:
        """By kind."""
        if self._by_kind is None:
            subjects = chain.from_iterable(self.subjects_by_file)
            self._by_kind = grouped((each.kind, each) for each in subjects)
        return self._by_kind

    @property
    def subjects_by_file(self) -> list[Sequence[Subject]]:
        sources = chain(map(self._sources.__getitem__, self.files), self._rendered.values())
        values = [self.field_at(each).subject for each in self._values]
        return [*map(self._planned.subjects_in, sources), values, self._live]

    @property
    def builds(self) -> Builds:
        if self._builds is None:
            sources, checkout = self._sources | self._stand_ins, self.repository.checkout
            self._builds = self._last_builds = Builds(sources, checkout, earlier=self._last_builds)
        return self._builds

    def source(self, file: str) -> Source:
        return self._sources.get(file) or self._original(file)

    def _original(self, file: str) -> Source:
        return self._rendered.get(file) or self._originals.get(file) or self._stand_ins[file]

    def files_of(self, address: Address) -> set[str]:
        """Those in which a subject is written."""
        derived = self.source(address.file).derived.get(address)
        return derived.files if derived else {address.file}

    def is_partial(self, subject: Subject) -> bool:
        return bool(subject.address.file) and self.source(subject.address.file).is_partial

    def is_in_chart(self, file: str) -> bool:
        return chart_around(self.charts.root / file) is not None

    def field_at(self, spot: Spot) -> Field:
        file = spot.address.file
        source = self._sources.get(file) or self._originals.get(file) or self._stand_ins[file]
        subject = source.subject_at(spot.address)
        if subject is None or spot.kind == FIXED_VALUE:
            subject = Subject(spot.address, FIXED_VALUE, None)
        return spot.within(subject)

    def location_at(self, spot: Spot) -> Location:
        return self.location_of(self.field_at(spot))

    def location_of_addon(self, installed: InstalledAddon) -> Location:
        return self.location_at(installed.pins[0].spot) if installed.pins else NOWHERE

    def is_applied_by_rke(self, file: str) -> bool:
        return file in self._applied_by_rke

    def location_of(self, field: Field) -> Location:
        """In the file as the user has it, whatever earlier steps would have done to it."""
        subject, address = field.subject, field.subject.address
        if not address.file:
            return Location()
        source = self._original(address.file)
        name, label = self._keys_in(source).get(address), subject.label
        if origin := source.origin(address, field.path):
            # By its origin, since one line can reach the configs of many nodes.
            key, place = f"{dotted(origin.path)} {field}", source.place(address, field.path)
            return Location(*place, label, subject.namespace, key)
        if name is None and not subject.is_object and source.subject_at(address):
            name = f"{address.document} {address.within}"
        line = source.line(address, field.path) if name else None  # else an earlier step creates it
        key = f"{name or label} {field}"
        return Location(address.file, line, label, subject.namespace, key)

    def _keys_in(self, source: Source) -> dict[Address, str]:
        if source not in self._keys:
            namesakes: dict[str, int] = {}
            self._keys[source] = keys = {}
            for subject in source.subjects:
                name = f"{subject.namespace}/{subject.label}"
                count = namesakes[name] = namesakes.get(name, 0) + 1
                keys[subject.address] = f"{name}#{count}"
        return self._keys[source]


def _planned_cluster(cluster: FoundCluster) -> PlannedCluster:
    declared = cluster.packaged.declaration if cluster.packaged else None
    if not declared or (own := declared.holders[0]).kind != "Cluster":
        return PlannedCluster()
    return PlannedCluster(own, {own.address, *(each.at.address for each in declared.pins)})
