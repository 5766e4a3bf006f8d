"""Local charts, as the real `helm` renders them for each Kubernetes version."""

import json
import os
import posixpath
import re
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from msgspec import Struct

from compat.catalog import Catalog
from compat.graph import UNKNOWN
from compat.versions import Version
from migrations.chart_pin import ChartPin
from migrations.chart_values import merged_values
from migrations.documents.encoding import decoded
from migrations.documents.values import Json, KeyPath
from migrations.documents.yaml.parse import ParseError, load
from migrations.spots import Spot
from migrations.subjects import Address
from planner.charts.capabilities import capability_flags, with_true_answers
from planner.files.read import read_text
from planner.model.findings import Location, unassessed
from planner.model.plan import Unassessed
from planner.programs import run_program
from planner.repository.deployers.chart_dependencies import variants_of
from planner.repository.files import Files
from planner.repository.local_charts import LocalChart
from planner.repository.source_file import Source
from planner.repository.templates import salvaged

_SECONDS = 60
_SOURCE = re.compile(r"^---\r?\n# Source: [^/\n]+/(.+?)\r?\n", re.MULTILINE)
_PLACE = re.compile(r"[^\s/(]+/((?:charts/[^\s:]+/)?templates/[^\s:)]+)(?::(\d+))?")


class Rendered(Source):
    """Objects that point at the lines of the template that produced them."""

    def __init__(self, file: str, text: str, template: str) -> None:
        super().__init__(file, text)
        self.lock = "A Helm chart renders this object. Change the template or its values by hand."
        self._template = [line.strip().removeprefix("- ") for line in template.splitlines()]

    def line(self, address: Address, path: KeyPath = ()) -> int:
        written = self.text.split("\n")[super().line(address, path) - 1].strip().removeprefix("- ")
        starts = (written, written.partition(":")[0] + ":")
        numbered = list(enumerate(self._template, start=1))
        return next((n for start in starts for n, line in numbered if line.startswith(start)), 1)


class _HelmError(Exception):
    """It holds helm's own words, which may quote a value."""


