"""Release records, templates and encrypted files. tests/real renders charts with helm."""

import base64
import gzip
import json

import pytest

import upgrade_plan
from tests.support import found, helm_release, ingress, only

TEMPLATE = """
    {{- if .Values.enabled }}
    apiVersion: extensions/v1beta1
    kind: Deployment
    metadata:
      name: {{ include "name" . }}
      labels:
        {{- include "labels" . | nindent 4 }}
    spec:
      template:
        spec:
          containers:
            - image: k8s.gcr.io/pause:{{ .Values.tag }}
    {{- end }}
"""


def test_a_release_blocks_each_step_that_removes_one_of_its_apis(repo):
    apis = ("extensions/v1beta1 Ingress", "policy/v1beta1 PodSecurityPolicy", "v1 Service")
    repo.write("release.json", helm_release("shop", *apis))
    plan = repo.plan("1.25", "1.21")
    steps = [plan.steps[finding.step - 1].title for finding in found(plan, "helm-release-api")]
    assert steps == ["Kubernetes 1.22", "Kubernetes 1.25"]
    assert "Before the cluster goes to 1.25" in found(plan, "helm-release-api")[1].remedy


@pytest.mark.parametrize(
    ("record", "cause"),
    [(b"not helm's", "not in Helm's format"), (gzip.compress(b" " * 2**27, 1), "more than 64 MiB")],
    ids=["garbage", "too large"],
)
def test_a_record_that_cannot_be_read_is_no_all_clear(repo, record, cause):
    secret = json.loads(helm_release("shop"))
    secret["data"]["release"] = base64.b64encode(base64.b64encode(record)).decode()
    repo.write("release.json", json.dumps(secret))
    assert cause in only(upgrade_plan.check(to={"kubernetes": "1.25"}), "helm-release-api").message


@pytest.mark.parametrize("name", ["chart/templates/a.yaml", "a.yaml", "a.yaml.j2"])
def test_a_template_gets_the_findings_that_its_text_shows_and_no_patch(repo, monkeypatch, name):
    monkeypatch.setenv("PATH", "")
    repo.write("chart/Chart.yaml", "apiVersion: v2\nname: chart\nversion: 1.0.0\n")
    repo.write(name, TEMPLATE)
    plan = repo.plan("1.25", "1.15")
    assert [(f.rule, f.line, f.status) for f in plan.findings if f.file == name] == [
        ("workload-api", 2, "manual"),
        ("frozen-registry", 12, "manual"),
    ]
    assert plan.unassessed
    assert not any(step.patches for step in plan.steps)


def test_a_template_that_chooses_its_api_raises_no_alarm(repo):
    choice = (
        "{{- if .New }}\napiVersion: batch/v1\n{{- else }}\napiVersion: batch/v1beta1\n{{- end }}"
    )
    repo.write("a.yaml", f"{choice}\nkind: CronJob\n")
    result = upgrade_plan.check(to={"kubernetes": "1.25"})
    assert [finding.rule for finding in result.findings] == ["unreadable-file"]


def test_a_sops_file_is_reported_and_never_edited(repo):
    repo.write("a.yaml", ingress() + "sops: {mac: x}\n---\n" + ingress("b"))
    repo.write("b.yaml", "apiVersion: ENC[x]\nkind: ENC[y]\nsops: {mac: x}\n")
    before = repo.contents()
    plan = repo.migrate("1.22", "1.21")
    assert repo.contents() == before
    assert {finding.status for finding in found(plan, "ingress-api")} == {"manual"}
    assert [each.file for each in plan.unassessed if "SOPS" in each.reason] == ["a.yaml", "b.yaml"]
