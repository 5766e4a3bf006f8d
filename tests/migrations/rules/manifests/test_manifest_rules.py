"""The rules that go beyond apiVersion, and the near misses of every manifest rule."""

import pytest

from migrations.documents.yaml.parse import load
from migrations.kubernetes.pods import CONTROL_PLANE_ROLE, RKE1_ROLE
from migrations.rules import all_rules
from tests.support import found, helm_release, only

MASTER, CONTROL_PLANE = "node-role.kubernetes.io/master", "node-role.kubernetes.io/control-plane"
ZONE = "failure-domain.beta.kubernetes.io/zone"
SECCOMP = "seccomp.security.alpha.kubernetes.io/pod: runtime/default"
RBAC = "rbac.authorization.k8s.io/v1"


def obj(api, kind, rest="", name="a", meta=""):
    return f"---\n{{apiVersion: {api}, kind: {kind}, metadata: {{name: {name}, {meta}}}, {rest}}}\n"


def deployment(pod="", container="", annotations="", name="a", labels="app: a", meta=""):
    template = (
        f"metadata: {{labels: {{{labels}}}, annotations: {{{annotations}}}}}, "
        f"spec: {{containers: [{{name: main, image: a, {container}}}], {pod}}}"
    )
    spec = f"spec: {{selector: {{matchLabels: {{{labels}}}}}, template: {{{template}}}}}"
    return obj("apps/v1", "Deployment", spec, name, meta)


def autoscaler(metrics="", meta=""):
    target = "scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}"
    spec = f"spec: {{{target}, metrics: [{metrics}]}}"
    return obj("autoscaling/v2", "HorizontalPodAutoscaler", spec, meta=meta)


def metric(name, target="averageUtilization: 70"):
    return f"{{type: Resource, resource: {{name: {name}, target: {{{target}}}}}}}"


def role(*rules):
    return obj(RBAC, "ClusterRole", f"rules: [{', '.join(rules)}]")


def node(labels="", info="kubeletVersion: v1.23.4, containerRuntimeVersion: 'docker://20.10.7'"):
    return obj("v1", "Node", f"status: {{nodeInfo: {{{info}}}}}", "n1", f"labels: {{{labels}}}")


def policy(spec, name="a"):
    return obj("policy/v1beta1", "PodSecurityPolicy", f"spec: {{{spec}}}", name)


def grant(policy_name, subject, kind="ClusterRoleBinding", meta=""):
    rule = (
        f"{{apiGroups: [policy], resources: [podsecuritypolicies], verbs: [use], "
        f"resourceNames: [{policy_name}]}}"
    )
    binding = f"roleRef: {{kind: ClusterRole, name: {policy_name}}}, subjects: [{subject}]"
    return obj(RBAC, "ClusterRole", f"rules: [{rule}]", policy_name) + obj(
        RBAC, kind, binding, policy_name, meta
    )


def pod_spec(repo):
    return load(repo.read("a.yaml"))[0]["spec"]["template"]["spec"]


