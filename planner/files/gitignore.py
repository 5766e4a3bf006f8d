"""Patterns in the syntax of .gitignore, which .sourceignore and .fleetignore share."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias

from planner.files.read import read_bytes

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec

Patterns: TypeAlias = "GitIgnoreSpec"


def patterns_of(lines: Iterable[str]) -> Patterns:
    """Raises ValueError."""
    from pathspec import GitIgnoreSpec  # slow to import, and many runs meet no pattern

    return GitIgnoreSpec.from_lines(lines)


def read_ignore_file(file: Path) -> "Patterns | None":
    """None if it is missing or unusable. Then it hides nothing."""
    try:
        return patterns_of(os.fsdecode(read_bytes(file)).removeprefix("\ufeff").splitlines())
    except (OSError, ValueError):
        return None
