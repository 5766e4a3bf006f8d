"""The commands that an operator runs to upgrade an add-on."""

import shlex
from collections.abc import Iterator, Sequence

from migrations.wording import listed
from planner.cluster.addons.installed import VersionPin, spoken
from planner.model.connection import Connection
from planner.model.plan import Command
from planner.model.shell import ROLL_OUT_AGAIN, roll_out
from planner.route.combine import Upgrade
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
        yield Command("run", "# Let the new CRDs reach the cluster before the release itself.")
    used = {each.chart.name for each in installed.releases}
    companions = (each for each in installed.addon.charts if each.companion == "after")
    if last := [each.name for each in companions if each.name in used]:
        yield Command("run", f"# Let {listed(last)} follow only once the main chart is upgraded.")
    if any(each.is_subchart for each in installed.releases):
        yield Command(
            "run", "# If you deploy it by hand, run `helm dependency update` beside the chart."
        )
    if files:
        yield roll_out(files)
    if by_rke:
        yield Command(
            "run", "# RKE applies that, so run `rke up` with the binary of the last step."
        )
    is_pinned = any(pin.form != "report" for pin in installed.pins)
    if not is_pinned:
        yield from _by_hand(upgrade, new, connection)
    yield from (Command("verify", each) for each in verifications(upgrade, connection))
    if not is_pinned:
        yield Command("rollback", f"# Install {old} again, in the way that {new} was installed.")
    elif by_rke:
        yield Command("rollback", "# Run `rke up` again, with the same binary.")
    else:
        yield ROLL_OUT_AGAIN


def _by_hand(upgrade: Upgrade, new: str, connection: Connection) -> Iterator[Command]:
    if upgrade.options.installed.name != "rancher":
        yield Command("run", f"# Install {new}, in the way that the present one was installed.")
        return
    helm, release = connection.command("helm"), "rancher --namespace cattle-system"
    yield Command("run", "# With RANCHER_REPO set to its name in `helm repo list`:")
    yield Command("run", "helm repo update")
    yield Command("run", f"{helm} get values {release} --output yaml > rancher-values.yaml")
    yield Command(
        "run",
        f'{helm} upgrade {release} "${{RANCHER_REPO:?}}/rancher" \\\n'
        f"  --version {upgrade.new.text[1:]} --values rancher-values.yaml",
    )
