"""The objects that a stored chart renders, for one release and one Kubernetes version."""

import base64
import json
import shutil
import tempfile
import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

from msgspec import Struct

from compat.catalog import Catalog
from compat.closed_registries import closed_registries
from compat.versions import Version
from migrations.documents.values import Json
from migrations.documents.yaml.parse import ParseError
from migrations.documents.yaml.skim import skim
from planner.charts.capabilities import capability_flags
from planner.charts.chart_version import ChartUnavailableError
from planner.charts.contents import ChartContents
from planner.charts.copies import SCHEMA, ChartCopy, as_yaml, write_copy
from planner.charts.helm_program import (
    CORES,
    HelmOutput,
    helm_version,
    release_arguments,
    run_template,
)
from planner.charts.masking import masked
from planner.charts.objects.crds import ChartCrd, crds_in
from planner.charts.objects.images import ClosedImage, closed_images, images_in
from planner.charts.objects.manifest import Manifest, manifest_of
from planner.charts.private_cache import PrivateCache
from planner.charts.store import StoredChart

if TYPE_CHECKING:
    from planner.charts.schema import SchemaFault

T = TypeVar("T")
R = TypeVar("R")


class ReleaseInput(Struct, frozen=True, eq=False):
    """What helm is given besides the chart."""

    name: str
    namespace: str | None
    values: Json
    """The user's, merged."""


class RenderedObject(Struct, frozen=True, eq=False):
    template: str
    """Its path in the chart."""
    value: Json
    """A mapping with a kind. It may hold secrets."""

    @property
    def is_from_crds_directory(self) -> bool:
        return "crds" in self.template.split("/") and "templates" not in self.template.split("/")

    @property
    def is_test(self) -> bool:
        """Only `helm test` creates it."""
        metadata = self.value.get("metadata")
        notes = metadata.get("annotations") if isinstance(metadata, dict) else None
        hooks = str(notes.get("helm.sh/hook", "") if isinstance(notes, dict) else "").split(",")
        return all(hook.strip().startswith("test") for hook in hooks)


class RenderError(Exception):
    def __init__(self, place: str = "") -> None:
        """`place` is a template and its line, or empty. helm's words may quote a value."""
        super().__init__(place)
        self.place = place


class RenderLimitError(RenderError):
    """The render was stopped, or never started. That says nothing about the values."""


class RenderSummary(Struct, frozen=True):
    """What may be kept of a render, since it has none of the user's values."""

    apis: tuple[str, ...]
    """Each is `APIVERSION KIND`."""
    crds: tuple[ChartCrd, ...]
    closed: tuple[ClosedImage, ...]


def in_parallel(work: Callable[[T], R], tasks: Iterable[T]) -> list[R]:
    """For work that waits for helm. No thread is left, since `spread` would not fork then."""
    from concurrent.futures import ThreadPoolExecutor

    with ThreadPoolExecutor(CORES + 1) as pool:
        return list(pool.map(work, tasks))


