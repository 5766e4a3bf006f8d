"""What an operator runs to build the new cluster, move to it and retire the old one."""

import shlex
from collections.abc import Iterable, Iterator, Sequence

from compat.grouping import grouped
from compat.versions import Version
from migrations.rke1_to_rke2.blueprint import AUDIT_LOG, CONFIG_HOME, MANIFEST_HOME, Blueprint
from migrations.rke1_to_rke2.placeholders import PREFIX
from migrations.wording import listed
from planner.model.plan import Command, NewCluster, Phase
from planner.model.shell import one_line, path_argument
from planner.pipeline.exit_rke1.move_data import Moving
from planner.repository.deployers.deployer import Switch
from planner.upgraders.install_script import rke2_installer

_LEFTOVERS = ("clusters", "nodetemplates", "clustertemplates")


def _phase(phase: Phase, *lines: str) -> Iterator[Command]:
    return (Command(phase, line) for line in lines)


def build(new: Blueprint, files: NewCluster) -> Iterator[Command]:
    parts = list(dict.fromkeys(each.path.partition("/")[0] for each in files.files))
    if not new.hosts:
        yield from _phase(
            "prepare",
            "# Use hosts that are not in the old cluster. These files have the old nodes' names",
            "# and addresses: list the new hosts in a file, and run `exit` with --hosts FILE.",
        )
    yield from _phase(
        "prepare",
        "# Open TCP 9345 to the servers, beside 6443.",
        *["# The add-ons in manifests/ start at once. Hold back any that must not run twice."]
        * any(each.path.startswith("manifests/addon") for each in files.files),
        "# Fill in the placeholders, in a copy of the plan directory outside git. Expect none:",
        f"grep -rn {PREFIX} {' '.join(parts)}",
    )
    yield from _phase(
        "run",
        "# On every host, as root, in that copy, with NODE as its directory under nodes/:",
        f'install -D -m 600 "nodes/${{NODE:?}}/config.yaml" {CONFIG_HOME}/config.yaml',
    )
    if "registries.yaml" in parts:
        yield Command("run", f"install -m 600 registries.yaml {CONFIG_HOME}/")
    servers = [one_line(node.name) for node in new.nodes if node.role == "server"]
    yield Command("run", f"# On the servers, in this order: {', '.join(servers)}.")
    if new.nodes[0].config.get("disable-apiserver"):
        yield Command(
            "run", "# The first has only etcd, and waits for the second: do not wait for it."
        )
    for part, home in (("files", CONFIG_HOME), ("manifests", MANIFEST_HOME)):
        if part in parts:
            yield Command("run", f"install -D -m 600 -t {home} {part}/*")
    yield from _phase(
        "run", rke2_installer(new.release, "server"), "systemctl enable --now rke2-server"
    )
    if agents := [one_line(node.name) for node in new.nodes if node.role == "agent"]:
        yield from _phase(
            "run",
            f"# Then on the agents: {listed(agents, most=8)}.",
            rke2_installer(new.release, "agent"),
            "systemctl enable --now rke2-agent",
        )
    yield Command("run", f"# From here on, kubectl needs a server's {CONFIG_HOME}/rke2.yaml.")
    yield from _labels(new)
    yield from _verification(new)
    yield Command(
        "rollback", "# The old cluster is untouched. Run rke2-uninstall.sh on the new hosts."
    )


def _labels(new: Blueprint) -> Iterator[Command]:
    by_labels = grouped((tuple(e.late_labels), e.name) for e in new.nodes if e.late_labels)
    for labels, names in by_labels.items():
        words = map(one_line, (*names, *labels))
        yield Command("run", f"kubectl label node --overwrite -- {shlex.join(words)}")


