"""What `explain` shows is what happens."""

import subprocess
import sys

import pytest

from migrations.rules import all_rules
from migrations.subjects import CLUSTER_CONFIG
from tests.support import NODES, PROJECT, found


@pytest.mark.parametrize("rule", all_rules().values(), ids=list(all_rules()))
def test_a_rule_does_what_its_example_shows_and_a_second_run_changes_nothing(repo, rule):
    example = rule.example
    start, end = example.from_, example.to
    head = ""
    if rule.kinds and rule.kinds[0] == CLUSTER_CONFIG and not rule.among:
        head = (
            NODES if "kubernetes_version" in example.before else NODES + "kubernetes_version: {}\n"
        )
    name = "cluster.yml" if head else example.file or "objects.yaml"
    repo.write(name, head.replace("{}", start) + example.before)

    if example.kubernetes:
        addon = rule.components[0]
        plan = repo.migrate({addon: end}, {addon: start, "kubernetes": example.kubernetes})
    else:
        plan = repo.migrate(end, start)
    statuses = {finding.status for finding in found(plan, rule.id)}
    if rule.id in (
        "release-version",
        "rke-provider-version",
    ):  # the version is the step itself, and no finding
        statuses = {"patched" for step in plan.steps for e in step.patches if e.rule == rule.id}

    assert ("patched" if example.after else "manual") in statuses
    assert repo.read(name) == head.replace("{}", end) + (example.after or example.before)
    assert rule.title and rule.why and rule.sources


def test_the_rules_page_is_current():
    script = PROJECT / "scripts/rules_page.py"
    page = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert page.stdout == (PROJECT / "docs/rules.md").read_text(), "run `make docs`"
