"""Import Rancher's kontainer-driver-metadata (KDM): the data.json that RKE is built with."""

import re
from collections.abc import Iterator, Mapping

import msgspec
from msgspec import Struct

from compat.catalog import Catalog
from compat.importers.reading import parsed
from compat.rke1.config import unstyled
from compat.rke1.releases import KubernetesBuild, RkeRelease
from compat.versions import Version, maybe_version, version

_SIGNS = {">=": (0, 1), "<=": (-1, 0), ">": (1,), "<": (-1,), "=": (0,), "": (0,)}


class _Limits(Struct):
    min: str = msgspec.field(name="minRKEVersion", default="")
    max: str = msgspec.field(name="maxRKEVersion", default="")
    deprecated: str = msgspec.field(name="deprecateRKEVersion", default="")


class _Metadata(Struct):
    images: dict[str, dict[str, str]] = msgspec.field(name="K8sVersionRKESystemImages")
    templates: dict[str, dict[str, str]] = msgspec.field(name="K8sVersionedTemplates")
    limits: dict[str, _Limits] = msgspec.field(name="K8sVersionInfo")
    defaults: dict[str, str] = msgspec.field(name="RKEDefaultK8sVersions")
    docker: dict[str, list[str]] = msgspec.field(name="K8sVersionDockerInfo")


class Imported(Struct, frozen=True):
    builds: list[KubernetesBuild]
    releases: list[RkeRelease]


def import_kdm(data: bytes, name: str, catalog: Catalog, rke: Version | None = None) -> Imported:
    """What a data.json adds to the catalog. Raises ValueError.

    The file does not say which RKE release carries it. Given `rke`, that release's lists are
    computed as the binary computes them. Otherwise each build that is new is paired, as an
    inference, with the newest RKE release whose limits let it list that build.
    """
    metadata, source = parsed(data, _Metadata, "a KDM data.json"), f"KDM file {name}"
    keys = {
        unstyled(spelling): path.removeprefix("system_images.")
        for path, key in catalog.config_keys.items()
        if path.startswith("system_images.")
        for spelling in (path.removeprefix("system_images."), key.json or "")
    }
    builds = [
        KubernetesBuild(
            build,
            {keys.get(unstyled(key), key): image for key, image in images.items() if image},
            dict(_templates(metadata, build)),
            source,
        )
        for text, images in metadata.images.items()
        if (build := maybe_version(text)) and build.build
    ]
    if not builds:
        raise ValueError("it lists no Kubernetes version")
    versions = [build.version for build in builds]
    if rke:
        return Imported(builds, [_release(metadata, versions, rke, source)])
    return Imported(builds, list(_inferred(metadata, versions, catalog, source)))


def _templates(metadata: _Metadata, build: Version) -> Iterator[tuple[str, str]]:
    # RKE matches these ranges as strict semver, with the whole suffix as one pre-release word.
    semantic = build.core.parse(build.text[1:])
    for addon, ranges in metadata.templates.items():
        for bounds, template in ranges.items() if addon != "templateKeys" else ():
            terms = re.findall(r"(>=|<=|>|<|=?)\s*(\d\S+)", bounds)
            if terms and all(semantic.compare(at) in _SIGNS[sign] for sign, at in terms):
                yield addon, template
                break


def _accepted(metadata: _Metadata, builds: list[Version], rke: Version) -> list[Version]:
    def passes(limits: _Limits) -> bool:
        too_old = limits.min and rke < version(limits.min)
        return not too_old and not (limits.deprecated and rke >= version(limits.deprecated))

    return [build for build in builds if passes(metadata.limits.get(build.text, _Limits()))]


def _listed(metadata: _Metadata, accepted: list[Version], rke: Version) -> Mapping[str, Version]:
    """The newest build of each minor. RKE reads only the upper limit of a minor."""
    newest = {build.line.text: build for build in sorted(accepted)}
    ceilings = {line: metadata.limits.get(f"v{line}", _Limits()).max for line in newest}
    return {
        line: build
        for line, build in newest.items()
        if not ceilings[line] or rke <= version(ceilings[line])
    }


def _release(metadata: _Metadata, builds: list[Version], rke: Version, source: str) -> RkeRelease:
    accepted = _accepted(metadata, builds, rke)
    default = metadata.defaults.get(rke.text[1:]) or metadata.defaults.get("default", "")
    return RkeRelease(
        rke,
        "imported",
        source,
        default=maybe_version(default),
        lists=tuple(_listed(metadata, accepted, rke).values()),
        accepts=frozenset(build.text for build in accepted),
        docker={
            line: " ".join(name.removesuffix(".x") for name in series)
            for line, series in metadata.docker.items()
        },
    )


def _inferred(
    metadata: _Metadata, builds: list[Version], catalog: Catalog, source: str
) -> Iterator[RkeRelease]:
    offered = {build for release in catalog.releases.values() for build in release.offers}
    unpaired = set(builds) - offered
    for release in reversed(list(catalog.releases.values())):
        rke = release.version
        listed = _listed(metadata, _accepted(metadata, builds, rke), rke).values()
        # Where a release's contents are known, that settles what it lists.
        if release.accepts is None and (expected := unpaired.intersection(listed)):
            unpaired -= expected
            yield RkeRelease(rke, "inferred", source, expected=tuple(sorted(expected)))