CPU = "resources: {requests: {cpu: 1}}"
BOOKKEEPING = (
    "managedFields: [{apiVersion: extensions/v1beta1}], annotations: "
    '{kubectl.kubernetes.io/last-applied-configuration: \'{"apiVersion":"extensions/v1beta1"}\'}'
)
SOCKET = "volumes: [{hostPath: {path: /var/run/docker.sock}}]"
NEAR_MISSES = [
    ("changed-field", "1.36", obj("example.com/v1", "Service", "spec: {topologyKeys: [a]}")),
    ("helm-release-api", "1.25", helm_release("a", "batch/v1beta1 CronJob", status="superseded")),
    ("helm-release-api", "1.24", helm_release("a", "batch/v1beta1 CronJob")),
    (
        "patch-target",
        "1.25",
        obj(
            "kustomize.toolkit.fluxcd.io/v1",
            "Kustomization",
            "spec: {patches: [{target: {version: v1beta1, kind: Widget}, patch: '[]'}]}",
        ),
    ),
    ("renamed-api", "1.24", obj("batch/v1beta1", "CronJob")),
    ("renamed-api", "1.36", obj("example.com/v1beta1", "CronJob")),
    ("unserved-api", "1.36", obj("snapshot.storage.k8s.io/v1beta1", "VolumeSnapshot")),
    ("workload-api", "1.36", deployment(meta=BOOKKEEPING)),
    ("workload-api", "1.36", obj("apps/v1", "Deployment", "spec: {replicas: 2}")),
    ("workload-api", "1.36", obj("apps.kruise.io/v1beta1", "StatefulSet")),
    ("ingress-api", "1.36", obj("networking.k8s.io/v1", "Ingress", meta=BOOKKEEPING)),
    ("crd-api", "1.21", obj("apiextensions.k8s.io/v1beta1", "CustomResourceDefinition")),
    (
        "webhook-api",
        "1.36",
        obj(
            "admissionregistration.k8s.io/v1",
            "MutatingWebhookConfiguration",
            "webhooks: [{name: a}]",
        ),
    ),
    ("autoscaler-api", "1.36", autoscaler(metric("cpu"))),
    (
        "disruption-budget-api",
        "1.36",
        obj("policy/v1", "PodDisruptionBudget", "spec: {selector: {}}"),
    ),
    (
        "flow-control-api",
        "1.36",
        obj(
            "flowcontrol.apiserver.k8s.io/v1",
            "PriorityLevelConfiguration",
            "spec: {limited: {nominalConcurrencyShares: 0}}",
        ),
    ),
    (
        "endpoint-slice-api",
        "1.36",
        obj("discovery.k8s.io/v1", "EndpointSlice", "endpoints: [{zone: a}]"),
    ),
    ("request-api", "1.36", obj("v1", "Event")),
    ("audit-policy-api", "1.36", obj("kyverno.io/v1", "Policy")),
    (
        "scheduler-config-api",
        "1.27",
        obj("kubescheduler.config.k8s.io/v1beta2", "KubeSchedulerConfiguration"),
    ),
    ("object-reference", "1.36", autoscaler(meta=BOOKKEEPING)),
    (
        "rbac-group",
        "1.36",
        role("{apiGroups: [extensions, apps], resources: [deployments], verbs: [get]}"),
    ),
    ("rbac-group", "1.21", role("{apiGroups: [extensions], resources: [ingresses], verbs: [get]}")),
    (
        "rbac-group",
        "1.36",
        role(
            "{apiGroups: [extensions], resources: [deployments], verbs: [get]}",
            "{apiGroups: [apps], resources: ['*'], verbs: [get, list]}",
        ),
    ),
    (
        "request-matcher",
        "1.36",
        obj(
            "audit.k8s.io/v1",
            "Policy",
            "rules: [{resources: [{group: extensions}, {group: apps}, {group: "
            "networking.k8s.io}]}]",
        ),
    ),
    ("pod-security-policy", "1.24", policy("")),
    ("pod-security-labels", "1.25", policy("") + obj("v1", "Namespace")),
    (
        "pod-security-labels",
        "1.25",
        policy("")
        + grant("a", "{kind: Group, name: 'system:authenticated'}")
        + obj("v1", "Namespace", meta="labels: {pod-security.kubernetes.io/enforce: restricted}"),
    ),
    ("seccomp-annotation", "1.26", deployment(annotations=SECCOMP)),
    ("seccomp-annotation", "1.27", deployment(meta=f"annotations: {{{SECCOMP}}}")),
    (
        "seccomp-annotation",
        "1.27",
        deployment("securityContext: {seccompProfile: {type: x}}", "", SECCOMP),
    ),
    (
        "apparmor-annotation",
        "1.29",
        deployment(annotations="container.apparmor.security.beta.kubernetes.io/main: unconfined"),
    ),
    (
        "critical-pod",
        "1.36",
        deployment("priorityClassName: x", "", "scheduler.alpha.kubernetes.io/critical-pod: ''"),
    ),
    ("beta-node-label", "1.16", deployment(f"nodeSelector: {{{ZONE}: a}}")),
    ("beta-node-label", "1.36", deployment(labels="beta.kubernetes.io/os: linux")),
    ("master-role", "1.23", deployment(f"nodeSelector: {{{MASTER}: ''}}")),
    ("master-role", "1.24", deployment(f"nodeSelector: {{{MASTER}: 'true'}}")),
    ("master-role", "1.24", deployment(f"tolerations: [{{key: {MASTER}}}, {{operator: Exists}}]")),
    (
        "master-role",
        "1.24",
        deployment(f"nodeSelector: {{{MASTER}: ''}}") + node(info="kubeletVersion: v1.24.4+k3s1"),
    ),
    ("frozen-registry", "1.24", deployment().replace("image: a", "image: k8s.gcr.io/pause")),
    ("frozen-registry", "1.25", deployment().replace("image: a", "image: mirror/k8s.gcr.io/pause")),
    ("service-account-token", "1.23", deployment(container="args: ['{.secrets[0].name}']")),
    (
        "service-account-token",
        "1.24",
        deployment("volumes: [{secret: {secretName: api-token-prod}}]"),
    ),
    ("docker-socket", "1.23", deployment(SOCKET) + node()),
    ("in-tree-volume", "1.30", deployment("volumes: [{cephfs: {}}]")),
    (
        "in-tree-volume",
        "1.23",
        deployment("volumes: [{awsElasticBlockStore: {}}]")
        + obj("storage.k8s.io/v1", "CSIDriver", name="ebs.csi.aws.com"),
    ),
    ("autoscaler-requests", "1.30", autoscaler() + deployment(container=CPU)),
    (
        "autoscaler-requests",
        "1.30",
        autoscaler() + deployment(container="resources: {limits: {cpu: 1}}"),
    ),
    ("autoscaler-requests", "1.30", autoscaler(metric("cpu", "averageValue: 1")) + deployment()),
    ("autoscaler-requests", "1.30", autoscaler() + deployment("initContainers: [{name: i}]", CPU)),
    (
        "autoscaler-requests",
        "1.30",
        autoscaler()
        + deployment()
        + obj("v1", "LimitRange", "spec: {limits: [{type: Container, defaultRequest: {cpu: 1}}]}"),
    ),
    (
        "autoscaler-target",
        "1.30",
        autoscaler() + deployment() + deployment(name="b", labels="app: b"),
    ),
    (
        "autoscaler-target",
        "1.30",
        autoscaler() + deployment() + deployment(name="b", meta="namespace: other"),
    ),
    ("autoscaler-metrics", "1.30", autoscaler() + deployment(name="metrics-server")),
    ("controlplane-role", "1.30", deployment(f"nodeSelector: {{{RKE1_ROLE}: 'true'}}")),
    (
        "controlplane-role",
        "v1.30.14+rke2r4",
        deployment(f"tolerations: [{{key: {RKE1_ROLE}}}, {{key: {CONTROL_PLANE_ROLE}}}]"),
    ),
    ("rke1-chart-value", "v1.30.14+rke2r4", deployment("rkeEtcd: {enabled: false}")),
    ("rke1-host-path", "1.30", deployment("volumes: [{hostPath: {path: /etc/kubernetes}}]")),
    ("rke1-host-path", "v1.30.14+rke2r4", deployment("volumes: [{hostPath: {path: /opt/rke2}}]")),
]


