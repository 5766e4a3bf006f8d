"""Local charts under the real helm."""

import os
import shutil

import pytest

import upgrade_plan
from tests.charts import application, helmfile, release, write
from tests.support import found, ingress, only

BUDGET = """
    {{- if .Capabilities.APIVersions.Has "%s" }}
    apiVersion: %s
    {{- else }}
    apiVersion: %s
    {{- end }}
    kind: PodDisruptionBudget
    metadata:
      name: {{ .Release.Name }}
"""


@pytest.fixture
def chart(repo):
    repo.write("shop/Chart.yaml", "apiVersion: v2\nname: shop\nversion: 1.0.0\n")
    repo.write("shop/values.yaml", "ingress: true\npassword: planted-value\n")
    repo.write("shop/templates/_helpers.tpl", '{{- define "api" }}extensions/v1beta1{{ end }}')
    body = ingress("{{ .Release.Name }}", '{{ include "api" . }}')
    repo.write(
        "shop/templates/ingress.yaml", f"{{{{- if .Values.ingress }}}}\n{body}{{{{- end }}}}\n"
    )
    return repo


def test_a_finding_points_at_the_template_and_has_no_patch(chart):
    before = chart.contents()
    plan = chart.migrate("1.22", "1.20")
    finding = only(plan, "ingress-api")
    assert (finding.file, finding.line) == ("shop/templates/ingress.yaml", 2)
    assert (finding.status, plan.steps[finding.step - 1].title) == ("manual", "Kubernetes 1.22")
    assert chart.contents() == before
    assert not plan.unassessed


@pytest.mark.parametrize(
    "choice",
    [
        ("policy/v1beta1", "policy/v1beta1", "policy/v1"),
        ("policy/v1/PodDisruptionBudget", "policy/v1", "policy/v1beta1"),
    ],
    ids=["asks for the old API", "asks for the new kind"],
)
def test_a_chart_that_asks_the_cluster_gets_each_versions_true_answer(chart, choice):
    chart.write("shop/templates/ingress.yaml", BUDGET % choice)
    plan = chart.plan("1.26", "1.20")
    assert plan.scanned.objects == 1
    assert [finding for finding in plan.findings if finding.file] == []


def test_a_helm_release_brings_its_values(chart):
    chart.write("shop/values.yaml", "ingress: false\n")
    chart.write(
        "shop/templates/ingress.yaml", "{{ if .Values.ingress }}\n" + ingress() + "{{ end }}"
    )
    plan = chart.plan("1.22", "1.21")
    assert not found(plan, "ingress-api")
    assert ("leftover-api", "shop/templates/ingress.yaml", 2) in [
        (each.code, each.file, each.line) for each in plan.unassessed
    ]
    chart.write(
        "release.yaml",
        "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: shop}\n"
        "spec: {chart: {spec: {chart: ./shop}}, values: {ingress: true}}\n",
    )
    plan = chart.plan("1.22", "1.21")
    assert found(plan, "ingress-api")
    assert not plan.unassessed


def test_kube_version_blocks_its_step_and_a_missing_dependency_stops_nothing(chart):
    chart.write(
        "shop/Chart.yaml",
        "apiVersion: v2\nname: shop\nversion: 1.0.0\nkubeVersion: <1.22.0-0\n"
        "dependencies: [{name: db, version: 1.0.0, repository: 'https://example.com'}]\n",
    )
    plan = chart.plan("1.23", "1.20")
    assert only(plan, "chart-kube-version").step == only(plan, "ingress-api").step == 2
    assert [each.reason for each in plan.unassessed] == [
        "The chart db 1.0.0 has not been downloaded."
    ]


def test_a_chart_that_does_not_render_is_named_without_its_values(chart):
    chart.write("shop/templates/fails.yaml", "# First.\n{{ fail .Values.password }}\n")
    result = upgrade_plan.check(to={"kubernetes": "1.22"})
    assert "at templates/fails.yaml:2" in only(result, "unreadable-file").message
    assert "planted" not in repr(result)


def test_each_values_file_of_a_chart_is_tried(chart):
    chart.write("shop/values.yaml", "ingress: false\n")
    chart.write("shop/values-prod.yaml", "ingress: true\n")
    assert found(chart.plan("1.22", "1.21"), "ingress-api")


ON = {"ingress": True}
FROM_GIT = {"chart": "./shop", "valuesFiles": ["./on.yaml"], "sourceRef": {"kind": "GitRepository"}}


@pytest.mark.parametrize(
    "files",
    [
        {"a.yaml": release(chart={"spec": FROM_GIT}), "on.yaml": ON},
        {
            "a.yaml": application(
                source={
                    "path": "shop",
                    "helm": {"parameters": [{"name": "ingress", "value": "true"}]},
                }
            )
        },
        {"helmfile.yaml": helmfile(chart="./shop", values=["on.yaml"]), "on.yaml": ON},
        {
            "fleet.yaml": {
                "helm": {"chart": "shop"},
                "targetCustomizations": [{"helm": {"values": ON}}],
            }
        },
    ],
    ids=["Flux's valuesFiles", "Argo CD's parameters", "Helmfile", "a Fleet target"],
)
def test_a_chart_is_rendered_with_every_layer_of_its_values(chart, files):
    write(chart, {"shop/values.yaml": {"ingress": False}} | files)
    assert only(chart.plan("1.22", "1.21"), "ingress-api").file == "shop/templates/ingress.yaml"


def test_values_that_could_not_be_read_are_named(chart):
    secret = [{"kind": "Secret", "name": "own"}]
    write(chart, {"a.yaml": release(chart={"spec": {"chart": "./shop"}}, valuesFrom=secret)})
    (entry,) = chart.plan("1.22", "1.21").unassessed
    assert (entry.code, "the Secret own" in entry.reason) == ("unread-values", True)


def test_an_object_that_comes_out_without_an_api_version_blocks_that_step(chart):
    is_old = 'semverCompare "<1.22-0" .Capabilities.KubeVersion.Version'
    choice = f"{{{{ if {is_old} }}}}extensions/v1beta1{{{{ end }}}}"
    chart.write("shop/templates/_helpers.tpl", f'{{{{- define "api" }}}}{choice}{{{{ end }}}}')
    plan = chart.plan("1.23", "1.20")
    finding = only(plan, "chart-no-api-version")
    assert (finding.line, plan.steps[finding.step - 1].title) == (2, "Kubernetes 1.22")


def test_a_chart_that_does_not_render_is_tried_once(chart, tmp_path, monkeypatch):
    chart.write("shop/templates/fails.yaml", "{{ fail .Capabilities.KubeVersion.Version }}\n")
    chart.write(
        "../bin/helm", f'#!/bin/sh\necho >> {tmp_path}/runs\nexec {shutil.which("helm")} "$@"\n'
    )
    (tmp_path / "bin/helm").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin{os.pathsep}{os.environ['PATH']}")
    chart.plan("1.26", "1.20")
    assert (tmp_path / "runs").read_text() == "\n"
