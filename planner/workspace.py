"""The repository's files in memory, as the steps so far would leave them."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain
from pathlib import Path

from compat.catalog import Catalog
from compat.graph import Distribution, Stop
from compat.records import replace
from compat.versions import Version
from migrations.cluster import ClusterConfig
from migrations.deployed import Deployed, Spot
from migrations.documents.editor import Edit, EditError, edit
from migrations.documents.parse import ParseError
from migrations.documents.values import Json, Operation
from migrations.fields import Field
from migrations.rule import Context, Fix
from migrations.subjects import Address, Subject
from planner.inventory.helm import Renderer, chart_around
from planner.inventory.reader import Inventory
from planner.inventory.source import Source
from planner.kustomize.follow import followed
from planner.kustomize.tree import Tree
from planner.kustomize.walk import Redo, TangledError
from planner.ledger import Place
from planner.sharing import Sharer


def creation(value: Json) -> list[Operation]:
    return [{"op": "add", "path": "", "value": value}]


class Workspace:
    def __init__(
        self,
        inventory: Inventory,
        catalog: Catalog,
        root: Path,
        sharers: Sequence[Sharer] = (),
        live: Sequence[Subject] = (),
    ) -> None:
        own = [*([inventory.config] if inventory.config else []), *inventory.manifests]
        others = [*inventory.bystanders, *(each for other in sharers for each in other.sources)]
        self._catalog, self._sharers, self._live = catalog, sharers, live
        self._config_file = inventory.config.file if inventory.config else None
        self._applied_by_rke = {self._config_file, *inventory.included}
        by_file = {source.file: source for source in own}
        self.files = list(by_file)
        """The other files only change where a kustomization ties them to one of these."""
        self._originals = by_file | {each.file: each for each in others if each.file not in by_file}
        self._sources = dict(self._originals)
        self._rendered: dict[str, Source] = {}
        self._rendered_for: Version | None = None
        self._by_kind: dict[str, list[Subject]] | None = None
        self._tree: Tree | None = None
        self._context: tuple[Context, Context] | None = None
        self._keys: dict[Source, dict[Address, str]] = {}
        self.charts = Renderer(root, catalog, list(inventory.charts.values()), self.subjects)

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
        return [*[source.subjects for source in sources], self._live]

    @property
    def tree(self) -> Tree:
        self._tree = self._tree or Tree(dict(self._sources))
        return self._tree

    def context_of(
        self,
        distribution: Distribution,
        before: Stop,
        after: Stop,
        addons: Sequence[Deployed],
        *,
        stays: bool = False,
    ) -> Context:
        self.render_for(after.kubernetes)
        files = (self.config, self.subjects, self.tree)
        return Context(
            self._catalog, distribution, before, after, *files, stays, addons, self.is_partial
        )

    def context(self, move: Context) -> Context:
        """The move's context, with the files as they now stand."""
        if not (
            self._context
            and self._context[0] is move
            and self._context[1].subjects is self.subjects
        ):
            now = replace(move, cluster=self.config, subjects=self.subjects, overlays=self.tree)
            self._context = move, now
        return self._context[1]

    def fitted(self, fix: Fix, redo: Redo = lambda _: None, *, converts: bool = False) -> Fix | str:
        """The fix with all that has to change along with it, or why the repository rules it out."""
        for draft in fix.drafts:
            for field in draft.misshapen:
                return f"First repair {field}, which is not of the type that belongs there."
        if fix.creates and fix.beside and fix.beside.address.file.lower().endswith(".json"):
            return "It needs new objects, and a JSON file has no room for them. Add them by hand."
        try:
            fix = followed(fix, self.tree, redo, converts=converts)
        except TangledError as error:
            return str(error)
        for file in fix.files:
            if lock := self.source(file).lock:
                return lock
        for sharer in self._sharers:
            if objection := sharer.objection_to(fix):
                return objection
        return fix

    def source(self, file: str) -> Source:
        return self._sources.get(file) or self._rendered.get(file) or self._originals[file]

    def is_partial(self, subject: Subject) -> bool:
        return bool(subject.address.file) and self.source(subject.address.file).is_partial

    def is_in_chart(self, file: str) -> bool:
        return chart_around(self.charts.root / file) is not None

    def field_at(self, spot: Spot) -> Field:
        file = spot.address.file
        subjects = (self._sources.get(file) or self._originals[file]).subjects
        return spot.within(next(each for each in subjects if each.address == spot.address))

    def is_applied_by_rke(self, file: str) -> bool:
        return file in self._applied_by_rke

    def place_of(self, field: Field) -> Place:
        """In the file as the user has it, whatever earlier steps would have done to it."""
        subject, address = field.subject, field.subject.address
        if not address.file:
            return Place()
        source = self._rendered.get(address.file) or self._originals[address.file]
        name, label = self._keys_in(source).get(address), subject.label
        line = source.line(address, field.path) if name else None  # else an earlier step creates it
        key = f"{name or label} {field}"
        return Place(address.file, line, label, subject.namespace, key)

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
            self._by_kind = self._tree = None
