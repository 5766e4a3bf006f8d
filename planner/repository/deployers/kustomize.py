"""Kustomize as an installer of charts. How it builds objects is in `repository.kustomize`.

The order of values is that of kubernetes-sigs/kustomize, HelmChartInflationGenerator.go.
"""

import posixpath
import re
from collections.abc import Iterator

from compat.records import replace
from migrations.chart_pin import Caveat, ChartPin, ChartSource
from migrations.chart_values import ValuesLayer
from migrations.spots import Spot
from migrations.subjects import KUSTOMIZATION_FILE, Field, Subject
from planner.repository.deployers.deployer import Deployer, Objects, Sync
from planner.repository.deployers.pins import remote_chart
from planner.repository.files import Files, home_of
from planner.repository.objects import is_kustomization_file

_GENERATOR = "HelmChartInflationGenerator"
_OLD_KEYS = {
    "name": "chartName",
    "version": "chartVersion",
    "repo": "chartRepoUrl",
    "valuesFile": "values",
    "valuesInline": "valuesLocal",
}


class Kustomize(Deployer):
    makes_helm_releases = False
    name, title = "kustomize", "Kustomize"
    kinds = (KUSTOMIZATION_FILE, "Kustomization", "Component", "PatchTransformer", _GENERATOR)
    file_names = re.compile(r"(?:^|/)[Kk]ustomization(?:\.ya?ml|\.json)?$")
    file_kind = KUSTOMIZATION_FILE

    def kustomize_settings(self, subject: Subject) -> list[Field]:
        is_file = is_kustomization_file(subject.address.file)
        is_flux = "fluxcd.io/" in subject.api_version and not is_file
        return [] if is_flux or subject.kind == _GENERATOR else [subject.root]

    def upgrades_crds(self, holder: Subject) -> bool:
        return all(each["includeCRDs"].value is True for each in _entries(holder))

    def syncs(self, files: Files) -> Iterator[Sync]:
        for each in files.of_kind(*self.kinds):
            for entry in _entries(each):
                if directory := _local_chart(entry, files):
                    yield Sync(self, each, directory, entry, of_chart=True, through=home_of(each))

    def chart_pins(self, subject: Subject, objects: Objects) -> Iterator[ChartPin]:
        for entry in _entries(subject):
            name, repository = _field(entry, "name"), _field(entry, "repo").text
            chart, version = remote_chart(name, _field(entry, "version"), repository, objects)
            directory = _local_chart(entry, objects.files)
            if directory and repository:
                cause = f"Kustomize uses the chart in {directory}, and ignores the version."
                remedy = "Set the version by hand, and replace or delete that directory."
                version = replace(version, obstacles=(Caveat(version.at, cause, remedy),))
            is_local = directory and not repository
            yield ChartPin(
                Spot.of(entry),
                ChartSource(name.text, "", directory) if is_local else chart,
                None if is_local else version,
                entry["releaseName"].text or name.text,
                entry["namespace"].text or subject["namespace"].text or None,
                _values(entry, objects),
                post_renderers=objects.overlays_of(subject),
                helm_name=entry["releaseName"].text or "release-name",  # helm's for --generate-name
            )


def _entries(subject: Subject) -> list[Field]:
    if subject.kind == _GENERATOR:
        return [subject.root]
    return subject["helmCharts"].items() + subject["helmChartInflationGenerator"].items()


def _field(entry: Field, key: str) -> Field:
    is_old = entry.path[:1] == ("helmChartInflationGenerator",)
    return entry[_OLD_KEYS.get(key, key) if is_old else key]


def _local_chart(entry: Field, files: Files) -> str | None:
    """With both a repo and a version, the directory has the version in its name, and so is safe."""
    if _field(entry, "repo").text and _field(entry, "version").text:
        return None
    home = entry["chartHome"].text or entry.subject["helmGlobals"]["chartHome"].text or "charts"
    path = posixpath.join(home, _field(entry, "name").text)
    return files.chart_at(files.resolve(home_of(entry.subject), path))


def _values(entry: Field, objects: Objects) -> list[ValuesLayer]:
    def file(at: Field) -> list[ValuesLayer]:
        name = objects.files.resolve(home_of(entry.subject), at.text)
        return objects.file(name, at) if at.text else []

    own, inline = file(_field(entry, "valuesFile")), _field(entry, "valuesInline")
    layers = objects.mapping(inline)
    if inline.value and entry["valuesMerge"].text == "merge":
        layers += own
    elif not (inline.value and entry["valuesMerge"].text == "replace"):
        layers = own + layers
    return layers + [each for at in entry["additionalValuesFiles"].items() for each in file(at)]
