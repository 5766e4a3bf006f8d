"""The tables that the importers renew, and a user's update of them."""

import datetime
import re
from collections.abc import Mapping
from functools import cached_property
from pathlib import Path
from typing import TypeAlias, TypeVar

import msgspec
from msgspec import Struct

from compat.addons import Published
from compat.bundles import Contents
from compat.decoding import CatalogError, Record, convert, decode, read
from compat.packaged import TITLES, PackagedFacts, Withdrawal
from compat.rancher import RancherRelease
from compat.records import replace
from compat.versions import Packaged, Range, Version

UPDATE = "update.json"
FORMAT = 1
WAY_OUT = " Delete it, and run `upgrade-plan catalog update`."

EndsOfLife: TypeAlias = dict[str, dict[Version, datetime.date]]
"""By a product's name at endoflife.date, and by minor."""
K = TypeVar("K")
V = TypeVar("V")


class Stamp(Record, frozen=True):
    date: datetime.date


class Tables(Struct):
    """Importers assign to its fields, and change no value in place."""

    date: datetime.date
    addons: dict[str, Published]
    ends_of_life: EndsOfLife
    rancher: list[RancherRelease]
    packaged: dict[Packaged, PackagedFacts]


class _PackagedUpdate(Record, frozen=True):
    releases: dict[Version, Range | None] = {}
    contents: dict[Version, Contents] = {}
    etcd: dict[Version, Version] = {}
    """All that an update by an earlier upgrade-plan has of the contents."""
    paid: tuple[Version, ...] = ()
    withdrawn: dict[Version, Withdrawal] = {}
    published: tuple[Version, ...] = ()
    """No longer to be taken for withdrawn."""
    listed_for: tuple[Version, ...] = ()
    """The Rancher minors whose offers need no longer be inferred."""


class Update(Record, frozen=True):
    """Only the rows that differ, so that what a later upgrade-plan corrects shows through."""

    format: int
    read_on: datetime.date
    date: datetime.date
    """When all sources were last read."""
    addons: tuple[Published, ...] = ()
    ends_of_life: EndsOfLife = {}
    rancher: tuple[RancherRelease, ...] = ()
    rke2: _PackagedUpdate = _PackagedUpdate()
    k3s: _PackagedUpdate = _PackagedUpdate()


class Generated(Struct, frozen=True, dict=True):
    """The built-in tables under an update. Each is read only by the runs that need it."""

    directory: Path
    update: Update | None = None

    @cached_property
    def date(self) -> datetime.date:
        built_in = decode(self.directory / "date.json", Stamp).date
        return max(built_in, self.update.date) if self.update else built_in

    @cached_property
    def addons(self) -> dict[str, Published]:
        found = {
            each.name: each for each in decode(self.directory / "charts.json", list[Published])
        }
        for each in self.update.addons if self.update else ():
            found[each.name] = found.get(each.name, Published(each.name)).with_later(each)
        return found

    @cached_property
    def ends_of_life(self) -> EndsOfLife:
        found = decode(self.directory / "ends-of-life.json", EndsOfLife)
        later = self.update.ends_of_life if self.update else {}
        return found | {name: _sorted(found.get(name, {}) | ends) for name, ends in later.items()}

    @cached_property
    def rancher(self) -> dict[Version, RancherRelease]:
        rows = decode(self.directory / "rancher.json", list[RancherRelease])
        rows += self.update.rancher if self.update else ()
        return _sorted({each.version: each for each in rows})

    def packaged(self, name: Packaged) -> PackagedFacts:
        if name not in self._packaged:
            known = decode(self.directory / f"{name}.json", PackagedFacts)
            self._packaged[name] = (
                _updated(known, getattr(self.update, name)) if self.update else known
            )
        return self._packaged[name]

    @cached_property
    def _packaged(self) -> dict[Packaged, PackagedFacts]:
        return {}

    def under(self, file: Path) -> "Generated":
        """With that update, unless the built-in tables have overtaken it."""
        try:
            raw = read(file)
            if isinstance(raw, dict) and raw.get("format", FORMAT) != FORMAT:
                raise CatalogError(f"{file} is from another version of upgrade-plan")
            stamp = {"date": raw.get("read_on")} if isinstance(raw, dict) else raw
            if convert(stamp, Stamp, file).date < Generated(self.directory).date:
                return self
            return Generated(self.directory, convert(raw, Update, file))
        except CatalogError as error:
            raise CatalogError(f"{error}.{WAY_OUT}") from None

    def tables(self) -> Tables:
        rancher = list(self.rancher.values())
        packaged = {name: self.packaged(name) for name in TITLES}
        return Tables(self.date, dict(self.addons), dict(self.ends_of_life), rancher, packaged)


