"""Conversions, beyond each rule's own example. tests/real runs them on API servers."""

import json

import pytest

from migrations.documents.yaml.parse import load
from migrations.kubernetes.schemas import PRESERVE
from migrations.rules import all_rules
from tests.support import PROJECT, V, found, only

POD = (
    "  template:\n    metadata: {labels: {app: a}}\n    spec: {containers: [{name: a, image: a}]}\n"
)


def workload(api, kind="Deployment", spec=""):
    return f"apiVersion: {api}\nkind: {kind}\nmetadata: {{name: a}}\nspec:\n{spec}{POD}"


def ingress(backend, api="extensions/v1beta1", rest=""):
    return (
        f"apiVersion: {api}\nkind: Ingress\nmetadata: {{name: a}}\nspec:\n{rest}"
        f"  rules: [{{http: {{paths: [{{path: /, backend: {backend}}}]}}}}]\n"
    )


def crd(schema, rest=""):
    return (
        "apiVersion: apiextensions.k8s.io/v1beta1\nkind: CustomResourceDefinition\n"
        "metadata: {name: as.example.com}\nspec:\n  group: example.com\n  version: v1\n"
        f"  names: {{kind: A, plural: as}}\n{rest}  validation:\n    openAPIV3Schema: {schema}\n"
    )


def webhook(api, *hooks):
    items = "".join(f"  - {{clientConfig: {{url: x}}, rules: [{{}}], {hook}}}\n" for hook in hooks)
    return (
        f"apiVersion: admissionregistration.k8s.io/{api}\nkind: MutatingWebhookConfiguration\n"
        f"metadata: {{name: a}}\nwebhooks:\n{items}"
    )


def test_every_removed_api_is_covered_by_a_rule(repo, catalog):
    """A bare object of each, which has to be a blocker on the minor that removes it."""
    removed = {name: api.removed for name, api in catalog.apis.items() if api.removed}
    assert len(removed) > 50
    for minor in sorted(set(removed.values())):
        names = [name.split() for name, at in removed.items() if at == minor]
        objects = [{"apiVersion": v, "kind": k, "metadata": {"name": v}} for v, k in names]
        repo.write("all.json", json.dumps({"apiVersion": "v1", "kind": "List", "items": objects}))
        plan = repo.plan(minor.text, f"1.{minor.core.minor - 1}")
        blocked = {f.object: f.rule for f in plan.findings if f.severity == "blocker"}
        for api_version, kind in names:
            rule = blocked.get(f"{kind}/{api_version}")
            assert rule, f"no rule covers {api_version} {kind}"
            # Only the kind that was never more than a test fixture may go without a conversion.
            assert (rule == "unserved-api") == (kind == "ReplicationControllerDummy"), kind
    assert {lineage.rule for lineage in catalog.manifests.lineages} <= all_rules().keys()


def test_every_step_leaves_the_fixtures_on_apis_that_its_minor_serves(repo, catalog):
    for file in (PROJECT / "tests/real/fixtures").iterdir():
        repo.write(file.name, file.read_bytes())
    plan = repo.migrate("1.37", "1.15")
    assert not [f.message for f in plan.findings if (f.severity, f.status) == ("blocker", "manual")]
    versions = []
    for step in plan.steps:
        for patch in step.patches:
            new = next(
                (op["value"] for op in patch.operations[1:2] if op["path"] == "/apiVersion"), None
            )
            if new:
                api = catalog.api(new, patch.object.split("/")[0])
                assert not step.moves
                assert (api.since.text if api.since else "") <= step.state["kubernetes"]
                versions += [new.split("/")[1]] * patch.object.startswith("PriorityLevel")
    assert versions == ["v1beta2", "v1beta3", "v1"]


