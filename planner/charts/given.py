"""The charts in the directories that --charts names."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from compat.versions import Version
from planner.charts.chart_version import ChartVersion, entry_of, spelled, text_in
from planner.charts.unpack import UnreadableChartError, metadata_of
from planner.errors import UpgradePlanError


class GivenChart(Struct, frozen=True):
    about: ChartVersion
    path: Path
    root: Path
    """The directory that --charts names."""


class GivenCharts:
    def __init__(self, directories: Sequence[Path]) -> None:
        self.by_name: dict[str, dict[Version, list[GivenChart]]] = {}
        self._unreadable: dict[Path, str] = {}
        for root in directories:
            if not root.is_dir():
                raise UpgradePlanError(
                    f"--charts {root}: that is not a directory. Name one that holds charts."
                )
            for path in _charts_in(root):
                self._add(path, root)

    def _add(self, path: Path, root: Path) -> None:
        try:
            metadata = metadata_of(path)
        except UnreadableChartError as error:
            self._unreadable[path] = str(error)
            return
        if about := entry_of(metadata).about:
            versions = self.by_name.setdefault(text_in(metadata, "name"), {})
            versions.setdefault(about.version, []).append(GivenChart(about, path, root))
        else:
            self._unreadable[path] = "its version is not a semantic version such as 1.2.3"

    def unreadable(self, name: str, at: Version | None) -> tuple[Path, str] | None:
        """One that may be this chart, to go by the name of its file, and the cause."""
        number = re.escape(spelled(at)) if at else r"\d.*"
        pattern = rf"{re.escape(name)}(?:-v?{number})?(?:\.tgz|\.tar\.gz)?"
        return next((e for e in self._unreadable.items() if re.fullmatch(pattern, e[0].name)), None)


def _charts_in(root: Path) -> Iterator[Path]:
    seen, within_charts = set(), set()
    for directory, subdirectories, files in os.walk(root, followlinks=True):
        home, real = Path(directory), os.path.realpath(directory)
        # The links of the user's directory are followed, and those of a chart are not.
        if real in seen or (home.parent in within_charts and home.is_symlink()):
            subdirectories.clear()
            continue
        seen.add(real)
        is_chart = "Chart.yaml" in files
        if is_chart or home.parent in within_charts:
            within_charts.add(home)
        left_out = {".git", "charts"} if is_chart else {".git"}
        subdirectories[:] = sorted(set(subdirectories) - left_out)
        yield from [home] * is_chart
        for path in (home / name for name in sorted(files) if name.endswith((".tgz", ".tar.gz"))):
            if not (home in within_charts and path.is_symlink()):
                yield path
