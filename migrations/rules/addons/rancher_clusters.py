"""The clusters that a Rancher manages, as its own objects describe them."""

from collections.abc import Iterator

from compat.hazards import Severity
from compat.rancher import nearest_release
from compat.versions import maybe_version
from migrations.deployed import Deployed
from migrations.rule import Context, Problem, at, rule
from migrations.subjects import RANCHER_SETTINGS, Field, Subject

_MANAGEMENT = "management.cattle.io/"


@rule(
    "rancher-downstream",
    kinds=["Cluster"],
    due=at(),
    components=["rancher"],
    versions="every Rancher release",
    sources=["https://github.com/rancher/kontainer-driver-metadata"],
)
def rancher_downstream(subject: Subject, context: Context) -> Iterator[Problem]:
    """A cluster that Rancher manages is too old for the Rancher release.

    Each release manages a range of Kubernetes minor versions. Every other cluster has to be in that
    range before you upgrade Rancher. Those clusters need plans of their own.
    """
    configured = subject["spec"]["rancherKubernetesEngineConfig"]["kubernetesVersion"]
    field = _version_of(subject, context)
    running = maybe_version(".".join(field.text.split(".")[:2])) if field is not None else None
    if field is None or not running or (configured.text and _is_being_planned(subject, context)):
        return
    is_local = subject.name == "local"
    for rancher in context.deployed("rancher"):
        release = nearest_release(context.catalog.rancher, rancher.version)
        if not release or (is_local and not _runs_elsewhere(rancher, context)):
            continue
        # Before 2.8 the notes' minimum is only for Rancher's own cluster.
        oldest = release.local_min if is_local or rancher.reaches("2.8") else None
        oldest = release.offers[0].line if configured.text and release.offers else oldest
        if not oldest or running >= oldest:
            continue
        name = subject["spec"]["displayName"].text or subject.name
        message = f"The cluster {name} is on {running}, and Rancher {release.version} "
        message += f"{'runs on' if is_local else 'manages'} {oldest} and later."
        remedy = f"Upgrade that cluster to {oldest} first."
        is_certain = rancher.previous != rancher.version
        if is_local and context.distribution == "rke2":
            remedy += " If this plan is for that cluster, its steps do that."
            is_certain = False
        severity: Severity = "blocker" if is_certain else "warning"
        yield Problem(field, severity, message, remedy, topic=oldest.text, sources=[release.notes])


def _version_of(cluster: Subject, context: Context) -> Field | None:
    """A provisioned cluster has an object of each group, and is reported once."""
    if cluster.api_version.startswith(_MANAGEMENT):
        reported = cluster["status"]["version"]["gitVersion"]
        spec = cluster["spec"]["rancherKubernetesEngineConfig"]
        return reported if reported.text else spec["kubernetesVersion"]
    is_own = cluster.api_version.startswith("provisioning.cattle.io/")
    is_own = is_own and cluster.name not in context.once(_reported_names)
    return cluster["spec"]["kubernetesVersion"] if is_own else None


def _reported_names(context: Context) -> set[str]:
    return {
        each["spec"]["displayName"].text
        for each in context.of_kind("Cluster")
        if each.api_version.startswith(_MANAGEMENT) and each["status"]["version"]["gitVersion"].text
    }


def _runs_elsewhere(rancher: Deployed, context: Context) -> bool:
    """Whether the cluster `local` may differ from the cluster that the plan upgrades."""
    is_in_files = bool(rancher.releases or rancher.containers)
    return context.upgrader in ("rancher", "provisioning") or (
        context.upgrader in ("install-script", "ansible") and not is_in_files
    )


def _is_being_planned(cluster: Subject, context: Context) -> bool:
    """The object stays as it was exported while the route moves the cluster that it describes."""
    if context.upgrader != "rancher":
        return False
    if context.cluster.exists:
        names = {settings["name"].text for settings in context.of_kind(RANCHER_SETTINGS)} - {""}
        return cluster["spec"]["displayName"].text in names
    others = (each for each in context.of_kind("Cluster") if each is not cluster)
    return not any(each["spec"]["rancherKubernetesEngineConfig"].value for each in others)
