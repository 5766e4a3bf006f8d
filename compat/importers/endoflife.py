"""Ends of life, from a product file of endoflife.date: Markdown under a YAML header."""

import re
from datetime import date

from msgspec import Struct

from compat.importers.reading import parsed
from compat.versions import Version, maybe_version


class _Cycle(Struct, rename="camel"):
    release_cycle: str
    eol: date | bool = False


class _Product(Struct):
    releases: list[_Cycle]


def ends_of_life(text: str) -> dict[Version, date]:
    """The last day of fixes for each minor that has one, oldest first. Raises ValueError."""
    parts = re.split(r"(?m)^---[ \t\r]*$", text, maxsplit=2)
    if len(parts) != 3 or parts[0].strip():
        raise ValueError("it is not a product file of endoflife.date: it has no YAML header")
    cycles = parsed(parts[1].encode(), _Product, "a product file of endoflife.date").releases
    if not cycles:
        raise ValueError("it lists no release")
    lines = ((maybe_version(each.release_cycle), each.eol) for each in cycles)
    return dict(sorted((at, end) for at, end in lines if at and isinstance(end, date)))
