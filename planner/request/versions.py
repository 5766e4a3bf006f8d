"""Check what was asked for against the catalog, and settle where the plan's paths start."""

import shlex
from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, TypeAlias, TypeGuard

from msgspec import Struct

from compat.catalog import Catalog
from compat.graph import Stop
from compat.records import replace
from compat.versions import Version, maybe_version
from migrations.wording import closest, listed
from planner.catalog.newer import is_newer
from planner.errors import UpgradePlanError
from planner.model.plan import CHART, EVERY_CHART, Request

TargetVersion: TypeAlias = Version | Literal["latest"] | None
NONE = "none"
"""In place of a version, it withdraws what an earlier option asked for."""
_EXAMPLES = {"rke": "v1.3.24", "docker": "20.10.23", "kubernetes": "1.25 or v1.25.16-rancher2-3"}


class FromVersions(Struct, frozen=True):
    """The versions given with --from."""

    kubernetes: Version | None = None
    rke: Version | None = None
    docker: Version | None = None
    installs: Mapping[str, Version] = {}
    charts: Mapping[str, Version] = {}
    """By `chart/NAME`, which may also be the chart of a known add-on."""


class ToVersions(Struct, frozen=True):
    """The versions given with --to. What is None moves only as far as it has to."""

    kubernetes: TargetVersion = "latest"
    rke: TargetVersion = None
    subscription: bool = False
    installs: Mapping[str, TargetVersion] = {}
    avoid: Mapping[str, tuple[Version, ...]] = {}
    via: Mapping[str, tuple[Version, ...]] = {}
    charts: Mapping[str, TargetVersion] = {}
    """By `chart/NAME`, or under `charts` for all."""

    @property
    def kubernetes_releases(self) -> list[Version]:
        """Those that --to or --via name in full."""
        return list(filter(is_release, (self.kubernetes, *self.via.get("kubernetes", ()))))

    def is_overshot_by(self, stop: Stop) -> tuple[str, Version, Version] | None:
        """What is past its target: its name, its version and that target."""
        pairs = ("Kubernetes", stop.kubernetes, self.kubernetes), ("RKE", stop.rke, self.rke)
        for name, at, end in pairs:
            if at and isinstance(end, Version) and is_past(at, end):
                return name, at, end
        return None

    def avoids(self, name: str, release: Version) -> bool:
        return any(map(release.within, self.avoid.get(name, ())))


def stated_versions(
    given: Mapping[str, str], catalog: Catalog, option: str = "--from"
) -> FromVersions:
    _check_names(option, given, ("kubernetes", "rke", "docker"), catalog)
    parsed = {name: _parsed(option, name, text) for name, text in given.items()}
    for name, known in (("rke", catalog.releases), ("rancher", catalog.rancher)):
        at = parsed.get(name)
        if at and at not in known and (at.is_line or not is_newer(catalog, name, at, known)):
            raise unknown_version(option, name, at, known)
    platform = [parsed.pop(name, None) for name in ("kubernetes", "rke", "docker")]
    charts = {id: parsed.pop(id) for id in given if _is_chart(id)}
    for id in (each for each, at in charts.items() if at.is_line):
        raise UpgradePlanError(f"{option} {id}={charts[id]}: write the chart's whole version.")
    return FromVersions(platform[0], platform[1], platform[2], parsed, charts)


def target_versions(request: Request, catalog: Catalog) -> ToVersions:
    given = request.to
    if given.get(EVERY_CHART, "latest") != "latest":
        raise UpgradePlanError(
            f"--to charts={given[EVERY_CHART]}: only `latest` goes for all charts. Name one chart "
            "with --to chart/NAME=VERSION."
        )
    _check_names("--to", given, ("kubernetes", "rke", EVERY_CHART), catalog)
    all_requested: dict[str, TargetVersion] = {
        name: "latest" if text == "latest" else _parsed("--to", name, text)
        for name, text in given.items()
    }
    for id, requested in all_requested.items():
        running = maybe_version(request.from_.get(id, ""))
        if isinstance(requested, Version) and not (running and running.within(requested)):
            _check_release("--to", id, requested, catalog)
    bundled = {addon.component for addon in catalog.rke.addons if addon.component}
    _check_names("--avoid", request.avoid.keys() - bundled, ("kubernetes", "rke"), catalog)
    _check_names("--via", request.via, ("kubernetes", "rke"), catalog)
    charts = {id: at for id, at in all_requested.items() if id == EVERY_CHART or _is_chart(id)}
    target = ToVersions(
        all_requested.get("kubernetes") if all_requested or request.replace else "latest",
        all_requested.get("rke"),
        request.subscription,
        {
            id: requested
            for id, requested in all_requested.items()
            if id not in ("kubernetes", "rke", *charts)
        },
        _each_parsed("--avoid", request.avoid),
        _each_parsed("--via", request.via),
        charts,
    )
    for id, stops in target.via.items():
        for stop in stops:
            _check_release("--via", id, stop, catalog)
            if isinstance(requested := all_requested.get(id), Version) and is_past(stop, requested):
                raise UpgradePlanError(
                    f"--via {id}={stop} is past the target, {requested}. Change one of the two."
                )
    named = [("--via", id, stop) for id, stops in target.via.items() for stop in stops]
    for option, id, at in [
        *named,
        *(("--to", id, requested) for id, requested in all_requested.items()),
    ]:
        if isinstance(at, Version) and target.avoids(id, at):
            raise UpgradePlanError(
                f"{option} {id}={at} names a release that --avoid rules out. Change one of the two."
            )
    return target


