"""What counts as new, and what git is asked."""

import subprocess

import pytest

import upgrade_plan
from compat.records import replace
from planner.errors import UpgradePlanError
from planner.output.wording import check_verdict
from planner.pipeline.branch.new_findings import Novelty
from tests.branches import OLD_JOB, against_main, branch_off, changes, failing, k3s
from tests.support import ingress, only

OLD, SKIPPING = "v1.30.4+k3s1", "v1.32.5+k3s1"
FILES = {"infra/plan.yaml": k3s(OLD), "infra/job.yaml": OLD_JOB % "old"}


def blocked(result):
    return [(e.file, e.object) for e in result.findings if e.severity == "blocker"]


def test_a_finding_that_moves_is_not_new(repo):
    branch_off(repo, FILES)
    (repo.root / "infra/job.yaml").unlink()
    repo.write("infra/plan.yaml", f"{k3s(OLD)}\n---\n# moved here\n{OLD_JOB % 'old'}")
    result = against_main()
    assert (result.findings, result.base.known_findings) == ((), 1)


def test_another_object_or_a_second_copy_is_new(repo):
    branch_off(repo, FILES)
    repo.write("a.yaml", OLD_JOB % "old")
    repo.write("b.yaml", OLD_JOB % "new")
    assert blocked(against_main()) == [("a.yaml", "CronJob/old"), ("b.yaml", "CronJob/new")]


def test_another_fault_under_the_same_id_is_new(repo):
    repo.write("a.yaml", ingress())
    old = only(upgrade_plan.check(to={"kubernetes": "1.22"}), "ingress-api")
    other, milder = replace(old, message="Another fault."), replace(old, severity="warning")
    novelty = Novelty([], lambda *_: False)
    assert novelty.findings([old], [other]) == [other]
    assert (novelty.findings([milder], [old]), novelty.findings([old], [milder])) == ([old], [])


def test_a_file_that_does_not_parse_is_not_excused_by_another(repo):
    good, bad = "apiVersion: v1\nkind: ConfigMap\n", "apiVersion: v1\nkind: [ConfigMap\n"
    branch_off(repo, FILES | {"a.yaml": bad, "b.yaml": good})
    repo.git("mv", "a.yaml", "c.yaml")
    assert against_main().findings == ()
    repo.git("mv", "c.yaml", "a.yaml")
    repo.write("a.yaml", good)
    repo.write("b.yaml", bad)
    assert only(against_main(), "unreadable-file").file == "b.yaml"


def test_edits_are_held_against_the_next_minor_or_the_target(repo):
    branch_off(repo, {"plan.yaml": k3s("v1.23.17+k3s1"), "a.yaml": OLD_JOB % "old"})
    repo.write("b.yaml", OLD_JOB % "new")
    assert blocked(against_main()) == []
    assert blocked(against_main(to={"kubernetes": "1.25"})) == [("b.yaml", "CronJob/new")]
    repo.write("plan.yaml", k3s("v1.24.17+k3s1"))
    repo.commit()
    repo.git("branch", "--force", "main")
    repo.write("c.yaml", OLD_JOB % "newer")
    assert blocked(against_main()) == [("c.yaml", "CronJob/newer")]


def test_without_a_kubernetes_version_the_pass_is_qualified(repo):
    branch_off(repo, {"a.yaml": OLD_JOB % "old"})
    repo.write("b.yaml", OLD_JOB % "new")
    result = against_main()
    assert check_verdict(result, "blocker").startswith("Check passed, as far as assessed")
    assert "no removed API was looked for" in result.unassessed[0].reason


def test_what_main_has_done_since_does_not_count(repo):
    branch_off(repo, FILES)
    repo.git("checkout", "--quiet", "main")
    repo.write("infra/plan.yaml", k3s(SKIPPING))
    repo.git("rm", "--quiet", "infra/job.yaml")
    repo.commit()
    repo.git("checkout", "--quiet", "bump")
    result = against_main()
    assert (result.findings, changes(result)) == ((), [])


@pytest.mark.parametrize(("cwd", "path"), [("infra", "."), (".", "infra"), ("..", "repo/infra")])
def test_from_any_directory(repo, monkeypatch, cwd, path):
    branch_off(repo, FILES | {"other/job.yaml": OLD_JOB % "other"})
    repo.write("infra/plan.yaml", k3s(SKIPPING))
    monkeypatch.chdir(cwd)
    result = against_main(path)
    assert (failing(result), result.base.known_findings) == (["skipped-stop"], 1)


