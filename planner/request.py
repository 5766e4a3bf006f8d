"""Check what was asked for against the catalog, and settle where the plan's paths start."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Literal, TypeAlias

from msgspec import Struct

from compat.catalog import Catalog
from compat.records import replace
from compat.versions import Version, maybe_version
from migrations.wording import closest, listed
from planner.errors import UpgradePlanError
from planner.plan import Request

Wish: TypeAlias = Version | Literal["latest"] | None
_EXAMPLES = {"rke": "v1.3.24", "docker": "20.10.23", "kubernetes": "1.25 or v1.25.16-rancher2-3"}


class Stated(Struct, frozen=True):
    """The versions given with --from."""

    kubernetes: Version | None = None
    rke: Version | None = None
    docker: Version | None = None
    installs: Mapping[str, Version] = {}


class Target(Struct, frozen=True):
    """The versions given with --to. What is None moves only as far as it has to."""

    kubernetes: Wish = "latest"
    rke: Wish = None
    subscription: bool = False
    installs: Mapping[str, Wish] = {}


def root_of(paths: Sequence[Path]) -> Path:
    """The current directory if every path lies inside it, otherwise their common parent."""
    for path in paths:
        if not path.exists():
            beside = path.parent.iterdir() if path.parent.is_dir() else ()
            likely = closest(path.name, (other.name for other in beside))
            hint = f" Did you mean {path.with_name(likely)}?" if likely else ""
            raise UpgradePlanError(f"{path} does not exist.{hint}")
    full = [absolute(path) for path in paths]
    if all(path.is_relative_to(Path.cwd()) for path in full):
        return Path.cwd()
    return Path(os.path.commonpath([path if path.is_dir() else path.parent for path in full]))


def repository_top(directory: Path) -> Path | None:
    places = (directory, *directory.parents)
    return next((each for each in places if os.access(each / ".git", os.F_OK)), None)


def absolute(path: Path) -> Path:
    """Symlinks are left as they are, so that a plan names files as the user knows them."""
    return Path(os.path.abspath(path))  # noqa: PTH100


def relative(path: Path, root: Path) -> str:
    return Path(os.path.relpath(absolute(path), root)).as_posix()


def stated_versions(given: Mapping[str, str], catalog: Catalog) -> Stated:
    _check_names("--from", given, ("kubernetes", "rke", "docker"), catalog)
    parsed = {name: _parsed("--from", name, text) for name, text in given.items()}
    if (rke := parsed.get("rke")) and rke not in catalog.releases:
        raise unknown_version("--from", "rke", rke, catalog.releases)
    if (rancher := parsed.get("rancher")) and rancher not in catalog.rancher:
        raise unknown_version("--from", "rancher", rancher, catalog.rancher)
    platform = [parsed.pop(name, None) for name in ("kubernetes", "rke", "docker")]
    return Stated(platform[0], platform[1], platform[2], parsed)


def target_versions(given: Mapping[str, str], catalog: Catalog, *, subscription: bool) -> Target:
    _check_names("--to", given, ("kubernetes", "rke"), catalog)
    wishes: dict[str, Wish] = {
        name: "latest" if text == "latest" else _parsed("--to", name, text)
        for name, text in given.items()
    }
    rke, kubernetes = wishes.get("rke"), wishes.get("kubernetes")
    if isinstance(rke, Version) and not any(release.within(rke) for release in catalog.releases):
        raise unknown_version("--to", "rke", rke, catalog.releases)
    if isinstance(kubernetes, Version):
        check_minor("--to", kubernetes, catalog)
    installs = {id: wish for id, wish in wishes.items() if id not in ("kubernetes", "rke")}
    for id, wish in installs.items():
        if isinstance(wish, Version):
            _check_release(id, wish, catalog)
    return Target(kubernetes if wishes else "latest", rke, subscription, installs)


def retargeted(request: Request, id: str, wish: str | None) -> Request:
    """With one wish changed or withdrawn, and the others as they were."""
    to = {**(request.to or {"kubernetes": "latest"}), id: wish}
    named = {name: at for name, at in to.items() if at}
    return replace(request, to={} if named == {"kubernetes": "latest"} else named)


def _check_release(id: str, wish: Version, catalog: Catalog) -> None:
    """Of an add-on only each line's last patch is on record, so any before that is taken."""
    name = id.partition("@")[0]
    if name == "rancher":
        known = list(catalog.rancher)
        is_known = any(each.within(wish) for each in known)
    else:
        known = [release.version for release in catalog.addons[name].releases]
        is_known = any(each.line == wish.line and each >= wish for each in known)
    if not is_known:
        raise unknown_version("--to", name, wish, known)


def check_minor(option: str, kubernetes: Version, catalog: Catalog) -> None:
    if kubernetes.line not in known_minors(catalog):
        raise unknown_version(option, "kubernetes", kubernetes, known_minors(catalog))


def known_minors(catalog: Catalog) -> list[Version]:
    return sorted({*catalog.minors, *(build.line for build in catalog.builds)})


def unknown_version(
    option: str, name: str, asked: Version, known: Iterable[Version]
) -> UpgradePlanError:
    ordered = sorted(known)
    ordered = [each for each in ordered if each.line == asked.line] or ordered
    nearest = [*[v for v in ordered if v < asked][-1:], *[v for v in ordered if v > asked][:1]]
    listing = "rke2" if any(each.is_rke2 for each in nearest) else name
    return UpgradePlanError(
        f"{option} {name}={asked}: the catalog has no such version. "
        f"The nearest {'are' if nearest[1:] else 'is'} {listed(nearest)}; "
        f"`upgrade-plan versions {listing}` lists them all."
    )


def _parsed(option: str, name: str, text: str) -> Version:
    if parsed := maybe_version(text):
        return parsed
    example = _EXAMPLES.get(name, "2.7 or 2.7.9")
    raise UpgradePlanError(f"{option} {name}={text}: that is not a version. Write it as {example}.")


def _check_names(option: str, given: Iterable[str], names: Sequence[str], catalog: Catalog) -> None:
    known = [*names, "rancher", *catalog.addons]
    for name in given:
        if name in names or name.partition("@")[0] in known[len(names) :]:
            continue
        if any(addon.component == name for addon in catalog.rke.addons):
            reason = f"{name} comes with RKE's Kubernetes version, and moves with it."
        elif likely := closest(name, known):
            reason = f"did you mean {likely}?"
        else:
            reason = f"upgrade-plan does not plan {name or 'an empty name'}."
        takes = listed([*names, "rancher", "the add-ons that `upgrade-plan versions` lists"])
        raise UpgradePlanError(f"{option} {name}: {reason} {option} takes {takes}.")
