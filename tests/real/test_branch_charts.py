"""`check --base` on a branch that changes a chart, with the real helm."""

import pytest

import upgrade_plan
from planner.output.wording import check_verdict
from tests.branches import against_main, branch_off, changes, failing, k3s
from tests.charts import dump, manifest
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


@pytest.mark.parametrize(
    ("version", "values"),
    [
        ("2.0.0", {"looks": DARK}),
        ("2.0.0", {"look": {"skin": "planted-dark"}}),
        ("1.0.0", {"look": DARK}),
    ],
)
def test_a_value_that_is_moved_to_a_key_that_is_not_read_fails_the_branch(repo, version, values):
    repo.write("a.yaml", wiki(version, values=values))
    result = against_main(**CHARTS)
    assert failing(result) == ["chart-ignores-value"]
    assert ("1 value",) in [each.breaks for each in result.charts]
    assert "planted" not in repr(result)


@pytest.mark.parametrize("values", [{}, {"theme": "light"}, DARK | {"spare": 1}, {"spare": "x"}])
def test_a_value_that_is_only_changed_added_or_removed_is_fine(repo, values):
    repo.write("a.yaml", wiki("1.0.0", values=values))
    assert check_verdict(against_main(**CHARTS), "warning").startswith("Check passed")


STORE = """\
{{- if not .Values.without }}
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: "{{ .Release.Name }}"}
spec:
  serviceName: {{ .Values.service | default "pages" }}
  replicas: {{ .Values.replicas | default 1 }}
  volumeClaimTemplates: [{metadata: {name: data}}]
  template: {spec: {containers: [{image: "{{ .Values.registry }}/store:{{ .Chart.Version }}"}]}}
{{- end }}
---
"""


@pytest.mark.parametrize(
    ("edit", "expected"),
    [
        ({"values": {"replicas": 2}}, set()),
        ({"values": {"service": "other"}}, {("chart-immutable-field", "blocker")}),
        ({"values": {"without": True}}, {("chart-loses-data", "warning")}),
        (
            {"releaseName": "shelf"},
            {("chart-loses-data", "blocker"), ("chart-replaces-workload", "warning")},
        ),
    ],
)
def test_the_objects_are_compared_where_the_version_stays(repo, edit, expected):
    publish(repo, "1.0.0", name="store", more=STORE)
    repo.write("b.yaml", wiki("1.0.0", "store", chart="store"))
    repo.commit()
    repo.git("branch", "--force", "main")
    repo.write("b.yaml", wiki("1.0.0", "store", chart="store", **edit))
    assert {(e.rule, e.severity) for e in against_main(**CHARTS).findings} == expected


def test_keys_and_images_from_a_secret_are_not_shown(repo):
    users = "{kind: Users, apiVersion: a/v1, spec: {{ toJson .Values.users }} }\n---\n"
    publish(repo, "1.0.0", name="store", more=STORE + users)
    publish(repo, "2.0.0", name="store", more=STORE)
    text = dump({"users": {"planted-user": "admin"}, "registry": "planted.example.org"})
    repo.write(
        "secret.yaml",
        dump(manifest("v1", "Secret", "own", "apps", stringData={"values.yaml": text})),
    )
    repo.write(
        "b.yaml",
        wiki("1.0.0", "store", chart="store", valuesFrom=[{"kind": "Secret", "name": "own"}]),
    )
    plan = upgrade_plan.plan(
        ["b.yaml", "secret.yaml"],
        to={"chart/store": "2.0.0"},
        from_={"kubernetes": "1.30"},
        **CHARTS,
    )
    assert "users.REDACTED" in only(plan, "chart-ignores-value").message
    assert "REDACTED/store:2.0.0" in plan.steps[-1].artifacts
    assert "planted" not in repr(plan)
