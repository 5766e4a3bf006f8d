"""What helm would be given for the releases of an install."""

import re

from migrations.chart_pin import ChartPin
from migrations.chart_values import ChartValues
from planner.charts.render import ReleaseInput
from planner.cluster.addons.installed import InstalledAddon
from planner.cluster.view import ClusterView

_NAME = re.compile(r"[a-z0-9]([a-z0-9.-]{0,51}[a-z0-9])?")


def own_releases(installed: InstalledAddon) -> list[ChartPin]:
    """Those whose chart has the install's version, as its companion charts do."""
    versions = {pin.spot for pin in installed.pins if pin.counts == "chart"}
    return [
        each
        for each in installed.releases
        if each.is_asked_for and not each.is_bundled
        if each.chart == installed.source or (each.version and each.version.at in versions)
    ]


def values_of(pin: ChartPin, view: ClusterView) -> ChartValues:
    return ChartValues(pin.declared, pin.values, view.field_at)


def release_input(pin: ChartPin, view: ClusterView) -> ReleaseInput:
    """With the values as the view has them. A name may be a variable, which helm would refuse."""
    name = next(filter(_NAME.fullmatch, (pin.real_release, pin.release)), "release")
    namespace = pin.namespace if _NAME.fullmatch(pin.namespace or "") else None
    return ReleaseInput(name, namespace, values_of(pin, view).merged())
