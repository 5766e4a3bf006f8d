"""The files of a chart, packed or not. A chart is untrusted, so all of this is bounded."""

import gzip
import hashlib
import io
import json
import os
import posixpath
import re
import tarfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TypeAlias, cast

from migrations.documents.encoding import decoded
from migrations.documents.values import Json
from migrations.documents.yaml.parse import ParseError, load
from planner.charts.chart_version import text_in
from planner.charts.helmignore import HelmIgnore
from planner.files.read import read_bytes

ChartFiles: TypeAlias = dict[str, bytes]

MAX_PACKED_BYTES = 20 * 2**20
MAX_UNPACKED_BYTES = 100 * 2**20
MAX_FILES = 10_000
_MAX_METADATA_BYTES = 2**20
_MAX_DEPTH = 64
_BOM = b"\xef\xbb\xbf"
_PACKED_SUBCHART = re.compile(r"((?:charts/[^/]+/)*charts/)([^/_.][^/]*)\.tgz")
_METADATA = re.compile(r"(?:charts/[^/]+/)*Chart\.(yaml|lock)")
_DOCUMENTATION = re.compile(r"[^/]+\.md|LICENSE[^/]*")
_KEPT_BY_HELM = """name home sources version description keywords maintainers icon apiVersion
    condition tags appVersion deprecated annotations kubeVersion dependencies type"""


class UnreadableChartError(Exception):
    """Its text is a clause that follows "because". It quotes nothing from the chart."""


class _Budget:
    """For a chart together with its subcharts."""

    def __init__(self) -> None:
        self._files, self._bytes = MAX_FILES, MAX_UNPACKED_BYTES

    def spend(self, *, files: int = 0, size: int = 0) -> None:
        self._files, self._bytes = self._files - files, self._bytes - size
        if self._files < 0:
            raise UnreadableChartError(f"it has more than {MAX_FILES:,} files")
        if self._bytes < 0:
            raise UnreadableChartError(f"its files exceed {MAX_UNPACKED_BYTES // 2**20} MiB")


class _Metered:
    """Counts all that is unpacked, since a tar header can be as large as a file."""

    def __init__(self, packed: bytes, budget: _Budget) -> None:
        self._stream, self._budget = gzip.GzipFile(fileobj=io.BytesIO(packed)), budget

    def read(self, size: int) -> bytes:
        self._budget.spend(size=len(data := self._stream.read(size)))
        return data


def files_of(path: Path) -> ChartFiles:
    """Those that helm would load, with subcharts unpacked. Raises UnreadableChartError."""
    budget = _Budget()
    with _reading():
        if path.is_dir():
            found = _in_directory(Path(os.path.realpath(path)), budget)
        else:
            found = _in_archive(_packed(path), budget)
        files = _with_subcharts_unpacked(dict(found), budget, 0)
    metadata_in(files)
    check_paths(files)
    # Its work is done. In a copy of these files, helm would apply it to the subcharts as well.
    return {name: files[name] for name in sorted(files) if not f"/{name}".endswith("/.helmignore")}


def metadata_of(path: Path) -> dict[str, Json]:
    """Its Chart.yaml, without reading the rest. Raises UnreadableChartError."""
    with _reading():
        if path.is_dir():
            file = _inside(Path(os.path.realpath(path)), "Chart.yaml")
            return metadata_in({"Chart.yaml": read_bytes(file)})
        found = (each for each in _in_archive(_packed(path), _Budget()) if each[0] == "Chart.yaml")
        return metadata_in(dict([next(found, ("", b""))]))


def metadata_in(files: Mapping[str, bytes]) -> dict[str, Json]:
    if "Chart.yaml" not in files:
        raise UnreadableChartError("it has no Chart.yaml")
    metadata = mapping_in(files["Chart.yaml"])
    if not (text_in(metadata, "name") and text_in(metadata, "version")):
        raise UnreadableChartError("its Chart.yaml is not valid YAML with a name and a version")
    return metadata


def mapping_in(data: bytes) -> dict[str, Json]:
    """Empty if it is no YAML mapping."""
    try:
        documents = load(decoded(data)) if len(data) <= _MAX_METADATA_BYTES else []
    except ParseError:
        return {}
    return documents[0] if documents and isinstance(documents[0], dict) else {}


def check_paths(files: Mapping[str, bytes]) -> None:
    """That all can be written below one directory."""
    for name in files:
        parts = name.split("/")
        if {"", ".", ".."} & set(parts) or re.search(r"^[A-Za-z]:|[\\\0\ud800-\udfff]", name):
            raise UnreadableChartError("one of its paths is not valid, or leads outside its folder")
        if len(parts) > _MAX_DEPTH or max(len(part.encode()) for part in parts) > 255:
            raise UnreadableChartError("one of its paths is too long")
        if any("/".join(parts[:end]) in files for end in range(1, len(parts))):
            raise UnreadableChartError("one of its paths is both a file and a directory")


