"""A cluster's answers, in the forms in which the files give theirs."""

from collections.abc import Iterator

import msgspec

from compat.catalog import Catalog
from migrations.subjects import LIVE_RELEASE, Address, Subject
from migrations.wording import counted, listed
from planner.model.findings import Location, unassessed
from planner.model.live import Live
from planner.model.plan import Unassessed
from planner.repository.hosts import Fact, Host
from planner.repository.version_evidence import VersionClaim, Weight, reported_version


def live_claims(live: Live) -> Iterator[VersionClaim]:
    said = [("the API server", live.server or "")]
    said += [(f"the kubelet of {node.name}", node.kubelet) for node in live.nodes]
    for source, text in said:
        if found := reported_version(text):
            yield VersionClaim(found, Weight.RUNNING, source, is_live=True)


def live_hosts(live: Live) -> Iterator[Host]:
    for node in live.nodes:
        name, _, release = node.runtime.partition("://")
        if release:
            place = Location(object=f"Node/{node.name}", key=node.name)
            said = {name: release, "os": node.os, "os_image": node.os_image}
            yield Host(node.name, {key: Fact(text, place) for key, text in said.items() if text})


def live_releases(live: Live) -> list[Subject]:
    return [
        Subject(Address("", number), LIVE_RELEASE, msgspec.to_builtins(release))
        for number, release in enumerate(live.releases)
    ]


def unread(live: Live) -> Iterator[Unassessed]:
    for gap in live.gaps:
        yield unassessed(
            "live-unread",
            f"--live did not get {gap.what}: {gap.cause}.",
            "Check the context and its rights (docs/live.md), or raise --live-timeout.",
        )


def unknown_charts(live: Live, catalog: Catalog) -> Iterator[Unassessed]:
    known = {"rancher", *(chart.name for each in catalog.addons.values() for chart in each.charts)}
    if others := [release.chart for release in live.releases if release.chart not in known]:
        yield unassessed(
            "unknown-chart",
            "The catalog does not have the charts of "
            f"{counted(len(others), 'Helm release')}, so only their stored API versions were "
            f"checked: {listed(sorted(set(others)), most=5)}.",
            "Check that those charts support the versions on the route.",
        )