@pytest.mark.parametrize(
    ("text", "strategy", "notes"),
    [
        (
            workload("extensions/v1beta1"),
            {"rollingUpdate": {"maxSurge": 1, "maxUnavailable": 1}},
            {"revisionHistoryLimit", "progressDeadlineSeconds"},
        ),
        (
            workload(
                "extensions/v1beta1",
                spec="  strategy: {type: Recreate}\n  revisionHistoryLimit: 1\n",
            ),
            {"type": "Recreate"},
            {"progressDeadlineSeconds"},
        ),
        (workload("apps/v1beta1", spec="  rollbackTo: {}\n"), None, {"revisionHistoryLimit"}),
    ],
)
def test_a_rollout_default_is_written_out_and_housekeeping_is_a_note(repo, text, strategy, notes):
    repo.write("a.yaml", text)
    plan = repo.migrate("1.16", "1.15")
    spec = load(repo.read("a.yaml"))[0]["spec"]
    assert (spec.get("strategy"), spec["selector"]) == (strategy, {"matchLabels": {"app": "a"}})
    assert not {"rollbackTo", "progressDeadlineSeconds"} & spec.keys()
    said = " ".join(f.message for f in plan.findings if f.severity == "note")
    assert {
        key for key in ("revisionHistoryLimit", "progressDeadlineSeconds") if key in said
    } == notes


def test_a_selector_that_is_there_is_never_changed(repo):
    text = workload("apps/v1beta2", "DaemonSet", "  selector: {matchLabels: {app: a}}\n")
    repo.write("a.yaml", text)
    repo.migrate("1.16", "1.15")
    assert repo.read("a.yaml") == text.replace("v1beta2", "v1")


@pytest.mark.parametrize(
    ("text", "says"),
    [
        (webhook("v1beta1", "name: a"), "Set sideEffects to None"),
        (webhook("v1beta1", "name: a, sideEffects: Some"), "Set sideEffects to None"),
        (webhook("v1beta1", *["name: a, sideEffects: None"] * 2), "Rename one"),
        (webhook("v1", "name: a, admissionReviewVersions: [v1]"), "Set sideEffects to None"),
        (ingress("{serviceName: a, servicePort: '${PORT}'}"), "service.port.number or"),
        (
            ingress("{serviceName: a, servicePort: 1}", rest="  tls: [{secretName: '*.a'}]\n"),
            "Secret",
        ),
        (workload("extensions/v1beta1", spec="  selector: {app: a}\n"), "live Deployment"),
        (workload("extensions/v1beta1").replace("labels", "annotations"), "live Deployment"),
        ("apiVersion: apps/v1beta1\nkind: Deployment\nspec: {replicas: 3}\n", "If it is a patch"),
        (crd("{properties: {a: {pattern: '^(?!x)'}}}"), "Rewrite that part"),
        (
            "apiVersion: certificates.k8s.io/v1beta1\nkind: CertificateSigningRequest\n",
            "signerName",
        ),
        ("apiVersion: events.k8s.io/v1beta1\nkind: Event\n", "Add them"),
        ("apiVersion: apps/v1beta2\nkind: DeploymentList\nitems: [{spec: {}}]\n", "Export them"),
        (
            "apiVersion: kubescheduler.config.k8s.io/v1beta3\nkind: KubeSchedulerConfiguration\n"
            "profiles: [{plugins: {score: {enabled: [{name: SelectorSpread}]}}}]\n",
            "PodTopologySpread",
        ),
    ],
)
def test_what_has_no_equivalent_is_a_blocker_that_states_the_choice(repo, text, says):
    repo.write("a.yaml", text)
    findings = (f for f in repo.migrate("1.34", "1.15").findings if f.rule != "changed-field")
    (blocker,) = (f for f in findings if f.severity == "blocker")
    assert blocker.status == "manual"
    assert says in blocker.remedy
    assert repo.read("a.yaml") == text


