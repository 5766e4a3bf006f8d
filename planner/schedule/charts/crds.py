"""Findings about the CRDs that an upgrade deletes, or leaves as they were."""

from collections.abc import Iterator, Sequence

from compat.addon_apis import owner_of
from compat.apis import group_of
from compat.hazards import Severity
from migrations.wording import counted, listed
from planner.charts.objects.crds import ChartCrd, CrdChange
from planner.charts.objects.verdict import ObjectsVerdict
from planner.cluster.view import ClusterView
from planner.model import finding_types
from planner.model.findings import Findings
from planner.schedule.addons.requirements import crds_move, is_crossed
from planner.schedule.charts.objects import deletion_words
from planner.schedule.charts.upgrade import ChartUpgrade


def report_dropped(
    upgrade: ChartUpgrade, found: ObjectsVerdict, view: ClusterView, findings: Findings
) -> Iterator[str]:
    """Yields the id of each finding."""
    place, words = view.location_of_addon(upgrade.installed), deletion_words(upgrade)
    deleted = [e.old for e in found.crds if e.old and _is_deleted(e, by_helm=upgrade.by_helm)]
    if deleted:
        yield findings.add(
            finding_types.CHART_DROPS_CRD,
            "blocker",
            f"{upgrade.title} no longer has {_named(deleted)} among its templates. "
            f"{words['deletes']}, and with a CRD every object of its kind is deleted.",
            f"Back those objects up. {words['keep']}",
            place,
            step=upgrade.step,
            topic=upgrade.topic,
        )
    left = (each.old for each in found.crds if each.old and not each.new)
    if used := [each for each in left if each not in deleted and _is_used(each, upgrade, view)]:
        yield findings.add(
            finding_types.CHART_DROPS_CRD,
            "warning",
            f"{upgrade.title} no longer has {_named(used)}, which your files use. The objects stay "
            "in the cluster, but the new version may ignore them.",
            "Look in the chart's upgrade notes for what replaces them, or now installs the CRDs.",
            place,
            step=upgrade.step,
            topic=f"{upgrade.topic} used",
        )


def _is_deleted(change: CrdChange, *, by_helm: bool) -> bool:
    """To Helm, one that moves to crds/ or becomes a hook has left the release."""
    assert change.old
    if by_helm:
        is_gone = change.old.home == "template" and not (
            change.new and change.new.home == "template"
        )
    else:
        is_gone = change.old.home != "hook" and not change.new
    return is_gone and not change.is_kept


def _is_used(crd: ChartCrd, upgrade: ChartUpgrade, view: ClusterView) -> bool:
    """The catalog's own rule reports the objects of a known add-on."""
    if owner_of(f"{crd.group}/{crd.storage}") == upgrade.installed.name:
        return False
    return any(group_of(each.api_version) == crd.group for each in view.subjects.get(crd.kind, ()))


def is_left_alone(crd: ChartCrd, upgrade: ChartUpgrade) -> bool:
    """Whether the deployer leaves the cluster's copy as it is."""
    return crd.home == "directory" and not crds_move(upgrade.installed)


def report_not_upgraded(
    upgrade: ChartUpgrade, found: ObjectsVerdict, view: ClusterView, findings: Findings
) -> Iterator[str]:
    changes = [each for each in found.crds if each.new and is_left_alone(each.new, upgrade)]
    if not changes or _is_in_catalog(upgrade):
        return
    changed = [each.new for each in changes if each.new and each.old]
    added = [each.new for each in changes if each.new and not each.old]
    verbs = [f"{v} {_named(crds)}" for v, crds in (("changes", changed), ("adds", added)) if crds]
    message = f"{upgrade.title} {', and '.join(verbs)}, in its crds directory."
    message += " The upgrade does not apply that directory."
    remedy = (
        "Before the upgrade, apply the output of `helm show crds` for the new chart with "
        "`kubectl apply --server-side --force-conflicts`."
    )
    if upgrade.pin.deployer == "flux":
        remedy += " Or set spec.upgrade.crds to CreateReplace, and Flux does it."
    is_needed = any(e.old and e.new and set(e.new.served) - set(e.old.served) for e in changes)
    severity: Severity = "blocker" if is_needed else "warning"
    if found.has_crd_hook:
        severity, message = "note", f"{message} The chart has a hook that seems to do so."
    elif is_needed:
        message += " So the cluster would lack an API version that the new chart has."
    yield findings.add(
        finding_types.CHART_STALE_CRD,
        severity,
        message,
        remedy,
        view.location_of_addon(upgrade.installed),
        step=upgrade.step,
        topic=upgrade.topic,
    )


def _is_in_catalog(upgrade: ChartUpgrade) -> bool:
    """Whether the step of a known add-on has its makers' own task for this."""
    old, new = upgrade.old.about.app, upgrade.new.about.app
    changes = (each for each in upgrade.installed.addon.changes if each.is_about_crds)
    return bool(upgrade.step and old and new and any(is_crossed(e, old, new) for e in changes))


def _named(crds: Sequence[ChartCrd]) -> str:
    if len(crds) > 3:
        return f"{counted(len(crds), 'CRD')} ({listed((each.name for each in crds), most=3)})"
    return f"the CRD{'s' * (len(crds) > 1)} {listed(each.name for each in crds)}"
