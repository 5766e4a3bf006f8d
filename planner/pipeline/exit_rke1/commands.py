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
from planner.pipeline.exit_rke1.register import register
from planner.repository.deployers.deployer import Switch
from planner.request.settings import FILE_NAME
from planner.upgraders.nodes import rke2_installer

_RKE1_KINDS = ("clusters", "nodetemplates", "clustertemplates")


def _commands(
    prepare: Iterable[str], run: Iterable[str], verify: Iterable[str], rollback: Iterable[str]
) -> list[Command]:
    phases: dict[Phase, Iterable[str]]
    phases = {"prepare": prepare, "run": run, "verify": verify, "rollback": rollback}
    return [Command(phase, line) for phase, lines in phases.items() for line in lines]


def build(new: Blueprint, files: NewCluster) -> list[Command]:
    paths = [each.path for each in files.files]
    parts = list(dict.fromkeys(each.partition("/")[0] for each in paths))
    rollback = ["# The old cluster is unchanged. Run rke2-uninstall.sh on the new hosts."]
    if new.rancher_cluster:
        rollback.append(f"# In Rancher, delete the cluster {new.rancher_cluster}.")
    run = register(new, paths) if new.rancher_cluster else _install(new, parts)
    return _commands(_prepare(new, paths, parts), (*run, *_label(new)), _verify(new), rollback)


def _prepare(new: Blueprint, paths: Sequence[str], parts: Sequence[str]) -> Iterator[str]:
    if not new.hosts:
        yield "# Use hosts that are not in the old cluster. These files have the old nodes' names"
        yield "# and addresses. List the new hosts in a file, and run `exit` with --hosts FILE."
    yield "# Open TCP ports 9345 and 6443 on the servers."
    if any(each.startswith("manifests/addon") for each in paths):
        yield "# The add-ons in manifests/ start at once. Leave out any that must not run twice."
    if new.rancher_cluster and (new.config["addons"].text or new.config["addons_include"].value):
        yield "# The add-ons in additionalManifest start at once. Cut any that must not run twice."
    yield "# Copy the plan directory outside Git, and fill in the placeholders there."
    yield "# This should then print nothing:"
    yield f"grep -rn {PREFIX} {' '.join(parts)}"


def _install(new: Blueprint, parts: Sequence[str]) -> Iterator[str]:
    yield "# On every host, run this as root in that copy. Set NODE to its directory under nodes/:"
    yield f'install -D -m 600 "nodes/${{NODE:?}}/config.yaml" {CONFIG_HOME}/config.yaml'
    if "registries.yaml" in parts:
        yield f"install -m 600 registries.yaml {CONFIG_HOME}/"
    servers = [one_line(node.name) for node in new.nodes if node.role == "server"]
    yield f"# On the servers, in this order: {', '.join(servers)}."
    if new.nodes[0].config.get("disable-apiserver"):
        yield "# The first server has only etcd and waits for the second. Do not wait for it."
    for part, home in (("files", CONFIG_HOME), ("manifests", MANIFEST_HOME)):
        if part in parts:
            yield f"install -D -m 600 -t {home} {part}/*"
    yield rke2_installer(new.release, "server")
    yield "systemctl enable --now rke2-server"
    if agents := [one_line(node.name) for node in new.nodes if node.role == "agent"]:
        yield f"# Then on the agents: {listed(agents, most=8)}."
        yield rke2_installer(new.release, "agent")
        yield "systemctl enable --now rke2-agent"
    yield f"# From here on, use a server's {CONFIG_HOME}/rke2.yaml as the kubeconfig."


def _label(new: Blueprint) -> Iterator[str]:
    by_labels = grouped((tuple(e.late_labels), e.name) for e in new.nodes if e.late_labels)
    for labels, names in by_labels.items():
        yield f"kubectl label node --overwrite -- {shlex.join(map(one_line, (*names, *labels)))}"


