"""Look into the charts at each step, and keep account of those that could not be looked into."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from contextlib import suppress

from compat.graph import UNKNOWN
from compat.records import replace
from compat.versions import Version
from migrations.chart_pin import ChartPin
from migrations.documents.values import Json, KeyPath
from migrations.rule import Rule
from migrations.wording import listed
from planner.charts.apis import rendered_closed, unserved_apis
from planner.charts.compare import compare_values
from planner.charts.render import ReleaseInput, RenderError
from planner.charts.secret_text import SecretText
from planner.charts.store import ChartUnavailableError, StoredChart
from planner.cluster.addons.charts import locations
from planner.cluster.addons.installed import InstalledAddon, number
from planner.cluster.addons.release_inputs import own_releases, release_input
from planner.cluster.identify import ClusterState
from planner.cluster.view import ClusterView
from planner.model import finding_types
from planner.model.findings import Findings, unassessed
from planner.model.plan import Code, Unassessed
from planner.parallel import in_threads
from planner.route.addon_options import AddonOptions
from planner.schedule.charts.custom_resources import RESOURCE_RULES
from planner.schedule.charts.notices import report_kube_version, report_move, report_unserved
from planner.schedule.charts.object_report import ObjectReport
from planner.schedule.charts.objects import report_closed
from planner.schedule.charts.upgrade import ChartUpgrade
from planner.schedule.charts.values import report_values, shown_path

_NO_HELM = (
    "helm is not installed, so the chart was not rendered.",
    "Install helm (https://helm.sh/docs/intro/install/), and run this again.",
)
_BY_HAND = "Run `helm template` with your values to see why, and read the chart's upgrade notes."


class ChartReport:
    def __init__(self, view: ClusterView, findings: Findings, state: ClusterState) -> None:
        self.view, self.findings, self.today = view, findings, state.start.stop.kubernetes
        self.installs = [each for each in state.addons.installs if each.chart]
        self.ends: dict[InstalledAddon, Version] = {}
        """The chart's version after the last step that moves it."""
        self.digests: dict[InstalledAddon, dict[Version, str]] = defaultdict(dict)
        self.found: dict[InstalledAddon, list[str]] = {}
        """The ids of the findings, for each install whose chart was rendered."""
        self._refused: dict[ChartPin, list[KeyPath]] = defaultdict(list)
        """The values that an earlier step has told the operator to change."""
        self._gaps: dict[Unassessed, None] = {}
        self._tried: set[InstalledAddon] = set()
        self._objects = ObjectReport(view, findings)

    def releases_of(self, installed: InstalledAddon) -> dict[ChartPin, ReleaseInput]:
        """With the values as they now stand."""
        found = {}
        for pin in own_releases(installed) if installed.chart else ():
            release = release_input(pin, self.view)
            found[pin] = replace(release, values=_without(release.values, self._refused[pin]))
        return found

    def conversions(
        self, installed: InstalledAddon, at: Version, old: Version | None, new: Version | None
    ) -> list[Rule]:
        """The rules that convert custom resources ahead of a step, on that Kubernetes."""
        rules = []
        for pin, release in self.releases_of(installed).items() if old != new else ():
            with suppress(ChartUnavailableError, RenderError):  # which the step itself reports
                if old and new:
                    first, second = (self._chart(installed, pin, e, release) for e in (old, new))
                    rules += self._objects.conversions(first, second, release, at)
        return rules

    def claim_resources(self, installed: InstalledAddon) -> None:
        """Count what the rules for custom resources have just found as this install's."""
        taken = {each for ids in self.found.values() for each in ids}
        found = (each for each in self.findings.entries if each.rule in RESOURCE_RULES)
        self.found.get(installed, []).extend(each.id for each in found if each.id not in taken)

    def upgraded(
        self,
        step: int | None,
        options: AddonOptions,
        before: Mapping[ChartPin, ReleaseInput],
        kubernetes: Version,
        old: Version | None,
        new: Version | None,
    ) -> list[ChartUpgrade]:
        """Judge a step that has been patched. `before` is from `releases_of`, ahead of that."""
        installed, upgrades = options.installed, []
        if not (installed.chart and old and new) or old == new:
            return []
        self.ends[installed] = new
        self._tried.add(installed)
        report_move(self.view, self.findings, step, installed, old, new)
        for pin, after in self.releases_of(installed).items():
            try:
                first, second = (self._chart(installed, pin, at, after) for at in (old, new))
            except ChartUnavailableError as error:
                self._uncompared(step, options, pin, new, error)
                continue
            view, on_progress, charts = self.view, self.view.inputs.on_progress, (first, second)
            on_progress(f"Comparing the chart {pin.chart.name} {number(old)} with {number(new)}")
            secret = SecretText(pin.values, charts)
            verdict = compare_values(view.helm, *charts, after, kubernetes, on_progress, secret)
            releases = before[pin], after
            upgrades.append(
                ChartUpgrade(step, installed, pin, *charts, kubernetes, *releases, verdict)
            )
            self._judge(upgrades[-1])
            upgrades[-1] = self._with_objects(upgrades[-1], options)
        return upgrades

    def _with_objects(self, upgrade: ChartUpgrade, options: AddonOptions) -> ChartUpgrade:
        if upgrade.verdict.accepted is not None:
            with suppress(RenderError):
                upgrade = replace(upgrade, objects=self._objects.compared(upgrade))
                self.found[upgrade.installed] += self._objects.report(upgrade, options)
                return upgrade
        reason = f"{upgrade.title} and the one before it do not both render with your values, so "
        reason += "their objects, CRDs and images were not compared."
        self._gap("unrendered-chart", reason, _BY_HAND, upgrade.pin)
        return upgrade

    def _judge(self, upgrade: ChartUpgrade) -> None:
        view, verdict, installed, pin = self.view, upgrade.verdict, upgrade.installed, upgrade.pin
        found = self.found.setdefault(installed, [])
        found += report_values(upgrade, view, self.findings)
        found += report_kube_version(upgrade, view, self.findings)
        self._refused[pin] += [each.path for each in verdict.broken if each.outcome != "ignored"]
        self._unread_values(pin)
        if verdict.unjudged:
            names = listed(dict.fromkeys(shown_path(upgrade, e) for e in verdict.unjudged), most=5)
            reason = f"{upgrade.title} may no longer read {names}. The renders did not show it."
            self._gap("unrendered-chart", reason, "Check them against its upgrade notes.", pin)
        if verdict.failure:
            is_whole = not any(each.unread for each in pin.values)
            found.append(
                self.findings.add(
                    finding_types.CHART_FAILS,
                    "blocker" if is_whole else "warning",
                    f"{upgrade.title} does not render with your values. {verdict.failure}",
                    _BY_HAND,
                    view.location_of_addon(installed),
                    step=upgrade.step,
                    topic=f"{installed.id} {upgrade.new.about.version}",
                )
            )
        elif verdict.accepted is not None:
            release = replace(upgrade.after, values=verdict.accepted)
            self._check_apis(upgrade.step, installed, pin, upgrade.new, release, upgrade.kubernetes)

    def carried(
        self, step: int | None, held: Mapping[AddonOptions, Version], kubernetes: Version
    ) -> None:
        """The charts that stay as they are, on a Kubernetes version."""
        charts = {e.installed: e.chart_at(at) for e, at in held.items() if e.installed.chart}
        self._look_into(step, charts, kubernetes)

    def _look_into(
        self, step: int | None, charts: Mapping[InstalledAddon, Version | None], at: Version
    ) -> None:
        tasks: list[tuple[InstalledAddon, ChartPin, StoredChart, ReleaseInput]] = []
        for installed, chart in charts.items():
            self._tried.add(installed)
            for pin, release in self.releases_of(installed).items() if chart else ():
                assert chart
                try:
                    stored = self._chart(installed, pin, chart, release)
                except ChartUnavailableError as error:
                    # The catalog speaks for a known add-on, and a namesake is listed already.
                    if (installed.is_chart and not installed.namesake) or self.view.store.fetches:
                        self._unavailable(error, pin)
                    continue
                tasks.append((installed, pin, stored, release))
        in_threads(lambda task: self._unserved(*task[2:], at), tasks)  # which are then cached
        for task in tasks:
            self._check_apis(step, *task, at)

    def _unserved(
        self, chart: StoredChart, release: ReleaseInput, kubernetes: Version
    ) -> list[str] | RenderError:
        helm = self.view.helm
        try:
            if kubernetes == UNKNOWN:
                helm.summary(chart, release, kubernetes)
                return []
            return unserved_apis(helm, chart, release, kubernetes.line, self.today.line)
        except RenderError as error:
            return error

    def _check_apis(
        self,
        step: int | None,
        installed: InstalledAddon,
        pin: ChartPin,
        chart: StoredChart,
        release: ReleaseInput,
        kubernetes: Version,
    ) -> None:
        apis = self._unserved(chart, release, kubernetes)
        if isinstance(apis, RenderError):
            where = f" It stops at {apis.place}." if apis.place else ""
            name = f"{chart.name} {number(chart.about.version)}"
            reason = f"The chart {name} does not render with the values in these files.{where}"
            self._gap("unrendered-chart", reason, _BY_HAND, pin)
            return
        if installed.is_chart:
            self._unread_values(pin)
        moment = step, self.today, kubernetes
        found = report_unserved(self.view, self.findings, installed, chart, apis, *moment)
        self.found.setdefault(installed, []).extend(found)
        images = rendered_closed(self.view.helm, chart, release, kubernetes, self.today)
        self.found[installed] += report_closed(
            self.view, self.findings, installed, chart, images, step
        )

    def _chart(
        self, installed: InstalledAddon, pin: ChartPin, at: Version, release: ReleaseInput
    ) -> StoredChart:
        """One that can be rendered."""
        chart = self.view.store.chart(pin.chart, at, release.values)
        if not self.view.helm.is_installed:
            raise ChartUnavailableError(*_NO_HELM)
        if pin.chart == installed.source:
            self.digests[installed][at] = chart.digest
        return chart

    def _uncompared(
        self,
        step: int | None,
        options: AddonOptions,
        pin: ChartPin,
        new: Version,
        error: ChartUnavailableError,
    ) -> None:
        installed = options.installed
        self._unread_values(pin, "is upgraded without a look at")
        if not (installed.is_chart or options.is_for_charts):
            reason = f"Your values were not checked against the new chart of {installed.name}."
            if any(each.value or each.unread for each in pin.values):
                self._gap("unrendered-chart", reason, error.remedy, pin)
            return
        self._unavailable(error, pin)
        self.findings.add(
            finding_types.CHART_UNCOMPARED,
            "warning",
            f"Your values were not checked against the chart {pin.chart.name} {number(new)}. "
            f"{error.reason}",
            error.remedy,
            self.view.location_of_addon(installed),
            step=step,
            topic=f"{installed.id} {new}",
        )

    def _unavailable(self, error: ChartUnavailableError, pin: ChartPin) -> None:
        code: Code = "unrendered-chart" if error.reason == _NO_HELM[0] else "unknown-chart"
        self._gap(code, error.reason, error.remedy, pin)

    def _unread_values(self, pin: ChartPin, how: str = "was rendered without") -> None:
        for layer in (each for each in pin.values if each.unread):
            reason = f"The chart {pin.chart.name} {how} the values from {layer.unread}."
            remedy = "Check those values against the chart's upgrade notes."
            self._gaps[
                unassessed("unread-values", reason, remedy, self.view.location_at(layer.at))
            ] = None

    def _gap(self, code: Code, reason: str, remedy: str, pin: ChartPin) -> None:
        for place in locations([pin], self.view):
            self._gaps[unassessed(code, reason, remedy, place)] = None

    def finish(self) -> Iterator[Unassessed]:
        """Look into those that no step has touched. Yields all that was not assessed."""
        rest = {each: each.running_chart for each in self.installs if each not in self._tried}
        self._look_into(None, rest, self.today)
        yield from self._gaps


def _without(values: Json, paths: list[KeyPath]) -> Json:
    if not (paths and isinstance(values, dict)):
        return values
    kept = {}
    for key, value in values.items():
        inner = [path[1:] for path in paths if path[0] == key]
        if all(inner) and ((rest := _without(value, inner)) != {} or not inner):
            kept[key] = rest
    return kept
