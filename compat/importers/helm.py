"""Charts and releases, from the index.yaml of a Helm repository. All raise ValueError."""

from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

from msgspec import Struct

from compat.addons import (
    Addon,
    AddonRelease,
    Chart,
    ChartRun,
    Published,
    Window,
    WindowKind,
    overlaid,
)
from compat.constraints import minors_of
from compat.importers.reading import parsed
from compat.importers.tags import is_final, newer_than_known
from compat.versions import Range, Version, maybe_version

Index: TypeAlias = Mapping[str, list[dict[str, Any]] | None]

_RANCHER = "catalog.cattle.io"


class _Index(Struct):
    entries: dict[str, list[dict[str, Any]] | None]


class _Entry(NamedTuple):
    app: Version | None
    window: Window | None
    annotations: Mapping[str, Any]


def read_index(data: bytes) -> Index:
    return parsed(data, _Index, "the index.yaml of a Helm repository").entries


def from_index(addon: Addon, chart: Chart, index: Index, source: str) -> Published:
    """What the index adds to one chart of an add-on. `source` is the address to cite."""
    entries = {at: e for at, e in _entries(index, chart.name, source).items() if is_final(at)}
    if not entries:
        raise ValueError(f"it lists no release of the chart {chart.name}")
    newest = max(entries)
    app = entries[newest].app
    if not (chart.runs or (app and _fits(addon, app) and app.line != newest.line)):
        # A release counts only once the charts that move with it are there too.
        siblings = [c.name for c in addon.charts if c.companion and c.index == chart.index]
        # A fix of the chart alone has a number that no release has.
        own = {at for at, each in entries.items() if each.app == at or not _fits(addon, each.app)}
        whole = own.intersection(*(_entries(index, name, source) for name in siblings))
        releases = (
            _release(addon, at, entries[at].window) for at in newer_than_known(addon, whole)
        )
        return Published(addon.name, tuple(releases))
    runs = _runs(addon, chart, entries)
    carried = newer_than_known(addon, (run.app for run in runs))
    return Published(
        addon.name, tuple(map(AddonRelease, carried)), (Chart(chart.name, chart.publishers, runs),)
    )


def from_rancher_index(addon: Addon, index: Index, source: str) -> Published:
    """The new versions of one of Rancher's own charts, from a branch of rancher/charts."""
    releases = []
    for at, entry in sorted(_entries(index, addon.charts[0].name, source).items()):
        is_known = any(
            (each.first or each.version) <= at <= each.version for each in addon.releases
        )
        if is_known or "-rc" in at.text or at.core.prerelease:
            continue
        try:
            listed = _window("catalog", entry.annotations.get(f"{_RANCHER}/kube-version"), source)
            low, high = minors_of(str(entry.annotations.get(f"{_RANCHER}/rancher-version", "")))
        except ValueError:
            continue
        if low:  # or it would seem to go with every older Rancher
            rancher = Range(str(low) if low == high else f">={low}" + f" <={high}" * bool(high))
            windows = tuple(filter(None, (entry.window, listed)))
            releases.append(AddonRelease(at, windows, at, rancher, entry.app))
    return Published(addon.name, tuple(releases))


def _entries(index: Index, name: str, source: str) -> dict[Version, _Entry]:
    """A version whose limit cannot be read is left out, so that it stays unknown."""
    found = {}
    for row in index.get(name) or ():
        at, annotations = _release_in(row.get("version")), row.get("annotations")
        try:
            window = _window("chart", row.get("kubeVersion"), source)
        except ValueError:
            continue
        if at and not row.get("removed"):
            app = _release_in(row.get("appVersion"))
            found[at] = _Entry(app, window, annotations if isinstance(annotations, dict) else {})
    return found


def _release_in(value: object) -> Version | None:
    found = maybe_version(value) if isinstance(value, str) else None
    return found if found and not found.is_line else None


def _window(kind: WindowKind, constraint: object, source: str) -> Window | None:
    bounds = minors_of(str(constraint or ""))
    return Window(kind, (source,), *bounds) if any(bounds) else None


def _fits(addon: Addon, app: Version | None) -> bool:
    """Not older than all that is on record, nor a placeholder such as 0.0.1."""
    return bool(app and addon.releases and app.line >= addon.releases[0].version.line)


def _release(addon: Addon, at: Version, window: Window | None) -> AddonRelease:
    """With the chart's limits, unless it will inherit the same."""
    before = addon.release(at)
    inherited = [(w.min, w.max) for w in before.windows if w.kind == "chart"] if before else []
    if window is None or (window.min, window.max) in inherited:
        return AddonRelease(at)
    # As two limits: one window with both ends would pass for a promise of support.
    halves = ((window.min, None), (None, window.max))
    return AddonRelease(at, tuple(Window("chart", window.sources, *e) for e in halves if any(e)))


def _runs(addon: Addon, chart: Chart, entries: Mapping[Version, _Entry]) -> tuple[ChartRun, ...]:
    """An index drops old versions, so what it does not list stays as it is known."""
    listed, unclear = [], []
    for at, entry in sorted(entries.items()):
        known = next((run for run in chart.runs if run.first <= at <= run.last), None)
        if not (entry.app and is_final(entry.app) and _fits(addon, entry.app)):
            unclear += [] if known else [at]
            continue
        run = ChartRun(at, at, entry.app, entry.window)
        listed.append(
            ChartRun(at, at, known.app, known.window) if known and known.is_like(run) else run
        )
    return overlaid(chart.runs, listed, unclear)
