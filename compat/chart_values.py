"""The values that a later version of a chart renames, or no longer takes."""

from functools import cache
from pathlib import Path
from typing import Literal

from compat.decoding import Record, decode
from compat.hazards import Sources
from compat.versions import Packaged, Version


class ValueChange(Record, frozen=True):
    since: Version
    """The first version of the chart that does not take the old form."""
    old: str
    """A dotted path, with `*` for each entry of a mapping."""
    sources: Sources
    new: str = ""
    """Only for a rename that keeps what the chart renders. Each `*` is that of `old`."""
    keys: dict[str, str] = {}
    """The paths inside the value that are renamed along with it."""
    adds: dict[str, str] = {}
    """Keys inside the new value that say what the old form implied."""
    unless: dict[str, str] = {}
    """Keys inside the value, each with the text for which the rename would change behaviour."""
    remedy: str = ""
    """What a person has to do. For a rename, what else there is to know."""
    form: Literal["any", "scalar"] = "any"
    one_of: tuple[str, ...] = ()
    """If only some values are affected."""
    lacking: str = ""
    """If only a mapping without this key is affected."""
    fails: bool = False
    """Whether the chart refuses the old form. Otherwise it ignores it."""
    fails_until: Version | None = None
    """The first version that only ignores it."""

    def fails_on(self, chart: Version) -> bool:
        return self.fails and not (self.fails_until and chart >= self.fails_until)


class ChartChanges(Record, frozen=True):
    changes: tuple[ValueChange, ...]
    """Oldest first."""
    read_to: Version | None = None
    """The last version that was compared with those before it. None for a few single facts."""


class OtherCharts(Record, frozen=True):
    names: tuple[str, ...]
    sources: Sources


class ChartValueFacts(Record, frozen=True):
    charts: dict[str, ChartChanges]
    """By the name of the upstream chart."""
    also_bundled: dict[Packaged, OtherCharts]
    """The charts that some release bundles, and whose versions the catalog does not have."""


@cache
def chart_value_facts() -> ChartValueFacts:
    return decode(Path(__file__).parent / "data/chart-values.yaml", ChartValueFacts)
