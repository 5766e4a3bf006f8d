"""The upstream procedures for moving Rancher and Longhorn to the new cluster."""

from collections.abc import Iterator, Sequence

from compat.procedures import procedures
from planner.cluster.addons.installed import InstalledAddon, spoken
from planner.model.shell import comment
from planner.schedule.addons import backups

_OLD = '--kubeconfig "${OLD_KUBECONFIG:?}"'
_LONGHORN = ("longhorn", "rancher-longhorn")
_AS_IMPORTED = (
    '{"metadata": {"labels": {"provider.cattle.io": null},\n'
    '  "annotations": {"management.cattle.io/current-cluster-controllers-version": null}},\n'
    '  "status": {"driver": "imported", "provider": null, "version": null}}'
)


class Moving:
    """The commands that move their data, for each step of the plan."""

    def __init__(self, installs: Sequence[InstalledAddon], *, is_provisioned: bool) -> None:
        self.may_host_rancher = not is_provisioned  # it never runs on a cluster that it provisioned
        self.longhorn = [installed for installed in installs if installed.name in _LONGHORN]
        ranchers = (each for each in installs if each.name == "rancher" and not is_provisioned)
        self.rancher = next(ranchers, None)

    def restores(self) -> Iterator[str]:
        """Both have to come before the repository is rolled out."""
        if self.longhorn or self.rancher:
            yield "# Point OLD_KUBECONFIG at the old cluster, and KUBECONFIG at the new one."
        for installed in self.longhorn:
            yield from _longhorn(installed)
        if self.rancher:
            yield from _rancher(self.rancher)
        elif self.may_host_rancher:
            yield comment(
                "If Rancher itself runs on the old cluster, run `exit` again with --from "
                "rancher=VERSION. This step then includes the commands that move Rancher."
            )

    def last_copies(self) -> Iterator[str]:
        if self.longhorn:
            yield comment(
                "Longhorn does not restore over an existing volume. To copy data written since the "
                "backup, back the volume up again, and restore it in place of the new cluster's."
            )

    def after_the_switch(self) -> Iterator[str]:
        if self.rancher:
            yield comment(
                "If Rancher has moved, point its host name at the new cluster. Then stop the old "
                "Rancher. Otherwise the clusters that it manages can get stuck in Updating:"
            )
            yield _scale(0)
            yield "# On a managed cluster that does not reconnect, restart cattle-cluster-agent."

    def way_back(self) -> Iterator[str]:
        if self.rancher:
            yield "# If Rancher has moved, scale the new one to 0, and start the old one again:"
            yield _scale(1)


def _scale(replicas: int) -> str:
    return (
        f"kubectl {_OLD} --namespace cattle-system \\\n"
        f"  scale deployment rancher --replicas={replicas}"
    )


def _longhorn(installed: InstalledAddon) -> Iterator[str]:
    how = backups.backup_of(installed, installed.version)
    name = spoken(installed.name, installed.version)
    install = (
        f"Install {name} on the new cluster, with the same backup target, node tags and "
        "disk tags as the old one. Do not create any PersistentVolumeClaim there yet."
    )
    if how is None:
        yield comment(
            f"Move Longhorn's volumes one by one: {name} has no system backup. {install} Back each "
            "volume up in the old cluster, create a disaster recovery volume from that backup in "
            f"the new one, and activate it at the cut-over. See {procedures().moving['longhorn']}"
        )
        return
    scope = " ".join(backups.scope_of(how, installed))
    old, new = f"kubectl {_OLD} {scope}", f"kubectl {scope}"
    yield comment(
        f"Move Longhorn with a system backup. The backup needs {how.needs}. "
        f"{install} A restore does not work across minor versions, and skips a volume that exists "
        f"or whose backing image is missing. See {how.sources[-1]}"
    )
    yield "# Stop the workloads that write to the volumes, then back up:"
    yield backups.backup_command(how, old, "move-longhorn")
    yield backups.lookup_command(how, old, "move-longhorn")
    yield "# Repeat this until the new cluster has found the backup in the target:"
    yield f'{new} get {how.backup.resource} "${{BACKUP:?}}"'
    yield backups.restore_command(how, new)


def _rancher(installed: InstalledAddon) -> Iterator[str]:
    how = backups.backup_of(installed, installed.version)
    name = spoken(installed.name, installed.version)
    page = procedures().moving["rancher"]
    if how is None:
        yield comment(f"{name} cannot move to another cluster. Upgrade it to 2.5 first: {page}")
        return
    is_seen = installed.pins or installed.seen_in
    yield comment(
        f"{'Move Rancher' if is_seen else 'If Rancher runs on the old cluster, move it'} with "
        "rancher-backup. Do not install Rancher on the new cluster before the restore. The "
        f"backup needs {how.needs}. {backups.OUTSIDE} See {page}"
    )
    yield backups.backup_command(how, f"kubectl {_OLD}", "move-rancher")
    yield backups.lookup_command(how, f"kubectl {_OLD}", "move-rancher")
    yield from backups.save_values_commands(f"helm {_OLD}")
    yield from backups.fresh_restore_commands(how, "kubectl", "helm")
    yield "# The backup records Rancher's local cluster as RKE1. Make Rancher detect it again:"
    patch = "kubectl patch clusters.management.cattle.io local --type merge --patch"
    yield f"{patch} \\\n  '{_AS_IMPORTED}'"
    yield comment(
        f"Install cert-manager, and then {name} with the same host name and the values in "
        "rancher-values.yaml. If this repository installs them, deploying it below does that."
    )
