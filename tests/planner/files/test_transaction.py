"""`apply` and `--out`, interrupted at each of their writes in turn."""

import errno
import itertools
import json
import os
import shutil
import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import upgrade_plan
from planner.apply.verify_progress import position_in
from planner.files.lock import locked
from tests.support import ingress
from upgrade_plan import UpgradePlanError

WRITES = ("open", "link", "replace", "rename", "unlink", "fsync", "chmod", "mkdir", "rmdir")


@pytest.fixture
def planned(repo):
    for name in ("a.yaml", "deep/b.yaml"):
        repo.write(name, ingress())
    repo.plan("1.22", "1.21", out="plan")
    return repo


def interrupted(action, at, fault):
    """Whether the child got as far as its write number `at`, where the fault strikes."""
    if not (child := os.fork()):
        calls, struck = itertools.count(), []

        def failing(real):
            def call(*args, **options):
                if next(calls) >= at and (fault == "disk gone" or not struck):
                    struck.append(True)
                    if fault == "kill":
                        os.kill(os.getpid(), signal.SIGKILL)
                    raise KeyboardInterrupt if fault == "Ctrl+C" else OSError(errno.ENOSPC, "full")
                return real(*args, **options)

            return call

        code = 2
        try:
            for name in WRITES:
                setattr(os, name, failing(getattr(os, name)))
            with suppress(UpgradePlanError, KeyboardInterrupt):
                action()
            code = len(struck[:1])
        finally:
            os._exit(code)
    code = os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    assert code != 2, "an error that nobody put into words"
    return bool(code)


def restore(repo, contents):
    for path in repo.root.iterdir():
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    for path, data in contents.items():
        repo.write(path, data)


ACTIONS = {
    "apply": lambda: upgrade_plan.apply("plan"),
    "overlay": lambda: upgrade_plan.apply("plan", overlay="upgrade"),
    "a new plan": lambda: upgrade_plan.plan(
        from_={"kubernetes": "1.20"}, out="plan", to={"kubernetes": "1.22"}
    ),
}


@pytest.mark.filterwarnings("ignore:.*fork")
@pytest.mark.parametrize("fault", ["kill", "Ctrl+C", "disk full", "disk gone"])
@pytest.mark.parametrize("action", ACTIONS.values(), ids=list(ACTIONS))
def test_every_file_stays_whole_and_the_next_run_finishes_or_undoes(planned, action, fault):
    before = planned.contents()
    action()
    after, outcomes = planned.contents(), []
    for at in itertools.count():
        restore(planned, before)
        if not interrupted(action, at, fault):
            break
        for path in before.keys() | after.keys():
            data = path.read_bytes() if path.exists() else None
            assert data in (before.get(path), after.get(path)), (at, path)
        position_in(Path("plan"), Path())
        outcomes.append([before, after].index(planned.contents()))
    assert len(outcomes) > 15
    assert set(outcomes) == {0, 1}


def test_an_edit_made_after_an_interruption_is_not_lost(planned):
    before = planned.contents()
    for at in itertools.count():
        restore(planned, before)
        assert interrupted(ACTIONS["apply"], at, "kill")
        if "/v1\n" in planned.read("a.yaml"):
            break
    planned.write("a.yaml", mine := "# Mine.\n" + planned.read("a.yaml"))
    assert "a.yaml has been edited since" in planned.run("status", "plan", code=2).stderr
    assert planned.read("a.yaml") == mine


def test_a_second_run_keeps_out(planned):
    before = planned.contents()
    with locked(planned.root):
        assert "Another upgrade-plan" in planned.run("apply", "plan", code=2).stderr
    assert planned.contents() == before


def test_of_runs_that_start_together_one_applies(planned):
    command = [sys.executable, "-m", "upgrade_plan", "apply", "plan"]
    runs = [subprocess.Popen(command, stdout=-3, stderr=-3) for _ in range(3)]
    assert sorted(run.wait() for run in runs) == [0, 2, 2]
    assert planned.read("a.yaml") == planned.read("deep/b.yaml") != ingress()


@pytest.mark.skipif(os.geteuid(), reason="only root can give a file away")
def test_the_owner_is_kept(planned):
    os.chown("a.yaml", 1234, 5678)
    upgrade_plan.apply("plan")
    assert (Path("a.yaml").stat().st_uid, Path("a.yaml").stat().st_gid) == (1234, 5678)


@pytest.mark.parametrize("file", ["../outside.yaml", "ABSOLUTE", "link.yaml", ".git/a.yaml"])
def test_a_plan_cannot_write_outside_the_root(planned, tmp_path, file):
    (outside := tmp_path / "outside.yaml").write_text(ingress())
    planned.write(".git/a.yaml", ingress())
    Path("link.yaml").symlink_to(outside)
    plan = json.loads(planned.read("plan/plan.json"))
    plan["steps"][0]["patches"][0]["file"] = file.replace("ABSOLUTE", str(outside))
    planned.write("plan/plan.json", json.dumps(plan))
    before = planned.contents()
    with pytest.raises(UpgradePlanError, match="leads outside"):
        upgrade_plan.apply("plan", all_steps=True)
    assert planned.contents() == before


def test_a_journal_cannot_reach_outside_the_root(planned, tmp_path):
    (outside := tmp_path / "outside").write_bytes(b"")
    empty = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
    entries = [{"path": path, "old": None, "new": empty} for path in ("../../outside", "other")]
    planned.write("plan/.upgrade-plan-journal.tmp", json.dumps(entries))
    assert "was interrupted" in planned.run("status", "plan", code=2).stderr
    assert outside.exists()


def test_out_leaves_files_that_only_look_like_a_plan(repo):
    for name in ("plan.json", "progress.json"):
        repo.write(f"mine/{name}", "{}")
    with pytest.raises(UpgradePlanError, match="is not a plan directory"):
        repo.plan("1.22", "1.21", out="mine")
