"""Which add-on a chart is, and all that pins its version."""

from collections.abc import Iterator, Sequence

from compat.addons import Addon, Chart
from compat.grouping import grouped
from compat.records import replace
from compat.versions import Version
from migrations.chart_pin import Caveat, ChartPin, ChartSource
from migrations.spots import Spot
from migrations.subjects import Field
from migrations.wording import listed
from planner.cluster.addons.image_overrides import pins_in_patches, pins_in_values
from planner.cluster.addons.installed import InstalledAddon, VersionPin
from planner.cluster.view import ClusterView
from planner.model.findings import Location
from planner.repository.files import home_of
from planner.repository.kustomize.kustomizations import Kustomization
from planner.repository.kustomize.transformers import Image, KustomizePatch

Releases = Sequence[ChartPin]
"""Releases that take their version from one line, and so can only be upgraded together."""


def version_line(pin: ChartPin) -> Spot:
    return pin.version.at if pin.version else pin.declared


def by_version_line(pins: Sequence[ChartPin]) -> list[Releases]:
    groups = grouped(((version_line(pin), pin.chart), pin) for pin in pins)
    wanted = (each for each in groups.values() if any(pin.is_asked_for for pin in each))
    return [sorted(each, key=lambda pin: not pin.is_asked_for) for each in wanted]


def has_known_publisher(addon: Addon, chart: Chart, source: ChartSource, pinned: Version) -> bool:
    """The same name from another publisher is another chart."""
    if addon.is_rancher_chart and "+up" in pinned.text:
        return True
    if source.repository == addon.name:  # all that the files say is that it is named for the add-on
        return "stable" not in chart.publishers and not addon.is_rancher_chart
    return not chart.publishers or not source.publishers.isdisjoint(chart.publishers)


def locations(releases: Releases, view: ClusterView) -> list[Location]:
    """Where each is declared: at the line of its version, if that is in the same object."""
    spots = []
    for pin in (each for each in releases if each.is_asked_for):
        line = pin.version.at if pin.version and pin.version.text else pin.declared
        is_patch = line.address != pin.declared.address and line.kind == pin.declared.kind
        spots += [line] if line.address == pin.declared.address else [pin.declared]
        spots += [line] * is_patch
    return [view.location_at(each) for each in dict.fromkeys(spots)]


def version_pin(releases: Releases, like: VersionPin) -> VersionPin:
    obstacles = (each for pin in releases if pin.version for each in pin.version.obstacles)
    return replace(like, obstacles=tuple(dict.fromkeys(obstacles)))


def add_releases(
    installed: InstalledAddon, releases: Releases, view: ClusterView, *, has_variants: bool
) -> None:
    """With the images that their values and post-renderers pin.

    `has_variants` if some overlay or target gives the same release another version.
    """
    addon = installed.addon
    installed.releases += releases
    found: list[VersionPin | Caveat] = [each for pin in releases for each in pin.warnings]
    found += _consumers(releases, view, has_variants)
    for pin in () if installed.is_chart else releases:  # whose own images are not known
        found += pins_in_values(pin, addon, installed.version)
        for root in _post_renderers(pin, view) if addon.images else ():
            found += pins_in_patches(root, addon, installed.version)
    add_found(installed, found)


def add_found(installed: InstalledAddon, found: Sequence[VersionPin | Caveat]) -> None:
    """Of two pins on one line, the one that has to be changed by hand wins."""
    installed.warnings += dict.fromkeys(each for each in found if isinstance(each, Caveat))
    pins = (each for each in found if isinstance(each, VersionPin))
    known = {pin.spot for pin in installed.pins}
    ordered = sorted(pins, key=lambda pin: pin.counts is None)
    installed.pins += {pin.spot: pin for pin in ordered if pin.spot not in known}.values()


def patches_of(kustomization: Kustomization) -> Iterator[Field]:
    yield from kustomization.sync.settings if kustomization.sync else [kustomization.settings]
    for stage in kustomization.stages:
        if isinstance(stage, KustomizePatch):
            yield stage.body
        elif isinstance(stage, Image) and stage.selector.at.key == "imageTag":  # a transformer's
            yield stage.selector.at


def _post_renderers(pin: ChartPin, view: ClusterView) -> Iterator[Field]:
    for spot in pin.post_renderers:
        own = view.builds.written_in(spot.address)
        yield from (root for each in own for root in patches_of(each))
        if not own:
            field, files = view.field_at(spot), view.builds.files
            name = files.resolve(home_of(field.subject), field.text)
            yield from files.documents(name) if name in files.sources else [field]


def _consumers(releases: Releases, view: ClusterView, has_variants: bool) -> Iterator[Caveat]:
    at = version_line(releases[0])
    names = list(dict.fromkeys(name for pin in releases for name in pin.consumers))
    links = view.builds.files.checkout.links_to(at.address.file)
    names += links if links[1:] else []
    is_for_others = names and not links[1:] and not all(pin.consumers for pin in releases)
    if names[1:] or is_for_others:
        names += ["all other clusters"] if is_for_others else []
        yield Caveat(
            at,
            f"This one line sets the version for {listed(names, most=4)}.",
            "If those are different clusters, check that the new version works on each of them.",
            "clusters",
        )
    elif has_variants:
        whom = f"is only for {names[0]}" if names else "is not for every cluster"
        yield Caveat(
            at,
            f"This version {whom}, and the same release has another version elsewhere.",
            "If the cluster that you are upgrading does not use this version, reject the change.",
            "clusters",
        )


def mark_shared_pins(installs: Sequence[InstalledAddon], releases: Sequence[ChartPin]) -> None:
    """A line that serves two installs, or another chart too, cannot move in the step of one."""
    holders = grouped((pin.spot, installed) for installed in installs for pin in installed.pins)
    addresses = {spot.address for spot in holders}
    readers: dict[Spot, list[ChartPin]] = {}
    for release in releases:
        for layer in (e for e in release.values if e.at.address in addresses and not e.unread):
            for path, at in layer.leaves():  # an umbrella's globals reach all of its charts
                readers.setdefault(at, []).extend([release] * (path[:1] != ("global",)))
    for spot, sharing in holders.items():
        for installed in sharing:
            charts = {each.chart.name for each in installed.releases}
            strangers = [each for each in readers.get(spot, ()) if each.chart.name not in charts]
            # The values of an umbrella chart hold those of its dependencies.
            is_inner = any(each.is_subchart for each in installed.releases)
            files = [each.file for each in sharing if each is not installed]
            strangers = [each for each in strangers if not (is_inner and each.chart.directory)]
            files += [each.declared.address.file for each in strangers]
            if not files:
                continue
            obstacle = Caveat(
                spot,
                f"This line is also used by a release in {listed(dict.fromkeys(files), most=3)}.",
                "Upgrade both releases by hand in one commit, or give each its own line.",
            )
            installed.pins = [
                replace(each, obstacles=(*each.obstacles, obstacle)) if each.spot == spot else each
                for each in installed.pins
            ]
