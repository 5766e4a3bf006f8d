"""Fill the cache from an index or an OCI registry. Nothing else contacts a chart repository."""

import re
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path

from compat.records import replace
from compat.versions import Version
from migrations.chart_pin import ChartSource
from planner.charts.chart_cache import ChartCache, ChartListing
from planner.charts.chart_version import (
    PASS_A_COPY,
    ChartEntry,
    ChartUnavailableError,
    chart_version,
    entry_of,
    spelled,
)
from planner.charts.download import Downloader, DownloadError
from planner.charts.index import ChartIndex
from planner.charts.once import Once
from planner.charts.tags import tags_in
from planner.charts.unpack import UnreadableChartError, files_of, metadata_in

MAX_INDEX_BYTES = 100 * 2**20
_OCI_IN_INDEX = re.compile(r"(oci://[^/@]+/[^:@]+)(?::([\w.+-]+))?")
_WHOLE_TAG = re.compile(r"v?\d+\.\d+\.\d+.*")
_CHECK_ADDRESS = "Check the repository's address, or pass a copy of the chart with --charts DIR."


class Fetcher:
    """Each method raises ChartUnavailableError. The source must be one that can be fetched."""

    def __init__(self, cache: ChartCache) -> None:
        self._cache, self._downloader, self._once = cache, Downloader(), Once()
        self._unpacking = threading.Lock()
        """Threads would gain nothing here, and each would take its own memory."""

    def renew(self, source: ChartSource) -> ChartListing:
        if _is_oci(source):
            listing = self._tags(source)
        else:
            entries = tuple(each for each, _ in self._index(source).entries(source.name))
            listing = ChartListing(entries, is_complete=True, has_details=True)
        self._cache.keep_listing(source, listing)
        if not listing.entries:
            raise ChartUnavailableError(
                f"{source.repository} has no version of a chart named {source.name}.",
                "Check the chart's name, or pass a copy of it with --charts DIR.",
            )
        return listing

    def pull(self, source: ChartSource, at: Version, listed: ChartEntry | None) -> None:
        """`listed` is its entry in the list of versions, if it has one."""
        what = f"The chart {source.name} {spelled(at)}"
        if not (listed or _is_oci(source) or source.is_archive):
            raise ChartUnavailableError(
                f"{source.repository} has no version {spelled(at)} of the chart {source.name}.",
                "Check the version, or pass a copy of the chart with --charts DIR.",
            )
        *others, last = [listed.text] if listed else [spelled(at), at.text]
        with _downloading(what, source):
            for text in others:
                try:
                    return self._pull(source, text, listed)
                except DownloadError as error:
                    if error.kind != "missing":
                        raise
            return self._pull(source, last, listed)

    def _pull(self, source: ChartSource, text: str, listed: ChartEntry | None) -> None:
        with self._archive(source, text, listed) as path:
            self._keep(source, path, text, listed.checksum if listed else "")

    def _archive(
        self, source: ChartSource, text: str, listed: ChartEntry | None
    ) -> AbstractContextManager[Path]:
        if _is_oci(source):
            return self._downloader.oci_chart(_reference(source), text)
        if not listed:
            return self._downloader.file(source.repository, f"{source.name}-{text}.tgz")
        address = dict(self._index(source).entries(source.name))[listed]
        if oci := _OCI_IN_INDEX.fullmatch(address):
            return self._downloader.oci_chart(oci[1], (oci[2] or text).replace("_", "+"))
        if not re.match(r"https?://|(?![\w+.-]+://)", address):
            raise UnreadableChartError("the index gives an address that is neither HTTP nor OCI")
        return self._downloader.file(source.repository, address)

    def _keep(self, source: ChartSource, path: Path, text: str, checksum: str) -> ChartEntry:
        with self._unpacking:
            own = entry_of(metadata_in(files_of(path)))
        entry = replace(own, text=text or own.text, checksum=checksum)
        if not (at := chart_version(entry.text)):
            raise UnreadableChartError("its version is not a semantic version such as 1.2.3")
        self._cache.keep(source, at, entry, path.read_bytes())
        return entry

    def _tags(self, source: ChartSource) -> ChartListing:
        with _downloading(f"The list of versions of the chart {source.name}", source):
            tags, is_complete = tags_in(self._downloader.log_of_tags(_reference(source)))
            if not is_complete:  # helm itself has them all, and can still pick the newest
                try:
                    with self._downloader.oci_chart(_reference(source), "") as path:
                        tags.append(self._keep(source, path, "", "").text)
                except DownloadError:
                    if not tags:
                        raise
        # A tag such as 1.2 moves with each patch, and so is no version.
        entries = (ChartEntry(tag) for tag in dict.fromkeys(tags) if _WHOLE_TAG.fullmatch(tag))
        return ChartListing(tuple(each for each in entries if each.about), is_complete)

    def _index(self, source: ChartSource) -> ChartIndex:
        return self._once(source.repository.rstrip("/"), lambda: self._download_index(source))

    def _download_index(self, source: ChartSource) -> ChartIndex:
        with (
            _downloading("The index of charts", source),
            self._downloader.file(source.repository, "index.yaml") as path,
        ):
            what = f"The index.yaml of {source.repository}"
            if path.stat().st_size > MAX_INDEX_BYTES:
                reason = f"{what} exceeds {MAX_INDEX_BYTES // 2**20} MiB."
                raise ChartUnavailableError(reason, PASS_A_COPY)
            try:
                with self._unpacking:
                    return ChartIndex(path)
            except ValueError:
                reason = f"{what} is not an index of charts."
                raise ChartUnavailableError(reason, _CHECK_ADDRESS) from None


def _is_oci(source: ChartSource) -> bool:
    return source.repository.startswith("oci://")


def _reference(source: ChartSource) -> str:
    return f"{source.repository.rstrip('/')}/{source.name}"


@contextmanager
def _downloading(what: str, source: ChartSource) -> Iterator[None]:
    try:
        yield
    except DownloadError as error:
        reason = f"{what} could not be downloaded from {source.repository}, because {error.cause}."
        raise ChartUnavailableError(reason, error.remedy) from None
    except UnreadableChartError as error:
        reason = f"{what} from {source.repository} cannot be used, because {error}."
        raise ChartUnavailableError(reason, "Check this chart's upgrade by hand.") from None
