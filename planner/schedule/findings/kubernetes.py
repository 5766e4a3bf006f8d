"""What an operator has to know about the route: its hazards, its doubts, and why it ends."""

from collections import defaultdict
from collections.abc import Callable

from compat.graph import Distribution, Pairing, Stop, pairing
from compat.rke2 import EtcdStop
from compat.versions import Version
from migrations.subjects import Field
from migrations.wording import listed
from planner.cluster.hazards import HazardMatch, HazardMatcher, Trigger
from planner.model import finding_types
from planner.model.findings import NOWHERE, Findings, Location
from planner.route.kubernetes import KubernetesPath, KubernetesSearch

LIST_VERSIONS = "rke config --list-version --all"
_NEW_CLUSTER = "Going further takes a new cluster: `upgrade-plan exit` plans the move to RKE2."


def beyond_rke1(last: Version) -> tuple[str, str]:
    return f"RKE1 has no Kubernetes after {last}.", _NEW_CLUSTER


def _etcd_rule(rule: EtcdStop) -> str:
    needs = f"etcd {rule.needs.core} or a later patch"
    return f"The cluster has to run {needs} first. Otherwise, {rule.risk}."


def triggers_of(
    match: HazardMatch, location_of: Callable[[Field], Location]
) -> list[tuple[Location, str]]:
    def place(trigger: Trigger) -> Location:
        return location_of(trigger.at) if isinstance(trigger.at, Field) else trigger.at.place

    return [(place(t), t.what) for t in match.verdict.triggers] or [(NOWHERE, "")]


