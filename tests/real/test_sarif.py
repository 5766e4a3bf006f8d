"""SARIF output against the SARIF 2.1.0 JSON schema."""

import json
import shutil

import jsonschema
import pytest

from tests.real import sarif_schema
from tests.support import PROJECT, ingress


def errors(log):
    schema = sarif_schema.load()
    validator = jsonschema.validators.validator_for(schema)(schema)
    return [f"{error.json_path}: {error.message}" for error in validator.iter_errors(log)]


def sarif(repo, *args, code=0):
    return json.loads(repo.run(*args, "--format", "sarif", code=code).stdout)


@pytest.mark.parametrize(
    ("example", "args", "code"),
    [
        ("rke-cluster", ["plan", "--to", "1.34"], 3),
        ("rancher-stack", ["plan"], 0),
        ("manifests", ["check", "--to", "1.25"], 1),
        ("leaving-rke1", ["exit"], 0),
    ],
)
def test_the_examples_are_valid(repo, example, args, code):
    shutil.copytree(PROJECT / "examples" / example, repo.root, dirs_exist_ok=True)
    log = sarif(repo, *args, code=code)
    assert log["runs"][0]["results"]
    assert errors(log) == []


def test_fixes_are_valid(repo):
    repo.write("a.yaml", ingress())
    log = sarif(repo, "check", "--to", "1.22", code=1)
    assert log["runs"][0]["results"][0]["fixes"]
    assert errors(log) == []


def test_a_log_without_results_is_valid(repo):
    repo.write("a.yaml", ingress())
    assert errors(sarif(repo, "check", "--to", "1.15")) == []


def test_a_broken_log_is_caught(repo):
    repo.write("a.yaml", ingress())
    log = sarif(repo, "check", "--to", "1.22", code=1)
    (result,) = log["runs"][0]["results"]
    result["level"] = "blocker"
    result["locations"][0]["physicalLocation"]["region"]["startLine"] = 0
    del result["message"]
    assert len(errors(log)) == 3
