"""Commits, and what changes when a controller syncs them."""

from contextlib import nullcontext

import pytest

import upgrade_plan
from tests.support import ingress

FLUX = (
    "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\n"
    "metadata: {name: %s, namespace: flux-system}\nspec: {path: ./apps}\n"
)
ARGO = (
    "apiVersion: argoproj.io/v1alpha1\nkind: Application\nmetadata: {name: %s}\n"
    "spec: {source: {path: apps, directory: {recurse: true}}}\n"
)
FLEET = "apiVersion: fleet.cattle.io/v1alpha1\nkind: GitRepo\nmetadata: {name: %s}\n"


@pytest.fixture
def planned(repo):
    repo.cluster(21)
    repo.write("apps/[a].yaml", ingress())
    repo.write("apps/a.yaml", "# Its name would match the other as a pattern.\n")
    repo.plan("1.22", out="plan")
    repo.commit()
    return repo


def test_each_commit_holds_its_step_and_nothing_else(planned):
    planned.write("apps/a.yaml", "# Changed.\n")
    planned.write("notes.txt", "Staged.\n")
    planned.git("add", "notes.txt")

    planned.run("apply", "plan", "--commit")
    message = planned.git("log", "-1", "--format=%B")
    assert message.startswith("Prepare for 1.22")
    assert "Ingress is removed in 1.22" in " ".join(message.split())
    assert planned.git("show", "--name-only", "--format=").split() == [
        "apps/[a].yaml",
        "plan/progress.json",
    ]
    assert planned.git("status", "--short") == " M apps/a.yaml\nA  notes.txt\n"

    upgrade_plan.done("plan")
    assert upgrade_plan.apply("plan", commit=True).commit
    assert planned.git("log", "-1", "--format=%s").startswith("Upgrade to Kubernetes v1.22")


def test_reverting_the_commit_puts_the_plan_back_too(planned):
    upgrade_plan.apply("plan", commit=True)
    planned.git("revert", "--no-edit", "HEAD")
    assert upgrade_plan.apply("plan", commit=True).steps[0].number == 1


def test_uncommitted_changes_to_the_steps_files_stop_it(planned):
    planned.write("apps/[a].yaml", "# Mine.\n" + ingress())
    before = planned.read("apps/[a].yaml"), planned.read("plan/progress.json")
    assert (
        "apps/[a].yaml has uncommitted" in planned.run("apply", "plan", "--commit", code=2).stderr
    )
    assert (planned.read("apps/[a].yaml"), planned.read("plan/progress.json")) == before


def test_a_commit_that_a_hook_refuses_leaves_nothing_behind(planned):
    planned.write(".git/hooks/pre-commit", "#!/bin/sh\necho not today >&2\nexit 1\n")
    (planned.root / ".git/hooks/pre-commit").chmod(0o755)
    assert "not today" in planned.run("apply", "plan", "--commit", code=2).stderr
    assert planned.git("status", "--short") == ""


@pytest.mark.parametrize(("hook", "commits"), [("pre-commit", "1"), ("post-commit", "2")])
def test_a_hook_that_hangs_leaves_a_whole_commit_or_none(planned, monkeypatch, hook, commits):
    monkeypatch.setattr("planner.files.git._SECONDS_TO_COMMIT", 2)
    planned.write(f".git/hooks/{hook}", "#!/bin/sh\nexec sleep 8\n")
    (planned.root / ".git/hooks" / hook).chmod(0o755)
    refusal = pytest.raises(upgrade_plan.UpgradePlanError, match="git commit was stopped")
    with refusal if hook == "pre-commit" else nullcontext():
        upgrade_plan.apply("plan", commit=True)
    assert planned.git("rev-list", "--count", "HEAD").strip() == commits
    assert planned.git("status", "--short") == ""
    assert not list(planned.root.glob(".git/*.lock"))


def test_it_never_commits_all_steps_at_once(planned):
    assert "never commits" in planned.run("apply", "plan", "--all", "--commit", code=2).stderr


@pytest.mark.parametrize(
    ("out", "files", "warns"),
    [
        ("apps/plan", {"sync.yaml": FLUX % "a"}, True),
        ("plan", {"sync.yaml": FLUX % "a"}, False),
        ("apps/plan", {"sync.yaml": FLUX % "a", "apps/kustomization.yaml": "resources: []"}, False),
        ("apps/plan", {"sync.yaml": ARGO % "a"}, True),
        ("apps/plan", {"apps/fleet.yaml": "namespace: a"}, True),
        ("apps/plan", {"apps/fleet.yaml": "namespace: a", "apps/.fleetignore": "plan/"}, False),
    ],
)
def test_a_plan_that_a_controller_would_sync_gets_a_warning(repo, out, files, warns):
    for name, text in (files | {"apps/a.yaml": ingress()}).items():
        repo.write(name, text)
    stderr = repo.run("--from", "1.21", "--to", "1.22", "--out", out).stderr
    assert ("warning: --out" in stderr) == warns
