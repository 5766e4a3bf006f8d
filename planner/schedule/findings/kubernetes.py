"""What an operator has to know about the route: its hazards, its doubts, and why it ends."""

from collections import defaultdict
from collections.abc import Callable

from compat.graph import Distribution, Pairing, Stop, pairing
from compat.rke2 import EtcdStop
from compat.versions import Version
from migrations.subjects import Field
from migrations.wording import listed
from planner.cluster.hazards import Exposure, Exposures, Trigger
from planner.model import finding_types
from planner.model.findings import NOWHERE, Ledger, Place
from planner.route.kubernetes import Route, Router

LIST_VERSIONS = "rke config --list-version --all"
_NEW_CLUSTER = "Going further takes a new cluster: `upgrade-plan exit` plans the move to RKE2."


def beyond_rke1(last: Version) -> tuple[str, str]:
    return f"RKE1 has no Kubernetes after {last}.", _NEW_CLUSTER


def _etcd_rule(rule: EtcdStop) -> str:
    needs = f"etcd {rule.needs.core} or a later patch"
    return f"The cluster has to run {needs} first. Otherwise, {rule.risk}."


def triggers_of(exposure: Exposure, place_of: Callable[[Field], Place]) -> list[tuple[Place, str]]:
    def place(trigger: Trigger) -> Place:
        return place_of(trigger.at) if isinstance(trigger.at, Field) else trigger.at.place

    return [(place(t), t.what) for t in exposure.verdict.triggers] or [(NOWHERE, "")]


