"""The dependencies of an umbrella chart, which get their values through that chart."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from graphlib import CycleError, TopologicalSorter

from compat.grouping import grouped
from compat.records import replace
from migrations.addresses import public_address
from migrations.chart_pin import Caveat, ChartPin, ChartSource
from migrations.chart_values import ValuesLayer
from migrations.spots import Spot
from migrations.subjects import DocumentKind, Field, Subject
from planner.repository.deployers.deployer import Deployer, Objects
from planner.repository.files import Files, home_of

_CHART_FILE = DocumentKind("chart file")
_VARIANT = re.compile(r"(?:values[-._].*|.*[-._]values)\.ya?ml")
_VARIANT_FOLDERS = {"values", "env", "envs", "environments"}


class ChartDependencies(Deployer):
    """Its pins come from `dependency_pins`, since they need those of all the other deployers."""

    name, title = "helm", "Helm"
    kinds = (_CHART_FILE,)
    file_names = re.compile(r"(?:^|/)(?:Chart|requirements)\.ya?ml$")
    file_kind = _CHART_FILE


def dependency_pins(
    charts: list[Subject], pins: Sequence[ChartPin], objects: Objects
) -> Iterator[tuple[Subject, ChartPin]]:
    """Each with its Chart.yaml. `pins` are the releases that may install one of the charts."""
    releases = grouped((pin.chart.directory, pin) for pin in pins)
    for subject in _outermost_first(charts, objects.files):
        home = home_of(subject)
        alone = ChartPin(Spot.of(subject.root), ChartSource("", "", home), None, "", None)
        by_hand = (replace(alone, values=each) for each in variants_of(home, objects.files))
        entries = subject["dependencies"].items()
        for umbrella in list(releases.get(home) or by_hand) if entries else ():
            for pin in (_dependency_pin(entry, umbrella, home, objects) for entry in entries):
                releases.setdefault(pin.chart.directory, []).append(pin)
                yield subject, pin


def _outermost_first(charts: list[Subject], files: Files) -> list[Subject]:
    """An umbrella chart can be a dependency itself, and then gets values from above."""
    entries = (entry for each in charts for entry in each["dependencies"].items())
    users = grouped((_directory(e, home_of(e.subject), files), e.subject) for e in entries)
    try:
        return [*TopologicalSorter({e: users.get(home_of(e), ()) for e in charts}).static_order()]
    except CycleError:
        return charts


def _directory(entry: Field, home: str, files: Files) -> str | None:
    path = entry["repository"].text.removeprefix("file://") or f"charts/{entry['name'].text}"
    return None if "://" in path else files.chart_at(files.resolve(home, path))


def variants_of(chart: str, files: Files) -> Iterator[list[ValuesLayer]]:
    """With no deployer in sight, a chart's other values files are for `helm upgrade --values`."""
    yield []
    for name in files.names_in(chart):
        if _VARIANT.fullmatch(posixpath.basename(name)):
            yield _layers(name, files)
    for folder in sorted(_VARIANT_FOLDERS.intersection(files.entries_of(chart))):
        yield from (_layers(name, files) for name in files.names_in(f"{chart}/{folder}"))


def _layers(name: str, files: Files) -> list[ValuesLayer]:
    return [ValuesLayer(Spot.of(each), each.value) for each in files.documents(name)]


def _dependency_pin(entry: Field, umbrella: ChartPin, home: str, objects: Objects) -> ChartPin:
    files, name, repository = objects.files, entry["name"].text, entry["repository"].text
    defaults = posixpath.normpath(f"{home}/values.yaml")
    layers = [*(_layers(defaults, files) if umbrella.has_defaults else []), *umbrella.values]
    if defaults not in files.sources and files.exists(defaults):
        layers.insert(0, objects.unread(entry, f"the file {defaults}"))
    own = [each.below(entry["alias"].text or name) for each in layers]
    shared = [each.below("global") for each in layers if not each.unread]
    own += [replace(e, under=("global", *e.under)) for e in shared if e and e.value is not None]
    directory = _directory(entry, home, files)
    version = objects.written(entry["version"])
    obstacles = () if directory else tuple(_lock_or_vendored_copy(entry, home, files))
    return replace(
        umbrella,
        declared=Spot.of(entry),
        chart=ChartSource(name, public_address(repository), directory),
        version=None if directory else replace(version, obstacles=obstacles),
        release=entry.subject["name"].text or name,
        helm_name=umbrella.real_release,
        namespace=None,
        values=list(filter(None, own)),
        has_defaults=True,
        is_subchart=True,
    )


def _lock_or_vendored_copy(entry: Field, home: str, files: Files) -> Iterator[Caveat]:
    """Helm takes what is in charts/ by its name alone, and Flux takes the lock file's versions."""
    name, stem = entry["name"].text, posixpath.splitext(entry.subject.address.file)[0]
    packed = re.compile(rf"{re.escape(name)}(-v?\d.*\.tgz)?")
    charts = posixpath.normpath(f"{home}/charts")
    held = [f"{charts}/{each}" for each in files.entries_of(charts) if packed.fullmatch(each)]
    for file in [each for each in (f"{stem}.lock", *held) if files.is_deployed(each)][:1]:
        yield Caveat(
            Spot.of(entry["version"]),
            f"{file} holds the old version, which is used even if this line changes.",
            "Change the version by hand, run `helm dependency update`, and commit the result.",
        )
