"""Commands for a Cluster object, which lives on Rancher's cluster and not on its own."""

import json
from collections.abc import Iterator, Sequence

from migrations.documents.values import Json
from planner.model.connection import RANCHERS_CONTEXT
from planner.model.plan import Command
from planner.model.shell import awaiting, comment, name_or_required, required
from planner.upgraders import nodes
from planner.upgraders.upgrader import Hop

_PROVISIONED, _IMPORTED = "clusters.provisioning.cattle.io", "clusters.management.cattle.io"
_CONDITIONS = r'{range .status.conditions[*]}{.type}={.status} {.message}{"\n"}{end}'


def is_imported(hop: Hop) -> bool:
    return hop.holders[0].api_version.startswith("management.cattle.io/")


def _name(hop: Hop) -> str:
    return name_or_required(hop.holders[0].name, "CLUSTER", "the name of the Cluster object")


def _kubectl(hop: Hop, *words: str) -> str:
    namespace = name_or_required(
        hop.holders[0].namespace, "NAMESPACE", "the namespace of the Cluster object"
    )
    scope = [] if is_imported(hop) else ["--namespace", namespace]
    return RANCHERS_CONTEXT.command("kubectl", *scope, "\\\n ", *words)


def _patch(hop: Hop, path: Sequence[str], value: Json, **shell_words: str) -> str:
    """In `value`, the name of a shell word stands for a number, and "<name>" for a string."""
    for key in reversed(["spec", *path]):
        value = {key: value}
    text = json.dumps(value, separators=(",", ":"))
    for name, word in shell_words.items():
        text = text.replace(f'"{name}"', f"'{word}'").replace(f"<{name}>", f"'{word}'")
    kind = _IMPORTED if is_imported(hop) else _PROVISIONED
    return _kubectl(hop, f"patch {kind} {_name(hop)} --type merge \\\n  -p '{text}'")


def watch(hop: Hop) -> str:
    return _kubectl(hop, f"get {_PROVISIONED} {_name(hop)} \\\n  -o jsonpath='{_CONDITIONS}'")


def _request(hop: Hop, field: str, value: dict[str, Json], **shell_words: str) -> Iterator[str]:
    """Rancher acts when the generation changes. Its status repeats the one that it is on."""
    value = {**value, "generation": "NUMBER"}
    yield "GENERATION=$(date +%s)"
    yield _patch(hop, ["rkeConfig", field], value, NUMBER='"$GENERATION"', **shell_words)
    status = f"{{.status.{field}.generation}} {{.status.{field}Phase}}"
    query = f"get rkecontrolplanes.rke.cattle.io {_name(hop)} \\\n  -o jsonpath='{status}'"
    yield awaiting(_kubectl(hop, query), "^'\"$GENERATION\"' Finished$", f"{field} to finish")


def snapshot(hop: Hop) -> Iterator[Command]:
    own = f"--selector rke.cattle.io/cluster-name={_name(hop)}"
    lines = [
        "# Where you run kubectl, have Rancher take an etcd snapshot:",
        *_request(hop, "etcdSnapshotCreate", {}),
        "# Write down the name of the new snapshot, which is last. A rollback needs it.",
        _kubectl(
            hop,
            f"get etcdsnapshots.rke.cattle.io {own} \\\n  --sort-by .metadata.creationTimestamp",
        ),
    ]
    yield from (Command("prepare", line) for line in lines)


def restore(hop: Hop) -> Iterator[Command]:
    value = {"name": "<NAME>", "restoreRKEConfig": "all"}
    name = required("SNAPSHOT", "the name of the snapshot")
    lines = [
        comment(
            "Have Rancher restore the snapshot, with its release and its config. That loses every "
            "change to the cluster's objects since then, does not restore volumes, and takes back "
            "any pause of a GitOps controller in that cluster. So merge the undo first."
        ),
        *_request(hop, "etcdSnapshotRestore", value, NAME=name),
    ]
    yield from (Command("rollback", line) for line in lines)
    yield nodes.wait_for(hop, "rollback")
    if hop.holders[0]["spec"]["rkeConfig"]["etcdSnapshotRestore"].exists:
        yield Command(
            "rollback",
            comment(
                "Your files set etcdSnapshotRestore too. Remove it from them before they are "
                "applied again, or Rancher restores the snapshot that they name."
            ),
        )


def set_old_version(hop: Hop) -> Iterator[Command]:
    path = [f"{hop.packaged_name}Config"] if is_imported(hop) else []
    release = nodes.old_release(hop)
    value = "<OLD>" if release.startswith('"') else release
    yield Command(
        "rollback", "# Set the version back in Rancher, or it upgrades the restored nodes again."
    )
    yield Command("rollback", _patch(hop, [*path, "kubernetesVersion"], value, OLD=release))
