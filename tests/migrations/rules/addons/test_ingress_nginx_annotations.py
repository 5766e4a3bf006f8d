"""Annotations under a newer ingress-nginx, also the one that RKE bundles."""

import json

import pytest

from tests.migrations.rules.addons.test_ingress_nginx import (
    ALLOWED,
    SNIPPET,
    chart,
    controller,
    ingress,
)
from tests.support import found, only

RULE = "ingress-nginx-annotation"
AUTH = {"auth-url": "https://$host/auth"}
REWRITE = {"rewrite-target": "/$2?token=planted"}


def annotated(repo, annotations, name="nginx", prefix="nginx.ingress.kubernetes.io"):
    ingress(repo, name, json.dumps({f"{prefix}/{k}": v for k, v in annotations.items()}))


def findings(repo, to="v1.12.1", kubernetes="1.30"):
    return found(repo.plan({"ingress-nginx": to}, kubernetes), RULE)


@pytest.mark.parametrize(
    ("annotations", "said"),
    [
        (REWRITE, "contains '?' and '='. It ignores the annotation"),
        ({"rewrite-target": "/${1}"}, "contains '{' and '}'"),
        ({"permanent-redirect": "https://example.com$request_uri"}, "rejects the whole Ingress"),
        ({"server-alias": "a.example.com b.example.com"}, "a space"),
        ({"client-body-buffer-size": "1mb"}, "rejects the whole Ingress"),
        ({"proxy-body-size": "8m\n"}, "ends in a line break"),
        ({"auth-type": "basic", "auth-realm": "Who's there?"}, "rejects the whole Ingress"),
        (AUTH | {"auth-request-redirect": "$scheme://$host"}, "skips auth-url"),
        ({"enable-cors": "true", "cors-allow-origin": "https://" + "a" * 99 + "/"}, "every origin"),
        ({"auth-type": "basic", "auth-secret": "other/users"}, "in the namespace other"),
    ],
)
def test_a_value_that_fails_is_a_blocker_that_says_what_is_lost(repo, annotations, said):
    controller(repo, "v1.11.4")
    annotated(repo, annotations)
    (finding,) = findings(repo)
    assert (finding.severity, finding.file, finding.step) == ("blocker", "web.yaml", 1)
    assert said in finding.message
    assert "planted" not in finding.message + finding.remedy


def test_near_misses(repo):
    controller(repo, "v1.11.4")
    valid = {
        "rewrite-target": "/$2",
        "server-alias": "a.example.com, ~^b\\.example\\.com$",
        "proxy-body-size": "0",
        "auth-signin": "https://$host/start?rd=$escaped_request_uri",
        "auth-response-headers": "X-User, X-Email",
        "auth-tls-secret": "shop/ca",
        "enable-cors": "true",
        "cors-allow-origin": "https://*.example.com, http://localhost:3000",
        "upstream-hash-by": "${request_uri}",
        "proxy-next-upstream": "error timeout http_502",
    }
    filled_in = {"permanent-redirect": "https://${DOMAIN}", "limit-rps": "{{ .Values.rate }}"}
    annotated(repo, AUTH | valid | filled_in | {"auth-realm": "Never read, with no auth-type!"})
    assert findings(repo) == []


@pytest.mark.parametrize(
    ("annotations", "failing", "passing"),
    [
        ({"ssl-ciphers": "TLS_AES_128_GCM_SHA256"}, "v1.12.1", "v1.12.6"),
        ({"auth-tls-secret": "shop/ca", "auth-tls-error-page": "@denied"}, "v1.12.1", "v1.12.6"),
        ({"proxy-cookie-domain": "example.com"}, "v1.13.9", "v1.12.6"),
    ],
)
def test_a_validator_holds_for_its_own_releases(repo, annotations, failing, passing):
    annotated(repo, annotations)
    counts = []
    for release in (failing, passing):
        controller(repo, release)
        counts.append(len(findings(repo, release)))
    assert counts == [1, 0]


@pytest.mark.parametrize(
    ("values", "rest", "expected"),
    [
        ("", "", ["blocker"]),
        ("", "valuesFrom: [{kind: Secret, name: more}]", ["warning"]),
        ("enableAnnotationValidations: false", "", []),
        ("extraArgs: {annotations-prefix: example.com}", "", []),
    ],
)
def test_values_are_judged_by_the_charts_settings(repo, values, rest, expected):
    chart(repo, "4.11.4", values, rest)
    annotated(repo, REWRITE)
    assert [each.severity for each in findings(repo)] == expected


@pytest.mark.parametrize(("name", "expected"), [("traefik", []), ("public", ["warning"])])
def test_an_ingress_of_another_class(repo, name, expected):
    controller(repo, "v1.11.4")
    annotated(repo, REWRITE, name)
    assert [each.severity for each in findings(repo)] == expected


def test_another_namespace_may_be_allowed(repo):
    controller(repo, "v1.11.4", "allow-cross-namespace-resources: 'true'")
    annotated(repo, {"auth-tls-secret": "other/ca"})
    assert findings(repo) == []


def test_a_removed_annotation_is_reported_even_without_validation(repo):
    controller(repo, "v1.11.4", args="--enable-annotation-validation=false")
    annotated(repo, REWRITE | {"global-rate-limit": "100", "backend-protocol": "HTTPS"})
    (finding,) = findings(repo)
    assert "ignore global-rate-limit" in finding.message


def bundled(repo, settings=""):
    repo.cluster("v1.30.6-rancher1-1", f"ingress: {{{settings}}}\n")
    return repo.plan("1.32", {"rke": "v1.7.0"})


def test_the_bundled_controller_is_judged_on_the_step_that_moves_it(repo):
    annotated(repo, REWRITE, name=None)
    plan = bundled(repo)
    finding = only(plan, RULE)
    first = next(s for s in plan.steps if s.state["ingress-nginx"].lstrip("v") >= "1.12")
    assert (finding.severity, finding.step) == ("blocker", plan.steps.index(first) + 1)
    assert "ingress.extra_args" in finding.remedy
    assert not found(plan, "ingress-nginx-class")


@pytest.mark.parametrize(
    "settings", ["provider: none", "extra_args: {enable-annotation-validation: 'false'}"]
)
def test_the_bundled_controller_takes_its_settings_from_cluster_yml(repo, settings):
    annotated(repo, REWRITE)
    assert not found(bundled(repo, settings), RULE)


def test_the_bundled_controller_needs_the_risk_level_for_a_snippet(repo):
    ingress(repo, annotations=SNIPPET)
    finding = only(bundled(repo, f"options: {{{ALLOWED}}}"), "ingress-nginx-snippet")
    assert "annotations-risk-level: Critical under ingress.options" in finding.remedy
    plan = bundled(repo, f"options: {{{ALLOWED}, annotations-risk-level: Critical}}")
    assert not found(plan, "ingress-nginx-snippet")


def test_the_bundled_controller_checks_paths(repo):
    ingress(repo, path="/a+b")
    assert only(bundled(repo), "ingress-nginx-path").status == "patched"
