"""One deployed copy of a component, with every place that pins its version."""

from collections.abc import Collection
from typing import Literal, TypeAlias

from msgspec import Struct

from compat.addons import Addon, Chart
from compat.versions import Version
from migrations.chart_pin import Caveat, ChartPin
from migrations.deployed import Deployed
from migrations.spots import Spot

Counts: TypeAlias = Literal["chart", "release"] | None


class VersionPin(Struct, frozen=True):
    spot: Spot
    form: Literal["crds", "chart", "tag", "image", "report"]
    """`tag` overrides an image in a chart's values, and `report` only tells what runs."""
    counts: Counts
    """Whose version it holds. None if neither's, so that there is no telling what it becomes."""
    old: str = ""
    """The version, where that is only a part of the text."""
    obstacles: tuple[Caveat, ...] = ()


class InstalledAddon(Struct, eq=False):
    addon: Addon
    version: Version
    id: str = ""
    namespace: str | None = None
    release_name: str = ""
    chart: Chart | None = None
    chart_version: Version | None = None
    pins: list[VersionPin] = []
    releases: list[ChartPin] = []
    warnings: list[Caveat] = []
    """Of what may keep a new version from the cluster, or take it to others."""
    pinned: Version | None = None
    """What its pins say, where something else has decided `version`."""
    is_stated: bool = False
    """Its version is from --from, or from the finished steps."""
    seen_in: str | None = None
    """What in the live cluster shows its version."""

    @property
    def name(self) -> str:
        return self.addon.name

    @property
    def file(self) -> str | None:
        return self.pins[0].spot.address.file if self.pins else None

    @property
    def is_vendored(self) -> bool:
        return self.chart is None and any(pin.form == "image" for pin in self.pins)

    @property
    def containers(self) -> list[Spot]:
        images = (pin.spot for pin in self.pins if pin.form == "image")
        return [Spot(image.address, image.kind, image.path[:-1]) for image in images]


def spoken(name: str, version: Version) -> str:
    return f"{'Rancher' if name == 'rancher' else name} {version.text.removeprefix('v')}"


def deployed(
    installed: InstalledAddon, old: Version, new: Version, hazards: Collection[str] = ()
) -> Deployed:
    return Deployed(
        installed.name, new, old, installed.containers, installed.releases, hazards=tuple(hazards)
    )
