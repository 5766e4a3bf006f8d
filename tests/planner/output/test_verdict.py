"""The output leads with a verdict, which is never a false all-clear."""

import pytest

CRON = "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: a}\n"
ALPHA_CRON = CRON.replace("v1beta1", "v2alpha1")
POLICY = "apiVersion: policy/v1beta1\nkind: PodSecurityPolicy\nmetadata: {name: a}\n"
TO_1_26 = ("--from", "1.23", "--to", "1.26")


def lead(repo, *args, code=0):
    """The first paragraph, on one line."""
    return " ".join(repo.run(*args, code=code).stdout.partition("\n\n")[0].split())


def test_a_blocker_that_a_patch_fixes_leaves_the_plan_ready(repo):
    repo.write("a.yaml", CRON)
    text = lead(repo, *TO_1_26)
    assert text.startswith("Ready to upgrade in 4 steps: no blockers to fix by hand.")
    assert text.count("4 steps") == 1


def test_a_manual_blocker_comes_before_the_route_and_only_once(repo):
    repo.write("a.yaml", POLICY)
    text = repo.run(*TO_1_26).stdout
    assert text.startswith("Not ready: 3 steps, with 1 blocker to fix by hand at step 2.")
    before, _, after = text.partition("\nRoute\n")
    assert "a.yaml:1" in before
    assert "a.yaml:1" not in after


@pytest.mark.parametrize("format_", ["text", "markdown", "github"])
def test_a_target_out_of_reach_is_never_ready(repo, format_):
    repo.cluster(29)
    text = repo.run("--to", "1.33", "--format", format_, code=3).stdout
    assert "(kubernetes 1.33) cannot be reached. The plan stops after 3 steps" in text
    assert "Ready to" not in text


@pytest.mark.parametrize("command", [("plan", "--from", "1.23"), ("check",)])
def test_what_was_not_assessed_or_is_ignored_shows_in_the_verdict(repo, command):
    repo.write("a.yaml", CRON)
    repo.write("b.yaml.j2", CRON.replace("v1beta1", "v1"))
    text = lead(repo, *command, "--to", "1.26", "--ignore", "renamed-api")
    assert ", as far as assessed: " in text
    assert "1 item not assessed and 1 ignored finding." in text


def test_a_cluster_at_its_target_has_nothing_to_upgrade(repo):
    assert lead(repo, "--from", "1.26", "--to", "1.26").startswith("Nothing to upgrade")


def test_a_check_says_whether_it_passes_and_why_not(repo):
    repo.write("a.yaml", CRON)
    assert lead(repo, "check", "--to", "1.24") == "Check passed: no findings on Kubernetes 1.24."
    failed = lead(repo, "check", "--to", "1.25", code=1)
    assert failed == "Check failed: 1 blocker on Kubernetes 1.25."


def test_the_verdict_of_a_check_agrees_with_its_exit_code(repo):
    repo.write("a.yaml", ALPHA_CRON)
    failed = lead(repo, "check", "--to", "1.25", "--fail-on", "warning", code=1)
    assert failed == "Check failed: 1 warning on Kubernetes 1.25."
    assert lead(repo, "check", "--to", "1.25") == (
        "Check passed with --fail-on blocker, but found 1 warning on Kubernetes 1.25."
    )
    repo.write("a.yaml", CRON)
    assert lead(repo, "check", "--to", "1.25", "--fail-on", "never") == (
        "Check passed with --fail-on never, but found 1 blocker on Kubernetes 1.25."
    )


def test_a_route_that_is_cut_short_of_the_newest_says_so_first(repo):
    text = lead(repo, "--from", "1.21", "--avoid", "1.22")
    assert text.startswith("The route cannot go past Kubernetes 1.21, and the findings say why. No")
    assert lead(repo, "--from", "1.35").startswith("Ready to upgrade")
