"""A value that is planted wherever secrets are kept comes out nowhere."""

import base64
from textwrap import indent

import pytest

import upgrade_plan
from planner.output.formats import FORMATS
from planner.output.mask_secrets import masked
from tests.estates import bundle, cert_manager
from tests.packaged import provisioned
from tests.reports import report
from tests.support import V, helm_release, rkestate

CONFIG = """
    private_registries:
      - {url: registry.example.com, user: ops, password: planted-registry}
    ssh_key: planted-key
    cloud_provider:
      name: openstack
      openstackCloudProvider: {global: {password: planted-cloud}}
    services:
      etcd:
        backup_config: {s3backupconfig: {access_key: planted-id, secret_key: planted-s3}}
      kube-api:
        extra_args:
          feature-gates: TTLAfterFinished=true
          oidc-client-secret: planted-flag
        extra_env: [TOKEN=planted-env]
      kubelet:
        pasword: planted-typo
    addons_include: ["https://ops:planted-login@example.com/a.yaml?token=planted-query"]
    addons: |
      apiVersion: v1
      kind: Secret
      metadata: {name: a}
      stringData: {a: planted-addon}
      ---
      apiVersion: batch/v1beta1
      kind: CronJob
      metadata: {name: a}
"""
MANIFESTS = f"""
    apiVersion: v1
    kind: Secret
    metadata: {{name: b}}
    data: {{b: {base64.b64encode(b"planted-data").decode()}}}
    stringData: {{c: planted-text, c: planted-twice}}
    ---
    apiVersion: helm.toolkit.fluxcd.io/v2beta1
    kind: HelmRelease
    metadata: {{name: metrics-server}}
    spec:
      chart:
        spec: {{chart: metrics-server, version: 3.8.2, sourceRef: {{name: kubernetes-sigs}}}}
      values:
        password: planted-value
        args: [--token=planted-argument, --logtostderr]
    ---
    apiVersion: extensions/v1beta1
    kind: Deployment
    metadata: {{name: a}}
    spec:
      template:
        metadata: {{labels: {{a: b}}}}
        spec:
          containers:
            - image: k8s.gcr.io/pause:3.1
              env: [{{name: PASSWORD, value: planted-variable}}]
"""


@pytest.fixture
def planted(repo):
    repo.cluster(21, CONFIG)
    repo.write("cluster.rkestate", rkestate(V[21], sshKey="planted-state"))
    repo.write("a.yaml", MANIFESTS)
    repo.write("release.json", helm_release("shop", "batch/v1beta1 CronJob"))
    repo.write("broken.yaml", "kind: Secret\nstringData:\n  a: planted-broken: b\n")
    repo.write("alias.yaml", "a: *planted-alias\n")
    return repo


def assert_clean(*texts):
    for text in texts:
        assert "planted" not in text
        assert base64.b64encode(b"planted-d").decode() not in text


@pytest.mark.parametrize("format_", FORMATS)
def test_no_report_has_one(planted, format_):
    options = ("--to", "1.28", "--to", "metrics-server@default/metrics-server=0.7", "-v")
    for command, code in (("plan", 0), ("check", 1)):
        done = planted.run(command, *options, "--format", format_, code=code)
        assert "TTLAfterFinished" in done.stdout
        assert_clean(done.stdout, done.stderr)


def test_no_diff_of_the_html_report_has_one(repo):
    """Values in a file or a ConfigMap of their own can have a secret under any name."""
    values = "greeting: planted-before\nimage:\n  tag: v1.14.7\nmotto: planted-after\n"
    source = "  valuesFrom: [{kind: ConfigMap, name: more}]\n"
    held = "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: more, namespace: cert-manager}\n"
    repo.write("flux/release.yaml", cert_manager("1.14.7", source))
    repo.write("flux/more.yaml", f"{held}data:\n  values.yaml: |\n{indent(values, '    ')}")
    chart = bundle("cert-manager", "https://charts.jetstack.io", "1.14.7")
    repo.write("fleet/fleet.yaml", f"{chart}  valuesFiles: [own.yaml]\n")
    repo.write("fleet/own.yaml", values)
    repo.write("k3s/config.yaml", NODE_CONFIG)
    plan = repo.plan("1.32", "v1.31.14+k3s1")

    page = report(plan, repo.root)

    assert {"flux/more.yaml", "fleet/own.yaml", "k3s/config.yaml"} <= page.diffs.keys()
    assert "+  tag: v1.15.5" in page.diffs["fleet/own.yaml"]
    assert_clean(page.html)


