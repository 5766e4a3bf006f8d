"""Ingresses under a newer ingress-nginx."""

import pytest

from tests.support import found, only

SNIPPET = "{nginx.ingress.kubernetes.io/server-snippet: 'return 404;'}"
ALLOWED = "allow-snippet-annotations: 'true'"


def controller(repo, release, data="", args=""):
    repo.write(
        "controller.yaml",
        f"""
        apiVersion: v1
        kind: ConfigMap
        metadata: {{name: settings, namespace: edge}}
        data: {{{data}}}
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: {{name: edge, namespace: edge}}
        spec:
          selector: {{matchLabels: {{app: edge}}}}
          template:
            metadata: {{labels: {{app: edge}}}}
            spec:
              containers:
                - name: controller
                  image: registry.k8s.io/ingress-nginx/controller:{release}
                  args: [/nginx-ingress-controller, --configmap=$(POD_NAMESPACE)/settings, {args}]
        """,
    )


def chart(repo, release, values, rest=""):
    repo.write(
        "release.yaml",
        f"""
        apiVersion: source.toolkit.fluxcd.io/v1beta2
        kind: HelmRepository
        metadata: {{name: ingress-nginx, namespace: edge}}
        spec: {{url: "https://kubernetes.github.io/ingress-nginx"}}
        ---
        apiVersion: helm.toolkit.fluxcd.io/v2beta1
        kind: HelmRelease
        metadata: {{name: edge, namespace: edge}}
        spec:
          chart:
            spec:
              chart: ingress-nginx
              version: {release}
              sourceRef: {{kind: HelmRepository, name: ingress-nginx}}
          values: {{controller: {{{values}}}}}
          {rest}
        """,
    )


def ingress(repo, name="nginx", annotations="{}", path="/", path_type="Prefix"):
    repo.write(
        "web.yaml",
        f"""
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata: {{name: web, namespace: shop, annotations: {annotations}}}
        spec:
          {f"ingressClassName: {name}" if name else ""}
          rules:
            - http:
                paths:
                  - path: "{path}"
                    pathType: {path_type}
                    backend: {{service: {{name: web, port: {{number: 80}}}}}}
        """,
    )
    return repo.read("web.yaml")


def ingress_class(repo, name, owner, annotations="{}"):
    repo.write(
        "class.yaml",
        "apiVersion: networking.k8s.io/v1\nkind: IngressClass\n"
        f"metadata: {{name: {name}, annotations: {annotations}}}\nspec: {{controller: {owner}}}\n",
    )


def severities(repo, rule, to, kubernetes):
    plan = repo.plan({"ingress-nginx": to}, kubernetes)
    return [each.severity for each in found(plan, f"ingress-nginx-{rule}")]


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        ("", ["blocker"]),
        ("--watch-ingress-without-class=false", ["blocker"]),
        ("--watch-ingress-without-class", []),
        ("--ingress-class, internal", []),
        ("--watch-namespace=other", []),
    ],
)
def test_an_ingress_with_no_class(repo, args, expected):
    controller(repo, "v0.49.3", args=args)
    ingress(repo, name=None)
    assert severities(repo, "class", "v1.0.4", "1.21") == expected


def test_the_old_annotation_names_a_class(repo):
    controller(repo, "v0.49.3")
    ingress(repo, name=None, annotations="{kubernetes.io/ingress.class: nginx}")
    assert severities(repo, "class", "v1.0.4", "1.21") == []


def test_a_default_class_may_be_younger_than_the_ingress(repo):
    controller(repo, "v0.49.3")
    ingress(repo, name=None)
    default = "{ingressclass.kubernetes.io/is-default-class: 'true'}"
    ingress_class(repo, "nginx", "k8s.io/ingress-nginx", default)
    assert severities(repo, "class", "v1.0.4", "1.21") == ["warning"]


@pytest.mark.parametrize(
    ("start", "to", "data", "expected"),
    [
        ("v1.8.4", "v1.9.6", "", ["blocker"]),
        ("v1.8.4", "v1.9.6", ALLOWED, ["warning"]),
        ("v1.10.1", "v1.11.4", ALLOWED, []),
        ("v1.11.4", "v1.12.1", ALLOWED, ["blocker"]),
        ("v1.11.4", "v1.12.1", f"{ALLOWED}, annotations-risk-level: Critical", []),
        ("v1.11.4", "v1.12.1", f"{ALLOWED}, annotations-risk-level: '${{RISK}}'", ["warning"]),
    ],
)
def test_snippets_are_judged_by_the_controllers_config_map(repo, start, to, data, expected):
    controller(repo, start, data)
    ingress(repo, annotations=SNIPPET)
    assert severities(repo, "snippet", to, "1.28") == expected


@pytest.mark.parametrize(
    ("values", "rest", "expected"),
    [
        ("", "", ["blocker"]),
        ("", "valuesFrom: [{kind: Secret, name: more}]", ["warning"]),
        ("allowSnippetAnnotations: true", "", []),
        (f"config: {{{ALLOWED}}}", "", []),
    ],
)
def test_snippets_are_judged_by_the_charts_values(repo, values, rest, expected):
    chart(repo, "4.7.2", values, rest)
    ingress(repo, annotations=SNIPPET)
    assert severities(repo, "snippet", "v1.9.6", "1.27") == expected


@pytest.mark.parametrize(
    ("to", "path", "is_patched"),
    [
        ("v1.12.1", "/api(/|$)(.*)", True),
        ("v1.12.1", "/robots.txt", True),
        ("v1.12.6", "/robots.txt", False),
        ("v1.12.1", "/a_b-c/", False),
        ("v1.12.1", "/${PREFIX}/api", False),
    ],
)
def test_a_prefix_path_is_patched_only_if_it_would_be_refused(repo, to, path, is_patched):
    controller(repo, "v1.11.4")
    before = ingress(repo, path=path)
    repo.migrate({"ingress-nginx": to}, "1.29")
    after = before.replace("Prefix", "ImplementationSpecific") if is_patched else before
    assert repo.read("web.yaml") == after


@pytest.mark.parametrize(
    ("name", "path_type", "severity"),
    [("nginx", "Exact", "blocker"), ("public", "Prefix", "warning")],
)
def test_a_path_that_could_match_differently_is_not_patched(repo, name, path_type, severity):
    controller(repo, "v1.11.4")
    before = ingress(repo, name, path="/a+b", path_type=path_type)
    plan = repo.migrate({"ingress-nginx": "v1.12.1"}, "1.29")
    assert only(plan, "ingress-nginx-path").severity == severity
    assert repo.read("web.yaml") == before


def test_paths_pass_where_the_validation_is_off(repo):
    controller(repo, "v1.11.4", "strict-validate-path-type: 'false'")
    ingress(repo, path="/a+b")
    assert severities(repo, "path", "v1.12.1", "1.29") == []


@pytest.mark.parametrize("name", ["traefik", "nginx"])
def test_another_controllers_ingress_is_left_alone(repo, name):
    controller(repo, "v1.11.4")
    ingress_class(repo, "nginx", "nginx.org/ingress-controller")
    ingress(repo, name, SNIPPET, "/a+b")
    assert severities(repo, "path", "v1.12.1", "1.29") == []
    assert severities(repo, "snippet", "v1.12.1", "1.29") == []
