"""Lay the phases of a replacement among the other steps of a route."""

from compat.records import replace
from compat.versions import Version, version
from migrations.chart_pin import BUNDLED_NAMESPACE
from migrations.rke1_to_rke2.blueprint import MANIFEST_HOME
from planner.cluster.addons.installed import number, program_of
from planner.model import finding_types
from planner.model.plan import ADDED, Command, Install, Patch, files_of
from planner.model.replacement import chosen_after, is_replacement
from planner.model.shell import ROLL_OUT_AGAIN, comment, roll_out
from planner.route.replacement import (
    Replaced,
    Replacement,
    phases_of,
    replaced_in,
    requirement,
    successor_at,
)
from planner.schedule.builder import Schedule
from planner.schedule.replacement.account import IngressAccount
from planner.schedule.replacement.patcher import LaidPhase
from planner.schedule.replacement.steps import Phases
from planner.schedule.replacement.study import Study, checked_account
from planner.schedule.steps import Scheduler
from planner.upgraders import nodes
from planner.upgraders.upgrader import Hop


class Replacing:
    def __init__(self, work: Scheduler) -> None:
        self.work, self.account = work, IngressAccount(work.view, work.findings)
        self._phases: dict[str, Phases] = {}
        self._installs: list[Install] = []
        work.on_replacement = self.lay
        known = work.state.versions
        moves = (move for step in work.steps if is_replacement(step) for move in step.moves)
        work.added = {e.component: e.to for e in moves if e.to and e.component not in known}

    def lay_again(self, step_id: str) -> None:
        for phase in phases_of(replaced_in(self.work.state)):
            if phase.id == step_id:
                self.lay(phase)

    def lay(self, phase: Replacement) -> None:
        work, old = self.work, phase.old
        if any(each.id == phase.id for each in work.steps):
            return
        before, step = work.stack(work.here), len(work.steps) + 1
        if old.id not in self._phases:
            self._phases[old.id] = self._study(old, version(before.versions[old.id]), step)
        phases = self._phases[old.id]
        is_there = phases.study.new_pin(work.view.pins_now()) and old.installed
        laid = phases.lay(phase, step)
        made = [each for each in laid.patches if each.change in work.decisions.made]
        hop = work.hop(work.here, work.here, made)
        artifacts = []
        if old.installed is None:
            work.choose_parts(chosen_after(old.facts, [*(e.id for e in work.steps), phase.id]))
        elif phase.stage == "install" and not is_there:
            chart, namespace = old.facts.chart, phases.controller.namespace
            work.added[old.new_id] = chart.app.text
            self._installs.append(
                Install(old.new_id, old.facts.new, None, "helm", (ADDED,), namespace, old.new_name)
            )
            artifacts = [
                f"chart://{old.facts.new}/{number(chart.version)}",
                f"docker.io/traefik:{chart.app}",
            ]
        elif phase.stage == "remove":
            work.installs.held = {e: at for e, at in work.installs.held.items() if e.id != old.id}
        rolling = self._rolling_out(laid, made, hop, old)
        # The way back starts with what has to be in place before the old files return.
        commands = [e for e in rolling if e.phase != "rollback"] + laid.commands
        commands += [each for each in rolling if each.phase == "rollback"]
        is_packaged = hop.node_files or hop.holder_files
        work.add(
            phase.id,
            laid.title,
            before,
            work.stack(work.here),
            laid.patches,
            commands,
            artifacts,
            hop=hop if is_packaged else None,
        )

    def _study(self, old: Replaced, release: Version, step: int) -> Phases:
        work, here = self.work, self.work.here.kubernetes
        options = next((each for each in work.installs.held if each.id == old.id), None)
        chart = options.chart_at(release) if options else None
        releases = program_of(release), successor_at(old, work.state, here) or old.facts.needs
        study = Study(old, work.state, work.view, self.account, releases, chart)
        study.look(here, step)
        return Phases(study, work.decisions, work.connection)

    def _rolling_out(
        self, laid: LaidPhase, made: list[Patch], hop: Hop, old: Replaced
    ) -> list[Command]:
        """The values come first, or RKE2 would start Traefik with its defaults."""
        own = [*hop.node_files, *(hop.holder_files if self.work.upgrader.holders_live_on else ())]
        others = [file for file in files_of(made) if file not in own]
        commands: list[Command] = [roll_out(others), ROLL_OUT_AGAIN] if others else []
        if others and old.installed is None:
            where = (
                f"If nothing applies these to {BUNDLED_NAMESPACE}, copy them to {MANIFEST_HOME} on "
                f"every server."
            )
            commands.append(Command("run", comment(where)))
        if own:
            commands += self.work.upgrader.commands(hop)
        elif laid.restarts_by_hand:
            laid.commands += [*nodes.restart(hop, "run"), *nodes.restart(hop, "rollback")]
        return commands

    def report_route(self) -> None:
        """Why the cluster is upgraded first, or why that is not enough."""
        work, route = self.work, self.work.route
        if not route.replaced:
            return
        why, facts = requirement(route.replaced, work.state), route.replaced[0].facts
        if route.replaced_at is None:
            end = route.stops[-1].kubernetes
            remedy = "Ask for a later version with --to, or leave --to out."
            work.findings.add(
                finding_types.UNREACHABLE,
                "blocker",
                f"{why} The route has no such stop up to {end}.",
                remedy,
                topic="replace",
            )
            self.account = checked_account(work.state, work.view, work.findings, end)
        elif route.replaced_at and work.inputs.target.kubernetes is None:
            step = next(e for e in work.steps[len(work.inputs.history.steps) :] if e.moves_platform)
            work.findings.add(
                finding_types.FORCED_MOVE, "note", why, ("This step upgrades Kubernetes "
                "towards that."),
                step=step.number, topic="replace", sources=facts.sources,
            )  # fmt: skip

    def added_to(self, schedule: Schedule) -> Schedule:
        return replace(self.account.added_to(schedule), new_installs=tuple(self._installs))
