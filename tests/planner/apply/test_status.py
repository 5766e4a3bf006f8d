"""What `status` tells the operator and the reviewer."""

import pytest

from tests.planner.apply.support import rancher, status, take
from tests.support import PLAN, only
from upgrade_plan import apply


@pytest.fixture
def blocker(repo):
    repo.cluster(23, "services: {kube-api: {pod_security_policy: true}}\n")
    return only(repo.plan("1.25", out=PLAN), "pod-security-setting")


def test_it_leads_with_what_to_do_and_shows_the_blockers(repo, blocker):
    said = repo.run("status", PLAN).stdout
    assert said.startswith("Now: apply step 1")
    assert said.index("Blockers in later steps") < said.index("next     1")
    take(PLAN)
    assert f"upgrade-plan apply ../plan --resolved {blocker.id}" in repo.run("status", PLAN).stdout
    assert [each["id"] for each in status(repo, PLAN)["blockers"]] == [blocker.id]
    apply(PLAN, resolved=[blocker.id])
    now = status(repo, PLAN)
    assert (now["blockers"], now["next_command"]) == ([], "upgrade-plan done ../plan")


def test_the_markdown_tells_a_reviewer_all_in_order(repo):
    repo.cluster(27)
    repo.write("rancher.yaml", rancher("2.8.5"))
    repo.plan({"rancher": "2.9.3"}, out=PLAN)
    apply(PLAN)
    page = repo.run("status", PLAN, "--format", "markdown").stdout
    parts = [
        "# Step 1 of 1: Rancher 2.9.3",
        "## Why",
        "| rancher.yaml |",
        "before you merge",
        '"kind": "Backup"',
        "## What cannot be undone",
        "## How to verify",
        "FAILED: expected every pod of Rancher 2.9.3",
        "## How to roll back",
        "upgrade-plan undo ../plan",
        '"kind": "Restore"',
    ]
    assert sorted(parts, key=page.index) == parts


def test_the_markdown_warns_of_files_that_disagree(repo, blocker):
    repo.cluster(25)
    assert repo.run("status", PLAN, "--format", "markdown").stdout.startswith("> **Do not merge.**")


def test_commands_name_the_plan_as_it_is_reached_from_here(repo, blocker, monkeypatch):
    apply(PLAN)
    monkeypatch.chdir("..")
    assert (
        "cd repo\n  # For the cluster of this plan.\n  upgrade-plan undo ../plan"
        in repo.run("status", "plan", "--root", "repo").stdout
    )
