"""Each entry of field-changes.yaml finds its case from its minor on, and not its near miss."""

import pytest

from compat.field_changes import field_changes
from compat.versions import version
from migrations.changed_values import is_ambiguous_address
from tests.support import found, only

UNREADY = "annotations: {service.alpha.kubernetes.io/tolerate-unready-endpoints: '%s'}"
HINTS, MODE = "service.kubernetes.io/topology-aware-hints", "service.kubernetes.io/topology-mode"
MIXED = "service.beta.kubernetes.io/azure-load-balancer-mixed-protocols"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"
TERM = "{matchExpressions: [{key: a, operator: In, values: ['%s']}]}"


def obj(api, kind, rest="", meta="name: a"):
    return f"{{apiVersion: {api}, kind: {kind}, metadata: {{{meta}}}, {rest}}}\n"


def service(spec="", meta=""):
    return obj("v1", "Service", f"spec: {{{spec}}}", f"name: a, {meta}")


def pod(spec="", container=""):
    spec = f"spec: {{containers: [{{name: a, image: a, {container}}}], {spec}}}"
    return obj("apps/v1", "Deployment", f"spec: {{selector: {{}}, template: {{{spec}}}}}")


def policy(spec):
    return obj("networking.k8s.io/v1", "NetworkPolicy", spec)


def config(kind, rest):
    api = {
        "Encryption": "apiserver.config.k8s.io/v1",
        "EgressSelector": "apiserver.k8s.io/v1beta1",
        "KubeProxy": "kubeproxy.config.k8s.io/v1alpha1",
        "KubeScheduler": "kubescheduler.config.k8s.io/v1",
        "Kubelet": "kubelet.config.k8s.io/v1beta1",
    }[kind]
    return f"{{apiVersion: {api}, kind: {kind}Configuration, {rest}}}\n"


def kms(settings):
    return config("Encryption", f"resources: [{{providers: [{{kms: {{{settings}}}}}]}}]")


def plugin(point):
    return config("KubeScheduler", f"profiles: [{{plugins: {{{point}: {{enabled: [name: %s]}}}}}}]")


