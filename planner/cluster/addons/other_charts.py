"""Charts that are no known add-on, as installs that go by the chart's own version."""

from collections.abc import Iterable, Iterator

from compat.addons import Addon, Chart
from compat.constraints import satisfies
from compat.graph import UNKNOWN
from compat.records import replace
from compat.versions import Version, maybe_version
from migrations.wording import is_placeholder
from planner.charts.store import ChartStore
from planner.cluster.addons import charts
from planner.cluster.addons.charts import Releases
from planner.cluster.addons.installed import InstalledAddon, VersionPin
from planner.cluster.view import ClusterView
from planner.model.findings import unassessed
from planner.model.plan import CHART, Unassessed


def chart_install(releases: Releases, view: ClusterView, *, has_variants: bool) -> InstalledAddon:
    """Its version is UNKNOWN unless the files pin exactly one."""
    first, chart = releases[0], Chart(releases[0].chart.name)
    addon = Addon(CHART + chart.name.lower(), (), (), charts=(chart,))
    text = first.version.text if first.version else ""
    pinned = maybe_version(text) if _is_certain(releases) else None
    exact = pinned if pinned and not pinned.is_line else None
    pin = VersionPin(charts.version_line(first), "chart", "chart" if exact else None, text)
    pins = [charts.version_pin(releases, pin)]
    installed = InstalledAddon(
        addon, exact or UNKNOWN, "", first.namespace, first.release, chart, exact, pins
    )
    if _is_certain(releases) and not exact and _is_range(text):
        installed.chart_range = text or "*"
        installed.pins = [replace(each, counts="chart") for each in pins]
    charts.add_releases(installed, releases, view, has_variants=has_variants)
    return installed


def in_place_of(unsure: InstalledAddon, view: ClusterView) -> Iterator[InstalledAddon]:
    """An add-on whose own version is not known still has charts that can be judged."""
    obstacles = {pin.spot: pin.obstacles for pin in unsure.pins}
    for releases in charts.by_version_line([e for e in unsure.releases if not e.is_bundled]):
        installed = chart_install(releases, view, has_variants=False)
        installed.pins = [replace(e, obstacles=obstacles.get(e.spot, ())) for e in installed.pins]
        installed.namesake = unsure.addon
        yield installed


def resolve_ranges(installs: Iterable[InstalledAddon], store: ChartStore) -> None:
    """A deployer installs the newest version that its range admits."""
    for each in installs:
        if each.chart_range and each.version == UNKNOWN and store.lists_all(each.source):
            admitted = (v for v in store.versions(each.source) if satisfies(v, each.chart_range))
            each.version = max(admitted, default=UNKNOWN)


def without_version(installed: InstalledAddon, view: ClusterView) -> Iterator[Unassessed]:
    """Why a chart that is installed could not be looked into."""
    source, first = installed.source, installed.releases[0]
    state = f"Pass the version that runs: --from {installed.id}=VERSION."
    reason, remedy = f"The files do not show the version of the chart {source.name}.", state
    if first.version is None:
        reason = f"These files do not say which version of the chart {source.name} is installed."
    elif installed.chart_range and view.store.lists_all(source):
        reason = f"No known version of the chart {source.name} is in the range that is set here."
    elif installed.chart_range:
        reason = f"The chart {source.name} is not pinned to one version."
        remedy = view.store.why_unavailable(source).remedy
    for place in charts.locations(installed.releases, view):
        yield unassessed("unknown-chart", reason, remedy, place)


def _is_certain(releases: Releases) -> bool:
    return all(each.version and each.version.is_certain for each in releases)


def _is_range(text: str) -> bool:
    try:
        satisfies(Version("1.0.0"), text)
    except ValueError:
        return False
    return not is_placeholder(text)
