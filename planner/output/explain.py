"""What `versions` and `explain` print."""

from collections.abc import Mapping, Sequence
from itertools import groupby

from compat.catalog import Catalog
from compat.hazards import Condition, Hazard
from compat.images import image_version
from compat.rke1.releases import KubernetesBuild
from compat.versions import Version
from migrations.rule import Rule
from migrations.rules import all_rules
from migrations.wording import closest, listed
from planner.errors import UpgradePlanError
from planner.model.finding_types import NOTICES, Notice
from planner.output.terminal import Page
from planner.output.versions import print_addon, print_ends_of_life, print_rancher

_BASES = {
    "tag": "confirmed: its source",
    "release-notes": "confirmed: its notes",
    "imported": "imported by you",
    "inferred": "inferred",
    "existence-only": "unknown",
}


def print_versions(page: Page, catalog: Catalog, name: str | None) -> None:
    addons = {addon.component: addon.images[0] for addon in reversed(catalog.rke.addons)}
    others = sorted({*filter(None, addons), *catalog.addons})
    names = ["rke", "rke2", "kubernetes", "rancher", "docker", "hazards", *others]
    if name is None:
        _overview(page, catalog, {name: name in addons for name in others})
    elif name == "rancher":
        print_rancher(page, catalog)
        print_ends_of_life(page, catalog, name)
    elif name == "rke":
        _rke(page, catalog)
    elif name == "rke2":
        _rke2(page, catalog)
    elif name == "kubernetes":
        _kubernetes(page, catalog)
    elif name == "docker":
        _docker(page, catalog)
    elif name == "hazards":
        page.table(("Hazard", "Title"), [(h.id, h.title) for h in catalog.hazards.values()], 0)
    elif name in others:
        if name in catalog.addons:
            print_addon(page, catalog, catalog.addons[name])
            print_ends_of_life(page, catalog, name)
        if name in addons:
            _addon(page, catalog, addons[name])
    elif builds := [b for v, b in catalog.builds.items() if v.text == f"v{name.removeprefix('v')}"]:
        _build(page, catalog, builds[0])
    else:
        raise UpgradePlanError(
            f"The catalog has no {name}.{_hint(name, names)} "
            f"It has {listed(names)}, and each Kubernetes version of RKE by its full name."
        )


def _hint(name: str, names: Sequence[str]) -> str:
    likely = closest(name, names, cutoff=0.6)
    return f" Did you mean {likely}?" if likely else ""


def _span(versions: Sequence[Version]) -> str:
    return listed(dict.fromkeys([*versions[:1], *versions[-1:]]), "to")


def _overview(page: Page, catalog: Catalog, addons: Mapping[str, bool]) -> None:
    """`addons` says of each whether RKE bundles it."""
    releases, builds, options = list(catalog.releases), list(catalog.builds), catalog.options
    confirmed = sum(release.is_confirmed for release in catalog.releases.values())
    rows = [
        ("rke", f"{len(releases)} releases, {_span(releases)}; {confirmed} with confirmed lists"),
        ("rke2", f"{len(catalog.rke2.releases)} releases, {_span(list(catalog.rke2.releases))}"),
        (
            "kubernetes",
            f"{_span(catalog.minors)}; for RKE, {len(builds)} versions, {_span(builds)}. Flags "
            f"are known for {options.first} to {options.last_for_flags}, and feature gates to "
            f"{options.last_for_gates}",
        ),
        ("rancher", f"{len(catalog.rancher)} releases, {_span(list(catalog.rancher))}"),
        ("docker", "the series that each RKE release accepts"),
        ("hazards", f"{len(catalog.hazards)} known-bad releases and transitions"),
        *((name, _known_of(catalog, name, bundled)) for name, bundled in addons.items()),
    ]
    page.table(("Name", "What the catalog knows"), rows, indent=0)
    page.line()
    page.paragraph(
        f"The catalog is from {catalog.date}. `upgrade-plan catalog update` adds later releases."
    )
    page.line(("For more: upgrade-plan versions NAME", "dim"))


def _known_of(catalog: Catalog, name: str, is_bundled: bool) -> str:
    addon = catalog.addons.get(name)
    spans = [_span([release.version for release in addon.releases])] if addon else []
    return "; ".join([*spans, *["bundled with RKE"] * is_bundled])


def _rke(page: Page, catalog: Catalog) -> None:
    rows = [
        (
            release.version.text,
            release.date or "",
            "inferred" if release.expected and not release.lists else _BASES[release.basis],
            " ".join(f"{b}{'*' if b == release.default else ''}" for b in release.offers),
        )
        for release in catalog.releases.values()
    ]
    page.table(("RKE", "Date", "How sure", "Lists (* is the default)"), rows, indent=0)


