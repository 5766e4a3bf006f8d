"""Everything that is known, loaded from the built-in data and from the user's catalogs."""

import datetime
import hashlib
import os
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from pathlib import Path

import platformdirs
from msgspec import Struct

from compat.addons import Addon
from compat.apis import Api, Lineage, ManifestFacts, group_of
from compat.components import Option, OptionKind, OptionTables, Removal
from compat.decoding import CatalogError, decode
from compat.generated import UPDATE, Generated
from compat.grouping import grouped
from compat.hazards import Hazard
from compat.packaged import PackagedFacts
from compat.rancher import RancherRelease
from compat.records import replace
from compat.rke1.config import ConfigKey, RkeFacts
from compat.rke1.releases import KubernetesBuild, RkeRelease, read_releases
from compat.rke2_mapping import Rke2Mapping
from compat.versions import Packaged, Version, version

BUILT_IN = Path(__file__).parent / "data"
PLAIN_KUBERNETES = tuple(version(f"1.{minor}") for minor in range(8, 38))


class Catalog(Struct, frozen=True, dict=True):
    builds: Mapping[Version, KubernetesBuild]
    """RKE's Kubernetes versions, oldest first."""
    releases: Mapping[Version, RkeRelease]
    """Oldest first."""
    hazards: Mapping[str, Hazard]
    rke: RkeFacts
    config_keys: Mapping[str, ConfigKey]
    """By dotted path, with `[]` for a list item and `*` for any key."""
    options: OptionTables
    removals: Sequence[Removal]
    apis: Mapping[str, Api]
    """By `APIVERSION KIND`: what is served by default, and what components read from files."""
    manifests: ManifestFacts
    addons: Mapping[str, Addon]
    rancher: Mapping[Version, RancherRelease]
    """Oldest first."""
    digest: str
    date: datetime.date
    """The day up to which the makers' data was read. It stands in for the clock."""
    generated: Generated
    minors: Sequence[Version] = PLAIN_KUBERNETES

    def builds_within(self, loose: Version) -> list[Version]:
        return [build for build in self.builds if build.within(loose)]

    def option(self, component: str, kind: OptionKind, name: str, value: str = "") -> Option | None:
        """None if no minor on record has the name."""
        removal = self.removal(component, kind, name, value)
        if removal and removal.removed:
            return Option(removed=removal.removed, sources=removal.sources or ())
        table = self.options.options
        return table.get(f"{component} {kind} {name}") or table.get(f"* {kind} {name}")

    def option_names(self, component: str, kind: OptionKind) -> list[str]:
        rows = (key.split(" ") for key in self.options.options)
        return [name for owner, of, name in rows if owner in (component, "*") and of == kind]

    def removal(
        self, component: str, kind: OptionKind, name: str, value: str = ""
    ) -> Removal | None:
        for each in self.removals:
            applies = not each.components or component in each.components
            if (
                each.kind == kind
                and name in each.names
                and applies
                and value in (each.values or [value])
            ):
                return each
        return None

    def api(self, api_version: str, kind: str) -> Api | None:
        return self.apis.get(f"{api_version} {kind}")

    def lineage(self, api_version: str, kind: str) -> Lineage | None:
        lineage = self._lineages.get(kind)
        return lineage if lineage and api_version in lineage.versions else None

    def successors(self, api_version: str, kind: str, minor: Version) -> list[str]:
        """The later apiVersions of a kind that a minor serves, the newest first."""
        lineage = self.lineage(api_version, kind)
        later = lineage.versions[lineage.versions.index(api_version) + 1 :] if lineage else ()
        apis = ((name, self.api(name, kind)) for name in reversed(later))
        return [name for name, api in apis if api and api.is_served(minor)]

    def is_gone(self, api_version: str, minor: Version) -> bool:
        """Whether every kind that it ever had is removed."""
        apis = self._by_api_version.get(api_version, ())
        return bool(apis) and all(api.is_removed(minor) for api in apis)

    def end_of_life(self, name: str, release: Version) -> datetime.date | None:
        """The day on which the fixes for its minor end. None where the makers name none."""
        return self.ends_of_life(name).get(release.line)

    def ends_of_life(self, name: str) -> Mapping[Version, datetime.date]:
        """By minor, for `kubernetes`, `rancher` or an add-on."""
        product = self.addons[name].endoflife if name in self.addons else name
        return self.generated.ends_of_life.get(product or "", {})

    def packaged(self, name: Packaged) -> PackagedFacts:
        """Read only by the runs that need it."""
        return self.generated.packaged(name)

    @property
    def rke2(self) -> PackagedFacts:
        return self.packaged("rke2")

    @cached_property
    def rke2_mapping(self) -> Rke2Mapping:
        return decode(BUILT_IN / "rke2-mapping.yaml", Rke2Mapping)

    def rancher_for(self, name: Packaged | None) -> Mapping[Version, RancherRelease]:
        """With what each release offers of that distribution, or else of RKE1."""
        if name and name not in self._managers:
            managers = self.packaged(name).managers(self.rancher)
            self._managers[name] = {release.version: release for release in managers}
        return self._managers[name] if name else self.rancher

    @cached_property
    def _managers(self) -> dict[Packaged, Mapping[Version, RancherRelease]]:
        return {}

    @cached_property
    def built_in_groups(self) -> frozenset[str]:
        return frozenset(map(group_of, self._by_api_version)) - {""}

    @cached_property
    def _by_api_version(self) -> Mapping[str, list[Api]]:
        return grouped((key.partition(" ")[0], api) for key, api in self.apis.items())

    @cached_property
    def _lineages(self) -> Mapping[str, Lineage]:
        return {kind: lineage for lineage in self.manifests.lineages for kind in lineage.kinds}

    @cached_property
    def stock_images(self) -> Mapping[str, Version]:
        """Every image that RKE deploys by itself, and the first minor that it comes with."""
        return {
            image: build.version.line
            for build in reversed(list(self.builds.values()))
            for images in (build.images, *(variant.images for variant in build.variants))
            for image in images.values()
            if image
        }