# By id: a template, what makes the case of it, and what makes the near miss.
FIELDS = {
    "initializers": (obj("v1", "ConfigMap", meta="name: a, %s: null"), "initializers", "labels"),
    "service-ip-family": (service("%s"), "ipFamily: IPv4", "ipFamilies: [IPv4]"),
    "ephemeral-volume-read-only": (pod("volumes: [{%s: {readOnly: true}}]"), "ephemeral", "nfs"),
    "service-topology-keys": (
        obj("%s", "Service", "spec: {topologyKeys: ['*']}"),
        "v1",
        "serving.knative.dev/v1",
    ),
    "cluster-name": (obj("v1", "Secret", meta="%s"), "clusterName: ''", "labels: {clusterName: a}"),
    "network-policy-status": (policy("%s"), "status: {}", "spec: {podSelector: {status: a}}"),
    "volume-claim-claims": (
        obj("v1", "PersistentVolumeClaim", "spec: {resources: {%s: []}}"),
        "claims",
        "requests",
    ),
    "resource-claim-source": (pod("resourceClaims: [{%s: a}]"), "source", "resourceClaimName"),
    "pod-workload-reference": (pod("%s"), "workloadRef: {name: a}", "hostname: workloadRef"),
    "azure-mixed-protocols": (
        service(meta=f"annotations: {{{MIXED}: '%s'}}"),
        "true",
        "false",
    ),
    "headless-unready-endpoints": (service("clusterIP: None", UNREADY), "true", "false"),
    "unready-endpoints": (
        service("publishNotReadyAddresses: %s", UNREADY % "true"),
        "false",
        "true",
    ),
    "dual-stack-policy": (
        service("ipFamilies: [IPv4, IPv6], %s"),
        "",
        "ipFamilyPolicy: PreferDualStack",
    ),
    "selector-value": (policy(f"spec: {{podSelector: {TERM}}}"), "a b", "${APP}"),
    "pod-selector-value": (
        pod(f"affinity: {{podAntiAffinity: {{{REQUIRED}: [labelSelector: {TERM}]}}}}"),
        "-a",
        "a_b.c",
    ),
    "spread-keys-without-selector": (
        pod("topologySpreadConstraints: [{matchLabelKeys: [a], %s}]"),
        "",
        "labelSelector: {}",
    ),
    "stateful-set-name": (obj("apps/v1", "StatefulSet", meta="name: '%s'"), "a.b", "{{ .Name }}"),
    "topology-annotations-differ": (
        service(meta=f"annotations: {{{HINTS}: %s, {MODE}: Auto}}"),
        "auto",
        "Auto",
    ),
    "schedule-time-zone": (
        obj("batch/v1", "CronJob", "spec: {schedule: '%s0 1 * * *'}"),
        "CRON_TZ=UTC ",
        "",
    ),
    "node-affinity-value": (
        pod(f"affinity: {{nodeAffinity: {{{REQUIRED}: {{nodeSelectorTerms: [{TERM}]}}}}}}"),
        "a,b",
        "",
    ),
    "volume-node-affinity-value": (
        obj(
            "v1",
            "PersistentVolume",
            f"spec: {{nodeAffinity: {{required: {{nodeSelectorTerms: [{TERM}]}}}}}}",
        ),
        "a" * 64,
        "a" * 63,
    ),
    "stateful-set-service-name": (
        obj("apps/v1", "StatefulSet", "spec: {serviceName: '%s'}"),
        "db.shop",
        "",
    ),
    "ambiguous-address": (
        policy("spec: {egress: [to: [ipBlock: {cidr: %s}]]}"),
        "192.0.2.5/24",
        "192.0.2.0/24",
    ),
    "pod-ambiguous-address": (pod("hostAliases: [ip: %s]"), "192.0.2.05", "192.0.2.50"),
    "image-volume-without-reference": (pod("volumes: [image: {%s}]"), "", "reference: a"),
    "block-volume-paths": (
        obj("v1", "PersistentVolumeClaim", "spec: {volumeMode: %s}"),
        "Block",
        "Filesystem",
    ),
    "csi-sidecar-roles": (
        obj("rbac.authorization.k8s.io/v1", "ClusterRoleBinding", "roleRef: {name: '%s'}"),
        "system:csi-external-attacher",
        "csi-external-attacher",
    ),
    "exec-probe-timeout": (pod(container="livenessProbe: {exec: {}, %s}"), "", "timeoutSeconds: 5"),
    "negative-grace-period": (pod("terminationGracePeriodSeconds: %s"), "-1", "0"),
    "topology-aware-hints": (service(meta="annotations: {%s: Auto}"), HINTS, MODE),
    "mount-options-annotation": (
        obj("v1", "%s", meta="annotations: {volume.beta.kubernetes.io/mount-options: ro}"),
        "PersistentVolume",
        "ConfigMap",
    ),
    "enforce-mountable-secrets": (
        obj("v1", "ServiceAccount", meta="%s: {kubernetes.io/enforce-mountable-secrets: 'true'}"),
        "annotations",
        "labels",
    ),
    "prefer-close": (service("trafficDistribution: %s"), "PreferClose", "PreferSameNode"),
    "external-ips": (service("externalIPs: [%s]"), "192.0.2.1", ""),
    "kms-cache-size": (kms("cachesize: %s"), "0", "100"),
    "egress-selector-master": (
        config("EgressSelector", "egressSelections: [name: %s]"),
        "master",
        "etcd",
    ),
    "userspace-proxy": (config("KubeProxy", "mode: %s"), "userspace", "iptables"),
    "kms-v1": (kms("name: a, %s"), "", "apiVersion: v2"),
    "selector-spread-plugin": (plugin("score"), "SelectorSpread", "PodTopologySpread"),
    "unlimited-swap": (
        config("Kubelet", "memorySwap: {swapBehavior: %s}"),
        "UnlimitedSwap",
        "LimitedSwap",
    ),
    "volume-limit-plugins": (plugin("filter"), "EBSLimits", "NodeVolumeLimits"),
    "run-once": (config("Kubelet", "runOnce: %s"), "true", "false"),
    "ipvs-proxy": (config("KubeProxy", "mode: %s"), "ipvs", "nftables"),
    "negative-image-age": (config("Kubelet", "imageMinimumGCAge: %s"), "-1m", "2m"),
    "unlimited-events": (config("Kubelet", "eventRecordQPS: %s"), "0", "50"),
}
# By id: the service, its flag, a value that is refused, and one that is not.
FLAGS = {
    "reserved-node-label": (
        "kubelet",
        "node-labels",
        "a=b,node-role.kubernetes.io/db=",
        "a.node.kubernetes.io/b=c,notkubernetes.io/a=b,kubernetes.io/os=linux,a=k8s.io",
    ),
    "withdrawn-node-label": (
        "kubelet",
        "node_labels",
        "kubernetes.io/instance-type=a",
        "topology.kubernetes.io/zone=a",
    ),
    "audit-registration-api": (
        "kube-api",
        "runtime-config",
        "auditregistration.k8s.io/v1alpha1=true",
        "api/all=true",
    ),
    "pod-preset-api": (
        "kube-api",
        "runtime-config",
        "api/all=true,settings.k8s.io/v1alpha1",
        "api/all=true",
    ),
    "insecure-api-port": ("kube-api", "insecure-port", "8080", "0"),
    "alpha-cron-job-and-slice-apis": (
        "kube-api",
        "runtime-config",
        "batch/v2alpha1=false",
        "batch/v1=true",
    ),
    "insecure-controller-port": ("kube-controller", "port", "10252", "0"),
    "audit-event-version": (
        "kube-api",
        "audit-webhook-version",
        "audit.k8s.io/v1beta1",
        "audit.k8s.io/v1",
    ),
    "unanchored-origin": (
        "kube-api",
        "cors-allowed-origins",
        "^https://a$,.*",
        "^https://a$,//b(:|$)",
    ),
    "run-once-flag": ("kubelet", "runonce", "true", "false"),
}