def test_a_path_that_the_branch_renames_or_adds(repo):
    branch_off(repo, FILES)
    repo.git("mv", "infra", "home")
    repo.write("home/plan.yaml", k3s(SKIPPING))
    assert failing(against_main("home")) == ["skipped-stop"]
    repo.write("lab/all.yaml", f"{k3s(OLD)}\n---\n{OLD_JOB % 'old'}")
    assert blocked(against_main("lab")) == [("lab/all.yaml", "CronJob/old")]


def test_links_and_submodules_are_read_on_the_base_too(repo, monkeypatch):
    repo.write("shared/inner/job.yaml", OLD_JOB % "inner")
    monkeypatch.chdir("shared/inner")
    repo.commit()
    monkeypatch.chdir(repo.root)
    repo.write("infra/plan.yaml", k3s(OLD))
    (repo.root / "infra/shared").symlink_to("../shared")
    branch_off(repo, {"shared/job.yaml": OLD_JOB % "linked"})
    result = against_main("infra")
    assert (result.findings, result.base.known_findings) == ((), 2)


def test_a_base_that_cannot_be_read_is_no_pass(repo):
    branch_off(repo, {"plan.yaml": k3s(OLD), ".upgrade-plan.toml": "from = ["})
    repo.write(".upgrade-plan.toml", "")
    result = against_main()
    assert ".upgrade-plan.toml" in only(result, "change-not-judged").message
    assert check_verdict(result, "blocker").startswith("Check incomplete")


def test_nothing_of_the_repository_runs_or_changes(repo, tmp_path):
    branch_off(repo, FILES | {".gitattributes": "*.yaml filter=mark diff=mark\n"})
    repo.git("mv", "infra", "home")
    repo.write("home/plan.yaml", k3s(SKIPPING))
    script = tmp_path / "mark"
    script.write_text(f"#!/bin/sh\ntouch {tmp_path}/ran\n")
    script.chmod(0o755)
    for key in ("filter.mark.smudge", "filter.mark.clean", "diff.mark.textconv", "core.fsmonitor"):
        repo.git("config", key, str(script))
    for hook in ("post-checkout", "post-index-change", "reference-transaction"):
        (repo.root / ".git/hooks").mkdir(exist_ok=True)
        (repo.root / ".git/hooks" / hook).symlink_to(script)
    before = repo.contents()
    assert failing(against_main("home")) == ["skipped-stop"]
    assert (repo.contents(), (tmp_path / "ran").exists()) == (before, False)


@pytest.mark.parametrize(
    ("ref", "words"),
    [
        ("mian", "no such branch"),
        ("^main", "no such branch"),
        ("--output=x", "not a git ref"),
        ("", "not a git ref"),
    ],
)
def test_a_bad_ref(repo, ref, words):
    branch_off(repo, FILES)
    with pytest.raises(UpgradePlanError, match=words):
        upgrade_plan.check(base=ref)


def test_no_repository(repo):
    repo.write("a.yaml", k3s(OLD))
    assert "is not in a git repository" in repo.run("check", "--base", "main", code=2).stderr


@pytest.mark.parametrize(
    ("options", "ref", "words"),
    [
        (["--depth=1"], "origin/main", "no such branch.*fetch-depth: 0"),
        (["--depth=1", "--no-single-branch"], "origin/main", "no commit in common.*--unshallow"),
        ([], "main", "Did you mean origin/main"),
        (["--filter=blob:none"], "origin/main", "without --filter"),
    ],
)
def test_a_clone_that_lacks_the_base(repo, monkeypatch, options, ref, words):
    branch_off(repo, FILES)
    repo.write("infra/plan.yaml", k3s(SKIPPING))
    repo.commit()
    repo.git("config", "uploadpack.allowFilter", "true")
    clone = ["git", "clone", "--quiet", *options, repo.root.as_uri(), "../clone"]
    subprocess.run(clone, check=True)
    monkeypatch.chdir("../clone")
    with pytest.raises(UpgradePlanError, match=words):
        upgrade_plan.check(base=ref)


def test_only_kubernetes_can_be_a_target(repo):
    branch_off(repo, FILES)
    with pytest.raises(UpgradePlanError, match="the files say which versions"):
        against_main(to={"rancher": "2.9"})
