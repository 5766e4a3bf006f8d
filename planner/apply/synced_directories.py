"""Whether a controller would take what is written to a directory for manifests."""

import os
from collections.abc import Iterator
from pathlib import Path

from planner.files.gitignore import read_ignore_file
from planner.files.paths import absolute
from planner.model.plan import Controller, Plan
from planner.repository.deployers import BY_NAME, DEPLOYERS
from planner.repository.objects import KUSTOMIZATION_NAMES

TOOLS = {each.name: each.title for each in DEPLOYERS}


def would_sync(plan: Plan, root: Path, path: Path) -> Iterator[Controller]:
    """The controllers that would take the files in a directory for manifests."""
    path = absolute(path)
    for controller in (each for each in plan.controllers if each.directory):
        top = absolute(root / str(controller.directory))
        way = [each for each in (path, *path.parents) if each.is_relative_to(top)]
        lists = (each / name for each in way[1:] for name in KUSTOMIZATION_NAMES)
        is_reached = bool(way) and (controller.recurses or path == top)
        is_listed = any(os.access(file, os.F_OK) for file in lists)
        is_left_out = any(_is_left_out(path, each, controller) for each in way[1:])
        if is_reached and not (is_listed or is_left_out):
            yield controller


def _is_left_out(path: Path, directory: Path, controller: Controller) -> bool:
    name = BY_NAME[controller.tool].ignore_file
    ignored = read_ignore_file(directory / name) if name else None
    return bool(ignored and ignored.match_file(f"{path.relative_to(directory)}/plan.json"))
