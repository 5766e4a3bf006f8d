"""One version of a chart, rendered over and over with other values."""

import hashlib
import re
import threading
import time
from collections.abc import Iterable
from functools import cached_property

import msgspec

from compat.versions import Version
from migrations.chart_values import with_value
from migrations.documents.values import Json, KeyPath
from planner.charts.contents import ChartContents
from planner.charts.copies import steadied
from planner.charts.helm_program import HelmOutput
from planner.charts.render import (
    Helm,
    ReleaseInput,
    RenderLimitError,
    in_parallel,
)
from planner.charts.schema import SchemaFault
from planner.charts.store import StoredChart
from planner.charts.values.paths import leaves
from planner.on_progress import OnProgress

MOST_RENDERS = 500
_MOST_SECONDS = 15 * 60


class Bench:
    def __init__(
        self,
        helm: Helm,
        chart: StoredChart,
        release: ReleaseInput,
        kubernetes: Version,
        on_progress: OnProgress,
    ) -> None:
        self._helm, self.chart, self._release, self._kubernetes = helm, chart, release, kubernetes
        self._on_progress = on_progress
        self.contents = ChartContents(chart.files())
        self._outputs: dict[bytes, HelmOutput] = {}
        self._documents: dict[tuple[str, str], tuple[str, str]] = {}
        """Most are the same in each render, and are kept once."""
        self._thread = threading.current_thread()
        self._deadline = time.monotonic() + _MOST_SECONDS

    def run(self, values: Json, attempt: int = 0) -> HelmOutput:
        """Raises RenderLimitError."""
        if threading.current_thread() is self._thread:
            self._say()
        key = hashlib.sha256(msgspec.json.encode([values, attempt], order="sorted")).digest()
        if key not in self._outputs:
            if len(self._outputs) >= MOST_RENDERS or time.monotonic() > self._deadline:
                raise RenderLimitError
            release = ReleaseInput(self._release.name, self._release.namespace, _steadied(values))
            output = self._helm.output(self.chart, release, self._kubernetes, has_crds=False)
            documents = [self._documents.setdefault(each, each) for each in output.documents]
            self._outputs[key] = HelmOutput(documents, output.error, output.place)
        return self._outputs[key]

    def run_all(self, each: Iterable[Json]) -> list[HelmOutput]:
        if threading.current_thread() is self._thread:
            self._say()
        return in_parallel(self.run, each)

    def renders(self, values: Json) -> bool:
        return self.run(values).error is None

    def schema_faults(self, values: Json) -> list[SchemaFault]:
        release = ReleaseInput(self._release.name, self._release.namespace, values)
        return self._helm.schema_faults(self.chart, release)

    def _say(self) -> None:
        self._on_progress(f"Trying your values on {self.chart.name} {self.chart.about.version}")

    @cached_property
    def text(self) -> str:
        return "\n".join(self.contents.templates.values())

    @cached_property
    def words(self) -> frozenset[str]:
        """Those that a template may use as a key."""
        return frozenset(re.findall(r'(?<=[."])[\w-]+', self.text))

    @cached_property
    def compared_with(self) -> dict[str, list[str]]:
        """For a key, the strings that stand in a comparison with it."""
        found: dict[str, dict[str, None]] = {}
        for line in self.text.splitlines():
            if re.search(r"[ (](eq|ne|has) ", line := line[:500]):
                strings = dict.fromkeys(re.findall(r'"([\w.-]+)"', line))
                for key in re.findall(r"[.$](\w+)(?![\w.])", line):
                    found.setdefault(key, {}).update(strings)
        return {key: list(strings) for key, strings in found.items()}

    @cached_property
    def scopes(self) -> list[tuple[KeyPath, str | None]]:
        return list(self.contents.scopes())

    def knows(self, path: KeyPath) -> bool:
        """Whether its text suggests that it has such a value."""
        return path in self.keys or (path[:1] in self.keys and path[-1] in self.words)

    @cached_property
    def keys(self) -> set[KeyPath]:
        """The paths that its defaults or templates spell out, and the mappings above them."""
        paths = leaves(self.defaults)
        for under, home in self.scopes:
            for name, text in self.contents.templates.items():
                if name.startswith(f"{home}templates/"):
                    found = re.findall(r"\.Values\.([\w.]*\w)", text)
                    paths += [(*under, *each.split(".")) for each in set(found)]
        return {path[:n] for path in paths for n in range(1, len(path) + 1)}

    @cached_property
    def defaults(self) -> Json:
        """Roughly, as a source of hints."""
        merged: Json = {}
        for under, home in reversed(self.scopes):
            if home is not None:
                is_library = self.contents.metadata.get(home, {}).get("type") == "library"
                own = self.contents.mapping(f"{home}values.yaml")
                merged = with_value(merged, under[:-1] if is_library else under, own)
        return merged


def _steadied(value: Json) -> Json:
    """A value can be a template too."""
    if isinstance(value, dict):
        return {key: _steadied(item) for key, item in value.items()}
    if isinstance(value, list):
        return list(map(_steadied, value))
    return steadied(value.encode()).decode() if isinstance(value, str) else value
