"""Where the paths of a plan start, and how they are written from there.

A plan is text, so each name in it has to be UTF-8. An argument that is not is refused. A file whose
name is not is listed as not assessed, under its `printable` name, and is never patched.
"""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from migrations.wording import closest
from planner.errors import UpgradePlanError

STDIN = "-"


def root_of(paths: Sequence[Path]) -> Path:
    """The current directory if every path lies inside it, otherwise their common parent."""
    for path in paths:
        if not path.exists():
            beside = path.parent.iterdir() if path.parent.is_dir() else ()
            likely = closest(path.name, (other.name for other in beside))
            hint = f" Did you mean {path.with_name(likely)}?" if likely else ""
            raise UpgradePlanError(f"{path} does not exist.{hint}")
    full = [absolute(path) for path in paths]
    root = Path.cwd()
    if not all(path.is_relative_to(root) for path in full):
        root = Path(os.path.commonpath([path if path.is_dir() else path.parent for path in full]))
    for path in (root, *full):
        require_utf8(os.path.relpath(path, repository_top(root) or root))
    return root


def repository_top(directory: Path) -> Path | None:
    places = (directory, *directory.parents)
    return next((each for each in places if os.access(each / ".git", os.F_OK)), None)


def absolute(path: Path) -> Path:
    """Symlinks are left as they are, so that a plan names files as the user knows them."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def relative(path: Path, root: Path) -> str:
    return printable(Path(os.path.relpath(absolute(path), root)).as_posix())


def printable(name: str) -> str:
    r"""The name itself if it is UTF-8. Any other byte is spelled out, as in `caf\xe9.yaml`."""
    return name.encode(errors="surrogateescape").decode(errors="backslashreplace")


def is_utf8(name: str) -> bool:
    return name.isascii() or printable(name) == name


def require_utf8(argument: str) -> None:
    if not is_utf8(argument):
        raise UpgradePlanError(
            f"{printable(argument)} is not valid UTF-8. If it is a file or a directory, rename it."
        )


def file_safe(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9._-]+", "_", text).lstrip(".")
