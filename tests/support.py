"""Helpers that drive the product as its users do."""

import base64
import gzip
import json
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import upgrade_plan

PROJECT = Path(__file__).parent.parent
PLAN = "../plan"
CRASH = "Internal error ("
NODES = "nodes:\n  - {address: 192.0.2.10, user: ops, role: [controlplane, etcd, worker]}\n"
V = {
    17: "v1.17.17-rancher2-4",
    18: "v1.18.20-rancher1-3",
    19: "v1.19.16-rancher2-1",
    20: "v1.20.15-rancher2-2",
    21: "v1.21.14-rancher1-1",
    22: "v1.22.17-rancher1-2",
    23: "v1.23.16-rancher2-3",
    24: "v1.24.17-rancher1-1",
    25: "v1.25.16-rancher2-3",
    26: "v1.26.15-rancher1-1",
    27: "v1.27.16-rancher1-1",
    28: "v1.28.15-rancher1-1",
    29: "v1.29.11-rancher1-1",
}


def _named(versions):
    return {"kubernetes": versions} if isinstance(versions, str) else versions


class Repo:
    def __init__(self, root):
        self.root = root

    def write(self, name, text):
        path = self.root / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else dedent(text).lstrip("\n").encode())

    def read(self, name="cluster.yml"):
        return (self.root / name).read_bytes().decode()

    def contents(self):
        return {path: path.read_bytes() for path in self.root.rglob("*") if path.is_file()}

    def cluster(self, version, rest=""):
        named = f"kubernetes_version: {V.get(version, version)}\n" if version else ""
        self.write("cluster.yml", NODES + named + dedent(rest).lstrip("\n"))

    def rest(self):
        """cluster.yml after its nodes and its version."""
        return self.read().removeprefix(NODES).partition("\n")[2]

    def plan(self, to=None, start=None, **options):
        return upgrade_plan.plan(to=_named(to), from_=_named(start), **options)

    def migrate(self, to=None, start=None):
        """Plan and apply everything. Planning again must then find nothing to patch."""
        plan = self.plan(to, start, out=PLAN)
        upgrade_plan.apply(PLAN, all_steps=True)
        names = {"rke", "kubernetes", *plan.request.from_, *plan.request.to}
        ended = {name: at for name, at in plan.target.items() if name in names}
        # Without a config no file records the new Kubernetes, so the same way is planned again.
        before = {} if plan.cluster.config else plan.request.from_
        if "kubernetes" not in plan.request.to and plan.request.to:
            before = {}
        again = self.plan(ended, ended | {n: before[n] for n in {"kubernetes"} & before.keys()})
        assert [patch.summary for step in again.steps for patch in step.patches] == []
        return plan

    def git(self, *args):
        return subprocess.check_output(["git", *args], text=True)

    def commit(self):
        self.git("init", "--quiet")
        self.git("config", "user.name", "test")
        self.git("config", "user.email", "test@example.com")
        self.git("add", "--all")
        self.git("commit", "--quiet", "--message=All so far")

    def run(self, *args, code=0, stdin=""):
        assert args[:2] != ("catalog", "update"), "run it in this process, which has no way out"
        command = [sys.executable, "-m", "upgrade_plan", *args]
        done = subprocess.run(command, capture_output=True, text=True, check=False, input=stdin)
        assert done.returncode == code, done.stderr
        assert "Traceback" not in done.stderr
        assert CRASH not in done.stderr
        return done


def found(plan, rule):
    return [finding for finding in plan.findings if finding.rule == rule]


def only(plan, rule):
    (finding,) = found(plan, rule)
    return finding


def stops(plan):
    return [(step.state.get("rke"), step.state["kubernetes"]) for step in plan.steps]


def docker_info(name, version="20.10.23", cgroup=1):
    return (
        f"Client:\n Version: 99.0.0\n\nServer:\n Server Version: {version}\n"
        f" Storage Driver: overlay2\n Cgroup Version: {cgroup}\n Name: {name}\n"
    )


def rkestate(version, **config):
    state = {
        "rkeConfig": {"kubernetesVersion": version, **config},
        "certificatesBundle": {"kube-ca": {"keyPEM": "planted-key"}},
    }
    return json.dumps({"desiredState": state, "currentState": state}, indent=2)


def ingress(name="web", api="extensions/v1beta1"):
    return (
        f"apiVersion: {api}\nkind: Ingress\nmetadata:\n  name: {name}\n"
        "spec:\n  backend:\n    serviceName: web\n    servicePort: 80\n"
    )


def helm_release(name, *apis, status="deployed", chart=("shop", "1.0.0", "1.0.0")):
    """As JSON. Each API is `APIVERSION KIND`."""
    objects = (each.split() for each in apis)
    record = {
        "name": name,
        "namespace": "default",
        "info": {"status": status},
        "chart": {"metadata": dict(zip(("name", "version", "appVersion"), chart, strict=True))},
        "config": {"password": "planted-value"},
        "manifest": "".join(
            f"---\napiVersion: {api}\nkind: {kind}\nmetadata: {{name: x}}\ndata: planted-data\n"
            for api, kind in objects
        ),
    }
    packed = base64.b64encode(base64.b64encode(gzip.compress(json.dumps(record).encode(), mtime=0)))
    labels = {"owner": "helm", "name": name, "status": status}
    secret = {"apiVersion": "v1", "kind": "Secret", "type": "helm.sh/release.v1"}
    secret["metadata"] = {"name": f"sh.helm.release.v1.{name}.v1", "labels": labels}
    return json.dumps(secret | {"data": {"release": packed.decode()}})
