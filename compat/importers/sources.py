"""Where the makers publish, and which importer reads each source."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Literal, TypeAlias, TypeVar

from msgspec import Struct

from compat.addons import Addon, Published
from compat.catalog import Catalog
from compat.generated import Tables
from compat.importers import endoflife, helm, packaged, rancher, tags
from compat.packaged import TITLES, PackagedFacts
from compat.rancher import CHART_REPOSITORIES, ChartRepository
from compat.records import replace
from compat.versions import Packaged, Version

Read: TypeAlias = Callable[[str], bytes]
"""Takes a path below the source's address. Raises FileNotFoundError if nothing is there."""
Form: TypeAlias = Literal["file", "git", "files", "directory"]
"""One file can stand in for `files`, but not for a `directory`."""
T = TypeVar("T")

_FILES = "https://raw.githubusercontent.com"
_RANCHER_CHARTS = "https://github.com/rancher/charts"


class CatalogSource(Struct, frozen=True):
    name: str
    address: str
    renew: Callable[[Tables, Read], None]
    """Raises ValueError if the source is not what it should be."""
    form: Form = "file"
    needs_login: bool = False
    """Then it is read only where the user gives its address."""


def sources(catalog: Catalog) -> list[CatalogSource]:
    """In the order in which they are to be read."""
    found = [
        CatalogSource(
            "endoflife",
            f"{_FILES}/endoflife-date/endoflife.date/master",
            partial(_ends_of_life, catalog),
            "directory",
        ),
        *(
            CatalogSource(
                f"rancher.{name}",
                f"{address}/index.yaml",
                partial(_rancher_index, name),
                needs_login=name == "prime",
            )
            for name, address in CHART_REPOSITORIES.items()
        ),
        CatalogSource(
            "rancher.docs", f"{_FILES}/rancher/rancher-product-docs/main", _editions, "files"
        ),
        CatalogSource(
            "kdm",
            "https://releases.rancher.com/kontainer-driver-metadata",
            partial(_kdm, catalog),
            "files",
        ),
        *_of_packaged(
            catalog, "rke2", "rancher/rke2-docs/main", "rancher/rke2/master/channels.yaml"
        ),
        *_of_packaged(catalog, "k3s", "k3s-io/docs/main", "k3s-io/k3s/main/channel.yaml"),
        CatalogSource(
            "rancher-charts", f"{_FILES}/rancher/charts", partial(_rancher_charts, catalog), "files"
        ),
    ]
    for addon in catalog.addons.values():
        # What is retired gets no release, and its addresses may go at any time.
        found += () if addon.is_rancher_chart or addon.retirement else _of_addon(addon)
    return found


def _of_packaged(catalog: Catalog, name: Packaged, docs: str, channels: str) -> list[CatalogSource]:
    return [
        CatalogSource(f"{name}.docs", f"{_FILES}/{docs}", partial(_notes, catalog, name), "files"),
        CatalogSource(
            f"{name}.channels", f"{_FILES}/{channels}", partial(_channels, catalog, name)
        ),
    ]


def _of_addon(addon: Addon) -> Iterator[CatalogSource]:
    charts = [chart for chart in addon.charts if chart.index and not chart.companion]
    indexes = dict.fromkeys(chart.index or "" for chart in charts)
    for number, index in enumerate(indexes, 1):
        name = f"{addon.name}.index" + f"-{number}" * (number > 1)
        yield CatalogSource(name, index, partial(_index, addon, index))
    # Where a chart is numbered as the release, a tag without its chart could not be installed.
    if addon.repository and all(chart.runs for chart in charts):
        yield CatalogSource(f"{addon.name}.tags", addon.repository, partial(_tags, addon), "git")


def _ends_of_life(catalog: Catalog, tables: Tables, read: Read) -> None:
    products = filter(None, (addon.endoflife for addon in catalog.addons.values()))
    for product in sorted({"kubernetes", "rancher", *products}):
        try:
            ends = endoflife.ends_of_life(read(f"products/{product}.md").decode())
        except ValueError as error:
            raise ValueError(f"products/{product}.md: {error}") from None
        ends = dict(sorted((tables.ends_of_life.get(product, {}) | ends).items()))
        tables.ends_of_life = tables.ends_of_life | {product: ends}


def _rancher_index(repository: ChartRepository, tables: Tables, read: Read) -> None:
    tables.rancher = rancher.with_notes(rancher.from_index(tables.rancher, repository, read("")))


