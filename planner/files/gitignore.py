"""Paths as a .gitignore names them."""

from collections.abc import Iterable
from typing import TYPE_CHECKING, TypeAlias

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

Patterns: TypeAlias = "GitIgnoreSpec"


def patterns_of(lines: Iterable[str]) -> Patterns:
    """Raises ValueError."""
    from pathspec import GitIgnoreSpec  # slow to import, and many runs meet no pattern

    return GitIgnoreSpec.from_lines(lines)
