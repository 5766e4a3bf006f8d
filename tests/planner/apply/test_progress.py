"""Applying a plan over the weeks that follow it."""

import json
import subprocess
from pathlib import Path

import jsonpatch
import pytest

from migrations.documents.yaml.parse import load
from tests.support import NODES, PLAN, V, ingress, only, rkestate, stops
from upgrade_plan import UpgradePlanError, apply, done, refresh, undo

FLAGS = "services:\n  kubelet:\n    extra_args:\n      network-plugin: cni\n      v: 2\n"


@pytest.fixture
def planned(repo):
    repo.cluster(22, FLAGS)
    return repo.plan("1.25", out=PLAN)


def test_steps_go_one_at_a_time_and_never_twice(repo, planned):
    for minor in (23, 24, 25):
        with pytest.raises(UpgradePlanError, match="is not applied"):
            done(PLAN)
        apply(PLAN)
        applied = repo.read()
        assert V[minor] in applied
        assert ("network-plugin" in applied) == (minor < 24)
        with pytest.raises(UpgradePlanError, match="not marked done"):
            apply(PLAN)
        assert repo.read() == applied
        done(PLAN)
    assert apply(PLAN).steps == ()


def test_unrelated_edits_between_steps_do_not_stop_it(repo, planned):
    apply(PLAN)
    done(PLAN)
    repo.write("cluster.yml", "# new\ncluster_name: x\n" + repo.read() + "      max-pods: 9\n")
    apply(PLAN)
    assert repo.read().endswith("    extra_args:\n      v: 2\n      max-pods: 9\n")


def test_a_stale_step_changes_nothing_and_refresh_plans_on(repo, planned):
    apply(PLAN)
    done(PLAN)
    repo.write("cluster.yml", repo.read().replace("cni", "kubenet"))
    before = repo.contents()
    with pytest.raises(UpgradePlanError, match=r"(?s)network-plugin is not what it was.*refresh"):
        apply(PLAN)
    assert repo.contents() == before

    plan = refresh(PLAN)
    assert stops(plan) == stops(planned)
    assert (plan.steps[0], plan.current) == (planned.steps[0], planned.current)
    assert only(plan, "removed-flag").id == only(planned, "removed-flag").id
    assert apply(PLAN).steps[0].number == 2
    assert "kubenet" not in repo.read()


def test_refresh_goes_on_from_the_finished_steps_and_not_from_the_old_request(repo):
    repo.cluster(None)
    repo.plan("1.25", {"kubernetes": V[22], "rke": "v1.3.20"}, out=PLAN)
    apply(PLAN)
    done(PLAN)
    assert [version for _, version in stops(refresh(PLAN))] == [V[23], V[24], V[25]]


def test_refresh_follows_a_cluster_that_went_ahead_by_hand(repo, planned):
    apply(PLAN)
    done(PLAN)
    repo.write("cluster.rkestate", rkestate(V[24]))
    repo.cluster(24, FLAGS)
    assert [version for _, version in stops(refresh(PLAN))] == [V[23], V[25]]
    folders = sorted(path.name for path in Path(PLAN).glob("0*"))
    assert folders == ["01-kubernetes-1.23", "03-kubernetes-1.25"]


def test_a_rolled_back_step_cannot_be_done_and_can_be_applied_again(repo, planned):
    original = repo.read()
    apply(PLAN)
    repo.write("cluster.yml", original)
    with pytest.raises(UpgradePlanError, match="is not applied"):
        done(PLAN)
    assert apply(PLAN).steps[0].number == 1


def test_a_blocker_holds_its_step_until_it_is_named(repo):
    repo.cluster(24, "services: {kube-api: {pod_security_policy: true}}\n")
    blocker = only(repo.plan("1.25", out=PLAN), "pod-security-setting")
    with pytest.raises(UpgradePlanError, match=f"--resolved {blocker.id}"):
        apply(PLAN)
    with pytest.raises(UpgradePlanError, match="no such finding"):
        apply(PLAN, resolved=["pod-security"])
    assert V[24] in repo.read()
    apply(PLAN, resolved=[blocker.id])
    assert V[25] in repo.read()


def test_the_end_state_of_a_trial_cannot_be_marked_done(repo, planned):
    original = repo.read()
    apply(PLAN, all_steps=True)
    assert apply(PLAN, all_steps=True).steps == ()
    with pytest.raises(UpgradePlanError, match="apply --all"):
        done(PLAN)
    repo.write("cluster.yml", original)
    assert apply(PLAN).steps[0].number == 1


@pytest.mark.parametrize(
    "saved",
    [
        lambda text: text.encode(),
        lambda text: text.replace("\n", "\r\n").rstrip().encode("utf-8-sig"),
    ],
    ids=["plain", "from Windows"],
)
def test_git_takes_the_dry_run_diff_and_gets_what_apply_writes(repo, saved):
    original = saved(f"# größe\n{NODES}{FLAGS}kubernetes_version: {V[23]}\n")
    repo.write("my cluster.yml", original)
    repo.plan("1.24", out=PLAN)
    diff = apply(PLAN, dry_run=True).diff
    assert (repo.root / "my cluster.yml").read_bytes() == original
    subprocess.run(["git", "apply"], input=diff, check=True)
    by_git = repo.contents()
    repo.write("my cluster.yml", original)
    apply(PLAN)
    assert repo.contents() == by_git != {}


