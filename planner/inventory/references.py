"""What ties the files that were asked for to others in the repository."""

import os
import posixpath
from collections.abc import Container, Iterable
from pathlib import Path

from migrations.documents.parse import ParseError
from migrations.fields import Field
from planner.inventory.files import Skips, read_text, walk
from planner.inventory.manifests import KUSTOMIZATION_NAMES, is_kustomization_file
from planner.inventory.source import Source
from planner.kustomize.kustomizations import Kustomization, is_plain_path
from planner.request import relative


def named_files(
    source: Source, root: Path, known: Container[str] = ()
) -> tuple[list[str], list[Field]]:
    """Those that a kustomization reads, and the entries to report because there is none."""
    if not (is_kustomization_file(source.file) and source.values):
        return [], []
    home, files, missing = posixpath.dirname(source.file) or ".", [], []
    for path, entry in Kustomization(source.roots[0], home, {}).named_paths.items():
        # A directory stands for its own kustomization.
        for choice in [path] if path in known else [*_kustomizations_at(path), path]:
            if choice in known or os.path.isfile(f"{root}/{choice}"):  # noqa: PTH113
                files.append(choice)
                break
        else:
            missing.append(entry)
    return files, [] if source.is_encrypted else list(filter(_is_reported, missing))


def _is_reported(entry: Field) -> bool:
    """A patch is reported with its build instead, whatever kept it from being read."""
    return is_plain_path(entry.text) and not str(entry.path[0]).startswith("patches")


def _kustomizations_at(directory: str) -> list[str]:
    return [f"{directory}/{name}".removeprefix("./") for name in KUSTOMIZATION_NAMES]


def overlays_elsewhere(root: Path, files: Iterable[str], skips: Skips) -> list[Source]:
    """The kustomizations that build on some files and are not among them, with all they read."""
    ours = set(files)
    found = (each for each in walk(root, skips) if is_kustomization_file(each.path))
    listing = (relative(Path(each.path), root) for each in found if not each.is_ignored)
    others = {file: _read(root, file) for file in listing}
    names = {f: set(named_files(each, root)[0]) for f, each in others.items() if f not in ours}
    reached = set(ours)
    while above := {file for file in names.keys() - reached if names[file] & reached}:
        reached |= above
    pending, result = sorted(reached - ours), {}
    while pending:
        if (file := pending.pop()) not in result and file not in ours and not file.startswith(".."):
            result[file] = others.get(file) or _read(root, file)
            pending += named_files(result[file], root)[0]
    return [source for source in result.values() if source.values]


def _read(root: Path, file: str) -> Source:
    try:
        return Source(file, read_text(root / file))
    except (OSError, ParseError):
        return Source(file, "")  # where that matters, it counts as a patch that was not read
