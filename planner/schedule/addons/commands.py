"""The commands that an operator runs to upgrade an add-on."""

import shlex
from collections.abc import Iterator, Sequence

from migrations.wording import listed
from planner.cluster.addons.installed import VersionPin, spoken
from planner.model.connection import Connection
from planner.model.plan import Command
from planner.model.shell import ROLL_OUT_AGAIN, roll_out
from planner.route.route import Upgrade
from planner.schedule.addons.backups import backup_commands
from planner.schedule.addons.verifications import verifications


def upgrade_commands(
    upgrade: Upgrade,
    written: Sequence[tuple[VersionPin, str]],
    files: Sequence[str],
    connection: Connection,
    *,
    by_rke: bool,
) -> Iterator[Command]:
    """`files` are those that the step edits, or that the operator has to edit."""
    installed = upgrade.options.installed
    old, new = spoken(installed.name, upgrade.old), spoken(installed.name, upgrade.new)
    yield from backup_commands(upgrade, connection)
    if installed.addon.advice:
        yield Command("prepare", f"# {installed.addon.advice}")
    for pin, text in written:
        if pin.form == "image":
            yield Command("prepare", f"docker manifest inspect {shlex.quote(text)} >/dev/null")
    if any(pin.form == "crds" for pin, _ in written) and len(written) > 1:
        yield Command("run", "# Apply the new CRDs before you upgrade the release.")
    used = {each.chart.name for each in installed.releases}
    companions = (each for each in installed.addon.charts if each.companion == "after")
    if last := [each.name for each in companions if each.name in used]:
        yield Command("run", f"# Upgrade {listed(last)} only after the main chart.")
    if any(each.is_subchart for each in installed.releases):
        yield Command(
            "run", "# If you deploy by hand, run `helm dependency update` in the chart's directory."
        )
    if files:
        yield roll_out(files)
    if by_rke:
        yield Command("run", "# RKE deploys this, so run `rke up` with the last step's binary.")
    is_pinned = any(pin.form != "report" for pin in installed.pins)
    if not is_pinned:
        yield from _by_hand(upgrade, new, connection)
    yield from (Command("verify", each) for each in verifications(upgrade, connection))
    if not is_pinned:
        yield Command("rollback", f"# Install {old} again, the same way that you installed {new}.")
    elif by_rke:
        yield Command("rollback", "# Run `rke up` again, with the same binary.")
    else:
        yield ROLL_OUT_AGAIN


def _by_hand(upgrade: Upgrade, new: str, connection: Connection) -> Iterator[Command]:
    if upgrade.options.installed.name != "rancher":
        yield Command("run", f"# Install {new}, the same way as the current version.")
        return
    helm, release = connection.command("helm"), "rancher --namespace cattle-system"
    yield Command("run", "# Set RANCHER_REPO to Rancher's repository name in `helm repo list`:")
    yield Command("run", "helm repo update")
    yield Command("run", f"{helm} get values {release} --output yaml > rancher-values.yaml")
    yield Command(
        "run",
        f'{helm} upgrade {release} "${{RANCHER_REPO:?}}/rancher" \\\n'
        f"  --version {upgrade.new.text[1:]} --values rancher-values.yaml",
    )
