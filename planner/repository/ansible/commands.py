"""The runs of ansible-playbook that bring a step into effect."""

import shlex
from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct

from compat.ansible_roles import AnsibleRole
from migrations.wording import listed
from planner.model.plan import Command, Phase
from planner.model.shell import comment, one_line, path_argument, required


class ClusterPlaybook(Struct, frozen=True):
    role: AnsibleRole
    inventories: Sequence[str]
    playbooks: Sequence[str]
    """The user's own that install with the role, and do nothing else to the cluster."""
    upgrades: Sequence[str]
    """Those of them that only change the version."""
    takes_own: bool
    """Whether the playbooks that come with the role would see all the cluster's variables."""
    limit: str | None = None
    """The hosts of this cluster, where the inventory has others too."""

    def commands(self, *, changes_config: bool, phase: Phase = "run") -> Iterator[Command]:
        """k3s-ansible's upgrade playbook does not write the agents' config."""
        own, upgrades = self.playbooks, self.upgrades
        choices = [e for e in own if e not in upgrades] if changes_config else upgrades or own
        playbook = path_argument(choices[0]) if len(choices) == 1 else None
        is_upgrade = not changes_config and bool(upgrades)
        if self.takes_own and self.role.playbooks and not playbook:
            playbook = self.role.playbooks["configure" if changes_config else "upgrade"]
            is_upgrade = not changes_config
        inventories = list(map(path_argument, self.inventories))
        inventories = inventories or [required("INVENTORY", "the inventory of this cluster")]
        words = [
            "ansible-playbook",
            playbook or required("PLAYBOOK", "the playbook that installs the nodes"),
            *(f"-i {each}" for each in inventories),
            *([f"--limit {shlex.quote(one_line(self.limit))}"] if self.limit else []),
            *(["--forks=1"] if self.role.playbooks and not is_upgrade else []),
        ]
        advice = "Add the options that you always use, such as the one for the vault's password."
        if not (self.role.playbooks and self.takes_own):
            advice += " Check first that it restarts the servers one at a time, before the agents."
        yield Command(phase, comment(advice))
        yield Command(phase, " ".join(words))


class HelmTasks(Struct, frozen=True):
    files: Collection[str]

    def applies(self, file: str) -> bool:
        return file in self.files

    def replaces(self, file: str) -> bool:
        return False

    def commands(self, files: Sequence[str], phase: Phase) -> Iterator[list[Command]]:
        if files:
            names = listed(map(one_line, files), most=3)
            yield [
                Command(phase, comment(f"Run ansible-playbook as usual, for the tasks in {names}."))
            ]