def ids(entries):
    return [each.id for each in entries]


def before(minor):
    return f"1.{minor.core.minor - 1}"


def test_every_entry_has_a_case():
    assert ids(field_changes().fields) == list(FIELDS)
    assert ids(field_changes().flags) == list(FLAGS)


@pytest.mark.parametrize("since", sorted({each.since.text for each in field_changes().fields}))
def test_a_field_is_reported_on_the_step_to_its_minor(repo, catalog, since):
    if version(since) not in catalog.minors:
        pytest.skip("the table is ahead of the catalog's minors")
    changes = [each for each in field_changes().fields if each.since.text == since]
    for change in changes:
        template, case, near_miss = FIELDS[change.id]
        repo.write(f"{change.id}.yaml", template % case)
        repo.write(f"{change.id}-near.yaml", template % near_miss)
    start = before(version(since))

    def reported(plan):
        findings = found(plan, "changed-field")
        return {(f.file, c.id) for f in findings for c in changes if f.remedy.startswith(c.remedy)}

    assert reported(repo.plan(start, start)) == set()
    pairs = reported(repo.plan(since, start))
    assert pairs >= {(f"{each.id}.yaml", each.id) for each in changes}
    assert not pairs & {(f"{each.id}-near.yaml", each.id) for each in changes}


@pytest.mark.parametrize("change", field_changes().flags, ids=ids(field_changes().flags))
def test_a_flag_is_reported_on_the_step_to_its_minor(repo, change):
    name, flag, refused, taken = FLAGS[change.id]
    steps = []
    for value in (refused, taken):
        repo.cluster(None, f"services: {{{name}: {{extra_args: {{{flag}: '{value}'}}}}}}\n")
        plan = repo.plan(change.since.text, before(change.since))
        stops = [plan.steps[each.step - 1].state for each in found(plan, "flag-value") if each.step]
        assert len(stops) == len(found(plan, "flag-value"))
        steps.append([version(each["kubernetes"]).line for each in stops])
    assert steps == [[change.since], []]


