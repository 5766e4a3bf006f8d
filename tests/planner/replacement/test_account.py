"""What becomes of each annotation and setting, wherever it is written."""

import pytest

import upgrade_plan
from tests import charts
from tests.ingresses import (
    PREFIX,
    REPLACE,
    blockers,
    dumped,
    ingress,
    release,
    replacing,
    values_in,
    with_default_backend,
    without_host,
)
from tests.support import PLAN

SNIPPETS = {"allowSnippetAnnotations": True, "config": {"annotations-risk-level": "Critical"}}
BEHIND_PROXY = {"config": {"use-forwarded-headers": "true", "proxy-real-ip-cidr": "10.0.0.0/8"}}
DENY = {"denylist-source-range": "192.0.2.0/24"}


def checked(repo, *objects, controller=None, values=None, version="4.13.3"):
    repo.write(
        "edge.yaml", dumped(*release(values or {"controller": controller or {}}, version=version))
    )
    repo.write("routes.yaml", dumped(*objects))
    return upgrade_plan.check(from_={"kubernetes": "1.31"}, replace=REPLACE)


def severities(plan, rule):
    return [each.severity for each in plan.findings if each.rule == rule]


@pytest.mark.parametrize(
    ("annotations", "controller", "outcome", "severity"),
    [
        ({"ssl-redirect": "true"}, {}, "kept", None),
        ({"proxy-body-size": "8m"}, {}, "translated", None),
        (
            {"proxy-body-size": "8m"},
            {"config": {"proxy-request-buffering": "off"}},
            "manual",
            "warning",
        ),
        ({"enable-modsecurity": "false"}, {}, "obsolete", None),
        ({"backend-protocol": "HTTPS"}, {}, "kept", None),
        ({"backend-protocol": "${PROTOCOL}"}, {}, "manual", "warning"),
        ({"enable-modsecurity": "${FIREWALL}"}, {}, "manual", "blocker"),
        ({"auth-keepalive": "4"}, {}, "obsolete", None),
        ({"load-balance": "ewma"}, {}, "manual", "warning"),
        ({"auth-tls-match-cn": "CN=a"}, {}, "manual", "blocker"),
        ({"whitelist-source-rnage": "10.0.0.0/8"}, {}, "manual", "blocker"),
        ({"whitelist-source-range": "10.0.0.0/8"}, {}, "kept", None),
        ({"whitelist-source-range": "10.0.0.0/8"}, BEHIND_PROXY, "manual", "blocker"),
        ({"limit-rps": "5"}, BEHIND_PROXY, "manual", "blocker"),
        ({"server-alias": "~^www[0-9]+.test$"}, {}, "manual", "blocker"),
        ({"enable-global-auth": "1"}, {}, "manual", "blocker"),
        ({"backend-protocol": "HTTPS"}, {}, "kept", None),
        ({"backend-protocol": "FCGI"}, {}, "manual", "blocker"),
        ({"backend-protocol": "GRPC"}, {}, "manual", "blocker"),
        ({"backend-protocol": "GRPC", "proxy-request-buffering": "off"}, {}, "kept", None),
        ({"ssl-passthrough": "true"}, {}, "manual", "blocker"),
        ({"ssl-passthrough": "true"}, {"extraArgs": {"enable-ssl-passthrough": ""}}, "kept", None),
        ({"auth-url": "http://id/$host"}, {}, "kept", None),
        ({"auth-url": "http://id/$ssl_client_s_dn"}, {}, "manual", "blocker"),
        ({"configuration-snippet": 'add_header A "b; deny"; # deny'}, SNIPPETS, "translated", None),
        ({"configuration-snippet": "add_header A b;"}, {}, "manual", "blocker"),
        ({"configuration-snippet": "add_header A $geoip_city;"}, SNIPPETS, "manual", "blocker"),
        ({"server-snippet": "location /x { deny all; }"}, SNIPPETS, "manual", "blocker"),
    ],
)
def test_the_fate_of_an_annotation(repo, annotations, controller, outcome, severity):
    plan = checked(repo, ingress("shop", annotations), controller=controller)
    first = plan.annotations[0]
    assert (first.name, first.outcome) == (PREFIX + next(iter(annotations)), outcome)
    own = [e.severity for e in plan.findings if (e.rule, e.line) == ("lost-annotation", first.line)]
    assert own == [severity] * bool(severity)


