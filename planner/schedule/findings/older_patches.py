"""Why a step takes an older patch release than the newest of its line."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial

from compat.graph import Stop
from compat.versions import Version
from planner.cluster.addons.installed import spoken
from planner.cluster.hazards import HazardMatch
from planner.model import finding_types
from planner.model.findings import Findings
from planner.request.versions import TargetVersion, is_release
from planner.route.addon_options import AddonOptions, Platform
from planner.route.kubernetes import KubernetesSearch
from planner.route.limits import limit_of
from planner.route.route import Upgrade

_AVOIDED, _PAID = "is ruled out by --avoid", "needs a subscription"
_WORSE_LATER = "would make the rest of the route longer or less safe"


def report_older_kubernetes(
    findings: Findings,
    step: int,
    search: KubernetesSearch,
    before: Stop,
    after: Stop,
    rancher: Version | None,
) -> None:
    taken, distribution, upgrader = after.kubernetes, search.distribution, search.upgrader
    if taken == before.kubernetes:
        return
    is_managed = rancher and upgrader.follows_rancher
    manager = distribution.rancher_releases.get(rancher) if rancher and is_managed else None
    offered = manager.offer(taken.line) if manager else None
    doubt = "" if rancher else f"No Rancher release in the catalog is known to offer {taken}."
    if rancher and offered and offered != taken and upgrader.managed_by == "rancher":
        doubt = f"{spoken('rancher', rancher)} offers {offered}, and this step takes {taken}."
    if doubt and not distribution.is_offered(taken, rancher):
        findings.add(
            finding_types.NOT_OFFERED,
            "warning",
            doubt,
            f"Check that Rancher lets you choose {taken} before you start.",
            step=step,
            topic=taken.text,
        )

    def objection(newer: Version) -> str:
        if search.target.avoids("kubernetes", newer):
            return _AVOIDED
        if search.needs_subscription(newer):
            return _PAID
        if distribution.is_withdrawn(newer):
            return "was withdrawn, or never published"
        if search.forbids(before, Stop(newer)) is not False:
            return distribution.why_forbidden(before.kubernetes, newer)
        if rancher and offered == taken:
            return f"is not what {spoken('rancher', rancher)} offers"
        if distribution.is_offered(taken, None) > distribution.is_offered(newer, None):
            return "is not known to be offered by Rancher"
        return _against_build(search, before, after, newer)

    asked = search.target.kubernetes, search.target.via.get("kubernetes", ())
    _report(findings, step, "kubernetes", taken, distribution.releases, objection, *asked)


def _against_build(search: KubernetesSearch, before: Stop, after: Stop, build: Version) -> str:
    stops = [stop for stop in search.listed if stop.kubernetes == build]
    if not stops:
        if search.upgrader.name == "terraform":
            return "is not known to come with any version of the rke provider"
        return "is listed by no RKE release in the catalog"
    stops = [each for each in stops if not (each.rke and before.rke and each.rke < before.rke)]
    if not stops:
        return f"is listed only by RKE releases before {before.rke}"
    if not any(map(search.is_allowed, stops)):
        avoided = next(filter(None, map(search.avoided_at, sorted(stops))), None)
        return f"comes with {avoided}, which {_AVOIDED}" if avoided else "needs a later RKE release"
    weights = {stop: search.weight(before, stop) for stop in filter(search.is_allowed, stops)}
    best = min(sorted(weights), key=lambda stop: weights[stop] or float("inf"))
    theirs, ours = (search.hazards.of_move(before, stop) for stop in (best, after))
    if hazard := _extra_hazard(theirs, ours):
        return hazard
    cost, own = search.arrival(best), search.arrival(after)
    if cost.hazards > own.hazards:
        return f"needs RKE {best.rke}, which does not accept the Docker version of a host"
    if cost.misfits > own.misfits:
        return f"needs RKE {best.rke}, which would ignore a key that the cluster config sets"
    if not search.knows(best.rke, before.kubernetes):
        return f"needs RKE {best.rke}, which does not know {before.kubernetes}"
    if cost.inferred > own.inferred:
        return "is not confirmed for any RKE release"
    return _WORSE_LATER


def report_older_addon(findings: Findings, step: int, upgrade: Upgrade, here: Platform) -> None:
    options, taken = upgrade.options, upgrade.new
    known = [release.version for release in options.addon.releases]
    objection = partial(_against_release, options, taken, here)
    _report(findings, step, options.id, taken, known, objection, options.requested, options.via)


def _against_release(options: AddonOptions, taken: Version, here: Platform, newer: Version) -> str:
    if options.avoids(newer):
        return _AVOIDED
    if newer in options.barred:
        return _PAID
    if newer not in options.choices:
        return "is in no version of this chart that the catalog has"
    theirs, ours = (options.avoidable_hazards(each, here.kubernetes) for each in (newer, taken))
    if hazard := _extra_hazard(theirs, ours):
        return hazard
    fit = options.fit(newer, here)
    if fit.limit or fit.rancher or (fit.doubt and not options.fit(taken, here).doubt):
        return f"does not fit here: {limit_of(options.installed, newer, fit)[0]}"
    return _WORSE_LATER


def _extra_hazard(theirs: Iterable[HazardMatch], ours: Iterable[HazardMatch]) -> str | None:
    shared = {each.hazard.id for each in ours}
    for each in sorted(theirs, key=lambda match: not match.is_certain):
        if each.hazard.id not in shared:
            verb = "affects" if each.is_certain else "may affect"
            return f"has a known bug that {verb} this cluster ({each.hazard.id})"
    return None


def _report(
    findings: Findings,
    step: int,
    id: str,
    taken: Version,
    known: Iterable[Version],
    objection: Callable[[Version], str],
    requested: TargetVersion,
    via: Sequence[Version],
) -> None:
    newer = sorted(each for each in known if each.line == taken.line and each > taken)
    if not newer or (is_release(requested) and taken.within(requested)):
        return
    if any(taken.within(stop) and not stop.is_line for stop in via):
        message = f"The newest release of {taken.line} is {newer[-1]}, and --via asks for {taken}."
    else:
        newest_with = {objection(each): each for each in newer}
        reasons = sorted(newest_with.items(), key=lambda pair: pair[1], reverse=True)
        message = f"This is not the newest release of {taken.line}. " + " ".join(
            f"{release} {reason}." for reason, release in reasons
        )
    remedy = f"To take another release, add --via {id}=VERSION."
    findings.add(
        finding_types.OLDER_PATCH, "note", message, remedy, step=step, topic=f"{id} {taken}"
    )
