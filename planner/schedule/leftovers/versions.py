"""An install's old version, where it stands in a line that is none of its pins."""

import re
from collections.abc import Iterator, Sequence

from planner.cluster.addons.installed import InstalledAddon, spoken
from planner.cluster.view import Workspace
from planner.model.plan import Unassessed
from planner.schedule.leftovers.text import mentions, other_lines


def leftover_versions(
    view: Workspace, moved: Sequence[InstalledAddon], every: Sequence[InstalledAddon]
) -> Iterator[Unassessed]:
    if not moved:
        return
    places = (view.location_at(pin.spot) for installed in every for pin in installed.pins)
    pins = {(each.file, each.line) for each in places}
    for installed in moved:
        # A vendored manifest is replaced whole, and has its version in many a label.
        vendored = {pin.spot.address.file for pin in installed.pins if pin.form == "image"}
        versions = [
            each
            for each in (installed.version, installed.chart_version)
            if each and not each.is_line
        ]
        numbers = {each.text.removeprefix("v") for each in versions}
        pattern = re.compile(rf"(?<![\d.])(?:{'|'.join(map(re.escape, sorted(numbers)))})(?!\.?\d)")
        names = {installed.name, *(chart.name for chart in installed.addon.charts)}
        for file, text, _ in view.texts():
            if file in vendored or not any(number in text for number in numbers):
                continue
            lines = [
                each.line
                for each in mentions(text, (match.span() for match in pattern.finditer(text)))
                if (file, each.line) not in pins
                and not each.is_inert
                and _names_one(f"{file} {' '.join(each.around(3))}", names)
            ]
            if lines := list(dict.fromkeys(lines)):
                yield Unassessed(
                    code="leftover-version",
                    file=file,
                    line=lines[0],
                    reason=f"This line has the version of "
                    f"{spoken(installed.id, installed.version)}, and no "
                    f"step changes it.{other_lines(lines)}",
                    remedy="If it installs or pins that add-on, change it by hand in that step.",
                )


def _names_one(text: str, names: set[str]) -> bool:
    """Also as a variable spells it: CERT_MANAGER_VERSION, certManager."""
    plain = re.sub("[-_]", "", text.lower())
    return any(name.replace("-", "") in plain for name in names)
