"""A rename is patched only if helm renders the same effect. The charts are stand-ins."""

import pytest

from tests import charts
from tests.chart_files import chart_files, unpacked
from tests.support import found, only

SERVICE = """
apiVersion: v1
kind: Service
metadata:
  name: edge
  labels: {chart: "{{ .Chart.Version }}"}
  annotations: {token: "{{ randAlphaNum 9 }}"}
spec:
  %s
"""
READS_OLD = SERVICE % 'type: {{ .Values.service.type | default "LoadBalancer" }}'
READS_NEW = SERVICE % 'type: {{ (.Values.service.spec).type | default "ClusterIP" }}'
READS_NONE = SERVICE % "type: LoadBalancer"
ORIGINAL, MIRROR = "https://traefik.github.io/charts", "https://mirror.example.com"
NODE_PORT = {"service": {"type": "NodePort"}}


@pytest.fixture
def judged(repo, tmp_path_factory):
    def judge(old, new, values=NODE_PORT, url=ORIGINAL, versions=("39.0.0", "40.0.0")):
        home = tmp_path_factory.mktemp("charts")
        for at, text in zip(versions, (old, new), strict=True):
            files = {"templates/own.yaml": text, "values.yaml": "service: {}"}
            unpacked(home / at, chart_files("traefik", at, files))
        source = {"repoURL": url, "chart": "traefik", "targetRevision": versions[0]}
        source["helm"] = {"valuesObject": values}
        charts.write(repo, {"app.yaml": charts.application(source=source)})
        return repo.plan({"chart/traefik": versions[1]}, {"kubernetes": "1.33"}, charts=[home])

    return judge


@pytest.mark.parametrize("url", [ORIGINAL, MIRROR])
def test_a_rename_with_the_same_effect_is_patched_from_any_repository(judged, url):
    plan = judged(READS_OLD, READS_NEW, url=url)

    finding = only(plan, "chart-value")
    assert (finding.status, finding.severity) == ("patched", "blocker")
    assert [
        each for each in plan.findings if each.needs_person and "service." in each.message
    ] == []


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        (READS_OLD, READS_NONE, "did not have the same effect"),
        (READS_NONE, READS_NEW, "did not have the same effect"),
        (READS_OLD, READS_NEW.replace("type: {{", "clusterIP: {{"), "did not have the same effect"),
        (READS_OLD, '{{ if .Values.service.spec }}{{ fail "no" }}{{ end }}', "did not render"),
    ],
    ids=["lost", "turned on", "elsewhere", "refused"],
)
def test_a_rename_that_helm_does_not_confirm_is_left_to_a_person(judged, old, new, words):
    plan = judged(old, new)

    finding = only(plan, "chart-value")
    assert (finding.status, finding.severity) == ("manual", "blocker")
    assert words in finding.remedy
    assert "chart-value" not in [each.rule for step in plan.steps for each in step.patches]


@pytest.mark.parametrize(("url", "status"), [(ORIGINAL, "patched"), (MIRROR, "manual")])
def test_a_value_without_effect_does_not_show_which_chart_a_mirror_holds(judged, url, status):
    assert only(judged(READS_NONE, READS_NONE, url=url), "chart-value").status == status


def test_a_value_that_the_new_chart_refuses_does_not_stop_the_test_of_another(judged):
    new = '{{ if .Values.legacy }}{{ fail "no" }}{{ end }}' + READS_NEW

    plan = judged(READS_OLD, new, NODE_PORT | {"legacy": True})

    assert only(plan, "chart-value").status == "patched"


def test_a_render_covers_a_version_that_the_catalog_does_not(judged):
    plan = judged(READS_OLD, READS_NEW, url=MIRROR, versions=("1.0.0", "99.0.0"))

    assert only(plan, "chart-value").status == "patched"


@pytest.mark.parametrize(("level", "status"), [("$log.level", "patched"), ('"INFO"', "manual")])
def test_each_part_of_a_value_that_turns_an_object_on_is_tested(judged, level, status):
    logger = "{{ with $log := %s }}\nkind: Logger\napiVersion: a/v1\nlevel: {{ %s }}\n{{ end }}"
    values = {"logs": {"general": {"level": "DEBUG", "format": "json"}}}
    old, new = logger % ("(.Values.logs).general", "$log.level"), logger % (".Values.log", level)

    plan = judged(old, new, values, versions=("40.0.0", "41.0.0"))

    assert only(plan, "chart-value").status == status


@pytest.mark.parametrize(("kept", "status"), [("--logs", "patched"), ("--other", "manual")])
def test_a_feature_that_is_on_in_both_charts_may_bring_more_in_the_new_one(judged, kept, status):
    old = SERVICE % "args: [{{ if ((.Values.logs).access).enabled }}--logs{{ end }}]"
    new = SERVICE % f"args: [{{{{ if (.Values.accessLog).enabled }}}}{kept}, --more{{{{ end }}}}]"

    plan = judged(old, new, {"logs": {"access": {"enabled": True}}}, versions=("40.0.0", "41.0.0"))

    assert only(plan, "chart-value").status == status


def test_two_renames_in_a_row_are_tested_as_one(judged):
    old = SERVICE % "to: {{ (((.Values.ports).web).redirectTo).port }}"
    new = SERVICE % "to: {{ (((((.Values.ports).web).http).redirections).entryPoint).to }}"
    values = {"ports": {"web": {"redirectTo": {"port": "websecure"}}}}

    plan = judged(old, new, values, MIRROR, ("33.2.1", "39.0.0"))

    assert [each.status for each in found(plan, "chart-value")] == ["patched"] * 2
