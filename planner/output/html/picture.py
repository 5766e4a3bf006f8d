"""The picture of a route: a row for each release of each install, over the Kubernetes minors."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from msgspec import Struct

from compat.versions import Version, version
from planner.model.plan import CHART, Install, Step, Support
from planner.output.html.lifetimes import EndOfLife, Lifetimes, SupportWindow
from planner.output.html.tracks import Station, Track
from planner.output.wording import PLATFORM

_WORST_FIRST: tuple[Support, ...] = ("unsupported", "unknown", "supported")
_MOST_LABELS = 11


class WindowBar(Struct, frozen=True):
    """In percent of the picture's width, like every `x` here."""

    x: float
    width: float
    is_sure: bool


class RouteMark(Struct, frozen=True):
    x: float
    minor: str
    support: str
    """A `Support`, or `runs` where the plan makes no statement."""


class ReleaseRow(Struct, frozen=True):
    release: str
    step: Step | None
    is_today: bool
    window: str
    bar: WindowBar | None
    marks: Sequence[RouteMark]
    end: EndOfLife


class BundledRow(Struct, frozen=True):
    name: str
    versions: str
    end: EndOfLife


class RoutePicture(Struct, frozen=True):
    names: Sequence[str]
    axis: Sequence[tuple[float, str]]
    installs: Sequence[tuple[str, Sequence[ReleaseRow]]]
    bundled: Sequence[BundledRow]
    unknown: Sequence[str]
    """Installs that stay as they are, and of which the catalog has nothing to draw."""


class _Axis:
    def __init__(self, stations: Sequence[Station]) -> None:
        """With a minor to spare on each side, to show whether a window ends with the route."""
        seen = [each.minor.core.minor for each in stations if each.minor]
        numbers = range(max(0, min(seen) - 1), max(seen) + 2) if seen else ()
        self.minors = [version(f"1.{number}") for number in numbers]
        self.width = 100 / max(1, len(self.minors))

    def centre(self, minor: Version) -> float:
        return round((minor.core.minor - self.minors[0].core.minor + 0.5) * self.width, 2)

    def labels(self) -> list[tuple[float, str]]:
        every = 1 + (len(self.minors) - 1) // _MOST_LABELS
        return [
            (self.centre(each), each.text if (n - 1) % every == 0 else "")
            for n, each in enumerate(self.minors)
        ]

    def bar(self, window: SupportWindow) -> WindowBar | None:
        inside = [each for each in self.minors if window.support_on(each) != "unsupported"]
        if not inside or not (window.min or window.max):
            return None
        start = round(self.centre(inside[0]) - self.width / 2, 2)
        is_sure = window.support_on(inside[0]) == "supported"
        return WindowBar(max(0, start), round(len(inside) * self.width, 2), is_sure)


def picture_of(track: Track, lifetimes: Lifetimes) -> RoutePicture:
    axis, drawn, bundled, unknown = _Axis(track.stations), [], [], []
    present = dict.fromkeys(id for each in track.stations for id in each.versions)
    for id in dict.fromkeys(["kubernetes", "rke", "rancher", *track.installs, *present]):
        if id not in present:
            unknown += [f"{_chart_name(id)} (version unknown)"] * (id in track.installs)
            continue
        install = track.install(id)
        if install.comes_with_kubernetes and id not in PLATFORM:
            bundled.append(_bundled(track, install, lifetimes))
            continue
        rows = list(_rows(track, install, axis, lifetimes))
        is_blank = all(mark.support == "unknown" for mark in rows[0].marks)
        if install.is_chart and is_blank and not rows[1:]:
            unknown.append(f"{_chart_name(id)} {rows[0].release}")
        else:
            drawn.append((track.title(id), rows))
    names = [name + f" ({n} installs)" * (n > 1) for name, n in sorted(Counter(unknown).items())]
    return RoutePicture(track.names, axis.labels(), drawn, bundled, names)


def _chart_name(id: str) -> str:
    return id.removeprefix(CHART).partition("@")[0]


def _rows(
    track: Track, install: Install, axis: _Axis, lifetimes: Lifetimes
) -> Iterator[ReleaseRow]:
    id, is_platform = install.id, install.id in PLATFORM
    for release, group in groupby(track.stations, key=lambda each: each.versions.get(id)):
        stations = list(group)
        if release is None:
            if (step := stations[0].step) and step.move_of(id):
                yield ReleaseRow("removed", step, False, "", None, (), EndOfLife(""))
            continue
        window = None if is_platform else lifetimes.window(install, release, track.distribution)
        yield ReleaseRow(
            release.replace("+chart.", ", chart "),
            stations[0].step,
            stations[0] is track.stations[0],
            window.text if window else "",
            axis.bar(window) if window else None,
            list(_marks(id, stations, axis)),
            lifetimes.end_of_life(install, release),
        )


def _marks(id: str, stations: Sequence[Station], axis: _Axis) -> Iterator[RouteMark]:
    for minor, group in groupby(stations, key=lambda each: each.minor):
        if minor:
            own = list(group)
            # The plan's own word also counts what a chart renders, so it outranks the window.
            said = {each.support.get(id) for each in [e for e in own if e.step] or own}
            support = next((each for each in _WORST_FIRST if each in said), "runs")
            yield RouteMark(axis.centre(minor), minor.text, support)


def _bundled(track: Track, install: Install, lifetimes: Lifetimes) -> BundledRow:
    id = install.id
    now, then = (track.stations[n].versions.get(id) for n in (0, -1))
    moves = [move for each in track.stations if each.step and (move := each.step.move_of(id))]
    if moves and moves[-1].to is None:
        return BundledRow(id, " → ".join(filter(None, (now, "removed"))), EndOfLife(""))
    span = " → ".join(dict.fromkeys(filter(None, (now, then)))) if then else f"{now} today"
    if not (now or then):
        span = "on a part of the route"
    return BundledRow(id, span, lifetimes.end_of_life(install, then or now or ""))
