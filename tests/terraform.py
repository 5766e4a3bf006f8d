"""Terraform files for the tests."""

from textwrap import dedent, indent

RKE2 = "v1.30.9+rke2r1"
FLAGS = '["max-pods=200", "keep-terminated-pod-volumes=true"]'
PROVIDER = """
terraform {
  required_providers {
    rke = { source = "rancher/rke", version = "1.3.4" }
  }
}
"""


def block(head, *parts):
    body = "".join(indent(dedent(each).strip("\n"), "  ") + "\n" for each in parts if each)
    return f"{head} {{\n{body}}}\n"


def cluster(version=f'"{RKE2}"', config="", name='"shop"', more="", label="shop"):
    return block(
        f'resource "rancher2_cluster_v2" "{label}"',
        more,
        f"name               = {name}\nkubernetes_version = {version}",
        block("rke_config", config),
    )


def rke_cluster(*parts, version='"v1.23.10-rancher1-1"'):
    nodes = block("nodes", 'address = "192.0.2.10"\nrole    = ["controlplane", "etcd", "worker"]')
    return block('resource "rke_cluster" "lab"', f"kubernetes_version = {version}", nodes, *parts)


def changed(repo, before):
    return sorted(
        str(path.relative_to(repo.root))
        for path, data in repo.contents().items()
        if before.get(path) != data
    )


def blockers(plan):
    return [each for each in plan.findings if each.severity == "blocker" and each.needs_person]


def commands(step, phase="run"):
    lines = (line for each in step.commands if each.phase == phase for line in each.run.split("\n"))
    return [line for line in lines if not line.startswith("#")]
