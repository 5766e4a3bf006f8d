"""Releases that came out after the catalog was made, and that --from says are running."""

from collections.abc import Iterable, Mapping, Sequence

from compat.catalog import Catalog
from compat.records import replace
from compat.rke1.releases import RkeRelease
from compat.versions import Version, maybe_version
from migrations.wording import listed
from planner.model import finding_types
from planner.model.findings import Findings
from planner.model.plan import Step

# A line that has ended may get a late patch or two. A number far beyond those is a typing error.
_LATE_PATCHES = 10


def is_newer(catalog: Catalog, name: str, release: Version, known: Iterable[Version]) -> bool:
    """Whether it can be a later patch of a known line, or a later minor than all of them."""
    known = list(known)
    last = max((each for each in known if each.line == release.line), default=None)
    if last is None:
        newest = max(known)
        return release > newest and release.core.major == newest.core.major
    if release <= last or last.within(release):
        return False
    ended = catalog.end_of_life(name, release)
    is_over = ended is not None and ended < catalog.date
    return not is_over or release.core.patch <= last.core.patch + _LATE_PATCHES


def with_stand_ins(catalog: Catalog, running: Mapping[str, str]) -> Catalog:
    """With an entry for each that is newer, which says what its forerunner's says."""
    rke, rancher = (maybe_version(running.get(name, "")) for name in ("rke", "rancher"))
    if rke and rke not in catalog.releases and rke > min(catalog.releases):
        offers = catalog.releases[max(each for each in catalog.releases if each < rke)].offers
        entry = RkeRelease(rke, "existence-only", "--from", expected=offers)
        catalog = replace(catalog, releases=dict(sorted({**catalog.releases, rke: entry}.items())))
    if rancher and rancher not in catalog.rancher:
        # Nothing is taken over to a new minor, since each has limits of its own.
        for last in [each for v, each in catalog.rancher.items() if v.line == rancher.line][-1:]:
            releases = {**catalog.rancher, rancher: replace(last, version=rancher)}
            catalog = replace(catalog, rancher=dict(sorted(releases.items())))
    return catalog


def report_newer(
    catalog: Catalog, running: Mapping[str, Version], findings: Findings, step: int
) -> None:
    """`catalog` has no stand-ins."""
    for id, release in running.items():
        name = id.partition("@")[0]
        known = _known(catalog, name, release)
        last = max((each for each in known if each.line == release.line), default=None)
        if last is None and known and release > max(known):
            effect = (
                f"The limits and breaking changes of {release.line} were not checked."
                if name != "rke"
                else f"The plan treats it like {max(known)}, which may support other versions."
            )
        elif last and not last.is_line and release > last:
            effect = f"The plan treats it like {last}, so newer problems are not known."
        else:
            continue
        findings.add(
            finding_types.UNKNOWN_VERSION,
            "warning",
            f"{id} {release} is newer than the catalog, which is from {catalog.date}. {effect}",
            "Check its spelling, and read its release notes. "
            f"`upgrade-plan catalog {'import' if name == 'rke' else 'update'}` adds new releases.",
            step=step,
            topic=id,
        )


def _known(catalog: Catalog, name: str, release: Version) -> list[Version]:
    if name == "kubernetes":
        if release.is_line:
            return list(catalog.minors)
        # Patches of plain Kubernetes are on record only as those that RKE2 has packaged.
        packaged = (Version(str(each.core)) for each in catalog.rke2.releases)
        return [*catalog.minors, *packaged]
    if name in ("rke", "rancher"):
        return list(catalog.releases if name == "rke" else catalog.rancher)
    return [each.version for each in catalog.addons[name].releases]


def report_unread(catalog: Catalog, steps: Sequence[Step], findings: Findings) -> None:
    """Each step that enters a minor which only an importer has seen."""
    for step, move in ((each, move) for each in steps for move in each.moves):
        addon = catalog.addons.get(move.component.partition("@")[0])
        old, new = (maybe_version(each or "") for each in (move.from_, move.to))
        if not (addon and old and new):
            continue
        crossed = (
            e for e in addon.releases if e.is_unread and old.line < e.version.line <= new.line
        )
        if lines := list(dict.fromkeys(each.version.line for each in crossed)):
            findings.add(
                finding_types.UNREAD_RELEASE,
                "warning",
                f"The catalog has only the release numbers of {addon.name} {listed(lines)}. The "
                "supported Kubernetes versions and the breaking changes are not known.",
                "Read the project's upgrade notes before this step.",
                step=step.number,
                topic=f"{move.component} {new.line}",
                sources=addon.sources,
            )