def digest_of(files: Mapping[str, bytes]) -> str:
    """`helm package` writes Chart.yaml and Chart.lock anew, so their layout must not count."""
    digest = hashlib.sha256()
    for name, data in sorted(files.items()):
        if rewritten := _METADATA.fullmatch(name):
            if rewritten[1] == "lock":
                continue
            if said := mapping_in(data):
                data = json.dumps([_plain(said.get(key)) for key in _KEPT_BY_HELM.split()]).encode()
        digest.update(name.encode() + b"\0" + hashlib.sha256(data).digest())
    return f"sha256:{digest.hexdigest()}"


def _plain(value: Json) -> Json:
    if isinstance(value, dict):
        return {key: plain for key in sorted(value) if (plain := _plain(value[key]))} or ""
    if isinstance(value, list):
        return list(map(_plain, value)) or ""
    return " ".join(str(value or "").split())


@contextmanager
def _reading() -> Iterator[None]:
    try:
        yield
    except (tarfile.TarError, gzip.BadGzipFile, zlib.error, EOFError, ValueError, RecursionError):
        raise UnreadableChartError("it is damaged, or is not a chart archive") from None
    except OSError as error:
        raise UnreadableChartError(f"a file cannot be read ({error.strerror})") from None


def _packed(path: Path) -> bytes:
    if path.stat().st_size > MAX_PACKED_BYTES:
        raise UnreadableChartError(f"its archive exceeds {MAX_PACKED_BYTES // 2**20} MiB")
    return read_bytes(path)


def _in_archive(packed: bytes, budget: _Budget) -> Iterator[tuple[str, bytes]]:
    stream = cast(IO[bytes], _Metered(packed, budget))
    with tarfile.open(fileobj=stream, mode="r|", bufsize=2**16) as archive:
        for member in archive:
            budget.spend(files=1)
            if member.isdir():
                continue
            if not member.isreg() or member.issparse():
                raise UnreadableChartError("its archive holds a link or a special file")
            # As in helm, the first part is the chart's folder, whatever its name.
            name = posixpath.normpath(member.name.replace("\\", "/").partition("/")[2])
            if name == "." and member.name.startswith("._"):  # what macOS adds for that folder
                continue
            yield name, cast(IO[bytes], archive.extractfile(member)).read().removeprefix(_BOM)


def _in_directory(home: Path, budget: _Budget) -> Iterator[tuple[str, bytes]]:
    has_rules = (home / ".helmignore").exists()
    ignored = HelmIgnore(read_bytes(_inside(home, ".helmignore")) if has_rules else b"")
    pending = [""]
    while pending:
        directory = pending.pop()
        for path in (home / directory).iterdir():
            name, is_directory = directory + path.name, path.is_dir()
            if path.name == ".git" or ignored.matches(name, is_directory=is_directory):
                continue
            if path.is_symlink():
                if _DOCUMENTATION.fullmatch(name) and not _is_inside(home, path):
                    continue  # often a link to the README of its Git repository
                path = _inside(home, name)
            budget.spend(files=1, size=0 if is_directory else path.stat().st_size)
            if is_directory:
                pending.append(f"{name}/")
            else:
                yield name, read_bytes(path).removeprefix(_BOM)


def _is_inside(home: Path, path: Path) -> bool:
    return Path(os.path.realpath(path)).is_relative_to(home)


def _inside(home: Path, name: str) -> Path:
    if not _is_inside(home, home / name):
        raise UnreadableChartError("it has a link that leads outside its folder")
    return home / name


def _with_subcharts_unpacked(files: ChartFiles, budget: _Budget, depth: int) -> ChartFiles:
    """Into charts/NAME, which is where `helm package` puts them."""
    if depth > _MAX_DEPTH:
        raise UnreadableChartError("its subcharts are nested too deeply")
    for packed in filter(None, map(_PACKED_SUBCHART.fullmatch, sorted(files))):
        own = dict(_in_archive(files.pop(packed[0]), budget))
        own = _with_subcharts_unpacked(own, budget, depth + 1)
        add_subchart(files, own, packed[1])
    return files


def add_subchart(files: ChartFiles, subchart: Mapping[str, bytes], under: str = "charts/") -> None:
    home = under + re.sub(r"^[_.]|[^\w.-]", "-", text_in(metadata_in(subchart), "name"))
    if f"{home}/Chart.yaml" in files:  # two versions of one chart
        home += f"-{len(files)}"
    files |= {f"{home}/{name}": data for name, data in subchart.items()}
    _Budget().spend(files=len(files), size=sum(map(len, files.values())))