def _updated(known: PackagedFacts, new: _PackagedUpdate) -> PackagedFacts:
    withdrawn = {at: why for at, why in known.withdrawn.items() if at not in new.published}
    later = {at: Contents(bundled={"etcd": etcd}) for at, etcd in new.etcd.items()} | new.contents
    contents = {at: known.contents.get(at, row).with_later(row) for at, row in later.items()}
    return replace(
        known,
        releases=_sorted(known.releases | new.releases),
        contents=_sorted(known.contents | contents),
        paid=tuple(sorted({*known.paid, *new.paid})),
        withdrawn=_sorted(withdrawn | new.withdrawn),
        inferred={at: each for at, each in known.inferred.items() if at not in new.listed_for},
    )


def difference(old: Tables, new: Tables, read_on: datetime.date) -> Update:
    addons = (_additions(old.addons.get(n, Published(n)), each) for n, each in new.addons.items())
    ends = {n: _changed(old.ends_of_life.get(n, {}), each) for n, each in new.ends_of_life.items()}
    rancher = ({each.version: each for each in tables.rancher} for tables in (old, new))
    return Update(
        FORMAT,
        read_on,
        new.date,
        tuple(each for each in addons if each.releases or each.charts),
        {name: each for name, each in ends.items() if each},
        tuple(_changed(*rancher).values()),
        rke2=_packaged_difference(old.packaged["rke2"], new.packaged["rke2"]),
        k3s=_packaged_difference(old.packaged["k3s"], new.packaged["k3s"]),
    )


def _packaged_difference(old: PackagedFacts, new: PackagedFacts) -> _PackagedUpdate:
    return _PackagedUpdate(
        releases=_changed(old.releases, new.releases),
        contents=_changed(old.contents, new.contents),
        paid=tuple(sorted({*new.paid} - {*old.paid})),
        withdrawn=_changed(old.withdrawn, new.withdrawn),
        published=tuple(sorted(old.withdrawn.keys() - new.withdrawn.keys())),
        listed_for=tuple(sorted(old.inferred.keys() - new.inferred.keys())),
    )


def encoded(value: object) -> str:
    """JSON with a line for each release and each run of a chart, so that a diff reads well."""
    text = msgspec.json.encode(msgspec.to_builtins(value, enc_hook=str, str_keys=True)).decode()
    return re.sub(r'(?<=[\[,])(?=\{"(version|first)")', "\n  ", text)


def _additions(old: Published, new: Published) -> Published:
    known = {(each.name, each.publishers): {*map(encoded, each.runs)} for each in old.charts}
    charts = []
    for chart in new.charts:
        same = known.get((chart.name, chart.publishers), set())
        if runs := tuple(run for run in chart.runs if encoded(run) not in same):
            charts.append(replace(chart, runs=runs))
    releases = ({each.version: each for each in table.releases} for table in (old, new))
    return Published(new.name, tuple(_changed(*releases).values()), tuple(charts))


def _changed(old: Mapping[K, V], new: Mapping[K, V]) -> dict[K, V]:
    """Rows are compared as text, since a Range equals only itself."""
    return {
        key: row for key, row in new.items() if key not in old or encoded(old[key]) != encoded(row)
    }


def _sorted(table: Mapping[Version, V]) -> dict[Version, V]:
    return {key: table[key] for key in sorted(table)}
