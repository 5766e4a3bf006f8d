"""The dependencies of an umbrella chart, which get their values through that chart."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from compat.chart_values import charts_with_changes
from compat.constraints import satisfies
from compat.grouping import grouped
from compat.records import replace
from compat.versions import maybe_version
from migrations.addresses import public_address
from migrations.chart_pin import Caveat, ChartPin, ChartSource
from migrations.chart_values import ValuesLayer
from migrations.documents.yaml.parse import ParseError, load
from migrations.spots import Spot
from migrations.subjects import DocumentKind, Field, Subject, field_of
from migrations.value_reads import ValueRead, reads_in
from planner.files.read import text_or_nothing
from planner.repository.deployers.deployer import Deployer, Objects
from planner.repository.files import Files, home_of, is_below, upwards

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
        home = posixpath.normpath(f"{chart}/{folder}")
        yield from (_layers(name, files) for name in files.names_in(home))
        for name in sorted(each for each in files.sources if is_below(each, home)):
            inner, last = posixpath.split(name)
            is_values = last in ("values.yaml", "values.yml") or _VARIANT.fullmatch(last)
            if inner != home and is_values and _chart_around(name, files) == chart:
                yield _layers(name, files)


def _chart_around(file: str, files: Files) -> str | None:
    return next(filter(files.chart_at, upwards(posixpath.dirname(file))), None)


def _layers(name: str, files: Files) -> list[ValuesLayer]:
    return [ValuesLayer(Spot.of(each), each.value) for each in files.documents(name)]


def _dependency_pin(entry: Field, umbrella: ChartPin, home: str, objects: Objects) -> ChartPin:
    files, name, repository = objects.files, entry["name"].text, entry["repository"].text
    defaults = posixpath.normpath(f"{home}/values.yaml")
    layers = [*(_layers(defaults, files) if umbrella.has_defaults else []), *umbrella.values]
    if defaults not in files.sources and files.exists(defaults):
        layers.insert(0, objects.unread(entry, f"the file {defaults}"))
    key = entry["alias"].text or name
    own = [each.below(key) for each in layers]
    shared = [each.below("global") for each in layers if not each.unread]
    own += [replace(e, under=("global", *e.under)) for e in shared if e and e.value is not None]
    directory = _directory(entry, home, files)
    version = objects.written(entry["version"])
    obstacles = () if directory else tuple(_lock_or_vendored_copy(entry, home, files))
    if obstacles and (held := _held_version(entry, home, files)):
        version = replace(version, text=held)
    # Only known renames are patched, and a local chart may pass values on to such a chart.
    is_patched = name in charts_with_changes()
    reads = [*umbrella.read_above, *_reads(home, layers, files)] if is_patched or directory else []
    imported = (each["child"].text for each in entry["import-values"].items())
    reads += [ValueRead(entry.subject.address.file, (key, *e.split("."))) for e in imported if e]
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
        read_above=list(filter(None, (each.below(key) for each in dict.fromkeys(reads)))),
        possible_values=list(_possible_values(key, umbrella, home, files)) if is_patched else (),
    )


def _reads(home: str, layers: Sequence[ValuesLayer], files: Files) -> Iterator[ValueRead]:
    """The templates of a library chart get the umbrella chart's values too."""
    root, charts = files.checkout.root, [home]
    for own in files.documents(posixpath.normpath(f"{home}/Chart.yaml")):
        for inner in filter(
            None, (_directory(e, home, files) for e in own["dependencies"].items())
        ):
            about = files.documents(f"{inner}/Chart.yaml")
            charts += [inner for each in about if each["type"].text == "library"]
    for chart in charts:
        texts = _texts(root, chart, "templates/**/*")
        if any(".Files" in each for each in texts.values()):  # any file may then go through `tpl`
            texts = _texts(root, chart, "**/*")
        yield from (each for name, text in texts.items() for each in reads_in(name, text))
    for layer in layers:
        # In the values of a subchart, `.Values` is the subchart's, and those are looked at there.
        yield from (e for e in reads_in(layer.at.address.file, layer.value) if e.path)


def _texts(root: Path, chart: str, pattern: str) -> dict[str, str]:
    names = (each.relative_to(root / chart) for each in sorted((root / chart).glob(pattern)))
    own = (
        e for e in names if e.parts[0] not in ("charts", ".git") and (root / chart / e).is_file()
    )
    return {
        posixpath.normpath(f"{chart}/{e.as_posix()}"): text_or_nothing(root / chart / e)
        for e in own
    }


def _possible_values(
    key: str, umbrella: ChartPin, home: str, files: Files
) -> Iterator[ValuesLayer]:
    """A chart that is installed by hand can get a file from anywhere."""
    for name, source in files.sources.items():
        if f"{key}:" not in source.text or (umbrella.deployer and not is_below(name, home)):
            continue
        roots = [e for e in source.roots if e[key].entries() and not e["kind"].exists]
        if roots and _chart_around(name, files) in (home, None):
            yield from (ValuesLayer(Spot.of(each[key]), each[key].value) for each in roots)


def _held_version(entry: Field, home: str, files: Files) -> str | None:
    """The version within the entry's range that a packaged copy has, or else the lock file."""
    name, stem = entry["name"].text, posixpath.splitext(entry.subject.address.file)[0]
    charts, lock = posixpath.normpath(f"{home}/charts"), f"{stem}.lock"
    packed = (
        re.fullmatch(rf"{re.escape(name)}-(v?\d.*)\.tgz", e) for e in files.entries_of(charts)
    )
    texts = [each[1] for each in packed if each and _is_committed(f"{charts}/{each[0]}", files)]
    with suppress(ParseError, ValueError):
        for document in load(text_or_nothing(files.checkout.root / lock)):
            locked = (
                field_of(document)["dependencies"].items() if _is_committed(lock, files) else []
            )
            own = [each for each in locked if each["name"].text == name]
            # Under two aliases, a chart is locked twice, in the order of the dependencies.
            own.sort(key=lambda each: each.path != entry.path)
            texts = [*(texts if len(own) < 2 else ()), *(each["version"].text for each in own)]
    written = entry["version"].text
    if (exact := maybe_version(written)) and not exact.is_line:
        return None
    with suppress(ValueError):
        return next((e for e in texts if (at := maybe_version(e)) and satisfies(at, written)), None)
    return None


def _is_committed(name: str, files: Files) -> bool:
    """In the copy of a branch's base, what git ignores is a link to the working tree."""
    return files.is_deployed(name) and not (files.checkout.root / name).is_symlink()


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
