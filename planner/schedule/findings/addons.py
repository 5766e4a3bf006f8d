"""What an operator has to know about the installs: why each moves, and where one does not fit."""

from collections.abc import Sequence
from typing import TypeAlias

from compat.addons import Window
from compat.hazards import Severity
from compat.replacements import replaceable
from compat.versions import Version, version
from migrations.rule import Problem
from migrations.wording import listed
from planner.cluster.addons.installed import InstalledAddon, spoken
from planner.cluster.hazards import HazardMatch
from planner.cluster.view import ClusterView
from planner.model import finding_types
from planner.model.findings import Findings
from planner.request.versions import to_options
from planner.route.addon_options import AddonOptions, Fit, Platform
from planner.route.limits import limit_of, met_by, met_on
from planner.route.route import Upgrade
from planner.schedule.automated_lines import AUTOMATION

_API_REMOVALS = [version(minor) for minor in ("1.16", "1.22", "1.25")]
_CAVEATS = {
    "automation": finding_types.AUTOMATED,
    "suspension": finding_types.SUSPENDED,
    "clusters": finding_types.SHARED_PIN,
    "values": finding_types.PINNED_IMAGE,
    "variable": finding_types.PINNED_VERSION,
}
_Misfit: TypeAlias = tuple[AddonOptions, Version, Window | None]


