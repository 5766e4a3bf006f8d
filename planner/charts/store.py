"""The versions of a chart, and the files of one: from --charts or the cache."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from pathlib import Path

from msgspec import Struct

from compat.versions import Version, maybe_version
from migrations.chart_pin import ChartSource
from migrations.documents.yaml.parse import load
from planner.files.read import read_text
from planner.on_progress import OnProgress, silent


class ChartVersion(Struct, frozen=True):
    version: Version
    app: Version | None = None
    kube_version: str = ""
    """Its constraint, as Chart.yaml writes it."""
    is_deprecated: bool = False


class StoredChart(Struct, frozen=True, eq=False):
    name: str
    about: ChartVersion
    digest: str
    """Of its files, so that it is the same packed or not."""
    path: Path

    def files(self) -> Mapping[str, bytes]:
        """By their paths in the chart. None leads outside it."""
        return _files_in(self.path)


class ChartUnavailableError(Exception):
    def __init__(self, reason: str, remedy: str) -> None:
        """Both are whole sentences."""
        super().__init__(reason, remedy)
        self.reason, self.remedy = reason, remedy


class ChartStore:
    def __init__(
        self, directories: Sequence[Path], *, fetches: bool, on_progress: OnProgress = silent
    ) -> None:
        self._directories, self.fetches, self._on_progress = directories, fetches, on_progress

    def prefetch(self, wanted: Iterable[tuple[ChartSource, Version | None]]) -> None:
        """Get the lists of versions, and these charts, several at a time."""
        for source, _ in wanted:
            self.versions(source)

    def versions(self, source: ChartSource) -> Sequence[Version]:
        """Oldest first, with pre-releases. Empty if nothing is known."""
        return sorted(self._given.get(source.name, ()))

    def about(self, source: ChartSource, version: Version) -> ChartVersion:
        """From the index where there is one. Raises ChartUnavailableError."""
        return self.chart(source, version).about

    def chart(self, source: ChartSource, version: Version) -> StoredChart:
        """Raises ChartUnavailableError."""
        if found := self._given.get(source.name, {}).get(version):
            return found
        raise self.why_unavailable(source)

    def why_unavailable(self, source: ChartSource) -> ChartUnavailableError:
        """For a chart of which no version is known."""
        return ChartUnavailableError(
            f"The chart {source.name} has not been downloaded.",
            "Add --fetch to get it from its repository, or pass a copy with --charts DIR.",
        )

    @cached_property
    def _given(self) -> dict[str, dict[Version, StoredChart]]:
        found: dict[str, dict[Version, StoredChart]] = {}
        for file in (e for each in self._directories for e in sorted(each.rglob("Chart.yaml"))):
            said = load(read_text(file))[0]
            if at := maybe_version(str(said["version"])):
                app, limit = maybe_version(str(said.get("appVersion"))), said.get("kubeVersion", "")
                about = ChartVersion(at, app, limit, bool(said.get("deprecated")))
                digest = hashlib.sha256(repr(_files_in(file.parent)).encode()).hexdigest()
                chart = StoredChart(said["name"], about, f"sha256:{digest}", file.parent)
                found.setdefault(chart.name, {}).setdefault(at, chart)
        return found


def _files_in(home: Path) -> dict[str, bytes]:
    paths = (each for each in sorted(home.rglob("*")) if each.is_file() and not each.is_symlink())
    return {each.relative_to(home).as_posix(): each.read_bytes() for each in paths}