def _verify(new: Blueprint) -> Iterator[str]:
    yield "# These files are based on the source code of RKE and RKE2, and have never run on a"
    yield "# cluster. Run all of these checks before you move any workload."
    yield "# On each node, this should print nothing. RKE2 only warns about an unknown config key."
    yield "journalctl -u rke2-server -u rke2-agent | grep 'Unknown flag'"
    yield f"# Expect every node Ready on {new.release}, with the old cluster's labels and taints."
    yield "kubectl get nodes --show-labels"
    yield "kubectl get nodes -o 'custom-columns=NAME:.metadata.name,TAINTS:.spec.taints[*].key'"
    yield "# Expect every pod healthy or Completed, and no event about a rejected manifest."
    yield "kubectl get pods --all-namespaces"
    yield "kubectl get events --namespace kube-system --field-selector type=Warning"
    yield "# From a pod, reach a pod on another node, and resolve a Service and an outside name."
    if charts := [chart for chart, values in new.charts.items() if values]:
        yield "# Helm ignores values that a chart does not use. Check that each value took effect."
        yield from (f"helm get manifest {chart} --namespace kube-system" for chart in charts)
    log = new.flags["kube-apiserver"].get("audit-log-path", [AUDIT_LOG])[-1]
    if "audit-policy-file" in new.settings and log != "-":
        yield "# On a control plane node, expect an event in the audit log."
        yield f"tail -n 1 {path_argument(log)}"
    if "etcd-snapshot-retention" in new.settings:
        where = ", on disk and in S3" if "etcd-s3" in new.settings else ""
        yield f"# On a server with etcd, expect the snapshot to be listed{where}."
        yield "rke2 etcd-snapshot save --name first"
        yield "rke2 etcd-snapshot ls"


def move_workloads(
    new: Blueprint, files: Sequence[str], switches: Sequence[Switch], restores: Iterable[str]
) -> list[Command]:
    """`switches` suspend and resume the controllers that sync the repository."""
    prepare = []
    rollback = ["# The old cluster still serves traffic. Remove the workloads from the new one."]
    if files:
        prepare.append("# These edits are for the new cluster, and must not reach the old one.")
        prepare.append("# Use a branch or a directory that only the new cluster syncs.")
        rollback.append("# Revert this step's edits before the old cluster syncs again.")
    if files and switches:
        prepare.append("# Or stop the old cluster's sync, with its kubeconfig:")
        prepare += dict.fromkeys(each.suspend for each in switches)
    prepare += [
        "# Back up everything in the old cluster that is not in this repository, such as Secrets,",
        "# volumes and Helm releases. This move does not restore an RKE1 etcd snapshot.",
    ]
    imports = "# If a Rancher elsewhere manages the old cluster, import the new one there."
    run = [
        *restores,
        *([] if new.rancher_cluster else [imports]),
        "# Install any other storage and the operators first, then restore the data.",
        "# Keep CronJobs and queue consumers from running in both clusters at once.",
        "# Deploy the whole repository, to the new cluster only.",
    ]
    verify = [
        "# Expect nothing in Pending. Test each application at the address of a new node.",
        "kubectl get pods,persistentvolumeclaims --all-namespaces",
    ]
    return _commands(prepare, run, verify, rollback)


def cut_over(moving: Moving) -> list[Command]:
    prepare = ["# Lower the DNS TTLs, and wait for the old TTLs to expire."]
    run = [
        "# Stop the workloads that write data in the old cluster, and copy the data once more.",
        *moving.last_copies(),
        "# Point DNS and the load balancers at the new nodes, and hand out the new kubeconfig.",
        *moving.after_the_switch(),
    ]
    verify = ["# Expect traffic in the new ingress logs, and none in the old."]
    back = "# Point DNS and the load balancers back. Copy back the data written since the cut-over."
    return _commands(prepare, run, verify, [back, *moving.way_back()])


def retire(new: Blueprint, rancher: Version | None) -> list[Command]:
    file = path_argument(new.config.subject.address.file)
    prepare = ["# Wait until the new cluster runs reliably. Keep a last RKE1 etcd snapshot."]
    run = ["# In Rancher, delete the old cluster."]
    if not new.config.is_rancher_form:
        prepare.append("# Make sure that Rancher itself does not run on the old cluster.")
        run = [
            f"# Retire the old hosts, or run `rke remove` with {file}. That wipes every host",
            "# in the file, so first check that no new node uses one of those addresses.",
        ]
    run.append("# Once every RKE1 cluster of this Rancher has moved, delete the node templates and")
    run.append("# cluster templates there too.")
    kinds = ",".join(f"{kind}.management.cattle.io" for kind in _RKE1_KINDS)
    from_rancher = f" --from rancher={rancher}" if rancher else ""
    verify = [
        "# Rancher 2.12 does not install while RKE1 resources exist. On Rancher's local cluster,",
        "# expect no templates, and no cluster with spec.rancherKubernetesEngineConfig:",
        f"kubectl get {kinds} \\\n  --all-namespaces -o yaml",
        f"# Mark this step done before you delete {file}. Then plan the next upgrades:",
        f"upgrade-plan --from kubernetes={new.release}{from_rancher}",
        "# That covers the new cluster's files too, if the plan directory is in this repository.",
        "# Otherwise run `upgrade-plan` in the plan directory, where it needs no options. If you",
        f"# keep copies of the files elsewhere, copy the lines of its {FILE_NAME} as well.",
    ]
    rollback = ["# The only rollback is to rebuild the RKE1 cluster from its etcd snapshot."]
    return _commands(prepare, run, verify, rollback)
