"""The commands that back an add-on up before a step, and restore it after a failed one."""

import json
import re
import shlex
from collections.abc import Iterator, Mapping, Sequence

from compat.procedures import Backup, Cleanup, Operation, procedures
from compat.versions import Version
from planner.cluster.addons.installed import InstalledAddon, spoken
from planner.model.connection import Connection
from planner.model.plan import Command
from planner.model.shell import are_shell_words, comment, stamped, stamped_name
from planner.route.route import Upgrade

OUTSIDE = "The storage location must be outside the cluster, such as an S3 bucket."
_OPERATOR_HOME = "cattle-resources-system"


def backup_of(installed: InstalledAddon, release: Version) -> Backup | None:
    known = installed.addon.release(release) if installed.addon.is_rancher_chart else None
    return procedures().backup_of(installed.name, known.app if known and known.app else release)


def scope_of(how: Backup, installed: InstalledAddon) -> list[str]:
    own = installed.namespace if are_shell_words(installed.namespace) else None
    return [f"--namespace {own or how.namespace}"] if how.namespace else []


def backup_commands(upgrade: Upgrade, connection: Connection) -> Iterator[Command]:
    installed = upgrade.options.installed
    old = spoken(installed.name, upgrade.old)
    if how := backup_of(installed, upgrade.old):
        kubectl = connection.command("kubectl", *scope_of(how, installed))
        yield from _with_backup_operator(how, upgrade, kubectl, connection)
    elif installed.name == "rancher":
        yield Command("prepare", "# Take an etcd snapshot of the cluster that Rancher runs on.")
        yield Command("rollback", f"# Restore that snapshot, and only then go back to {old}.")
    elif not installed.addon.is_reversible:
        yield Command("prepare", "# Back up every volume: this upgrade cannot be rolled back.")
        yield Command("rollback", f"# Reinstall {old}, and restore the volumes from backup.")


def _with_backup_operator(
    how: Backup, upgrade: Upgrade, kubectl: str, connection: Connection
) -> Iterator[Command]:
    name = re.sub(r"[^a-z0-9]+", "-", f"before-{upgrade.options.installed.name}-{upgrade.new}")
    crossed = [each for each in how.cleanups if upgrade.old < each.across <= upgrade.new]
    yield Command("prepare", f"# The backup needs {how.needs}.")
    if crossed:
        yield Command("prepare", comment(f"{OUTSIDE} A rollback also deletes rancher-backup."))
    yield Command("prepare", backup_command(how, kubectl, name))
    if crossed:
        lines = _after_cleanup(how, crossed, name, kubectl, connection.command("helm"))
        yield from (Command("rollback", line) for line in lines)
        return
    yield Command("rollback", f"# {how.before_restore} See\n# {how.sources[-1]}")
    yield Command(
        "rollback", f"{lookup_command(how, kubectl, name)} &&\n{restore_command(how, kubectl)}"
    )


def _after_cleanup(
    how: Backup, crossed: Sequence[Cleanup], name: str, kubectl: str, helm: str
) -> Iterator[str]:
    for each in crossed:
        yield comment(
            f"Rolling back past {each.across} needs a cleanup before the restore. {each.why} "
            f"Read {each.sources[-1]}"
        )
    yield "# Use the cluster's own kubeconfig. First save the settings that the cleanup deletes:"
    yield lookup_command(how, kubectl, name)
    yield from save_values_commands(helm)
    yield comment(
        "The cleanup cannot be undone, and Rancher is down from here on. The cleanup deletes "
        "everything that Rancher created in this cluster. It also deletes the objects of Istio, "
        "Gatekeeper, Cluster API and the Prometheus and logging operators, whoever installed them. "
        "In a checkout of https://github.com/rancher/rancher-cleanup, run the cleanup job and then "
        "the verify job, which should list nothing:"
    )
    for file, job in (("rancher-cleanup", "cleanup-job"), ("verify", "verify-job")):
        own = f"{kubectl} --namespace kube-system"
        yield (
            f'test -n "${{BACKUP:?}}" && {kubectl} create --filename deploy/{file}.yaml &&\n'
            f"{own} wait --for=condition=Complete --timeout=60m job/{job} &&\n"
            f"{own} logs --tail=-1 --selector job-name={job}"
        )
    yield "# Return to your previous directory, and restore the backup as on a new cluster."
    yield from fresh_restore_commands(how, kubectl, helm)
    yield comment(
        "The cleanup has removed Rancher's Helm release, so install the old version again. Its "
        "values are in rancher-values.yaml. cert-manager is still there."
    )


def backup_command(how: Backup, kubectl: str, name: str) -> str:
    return stamped(name, lambda own: _create_and_wait(how.backup, kubectl, own))


def lookup_command(how: Backup, kubectl: str, name: str) -> str:
    """Sets BACKUP to the name by which a restore refers to the backup."""
    return (
        f"BACKUP=$({kubectl} get {how.backup.resource} \\\n  {stamped_name(name)} \\\n"
        f"  --output jsonpath='{{{how.restore_value}}}')"
    )


def restore_command(how: Backup, kubectl: str, **spec: bool) -> str:
    restore = _create_and_wait(
        how.restore, kubectl, '"restore-$NOW"', {how.restore_key: "%s", **spec}
    )
    return f"NOW=$(date -u +%Y%m%d-%H%M%S) &&\n{restore}"


def save_values_commands(helm: str) -> Iterator[str]:
    yield "# These files can hold secrets, so keep them out of git."
    for release, namespace in (("rancher", "cattle-system"), ("rancher-backup", _OPERATOR_HOME)):
        yield (
            f"{helm} get values {release} \\\n"
            f"  --namespace {namespace} --output yaml > {release}-values.yaml"
        )


def fresh_restore_commands(how: Backup, kubectl: str, helm: str) -> Iterator[str]:
    """Rancher's backup, onto a cluster that has nothing of Rancher's."""
    yield "# Set CHART_VERSION to the version of the rancher-backup chart that made the backup."
    yield "helm repo add --force-update rancher-charts https://charts.rancher.io"
    for chart, option in (
        ("rancher-backup-crd", "--create-namespace"),
        ("rancher-backup", "--values rancher-backup-values.yaml"),
    ):
        yield (
            f"{helm} install {chart} rancher-charts/{chart} \\\n"
            f'  --namespace {_OPERATOR_HOME} --version "${{CHART_VERSION:?}}" \\\n  {option}'
        )
    yield "# If those values name a Secret with S3 credentials, create it again. Then restore:"
    yield restore_command(how, kubectl, prune=False)


def _create_and_wait(
    operation: Operation, kubectl: str, name: str, source: Mapping[str, object] | None = None
) -> str:
    """JSON through printf, since an indented here-document would never end."""
    head = json.dumps({"apiVersion": operation.api_version, "kind": operation.kind})[:-1]
    rest = json.dumps({"metadata": {"name": "%s"}, "spec": source or operation.spec})[1:]
    values = f'{name} "${{BACKUP:?}}"' if source else name
    return (
        f"printf '{head},\n  {rest}' \\\n  {values} | {kubectl} create --filename - &&\n"
        f"{kubectl} wait --for={shlex.quote(operation.finished)} --timeout=60m \\\n"
        f"  {operation.resource} {name}"
    )
