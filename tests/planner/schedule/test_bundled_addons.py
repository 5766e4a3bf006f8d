"""What RKE2 and K3s bundle gets the rules and the findings of an add-on that a chart installs."""

import pytest

import upgrade_plan
from tests.packaged import chart_config
from tests.support import found, only

TRAEFIK_2, TRAEFIK_3 = "v1.31.5+k3s1", "v1.32.2+k3s1"
NGINX_10, NGINX_12 = "v1.31.5+rke2r1", "v1.31.9+rke2r1"
ROUTE = """\
apiVersion: traefik.containo.us/v1alpha1
kind: IngressRoute
metadata: {name: shop, namespace: shop}
spec:
  routes: [{kind: Rule, match: Host(`shop.example.com`), services: [{name: shop, port: 80}]}]
"""
INGRESS = """\
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: web
  annotations: {%s}
spec:
  %s
  rules: [{http: {paths: [{path: /a(b), pathType: Prefix}]}}]
"""
SNIPPET = "nginx.ingress.kubernetes.io/configuration-snippet: expires 1h;"


def notices(plan):
    rules = ("breaking-change", "required-before", "required-after")
    return " ".join(each.message for each in plan.findings if each.rule in rules)


def test_traefiks_objects_are_converted_just_before_the_hop_to_traefik_3(repo):
    repo.write("route.yaml", ROUTE)

    plan = repo.migrate(TRAEFIK_3, "v1.30.4+k3s1")

    (step,) = [each for each in plan.steps if each.patches]
    assert (step.id, step.state["traefik"][:5]) == ("prepare-1.32", "v2.11")
    assert repo.read("route.yaml") == ROUTE.replace("traefik.containo.us", "traefik.io")
    assert "RBAC" not in only(plan, "custom-resource-api").remedy
    assert "router rules" in only(plan, "required-before").message


def test_nothing_is_said_of_a_traefik_that_is_turned_off(repo):
    repo.write("route.yaml", ROUTE)
    repo.write("etc/rancher/k3s/config.yaml", "disable: [traefik]\n")

    plan = repo.plan(TRAEFIK_3, TRAEFIK_2)

    assert not found(plan, "custom-resource-api")
    assert "traefik" not in notices(plan)


def test_objects_are_not_converted_for_an_image_that_is_pinned_to_an_older_traefik(repo):
    repo.write("route.yaml", ROUTE + chart_config("image: {tag: 2.9.10}"))

    plan = repo.plan(TRAEFIK_3, TRAEFIK_2)

    assert only(plan, "custom-resource-api").status == "manual"
    assert only(plan, "bundled-image").line == 12


def test_a_check_sees_the_same_and_fails_only_for_what_the_files_show(repo):
    repo.write("route.yaml", ROUTE)
    repo.write(
        "script.sh", "echo 'apiVersion: traefik.containo.us/v1alpha1' | kubectl apply -f -\n"
    )

    result = upgrade_plan.check(to={"kubernetes": TRAEFIK_3}, from_={"kubernetes": TRAEFIK_2})

    assert only(result, "custom-resource-api").severity == "blocker"
    assert only(result, "required-before").severity == "warning"
    listed = {each.code for each in result.unassessed}
    assert listed & {"leftover-api", "custom-resources", "not-in-catalog"} == {"leftover-api"}


def test_what_the_distribution_does_itself_is_not_asked_of_you(repo):
    repo.write("etc/rancher/rke2/config.yaml", "cni: cilium\n")

    said = notices(repo.plan("v1.31.13+rke2r1", NGINX_10))

    assert "Linux 5.10" in said
    assert "pre-flight" not in said
    assert "serves no metrics" not in said


@pytest.mark.parametrize(
    ("values", "severities"),
    [
        ("allowSnippetAnnotations: true", ["blocker"]),
        ("{allowSnippetAnnotations: true, config: {annotations-risk-level: Critical}}", []),
    ],
)
def test_the_values_of_rke2s_ingress_nginx_decide_on_snippets(repo, values, severities):
    config = chart_config(f"controller:\n  {values}", "rke2-ingress-nginx")
    repo.write("web.yaml", INGRESS % (SNIPPET, "ingressClassName: nginx") + config)

    findings = found(repo.plan(NGINX_12, NGINX_10), "ingress-nginx-snippet")

    assert [each.severity for each in findings] == severities
    assert all("rke2-ingress-nginx" in each.remedy for each in findings)


@pytest.mark.parametrize(
    ("config", "status"),
    [
        (None, "manual"),
        ("cni: canal", "patched"),
        ("ingress-controller: [traefik, ingress-nginx]", "manual"),
    ],
)
def test_an_ingress_without_a_class_is_patched_only_if_nginx_surely_serves_it(repo, config, status):
    repo.write("web.yaml", INGRESS % ("", ""))
    if config:
        repo.write("etc/rancher/rke2/config.yaml", config)

    plan = repo.plan(NGINX_12, NGINX_10)

    assert only(plan, "ingress-nginx-path").status == status
    assert not found(plan, "ingress-nginx-class")


def test_the_flags_in_the_values_of_rke2s_metrics_server_are_patched(repo):
    repo.write("values.yaml", chart_config("args: [--logtostderr, --v=2]", "rke2-metrics-server"))

    repo.migrate("v1.28.15+rke2r1", "v1.28.5+rke2r1")

    assert repo.read("values.yaml") == chart_config("args: [--v=2]", "rke2-metrics-server")