@pytest.mark.parametrize(
    ("rule", "minor", "text"), NEAR_MISSES, ids=[row[0] for row in NEAR_MISSES]
)
def test_a_near_miss_stays_untouched(repo, rule, minor, text):
    repo.write("a.yaml", text)
    plan = repo.plan(minor, minor)
    assert plan.scanned.objects
    assert not found(plan, rule)


def test_every_manifest_rule_has_a_near_miss():
    rules = {each.id for each in all_rules().values() if ".manifests." in each.check.__module__}
    assert rules == {rule for rule, _, _ in NEAR_MISSES}


def test_a_role_never_gains_more_than_it_had(repo):
    mixed = (
        "{apiGroups: [extensions], resources: [deployments/scale, statefulsets], verbs: "
        "[get], resourceNames: [a]}"
    )
    repo.write("a.yaml", role(mixed, "{apiGroups: [extensions], resources: ['*'], verbs: [list]}"))
    repo.migrate("1.16", "1.15")
    first, second, *added = load(repo.read("a.yaml"))[0]["rules"]
    assert first["apiGroups"] == second["apiGroups"] == ["extensions"]
    assert added[0] == first | {"apiGroups": ["apps"], "resources": ["deployments/scale"]}
    assert not {"*", "statefulsets", "ingresses"} & {r for rule in added for r in rule["resources"]}


