"""One cluster's plan neither trusts nor patches the files of another in the same tree."""

import pytest

from tests.packaged import K3S, both_plans, chart_config, provisioned

GATE = "kube-apiserver-arg: [feature-gates=ValidatingAdmissionPolicy=true]\n"
REDIRECT = chart_config("ports:\n  web:\n    redirectTo:\n      port: websecure")


def patched(plan):
    return {patch.file for step in plan.steps for patch in step.patches}


def others(plan):
    return {each.file for each in plan.unassessed if each.code == "other-cluster"}


@pytest.mark.parametrize("top", ["clusters/", ""])
def test_only_the_config_beside_the_plans_counts(repo, top):
    repo.write(f"{top}prod/plans.yaml", both_plans())
    repo.write(f"{top}prod/k3s/config.yaml", GATE)
    repo.write(f"{top}lab/k3s/config.yaml", f"{GATE}disable: [traefik]\n")

    plan = repo.plan("1.32", None)

    assert "traefik" in plan.target
    assert patched(plan) == {f"{top}prod/plans.yaml", f"{top}prod/k3s/config.yaml"}
    assert f"{top}lab/k3s/config.yaml" in others(plan)


def test_the_configs_of_one_clusters_nodes_all_count(repo):
    repo.write("apps/upgrades/plans.yaml", both_plans())
    for node in ("one", "two"):
        repo.write(f"k3s/{node}/config.yaml", GATE)

    plan = repo.plan("1.32", None)

    assert {"k3s/one/config.yaml", "k3s/two/config.yaml"} < patched(plan)
    assert not others(plan)


def test_of_two_clusters_configs_none_is_used_until_one_is_named(repo):
    prod, lab = (f"clusters/{name}/k3s/config.yaml" for name in ("prod", "lab"))
    for file in (prod, lab):
        repo.write(file, GATE)

    undecided = repo.plan("1.32", K3S)

    assert (patched(undecided), others(undecided)) == (set(), {prod, lab})
    assert patched(repo.plan("1.32", K3S, cluster=lab)) == {lab}


def test_a_named_config_does_not_get_another_clusters_plans(repo):
    repo.write("clusters/prod/plans.yaml", both_plans())
    repo.write("clusters/lab/k3s/config.yaml", GATE)

    plan = repo.plan("1.32", K3S, cluster="clusters/lab/k3s/config.yaml")

    assert patched(plan) == {"clusters/lab/k3s/config.yaml"}


@pytest.mark.parametrize(("home", "is_checked"), [("clusters/prod", False), ("prod", True)])
def test_the_values_beside_another_clusters_plans_are_not_patched(repo, home, is_checked):
    repo.write("edge.yaml", provisioned("edge", K3S))
    repo.write(f"{home}/plans.yaml", both_plans())
    repo.write(f"{home}/traefik.yaml", REDIRECT)

    plan = repo.plan("1.32", None, cluster="edge")

    assert patched(plan) == {"edge.yaml"}
    assert any(each.rule == "chart-value" for each in plan.findings) is is_checked
    assert (home in others(plan)) is not is_checked
    assert not [each for each in plan.unassessed if each.code == "leftover-version"]
