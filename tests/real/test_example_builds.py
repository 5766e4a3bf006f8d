"""The K3s example builds with the real kustomize, before its plan and after."""

import shutil
import subprocess

import upgrade_plan
from tests.support import PLAN, PROJECT


def built():
    directories = ("clusters/home", "infrastructure", "apps")
    return "".join(
        subprocess.check_output(["kustomize", "build", e], text=True) for e in directories
    )


def test_the_example_builds_after_all_steps(repo):
    shutil.copytree(PROJECT / "examples/k3s-flux", repo.root, dirs_exist_ok=True)
    before, plan = built(), repo.plan(out=PLAN)
    upgrade_plan.apply(PLAN, all_steps=True)

    assert f"K3S_VERSION: {plan.current['kubernetes']}" in before
    assert f"K3S_VERSION: {plan.target['kubernetes']}" in built()
