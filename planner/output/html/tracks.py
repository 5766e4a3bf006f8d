"""What each cluster runs after each of its steps. Clusters that fare alike share one track."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from compat.graph import DistributionName
from compat.grouping import grouped
from compat.packaged import TITLES as DISTRIBUTIONS
from compat.records import replace
from compat.versions import Version, maybe_version
from planner.model.one_cluster import ClusterParts
from planner.model.plan import ClusterRow, Install, Plan, Step, Support
from planner.output.html.lifetimes import Lifetimes
from planner.output.wording import TITLES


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

    def install(self, id: str) -> Install:
        """One that the cluster lacks today is bundled if it comes with a Kubernetes step."""
        if id in self.installs:
            return self.installs[id]
        step = next((each.step for each in self.stations if id in each.versions), None)
        is_bundled = step is None or step.moves_platform
        return Install(id, id.partition("@")[0], None, "rke" if is_bundled else None, ())

    def title(self, id: str) -> str:
        today = maybe_version(self.stations[0].versions.get(id, ""))
        if id == "kubernetes" and today and today.packaged:
            return DISTRIBUTIONS[today.packaged]
        return TITLES.get(id, id)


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
            managed_by=plan.cluster.managed_by,
            current=plan.current,
            target=plan.target,
            installs=plan.installs,
        )
        rows, steps = (only,), {"": list(plan.steps)}
    planned = (row for row in rows if row.current or not row.name)
    tracks = (_track(row, steps.get(row.name, ()), lifetimes, is_check) for row in planned)
    return [
        replace(alike[0], names=[name for each in alike for name in each.names])
        for alike in grouped((_likeness(each), each) for each in tracks).values()
    ]


def _likeness(track: Track) -> tuple[object, ...]:
    managers = tuple((id, each.managed_by) for id, each in track.installs.items())
    stations = (
        (each.step and each.step.wave, *each.versions.items(), *each.support.items())
        for each in track.stations
    )
    return track.distribution, managers, *stations


def _track(row: ClusterRow, steps: Sequence[Step], lifetimes: Lifetimes, is_check: bool) -> Track:
    installs, on = {each.id: each for each in row.installs}, row.distribution or "kubernetes"

    def by_windows(versions: Mapping[str, str]) -> dict[str, Support]:
        """For where the plan has no word of its own."""
        minor, rancher = minor_of(versions), maybe_version(versions.get("rancher", ""))
        return {
            id: lifetimes.window(installs[id], release, on).support_on(minor, rancher)
            for id, release in versions.items()
            if id in installs and not installs[id].comes_with_kubernetes
        }

    def as_planned(step: Step) -> Mapping[str, Support]:
        """Only RKE and Rancher support a Kubernetes release. Without them, none is in doubt."""
        is_offered = on == "rke1" or row.managed_by == "rancher" or "rancher" in step.state
        if is_offered or step.support.get("kubernetes") != "unknown":
            return step.support
        return {id: each for id, each in step.support.items() if id != "kubernetes"}

    def stations() -> Iterator[Station]:
        yield (last := Station(None, row.current, by_windows(row.current)))
        if is_check and row.target != row.current:
            yield Station(None, row.target, by_windows(row.target))
        for step in steps:
            if step.clusters[:1] in ((), (row.name,)):
                yield (last := Station(step, step.state, as_planned(step)))
                continue
            # The step's state and support are another cluster's, which may run another Kubernetes.
            moves = step.moves if step.is_shared else ()
            moved = {e.component: e.to for e in moves if e.to and e.component in last.versions}
            versions = {**last.versions, **moved}
            judged = by_windows(versions)
            support = {**last.support, **{id: judged.get(id, "unknown") for id in moved}}
            if "rancher" in moved:
                support |= {id: each for id, each in judged.items() if each == "unsupported"}
            if "rancher" in moved and "rke" not in versions:
                support["kubernetes"] = "supported" if lifetimes.is_offered(versions) else "unknown"
            yield (last := Station(step, versions, support))

    return Track([row.name] if row.name else [], on, installs, list(stations()))
