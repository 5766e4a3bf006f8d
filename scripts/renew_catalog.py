"""Renew the generated tables in compat/data from what the makers publish. See docs/catalog.md."""

import datetime
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

import click
import msgspec
import platformdirs

from compat import addon_apis
from compat.apis import Api
from compat.catalog import BUILT_IN, Catalog, load_catalog
from compat.decoding import decode
from compat.generated import Stamp, Tables, encoded
from compat.importers import crds, kubernetes, packaged, rancher
from compat.importers.sources import CatalogSource, Read, sources
from compat.rke1.releases import one_per_line
from compat.versions import Version
from planner.catalog.update import Choice, named_places, renewed
from planner.errors import UpgradePlanError
from planner.files.transaction import write_all
from planner.programs import run_program


def git(clone: Path, *arguments: str) -> bytes:
    done = run_program(["git", "-C", str(clone), *arguments], seconds=3600)
    if done.failed:
        raise ValueError(f"git {arguments[0]} failed: {done.stderr}")
    return done.stdout


class Clone:
    def __init__(self, path: Path) -> None:
        self.path = path

    def tags(self) -> list[str]:
        return git(self.path, "tag", "--list").decode().split()

    def files(self, tag: str, paths: Sequence[str]) -> dict[str, str]:
        rows = git(self.path, "ls-tree", "-r", "-z", "--name-only", tag, "--", *paths)
        names = filter(None, rows.decode().split("\0"))
        return {n: git(self.path, "show", f"{tag}:{n}").decode(errors="replace") for n in names}


class FromClones:
    """The tables that take whole repositories, and that `catalog update` leaves alone."""

    def __init__(self, directory: Path | None, places: Mapping[str, str]) -> None:
        self.directory, self.places = directory, places
        self.apis: dict[str, addon_apis.Served] = {}
        self.texts: dict[str, str] = {}

    def sources(self) -> list[CatalogSource]:
        return [
            CatalogSource(f"{name}.crds", origin.repository, partial(self._crds, name))
            for name, origin in addon_apis.origins().items()
        ]

    def _crds(self, name: str, _: Tables, __: Read) -> None:
        origin = addon_apis.origins()[name]
        own = {origin.repository: self.places.get(f"{name}.crds")}
        new = crds.served(origin, lambda address: self._clone(own.get(address) or address))
        self.apis = self.apis or dict(addon_apis.served_apis())
        if name in self.apis and new.last < self.apis[name].last:
            raise ValueError(f"it ends at {new.last}, and the table at {self.apis[name].last}")
        self.apis[name] = new
        self.texts[addon_apis.FILE] = crds.as_json(self.apis)

    def _clone(self, place: str) -> Clone:
        if "://" not in place:
            return Clone(Path(place))
        name = Path(*place.split("/")[-2:])
        if self.directory:
            return Clone(self.directory / name)
        path = platformdirs.user_cache_path("upgrade-plan") / "clones" / name
        path.mkdir(parents=True, exist_ok=True)
        git(path, "init", "--quiet", "--bare")
        git(path, "fetch", "--quiet", "--force", "--depth=1", place, "refs/tags/*:refs/tags/*")
        return Clone(path)


class OfKubernetes:
    """`catalog update` leaves these tables alone too: a person has to read each new minor."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog, self.options = catalog, catalog.options
        self.texts: dict[str, str] = {}

    def sources(self) -> list[CatalogSource]:
        files = "https://raw.githubusercontent.com/kubernetes"
        return [
            CatalogSource("kubernetes.source", f"{files}/kubernetes", self._source, "directory"),
            CatalogSource("kubernetes.docs", f"{files}/website", self._docs, "directory"),
        ]

    def _source(self, _: Tables, read: Read) -> None:
        apis = decode(BUILT_IN / "apis.json", dict[str, Api])
        minors = self._minors(self.options.last_for_gates)
        apis, self.options = kubernetes.from_source(apis, self.options, minors, read)
        self.texts["apis.json"] = kubernetes.dumps_apis(apis)
        self.texts["options.json"] = kubernetes.dumps_options(self.options)

    def _docs(self, _: Tables, read: Read) -> None:
        minors = self._minors(self.options.last_for_flags)
        self.options, unlisted = kubernetes.from_website(self.options, minors, read)
        self.texts["options.json"] = kubernetes.dumps_options(self.options)
        for key, minor in unlisted.items():
            component, _kind, name = key.split()
            if not ((option := self.catalog.option(component, "flag", name)) and option.removed):
                click.echo(
                    f"The reference of {component} {minor} no longer lists --{name}. If the flag "
                    "is removed, and not only deprecated, add it to removals.yaml.",
                    err=True,
                )

    def _minors(self, last: Version) -> list[Version]:
        """From the one before the table's last, since patch releases add to that too."""
        return [each for each in self.catalog.minors if each.next_line >= last]


def texts_of(tables: Tables) -> dict[str, str]:
    addons = ",\n".join(encoded(tables.addons[name]) for name in sorted(tables.addons))
    ends = msgspec.to_builtins(tables.ends_of_life, enc_hook=str, str_keys=True)
    return {
        "date.json": f"{encoded(Stamp(tables.date))}\n",
        "charts.json": f"[\n{addons}\n]\n",
        "ends-of-life.json": f"{one_per_line(dict(sorted(ends.items())))}\n",
        "rancher.json": rancher.dumps(rancher.with_notes(tables.rancher)),
        **{
            f"{name}.json": packaged.dumps(packaged.with_notes(facts))
            for name, facts in tables.packaged.items()
        },
    }


@click.command(help=__doc__)
@click.option("--source", "places", multiple=True, metavar="NAME=URL_OR_PATH")
@click.option("--only", multiple=True, metavar="NAME")
@click.option("--skip", multiple=True, metavar="NAME")
@click.option("--clones", type=Path, help="Has each repository as OWNER/NAME. None is fetched.")
@click.option("--out", type=Path, default=BUILT_IN, help="Where to write, if not to compat/data.")
def main(
    places: Sequence[str], only: Sequence[str], skip: Sequence[str], clones: Path | None, out: Path
) -> None:
    catalog, today = load_catalog(), datetime.datetime.now(datetime.UTC).date()
    try:
        choice = Choice(named_places(places), only, skip)
        more, core = FromClones(clones, choice.places), OfKubernetes(catalog)
        known = [*sources(catalog), *core.sources(), *more.sources()]
        tables, _ = renewed(catalog, known, choice, today, 4 * 3600, partial(click.echo, err=True))
        texts = texts_of(tables) | core.texts | more.texts
        write_all(out, {out / name: text.encode() for name, text in texts.items()})
    except UpgradePlanError as error:
        raise click.ClickException(str(error)) from None


if __name__ == "__main__":
    main()
