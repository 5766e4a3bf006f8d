"""The files that a kustomization names."""

import os
from collections.abc import Container

from migrations.subjects import Field
from planner.repository.files import Files, home_of
from planner.repository.kustomize.kustomizations import Kustomization, is_plain_path
from planner.repository.objects import KUSTOMIZATION_NAMES, is_kustomization_file
from planner.repository.source_file import Source


def named_files(
    source: Source, files: Files, known: Container[str]
) -> tuple[list[str], list[Field]]:
    """The files that a kustomization reads, and its entries that lead to no file."""
    if not (is_kustomization_file(source.file) and source.roots):
        return [], []
    root, found, missing = source.roots[0], [], []
    for path, entry in Kustomization(root, home_of(root.subject), files).named_paths.items():
        # A directory stands for its own kustomization.
        inside = (f"{path}/{name}".removeprefix("./") for name in KUSTOMIZATION_NAMES)
        for choice in [path] if path in known else [*inside, path]:
            if choice in known or os.path.isfile(f"{files.checkout.root}/{choice}"):  # noqa: PTH113
                found.append(choice)
                break
        else:
            missing.append(entry)
    return found, [] if source.is_encrypted else list(filter(_is_reported, missing))


def _is_reported(entry: Field) -> bool:
    """A patch is reported with its build instead, whatever kept it from being read."""
    return is_plain_path(entry.text) and not str(entry.path[0]).startswith("patches")
