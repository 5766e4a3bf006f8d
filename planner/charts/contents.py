"""What is in a stored chart, with its subcharts unpacked."""

import gzip
import io
import re
import tarfile
import zlib
from collections.abc import Iterator, Mapping
from functools import cached_property

from migrations.documents.values import Json, KeyPath
from migrations.documents.yaml.parse import ParseError
from migrations.documents.yaml.skim import skim

_MOST_BYTES = 100 * 2**20
_MOST_FILES = 20_000
_DEEPEST = 8
_HOME = r"(?:charts/[^/]+/)*"
_ARCHIVE = re.compile(rf"({_HOME}charts/[^/_.][^/]*)\.tgz")
_METADATA = re.compile(rf"({_HOME})Chart\.yaml")
_TEMPLATE = re.compile(rf"{_HOME}templates/.+")


class UnusableChartError(Exception):
    """It is damaged, too large, or has a path that leads outside it."""


class ChartContents:
    """A chart's home is its directory: empty for the chart itself, or as `charts/redis/`."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files: dict[str, bytes] = {}
        self._room = _MOST_BYTES
        for name, data in files.items():
            self._add(name, data)

    def _add(self, name: str, data: bytes) -> None:
        steps = name.split("/")
        is_inside = not {"", ".", ".."} & set(steps) and not re.search(r"[\\\0]|^\w:", name)
        if not is_inside or len(self.files) > _MOST_FILES or steps.count("charts") > _DEEPEST:
            raise UnusableChartError
        if not (archive := _ARCHIVE.fullmatch(name)):
            self.files[name] = data
            return
        try:
            plain = gzip.GzipFile(fileobj=io.BytesIO(data)).read(self._room + 1)
            self._room -= len(plain)
            if self._room < 0:
                raise UnusableChartError
            with tarfile.open(fileobj=io.BytesIO(plain), mode="r:") as tar:
                for member in tar:
                    if member.isfile() and not member.issparse():
                        body = plain[member.offset_data : member.offset_data + member.size]
                        self._add(f"{archive[1]}/{member.name.partition('/')[2]}", body)
        except (OSError, EOFError, zlib.error, tarfile.TarError):
            raise UnusableChartError from None

    @cached_property
    def metadata(self) -> dict[str, Json]:
        """Each Chart.yaml by its home, with the dependencies of requirements.yaml."""
        homes = (found[1] for found in map(_METADATA.fullmatch, self.files) if found)
        return {
            home: self.mapping(f"{home}Chart.yaml") | self.mapping(f"{home}requirements.yaml")
            for home in homes
        }

    @cached_property
    def templates(self) -> dict[str, str]:
        names = filter(_TEMPLATE.fullmatch, self.files)
        return {name: self.files[name].decode(errors="replace") for name in names}

    def mapping(self, name: str) -> dict[str, Json]:
        """A YAML file. What is wrong with it is left for helm to find."""
        try:
            documents = skim(self.files.get(name, b"").decode("utf-8-sig", errors="replace"))
        except ParseError:
            return {}
        return documents[0].value if documents and isinstance(documents[0].value, dict) else {}

    def dependencies(self, home: str) -> list[tuple[Json, str | None]]:
        """Each as Chart.yaml lists it, and its home if it is here."""
        inside = {
            str(said.get("name")): each
            for each, said in self.metadata.items()
            if each.startswith(home) and each.count("/") == home.count("/") + 2
        }
        listed = self.metadata.get(home, {}).get("dependencies")
        entries = [e for e in listed if isinstance(e, dict)] if isinstance(listed, list) else []
        names = {str(each.get("name")) for each in entries}
        entries += [{"name": name, "is_unlisted": True} for name in inside if name not in names]
        return [(each, inside.get(str(each.get("name")))) for each in entries]

    def scopes(self, home: str = "", under: KeyPath = ()) -> Iterator[tuple[KeyPath, str | None]]:
        """The key under which each chart gets its values, and its home if it is here."""
        yield under, home
        for entry, inner in self.dependencies(home):
            key = (*under, str(entry.get("alias") or entry.get("name")))
            yield from self.scopes(inner, key) if inner else [(key, None)]
