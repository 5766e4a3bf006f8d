"""The parts of a stored chart: its subcharts, and the metadata and templates of each."""

import re
from collections.abc import Iterator, Mapping
from functools import cached_property

from migrations.documents.values import Json, KeyPath
from migrations.documents.yaml.parse import ParseError
from migrations.documents.yaml.skim import skim

_HOME = r"(?:charts/[^/]+/)*"
_METADATA = re.compile(rf"({_HOME})Chart\.yaml")
_TEMPLATE = re.compile(rf"{_HOME}templates/.+")


class ChartContents:
    """A chart's home is its directory: empty for the chart itself, or as `charts/redis/`."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files = files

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

    def _dependencies(self, home: str) -> list[tuple[Json, str | None]]:
        """Each as Chart.yaml lists it, and its home if it is here."""
        inside = {
            str(said.get("name")): each
            for each, said in self.metadata.items()
            if each.startswith(home) and each.count("/") == home.count("/") + 2
        }
        listed = self.metadata.get(home, {}).get("dependencies")
        entries = [e for e in listed if isinstance(e, dict)] if isinstance(listed, list) else []
        names = {str(each.get("name")) for each in entries}
        entries += [{"name": name} for name in inside if name not in names]
        return [(each, inside.get(str(each.get("name")))) for each in entries]

    def scopes(self, home: str = "", under: KeyPath = ()) -> Iterator[tuple[KeyPath, str | None]]:
        """The key under which each chart gets its values, and its home if it is here."""
        yield under, home
        for entry, inner in self._dependencies(home):
            key = (*under, str(entry.get("alias") or entry.get("name")))
            yield from self.scopes(inner, key) if inner else [(key, None)]