class Renderer(Struct):
    root: Path
    catalog: Catalog
    charts: Sequence[LocalChart]
    uses: Sequence[ChartPin]
    files: Files
    location_at: Callable[[Spot], Location]
    gaps: dict[str, Unassessed] = {}
    refusals: dict[Version, list[LocalChart]] = {}
    """The charts whose kubeVersion rules a version out."""
    without_api: dict[Version, list[tuple[Location, str]]] = {}
    """The objects that come out with no apiVersion, each with its kind."""
    _fixed: dict[str, list[Source]] = {}
    """By directory, the output of charts that render alike on every version, or not at all."""

    def sources_at(self, kubernetes: Version) -> list[Source]:
        self.refusals[kubernetes] = []
        for_all = (self._sources_of(chart, kubernetes) for chart in self.charts)
        sources = [each for own in for_all for each in own]
        self.without_api[kubernetes] = [e for source in sources for e in _without_api(source)]
        return sources

    def _sources_of(self, chart: LocalChart, kubernetes: Version) -> list[Source]:
        known = self._fixed.get(chart.directory)
        return self._render(chart, kubernetes) if known is None else known

    @property
    def unread_values(self) -> list[Unassessed]:
        homes = {chart.directory for chart in self.charts}
        found = [
            unassessed(
                "unread-values",
                f"The chart in {pin.chart.directory} was rendered without the values in "
                f"{layer.unread}, which were not read.",
                "Render it with those values, and pipe the output into `upgrade-plan check -`.",
                self.location_at(layer.at),
            )
            for pin in self.uses
            if pin.chart.directory in homes and pin.is_asked_for
            for layer in pin.values
            if layer.unread
        ]
        return list(dict.fromkeys(found))

    def _render(self, chart: LocalChart, kubernetes: Version) -> list[Source]:
        if not shutil.which("helm"):
            return self._unrendered(chart, "helm is not installed", "Install helm.")
        try:
            with tempfile.TemporaryDirectory() as scratch:
                copy = Path(scratch, "chart")
                shutil.copytree(self.root / chart.directory, copy, ignore_dangling_symlinks=True)
                varies = self._prepare(copy, kubernetes)
                texts = [self._run(chart, copy, kubernetes, *each) for each in self._values(chart)]
            sources = list(self._by_template(chart, texts))
        except _HelmError as error:
            place = _PLACE.search(str(error))
            where = f" at {place[1]}{f':{place[2]}' if place[2] else ''}" if place else ""
            return self._unrendered(
                chart,
                f"helm failed{where}",
                "Run `helm template` to see why. If the chart needs values, render it with them "
                "and pipe the output into `upgrade-plan check -`.",
            )
        except (OSError, ParseError):
            return self._unrendered(chart, "helm failed", "Run `helm template` to see why.")
        if not varies:
            self._fixed[chart.directory] = sources
        return sources

    def _unrendered(self, chart: LocalChart, cause: str, remedy: str) -> list[Source]:
        reason = f"This chart was not rendered, because {cause}. Only its templates' text was read."
        self.gaps.setdefault(
            chart.file, unassessed("unrendered-chart", reason, remedy, Location(chart.file))
        )
        sources = [salvaged(file, text) for file, text in chart.templates.items()]
        self._fixed[chart.directory] = sources
        return sources

    def _prepare(self, copy: Path, kubernetes: Version) -> bool:
        """Make the copy renderable, and say whether the result can depend on the version."""
        varies = False
        for path in sorted(copy.rglob("*")):
            if path.is_dir() or path.suffix == ".tgz":
                varies = varies or path.is_file()
                continue
            data = path.read_bytes()
            varies = varies or b"Capabilities" in data or b"kubeVersion" in data
            if path.name in ("Chart.yaml", "requirements.yaml"):
                data = _without_missing_dependencies(path).encode()
            elif kubernetes != UNKNOWN:
                data = with_true_answers(data, self.catalog)
            path.chmod(0o600)
            path.write_bytes(data)
        return varies

    def _run(
        self, chart: LocalChart, copy: Path, kubernetes: Version, values: str, has_defaults: bool
    ) -> str:
        command = ["helm", "template", "release", str(copy)]
        if kubernetes != UNKNOWN:
            command += capability_flags(self.catalog, kubernetes)
        (file := copy.with_name("values.json")).write_text(values)
        command += ["--values", str(file)]
        if not has_defaults:
            (copy / "values.yaml").write_text("")
        done = run_program(command, seconds=_SECONDS, env={"KUBECONFIG": os.devnull})
        metadata = load(read_text(copy / "Chart.yaml"))[0] if done.failed else {}
        if "requires kubeVersion" in done.stderr and metadata.pop("kubeVersion", None):
            self.refusals[kubernetes] += [chart] * (kubernetes != UNKNOWN)
            (copy / "Chart.yaml").write_text(json.dumps(metadata))
            return self._run(chart, copy, kubernetes, values, has_defaults)
        if done.failed:
            raise _HelmError(done.stderr)
        return decoded(done.stdout)

    def _by_template(self, chart: LocalChart, texts: list[str]) -> Iterator[Source]:
        documents: dict[str, dict[str, None]] = {}
        for text in texts:
            _, *pieces = _SOURCE.split(text)
            for name, body in zip(pieces[::2], pieces[1::2], strict=True):
                file = posixpath.normpath(f"{chart.directory}/{name}")
                documents.setdefault(file, {})[body] = None
        for file, bodies in documents.items():
            # What is on disk and is not among them is a plain manifest, or was left out on purpose.
            if file in chart.templates or not (self.root / file).exists():
                yield Rendered(file, "\n---\n".join(bodies), chart.templates.get(file, ""))

    def _values(self, chart: LocalChart) -> list[tuple[str, bool]]:
        """Those of each release as JSON, and whether the chart's defaults come under them."""
        own = [pin for pin in self.uses if pin.chart.directory == chart.directory]
        ways = [(pin.values, pin.has_defaults) for pin in own]
        ways = ways or [(layers, True) for layers in variants_of(chart.directory, self.files)]
        # With no defaults comes last, since that empties values.yaml in the copy.
        texts = {(json.dumps(merged_values(layers)), defaults): None for layers, defaults in ways}
        return sorted(texts, key=lambda each: not each[1])


def _without_api(source: Source) -> Iterator[tuple[Location, str]]:
    for index, value in enumerate([] if source.is_partial else source.values):
        kind = value.get("kind") if isinstance(value, dict) else None
        if isinstance(kind, str) and not value.get("apiVersion"):
            line = source.line(Address(source.file, index), ("apiVersion",))
            yield Location(source.file, line, key=kind), kind


def _without_missing_dependencies(path: Path) -> str:
    """helm would have to download them. Each is reported or planned as an add-on elsewhere."""
    text = read_text(path)
    metadata = next(iter(load(text)), None)
    if not isinstance(metadata, dict) or not isinstance(metadata.get("dependencies"), list):
        return text
    present = [each.name for each in path.parent.glob("charts/*")]

    def is_present(dependency: Json) -> bool:
        name = str(dependency.get("name")) if isinstance(dependency, dict) else ""
        return any(re.fullmatch(rf"{re.escape(name)}(-v?\d.*\.tgz)?", each) for each in present)

    kept = list(filter(is_present, metadata["dependencies"]))
    return (
        text if kept == metadata["dependencies"] else json.dumps(metadata | {"dependencies": kept})
    )
