"""The installs as the schedule takes them from step to step."""

from collections.abc import Iterator, Sequence

from compat.graph import UNKNOWN, Stop
from compat.records import replace
from compat.versions import Version
from migrations.deployed import Deployed
from migrations.documents.editor import EditError
from migrations.rule import Fix
from migrations.spots import Spot
from migrations.wording import listed
from planner.cluster.addons.installed import VersionPin, deployed, number, spoken
from planner.distributions.stack import Stack
from planner.model import finding_types
from planner.model.connection import Connection
from planner.model.decisions import Decisions
from planner.model.findings import stable_id
from planner.model.plan import Command, Patch
from planner.route.addon_options import AddonOptions, Platform
from planner.route.route import Route, Upgrade
from planner.schedule.addons.commands import upgrade_commands
from planner.schedule.addons.pin_edits import PinMoves, move_pins
from planner.schedule.addons.requirements import Requirements
from planner.schedule.findings.addons import AddonReport
from planner.schedule.findings.older_patches import report_older_addon
from planner.schedule.run_rules import REJECTED, patches_of
from planner.schedule.working_copy import WorkingCopy


class AddonSteps:
    def __init__(
        self, view: WorkingCopy, report: AddonReport, route: Route, decisions: Decisions
    ) -> None:
        self.view, self.report, self.route, self.decisions = view, report, route, decisions
        self.findings, self.requirements = report.findings, Requirements(view, report.findings)
        self.held = {options: options.installed.version for options in route.addons}
        self._at = 0
        self._by_hand: set[AddonOptions] = set()
        """Those whose files a person is to change, so that later patches to them would not fit."""
        for options in route.addons:
            self._settled(None, options, is_new=False)

    @property
    def platform(self) -> Platform:
        return self.route.states[self._at].platform

    def onto(self, stack: Stack, kubernetes: Version) -> Stack:
        platform = self.platform._replace(kubernetes=kubernetes)
        versions, support = dict(stack.versions), dict(stack.support)
        for options, release in self.held.items():
            fit = options.fit(release, platform)
            versions[options.id] = release.text
            support[options.id] = "unsupported" if fit.rancher else fit.support
        catalog = self.view.config.catalog
        rancher = catalog.rancher_for(kubernetes.packaged).get(platform.rancher or UNKNOWN)
        if rancher and kubernetes in rancher.offers and "rke" not in versions:
            support["kubernetes"] = "supported"
        return replace(stack, versions=versions, support=support)

    def deployed(self, upgrade: Upgrade | None = None) -> Iterator[Deployed]:
        for options in [upgrade.options] if upgrade else self.held:
            release = upgrade.new if upgrade else self.held[options]
            is_last = release == (last := self.route.end_of(options))
            matches = options.hazards(release, self.platform.kubernetes) if is_last else ()
            hazards = [each.hazard.id for each in matches if each.is_certain]
            old = upgrade.old if upgrade else release
            alike = (
                e for e in self.held if e is not options and e.addon.name == options.addon.name
            )
            others = [self.held[each] for each in alike] if upgrade else ()
            charts = options.chart_at(old), options.chart_at(release)
            seen = deployed(options.installed, old, release, hazards, charts)
            seen = replace(seen, last=last, others=others)
            is_replaced = options in self._by_hand and options.installed.addon.image_moves_from
            yield replace(seen, containers=()) if is_replaced else seen

    def follow(self, step: int, before: Stop, after: Stop) -> None:
        """Kubernetes moves, and the installs are carried along."""
        if not (self.view.inputs.target.kubernetes or self.view.inputs.target.rke):
            events = self.route.events()
            later = [each for each in events if isinstance(each, Upgrade) and each.at > self._at]
            self.report.kubernetes_reason(step, before.kubernetes, later)
        self._at += 1
        for options, release in self.held.items():
            self.report.stays(step, options, release, before.kubernetes, after.kubernetes)
            self.report.stands(step, options, release, self.platform._replace(rancher=None))
            self.report.exposed(step, options, release, self.platform, is_new=False)

    def _settled(self, step: int | None, options: AddonOptions, *, is_new: bool) -> None:
        """Report on a release, unless it was here before and the next steps leave it."""
        release, is_rancher = self.held[options], options is self.route.rancher
        following = self.route.states[self._at + 1 : self._at + 2] if is_rancher else []
        is_left = self.route.held(options, self._at) != release or any(
            state.rancher != release for state in following
        )
        if is_new or not is_left:
            self.report.stands(step, options, release, self.platform)
            self.report.exposed(step, options, release, self.platform, is_new=is_new)

    def move(
        self, upgrade: Upgrade, step: int, step_id: str, connection: Connection
    ) -> tuple[list[Patch], list[Command], list[str]]:
        """Move the pins. Returns the patches, what to run, and what has to be mirrored."""
        options, installed = upgrade.options, upgrade.options.installed
        ahead = [state.platform for state in self.route.states[self._at :]]
        reason, place = self.report.reason(upgrade, ahead), self.view.location_of_addon(installed)
        title = spoken(installed.id, upgrade.new)
        owner = filter(None, [None if upgrade.is_shared else self.view.cluster.shared.own_name])
        change = self.decisions.id_for(
            stable_id(finding_types.PINNED_VERSION.id, installed.id, upgrade.new, *owner)
        )
        moves = self._moved_pins(upgrade, change)
        finding = None
        if reason:
            severity, message, sources = reason
            finding = self.findings.add(
                finding_types.FORCED_MOVE,
                severity if moves.drafts else "note",
                message,
                f"This step upgrades to {title}.",
                place,
                step=step,
                topic=f"{installed.id} {upgrade.old}",
                status="patched" if moves.drafts else "manual",
                sources=sources,
            )
        finding = self._report_stuck(upgrade, step, moves) or finding
        fix = Fix(f"Move to {title}", "restart", moves.drafts or moves.rejected)
        patches = patches_of(self.view, finding_types.PINNED_VERSION, fix, change, finding, step_id)
        self.held[options] = upgrade.new
        self.report.crossed(step, upgrade)
        report_older_addon(self.findings, step, upgrade, ahead[0])
        self.report.caveats(step, installed, moves.remarks)
        if options is self.route.rancher:
            self._at += 1
            for other in self.held:
                if other.addon.is_rancher_chart:
                    self._settled(step, other, is_new=False)
        self._settled(step, options, is_new=True)
        edited = [*fix.drafts, *(at for at, _ in moves.stuck)]
        files = list(dict.fromkeys(field.subject.address.file for field in edited))
        if upgrade.is_shared and not files:  # the first of its clusters has moved the pins
            files = list(dict.fromkeys(pin.spot.address.file for pin, _ in moves.written))
        own = (each for each in files if not self.view.repository.has_applier(each))
        by_rke = any(map(self.view.is_applied_by_rke, own))
        commands = list(upgrade_commands(upgrade, moves.written, files, connection, by_rke=by_rke))
        commands += self.requirements.of_upgrade(step, upgrade, place, connection)
        self.requirements.floors(step, installed, upgrade.old, upgrade.new, place)
        return patches, commands, _artifacts(upgrade, moves.written)

    def _moved_pins(self, upgrade: Upgrade, change: str) -> PinMoves:
        moves = move_pins(upgrade, self.view)
        if not moves.drafts:
            return moves
        # A chart's pins have been traced through every overlay already.
        is_traced = not upgrade.options.installed.is_vendored
        fix = self.view.fitted(Fix("", "restart", moves.drafts, is_traced=is_traced))
        versions = listed(dict.fromkeys(text for _, text in moves.written))
        remedy = f"Change the pinned version to {versions}."
        obstacle: str | EditError | None = fix if isinstance(fix, str) else None
        if isinstance(fix, Fix):
            if self.decisions.rejects(change, finding_types.PINNED_VERSION.id, fix.files):
                stuck = [(moves.drafts[0], f"{remedy} {REJECTED}")]
                return PinMoves(written=moves.written, stuck=stuck, rejected=list(fix.drafts))
            moves.remarks = fix.remarks
            if upgrade.options in self._by_hand:
                obstacle = "You edit this file by hand in an earlier step. Refresh the plan then."
            obstacle, moves.drafts = obstacle or self.view.apply([fix])[0], list(fix.drafts)
        if obstacle:
            return PinMoves(stuck=[(moves.drafts[0], f"{remedy} {obstacle}")])
        self.decisions.made.add(change)
        return moves

    def _report_stuck(self, upgrade: Upgrade, step: int, moves: PinMoves) -> str | None:
        """Returns the id of a finding, if there is any."""
        installed, finding = upgrade.options.installed, None
        need = f"{spoken(installed.id, upgrade.old)} has to become {number(upgrade.new)}"
        # One finding for each place, and for each thing to do: an obstacle before all else.
        places = {Spot.of(at): (at, remedy) for at, remedy in reversed(moves.stuck)}
        distinct = {(remedy, spot.address.file): at for spot, (at, remedy) in places.items()}
        for (remedy, _), at in distinct.items():
            self._by_hand.add(upgrade.options)
            finding = self.findings.add(
                finding_types.PINNED_VERSION,
                "blocker",
                f"{need}." if moves.rejected else f"{need}, and this place cannot be patched.",
                remedy,
                self.view.location_of(at),
                step=step,
                topic=upgrade.new.text,
                status="rejected" if moves.rejected else "manual",
            )
        return finding


def _artifacts(upgrade: Upgrade, written: Sequence[tuple[VersionPin, str]]) -> list[str]:
    found = [text for pin, text in written if pin.form == "image" or "/releases/download/" in text]
    chart, version = upgrade.options.installed.chart, upgrade.options.chart_for(upgrade.new)
    return [*found, *([f"chart://{chart.name}/{version.text[1:]}"] if chart and version else [])]