def user_catalog() -> Path:
    """Where `catalog import` and `catalog update` write, and every run reads."""
    chosen = os.environ.get("UPGRADE_PLAN_CATALOG")
    return Path(chosen) if chosen else platformdirs.user_data_path("upgrade-plan") / "catalog"


def load_catalog(extensions: Iterable[Path] = ()) -> Catalog:
    """The built-in catalog with each directory of `extensions` laid over it, in order."""
    present = [each for each in extensions if each.exists()]
    return _read_catalog(present) if present else _built_in()


@cache
def _built_in() -> Catalog:
    """One command can plan several times, and so does the review."""
    return _read_catalog(())


def _read_catalog(extensions: Iterable[Path]) -> Catalog:
    builds: dict[Version, KubernetesBuild] = {}
    releases: dict[Version, RkeRelease] = {}
    hazards: dict[str, Hazard] = {}
    addons: dict[str, Addon] = {}
    generated = Generated(BUILT_IN)
    files = sorted(file for file in BUILT_IN.iterdir() if file.is_file())
    for directory in (BUILT_IN, *extensions):
        for file in sorted(directory.glob("releases/*.json")):
            more_builds, more_releases = read_releases(file)
            for build in more_builds:
                builds[build.version] = _extended_build(builds.get(build.version), build)
            for release in more_releases:
                releases[release.version] = _extended(releases.get(release.version), release)
                if missing := [v for v in release.offers if v not in builds]:
                    raise CatalogError(
                        f"{file}: RKE {release.version} lists {missing[0]}, which has no entry"
                    )
            files.append(file)
        for file in sorted(directory.glob("hazards/*.y*ml")):
            hazard = decode(file, Hazard)
            hazards[hazard.id] = hazard
            files.append(file)
        for file in sorted(directory.glob("addons/*.y*ml")):
            addon = decode(file, Addon)
            addons[addon.name] = _extended_addon(addons.get(addon.name, addon), addon)
            files.append(file)
        if (file := directory / UPDATE).is_file():
            generated = generated.under(file)
            files.append(file)
    for name in addons.keys() & generated.addons.keys():
        addons[name] = generated.addons[name].added_to(addons[name])
    manifests = decode(BUILT_IN / "manifests.yaml", ManifestFacts)
    return Catalog(
        builds=dict(sorted(builds.items())),
        releases=dict(sorted(releases.items())),
        hazards=hazards,
        rke=decode(BUILT_IN / "rke.yaml", RkeFacts),
        config_keys=decode(BUILT_IN / "cluster-keys.json", dict[str, ConfigKey]),
        options=decode(BUILT_IN / "options.json", OptionTables),
        removals=decode(BUILT_IN / "removals.yaml", list[Removal]),
        apis=decode(BUILT_IN / "apis.json", dict[str, Api]) | manifests.config_files,
        manifests=manifests,
        addons=dict(sorted(addons.items())),
        rancher=generated.rancher,
        digest=hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()[:16],
        date=generated.date,
        generated=generated,
    )


def _extended_addon(known: Addon, new: Addon) -> Addon:
    """A release that is given replaces the one of that version, and the rest stays."""
    releases = {release.version: release for release in (*known.releases, *new.releases)}
    return replace(
        known,
        releases=tuple(releases[version] for version in sorted(releases)),
        images=tuple(dict.fromkeys([*known.images, *new.images])),
        charts=known.charts if known is new else (*new.charts, *known.charts),
        changes=tuple(dict.fromkeys([*known.changes, *new.changes])),
    )


def _extended_build(known: KubernetesBuild | None, new: KubernetesBuild) -> KubernetesBuild:
    """Old metadata must not undo what is known, so it only fills gaps."""
    return replace(known, templates=known.templates or new.templates) if known else new


def _extended(known: RkeRelease | None, new: RkeRelease) -> RkeRelease:
    if known is None:
        return new
    if new.is_confirmed:
        return replace(new, date=known.date)
    return replace(known, expected=tuple(sorted({*known.expected, *new.expected})))
