"""The runs of ansible-playbook that bring a step into effect."""

import re
from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct

from compat.ansible_roles import AnsibleRole
from migrations.wording import listed
from planner.model.plan import Command, Phase
from planner.model.shell import comment, one_line, path_argument, required

_NOT_AN_UPGRADE = re.compile(r"reset|nuke|uninstall|destroy|remove|evict|rebuild|clean|reboot")


class ClusterPlaybook(Struct, frozen=True):
    role: AnsibleRole
    inventory: str | None
    playbooks: Sequence[str]
    """The user's own that use the role."""
    takes_own: bool
    """Whether the playbooks that come with the role would see all the cluster's variables."""

    def commands(self, *, changes_config: bool, phase: Phase = "run") -> Iterator[Command]:
        """k3s-ansible's upgrade playbook does not write the agents' config."""
        own = [e for e in self.playbooks if not _NOT_AN_UPGRADE.search(e.rpartition("/")[2])]
        upgrades = [each for each in own if "upgrade" in each]
        choices = [e for e in own if e not in upgrades] if changes_config else upgrades or own
        playbook = path_argument(choices[0]) if len(choices) == 1 else None
        is_upgrade = not changes_config and bool(upgrades)
        if self.takes_own and self.role.playbooks and not playbook:
            playbook = self.role.playbooks["configure" if changes_config else "upgrade"]
            is_upgrade = not changes_config
        inventory = path_argument(self.inventory) if self.inventory else None
        words = [
            "ansible-playbook",
            playbook or required("PLAYBOOK", "the playbook that installs the nodes"),
            f"-i {inventory or required('INVENTORY', 'the inventory of this cluster')}",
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
