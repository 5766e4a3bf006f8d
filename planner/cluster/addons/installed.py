"""One deployed copy of a component, with every place that pins its version."""

from collections.abc import Collection
from typing import Literal, TypeAlias

from msgspec import Struct

from compat.addons import Addon, Chart
from compat.versions import Version, version
from migrations.chart_pin import Caveat, ChartPin, ChartSource
from migrations.deployed import ChartMove, Deployed
from migrations.spots import Spot
from planner.model.plan import CHART

Counts: TypeAlias = Literal["chart", "release"] | None
_WITH_CHART = "+chart."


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
    chart_range: str = ""
    """What the files have in place of one version of its chart."""
    stated_chart: Version | None = None
    """From --from."""
    namesake: Addon | None = None
    """For a chart: the known add-on that it may install."""

    @property
    def name(self) -> str:
        return self.addon.name

    @property
    def is_chart(self) -> bool:
        """Whether it is no known add-on, and goes by the version of its chart."""
        return self.addon.name.startswith(CHART)

    @property
    def source(self) -> ChartSource:
        """For one that has a chart."""
        return self.releases[0].chart

    @property
    def chart_id(self) -> str:
        """The name by which --to tells it from other installs of its chart."""
        return (
            f"{CHART}{self.source.name}@{self.namespace or 'default'}/{self.release_name}".lower()
        )

    @property
    def running_chart(self) -> Version | None:
        """Its pin may be set ahead of the cluster, as when a step's edit is made by hand."""
        if self.is_chart:
            return self.version
        if named := self.stated_chart or chart_in(self.version):
            return named
        pin = self.chart_version
        app = self.chart.app_of(pin) if self.chart and pin else None
        is_ahead = self.is_stated and app and app > self.version and not app.within(self.version)
        return self.usual_chart(self.version) if is_ahead else pin

    def usual_chart(self, release: Version) -> Version | None:
        """The last version of its chart that carries a release."""
        if self.chart is None or not self.chart.runs:
            return release if self.chart and not release.is_line else None
        return next((run.last for run in reversed(self.chart.runs) if run.app == release), None)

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


def with_chart(release: Version, chart: Version) -> Version:
    """A release with another chart than its usual one. It sorts after the plain release."""
    core = release.core
    return version(f"{core.major}.{core.minor}.{core.patch}{_WITH_CHART}{number(chart)}")


def chart_in(release: Version) -> Version | None:
    chart = release.text.partition(_WITH_CHART)[2]
    return version(chart) if chart else None


def program_of(release: Version) -> Version:
    return version(release.text.partition(_WITH_CHART)[0]) if release.build else release


def number(release: Version) -> str:
    return release.text.removeprefix("v").replace(_WITH_CHART, " with chart ")


def spoken(name: str, release: Version) -> str:
    return f"{'Rancher' if name == 'rancher' else name} {number(release)}"


def deployed(
    installed: InstalledAddon,
    old: Version,
    new: Version,
    hazards: Collection[str] = (),
    charts: tuple[Version | None, Version | None] = (None, None),
) -> Deployed:
    """`charts` are the versions of its chart that go with `old` and with `new`."""
    before, after = charts
    return Deployed(
        installed.name,
        program_of(new),
        program_of(old),
        installed.containers,
        installed.releases,
        hazards=tuple(hazards),
        chart=ChartMove(before or after, after) if after else None,
    )
