"""What an add-on's makers require of a person at an upgrade, and the floors of what it manages."""

import re
from collections.abc import Iterator, Sequence

from compat.addons import BreakingChange, ChartUse, Managed
from compat.images import image_version
from compat.versions import Version
from migrations.chart_pin import ChartPin
from migrations.chart_values import ChartValues
from migrations.rule import Context
from migrations.subjects import Field
from planner.cluster.addons.installed import InstalledAddon, program_of, spoken
from planner.cluster.conditions import Conditions, Trigger, Verdict, together
from planner.cluster.view import ClusterView
from planner.distributions.distribution import Distribution
from planner.model import finding_types
from planner.model.connection import Connection
from planner.model.findings import NOWHERE, Findings, Location
from planner.model.plan import Command, Phase
from planner.model.shell import are_shell_words, comment, one_line
from planner.repository.deployers import BY_NAME
from planner.route.route import Upgrade

_PROGRAM = re.compile(r"(?:^|(?<=[\s(|;&]))(kubectl|helm|flux)(?= )")


class Requirements:
    def __init__(self, view: ClusterView, findings: Findings) -> None:
        self.view, self.findings = view, findings
        self.conditions = Conditions(view, Distribution(view.inputs.catalog))

    def of_upgrade(
        self, step: int | None, upgrade: Upgrade, place: Location, connection: Connection
    ) -> Iterator[Command]:
        """Reports each change that the upgrade crosses, and gives their commands."""
        installed = upgrade.options.installed
        for change in installed.addon.changes:
            if not is_crossed(change, upgrade.old, upgrade.new) or (
                change.is_about_crds and crds_move(installed)
            ):
                continue
            if (verdict := self._verdict(change, installed)) is None:
                continue
            command = change.command and _filled_in(change.command, upgrade, connection)
            self._report(step, installed, upgrade.new, change, command, verdict, place)
            if command and change.due:
                phase, when = _PHASES[change.due]
                when += ", and only if this applies" if verdict.missing else ""
                yield Command(phase, f"{comment(one_line(f'{when}: {change.what}'))}\n{command}")

    def of_bundled(self, step: int | None, context: Context) -> None:
        """The same for what RKE2 or K3s bundles. Their own charts see to CRDs, roles and images."""
        for each in context.addons if context.distribution != "rke1" else ():
            if not (each.is_bundled and each.moves):
                continue
            addon, pins = context.catalog.addons[each.component], list(each.releases)
            installed = InstalledAddon(addon, each.previous, each.component, releases=pins)
            place = self.view.location_at(pins[0].declared) if pins else NOWHERE
            crossed = (e for e in addon.changes if is_crossed(e, each.previous, each.version))
            for change in crossed:
                if _concerns(change, pins) and (verdict := self._verdict(change, installed)):
                    self._report(step, installed, each.version, change, None, verdict, place)

    def _verdict(self, change: BreakingChange, installed: InstalledAddon) -> Verdict | None:
        in_files = self.conditions.verdict_on(change.when)
        return together([self._by_charts(change, installed), in_files])

    def _by_charts(self, change: BreakingChange, installed: InstalledAddon) -> Verdict | None:
        if change.unless and installed.releases:
            uses = (self._use(change.unless, pin) for pin in installed.releases)
            if all(each and not each.missing for each in uses):
                return None
        if change.only_with is None:
            return Verdict()
        if not installed.releases:
            is_known = installed.is_vendored or installed.pins
            return (
                None if is_known else Verdict(missing="No file shows how the add-on is installed.")
            )
        found = filter(None, (self._use(change.only_with, pin) for pin in installed.releases))
        return min(found, key=lambda each: bool(each.missing), default=None)

    def _use(self, use: ChartUse, pin: ChartPin) -> Verdict | None:
        is_its = not use.names or pin.chart.name in use.names
        if not (is_its and (use.repository or "") in pin.chart.repository):
            return None
        if not use.sets:
            return Verdict()
        values = ChartValues(pin.declared, pin.values, self.view.field_at)
        for field in (values.at(*path.split(".")) for path in use.sets):
            if field.value and use.to in (None, field.text):
                return Verdict((Trigger(field, ""),))
        return (
            None
            if values.is_whole
            else Verdict(missing="Some of the chart's values were not read.")
        )

    def _report(
        self,
        step: int | None,
        installed: InstalledAddon,
        new: Version,
        change: BreakingChange,
        command: str | None,
        verdict: Verdict,
        place: Location,
    ) -> None:
        release = new if change.each_minor else change.version
        message, remedy = f"{spoken(installed.name, release)}: {change.what}", change.remedy
        if command:
            remedy += (
                " The step's commands include this." if "\n" in command else f" Run `{command}`."
            )
        if verdict.missing:
            message += " It is not known whether this affects your cluster."
            remedy = f"{verdict.missing} {remedy}"
        # A check has no step, and cannot be told that a task is done. Only the files can fail it.
        is_sure = not verdict.missing and (step is not None or verdict.triggers)
        triggers = (each.at for each in verdict.triggers if isinstance(each.at, Field))
        self.findings.add(
            _NOTICES[change.due],
            "note" if not change.due else "blocker" if is_sure else "warning",
            message,
            remedy,
            next(map(self.view.location_of, triggers), place),
            step=step,
            topic=f"{installed.id} {change.what}"
            + (f" {release.line}" if change.each_minor else ""),
            sources=change.sources,
        )

    def floors(
        self, step: int | None, installed: InstalledAddon, old: Version, new: Version, at: Location
    ) -> None:
        for managed in installed.addon.manages:
            if (lowest := _floor(managed, new)) is None:
                continue
            needs = f"{spoken(installed.name, new)} needs {spoken(managed.name, lowest)} or later"
            found = [
                (image, image_version(image.text)) for image in self._images(installed, managed)
            ]
            topic, origin = f"{installed.id} {lowest}", finding_types.MANAGED_VERSION
            for image, running in found:
                if running and running < lowest:
                    self.findings.add(
                        origin,
                        "blocker",
                        f"{needs}, and this is {spoken(managed.name, running)}.",
                        managed.remedy,
                        self.view.location_of(image),
                        step=step,
                        topic=topic,
                        sources=managed.sources,
                    )
            if lowest != _floor(managed, old) and not (found and all(v for _, v in found)):
                self.findings.add(
                    origin,
                    "warning",
                    f"{needs}, and the files do not say which {managed.name} runs.",
                    f"Check that before this step. If it is older: {managed.remedy}",
                    at,
                    step=step,
                    topic=topic,
                    sources=managed.sources,
                )

    def _images(self, installed: InstalledAddon, managed: Managed) -> Iterator[Field]:
        for subject in self.view.subjects.get(managed.kind, ()):
            yield from (each for each in subject.root.select(managed.image_at) if each.text)
        for pin in installed.releases if managed.value_at else ():
            values = ChartValues(pin.declared, pin.values, self.view.field_at)
            if (image := values.at(*str(managed.value_at).split("."))).text:
                yield image


