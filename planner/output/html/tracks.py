"""What each cluster runs after each of its steps. Clusters that fare alike share one track."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from compat.graph import DistributionName
from compat.grouping import grouped
from compat.versions import Version, maybe_version
from planner.model.one_cluster import ClusterParts
from planner.model.plan import ClusterRow, Install, Plan, Step, Support
from planner.output.html.lifetimes import Lifetimes


class Station(Struct, frozen=True):
    step: Step | None
    """None for today, and for the versions that a check is for."""
    versions: Mapping[str, str]
    support: Mapping[str, Support]

    @property
    def minor(self) -> Version | None:
        return minor_of(self.versions)


class Track(Struct, frozen=True):
    names: Sequence[str]
    """Empty in a plan for one cluster."""
    distribution: DistributionName
    installs: Mapping[str, Install]
    stations: Sequence[Station]
    """Those of the first of `names`. Today's comes first."""


def minor_of(versions: Mapping[str, str]) -> Version | None:
    release = maybe_version(versions.get("kubernetes", ""))
    return release.line if release else None


def tracks_of(plan: Plan, lifetimes: Lifetimes, *, is_check: bool) -> list[Track]:
    rows, steps = plan.clusters, ClusterParts(plan).steps
    if not rows:
        only = ClusterRow(
            name="",
            stage=0,
            distribution="rke2" if plan.request.exit else plan.cluster.distribution,
            current=plan.current,
            target=plan.target,
            installs=plan.installs,
        )
        rows, steps = (only,), {"": list(plan.steps)}
    planned = (row for row in rows if row.current or not row.name)
    tracks = (_track(row, steps.get(row.name, ()), lifetimes, is_check) for row in planned)
    return [
        Track([name for each in alike for name in each.names], *_shared(alike[0]))
        for alike in grouped((_likeness(each), each) for each in tracks).values()
    ]


def _shared(track: Track) -> tuple[DistributionName, Mapping[str, Install], Sequence[Station]]:
    return track.distribution, track.installs, track.stations


def _likeness(track: Track) -> tuple[object, ...]:
    managers = tuple((id, each.managed_by) for id, each in track.installs.items())
    stations = (
        (each.step and each.step.wave, *each.versions.items(), *each.support.values())
        for each in track.stations
    )
    return track.distribution, managers, *stations


def _track(row: ClusterRow, steps: Sequence[Step], lifetimes: Lifetimes, is_check: bool) -> Track:
    installs, on = {each.id: each for each in row.installs}, row.distribution or "kubernetes"

    def by_windows(versions: Mapping[str, str]) -> dict[str, Support]:
        """For where the plan has no word of its own."""
        minor = minor_of(versions)
        return {
            id: lifetimes.window(installs[id], release, on).support_on(minor)
            for id, release in versions.items()
            if id in installs and not installs[id].comes_with_kubernetes
        }

    def stations() -> Iterator[Station]:
        yield (last := Station(None, row.current, by_windows(row.current)))
        if is_check and row.target != row.current:
            yield Station(None, row.target, by_windows(row.target))
        for step in steps:
            if step.clusters[:1] in ((), (row.name,)):
                yield (last := Station(step, step.state, step.support))
                continue
            # The step's state and support are another cluster's, which may run another Kubernetes.
            moves = step.moves if step.is_shared else ()
            moved = {e.component: e.to for e in moves if e.to and e.component in last.versions}
            versions = {**last.versions, **moved}
            judged = by_windows(versions)
            support = {**last.support, **{id: judged.get(id, "unknown") for id in moved}}
            yield (last := Station(step, versions, support))

    return Track([row.name] if row.name else [], on, installs, list(stations()))