def _verification(new: Blueprint) -> Iterator[Command]:
    yield from _phase(
        "verify",
        "# These files come from a reading of RKE's and RKE2's sources, and have never run on a",
        "# cluster. So check each of these before any workload moves.",
        "# On each node, expect nothing: RKE2 only warns of a key that it does not know.",
        "journalctl -u rke2-server -u rke2-agent | grep 'Unknown flag'",
        f"# Expect every node Ready on {new.release}, with the old cluster's labels and taints.",
        "kubectl get nodes --show-labels",
        "kubectl get nodes -o 'custom-columns=NAME:.metadata.name,TAINTS:.spec.taints[*].key'",
        "# Expect every pod healthy or Completed, and no manifest refused.",
        "kubectl get pods --all-namespaces",
        "kubectl get events --namespace kube-system --field-selector type=Warning",
        "# From a pod, reach a pod on another node, and resolve a Service and an outside name.",
    )
    if charts := [chart for chart, values in new.charts.items() if values]:
        yield Command(
            "verify", "# A chart ignores a value that it lacks: see that each took effect."
        )
        for chart in charts:
            yield Command("verify", f"helm get manifest {chart} --namespace kube-system")
    log = new.flags["kube-apiserver"].get("audit-log-path", [AUDIT_LOG])[-1]
    if "audit-policy-file" in new.settings and log != "-":
        tail = f"tail -n 1 {path_argument(log)}"
        yield from _phase("verify", "# On a server with the control plane, expect an event.", tail)
    if "etcd-snapshot-retention" in new.settings:
        where = ", on disk and in S3" if "etcd-s3" in new.settings else ""
        yield from _phase(
            "verify",
            f"# On a server with etcd, expect the snapshot to be listed{where}.",
            "rke2 etcd-snapshot save --name first",
            "rke2 etcd-snapshot ls",
        )


def move_workloads(
    files: Sequence[str], switches: Sequence[Switch], restores: Iterable[str]
) -> Iterator[Command]:
    """`switches` suspend and resume what syncs the repository."""
    if files:
        yield Command(
            "prepare", "# These edits are for the new cluster. Keep them from the old one:"
        )
        yield Command("prepare", "# use a branch or a directory that only the new cluster syncs.")
    if files and switches:
        yield Command("prepare", "# Or stop the old cluster's sync, with its kubeconfig:")
        yield from _phase("prepare", *dict.fromkeys(each.suspend for each in switches))
    yield from _phase(
        "prepare",
        "# List what the old cluster has and this repository has not: Secrets, volumes, releases.",
        "# Back that up. No etcd snapshot of RKE1 is part of this move.",
    )
    yield from _phase(
        "run",
        *restores,
        "# If a Rancher elsewhere manages the old cluster, import the new one there.",
        "# Install any other storage and the operators first, then restore the data.",
        "# Keep CronJobs and queue consumers from running in both clusters at once.",
        "# Roll out the whole repository, to the new cluster only.",
    )
    yield from _phase(
        "verify",
        "# Expect nothing Pending. Try each application at a new node's address.",
        "kubectl get pods,persistentvolumeclaims --all-namespaces",
    )
    yield Command("rollback", "# The old cluster still serves. Take the workloads off the new one.")
    if files:
        yield Command("rollback", "# Revert this step's edits before the old cluster syncs again.")


def cut_over(moving: Moving) -> Iterator[Command]:
    yield from _phase("prepare", "# Lower the DNS TTLs, and wait for the old ones to run out.")
    yield from _phase(
        "run",
        "# Stop what writes in the old cluster, and copy its data once more.",
        *moving.last_copies(),
        "# Point DNS and the load balancers at the new nodes, and hand out the new kubeconfig.",
        *moving.after_the_switch(),
    )
    yield from _phase("verify", "# Expect traffic in the new ingress logs, and none in the old.")
    yield from _phase(
        "rollback",
        "# Point them back. What the new cluster has written since must be copied back.",
        *moving.way_back(),
    )


def retire(new: Blueprint, rancher: Version | None) -> Iterator[Command]:
    config, kinds = new.config, ",".join(f"{kind}.management.cattle.io" for kind in _LEFTOVERS)
    file = path_argument(config.subject.address.file)
    yield Command(
        "prepare", "# Wait until the new cluster has proved itself. Keep a last snapshot."
    )
    if config.is_rancher_form:
        yield Command("run", "# In Rancher, delete the old cluster.")
    else:
        yield Command("prepare", "# Make sure that Rancher itself does not run on the old cluster.")
        yield Command(
            "run", f"# Retire the old hosts, or run `rke remove` with {file}. That wipes every"
        )
        yield Command("run", "# address in it, so first make sure that none is now a new node's.")
    yield from _phase(
        "run",
        "# Once every RKE1 cluster of this Rancher has moved, delete the node templates and",
        "# cluster templates there too.",
    )
    yield from _phase(
        "verify",
        "# Rancher 2.12 does not install while there is any. On Rancher's own cluster, expect no",
        "# templates, and no cluster with spec.rancherKubernetesEngineConfig:",
        f"kubectl get {kinds} \\\n  --all-namespaces -o yaml",
        f"# Mark this step done before you delete {file}. Then plan on from here:",
        f"upgrade-plan --from kubernetes={new.release}"
        + f" --from rancher={rancher}" * bool(rancher),
    )
    yield Command("rollback", "# There is no way back but to build RKE1 anew from its snapshot.")
