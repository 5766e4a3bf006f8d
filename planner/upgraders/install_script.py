"""An RKE2 cluster, whose nodes are upgraded with its install script or from Rancher."""

from collections.abc import Iterator
from typing import ClassVar

from compat.graph import UpgraderName
from compat.packaged import Role
from compat.versions import Version
from planner.model.plan import Command
from planner.upgraders.upgrader import Hop, Upgrader


def rke2_installer(release: Version, role: Role) -> str:
    kind = " INSTALL_RKE2_TYPE=agent" if role == "agent" else ""
    return f"curl -sfL https://get.rke2.io | INSTALL_RKE2_VERSION={release}{kind} sh -"


class InstallScript(Upgrader):
    name: ClassVar[UpgraderName] = "install-script"
    follows_rancher = True

    def commands(self, hop: Hop) -> Iterator[Command]:
        before, after, snapshot = hop.before, hop.after, hop.snapshot
        release = after.kubernetes
        yield Command("prepare", "# On a server. RKE2 adds the node and the time to the name.")
        yield Command("prepare", f"rke2 etcd-snapshot save --name {snapshot}")
        yield Command("run", f"# If Rancher sets this cluster's version, choose {release} there.")
        yield Command("run", "# Otherwise, on each server, one at a time:")
        yield Command("run", rke2_installer(release, "server"))
        yield Command("run", "systemctl restart rke2-server")
        yield Command("run", "# Then on each agent:")
        yield Command("run", rke2_installer(release, "agent"))
        yield Command("run", "systemctl restart rke2-agent")
        yield Command("rollback", f"# Install {before.kubernetes} again and restore the snapshot:")
        yield Command("rollback", "# https://docs.rke2.io/upgrades/roll-back")
