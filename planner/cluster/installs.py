"""What runs today, as a plan lists it: each version with the places that state it."""

from collections.abc import Iterator

from compat.graph import UNKNOWN
from compat.records import replace
from planner.cluster.addons.installed import InstalledAddon
from planner.cluster.addons.reconcile import Addons
from planner.cluster.current_version import Start
from planner.cluster.view import ClusterView
from planner.model.plan import Evidence, Install
from planner.request.resolve import Inputs


def installs_of(view: ClusterView, start: Start, addons: Addons) -> tuple[Install, ...]:
    found = list(_with_kubernetes(view, start)) if start.claims else []
    for each in (*addons.installs, *addons.unversioned):
        manager = "helm" if each.chart else "manifest" if each.is_vendored else None
        where = _evidence(view, each), each.namespace, each.release_name or None
        at = None if each.version == UNKNOWN else each.version.text
        found.append(Install(each.id, each.name, at, manager, *where))
    return tuple(_credited(each, view.inputs) for each in found)


def _with_kubernetes(view: ClusterView, start: Start) -> Iterator[Install]:
    claims = tuple(Evidence(c.file, c.line, c.source, c.version.text) for c in start.claims)
    today = start.distribution.stack(start.stop, view.config)
    for name, running in today.versions.items():
        manager, evidence = start.upgrader.managed_by, claims
        if name == "rke":
            is_embedded = start.upgrader.name == "terraform" and not view.inputs.stated.rke
            source = "the version of the rke provider" if is_embedded else "--from"
            manager, evidence = None, (Evidence(None, None, source, running),)
        elif pin := today.pinned_at.get(name):
            place = view.location_of(pin)
            evidence = (Evidence(place.file, place.line, str(pin), running),)
        elif name != "kubernetes":
            manager = start.distribution.manages_addons_as or manager
            source = f"bundled with {start.stop.kubernetes}"
            evidence = (Evidence(claims[0].file, claims[0].line, source, running),)
        yield Install(name, name, running, manager, evidence)


def _evidence(view: ClusterView, installed: InstalledAddon) -> tuple[Evidence, ...]:
    found = [Evidence(None, None, "--from", installed.version.text)] if installed.is_stated else []
    if installed.seen_in:
        found.append(
            Evidence(None, None, f"the cluster: {installed.seen_in}", installed.version.text)
        )
    for pin in installed.pins:
        place = view.location_at(pin.spot)
        if installed.is_chart and not installed.chart_version:
            source = f"the chart {installed.source.name}"
            found.append(Evidence(place.file, place.line, source, installed.chart_range))
            continue
        at = installed.chart_version if pin.counts == "chart" else None
        source = (
            f"the chart {installed.chart.name}" if installed.chart and at else f"its {pin.form}"
        )
        found.append(
            Evidence(
                place.file, place.line, source, (at or installed.pinned or installed.version).text
            )
        )
    files = {each.file for each in found}
    for release in (each for each in installed.releases if each.is_asked_for):
        place = view.location_at(release.declared)
        if place.file not in files:
            source = f"the release {release.release} of the chart {release.chart.name}"
            running = "" if installed.version == UNKNOWN else installed.version.text
            found.append(Evidence(place.file, place.line, source, running))
    return tuple(dict.fromkeys(found))


def _credited(install: Install, inputs: Inputs) -> Install:
    """To the settings, where a version was not typed after all."""
    written = inputs.from_in_settings.get(install.id)
    if written is None or written != inputs.request.from_.get(install.id):
        return install
    evidence = (
        replace(e, file=inputs.settings.file, source="the settings") if e.source == "--from" else e
        for e in install.evidence
    )
    return replace(install, evidence=tuple(evidence))
