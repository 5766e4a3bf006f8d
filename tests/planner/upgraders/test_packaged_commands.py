"""The commands of RKE2 and K3s steps, typed into a shell whose programs are stand-ins."""

import hashlib
import json
import os
import subprocess

import pytest

from compat.graph import Stop
from compat.versions import version
from migrations.rke1.config import ClusterConfig
from planner.output.wording import upgrade_summary
from planner.upgraders.install_script import InstallScript
from planner.upgraders.upgrader import Hop
from tests.packaged import K3S, RKE2, both_plans, channel, provisioned, upgrade_plan_object

SNAPSHOT = """\
[ "$1" = --version ] && echo "version $OLD $NEW"
[ "$1" = etcd-snapshot ] && echo saved > "$DATA/server/db/snapshots/$4-node-1"
exit 0"""
PROGRAMS = {
    "k3s": SNAPSHOT,
    "rke2": SNAPSHOT,
    "kubectl": """case "$*" in *"get nodes"*) cat "$HOME/nodes";;
      *Phase*) cat "$HOME/phase";; esac""",
    "curl": """case "$*" in
      *" -o "*) { cat "$HOME/bin/rke2"; echo "# new"; } > "$3";;
      *sha256sum*) echo "$SUM  k3s";;
      *) echo 'echo "install $INSTALL_RKE2_VERSION $INSTALL_RKE2_TYPE" >> "$HOME/log"';; esac""",
    "uname": "echo aarch64",
    "sleep": '[ ! -f "$HOME/next" ] || mv "$HOME/next" "$HOME/nodes"',
    "date": "echo 7",
    **dict.fromkeys(("systemctl", "k3s-killall.sh", "rke2-killall.sh", "flux", "upgrade-plan"), ""),
}
FLUX = """\
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: NAME, namespace: flux-system}
spec: {path: ./NAME, sourceRef: {kind: GitRepository, name: flux-system}}
"""
IMPORTED = f"""\
apiVersion: management.cattle.io/v3
kind: Cluster
metadata: {{name: c-abcde}}
spec: {{displayName: edge, k3sConfig: {{kubernetesVersion: {K3S}}}}}
"""


class Machine:
    """One directory for the workstation and every node."""

    def __init__(self, home):
        self.home, self.data = home, home / "data dir"
        (self.data / "server/db/snapshots").mkdir(parents=True)
        (self.data / "server/token").write_text("secret")
        (home / "bin").mkdir()
        for name, body in PROGRAMS.items():
            log = '{ printf %s "${0##*/}"; printf " %s" "$@"; echo; } >> "$HOME/log"'
            (home / "bin" / name).write_text(f"#!/bin/sh\n{log}\n{body}\n")
            (home / "bin" / name).chmod(0o755)
        download = (home / "bin/rke2").read_bytes() + b"# new\n"
        self.env = {
            "PATH": f"{home}/bin:{os.defpath}",
            "HOME": str(home),
            "DATA": str(self.data),
            "SUM": hashlib.sha256(download).hexdigest(),
            "TRIES": "1",
        }

    def config(self, rest=""):
        return f"data-dir: {self.data}\ntoken: planted-token\n{rest}"

    def shows(self, *versions, file="nodes"):
        (self.home / file).write_text("".join(f"a Ready <none> 1d {each}\n" for each in versions))

    def type(self, step, *phases, **env):
        (self.home / "log").write_text("")
        script = "\n".join(each.run for each in step.commands if each.phase in phases)
        assert "/var/lib" not in script, "that would be this machine's"
        done = subprocess.run(
            ["bash", "-ec", script], env=self.env | env, capture_output=True, check=False
        )
        self.log = (self.home / "log").read_text()
        return done.returncode == 0


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path / "machine")


def in_order(text, *parts):
    for part in parts:
        assert part in text
        text = text.partition(part)[2]


def text_of(step, *phases):
    return "\n".join(each.run for each in step.commands if not phases or each.phase in phases)


