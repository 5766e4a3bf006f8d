"""Values that a branch edits for a chart whose version stays."""

from collections.abc import Sequence
from contextlib import suppress

from compat.versions import Version
from migrations.wording import is_placeholder
from planner.charts.render import RenderError
from planner.charts.store import ChartUnavailableError
from planner.cluster.addons.installed import number
from planner.model import finding_types
from planner.model.findings import Findings
from planner.pipeline.branch.install_changes import Pair, PinnedRelease


def report_refused_edits(pairs: Sequence[Pair], kubernetes: Version, findings: Findings) -> None:
    """Any check lists a chart that does not render. Here the base shows that the edit is why."""
    for before, after in pairs:
        if not (before and after.pin and after.chart and before.chart == after.chart):
            continue
        with suppress(ChartUnavailableError):
            if (error := _failure(after, kubernetes)) and not _failure(before, kubernetes):
                values = after.input.values if after.input else None
                is_whole = not any(each.unread for each in after.pin.values)
                findings.add(
                    finding_types.CHART_FAILS,
                    "blocker" if is_whole and not is_placeholder(str(values)) else "warning",
                    f"The chart {after.name} {number(after.chart)} renders with the base's values, "
                    "and not with these." + f" It stops at {error.place}." * bool(error.place),
                    "Run `helm template` with your values to see why.",
                    after.place,
                    topic=str(after.identity),
                )


def _failure(release: PinnedRelease, kubernetes: Version) -> RenderError | None:
    view, given = release.state.view, release.input
    if release.pin and release.chart and given and view.helm.is_installed:
        chart = view.store.chart(release.pin.chart, release.chart, given.values)
        try:
            view.helm.summary(chart, given, kubernetes)
        except RenderError as error:
            return error
    return None
