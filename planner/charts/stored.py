"""One version of a chart on disk, with the dependencies that it does not hold itself."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from migrations.documents.values import Json
from planner.charts.chart_version import ChartUnavailableError, ChartVersion, spelled

if TYPE_CHECKING:
    from planner.charts.dependencies import ChartDependency


class StoredChart(Struct, frozen=True, eq=False):
    name: str
    about: ChartVersion
    digest: str
    """Of its files, so that it is the same packed or not."""
    path: Path
    """A directory or an archive."""
    added: tuple["StoredChart", ...] = ()
    """The dependencies that were found elsewhere."""
    lacks: tuple[tuple["ChartDependency", str], ...] = ()
    """Those that were not, each with the reason. It renders only with them switched off."""

    def files(self) -> Mapping[str, bytes]:
        """By their paths in the chart, with every subchart unpacked. None leads outside it.

        They are read at each call. Raises ChartUnavailableError.
        """
        from planner.charts.unpack import UnreadableChartError, add_subchart, files_of

        try:
            files = files_of(self.path)
            for subchart in self.added:
                add_subchart(files, subchart.files())
            for dependency, _ in self.lacks:
                add_subchart(files, dependency.stand_in())
        except UnreadableChartError as error:
            raise unreadable(self.path, str(error)) from None
        return files

    def check_dependencies(self, values: Json) -> None:
        """Raises ChartUnavailableError if these values need a dependency that it lacks."""
        if not self.lacks:
            return
        from planner.charts.unpack import mapping_in

        defaults = mapping_in(self.files().get("values.yaml", b""))
        for dependency, reason in self.lacks:
            if dependency.is_on(defaults, values or {}):
                raise ChartUnavailableError(
                    f"The chart {self.name} {spelled(self.about.version)} in "
                    f"{os.path.relpath(self.path)} lacks its dependency {dependency.name}. "
                    f"{reason}",
                    "Run `helm dependency build` on it, or pass the packaged chart with --charts.",
                )


def unreadable(path: Path, cause: str) -> ChartUnavailableError:
    return ChartUnavailableError(
        f"The chart in {os.path.relpath(path)} cannot be used, because {cause}.",
        "Replace it with a copy from `helm pull`.",
    )
