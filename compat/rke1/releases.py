"""RKE releases, the Kubernetes builds that they install, and the file that holds both."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, Literal, TypeAlias, TypeVar

import msgspec
from msgspec import Struct

from compat.decoding import CatalogError, Record, convert, read
from compat.versions import Range, Version, version

FORMAT = 1

Basis: TypeAlias = Literal["tag", "release-notes", "imported", "inferred", "existence-only"]
T = TypeVar("T")


class Variant(Record, frozen=True):
    """Images that some RKE releases ship in place of a build's usual ones."""

    rke: Range
    images: dict[str, str | None]


class KubernetesBuild(Struct, frozen=True):
    """One value of `kubernetes_version`."""

    version: Version
    images: Mapping[str, str]
    """By `system_images` key."""
    templates: Mapping[str, str]
    """The template of each add-on. Empty where that is not known."""
    source: str
    variants: tuple[Variant, ...] = ()

    @property
    def needs_subscription(self) -> bool:
        return self.images.get("kubernetes", "").startswith("rke-extended-life/")

    def images_under(self, rke: Version | None) -> dict[str, str]:
        images = dict(self.images)
        for variant in self.variants:
            if rke and rke in variant.rke:
                images = _after(images, variant.images)
        return images


class RkeRelease(Struct, frozen=True):
    version: Version
    basis: Basis
    source: str
    date: str | None = None
    default: Version | None = None
    lists: tuple[Version, ...] = ()
    """What `rke config --list-version --all` prints."""
    expected: tuple[Version, ...] = ()
    """Builds that it should take, going by indirect evidence."""
    accepts: frozenset[str] | None = None
    """Every `kubernetes_version` that it has images for. None where that is not known."""
    docker: Mapping[str, str] = {}
    """By Kubernetes minor, the Docker series that pass its check, with spaces between."""

    @property
    def is_confirmed(self) -> bool:
        return self.basis in ("tag", "release-notes", "imported")

    @property
    def offers(self) -> tuple[Version, ...]:
        return (*self.lists, *self.expected)

    def may_know(self, kubernetes: Version) -> bool:
        if kubernetes in self.offers:
            return True
        if self.accepts is not None:
            return kubernetes.text in self.accepts
        # Its data is compiled in, so it has nothing newer than what it offers.
        same_line = [offer for offer in self.offers if offer.line == kubernetes.line]
        return any(kubernetes < offer for offer in same_line or self.offers)


# On disk each entry holds only what differs from the one before it; null takes a key away.


class _StoredBuild(Record, frozen=True):
    source: str | None = None
    images: dict[str, str | None] = {}
    templates: dict[str, str | None] = {}
    variants: tuple[Variant, ...] = ()


class _StoredRelease(Record, frozen=True):
    basis: Basis
    source: str
    date: str | None = None
    default: Version | None = None
    lists: tuple[Version, ...] = ()
    expected: tuple[Version, ...] = ()
    accepts: tuple[str, ...] | None = None
    """Versions that come in, and, behind a `-`, those that go."""
    docker: dict[str, str | None] = {}


class _Stored(Record, frozen=True):
    format: int
    kubernetes: dict[Version, _StoredBuild]
    rke: dict[Version, _StoredRelease]


def read_releases(file: Path) -> tuple[list[KubernetesBuild], list[RkeRelease]]:
    raw = read(file)
    if isinstance(raw, dict) and isinstance(raw.get("format"), int) and raw["format"] > FORMAT:
        raise CatalogError(
            f"{file} is in format {raw['format']}, and this upgrade-plan reads format {FORMAT}. "
            "Install a newer upgrade-plan."
        )
    stored = convert(raw, _Stored, file)
    builds, releases = [], []
    build = _NO_BUILD
    for name, entry in stored.kubernetes.items():
        images = _after(build.images, entry.images)
        templates = _after(build.templates, entry.templates)
        build = KubernetesBuild(
            name, images, templates, entry.source or build.source, entry.variants
        )
        builds.append(build)
    accepted: frozenset[str] = frozenset()
    docker: dict[str, str] = {}
    for name, row in stored.rke.items():
        gone = {text[1:] for text in row.accepts or () if text.startswith("-")}
        accepted = (accepted - gone) | {text for text in row.accepts or () if text[:1] != "-"}
        docker = _after(docker, row.docker)
        known: Any = {"accepts": None if row.accepts is None else accepted, "docker": docker}
        releases.append(RkeRelease(name, **msgspec.structs.asdict(row) | known))
    return builds, releases


def dump_releases(builds: Iterable[KubernetesBuild], releases: Iterable[RkeRelease]) -> str:
    """One entry a line, so that a new release is a one-line diff."""
    stored_builds, stored_releases = {}, {}
    last = _NO_BUILD
    for build in sorted(builds, key=lambda build: build.version):
        stored_builds[build.version.text] = _StoredBuild(
            None if build.source == last.source else build.source,
            _changes(last.images, build.images),
            _changes(last.templates, build.templates),
            build.variants,
        )
        last = build
    accepted: frozenset[str] = frozenset()
    docker: Mapping[str, str] = {}
    for release in sorted(releases, key=lambda release: release.version):
        accepts = None
        if release.accepts is not None:
            came, went = release.accepts - accepted, accepted - release.accepts
            accepts = (*sorted(came, key=version), *sorted(f"-{text}" for text in went))
            accepted = release.accepts
        stored_releases[release.version.text] = _StoredRelease(
            release.basis,
            release.source,
            release.date,
            release.default,
            release.lists,
            release.expected,
            accepts,
            _changes(docker, release.docker),
        )
        docker = release.docker
    return (
        f'{{"format": {FORMAT},\n"kubernetes": {one_per_line(stored_builds)},\n'
        f'"rke": {one_per_line(stored_releases)}}}\n'
    )


def one_per_line(table: Mapping[str, Any]) -> str:
    rows = (
        f"{json.dumps(name)}: {json.dumps(msgspec.to_builtins(row, enc_hook=str))}"
        for name, row in table.items()
    )
    return "{\n" + ",\n".join(rows) + "\n}"


_NO_BUILD = KubernetesBuild(version("0.0"), {}, {}, "")


def _changes(old: Mapping[str, T], new: Mapping[str, T]) -> dict[str, T | None]:
    return {key: new.get(key) for key in sorted({*old, *new}) if old.get(key) != new.get(key)}


def _after(old: Mapping[str, T], changes: Mapping[str, T | None]) -> dict[str, T]:
    return {key: value for key, value in {**old, **changes}.items() if value is not None}
