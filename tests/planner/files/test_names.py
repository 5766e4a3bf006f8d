"""A name that is not UTF-8 is reported or refused, and its file is never patched."""

import os

import pytest

import upgrade_plan
from planner.output.formats import FORMATS
from tests.support import PLAN, ingress, only

LATIN = os.fsdecode(b"caf\xe9")
SHOWN = r"caf\xe9"


@pytest.mark.parametrize("name", ["%s.yaml", "%s/a.yaml", "%s"])
def test_such_a_file_is_not_assessed_and_the_rest_is_patched(repo, name):
    repo.write(name % LATIN, ingress("odd"))
    repo.write("größe.yaml", ingress())
    plan = repo.migrate("1.22", "1.21")
    assert name % SHOWN in [each.file for each in plan.unassessed if "UTF-8" in each.reason]
    assert repo.read(name % LATIN) == ingress("odd")
    assert "networking.k8s.io/v1" in repo.read("größe.yaml")


@pytest.mark.parametrize("format", FORMATS)
def test_every_format_names_it_even_if_a_pattern_matches_it(repo, format):
    repo.write(f"{LATIN}.yaml", ingress())
    repo.write("a.yaml", ingress())
    repo.commit()
    repo.write(".gitignore", "caf*")
    said = repo.run("check", "--to", "1.22", "--format", format, code=1).stdout
    assert "xe9.yaml" in said


def test_a_link_to_such_a_file_is_checked_but_not_patched(repo):
    repo.write(f"{LATIN}.yaml", ingress())
    (repo.root / "a.yaml").symlink_to(f"{LATIN}.yaml")
    plan = repo.plan("1.22", "1.21", out=PLAN)
    assert only(plan, "ingress-api").file == "a.yaml"
    assert not plan.steps[0].patches


def test_an_overlay_in_such_a_directory_is_not_forgotten(repo):
    repo.write("base/a.yaml", ingress())
    repo.write("base/kustomization.yaml", "resources: [a.yaml]")
    patch = "[{op: replace, path: /spec/backend/serviceName, value: b}]"
    overlay = f"resources: [../base]\npatches: [{{target: {{kind: Ingress}}, patch: '{patch}'}}]"
    repo.write(f"{LATIN}/kustomization.yaml", overlay)
    plan = repo.plan("1.22", "1.21", paths="base", out=PLAN)
    assert not plan.steps[0].patches
    assert SHOWN in repo.run("base", "--from", "1.21", "--to", "1.22").stdout


def test_such_an_argument_is_refused(repo):
    repo.write(f"{LATIN}/a.yaml", ingress())
    for arguments in (["check", LATIN], ["--from", "1.21", "--out", LATIN]):
        assert f"{SHOWN} is not valid UTF-8" in repo.run(*arguments, code=2).stderr
    with pytest.raises(upgrade_plan.UpgradePlanError, match="not valid UTF-8"):
        upgrade_plan.check(LATIN)


def test_the_directories_above_the_repository_may_have_any_name(repo, monkeypatch):
    repo.write(f"{LATIN}/a.yaml", ingress())
    monkeypatch.chdir(LATIN)
    repo.plan("1.22", "1.21", out="plan")
    upgrade_plan.apply("plan")
    assert "networking.k8s.io/v1" in repo.read(f"{LATIN}/a.yaml")
