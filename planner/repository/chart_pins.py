"""Every release of a chart that the files ask for."""

from collections.abc import Collection, Iterator, Sequence

from msgspec import Struct

from compat.records import replace
from migrations.chart_pin import Caveat, ChartPin, Written
from migrations.spots import Spot
from migrations.subjects import Subject
from planner.repository.built import BuiltObjects
from planner.repository.deployers import DEPLOYERS
from planner.repository.deployers.chart_dependencies import ChartDependencies, dependency_pins
from planner.repository.deployers.helm_controller import provisioned_pins
from planner.repository.deployers.pins import fan_out_warning, suspended_warning
from planner.repository.embedded_yaml import is_ranchers
from planner.repository.kustomize.builds import Builds
from planner.repository.planned_cluster import PlannedCluster


class Pins(Struct, frozen=True):
    charts: Sequence[ChartPin]
    git: Sequence[tuple[str, Written]]
    """The address of each Git repository that files are taken from, and its tag."""


def read_pins(builds: Builds, asked_for: Collection[str], planned: PlannedCluster) -> Pins:
    objects = BuiltObjects(builds, asked_for)
    charts: list[ChartPin] = []
    git: list[tuple[str, Written]] = []
    for deployer in DEPLOYERS:
        for subject in (each for kind in deployer.kinds for each in objects.of_kind(kind)):
            if planned.is_for_another(subject, builds.sources[subject.address.file]):
                continue
            build = objects.build_of(subject)
            for pin in deployer.chart_pins(subject, objects):
                consumers = pin.consumers or ([build.top.title] if build else [])
                held = replace(pin, consumers=consumers, deployer=deployer.name, holder=subject)
                charts.append(_as_synced(held, subject, objects))
            if objects.is_asked_for(subject):
                git += deployer.git_pins(subject, objects)
    for cluster in filter(is_ranchers, objects.of_kind("Cluster") if planned.cluster else ()):
        is_own = planned.is_own(cluster)
        charts += [replace(e, is_asked_for=is_own) for e in provisioned_pins(cluster, objects)]
    umbrellas = [each for kind in ChartDependencies.kinds for each in objects.of_kind(kind)]
    dependencies = dependency_pins(umbrellas, charts, objects)
    charts += [_as_synced(pin, umbrella, objects) for umbrella, pin in dependencies]
    return Pins(charts, git)


def _as_synced(pin: ChartPin, subject: Subject, objects: BuiltObjects) -> ChartPin:
    """With the warnings about the controllers that sync its object."""
    warnings = [*pin.warnings, *_sync_warnings(subject.address.file, objects.builds)]
    warnings += pin.version.warnings if pin.version else ()
    return replace(pin, warnings=warnings, is_asked_for=objects.is_asked_for(subject))


def _sync_warnings(file: str, builds: Builds) -> Iterator[Caveat]:
    for sync in builds.syncs_of(file):
        if sync.suspended:
            label = sync.suspended.subject.label or sync.title
            yield suspended_warning(Spot.of(sync.suspended), label)
        if sync.revision:
            yield Caveat(
                Spot.of(sync.revision),
                f"{sync.title} is pinned to a tag or a commit of this repository, so the cluster "
                "does not get the new version yet.",
                "Point it at a revision with this step's commit before you mark the step done.",
                "suspension",
            )
        if sync.fans_out:
            yield fan_out_warning(Spot.of(sync.fans_out), sync.title)
