"""What an operator has to know about the installs: why each moves, and where one does not fit."""

from collections.abc import Sequence

from compat.addons import Window
from compat.hazards import Severity
from compat.versions import Version, version
from migrations.rule import Problem
from migrations.wording import listed
from planner.cluster.addons.installed import Copy, spoken
from planner.cluster.hazards import Exposure
from planner.cluster.view import Workspace
from planner.model import finding_types
from planner.model.findings import NOWHERE, Ledger, Place
from planner.model.plan import Request
from planner.request.versions import to_options
from planner.route.addon_options import Course, Fit, Platform
from planner.route.combine import Upgrade
from planner.route.limits import limit_of, met_on
from planner.schedule.automated_lines import AUTOMATION
from planner.schedule.findings.kubernetes import triggers_of

_API_REMOVALS = [version(minor) for minor in ("1.16", "1.22", "1.25")]
_CAVEATS = {
    "automation": finding_types.AUTOMATED,
    "suspension": finding_types.SUSPENDED,
    "clusters": finding_types.SHARED_PIN,
    "values": finding_types.PINNED_IMAGE,
}


class InstallReport:
    def __init__(self, workspace: Workspace, ledger: Ledger, request: Request) -> None:
        self.workspace, self.ledger, self.request = workspace, ledger, request
        self.catalog = workspace.config.catalog
        self._misfits: dict[
            tuple[Course, Version, Window | None], tuple[int | None, Fit, list[str]]
        ]
        self._misfits = {}

    def place(self, copy: Copy) -> Place:
        spots = (pin.spot for pin in copy.pins)
        return next((self.workspace.place_of(self.workspace.field_at(s)) for s in spots), NOWHERE)

    def disagreements(self, found: Sequence[tuple[Copy, str]]) -> None:
        for copy, other in found:
            start = (
                "The cluster runs"
                if copy.seen_in and not copy.is_stated
                else "The route starts from"
            )
            self.ledger.add(
                finding_types.DISAGREEMENT,
                "warning",
                f"{start} {spoken(copy.id, copy.version)}, but {other}.",
                "Check which version runs, and make the files say so.",
                self.place(copy),
                topic=copy.id,
            )

    def drift(self, found: Sequence[tuple[Copy, bool]]) -> None:
        for copy, runs in found:
            name = spoken(copy.id, copy.version)
            message = f"{name} is in the files, but was not seen in the cluster."
            remedy = "Check that this is the right context, and that it has been rolled out."
            if runs:
                message = f"{name} runs in the cluster ({copy.seen_in}), but no file pins it."
                remedy = "It is planned without patches. Move it in the way that it was installed."
            self.ledger.add(
                finding_types.DRIFT,
                "note" if runs else "warning",
                message,
                remedy,
                self.place(copy),
                topic=copy.id,
            )

    def reason(
        self, upgrade: Upgrade, ahead: Sequence[Platform]
    ) -> tuple[Severity, str, Sequence[str]] | None:
        """Why a move is made that was not asked for. A limit counts before a preference."""
        course, old, copy = upgrade.course, upgrade.old, upgrade.course.copy
        if course.wish:
            return None
        if stop := course.stop_missed_by(old):
            return "note", f"--via asks for a stop at {spoken(copy.id, stop)}.", ()
        fits = [(course.fit(old, platform), platform) for platform in ahead]
        bound = [(fit, at) for fit, at in fits if fit.limit or fit.rancher]
        doubted = [(fit, at) for fit, at in fits if fit.support == "unsupported"]
        doubted += [(fit, at) for fit, at in fits[::-1] if fit.support == "unknown"]
        known = [e for p in ahead for e in course.exposures(old, p.kubernetes) if e.is_certain]
        if known and not bound:
            hazard = known[0].hazard
            return hazard.severity, f"On {spoken(copy.id, old)}, {hazard.symptom}.", hazard.sources
        fit, platform = (bound or doubted or fits)[0]
        fact, sources = limit_of(copy, old, fit)
        if fit.support == "unknown" and (later := course.outgrown_successor(platform)):
            fact, sources = limit_of(copy, later, course.fit(later, platform))
            fact = f"Even {fact}"
        message = f"{fact}, and the cluster {'is on' if platform == ahead[0] else 'goes to'} "
        message += f"{met_on(fit, platform)}."
        return "blocker" if fit.limit or course.is_outside(fit) else "warning", message, sources

    def kubernetes_reason(self, step: int, here: Version, later: Sequence[Upgrade]) -> None:
        """Why Kubernetes moves, where only something else was asked to."""
        for course, _, new, _ in later:
            if course.wish and (fit := course.fit(new, Platform(here))).limit:
                fact, sources = limit_of(course.copy, new, fit)
                self.ledger.add(
                    finding_types.FORCED_MOVE,
                    "note",
                    f"{fact}, and the cluster is on {here}.",
                    "This step takes Kubernetes towards that.",
                    step=step,
                    topic=here.text,
                    sources=sources,
                )
                return

    def crossed(self, step: int, upgrade: Upgrade) -> None:
        copy, new = upgrade.course.copy, upgrade.new
        if not copy.addon.is_reversible:
            self.ledger.add(
                finding_types.IRREVERSIBLE,
                "warning",
                f"{copy.name} cannot be downgraded, so this step cannot be undone.",
                "Back up every volume first.",
                step=step,
                topic=f"{copy.id} {new}",
                sources=copy.addon.sources,
            )
        release = self.catalog.rancher.get(new) if copy.name == "rancher" else None
        if release and release.edition == "likely-prime":
            self.ledger.add(
                finding_types.UNCONFIRMED_EDITION,
                "warning",
                f"Whether {spoken('rancher', new)} is open to all is not on record, and other "
                f"patches of {new.line} are for Prime only.",
                "Look for it in your chart repository. If it is not there, take the last of its "
                "line that is, and plan again from that.",
                step=step,
                topic=new.text,
                sources=[release.notes],
            )

    def caveats(self, step: int, copy: Copy, remarks: Sequence[Problem]) -> None:
        """What may keep the new version from the cluster, or take it to others."""
        for each in copy.warnings:
            place = self.workspace.place_of(self.workspace.field_at(each.at))
            notice = _CAVEATS[each.kind]
            self.ledger.add(notice, "warning", each.cause, each.remedy, place, step=step)
        for remark in remarks:
            notice = (
                finding_types.AUTOMATED
                if remark.topic == AUTOMATION
                else finding_types.PINNED_VERSION
            )
            place, words = self.workspace.place_of(remark.at), (remark.message, remark.remedy)
            self.ledger.add(notice, remark.severity, *words, place, step=step, topic=remark.topic)

    def exposed(
        self,
        step: int | None,
        course: Course,
        release: Version,
        platform: Platform,
        *,
        is_new: bool,
    ) -> None:
        """What is only possible is worth a word when the route brings it about, and not before."""
        for exposure in course.exposures(release, platform.kubernetes):
            if exposure.is_certain or is_new:
                self._hazard(step, course, release, exposure, platform)

    def _hazard(
        self, step: int | None, course: Course, release: Version, exposure: Exposure, on: Platform
    ) -> None:
        hazard, name = exposure.hazard, course.copy.name
        later = (each.version for each in course.addon.releases if each.version > release)
        safe = next((v for v in later if v not in hazard.affects.releases[name]), None)
        if safe and course.addon.rule == "one-minor" and safe.line != release.line:
            safe = safe if release == course.copy.version else None  # it cannot skip this line
        way_round = f"The nearest release without it is {safe}. " if safe else ""
        for place, what in triggers_of(exposure, self.workspace.place_of):
            message = (
                f"{f'{what}, and on' if what else 'On'} {spoken(name, release)}, {hazard.symptom}."
            )
            remedy, severity = way_round + hazard.remedy, hazard.severity
            if exposure.verdict.missing:
                message += " Whether that applies here is not known."
                remedy, severity = f"{exposure.verdict.missing} {remedy}", "warning"
            self.ledger.add(hazard, severity, message, remedy, place, step=step)

    def stands(
        self, step: int | None, course: Course, release: Version, platform: Platform
    ) -> None:
        """Remember where an install does not fit, so that a whole stretch is one finding."""
        fit = course.fit(release, platform)
        if fit.support == "unsupported" or fit.rancher:
            key = (course, release, fit.limit or fit.doubt)
            self._misfits.setdefault(key, (step, fit, []))[2].append(met_on(fit, platform))

    def stays(
        self, step: int, course: Course, release: Version, old: Version, new: Version
    ) -> None:
        """An install that is carried over a Kubernetes move."""
        copy, known = course.copy, course.addon.release(release)
        for change in copy.addon.changes:
            deadline = change.before_kubernetes
            if deadline and old.line < deadline <= new.line and release < change.version:
                self.ledger.add(
                    finding_types.BREAKING_CHANGE,
                    "warning",
                    f"{spoken(copy.id, release)} lacks a change that Kubernetes {deadline} calls "
                    f"for. From {change.version}: {change.what}",
                    change.remedy,
                    self.place(copy),
                    step=step,
                    topic=f"{copy.id} before {deadline}",
                    sources=change.sources,
                )
        removal = next((minor for minor in _API_REMOVALS if old.line < minor <= new.line), None)
        fit, name = course.fit(release, Platform(new)), spoken(copy.id, release)
        if (
            known
            and old.line < new.line
            and fit.support == "unknown"
            and (removal or not fit.is_vouched)
        ):
            self.ledger.add(
                finding_types.OPEN_WINDOW,
                "warning",
                f"{name} may use APIs that Kubernetes {removal} removes. The newest Kubernetes "
                "that it supports is not known."
                if removal
                else f"It is not known whether {name} supports Kubernetes {new.line}.",
                f"Check its notes, or move it too: {to_options(self.request, copy.id, 'latest')}.",
                self.place(copy),
                step=step,
                topic=copy.id,
                sources=copy.addon.sources,
            )

    def finish(self, courses: Sequence[Course], *, end: Version | None) -> None:
        """`end` is the Kubernetes on which a plan ends, and None for a check."""
        for (course, release, window), (step, fit, met) in self._misfits.items():
            copy, names = course.copy, list(dict.fromkeys(met))
            fact, sources = limit_of(copy, release, fit)
            span = listed([names[0], *(name.split()[-1] for name in names[1:])], most=5)
            remedy = f"Move it first: a plan to this version shows how far {copy.name} has to go."
            if window and window.min and (end or version(met[-1].split()[-1])) < window.min:
                options = to_options(self.request, "kubernetes", window.min)
                remedy = f"Take Kubernetes to {window.min} first: {options}."
            elif end:
                remedy = (
                    "This is the shortest such stretch that the catalog allows. Look for a release "
                    "that covers it, or test the pairing, and do not linger there."
                )
            self.ledger.add(
                finding_types.OUTSIDE_WINDOW,
                "blocker" if fit.limit and (step or not end) else "warning",
                f"{fact}, and meets {span}.",
                remedy,
                self.place(copy),
                step=step,
                topic=f"{copy.id} {release} {window.span if window else ''}",
                sources=sources,
            )
        for copy in (course.copy for course in courses):
            if ended := copy.addon.retirement:
                successors = listed(ended.successors, "or") or "something that is kept up"
                self.ledger.add(
                    finding_types.RETIRED,
                    "warning",
                    f"{copy.name} is {ended.status}{f' since {ended.date}' if ended.date else ''}.",
                    f"Plan its replacement with {successors}.",
                    self.place(copy),
                    topic=copy.id,
                    sources=ended.sources,
                )
