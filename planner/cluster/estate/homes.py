"""The directories from which Flux or Argo CD starts on each cluster."""

import re
from collections.abc import Iterator, Sequence

from compat.grouping import grouped
from planner.repository.deliveries import Delivery
from planner.repository.files import Files, is_below

_BY_CUSTOM = re.compile(r"(?:.*/)?clusters/[^/]+(?=/)")


def homes_of(local: Sequence[Delivery], files: Files) -> dict[str, str]:
    """By directory, the name of its cluster. `local` are the syncs to their own cluster."""
    own = [each for each in local if not each.sync.of_chart and each.sync.subject.kind != "GitRepo"]
    found = {}
    for alike in grouped(_syncing_themselves(own, files)).values():
        directories = sorted(set(alike))
        common = set.intersection(*({*each.split("/")} for each in directories))
        for each in directories:
            if _BY_CUSTOM.match(f"{each}/"):
                found[each] = _after_clusters(each)
            elif directories[1:]:  # one cluster cannot have two objects of the same name
                found[each] = "-".join(e for e in each.split("/") if e not in common) or each
    usual = {match[0] for each in own if (match := _BY_CUSTOM.match(each.file))}
    for each in sorted(e for e in usual if not any(is_below(home, e) for home in found)):
        found[each] = _after_clusters(each)
    return found


def _syncing_themselves(
    local: Sequence[Delivery], files: Files
) -> Iterator[tuple[tuple[str, str], str]]:
    for each in local:
        for directory in (e for e in each.directories if e != "." and is_below(each.file, e)):
            yield (each.sync.subject.kind, each.sync.subject.name), directory
    for instance in files.of_kind("FluxInstance"):
        path = instance["spec"]["sync"]["path"].text
        if home := path and files.directory_at(path, instance):
            yield (instance.kind, instance.name), home


def _after_clusters(directory: str) -> str:
    parts = directory.rpartition("clusters/")[2].split("/")
    return "-".join(each for each in parts if each not in ("flux", "flux-system")) or parts[0]
