"""Values for the charts of RKE2 and K3s that have no effect, or that could not be judged."""

from collections.abc import Iterator, Sequence

from compat.chart_values import also_bundled, chart_changes
from compat.versions import Version
from migrations.chart_pin import BUNDLED_NAMESPACE, ChartPin
from migrations.chart_values import ChartValues, merged_values
from migrations.wording import is_placeholder, listed
from planner.cluster.addons.image_overrides import MAIN_TAGS
from planner.cluster.view import ClusterView
from planner.distributions.distribution import BundledChart
from planner.distributions.packaged import PackagedDistribution
from planner.model import finding_types
from planner.model.findings import Findings, unassessed
from planner.model.plan import Unassessed

_COMPARE = "Compare them with the values of the new chart. By default, a chart whose upgrade fails "
_COMPARE += "is uninstalled and installed again."


class BundledValues:
    def __init__(
        self, view: ClusterView, distribution: PackagedDistribution, releases: Sequence[Version]
    ) -> None:
        """`releases` are today's and those that the cluster goes through."""
        self.view, self.distribution, self.releases = view, distribution, releases
        self.pins = [each for each in view.pins.charts if each.is_bundled and each.is_asked_for]

    def _charts(self, name: str) -> dict[Version, BundledChart]:
        """By the release that bundles it."""
        found = ((each, self.distribution.bundled_charts(each).get(name)) for each in self.releases)
        return {release: chart for release, chart in found if chart}

    @property
    def _untracked(self) -> Sequence[str]:
        return also_bundled()[self.distribution.name].names

    def report(self, findings: Findings) -> None:
        for pin in self.pins:
            if fault := self._why_idle(pin):
                place = self.view.location_at(pin.declared)
                findings.add(finding_types.IDLE_VALUES, "warning", *fault, place)
            elif charts := list(self._charts(pin.release).values()):
                self._report_tag(findings, pin, charts)

    def _why_idle(self, pin: ChartPin) -> tuple[str, str] | None:
        name, title = pin.release, self.distribution.title
        parts = [each for each in self.distribution.facts.bundle.parts if each.chart]
        if is_placeholder(name) or not name:
            return None
        if name not in (*(each.chart for each in parts), *self._untracked):
            meant = (e.chart for e in parts if e.chart.removeprefix("rke2-") == pin.chart.name)
            return (
                f"These values are for the HelmChart {name}. {title} bundles no chart of that "
                "name, and these files have no such HelmChart in the same namespace.",
                f"{title} calls its chart {own}. Use that name."
                if (own := next(meant, None))
                else "Unless that HelmChart is kept elsewhere, correct the name or the namespace.",
            )
        if not pin.bundled_chart:
            return (
                f"These values are in the namespace {pin.namespace}, so they do not reach the "
                f"chart {name} that {title} bundles.",
                f"If they should, move them to {BUNDLED_NAMESPACE}. They then take effect at once.",
            )
        running = (part.chart for e in self.releases for part in self.distribution.parts.at(e))
        if name not in (*self._untracked, *running):
            return (
                f"These values are for {name}, which {title} does not run with this configuration.",
                "Remove them. If that chart does run, add the config that turns it on.",
            )
        return None

    def _report_tag(self, findings: Findings, pin: ChartPin, charts: list[BundledChart]) -> None:
        values = ChartValues(pin.declared, pin.values, self.view.field_at)
        tags = (values.at(*path) for path in sorted(MAIN_TAGS))
        for tag in (each for each in tags if each.text and charts[0] != charts[-1]):
            findings.add(
                finding_types.BUNDLED_IMAGE,
                "warning",
                f"This tag keeps {charts[0].component} on one image, while its chart {pin.release} "
                f"goes from {_shown(charts[0])} to {_shown(charts[-1])}. The new chart may not "
                "work with that image.",
                f"Remove the tag, so that {self.distribution.title} chooses the image, or change "
                "it with each step.",
                self.view.location_of(tag),
            )

    def unassessed(self) -> Iterator[Unassessed]:
        """One entry for each place, however many steps move the chart."""
        found: dict[object, Unassessed] = {}
        for pin in self.pins if len(set(self.releases)) > 1 else ():
            if not self._why_idle(pin) and (gap := self._gap(pin)):
                found.setdefault(pin.declared, gap)
        yield from found.values()

    def _gap(self, pin: ChartPin) -> Unassessed | None:
        name, title, place = (
            pin.release,
            self.distribution.title,
            self.view.location_at(pin.declared),
        )
        unread = list(dict.fromkeys(each.unread for each in pin.values if each.unread))
        if not (unread or merged_values(pin.values)):
            return None
        if not (charts := self._charts(name)):
            reason = f"The catalog does not have the versions of {title}'s chart {name}, so these "
            return unassessed(
                "unknown-version", f"{reason}values were not checked.", _COMPARE, place
            )
        first, last = charts[min(charts)], charts[max(charts)]
        if first.version == last.version and last.is_exact:
            return None
        moves = f"{title}'s chart {name} goes from {_shown(first)} to {_shown(last)}."
        known = chart_changes(pin.chart.name)
        if not last.is_exact:
            moves = f"The version of the chart {name} in {title} {max(charts)} is not known."
        if not (known and known.is_complete):
            reason = f"{moves} The catalog does not list which of its values change."
        elif not last.is_exact or last.version > known.proven_to:
            checked = min(last.version, known.proven_to).text.removeprefix("v")
            reason = f"{moves} These values were only checked against {checked}."
        elif unread:
            reason = f"{moves} It takes values from {listed(unread)}, which could not be read."
            return unassessed("unread-values", reason, _COMPARE, place)
        else:
            return None
        if unread:
            reason += f" Those from {listed(unread)} could not be read."
        return unassessed("not-in-catalog", reason, _COMPARE, place)


def _shown(chart: BundledChart) -> str:
    return chart.version.text.removeprefix("v")
