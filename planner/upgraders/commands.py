"""What an operator runs for a step."""

import textwrap
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from compat.graph import Distribution, Pairing, Stop, pairing
from compat.rke2 import Role
from compat.versions import Version, version
from migrations.rke1.config import ClusterConfig
from migrations.wording import listed
from planner.model.connection import Connection
from planner.model.plan import Command
from planner.model.shell import expecting, literally, one_line, path_argument, stamped, stamped_name

_BINARIES = "~/.rke"
ROLL_OUT_AGAIN = Command("rollback", "# Roll out the files again, as they are after the undo.")
"""Where a controller syncs them, resuming it does that."""


def comment(text: str) -> str:
    lines = textwrap.wrap(text, 94, break_long_words=False, break_on_hyphens=False)
    return "\n".join(f"# {line}" for line in lines)


def binary_url(rke: Version) -> str:
    return f"https://github.com/rancher/rke/releases/download/{rke}/rke_linux-amd64"


def roll_out(files: Sequence[str]) -> Command:
    return Command("run", f"# Roll out {_files(files)}: merge the commit, or apply it as usual.")


def manifest_commands(files: Sequence[str], connection: Connection) -> tuple[Command, ...]:
    return (
        Command(
            "prepare", "# Compare with the cluster first, as with kubectl diff: it shows refusals."
        ),
        roll_out(files),
        Command("verify", connection.command("kubectl", "get pods --all-namespaces")),
        ROLL_OUT_AGAIN,
    )


def move_commands(
    distribution: Distribution,
    config: ClusterConfig,
    connection: Connection,
    before: Stop,
    after: Stop,
    *,
    files: Sequence[str],
    other_files: Sequence[str],
    fetched: bool,
) -> tuple[Command, ...]:
    """`files` are all that the step edits, and `other_files` those that RKE does not apply.

    `fetched` says whether an earlier step has downloaded the binary of `before`.
    """
    snapshot = f"before-{after.kubernetes}".replace("+", "-")
    if before.kubernetes == after.kubernetes:
        snapshot = f"before-{f'rke-{after.rke}' if before.rke != after.rke else 'repair'}"
    if distribution is Distribution.RKE:
        commands = list(_rke(config, before, after, snapshot, fetched))
    elif distribution is Distribution.RANCHER:
        commands = list(_rancher(config, after, snapshot))
    elif distribution is Distribution.RKE2:
        commands = list(_rke2(before, after, snapshot))
    else:
        commands = list(_installer(after))
    if other_files:
        commands += [roll_out(other_files), ROLL_OUT_AGAIN]
    commands += [
        Command("verify", _nodes_check(after.kubernetes, connection)),
        Command("verify", connection.command("kubectl", "get pods --all-namespaces")),
    ]
    has_metrics = any(a.component == "metrics-server" for a in config.addons(after.kubernetes))
    if has_metrics and distribution.is_rke1:
        commands.append(Command("verify", connection.command("kubectl", "top nodes")))
    is_set_already = config.exists and config.subject.address.file not in files
    if (
        distribution is Distribution.RKE
        and is_set_already
        and before.kubernetes != after.kubernetes
    ):
        back = f"# Put kubernetes_version back to {before.kubernetes}."
        commands.insert(0, Command("rollback", back))
    return tuple(commands)


def kubeconfig_of(config: ClusterConfig) -> PurePosixPath:
    """The one that RKE writes."""
    path = _path_of(config)
    return path.with_name(f"kube_config_{path.name}")


def _path_of(config: ClusterConfig) -> PurePosixPath:
    return PurePosixPath(config.subject.address.file or "cluster.yml")


def _nodes_check(kubernetes: Version, connection: Connection) -> str:
    """RKE1's kubelets do not report the number of its build."""
    release = f"v{kubernetes.text.partition('-rancher')[0].removeprefix('v')}"
    end = "[.]" if kubernetes.is_line else "([-+].*)?$"
    return expecting(
        connection.command("kubectl", "get nodes --no-headers"),
        f" Ready .* {literally(release)}{end}",
        f"every node Ready on {release}",
    )


