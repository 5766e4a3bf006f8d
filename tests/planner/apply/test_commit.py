"""Each commit is whole in a colleague's clone."""

import subprocess
from pathlib import Path

import pytest

from tests.planner.apply.support import CRON, refusal, status, take
from tests.support import V
from upgrade_plan import apply, done, refresh, undo


@pytest.fixture
def planned(repo):
    repo.cluster(23)
    repo.commit()
    repo.plan("1.26", {"rke": "v1.3.24"}, out="plan")
    return repo


def assert_whole(repo, tmp_path):
    assert repo.git("status", "--short") == ""
    clone = tmp_path / f"clone-{repo.git('rev-parse', 'HEAD').strip()}"
    repo.git("clone", "--quiet", ".", str(clone))
    mine = repo.run("status", "plan").stdout
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(clone)
        assert repo.run("status", "plan").stdout == mine


def hook(repo, script):
    repo.write(".git/hooks/pre-commit", f"#!/bin/sh\n{script}\n")
    Path(".git/hooks/pre-commit").chmod(0o755)


def test_every_command_leaves_a_whole_commit(planned, tmp_path):
    for command in (apply, done, undo, apply, done):
        command("plan", commit=True)
        assert_whole(planned, tmp_path)
    refresh("plan", to={"kubernetes": "1.25"}, commit=True)
    assert_whole(planned, tmp_path)
    assert "No longer in the plan" in planned.git("log", "-1", "--format=%b")


def test_reverting_a_steps_commit_leaves_the_step_before_done(planned):
    apply("plan", commit=True)
    done("plan")
    apply("plan", commit=True)
    planned.git("revert", "--no-edit", "HEAD")
    assert [each["mark"] for each in status(planned, "plan")["steps"]] == ["done", None, None]


@pytest.mark.parametrize("refuses", ["true", "git diff --cached --name-only | grep -q cluster.yml"])
def test_a_hook_that_edits_and_refuses_leaves_everything_as_it_was(planned, refuses):
    hook(
        planned, f"if {refuses}; then git diff --cached --name-only | xargs sed -i '$G'; exit 1; fi"
    )
    before = {path: data for path, data in planned.contents().items() if ".git" not in path.parts}
    history = planned.git("log", "--oneline"), planned.git("status", "--short")
    assert "A hook edited" in refusal(apply, "plan", commit=True)
    assert {p: d for p, d in planned.contents().items() if ".git" not in p.parts} == before
    assert (planned.git("log", "--oneline"), planned.git("status", "--short")) == history
    hook(planned, "true")
    assert apply("plan", commit=True).commit


def test_a_mark_is_not_committed_without_its_edits(planned):
    apply("plan")
    assert "cluster.yml has uncommitted changes" in refusal(done, "plan", commit=True)
    assert status(planned, "plan")["steps"][0]["mark"] == "applied"


def test_a_plan_is_not_committed_without_the_files_that_it_patches(planned):
    take("plan", commit=True)
    planned.write("report.yaml", CRON % "report")
    assert "report.yaml has uncommitted changes" in refusal(refresh, "plan", commit=True)


def test_an_uncommitted_step_can_be_undone_with_commit(planned):
    planned.commit()
    apply("plan")
    undo("plan", commit=True)
    assert planned.git("status", "--short") == ""


def test_the_versions_in_the_settings_go_along_and_other_edits_do_not(repo, tmp_path):
    repo.write("a.yaml", CRON % "a")
    repo.write(".upgrade-plan.toml", 'from.kubernetes = "1.22"\n')
    repo.commit()
    repo.plan("1.25", out="plan")
    apply("plan", commit=True)
    done("plan")
    apply("plan", commit=True)
    assert_whole(repo, tmp_path)
    repo.write(".upgrade-plan.toml", "# Mine.\n" + repo.read(".upgrade-plan.toml"))
    assert ".upgrade-plan.toml has uncommitted" in refusal(done, "plan", commit=True)


def test_a_merge_conflict_is_named_as_one(planned):
    step = apply("plan", commit=True).commit
    done("plan", commit=True)
    assert subprocess.run(["git", "revert", "--no-edit", step], capture_output=True).returncode
    for command in ("status", "apply", "refresh", "undo"):
        assert "progress.json:" in (said := planned.run(command, "plan", code=2).stderr)
        assert "has a merge conflict" in said
    planned.git("revert", "--abort")
    undo("plan", commit=True)
    assert V[23] in planned.read()


def test_the_message_carries_the_warnings(planned):
    planned.write("cluster.yml", planned.read() + "cloud_provider: {name: aws}\n")
    planned.commit()
    warnings = [f for f in refresh("plan").findings if (f.step, f.severity) == (1, "warning")]
    apply("plan", commit=True)
    message = " ".join(planned.git("log", "-1", "--format=%B").split())
    assert warnings
    assert all(each.message in message for each in warnings if each.needs_person)


def test_a_plan_outside_the_repository_has_nothing_to_commit(planned):
    planned.plan("1.24", out="../plan")
    assert "other clones will not see" in planned.run("apply", "../plan", "--commit").stderr
    assert "nothing to commit" in refusal(done, "../plan", commit=True)
