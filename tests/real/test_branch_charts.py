"""`check --base` on a branch that changes a chart, with the real helm."""

import pytest

from planner.output.wording import check_verdict
from tests.branches import against_main, branch_off, changes, failing, k3s
from tests.support import only
from tests.wiki_chart import publish, wiki

CHARTS = {"charts": ["../charts"]}
DARK = {"theme": "planted-dark"}
REFUSES = '{{- if .Values.legacy }}{{ fail "no" }}{{ end }}\n'


@pytest.fixture(autouse=True)
def _main(repo):
    publish(repo, "1.0.0", more=REFUSES, cron="batch/v1beta1")
    publish(repo, "2.0.0", theme="look.theme")
    backup = wiki("1.0.0", "other", values={"backup": True})
    files = {"plan.yaml": k3s("v1.24.17+k3s1"), "other.yaml": backup}
    branch_off(repo, files | {"a.yaml": wiki("1.0.0", values=DARK)})


@pytest.mark.parametrize("version", ["2.0.0", "2.x"])
def test_a_value_that_the_new_chart_ignores_fails_the_branch(repo, version):
    repo.write("a.yaml", wiki(version, values=DARK))
    result = against_main(**CHARTS)
    assert only(result, "chart-ignores-value").file == "a.yaml"
    assert changes(result) == [("chart/wiki", "1.0.0", "2.0.0", True)]
    assert "planted" not in repr(result)


def test_a_value_that_is_moved_with_the_version_is_fine(repo):
    repo.write("a.yaml", wiki("2.0.0", values={"look": DARK}))
    verdict = check_verdict(against_main(**CHARTS), "warning")
    assert verdict.startswith("Check passed: no new findings against main. Judged: chart/wiki")


def test_a_new_value_that_the_same_chart_refuses_fails_the_branch(repo):
    repo.write("a.yaml", wiki("1.0.0", values=DARK | {"legacy": True}))
    assert failing(against_main(**CHARTS)) == ["chart-does-not-render"]


def test_a_new_minor_is_held_against_the_charts_that_stay(repo):
    repo.write("plan.yaml", k3s("v1.25.16+k3s4"))
    assert only(against_main(**CHARTS), "chart-removed-api").file == "other.yaml"
