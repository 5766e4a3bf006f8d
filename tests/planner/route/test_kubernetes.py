import random
from itertools import pairwise

import pytest

from compat.versions import version
from tests.support import V, docker_info, found, only, stops


def hazard(repo, affects, when="[]"):
    repo.write(
        "../team/hazards/ours.yaml",
        f"""
        id: ours
        title: It broke here
        severity: warning
        affects: {affects}
        when: {when}
        symptom: it breaks
        remedy: Skip it.
        confidence: reporter-said
        sources: [https://example.com/incident]
        """,
    )
    return {"catalogs": ["../team"]}


def test_the_default_target_is_the_last_free_version_with_few_binaries(repo):
    repo.cluster(17)
    plan = repo.plan(start={"rke": "v1.2.23"})
    assert plan.reached
    assert stops(plan)[-1] == ("v1.8.5", "v1.32.6-rancher1-1")
    assert len(plan.steps) == 15
    assert sum(step.move_of("rke") is not None for step in plan.steps) == 4


def test_random_trips_take_one_listed_minor_a_step(repo, catalog):
    rng = random.Random(1)
    releases = [release for release in catalog.releases.values() if release.basis == "tag"]
    for release in rng.sample(releases, 12):
        start = rng.choice(release.lists)
        end = rng.randint(start.core.minor + 1, 32)
        plan = repo.plan(f"1.{end}", {"rke": release.version.text, "kubernetes": start.text})
        path = [(release.version, start), *((version(r), version(k)) for r, k in stops(plan))]
        assert path[-1][1].core.minor == end
        for (old_rke, old), (rke, new) in pairwise(path):
            assert new.line == old.next_line
            assert rke >= old_rke
            assert new in catalog.releases[rke].offers


@pytest.mark.parametrize("target", ["1.23", "1.25"], ids=["at the end", "on the way"])
def test_a_hazard_on_the_newest_release_of_a_line_gives_the_one_before(repo, target):
    repo.cluster(22)
    assert stops(repo.plan(target))[0][1] == "v1.23.16-rancher2-3"
    plan = repo.plan(target, **hazard(repo, '{kubernetes: "1.23.16-rancher2-3"}'))
    assert stops(plan)[0] == ("v1.3.20", "v1.23.16-rancher2-2")
    assert not found(plan, "ours")


def test_a_hazard_whose_condition_fails_changes_nothing(repo):
    repo.cluster(22)
    ours = hazard(repo, f"{{kubernetes: {V[23]}}}", "[{setting: network.plugin, one_of: [calico]}]")
    assert stops(repo.plan("1.23", **ours))[0][1] == V[23]


def test_a_condition_sees_rkes_defaults(repo):
    repo.cluster(23)
    when = '[{setting: enable_cri_dockerd, one_of: ["true"]}]'
    ours = hazard(repo, f"{{kubernetes: {V[24]}}}", when)
    assert stops(repo.plan("1.24", **ours))[0][1] == "v1.24.16-rancher1-1"


def test_a_pinned_version_is_honoured_with_its_hazard_and_the_nearest_safe_release(repo):
    repo.cluster(21)
    plan = repo.plan("v1.22.6-rancher1-1")
    assert stops(plan) == [("v1.3.24", "v1.22.6-rancher1-1")]  # v1.3.7 lacks the start
    assert "v1.22.9-rancher1-1" in only(plan, "etcd-3.5-inconsistency").remedy


def test_a_hazard_of_a_transition_rules_out_only_that_transition(repo):
    repo.cluster(22)
    assert stops(repo.plan("v1.23.16-rancher2-2")) == [("v1.3.20", "v1.23.16-rancher2-2")]
    repo.cluster("v1.23.16-rancher2-1")
    assert stops(repo.plan("v1.23.16-rancher2-2")) == [("v1.4.5", "v1.23.16-rancher2-2")]


def test_a_condition_on_the_hosts_is_a_question_until_they_answer_it(repo):
    repo.cluster(23)
    assert "docker info" in only(repo.plan("1.24"), "cgroup-v2-pod-restarts").remedy
    repo.write("facts/a.txt", docker_info("a", cgroup=1))
    assert not found(repo.plan("1.24"), "cgroup-v2-pod-restarts")
    repo.write("facts/b.txt", docker_info("b", cgroup=2))
    finding = only(repo.plan("1.24"), "cgroup-v2-pod-restarts")
    assert (finding.file, finding.line) == ("facts/b.txt", 7)


def test_the_binary_is_one_that_takes_the_hosts_docker(repo):
    repo.cluster(23)
    start = {"rke": "v1.3.24", "docker": "24.0.7"}
    assert stops(repo.plan("1.24", start)) == [("v1.4.22", V[24])]
    blocker = only(repo.plan({"kubernetes": "1.24", "rke": "v1.3.24"}, start), "docker-version")
    assert "24.0.7" in blocker.message