class AddonReport:
    def __init__(self, view: ClusterView, findings: Findings) -> None:
        self.view, self.findings, self.request = view, findings, view.inputs.request
        self.catalog = view.config.catalog
        self._misfits: dict[_Misfit, tuple[int | None, Fit, list[tuple[str, Version]]]] = {}

    def reason(
        self, upgrade: Upgrade, ahead: Sequence[Platform]
    ) -> tuple[Severity, str, Sequence[str]] | None:
        """Why a move is made that was not asked for. A limit counts before a preference."""
        options, old, installed = upgrade.options, upgrade.old, upgrade.options.installed
        if options.requested:
            return None
        if stop := options.stop_missed_by(old):
            return "note", f"--via asks for a stop at {spoken(installed.id, stop)}.", ()
        fits = [(options.fit(old, platform), platform) for platform in ahead]
        bound = [(fit, at) for fit, at in fits if fit.limit or fit.rancher]
        doubted = [(fit, at) for fit, at in fits if fit.support == "unsupported"]
        doubted += [(fit, at) for fit, at in fits[::-1] if fit.support == "unknown"]
        met = (each for p in ahead for each in options.avoidable_hazards(old, p.kubernetes))
        known = [each for each in met if each.is_certain]
        if known and not bound:
            hazard, name = known[0].hazard, spoken(installed.id, old)
            return hazard.severity, f"On {name}, {hazard.symptom}.", hazard.sources
        if upgrade.is_shared and not (bound or doubted):
            return None
        fit, platform = (bound or doubted or fits)[0]
        fact, sources = limit_of(installed, old, fit)
        if fit.cause:
            return "blocker", f"{fact}, which {met_on(fit, platform)} does not serve.", ()
        if fit.support == "unknown" and (later := options.outgrown_successor(platform)):
            fact, sources = limit_of(installed, later, options.fit(later, platform))
            fact = f"Even {fact}"
        message = f"{fact}, and the cluster {'is on' if platform == ahead[0] else 'goes to'} "
        message += f"{met_on(fit, platform)}."
        return "blocker" if fit.limit or options.is_outside(fit) else "warning", message, sources

    def kubernetes_reason(self, step: int, here: Version, later: Sequence[Upgrade]) -> None:
        """Why Kubernetes moves, where only something else was asked to."""
        for options, _, new, *_ in later:
            if options.requested and (fit := options.fit(new, Platform(here))).limit:
                fact, sources = limit_of(options.installed, new, fit)
                self.findings.add(
                    finding_types.FORCED_MOVE,
                    "note",
                    f"{fact}, and the cluster is on {here}.",
                    "This step upgrades Kubernetes towards that version.",
                    step=step,
                    topic=here.text,
                    sources=sources,
                )
                return

    def crossed(self, step: int, upgrade: Upgrade) -> None:
        installed, new = upgrade.options.installed, upgrade.new
        if not installed.addon.is_reversible:
            self.findings.add(
                finding_types.IRREVERSIBLE,
                "warning",
                f"{installed.name} cannot be downgraded, so this step cannot be undone.",
                "Back up every volume first.",
                step=step,
                topic=f"{installed.id} {new}",
                sources=installed.addon.sources,
            )
        release = self.catalog.rancher.get(new) if installed.name == "rancher" else None
        if release and release.edition == "likely-prime":
            self.findings.add(
                finding_types.UNCONFIRMED_EDITION,
                "warning",
                f"{spoken('rancher', new)} may need a Rancher Prime subscription, as other patch "
                f"releases of {new.line} do.",
                "Look for it in your chart repository. If it is not there, use the newest patch "
                "release that is, and plan again from that.",
                step=step,
                topic=new.text,
                sources=[release.notes],
            )

    def caveats(self, step: int, installed: InstalledAddon, remarks: Sequence[Problem]) -> None:
        """What may keep the new version from the cluster, or take it to others."""
        for each in installed.warnings:
            place = self.view.location_at(each.at)
            notice = _CAVEATS[each.kind]
            self.findings.add(notice, "warning", each.cause, each.remedy, place, step=step)
        for remark in remarks:
            is_automated = remark.topic == AUTOMATION
            notice = finding_types.AUTOMATED if is_automated else finding_types.PINNED_VERSION
            place, words = self.view.location_of(remark.at), (remark.message, remark.remedy)
            self.findings.add(notice, remark.severity, *words, place, step=step, topic=remark.topic)

    def exposed(
        self, step: int | None, options: AddonOptions, release: Version, on: Platform, is_new: bool
    ) -> None:
        """What is only possible is worth a word when the route brings it about, and not before."""
        for match in options.hazards(release, on.kubernetes):
            if match.is_certain or is_new:
                self._hazard(step, options, release, match)

    def _hazard(
        self, step: int | None, options: AddonOptions, release: Version, match: HazardMatch
    ) -> None:
        hazard, name = match.hazard, options.installed.name
        later = (each.version for each in options.addon.releases if each.version > release)
        safe = next((v for v in later if v not in hazard.affects.releases[name]), None)
        is_on_the_way = options.addon.rule == "one-minor" and release != options.installed.version
        if safe and is_on_the_way and safe.line != release.line:  # it cannot skip this minor
            safe = None
        is_spared = safe and not hazard.permanent
        way_round = f"The nearest release without this problem is {safe}. " if is_spared else ""
        for place, what in match.places_in(self.view):
            cause = f"{what}, and on" if what else "On"
            message = f"{cause} {spoken(name, release)}, {hazard.symptom}."
            remedy, severity = way_round + hazard.remedy, hazard.severity
            if match.verdict.missing:
                message += " It is not known whether this affects your cluster."
                remedy, severity = f"{match.verdict.missing} {remedy}", "warning"
            self.findings.add(hazard, severity, message, remedy, place, step=step)

    def stands(
        self, step: int | None, options: AddonOptions, release: Version, platform: Platform
    ) -> None:
        """Remember where an install does not fit, so that a whole stretch is one finding."""
        fit = options.fit(release, platform)
        # What a chart renders is judged with the values that the steps leave it.
        if (fit.support == "unsupported" and not fit.cause) or fit.rancher:
            key = (options, release, fit.limit or fit.doubt)
            self._misfits.setdefault(key, (step, fit, []))[2].append(met_by(fit, platform))

    def stays(
        self, step: int, options: AddonOptions, release: Version, old: Version, new: Version
    ) -> None:
        """An install that is carried over a Kubernetes move."""
        installed, known = options.installed, options.addon.release(release)
        for change in installed.addon.changes:
            deadline = change.before_kubernetes
            if deadline and old.line < deadline <= new.line and release < change.version:
                self.findings.add(
                    finding_types.BREAKING_CHANGE,
                    "warning",
                    f"{spoken(installed.id, release)} lacks a change that Kubernetes {deadline} "
                    f"needs. From {change.version}: {change.what}",
                    change.remedy,
                    self.view.location_of_addon(installed),
                    step=step,
                    topic=f"{installed.id} before {deadline}",
                    sources=change.sources,
                )
        removal = next((minor for minor in _API_REMOVALS if old.line < minor <= new.line), None)
        fit, name = options.fit(release, Platform(new)), spoken(installed.id, release)
        is_open = fit.support == "unknown" and (removal or not fit.is_vouched)
        if known and old.line < new.line and is_open:
            self.findings.add(
                finding_types.OPEN_WINDOW,
                "warning",
                f"{name} may use APIs that Kubernetes {removal} removes. The newest Kubernetes "
                "that it supports is not known."
                if removal
                else f"It is not known whether {name} supports Kubernetes {new.line}.",
                "Check its release notes, or upgrade it too: "
                f"{to_options(self.request, installed.id, 'latest')}.",
                self.view.location_of_addon(installed),
                step=step,
                topic=installed.id,
                sources=installed.addon.sources,
            )

    def finish(self, addons: Sequence[AddonOptions], *, end: Version | None) -> None:
        """`end` is the Kubernetes on which a plan ends, and None for a check."""
        for (options, release, window), (step, fit, met) in self._misfits.items():
            if options.is_left_alone and options.last_minor:  # it is about to go
                continue
            installed, (first, *later) = options.installed, dict.fromkeys(met)
            fact, sources = limit_of(installed, release, fit)
            span = listed([spoken(*first), *(at.text.removeprefix("v") for _, at in later)], most=5)
            remedy = f"Upgrade {installed.name} first. A plan to this version shows how far."
            if window and window.min and (end or met[-1][1]) < window.min:
                typed = to_options(self.request, "kubernetes", window.min)
                remedy = f"Upgrade Kubernetes to {window.min} first: {typed}."
            elif installed.is_chart:
                remedy = "Helm refuses to install or upgrade it there. Upgrade the chart first."
            elif options.is_left_alone:
                remedy = "This plan leaves it as it is. A plan without --replace upgrades it."
            elif end:
                remedy = (
                    "No route in the catalog avoids this. Look for a release that supports these "
                    "versions or test the combination, and stay on it only briefly."
                )
            self.findings.add(
                finding_types.OUTSIDE_WINDOW,
                "blocker" if fit.limit and (step or not end) else "warning",
                f"{fact}, but would run on {span}.",
                remedy,
                self.view.location_of_addon(installed),
                step=step,
                topic=f"{installed.id} {release} {window.span if window else ''}",
                sources=sources,
            )
        for installed in (each.installed for each in addons):
            if ended := installed.addon.retirement:
                successors = listed(ended.successors, "or") or "something that is maintained"
                known = [new for old, new in replaceable() if old == installed.name]
                hint = "".join(f" --replace {installed.name}={e} plans that." for e in known)
                self.findings.add(
                    finding_types.RETIRED,
                    "warning",
                    f"{installed.name} is "
                    f"{ended.status}{f' since {ended.date}' if ended.date else ''}.",
                    f"Plan its replacement with {successors}.{hint}",
                    self.view.location_of_addon(installed),
                    topic=installed.id,
                    sources=ended.sources,
                )
