"""Tell what a branch brings from what its base has already.

An id will not do. It changes when a file moves, and stays when another fault takes the same place.
So a finding goes by what it says of which object, less the places and the changed versions in that.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from typing import TypeVar

from compat.grouping import grouped
from planner.model.findings import SEVERITIES
from planner.model.plan import Finding, Unassessed

T = TypeVar("T", Finding, Unassessed)
_PLACE = (
    r"(?<![\w./-])[\w./-]++(?:(?<=\.yaml)|(?<=\.yml)|(?<=\.json)|(?<=\.tpl)|(?<=\.rkestate))(?::\d+)*"
    r"|\b(?:line|column|document) \d+|\[\d+\]"
)


class Novelty:
    def __init__(self, versions: Iterable[str], is_moved: Callable[[str, str], bool]) -> None:
        """`is_moved` tells whether a file of the base can have become one of the branch."""
        bare = sorted({each.removeprefix("v") for each in versions}, key=len, reverse=True)
        changed = (rf"(?<![\w.])v?{re.escape(each)}(?![\w+-]|\.\d)" for each in bare)
        pattern = re.compile("|".join([_PLACE, *changed]))
        self._gist = cache(lambda text: pattern.sub("", text))
        self._is_moved = cache(is_moved)

    def findings(self, base: Sequence[Finding], head: Sequence[Finding]) -> list[Finding]:
        """Those that are new, or have become more severe."""

        def gist(each: Finding) -> object:
            return each.rule, each.object, each.namespace, self._gist(each.message)

        def covers(old: Finding, new: Finding) -> bool:
            return SEVERITIES.index(old.severity) <= SEVERITIES.index(new.severity)

        return self._unmatched(base, head, gist, covers, lambda each: each.id)

    def unassessed(
        self, base: Sequence[Unassessed], head: Sequence[Unassessed]
    ) -> list[Unassessed]:
        def gist(each: Unassessed) -> object:
            return each.code, each.object, self._gist(each.reason)

        return self._unmatched(base, head, gist, lambda *_: True, lambda each: each)

    def _unmatched(
        self,
        base: Sequence[T],
        head: Sequence[T],
        gist: Callable[[T], object],
        covers: Callable[[T, T], bool],
        exactly: Callable[[T], object],
    ) -> list[T]:
        """Each of the base's stands for one of the branch's, so a second copy of a fault is new."""
        for place in (exactly, lambda each: each.file, lambda _: None):
            left, rest = grouped(((gist(each), place(each)), each) for each in base), []
            for new in head:
                alike = left.get((gist(new), place(new)), [])
                fits = (n for n, e in enumerate(alike) if covers(e, new) and self._may_be(e, new))
                if (index := next(fits, None)) is None:
                    rest.append(new)
                else:
                    del alike[index]
            base, head = [each for alike in left.values() for each in alike], rest
        return list(head)

    def _may_be(self, old: T, new: T) -> bool:
        """An object can go to any file. What has no name is only known by its own."""
        if old.file == new.file or "/" in (new.object or ""):
            return True
        return bool(old.file and new.file and self._is_moved(old.file, new.file))
