"""Snapshots of an RKE1 cluster whose etcd runs elsewhere."""

from collections.abc import Iterator

from migrations.rke1.config import ClusterConfig
from planner.model.plan import Command
from planner.model.shell import comment, stamped


def has_external_etcd(config: ClusterConfig) -> bool:
    return bool(config["services.etcd.external_urls"].value)


def external_etcd_commands(snapshot: str) -> Iterator[Command]:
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
            "directory, which also rolls back any other cluster that uses this etcd. Start the "
            "containers again. See https://etcd.io/docs/latest/op-guide/recovery/"
        ),
    )
