"""An RKE2 or K3s cluster that a playbook installs and upgrades."""

import re
from collections.abc import Iterator, Sequence

from compat.records import replace
from migrations.derived.traced import INVENTORY
from migrations.packaged.release_pin import ReleasePin
from migrations.subjects import Address, Field
from migrations.wording import listed
from planner.model.plan import Command
from planner.model.shell import comment, one_line
from planner.repository.ansible.commands import ClusterPlaybook
from planner.repository.built import BuiltObjects
from planner.upgraders import datastore
from planner.upgraders.install_script import InstallScript
from planner.upgraders.release_pins import release_pin, unless_shared
from planner.upgraders.upgrader import Declaration, DeclaredNode, Hop

_NAMED_HOME = re.compile(r"(?:^|/)(?:clusters|environments|envs|overlays)/([^/]+)(?=/)")


class Playbook(InstallScript):
    name = "ansible"
    managed_by = "ansible"
    kinds = (INVENTORY,)

    def __init__(self, playbook: ClusterPlaybook) -> None:
        self._playbook = playbook

    def upgrade(self, hop: Hop) -> Iterator[Command]:
        plain = replace(hop, node_files=())  # the playbook brings the config to the nodes
        yield from datastore.back_up(plain)
        yield Command("run", f"# The playbook installs {hop.after.kubernetes} on the nodes.")
        yield from self._playbook.commands(changes_config=bool(hop.node_files))
        if hop.node_files:
            files = listed(map(one_line, hop.node_files))
            text = f"This step changed the nodes' settings in {files}. On the nodes, put the old "
            text += "config and service flags back by hand before you start them again."
            yield Command("rollback", comment(text))
        yield from datastore.restore(plain)

    def reconfigure(self, hop: Hop) -> Iterator[Command]:
        for phase in ("run", "rollback"):
            yield from self._playbook.commands(changes_config=True, phase=phase)


def inventories(objects: BuiltObjects, playbooks: dict[str, ClusterPlaybook]) -> list[Declaration]:
    found = []
    for each in filter(objects.is_asked_for, objects.of_kind(INVENTORY)):
        derived = objects.derived(each)
        assert derived
        upgrader, at = Playbook(playbooks[derived.name]), each.address
        pins = [_pin(version, objects) for version in each["versions"].items()]
        nodes = [
            DeclaredNode([Address(at.file, at.document + n) for n in numbers], role)
            for role, *numbers in each["nodes"].value
        ]
        name, distribution = derived.aliases[0], each["distribution"].value
        found.append(
            Declaration(upgrader, distribution, name, [each], pins, derived.aliases, nodes)
        )
    return unless_shared(found)


def _pin(version: Field, objects: BuiltObjects) -> ReleasePin:
    pin = release_pin(version, "version", objects, ())
    return replace(pin, source=str(pin.at.path[-1]))


def beside_plans(declared: Sequence[Declaration]) -> list[Declaration]:
    """A playbook that installs the release which the only Plans name is for the Plans' cluster."""
    plans = [each for each in declared if each.holders[0].kind == "Plan"]
    alike = _may_be_for(plans[0], declared) if len(plans) == 1 else []
    if len(alike) != 1 or not _installs_same(alike[0], plans[0]):
        return list(declared)
    pins = [*plans[0].pins, *(replace(each, decides=False) for each in alike[0].pins)]
    both = replace(plans[0], pins=pins, nodes=alike[0].nodes)
    return [both if each is plans[0] else each for each in declared if each is not alike[0]]


def _may_be_for(plans: Declaration, declared: Sequence[Declaration]) -> list[Declaration]:
    """Names decide. Another cluster may have the same release, so that tells nothing."""
    own = [e for e in declared if isinstance(e.upgrader, Playbook)]
    own = [each for each in own if each.distribution == plans.distribution]
    files = {e.address.file for e in plans.holders} | {e.at.address.file for e in plans.pins}
    homes = {name for file in files for name in _NAMED_HOME.findall(file)}
    directories = homes or {name for file in files for name in file.split("/")[:-1]}
    if named := [each for each in own if each.name in directories]:
        return named
    # An inventory whose path tells no name has that path as its only alias.
    return [] if homes and any(len(each.aliases) > 1 for each in own) else own


def _installs_same(inventory: Declaration, plans: Declaration) -> bool:
    wanted = [pin.version for pin in plans.pins if pin.decides]
    return all(e.version and at and e.version.within(at) for e in inventory.pins for at in wanted)
