"""An RKE2 or K3s cluster that Rancher has provisioned or imported, and upgrades."""

from collections.abc import Iterator

from migrations.spots import Spot
from migrations.subjects import Subject
from migrations.wording import listed
from planner.model.connection import RANCHERS_CONTEXT
from planner.model.plan import Command
from planner.model.shell import ROLL_OUT_AGAIN, RollOut, comment, one_line
from planner.repository.built import BuiltObjects
from planner.upgraders import datastore, plan_commands, rancher_commands
from planner.upgraders.install_script import InstallScript
from planner.upgraders.release_pins import release_pin, unless_shared
from planner.upgraders.upgrader import Declaration, Hop

_RANCHERS_PLANS = "cattle-system"
"""The namespace of the Plans with which Rancher upgrades an imported cluster."""


class Provisioning(InstallScript):
    name = "provisioning"
    managed_by = "rancher"
    kinds = ("Cluster",)
    holders_live_on = RANCHERS_CONTEXT

    def find_clusters(self, objects: BuiltObjects) -> Iterator[Declaration]:
        clusters = [each for each in objects.of_kind("Cluster") if objects.is_asked_for(each)]
        provisioned = {each.name for each in clusters if _is_provisioned(each)}
        found: dict[tuple[str, Spot], Declaration] = {}
        for cluster in clusters:
            spec = cluster["spec"]
            name, field = cluster.name, spec["kubernetesVersion"]
            if cluster.api_version.startswith("management.cattle.io/"):
                name = spec["displayName"].text or name
                fields = (spec[key]["kubernetesVersion"] for key in ("rke2Config", "k3sConfig"))
                field = next((each for each in fields if each.text), field)
                if name in provisioned:  # Rancher keeps this copy in step by itself
                    continue
            elif not _is_provisioned(cluster):
                continue
            if field.text:
                pin = release_pin(field, "version", objects, [cluster.address])
                distribution = pin.version.packaged if pin.version else None
                derived = objects.derived(cluster)
                name, *more = derived.aliases if derived and derived.aliases else [name]
                found[name, pin.at] = Declaration(self, distribution, name, [cluster], [pin], more)
        yield from unless_shared(list(found.values()))

    def upgrade(self, hop: Hop) -> Iterator[Command]:
        if _has_ranchers_snapshots(hop):
            yield Command("prepare", "# As root on a server. No restore works without this token.")
            yield Command("prepare", datastore.save_token(hop))
            yield Command("prepare", "# Keep a copy of $BACKUP off the node.")
            yield from rancher_commands.snapshot(hop)
            yield from _rolled_out(hop)
            yield from rancher_commands.restore(hop)
            return
        yield from datastore.back_up(hop)
        yield from _rolled_out(hop)
        yield from rancher_commands.set_old_version(hop)
        if rancher_commands.is_imported(hop):
            names = [f"{hop.packaged_name}-{role}-plan" for role in ("master", "worker")]
            yield from plan_commands.stop(hop, _RANCHERS_PLANS, names)
        yield from datastore.restore(hop)

    def reconfigure(self, hop: Hop) -> Iterator[Command]:
        if hop.node_files:
            yield from super().reconfigure(hop)
        if hop.holder_files:
            if _has_ranchers_snapshots(hop):
                yield from rancher_commands.snapshot(hop)
            yield from _rolled_out(hop)
            yield ROLL_OUT_AGAIN


def _has_ranchers_snapshots(hop: Hop) -> bool:
    is_etcd = hop.packaged.datastore(hop.packaged_name) == "etcd"
    return is_etcd and not rancher_commands.is_imported(hop)


def _rolled_out(hop: Hop) -> Iterator[Command]:
    start = f"In Rancher, set the cluster's version to {hop.after.kubernetes}."
    if hop.holder_files:
        files = listed(map(one_line, hop.holder_files), most=3)
        start = f"Roll out {files} to Rancher's cluster: merge the commit, or apply it as usual."
    what = "upgrades the servers, then the agents" if hop.is_upgrade else "updates the nodes"
    outcome = f"Rancher starts at once, and {what}."
    own = hop.holder_files or [each.address.file for each in hop.holders]
    yield RollOut("run", comment(f"{start} {outcome}"), own, outcome)
    if rancher_commands.is_imported(hop):
        yield Command("run", "# It does so only if version management is on for this cluster.")
        yield from plan_commands.watch(hop, _RANCHERS_PLANS)
        return
    yield Command("run", "# To see what Rancher is waiting for:")
    yield Command("run", rancher_commands.watch(hop))


def _is_provisioned(cluster: Subject) -> bool:
    is_ranchers = cluster.api_version.startswith("provisioning.cattle.io/")
    return is_ranchers and bool(cluster["spec"]["kubernetesVersion"].text)
