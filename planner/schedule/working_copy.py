"""The files in memory, as the steps so far would leave them."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from compat.graph import Stop
from compat.records import replace
from migrations.chart_pin import ChartPin
from migrations.deployed import Deployed
from migrations.derived.traced import UnwritableError
from migrations.documents.editor import Edit, EditError, written
from migrations.documents.values import Json, Operation, pointer
from migrations.documents.yaml.parse import ParseError
from migrations.rule import Context, Fix
from migrations.subjects import CLUSTER_CONFIG, FIXED_VALUE, NODE_CONFIG, Address, Subject
from migrations.wording import listed
from planner.charts.proof import RenameProofs
from planner.cluster.current_version import Start
from planner.cluster.view import ClusterView
from planner.repository.chart_pins import read_pins
from planner.repository.deployers import KINDS
from planner.repository.derivers import with_derived
from planner.repository.files import is_below
from planner.repository.kustomize.builds import Builds
from planner.repository.source_file import Source
from planner.schedule.automated_lines import automated, is_marked
from planner.schedule.derived_fixes import require_as_meant, with_replacements, written_back
from planner.schedule.overlays.compare_builds import BY_HAND, Redo, TangledError
from planner.schedule.overlays.update import followed


def creation(value: Json) -> list[Operation]:
    return [{"op": "add", "path": "", "value": value}]


class WorkingCopy(ClusterView):
    def __init__(self, view: ClusterView) -> None:
        vars(self).update(vars(view), _sources=dict(view._sources))
        self._automated = {file for file, each in self._sources.items() if is_marked(each.text)}
        self._context: tuple[Context, Context] | None = None
        self._deleted: frozenset[Address] = getattr(view, "_deleted", frozenset())
        self._pins_now: tuple[Builds, Sequence[ChartPin]] | None = None

    def pins_now(self) -> Sequence[ChartPin]:
        """With the releases that the steps so far have added, and without those that are gone."""
        if not (self._pins_now and self._pins_now[0] is self.builds):
            planned, config = self._planned, self.packaged
            if planned.cluster and config.cluster:  # it is told from the others by its value
                value = (config.built[0] if config.built else config.cluster).value
                planned = replace(
                    planned, cluster=Subject(planned.cluster.address, "Cluster", value)
                )
            pins = read_pins(self.builds, self.asked_for, planned)
            self._pins_now = self.builds, pins.charts
        return self._pins_now[1]

    def document_of(self, address: Address) -> int:
        """Its number in the real file. Here a deleted document leaves a stub, so no spot moves."""
        own = (each for each in self._deleted if each.file == address.file)
        return address.document - sum(each.document < address.document for each in own)

    def context_of(
        self,
        start: Start,
        before: Stop,
        after: Stop,
        addons: Sequence[Deployed],
        *,
        stays: bool = False,
    ) -> Context:
        """From here on, the local charts' objects are those that they have at `after`."""
        self._render_for(after.kubernetes)
        files = (self.config, self.subjects, self.builds)
        return Context(
            self.inputs.catalog,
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
            self.packaged,
            lambda: self.pins.charts,
            RenameProofs(self.store, self.helm, after.kubernetes),
        )

    def context(self, move: Context) -> Context:
        """The move's context, with the files as they now stand."""
        if not (
            self._context
            and self._context[0] is move
            and self._context[1].subjects is self.subjects
        ):
            now = replace(move, cluster=self.config, subjects=self.subjects, overlays=self.builds)
            now = replace(now, packaged=self.packaged)
            self._context = move, now
        return self._context[1]

    def fitted(
        self,
        fix: Fix,
        redo: Redo = lambda _: None,
        *,
        converts: bool = False,
        addons: Sequence[Deployed] = (),
    ) -> Fix | str:
        """The fix with all that has to change along with it, or why the repository rules it out.

        `addons` are those whose release decides whether it works.
        """
        is_own = all(map(self._is_own_config, fix.subjects))
        try:
            if self.repository.derivers:
                fix = with_replacements(fix, self.repository.appliers)
                fix = written_back(fix, self.source, self.field_at)
        except UnwritableError as error:
            return str(error)
        for draft in fix.drafts:
            if draft.subject.kind == FIXED_VALUE:
                return "The value is not written as plain YAML, so change it by hand."
            for field in draft.misshapen:
                return f"First repair {field}, whose value has the wrong type."
        for file in fix.new_files:
            is_read = any(is_below(file, path) for path in self.inputs.request.paths)
            if not is_read or file in self._sources or self.builds.files.exists(file):
                return (
                    f"It needs the new file {file}, which exists or lies outside the plan's paths."
                )
        if fix.creates and fix.beside and fix.beside.address.file.lower().endswith(".json"):
            return "The fix needs new objects, and this is a JSON file. Add them by hand."
        try:
            fix = fix if fix.is_traced else followed(fix, self.builds, redo, converts=converts)
        except TangledError as error:
            return str(error)
        for subject in fix.subjects:
            if lock := self.source(subject.address.file).lock:
                return lock
            if subject.kind == FIXED_VALUE:
                return f"A nested patch in {subject.address.file} has to change too. {BY_HAND}"
        if self.cluster.packaged and not fix.is_traced and (sharing := self._sharing(fix)):
            return (
                f"Other clusters are built from this file too ({listed(sharing, most=3)}), and are "
                "not upgraded with this one. Make the change in this cluster's overlay."
            )
        if not is_own and (objection := self.cluster.shared.objection_to(fix, addons)):
            return objection
        for draft in fix.drafts if self._automated else ():
            if (file := draft.subject.address.file) in self._automated:
                fix = replace(fix, remarks=[*fix.remarks, *automated(draft, self.source(file))])
        return fix

    def _is_own_config(self, subject: Subject) -> bool:
        """It is about this cluster alone, whichever cluster its file is applied to."""
        is_derived = subject.address in self.source(subject.address.file).derived
        if subject.kind in (NODE_CONFIG, CLUSTER_CONFIG):
            return is_derived or subject.kind == CLUSTER_CONFIG
        places = {(each.file, each.document) for each in self._planned.written_in}
        return (subject.address.file, subject.address.document) in places

    def _sharing(self, fix: Fix) -> list[str]:
        clusters = [each.address for each in fix.subjects if each.kind == "Cluster"]
        parts = self.packaged.parts if clusters else {}
        return sorted({file for each in clusters for file in parts.get(each, ())})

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
            for subject in fix.deletes:
                emptied = [{"op": "remove", "path": pointer((key,))} for key in subject.value]
                stub = {"op": "add", "path": "/deleted document", "value": True}
                edits[subject.address.file].append(Edit(subject.address.document, [stub, *emptied]))
        texts = {file: self._sources[file].edited(each) for file, each in edits.items()}
        self.put(texts, fixes)
        for fix in fixes:
            self._deleted |= {each.address for each in fix.deletes}
            for file, values in fix.new_files.items():
                self._add_file(Source(file, "---\n".join(map(written, values))))

    def _add_file(self, source: Source) -> None:
        file = source.file
        self.files, self.asked_for = [*self.files, file], {*self.asked_for, file}
        self._originals = self._originals | {file: Source(file, "")}
        self._sources[file] = source
        self._by_kind = self._builds = self._last_builds = None

    @property
    def every_file(self) -> Collection[str]:
        return self._sources.keys()

    def take(self, source: Source) -> None:
        """A file as another cluster's step has left it."""
        if self.repository.derivers or source.lock != self._sources[source.file].lock:
            self.put({source.file: source.text})
        else:
            self._sources[source.file] = source
            self._by_kind = self._builds = None

    def put(self, texts: Mapping[str, str], fixes: Sequence[Fix] = ()) -> None:
        """New texts for some files. Those that it has not read are passed over."""
        read = filter(self._sources.__contains__, texts)
        new = {file: Source(file, texts[file], self._sources[file].config_at) for file in read}
        for file, each in new.items():
            each.lock = self._sources[file].lock
        derivers = self.repository.derivers
        if any(file in each.files for each in derivers for file in new):
            declaring = with_derived(derivers, self._sources | new)
            if fixes:
                require_as_meant(fixes, self._sources, declaring)
            new |= declaring
        if new:
            self._sources |= new
            self._by_kind = self._builds = None