def test_plans_are_stopped_before_etcd_is_restored_on_the_old_binary(repo, machine):
    repo.write("upgrade/plans.yaml", both_plans())
    repo.write("flux.yaml", FLUX.replace("NAME", "upgrade"))
    repo.write("k3s/config.yaml", machine.config("cluster-init: true\n"))
    plan = repo.plan("1.31")
    (step,) = plan.steps
    assert (step.id, step.title) == ("kubernetes-v1.31.14+k3s1", "K3s v1.31.14+k3s1")
    assert upgrade_summary(plan).endswith(f"K3s {K3S} → v1.31.14+k3s1")
    assert "planted" not in text_of(step)

    assert machine.type(step, "prepare")
    backup = machine.home / "before-v1.31.14-k3s1-7"
    assert (backup / "token").read_text() == "secret"
    assert backup.stat().st_mode & 0o077 == 0
    assert machine.type(step, "run")
    assert machine.log.count("--namespace system-upgrade") == 2 == len(machine.log.splitlines())

    assert not machine.type(step, "rollback")  # nothing says which backup
    assert "killall" not in machine.log
    machine.shows(K3S)
    assert machine.type(step, "rollback", STAMP="7")
    in_order(
        machine.log,
        "flux suspend kustomization upgrade",
        "upgrade-plan undo",
        *(f"--field-selector metadata.name={name}" for name in ("servers", "agents")),
        "kubectl drain",
        "k3s-killall.sh",
        f"/download/{K3S}/k3s-arm64",
        f"--cluster-reset-restore-path={backup}/{backup.name}-node-1\n",
        "systemctl start k3s\n",
        "systemctl start k3s-agent\n",
        "get nodes",
        "flux resume",
    )
    assert (machine.data / "server/db").is_dir()  # the first server keeps what was restored

    next(backup.glob("before-*")).unlink()
    machine.type(step, "rollback", STAMP="7")
    assert "--cluster-reset" not in machine.log


def test_sqlite_is_copied_while_k3s_is_stopped_and_is_put_back(repo, machine):
    repo.write("k3s/config.yaml", machine.config("tls-san: [k3s.example.com]\n"))
    (step,) = repo.plan("1.31", K3S).steps
    (database := machine.data / "server/db/state.db").write_text("old")
    assert machine.type(step, "prepare")
    in_order(machine.log, "systemctl stop k3s", "systemctl start k3s")
    database.write_text("new")
    machine.shows(K3S)
    assert machine.type(step, "rollback", STAMP="7")
    assert database.read_text() == "old"
    assert "etcd" not in text_of(step)


def test_k3s_keeps_its_unit_and_refuses_a_bad_download(repo, machine):
    repo.write("k3s/config.yaml", machine.config("cluster-init: true\n"))
    (step,) = repo.plan("1.31", K3S).steps
    machine.type(step, "run", SUM="0" * 64)
    assert "systemctl" not in machine.log
    assert "# new" not in (machine.home / "bin/k3s").read_text()
    assert machine.type(step, "run")
    new = "/v1.31.14+k3s1/k3s-arm64"
    in_order(machine.log, new, "systemctl restart k3s\n", new, "systemctl restart k3s-agent\n")
    assert "# new" in (machine.home / "bin/k3s").read_text()
    assert os.access(machine.home / "bin/k3s", os.X_OK)


def test_rke2_restarts_servers_first_and_only_on_the_new_release(repo, machine):
    repo.write("rke2/config.yaml", machine.config("tls-san: [rke2.example.com]\n"))
    (step,) = repo.plan("1.31", RKE2).steps
    new = step.state["kubernetes"]
    machine.type(step, "run", OLD=RKE2)
    assert "systemctl" not in machine.log
    assert machine.type(step, "prepare", "run", NEW=new)
    installs = f"install {new} \n", "restart rke2-server", f"install {new} agent"
    in_order(machine.log, "etcd-snapshot save", *installs, "restart rke2-agent")


