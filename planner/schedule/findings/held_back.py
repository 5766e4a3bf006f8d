"""Which clusters keep Rancher or a shared pin from moving, and what would let it."""

from compat.hazards import Severity
from compat.versions import Version
from migrations.wording import listed
from planner.cluster.addons.installed import spoken
from planner.model import finding_types
from planner.model.findings import Findings, Location
from planner.route.limits import limit_of, met_on
from planner.route.route import Hold, Holder


def report_hold(findings: Findings, severity: Severity, hold: Hold, pin: Location) -> None:
    for holder in hold.holders:
        installed, names = holder.options.installed, listed(holder.names, most=4)
        fact, remedy = _cause(holder, hold.release, names)
        is_rancher = installed.name == "rancher"
        if not is_rancher:
            remedy += " Or give each cluster its own pin, in an overlay."
        findings.add(
            finding_types.HELD_BACK,
            severity,
            f"The upgrade needs {spoken(installed.id, hold.release)}, and {names} cannot "
            f"follow it there. {fact}",
            remedy,
            Location() if is_rancher else pin,
            topic=f"{installed.id} {holder.names[0]}",
        )


def _cause(holder: Holder, release: Version, names: str) -> tuple[str, str]:
    options, platform = holder.options, holder.platform
    if end := holder.dead_end:
        fit, name = end.options.fit(end.release, end.there), end.options.installed.name
        fact = limit_of(end.options.installed, end.release, fit)[0]
        return f"{fact}, and no later {name} can be reached.", f"Upgrade or replace {name} there."
    if options.id == "rancher" and not options.addon.release(release):
        if not platform.kubernetes.packaged:
            return (
                "That Rancher does not manage RKE1, and does not install beside it.",
                f"Move it to RKE2 first: `upgrade-plan exit --cluster {holder.names[0]}`.",
            )
        return "The catalog does not say what that Rancher manages.", "Ask for an earlier version."
    if (fit := options.fit(release, platform)).limit or fit.rancher or fit.doubt:
        fact = limit_of(options.installed, release, fit)[0]
        return (
            f"{fact}, and the route there ends on {met_on(fit, platform)}.",
            f"Raise the target of {names}, or resolve the finding that ends that route.",
        )
    return "Its target or --avoid rules that release out.", f"Change that for {names}."
