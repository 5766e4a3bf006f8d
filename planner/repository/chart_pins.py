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
from planner.repository.deployers.pins import fan_out_warning, suspended_warning
from planner.repository.kustomize.builds import Builds


class Pins(Struct, frozen=True):
    charts: Sequence[ChartPin]
    git: Sequence[tuple[str, Written]]
    """The address of each Git repository that files are taken from, and its tag."""


def read_pins(builds: Builds, asked_for: Collection[str]) -> Pins:
    objects = BuiltObjects(builds, asked_for)
    charts: list[ChartPin] = []
    git: list[tuple[str, Written]] = []
    for deployer in DEPLOYERS:
        for subject in (each for kind in deployer.kinds for each in objects.of_kind(kind)):
            pins = deployer.chart_pins(subject, objects)
            charts += [_in_its_build(pin, deployer.name, subject, objects) for pin in pins]
            if objects.is_asked_for(subject):
                git += deployer.git_pins(subject, objects)
    umbrellas = [each for kind in ChartDependencies.kinds for each in objects.of_kind(kind)]
    for umbrella, pin in list(dependency_pins(umbrellas, charts, objects)):
        warnings = [*pin.warnings, *_sync_warnings(umbrella.address.file, builds)]
        charts.append(replace(pin, warnings=warnings, is_asked_for=objects.is_asked_for(umbrella)))
    return Pins(charts, git)


def _in_its_build(
    pin: ChartPin, deployer: str, subject: Subject, objects: BuiltObjects
) -> ChartPin:
    """With what the overlays and the controllers around its object mean for it."""
    build = objects.build_of(subject)
    return replace(
        pin,
        warnings=[*pin.warnings, *_sync_warnings(subject.address.file, objects.builds)],
        consumers=pin.consumers or ([build.top.title] if build else []),
        is_asked_for=objects.is_asked_for(subject),
        deployer=deployer,
        holder=subject,
    )


def _sync_warnings(file: str, builds: Builds) -> Iterator[Caveat]:
    for sync in builds.syncs_of(file):
        if sync.suspended:
            label = sync.suspended.subject.label or sync.title
            yield suspended_warning(Spot.of(sync.suspended), label)
        if sync.revision:
            yield Caveat(
                Spot.of(sync.revision),
                f"{sync.title} reads this repository at a fixed revision, so the cluster does not "
                "get the new version yet.",
                "Move it to a revision with this step's commit before you mark the step done.",
                "suspension",
            )
        if sync.fans_out:
            yield fan_out_warning(Spot.of(sync.fans_out), sync.title)
