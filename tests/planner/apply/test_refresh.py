"""What runs outranks what the plan has recorded."""

from pathlib import Path

import pytest

from tests.planner.apply.support import CRON, cert_manager, moves, refusal, status, swap, take
from tests.support import PLAN, V, found, only, rkestate
from upgrade_plan import apply, done, exit, refresh, undo

RKE = {"rke": "v1.3.24"}


@pytest.fixture
def planned(repo):
    repo.cluster(23)
    return repo.plan("1.28", RKE, out=PLAN)


@pytest.mark.parametrize("finished", [0, 1])
def test_an_upgrade_by_hand_is_never_taken_back(repo, planned, finished):
    take(PLAN, finished)
    repo.cluster(26)
    assert V[26] in refusal(apply, PLAN)
    plan = refresh(PLAN)
    assert moves(plan, "kubernetes")[finished:] == [V[27], V[28]]
    assert "1.25, which is not supported" in only(plan, "skipped-minor").message
    apply(PLAN)
    assert V[27] in repo.read()


def test_a_version_that_was_stated_at_first_does_not_outlive_the_files(repo):
    repo.cluster(23)
    repo.plan("1.28", V[23], out=PLAN)
    repo.cluster(26)
    assert moves(refresh(PLAN), "kubernetes") == [V[27], V[28]]


def test_it_prints_what_changed_and_not_the_plan(repo, planned):
    take(PLAN)
    repo.cluster(25)
    said = " ".join(repo.run("refresh", PLAN).stdout.split())
    assert f"cluster.yml:3 says Kubernetes {V[25]}, but the plan expected {V[24]}." in said
    assert f"No longer in the plan: Kubernetes {V[25]}" in said
    assert "skipped" not in said
    assert V[27] not in said
    assert "Nothing changed" in repo.run("refresh", PLAN).stdout
    assert [each["now"] for each in status(repo, PLAN)["outside"]] == [V[25], None]


def test_it_asks_where_the_files_contradict_each_other(repo, planned):
    take(PLAN)
    repo.write("cluster.rkestate", rkestate(V[24]))
    repo.cluster(26)
    assert "Say which version runs" in refusal(refresh, PLAN)
    assert moves(refresh(PLAN, from_={"kubernetes": "1.24"}), "kubernetes")[1] == V[25]
    apply(PLAN)
    assert V[25] in repo.read()


def test_a_rollback_that_is_stated_reopens_only_the_steps_that_it_took_back(repo, planned):
    take(PLAN, 3)
    repo.cluster(24)
    assert "If the cluster was rolled back" in refusal(refresh, PLAN)
    refresh(PLAN, from_={"kubernetes": V[24]})
    assert [each["mark"] for each in status(repo, PLAN)["steps"]] == ["done", *[None] * 4]
    apply(PLAN)
    assert V[25] in repo.read()


def test_a_stated_version_counts_without_any_file(repo):
    repo.write("a.yaml", "apiVersion: v1\nkind: Service\nmetadata: {name: a}\n")
    repo.plan("1.30", "1.25", out=PLAN)
    take(PLAN)
    assert moves(refresh(PLAN, from_={"kubernetes": "1.28"}), "kubernetes") == [
        "1.26",
        "1.29",
        "1.30",
    ]
    assert moves(refresh(PLAN), "kubernetes") == ["1.26", "1.29", "1.30"]
    assert "outside the plan" in refusal(undo, PLAN)


def test_a_version_that_does_not_exist_is_refused(repo, planned):
    take(PLAN)
    assert "no such version" in refusal(refresh, PLAN, from_={"kubernetes": "1.24.99"})


def test_a_pin_that_renovate_moved_is_taken_over_while_a_step_is_applied(repo):
    repo.cluster(23)
    repo.write("certs.yaml", cert_manager("v1.12.3"))
    repo.plan("1.25", RKE, out=PLAN)
    apply(PLAN)
    swap("certs.yaml", "v1.12.3", "v1.12.4")
    assert "cert-manager 1.12.4" in repo.run("done", PLAN).stdout
    assert "certs.yaml" in refusal(apply, PLAN)
    assert refresh(PLAN).steps[-1].state["cert-manager"] == "v1.12.4"
    undo(PLAN)
    assert "v1.12.4" in repo.read("certs.yaml")
    assert "was planned for cert-manager 1.12.3" in refusal(apply, PLAN)
    assert [step.state["cert-manager"] for step in refresh(PLAN).steps] == ["v1.12.4"] * 2
    take(PLAN, 2)


def test_a_new_target_keeps_the_rest_of_the_request(repo):
    repo.cluster(23)
    repo.write("certs.yaml", cert_manager("v1.11.5"))
    repo.plan({"kubernetes": "1.25", "cert-manager": "1.13"}, RKE, out=PLAN)
    plan = refresh(PLAN, to={"kubernetes": "1.24"})
    assert plan.request.to == {"kubernetes": "1.24", "cert-manager": "1.13"}
    assert moves(refresh(PLAN, to={"cert-manager": "none"}), "cert-manager") == []