def test_only_the_ingresses_of_this_controller_count(repo):
    spec = {"controller": "k8s.io/ingress-nginx"}
    plan = checked(
        repo,
        charts.manifest("networking.k8s.io/v1", "IngressClass", "public", None, spec=spec),
        *(
            ingress(name or "none", DENY, class_name=name)
            for name in ("public", "haproxy", "odd", None)
        ),
    )
    assert [each.object for each in plan.annotations] == ["Ingress/public", "Ingress/none"]
    assert [e.object for e in plan.unassessed if "class odd" in e.reason] == ["Ingress/odd"]


def test_annotations_are_found_in_overlays_values_policies_and_templates(repo):
    key = f"{PREFIX}denylist-source-range"
    repo.write("base/kustomization.yaml", "resources: [shop.yaml]")
    repo.write("base/shop.yaml", dumped(ingress("shop", {"app-root": "/a"})))
    operation = f"[{{op: add, path: /metadata/annotations/{key.replace('/', '~1')}, value: a}}]"
    patches = [{"target": {"kind": "Ingress"}, "patch": operation}]
    repo.write(
        "prod/kustomization.yaml",
        dumped({"resources": ["../base"], "namespace": "prod", "patches": patches}),
    )
    wiki = release(
        {
            "ingress": {"annotations": {key: "b"}},
            "old": {"ingress": {"enabled": False, "annotations": {key: "c"}}},
        },
        "wiki",
    )[1]
    wiki["spec"]["chart"]["spec"]["chart"] = "wiki"
    repo.write("wiki.yaml", dumped(wiki))
    rule = {"mutate": {"patchStrategicMerge": {"metadata": {"annotations": {f"+({key})": "d"}}}}}
    repo.write(
        "policy.yaml",
        dumped(
            charts.manifest("kyverno.io/v1", "ClusterPolicy", "p", None, spec={"rules": [rule]})
        ),
    )
    repo.write("install.sh", f"# {key} was here\nkubectl annotate ingress a {key}=e\n")
    plan = checked(repo)
    found = [(e.file, e.namespace, e.outcome) for e in plan.annotations if e.name == key]
    assert sorted(found, key=str) == [
        ("install.sh", None, "manual"),
        ("policy.yaml", None, "manual"),
        ("prod/kustomization.yaml", "prod", "manual"),
        ("wiki.yaml", "edge", "manual"),
        ("wiki.yaml", "edge", "obsolete"),
    ]
    assert any("(wiki)" in each.reason for each in plan.unassessed)


def test_an_annotation_is_found_where_its_name_is_escaped(repo):
    repo.write("set.sh", r"helm install --set 'a.nginx\.ingress\.kubernetes\.io/satisfy=any'")
    repo.write("patch.sh", "kubectl patch -p /annotations/nginx.ingress.kubernetes.io~1satisfy")
    assert sorted(each.file for each in blockers(checked(repo))) == ["patch.sh", "set.sh"]


def test_an_ingress_that_other_values_may_turn_on_is_not_obsolete(repo):
    off = {"ingress": {"enabled": False, "annotations": {f"{PREFIX}satisfy": "any"}}}
    repo.write("shop/values.yaml", dumped(off))
    repo.write("shop/values-prod.yaml", "ingress: {enabled: true}")
    repo.write("demo/values.yaml", dumped(off))
    wiki = release(off, "wiki")[1]
    wiki["spec"]["chart"]["spec"]["chart"] = "wiki"
    wiki["spec"]["valuesFrom"] = [{"kind": "Secret", "name": "elsewhere"}]
    plan = checked(repo, wiki)
    assert {e.file: e.outcome for e in plan.annotations} == {
        "demo/values.yaml": "obsolete",
        "routes.yaml": "manual",
        "shop/values.yaml": "manual",
    }
    assert any("values of wiki" in each.reason for each in plan.unassessed)


