"""The masked diffs of a report, as many as a browser and a reader can take."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from difflib import SequenceMatcher
from itertools import chain, zip_longest
from pathlib import Path
from typing import Protocol

from msgspec import Struct

from compat.grouping import grouped
from planner.errors import UpgradePlanError
from planner.model.plan import Patch, Step
from planner.output.changed_words import changed_words, lines_of
from planner.output.mask_documents import masked_document
from planner.output.mask_secrets import MASK

MOST_DOCUMENTS = 600
MOST_LINES = 20_000
MOST_CHARACTERS = 5_000_000
"""Of files to edit, in all. A diff needs its file as each earlier step leaves it."""
_MOST_LINES_OF_ONE = 400
_MOST_EARLIER_STEPS = 100
_LONGEST_LINE = 1000
_CONTEXT = 3


class DocumentTexts(Protocol):
    @property
    def first_line(self) -> int: ...
    @property
    def before(self) -> str: ...
    @property
    def after(self) -> str: ...


class TextSource(Protocol):
    """It takes the editing of `apply`, which lies above the output, so the caller passes one in."""

    def of(self, step: Step, patches: Sequence[Patch]) -> Iterable[DocumentTexts]: ...


class DiffLine(Struct, frozen=True):
    kind: str
    """`same`, `old`, `new`, or `gap` for lines that are left out."""
    old: int | None = None
    new: int | None = None
    pieces: Sequence[tuple[str, bool]] = ()
    """Its text, and of each piece whether that is a changed word."""


class DocumentDiff(Struct, frozen=True):
    patches: Sequence[Patch]
    lines: Sequence[DiffLine] = ()
    problem: str = ""
    left_out: int = 0
    """The number of further lines."""


Document = tuple[Step, Sequence[Patch]]
"""The patches of one step to one document."""


def documents_of(steps: Iterable[Step]) -> list[Document]:
    keyed = (((s.number, p.file, p.document), (s, p)) for s in steps for p in s.patches)
    return [(own[0][0], [patch for _, patch in own]) for own in grouped(keyed).values()]


def fair_share(counts: Sequence[int]) -> int:
    """The most documents that one step may show, so that a large step leaves some for the rest."""
    room = MOST_DOCUMENTS
    for done, count in enumerate(sorted(counts)):
        share = room // (len(counts) - done)
        if count > share:
            return max(1, share)
        room -= count
    return MOST_DOCUMENTS


class ReportDiffs:
    def __init__(self, source: TextSource | None, root: Path, steps: Sequence[Step]) -> None:
        """`steps` build on each other, and are not yet in the files."""
        self._source, self._root = source, root
        self._steps = grouped((file, step.number) for step in steps for file in step.files)
        self._edited: dict[str, int] = {}
        self._characters, self._lines, self._documents = MOST_CHARACTERS, MOST_LINES, MOST_DOCUMENTS

    def of(self, documents: Sequence[Document], most: int) -> list[DocumentDiff]:
        """Where not all fit, each kind of change gets a diff before any gets a second."""
        kinds = grouped((tuple(p.rule for p in own), n) for n, (_, own) in enumerate(documents))
        in_turn = [n for n in chain.from_iterable(zip_longest(*kinds.values())) if n is not None]
        found = {n: diff for n in in_turn[:most] if (diff := self._diff(*documents[n]))}
        return [found[n] for n in sorted(found)]

    def _diff(self, step: Step, patches: Sequence[Patch]) -> DocumentDiff | None:
        if not (self._source and self._take_room(step, patches[0].file)):
            return None
        try:
            (texts,) = self._source.of(step, patches)
        except UpgradePlanError as error:
            return DocumentDiff(patches, problem=str(error))
        lines = list(_lines(texts, *masked_document(patches, texts.before, texts.after)))
        self._lines -= len(shown := lines[:_MOST_LINES_OF_ONE])
        return DocumentDiff(patches, shown, left_out=len(lines) - len(shown))

    def _take_room(self, step: Step, file: str) -> bool:
        """By sizes and not by time, so that the same input gives the same page."""
        reached = max(1, sum(number <= step.number for number in self._steps.get(file, ())))
        edits, size = max(0, reached - self._edited.get(file, 0)), 0
        with suppress(OSError, ValueError):
            size = (self._root / file).stat().st_size
        is_full = self._lines <= 0 or self._documents <= 0
        if is_full or edits > _MOST_EARLIER_STEPS or edits * size > self._characters:
            return False
        self._characters -= edits * size
        self._documents -= 1
        self._edited[file] = self._edited.get(file, 0) + edits
        return True


def _lines(texts: DocumentTexts, masked_before: str, masked_after: str) -> Iterator[DiffLine]:
    """The real lines are compared, and the masked ones shown."""
    old, new, first = lines_of(masked_before), lines_of(masked_after), texts.first_line
    matcher = SequenceMatcher(None, lines_of(texts.before), lines_of(texts.after))
    for number, group in enumerate(matcher.get_grouped_opcodes(_CONTEXT)):
        yield from [DiffLine("gap")] * bool(number)
        for tag, a, b, c, d in group:
            if tag == "equal":
                for i, j in zip(range(a, b), range(c, d), strict=True):
                    both = max(old[i], new[j], key=lambda each: each.count(MASK))
                    yield DiffLine("same", first + i, first + j, _pieces(both))
                continue
            is_paired = b - a == d - c
            for i in range(a, b):
                other = new[c + i - a] if is_paired else None
                yield DiffLine("old", first + i, None, _pieces(old[i], other))
            for j in range(c, d):
                other = old[a + j - c] if is_paired else None
                yield DiffLine("new", None, first + j, _pieces(new[j], other))


def _pieces(line: str, other: str | None = None) -> list[tuple[str, bool]]:
    if len(line) > _LONGEST_LINE:
        return [
            (f"{line[:_LONGEST_LINE]} … and {len(line) - _LONGEST_LINE} more characters", False)
        ]
    if other is None or len(other) > _LONGEST_LINE:
        return [(line, False)]
    return changed_words(line, other)
