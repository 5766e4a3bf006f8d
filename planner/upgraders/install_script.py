"""An RKE2 or K3s cluster whose nodes are upgraded one by one, by a person or a playbook."""

from collections.abc import Iterator
from typing import ClassVar

from compat.graph import UpgraderName
from planner.model.plan import Command
from planner.model.shell import comment
from planner.upgraders import datastore, nodes
from planner.upgraders.upgrader import Hop, Upgrader


class InstallScript(Upgrader):
    name: ClassVar[UpgraderName] = "install-script"
    follows_rancher = True

    def commands(self, hop: Hop) -> Iterator[Command]:
        if hop.is_upgrade:
            yield from self.upgrade(hop)
        else:
            yield from self.reconfigure(hop)

    def nodes_check(self, hop: Hop) -> Command:
        return nodes.wait_for(hop, "verify")

    def upgrade(self, hop: Hop) -> Iterator[Command]:
        yield from datastore.back_up(hop)
        yield Command(
            "run",
            comment(
                "The files show no upgrade Plan or Rancher Cluster. If one sets this cluster's "
                f"version, choose {hop.after.kubernetes} there and skip the rest of this part."
            ),
        )
        yield from nodes.upgrade(hop)
        yield from datastore.restore(hop)

    def reconfigure(self, hop: Hop) -> Iterator[Command]:
        """For a step that changes the config and not the release."""
        for phase in ("run", "rollback"):
            yield from nodes.copy_config(hop, phase)
            yield from nodes.restart(hop, phase)