def test_steps_keep_their_folders_and_a_new_one_sorts_between_them(repo, planned):
    before = sorted(path.name for path in Path(PLAN).glob("0*"))
    take(PLAN)
    repo.write("report.yaml", CRON % "report")
    assert (
        "Step 2 (Prepare for 1.25: roll out manifests) is new" in repo.run("refresh", PLAN).stdout
    )
    refresh(PLAN)
    after = sorted(path.name for path in Path(PLAN).glob("0*"))
    assert after == [before[0], "01a-prepare-1.25", *before[1:]]


def test_an_edit_of_a_finished_step_that_was_reverted_is_planned_again(repo):
    repo.write("a.yaml", CRON % "a")
    repo.write("b.yaml", CRON % "b")
    repo.plan("1.25", "1.24", out=PLAN)
    take(PLAN)
    repo.write("b.yaml", CRON % "b")
    assert "its edits to b.yaml are gone" in refusal(apply, PLAN)
    assert [step.files for step in refresh(PLAN).steps] == [["a.yaml"], ["b.yaml"], []]
    take(PLAN, 2)


def test_progress_that_belongs_to_another_plan_is_named_and_mended(repo, planned):
    take(PLAN, 2)
    swap(f"{PLAN}/progress.json", planned.steps[0].id, "prepare-1.24")
    assert "do not fit plan.json" in refusal(apply, PLAN)
    assert "does not say whether the cluster runs that" in refusal(refresh, PLAN)
    assert moves(refresh(PLAN, from_={"kubernetes": "1.25"}), "kubernetes") == [V[26], V[27], V[28]]


def test_an_applied_step_is_not_called_done_behind_the_operators_back(repo, planned):
    apply(PLAN)
    swap("cluster.yml", V[24], "v1.24.13-rancher2-2")
    assert "--at kubernetes=v1.24.13-rancher2-2" in refusal(refresh, PLAN)
    assert "--at kubernetes=v1.24.13-rancher2-2" in refusal(done, PLAN)
    plan = refresh(PLAN, from_={"kubernetes": "v1.24.13"})
    assert moves(plan, "kubernetes")[:2] == ["v1.24.13-rancher2-2", V[25]]
    assert not found(plan, "skipped-minor")


@pytest.mark.parametrize("has_config", [True, False])
def test_a_report_from_before_a_rollback_is_not_taken_for_what_runs(repo, has_config):
    if has_config:
        repo.cluster(23)
    repo.write("cluster.rkestate", rkestate(V[23]))
    repo.plan("1.26", RKE, out=PLAN)
    take(PLAN)
    repo.write("cluster.rkestate", rkestate(V[24]))
    undo(PLAN)
    assert "was taken back" in refusal(refresh, PLAN, avoid={"kubernetes": V[24]})


def test_a_report_that_was_the_evidence_and_goes_back_is_a_conflict(repo):
    repo.write("cluster.rkestate", rkestate(V[23]))
    repo.plan("1.27", RKE, out=PLAN)
    take(PLAN)
    repo.write("cluster.rkestate", rkestate(V[25]))
    refresh(PLAN)
    repo.write("cluster.rkestate", rkestate(V[24]))
    assert "If the cluster was rolled back" in refusal(apply, PLAN)


def test_an_avoided_release_is_not_applied(repo, planned):
    apply(PLAN)
    assert "Take it back first" in refusal(refresh, PLAN, avoid={"kubernetes": V[24]})
    done(PLAN)
    refresh(PLAN, avoid={"kubernetes": V[24]})
    undo(PLAN)
    assert "which --avoid rules out" in refusal(apply, PLAN)


def test_a_version_that_is_set_by_hand_for_its_step_keeps_the_step(repo):
    repo.cluster(23)
    repo.plan("1.25", RKE, out=PLAN)
    rejected = '"decisions": [{"verdict": "rejected", "scope": "file", "name": "cluster.yml"}]'
    swap(f"{PLAN}/progress.json", '"decisions": []', rejected)
    refresh(PLAN)
    repo.cluster(24)
    assert moves(refresh(PLAN), "kubernetes") == [V[24], V[25]]


def test_the_target_of_the_settings_is_followed_until_one_is_typed(repo):
    repo.cluster(23)
    repo.write(".upgrade-plan.toml", 'to.kubernetes = "1.27"\n')
    repo.plan(out=PLAN)
    swap(".upgrade-plan.toml", "1.27", "1.25")
    assert refresh(PLAN).target["kubernetes"] == V[25]
    refresh(PLAN, to={"kubernetes": "1.26"})
    assert refresh(PLAN).target["kubernetes"] == V[26]


def test_a_new_cluster_has_skipped_nothing(repo):
    repo.cluster(24)
    plan = exit(out=PLAN)
    apply(PLAN, resolved=[each.id for each in plan.blockers_at(plan.steps[0])])
    done(PLAN)
    assert not found(refresh(PLAN), "skipped-minor")
    assert "--avoid" not in repo.run("undo", PLAN).stdout