def test_routes_that_another_rule_takes_or_that_lose_their_guard(repo):
    login, clients = {"auth-type": "basic", "auth-secret": "a"}, {"auth-tls-secret": "default/a"}
    two = with_default_backend(ingress("two"))
    two["spec"]["rules"].append({"host": "second.test"})
    plan = checked(
        repo,
        with_default_backend(ingress("login", login, "/app")),
        with_default_backend(ingress("fine")),
        two,
        ingress("wild", path="/admin", host="*.a.test"),
        ingress("under-wild", host="shop.a.test"),
        ingress("short-wild", host="*.b.test"),
        ingress("over-wild", host="shop.b.test"),
        ingress("admin", path="/admin", host="c.test"),
        ingress("open", host="c.test"),
        ingress("canary", {"canary": "true", "canary-by-cookie": "new"}, host="c.test"),
        without_host(ingress("clients", clients)),
    )
    found = {e.object.partition("/")[2] for e in blockers(plan) if e.rule == "changed-route"}
    assert found == {"login", "two", "wild", "admin", "clients"}


@pytest.mark.parametrize(
    "config", [{"global-auth-url": "http://id.test"}, {"whitelist-source-range": "10.0.0.0/8"}]
)
def test_a_global_guard_would_cover_acme_challenges(repo, config):
    plan = checked(repo, controller={"config": config})
    assert [e.severity for e in plan.findings if "acme-challenge" in e.message] == ["warning"]


def test_a_revocation_list_is_a_blocker(repo):
    secret = charts.manifest("v1", "Secret", "clients", data={"ca.crl": "AA=="})
    plan = checked(repo, ingress("shop", {"auth-tls-secret": "default/clients"}), secret)
    assert ["revoked" in each.message for each in blockers(plan)] == [True]


def test_ranchers_own_ingress(repo):
    own = release(
        {"hostname": "rancher.test", "ingress": {"configurationSnippet": "lua_a b;"}},
        "rancher",
        "2.12.1",
    )
    own[0]["spec"]["url"] = "https://releases.rancher.com/server-charts/stable"
    own[1]["spec"]["chart"]["spec"]["chart"] = "rancher"
    plan = checked(repo, *own)
    outcomes = {
        e.name.removeprefix(PREFIX): e.outcome
        for e in plan.annotations
        if e.object == "Ingress/rancher"
    }
    assert (outcomes["proxy-read-timeout"], outcomes["configuration-snippet"]) == ("kept", "manual")


@pytest.mark.parametrize(
    ("path", "kind", "severity"),
    [
        ("/a(b)", "Prefix", "blocker"),
        ("/app", "ImplementationSpecific", "warning"),
        ("/app", "Prefix", None),
    ],
)
def test_paths_that_traefik_reads_otherwise(repo, path, kind, severity):
    plan = checked(repo, ingress("shop", path=path, kind=kind))
    assert [e.severity for e in plan.findings if e.rule == "changed-route" and e.object] == [
        severity
    ] * bool(severity)


@pytest.mark.parametrize(
    ("controller", "severity"),
    [
        ({"config": {"enable-modsecurity": "true"}}, "blocker"),
        ({"config": {"enable-modsecurity": "false"}}, None),
        ({"config": {"block-cidrs": "192.0.2.0/24"}}, "blocker"),
        ({"config": {"never-heard-of": "1"}}, "blocker"),
        ({"config": {"use-forwarded-headers": True}}, "blocker"),
        (BEHIND_PROXY, None),
        ({"config": BEHIND_PROXY["config"] | {"whitelist-source-range": "10.0.0.0/8"}}, "blocker"),
        ({"config": {"global-auth-url": "https://ada:planted@id.test"}}, "blocker"),
        ({"config": {"ssl-redirect": "false"}}, "blocker"),
        ({"config": {"worker-processes": "2"}}, None),
        ({"config": {"use-gzip": "true", "enable-brotli": "true"}}, "warning"),
        ({"extraArgs": {"annotations-prefix": "own.test"}}, "blocker"),
        ({"service": {"internal": {"enabled": True}}}, "blocker"),
        ({"service": {"targetPorts": {"https": "http"}}}, "blocker"),
        ({"service": {"annotations": {"lb.test/api-token": "planted"}}}, "blocker"),
        ({"service": {"annotations": {"lb.test/ssl-ports": "https"}}}, "blocker"),
        ({"config": {"global-auth-url": "http://id.{{ .Release.Name }}"}}, "blocker"),
        ({"hostNetwork": True, "kind": "DaemonSet"}, "blocker"),
        ({"podLabels": {"a": "b"}}, "warning"),
    ],
)
def test_the_fate_of_a_setting(repo, controller, severity):
    plan = checked(repo, controller=controller)
    assert severities(plan, "lost-setting") == [severity] * bool(severity)
    assert plan.settings
    assert "planted" not in repr(plan)


