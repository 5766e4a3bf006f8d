"""What every upgrader has to keep to."""

import subprocess
from typing import get_args

import pytest

from compat.graph import UpgraderName
from migrations.rke1.config import ClusterConfig
from planner.distributions.distribution import Distribution
from planner.distributions.packaged import Rke2
from planner.distributions.rke1 import Rke1
from planner.upgraders.install_script import InstallScript
from planner.upgraders.rancher import Rancher
from planner.upgraders.rke_binary import RkeBinary
from planner.upgraders.upgrader import Hop, Upgrader

ALL = {Upgrader: Distribution, RkeBinary: Rke1, Rancher: Rke1, InstallScript: Rke2}


def test_each_name_that_rules_can_ask_for_has_its_module():
    assert sorted(each.name for each in ALL) == sorted(get_args(UpgraderName))


@pytest.mark.parametrize("kind", ALL, ids=lambda each: each.name)
def test_a_hop_has_a_backup_an_upgrade_and_a_way_back_in_valid_shell(kind, catalog):
    stops = sorted(kind().stops(ALL[kind](catalog)))
    after = stops[-1]
    before = max(each for each in stops if each.kubernetes.line < after.kubernetes.line)

    commands = list(kind().commands(Hop(ClusterConfig(catalog), before, after)))

    assert {bool(each.rke) for each in stops} == {kind.has_binary}
    assert {each.phase for each in commands} == {"prepare", "run", "rollback"}
    script = "\n".join(each.run for each in commands)
    assert after.kubernetes.text in script
    subprocess.run(["bash", "-n"], input=script, text=True, check=True)