class KubernetesReport:
    def __init__(
        self, search: KubernetesSearch, findings: Findings, location_of: Callable[[Field], Location]
    ) -> None:
        self.search, self.catalog, self.findings = search, search.catalog, findings
        self.location_of = location_of
        self._met: dict[tuple[str, Location], list[tuple[int, Stop, Stop, HazardMatch, str]]]
        self._met = defaultdict(list)

    def move(self, step: int, before: Stop, after: Stop, exposures: HazardMatcher) -> None:
        for match in exposures.of_move(before, after):
            if match.is_certain or before != after:
                for place, what in triggers_of(match, self.location_of):
                    self._met[match.hazard.id, place].append((step, before, after, match, what))
        if after.rke and before != after:
            self._pairing(step, before, after)
            self._docker(step, after, exposures)
        if self.search.distribution is Distribution.RKE2:
            self._etcd(step, before.kubernetes, after.kubernetes)
            self._changes(step, before.kubernetes, after.kubernetes)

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
            remedy = f"{self._way_round(before, after, match)} {hazard.remedy}".strip()
            severity = hazard.severity
            if match.verdict.missing:
                message += " Whether that applies to this cluster is not known."
                remedy = (
                    f"{match.verdict.missing} If it does apply: {remedy[0].lower()}{remedy[1:]}"
                )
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
            and not self.search.skips_etcd_stop(before, stop)
            and not self.search.avoided_at(stop)
            and all(
                other.hazard is not match.hazard
                for other in self.search.exposures.of_move(before, stop)
            )
        ]
        if not spared:
            return ""
        spared.sort()
        safe = next((stop for stop in spared if stop.kubernetes >= after.kubernetes), spared[-1])
        binary = f" (RKE {safe.rke})" if safe.rke else ""
        return f"The nearest release without it is {safe.kubernetes}{binary}."

    def _pairing(self, step: int, before: Stop, after: Stop) -> None:
        paired, topic = pairing(self.catalog, after), f"{after.rke} {after.kubernetes}"
        if paired is Pairing.INFERRED:
            self.findings.add(
                finding_types.INFERRED_PAIRING,
                "warning",
                f"That RKE {after.rke} lists {after.kubernetes} is inferred, not confirmed.",
                f"Confirm it with that binary before the step: `{LIST_VERSIONS}`.",
                step=step,
                topic=topic,
            )
        elif paired is Pairing.ACCEPTED:
            assert after.rke
            offers = self.catalog.releases[after.rke].offers
            same_line = [offer for offer in offers if offer.line == after.kubernetes.line]
            self.findings.add(
                finding_types.UNLISTED_PAIRING,
                "note" if same_line else "warning",
                f"RKE {after.rke} accepts {after.kubernetes}, but does not list it.",
                f"It lists {listed(same_line or offers)}.",
                step=step,
                topic=topic,
            )
        if before.rke != after.rke and not self.search.knows(after.rke, before.kubernetes):
            self.findings.add(
                finding_types.UNKNOWN_TO_BINARY,
                "warning",
                f"RKE {after.rke} does not know {before.kubernetes}, from which this step starts, "
                "and no release on the way does. RKE validates the previous configuration too.",
                "Try this step on a copy of the cluster first.",
                step=step,
                topic=topic,
            )

    def _docker(self, step: int, stop: Stop, exposures: HazardMatcher) -> None:
        assert stop.rke
        for host in exposures.refused_hosts(stop):
            accepted = self.catalog.releases[stop.rke].docker[stop.kubernetes.line.text].split()
            self.findings.add(
                finding_types.DOCKER_VERSION,
                "blocker",
                f"Docker is {host.facts['docker'].value} on {host.name}, and RKE {stop.rke} stops "
                f"on that for Kubernetes {stop.kubernetes.line}.",
                f"Install a series that it takes (the newest is {accepted[-1]}), or run every rke "
                "command from here on with --ignore-docker-version.",
                host.facts["docker"].place,
                step=step,
                topic=host.name,
            )

    def _etcd(self, step: int, old: Version, new: Version) -> None:
        rke2 = self.catalog.rke2
        if not (rule := rke2.etcd_crossing(old, new)):
            return
        is_unsure = rke2.skips_etcd_stop(old, new) is not False
        remedy = f"{old} has such an etcd. Check that every server runs {old} before this step."
        if is_unsure:
            remedy = (
                f"Whether this cluster has done so depends on its release of {old.line}. State "
                "that with --from kubernetes=VERSION, and the route stops where it has to."
            )
        self.findings.add(
            finding_types.ETCD_STOP,
            "blocker" if is_unsure else "warning" if rule.advice else "note",
            f"RKE2 {new} has etcd {rule.before}. {_etcd_rule(rule)}",
            f"{remedy} {rule.advice}".strip(),
            step=step,
            topic=rule.before.text,
            sources=rule.sources,
        )

    def _changes(self, step: int, old: Version, new: Version) -> None:
        for change in self.catalog.rke2.changes:
            if old.line < change.minor <= new.line:
                self.findings.add(
                    finding_types.BREAKING_CHANGE,
                    "warning",
                    f"On RKE2 {change.minor}, {change.what}.",
                    change.remedy,
                    step=step,
                    topic=f"rke2 {change.what}",
                    sources=change.sources,
                )

    # Why the route ends where it does

    def _end(self, path: KubernetesPath) -> None:
        search, end = self.search, path.stops[-1]
        requested = search.target.kubernetes
        wants_more = requested == "latest" or not path.reached
        walls = search.walls_after(end)
        stops_short = not isinstance(requested, Version) or requested.line > end.kubernetes.line
        if walls and wants_more and stops_short:
            for wall in walls:
                for place, what in triggers_of(wall, self.location_of):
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
                "To go further, avoid single releases of it, and not all of them.",
            )
        elif not path.reached:
            self.findings.add(finding_types.UNREACHABLE, "blocker", *self._obstacle(end))
        if search.distribution.is_rke1 and path.reached and not search.later_stops(end):
            paid = (
                "" if search.target.subscription else " Later patch releases need --subscription."
            )
            self.findings.add(
                finding_types.END_OF_LIFE,
                "note",
                f"{end.kubernetes.line} is the last minor of RKE1, which has been end-of-life "
                f"since {self.catalog.rke.end_of_life}.{paid}",
                _NEW_CLUSTER,
            )

    def _rke2_obstacle(self, end: Stop) -> tuple[str, str] | None:
        """A release that cannot be had, or a stop for etcd that cannot be made."""
        search, rke2, target = self.search, self.catalog.rke2, self.search.target
        missed = search.stop_missed_by(end)
        requested = missed[1] if missed else target.kubernetes
        if not isinstance(requested, Version):
            requested = end.kubernetes.next_line
        if refusal := rke2.refusal(requested, subscription=target.subscription):
            return refusal
        goal = rke2.newest(requested, subscription=target.subscription)
        rule = rke2.etcd_crossing(end.kubernetes, goal) if goal else None
        if not (goal and rule and rke2.skips_etcd_stop(end.kubernetes, goal)):
            return None
        stops = [each for each in rke2.releases_at(rule) if search.can_get(each)]
        last = {each.line: each for each in stops if end.kubernetes < each < goal}
        return (
            f"RKE2 {goal} has etcd {rule.before} or later. {_etcd_rule(rule)} No release with such "
            "an etcd is open to this route.",
            f"Let the route stop at {listed(last.values(), 'or')}: change --avoid or --via."
            if last
            else "Ask for a later release.",
        )

    def _obstacle(self, end: Stop) -> tuple[str, str]:
        """The fact that ends the route, and the least that would have to give."""
        search, start = self.search, self.search.start
        requested, rke = search.target.kubernetes, search.target.rke
        add_it = (
            "If you have its data.json, add it: `upgrade-plan catalog import FILE --rke VERSION`."
        )
        for name, at, asked in (
            ("Kubernetes", start.kubernetes, requested),
            ("RKE", start.rke, rke),
        ):
            if at and isinstance(asked, Version) and at > asked and not at.within(asked):
                return (
                    f"{name} is at {at}, and {asked} would be a downgrade.",
                    "Ask for a later version. The only way back is to restore a snapshot.",
                )
        if search.distribution is Distribution.RKE2 and (cause := self._rke2_obstacle(end)):
            return cause
        if missed := search.stop_missed_by(end):
            name, stop = missed
            builds = self.catalog.builds_within(stop) if name == "kubernetes" else []
            is_paid = builds and all(map(search.needs_subscription, builds))
            return (
                f"No route to the target stops at {name} {stop}, which --via asks for.",
                "It needs --subscription. Pass that if you have one."
                if is_paid
                else f"Name another release: `upgrade-plan versions {name}` lists them.",
            )
        named = [
            r
            for v, r in self.catalog.releases.items()
            if isinstance(rke, Version) and v.within(rke)
        ]
        if named and not any(release.offers for release in named):
            return f"Which Kubernetes versions RKE {rke} has is not known.", add_it
        offered = [offer.line for release in named for offer in release.offers]
        if offered and max(offered) < start.kubernetes.line:
            return (
                f"RKE {rke} lists nothing after {max(offered)}, and {start.kubernetes} runs.",
                "Ask for a later RKE release.",
            )
        if search.distribution is Distribution.RKE2:
            return (
                f"The catalog has no RKE2 release that leads from {end.kubernetes} to {requested}.",
                "`upgrade-plan versions rke2` lists those that it has.",
            )
        if not isinstance(requested, Version) or requested.line > end.kubernetes.next_line:
            requested = end.kubernetes.next_line
        wanted = [stop for stop in search.listed if stop.kubernetes.within(requested)]
        builds = self.catalog.builds_within(requested)
        if builds and all(map(search.needs_subscription, builds)):
            return (
                f"{requested} needs an RKE Extended Life subscription: without one, its image "
                "cannot be pulled.",
                f"Pass --subscription if you have one, or ask for {requested.line}.",
            )
        if requested.line > end.kubernetes.line and not search.later_stops(end):
            return beyond_rke1(end.kubernetes.line)
        binaries = sorted({stop.rke for stop in wanted if stop.rke})
        if not binaries:
            return f"No RKE release in the catalog is known to list {requested}.", add_it
        span = listed(dict.fromkeys([binaries[0], binaries[-1]]), "to")
        if end.rke and binaries[-1] < end.rke:
            return (
                f"{requested} is listed by RKE {span}, and the cluster is on the later {end.rke}.",
                f"The state file does not record the binary, so you can go back to one that lists "
                f"it: plan with --from rke={binaries[-1]}.",
            )
        return (
            f"{requested} is listed by RKE {span}, and no route joins that to RKE {rke}.",
            "Leave rke out of --to, so that the plan chooses the binary.",
        )