def test_the_defaults_of_an_old_release_are_written_out(repo):
    repo.write("edge.yaml", dumped(*release(version="4.4.2")))
    plan = replacing("1.25", out=PLAN)
    upgrade_plan.apply(PLAN, all_steps=True)
    own = values_in(repo)["providers"]["kubernetesIngressNGINX"]
    assert (own["allowSnippetAnnotations"], own["allowCrossNamespaceResources"]) == (True, True)
    assert own["strictValidatePathType"] is False
    assert [(e.step, "IngressClass" in e.message) for e in blockers(plan)] == [(2, True)]


def test_values_in_a_secret_are_a_blocker_and_are_not_copied(repo):
    objects = release()
    objects[1]["spec"]["valuesFrom"] = [{"kind": "Secret", "name": "own"}]
    text = "controller: {service: {annotations: {key: planted}}}"
    secret = charts.manifest("v1", "Secret", "own", "edge", stringData={"values.yaml": text})
    repo.write("edge.yaml", dumped(*objects, secret))
    plan = replacing("1.33")
    assert [each.rule for each in blockers(plan)] == ["lost-setting"]
    assert "planted" not in repr(plan)


def test_what_points_at_the_old_controller_is_a_blocker(repo):
    peers = [
        {"from": [{"podSelector": {"matchLabels": {"app.kubernetes.io/name": "ingress-nginx"}}}]}
    ]
    policy = charts.manifest("networking.k8s.io/v1", "NetworkPolicy", "in", spec={"ingress": peers})
    tunnel = charts.manifest(
        "v1", "ConfigMap", "tunnel", data={"to": "https://ingress-nginx-controller.edge"}
    )
    spec = {"selector": peers[0]["from"][0]["podSelector"]["matchLabels"], "ports": [{"port": 80}]}
    plan = checked(repo, policy, tunnel, charts.manifest("v1", "Service", "vpn", "edge", spec=spec))
    said = [e.message.split()[0] for e in blockers(plan) if e.rule == "replacement"]
    assert sorted(said) == ["NetworkPolicy/in", "Service/vpn", "This"]


def test_the_runbook_and_the_text_list_the_account(repo):
    checked(repo, ingress("shop", DENY | {"ssl-redirect": "true"}), controller={"replicaCount": 2})
    words = ("--from", "1.33", "--replace", "ingress-nginx=traefik")
    assert "Annotations for ingress-nginx  1 left to you and 1 kept" in repo.run(*words).stdout
    assert (
        "| controller.replicaCount | translated |"
        in repo.run(*words, "--format", "markdown").stdout
    )


@pytest.mark.parametrize(
    ("value", "found"), [("HTTPS", []), ('"FCGI"', ["blocker"]), ("$PROTOCOL", ["warning"])]
)
def test_a_value_is_read_from_the_line_of_a_script(repo, value, found):
    repo.write("set.sh", f"kubectl annotate ingress a {PREFIX}backend-protocol={value}\n")
    assert [e.severity for e in checked(repo).findings if e.file == "set.sh"] == found


def test_annotations_that_an_anchor_shares_count_for_each_ingress(repo):
    repo.write(
        "shop/values.yaml",
        f"""\
common: &common
  {PREFIX}satisfy: any
ingress:
  hosts: [a.test]
  annotations: *common
admin:
  ingress:
    hosts: [b.test]
    annotations:
      <<: *common
      {PREFIX}ssl-redirect: "true"
""",
    )
    plan = checked(repo)
    found = {(e.name.removeprefix(PREFIX), e.outcome) for e in plan.annotations}
    assert found == {("satisfy", "manual"), ("ssl-redirect", "kept")}
    assert {each.file for each in blockers(plan)} == {"shop/values.yaml"}
