"""What an operator has to know about the route: its hazards, its doubts, and why it ends."""

from collections import defaultdict

from compat.graph import Stop
from compat.versions import Version
from migrations.wording import listed
from planner.cluster.current_version import Start
from planner.cluster.hazards import HazardMatch, HazardMatcher
from planner.cluster.view import ClusterView
from planner.model import finding_types
from planner.model.findings import Findings, Location
from planner.request.versions import ToVersions
from planner.route.kubernetes import KubernetesPath, KubernetesSearch
from planner.schedule.findings.rke_binary import report_docker, report_pairing


class KubernetesReport:
    def __init__(
        self, view: ClusterView, start: Start, target: ToVersions, findings: Findings
    ) -> None:
        self.view, self.catalog, self.findings = view, view.inputs.catalog, findings
        self.search = KubernetesSearch(view, start, target)
        self._met: dict[tuple[str, Location], list[tuple[int, Stop, Stop, HazardMatch, str]]]
        self._met = defaultdict(list)
        self.since = start.stop.kubernetes
        """The version whose permanent hazards the cluster has behind it."""

    def move(self, step: int, before: Stop, after: Stop, hazards: HazardMatcher) -> None:
        brought, self.since = hazards.brought(self.since, before, after), after.kubernetes
        for match in (*hazards.of_move(before, after), *brought):
            if match.is_certain or before != after:
                for place, what in match.places_in(self.view):
                    self._met[match.hazard.id, place].append((step, before, after, match, what))
        if after.rke and before != after:
            report_pairing(self.findings, self.search, step, before, after)
            report_docker(self.findings, step, after, hazards)
        self.search.distribution.report_move(
            self.findings, step, before.kubernetes, after.kubernetes
        )

    def finish(self, path: KubernetesPath) -> None:
        self.hazards()
        self._end(path)

    def hazards(self) -> None:
        """One finding for each hazard and trigger, however many moves have met it."""
        for (_, place), meetings in self._met.items():
            step, before, after, match, what = meetings[0]
            hazard, stops = match.hazard, [meeting[2] for meeting in meetings]
            where = listed(dict.fromkeys(self._named(stop, match) for stop in stops))
            if len(stops) > 2 and not hazard.affects.rke:
                where = f"{stops[0].kubernetes.line} to {stops[-1].kubernetes.line}"
            cause = f"{what}, and on" if what else "On"
            message = f"{cause} {where}, {hazard.symptom}."
            way_round = "" if hazard.permanent else self._way_round(before, after, match)
            remedy = f"{way_round} {hazard.remedy}".strip()
            severity = hazard.severity
            if match.verdict.missing:
                message += " It is not known whether this affects your cluster."
                remedy = f"{match.verdict.missing} If it does: {remedy[0].lower()}{remedy[1:]}"
                severity = "note" if severity == "note" else "warning"
            self.findings.add(hazard, severity, message, remedy, place, step=step)

    def _named(self, stop: Stop, match: HazardMatch) -> str:
        return f"RKE {stop.rke}" if match.hazard.affects.rke else str(stop.kubernetes)

    def _way_round(self, before: Stop, after: Stop, match: HazardMatch) -> str:
        """The nearest release of the same minor that the hazard spares."""
        spared = [
            stop
            for stop in self.search.listed
            if stop.kubernetes.line == after.kubernetes.line
            and stop.kubernetes >= before.kubernetes
            and self.search.can_get(stop.kubernetes)
            and not self.search.forbids(before, stop)
            and not self.search.avoided_at(stop)
            and all(
                other.hazard is not match.hazard
                for other in self.search.hazards.of_move(before, stop)
            )
        ]
        if not spared:
            return ""
        spared.sort()
        safe = next((stop for stop in spared if stop.kubernetes >= after.kubernetes), spared[-1])
        binary = f" (RKE {safe.rke})" if safe.rke else ""
        return f"The nearest release without this problem is {safe.kubernetes}{binary}."

    # Why the route ends where it does

    def _end(self, path: KubernetesPath) -> None:
        search, end = self.search, path.stops[-1]
        requested = search.target.kubernetes
        wants_more = requested == "latest" or not path.reached
        walls = search.walls_after(end)
        stops_short = not isinstance(requested, Version) or requested.line > end.kubernetes.line
        if walls and wants_more and stops_short:
            for wall in walls:
                for place, what in wall.places_in(self.view):
                    self.findings.add(
                        wall.hazard,
                        "warning" if path.reached else "blocker",
                        f"The route ends at {end.kubernetes.line}{f': {what}' if what else ''}, "
                        f"and on {end.kubernetes.next_line} {wall.hazard.symptom}.",
                        wall.hazard.remedy,
                        place,
                    )
        elif wants_more and stops_short and search.is_minor_avoided(end.kubernetes.next_line):
            self.findings.add(
                finding_types.UNREACHABLE,
                "note" if path.reached else "blocker",
                f"The route ends at {end.kubernetes.line}: --avoid rules out every release of "
                f"{end.kubernetes.next_line}, and Kubernetes cannot skip a minor.",
                "To go further, avoid only single patch releases, and not the whole minor version.",
            )
        elif not path.reached:
            self.findings.add(finding_types.UNREACHABLE, "blocker", *self._obstacle(end))
        if path.reached and not search.later_stops(end):
            search.distribution.report_last_minor(self.findings, end.kubernetes.line, search.target)

    def _obstacle(self, end: Stop) -> tuple[str, str]:
        """The fact that ends the route, and the least that would have to give."""
        search, start, target = self.search, self.search.start, self.search.target
        if overshot := target.is_overshot_by(start):
            return (
                "{} is at {}, and {} would be a downgrade.".format(*overshot),
                "Ask for a later version. The only way back is to restore a snapshot.",
            )
        missed = search.stop_missed_by(end)
        wanted = missed[1] if missed else target.kubernetes
        wanted = wanted if isinstance(wanted, Version) else end.kubernetes.next_line
        if refusal := search.distribution.refusal(end.kubernetes, wanted, target):
            return refusal
        if missed:
            name, stop = missed
            builds = self.catalog.builds_within(stop) if name == "kubernetes" else []
            is_paid = builds and all(map(search.needs_subscription, builds))
            listing = (name == "kubernetes" and end.kubernetes.packaged) or name
            return (
                f"No route to the target stops at {name} {stop}, which --via asks for.",
                "That release needs a subscription. If you have one, pass --subscription."
                if is_paid
                else f"Name another release: `upgrade-plan versions {listing}` lists them.",
            )
        return search.distribution.no_route(start, end, search.listed, target)
