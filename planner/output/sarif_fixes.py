"""A finding's patches as a SARIF fix: the pieces of text to replace, and what with."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from migrations.addresses import without_secret_addresses
from migrations.documents.editor import Edit, EditError, edit
from migrations.documents.values import Json
from migrations.documents.yaml.parse import ParseError
from planner.files.read import read_bytes
from planner.model.plan import Patch, by_file
from planner.output.mask_secrets import secret_spans
from planner.output.wording import printable

MOST_CHARACTERS = 4_000_000
"""Of files to edit, in all. Each fix edits its files anew, so one large file could take hours."""
_MOST_PIECES = 2000
_SHORTEST_SECRET = 4
_LINE = re.compile(r"[^\n]*\n|[^\n]+")
_WORD = re.compile(r"\r\n|[ \t]+|[^\s,{}\[\]]+|.", re.DOTALL)


class _Replacement(NamedTuple):
    start: int
    end: int
    new_start: int
    new_end: int


class SarifFixes:
    def __init__(self, root: Path, uri_of: Callable[[str], str]) -> None:
        self._root, self._uri_of, self._room = root, uri_of, MOST_CHARACTERS
        self._original = lru_cache(maxsize=8)(self._read)  # findings come file by file

    @property
    def is_cut_short(self) -> bool:
        return self._room < 0

    def of(self, patches: Sequence[Patch]) -> Json:
        """None unless every one of them can be given, since they only work together."""
        changes = []
        for file, own in by_file(patches).items():
            try:
                replacements = None if self.is_cut_short else self._replacements(file, own)
            except (OSError, UnicodeDecodeError, EditError, ParseError):
                return None
            if not replacements:
                return None
            location = {"uri": self._uri_of(file)}
            changes.append({"artifactLocation": location, "replacements": replacements})
        words = printable(without_secret_addresses(patches[0].summary)).replace("](", "] (")
        return {"description": {"text": words}, "artifactChanges": changes}

    def _read(self, file: str) -> tuple[str, set[str]]:
        """Its text, and the secrets in that."""
        text = read_bytes(self._root / file).decode("utf-8-sig")
        lines = (line for start, end in secret_spans(text) for line in text[start:end].split("\n"))
        words = (each.strip().strip("\"'") for each in lines)
        return text, {each for each in words if len(each) >= _SHORTEST_SECRET}

    def _replacements(self, file: str, patches: Sequence[Patch]) -> list[Json] | None:
        old, secrets = self._original(file)
        self._room -= len(old)
        new = edit(old, list(map(_as_edit, patches)), patches[0].syntax)
        found, hidden = list(_differences(old, new)), secret_spans(new)
        for each in found:
            inserted = new[each.new_start : each.new_end]
            parts = (new[max(a, each.new_start) : min(b, each.new_end)] for a, b in hidden)
            if any(map(str.strip, parts)) or any(secret in inserted for secret in secrets):
                return None
        starts = [0, *(match.end() for match in re.finditer("\n", old))]
        # From the end, so that no replacement shifts the place of the next.
        return [
            {
                "deletedRegion": _region(starts, each.start, each.end),
                "insertedContent": {"text": new[each.new_start : each.new_end]},
            }
            for each in reversed(found)
        ]


def _as_edit(patch: Patch) -> Edit:
    within = (patch.within.pointer, patch.within.document) if patch.within else None
    return Edit(patch.document, patch.operations, patch.action, within)


def _differences(old: str, new: str) -> Iterator[_Replacement]:
    """Word by word, so that a value which only gets a new key or a new indent is not repeated."""
    for lines in _differing(_LINE.findall(old), _LINE.findall(new)):
        before, after = old[lines.start : lines.end], new[lines.new_start : lines.new_end]
        for each in _differing(_WORD.findall(before), _WORD.findall(after)):
            yield _Replacement(
                *(lines.start + at for at in each[:2]), *(lines.new_start + at for at in each[2:])
            )


def _differing(old: list[str], new: list[str]) -> Iterator[_Replacement]:
    """As offsets into the joined pieces."""
    first = _shared(old, new)
    last = _shared(old[first:][::-1], new[first:][::-1])
    before, after = old[first : len(old) - last], new[first : len(new) - last]
    blocks = [(0, len(before), 0, len(after))] if before or after else []
    if len(before) + len(after) <= _MOST_PIECES:
        matcher = SequenceMatcher(None, before, after, autojunk=False)
        blocks = [(a, b, c, d) for tag, a, b, c, d in matcher.get_opcodes() if tag != "equal"]
    ours, theirs = (list(accumulate(map(len, each), initial=0))[first:] for each in (old, new))
    return (_Replacement(ours[a], ours[b], theirs[c], theirs[d]) for a, b, c, d in blocks)


def _shared(old: list[str], new: list[str]) -> int:
    """How many pieces both start with."""
    differing = (n for n, pair in enumerate(zip(old, new, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(old), len(new)))


def _region(line_starts: Sequence[int], start: int, end: int) -> Json:
    first, last = bisect_right(line_starts, start), bisect_right(line_starts, end)
    return {
        "startLine": first,
        "startColumn": start - line_starts[first - 1] + 1,
        "endLine": last,
        "endColumn": end - line_starts[last - 1] + 1,
    }
