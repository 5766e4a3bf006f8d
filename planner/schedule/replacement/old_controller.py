"""The ingress-nginx that is to go, read from its chart's values or from its manifests."""

import re
from collections.abc import Callable, Sequence

from msgspec import Struct

from compat.records import replace
from compat.versions import Version
from migrations.chart_pin import BUNDLED_NAMESPACE, ChartPin
from migrations.chart_values import ChartValues, with_value
from migrations.documents.values import Json, KeyPath
from migrations.ingress.controller import CONFIG, FLAGS, Nginx
from migrations.subjects import Field
from planner.cluster.addons.installed import InstalledAddon
from planner.cluster.view import ClusterView
from planner.model.findings import NOWHERE, Location
from planner.route.replacement import Replaced


class OldController(Struct, frozen=True):
    nginx: Nginx
    written: Json
    """Its values without the chart's defaults."""
    locate: Callable[[KeyPath], Location]
    pin: ChartPin | None
    namespace: str | None
    name: str
    """That of its Deployment or DaemonSet, and of its Service."""
    kind: str

    @property
    def place(self) -> Location:
        return self.locate(())


def pins_of(old: Replaced, pins: Sequence[ChartPin]) -> list[ChartPin]:
    """`pins` are as the earlier steps leave them."""
    if old.installed is None:
        return [each for each in pins if each.bundled_chart == old.facts.rke2.old_chart]
    declared = {each.declared for each in old.installed.releases}
    return [each for each in pins if each.declared in declared and each.chart.name != old.facts.new]


def old_controllers(
    old: Replaced,
    release: Version,
    pins: Sequence[ChartPin],
    view: ClusterView,
    has_servicelb: bool,
) -> list[OldController]:
    """One for each set of values that it gets, which can differ by overlay."""
    found: list[OldController] = []
    nginx = Nginx(old.facts, release, {}, (), has_servicelb)
    for pin in sorted(pins_of(old, pins), key=lambda each: not each.is_asked_for):
        own = _of_chart(pin, old, nginx, view)
        found += [own] * all(each.written != own.written for each in found)
    if found:
        return found
    if old.installed is None:
        return [_bundled(old, replace(nginx, values=old.facts.rke2.defaults))]
    return [_of_manifests(old.installed, nginx, view)]


def _bundled(old: Replaced, nginx: Nginx) -> OldController:
    name, kind = f"{old.facts.rke2.old_chart}-controller", nginx.at("controller.kind").text
    return OldController(nginx, {}, lambda _: NOWHERE, None, BUNDLED_NAMESPACE, name, kind)


def _of_chart(pin: ChartPin, old: Replaced, nginx: Nginx, view: ClusterView) -> OldController:
    plain = [each for each in pin.values if not each.is_secret]
    values = ChartValues(pin.declared, plain, view.field_at)
    hidden = {each.under: each.at for each in pin.values if each.unread or each.is_secret}
    written = values.merged()

    def locate(path: KeyPath) -> Location:
        if path in hidden:
            return view.location_at(hidden[path])
        at = values.at(*map(str, path))
        return view.location_of(at) if path and at.exists else view.location_at(pin.declared)

    defaults = {} if old.installed else old.facts.rke2.defaults
    nginx = replace(nginx, values=with_value(defaults, (), written), hidden=list(hidden))
    if old.installed is None:
        return replace(_bundled(old, nginx), written=written, locate=locate, pin=pin)
    chart, release = nginx.at("nameOverride").text or pin.chart.name, pin.real_release
    stem = nginx.at("fullnameOverride").text or (
        release if chart in release else f"{release}-{chart}"
    )
    name = f"{stem}-{nginx.at('controller.name').text or 'controller'}"
    kind = nginx.at("controller.kind").text or "Deployment"
    namespace = nginx.at("namespaceOverride").text or pin.namespace
    return OldController(nginx, written, locate, pin, namespace, name if release else "", kind)


def _of_manifests(installed: InstalledAddon, nginx: Nginx, view: ClusterView) -> OldController:
    """Its flags and its ConfigMap, in the form that the chart has for them."""
    fields: dict[KeyPath, Field] = {}
    values: Json = {}
    container = next(map(view.field_at, installed.containers), None)
    for word in (*container["command"].items(), *container["args"].items()) if container else ():
        if flag := re.fullmatch("--([^=]+)=?(.*)", word.text, re.DOTALL):
            fields[*FLAGS, flag[1]], values = word, with_value(values, (*FLAGS, flag[1]), flag[2])
    name = replace(nginx, values=values).flag("configmap").rpartition("/")[2]
    for config in (each for each in view.subjects.get("ConfigMap", ()) if each.name == name):
        for entry in config["data"].entries():
            fields[*CONFIG, entry.key] = entry
            values = with_value(values, (*CONFIG, entry.key), entry.value)

    def locate(path: KeyPath) -> Location:
        return (
            view.location_of(fields[path]) if path in fields else view.location_of_addon(installed)
        )

    name, kind = (
        (container.subject.name, container.subject.kind) if container else ("", "Deployment")
    )
    nginx = replace(nginx, values=values)
    return OldController(nginx, values, locate, None, installed.namespace, name, kind)
