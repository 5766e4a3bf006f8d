"""Directories in which a GitOps repository keeps what it no longer deploys."""

import re

from planner.repository.files import is_below
from planner.repository.kustomize.builds import Builds

_ARCHIVE = re.compile(r"(?:.*/)?[._]?archived?(?=/)", re.IGNORECASE)


def archive_of(file: str, builds: Builds) -> str | None:
    """The name alone is not enough: controllers sync other directories, and none could sync it."""
    if not (match := _ARCHIVE.match(file)):
        return None
    archive = match[0]

    def is_outside(name: str) -> bool:
        return not is_below(name, archive)

    syncs = [each for each in builds.syncs if is_outside(each.subject.address.file)]
    stacked = [each.file for chain in builds.chains_of(file) for each in chain]
    stacked += [each.subject.address.file for each in builds.syncs_of(file)]
    subjects = builds.sources[file].subjects if file in builds.sources else []
    overlays = (e.kustomization for each in subjects for e, _ in builds.possible_builds(each))
    stacked += [each.file for each in overlays if each.is_file]
    paths = [each.directory for each in syncs if each.directory]
    # Every repository has a top, and an overlay's patch has no path of its own.
    paths += [path for each in syncs if each.at.exists for path in each.candidates if path != "."]
    # Up to its first wildcard, a path may lead to anything.
    homes = {re.sub(r"/?[^/]*\*.*", "", path) or "." for path in paths}
    may_be_synced = any(is_below(file, each) or is_below(each, archive) for each in homes)
    return archive if homes and not (may_be_synced or any(map(is_outside, stacked))) else None
