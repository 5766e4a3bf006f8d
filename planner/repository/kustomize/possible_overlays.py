"""Kustomizations that may build on files here, through paths that are not certain.

None of them is ever rewritten. A change that would need that is left to the operator.
"""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from msgspec import Struct

from compat.grouping import grouped
from compat.records import replace
from migrations.addresses import public_address
from migrations.subjects import FIXED_VALUE, Subject
from planner.files.checkout import may_be_among
from planner.repository.files import Files, pattern_of, upwards
from planner.repository.kustomize.kustomizations import Kustomization, is_remote
from planner.repository.kustomize.object_build import Build, Chain
from planner.repository.kustomize.transformers import JsonPatch
from planner.repository.objects import is_kustomization_file
from planner.repository.templates import is_named_as_kustomization

_WILDCARD = re.compile(r"[*?[]")


class PossibleOverlay(Struct, frozen=True, eq=False):
    kustomization: Kustomization
    candidates: Sequence[str]
    """Patterns of the files and directories that it may build on."""
    why_uncertain: str

    def starts(self, file: str, chains: Sequence[Chain]) -> list[Chain]:
        """For each way in which it may get the file, the kustomizations that come before it."""
        own, found = self.kustomization, dict[Chain, None]()
        takes = partial(own.files.is_among, patterns=self.candidates)
        paths = _paths_to(file, own.files)
        for chain in (each for each in chains if own not in each and own.file != file):
            ends = [n for n, each in enumerate(chain, 1) if each.is_file and takes(str(each.home))]
            found |= dict.fromkeys(chain[:end] for end in ends)
            if not ends and any(map(takes, paths)):
                found[tuple(each for each in chain if each.is_file)] = None
        return list(found)


class PossibleOverlays:
    """An index by path, since trying all of them on each file would not scale."""

    def __init__(self, overlays: Iterable[PossibleOverlay]) -> None:
        self.all = list(overlays)
        names = (
            (overlay.kustomization.files.resolve(None, each), number)
            for number, overlay in enumerate(self.all)
            for each in overlay.candidates
        )
        self._by_path = grouped(("*" if _WILDCARD.search(name) else name, n) for name, n in names)

    def near(self, file: str, chains: Sequence[Chain]) -> list[PossibleOverlay]:
        homes = (str(each.home) for chain in chains for each in chain)
        paths = ("*", *_paths_to(file, self.all[0].kustomization.files), *homes)
        numbers = {number for path in paths for number in self._by_path.get(path, ())}
        return [self.all[number] for number in sorted(numbers)]


def _paths_to(file: str, files: Files) -> list[str]:
    return [path for name in files.checkout.names_of(file) for path in upwards(name)]


def possible_overlays(
    kustomizations: Sequence[Kustomization],
    files: Files,
    builds_of: Callable[[Subject], list[Build]],
) -> Iterator[PossibleOverlay]:
    for each in kustomizations:
        if each.sync and each.sync.candidates:
            yield PossibleOverlay(each, each.sync.candidates, each.sync.why_uncertain)
        if each.sync and (each.sync.directory or not each.sync.candidates):
            yield from _as_patched(each, builds_of(each.sync.subject))
        elif each.is_file:
            yield from _of_resources(each)
    for file, source in files.sources.items():
        is_in_place = is_kustomization_file(file) and not source.is_partial
        if is_named_as_kustomization(file) and source.roots and not is_in_place:
            template = Kustomization(source.roots[0], posixpath.dirname(file) or ".", files)
            members = [pattern_of(each) for each in template.members]
            yield PossibleOverlay(template, members, "it is a template, or does not parse")


def _of_resources(kustomization: Kustomization) -> Iterator[PossibleOverlay]:
    files, settings = kustomization.files, kustomization.settings
    for entry in settings["resources"].items() + settings["bases"].items():
        if is_remote(entry.text):
            if candidates := _in_this_repository(entry.text, settings.subject, files):
                yield PossibleOverlay(
                    kustomization, candidates, "it refers to this repository by URL"
                )
        elif (pattern := pattern_of(entry.text)) != entry.text:
            # What starts with a variable may lead anywhere.
            candidates = [pattern if pattern[0] == "*" else f"{kustomization.home}/{pattern}"]
            yield PossibleOverlay(kustomization, candidates, "one of its paths has a variable")


def _in_this_repository(address: str, seen_from: Subject, files: Files) -> list[str]:
    """The directory that a remote base means, if its address may be that of this repository."""
    plain = public_address(address).rpartition("://")[2]
    parts = re.split(r"//|\.git/", plain, maxsplit=1)
    words = plain.replace(":", "/").split("/")
    repository, path = parts if parts[1:] else ("/".join(words[:3]), "/".join(words[3:]))
    if (ours := files.checkout.remotes) and not may_be_among(repository, ours):
        return []
    return [found] if path and (found := files.directory_at(path, seen_from)) else []


def _as_patched(kustomization: Kustomization, builds: Sequence[Build]) -> Iterator[PossibleOverlay]:
    """An overlay can give a controller's object another path, or more patches."""
    sync, files = kustomization.sync, kustomization.files
    assert sync
    for build in builds if sync.at.subject is sync.subject else ():
        stages = [each.stage for each in build.aimed]
        if not (build.result and stages):
            continue
        root = Subject(sync.subject.address, FIXED_VALUE, build.result.value).root
        own = [each for each in sync.settings if each.subject is sync.subject]
        path, settings = root.at(sync.at.path).text, [root.at(each.path) for each in own]
        written = (path for each in build.references if each.writes for path in each.paths)
        is_replaced = any(each.text.endswith(".path") for each in written)
        # A strategic merge patch with patches in it is a controller's object in its own right.
        has_more = any(isinstance(each, JsonPatch) for each in stages) and any(
            new[key].value != old[key].value
            for new, old in zip(settings, own, strict=True)
            for key in ("patches", "components")
        )
        if is_replaced or has_more or path != sync.at.text:
            pattern = "*" if is_replaced else pattern_of(path)
            home = files.directory_at(pattern, sync.subject)
            patched = replace(sync, settings=settings)
            built = Kustomization(next(iter(settings), root), home, files, patched)
            cause = f"{build.top.file} changes its path or its patches"
            yield PossibleOverlay(built, files.from_top(pattern, sync.subject), cause)
