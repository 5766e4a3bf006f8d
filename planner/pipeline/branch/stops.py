"""A change of version that cannot be made in one go: it skips a stop, or it goes back."""

from collections import deque
from collections.abc import Sequence

from compat.graph import Stop
from compat.records import replace
from compat.versions import Version, version
from migrations.wording import listed
from planner.cluster.addons.installed import number, program_of, spoken
from planner.model import finding_types
from planner.model.findings import Findings, Location
from planner.route.addon_options import AddonOptions
from planner.route.kubernetes import KubernetesSearch

_SKEW = "https://kubernetes.io/releases/version-skew-policy/"
_RULES = {
    "one-minor": "is upgraded one minor version at a time",
    "two-minors": "is upgraded two minor versions at a time at most",
}


def report_kubernetes(
    findings: Findings, search: KubernetesSearch, there: Stop, place: Location
) -> Stop:
    """Returns the stop from which the last move to `there` would have to start."""
    here, distribution = search.start, search.distribution
    old, new = here.kubernetes, there.kubernetes
    title = "Kubernetes" if distribution.name == "rke1" else distribution.title
    if new < old and not old.within(new):
        findings.add(
            finding_types.DOWNGRADE,
            "blocker",
            f"{title} goes back from {old} to {new}.",
            f"Keep {old} or take a later release. The only way back is to restore a snapshot.",
            place,
        )
        return there
    major = old.core.major
    skipped = [version(f"{major}.{n}") for n in range(old.core.minor + 1, new.core.minor)]
    is_known = new in distribution.releases
    if not skipped and not (is_known and search.forbids(here, there)):
        return here
    path = search.path()
    if not path.reached:  # as when the stop was built after that release
        search.target = replace(search.target, kubernetes=new.line)
        path = search.path()
    *between, end = path.stops[1:] if path.reached and path.moves else [there]
    if skipped:
        message = (
            f"{title} goes from {old} to {new}, which skips {listed(skipped)}. Kubernetes is "
            "upgraded one minor version at a time."
        )
    else:
        message = f"{title} cannot go straight from {old} to {new}, which "
        message += f"{distribution.why_forbidden(old, new)}."
    way = [each.kubernetes.text for each in between] or [each.text for each in skipped]
    remedy = _through(way) if way else "Take another release. `upgrade-plan` shows the route."
    if is_known and end.kubernetes != new:
        remedy += f" No route leads to {new}, so take {end.kubernetes} in its place."
    sources = [_SKEW] if skipped else []
    findings.add(finding_types.SKIPPED_STOP, "blocker", message, remedy, place, sources=sources)
    return between[-1] if between else here


def report_install(
    findings: Findings, options: AddonOptions, old: Version, new: Version, place: Location
) -> None:
    """`options` start at `old`, and are asked for `new`."""
    options = replace(options, barred=options.barred - {new})
    if new <= old or (way := _way(options, old, new)) == []:
        return
    addon, name = options.addon, spoken(options.id, old)
    stops = [each for each in addon.stops if old.line < each.first and new.line > each.last]
    why = _RULES.get(addon.rule, "has releases that must not be skipped")
    if stops:
        spans = (listed(dict.fromkeys((each.first, each.last)), "to") for each in stops)
        why = f"has to stop at {listed(spans)}"
    elif options.installed.is_chart:
        why = "drops an API version from its CRDs, so objects have to be converted on the way"
    elif addon.leaves_from_latest:
        why += ", and only from the last patch release of each"
    remedy = "The catalog has no way there. Read the upgrade notes for the versions to go through."
    findings.add(
        finding_types.SKIPPED_STOP,
        "blocker",
        f"{name} cannot go straight to {number(new)}. It {why}.",
        _through(list(map(number, way))) if way else remedy,
        place,
        topic=options.id,
        sources=addon.sources,
    )


def report_downgrade(
    findings: Findings, options: AddonOptions, old: Version, new: Version, place: Location
) -> None:
    """Going back by a chart, or by a patch, is how a bad upgrade is usually undone."""
    addon = options.addon
    is_minor = program_of(old).line != program_of(new).line and not options.installed.is_chart
    is_grave = is_minor or addon.name == "rancher" or not addon.is_reversible
    remedy = "Check in its release notes that the older version can read what the newer one stored."
    if not addon.is_reversible:
        remedy = f"{addon.name} cannot be downgraded. The only way back is to restore a backup."
    findings.add(
        finding_types.DOWNGRADE,
        "blocker" if is_grave else "warning",
        f"{spoken(options.id, old)} goes back to {number(new)}.",
        remedy,
        place,
        topic=options.id,
        sources=addon.sources,
    )


def _way(options: AddonOptions, old: Version, new: Version) -> list[Version] | None:
    """The fewest releases in between, and the newest of those. None if nothing leads there."""
    ways, queue = {old: list[Version]()}, deque([old])
    while queue:
        here = queue.popleft()
        for each in sorted(options.onward(here), reverse=True):
            if each.within(new):
                return ways[here]
            if each not in ways:
                ways[each] = [*ways[here], each]
                queue.append(each)
    return None


def _through(way: Sequence[str]) -> str:
    if way[1:]:
        return f"Go through {listed(way)} first, and roll each out before the next."
    return f"Go to {way[0]} first, and roll that out before this change."