@pytest.mark.parametrize(
    ("config", "has", "lacks"),
    [
        ("", ["do not show which", "etcd-snapshot save", "*.db", "its own tools"], []),
        (
            "datastore-endpoint: postgres://k3s:planted@db/k3s",
            ["its own tools"],
            ["etcd", "*.db", "planted"],
        ),
        ("cluster-init: true\netcd-snapshot-dir: /srv/snap", ["cp -p /srv/snap/"], ["*.db"]),
        ("cluster-init: true\ndata-dir: '{{ home }}'", ['"${DATA_DIR:?'], ["{{"]),
    ],
    ids=["unknown", "external", "a directory of its own", "a directory that is filled in"],
)
def test_the_backup_fits_the_datastore(repo, config, has, lacks):
    repo.write("plans.yaml", both_plans())
    if config:
        repo.write("k3s/config.yaml", f"{config}\n")
    (step,) = repo.plan("1.31").steps
    assert all(each in text_of(step, "prepare") for each in has)
    assert not any(each in text_of(step) for each in lacks)
    subprocess.run(["bash", "-n"], input=text_of(step), text=True, check=True)


@pytest.mark.parametrize(
    ("spec", "to", "good", "bad"),
    [
        (f"version: {K3S}", "1.31", ["v1.31.14+k3s1"], ["v1.31.15+k3s1", "v1.31.14+k3s10"]),
        (channel("v1.30"), "1.31", ["v1.31.14+k3s1", "v1.31.15+k3s1"], ["v1.32.1+k3s1"]),
        (channel("v1.30"), "v1.31.4+k3s1", ["v1.31.4+k3s1"], ["v1.31.14+k3s1"]),
        (channel("v1.30"), "v1.30.14+k3s2", ["v1.30.14+k3s2", "v1.30.20+k3s1"], ["v1.30.9+k3s1"]),
    ],
    ids=["a version", "a channel", "a channel that gets a version", "within a channel's minor"],
)
def test_verify_waits_for_the_last_node(repo, machine, spec, to, good, bad):
    repo.write("plans.yaml", both_plans(spec))
    (step,) = repo.plan(to, K3S).steps
    for late in (K3S, *bad):
        machine.shows(*good, late)
        assert not machine.type(step, "verify", TRIES="2")
    machine.shows()
    assert not machine.type(step, "verify")
    machine.shows(*good, file="next")
    assert machine.type(step, "verify", TRIES="5")
    assert machine.log.count("sleep") == 1
    assert ("OLD_RELEASE" in text_of(step, "rollback")) == ("channel" in spec)


def test_plans_without_an_order_or_a_namespace(repo):
    repo.write("plans.yaml", upgrade_plan_object().replace(", namespace: system-upgrade", ""))
    (step,) = repo.plan("1.31").steps
    assert "no Plan waits for another" in text_of(step, "prepare")
    assert "plans.upgrade.cattle.io --all-namespaces" in text_of(step, "run")


def test_rancher_takes_and_restores_the_snapshot_on_its_own_cluster(repo, machine):
    config = f"{{dataDirectories: {{k8sDistro: {machine.data}}}}}"
    repo.write("clusters/shop.yaml", provisioned("shop, namespace: fleet-default", config=config))
    repo.write("flux.yaml", FLUX.replace("NAME", "clusters"))
    (step,) = repo.plan("1.31").steps
    assert not machine.type(step, "prepare")
    assert "kubectl" not in machine.log  # the current context is the other cluster's
    (machine.home / "phase").write_text("7 Finished")
    machine.shows(RKE2)
    assert not machine.type(step, "rollback", RANCHER_CONTEXT="up")
    assert "patch" not in machine.log
    assert machine.type(step, "prepare", "run", "rollback", RANCHER_CONTEXT="up", SNAPSHOT="s-1")
    lines = [each for each in machine.log.splitlines() if each.startswith(("kubectl", "flux"))]
    assert [each for each in lines if "--context=up" not in each] == [
        "kubectl get nodes --no-headers"
    ]
    assert [
        json.loads(e.partition(" -p ")[2])["spec"]["rkeConfig"] for e in lines if " -p " in e
    ] == [
        {"etcdSnapshotCreate": {"generation": 7}},
        {"etcdSnapshotRestore": {"name": "s-1", "restoreRKEConfig": "all", "generation": 7}},
    ]