_NOTICES = {
    None: finding_types.BREAKING_CHANGE,
    "before": finding_types.REQUIRED_BEFORE,
    "after": finding_types.REQUIRED_AFTER,
}
_PHASES: dict[str, tuple[Phase, str]] = {
    "before": ("prepare", "Before the upgrade"),
    "after": ("verify", "Once the new version runs"),
}


def _concerns(change: BreakingChange, pins: Sequence[ChartPin]) -> bool:
    """Whether it is something for the user of a bundled add-on, whose chart gets these values."""
    if change.is_about_crds or change.if_bundled == "never":
        return False
    return bool(pins) or not (change.if_bundled == "with-values" or change.only_with)


def is_crossed(change: BreakingChange, old: Version, new: Version) -> bool:
    is_again = change.each_minor and old.line < new.line
    return change.version <= new and (old < change.version or is_again)


def _floor(managed: Managed, release: Version) -> Version | None:
    return max((each.min for each in managed.floors if each.since <= release), default=None)


def crds_move(installed: InstalledAddon) -> bool:
    """Whether the step's own patches bring the new CRDs to the cluster."""
    charts = {each.version.at for each in installed.releases if each.version}
    if installed.is_vendored or any(
        p.form == "crds" and p.spot not in charts for p in installed.pins
    ):
        return True
    # Helm treats the CRDs of a sibling chart as it does any others.
    first = {chart.name for chart in installed.addon.charts if chart.companion == "before"}
    holders = [
        each for each in installed.releases if each.chart.name in first
    ] or installed.releases
    return bool(holders) and all(
        pin.holder and BY_NAME[pin.deployer].upgrades_crds(pin.holder) for pin in holders
    )


def _filled_in(command: str, upgrade: Upgrade, connection: Connection) -> str:
    namespace = upgrade.options.installed.namespace
    own = str(namespace) if are_shell_words(namespace) else "${NAMESPACE:?}"
    values = {"NAMESPACE": own, "VERSION": program_of(upgrade.new).text.removeprefix("v")}
    text = re.sub(
        r"(?<![A-Z_$])(NAMESPACE|VERSION)(?![A-Z_])", lambda m: values[m[0]], command.strip()
    )
    return _PROGRAM.sub(lambda program: connection.command(program[0]), text)