class Helm:
    """Any thread may use it."""

    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog
        self.cache = PrivateCache()
        self.renders = 0
        self._lock = threading.Lock()
        self._copies: dict[str, ChartCopy] = {}

    @property
    def is_installed(self) -> bool:
        return bool(shutil.which("helm"))

    def render(
        self, chart: StoredChart, release: ReleaseInput, kubernetes: Version
    ) -> Sequence[RenderedObject]:
        """With the CRDs and hooks, whatever its kubeVersion says. Raises RenderError."""
        if any(each.kind != "unchecked" for each in self.schema_faults(chart, release)):
            raise RenderError(SCHEMA)
        return _objects(self.output(chart, release, kubernetes))

    def stable(
        self, chart: StoredChart, release: ReleaseInput, kubernetes: Version
    ) -> Sequence[RenderedObject]:
        """Like `render`, with `masking.RANDOM` for what differs between two identical renders."""
        first = self.render(chart, release, kubernetes)
        again = _objects(self.output(chart, release, kubernetes, has_crds=False))
        twins = iter(each for each in again if not each.is_from_crds_directory)
        return [
            each
            if each.is_from_crds_directory
            else RenderedObject(each.template, masked(each.value, next(twins, each).value))
            for each in first
        ]

    def manifest(self, chart: StoredChart, release: ReleaseInput, kubernetes: Version) -> Manifest:
        """All but the tests, whatever the schema says. Raises RenderError."""
        objects = (e for e in _objects(self.output(chart, release, kubernetes)) if not e.is_test)
        return manifest_of(((each.template, each.value) for each in objects), release.namespace)

    def summary(
        self, chart: StoredChart, release: ReleaseInput, kubernetes: Version
    ) -> RenderSummary:
        """The schema is not asked, since it changes no API. Raises RenderError."""
        inputs = ["summary", chart.digest, self.inputs(release, kubernetes), *closed_registries()]
        if known := self.cache.get(inputs, RenderSummary):
            return known
        objects = [e for e in _objects(self.output(chart, release, kubernetes)) if not e.is_test]
        apis = {f"{each.value.get('apiVersion')} {each.value['kind']}" for each in objects}
        manifest = manifest_of(((each.template, each.value) for each in objects), release.namespace)
        closed = closed_images(images_in(manifest), release.values)
        summary = RenderSummary(tuple(sorted(apis)), tuple(crds_in(manifest).values()), closed)
        self.cache.put(inputs, summary)
        return summary

    def inputs(self, release: ReleaseInput, kubernetes: Version) -> object:
        """All that a render depends on, besides the chart."""
        return [self._version, release, capability_flags(self.catalog, kubernetes)]

    def output(
        self, chart: StoredChart, release: ReleaseInput, kubernetes: Version, has_crds: bool = True
    ) -> HelmOutput:
        """Of the templates, whatever the schema says. Raises RenderLimitError."""
        copy = self._copy(chart)
        flags = capability_flags(self.catalog, kubernetes, copy.custom_apis)
        return self._template(copy, copy.whole, release, flags + ["--include-crds"] * has_crds)

    def schema_faults(self, chart: StoredChart, release: ReleaseInput) -> list["SchemaFault"]:
        """Also of the subcharts that are turned on. Raises RenderLimitError."""
        if not (copy := self._copy(chart)).has_schema:
            return []
        from planner.charts.schema import ValuesSchemas

        schemas, found = ValuesSchemas(ChartContents(chart.files())), []
        # helm works out what each chart gets: defaults, nulls, globals, imports and conditions.
        for each in objects_in(self._template(copy, copy.values_only, release, []).documents):
            values = json.loads(base64.b64decode(each.value["json"]))
            under = tuple(each.template.split("/")[1:-2:2])
            found += schemas.faults(each.value["home"], values, under)
        return found

    def _template(
        self, copy: ChartCopy, directory: Path, release: ReleaseInput, flags: list[str]
    ) -> HelmOutput:
        name, namespace = release_arguments(release.name, release.namespace)
        arguments = [name, str(directory), namespace, *flags]
        output = run_template(
            arguments, as_yaml(release.values or {}), copy.templates, self._scratch
        )
        with self._lock:
            self.renders += 1
        if output is None:
            raise RenderLimitError
        return output

    def _copy(self, chart: StoredChart) -> ChartCopy:
        with self._lock:
            if chart.digest not in self._copies:
                try:
                    directory = Path(tempfile.mkdtemp(dir=self._scratch))
                    copy = write_copy(ChartContents(chart.files()), directory, self.catalog)
                except (OSError, ChartUnavailableError):
                    raise RenderLimitError from None
                self._copies[chart.digest] = copy
            return self._copies[chart.digest]

    @cached_property
    def _scratch(self) -> Path:
        directory = tempfile.mkdtemp(prefix="upgrade-plan-")
        weakref.finalize(self, shutil.rmtree, directory, ignore_errors=True)
        return Path(directory)

    @cached_property
    def _version(self) -> str:
        with self._lock:
            return helm_version(self._scratch)


def objects_in(documents: Iterable[tuple[str, str]]) -> Iterator[RenderedObject]:
    """Raises RenderError."""
    for template, text in documents:
        try:
            values = [each.value for each in skim(text)]
        except ParseError:
            raise RenderError from None
        for value in values:
            items = value.get("items") if isinstance(value, dict) else None
            is_list = isinstance(items, list) and str(value.get("kind")).endswith("List")
            for each in value["items"] if is_list else [value]:
                if isinstance(each, dict) and each.get("kind"):
                    yield RenderedObject(template, each)


def _objects(output: HelmOutput) -> list[RenderedObject]:
    if output.error is not None:
        raise RenderError(output.place)
    return list(objects_in(output.documents))
