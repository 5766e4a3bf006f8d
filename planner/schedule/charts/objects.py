"""Findings about the objects that an upgrade cannot update, or takes away, and their images."""

from collections.abc import Iterator, Sequence

from compat.closed_registries import closed_registries
from compat.grouping import grouped
from compat.hazards import Severity
from compat.immutable_fields import immutable_fields
from migrations.wording import listed
from planner.charts.objects.images import ClosedImage
from planner.charts.objects.removed import Loss
from planner.charts.objects.verdict import ObjectsVerdict, RemovedObject
from planner.charts.store import StoredChart
from planner.cluster.addons.installed import InstalledAddon, number
from planner.cluster.addons.release_inputs import values_of
from planner.cluster.view import ClusterView
from planner.model import finding_types
from planner.model.findings import Findings
from planner.schedule.charts.upgrade import ChartUpgrade
from planner.schedule.charts.values import shown_path

_OLD_NAME = "Set the chart's values so that the old name stays, or back the data up and restore it."
_LOSSES: dict[Loss, tuple[Severity, str, str]] = {
    "namespace": ("blocker", "{deletes}, with everything in it.", "{keep}"),
    "claim": (
        "blocker",
        "{deletes}, and the data on its volume can be lost.",
        "Back the data up. {keep} Then set the chart's values to go on using that claim.",
    ),
    "kept-claim": (
        "blocker",
        "The old claim is kept, but the pods no longer get its data.",
        "Set the chart's values to go on using the old claim, or copy the data over.",
    ),
    "volumes": ("blocker", "Its claims go by its name, so no new pod gets their data.", _OLD_NAME),
    "claim-template": ("blocker", "The pods no longer get the data on those claims.", _OLD_NAME),
    "workload": (
        "warning",
        "{deletes}, and its pods stop without a rolling update.",
        "Read the chart's upgrade notes, and update whatever refers to the old object.",
    ),
}


def report_refused(
    upgrade: ChartUpgrade, found: ObjectsVerdict, view: ClusterView, findings: Findings
) -> Iterator[str]:
    """Yields the id of each finding, as do those below."""
    by_entry = grouped(((e.change.entry, e.change.is_sure), e) for e in found.refused)
    for (entry, is_sure), alike in by_entry.items():
        fields, facts = dict.fromkeys(e.change.field for e in alike), immutable_fields()[entry]
        objects = listed(dict.fromkeys(each.object for each in alike), most=5)
        refuses = "Kubernetes does not allow that, so the upgrade fails."
        if not is_sure:
            refuses = "The upgrade fails unless the live object has the new value already."
            refuses = refuses if facts.is_filled_in else "Kubernetes may not allow that."
        yield findings.add(
            finding_types.CHART_IMMUTABLE,
            "blocker" if is_sure else "warning",
            f"{upgrade.title} changes {listed(fields)} of {objects}. {refuses}{_caveat(upgrade)}",
            facts.remedy,
            view.location_of_addon(upgrade.installed),
            step=upgrade.step,
            topic=f"{upgrade.topic} {list(fields)} {objects}",
            sources=facts.sources,
        )


def report_removed(
    upgrade: ChartUpgrade, found: ObjectsVerdict, view: ClusterView, findings: Findings
) -> Iterator[str]:
    for loss, alike in grouped((each.loss, each) for each in found.removed).items():
        severity, effect, remedy = _LOSSES[loss]
        what = listed(dict.fromkeys(map(_fate, alike)), most=5)
        words = deletion_words(upgrade)
        yield findings.add(
            finding_types.CHART_RENAMES if loss == "workload" else finding_types.CHART_LOSES_DATA,
            severity,
            f"{upgrade.title} {what}. {effect.format(**words)}{_caveat(upgrade)}",
            remedy.format(**words),
            view.location_of_addon(upgrade.installed),
            step=upgrade.step,
            topic=f"{upgrade.topic} {loss} {what}",
        )


def _fate(each: RemovedObject) -> str:
    if each.loss == "claim-template":
        return f"renames or drops a volume claim template of {each.object}"
    if each.successor == each.object:
        return f"renames {each.object}"
    if each.successor:
        return f"replaces {each.object} with {each.successor}"
    return f"no longer has {each.object}"


def deletion_words(upgrade: ChartUpgrade) -> dict[str, str]:
    if upgrade.by_helm:
        return {
            "deletes": "Helm deletes the old object",
            "keep": "Before the upgrade, annotate the live object with "
            "helm.sh/resource-policy=keep.",
        }
    return {
        "deletes": "A sync that prunes deletes the old object",
        "keep": "Before the upgrade, exclude the live object from pruning.",
    }


def _caveat(upgrade: ChartUpgrade) -> str:
    if any(each.unread for each in upgrade.pin.values):
        return " Some of your values could not be read, and may change this."
    is_patched = upgrade.pin.post_renderers and upgrade.by_helm
    return " Your patches to the chart's output were not applied here." * bool(is_patched)


def report_closed(
    view: ClusterView,
    findings: Findings,
    installed: InstalledAddon,
    chart: StoredChart,
    images: Sequence[ClosedImage],
    step: int | None,
    *,
    are_new: bool = False,
) -> Iterator[str]:
    """An image that runs today is on some node already. A new one has to be pulled."""
    at = number(chart.about.version)
    for prefix, names in grouped((each.registry, each.name) for each in images).items():
        registry = closed_registries()[prefix]
        yield findings.add(
            finding_types.CHART_CLOSED_REGISTRY,
            "blocker" if are_new and registry.state == "gone" else "warning",
            f"The chart {chart.name} {at} pulls {listed(names, most=4)} from {prefix}. "
            f"{registry.what}",
            registry.remedy,
            view.location_of_addon(installed),
            step=step,
            topic=f"{installed.id} {prefix}",
            sources=registry.sources,
        )


def report_pinned(
    upgrade: ChartUpgrade, found: ObjectsVerdict, view: ClusterView, findings: Findings
) -> None:
    """The tags of a known add-on move with its chart, or are reported with that."""
    for path in found.pinned if upgrade.installed.is_chart else ():
        if (field := values_of(upgrade.pin, view).at(*map(str, path))).exists:
            findings.add(
                finding_types.PINNED_IMAGE,
                "note",
                f"{upgrade.title} has a new default for {shown_path(upgrade, path)}, and this "
                "line keeps the old image.",
                "Check that the new chart works with that image, or remove the line.",
                view.location_of(field),
                step=upgrade.step,
                topic=upgrade.installed.id,
            )
