"""Helm's version constraints."""

from compat.importers.constraints import minors_of
from compat.versions import Version


def satisfies(release: Version, constraint: str) -> bool:
    """Raises ValueError if it is no constraint."""
    low, high = minors_of(constraint)
    return not (low and release.line < low) and not (high and release.line > high)
