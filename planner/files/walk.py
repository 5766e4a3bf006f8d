"""Find the files under some paths.

Paths are plain strings here, since pathlib would take longer than reading the files does.
"""

import os
from collections import deque
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeAlias

from msgspec import Struct

from compat.records import replace
from planner.files.checkout import Checkout
from planner.files.gitignore import Patterns, read_ignore_file
from planner.files.stored_plans import PLAN, PROGRESS

_NEVER_ENTERED = (".git", ".hg", ".svn")
_DOWNLOADED = (".terraform", "node_modules")

Skips: TypeAlias = Callable[[str, bool], bool]
"""Whether to leave out a path, given whether it is a directory."""


class Found(Struct, frozen=True, gc=False):
    path: str
    real: str
    """Without symlinks."""
    is_named: bool = False
    """Given as a PATH, as opposed to met in a directory."""
    is_listed: bool = False
    """By a kustomization."""
    is_ignored: bool = False
    error: str | None = None
    """Why a directory could not be listed."""


def found_at(path: Path, *, is_named: bool = False, is_listed: bool = False) -> Found:
    error = None if os.path.isfile(path) else "it is not a regular file"
    return Found(str(path), os.path.realpath(path), is_named, is_listed, error=error)


def walk(path: Path, skips: Skips, checkout: Checkout, *, enters: bool = False) -> Iterator[Found]:
    """Regular files, in a fixed order. No pattern hides what git tracks.

    A directory that git ignores is given as one entry, unless the walk `enters` those too.
    """
    if not os.path.isdir(path):
        yield found_at(path, is_named=True)
        return
    top = _Directory(Found(str(path), os.path.realpath(path)), _inherited_ignores(path))
    pending: list[Found | _Directory] = [top]
    # Links last, so that a file is known by its own name where it has one here.
    links: deque[Found | _Directory] = deque()
    seen = set()
    while pending or links:
        each = pending.pop() if pending else links.popleft()
        if isinstance(each, Found):
            yield each
        elif each.found.is_ignored and (not enters or os.path.exists(f"{each.found.path}/.git")):
            yield each.found
        elif each.found.real not in seen:
            seen.add(each.found.real)
            try:
                own, linked = _inside(each, skips, checkout)
            except OSError as error:
                yield replace(each.found, error=error.strerror)
            else:
                pending += reversed(own)
                links += linked
                for link in (e.found if isinstance(e, _Directory) else e for e in linked):
                    checkout.links.setdefault(link.real, set()).add(link.path)


_Ignores = list[tuple[str, Patterns]]


class _Directory(Struct, frozen=True):
    found: Found
    ignores: _Ignores


def _inside(
    directory: _Directory, skips: Skips, checkout: Checkout
) -> tuple[list[Found | _Directory], list[Found | _Directory]]:
    """Its own entries, and its links."""
    home, ignores, tracks = directory.found, directory.ignores, checkout.tracks
    entries = {entry.name: entry for entry in os.scandir(home.path)}
    own: list[Found | _Directory] = []
    links: list[Found | _Directory] = []
    if is_plan := entries.keys() >= {PLAN, PROGRESS}:
        checkout.plan_directories.add(home.path)
    if is_plan or "pyvenv.cfg" in entries:
        return own, links
    if ".gitignore" in entries:
        ignores = ignores + _ignores_in(home.path)
    for name in sorted(entries):
        entry = entries[name]
        path, is_link = entry.path, entry.is_symlink()
        is_file = os.path.isfile(path) if is_link else entry.is_file()
        is_directory = os.path.isdir(path) if is_link else entry.is_dir()
        if name in _NEVER_ENTERED or (name in _DOWNLOADED and not tracks(path)):
            continue
        if skips(path, is_directory):
            continue
        is_matched = bool(ignores) and _is_ignored(path, "/" * is_directory, ignores)
        is_ignored = home.is_ignored or (is_matched and not tracks(path))
        real = os.path.realpath(path) if is_link else f"{home.real}{os.sep}{name}"
        error = None if is_file or is_directory else "it is not a regular file"
        found = Found(path, real, is_ignored=is_ignored, error=error)
        (links if is_link else own).append(_Directory(found, ignores) if is_directory else found)
    return own, links


def _is_ignored(path: str, suffix: str, ignores: _Ignores) -> bool:
    for base, spec in reversed(ignores):
        verdict = spec.check_file(path[len(base) :].lstrip(os.sep) + suffix).include
        if verdict is not None:
            return verdict
    return False


def _ignores_in(directory: str) -> _Ignores:
    patterns = read_ignore_file(Path(directory, ".gitignore"))
    return [(directory, patterns)] if patterns else []


def _inherited_ignores(directory: Path) -> _Ignores:
    """Those of its parents in the same repository, unless they ignore the directory itself."""
    ignores: _Ignores = []
    for parent in (directory, *directory.parents):
        if parent != directory:
            ignores = _ignores_in(str(parent)) + ignores
        if os.access(parent / ".git", os.F_OK):
            return [] if _is_ignored(str(directory), "/", ignores) else ignores
    return []
