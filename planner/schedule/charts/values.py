"""Findings about the values that a new chart ignores or refuses, each at the line that sets it."""

from collections.abc import Iterator

from compat.records import replace
from migrations.documents.values import KeyPath
from migrations.rule import Rule
from migrations.subjects import Field
from migrations.wording import is_placeholder
from planner.charts.compare import BrokenValue
from planner.cluster.addons.installed import InstalledAddon, number
from planner.cluster.addons.release_inputs import values_of
from planner.cluster.view import ClusterView
from planner.model import finding_types
from planner.model.findings import Findings, Location
from planner.schedule.charts.upgrade import ChartUpgrade

CHART_VALUE = "chart-value"
"""The rule that knows the renames of some charts, and patches them."""


def is_about(rule: Rule, installed: InstalledAddon) -> bool:
    return installed.name in rule.components or (rule.id == CHART_VALUE and bool(installed.chart))


def is_about_installs(rule: Rule) -> bool:
    return bool(rule.components) or rule.id == CHART_VALUE


def path_text(path: KeyPath) -> str:
    return ".".join(map(str, path))


def shown_path(upgrade: ChartUpgrade, path: KeyPath) -> str:
    return path_text(upgrade.secret.path(path))


def place_of_value(upgrade: ChartUpgrade, path: KeyPath, view: ClusterView) -> Location:
    place = _place(values_of(upgrade.pin, view).at(*map(str, path)), upgrade, view)
    if upgrade.secret.path(path) == path:
        return place
    return replace(place, key=shown_path(upgrade, path))  # a finding's id is a hash of its key


def report_values(upgrade: ChartUpgrade, view: ClusterView, findings: Findings) -> Iterator[str]:
    """Yields the id of each finding."""
    values = values_of(upgrade.pin, view)
    ruled = [each for each in findings.entries if each.rule == CHART_VALUE]
    for broken in upgrade.verdict.broken:
        path = tuple(map(str, broken.path))
        parents = (path[:length] for length in range(len(path), 0, -1))
        places = {path_text(each): _place(values.at(*each), upgrade, view) for each in parents}
        known = (
            each.id
            for each in ruled
            for name, at in places.items()
            if (each.file, each.line) == (at.file, at.line) and name in each.message
            if each.severity == "blocker" and (each.status != "patched" or upgrade.step is None)
        )
        field, place = values.at(*path), place_of_value(upgrade, path, view)
        yield next(known, None) or _report(upgrade, broken, field, place, findings)


def _place(field: Field, upgrade: ChartUpgrade, view: ClusterView) -> Location:
    return view.location_of(field) if field.exists else view.location_at(upgrade.pin.declared)


def _report(
    upgrade: ChartUpgrade, broken: BrokenValue, field: Field, place: Location, findings: Findings
) -> str:
    name, old = shown_path(upgrade, broken.path), number(upgrade.old.about.version)
    remedy = "Look in the chart's upgrade notes for what replaces it. Change it with the version."
    if broken.likely:
        remedy = (
            f"It has probably moved to {shown_path(upgrade, broken.likely)}. Check the chart's "
            "upgrade notes, and move it in the same commit as the version."
        )
    notice, is_sure = finding_types.CHART_REFUSES_VALUE, True
    if broken.outcome == "ignored":
        notice = finding_types.CHART_IGNORES_VALUE
        message = f"{upgrade.title} no longer reads {name}, and Helm gives no warning."
        if is_sure := not broken.is_retired:
            message += f" With {old}, it has an effect."
        else:
            message += " What it turned off is not in the new chart's output either."
            remedy = "Check the chart's upgrade notes, and remove the value after the upgrade."
    else:
        by = "Its schema" if broken.outcome == "schema" else "A template"
        message = f"{upgrade.title} refuses {name}, so the upgrade fails."
        message += f" {broken.detail or f'{by} does not accept it.'}"
        if not (is_sure := not is_placeholder(field.text)):
            message += " The value is a variable, so what the chart really gets may be accepted."
    if broken.outcome == "ignored" and broken.detail:
        message += f" {broken.detail}"
    return findings.add(
        notice,
        "blocker" if is_sure else "warning",
        message,
        remedy,
        place,
        step=upgrade.step,
        topic=f"{upgrade.installed.id} {name}",
    )
