"""Make a chart from --charts whole, with dependencies from the other charts at hand."""

import os
from collections.abc import Sequence
from pathlib import Path

from compat.records import replace
from migrations.chart_pin import ChartSource
from planner.charts.chart_version import ChartUnavailableError, ChartVersion, entry_of, spelled
from planner.charts.dependencies import ChartDependency, missing_dependencies
from planner.charts.given import GivenChart, GivenCharts
from planner.charts.remote import RemoteCharts
from planner.charts.stored import StoredChart
from planner.charts.unpack import UnreadableChartError, digest_of, metadata_of

_MAX_DEPENDENCIES = 64


def as_published(name: str, about: ChartVersion, path: Path) -> StoredChart:
    """Nothing is added to it, so that a chart cannot have other servers contacted."""
    chart = StoredChart(name, about, "", path)
    return replace(chart, digest=digest_of(chart.files()))


class ChartAssembly:
    """For one chart and its dependencies, in one thread."""

    def __init__(self, given: GivenCharts, remote: RemoteCharts) -> None:
        self._given, self._remote = given, remote
        self._left = _MAX_DEPENDENCIES

    def chart(self, name: str, copies: Sequence[GivenChart]) -> StoredChart:
        """Raises ChartUnavailableError if no copy can be read, or if they differ."""
        found, failures = [], []
        for copy in copies:
            try:
                found.append(self._whole(name, copy))
            except ChartUnavailableError as error:
                failures.append(error)
        if not found:
            raise failures[0]
        if other := next((each for each in found if each.digest != found[0].digest), None):
            raise ChartUnavailableError(
                f"--charts has two different charts that are both {name} "
                f"{spelled(other.about.version)}: {found[0].path} and {other.path}.",
                "Remove the one that your cluster does not use.",
            )
        return found[0]

    def _whole(self, name: str, copy: GivenChart) -> StoredChart:
        chart = StoredChart(name, copy.about, "", copy.path)
        files = chart.files()
        added, lacks = {}, []
        for dependency in missing_dependencies(files):
            self._left -= 1
            if self._left < 0:
                raise ChartUnavailableError(
                    f"The dependencies of the chart in {copy.path} form a circle, or more than "
                    f"{_MAX_DEPENDENCIES} of them are missing.",
                    "Pass the packaged chart with --charts.",
                )
            try:
                subchart = self._dependency(dependency, copy)
                subchart.check_dependencies(None)
                added[subchart.digest] = subchart
            except ChartUnavailableError as error:
                lacks.append((dependency, error.reason))
        if added or lacks:
            chart = replace(chart, added=tuple(added.values()), lacks=tuple(lacks))
            files = chart.files()
        return replace(chart, digest=digest_of(files))

    def _dependency(self, wanted: ChartDependency, owner: GivenChart) -> StoredChart:
        if sibling := _sibling(wanted, owner):
            return self._whole(wanted.name, sibling)
        if not wanted.version:
            raise ChartUnavailableError("No lock file says which version of it to use.", "")
        if copies := self._given.by_name.get(wanted.name, {}).get(wanted.version):
            return self.chart(wanted.name, copies)
        source = ChartSource(wanted.name, wanted.repository)
        return as_published(wanted.name, *self._remote.archive(source, wanted.version))


def _sibling(wanted: ChartDependency, owner: GivenChart) -> GivenChart | None:
    """What a `file://` address leads to, if that is within the directory that was given."""
    if not wanted.repository.startswith("file://") or "\0" in wanted.repository:
        return None
    path = Path(os.path.realpath(owner.path / wanted.repository.removeprefix("file://")))
    if not (owner.path.is_dir() and path.is_relative_to(os.path.realpath(owner.root))):
        return None
    try:
        metadata = metadata_of(path)
    except UnreadableChartError:
        return None
    about = entry_of(metadata).about
    if about and metadata["name"] == wanted.name and wanted.admits(about.version):
        return GivenChart(about, path, owner.root)
    return None
