"""The Flux, Argo CD and Fleet objects that sync a directory of this repository."""

import posixpath
from collections.abc import Collection, Iterator, Mapping
from pathlib import PurePosixPath
from typing import Literal, TypeAlias

from msgspec import Struct

from migrations.fields import Field
from migrations.subjects import FLEET_BUNDLE, Subject
from planner.inventory.manifests import argo_sources, is_flux_kustomization
from planner.inventory.source import Source, subjects_of

Tool: TypeAlias = Literal["flux", "argocd", "fleet"]


class Sync(Struct, frozen=True):
    tool: Tool
    subject: Subject
    directory: str | None
    """None if it is not in this tree."""
    settings: Field | None = None
    """Its own patches and the like."""
    recurses: bool = True
    """Whether it takes subdirectories too, where there is no kustomization to say."""


def syncs_in(sources: Mapping[str, Source]) -> list[Sync]:
    subjects = [each for _, each in subjects_of(sources.values(), *_READERS, "GitRepository")]
    if not (wanted := [each for each in subjects if each.kind in _READERS]):
        return []
    repositories, directories = len(subjects) - len(wanted), set[str]()
    for above in sources:
        while (above := above.rpartition("/")[0] or ".") not in directories:
            directories.add(above)
    found = []
    for subject in wanted:
        for tool, path, settings, recurses in _READERS[subject.kind](subject, repositories):
            is_bundle = subject.kind == FLEET_BUNDLE
            directory = path if is_bundle else _located(path, subject, directories)
            found.append(Sync(tool, subject, directory, settings, recurses))
    return found


def is_below(path: str, directory: str) -> bool:
    inside = not path.startswith("..") if directory == "." else path.startswith(f"{directory}/")
    return inside or path == directory


_Reading: TypeAlias = Iterator[tuple[Tool, str | None, Field | None, bool]]


def _flux(subject: Subject, repositories: int) -> _Reading:
    if is_flux_kustomization(subject):
        spec = subject["spec"]
        # Every repository has a top, so that path does not show that it is this one.
        is_top = posixpath.normpath(spec["path"].text) in (".", "/")
        is_other = is_top and repositories > 1 and spec["sourceRef"]["name"].text != "flux-system"
        yield "flux", None if is_other else spec["path"].text, spec, True


def _argo(subject: Subject, _: int) -> _Reading:
    for source in argo_sources(subject):
        if source["path"].text:
            recurses = bool(source["directory"]["recurse"].value)
            yield "argocd", source["path"].text, source["kustomize"], recurses


def _git_repo(subject: Subject, _: int) -> _Reading:
    if subject.api_version.startswith("fleet.cattle.io/"):
        yield from (("fleet", path, None, True) for path in subject["spec"]["paths"].words() or ".")


def _bundle(subject: Subject, _: int) -> _Reading:
    yield "fleet", posixpath.dirname(subject.address.file) or ".", None, True


_READERS = {
    "Kustomization": _flux,
    "Application": _argo,
    "ApplicationSet": _argo,
    "GitRepo": _git_repo,
    FLEET_BUNDLE: _bundle,
}


def _located(path: str | None, subject: Subject, directories: Collection[str]) -> str | None:
    """Its path counts from the top of the repository, which may lie above or below ours."""
    if path is None:
        return None
    parts = PurePosixPath(posixpath.normpath(path.lstrip("/"))).parts
    tops = reversed(PurePosixPath(subject.address.file).parents)
    choices = [str(top.joinpath(*parts)) for top in tops]
    choices += ["/".join(parts[skipped:]) for skipped in range(1, len(parts))]
    return next((choice for choice in choices if choice in directories), None)
