"""An old version, on a line that is not one of its known pins."""

import re
from collections.abc import Iterator, Sequence

from compat.versions import Version
from planner.cluster.addons.installed import InstalledAddon, spoken
from planner.cluster.view import ClusterView
from planner.model.plan import Unassessed
from planner.repository.mentions import Mention, matches
from planner.schedule.leftovers.entry import leftover


def leftover_versions(
    view: ClusterView, moved: Sequence[InstalledAddon], every: Sequence[InstalledAddon]
) -> Iterator[Unassessed]:
    if not moved:
        return
    places = (view.location_at(pin.spot) for installed in every for pin in installed.pins)
    pins = {(each.file, each.line) for each in places}
    for installed in moved:
        # A vendored manifest is replaced whole, and has its version in many labels.
        vendored = {pin.spot.address.file for pin in installed.pins if pin.form == "image"}
        versions = filter(None, (installed.version, installed.chart_version))
        numbers = {each.text.removeprefix("v") for each in versions if not each.is_line}
        pattern = rf"(?<![\d.])(?:{'|'.join(map(re.escape, sorted(numbers)))})(?!\.?\d)"
        names = {installed.name, *(chart.name for chart in installed.addon.charts)}
        for file, text, _ in view.texts():
            if file in vendored or not any(number in text for number in numbers):
                continue
            found = (each for each in matches(text, pattern) if (file, each.line) not in pins)
            if lines := [each.line for each in found if _names_addon(file, each, names)]:
                old = spoken(installed.id, installed.version)
                reason = f"This line seems to refer to {old}, and no step changes it."
                remedy = "If the line pins that add-on, change it by hand in the add-on's step."
                yield leftover("leftover-version", file, lines, reason, remedy)


def leftover_release(view: ClusterView, old: Version) -> Iterator[Unassessed]:
    """Such as in the playbook that installs the nodes, whose next run would downgrade them."""
    if not old.packaged:
        return
    places = (view.location_at(pin.at) for pin in view.packaged.pins)
    pins = {(each.file, each.line) for each in places}
    pins |= {(each.file, each.line) for each in view.cluster.mentions}  # each step names those
    core, _, build = old.text.removeprefix("v").partition("+")
    pattern = rf"(?<![\d.]){re.escape(core)}(?:[+-]|%2[Bb]){re.escape(build)}(?!\d)"
    others = {each.file for each in view.repository.unassessed if each.code == "other-cluster"}
    others |= {file for file in view.files if view.cluster.shared.declares_another(file)}
    for file, text, _ in view.texts():
        found = matches(text, pattern) if build in text and file not in others else ()
        if lines := [each.line for each in found if (file, each.line) not in pins]:
            reason = f"This line refers to {old}, and no step changes it."
            remedy = (
                "If it sets what is installed on the nodes, change it by hand with each step. "
                "Otherwise its next run puts the old release back."
            )
            yield leftover("leftover-version", file, lines, reason, remedy)


def _names_addon(file: str, mention: Mention, names: set[str]) -> bool:
    """Also as a variable spells it: CERT_MANAGER_VERSION, certManager."""
    plain = re.sub("[-_]", "", " ".join([file, *mention.around(3)]).lower())
    return any(name.replace("-", "") in plain for name in names)
