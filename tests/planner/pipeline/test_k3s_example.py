"""examples/k3s-flux, as its owner would plan it."""

import shutil

from tests.support import PROJECT


def test_the_example_is_planned_without_options(repo):
    shutil.copytree(PROJECT / "examples/k3s-flux", repo.root, dirs_exist_ok=True)
    plans = repo.read("infrastructure/upgrade-plans.yaml")
    plan = repo.migrate()

    assert (plan.cluster.distribution, plan.cluster.managed_by) == ("k3s", "system-upgrade")
    assert [step.main_move.to for step in plan.steps if step.main_move] == [
        "v1.31.14+k3s1",
        "v1.32.13+k3s1",
        "v1.17.4",
        "v1.33.13+k3s2",
    ]
    assert "K3S_VERSION: v1.33.13+k3s2 # merging" in repo.read("clusters/home/settings.yaml")
    assert repo.read("infrastructure/upgrade-plans.yaml") == plans
    assert "apiVersion: traefik.io/v1alpha1" in repo.read("apps/routes.yaml")
    assert "http:\n          redirections:" in repo.read("infrastructure/traefik.yaml")
    assert "feature-gates" not in repo.read("nodes/server/config.yaml.d/50-features.yaml")
