"""The kubectl image of the hooks in Velero's chart."""

import pytest

import upgrade_plan
from tests import charts
from tests.support import found

LEGACY = {"kubectl": {"image": {"repository": "docker.io/bitnamilegacy/kubectl"}}}


@pytest.mark.parametrize(
    ("version", "values", "kubernetes", "missing"),
    [
        ("11.3.2", {}, "1.34", "docker.io/bitnamilegacy/kubectl:1.34"),
        ("10.1.1", {}, "1.35", "docker.io/bitnami/kubectl:1.35"),
        ("12.0.0", LEGACY | {"namespace": {"labels": {"a": "b"}}}, "1.34", "legacy/kubectl:1.34"),
        ("11.3.2", {}, "1.33", None),
        ("12.0.0", {}, "1.34", None),
        ("12.0.0", LEGACY, "1.34", None),
        ("11.3.2", {"upgradeCRDs": False}, "1.34", None),
        ("11.3.2", {"kubectl": {"image": {"tag": "1.33"}}}, "1.34", None),
        ("11.3.2", {"kubectl": {"image": {"digest": "sha256:0"}}}, "1.34", None),
        ("11.3.2", {"kubectl": {"image": {"repository": "example.com/kubectl"}}}, "1.34", None),
    ],
)
def test_only_a_hook_that_pulls_a_missing_tag_is_named(repo, version, values, kubernetes, missing):
    pin = {"spec": charts.chart(version, "vmware-tanzu")["spec"] | {"chart": "velero"}}
    charts.write(repo, {"velero.yaml": charts.release("velero", chart=pin, values=values)})

    result = upgrade_plan.check(to={"kubernetes": kubernetes}, from_={"kubernetes": "1.33"})

    messages = [each.message for each in found(result, "velero-kubectl-image")]
    assert [missing in each for each in messages] == [True] * bool(missing)
