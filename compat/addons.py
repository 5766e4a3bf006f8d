"""Add-ons: their releases, where each one runs, and how one leads to the next."""

from collections.abc import Iterable, Sequence
from typing import Literal, TypeAlias

from compat.decoding import Record
from compat.hazards import Condition, Sources
from compat.records import replace
from compat.versions import Range, Version

WindowKind: TypeAlias = Literal["hard", "chart", "catalog", "manifest", "supported", "tested"]
UpgradeRule: TypeAlias = Literal["free", "one-minor", "two-minors"]


class Window(Record, frozen=True):
    """Kubernetes minors, both included. A missing bound is not on record."""

    kind: WindowKind
    sources: Sources
    min: Version | None = None
    max: Version | None = None

    def admits(self, kubernetes: Version) -> bool:
        minor = kubernetes.line
        return not (self.min and minor < self.min) and not (self.max and minor > self.max)

    @property
    def span(self) -> str:
        if self.min and self.max:
            return self.min.text if self.min == self.max else f"{self.min} to {self.max}"
        return f"{self.min} and later" if self.min else f"{self.max} and earlier"


class AddonRelease(Record, frozen=True):
    version: Version
    """For Rancher's charts, the chart's."""
    windows: tuple[Window, ...] = ()
    first: Version | None = None
    """The earlier patch from which the same holds. The newest of a line speaks for all others."""
    rancher: Range | None = None
    """The Rancher releases that list it, or that work beside it."""
    app: Version | None = None
    """What one of Rancher's charts carries."""
    is_unread: bool = False
    """Its minor is known only from an index or a tag: nobody has read its notes."""


class ChartRun(Record, frozen=True):
    """Chart versions that carry the same release."""

    first: Version
    last: Version
    app: Version
    window: Window | None = None

    def is_like(self, other: "ChartRun") -> bool:
        """Whether both carry the same release within the same limits."""
        limits = {run.window.span if run.window else None for run in (self, other)}
        return self.app == other.app and len(limits) == 1


class Chart(Record, frozen=True):
    name: str
    publishers: tuple[str, ...] = ()
    """Words of which one is in its repository's address. Empty where nobody else uses the name."""
    runs: tuple[ChartRun, ...] = ()
    """Empty where the chart is numbered as the release."""
    index: str | None = None
    """The address of its repository's index.yaml."""
    companion: Literal["before", "after"] | None = None
    """For a chart that is numbered as the main one and moves with it: when it is rolled out."""

    def app_of(self, chart: Version) -> Version | None:
        """The release that one of its versions carries."""
        if not self.runs:
            return chart
        return next((run.app for run in self.runs if run.first <= chart <= run.last), None)


class RequiredStop(Record, frozen=True):
    first: Version
    last: Version


class ChartUse(Record, frozen=True):
    """A release of one of the add-on's charts, for which all that is given holds."""

    names: tuple[str, ...] = ()
    sets: tuple[str, ...] = ()
    """Dotted paths among its values, of which it has to set one."""
    to: str | None = None
    """What that value has to be."""
    repository: str | None = None
    """A part of the address of the chart's repository."""


class BreakingChange(Record, frozen=True):
    """A breaking change, or something that the makers say must be done."""

    version: Version
    what: str
    remedy: str
    sources: Sources
    before_kubernetes: Version | None = None
    due: Literal["before", "after"] | None = None
    """When a person must act, counted from the upgrade. None for what is only worth knowing."""
    command: str | None = None
    when: tuple[Condition, ...] = ()
    """All must hold."""
    only_with: ChartUse | None = None
    unless: ChartUse | None = None
    each_minor: bool = False
    """Whether it comes again with every later minor."""
    is_about_crds: bool = False
    """Then it is not needed where the deployer applies the chart's CRDs at each upgrade."""
    if_bundled: Literal["always", "with-values", "never"] = "always"
    """Whether it concerns someone who has the add-on from RKE2 or K3s."""


class Floor(Record, frozen=True):
    since: Version
    """The add-on's release."""
    min: Version


class Managed(Record, frozen=True):
    """A program that the add-on runs, and of which each release needs a lowest version."""

    name: str
    kind: str
    image_at: str
    """The dotted path of its image in an object of that kind."""
    floors: tuple[Floor, ...]
    remedy: str
    sources: Sources
    value_at: str | None = None
    """The same in the values of one of the add-on's charts."""


class Retirement(Record, frozen=True):
    status: str
    sources: Sources
    date: str | None = None
    successors: tuple[str, ...] = ()


