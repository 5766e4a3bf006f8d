"""The dependencies that a chart lists and does not hold, as in a checkout of its repository."""

import json
import re
from collections.abc import Iterator, Mapping

from msgspec import Struct

from compat.constraints import satisfies
from compat.records import replace
from compat.versions import Version, maybe_version, version
from migrations.addresses import public_address
from migrations.documents.values import Json
from planner.charts.chart_version import chart_version, spelled, text_in
from planner.charts.unpack import ChartFiles, mapping_in

_SUBCHART = re.compile(r"charts/[^/_.][^/]*/Chart\.yaml")


class ChartDependency(Struct, frozen=True):
    name: str
    constraint: str
    repository: str
    version: Version | None
    """If the constraint is exact, or the lock file gives one."""
    condition: str
    tags: tuple[str, ...]

    def admits(self, at: Version) -> bool:
        try:
            return satisfies(at, self.constraint)
        except ValueError:
            return False

    def is_on(self, *layers: Json) -> bool:
        """As helm decides it from the condition and the tags. The last of the values win."""
        for path in filter(None, self.condition.split(",")):
            if isinstance(answer := _value_at(path.split("."), layers), bool):
                return answer
        answers = [_value_at(["tags", tag], layers) for tag in self.tags]
        return any(each is True for each in answers) or not any(each is False for each in answers)

    def stand_in(self) -> ChartFiles:
        """helm wants a dependency even if it is switched off. This one fails if it is on."""
        named = re.findall(r"(\d{1,8})(?:\.(\d{1,8}))?(?:\.(\d{1,8}))?", self.constraint)
        near = (
            version(f"{major}.{int(minor or 0) + up}.{int(patch or 0) + more}")
            for major, minor, patch in named
            for up, more in ((0, 0), (0, 1), (1, 0))
        )
        at = self.version or next(filter(self.admits, near), version("0.0.0"))
        metadata = {"apiVersion": "v2", "name": self.name, "version": spelled(at)}
        return {
            "Chart.yaml": json.dumps(metadata).encode(),
            "templates/missing-dependency.yaml": b'{{ fail "This dependency is missing." }}\n',
        }


def missing_dependencies(files: Mapping[str, bytes]) -> Iterator[ChartDependency]:
    held = {text_in(mapping_in(files[e]), "name") for e in files if _SUBCHART.fullmatch(e)}
    locks = _listed(files, "requirements.lock") or _listed(files, "Chart.lock")
    for each in _listed(files, "requirements.yaml") or _listed(files, "Chart.yaml"):
        name, constraint, tags = text_in(each, "name"), text_in(each, "version"), each.get("tags")
        if not name or name in held:
            continue
        found = ChartDependency(
            name,
            constraint,
            public_address(text_in(each, "repository")),
            None,
            text_in(each, "condition"),
            tuple(map(str, tags)) if isinstance(tags, list) else (),
        )
        exact = maybe_version(constraint.removeprefix("="))
        locked = (chart_version(text_in(e, "version")) for e in locks if e.get("name") == name)
        usable = (at for at in (exact, *locked) if at and not at.is_line and found.admits(at))
        yield replace(found, version=next(usable, None))


def _listed(files: Mapping[str, bytes], name: str) -> list[dict[str, Json]]:
    listed = mapping_in(files.get(name, b"")).get("dependencies")
    return [each for each in listed if isinstance(each, dict)] if isinstance(listed, list) else []


def _value_at(path: list[str], layers: tuple[Json, ...]) -> Json:
    for value in reversed(layers):
        for key in path:
            if not isinstance(value, dict):
                return None
            if key not in value:
                break
            value = value[key]
        else:
            return value
    return None
