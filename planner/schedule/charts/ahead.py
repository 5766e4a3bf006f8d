"""Compare several charts side by side, ahead of their steps, which then find the results cached.

One comparison is a chain of small batches of renders, so alone it leaves cores idle.
"""

from collections.abc import Iterable
from contextlib import suppress

from compat.versions import Version
from planner.charts.compare import compare_values
from planner.charts.helm_program import CORES
from planner.charts.render import ReleaseInput
from planner.charts.store import ChartUnavailableError, StoredChart
from planner.cluster.addons.release_inputs import own_releases, release_input
from planner.cluster.view import ClusterView
from planner.parallel import in_batches, in_threads
from planner.route.addon_options import AddonOptions


def compare_ahead(
    view: ClusterView, moves: Iterable[tuple[AddonOptions, Version, Version, Version]]
) -> None:
    """Each move is from one release to another, on a Kubernetes version."""
    tasks: list[tuple[StoredChart, StoredChart, ReleaseInput, Version]] = []
    for options, before, after, kubernetes in moves:
        # The rules for a known add-on may patch its values first.
        if not (options.installed.is_chart and view.helm.is_installed):
            continue
        old, new = options.chart_at(before), options.chart_at(after)
        for pin in own_releases(options.installed):
            release = release_input(pin, view)
            with suppress(ChartUnavailableError):  # which its step reports
                if old and new and old != new:
                    first, second = (
                        view.store.chart(pin.chart, e, release.values) for e in (old, new)
                    )
                    tasks.append((first, second, release, kubernetes))
    size = 4 * CORES
    for number, batch in enumerate(in_batches(tasks, size) if tasks[1:] else ()):
        view.inputs.on_progress(f"Comparing charts: {number * size} of {len(tasks)} done")
        in_threads(lambda task: compare_values(view.helm, *task), batch)
