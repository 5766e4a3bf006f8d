"""What a plan for a replacement has beside its steps."""

from collections import Counter
from collections.abc import Iterator, Sequence

from compat.grouping import grouped
from migrations.wording import listed
from planner.model.plan import Accounted, Plan

HEADER = ("Name", "Outcome", "Detail", "Where")
_OUTCOMES = {
    "manual": "left to you",
    "translated": "translated",
    "kept": "kept",
    "obsolete": "obsolete",
}
_MOST_PLACES = 3


def accounts(plan: Plan) -> Iterator[tuple[str, Sequence[Accounted]]]:
    """Each with its heading."""
    for old in plan.request.replace:
        yield f"Annotations for {old}", plan.annotations
        yield f"Settings of {old}", plan.settings


def outcome_counts(entries: Sequence[Accounted]) -> str:
    counts: Counter[str] = Counter(each.outcome for each in entries)
    found = [f"{counts[name]} {words}" for name, words in _OUTCOMES.items() if counts[name]]
    return listed(found) if found else "none in the files"


def outcome_rows(entries: Sequence[Accounted]) -> list[tuple[str, str, str, str]]:
    """Those that fare alike share a row. What is left to a person comes first."""
    ordered = sorted(entries, key=lambda each: (list(_OUTCOMES).index(each.outcome), each.name))
    alike = grouped(
        ((e.name.rpartition("/")[2], _OUTCOMES[e.outcome], e.detail), e) for e in ordered
    )
    return [
        (*row, listed(dict.fromkeys(map(_place, own)), most=_MOST_PLACES))
        for row, own in alike.items()
    ]


def _place(entry: Accounted) -> str:
    return ":".join(str(each) for each in (entry.file, entry.line) if each) or "a default"