def test_a_webhook_that_watches_only_a_removed_version_is_reported(repo):
    rules = (
        "webhooks: [{rules: [{apiGroups: [batch], apiVersions: [v1beta1], resources: "
        "[cronjobs]}], sideEffects: None, admissionReviewVersions: [v1]}]"
    )
    repo.write(
        "a.yaml", obj("admissionregistration.k8s.io/v1", "ValidatingWebhookConfiguration", rules)
    )
    finding = only(repo.plan("1.25", "1.23"), "request-matcher")
    assert (finding.step, finding.status) == (2, "manual")


RESTRICTED = (
    "runAsUser: {rule: MustRunAsNonRoot}, allowPrivilegeEscalation: false, "
    "requiredDropCapabilities: [ALL], volumes: [secret]"
)


@pytest.mark.parametrize(
    ("spec", "says"),
    [
        (RESTRICTED, "level restricted."),
        (RESTRICTED.replace("secret", "nfs"), "level baseline, since it allows nfs volumes"),
        (RESTRICTED + ", allowedCapabilities: [CHOWN]", "level baseline"),
        (RESTRICTED + ", allowedCapabilities: [NET_ADMIN]", "level privileged"),
        (RESTRICTED + ", hostPorts: [{min: 80, max: 80}]", "level privileged"),
        ("volumes: ['*']", "level privileged, since it allows hostPath"),
        (
            "readOnlyRootFilesystem: true, fsGroup: {rule: MustRunAs}",
            "readOnlyRootFilesystem and fsGroup",
        ),
    ],
)
def test_a_policy_gets_its_closest_level_and_is_never_deleted(repo, spec, says):
    repo.write("a.yaml", policy(spec))
    assert says in only(repo.migrate("1.25", "1.24"), "pod-security-policy").message
    assert repo.read("a.yaml") == policy(spec)


def test_a_namespace_gets_the_loosest_level_that_it_could_use(repo):
    repo.write(
        "policies.yaml",
        policy(RESTRICTED, "strict")
        + policy("hostNetwork: true", "agents")
        + grant("strict", "{kind: Group, name: 'system:serviceaccounts'}")
        + grant("agents", "{kind: ServiceAccount, name: a}", "RoleBinding", "namespace: ops"),
    )
    repo.write("a.yaml", obj("v1", "Namespace", name="ops") + obj("v1", "Namespace", name="shop"))
    strict, agents = found(repo.migrate("1.25", "1.24"), "pod-security-policy")
    assert "Every namespace" in strict.message
    assert "used in ops." in agents.message
    assert [each["metadata"]["labels"] for each in load(repo.read("a.yaml"))] == [
        {f"pod-security.kubernetes.io/{mode}": level for mode in ("warn", "audit")}
        for level in ("privileged", "restricted")
    ]


def test_a_field_that_the_move_brings_is_written_after_it(repo):
    repo.write(
        "a.yaml",
        deployment(
            annotations="container.apparmor.security.beta.kubernetes.io/main: runtime/default"
        ),
    )
    move, follow_up = repo.migrate("1.30", "1.29").steps
    assert (move.patches, follow_up.state["kubernetes"]) == ((), "1.30")
    assert follow_up.patches[0].effect == "restart"


def test_an_immutable_template_gets_a_finding_and_no_patch(repo):
    repo.write(
        "a.yaml",
        deployment(annotations=SECCOMP).replace("apps/v1, kind: Deployment", "batch/v1, kind: Job"),
    )
    finding = only(repo.migrate("1.27", "1.26"), "seccomp-annotation")
    assert (finding.status, "create it again" in finding.remedy) == ("manual", True)


def test_a_beta_label_is_followed_into_affinities(repo):
    affinity = (
        "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: "
        f"[{{topologyKey: {ZONE}}}]}}, nodeAffinity: "
        f"{{preferredDuringSchedulingIgnoredDuringExecution: "
        f"[{{preference: {{matchExpressions: [{{key: {ZONE}}}]}}}}]}}}}"
    )
    repo.write("a.yaml", deployment(affinity))
    patched, check = found(repo.migrate("1.21", "1.20"), "beta-node-label")
    assert repo.read("a.yaml").count("topology.kubernetes.io/zone") == 2
    assert (patched.status, "kubectl get nodes -L" in check.remedy) == ("patched", True)


