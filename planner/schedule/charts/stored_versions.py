"""The API server refuses a CRD that lacks a version in which objects may still be stored."""

import json
from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from compat.versions import Version
from migrations.wording import listed
from planner.charts.objects.crds import ChartCrd
from planner.cluster.addons.installed import number
from planner.cluster.view import ClusterView
from planner.model import finding_types
from planner.model.connection import Connection
from planner.model.findings import Findings
from planner.model.plan import Command
from planner.model.shell import are_shell_words, comment
from planner.schedule.charts.upgrade import ChartUpgrade


class _Dropped(NamedTuple):
    crd: ChartCrd
    """As the old chart has it."""
    versions: list[str]

    @property
    def can_migrate(self) -> bool:
        return self.crd.storage not in self.versions


def _dropped(upgrade: ChartUpgrade) -> Iterator[_Dropped]:
    for change in upgrade.objects.crds if upgrade.objects else ():
        if change.old and change.new:
            gone = [each for each in change.old.versions if each not in change.new.versions]
            yield from [_Dropped(change.old, gone)] * bool(gone)


def _named(dropped: Sequence[_Dropped]) -> str:
    return listed((f"{listed(each.versions)} from {each.crd.name}" for each in dropped), most=3)


def report_stored_versions(
    upgrade: ChartUpgrade,
    view: ClusterView,
    findings: Findings,
    stored: Container[tuple[str, str]],
    stops: Sequence[Version],
) -> Iterator[str]:
    """`stored` has each CRD and version that an earlier step saw in use for storage.

    `stops` are the versions of the chart that a plan would stop at, between these two.
    """
    place, dropped = view.location_of_addon(upgrade.installed), list(_dropped(upgrade))
    old = number(upgrade.old.about.version)
    if stuck := [each for each in dropped if not each.can_migrate]:
        remedy = (
            "Look in the chart's upgrade notes for a way to convert the objects. Otherwise back "
            "them up, delete the CRD, and create them again in the new API after the upgrade."
        )
        if stops:
            remedy = (
                f"Upgrade to {listed(map(number, stops), 'and then')} first, and migrate the "
                "stored objects there. `upgrade-plan plan` has the steps."
            )
        yield findings.add(
            finding_types.CHART_STORED_VERSION,
            "blocker",
            f"{upgrade.title} removes {_named(stuck)}. With {old}, objects are stored in that "
            "version, so it is in status.storedVersions, and Kubernetes refuses the new CRD.",
            remedy,
            place,
            step=upgrade.step,
            topic=f"{upgrade.topic} in use",
        )
    if rest := [each for each in dropped if each.can_migrate]:
        is_sure = any((each.crd.name, gone) in stored for each in rest for gone in each.versions)
        remedy = (
            f"While {old} runs, write every object of that kind again, and then take the old "
            "version out of status.storedVersions."
        )
        yield findings.add(
            finding_types.CHART_STORED_VERSION,
            "blocker" if is_sure else "note",
            f"{upgrade.title} removes {_named(rest)}. Kubernetes refuses the new CRD while "
            "status.storedVersions lists that version, as it does "
            + ("on this cluster." if is_sure else "if an older chart ever stored objects in it."),
            remedy + " The step's commands do both." * bool(upgrade.step),
            place,
            step=upgrade.step,
            topic=upgrade.topic,
        )


def storage_commands(upgrades: Sequence[ChartUpgrade], connection: Connection) -> Iterator[Command]:
    kubectl = connection.command("kubectl")
    by_name = {each.crd.name: each for upgrade in upgrades for each in _dropped(upgrade)}
    for name, each in by_name.items():
        storage = each.crd.storage
        if not (each.can_migrate and are_shell_words(name, storage, *each.versions)):
            continue
        patch = json.dumps({"status": {"storedVersions": [storage]}}, separators=(",", ":"))
        objects = f"{kubectl} get {name} --all-namespaces --output"
        yield Command(
            "prepare",
            comment(
                f"Store all {name} as {storage}, and then take {listed(each.versions)} out of "
                "status.storedVersions. If an object changes meanwhile, run this again."
            )
            + f"\nnames=$({objects} name) &&\n"
            f'  {{ [ -z "$names" ] || {objects} json |\n'
            f"    {kubectl} replace --filename -; }} &&\n"
            f"  {kubectl} patch crd {name} --subresource status --type merge \\\n"
            f"    --patch '{patch}'",
        )