def test_the_binary_is_one_that_reads_every_key_in_use(repo):
    repo.cluster(23)
    assert stops(repo.plan("1.24", {"rke": "v1.3.24"})) == [("v1.3.24", V[24])]
    repo.cluster(23, "services: {kube-api: {pod_security_configuration: restricted}}\n")
    assert stops(repo.plan("1.24", {"rke": "v1.3.24"})) == [("v1.4.22", V[24])]


def test_a_confirmed_pairing_beats_a_newer_inferred_one(repo):
    repo.cluster("v1.30.7-rancher1-1")
    assert stops(repo.plan("1.31")) == [("v1.7.1", "v1.31.3-rancher1-1")]


def test_the_new_binary_knows_the_version_that_it_starts_from(repo):
    repo.cluster("v1.30.14-rancher1-1")
    plan = repo.plan("1.31")
    assert stops(plan) == [("v1.8.5", "v1.31.10-rancher1-1")]
    assert plan.steps[0].support["kubernetes"] == "unknown"
    assert "--list-version --all" in only(plan, "inferred-pairing").remedy
    assert any("--list-version --all" in command.run for command in plan.steps[0].commands)


def test_paid_releases_need_asking_for(repo):
    repo.cluster("v1.32.6-rancher1-1")
    assert not repo.plan().steps
    assert stops(repo.plan(subscription=True)) == [("v1.8.7", "v1.32.8-rancher1-1")]


def test_naming_only_the_binary_moves_kubernetes_as_far_as_it_needs(repo):
    repo.cluster(22)
    assert stops(repo.plan({"rke": "v1.5.15"}, {"rke": "v1.3.24"}))[-1] == ("v1.5.15", V[25])


def test_weave_ends_the_route_at_1_29(repo):
    repo.cluster(28, "network: {plugin: weave}\n")
    for target, reached, severity in ((None, True, "warning"), ("1.31", False, "blocker")):
        plan = repo.plan(target)
        assert (plan.reached, plan.target["kubernetes"]) == (reached, V[29])
        assert only(plan, "weave-removed").severity == severity
    assert not found(repo.plan("1.29"), "weave-removed")


@pytest.mark.parametrize(
    ("start", "target", "ends", "says"),
    [
        ({}, "1.34", "v1.32.6", "RKE1 supports no Kubernetes version after 1.32"),
        ({}, "1.22", "v1.24.17", "downgrade"),
        ({}, "v1.32.8-rancher1-1", "v1.32.6", "subscription"),
        ({}, {"rke": "v1.3.24", "kubernetes": "1.26"}, "v1.24.17", "listed by RKE v1.4.4"),
        ({}, {"rke": "v1.8.14"}, "v1.24.17", "does not say which"),
        ({"rke": "v1.7.1"}, "1.25", "v1.24.17", "on the later v1.7.1"),
        ({"kubernetes": "v1.9.7-rancher2-2"}, None, "v1.9.7", "known to list 1.10"),
    ],
)
def test_an_unreachable_target_gives_the_route_so_far_and_why(repo, start, target, ends, says):
    plan = repo.plan(target, {"kubernetes": V[24]} | start)
    assert not plan.reached
    assert plan.target["kubernetes"].startswith(ends)
    assert says in only(plan, "unreachable-target").message


def test_plain_kubernetes_goes_through_every_minor(repo):
    plan = repo.plan(start="v1.33.4")
    assert stops(plan) == [(None, "1.34"), (None, "1.35"), (None, "1.36"), (None, "1.37")]
    assert not plan.findings


def test_a_step_shows_the_add_ons_that_this_cluster_runs(repo):
    repo.cluster("v1.13.12-rancher1-1", "network: {plugin: flannel}\ningress: {provider: none}\n")
    (step,) = repo.plan("1.14").steps
    moves = {move.component: (move.from_, move.to) for move in step.moves}
    assert moves["kube-dns"][1] is None
    assert moves["coredns"] == (None, "v1.3.1")
    assert not {"calico", "ingress-nginx"} & step.state.keys()
    assert "rancher/coredns-coredns:1.3.1" in step.artifacts
    assert {command.phase for command in step.commands} == {"prepare", "run", "verify", "rollback"}


def test_a_rollback_uses_the_binary_of_the_step_before(repo):
    repo.cluster(23)
    first, second = repo.plan("1.25", {"rke": "v1.3.20"}).steps
    assert first.commands[-1].run.startswith("rke etcd snapshot-restore")
    assert second.commands[-1].run.startswith(f"~/.rke/rke-{first.state['rke']} etcd")


def test_an_add_on_that_goes_back_is_reported(repo):
    repo.cluster(20)
    messages = [f.message for f in found(repo.plan("v1.21.5-rancher1-1"), "addon-downgrade")]
    assert "This step downgrades ingress-nginx from v1.2.1 to v0.48.1." in messages


def test_a_docker_that_nothing_takes_does_not_steer_to_binaries_with_unknown_lists(repo):
    repo.cluster(27)
    assert stops(repo.plan(start={"docker": "28.1.1"})) == stops(repo.plan())
