"""`helm template` for a stored chart, once for each digest, values and Kubernetes version."""

import json
import os
import re
import shutil
import tempfile
from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from compat.catalog import Catalog
from compat.graph import UNKNOWN
from compat.versions import Version
from migrations.documents.values import Json
from migrations.documents.yaml.parse import load
from planner.charts.store import StoredChart
from planner.programs import run_program

_SOURCE = re.compile(r"^---\r?\n# Source: [^/\n]+/(.+?)\r?\n", re.MULTILINE)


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


class RenderError(Exception):
    def __init__(self, place: str = "") -> None:
        """`place` is a template and its line, or empty. helm's words may quote a value."""
        super().__init__(place)
        self.place = place


class RenderSummary(Struct, frozen=True):
    """What may be kept of a render, since it has none of the user's values."""

    apis: tuple[str, ...]
    """Each is `APIVERSION KIND`."""


class Helm:
    def __init__(self, catalog: Catalog) -> None:
        self.catalog = catalog

    @property
    def is_installed(self) -> bool:
        return bool(shutil.which("helm"))

    def render(
        self, chart: StoredChart, release: ReleaseInput, kubernetes: Version
    ) -> Sequence[RenderedObject]:
        """With the CRDs and hooks, whatever its kubeVersion says. Raises RenderError."""
        with tempfile.TemporaryDirectory() as scratch:
            for name, data in chart.files().items():
                if name == "Chart.yaml":
                    data = json.dumps(load(data.decode())[0] | {"kubeVersion": ""}).encode()
                (path := Path(scratch, name)).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
            command = ["helm", "template", release.name, scratch, "--include-crds", "-f", "-"]
            command += ["--namespace", release.namespace or "default"]
            command += ["--kube-version", f"{kubernetes.line}.99"] * (kubernetes != UNKNOWN)
            values = json.dumps(release.values).encode()
            done = run_program(command, seconds=60, stdin=values, env={"KUBECONFIG": os.devnull})
        if done.failed:
            raise RenderError
        _, *pieces = _SOURCE.split(done.stdout.decode())
        return [
            RenderedObject(name, value)
            for name, body in zip(pieces[::2], pieces[1::2], strict=True)
            for value in load(body)
            if isinstance(value, dict) and value.get("kind")
        ]

    def summary(
        self, chart: StoredChart, release: ReleaseInput, kubernetes: Version
    ) -> RenderSummary:
        """Raises RenderError."""
        objects = (each.value for each in self.render(chart, release, kubernetes))
        return RenderSummary(tuple(sorted({f"{e.get('apiVersion')} {e['kind']}" for e in objects})))