class Addon(Record, frozen=True):
    name: str
    releases: tuple[AddonRelease, ...]
    """Oldest first."""
    sources: Sources
    """Of the upgrade rule."""
    images: tuple[str, ...] = ()
    """How the path of an image ends, under any registry."""
    charts: tuple[Chart, ...] = ()
    owners: tuple[str, ...] = ()
    """On GitHub, whose tags and release files are the real ones."""
    rule: UpgradeRule = "free"
    leaves_from_latest: bool = False
    """A line is left only from its last patch."""
    stops: tuple[RequiredStop, ...] = ()
    jumps: tuple[tuple[Version, Version], ...] = ()
    """From the last patch of one line to another, whatever the rule."""
    retirement: Retirement | None = None
    is_rancher_chart: bool = False
    is_reversible: bool = True
    provides: Literal["network", "storage", "delivery"] | None = None
    """What everything else on the cluster needs. No other step shares a wave with its upgrade."""
    advice: str | None = None
    """What every upgrade of it needs, as a sentence."""
    image_moves_from: Version | None = None
    """From here on the rules make every change that a vendored manifest needs besides."""
    lines_by_tag: dict[str, Version] = {}
    """Where images are numbered apart from releases: by the image's minor."""
    changes: tuple[BreakingChange, ...] = ()
    manages: tuple[Managed, ...] = ()
    repository: str | None = None
    """The Git repository whose tags are its releases."""
    endoflife: str | None = None
    """Its name at endoflife.date."""
    version_annotation: str | None = None
    """For one that is nothing but CRDs: their annotation that names the release."""

    def release(self, version: Version) -> AddonRelease | None:
        """What is known of a version, which need not be the one on record."""
        in_line = [each for each in self.releases if each.version.line == version.line]
        own = (each for each in in_line if (each.first or each.version) <= version <= each.version)
        return next(own, in_line[-1] if in_line else None)


class Published(Record, frozen=True):
    """What an importer has read of an add-on from its makers' indexes."""

    name: str
    releases: tuple[AddonRelease, ...] = ()
    charts: tuple[Chart, ...] = ()
    """Each with its runs. It is known by its name and its publishers."""

    def added_to(self, addon: Addon) -> Addon:
        """What a person has written stands."""
        releases = {each.version: each for each in addon.releases}
        last = {each.version.line: each for each in addon.releases}
        for new in self.releases:
            before = last.get(new.version.line)
            if addon.is_rancher_chart:  # the index has all that there is to know of those
                releases.setdefault(new.version, new)
            elif before is None:
                releases[new.version] = last[new.version.line] = replace(new, is_unread=True)
            elif new.version > before.version:
                own = {window.kind for window in new.windows}
                windows = (*(w for w in before.windows if w.kind not in own), *new.windows)
                releases[new.version] = last[new.version.line] = replace(
                    before, version=new.version, windows=windows, first=None
                )
        runs = {(each.name, each.publishers): each.runs for each in self.charts}
        return replace(
            addon,
            releases=tuple(releases[version] for version in sorted(releases)),
            charts=tuple(
                replace(each, runs=overlaid(runs.get((each.name, each.publishers), ()), each.runs))
                for each in addon.charts
            ),
        )

    def with_later(self, later: "Published") -> "Published":
        releases = {each.version: each for each in (*self.releases, *later.releases)}
        charts = {(each.name, each.publishers): each for each in self.charts}
        for each in later.charts:
            known = charts.get(key := (each.name, each.publishers))
            charts[key] = replace(each, runs=overlaid(known.runs if known else (), each.runs))
        ordered = tuple(releases[version] for version in sorted(releases))
        return Published(self.name, ordered, tuple(charts.values()))


def overlaid(
    below: Sequence[ChartRun], above: Sequence[ChartRun], breaks: Iterable[Version] | None = None
) -> tuple[ChartRun, ...]:
    """All runs of both. Given `breaks`, like neighbours are joined unless one lies between them."""
    if not above:
        return tuple(below)
    points: dict[Version, ChartRun | None] = dict.fromkeys(breaks or ())
    for run in below:
        ends = (run.first, run.last)
        points |= {at: run for at in ends if not any(e.first <= at <= e.last for e in above)}
    points |= {at: run for run in above for at in (run.first, run.last)}
    runs: list[ChartRun] = []
    previous = None
    for at in sorted(points):
        here = points[at]
        if here and previous and (here is previous if breaks is None else here.is_like(previous)):
            runs[-1] = replace(runs[-1], last=at)
        elif here:
            runs.append(replace(here, first=at, last=at))
        previous = here
    return tuple(runs)
