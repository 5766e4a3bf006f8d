"""Renew rancher.json from what Rancher's makers publish.

Each `from_` function takes the known table and one source, and returns the renewed table. It
raises ValueError if the source is not what it should be. No release is ever dropped. Finish with
`with_notes`, and write `dumps` of that.

What each release offers for RKE1 is not renewed, since RKE1 has ended: a new patch takes over the
offers of the one before it.
"""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import TypeAlias

import msgspec
from msgspec import Struct

from compat.decoding import Record, decode
from compat.importers.reading import parsed
from compat.importers.tags import is_final
from compat.rancher import ChartRepository, Edition, RancherRelease
from compat.records import replace
from compat.versions import Version, maybe_version, version

Table: TypeAlias = list[RancherRelease]

NOTES = Path(__file__).parent.parent / "data/rancher-notes.yaml"

_EDITION_COLUMNS = re.compile(r"\|\s*Version\s*\|[^|]*\|[^|]*\|\s*Prime\s*\|\s*Community\s")
_MARK = r"\|\s*(&#10003;|✓|N/A)\s*"
_EDITION_ROW = re.compile(rf"^\|\s*(v\d+\.\d+\.\d+)\s*\|[^|]*\|[^|]*{_MARK}{_MARK}$", re.MULTILINE)
_CEILING = re.compile(r"<\s*v?(\d+)\.(\d+)\.0\b")


class _Chart(Struct, rename="camel"):
    version: str
    kube_version: str = ""


class _Entries(Struct):
    rancher: list[_Chart]


class _Index(Struct):
    entries: _Entries


class _Floor(Record, frozen=True):
    kubernetes: Version
    sources: tuple[str, ...]


class _Fact(Record, frozen=True):
    releases: tuple[Version, ...]
    sources: tuple[str, ...]
    edition: Edition | None = None
    held_by: tuple[ChartRepository, ...] = ()
    missing_from: tuple[ChartRepository, ...] = ()


class _Notes(Record, frozen=True):
    oldest_kubernetes: dict[Version, _Floor]
    facts: tuple[_Fact, ...]


def from_index(known: Sequence[RancherRelease], repository: ChartRepository, data: bytes) -> Table:
    """From the index.yaml of one of `compat.rancher.CHART_REPOSITORIES`."""
    index = parsed(data, _Index, "the index of a Helm repository with the chart rancher")
    charts = {
        name: chart
        for chart in index.entries.rancher
        if (name := maybe_version(chart.version)) and is_final(name)
    }
    if not charts:
        raise ValueError("it lists no release of Rancher")
    is_public = repository != "prime"
    table = _grown(known, charts, "community" if is_public else "prime")
    for name, release in table.items():
        table[name] = release = _placed(release, repository, is_held=name in charts)
        if name in charts:
            table[name] = replace(
                release,
                edition="community" if is_public else release.edition,
                chart_max=_ceiling(charts[name].kube_version) or release.chart_max,
            )
    return list(table.values())


def from_edition_page(known: Sequence[RancherRelease], data: bytes) -> Table:
    """From a minor's release-notes.adoc in rancher/rancher-product-docs."""
    text = data.decode(errors="replace")
    rows = {
        version(name): (prime != "N/A", community != "N/A")
        for name, prime, community in _EDITION_ROW.findall(text)
    }
    if not rows or not _EDITION_COLUMNS.search(text):
        raise ValueError("it has no table of versions with the columns Prime and Community")
    table = _grown(known, rows, "prime")
    for name in rows.keys() & table.keys():
        is_prime, is_public = rows[name]
        release = replace(table[name], edition="community" if is_public else "prime")
        # The page can be older than an index that was read, so it only fills gaps.
        release = _filled(release, "prime", is_held=is_prime)
        table[name] = _filled(release, "latest", is_held=is_public)
    return list(table.values())


def with_notes(known: Sequence[RancherRelease], file: Path = NOTES) -> Table:
    """With what only prose says. What an index has shown of a chart repository stands."""
    notes, table = decode(file, _Notes), {release.version: release for release in known}
    for fact in notes.facts:
        if fact.edition:
            table = _grown(table.values(), fact.releases, fact.edition)
        for name in table.keys() & fact.releases:
            release = table[name]
            if fact.edition and not {"latest", "stable"} & {*release.held_by}:
                release = replace(release, edition=fact.edition)
            for repository in (*fact.held_by, *fact.missing_from):
                release = _filled(release, repository, is_held=repository in fact.held_by)
            table[name] = release
    floors = {line: floor.kubernetes for line, floor in notes.oldest_kubernetes.items()}
    return [
        replace(release, local_min=floors.get(name.line, release.local_min))
        for name, release in table.items()
    ]


def dumps(table: Iterable[RancherRelease]) -> str:
    lines = (msgspec.json.encode(release, enc_hook=str).decode() for release in table)
    return "[\n" + ",\n".join(lines) + "\n]\n"


def _ceiling(constraint: str) -> Version | None:
    match = _CEILING.search(constraint)
    return version(f"{match[1]}.{int(match[2]) - 1}") if match and int(match[2]) else None


def _grown(
    known: Iterable[RancherRelease], names: Iterable[Version], edition: Edition
) -> dict[Version, RancherRelease]:
    """A new patch has the limits of the one before it, and a new minor at least its floor."""
    table = {release.version: release for release in known}
    for name in sorted(set(names) - table.keys()):
        before = max((each for each in table if each < name), default=None)
        if before and before.line == name.line:
            table[name] = replace(
                table[before], version=name, edition=edition, held_by=(), missing_from=()
            )
        elif before:  # what is older than the whole table is left out
            table[name] = RancherRelease(name, edition, local_min=table[before].local_min)
    return dict(sorted(table.items()))


def _placed(
    release: RancherRelease, repository: ChartRepository, *, is_held: bool
) -> RancherRelease:
    held, missing = {*release.held_by} - {repository}, {*release.missing_from} - {repository}
    (held if is_held else missing).add(repository)
    return replace(release, held_by=tuple(sorted(held)), missing_from=tuple(sorted(missing)))


def _filled(
    release: RancherRelease, repository: ChartRepository, *, is_held: bool
) -> RancherRelease:
    is_known = repository in (*release.held_by, *release.missing_from)
    return release if is_known else _placed(release, repository, is_held=is_held)