def _rke2(page: Page, catalog: Catalog) -> None:
    rows = []
    for minor, releases in groupby(catalog.rke2.releases, key=lambda release: release.line):
        managers = [name for name, each in catalog.rancher_for_rke2.items() if each.offer(minor)]
        rows.append((minor.text, _span(list(releases)), _span(managers)))
    page.table(("Minor", "Releases", "Managed by Rancher"), rows, indent=0)
    page.line()
    page.paragraph(f"For Rancher {listed(catalog.rke2.inferred)} that is inferred.", style="dim")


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
    page.table(("Kubernetes", "Listed by RKE", "Hazards, where their conditions hold"), rows, 0)
    page.line()
    page.paragraph(f"Without RKE, a route can use every minor from {_span(catalog.minors)}.")
    print_ends_of_life(page, catalog, "kubernetes")


def _affects(hazard: Hazard, build: KubernetesBuild) -> bool:
    affects = hazard.affects
    if (
        affects.rke
        or affects.releases
        or (affects.kubernetes and build.version not in affects.kubernetes)
    ):
        return False
    in_use = (
        (image_version(build.images.get(key, "")), bad) for key, bad in affects.images.items()
    )
    return all(version is not None and version in bad for version, bad in in_use)


def _docker(page: Page, catalog: Catalog) -> None:
    first: dict[tuple[str, str], Version] = {}
    for release in catalog.releases.values():
        for build in release.offers:
            for series in release.docker.get(build.line.text, "").split():
                first.setdefault((build.line.text, series), release.version)
    by_minor: dict[str, dict[Version, list[str]]] = {}
    for (minor, series), rke in first.items():
        by_minor.setdefault(minor, {}).setdefault(rke, []).append(series)
    rows = [
        (minor, rke.text, " ".join(added))
        for minor, by_release in by_minor.items()
        for rke, added in by_release.items()
    ]
    page.table(("Kubernetes", "First RKE", "Docker series that it accepts"), rows, indent=0)


def _addon(page: Page, catalog: Catalog, image_key: str) -> None:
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


def _origins(catalog: Catalog) -> dict[str, Rule | Hazard | Notice]:
    return {**all_rules(), **catalog.hazards, **NOTICES}


def described(catalog: Catalog, id: str) -> tuple[str, str, Sequence[str]]:
    """The title, reason and sources of what a finding comes from."""
    each = _origins(catalog)[id]
    why = f"{each.symptom}. {each.remedy}" if isinstance(each, Hazard) else each.why
    return each.title, why, each.sources


def print_explanation(page: Page, catalog: Catalog, name: str | None) -> None:
    known = _origins(catalog)
    if name is None:
        page.table(("Rule", "Title"), [(id, each.title) for id, each in sorted(known.items())], 0)
        return
    # A finding's id is its rule's with a hash behind it.
    subject = known.get(name) or known.get(name.rpartition("-")[0])
    if subject is None:
        raise UpgradePlanError(
            f"There is no rule or hazard {name}.{_hint(name, list(known))} "
            "`upgrade-plan explain` lists them."
        )
    page.paragraph(f"{subject.id}: {subject.title}", style="bold")
    page.line()
    if isinstance(subject, Hazard):
        _hazard(page, subject)
    else:
        page.paragraph(subject.why)
    if isinstance(subject, Rule):
        _rule(page, subject)
    page.heading("Sources")
    for source in subject.sources:
        page.line("  ", source)


def _rule(page: Page, rule: Rule) -> None:
    page.heading("Versions")
    page.paragraph(rule.versions, indent=2)
    example = rule.example
    page.heading("Before", f"going from {example.from_} to {example.to}")
    for line in example.before.splitlines():
        page.line("  ", line)
    page.heading("After")
    for line in (example.after or "There is no patch: this is left to a person.").splitlines():
        page.line("  ", line)


def _hazard(page: Page, hazard: Hazard) -> None:
    affects = hazard.affects
    ranges = {
        "Kubernetes": affects.kubernetes,
        "RKE": affects.rke,
        "Coming from": affects.upgrading_from,
        **affects.releases,
        **{f"Image {key}": bad for key, bad in affects.images.items()},
    }
    rows = [(name, str(bad)) for name, bad in ranges.items() if bad]
    rows += [("When", _condition(condition)) for condition in hazard.when]
    rows += [("What happens", f"{hazard.symptom}."), ("Remedy", hazard.remedy)]
    rows += [("Severity", hazard.severity + (", and ends a route" if hazard.ends_route else ""))]
    rows += [("Confidence", f"{hazard.confidence}. {hazard.caveat or ''}".strip())]
    page.table(("", ""), rows)


def _condition(condition: Condition) -> str:
    if condition.image:
        return f"some workload runs {condition.image}"
    if condition.within:
        return f"a host's {condition.host} is {condition.within}"
    if condition.object:
        names = f" called {listed(condition.named, 'or')}" if condition.named else ""
        key = f"a key matching {condition.key_matching}" if condition.key_matching else "any key"
        return f"some {condition.object}{names} has {key} under {condition.under or '/'}" + (
            f", set to {listed(condition.one_of, 'or')}" if condition.one_of else ""
        )
    values = listed((value or "unset" for value in condition.one_of or condition.none_of), "or")
    subject = condition.setting or condition.rancher_setting or f"a host's {condition.host}"
    return f"{subject} is {'' if condition.one_of else 'not '}{values}"
