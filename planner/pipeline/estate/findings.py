"""The findings of several clusters as one list, with each once."""

from collections.abc import Iterable, Iterator, Mapping, Sequence

from compat.grouping import grouped
from compat.records import replace
from migrations.wording import listed
from planner.cluster.current_version import NoVersionError
from planner.cluster.estate.estate import Estate
from planner.errors import UpgradePlanError
from planner.model import finding_types
from planner.model.findings import SEVERITIES, stable_id, unassessed
from planner.model.plan import Finding, Unassessed


def joint_id(finding: Finding, name: str) -> str:
    """What is in a file is put right once. Any other blocker is resolved for each cluster."""
    if finding.file:
        return finding.id
    is_own = finding.step and finding.severity == "blocker"
    return stable_id(f"{finding.id}@", name if is_own else finding.message).replace("@-", "@")


def merged(found: Iterable[tuple[str, Finding]]) -> tuple[Finding, ...]:
    """`found` has each with the name of its cluster."""
    alike = grouped((joint_id(each, name), (name, each)) for name, each in found)
    findings = (_one_of(id, own) for id, own in alike.items())
    return tuple(
        sorted(
            findings, key=lambda f: (not f.step, f.step, SEVERITIES.index(f.severity), f.file or "")
        )
    )


def _one_of(id: str, found: Sequence[tuple[str, Finding]]) -> Finding:
    """A patch settles it for all, unless it comes too late for a cluster that it blocks."""

    def rank(each: Finding) -> tuple[bool, bool, int, int]:
        blocks = each.needs_person and each.severity == "blocker"
        return not blocks, each.status != "patched", SEVERITIES.index(each.severity), each.step or 0

    first = min((each for _, each in found), key=rank)
    steps = sorted({e.step for _, e in found if e.step and rank(e)[:3] == rank(first)[:3]})
    return replace(
        first,
        id=id,
        step=next(iter(steps), None),
        later_steps=tuple(steps[1:]),
        clusters=tuple(sorted({name for name, _ in found})),
    )


def not_planned(
    estate: Estate, failures: Mapping[str, UpgradePlanError]
) -> Iterator[tuple[str, Finding]]:
    settings = estate.inputs.settings.file
    for name, error in failures.items():
        message, _, remedy = str(error).partition("\n")
        if isinstance(error, NoVersionError):
            message = str(error).rpartition("\n")[0].replace("\n", " ") or message
            remedy = (
                f"Find it with `kubectl get nodes`, and write it in {settings}: [clusters.NAME] "
                'from = {kubernetes = "VERSION"}. Or give it a context there, and add --live.'
            )
        findings = estate.inputs.findings()
        remedy = remedy.replace("\n", " ") or "Put that right, and run this again."
        findings.add(finding_types.NOT_PLANNED, "blocker", message, remedy)
        yield name, findings.entries[0]


def beside_unplanned(estate: Estate, names: Sequence[str], release: str, step: int) -> Finding:
    """For an upgrade of Rancher."""
    findings = estate.inputs.findings()
    findings.add(
        finding_types.NOT_PLANNED,
        "blocker",
        f"It is not known whether Rancher {release} works with {listed(names, most=6)}, whose "
        "Kubernetes could not be planned.",
        "Supply what is missing and refresh the plan, or check Rancher's support matrix by hand.",
        step=step,
        topic=release,
    )
    return findings.entries[0]


def gaps_of(estate: Estate, found: Iterable[Unassessed]) -> tuple[Unassessed, ...]:
    settings = estate.inputs.settings.file
    taken = {file for name in estate.views for file in _files_of(estate, name)}
    unread = [each for each in estate.members.repository.unassessed if each.file not in taken]
    loose = estate.members.loose_files()
    asked = estate.inputs.request.live_by_cluster
    unasked = [name for name in estate.clusters if asked is not None and name not in asked]
    silent = unassessed(
        "live-unread",
        f"--live did not ask {listed(unasked, most=6)}." if unasked else "",
        f"Give each cluster its context in {settings}.",
    )
    hostless = unassessed(
        "missing-input",
        "The files do not show which cluster Rancher runs on, so it is not known whether that "
        "cluster's Kubernetes suits each Rancher release.",
        f"Add that cluster to {settings}, as [clusters.local] with its from.",
    )
    is_hostless = any(e.addons.rancher and n not in estate.hosts for n, e in estate.states.items())
    more = [*[silent] * bool(unasked), *[hostless] * is_hostless]
    return tuple(dict.fromkeys([*found, *unread, *loose, *more]))


def _files_of(estate: Estate, name: str) -> set[str]:
    cluster = estate.clusters[name]
    return cluster.files | cluster.own if name in estate.states else set()