def test_an_imported_cluster_is_restored_on_its_nodes_after_rancher_is_told(repo, machine):
    repo.write("edge.yaml", IMPORTED)
    repo.write("k3s/config.yaml", machine.config("cluster-init: true\n"))
    (step,) = repo.plan("1.31").steps
    machine.shows(K3S)
    assert machine.type(step, "prepare", "run", "rollback", RANCHER_CONTEXT="up")
    in_order(
        machine.log,
        "k3s etcd-snapshot save",
        "kubectl get plans.upgrade.cattle.io --namespace cattle-system",
        "kubectl --context=up patch clusters.management.cattle.io c-abcde",
        f'{{"spec":{{"k3sConfig":{{"kubernetesVersion":"{K3S}"}}}}}}',
        "metadata.name=k3s-master-plan",
        "--cluster-reset",
    )


@pytest.mark.parametrize(("new", "phase"), [("v1.31.4+k3s1", "prepare"), (K3S, "run")])
def test_config_edits_reach_the_nodes_before_a_restart(catalog, new, phase):
    stops = Stop(version(K3S)), Stop(version(new))
    hop = Hop(ClusterConfig(catalog), *stops, distribution="k3s", node_files=["k3s/config.yaml"])
    commands = list(InstallScript().commands(hop))
    forward, back = (
        "\n".join(each.run for each in commands if (each.phase == "rollback") == is_back)
        for is_back in (False, True)
    )
    assert next(each.phase for each in commands if "config.yaml" in each.run) == phase
    in_order(forward, "k3s/config.yaml", "systemctl restart k3s\n", "systemctl restart k3s-agent")
    in_order(back, "k3s/config.yaml", "start k3s\n", "start k3s-agent")
    assert ("curl" in forward) == ("killall" in back) == (new != K3S)


GONE = "kubelet-arg: [max-pods=200, keep-terminated-pod-volumes=true]"


def test_a_repair_of_the_config_restarts_the_nodes_and_installs_nothing(repo):
    repo.write("plans.yaml", both_plans("version: v1.31.4+k3s1"))
    repo.write("k3s/config.yaml", f"{GONE}\n")
    (step,) = repo.plan("v1.31.4+k3s1").steps
    for phase in ("run", "rollback"):
        in_order(text_of(step, phase), "k3s/config.yaml", "restart k3s\n", "restart k3s-agent")
    assert not any(each in text_of(step) for each in ("Roll out", "curl", "delete"))


@pytest.mark.parametrize("file", ["base/shop.yaml", "prod/patch.yaml"])
def test_a_repair_of_a_cluster_object_is_left_to_rancher(repo, file):
    release, config = "v1.31.4+rke2r1", f"{{machineGlobalConfig: {{{GONE}}}}}"
    repo.write("base/kustomization.yaml", "resources: [shop.yaml]\n")
    repo.write("prod/kustomization.yaml", "resources: [../base]\npatches: [{path: patch.yaml}]\n")
    for each in ("base/shop.yaml", "prod/patch.yaml"):
        text = provisioned(release=release, config=config if each == file else "{}")
        repo.write(each, text.replace(f"  kubernetesVersion: {release}\n", "", "prod" in each))
    (step,) = repo.plan(release).steps
    in_order(text_of(step), "RANCHER_CONTEXT to", "etcdSnapshotCreate", f"{file} to Rancher's")
    assert "systemctl" not in text_of(step)
    assert "etcdSnapshotRestore" not in text_of(step)
