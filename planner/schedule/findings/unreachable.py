"""Why an install ends a route, or does not get to what was asked for."""

from collections.abc import Callable

from msgspec import Struct

from compat.graph import UNKNOWN
from compat.hazards import Severity
from compat.versions import Version
from planner.cluster.addons.installed import Copy, spoken
from planner.model import finding_types
from planner.model.findings import Ledger, Place
from planner.route.addon_options import Course, Platform
from planner.route.combine import Impasse, Itinerary
from planner.route.limits import limit_of, met_on

_RULES = {"one-minor": "one minor at a time", "two-minors": "two minors at a time at most"}


class Shortfall(Struct):
    ledger: Ledger
    place: Callable[[Copy], Place]

    def report(self, itinerary: Itinerary, *, is_optional: bool) -> bool:
        """Say why what was asked for is not reached, and return whether it is."""
        if itinerary.impasse:
            self._impasse(itinerary.impasse, "warning" if is_optional else "blocker")
        courses = [*filter(None, [itinerary.rancher]), *itinerary.tracks]
        ends = {course: itinerary.end_of(course) for course in courses}
        short = [
            course
            for course, end in ends.items()
            if course.stop_missed_by(end) or (course.wish != "latest" and not course.is_goal(end))
        ]
        for course in short:
            here = itinerary.stations[-1].platform
            self.of(course, itinerary.end_of(course), here, is_cut=bool(itinerary.impasse))
        return not short and (is_optional or not itinerary.impasse)

    def of(self, course: Course, end: Version, here: Platform, *, is_cut: bool = False) -> None:
        message, remedy = self._shortfall(course, end, here, is_cut)
        self.ledger.add(finding_types.UNREACHABLE, "blocker", message, remedy, topic=course.copy.id)

    def _impasse(self, impasse: Impasse, severity: Severity) -> None:
        course, release, here, there = impasse
        copy, fit = course.copy, course.fit(release, there)
        fact, sources = limit_of(copy, release, fit)
        message = f"The route ends before {met_on(fit, there)}. {fact}"
        later = [each.version for each in course.addon.releases if each.version > release]
        working = next((v for v in later if not course.is_outside(course.fit(v, there))), None)
        remedy = f"Replace {copy.name}, or add a later release with --catalog."
        if working is None:
            message += ", and the catalog has no later release that goes further."
        elif avoided := _avoided_on_the_way(course, release, working):
            message, remedy = f"{message}. {avoided[0]}", avoided[1]
        elif working not in course.choices and course.wish:
            message += f", and --to holds it at {course.wish}."
            remedy = (
                f"Ask for {spoken(copy.name, working)} or later, or leave {copy.id} out of --to."
            )
        else:
            message += f". {self._why_not(course, release, working, here)}"
            remedy = f"Remove {copy.name} for that step, and install {working} after it."
        self.ledger.add(
            finding_types.UNREACHABLE, severity, message, remedy, self.place(copy), sources=sources
        )

    def _why_not(self, course: Course, release: Version, wanted: Version, here: Platform) -> str:
        copy = course.copy
        rule = _RULES.get(copy.addon.rule)
        for each in [*list(course.onward(release))[-1:], wanted]:
            if (fit := course.fit(each, here)).limit or fit.rancher:
                lead = f"It moves {rule}, and " if rule and each != wanted else ""
                return f"{lead}{limit_of(copy, each, fit)[0]}, not {met_on(fit, here)}."
        return f"No upgrade on record leads from there to {spoken(copy.name, wanted)}."

    def _shortfall(
        self, course: Course, end: Version, here: Platform, is_cut: bool
    ) -> tuple[str, str]:
        copy, wish = course.copy, course.stop_missed_by(end) or course.wish
        assert isinstance(wish, Version)
        stops = f"The route takes {copy.id} no further than {end}."
        if copy.version > wish:
            return (
                f"{spoken(copy.id, copy.version)} runs, so {wish} is a downgrade.",
                "Ask for a later version. The only way back is to restore a backup.",
            )
        if avoided := _avoided_on_the_way(course, end, wish):
            return f"{stops} {avoided[0]}", avoided[1]
        matching = [each.version for each in copy.addon.releases if each.version.within(wish)]
        if copy.name == "rancher" and wish in course.barred:
            matching = [wish]
        if copy.name == "rancher" and not matching and here.kubernetes.is_rke2:
            return (
                f"{stops} The catalog does not say which RKE2 releases Rancher {wish} manages.",
                "Ask for an earlier version: `upgrade-plan versions rke2` shows which it knows.",
            )
        if copy.name == "rancher" and not matching:
            return (
                f"{stops} Rancher {wish} does not manage RKE1 clusters, and does not install while "
                "one exists.",
                "Replace this cluster first: `upgrade-plan exit` plans the move to RKE2.",
            )
        if matching and course.barred.issuperset(matching):
            return (
                f"{spoken(copy.name, wish)} is not in the public chart repositories: the late "
                "patches of each minor are for Rancher Prime only.",
                f"Pass --subscription if you have one, or ask for {wish.line}.",
            )
        remedy = "Let Kubernetes and Rancher go as far as that needs: leave them out of --to."
        if here.kubernetes == UNKNOWN or is_cut:
            remedy = "Lift what ends the route."
        wanted = course.stop_missed_by(end) or course.choices[-1]
        return f"{stops} {self._why_not(course, end, wanted, here)}", remedy


def _avoided_on_the_way(course: Course, end: Version, wanted: Version) -> tuple[str, str] | None:
    """A line that --avoid has closed, with what to do."""
    open_lines = {each.line for each in course.choices[1:]}
    for release in (each.version for each in course.addon.releases):
        is_on_the_way = end < release and release.line <= wanted.line
        if is_on_the_way and course.avoids(release) and release.line not in open_lines:
            id = course.copy.id
            return (
                f"--avoid rules out {spoken(id, release)}, and the catalog has no other release "
                f"of {release.line} to go through.",
                f"Name another release of {release.line} with --via {id}=VERSION, or stop avoiding "
                "this one.",
            )
    return None
