"""A plan for an RKE2 or K3s cluster is followed as one for RKE1 is."""

import pytest

from tests.packaged import K3S, both_plans, channel, provisioned
from tests.planner.apply.support import refusal, swap, take
from tests.support import PLAN, found
from upgrade_plan import apply, done, refresh, undo

VARIABLE = """\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: upgrades, namespace: flux-system}
spec:
  path: ./upgrades
  sourceRef: {kind: GitRepository, name: flux-system}
  postBuild: {substitute: {RELEASE: %s}}
"""
NODE = """\
apiVersion: v1
kind: Node
metadata: {name: a}
status: {nodeInfo: {kubeletVersion: %s, containerRuntimeVersion: "containerd://1.7.20"}}
"""


def by_digest(repo, release):
    image = f"rancher/k3s-upgrade:{release.replace('+', '-')}@sha256:abc"
    repo.write("upgrades/plans.yaml", both_plans(f"version: {release}", image))


def by_variable(repo, release):
    number, _, build = release.partition("+")
    repo.write("upgrades/plans.yaml", both_plans(f'version: "${{RELEASE}}+{build}"'))
    repo.write("sync.yaml", VARIABLE % number)


def blockers(plan, step):
    return [each.id for each in plan.blockers_at(step)]


@pytest.mark.parametrize(
    "text",
    [
        both_plans("version: v1.32.13+k3s1"),
        both_plans(channel("v1.32")),
        provisioned(release="v1.32.13+rke2r1"),
    ],
)
def test_refresh_keeps_an_applied_step(repo, text):
    repo.write("cluster.yaml", text)
    plan = repo.plan("1.34", out=PLAN)
    apply(PLAN)
    undo(PLAN)
    assert repo.read("cluster.yaml") == text

    for _ in plan.steps:
        apply(PLAN)
        again = refresh(PLAN)
        assert [each.id for each in again.steps] == [each.id for each in plan.steps]
        assert not found(again, "version-disagreement")
        done(PLAN)


@pytest.mark.parametrize("refreshes", [False, True])
@pytest.mark.parametrize("write", [by_digest, by_variable])
def test_a_version_that_is_set_by_hand_is_followed_to_the_end(repo, write, refreshes):
    write(repo, "v1.32.13+k3s1")
    plan = repo.plan("1.34", via={"kubernetes": "v1.33.13+k3s2"}, out=PLAN)
    assert [bool(step.patches) for step in plan.steps] == [False, False]

    for number in range(2):
        assert "cannot be patched" in refusal(apply, PLAN)
        write(repo, plan.steps[number].state["kubernetes"])
        plan = refresh(PLAN) if refreshes else plan
        assert not found(plan, "version-disagreement")
        apply(PLAN, resolved=blockers(plan, plan.steps[number]))
        plan = refresh(PLAN) if refreshes else plan
        done(PLAN)

    assert "Every step is done" in repo.run("status", PLAN).stdout


def test_every_field_that_has_to_be_set_by_hand_is_named(repo):
    by_digest(repo, K3S)
    plan, lines = repo.plan("1.31"), repo.read("upgrades/plans.yaml").splitlines()

    named = {each.line for each in plan.blockers_at(plan.steps[0])}
    assert named == {number for number, line in enumerate(lines, 1) if "v1.30.4" in line}


def test_a_version_that_is_set_past_its_step_stops_it(repo):
    by_digest(repo, K3S)
    plan = repo.plan("1.32", out=PLAN)
    by_digest(repo, plan.target["kubernetes"])

    said = refusal(apply, PLAN, resolved=blockers(plan, plan.steps[0]))
    assert f"but the plan has it at {K3S}" in said


def test_a_step_is_not_done_until_its_version_is_set_by_hand(repo):
    by_digest(repo, K3S)
    plan = repo.plan("1.32", out=PLAN)
    apply(PLAN, resolved=blockers(plan, plan.steps[0]))

    assert not found(refresh(PLAN), "version-disagreement")
    assert "but step 1 takes it to" in refusal(done, PLAN)


def test_a_version_set_by_hand_disagrees_once_its_step_goes_elsewhere(repo):
    by_digest(repo, K3S)
    end = repo.plan("1.31", out=PLAN).target["kubernetes"]
    by_digest(repo, end)

    assert found(refresh(PLAN, avoid={"kubernetes": [end]}), "version-disagreement")


def test_a_disagreement_from_the_start_outlasts_a_refresh(repo):
    repo.write("plans.yaml", both_plans("version: v1.31.14+k3s1"))
    repo.plan("v1.31.14+k3s1", K3S, out=PLAN)

    assert found(refresh(PLAN), "version-disagreement")
    assert "has not happened" in refusal(apply, PLAN)


def test_an_applied_step_that_needs_more_is_still_refused(repo):
    repo.write("plans.yaml", both_plans())
    repo.plan("1.31", out=PLAN)
    apply(PLAN)
    swap("plans.yaml", "rancher/k3s-upgrade\n", "rancher/k3s-upgrade@sha256:abc\n")

    assert "now needs more changes" in refusal(refresh, PLAN)


def test_plans_that_disagree_alike_get_the_same_blocker(repo):
    repo.write("plans.yaml", both_plans("version: v1.32.13+k3s1"))
    repo.write("nodes.yaml", NODE % K3S)

    servers, agents = found(repo.plan("1.31"), "version-disagreement")

    assert servers.message.replace("servers", "agents") == agents.message
    assert servers.remedy == agents.remedy


def test_refresh_says_what_changed_when_that_is_only_a_finding(repo):
    repo.write("plans.yaml", both_plans())
    repo.write("nodes.yaml", NODE % K3S)
    repo.plan("1.32", out=PLAN)
    take(PLAN)

    assert "What changed\n  - Newly found: 1 warning." in repo.run("refresh", PLAN).stdout
