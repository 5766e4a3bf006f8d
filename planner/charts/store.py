"""The versions of a chart, and the files of one: from --charts or the cache."""

import threading
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from compat.versions import Version
from migrations.chart_pin import ChartSource
from migrations.documents.values import Json
from planner.charts.chart_version import ChartUnavailableError, ChartVersion, as_listed, spelled
from planner.charts.once import Once
from planner.charts.origin import why_not_fetchable
from planner.charts.remote import RemoteCharts
from planner.charts.stored import StoredChart, unreadable
from planner.on_progress import OnProgress, silent

if TYPE_CHECKING:  # what reads a chart is slow to import, and many runs have none
    from planner.charts.given import GivenChart, GivenCharts

__all__ = ["ChartStore", "ChartUnavailableError", "ChartVersion", "StoredChart"]

_AT_A_TIME = 4


class ChartStore:
    """Several threads may use it at once. It holds no chart's files."""

    def __init__(
        self, directories: Sequence[Path], *, fetches: bool, on_progress: OnProgress = silent
    ) -> None:
        self._directories, self.fetches, self._on_progress = directories, fetches, on_progress
        self._remote = RemoteCharts(fetches=fetches, on_progress=self._report)
        self._once, self._thread = Once(), threading.local()

    def prefetch(self, wanted: Iterable[tuple[ChartSource, Version | None]]) -> None:
        """Get the lists of versions, and these charts, several at a time."""
        if not self.fetches:
            return
        from concurrent.futures import ThreadPoolExecutor

        pool = ThreadPoolExecutor(_AT_A_TIME)
        try:
            tasks = [pool.submit(self._prefetch, *each) for each in dict.fromkeys(wanted)]
            for number, task in enumerate(tasks, start=1):
                self._on_progress(f"Getting chart {number} of {len(tasks)}")
                task.result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def versions(self, source: ChartSource) -> Sequence[Version]:
        """Oldest first, with pre-releases. Empty if nothing is known."""
        return sorted(self._given_versions(source)) or self._remote.versions(source)

    def lists_all(self, source: ChartSource) -> bool:
        """Whether `versions` is the repository's whole list, or what --charts has in its place."""
        return bool(self._given_versions(source)) or self._remote.lists_all(source)

    def about(self, source: ChartSource, version: Version) -> ChartVersion:
        """From the index where there is one, so an OCI chart has to be pulled for it.

        Raises ChartUnavailableError.
        """
        if copies := self._copies(source, version):
            if all(each.about == copies[0].about for each in copies):
                return copies[0].about
            return self._stored(source, version).about
        try:
            return self._remote.about(source, version)
        except ChartUnavailableError as error:
            raise self._not_given(source, version, error) from None

    def chart(self, source: ChartSource, version: Version, values: Json = None) -> StoredChart:
        """Raises ChartUnavailableError, also if it lacks a dependency that the values need."""
        found = self._stored(source, version)
        found.check_dependencies(values)
        return found

    def why_unavailable(self, source: ChartSource) -> ChartUnavailableError:
        """For a chart of which no version is known."""
        return self._not_given(source, None, self._remote.why_unavailable(source, None))

    def _prefetch(self, source: ChartSource, version: Version | None) -> None:
        self._thread.is_quiet = True
        self.versions(source)
        if version:
            with suppress(ChartUnavailableError):  # raised again for whoever needs the chart
                self._stored(source, version)

    def _report(self, words: str) -> None:
        if not getattr(self._thread, "is_quiet", False):
            self._on_progress(words)

    @property
    def _given(self) -> "GivenCharts":
        from planner.charts.given import GivenCharts

        return self._once("given", lambda: GivenCharts(self._directories))

    def _given_versions(self, source: ChartSource) -> dict[Version, list["GivenChart"]]:
        return self._given.by_name.get(source.name, {}) if self._directories else {}

    def _copies(self, source: ChartSource, at: Version) -> list["GivenChart"]:
        given = self._given_versions(source)
        return given.get(at) or given.get(as_listed(at, given), [])

    def _not_given(
        self, source: ChartSource, at: Version | None, error: ChartUnavailableError
    ) -> ChartUnavailableError:
        if self._directories and (broken := self._given.unreadable(source.name, at)):
            return unreadable(*broken)
        if at and self._given_versions(source) and not self.fetches:
            return ChartUnavailableError(
                f"--charts has other versions of the chart {source.name}, but not {spelled(at)}.",
                "Add that version to the directory"
                + ("." if why_not_fetchable(source) else ", or add --fetch."),
            )
        return error

    def _stored(self, source: ChartSource, at: Version) -> StoredChart:
        if copies := self._copies(source, at):
            from planner.charts.assembly import ChartAssembly

            assembly = ChartAssembly(self._given, self._remote)
            return self._once((source.name, at), lambda: assembly.chart(source.name, copies))
        try:
            about, path = self._remote.archive(source, at)
        except ChartUnavailableError as error:
            raise self._not_given(source, at, error) from None
        from planner.charts.assembly import as_published

        return self._once((source, at), lambda: as_published(source.name, about, path))
