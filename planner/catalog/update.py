"""`catalog update`: renew the generated tables from what the makers publish."""

import datetime
import time
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import Struct

from compat.catalog import BUILT_IN, Catalog, load_catalog, user_catalog
from compat.decoding import CatalogError
from compat.generated import UPDATE, WAY_OUT, Generated, Tables, difference, encoded
from compat.importers.sources import CatalogSource, sources
from compat.packaged import TITLES
from compat.versions import Version
from migrations.addresses import public_address
from migrations.wording import closest, counted, listed
from planner.catalog.download import is_address, reader
from planner.catalog.load import open_catalog
from planner.errors import UpgradePlanError
from planner.files.transaction import write_all
from planner.on_progress import OnProgress, silent


class Choice(Struct, frozen=True):
    """Which sources to read, and where. `rancher` also selects `rancher.docs` and the like."""

    places: Mapping[str, str] = {}
    only: Sequence[str] = ()
    skip: Sequence[str] = ()

    def check(self, names: Sequence[str]) -> None:
        groups = [*names, *(name.partition(".")[0] for name in names)]
        for option, given in (
            ("--source", self.places),
            ("--only", self.only),
            ("--skip", self.skip),
        ):
            for name in (n for n in given if n not in (names if given is self.places else groups)):
                likely = closest(name, names, cutoff=0.6)
                raise UpgradePlanError(
                    f"{option} {public_address(name)}: there is no such source."
                    + (f" Did you mean {likely}?" if likely else "")
                    + " `upgrade-plan catalog sources` lists them."
                )
        for name in (each for each in self.places if not self.takes(each)):
            raise UpgradePlanError(f"--source {name}: --only or --skip leaves that source out.")

    def takes(self, name: str) -> bool:
        names = {name, name.partition(".")[0]}
        return names.isdisjoint(self.skip) and not (self.only and names.isdisjoint(self.only))


def named_places(options: Sequence[str]) -> dict[str, str]:
    pairs = [each.partition("=")[::2] for each in options]
    if not all(name and place and not is_address(name) for name, place in pairs):
        raise UpgradePlanError("--source takes NAME=URL_OR_PATH, as in --source kdm=data.json.")
    return dict(pairs)


def source_rows() -> list[tuple[str, str]]:
    return [
        (each.name, public_address(each.address) + " (only with --source)" * each.needs_login)
        for each in sources(open_catalog())
    ]


def renewed(
    catalog: Catalog,
    known: Sequence[CatalogSource],
    choice: Choice,
    today: datetime.date,
    timeout: float,
    on_progress: OnProgress = silent,
) -> tuple[Tables, list[CatalogSource]]:
    """With the sources that were read. The date moves only if those were all."""
    deadline, tables = time.monotonic() + timeout, catalog.generated.tables()
    choice.check([each.name for each in known])
    open_to_us = [each for each in known if each.name in choice.places or not each.needs_login]
    chosen = [each for each in open_to_us if choice.takes(each.name)]
    if not chosen:
        raise UpgradePlanError("--only and --skip exclude every source that can be read.")
    # Several add-ons share one index.
    files = cache(lambda form, place, path: reader(form, place, deadline, path))
    for source in chosen:
        place = choice.places.get(source.name, source.address)
        on_progress(f"Reading {source.name}")
        try:
            source.renew(tables, partial(files, source.form, place))
        except (OSError, ValueError) as error:
            cause = " ".join(str(getattr(error, "strerror", None) or error).split())[:300]
            raise UpgradePlanError(
                f"The source {source.name} ({_shown(place)}) cannot be used: {cause}.\n"
                f"The catalog is unchanged. Try again, give another place with --source "
                f"{source.name}=URL_OR_PATH, or leave it out with --skip {source.name}."
            ) from None
    if len(chosen) == len(open_to_us):
        tables.date = max(tables.date, today)
    return tables, chosen


def update_catalog(choice: Choice, timeout: float, on_progress: OnProgress = silent) -> list[str]:
    """Returns what happened, in sentences."""
    old, file = open_catalog(), user_catalog() / UPDATE
    before = file.read_bytes() if file.is_file() else None
    today = max(datetime.datetime.now(datetime.UTC).date(), old.date)
    tables, chosen = renewed(old, sources(old), choice, today, timeout, on_progress)
    data = f"{encoded(difference(Generated(BUILT_IN).tables(), tables, today))}\n".encode()
    new = _tried(data)
    write_all(file.parent, {file: data}, expected={file: before})
    news = list(news_in(old, new))
    return [
        f"Read {counted(len(chosen), 'source')}." + " They have no new release." * (not news),
        *news,
        f"The catalog is from {new.date}."
        + " That date changes only when all sources are read." * (new.date < today),
        f"Stored as {file}",
    ]


def news_in(old: Catalog, new: Catalog) -> Iterator[str]:
    before = _releases(old)
    for name, releases in _releases(new).items():
        if added := sorted(releases - before.get(name, set()), reverse=True):
            yield f"New in {name}: {listed(added, most=6)}."


def _releases(catalog: Catalog) -> dict[str, set[Version]]:
    found = {"rancher": {*catalog.rancher}}
    found |= {name: {*catalog.packaged(name).releases} for name in TITLES}
    for name, addon in catalog.addons.items():
        found[name] = {each.version for each in addon.releases}
        for chart in addon.charts:
            found.setdefault(f"the chart {chart.name}", set()).update(e.last for e in chart.runs)
    return found


def _tried(data: bytes) -> Catalog:
    """The catalog as every later run would open it."""
    with TemporaryDirectory() as directory:
        (Path(directory) / UPDATE).write_bytes(data)
        try:
            catalog = load_catalog([user_catalog(), Path(directory)])
            catalog.generated.tables()
        except CatalogError as error:
            raise UpgradePlanError(
                "The downloaded data is not a valid catalog, so the catalog is unchanged: "
                + str(error).removeprefix(f"{directory}/").removesuffix(WAY_OUT)
            ) from None
    return catalog


def _shown(place: str) -> str:
    """An address may be too broken to tell where its login ends."""
    if is_address(place) and "@" in place:
        place = f"{place.partition('://')[0]}://{place.rpartition('@')[2]}"
    return public_address(place)
