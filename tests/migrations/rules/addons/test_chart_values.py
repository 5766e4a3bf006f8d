"""The values for a bundled chart are judged against the chart of the new release."""

import pytest
import yaml

import upgrade_plan
from tests.packaged import chart_config
from tests.support import found, only

K3S = {
    21: "v1.27.6+k3s1",
    25: "v1.28.13+k3s1",
    27: "v1.28.15+k3s1",
    "late 27": "v1.32.1+k3s1",
    34: "v1.32.2+k3s1",
    38: "v1.35.0+k3s3",
    39: "v1.35.5+k3s1",
    40: "v1.35.6+k3s1",
}
REDIRECT = "{entryPoint: {to: websecure, scheme: https}}"


def values_in(repo):
    return yaml.safe_load(yaml.safe_load(repo.read("values.yaml"))["spec"]["valuesContent"])


def planned(repo, values, old, new):
    repo.write("values.yaml", chart_config(values))
    return repo.plan(K3S[new], K3S[old])


@pytest.mark.parametrize(
    ("old", "new", "before", "after"),
    [
        (21, 25, "web: {redirectTo: websecure}", "web: {redirectTo: {port: websecure}}"),
        (
            25,
            27,
            "{a: {expose: false}, b: {expose: true}}",
            "{a: {expose: {default: false}}, b: {expose: {default: true}}}",
        ),
        ("late 27", 34, "a: {redirectTo: {port: websecure}}", f"a: {{redirections: {REDIRECT}}}"),
        (
            38,
            39,
            "a: {tls: {enabled: true}, middlewares: [b]}",
            "a: {http: {tls: {enabled: true}, middlewares: [b]}}",
        ),
    ],
)
def test_a_rename_lands_with_the_release_that_needs_it(repo, old, new, before, after):
    block = yaml.safe_dump({"ports": yaml.safe_load(before)})
    repo.write("values.yaml", chart_config(block))

    plan = repo.migrate(K3S[new], K3S[old])

    assert values_in(repo) == {"ports": yaml.safe_load(after)}
    assert all(step.moves for step in plan.steps if step.patches)
    assert {each.status for each in found(plan, "chart-value")} == {"patched"}


def test_a_value_is_renamed_twice_where_one_hop_crosses_two_changes(repo):
    repo.write("values.yaml", chart_config("ports:\n  a:\n    redirectTo:\n      port: websecure"))

    repo.migrate("v1.32.13+k3s1", K3S["late 27"])

    assert values_in(repo) == yaml.safe_load(
        f"ports: {{a: {{http: {{redirections: {REDIRECT}}}}}}}"
    )


def test_a_rename_takes_inner_keys_along_and_leaves_no_empty_mapping(repo):
    repo.write("etc/rancher/rke2/config.yaml", "ingress-controller: traefik\n")
    logs = "logs:\n  general:\n    level: INFO\n  access:\n    fields:\n      general:\n"
    repo.write("values.yaml", chart_config(logs + "        defaultmode: drop", "rke2-traefik"))

    repo.migrate("v1.37.0+rke2r1", "v1.36.5+rke2r1")

    assert values_in(repo) == {
        "log": {"level": "INFO"},
        "accessLog": {"fields": {"defaultMode": "drop"}},
    }


@pytest.mark.parametrize(
    ("values", "old", "new"),
    [
        ("service: {type: NodePort}", 38, 39),
        ("service: {type: NodePort, spec: {type: NodePort}}", 39, 40),
        ("service: {externalIPs: []}", 39, 40),
        ("ports: {web: {expose: {default: true}}}", 25, 27),
        ("ports: [web]", 38, 39),
        ("metrics: {prometheus: {serviceMonitor: {enabled: true}}}", "late 27", 34),
    ],
)
def test_values_that_the_new_chart_takes_are_left_alone(repo, values, old, new):
    assert found(planned(repo, values, old, new), "chart-value") == []


@pytest.mark.parametrize(
    ("values", "old", "new", "severity", "words"),
    [
        ("certResolvers: {a: {email: b}}", "late 27", 34, "blocker", "uninstalls the chart"),
        (
            "ports: {a: {redirectTo: {port: b, permanent: false}}}",
            "late 27",
            34,
            "blocker",
            "ignored permanent: false",
        ),
        ("service: {type: NodePort, spec: {type: ClusterIP}}", 39, 40, "blocker", "is set too"),
        ("ports: {a: {tls: {enabled: true}}}", 39, 40, "warning", "still want it"),
    ],
)
def test_what_is_no_plain_rename_is_left_to_a_person(repo, values, old, new, severity, words):
    finding = only(planned(repo, values, old, new), "chart-value")

    assert (finding.status, finding.severity) == ("manual", severity)
    assert words in f"{finding.message} {finding.remedy}"


def test_a_check_names_the_place_that_a_value_ends_up_in(repo):
    repo.write("values.yaml", chart_config("ports: {web: {redirectTo: {port: websecure}}}"))

    result = upgrade_plan.check(to={"kubernetes": K3S[39]}, from_={"kubernetes": K3S[27]})

    assert "ports.web.http.redirections.entryPoint" in only(result, "chart-value").remedy