def _editions(tables: Tables, read: Read) -> None:
    pages = (f"versions/v{line}/modules/en/pages/release-notes.adoc" for line in _kept_up(tables))
    for page in _those_there(read, pages):
        tables.rancher = rancher.with_notes(rancher.from_edition_page(tables.rancher, page))


def _kdm(catalog: Catalog, tables: Tables, read: Read) -> None:
    for data in _those_there(read, (f"release-v{line}/data.json" for line in _kept_up(tables))):
        # data.json has both distributions, and a channels file that stands in for it has one.
        for name in [each for each in TITLES if f"+{each}".encode() in data] or TITLES:
            _take(catalog, tables, packaged.from_kdm(tables.packaged[name], data))


def _notes(catalog: Catalog, name: Packaged, tables: Tables, read: Read) -> None:
    pages = (f"docs/release-notes/v{minor}.X.md" for minor in catalog.minors[-6:])
    for page in _those_there(read, pages):
        _take(catalog, tables, packaged.from_release_notes(tables.packaged[name], page))


def _channels(catalog: Catalog, name: Packaged, tables: Tables, read: Read) -> None:
    _take(catalog, tables, packaged.from_channels(tables.packaged[name], read("")))


def _take(catalog: Catalog, tables: Tables, new: PackagedFacts) -> None:
    """No route may lead to a minor of which the removed APIs and flags are not known."""
    known = tables.packaged[new.name].releases
    first, last = min(known).line, max(catalog.minors[-1], max(known).line)

    def kept(table: Mapping[Version, T]) -> dict[Version, T]:
        return {at: row for at, row in table.items() if first <= at.line <= last}

    new = replace(
        new, releases=kept(new.releases), withdrawn=kept(new.withdrawn), contents=kept(new.contents)
    )
    tables.packaged = tables.packaged | {new.name: new}


def _rancher_charts(catalog: Catalog, tables: Tables, read: Read) -> None:
    own = [addon for addon in catalog.addons.values() if addon.is_rancher_chart]
    for data in _those_there(read, (f"release-v{line}/index.yaml" for line in _kept_up(tables))):
        index = helm.read_index(data)
        if not any(addon.charts[0].name in index for addon in own):
            raise ValueError("it lists none of Rancher's charts")
        for addon in own:
            _add(tables, helm.from_rancher_index(_as_known(addon, tables), index, _RANCHER_CHARTS))


def _index(addon: Addon, address: str, tables: Tables, read: Read) -> None:
    index, addon = helm.read_index(read("")), _as_known(addon, tables)
    charts = [chart for chart in addon.charts if chart.index == address and not chart.companion]
    # The user's own add-ons can name an index that needs a login.
    cited = address if re.fullmatch(r"https://[^@?#]+", address) else addon.sources[0]
    # The first is the main one. A repository may have dropped one of the others.
    for chart in (each for each in charts if each is charts[0] or index.get(each.name)):
        new = helm.from_index(addon, chart, index, cited)
        # Runs that a person has written into the add-on's file are not stored a second time.
        changed = tuple(run for each in new.charts for run in each.runs if run not in chart.runs)
        own = (replace(new.charts[0], runs=changed),) if changed else ()
        _add(tables, Published(addon.name, new.releases if chart is charts[0] else (), own))


def _tags(addon: Addon, tables: Tables, read: Read) -> None:
    _add(tables, tags.from_tags(_as_known(addon, tables), read("")))


def _as_known(addon: Addon, tables: Tables) -> Addon:
    return tables.addons[addon.name].added_to(addon) if addon.name in tables.addons else addon


def _add(tables: Tables, new: Published) -> None:
    if new.releases or new.charts:
        known = tables.addons.get(new.name, Published(new.name))
        tables.addons = tables.addons | {new.name: known.with_later(new)}


def _kept_up(tables: Tables) -> list[Version]:
    """The Rancher minors that could still get a release at the tables' date."""
    ends, lines = tables.ends_of_life["rancher"], sorted({e.version.line for e in tables.rancher})
    ended = max(
        (line for line in lines[:-1] if ends.get(line, tables.date) < tables.date), default=None
    )
    return [line for line in lines if not ended or line > ended]


def _those_there(read: Read, paths: Iterable[str]) -> list[bytes]:
    """The makers add a file for each new minor, and move the old ones away."""
    found, paths = [], list(paths)
    for path in paths:
        with suppress(FileNotFoundError):
            found.append(read(path))
    if not found:
        raise ValueError(f"it has no {paths[-1]}, and no such file for an earlier minor")
    return list(dict.fromkeys(found))
