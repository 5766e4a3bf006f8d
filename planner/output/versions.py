"""What `versions` prints."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import groupby

from compat.addons import Addon
from compat.catalog import Catalog
from compat.hazards import Hazard
from compat.images import image_version
from compat.packaged import TITLES, PackagedFacts
from compat.rke1.releases import KubernetesBuild
from compat.versions import Packaged, Version, maybe_version
from migrations.wording import listed
from planner.errors import UpgradePlanError
from planner.output.terminal import Page
from planner.output.wording import did_you_mean

_CONFIDENCE = {
    "tag": "confirmed by source",
    "release-notes": "confirmed by notes",
    "imported": "imported by you",
    "inferred": "inferred",
    "existence-only": "unknown",
}
_RULES = {
    "free": "No rule against skipping minor versions is known.",
    "one-minor": "Upgrade one minor version at a time.",
    "two-minors": "Upgrade at most two minor versions at a time.",
}


def print_versions(page: Page, catalog: Catalog, name: str | None) -> None:
    tables: dict[str, Callable[[Page, Catalog], None]] = {
        "rke": _rke,
        **{each: partial(_packaged, each) for each in TITLES},
        "kubernetes": _kubernetes,
        "rancher": _rancher,
        "docker": _docker,
        "hazards": _hazards,
    }
    bundled = {addon.component: addon.images[0] for addon in reversed(catalog.rke.addons)}
    addons = sorted({*filter(None, bundled), *catalog.addons})
    names = [*tables, *addons]
    if name is None:
        _overview(page, catalog, {name: name in bundled for name in addons})
    elif name in tables:
        tables[name](page, catalog)
    elif name in addons:
        if name in catalog.addons:
            _addon(page, catalog, catalog.addons[name])
            _ends_of_life(page, catalog, name)
        if name in bundled:
            _bundled_addon(page, catalog, bundled[name])
    elif builds := [b for v, b in catalog.builds.items() if v.text == f"v{name.removeprefix('v')}"]:
        _build(page, catalog, builds[0])
    elif (release := maybe_version(name)) and release.packaged:
        facts = catalog.packaged(release.packaged)
        if release not in facts.releases:
            raise UpgradePlanError(
                f"The catalog has no {name}. `upgrade-plan versions {facts.name}` lists them."
            )
        _packaged_release(page, facts, release)
    else:
        raise UpgradePlanError(
            f"The catalog has no {name}.{did_you_mean(name, names)} "
            f"Use one of {listed(names, 'or')}, or a full version such as v1.25.16-rancher2-3."
        )


def _span(versions: Sequence[Version]) -> str:
    return listed(dict.fromkeys([*versions[:1], *versions[-1:]]), "to")


def _overview(page: Page, catalog: Catalog, addons: Mapping[str, bool]) -> None:
    """`addons` says of each whether RKE bundles it."""
    releases, builds, options = list(catalog.releases), list(catalog.builds), catalog.options
    packaged = {name: list(catalog.packaged(name).releases) for name in TITLES}
    confirmed = sum(release.is_confirmed for release in catalog.releases.values())
    rows = [
        ("rke", f"{len(releases)} releases, {_span(releases)}; {confirmed} of them confirmed"),
        *((name, f"{len(each)} releases, {_span(each)}") for name, each in packaged.items()),
        (
            "kubernetes",
            f"{_span(catalog.minors)}; for RKE, {len(builds)} versions, {_span(builds)}. Flags "
            f"are known for {options.first} to {options.last_for_flags}, and feature gates to "
            f"{options.last_for_gates}",
        ),
        ("rancher", f"{len(catalog.rancher)} releases, {_span(list(catalog.rancher))}"),
        ("docker", "the Docker versions that each RKE release accepts"),
        ("hazards", f"{len(catalog.hazards)} known bugs in releases and upgrades"),
    ]
    for name, is_bundled in addons.items():
        addon = catalog.addons.get(name)
        spans = [_span([release.version for release in addon.releases])] if addon else []
        rows.append((name, "; ".join([*spans, *["bundled with RKE"] * is_bundled])))
    page.table(("Name", "What the catalog knows"), rows, indent=0)
    page.line()
    page.paragraph(f"The catalog is from {catalog.date}. To renew it: upgrade-plan catalog update")
    page.line(("For details: upgrade-plan versions NAME", "dim"))


def _rke(page: Page, catalog: Catalog) -> None:
    rows = [
        (
            release.version.text,
            release.date or "",
            "inferred" if release.expected and not release.lists else _CONFIDENCE[release.basis],
            " ".join(f"{b}{'*' if b == release.default else ''}" for b in release.offers),
        )
        for release in catalog.releases.values()
    ]
    page.table(("RKE", "Date", "Confidence", "Kubernetes versions (* default)"), rows, indent=0)


def _packaged(name: Packaged, page: Page, catalog: Catalog) -> None:
    facts, rancher, rows = catalog.packaged(name), catalog.rancher_for(name), []
    for minor, releases in groupby(facts.releases, key=lambda release: release.line):
        managers = [each.version for each in rancher.values() if each.offer(minor)]
        rows.append((minor.text, _span(list(releases)), _span(managers)))
    page.table(("Minor", "Releases", "Managed by Rancher"), rows, indent=0)
    page.line()
    if facts.inferred:
        page.paragraph(f"Not confirmed for Rancher {listed(facts.inferred)}.", style="dim")
    page.heading("Releases")
    notes = dict.fromkeys(facts.paid, "subscription") | dict.fromkeys(facts.withdrawn, "withdrawn")
    listing = [
        (e.text, str(facts.date(e) or ""), str(facts.etcd.get(e, "")), notes.get(e, ""))
        for e in facts.releases
    ]
    page.table(("Release", "Date", "etcd", ""), listing)
    page.line()
    example = f"upgrade-plan versions {max(facts.releases)}"
    page.paragraph(f"To see what a release bundles: {example}", style="dim")


def _packaged_release(page: Page, facts: PackagedFacts, release: Version) -> None:
    day = facts.date(release)
    page.paragraph(f"{facts.title} {release}" + (f", from {day}." if day else "."))
    if refusal := facts.refusal(release, subscription=False):
        page.paragraph(refusal[0])
    tables = {"Bundled": facts.bundled(release), "Upstream charts": facts.charts(release)}
    for heading, table in tables.items():
        page.heading(heading, "" if table else "not known")
        page.table(("", ""), [(name, at.text) for name, at in table.items()])


def _listing(catalog: Catalog, build: Version) -> str:
    listing = [release for release in catalog.releases.values() if build in release.offers]
    sure = [r.version for r in listing if r.is_confirmed and build in r.lists]
    return _span(sure) or (f"{_span([r.version for r in listing])} (inferred)" if listing else "")


def _kubernetes(page: Page, catalog: Catalog) -> None:
    rows = []
    for name, build in catalog.builds.items():
        notes = ["subscription"] if build.needs_subscription else []
        notes += [hazard.id for hazard in catalog.hazards.values() if _affects(hazard, build)]
        rows.append((name.text, _listing(catalog, name), ", ".join(notes)))
    page.table(("Kubernetes", "Listed by RKE", "Known bugs that may apply"), rows, 0)
    page.line()
    page.paragraph(f"Without RKE, a route can use every version from {_span(catalog.minors)}.")
    _ends_of_life(page, catalog, "kubernetes")


def _hazards(page: Page, catalog: Catalog) -> None:
    page.table(("Hazard", "Title"), [(h.id, h.title) for h in catalog.hazards.values()], 0)


def _affects(hazard: Hazard, build: KubernetesBuild) -> bool:
    affects = hazard.affects
    is_other_version = affects.kubernetes and build.version not in affects.kubernetes
    if affects.rke or affects.releases or is_other_version or not hazard.is_for("rke1"):
        return False
    in_use = (
        (image_version(build.images.get(key, "")), bad) for key, bad in affects.images.items()
    )
    return all(version is not None and version in bad for version, bad in in_use)


def _docker(page: Page, catalog: Catalog) -> None:
    by_minor: dict[str, dict[Version, list[str]]] = {}
    for release in catalog.releases.values():
        for minor in (build.line.text for build in release.offers):
            for series in release.docker.get(minor, "").split():
                by_release = by_minor.setdefault(minor, {})
                if not any(series in added for added in by_release.values()):
                    by_release.setdefault(release.version, []).append(series)
    rows = [
        (minor, rke.text, " ".join(added))
        for minor, by_release in by_minor.items()
        for rke, added in by_release.items()
    ]
    page.table(("Kubernetes", "First RKE", "Docker versions added"), rows, indent=0)


def _bundled_addon(page: Page, catalog: Catalog, image_key: str) -> None:
    shipped: dict[Version, dict[Version, list[Version]]] = {}
    for name, build in catalog.builds.items():
        if release := image_version(build.images.get(image_key, "")):
            shipped.setdefault(release, {}).setdefault(name.line, []).append(name)
    rows = [
        (release.text if index == 0 else "", _span(builds))
        for release, lines in sorted(shipped.items())
        for index, builds in enumerate(lines.values())
    ]
    page.table(("Version", "Bundled with Kubernetes"), rows, indent=0)


def _build(page: Page, catalog: Catalog, build: KubernetesBuild) -> None:
    listing = _listing(catalog, build.version) or "no known release"
    page.paragraph(f"{build.version}, listed by RKE {listing}. Source: {build.source}.")
    page.heading("Images")
    page.table(("", ""), sorted(build.images.items()))
    page.heading("Templates", "" if build.templates else "not known")
    page.table(("", ""), sorted(build.templates.items()))


def _rancher(page: Page, catalog: Catalog) -> None:
    rows = [
        (
            release.version.text,
            release.edition,
            next(release.windows(by_offers=False)).span,
            next(release.windows(by_offers=True)).span if release.offers else "none",
        )
        for release in catalog.rancher.values()
    ]
    page.table(("Rancher", "Edition", "Runs on", "Manages RKE1 on"), rows, indent=0)
    _ends_of_life(page, catalog, "rancher")


def _addon(page: Page, catalog: Catalog, addon: Addon) -> None:
    rows = [
        (
            release.version.text,
            "; ".join(f"{window.kind} {window.span}" for window in release.windows) or "unknown",
            str(release.rancher or ""),
        )
        for release in addon.releases
    ]
    page.table(("Release", "Kubernetes", "Rancher"), rows, indent=0)
    page.line()
    facts = [_RULES[addon.rule]]
    facts += [f"Upgrades must stop between {stop.first} and {stop.last}." for stop in addon.stops]
    facts += [f"You can upgrade directly from {old} to {new}." for old, new in addon.jumps]
    facts += [f"The project is {addon.retirement.status}."] if addon.retirement else []
    page.paragraph(" ".join(facts))
    if changes := addon.changes:
        page.heading("Breaking changes")
        page.table(("", ""), [(change.version.text, change.what) for change in changes])
    page.line()


def _ends_of_life(page: Page, catalog: Catalog, name: str) -> None:
    if ends := catalog.ends_of_life(name):
        page.heading("End of life", f"as known on {catalog.date}")
        page.series([f"{line}: {day}" for line, day in ends.items()], indent=2)