def test_a_label_that_was_set_by_hand_is_not_renamed_under_the_pods(repo):
    repo.write("a.yaml", deployment(f"nodeSelector: {{{ZONE}: a}}") + node(f"{ZONE}: a"))
    assert only(repo.migrate("1.24", "1.23"), "beta-node-label").status == "manual"
    repo.cluster(23)
    repo.write("a.yaml", deployment(f"nodeSelector: {{{ZONE}: a}}"))
    assert only(repo.migrate("1.24"), "beta-node-label").status == "manual"


def test_rke_keeps_docker_and_has_no_master_role_to_rename(repo):
    repo.cluster(23)
    repo.write("a.yaml", deployment(f"{SOCKET}, nodeSelector: {{{MASTER}: ''}}"))
    plan = repo.plan("1.25")
    assert not found(plan, "docker-socket") + found(plan, "master-role")


def test_a_docker_socket_on_containerd_nodes_is_a_blocker_on_any_version(repo):
    nodes = node(info="kubeletVersion: v1.22.1, containerRuntimeVersion: 'containerd://1.6.4'")
    repo.write("a.yaml", deployment(SOCKET) + nodes)
    assert only(repo.plan("1.23"), "docker-socket").severity == "blocker"


def test_keeping_pods_off_the_masters_follows_the_rename(repo):
    term = f"{{matchExpressions: [{{key: {MASTER}, operator: DoesNotExist}}]}}"
    required = f"requiredDuringSchedulingIgnoredDuringExecution: {{nodeSelectorTerms: [{term}]}}"
    repo.write("a.yaml", deployment(f"affinity: {{nodeAffinity: {{{required}}}}}"))
    repo.migrate("1.24", "1.23")
    assert f"key: {CONTROL_PLANE}, operator: DoesNotExist" in repo.read("a.yaml")


def test_a_word_that_is_spelled_with_an_escape_is_found(repo):
    repo.write("a.yaml", deployment('nodeSelector: {"node-role.kubernetes.io/\\x6daster": ""}'))
    repo.migrate("1.24", "1.23")
    assert CONTROL_PLANE in repo.read("a.yaml")


@pytest.mark.parametrize("line_end", ["\r", "\x85"])
def test_a_word_is_found_whatever_ends_the_lines(repo, line_end):
    text = deployment(f"nodeSelector: {{{MASTER}: ''}}") + obj("v1", "ConfigMap")
    repo.write("a.yaml", text.replace("\n", line_end))
    assert found(repo.plan("1.24", "1.23"), "master-role")


def test_a_generated_token_that_is_mounted_by_name_is_reported(repo):
    repo.write("a.yaml", deployment("volumes: [{secret: {secretName: ci-token-x7k2p}}]"))
    assert "ServiceAccount ci" in only(repo.plan("1.24", "1.23"), "service-account-token").message


def test_every_running_container_without_a_request_is_named_and_none_is_invented(repo):
    sidecar = "initContainers: [{name: proxy, restartPolicy: Always}]"
    text = autoscaler(f"{metric('cpu')}, {metric('memory')}") + deployment(sidecar, CPU)
    repo.write("a.yaml", text)
    messages = [
        f.message.split(",")[0] for f in found(repo.migrate("1.31", "1.30"), "autoscaler-requests")
    ]
    assert sorted(messages) == [
        "The container main has no memory request",
        "The container proxy has no cpu request",
        "The container proxy has no memory request",
    ]
    assert repo.read("a.yaml") == text


def test_an_autoscaler_resolves_to_the_workload_nearest_to_it(repo):
    repo.write("prod/a.yaml", autoscaler() + deployment(container=CPU))
    repo.write("test/a.yaml", deployment())
    plan = repo.plan("1.31", "1.30")
    assert not found(plan, "autoscaler-requests") + found(plan, "autoscaler-target")


