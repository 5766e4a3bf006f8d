"""The charts that --fetch got, and the lists of their versions.

Each file appears whole or not at all, so runs need no lock. One that is damaged counts as missing.
"""

import hashlib
import re
import tempfile
from functools import cached_property
from pathlib import Path
from typing import TypeVar

import msgspec
import platformdirs
from msgspec import Struct

from compat.versions import Version
from migrations.chart_pin import ChartSource
from planner.charts.chart_version import ChartEntry, ChartUnavailableError, chart_version
from planner.files.read import read_bytes

T = TypeVar("T")


class ChartListing(Struct, frozen=True):
    entries: tuple[ChartEntry, ...] = ()
    is_complete: bool = False
    has_details: bool = False
    """An index has them, and a list of tags has only the versions."""


class CachedChart(Struct, frozen=True):
    entry: ChartEntry
    sha256: str
    """Of the archive, which is stored under that name."""


class ChartCache:
    @cached_property
    def home(self) -> Path:
        return platformdirs.user_cache_path("upgrade-plan") / "charts"

    def listing(self, source: ChartSource) -> ChartListing:
        return _read(self._directory(source) / "versions.json", ChartListing) or ChartListing()

    def keep_listing(self, source: ChartSource, listing: ChartListing) -> None:
        self._write(self._directory(source) / "versions.json", msgspec.json.encode(listing))

    def versions(self, source: ChartSource) -> list[Version]:
        """Those that were pulled."""
        try:
            names = [each.stem for each in self._directory(source).iterdir()]
        except OSError:
            return []
        return list(filter(None, map(chart_version, names)))

    def record(self, source: ChartSource, at: Version) -> CachedChart | None:
        found = _read(self._directory(source) / f"{at}.json", CachedChart)
        is_sound = found and found.entry.about and re.fullmatch("[0-9a-f]{64}", found.sha256)
        return found if is_sound else None

    def archive(self, record: CachedChart) -> Path | None:
        path = self.home / "archives" / f"{record.sha256}.tgz"
        try:
            return path if hashlib.sha256(read_bytes(path)).hexdigest() == record.sha256 else None
        except OSError:
            return None

    def keep(self, source: ChartSource, at: Version, entry: ChartEntry, archive: bytes) -> None:
        record = CachedChart(entry, hashlib.sha256(archive).hexdigest())
        self._write(self.home / "archives" / f"{record.sha256}.tgz", archive)
        self._write(self._directory(source) / f"{at}.json", msgspec.json.encode(record))

    def _directory(self, source: ChartSource) -> Path:
        key = ascii((source.repository.rstrip("/"), source.name))
        return self.home / hashlib.sha256(key.encode()).hexdigest()[:32]

    def _write(self, path: Path, data: bytes) -> None:
        try:
            self.home.mkdir(mode=0o700, parents=True, exist_ok=True)  # a chart may be private
            path.parent.mkdir(exist_ok=True)
            with tempfile.TemporaryDirectory(dir=self.home) as scratch:
                Path(scratch, "new").write_bytes(data)
                Path(scratch, "new").replace(path)
        except OSError as error:
            raise ChartUnavailableError(
                f"The cache of charts in {self.home} cannot be written: {error.strerror}.",
                "Set XDG_CACHE_HOME to a directory that you can write to.",
            ) from None


def _read(path: Path, shape: type[T]) -> T | None:
    try:
        return msgspec.json.decode(read_bytes(path), type=shape)
    except (OSError, ValueError, msgspec.DecodeError):
        return None
