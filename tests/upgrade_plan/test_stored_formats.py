"""What users have stored. Never change tests/formats/1: every release has to open it."""

import json
import shutil
import subprocess
import sys

import jsonschema
import pytest

import upgrade_plan
from tests.support import PROJECT, only

SCHEMA = PROJECT / "docs/plan.schema.json"


@pytest.fixture
def stored(repo):
    shutil.copytree(PROJECT / "tests/formats/1", repo.root, dirs_exist_ok=True)
    return repo


def test_a_plan_under_way_goes_on_to_its_end(stored):
    assert "applied  2" in stored.run("status", "plan").stdout
    upgrade_plan.done("plan")
    upgrade_plan.apply("plan", all_steps=True)
    assert "kubernetes_version: v1.25.16-rancher2-3" in stored.read()
    assert "batch/v1\n" in stored.read("apps/report.yaml")


def test_refreshing_it_keeps_its_steps_decisions_and_settings(stored):
    before = json.loads(stored.read("plan/plan.json"))
    plan = upgrade_plan.refresh("plan")
    assert [step.id for step in plan.steps[:2]] == [step["id"] for step in before["steps"][:2]]
    assert only(plan, "frozen-registry").status == "rejected"
    assert only(plan, "disruption-budget-api").status == "ignored"


def test_a_user_catalog_gives_its_releases_hazards_and_addons(stored):
    assert (
        "v1.32.20-rancher1-1" in stored.run("versions", "kubernetes", "--catalog", "catalog").stdout
    )
    assert "Stay on" in stored.run("explain", "our-storage-driver", "--catalog", "catalog").stdout
    assert "1.4.2" in stored.run("versions", "gate", "--catalog", "catalog").stdout


@pytest.mark.parametrize(
    ("file", "key"),
    [
        ("plan/plan.json", "schema_version"),
        ("plan/progress.json", "schema_version"),
        ("catalog/releases/rke-v1.8.14.json", "format"),
    ],
)
def test_a_newer_format_is_refused(stored, file, key):
    stored.write(file, json.dumps(json.loads(stored.read(file)) | {key: 2}))
    assert "Install a newer upgrade-plan" in stored.run("refresh", "plan", code=2).stderr


def test_old_and_new_plans_fit_the_published_schema(stored):
    schema = json.loads(SCHEMA.read_text())
    jsonschema.validate(json.loads(stored.read("plan/plan.json")), schema)
    plan = json.loads(stored.run(PROJECT / "examples/rancher-stack", "--format", "json").stdout)
    jsonschema.validate(plan, schema)
    plan["steps"][0]["number"] = "one"
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(plan, schema)


def test_the_published_schema_is_current():
    script = PROJECT / "scripts/plan_schema.py"
    assert subprocess.check_output([sys.executable, script], text=True) == SCHEMA.read_text()


def test_a_stored_plan_opens_although_it_names_a_file_that_is_not_utf8(repo):
    repo.cluster(23)
    repo.write("cafe.yaml", "apiVersion: batch/v1beta1\nkind: CronJob\nmetadata: {name: a}\n")
    repo.plan("1.25", out="plan")
    stored = repo.read("plan/plan.json").replace("cafe.yaml", r"caf\udce9\ud83d\udca9.yaml")
    repo.write("plan/plan.json", stored.encode())

    assert "apply step 1" in repo.run("status", "plan").stdout
    assert upgrade_plan.refresh("plan").reached
