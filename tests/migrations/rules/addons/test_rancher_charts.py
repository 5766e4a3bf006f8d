import pytest
import yaml

from tests.support import found, only

RULE = "rancher-psp-value"
MONITORING = "102.0.5+up40.1.2"


def switched(value):
    return {"global": {"cattle": {"psp": {"enabled": value}}}}


def move(repo, chart, pin, values, start="1.24", to="1.25", **rest):
    source = {"chart": chart, "version": pin, "sourceRef": {"name": "rancher"}}
    release = {
        "apiVersion": "helm.toolkit.fluxcd.io/v2beta1",
        "kind": "HelmRelease",
        "metadata": {"name": chart},
        "spec": {"chart": {"spec": source}, **({"values": values} if values else {}), **rest},
    }
    repo.write("release.yaml", yaml.safe_dump(release))
    plan = repo.migrate(to, start)
    return plan, yaml.safe_load(repo.read("release.yaml"))["spec"].get("values")


@pytest.mark.parametrize(
    ("chart", "pin", "values"),
    [
        ("rancher", "2.7.3", None),
        ("rancher", "2.7.4", switched("false")),
        ("rancher", "2.7.5", switched(True)),
        ("rancher-monitoring", MONITORING, switched(True)),
    ],
)
def test_the_switch_is_turned_off_ahead_of_the_cluster(repo, chart, pin, values):
    plan, after = move(repo, chart, pin, values)
    assert after == switched(False)
    (step,) = [step for step in plan.steps if any(each.rule == RULE for each in step.patches)]
    assert "1.24" in step.state["kubernetes"]


@pytest.mark.parametrize(
    ("chart", "pin", "values", "start", "to"),
    [
        ("rancher", "2.7.3", None, "1.23", "1.24"),
        ("rancher", "2.7.3", switched(False), "1.24", "1.25"),
        ("rancher", "2.7.5", None, "1.24", "1.25"),
        ("rancher-monitoring", MONITORING, None, "1.24", "1.25"),
    ],
)
def test_what_is_left_alone(repo, chart, pin, values, start, to):
    plan, after = move(repo, chart, pin, values, start, to)
    assert not found(plan, RULE)
    assert after == values


def test_values_that_cannot_be_seen_get_a_warning(repo):
    elsewhere = [{"kind": "Secret", "name": "values"}]
    plan, after = move(repo, "rancher-monitoring", MONITORING, None, valuesFrom=elsewhere)
    assert (only(plan, RULE).severity, after) == ("warning", None)
