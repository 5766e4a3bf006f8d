"""The charts of repositories: from the cache, which is first filled if --fetch is given."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from compat.versions import Version
from migrations.chart_pin import ChartSource
from planner.charts.chart_cache import ChartCache, ChartListing
from planner.charts.chart_version import (
    ChartEntry,
    ChartUnavailableError,
    ChartVersion,
    as_listed,
    chart_version,
    spelled,
)
from planner.charts.once import Once
from planner.charts.origin import why_not_fetchable
from planner.on_progress import OnProgress

if TYPE_CHECKING:
    from planner.charts.fetch import Fetcher


class _Known(Struct, frozen=True):
    entries: dict[Version, ChartEntry]
    listing: ChartListing
    failure: ChartUnavailableError | None
    """Why the list could not be renewed."""


class RemoteCharts:
    def __init__(self, *, fetches: bool, on_progress: OnProgress) -> None:
        self._fetches, self._on_progress = fetches, on_progress
        self._cache, self._once = ChartCache(), Once()

    def versions(self, source: ChartSource) -> Sequence[Version]:
        listed = self._known(source).entries
        return sorted(
            listed if self.lists_all(source) else {*listed, *self._cache.versions(source)}
        )

    def lists_all(self, source: ChartSource) -> bool:
        known = self._known(source)
        return known.listing.is_complete and bool(known.entries) and not known.failure

    def about(self, source: ChartSource, at: Version) -> ChartVersion:
        known = self._known(source)
        entry = (
            known.entries.get(as_listed(at, known.entries)) if known.listing.has_details else None
        )
        return (entry and entry.about) or self.archive(source, at)[0]

    def archive(self, source: ChartSource, at: Version) -> tuple[ChartVersion, Path]:
        at = as_listed(at, self._known(source).entries)
        return self._once((source, at), lambda: self._archive(source, at))

    def why_unavailable(self, source: ChartSource, at: Version | None) -> ChartUnavailableError:
        what = f"The chart {source.name}{f' {spelled(at)}' if at else ''}"
        return (
            why_not_fetchable(source)
            or self._known(source).failure
            or ChartUnavailableError(
                f"{what} has not been downloaded.",
                "Add --fetch to get it from its repository, or pass a copy with --charts DIR.",
            )
        )

    def _archive(self, source: ChartSource, at: Version) -> tuple[ChartVersion, Path]:
        known = self._known(source)
        listed = None if known.failure else known.entries.get(at)
        # A version that was published again is pulled again, but only --fetch can do that.
        checksum = listed.checksum if listed and self._fetches else ""
        if found := self._cached(source, at, checksum):
            return found
        needs_index = not (source.is_archive or source.repository.startswith("oci://"))
        if self._may_fetch(source) and not (known.failure and needs_index):
            self._on_progress(f"Downloading the chart {source.name} {spelled(at)}")
            self._fetcher.pull(source, at, listed)
            if found := self._cached(source, at, ""):
                return found
        raise self.why_unavailable(source, at)

    def _cached(
        self, source: ChartSource, at: Version, checksum: str
    ) -> tuple[ChartVersion, Path] | None:
        record = self._cache.record(source, at)
        if not record or checksum not in ("", record.entry.checksum):
            return None
        about, path = record.entry.about, self._cache.archive(record)
        return (about, path) if about and path else None

    def _known(self, source: ChartSource) -> _Known:
        return self._once(source, lambda: self._look_up(source))

    def _look_up(self, source: ChartSource) -> _Known:
        listing, failure = None, None
        if self._may_fetch(source):
            self._on_progress(f"Getting the versions of the chart {source.name}")
            try:
                listing = self._fetcher.renew(source)
            except ChartUnavailableError as error:
                failure = ChartUnavailableError(error.reason, error.remedy)
        listing = listing or self._cache.listing(source)
        entries = {at: e for e in reversed(listing.entries) if (at := chart_version(e.text))}
        return _Known(entries, listing, failure)

    def _may_fetch(self, source: ChartSource) -> bool:
        return self._fetches and not why_not_fetchable(source)

    @property
    def _fetcher(self) -> "Fetcher":
        from planner.charts.fetch import Fetcher  # most runs fetch nothing

        return self._once("fetcher", lambda: Fetcher(self._cache))
