"""What every upgrader has to keep to."""

import subprocess
from typing import get_args

import pytest

from compat.ansible_roles import ansible_roles
from compat.graph import UpgraderName
from migrations.rke1.config import ClusterConfig
from migrations.subjects import Address, Subject
from planner.distributions.distribution import Distribution
from planner.distributions.packaged import K3s, Rke2
from planner.distributions.rke1 import Rke1
from planner.repository.ansible.commands import ClusterPlaybook
from planner.repository.terraform.commands import TerraformRun
from planner.upgraders.ansible import Playbook
from planner.upgraders.install_script import InstallScript
from planner.upgraders.provisioning import Provisioning
from planner.upgraders.rancher import Rancher
from planner.upgraders.rke_binary import RkeBinary
from planner.upgraders.rke_provider import RkeProvider
from planner.upgraders.system_upgrade import SystemUpgrade
from planner.upgraders.upgrader import Hop, Upgrader

PLAYBOOK = Playbook(
    ClusterPlaybook(ansible_roles()[0], "it's.ini", ["a b.yml"], ["a b.yml"], takes_own=False)
)
PACKAGED = (InstallScript(), SystemUpgrade(), Provisioning(), PLAYBOOK)
ALL = [
    (Upgrader(), Distribution),
    (RkeBinary(), Rke1),
    (Rancher(), Rke1),
    (RkeProvider(TerraformRun("a b", "it's.tfvars", None, ()), 'rke_cluster.a["b"]'), Rke1),
    *((kind, on) for kind in PACKAGED for on in (Rke2, K3s)),
]


def test_each_name_that_rules_can_ask_for_has_its_module():
    assert {each.name for each, _ in ALL} == set(get_args(UpgraderName))


@pytest.mark.parametrize(("kind", "on"), ALL, ids=lambda each: each.name)
def test_a_hop_has_a_backup_an_upgrade_and_a_way_back_in_valid_shell(kind, on, catalog):
    stops = sorted(kind.stops(on(catalog)))
    after = stops[-1]
    before = max(each for each in stops if each.kubernetes.line < after.kubernetes.line)

    holders = [Subject(Address("a.yaml", 0), each, {"kind": each}) for each in kind.kinds]
    hop = Hop(ClusterConfig(catalog), before, after, distribution=on.name, holders=holders)

    commands = list(kind.commands(hop))

    assert {bool(each.rke) for each in stops} == {kind.has_binary}
    assert {each.phase for each in commands} == {"prepare", "run", "rollback"}
    script = "\n".join(each.run for each in commands)
    assert after.kubernetes.text in script
    subprocess.run(["bash", "-n"], input=script, text=True, check=True)