def _rke(
    config: ClusterConfig, before: Stop, after: Stop, snapshot: str, fetched: bool
) -> Iterator[Command]:
    path = _path_of(config)
    old = f"{_BINARIES}/rke-{before.rke}" if fetched else "rke"
    new = f"{_BINARIES}/rke-{after.rke}" if after.rke else "rke"
    which = f" ({before.rke})" if before.rke else ""
    said = Command("rollback", f"# Here `rke` is the binary that you used until now{which}.")
    which_binary = [] if fetched else [said]

    def rke(binary: str, verb: str, name: str = "") -> str:
        text = f"{binary} {verb} --config {path_argument(path.name)}"
        text += f" \\\n  --name {name}" if name else ""
        if config["ignore_docker_version"].value is True:
            text += " --ignore-docker-version"
        # RKE finds addons_include and SSH keys from the directory that it runs in.
        return text if len(path.parts) == 1 else f"(cd {path_argument(path.parent)} && {text})"

    if after.rke and (before.rke != after.rke or not fetched):
        yield Command("prepare", f"curl -fL --create-dirs -o {new} \\\n  {binary_url(after.rke)}")
        yield Command("prepare", f"chmod +x {new}")
    if pairing(config.catalog, after) is Pairing.INFERRED:
        yield Command(
            "prepare", "# This pairing is only inferred. Stop if the next line prints nothing."
        )
        yield Command("prepare", f"{new} config --list-version --all | grep -F {after.kubernetes}")
    if not config.exists:
        yield Command("prepare", f"# Set kubernetes_version to {after.kubernetes} in cluster.yml.")
    if _has_external_etcd(config):
        state = path_argument(path.with_suffix(".rkestate"))
        yield from _external_etcd(snapshot)
        yield Command("prepare", f"cp {state} ~/{stamped_name(snapshot)}.rkestate")
        yield Command("run", rke(new, "up"))
        yield Command("rollback", "# Then put the state file back, and deploy the old version.")
        yield Command("rollback", f"cp ~/{stamped_name(snapshot)}.rkestate {state}")
        yield from which_binary
        yield Command("rollback", rke(old, "up"))
        return
    if after.rke and after.rke < version("1.1.4"):
        state = path.with_suffix(".rkestate").name
        yield Command(
            "prepare", f"# Keep a copy of {one_line(state)}: this snapshot does not hold it."
        )
    # RKE overwrites a snapshot of the same name without a word.
    yield Command("prepare", stamped(snapshot, lambda name: rke(new, "etcd snapshot-save", name)))
    yield Command("run", rke(new, "up"))
    yield from which_binary
    yield Command("rollback", "# The snapshots are in /opt/rke/etcd-snapshots on the etcd hosts.")
    yield Command("rollback", rke(old, "etcd snapshot-restore", stamped_name(snapshot)))


def _has_external_etcd(config: ClusterConfig) -> bool:
    return bool(config["services.etcd.external_urls"].value)


def _external_etcd(snapshot: str) -> Iterator[Command]:
    """RKE's snapshots need a node with the role etcd, and it allows none beside an external one."""
    yield Command(
        "prepare",
        comment(
            "RKE can neither back up nor restore an external etcd. Set ETCDCTL_ENDPOINTS to one "
            "member of services.etcd.external_urls, and ETCDCTL_CACERT, ETCDCTL_CERT and "
            "ETCDCTL_KEY to the files of its client certificate."
        ),
    )
    # Without the check, etcdctl would save whichever etcd runs on this machine.
    save = 'ETCDCTL_API=3 ETCDCTL_ENDPOINTS="${ETCDCTL_ENDPOINTS:?}" \\\n  etcdctl snapshot save'
    yield Command("prepare", stamped(snapshot, lambda name: f"{save} ~/{name}.db"))
    yield Command(
        "rollback",
        comment(
            "RKE has no procedure for this, so rehearse it. Stop the container kube-apiserver on "
            "every control plane host. Restore every etcd member from the snapshot in your home "
            "directory, which also takes back the data of any other cluster in this etcd. Start "
            "the containers again. See https://etcd.io/docs/latest/op-guide/recovery/"
        ),
    )


def _rancher(config: ClusterConfig, after: Stop, snapshot: str) -> Iterator[Command]:
    file = one_line(config.subject.address.file)
    change = f"edit the cluster as YAML and save what {file} now says"
    change = change if file else f"edit the cluster and choose {after.kubernetes}"
    yield Command("prepare", f"# Check that Rancher offers {after.kubernetes} for this cluster.")
    if _has_external_etcd(config):
        yield from _external_etcd(snapshot)
        yield Command("rollback", "# Then, in Rancher, put the cluster's old config back.")
    else:
        yield Command("prepare", "# In Rancher, take an etcd snapshot of the cluster.")
        yield Command("rollback", "# In Rancher, restore the snapshot with its version and config.")
    yield Command("run", f"# In Rancher, {change}.")


def rke2_installer(release: Version, role: Role) -> str:
    kind = " INSTALL_RKE2_TYPE=agent" if role == "agent" else ""
    return f"curl -sfL https://get.rke2.io | INSTALL_RKE2_VERSION={release}{kind} sh -"


def _rke2(before: Stop, after: Stop, snapshot: str) -> Iterator[Command]:
    release = after.kubernetes
    yield Command("prepare", "# On a server. RKE2 adds the node and the time to the name.")
    yield Command("prepare", f"rke2 etcd-snapshot save --name {snapshot}")
    yield Command("run", f"# If Rancher sets this cluster's version, choose {release} there.")
    yield Command("run", "# Otherwise, on each server, one at a time:")
    yield Command("run", rke2_installer(release, "server"))
    yield Command("run", "systemctl restart rke2-server")
    yield Command("run", "# Then on each agent:")
    yield Command("run", rke2_installer(release, "agent"))
    yield Command("run", "systemctl restart rke2-agent")
    yield Command("rollback", f"# Install {before.kubernetes} again and restore the snapshot:")
    yield Command("rollback", "# https://docs.rke2.io/upgrades/roll-back")


def _installer(after: Stop) -> Iterator[Command]:
    yield Command("prepare", "# Back up etcd.")
    yield Command(
        "run",
        f"# With your installer, take the control plane to {after.kubernetes}, then the nodes.",
    )
    yield Command("rollback", "# Restore the etcd backup onto the previous version.")


def _files(files: Sequence[str]) -> str:
    return listed(map(one_line, files), most=3)
