"""Lay the rules' patches along the route, as steps."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import partial

from compat.graph import UNKNOWN, Stop
from compat.packaged import TITLES
from compat.records import replace
from compat.versions import Version, version
from migrations.chart_pin import ChartPin
from migrations.rule import Rule
from migrations.rules import all_rules
from migrations.subjects import Subject
from planner.charts.render import ReleaseInput
from planner.cluster.addons.bundled import bundled_addons
from planner.cluster.addons.installed import spoken
from planner.cluster.identify import ClusterState
from planner.distributions.stack import Stack
from planner.model import finding_types
from planner.model.connection import CURRENT_CONTEXT, RANCHERS_OWN, Connection
from planner.model.decisions import Decisions
from planner.model.plan import Command, Patch, Step, Support, files_of
from planner.model.shell import roll_out
from planner.request.settings import context_of
from planner.route.addon_options import AddonOptions
from planner.route.replacement import Replacement
from planner.route.route import Route, Upgrade
from planner.schedule.addons.steps import AddonSteps
from planner.schedule.applier_commands import with_appliers
from planner.schedule.builder import ScheduleBuilder
from planner.schedule.charts.ahead import compare_ahead
from planner.schedule.charts.custom_resources import rules_of
from planner.schedule.charts.stored_versions import storage_commands
from planner.schedule.charts.values import is_about
from planner.schedule.commands import manifest_commands, move_commands
from planner.schedule.findings.charts import report_charts
from planner.schedule.findings.containerd_templates import report_templates
from planner.schedule.findings.kubernetes import KubernetesReport
from planner.schedule.findings.mentioned import report_mentions
from planner.schedule.findings.older_patches import report_older_kubernetes
from planner.schedule.packaged_hop import follows_channel, synced_to, with_cluster
from planner.schedule.run_rules import Migration, Timing
from planner.schedule.waves import Ties, ties_of
from planner.upgraders.rke_binary import binary_url
from planner.upgraders.upgrader import Hop


class Scheduler(ScheduleBuilder):
    def __init__(self, state: ClusterState, route: Route) -> None:
        super().__init__(state)
        start, history, name = state.start, state.inputs.history, state.view.cluster.name
        self.distribution, self.upgrader, self.route = start.distribution, start.upgrader, route
        self.steps = list(history.steps)
        self.decisions = Decisions(history.decisions, history.steps)
        self.report = KubernetesReport(self.view, start, route.kubernetes.target, self.findings)
        self.installs = AddonSteps(self.view, self.addon_report, route, self.decisions)
        self.connection = Connection(
            f"the cluster {name}" if name else CURRENT_CONTEXT.cluster,
            context_of(self.inputs.request, self.inputs.settings),
            self.upgrader.kubeconfig(self.view.config),
        )
        self.ties: dict[str, Ties] = {}
        """By step id. A step that has none goes alone."""
        self.here = route.stops[0]
        self._is_first = True
        self._stacks: dict[tuple[Stop, Subject], Stack] = {}
        self.added: dict[str, str] = {}
        """The versions of the installs that a replacement has added, and no file had before."""
        self.on_replacement: Callable[[Replacement], None] = lambda _: None

    def lay(self) -> None:
        self.begin()
        for event in self.route.events():
            self.take(event)

    def begin(self) -> None:
        if not self.route.stops[1:] and self.here.kubernetes != UNKNOWN:
            self.repair(self.here)
        compare_ahead(self.view, self._upgrades())

    def take(self, event: Upgrade | Replacement | tuple[Stop, Stop]) -> None:
        if isinstance(event, Upgrade):
            self.upgrade(event, self.here)
        elif isinstance(event, Replacement):
            self.on_replacement(event)
        else:
            self.move(*event)
            self.here = event[1]

    def _upgrades(self) -> Iterator[tuple[AddonOptions, Version, Version, Version]]:
        for each in self.route.events():
            if isinstance(each, Upgrade):
                yield each.options, each.old, each.new, self.route.states[each.at].stop.kubernetes

    def repair(self, here: Stop) -> None:
        self.move(here, self._for_repairs(here), is_wanted=False)

    def follow_up(self, before: Stop, after: Stop, migration: Migration | None = None) -> None:
        """The edits that had to wait for a move."""
        migration, minor = migration or self._migration_for(before, after), after.kubernetes.line
        self._edits(migration, Timing.AFTER, after, f"follow-up-{minor}", f"Follow up on {minor}")

    def upgrade(self, upgrade: Upgrade, here: Stop) -> None:
        self.prepare(upgrade, here)()

    def prepare(self, upgrade: Upgrade, here: Stop) -> Callable[[], None]:
        """Lays the step ahead of an upgrade, and returns what lays the upgrade itself."""
        installed = upgrade.options.installed
        if self.upgrader.has_binary and not here.rke:  # every state names a binary
            binaries = (stop.rke for stop in self.route.stops if stop.rke)
            here = Stop(here.kubernetes, next(binaries, self._for_repairs(here).rke))
        id = self._unused(re.sub(r"[^\w.-]", "-", f"{installed.id}-{upgrade.new}"))
        rules = [rule for rule in all_rules().values() if is_about(rule, installed)]
        before = self.chart_report.releases_of(installed)
        charts = upgrade.options.chart_at(upgrade.old), upgrade.options.chart_at(upgrade.new)
        early = self.chart_report.conversions(installed, here.kubernetes, *charts)
        if early := [rule for rule in rules if rule.prepares] + early:
            names = f"prepare-{id}", f"Prepare for {spoken(installed.id, upgrade.new)}"
            self._edits(self._migration_of(upgrade, here, early), Timing.AHEAD, here, *names)
        if ties := ties_of(upgrade.options, self.view):
            self.ties |= dict.fromkeys((id, f"prepare-{id}"), ties)
        return partial(self._upgrade, upgrade, here, id, rules, before)

    def _upgrade(
        self,
        upgrade: Upgrade,
        here: Stop,
        id: str,
        rules: list[Rule],
        before: dict[ChartPin, ReleaseInput],
    ) -> None:
        installed = upgrade.options.installed
        charts = upgrade.options.chart_at(upgrade.old), upgrade.options.chart_at(upgrade.new)
        number, old = len(self.steps) + 1, self.stack(here)
        # A cluster that Rancher manages is seldom the one that Rancher runs on.
        is_managed = self.upgrader.managed_by == "rancher" or not installed.pins
        connection = RANCHERS_OWN if installed.name == "rancher" and is_managed else self.connection
        patches, commands, artifacts = self.installs.move(upgrade, number, id, connection)
        more = self._migration_of(upgrade, here, rules).run(Timing.AFTER, number, id)
        seen = self.chart_report.upgraded(number, upgrade.options, before, here.kubernetes, *charts)
        if late := rules_of(seen):
            more += self._migration_of(upgrade, here, late).run(Timing.AFTER, number, id)
            self.chart_report.claim_resources(installed)
        commands += storage_commands(seen, connection)
        images = (image for each in seen if each.objects for image in each.objects.images)
        artifacts = list(dict.fromkeys([*artifacts, *images]))
        if files := [file for file in files_of(more) if file not in files_of(patches)]:
            last_run = max(n for n, command in enumerate(commands) if command.phase == "run")
            commands.insert(last_run + 1, roll_out(files))
        title, new = spoken(installed.id, upgrade.new), self.stack(here)
        self.add(
            id,
            title,
            old,
            new,
            patches + more,
            commands,
            artifacts,
            reversible=installed.addon.is_reversible,
            connection=connection,
            pinned_in=[each.spot.address.file for each in installed.pins if upgrade.is_shared],
        )

    def _migration_of(self, upgrade: Upgrade, here: Stop, rules: list[Rule]) -> Migration:
        addons = list(self.installs.deployed(upgrade))
        context = self.view.context_of(self.start, here, here, addons)
        return Migration(self.view, self.findings, context, rules, self.decisions)

    def stack(self, stop: Stop) -> Stack:
        key = (stop, self.view.config.subject)
        if key not in self._stacks:
            self._stacks[key] = self.distribution.stack(stop, self.view.config)
        stack, start = self._stacks[key], self.route.states[0].stop
        if (
            stop.kubernetes == start.kubernetes
            and not start.rke
            and "unsupported" in stack.support.values()
        ):
            # The binary is a later step's, and says nothing of how today's version was installed.
            stack = replace(stack, support=dict.fromkeys(stack.support, "unknown"))
        if self.added:
            support: dict[str, Support] = dict.fromkeys(self.added, "unknown")
            stack = replace(
                stack, versions=stack.versions | self.added, support=stack.support | support
            )
        return self.installs.onto(stack, stop.kubernetes)

    def choose_parts(self, chosen: frozenset[tuple[str, str]]) -> None:
        """From here on, the distribution runs other bundled add-ons than its config had."""
        self.distribution = replace(
            self.distribution, seen=replace(self.distribution.seen, chosen=chosen)
        )
        self.start = replace(self.start, distribution=self.distribution)
        self.report.search.distribution = self.distribution
        self._stacks.clear()

    def _for_repairs(self, here: Stop) -> Stop:
        """With nowhere to go, a config may still need repair, and that needs a binary."""
        releases = self.view.config.catalog.releases.values()
        listing = [release.version for release in releases if here.kubernetes in release.offers]
        is_missing = self.upgrader.has_binary and not here.rke and listing
        return Stop(here.kubernetes, listing[-1]) if is_missing else here

    def _migration_for(self, before: Stop, after: Stop) -> Migration:
        bundled = bundled_addons(self.view, self.distribution, before, after)
        addons = [*self.installs.deployed(), *bundled]
        context = self.view.context_of(self.start, before, after, addons)
        rules = [rule for rule in all_rules().values() if self._is_first or rule.is_due(context)]
        self._is_first = False
        return Migration(self.view, self.findings, context, rules, self.decisions)

    def move(self, before: Stop, after: Stop, *, is_wanted: bool = True) -> None:
        view, migration = self.view, self._migration_for(before, after)
        old, minor = self.stack(before), after.kubernetes.line
        name, title = self._named(before, after) if is_wanted else ("repair", "Repair the files")
        followed_channel = follows_channel(view)
        if is_wanted:
            here = Stop(before.kubernetes, before.rke or after.rke)
            self._edits(migration, Timing.AHEAD, here, f"prepare-{minor}", f"Prepare for {minor}")

        id, number = self._unused(name), len(self.steps) + 1
        patches = migration.run(Timing.WITH, number, id)
        report_charts(view, self.findings, after.kubernetes, number)
        report_templates(view, self.findings, self.distribution, (before, after), number)
        if is_wanted:
            self.installs.follow(number, before, after)
            report_mentions(view, self.findings, number, after.kubernetes)
            self.chart_report.carried(number, self.installs.held, after.kubernetes)
            self.installs.requirements.of_bundled(number, migration.context)
            rancher = self.installs.platform.rancher
            report_older_kubernetes(
                self.findings, number, self.report.search, before, after, rancher
            )
        self.report.move(number, before, after if is_wanted else before, self.hazards())
        files = files_of(patches)
        hop = replace(self.hop(before, after, patches), followed_channel=followed_channel)
        if is_wanted or any(map(view.is_applied_by_rke, files)):
            old_binary = before.rke and binary_url(before.rke)
            fetched = any(old_binary in step.artifacts for step in self.steps)
            commands = self._move_commands(replace(hop, has_old_binary=fetched), files)
            is_new = after.rke and (before.rke != after.rke or not fetched)
            binaries = [binary_url(after.rke)] if after.rke and is_new else []
            binaries += self.distribution.artifacts(after.kubernetes) if is_wanted else ()
            self.add(id, title, old, self.stack(after), patches, commands, binaries, hop=hop)
        elif patches:
            self._add_edits(id, title, title, before, patches)
        self.follow_up(before, after, migration)

    def _named(self, before: Stop, after: Stop) -> tuple[str, str]:
        if before.kubernetes == after.kubernetes:
            return f"rke-{after.rke}", f"RKE {after.rke}"
        binary = f" with RKE {after.rke}" if after.rke else ""
        title = next((t for e, t in TITLES.items() if e == self.distribution.name), "Kubernetes")
        return f"kubernetes-{after.kubernetes}", f"{title} {after.kubernetes}{binary}"

    def hop(self, before: Stop, after: Stop, patches: Sequence[Patch]) -> Hop:
        config, files = self.view.config, files_of(patches)
        hop = Hop(
            config,
            before,
            after,
            config.subject.address.file in files,
            distribution=self.distribution.name,
            connection=self.connection,
        )
        return with_cluster(hop, self.view, patches)

    def _move_commands(self, hop: Hop, files: Sequence[str]) -> list[Command]:
        own = {*hop.node_files, *(hop.holder_files if hop.is_upgrade or self._is_remote else ())}
        others = [e for e in files if e not in own and not self.view.is_applied_by_rke(e)]
        bundled = self.distribution.bundled_names(hop.config, hop.after.kubernetes)
        return move_commands(self.upgrader, hop, self.connection, others, bundled)

    @property
    def _is_remote(self) -> bool:
        return self.upgrader.holders_live_on is not None

    def _add_edits(
        self, id: str, title: str, config_title: str, here: Stop, patches: list[Patch]
    ) -> None:
        """A step that moves nothing. An edit of the nodes' config needs more than a merge."""
        stack, hop, files = self.stack(here), self.hop(here, here, patches), files_of(patches)
        if hop.node_files or (hop.holder_files and self._is_remote):
            commands = self._move_commands(hop, files)
            self.add(id, config_title, stack, stack, patches, commands, hop=hop)
        else:
            self.add(id, title, stack, stack, patches, manifest_commands(files, self.connection))

    def _edits(
        self, migration: Migration, timing: Timing, here: Stop, name: str, title: str
    ) -> None:
        """A step that only changes files, if there is any to change."""
        id = self._unused(name)
        if patches := migration.run(timing, len(self.steps) + 1, id):
            titles = f"{title}: roll out manifests", f"{title}: change the config"
            self._add_edits(id, *titles, here, patches)

    def _unused(self, id: str) -> str:
        """Only a step that was finished before a refresh can have taken a name."""
        return self._unused(f"{id}-again") if any(s.id == id for s in self.steps) else id

    def _report_downgrades(self, old: Stack, new: Stack) -> None:
        for move in old.moves_to(new):
            if move.from_ and move.to and version(move.to) < version(move.from_):
                self.findings.add(
                    finding_types.ADDON_DOWNGRADE,
                    "warning",
                    f"This step downgrades {move.component} from {move.from_} to {move.to}.",
                    "Check that you need no feature of the newer version, or ask for a later "
                    "patch release.",
                    step=len(self.steps) + 1,
                    topic=f"{move.component} {move.to}",
                )

    def _in_order(
        self,
        commands: Sequence[Command],
        files: Sequence[str],
        connection: Connection,
        hop: Hop | None,
    ) -> tuple[Command, ...]:
        commands = with_appliers(commands, self.view.repository.appliers)
        forward = (
            c for phase in ("prepare", "run", "verify") for c in commands if c.phase == phase
        )
        synced = (
            synced_to(hop, files, self.upgrader) if hop and hop.holders else {connection: files}
        )
        back = self.controllers.way_back(commands, synced)
        heading = "\n".join(each.heading for each in dict.fromkeys([connection, *synced]))
        return (Command("prepare", heading), *forward, Command("rollback", heading), *back)

    def add(
        self,
        id: str,
        title: str,
        old: Stack,
        new: Stack,
        patches: list[Patch],
        commands: Sequence[Command],
        artifacts: Sequence[str] = (),
        *,
        reversible: bool = True,
        connection: Connection | None = None,
        hop: Hop | None = None,
        pinned_in: Sequence[str] = (),
    ) -> None:
        """`pinned_in` are files of the step that another cluster may have patched for it."""
        self._report_downgrades(old, new)
        self.inputs.on_progress(f"Planning step {len(self.steps) + 1}: {title}")
        made = self.decisions.made
        files = files_of([patch for patch in patches if patch.change in made])
        files = list(dict.fromkeys([*files, *pinned_in]))
        self.steps.append(
            Step(
                number=len(self.steps) + 1,
                id=id,
                title=title,
                moves=old.moves_to(new),
                state=new.versions,
                support=new.support,
                reversible=reversible,
                commands=self._in_order(commands, files, connection or self.connection, hop),
                artifacts=(*artifacts, *sorted(new.images - old.images)),
                patches=tuple(patch for patch in patches if patch.change in made),
                rejected_patches=tuple(patch for patch in patches if patch.change not in made),
            )
        )
