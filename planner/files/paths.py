"""Where the paths of a plan start, and how they are written from there."""

import os
from collections.abc import Sequence
from pathlib import Path

from migrations.wording import closest
from planner.errors import UpgradePlanError


def root_of(paths: Sequence[Path]) -> Path:
    """The current directory if every path lies inside it, otherwise their common parent."""
    for path in paths:
        if not path.exists():
            beside = path.parent.iterdir() if path.parent.is_dir() else ()
            likely = closest(path.name, (other.name for other in beside))
            hint = f" Did you mean {path.with_name(likely)}?" if likely else ""
            raise UpgradePlanError(f"{path} does not exist.{hint}")
    full = [absolute(path) for path in paths]
    if all(path.is_relative_to(Path.cwd()) for path in full):
        return Path.cwd()
    return Path(os.path.commonpath([path if path.is_dir() else path.parent for path in full]))


def repository_top(directory: Path) -> Path | None:
    places = (directory, *directory.parents)
    return next((each for each in places if os.access(each / ".git", os.F_OK)), None)


def absolute(path: Path) -> Path:
    """Symlinks are left as they are, so that a plan names files as the user knows them."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def relative(path: Path, root: Path) -> str:
    return Path(os.path.relpath(absolute(path), root)).as_posix()