def test_a_target_in_another_namespace_does_not_resolve(repo):
    repo.write("a.yaml", autoscaler(meta="namespace: x") + deployment(meta="namespace: z"))
    assert "not in these files" in only(repo.plan("1.31", "1.30"), "autoscaler-target").message


def test_rkes_metrics_server_serves_only_resource_metrics(repo):
    repo.write("a.yaml", autoscaler(metric("cpu") + ", {type: External}"))
    repo.cluster(27)
    assert "external.metrics.k8s.io" in only(repo.plan("1.28"), "autoscaler-metrics").message
    repo.cluster(27, "monitoring: {provider: none}\n")
    assert [f.file for f in found(repo.plan("1.28"), "autoscaler-metrics")] == [
        "a.yaml",
        "cluster.yml",
    ]


def test_a_rename_that_would_repeat_a_spread_constraint_is_left_to_a_person(repo):
    keys = (ZONE, "topology.kubernetes.io/zone")
    spreads = ", ".join(f"{{topologyKey: {key}, whenUnsatisfiable: DoNotSchedule}}" for key in keys)
    repo.write("a.yaml", deployment(f"topologySpreadConstraints: [{spreads}]"))
    finding = only(repo.migrate("1.21", "1.20"), "beta-node-label")
    assert (finding.status, "merge" in finding.remedy) == ("manual", True)


def test_tolerating_another_effect_of_the_new_taint_is_not_enough(repo):
    old, other = (
        f"{{key: {MASTER}, effect: NoSchedule}}",
        f"{{key: {CONTROL_PLANE}, effect: NoExecute}}",
    )
    repo.write("a.yaml", deployment(f"tolerations: [{old}, {other}]"))
    repo.migrate("1.24", "1.23")
    assert {"key": CONTROL_PLANE, "effect": "NoSchedule"} in pod_spec(repo)["tolerations"]


def test_a_privileged_policy_says_what_is_lost_with_it(repo):
    repo.write("a.yaml", policy("hostNetwork: true, runAsUser: {rule: MustRunAsNonRoot}"))
    remedy = only(repo.plan("1.25", "1.24"), "pod-security-policy").remedy
    assert "privileged containers, root, hostPath volumes, hostPID" in remedy


def test_an_audit_rule_is_not_excused_by_another_resource_of_the_new_group(repo):
    old = "{group: extensions, resources: [ingresses]}"
    other = "{group: networking.k8s.io, resources: [networkpolicies]}"
    repo.write(
        "a.yaml", obj("audit.k8s.io/v1", "Policy", f"rules: [{{resources: [{old}, {other}]}}]")
    )
    assert "ingresses" in only(repo.plan("1.22", "1.21"), "request-matcher").message


def test_a_grant_of_every_scale_subresource_follows_its_resources(repo):
    repo.write("a.yaml", role("{apiGroups: [extensions], resources: ['*/scale'], verbs: [get]}"))
    repo.migrate("1.16", "1.15")
    added = load(repo.read("a.yaml"))[0]["rules"][1]
    assert added["resources"] == ["deployments/scale", "replicasets/scale"]


ONE_CONTAINER = "{containerResource: {name: cpu, container: b, target: {averageUtilization: 70}}}"
IN_ANNOTATION = (
    "annotations: {autoscaling.alpha.kubernetes.io/metrics: "
    """'[{"resource": {"name": "memory", "targetAverageUtilization": 70}}]'}"""
)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (deployment(container="resources: {requests: {cpu: 0}}") + autoscaler(), "no cpu request"),
        (deployment(container=CPU) + autoscaler(ONE_CONTAINER), "no container b"),
        (deployment(container=CPU) + deployment() + autoscaler(), "no cpu request"),
        (
            deployment(container=CPU) + autoscaler(meta=IN_ANNOTATION).replace("/v2", "/v1"),
            "no memory request",
        ),
        (deployment(container=CPU) + autoscaler().replace("apps/v1", "v1"), "the API group"),
        (autoscaler().replace("Deployment", "DaemonSet"), "cannot be scaled"),
    ],
)
def test_less_common_reasons_why_an_autoscaler_does_not_scale(repo, text, words):
    repo.write("a.yaml", text)
    findings = repo.plan("1.30", "1.29").findings
    assert words in " ".join(f.message for f in findings if f.severity == "warning")
