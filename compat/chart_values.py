"""The values that a later version of a chart renames, or no longer takes."""

from functools import cache
from pathlib import Path
from typing import Any, Literal

from compat.decoding import Record, decode
from compat.hazards import Sources
from compat.versions import Packaged, Range, Version

_DATA = Path(__file__).parent / "data"
NAMESAKES = frozenset({"bitnami", "bitnamicharts", "stable", "kubernetes-charts"})
"""Publishers that have charts of their own under the names of other people's programs."""


class ValueChange(Record, frozen=True):
    since: Version
    """The first version of the chart that does not take the old form."""
    old: str
    """A dotted path, with `*` for each entry of a mapping."""
    sources: Sources
    until: Version | None = None
    """The first version that takes it again."""
    fails: Range | None = None
    """The versions whose templates refuse the old form."""
    schema_from: Version | None = None
    """The first version whose schema refuses it. Where neither does, it is ignored."""
    remedy: str = ""
    """What a person has to do. For a rename, what else there is to know."""

    form: Literal["any", "scalar", "mapping", "list"] = "any"
    one_of: tuple[str, ...] = ()
    """If only some values are affected."""
    harmless: tuple[Any, ...] = ()
    """Values that ask for what the new chart does anyway."""
    lacking: str = ""
    """If only a mapping without this key is affected."""
    having: str = ""
    """If only a mapping with this key is affected."""
    even_empty: bool = False
    """Whether the key alone makes the chart fail."""

    new: str = ""
    """Only for a rename that keeps what the chart renders. Each `*` is that of `old`."""
    keys: dict[str, str] = {}
    """The paths inside the value that are renamed along with it."""
    adds: dict[str, str] = {}
    """Keys inside the new value that say what the old form implied."""
    as_item: bool = False
    """Whether `new` is a list, of which the value becomes the only item."""
    fills: dict[str, str] = {}
    """In place of `new`: the paths of which it was the default, each with the value that turns
    that part of the chart off when it is false."""
    unless: dict[str, str] = {}
    """Keys inside the value, each with the text for which the rename would change behaviour."""
    proven_from: Version | None = None
    """The oldest version from which the rename was proven, if that is later than the chart's."""

    example: Any = None
    """Values that show the change, for scripts/prove_chart_values.py."""

    @property
    def is_rename(self) -> bool:
        return bool(self.new or self.fills)

    def holds_on(self, chart: Version) -> bool:
        return self.since <= chart and not (self.until and chart >= self.until)

    def fails_on(self, chart: Version, is_bundled: bool = False) -> bool:
        """It is not known whether the copies of RKE2 and K3s have the chart's schema."""
        by_schema = not is_bundled and self.schema_from and chart >= self.schema_from
        return bool(by_schema or (self.fails and chart in self.fails))


class ClosedSchema(Record, frozen=True):
    """A values.schema.json that refuses the keys that it does not list."""

    since: Version
    keys: dict[str, tuple[str, ...]]
    """By the dotted path of a mapping, all that it takes in any version."""
    sources: Sources
    added: dict[Version, tuple[str, ...]] = {}
    """The dotted paths among them that only later versions take."""

    def keys_on(self, chart: Version, mapping: str) -> list[str]:
        later = {path for at, paths in self.added.items() if chart < at for path in paths}
        return [key for key in self.keys[mapping] if f"{mapping}.{key}".lstrip(".") not in later]


class ChartChanges(Record, frozen=True):
    publishers: tuple[str, ...]
    """Words of which one is in its repository's address."""
    proven_from: Version
    proven_to: Version
    """The first and the last version on which real helm has confirmed these facts."""
    changes: tuple[ValueChange, ...]
    """Oldest first. Those of one version are made in this order."""
    unproven: Range | None = None
    """Versions between those, to which a rename does not keep its effect."""
    schema: ClosedSchema | None = None
    is_complete: bool = False
    """Whether every version was compared with the one before it. Else these are single facts."""


class OtherCharts(Record, frozen=True):
    names: tuple[str, ...]
    sources: Sources


@cache
def charts_with_changes() -> frozenset[str]:
    return frozenset(each.stem for each in (_DATA / "chart-values").iterdir())


@cache
def chart_changes(name: str) -> ChartChanges | None:
    """By the name of the upstream chart."""
    is_known = name in charts_with_changes()
    return decode(_DATA / f"chart-values/{name}.yaml", ChartChanges) if is_known else None


@cache
def also_bundled() -> dict[Packaged, OtherCharts]:
    """The charts that some release bundles, and whose versions the catalog does not have."""
    return decode(_DATA / "also-bundled.yaml", dict[Packaged, OtherCharts])
