"""Back up the datastore of RKE2 or K3s, and take the nodes back to that backup."""

from collections.abc import Iterator, Sequence
from typing import get_args

from compat.packaged import TITLES
from migrations.packaged.config import Datastore
from migrations.wording import is_placeholder
from planner.model.plan import Command
from planner.model.shell import comment, path_argument, required, stamped, stamped_name
from planner.upgraders import nodes
from planner.upgraders.upgrader import Hop

_TITLES: dict[Datastore, str] = {
    "etcd": "etcd",
    "sqlite": "SQLite",
    "external": "an external database",
}
_BACKUP = '"${BACKUP:?}"'
_WORKSTATION = "# Back where you run kubectl:"


def _directory(hop: Hop, key: str, default: str) -> str:
    """As a shell word. Where the nodes differ or it is filled in elsewhere, a person has to say."""
    found = {next((e.text for e in reversed(n.values(key))), "") for n in hop.packaged.nodes}
    text = max(found, default="")
    if not text:
        return default
    if len(found) > 1 or is_placeholder(text) or not text.startswith("/"):
        return required(key.upper().replace("-", "_"), f"the {key} of this server")
    return path_argument(text.rstrip("/"))


def _server_directory(hop: Hop) -> str:
    default = f"/var/lib/rancher/{hop.packaged_name}"
    if cluster := hop.packaged.cluster:
        own = cluster["spec"]["rkeConfig"]["dataDirectories"]["k8sDistro"].text
        default = path_argument(own) if own else default
    return f"{_directory(hop, 'data-dir', default)}/server"


def _snapshots(hop: Hop) -> str:
    return _directory(hop, "etcd-snapshot-dir", f"{_server_directory(hop)}/db/snapshots")


def _possible(hop: Hop) -> Sequence[Datastore]:
    known = hop.packaged.datastore(hop.packaged_name)
    return [known] if known else get_args(Datastore)


def _headed(hop: Hop, kind: Datastore, lines: Sequence[str]) -> Sequence[str]:
    return [f"# --- Only with {_TITLES[kind]} ---", *lines] if _possible(hop)[1:] else lines


def save_token(hop: Hop) -> str:
    def save(name: str) -> str:
        return (
            f'BACKUP=~/{name} && mkdir -m 700 "$BACKUP" &&\n'
            f'  cp -p {_server_directory(hop)}/token "$BACKUP" &&\n'
            f'  {hop.packaged_name} --version > "$BACKUP/version.txt"'
        )

    return stamped(hop.snapshot, save)


def back_up(hop: Hop) -> Iterator[Command]:
    lines = list(_how_to_tell(hop)) if _possible(hop)[1:] else []
    lines += [
        comment(
            "As root on the first server, which has no `server:` in its config. Save the token "
            "first, since a backup cannot be restored without it."
        ),
        save_token(hop),
    ]
    for kind in _possible(hop):
        lines += _headed(hop, kind, list(_saved(hop, kind)))
    lines += ["# --- With any datastore ---"] if _possible(hop)[1:] else []
    lines += ["# Keep a copy of $BACKUP off the node. It holds the cluster's secrets."]
    yield from (Command("prepare", line) for line in lines)
    yield from nodes.copy_config(hop, "prepare")


def _how_to_tell(hop: Hop) -> Iterator[str]:
    name = hop.packaged_name
    yield comment(
        "The files do not show which datastore this cluster has. It is etcd if a node has the "
        "role etcd here:"
    )
    yield hop.connection.command("kubectl", "get nodes")
    yield "# If not, run this as root on a server. It prints only names of files."
    yield (
        f"grep -rlis datastore.endpoint /etc/rancher/{name} /etc/systemd/system/{name}* |\n"
        "  grep . && echo 'An external database, if that setting is in use' || echo SQLite"
    )


def _saved(hop: Hop, kind: Datastore) -> Iterator[str]:
    name, backup = hop.packaged_name, f'"{hop.snapshot}-$STAMP"'
    server, database = nodes.unit(name, "server"), f"{_server_directory(hop)}/db"
    if kind == "etcd":
        yield (
            f"{name} etcd-snapshot save --name {backup} &&\n"
            f"  cp -p {_snapshots(hop)}/{backup}-* {_BACKUP}"
        )
    elif kind == "sqlite":
        yield f"# {TITLES[name]} stops so that nothing writes during the copy. Pods keep running."
        yield "# If there is no .db file, the datastore is not SQLite: do not go on."
        yield (
            f"ls {database}/*.db && systemctl stop {server} &&\n"
            f"  (trap 'systemctl start {server}' EXIT; cp -a {database} {_BACKUP})"
        )
    else:
        yield f"# Back up the external database with its own tools. {TITLES[name]} cannot do that."


def restore(hop: Hop, brings_back: str = "") -> Iterator[Command]:
    """`brings_back` says what the restore means for whoever upgrades the cluster."""
    name = hop.packaged_name
    drain = "drain --selector kubernetes.io/os \\\n  --ignore-daemonsets --delete-emptydir-data"
    before = [
        comment(
            "The restore loses every change to the cluster's objects since the backup, and does "
            f"not restore volumes. {brings_back}It also takes back any pause of a GitOps "
            "controller that runs here, so the undo has to be merged before you go on."
        ),
        "# As root on the first server, check that you have the backup:",
        f"BACKUP=~/{stamped_name(hop.snapshot)}\ncat {_BACKUP}/version.txt",
        f"{_WORKSTATION} stop the workloads gently. Go on even if this fails.",
        hop.connection.command("kubectl", drain, "--timeout=5m || true"),
        "# As root on every node:",
        f"{name}-killall.sh",
    ]
    after = ["# On the first server:", f"cp -p {_BACKUP}/token {_server_directory(hop)}/token"]
    for kind in _possible(hop):
        after += _headed(hop, kind, list(_restored(hop, kind)))
    after += ["# --- With any datastore ---"] if _possible(hop)[1:] else []
    after += ["# Then on each agent:", f"systemctl start {nodes.unit(name, 'agent')}", _WORKSTATION]
    yield from (Command("rollback", line) for line in before)
    yield from nodes.downgrade(hop)
    yield from (Command("rollback", line) for line in after)
    yield nodes.wait_for(hop, "rollback")


def _restored(hop: Hop, kind: Datastore) -> Iterator[str]:
    name, database = hop.packaged_name, f"{_server_directory(hop)}/db"
    start = f"systemctl start {nodes.unit(name, 'server')}"
    # The docs delete it. Moved aside, it survives a command that is typed on the wrong server.
    set_aside = f'mv {database} {database}-"$(date +%s)"'
    if kind == "etcd":
        if name == "k3s":
            yield "# If `systemctl cat k3s` shows flags after `server`, add them here."
        # With an empty path, --cluster-reset would keep the new release's data.
        yield (
            f"SNAPSHOT=$(ls {_BACKUP}/before-*) &&\n"
            f"  {name} server --cluster-reset --etcd-s3=false "
            '--cluster-reset-restore-path="$SNAPSHOT"'
        )
        yield "# When it says to restart without --cluster-reset:"
        yield start
        yield "# Then on each of the other servers, which get their data from the first:"
        yield f'[ ! -d "$BACKUP" ] &&  # not on the first\n  {set_aside} &&\n  {start}'
    elif kind == "sqlite":
        yield (
            f"ls -d {_BACKUP}/db &&\n  {set_aside} &&\n  cp -a {_BACKUP}/db {database} && {start}"
        )
    else:
        yield "# Restore the external database with its own tools. Only then, on each server:"
        yield start
