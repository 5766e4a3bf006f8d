"""The ingress-nginx that is to go, read from its chart's values or from its manifests."""

from collections.abc import Callable, Iterator, Sequence

from msgspec import Struct

from compat.records import replace
from compat.versions import Version
from migrations.chart_pin import BUNDLED_NAMESPACE, ChartPin
from migrations.chart_values import ChartValues, with_value
from migrations.documents.values import Json, KeyPath
from migrations.ingress.controller import Nginx
from migrations.ingress.fate import blocker
from planner.cluster.addons.installed import InstalledAddon
from planner.cluster.view import ClusterView
from planner.model.findings import NOWHERE, Location
from planner.route.replacement import Replaced
from planner.schedule.replacement.dependant import Dependant
from planner.schedule.replacement.manifests import read_manifests

_CHANGES_NO_SETTING = {
    "apiVersion",
    "kind",
    "images",
    "namespace",
    "resources",
    "helmCharts",
    "helmGlobals",
}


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
    gaps: Sequence[Dependant] = ()
    """What configures it, and has no form among the chart's values."""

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
    nginx = Nginx(old.facts, release, {}, (), has_servicelb)
    own = sorted(pins_of(old, pins), key=lambda each: not each.is_asked_for)
    if own:
        every = [_of_chart(pin, old, nginx, view) for pin in own]
    elif old.installed:
        every = list(_of_manifests(old.installed, nginx, view))
    else:
        every = [_bundled(old, replace(nginx, values=old.facts.rke2.defaults))]
    found: list[OldController] = []
    for each in every:
        if all((e.written, e.gaps) != (each.written, each.gaps) for e in found):
            found.append(each)
    return found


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
    gaps = list(_of_renderers(pin, view))
    return OldController(nginx, written, locate, pin, namespace, name * bool(release), kind, gaps)


def _of_renderers(pin: ChartPin, view: ClusterView) -> Iterator[Dependant]:
    for spot in pin.post_renderers:
        at = view.field_at(spot)
        if at.text or any(each.key not in _CHANGES_NO_SETTING for each in at.entries()):
            fate = blocker(
                "This patches what the chart of ingress-nginx renders, and was not carried over. "
                "If it limits who gets in, Traefik would not have that limit.",
                "Set the same in ingress-nginx's values and refresh the plan, or in Traefik's.",
            )
            yield Dependant(view.location_at(spot), fate)


def _of_manifests(
    installed: InstalledAddon, nginx: Nginx, view: ClusterView
) -> Iterator[OldController]:
    for each in read_manifests(installed, nginx, view):
        yield OldController(
            replace(nginx, values=each.values),
            each.values,
            each.locate,
            None,
            each.namespace,
            each.name,
            each.kind,
            each.gaps,
        )
