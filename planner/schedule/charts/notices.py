"""Findings about a chart as a whole."""

from collections.abc import Iterator, Sequence

from compat.graph import UNKNOWN
from compat.versions import Version
from migrations.wording import listed
from planner.charts.store import StoredChart
from planner.cluster.addons.installed import InstalledAddon, number
from planner.cluster.view import ClusterView
from planner.model import finding_types
from planner.model.findings import Findings
from planner.route.chart_fit import window_against
from planner.schedule.charts.upgrade import ChartUpgrade


def report_move(
    view: ClusterView,
    findings: Findings,
    step: int | None,
    installed: InstalledAddon,
    old: Version,
    new: Version,
) -> None:
    """What can be said without the charts."""
    place, name = view.location_of_addon(installed), installed.source.name
    if installed.chart_range and step:
        findings.add(
            finding_types.CHART_RANGE,
            "note",
            f"The chart {name} follows a range, and is taken to be at {number(old)}. This step "
            f"pins it to {number(new)}.",
            f"If another version runs, pass it with --from {installed.id}=VERSION.",
            place,
            step=step,
            topic=installed.id,
        )
    if addon := installed.namesake:
        is_strict = old.line != new.line and (addon.rule != "free" or bool(addon.stops))
        stops = " Some of its releases must not be skipped." * is_strict
        findings.add(
            finding_types.CHART_NAMESAKE,
            "blocker" if is_strict else "warning",
            f"This chart may install {addon.name}, whose upgrade rules were not applied.{stops}",
            f"If it does, plan with --from {addon.name}=VERSION and --to {addon.name}=VERSION.",
            place,
            step=step,
            topic=f"{installed.id} {new}",
            sources=addon.sources,
        )


def report_kube_version(
    upgrade: ChartUpgrade, view: ClusterView, findings: Findings
) -> Iterator[str]:
    """The route of a known add-on goes by the catalog, which may not have this chart's limit."""
    installed, kubernetes = upgrade.installed, upgrade.kubernetes
    window = window_against(upgrade.new.about.kube_version, kubernetes)
    if window and not installed.is_chart:
        yield findings.add(
            finding_types.CHART_KUBE_VERSION,
            "blocker",
            f"{upgrade.title} has a kubeVersion of {window.span}, so Helm refuses to install it on "
            f"Kubernetes {kubernetes}.",
            "Ask for a Kubernetes version in that range too, or for another version of the chart.",
            view.location_of_addon(installed),
            step=upgrade.step,
            topic=f"{installed.id} {upgrade.new.about.version}",
        )


def report_unserved(
    view: ClusterView,
    findings: Findings,
    installed: InstalledAddon,
    chart: StoredChart,
    apis: Sequence[str],
    step: int | None,
    today: Version,
    kubernetes: Version,
) -> Iterator[str]:
    """Yields the id of each finding."""
    at, known = chart.about.version, view.inputs.catalog.apis
    is_running = at == installed.running_chart and today != UNKNOWN
    already = [each for each in apis if is_running and not known[each].is_served(today.line)]
    new = [each for each in apis if each not in already]
    lead = f"With your values, the chart {chart.name} {number(at)} renders"
    remedy = (
        "Turn off the value that creates the object, or upgrade the chart to a version without it."
    )
    if not view.store.fetches and installed.is_chart:
        remedy += " With --fetch, the plan looks for that version."
    for names, minor in ((new, kubernetes.line), (already, today.line)):
        if names:
            yield findings.add(
                finding_types.CHART_API,
                "blocker" if names is new else "warning",
                f"{lead} {listed(names)}, which Kubernetes {minor} does not serve."
                + " If it runs today, it has other values or another version." * (names is already),
                remedy,
                view.location_of_addon(installed),
                step=step,
                topic=f"{installed.id} {at} {names}",
            )
