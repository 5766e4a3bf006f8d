"""An RKE1 cluster that Rancher manages, and upgrades with the RKE inside it."""

from collections.abc import Iterator

from migrations.rke1.config import RANCHER_KEY
from migrations.wording import listed
from planner.distributions.distribution import Given
from planner.model.findings import Location, unassessed
from planner.model.plan import Command, Unassessed
from planner.model.shell import RollOut, one_line
from planner.repository.source_file import Source
from planner.upgraders.external_etcd import external_etcd_commands, has_external_etcd
from planner.upgraders.upgrader import Hop, Upgrader


class Rancher(Upgrader):
    name = "rancher"
    managed_by = "rancher"
    follows_rancher = True

    def commands(self, hop: Hop) -> Iterator[Command]:
        config, after, snapshot = hop.config, hop.after, hop.snapshot
        file = one_line(config.subject.address.file)
        change = f"edit the cluster as YAML and save what {file} now says"
        change = change if file else f"edit the cluster and choose {after.kubernetes}"
        yield Command(
            "prepare", f"# Check that Rancher offers {after.kubernetes} for this cluster."
        )
        if has_external_etcd(config):
            yield from external_etcd_commands(snapshot)
            yield Command("rollback", "# Then, in Rancher, put the cluster's old config back.")
        else:
            yield Command("prepare", "# In Rancher, take an etcd snapshot of the cluster.")
            yield Command(
                "rollback", "# In Rancher, restore the snapshot with its version and config."
            )
        own = [config.subject.address.file] if file else []
        yield RollOut("run", f"# In Rancher, {change}.", own)

    def unassessed(self, given: Given) -> Iterator[Unassessed]:
        config = given.config_file
        if "rancher" not in given.today:
            yield unassessed(
                "missing-input",
                "Rancher manages this cluster, and Rancher's version is not known. The "
                "plan may use Kubernetes releases that it does not offer, and does not upgrade "
                "it.",
                "Pass Rancher's version: --from rancher=VERSION.",
                Location(config.file if config else None),
            )
        yield from _rancher_settings(config) if config and not config.derived else ()


def _rancher_settings(config: Source) -> Iterator[Unassessed]:
    known = (RANCHER_KEY, "name", "enable_cluster_monitoring", "enable_network_policy")
    if others := [k for k, value in config.values[0].items() if value and k not in known]:
        yield unassessed(
            "not-in-catalog",
            f"These Rancher settings were not checked: {listed(others)}.",
            "Read the notes of each Rancher release on the way.",
            Location(config.file),
        )
