"""The graph of releases: where a cluster can stop, and the single moves between those stops."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from enum import StrEnum
from typing import TYPE_CHECKING, Literal, NamedTuple, TypeAlias

from compat.catalog import Catalog
from compat.versions import Version, version

if TYPE_CHECKING:
    import networkx as nx

UNKNOWN = version("0.0")
"""Stands for a Kubernetes that nothing names, in a plan that only moves something else."""


DistributionName: TypeAlias = Literal["rke1", "rke2", "k3s", "kubernetes"]
UpgraderName: TypeAlias = Literal[
    "rke",
    "rancher",
    "provisioning",
    "system-upgrade",
    "install-script",
    "terraform",
    "ansible",
    "by-hand",
]


class Stop(NamedTuple):
    kubernetes: Version
    rke: Version | None = None


class Pairing(StrEnum):
    """How well it is known that an RKE release runs a Kubernetes build."""

    LISTED = "listed"
    INFERRED = "inferred"
    ACCEPTED = "accepted"
    """It has the images, but does not list the version."""
    UNKNOWN = "unknown"


def pairing(catalog: Catalog, stop: Stop) -> Pairing:
    release = catalog.releases.get(stop.rke) if stop.rke else None
    if release is None:
        return Pairing.UNKNOWN
    if stop.kubernetes in release.offers:
        confirmed = release.is_confirmed and stop.kubernetes in release.lists
        return Pairing.LISTED if confirmed else Pairing.INFERRED
    return Pairing.ACCEPTED if stop.kubernetes.text in (release.accepts or ()) else Pairing.UNKNOWN


def release_graph(
    start: Stop,
    stops: Iterable[Stop],
    last_stops: Iterable[Stop] = (),
    required: Collection[Stop] = (),
) -> "nx.DiGraph[Stop]":
    """Every legal move from `start`: never down, and never over a minor.

    A route may end on one of `last_stops` but not pass through it. These are the pairs that the
    user asked for by name and that RKE accepts without listing them. From one of the
    `required` stops, as from the start, a route may go on within the same minor.
    """
    import networkx as nx  # it takes longer to import than a small check takes

    through = {start, *stops, *required}
    by_line: dict[Version, list[Stop]] = defaultdict(list)
    for stop in sorted(through.union(last_stops), key=_order):
        if stop.kubernetes >= start.kubernetes:
            by_line[stop.kubernetes.line].append(stop)

    graph: nx.DiGraph[Stop] = nx.DiGraph()
    graph.add_node(start)
    for line, in_line in list(by_line.items()):
        for stop in filter(through.__contains__, in_line):
            # Within a line: a patch release to begin with, or another binary to end with.
            nearby = [
                other
                for other in in_line
                if stop == start
                or (stop in required and other.kubernetes >= stop.kubernetes)
                or (other not in through and other.kubernetes == stop.kubernetes)
            ]
            graph.add_edges_from(
                (stop, other)
                for other in (*nearby, *by_line[line.next_line])
                if other != stop and not (stop.rke and other.rke and other.rke < stop.rke)
            )
    return graph


def _order(stop: Stop) -> tuple[Version, ...]:
    return (stop.kubernetes, stop.rke) if stop.rke else (stop.kubernetes,)