def test_a_flag_that_is_gone_is_not_also_reported_for_its_value(repo):
    repo.cluster(24, "services: {kube-api: {extra_args: {insecure-port: 8080}}}\n")
    plan = repo.plan("1.24")
    assert found(plan, "removed-flag")
    assert not found(plan, "flag-value")


@pytest.mark.parametrize(("gates", "expected"), [("", ["blocker"]), ("A=false, KMSv1=true", [])])
def test_a_kms_provider_in_cluster_yml(repo, gates, expected):
    repo.cluster(
        28,
        f"""
        services:
          kube-api:
            extra_args: {{feature-gates: "{gates}"}}
            secrets_encryption_config:
              enabled: true
              custom_config: {{resources: [providers: [kms: {{name: vault}}]]}}
        """,
    )
    assert [each.severity for each in found(repo.plan("1.29"), "changed-field")] == expected


def test_a_change_of_behaviour_is_not_reported_once_it_is_past(repo):
    repo.write("a.yaml", pod(container="livenessProbe: {exec: {}}"))
    assert not found(repo.plan("1.21", "1.20"), "changed-field")


def test_a_value_gets_its_new_name(repo):
    repo.write("a.yaml", service("trafficDistribution: PreferClose"))
    repo.migrate("1.35", "1.34")
    assert repo.read("a.yaml") == service("trafficDistribution: PreferSameZone")


@pytest.mark.parametrize("spec", ["", "clusterIP: None, publishNotReadyAddresses: false"])
def test_the_unready_annotation_is_not_patched_where_that_would_be_a_guess(repo, spec):
    repo.write("a.yaml", text := service(spec, UNREADY % "true"))
    assert only(repo.migrate("1.24", "1.23"), "changed-field").status == "manual"
    assert repo.read("a.yaml") == text


def test_an_overlay_may_settle_what_a_base_lacks(repo):
    repo.write("kustomization.yaml", "resources: [a.yaml]\npatches: [path: patch.yaml]\n")
    repo.write("a.yaml", service("ipFamilies: [IPv4, IPv6]"))
    repo.write("patch.yaml", service("ipFamilyPolicy: PreferDualStack"))
    assert only(repo.plan("1.23", "1.22"), "changed-field").severity == "warning"


def test_what_an_overlay_adds_is_found(repo):
    patch = "[{op: add, path: /spec/topologyKeys, value: [a]}]"
    target = f"{{target: {{kind: Service}}, patch: '{patch}'}}"
    repo.write("kustomization.yaml", f"resources: [a.yaml]\npatches: [{target}]\n")
    repo.write("a.yaml", service("type: ClusterIP"))
    assert only(repo.plan("1.22", "1.21"), "changed-field").file == "kustomization.yaml"


@pytest.mark.parametrize(
    "spec", ["[]", "a", "{ipFamilies: {1: a}}", "{externalIPs: [{a: b}, null]}"]
)
def test_a_misshapen_object_is_no_blocker(repo, spec):
    repo.write("a.yaml", obj("v1", "Service", f"spec: {spec}"))
    assert {each.severity for each in found(repo.plan("1.36", "1.36"), "changed-field")} <= {"note"}


def test_which_addresses_are_ambiguous():
    ambiguous = ["010.0.0.1", "10.00.0.1", "10.0.0.5/24", "::ffff:192.0.2.1", "2001:db8::1/64"]
    clear = [
        "0.0.0.0/0",
        "10.100.0.0/16",
        " 10.0.0.5/32",
        "2001:0db8::/32",
        "::/0",
        "None",
        "${IP}",
    ]
    assert [each for each in ambiguous + clear if is_ambiguous_address(each)] == ambiguous
