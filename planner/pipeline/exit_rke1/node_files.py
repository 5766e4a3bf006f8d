"""Write a blueprint out as the new cluster's files."""

import hashlib
import secrets
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple

from msgspec import Struct

from compat.grouping import grouped
from compat.versions import Version
from migrations.documents.editor import written
from migrations.documents.values import Json
from migrations.rke1_to_rke2.blueprint import CONFIG_HOME, MANIFEST_HOME, Blueprint, NewNode
from migrations.rke1_to_rke2.free_text import free_text_in
from migrations.rke1_to_rke2.placeholders import FIRST_SERVER
from migrations.rke1_to_rke2.provisioned import (
    CLUSTER_FILE,
    SECRETS_FILE,
    Provisioned,
    file_text,
    files_in_secret,
)
from migrations.wording import unused
from planner.files.paths import file_safe
from planner.files.stored_plans import DIGESTS
from planner.files.transaction import Private
from planner.model.plan import NewCluster, NewFile, Placeholder
from planner.request.settings import FILE_NAME


class _File(NamedTuple):
    path: str
    nodes: str
    destination: str
    text: str


class NewFiles(Struct, frozen=True, dict=True):
    blueprint: Blueprint
    addons: Mapping[str, Sequence[Json]]
    with_secrets: bool
    rancher: Version | None

    def contents(self) -> dict[str, bytes]:
        """By their paths in the plan directory."""
        return self._for_the_cluster() | {FILE_NAME: self._settings().encode()}

    def _settings(self) -> str:
        """No node's file names a release. This does, and `done` keeps it true after an upgrade."""
        new = self.blueprint  # Rancher's object names the release itself
        running = {"kubernetes": not new.rancher_cluster and new.release, "rancher": self.rancher}
        lines = (f'from.{name} = "{at}"\n' for name, at in running.items() if at)
        return "# The settings of upgrade-plan for the new cluster.\n" + "".join(lines)

    def _for_the_cluster(self) -> dict[str, bytes]:
        if not self.with_secrets:
            return {file.path: file.text.encode() for file in self._plain}
        token, placeholders = secrets.token_hex(32), self.blueprint.placeholders
        filled = self._render(lambda value: placeholders.filled(value, token))
        files: dict[str, bytes] = {file.path: Private(file.text.encode()) for file in filled}
        hidden = sorted({DIGESTS, *(path.partition("/")[0] for path in files)})
        return files | {".gitignore": "".join(f"/{name}\n" for name in hidden).encode()}

    @cached_property
    def summary(self) -> NewCluster:
        files = (
            NewFile(path, nodes, destination, hashlib.sha256(text.encode()).hexdigest()[:16])
            for path, nodes, destination, text in self._plain
        )
        texts = "".join(file.text for file in self._plain)
        origins = {name: s.origin for name, s in self.blueprint.placeholders.secrets.items()}
        origins = {} if self.with_secrets else origins
        origins[FIRST_SERVER] = "the first server, or a load balancer in front of all servers"
        placeholders = (Placeholder(name, at) for name, at in origins.items() if name in texts)
        return NewCluster(tuple(files), tuple(placeholders))

    def free_text(self) -> dict[str, list[str]]:
        """The kinds of text in which a secret could have been missed, by the files' paths."""
        new = self.blueprint
        files: Mapping[str, Sequence[Json]] = {
            **{path: [node.config] for path, node in self._nodes.items()},
            **{f"files/{name}": [value] for name, value in new.files.items()},
            **{f"manifests/{chart}-config.yaml": [values] for chart, values in new.charts.items()},
            **{f"manifests/{name}": documents for name, documents in self.addons.items()},
        }
        if new.rancher_cluster:
            secret = {f"files/{name}" for name in files_in_secret(new)}
            files = grouped(
                (SECRETS_FILE if path in secret else CLUSTER_FILE, document)
                for path, documents in files.items()
                for document in documents
            )
        groups = new.config.catalog.built_in_groups
        found = {
            path: sorted({sort for each in documents for sort in free_text_in(each, groups)})
            for path, documents in files.items()
        }
        return {path: sorts for path, sorts in found.items() if sorts}

    @cached_property
    def _plain(self) -> list[_File]:
        return list(self._render(lambda value: value))

    @cached_property
    def _nodes(self) -> dict[str, NewNode]:
        """By their files' paths."""
        named: dict[str, NewNode] = {}
        for node in self.blueprint.nodes:
            named[unused(file_safe(node.name)[:200] or "node", named, "+")] = node
        return {f"nodes/{name}/config.yaml": node for name, node in named.items()}

    def _render(self, fill: Callable[[Json], Json]) -> Iterator[_File]:
        new = self.blueprint
        if new.rancher_cluster:
            for path, objects in Provisioned(new, self.addons, fill).objects().items():
                text = "---\n".join(map(written, objects))
                yield _File(path, "none", "Rancher's local cluster", text)
            return
        for path, node in self._nodes.items():
            text = written(fill(node.config))
            yield _File(path, f"that {node.role}", f"{CONFIG_HOME}/config.yaml", text)
        if new.registries:
            text = written(fill(new.registries))
            yield _File("registries.yaml", "every node", f"{CONFIG_HOME}/registries.yaml", text)
        for name, value in new.files.items():
            text = file_text(fill(value))
            yield _File(f"files/{name}", "every server", f"{CONFIG_HOME}/{name}", text)
        charts = {
            f"{chart}-config.yaml": [_chart_config(chart, fill(values))]
            for chart, values in new.charts.items()
            if values
        }
        for name, documents in (charts | new.manifests | fill(dict(self.addons))).items():
            text = "---\n".join(map(written, documents))
            yield _File(f"manifests/{name}", "every server", f"{MANIFEST_HOME}/{name}", text)


def _chart_config(chart: str, values: Json) -> Json:
    return {
        "apiVersion": "helm.cattle.io/v1",
        "kind": "HelmChartConfig",
        "metadata": {"name": chart, "namespace": "kube-system"},
        "spec": {"valuesContent": written(values)},
    }