def test_no_plan_directory_or_error_has_one(planted):
    planted.run(
        "--to", "1.28", "--to", "metrics-server@default/metrics-server=0.7", "--out", "plan"
    )
    assert_clean(
        *(path.read_text() for path in (planted.root / "plan").rglob("*") if path.is_file())
    )
    config = planted.read()
    planted.write("cluster.yml", config.replace(V[21], "planted-stale"))
    assert_clean(planted.run("apply", "plan", "--all", code=2).stderr)
    planted.write("cluster.yml", config.replace("planted-key", "planted-key: ["))
    assert_clean(planted.run(code=2).stderr)


def test_adding_to_a_list_does_not_repeat_a_secret_in_it(repo):
    repo.write(
        "a.yaml",
        """
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: a}
        spec:
          selector: {matchLabels: {a: b}}
          template:
            spec:
              containers:
                - image: k8s.gcr.io/metrics-server/metrics-server:v0.4.1
                  args: [--token=planted-argument]
                  livenessProbe: {httpGet: {path: /livez}}
        """,
    )
    plan = repo.plan("1.15", "1.15", out="plan")
    assert_clean(repr(plan))
    upgrade_plan.apply("plan", resolved=[each.id for each in plan.blockers_at(plan.steps[0])])
    assert "[--token=planted-argument, " in repo.read("a.yaml")
    assert upgrade_plan.done("plan").number == 1  # so the step is not taken to fit its own result


NODE_CONFIG = """\
token: planted-token
agent-token: "K10planted::node:planted-agent"
datastore-endpoint: postgres://k3s:planted-login@db.example.com:5432/k3s?password=planted-query
etcd-s3-access-key: planted-id
etcd-s3-secret-key: planted-s3
etcd-s3-session-token: planted-session
etcd-s3-proxy: http://ops:planted-proxy@proxy.example.com
vpn-auth: name=tailscale,joinKey=planted-vpn
cluster-secret: planted-old
agent_token: planted-typo
kubelet-arg:
  - storage-driver-password=planted-flag
  - feature-gates=ServerSideApply=true
kube-apiserver-arg:
  - --oidc-client-secret planted-space
  - oidc-client-secret: planted-mapping
  - --oidc-client-secret
  - planted-next
"""
SLIPS = "{token:planted-slip, datastore-endpoint mysql://k3s:planted-slip@tcp(db)/k3s}\n"


@pytest.mark.parametrize("is_provisioned", [False, True])
def test_nothing_about_a_nodes_config_has_one(repo, is_provisioned):
    if is_provisioned:
        config = "\n    machineGlobalConfig:\n" + indent(NODE_CONFIG, " " * 6)
        repo.write("a.yaml", provisioned(release="v1.36.2+k3s1", config=config))
    else:
        repo.write("k3s/config.yaml", NODE_CONFIG)
        repo.write("k3s/config.yaml.d/slips.yaml", SLIPS)
        for number, text in enumerate(("planted-a: b", "*planted-b", '"planted-c', "!planted-d [")):
            repo.write(f"k3s/config.yaml.d/{number}.yaml", f"token: {text}\n")
    versions = {"to": {"kubernetes": "1.37"}, "from_": {"kubernetes": "v1.36.2+k3s1"}}
    plan = upgrade_plan.plan(**versions, out="../plan")
    result = upgrade_plan.check(**versions)
    assert "storage-driver-password" in repr(result)
    assert any(each.rule == "feature-gate" for step in plan.steps for each in step.patches)
    stored = [each.read_text() for each in (repo.root / "../plan").rglob("*") if each.is_file()]
    assert_clean(repr(plan), repr(result), *stored)


@pytest.mark.parametrize(
    "text",
    [
        NODE_CONFIG,
        NODE_CONFIG + "broken: [\n",
        SLIPS,
        "datastore-endpoint: mysql://k3s:planted@tcp(db:3306)/k3s\n",
        "datastore-endpoint: host=db user=k3s password=planted\n",
        "token+: planted\nt: planted\n",
        "etcd: {s3: {accessKey: planted, secretKey: planted}}\n",
    ],
)
def test_the_review_hides_those_of_a_nodes_config(text):
    assert_clean(masked(text))