def test_encoding_mode_and_symlink_are_kept(repo):
    text = f"{NODES}kubernetes_version: {V[23]}\n"
    repo.write("real/config", text.encode("utf-16"))
    Path("real/config").chmod(0o600)
    Path("cluster.yml").symlink_to("real/config")
    repo.plan("1.24", paths="cluster.yml", out=PLAN)
    apply(PLAN)
    assert Path("cluster.yml").is_symlink()
    assert Path("real/config").stat().st_mode & 0o777 == 0o600
    assert Path("real/config").read_bytes() == text.replace(V[23], V[24]).encode("utf-16")


@pytest.mark.parametrize("failing", [1, 2])
def test_a_failed_write_leaves_the_files_and_the_progress_alone(
    repo, planned, monkeypatch, failing
):
    before, rename, calls = repo.contents(), Path.replace, []

    def flaky(self, target):
        calls.append(target)
        if len(calls) == failing:
            raise OSError(28, "No space left on device")
        return rename(self, target)

    monkeypatch.setattr(Path, "replace", flaky)
    with pytest.raises(UpgradePlanError, match="No space left"):
        apply(PLAN)
    assert repo.contents() == before
    assert apply(PLAN).steps[0].number == 1


def test_any_json_patch_tool_can_apply_a_steps_files(repo, planned):
    value = load(repo.read())[0]
    for file in sorted(Path(PLAN).glob("*/*.patch.json")):
        value = jsonpatch.apply_patch(value, json.loads(file.read_text()))
    apply(PLAN, all_steps=True)
    assert load(repo.read()) == [value]
    assert value["kubernetes_version"] == V[25]


def test_out_never_overwrites_other_files_or_a_plan_under_way(repo, planned):
    repo.write("docs/README.md", "ours")
    with pytest.raises(UpgradePlanError, match="not a plan directory"):
        repo.plan(out="docs")
    apply(PLAN)
    with pytest.raises(UpgradePlanError, match="lose your place"):
        repo.plan(out=PLAN)


def test_a_plan_directory_in_the_repository_is_not_scanned(repo):
    repo.cluster(23, FLAGS)
    assert repo.plan("1.24", out="plan") == repo.plan("1.24", out="plan")


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ('"file": "cluster.yml"', '"file": "../cluster.yml"', "outside"),
        ('"schema_version": 1', '"schema_version": 2', "Install a newer"),
        ('"steps": [', '"steps": [7, ', "cannot be read"),
    ],
)
def test_a_plan_file_that_cannot_be_trusted_is_refused(repo, planned, old, new, says):
    repo.write("../cluster.yml", repo.read())
    repo.write(f"{PLAN}/plan.json", repo.read(f"{PLAN}/plan.json").replace(old, new))
    with pytest.raises(UpgradePlanError, match=says):
        apply(PLAN)


def test_a_rollback_after_done_never_leads_to_a_skipped_minor(repo, planned):
    original = repo.read()
    apply(PLAN)
    done(PLAN)
    repo.write("cluster.yml", original)
    for command in (apply, refresh):
        with pytest.raises(UpgradePlanError, match="upgrade-plan undo"):
            command(PLAN)
    done(PLAN, undo=True)
    assert apply(PLAN).steps[0].number == 1


def test_a_step_whose_version_was_put_back_is_not_applied(repo, planned):
    apply(PLAN)
    done(PLAN)
    apply(PLAN)
    repo.write("cluster.yml", repo.read().replace(V[24], V[23]))
    with pytest.raises(UpgradePlanError, match="is not applied"):
        done(PLAN)
    refresh(PLAN)
    assert apply(PLAN).steps[0].state["kubernetes"] == V[24]


@pytest.mark.parametrize("is_applied", [False, True])
def test_a_fatal_setting_added_since_planning_is_mended_in_its_own_step(repo, planned, is_applied):
    apply(PLAN)
    done(PLAN)
    if is_applied:
        apply(PLAN)
    repo.write("cluster.yml", repo.read() + "      cni-bin-dir: /opt/cni/bin\n")
    with pytest.raises(UpgradePlanError, match="not marked done" if is_applied else "cni-bin-dir"):
        apply(PLAN)
    if is_applied:
        with pytest.raises(UpgradePlanError, match="take it back first"):
            refresh(PLAN)
        undo(PLAN)
    refresh(PLAN)
    assert apply(PLAN).steps[0].state["kubernetes"] == V[24]
    assert "cni" not in repo.read()


def test_an_object_is_found_again_after_documents_have_come_and_gone(repo):
    cron = "---\napiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: %s}\n"
    repo.write("a.yaml", cron % "a" + cron % "b")
    repo.plan("1.25", "1.24", out=PLAN)
    repo.write("a.yaml", "apiVersion: v1\nkind: Secret\n" + cron % "b" + cron % "a")
    apply(PLAN)
    assert [doc["apiVersion"] for doc in load(repo.read("a.yaml"))] == [
        "v1",
        "batch/v1",
        "batch/v1",
    ]


def test_one_stale_file_keeps_the_whole_step_from_being_written(repo):
    cron = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: a}\n"
    repo.write("a.yaml", cron)
    repo.write("b.yaml", cron)
    repo.plan("1.25", "1.24", out=PLAN)
    repo.write("b.yaml", cron.replace("v1beta1", "v1"))
    with pytest.raises(UpgradePlanError, match=r"b\.yaml"):
        apply(PLAN)
    assert repo.read("a.yaml") == cron


def test_refresh_from_the_same_files_gives_the_same_plan(repo):
    repo.cluster(21, "addons_include: [web.yaml]")
    repo.write("web.yaml", ingress())
    plan = repo.plan("1.22", out=PLAN)

    assert refresh(PLAN) == plan
