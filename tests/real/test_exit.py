"""A real API server, started with the flags and files that `exit` writes."""

import pytest
import yaml

from tests.planner.pipeline.exit_rke1.built import build
from tests.real import server
from tests.real.conftest import MINORS
from tests.support import PLAN, ingress

CONFIG = """
addons_include: [web.yaml]
services:
  kube-api:
    always_pull_images: true
    pod_security_configuration: restricted
    event_rate_limit: {enabled: true}
    audit_log:
      enabled: true
      configuration:
        max_age: 3
        policy: {apiVersion: audit.k8s.io/v1beta1, kind: Policy, rules: [{level: Metadata}]}
    extra_args:
      insecure-port: 0
      event-ttl: 2h
      feature-gates: TTLAfterFinished=true
      disable-admission-plugins: ServiceAccount
"""
KEYS = {
    "audit-policy-file": "audit-policy-file",
    "pod-security-admission-config-file": "admission-control-config-file",
}


@pytest.mark.parametrize("minor", [minor for minor in MINORS if minor >= "1.24"])
def test_it_audits_admits_and_takes_the_addons(repo, tmp_path, minor):
    repo.write("web.yaml", ingress())
    built = build(repo, CONFIG, minor, running=20)
    node, files = built.node(), str((repo.root / PLAN / "files").resolve())
    flags = [f"{flag}={node[key]}" for key, flag in KEYS.items() if key in node]
    flags += [*node["kube-apiserver-arg"], "audit-log-path=audit.log"]
    flags = [f"--{flag.replace('/etc/rancher/rke2', files)}" for flag in flags]
    spec = {"containers": [{"name": "a", "image": "a:1"}]}
    pod = {"apiVersion": "v1", "kind": "Pod", "metadata": {"name": "a"}, "spec": spec}

    with server.api_server(minor, tmp_path, flags) as api:
        api.create({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": "shop"}})
        api.create(yaml.safe_load(built.text("manifests/addon-web.yaml")))
        exempt = api.create(pod | {"metadata": {"name": "a", "namespace": "kube-system"}})
        status, refusal = api.call("POST", "/api/v1/namespaces/shop/pods", pod)

    assert exempt["spec"]["containers"][0]["imagePullPolicy"] == "Always"
    assert status == 403 and "restricted" in refusal["message"]
    assert '"level":"Metadata"' in (tmp_path / "audit.log").read_text()
