"""The image tags that the user's values hold back while the chart's own move on."""

from collections.abc import Collection, Iterator

from compat.images import tag_of
from migrations.documents.values import Json, KeyPath
from migrations.subjects import field_of
from planner.charts.store import StoredChart
from planner.charts.unpack import mapping_in
from planner.charts.values.paths import leaves


def pinned_tags(
    old: StoredChart, new: StoredChart, values: Json, staying: Collection[str]
) -> Iterator[KeyPath]:
    """`staying` are the images that both charts render with these values."""
    tags, given = set(map(tag_of, staying)) - {""}, field_of(values)
    pins = {e: given.at(e).text.partition("@")[0] for e in leaves(values) if e[-1] == "tag"}
    if not (pins := {path: tag for path, tag in pins.items() if tag in tags}):
        return
    defaults = [field_of(mapping_in(e.files().get("values.yaml", b""))) for e in (old, new)]
    for path, tag in pins.items():
        before, after = (
            (own.at(path).text or str(chart.about.app or "")).removeprefix("v")
            for own, chart in zip(defaults, (old, new), strict=True)
        )
        if defaults[1].at(path).exists and after not in (before, tag.removeprefix("v")):
            yield path
