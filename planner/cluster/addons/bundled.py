"""The add-ons that come with a release, with the values that the files give their charts."""

from collections.abc import Iterator

from compat.graph import Stop
from compat.records import replace
from compat.versions import Version
from migrations.chart_pin import Caveat, ChartPin
from migrations.deployed import ChartMove, Deployed
from planner.cluster.addons.image_overrides import pinned_version
from planner.cluster.view import ClusterView
from planner.distributions.distribution import Distribution


def bundled_addons(
    view: ClusterView, distribution: Distribution, before: Stop, after: Stop
) -> list[Deployed]:
    """As the rules of one move see them."""
    moves = distribution.bundled_moves(before, after, view.config)
    old, new = (distribution.bundled_charts(each.kubernetes) for each in (before, after))
    by_component = {each.component: name for name, each in new.items()}
    found = []
    for each in moves:
        if name := by_component.get(each.component):
            pins = list(bundled_pins(view, name))
            chart = ChartMove(old.get(name, new[name]).version, new[name].version)
            each = replace(each, releases=pins, chart=chart, others=_held_at(pins))
        found.append(each)
    return found


def bundled_pins(view: ClusterView, name: str) -> Iterator[ChartPin]:
    """Each with a caveat for the values that it shares with a cluster that is not planned."""
    alike = [each for each in view.pins.charts if each.is_bundled and each.release == name]
    theirs = {layer.at for each in alike if not each.is_asked_for for layer in each.values}
    for pin in (each for each in alike if each.bundled_chart):
        cause = "Another cluster gets these values too, and may still run the old chart."
        remedy = "Give this cluster values of its own, and refresh the plan."
        shared = [Caveat(each.at, cause, remedy) for each in pin.values if each.at in theirs]
        yield replace(pin, warnings=[*pin.warnings, *shared])


def _held_at(pins: list[ChartPin]) -> list[Version]:
    """An image tag in the values outlasts the upgrade, so a patch has to suit that version too."""
    return list(filter(None, map(pinned_version, pins)))