def is_release(requested: TargetVersion) -> TypeGuard[Version]:
    """Whether it names one patch release, and not a whole minor version."""
    return isinstance(requested, Version) and not requested.is_line


def is_past(release: Version, stop: Version) -> bool:
    return release > stop and not release.within(stop)


def is_short_of(release: Version, stop: Version) -> bool:
    return release < stop and not release.within(stop)


def jumps_over(old: Version, new: Version, stops: Iterable[Version]) -> bool:
    return any(is_short_of(old, stop) and is_past(new, stop) for stop in stops)


def _each_parsed(option: str, given: Mapping[str, Sequence[str]]) -> dict[str, tuple[Version, ...]]:
    return {
        name: tuple(sorted(_parsed(option, name, text) for text in texts))
        for name, texts in given.items()
    }


def joined(*lists: Mapping[str, str | Sequence[str]]) -> dict[str, tuple[str, ...]]:
    """Of --avoid or --via. `none` takes back what stands before it under that name."""
    found: dict[str, list[str]] = {}
    for name, texts in (entry for each in lists for entry in each.items()):
        for text in [texts] if isinstance(texts, str) else texts:
            found[name] = [] if text == NONE else [*found.get(name, ()), text]
    return {name: tuple(dict.fromkeys(texts)) for name, texts in found.items() if texts}


def retargeted(request: Request, id: str, requested: str | None) -> Request:
    """With one target changed or withdrawn, and the others as they were."""
    usual = {} if request.replace else {"kubernetes": "latest"}
    named = {name: at for name, at in {**(request.to or usual), id: requested}.items() if at}
    named = {} if named == usual else named
    return replace(request, to=named, to_in_settings=request.to_in_settings and named == request.to)


def to_options(request: Request, id: str, requested: object) -> str:
    """For a remedy. One --to replaces the whole target, so the rest of it is repeated."""
    to = retargeted(request, id, str(requested)).to
    words = (at if name == "kubernetes" else f"{name}={at}" for name, at in to.items())
    return " ".join(f"--to {shlex.quote(word)}" for word in words)


def _check_release(option: str, id: str, requested: Version, catalog: Catalog) -> None:
    """Of an add-on only each line's last patch is on record, so any before that is taken."""
    name = id.partition("@")[0]
    if _is_chart(id):  # only its repository can tell
        return
    if name == "kubernetes":
        check_minor(option, requested, catalog)
        return
    if name in ("rancher", "rke"):
        known = list(catalog.rancher if name == "rancher" else catalog.releases)
        is_known = any(each.within(requested) for each in known)
    else:
        known = [release.version for release in catalog.addons[name].releases]
        is_known = any(each.line == requested.line and each >= requested for each in known)
    if not is_known:
        raise unknown_version(option, name, requested, known)


def check_minor(option: str, kubernetes: Version, catalog: Catalog) -> None:
    if kubernetes.line not in known_minors(catalog):
        raise unknown_version(option, "kubernetes", kubernetes, known_minors(catalog))


def check_can_run(option: str, kubernetes: Version, catalog: Catalog) -> None:
    if not can_run(kubernetes, catalog):
        raise unknown_version(option, "kubernetes", kubernetes, known_minors(catalog))


def can_run(kubernetes: Version, catalog: Catalog) -> bool:
    """Whether its minor is known, or comes after those that are."""
    minors = known_minors(catalog)
    return kubernetes.line in minors or is_newer(catalog, "kubernetes", kubernetes.line, minors)


def known_minors(catalog: Catalog) -> list[Version]:
    return sorted({*catalog.minors, *(build.line for build in catalog.builds)})


def unknown_version(
    option: str, name: str, asked: Version, known: Iterable[Version]
) -> UpgradePlanError:
    ordered = sorted(known)
    ordered = [each for each in ordered if each.line == asked.line] or ordered
    nearest = [*[v for v in ordered if v < asked][-1:], *[v for v in ordered if v > asked][:1]]
    listing = next((each.packaged for each in nearest if each.packaged), name)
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


def _is_chart(id: str) -> bool:
    return id.startswith(CHART) and id != CHART


def _check_names(option: str, given: Iterable[str], names: Sequence[str], catalog: Catalog) -> None:
    known = [*names, "rancher", *catalog.addons]
    for name in given:
        if name in names or _is_chart(name) or name.partition("@")[0] in known[len(names) :]:
            continue
        if any(addon.component == name for addon in catalog.rke.addons):
            reason = f"{name} comes with RKE's Kubernetes version, and moves with it."
        elif likely := closest(name, known):
            reason = f"did you mean {likely}?"
        else:
            reason = f"upgrade-plan does not plan {name or 'an empty name'}."
        takes = listed(
            [*names, "rancher", "chart/NAME", "the add-ons that `upgrade-plan versions` lists"]
        )
        raise UpgradePlanError(f"{option} {name}: {reason} {option} takes {takes}.")
