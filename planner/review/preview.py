"""A document's text as a step finds it, and as some of the step's patches leave it."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from compat.grouping import grouped
from compat.records import replace
from migrations.documents.editor import EditError, edit
from migrations.documents.encoding import decoded
from migrations.documents.yaml.parse import ParseError, line_at
from planner.apply.edited_files import located, patched
from planner.errors import UpgradePlanError
from planner.files.read import read_text
from planner.model.plan import Patch, Step
from planner.repository.source_file import Source


class Preview(Struct, frozen=True):
    file: str
    first_line: int
    before: str
    after: str


class Previews:
    def __init__(self, root: Path, steps: Sequence[Step], edited: Mapping[str, bytes] = {}) -> None:
        """`steps` are those that are not yet in the files. `edited` stands in for some files."""
        self._root, self._steps, self._edited = root, steps, edited
        self._found: dict[tuple[str, str], Source] = {}

    def of(self, step: Step, patches: Sequence[Patch]) -> Iterator[Preview]:
        """One for each document, so that the size of its file does not matter."""
        by_document = grouped(((patch.file, patch.document), patch) for patch in patches)
        for (file, _), group in by_document.items():
            try:
                yield self._of_document(step, group)
            except (EditError, ParseError) as error:
                raise UpgradePlanError(f"The plan no longer matches {file}: {error}.") from None
            except OSError as error:
                raise UpgradePlanError(f"{file} cannot be read: {error.strerror}.") from None

    def _of_document(self, step: Step, patches: Sequence[Patch]) -> Preview:
        """The step's earlier edits to the same document are taken as made."""
        first = patches[0]
        source = self._found_by(step, first.file)
        beside = [p for p in step.patches if (p.file, p.document) == (first.file, first.document)]
        if first in beside:
            return _preview(source, beside[: beside.index(first)], patches)
        # A rejected patch has no place among the others, so it goes where it first fits.
        for count in range(len(beside)):
            try:
                return _preview(source, beside[:count], patches)
            except EditError:
                continue
        return _preview(source, beside, patches)

    def _found_by(self, step: Step, file: str) -> Source:
        if (step.id, file) not in self._found:
            earlier = (each for each in reversed(self._steps) if each.number < step.number)
            if last := next((each for each in earlier if file in each.files), None):
                patches = [patch for patch in last.patches if patch.file == file]
                text = patched(file, self._found_by(last, file).text, patches)
            elif file in self._edited:
                text = decoded(self._edited[file])
            else:
                text = read_text(self._root / file) if (self._root / file).exists() else ""
            self._found[step.id, file] = Source(file, text)
        return self._found[step.id, file]


def _preview(source: Source, earlier: Sequence[Patch], patches: Sequence[Patch]) -> Preview:
    text, edits = source.text, located([*earlier, *patches], source)
    starts = [0, *(text.rfind("\n", 0, each.start) + 1 for each in source.documents[1:])]
    index = edits[-1].document
    if index is None:  # a new document follows the last
        index = len(starts) - 1
    elif index >= len(starts):
        raise EditError(f"there is no document {index}")
    found = text[starts[index] : [*starts, None][index + 1]]
    own = [each if each.document is None else replace(each, document=0) for each in edits]
    before = edit(found, own[: len(earlier)], source.syntax) if earlier else found
    return Preview(
        source.file, line_at(text, starts[index]), before, edit(found, own, source.syntax)
    )
