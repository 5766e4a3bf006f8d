"""The known changes of charts, on plain values."""

import pytest
import yaml

from compat.versions import version
from migrations.chart_pin import ChartSource
from migrations.deployed import ChartMove
from migrations.value_changes import changed_values, renamed_values

VELERO = ChartSource("velero", "https://vmware-tanzu.github.io/helm-charts")
CERT_MANAGER = ChartSource("cert-manager", "https://charts.jetstack.io")


def renamed(source, old, new, text):
    values = yaml.safe_load(text)
    result = renamed_values(source, ChartMove(version(old), version(new)), values)
    assert values == yaml.safe_load(text)
    return result


def changed(source, at, text):
    return [".".join(e.path) for e in changed_values(source, version(at), yaml.safe_load(text))]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (
            "configuration: {provider: aws, backupStorageLocation: {bucket: a}}",
            """configuration:
                backupStorageLocation: [{bucket: a, provider: aws}]
                volumeSnapshotLocation: [{provider: aws}]""",
        ),
        (
            "{snapshotsEnabled: false, configuration: {provider: aws}}",
            "{snapshotsEnabled: false, configuration: {backupStorageLocation: [{provider: aws}]}}",
        ),
        (
            """configuration:
                provider: aws
                backupStorageLocation: {provider: null}
                volumeSnapshotLocation: {provider: csi}""",
            """configuration:
                backupStorageLocation: [{provider: aws}]
                volumeSnapshotLocation: [{provider: csi}]""",
        ),
        ("configuration: {provider: aws, backupStorageLocation: [{bucket: a}]}", None),
        ("configuration: {backupStorageLocation: [{bucket: a, provider: aws}]}", None),
        ("configuration: text", None),
    ],
)
def test_a_default_goes_to_each_place_that_used_it(before, after):
    assert renamed(VELERO, "3.1.6", "4.0.2", before) == yaml.safe_load(after or before)


@pytest.mark.parametrize(("old", "new"), [("2.30.0", "2.32.6"), ("3.0.0", "3.2.0")])
def test_only_a_move_that_crosses_the_change_renames(old, new):
    assert renamed(VELERO, old, new, "deployRestic: true") == {"deployRestic": True}


def test_renames_of_several_versions_follow_each_other():
    assert renamed(VELERO, "2.32.6", "6.0.0", "restic: {privileged: true}") == {
        "nodeAgent": {"containerSecurityContext": {"privileged": True}}
    }


@pytest.mark.parametrize(
    "repository",
    ["https://charts.bitnami.com/bitnami", "oci://registry-1.docker.io/bitnamicharts", "bitnami"],
)
def test_another_publishers_chart_of_the_same_name_has_no_known_changes(repository):
    source = ChartSource("argo-cd", repository)

    assert changed(source, "6.0.0", "server: {config: {url: a}}") == []
    assert changed(ChartSource("argo-cd", "argo"), "6.0.0", "server: {config: {url: a}}")


@pytest.mark.parametrize(
    ("at", "values", "refused"),
    [
        ("v1.15.5", "rbac: {create: true}", []),
        ("v1.16.1", "{rbac: {create: true}, webhook: {replicas: 2}}", ["rbac", "webhook.replicas"]),
        ("v1.16.1", "{global: {rbac: {create: true}, own: 1}, podLabels: {rbac: a}}", []),
        ("v1.16.0", "enabled: true", ["enabled"]),
        ("v1.16.1", "enabled: true", []),
        ("v1.19.0", "image: {name: a}", ["image.name"]),
        ("v1.20.0", "image: {name: a}", []),
        ("v1.20.0", "prometheus: {podmonitor: {path: /a}}", []),
        ("v1.21.0", "prometheus: {podmonitor: {path: /a}}", ["prometheus.podmonitor.path"]),
    ],
)
def test_a_closed_schema_refuses_the_keys_that_its_version_lacks(at, values, refused):
    assert changed(CERT_MANAGER, at, values) == refused
