"""The repository's files in memory, as the steps so far would leave them."""

import posixpath
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from functools import cached_property
from itertools import chain
from pathlib import Path

from compat.catalog import Catalog
from compat.graph import Stop
from compat.records import replace
from compat.versions import Version
from migrations.chart_pin import ChartPin, Written
from migrations.deployed import Deployed
from migrations.documents.editor import Edit, EditError, edit
from migrations.documents.values import Json, Operation
from migrations.documents.yaml.parse import ParseError
from migrations.rke1.config import ClusterConfig
from migrations.rule import Context, Fix
from migrations.spots import Spot
from migrations.subjects import FIXED_VALUE, PLAIN_DOCUMENT, Address, Field, Subject
from planner.charts.render import Renderer
from planner.cluster.current_version import Start
from planner.cluster.shared_files import OtherCluster
from planner.files.read import text_or_nothing
from planner.model.findings import Location
from planner.model.plan import Unassessed
from planner.repository.chart_pins import Pins, read_pins
from planner.repository.deployers import KINDS
from planner.repository.kustomize.builds import Builds
from planner.repository.local_charts import chart_around
from planner.repository.reader import Repository
from planner.repository.source_file import Source
from planner.repository.templates import is_named_as_kustomization
from planner.schedule.automated_lines import automated, is_marked
from planner.schedule.leftovers.text import may_be_deployed
from planner.schedule.overlays.compare_builds import BY_HAND, Redo, TangledError
from planner.schedule.overlays.update import followed


def creation(value: Json) -> list[Operation]:
    return [{"op": "add", "path": "", "value": value}]


