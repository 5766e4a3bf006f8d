"""The commands of a step that moves Kubernetes, or that only edits manifests."""

from collections.abc import Collection, Sequence

from compat.versions import Version
from migrations.wording import listed
from planner.model.connection import Connection
from planner.model.plan import Command
from planner.model.shell import (
    DIFF_FIRST,
    ROLL_OUT_AGAIN,
    RollOut,
    comment,
    expecting,
    literally,
    one_line,
    roll_out,
)
from planner.upgraders.upgrader import Hop, Upgrader


def manifest_commands(files: Sequence[str], connection: Connection) -> tuple[Command, ...]:
    return (
        DIFF_FIRST,
        roll_out(files),
        Command("verify", connection.command("kubectl", "get pods --all-namespaces")),
        ROLL_OUT_AGAIN,
    )


def _along(files: Sequence[str]) -> Command:
    """The commit that starts the upgrade has these too, so they arrive before the new release."""
    text = (
        f"The same commit changes {listed(map(one_line, files), most=3)}, so roll that out too. "
        "Until the servers are upgraded, a bundled chart ignores any value that this step renames."
    )
    return RollOut("run", comment(text), files)


def _nodes_check(kubernetes: Version, connection: Connection) -> str:
    """RKE1's kubelets do not report the number of its build."""
    release = f"v{kubernetes.text.partition('-rancher')[0].removeprefix('v')}"
    end = "[.]" if kubernetes.is_line else "([-+].*)?$"
    return expecting(
        connection.command("kubectl", "get nodes --no-headers"),
        f" Ready .* {literally(release)}{end}",
        f"every node Ready on {release}",
    )


def move_commands(
    upgrader: Upgrader,
    hop: Hop,
    connection: Connection,
    other_files: Sequence[str],
    bundled: Collection[str],
) -> list[Command]:
    """`other_files` are those that the step edits and that the upgrader does not apply."""
    commands = list(upgrader.commands(hop))
    if other_files:
        commands += [_along(other_files) if hop.holder_files else roll_out(other_files)]
        commands.append(ROLL_OUT_AGAIN)
    commands += [
        upgrader.nodes_check(hop)
        or Command("verify", _nodes_check(hop.after.kubernetes, connection)),
        Command("verify", connection.command("kubectl", "get pods --all-namespaces")),
    ]
    if "metrics-server" in bundled:
        commands.append(Command("verify", connection.command("kubectl", "top nodes")))
    return commands
