"""Why an install ends a route, or does not get to what was asked for."""

from collections.abc import Callable

from msgspec import Struct

from compat.graph import UNKNOWN
from compat.hazards import Severity
from compat.packaged import TITLES
from compat.versions import Version
from planner.cluster.addons.installed import InstalledAddon, spoken
from planner.model import finding_types
from planner.model.findings import Findings, Location
from planner.route.addon_options import AddonOptions, Platform
from planner.route.limits import limit_of, met_on
from planner.route.route import DeadEnd, Route
from planner.schedule.findings.held_back import report_hold

_RULES = {"one-minor": "one minor at a time", "two-minors": "two minors at a time at most"}


class Shortfall(Struct):
    findings: Findings
    place: Callable[[InstalledAddon], Location]

    def report(self, route: Route, *, is_optional: bool) -> None:
        """Say why what was asked for is not reached."""
        severity: Severity = "warning" if is_optional else "blocker"
        for options, hold in route.holds.items():
            is_end = route.dead_end and route.dead_end.options is options
            own = "blocker" if options in route.short else severity if is_end else "warning"
            report_hold(self.findings, own, hold, self.place(options.installed))
        if route.dead_end and route.dead_end.options not in route.holds:
            self._dead_end(route.dead_end, severity)
        for options in (each for each in route.short if each not in route.holds):
            here = route.states[-1].platform
            self.of(options, route.end_of(options), here, is_cut=bool(route.dead_end))

    def of(
        self, options: AddonOptions, end: Version, here: Platform, *, is_cut: bool = False
    ) -> None:
        message, remedy = self._shortfall(options, end, here, is_cut)
        self.findings.add(finding_types.UNREACHABLE, "blocker", message, remedy, topic=options.id)

    def _dead_end(self, dead_end: DeadEnd, severity: Severity) -> None:
        options, release, here, there = dead_end
        installed, fit = options.installed, options.fit(release, there)
        fact, sources = limit_of(installed, release, fit)
        message = f"The route ends before {met_on(fit, there)}. {fact}"
        later = [each.version for each in options.addon.releases if each.version > release]
        working = next((v for v in later if not options.is_outside(options.fit(v, there))), None)
        remedy = f"Replace {installed.name}, or add a later release with --catalog."
        if installed.is_chart:
            message += ", and no later version of the chart was found that works on both sides."
            remedy = (
                "Look for a later version of the chart (--fetch renews the list), or replace it."
            )
            if isinstance(options.requested, Version):
                message = f"The route ends before {met_on(fit, there)}. {fact}."
                remedy = f"Ask for a later version, or leave {installed.id} out of --to."
        elif working is None:
            message += ", and the catalog has no later release that goes further."
        elif avoided := _avoided_on_the_way(options, release, working):
            message, remedy = f"{message}. {avoided[0]}", avoided[1]
        elif working not in options.choices and options.requested:
            message += f", and --to keeps it at {options.requested}."
            remedy = (
                f"Ask for {spoken(installed.name, working)} or later, or leave {installed.id} "
                "out of --to."
            )
        else:
            message += f". {self._why_not(options, release, working, here)}"
            remedy = f"Remove {installed.name} for that step, and install {working} after it."
        self.findings.add(
            finding_types.UNREACHABLE,
            severity,
            message,
            remedy,
            self.place(installed),
            sources=sources,
        )

    def _why_not(
        self, options: AddonOptions, release: Version, wanted: Version, here: Platform
    ) -> str:
        installed = options.installed
        rule = _RULES.get(installed.addon.rule)
        for each in [*list(options.onward(release))[-1:], wanted]:
            if (fit := options.fit(each, here)).limit or fit.rancher:
                lead = (
                    f"{installed.name} is upgraded {rule}, and " if rule and each != wanted else ""
                )
                return f"{lead}{limit_of(installed, each, fit)[0]}, not {met_on(fit, here)}."
        return f"The catalog has no upgrade path from there to {spoken(installed.name, wanted)}."

    def _shortfall(
        self, options: AddonOptions, end: Version, here: Platform, is_cut: bool
    ) -> tuple[str, str]:
        installed, requested = options.installed, options.stop_missed_by(end) or options.requested
        assert isinstance(requested, Version)
        stops = f"The route takes {installed.id} no further than {end}."
        if installed.version > requested:
            return (
                f"{spoken(installed.id, installed.version)} runs, so {requested} is a downgrade.",
                "Ask for a later version. The only way back is to restore a backup.",
            )
        if avoided := _avoided_on_the_way(options, end, requested):
            return f"{stops} {avoided[0]}", avoided[1]
        matching = [
            each.version for each in installed.addon.releases if each.version.within(requested)
        ]
        if installed.name == "rancher" and requested in options.barred:
            matching = [requested]
        if installed.name == "rancher" and not matching and (kind := here.kubernetes.packaged):
            return (
                f"{stops} The catalog does not say which {TITLES[kind]} releases Rancher "
                f"{requested} manages.",
                f"Ask for an earlier version: `upgrade-plan versions {kind}` lists those in the "
                "catalog.",
            )
        if installed.name == "rancher" and not matching:
            return (
                f"{stops} Rancher {requested} does not manage RKE1 clusters, and does not install "
                "while one exists.",
                "Replace this cluster first: `upgrade-plan exit` plans the move to RKE2.",
            )
        if matching and options.barred.issuperset(matching):
            return (
                f"{spoken(installed.name, requested)} is not in the public chart repositories: the "
                "late patches of each minor are for Rancher Prime only.",
                f"Pass --subscription if you have one, or ask for {requested.line}.",
            )
        remedy = "Leave Kubernetes and Rancher out of --to, so that they can go further."
        if here.kubernetes == UNKNOWN or is_cut:
            remedy = "First resolve the finding that ends the route."
        wanted = options.stop_missed_by(end) or options.choices[-1]
        return f"{stops} {self._why_not(options, end, wanted, here)}", remedy


def _avoided_on_the_way(
    options: AddonOptions, end: Version, wanted: Version
) -> tuple[str, str] | None:
    """A line that --avoid has closed, with what to do."""
    open_lines = {each.line for each in options.choices[1:]}
    for release in (each.version for each in options.addon.releases):
        is_on_the_way = end < release and release.line <= wanted.line
        if is_on_the_way and options.avoids(release) and release.line not in open_lines:
            id = options.id
            return (
                f"--avoid rules out {spoken(id, release)}, and the catalog has no other release "
                f"of {release.line} to go through.",
                f"Name another release of {release.line} with --via {id}=VERSION, or stop avoiding "
                "this one.",
            )
    return None