class RouteReport:
    def __init__(self, router: Router, ledger: Ledger, place_of: Callable[[Field], Place]) -> None:
        self.router, self.catalog, self.ledger = router, router.catalog, ledger
        self.place_of = place_of
        self._met: dict[tuple[str, Place], list[tuple[int, Stop, Stop, Exposure, str]]]
        self._met = defaultdict(list)

    def move(self, step: int, before: Stop, after: Stop, exposures: Exposures) -> None:
        for exposure in exposures.of_move(before, after):
            if exposure.is_certain or before != after:
                for place, what in triggers_of(exposure, self.place_of):
                    self._met[exposure.hazard.id, place].append(
                        (step, before, after, exposure, what)
                    )
        if after.rke and before != after:
            self._pairing(step, before, after)
            self._docker(step, after, exposures)
        if self.router.distribution is Distribution.RKE2:
            self._etcd(step, before.kubernetes, after.kubernetes)
            self._changes(step, before.kubernetes, after.kubernetes)

    def finish(self, route: Route) -> None:
        self.hazards()
        self._end(route)

    def hazards(self) -> None:
        """One finding for each hazard and trigger, however many moves have met it."""
        for (_, place), meetings in self._met.items():
            step, before, after, exposure, what = meetings[0]
            hazard, stops = exposure.hazard, [meeting[2] for meeting in meetings]
            where = listed(dict.fromkeys(self._named(stop, exposure) for stop in stops))
            if len(stops) > 2 and not hazard.affects.rke:
                where = f"{stops[0].kubernetes.line} to {stops[-1].kubernetes.line}"
            cause = f"{what}, and on" if what else "On"
            message = f"{cause} {where}, {hazard.symptom}."
            remedy = f"{self._way_round(before, after, exposure)} {hazard.remedy}".strip()
            severity = hazard.severity
            if exposure.verdict.missing:
                message += " Whether that applies to this cluster is not known."
                remedy = (
                    f"{exposure.verdict.missing} If it does apply: {remedy[0].lower()}{remedy[1:]}"
                )
                severity = "note" if severity == "note" else "warning"
            self.ledger.add(hazard, severity, message, remedy, place, step=step)

    def _named(self, stop: Stop, exposure: Exposure) -> str:
        return f"RKE {stop.rke}" if exposure.hazard.affects.rke else str(stop.kubernetes)

    def _way_round(self, before: Stop, after: Stop, exposure: Exposure) -> str:
        """The nearest release of the same minor that the hazard spares."""
        spared = [
            stop
            for stop in self.router.listed
            if stop.kubernetes.line == after.kubernetes.line
            and stop.kubernetes >= before.kubernetes
            and self.router.can_get(stop.kubernetes)
            and not self.router.skips_etcd_stop(before, stop)
            and not self.router.avoided_at(stop)
            and all(
                other.hazard is not exposure.hazard
                for other in self.router.exposures.of_move(before, stop)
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
            self.ledger.add(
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
            self.ledger.add(
                finding_types.UNLISTED_PAIRING,
                "note" if same_line else "warning",
                f"RKE {after.rke} accepts {after.kubernetes}, but does not list it.",
                f"It lists {listed(same_line or offers)}.",
                step=step,
                topic=topic,
            )
        if before.rke != after.rke and not self.router.knows(after.rke, before.kubernetes):
            self.ledger.add(
                finding_types.UNKNOWN_TO_BINARY,
                "warning",
                f"RKE {after.rke} does not know {before.kubernetes}, from which this step starts, "
                "and no release on the way does. RKE validates the previous configuration too.",
                "Try this step on a copy of the cluster first.",
                step=step,
                topic=topic,
            )

    def _docker(self, step: int, stop: Stop, exposures: Exposures) -> None:
        assert stop.rke
        for host in exposures.refused_hosts(stop):
            accepted = self.catalog.releases[stop.rke].docker[stop.kubernetes.line.text].split()
            self.ledger.add(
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
        self.ledger.add(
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
                self.ledger.add(
                    finding_types.BREAKING_CHANGE,
                    "warning",
                    f"On RKE2 {change.minor}, {change.what}.",
                    change.remedy,
                    step=step,
                    topic=f"rke2 {change.what}",
                    sources=change.sources,
                )

    # Why the route ends where it does

    def _end(self, route: Route) -> None:
        router, end = self.router, route.stops[-1]
        wish = router.target.kubernetes
        wants_more = wish == "latest" or not route.reached
        walls = router.walls_after(end)
        stops_short = not isinstance(wish, Version) or wish.line > end.kubernetes.line
        if walls and wants_more and stops_short:
            for wall in walls:
                for place, what in triggers_of(wall, self.place_of):
                    self.ledger.add(
                        wall.hazard,
                        "warning" if route.reached else "blocker",
                        f"The route ends at {end.kubernetes.line}{f': {what}' if what else ''}, "
                        f"and on {end.kubernetes.next_line} {wall.hazard.symptom}.",
                        wall.hazard.remedy,
                        place,
                    )
        elif wants_more and stops_short and router.is_minor_avoided(end.kubernetes.next_line):
            self.ledger.add(
                finding_types.UNREACHABLE,
                "note" if route.reached else "blocker",
                f"The route ends at {end.kubernetes.line}: --avoid rules out every release of "
                f"{end.kubernetes.next_line}, and Kubernetes cannot skip a minor.",
                "To go further, avoid single releases of it, and not all of them.",
            )
        elif not route.reached:
            self.ledger.add(finding_types.UNREACHABLE, "blocker", *self._obstacle(end))
        if router.distribution.is_rke1 and route.reached and not router.later_stops(end):
            paid = (
                "" if router.target.subscription else " Later patch releases need --subscription."
            )
            self.ledger.add(
                finding_types.END_OF_LIFE,
                "note",
                f"{end.kubernetes.line} is the last minor of RKE1, which has been end-of-life "
                f"since {self.catalog.rke.end_of_life}.{paid}",
                _NEW_CLUSTER,
            )

    def _rke2_obstacle(self, end: Stop) -> tuple[str, str] | None:
        """A release that cannot be had, or a stop for etcd that cannot be made."""
        router, rke2, target = self.router, self.catalog.rke2, self.router.target
        missed = router.stop_missed_by(end)
        wish = missed[1] if missed else target.kubernetes
        if not isinstance(wish, Version):
            wish = end.kubernetes.next_line
        if refusal := rke2.refusal(wish, subscription=target.subscription):
            return refusal
        goal = rke2.newest(wish, subscription=target.subscription)
        rule = rke2.etcd_crossing(end.kubernetes, goal) if goal else None
        if not (goal and rule and rke2.skips_etcd_stop(end.kubernetes, goal)):
            return None
        stops = [each for each in rke2.releases_at(rule) if router.can_get(each)]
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
        router, start = self.router, self.router.start
        wish, rke = router.target.kubernetes, router.target.rke
        add_it = (
            "If you have its data.json, add it: `upgrade-plan catalog import FILE --rke VERSION`."
        )
        for name, at, asked in (("Kubernetes", start.kubernetes, wish), ("RKE", start.rke, rke)):
            if at and isinstance(asked, Version) and at > asked and not at.within(asked):
                return (
                    f"{name} is at {at}, and {asked} would be a downgrade.",
                    "Ask for a later version. The only way back is to restore a snapshot.",
                )
        if router.distribution is Distribution.RKE2 and (cause := self._rke2_obstacle(end)):
            return cause
        if missed := router.stop_missed_by(end):
            name, stop = missed
            builds = self.catalog.builds_within(stop) if name == "kubernetes" else []
            is_paid = builds and all(map(router.needs_subscription, builds))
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
        if router.distribution is Distribution.RKE2:
            return (
                f"The catalog has no RKE2 release that leads from {end.kubernetes} to {wish}.",
                "`upgrade-plan versions rke2` lists those that it has.",
            )
        if not isinstance(wish, Version) or wish.line > end.kubernetes.next_line:
            wish = end.kubernetes.next_line
        wanted = [stop for stop in router.listed if stop.kubernetes.within(wish)]
        builds = self.catalog.builds_within(wish)
        if builds and all(map(router.needs_subscription, builds)):
            return (
                f"{wish} needs an RKE Extended Life subscription: without one, its image cannot be "
                "pulled.",
                f"Pass --subscription if you have one, or ask for {wish.line}.",
            )
        if wish.line > end.kubernetes.line and not router.later_stops(end):
            return beyond_rke1(end.kubernetes.line)
        binaries = sorted({stop.rke for stop in wanted if stop.rke})
        if not binaries:
            return f"No RKE release in the catalog is known to list {wish}.", add_it
        span = listed(dict.fromkeys([binaries[0], binaries[-1]]), "to")
        if end.rke and binaries[-1] < end.rke:
            return (
                f"{wish} is listed by RKE {span}, and the cluster is on the later {end.rke}.",
                f"The state file does not record the binary, so you can go back to one that lists "
                f"it: plan with --from rke={binaries[-1]}.",
            )
        return (
            f"{wish} is listed by RKE {span}, and no route joins that to RKE {rke}.",
            "Leave rke out of --to, so that the plan chooses the binary.",
        )