@pytest.mark.parametrize(
    ("text", "path", "value"),
    [
        (
            ingress("{serviceName: a, servicePort: '80'}", "networking.k8s.io/v1"),
            ("spec", "rules", 0, "http", "paths", 0, "backend"),
            {"service": {"name": "a", "port": {"number": 80}}},
        ),
        (workload("apps/v1"), ("spec", "selector"), {"matchLabels": {"app": "a"}}),
        (crd("{}").replace("v1beta1", "v1"), ("spec", "versions", 0, "name"), "v1"),
        (webhook("v1", "name: a, sideEffects: None"), ("webhooks", 0, "failurePolicy"), "Ignore"),
        (
            "apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\n"
            "spec: {metrics: [{pods: {metricName: m, targetAverageValue: 1}}]}\n",
            ("spec", "metrics", 0, "pods"),
            {"metric": {"name": "m"}, "target": {"type": "AverageValue", "averageValue": 1}},
        ),
    ],
)
def test_a_new_api_version_over_old_fields_is_repaired(repo, text, path, value):
    repo.write("a.yaml", text)
    repo.migrate("1.30", "1.30")
    result = load(repo.read("a.yaml"))[0]
    for part in path:
        result = result[part]
    assert result == value


OPEN = {PRESERVE: True}
OBJECT = {"type": "object", PRESERVE: True}


@pytest.mark.parametrize(
    ("old", "new", "is_looser"),
    [
        (
            "{properties: {b: {type: string}}}",
            OBJECT | {"properties": {"b": {"type": "string"}}},
            False,
        ),
        ("{items: {type: object}}", {"type": "array", "items": OBJECT}, False),
        ("{type: array}", {"type": "array", "items": OPEN}, False),
        ("{description: x}", OPEN | {"description": "x"}, False),
        ("null", OPEN, False),
        ("{type: object, additionalProperties: true}", OBJECT, False),
        (
            "{additionalProperties: {type: object}}",
            {"type": "object", "additionalProperties": OBJECT},
            False,
        ),
        ("{oneOf: [{type: string}, {type: integer}]}", {"x-kubernetes-int-or-string": True}, False),
        ("{type: string, misplaced: 1}", {"type": "string"}, False),
        (
            "{type: object, oneOf: [{required: [a]}]}",
            OBJECT | {"oneOf": [{"required": ["a"]}]},
            False,
        ),
        ("{oneOf: [{type: string}, {type: object}]}", OPEN, True),
        ("{type: object, anyOf: [{properties: {undeclared: {minimum: 1}}}]}", OBJECT, True),
        ("{type: int}", OPEN, True),
    ],
)
def test_a_schema_is_made_structural_and_says_where_it_checks_less(repo, old, new, is_looser):
    repo.write("a.yaml", crd(f"{{properties: {{a: {old}}}}}"))
    plan = repo.migrate("1.22", "1.21")
    schema = load(repo.read("a.yaml"))[0]["spec"]["versions"][0]["schema"]["openAPIV3Schema"]
    assert schema == OBJECT | {"properties": {"a": new}}
    assert any(f.severity == "warning" for f in plan.findings) is is_looser


def test_a_crd_that_pruned_before_goes_on_pruning(repo):
    repo.write("a.yaml", crd("{type: object}", "  preserveUnknownFields: false\n"))
    repo.migrate("1.22", "1.21")
    assert PRESERVE not in repo.read("a.yaml")


def test_a_crd_keeps_its_comments_and_its_conversion_webhook(repo):
    conversion = "  scope: ''\n  conversion: {strategy: Webhook, webhookClientConfig: {url: x}}\n"
    text = crd("\n      # ours\n      type: object", conversion).replace("example.com", "x.k8s.io")
    repo.write("a.yaml", text)
    plan = repo.migrate("1.22", "1.21")
    (result,) = load(repo.read("a.yaml"))
    assert "# ours" in repo.read("a.yaml")
    assert result["spec"]["scope"] == "Namespaced"
    assert result["spec"]["conversion"]["webhook"] == {
        "clientConfig": {"url": "x"},
        "conversionReviewVersions": ["v1beta1"],
    }
    assert result["metadata"]["annotations"]["api-approved.kubernetes.io"].startswith("unapproved")
    assert [f.severity for f in found(plan, "crd-api")] == ["blocker", "warning"]


