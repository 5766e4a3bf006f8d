"""A document's text as a step finds it, and as some of the step's patches leave it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from difflib import SequenceMatcher
from functools import cached_property

from msgspec import Struct

from compat.grouping import grouped
from compat.records import replace
from migrations.documents.editor import EditError, edit
from migrations.documents.yaml.parse import ParseError, line_at
from planner.apply.as_component import as_if_edited
from planner.apply.edited_files import Edits, ObjectAddresses, patched
from planner.apply.plan_directory import PlanDirectory
from planner.apply.reverse import take_out
from planner.errors import UpgradePlanError
from planner.model.plan import Patch, Step, by_file
from planner.repository.source_file import Source


class Preview(Struct, frozen=True):
    file: str
    first_line: int
    before: str
    after: str
    patches: Sequence[Patch]
    is_approximate: bool = False
    """For an applied step: the old values are right, but maybe not their comments and order."""


class _FoundFile:
    """A file as one step finds it."""

    def __init__(
        self, file: str, text: str, patches: Sequence[Patch], is_approximate: bool
    ) -> None:
        self.file, self.text, self.is_approximate = file, text, is_approximate
        self.by_document = grouped((each.document, each) for each in patches)

    @cached_property
    def _source(self) -> Source:
        return Source(self.file, self.text)

    @cached_property
    def _addresses(self) -> ObjectAddresses:
        return ObjectAddresses(self._source)

    @cached_property
    def _starts(self) -> list[int]:
        return [0, *(self.text.rfind("\n", 0, e.start) + 1 for e in self._source.documents[1:])]

    def preview(self, earlier: Sequence[Patch], patches: Sequence[Patch]) -> Preview:
        text, starts, syntax = self.text, self._starts, self._source.syntax
        edits = [self._addresses.of(each) for each in (*earlier, *patches)]
        index = edits[-1].document
        if index is None:  # a new document follows the last
            index = len(starts) - 1
        elif index >= len(starts):
            raise EditError(f"there is no document {index}")
        found = text[starts[index] : starts[index + 1] if index + 1 < len(starts) else None]
        own = [each if each.document is None else replace(each, document=0) for each in edits]
        before = edit(found, own[: len(earlier)], syntax) if earlier else found
        after, line = edit(found, own, syntax), line_at(text, starts[index])
        return Preview(self.file, line, before, after, patches, self.is_approximate)


class Previews:
    """It reads files when it is first asked, so it belongs in a worker."""

    def __init__(self, directory: PlanDirectory) -> None:
        self._directory, self._marks = directory, directory.progress.steps
        self._found: dict[tuple[str, str], _FoundFile] = {}

    def of(self, step: Step, patches: Sequence[Patch]) -> Iterator[Preview]:
        """One for each document, so that the size of its file does not matter."""
        for group in by_document(patches):
            with self._reading(step, group[0].file):
                yield self._of_document(step, group)

    def line_today(self, step: Step, patches: Sequence[Patch]) -> int:
        """Where the first patch's change is, or would be, in the file on disk."""
        file, preview = patches[0].file, next(self.of(step, patches))
        old, new = (text.split("\n") for text in (preview.before, preview.after))
        pairs = enumerate(zip(old, new, strict=False))
        line = preview.first_line - 1 + next((n for n, (a, b) in pairs if a != b), 0)
        with self._reading(step, file):
            then, now = self._found_by(step, file).text, Edits(self._directory.root).text_of(file)
        matcher = SequenceMatcher(None, then.split("\n"), (now or "").split("\n"))
        spans = (each[1:] for each in matcher.get_opcodes())
        moved = (min(c + line - a, max(c, d - 1)) for a, b, c, d in spans if a <= line < b)
        return next(moved, 0) + 1

    @contextmanager
    def _reading(self, step: Step, file: str) -> Iterator[None]:
        try:
            yield
        except (EditError, ParseError) as error:
            if step.id in self._marks:
                raise _edited_since(step, file) from None
            raise UpgradePlanError(f"The plan no longer matches {file}: {error}.") from None

    def _of_document(self, step: Step, patches: Sequence[Patch]) -> Preview:
        """The step's earlier edits to the same document are taken as made."""
        first = patches[0]
        found = self._found_by(step, first.file)
        beside = found.by_document.get(first.document, [])
        if first in beside:
            return found.preview(beside[: beside.index(first)], patches)
        # A rejected patch has no place among the others, so it goes where it first fits.
        for count in range(len(beside)):
            try:
                return found.preview(beside[:count], patches)
            except EditError:
                continue
        return found.preview(beside, patches)

    @cached_property
    def _history(self) -> dict[str, list[Step]]:
        """By file, the steps that edit it, each with only its patches to that file."""
        return grouped(
            (file, replace(step, patches=tuple(own)))
            for step in self._directory.plan.steps
            for file, own in by_file(step.patches).items()
        )

    @cached_property
    def _overlaid(self) -> Edits:
        try:
            return as_if_edited(self._directory)
        except UpgradePlanError:  # each diff that this bears on will say that it does not fit
            return Edits(self._directory.root)

    def _found_by(self, step: Step, file: str) -> _FoundFile:
        if (step.id, file) not in self._found:
            steps = self._history.get(file, [])
            own = next((each.patches for each in steps if each.id == step.id), ())
            ahead = [e for e in steps if e.number < step.number and e.id not in self._marks]
            if step.id in self._marks:
                text, is_approximate = self._without(step, file)
            elif ahead:
                text = patched(file, self._found_by(ahead[-1], file).text, ahead[-1].patches)
                is_approximate = False
            else:
                text, is_approximate = self._today(file).text_of(file) or "", False
            self._found[step.id, file] = _FoundFile(file, text, own, is_approximate)
        return self._found[step.id, file]

    def _today(self, file: str) -> Edits:
        edits = Edits(self._directory.root)
        if file in self._overlaid.after:
            edits.after[file] = self._overlaid.after[file]
        return edits

    def _without(self, step: Step, file: str) -> tuple[str, bool]:
        """An applied step, and those after it, are taken out in memory as `undo` would."""
        edits, approximate = self._today(file), list[str]()
        for each in reversed(self._history.get(file, [])):
            if each.number >= step.number and each.id in self._marks:
                try:
                    approximate += take_out(each, edits)
                except UpgradePlanError:
                    raise _edited_since(step, file) from None
        return edits.text_of(file) or "", bool(approximate)


def by_document(patches: Sequence[Patch]) -> list[list[Patch]]:
    return list(grouped(((patch.file, patch.document), patch) for patch in patches).values())


def _edited_since(step: Step, file: str) -> UpgradePlanError:
    return UpgradePlanError(
        f"{file} has been edited since step {step.number} was applied. Use git to see that diff."
    )
