"""An RKE1 cluster that Terraform's rke provider upgrades, with the RKE that it embeds."""

import shlex
from collections.abc import Iterator
from pathlib import PurePosixPath

from compat.graph import Stop
from compat.terraform import provider_facts
from migrations.rke1.config import ClusterConfig
from planner.distributions.distribution import Distribution
from planner.model.plan import Command
from planner.model.shell import comment, path_argument, stamped
from planner.repository.terraform.commands import TerraformRun
from planner.request.versions import ToVersions
from planner.upgraders.external_etcd import external_etcd_commands, has_external_etcd
from planner.upgraders.rke_binary import RkeBinary, binary_path, download
from planner.upgraders.upgrader import Hop


class RkeProvider(RkeBinary):
    name = "terraform"

    def __init__(self, run: TerraformRun, address: str) -> None:
        self.run, self._address = run, address

    def stops(self, distribution: Distribution) -> set[Stop]:
        return set(filter(self._is_embedded, super().stops(distribution)))

    def named_stops(
        self, distribution: Distribution, start: Stop, target: ToVersions
    ) -> Iterator[Stop]:
        return filter(self._is_embedded, super().named_stops(distribution, start, target))

    def _is_embedded(self, stop: Stop) -> bool:
        is_older = stop.rke and self.run.least_rke and stop.rke < self.run.least_rke
        return stop.rke in provider_facts().embedded_rke.values() and not is_older

    def kubeconfig(self, config: ClusterConfig) -> PurePosixPath | None:
        return None

    def commands(self, hop: Hop) -> Iterator[Command]:
        run, is_new = self.run, hop.before.rke != hop.after.rke
        yield from self._back_up(hop)
        install = "This installs the provider with the step's RKE, and updates the lock file. It "
        install += "also upgrades other providers, as far as their constraints allow."
        for phase in ("run", "rollback"):
            if is_new:
                yield from [Command(phase, comment(install))] * (phase == "run")
                yield Command(phase, run.command("init", "-upgrade"))
            if phase == "rollback" and not has_external_etcd(hop.config):
                restore = (
                    f"Add a restore block to {self._address}, with restore = true and the "
                    "snapshot's name as snapshot_name. Take it out again after the apply."
                )
                yield Command(phase, comment(restore))
            yield from next(run.commands([hop.config.subject.address.file], phase))

    def _back_up(self, hop: Hop) -> Iterator[Command]:
        if has_external_etcd(hop.config) or not hop.after.rke:
            yield from external_etcd_commands(hop.snapshot)
            return
        text = "The provider cannot take a snapshot, so the rke binary does, with the config and "
        text += f"the state that Terraform holds. This needs jq. {self.run.advice()}"
        if hop.before.rke != hop.after.rke or not hop.has_old_binary:
            yield from download(hop.after.rke)
        yield Command("prepare", comment(text))
        yield Command("prepare", stamped(hop.snapshot, lambda name: self._snapshot(hop, name)))
        yield Command("prepare", "# Keep $BACKUP safe. It holds the cluster's keys.")

    def _snapshot(self, hop: Hop, name: str) -> str:
        assert hop.after.rke
        save = f"{binary_path(hop.after.rke)} etcd snapshot-save \\\n"
        save += f'    --config "$BACKUP/cluster.yml" --name {name}'
        if hop.config["ignore_docker_version"].value is True:
            save += " --ignore-docker-version"
        if self.run.directory != ".":  # RKE finds SSH keys from the directory that it runs in
            save = f"(cd {path_argument(self.run.directory)} && {save})"
        own = f"jq -e --arg at {shlex.quote(self._address)} \\\n"
        own += "    '.. | objects | select(.address? == $at) | .values' > \"$BACKUP/values.json\""
        steps = [
            f'BACKUP=~/{name} && mkdir -m 700 "$BACKUP"',
            f"{self.run.command('show', '-json')} | {own}",
            'jq -er .rke_cluster_yaml "$BACKUP/values.json" > "$BACKUP/cluster.yml"',
            'jq -er .rke_state "$BACKUP/values.json" > "$BACKUP/cluster.rkestate"',
            save,
        ]
        return " &&\n  ".join(steps)