class Workspace:
    def __init__(
        self,
        repository: Repository,
        catalog: Catalog,
        root: Path,
        sharers: Sequence[OtherCluster] = (),
        live: Sequence[Subject] = (),
    ) -> None:
        own = [*([repository.config] if repository.config else []), *repository.manifests]
        others = [*repository.bystanders, *(each for other in sharers for each in other.sources)]
        self._catalog, self._sharers, self._live = catalog, sharers, live
        self._config_file = repository.config.file if repository.config else None
        self._applied_by_rke = {self._config_file, *repository.included}
        by_file = {source.file: source for source in own}
        self.files = list(by_file)
        """The other files only change where a kustomization ties them to one of these."""
        self.asked_for = set(by_file)
        self._originals = by_file | {each.file: each for each in others if each.file not in by_file}
        self._sources = dict(self._originals)
        self._repository = repository
        # What a template shows of a kustomization is less than all that it may build on.
        self._stand_ins = {
            each.file: each
            for each in repository.stand_ins
            if each.file not in self._sources or is_named_as_kustomization(each.file)
        }
        self._rendered: dict[str, Source] = {}
        self._automated = {file for file, each in self._sources.items() if is_marked(each.text)}
        self._texts: dict[str, str] = {}
        self._rendered_for: Version | None = None
        self._by_kind: dict[str, list[Subject]] | None = None
        self._builds: Builds | None = None
        self._context: tuple[Context, Context] | None = None
        self._keys: dict[Source, dict[Address, str]] = {}
        self.first_builds = self.builds
        """That of the files as the user has them."""
        self._pins = read_pins(self.builds, self.asked_for)
        self._values = list(dict.fromkeys(self._documents_of_values()))
        self.values_files = {each.address.file for each in self._values}
        uses = [each for each in self._pins.charts if each.declared.address.file in self._sources]
        charts = list(repository.charts.values())
        self.charts = Renderer(root, catalog, charts, uses, self.builds.files, self.location_at)

    def _documents_of_values(self) -> Iterator[Spot]:
        """Those that are no objects, so that the rules would not see them otherwise."""
        for layer in (each for pin in self._pins.charts for each in pin.values):
            if layer.at.kind == PLAIN_DOCUMENT and layer.at.address.file in self.asked_for:
                whole = Spot(layer.at.address, PLAIN_DOCUMENT, ())
                # A list is a JSON patch, which the rules see in the object that it patches.
                yield from [whole] * isinstance(self.field_at(whole).value, dict)

    @cached_property
    def _all_pins(self) -> Pins:
        """As the files stand before any step, with those that local charts render."""
        rendered = {
            f: each for f, each in self._rendered.items() if not each.kinds.isdisjoint(KINDS)
        }
        if not rendered:
            return self._pins
        builds = Builds({**self.first_builds.sources, **rendered}, self._repository.checkout)
        return read_pins(builds, self.asked_for | rendered.keys())

    @property
    def chart_pins(self) -> Sequence[ChartPin]:
        return self._all_pins.charts

    @property
    def git_pins(self) -> Sequence[tuple[str, Written]]:
        return self._all_pins.git

    def has_chart(self, directory: str) -> bool:
        """Whether a local chart is among the files that were asked for."""
        return posixpath.normpath(f"{directory}/Chart.yaml") in self.asked_for

    def unreadable_with(self, words: Collection[str]) -> Iterator[Unassessed]:
        """The files that could not be parsed, and that mention one of the words."""
        repository = self._repository
        for each in repository.unassessed:
            if each.file and each.code == "unreadable-file":
                text = each.file + text_or_nothing(repository.checkout.root / each.file)
                yield from [each] * any(word in text for word in words)

    def texts(self) -> Iterator[tuple[str, str, Source | None]]:
        """Each file that was asked for and could be deployed, as the user has it."""
        for file in self.files:
            if not (source := self._originals[file]).is_partial:
                yield file, source.text, source
        for file in sorted(self._repository.texts):
            if text := self._text_of(file):
                yield file, text, None

    def texts_now(self) -> Iterator[tuple[str, str, str]]:
        """Those of the whole repository, as the steps so far leave each and as the user has it."""
        whole = {f: each for f, each in self._sources.items() if not each.is_partial}
        for file, source in whole.items():
            yield file, source.text, self._originals[file].text
        for file in sorted(
            {*self._repository.texts, *self._repository.texts_elsewhere} - whole.keys()
        ):
            if text := self._text_of(file):
                yield file, text, text

    def _text_of(self, file: str) -> str:
        if file not in self._texts:
            path = self._repository.checkout.root / file
            self._texts[file] = text_or_nothing(path) if may_be_deployed(file) else ""
        return self._texts[file]

    def render_for(self, kubernetes: Version) -> None:
        """From here on, the local charts' objects are those that they have on this version."""
        if self.charts.charts and kubernetes != self._rendered_for:
            self._rendered = {source.file: source for source in self.charts.sources_at(kubernetes)}
            self._rendered_for, self._by_kind = kubernetes, None
            self._originals = self._rendered | self._originals

    @property
    def config(self) -> ClusterConfig:
        subject = self._sources[self._config_file].config if self._config_file else None
        return ClusterConfig(self._catalog, subject) if subject else ClusterConfig(self._catalog)

    @property
    def subjects(self) -> dict[str, list[Subject]]:
        """By kind."""
        if self._by_kind is None:
            by_kind = defaultdict(list)
            for subject in chain.from_iterable(self.subjects_by_file):
                by_kind[subject.kind].append(subject)
            self._by_kind = dict(by_kind)
        return self._by_kind

    @property
    def subjects_by_file(self) -> list[Sequence[Subject]]:
        sources = chain(map(self._sources.__getitem__, self.files), self._rendered.values())
        values = [self.field_at(each).subject for each in self._values]
        return [*[source.subjects for source in sources], values, self._live]

    @property
    def builds(self) -> Builds:
        self._builds = self._builds or Builds(
            self._sources | self._stand_ins, self._repository.checkout
        )
        return self._builds

    def context_of(
        self,
        start: Start,
        before: Stop,
        after: Stop,
        addons: Sequence[Deployed],
        *,
        stays: bool = False,
    ) -> Context:
        self.render_for(after.kubernetes)
        files = (self.config, self.subjects, self.builds)
        return Context(
            self._catalog,
            start.distribution.name,
            start.upgrader.name,
            before,
            after,
            *files,
            stays,
            addons,
            self.is_partial,
            self.field_at,
            KINDS,
        )

    def context(self, move: Context) -> Context:
        """The move's context, with the files as they now stand."""
        if not (
            self._context
            and self._context[0] is move
            and self._context[1].subjects is self.subjects
        ):
            now = replace(move, cluster=self.config, subjects=self.subjects, overlays=self.builds)
            self._context = move, now
        return self._context[1]

    def fitted(
        self,
        fix: Fix,
        redo: Redo = lambda _: None,
        *,
        converts: bool = False,
        is_traced: bool = False,
    ) -> Fix | str:
        """The fix with all that has to change along with it, or why the repository rules it out."""
        for draft in fix.drafts:
            if draft.subject.kind == FIXED_VALUE:
                return "It is not written as plain YAML values, so change it by hand."
            for field in draft.misshapen:
                return f"First repair {field}, which is not of the type that belongs there."
        if fix.creates and fix.beside and fix.beside.address.file.lower().endswith(".json"):
            return "It needs new objects, and a JSON file has no room for them. Add them by hand."
        try:
            fix = fix if is_traced else followed(fix, self.builds, redo, converts=converts)
        except TangledError as error:
            return str(error)
        for subject in fix.subjects:
            if lock := self.source(subject.address.file).lock:
                return lock
            if subject.kind == FIXED_VALUE:
                return (
                    f"A patch inside a patch in {subject.address.file} has to change too. {BY_HAND}"
                )
        for sharer in self._sharers:
            if objection := sharer.objection_to(fix):
                return objection
        for draft in fix.drafts if self._automated else ():
            if (file := draft.subject.address.file) in self._automated:
                fix = replace(fix, remarks=[*fix.remarks, *automated(draft, self.source(file))])
        return fix

    def source(self, file: str) -> Source:
        return self._sources.get(file) or self._original(file)

    def _original(self, file: str) -> Source:
        return self._rendered.get(file) or self._originals.get(file) or self._stand_ins[file]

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

    def is_applied_by_rke(self, file: str) -> bool:
        return file in self._applied_by_rke

    def location_of(self, field: Field) -> Location:
        """In the file as the user has it, whatever earlier steps would have done to it."""
        subject, address = field.subject, field.subject.address
        if not address.file:
            return Location()
        source = self._original(address.file)
        name, label = self._keys_in(source).get(address), subject.label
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

    def apply(self, fixes: Sequence[Fix]) -> list[EditError | None]:
        """Make each fix that can be made. No two may change the same subject."""
        try:
            self._apply_together(fixes)
        except (EditError, ParseError) as error:
            if len(fixes) == 1:
                return [error if isinstance(error, EditError) else EditError(str(error))]
            half = len(fixes) // 2
            return self.apply(fixes[:half]) + self.apply(fixes[half:])
        return [None] * len(fixes)

    def _apply_together(self, fixes: Sequence[Fix]) -> None:
        edits: dict[str, list[Edit]] = defaultdict(list)
        for fix in fixes:
            for draft in fix.drafts:
                at = draft.subject.address
                edits[at.file].append(Edit(at.document, draft.operations, within=at.within))
            for value in fix.creates:
                assert fix.beside
                at = fix.beside.address
                document, within = (
                    (at.document, (at.within[0], None)) if at.within else (None, None)
                )
                edits[at.file].append(Edit(document, creation(value), "create", within))
        texts = {file: edit(self._sources[file].text, each) for file, each in edits.items()}
        for file, text in texts.items():
            self._sources[file] = Source(file, text, self._sources[file].config_at)
            self._by_kind = self._builds = None
