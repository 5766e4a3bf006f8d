"""Taking a step back."""

import shutil
from pathlib import Path

import pytest

from migrations.documents.yaml.parse import load
from tests.planner.apply.support import CRON, refusal, status, swap, take
from tests.support import PLAN, PROJECT, V, ingress
from upgrade_plan import apply, done, undo

FLAGS = """\
services:
  kubelet:
    extra_args:
      # For the old runtime.
      network-plugin: cni
      v: 2
"""


def own_files(repo):
    return {path: data for path, data in repo.contents().items() if ".git" not in path.parts}


@pytest.mark.parametrize("example", ["rke-cluster", "rancher-stack"])
def test_with_git_every_byte_comes_back(repo, example):
    shutil.copytree(PROJECT / "examples" / example, repo.root, dirs_exist_ok=True)
    repo.commit()
    plan = repo.plan("1.22", out=PLAN)
    steps, states = plan.steps, []
    for step in steps:
        states.append(own_files(repo))
        required = [f.id for f in plan.blockers_at(step) if f.rule.startswith("required-")]
        apply(PLAN, commit=True, resolved=required)
        done(PLAN)
    for step in reversed(steps):
        assert undo(PLAN, commit=True).id == step.id
        assert own_files(repo) == states.pop()
    assert "nothing to undo" in refusal(undo, PLAN)


def test_later_edits_stay_and_comments_come_back(repo):
    repo.cluster(23, FLAGS)
    before = repo.read()
    repo.commit()
    repo.plan("1.24", out=PLAN)
    apply(PLAN, commit=True)
    repo.write("cluster.yml", "cluster_name: lab\n" + repo.read())
    undo(PLAN)
    assert repo.read() == "cluster_name: lab\n" + before


@pytest.mark.parametrize("form", ["{}", "---\n{}---\n" + CRON % "other"])
def test_without_git_the_values_come_back_and_it_says_so(repo, form):
    text = form.replace("{}", ingress(), 1)
    repo.write("web.yaml", text)
    repo.plan("1.22", "1.21", out=PLAN)
    apply(PLAN)
    assert "git does not have the earlier version of web.yaml" in repo.run("undo", PLAN).stdout
    assert load(repo.read("web.yaml")) == load(text)


def test_it_changes_nothing_if_a_patched_value_has_been_edited(repo):
    repo.write("a.yaml", CRON % "a")
    repo.write("web.yaml", ingress())
    repo.plan("1.25", "1.21", out=PLAN)
    apply(PLAN, all_steps=True)
    swap("web.yaml", "number: 80", "number: 81")
    before = repo.contents(), repo.read(f"{PLAN}/progress.json")
    assert "web.yaml has been edited since step 1" in refusal(undo, PLAN)
    assert (repo.contents(), repo.read(f"{PLAN}/progress.json")) == before
    swap("web.yaml", "number: 81", "number: 80")
    assert "Reverted 6 steps" in repo.run("undo", PLAN).stdout
    assert repo.read("a.yaml") == CRON % "a"


def test_files_that_were_put_back_by_hand_do_not_cost_the_step_before(repo):
    repo.cluster(23)
    repo.plan("1.26", out=PLAN)
    take(PLAN)
    apply(PLAN)
    repo.cluster(24)
    assert undo(PLAN).number == 2
    assert [each["mark"] for each in status(repo, PLAN)["steps"]] == ["done", None, None]


def test_it_prints_the_way_back_on_the_cluster(repo):
    repo.cluster(23)
    repo.plan("1.24", out=PLAN)
    take(PLAN)
    said = repo.run("undo", PLAN).stdout
    assert f'--name "before-{V[24]}-${{STAMP:?' in said
    assert "upgrade-plan undo" not in said
    assert f"--avoid kubernetes={V[24]}" in said


def test_a_step_leaves_its_component(repo):
    repo.write("base/kustomization.yaml", "resources: [web.yaml, a.yaml]\n")
    repo.write("base/web.yaml", ingress())
    repo.write("base/a.yaml", CRON % "a")
    repo.plan("1.25", "1.21", out=PLAN)
    for _ in range(4):
        apply(PLAN, overlay="upgrade")
        done(PLAN)
    before = repo.contents()
    apply(PLAN, overlay="upgrade")
    assert repo.contents() != before
    undo(PLAN)
    assert repo.contents() == before
    assert apply(PLAN, overlay="upgrade").steps[0].number == 5


def test_a_new_object_is_taken_out_again(repo):
    pool = "address-pools:\n- {name: lan, protocol: layer2, addresses: [192.0.2.0/28]}\n"
    config = (
        "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: config, namespace: metallb-system}\n"
    )
    text = config + "data:\n  config: |\n" + "".join(f"    {e}\n" for e in pool.splitlines())
    repo.write("lb.yaml", text)
    repo.plan({"metallb": "0.13"}, {"metallb": "0.12.1", "kubernetes": "1.24"}, out=PLAN)
    apply(PLAN, all_steps=True)
    assert "IPAddressPool" in repo.read("lb.yaml")
    undo(PLAN)
    assert repo.read("lb.yaml") == text


def test_the_wrong_root_is_not_taken_for_deleted_files(repo, tmp_path):
    repo.cluster(23)
    repo.plan("1.24", out=PLAN)
    apply(PLAN)
    Path(tmp_path / "empty").mkdir()
    assert "--root" in refusal(undo, PLAN, root=tmp_path / "empty")


def test_an_edit_in_a_file_that_has_moved_is_named(repo):
    repo.write("a.yaml", CRON % "a")
    repo.plan("1.25", "1.24", out=PLAN)
    apply(PLAN)
    Path("a.yaml").rename("b.yaml")
    assert "CronJob/a is no longer in a.yaml" in repo.run("undo", PLAN).stdout


def test_a_stored_plan_does_not_advise_a_second_way_back(repo):
    shutil.copytree(PROJECT / "tests/formats/1", repo.root, dirs_exist_ok=True)
    assert "upgrade-plan undo plan" in repo.run("status", "plan").stdout
    said = repo.run("undo", "plan").stdout
    assert "git revert" not in said
    assert "this step's edits" not in said
