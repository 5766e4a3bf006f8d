"""A removed apiVersion that no finding accounts for is listed, and prose and schemas are not."""

import json

import pytest

import upgrade_plan
from tests.charts import OLD, dump, flux, manifest, write

JOB = manifest("batch/v1beta1", "CronJob", "a")
TEXT = "apiVersion: batch/v1beta1\nkind: CronJob\n"
ASKS = '{{ if .Capabilities.APIVersions.Has "%s" }}\n'
BEFORE = '{{ if semverCompare "<1.8-0" .Capabilities.KubeVersion.Version }}\n'


def leftovers(repo, files, to="1.25"):
    write(repo, {"service.yaml": manifest("v1", "Service", "a")} | files)
    entries = upgrade_plan.check(to={"kubernetes": to}).unassessed
    return [(each.file, each.line) for each in entries if each.code == "leftover-api"]


@pytest.mark.parametrize(
    ("name", "content", "line"),
    [
        ("play.yml", [{"k8s": {"definition": JOB}}], 3),
        ("values.yaml", {"extraObjects": [dump(JOB)]}, 3),
        ("values.yaml", {"jobs": {"apiVersion": "batch/v1beta1"}}, 2),
        ("values.yaml", {"apiVersion": "batch/v1beta1"}, 1),
        ("map.yaml", manifest("v1", "ConfigMap", "a", data={"job": json.dumps(JOB)}), 7),
        ("deploy.sh", f"kubectl apply -f - <<END\n{TEXT}END\n", 2),
        ("main.tf", 'manifest = {\n  apiVersion = "batch/v1beta1"\n  kind = "CronJob"\n}\n', 2),
        ("job.jsonnet", "{\n  apiVersion: 'batch/v1beta1',\n}\n", 2),
        (".env", "JOB_API=batch/v1beta1\n", 1),
        ("job.j2", "apiVersion: {{ api | default('batch/v1beta1') }}\n", 1),
        ("job.tpl", ASKS % "example.com/v1" + "api: batch/v1beta1\n{{ end }}", 2),
        ("job.yaml", "apiVersion: ${API:-batch/v1beta1}\nkind: CronJob\n", 1),
        ("job.yaml", "apiVersion: ${API:=batch/v1beta1}\nkind: CronJob\n", 1),
        ("job.tpl", BEFORE + "none\n{{ else }}\nbatch/v1beta1\n{{ end }}", 4),
        ("job.tpl", ASKS % "example.com/v1" + "apps/v1\nbatch/v1beta1\n{{ end }}", 3),
        ("values.yaml", {"swagger": "enabled", "extra": [JOB]}, 3),
        ("Pulumi.yaml", {"resources": {"a": {"properties": JOB}}}, 4),
        ("a.sh", "echo 'a #1' && API=batch/v1beta1 ./deploy\n", 1),
        ("a.ytt", '#@ api = "batch/v1beta1"\n', 1),
        ("values.yaml", "a:\n- kind: CronJob\n  apiVersion: batch/v1beta1\n- kind: Job\n", 3),
    ],
)
def test_it_is_listed_with_its_line_from_the_version_that_removes_it(repo, name, content, line):
    assert leftovers(repo, {name: content}) == [(name, line)]
    assert leftovers(repo, {}, "1.24") == []


def recorded(**metadata):
    own = manifest("batch/v1", "CronJob", "a")
    return own | {"metadata": own["metadata"] | metadata}


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("README.md", TEXT),
        ("a.yaml", "# was batch/v1beta1\na: b  # batch/v1beta1\n"),
        ("a.yaml", {"help": "Clusters before this one only have batch/v1beta1"}),
        ("a.yaml", JOB),
        ("a.yaml", {"apiVersion": "v1", "kind": "List", "items": [JOB, JOB]}),
        ("a.yaml", recorded(managedFields=[{"apiVersion": "batch/v1beta1"}])),
        ("a.yaml", recorded(ownerReferences=[{"apiVersion": "batch/v1beta1", "kind": "CronJob"}])),
        (
            "a.yaml",
            recorded(
                annotations={"kubectl.kubernetes.io/last-applied-configuration": json.dumps(JOB)}
            ),
        ),
        ("a.yaml", {"openAPIV3Schema": {"default": {"enum": ["batch/v1beta1"]}}}),
        (
            "a.json",
            json.dumps({"$schema": "http://example.com", "enum": ["batch/v1beta1"]}, indent=1),
        ),
        ("main.go", 'import "k8s.io/api/batch/v1beta1"\n'),
        ("a.yaml", {"api": "example.com/v1beta1", "other": "my-batch/v1beta1"}),
        ("a.tpl", ASKS % "batch/v1" + "batch/v1\n{{ else }}\nbatch/v1beta1\n{{ end }}"),
        ("a.tpl", ASKS % "batch/v1beta1" + "batch/v1beta1\n{{ end }}"),
        ("a.tpl", BEFORE + "batch/v1beta1\n{{ end }}"),
        (
            "a.tpl",
            "{{ $new := .Capabilities.APIVersions.Has $api }}\n"
            "{{ if $new }}batch/v1{{ else }}batch/v1beta1{{ end }}",
        ),
        ("a.tpl", '{{ ternary "batch/v1" "batch/v1beta1" (.Capabilities.APIVersions.Has $a) }}'),
        ("a.tpl", "{{/*\nbatch/v1beta1\n*/}}"),
        ("docs/upgrade.txt", TEXT),
    ],
)
def test_what_cannot_be_deployed_or_has_a_finding_is_not(repo, name, content):
    assert leftovers(repo, {name: content}) == []


def test_the_kind_is_not_taken_from_the_next_item(repo):
    items = [
        {"kind": kind, "apiVersion": "storage.k8s.io/v1beta1"}
        for kind in ("CSIDriver", "CSIStorageCapacity")
    ]
    assert leftovers(repo, {"values.yaml": {"extra": items}}, "1.22") == [("values.yaml", 3)]


def test_an_old_version_outside_the_pins_is_listed_once_the_add_on_moves(repo):
    script = f"# cert-manager {OLD}\nCERT_MANAGER_VERSION={OLD}\n"
    write(repo, {"a.yaml": flux(), "install.sh": script, "other.sh": f"SHOP={OLD}\n"})

    def listed(to):
        entries = repo.plan(to, "1.24").unassessed
        return [(each.file, each.line) for each in entries if each.code == "leftover-version"]

    assert (listed({"cert-manager": "1.9"}), listed("1.24")) == ([("install.sh", 2)], [])