OLD = ingress("{serviceName: a, servicePort: 80}")
INDENTED = "".join(f"  {line}\n" for line in OLD.splitlines())


@pytest.mark.parametrize(
    ("name", "text", "line"),
    [
        ("a.yaml", f"---\n# empty\n---\nkind: Other\n---\n{OLD}", 6),
        ("a.yaml", f"apiVersion: v1\nkind: List\nitems:\n- {INDENTED[2:]}", 4),
        ("a.json", json.dumps(load(OLD)[0], indent=2), 2),
    ],
    ids=["documents", "List", "JSON"],
)
def test_an_object_is_converted_wherever_it_stands(repo, name, text, line):
    repo.write(name, text)
    assert only(repo.migrate("1.22", "1.21"), "ingress-api").line == line
    assert "number" in repo.read(name)
    if name.endswith("json"):
        assert json.loads(repo.read(name))["apiVersion"] == "networking.k8s.io/v1"


def test_what_rke_applies_rides_with_the_move_and_the_rest_goes_ahead(repo):
    repo.cluster(21, f"addons_include: [included.yaml]\naddons: |-\n{INDENTED}")
    repo.write("included.yaml", OLD)
    repo.write("synced.yaml", OLD)
    plan = repo.migrate("1.22")
    assert [step.files for step in plan.steps] == [
        ["synced.yaml"],
        ["cluster.yml", "included.yaml"],
    ]
    assert plan.steps[0].state["kubernetes"] == V[21]
    assert load(load(repo.read())[0]["addons"]) == load(repo.read("synced.yaml"))
    assert [f.line for f in found(plan, "ingress-api") if f.file == "cluster.yml"] == [6]


def test_a_component_file_is_converted_in_a_config_map_and_in_cluster_yml(repo):
    policy = "{apiVersion: audit.k8s.io/v1beta1, kind: Policy}"
    repo.cluster(
        23, f"services: {{kube-api: {{audit_log: {{configuration: {{policy: {policy}}}}}}}}}\n"
    )
    repo.write(
        "a.yaml", f"apiVersion: v1\nkind: ConfigMap\ndata:\n  policy.yaml: |\n    {policy}\n"
    )
    assert len(found(repo.migrate("1.24"), "audit-policy-api")) == 2
    assert "v1beta1" not in repo.read() + repo.read("a.yaml")


def test_shared_ingress_rules_stay_shared(repo):
    repo.write(
        "a.yaml",
        OLD.partition("  rules")[0] + "  rules:\n    - host: a\n      http: &http\n        paths:\n"
        "          - backend: {serviceName: a, servicePort: 80}\n    - host: b\n      "
        "http: *http\n",
    )
    repo.migrate("1.22", "1.21")
    assert repo.read("a.yaml").endswith("      http: *http\n")


def one(api, kind, rest):
    return f"apiVersion: {api}\nkind: {kind}\nmetadata: {{name: a}}\n{rest}\n"


def budget(selector):
    return one("policy/v1beta1", "PodDisruptionBudget", f"spec: {{selector: {selector}}}")


def scheduler(version, rest):
    return one(f"kubescheduler.config.k8s.io/{version}", "KubeSchedulerConfiguration", rest)


def new_crd(version, rest="scope: Cluster"):
    spec = f"group: example.com, names: {{kind: A}}, versions: [{{name: v1, {version}}}], {rest}"
    return one("apiextensions.k8s.io/v1", "CustomResourceDefinition", f"spec: {{{spec}}}")


V1_TARGET = "spec: {targetCPUUtilizationPercentage: 50}"


