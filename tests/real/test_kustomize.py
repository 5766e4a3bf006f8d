"""Our trees under the real kustomize."""

import shutil
import subprocess

import pytest

import upgrade_plan
from migrations.documents.yaml.parse import load
from tests.support import PLAN, PROJECT

TREES = sorted((PROJECT / "tests/trees").iterdir())
ROUTE = {"from_": {"kubernetes": "1.15"}, "to": {"kubernetes": "1.27"}}


def built(directory):
    done = subprocess.run(["kustomize", "build", directory], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def overlays(root):
    files = sorted(root.glob("*/kustomization.yaml"))
    return [file.parent for file in files if "kind: Component" not in file.read_text()]


def migrated_alone(text, directory):
    directory.mkdir()
    (directory / "all.yaml").write_text(text)
    upgrade_plan.plan(directory, **ROUTE, out=directory / "plan")
    upgrade_plan.apply(directory / "plan", root=directory, all_steps=True)
    return load((directory / "all.yaml").read_text())


@pytest.mark.parametrize("tree", TREES, ids=lambda tree: tree.name)
def test_each_overlay_builds_what_its_old_build_would_be_migrated_to(repo, tmp_path, tree):
    shutil.copytree(tree, repo.root, dirs_exist_ok=True)
    before = {overlay: built(overlay) for overlay in overlays(repo.root)}

    plan = repo.migrate("1.27", "1.15")

    left = [f for f in plan.findings if f.file and f.needs_person and f.severity != "note"]
    assert [finding.remedy for finding in left] == []
    for overlay, text in before.items():
        assert "v1beta1" in text
        assert load(built(overlay)) == migrated_alone(text, tmp_path / overlay.name), overlay.name


@pytest.mark.parametrize("tree", TREES, ids=lambda tree: tree.name)
def test_the_component_builds_the_same_objects_as_editing_in_place(repo, tmp_path, tree):
    shutil.copytree(tree, repo.root, dirs_exist_ok=True)
    in_place = shutil.copytree(tree, tmp_path / "in-place")
    untouched = repo.contents()
    plan = repo.plan("1.27", "1.15", out=PLAN)
    upgrade_plan.apply(shutil.copytree(PLAN, tmp_path / "copy"), root=in_place, all_steps=True)

    for _ in plan.steps:
        upgrade_plan.apply(PLAN, overlay="upgrade")
        upgrade_plan.done(PLAN)

    assert {path: path.read_bytes() for path in untouched} == untouched
    for name in {overlay.name for overlay in overlays(repo.root)} - {"base"}:
        repo.write(
            "wrapper/kustomization.yaml", f"resources: [../{name}]\ncomponents: [../upgrade]"
        )
        assert load(built("wrapper")) == load(built(in_place / name)), name
