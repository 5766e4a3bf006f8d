"""One entry among what was not assessed, for all the lines of a file that mention a thing."""

from collections.abc import Iterable

from migrations.wording import listed
from planner.model.findings import Location, unassessed
from planner.model.plan import Code, Unassessed


def leftover(code: Code, file: str, lines: Iterable[int], reason: str, remedy: str) -> Unassessed:
    """One entry for all the lines. `reason` is about the first."""
    first, *rest = dict.fromkeys(lines)
    if rest:
        reason += f" The same is on line{'s' * (len(rest) > 1)} {listed(rest, most=5)}."
    return unassessed(code, reason, remedy, Location(file, first))