@pytest.mark.parametrize(
    ("text", "word"),
    [
        (budget("{app: a}"), "outside matchLabels"),
        (scheduler("v1beta2", "healthzBindAddress: 0.0.0.0:10251"), "healthzBindAddress"),
        (scheduler("v1beta2", "leaderElection: {resourceLock: endpoints}"), "leases"),
        (workload("extensions/v1beta1", spec="  strategy: Recreate\n"), "spec.strategy"),
        (workload("apps/v1", spec="  selector: {app: a}\n"), "no matchLabels"),
        (one("autoscaling/v2beta2", "HorizontalPodAutoscaler", V1_TARGET), "no effect"),
        (one("autoscaling/v2", "HorizontalPodAutoscaler", V1_TARGET), "no effect"),
        (webhook("v1", "name: a, sideEffects: Some"), "no equivalent"),
        (one("certificates.k8s.io/v1", "CertificateSigningRequest", "spec: {request: a}"), "sign"),
        (workload("extensions/v1beta1", "StatefulSet"), "and later do not serve"),
    ],
)
def test_what_a_patch_would_get_wrong_is_left_to_a_person(repo, text, word):
    repo.write("a.yaml", text)
    plan = repo.migrate("1.34", "1.22")
    assert repo.read("a.yaml") == text
    manual = [f for f in plan.findings if (f.severity, f.status) == ("blocker", "manual")]
    assert word in " ".join(f"{f.message} {f.remedy}" for f in manual)


ANY_OBJECT = {"type": "object", PRESERVE: True}
SET = "{properties: {a: {type: array, x-kubernetes-list-type: set, items: {type: object}}}}"


@pytest.mark.parametrize(
    ("text", "schema"),
    [
        (
            crd("{properties: {a: {additionalProperties: {}}}}"),
            {"properties": {"a": {"type": "object", "additionalProperties": {PRESERVE: True}}}},
        ),
        (crd(SET), {"properties": {"a": {"type": "array", "items": ANY_OBJECT}}}),
        (new_crd("schema: {openAPIV3Schema: {required: [a]}}"), {"required": ["a"]}),
        (new_crd("", "preserveUnknownFields: false"), {}),
    ],
)
def test_a_schema_that_v1_would_refuse_is_repaired(repo, text, schema):
    repo.write("a.yaml", text)
    repo.migrate("1.22", "1.21")
    spec = load(repo.read("a.yaml"))[0]["spec"]
    assert spec["versions"][0]["schema"]["openAPIV3Schema"] == ANY_OBJECT | schema
    assert spec["scope"]


def test_a_definition_that_pruned_before_loses_only_its_stray_keys(repo):
    repo.write("a.yaml", crd("{type: object, foo: bar}", "  preserveUnknownFields: false\n"))
    repo.migrate("1.22", "1.21")
    (version,) = load(repo.read("a.yaml"))[0]["spec"]["versions"]
    assert version["schema"]["openAPIV3Schema"] == {"type": "object"}


def test_a_bare_port_under_service_is_repaired(repo):
    repo.write("a.yaml", ingress("{service: {name: a, port: 80}}", "networking.k8s.io/v1"))
    repo.migrate("1.22", "1.21")
    assert "port: {number: 80}" in repo.read("a.yaml")


def test_a_moved_value_takes_its_comment_along(repo):
    backend = "spec:\n  backend:\n    serviceName: a # why a\n    servicePort: 80  # why 80"
    repo.write("a.yaml", one("extensions/v1beta1", "Ingress", backend))
    repo.migrate("1.22", "1.21")
    assert repo.read("a.yaml").endswith(
        "name: a # why a\n      port:\n        number: 80  # why 80\n"
    )


@pytest.mark.parametrize("wrapper", ["[%s]", '{"kind": "List", "items": [%s]}'])
def test_objects_in_a_bare_array_or_list_are_converted(repo, wrapper):
    cron = json.dumps({"apiVersion": "batch/v1beta1", "kind": "CronJob"})
    repo.write("a.json", wrapper % cron)
    repo.migrate("1.25", "1.24")
    assert repo.read("a.json") == wrapper % cron.replace("v1beta1", "v1")
