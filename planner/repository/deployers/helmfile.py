"""Helmfile. The order of values is that of helmfile/helmfile, pkg/state/state.go."""

import posixpath
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import chain

from compat.records import replace
from migrations.addresses import public_address
from migrations.chart_pin import Caveat, ChartPin, ChartSource, Written
from migrations.chart_values import ValuesLayer, set_path
from migrations.documents.values import Json
from migrations.spots import Spot
from migrations.subjects import DocumentKind, Field, Subject
from planner.repository.deployers.deployer import Deployer, Objects, Sync
from planner.repository.deployers.pins import in_registry, remote_chart, with_obstacle
from planner.repository.files import Files, home_of

_STATE = DocumentKind("helmfile state")
_PATCHES = ("strategicMergePatches", "jsonPatches", "transformers")


class Helmfile(Deployer):
    name, title = "helmfile", "Helmfile"
    kinds = (_STATE,)
    marks = ("releases:",)
    file_names = re.compile(r"helmfile(?:\.d/)?[^/]*\.ya?ml(?:\.gotmpl)?$")

    def kind_of(self, file: str, document: Json) -> str | None:
        """By its content, since `helmfile -f`, `helmfiles` and `bases` take any name."""
        for key, needed in (("releases", "name"), ("repositories", "url")):
            items = document.get(key)
            if isinstance(items, list) and any(_is_entry(each, needed, file) for each in items):
                return _STATE
        is_named = "helmfile" in file and {"templates", "bases", "helmfiles"} & document.keys()
        return _STATE if is_named else None

    def syncs(self, files: Files) -> Iterator[Sync]:
        for each in files.of_kind(_STATE):
            for entry in each["releases"].items():
                release = _Release(entry, files)
                patch, script = next(iter(release.patches), None), release.post_renderer
                if (patch or script) and (path := release.local_path):
                    yield Sync(self, each, path, entry, unread=patch, program=script, of_chart=True)

    def chart_pins(self, subject: Subject, objects: Objects) -> Iterator[ChartPin]:
        for entry in subject["helmfiles"].items() + subject["bases"].items():
            if re.search("::|://", entry["path"].text or entry.text):
                yield ChartPin(Spot.of(entry), ChartSource(""), None, "", None)
        for entry in subject["releases"].items():
            release = _Release(entry, objects.files)
            files, path = objects.files, release.local_path
            if path and files.checkout.is_directory(path) and not files.chart_at(path):
                continue  # plain manifests or a kustomization, which are read as such
            yield ChartPin(
                Spot.of(entry),
                *_chart(release, objects),
                entry["name"].text,
                release["namespace"].text or None,
                list(_values(release, objects)),
                post_renderers=[Spot.of(each) for each in release.patches],
                warnings=list(_warnings(release)),
            )


def _is_entry(item: Json, key: str, file: str) -> bool:
    if not isinstance(item, dict) or key not in item:
        return False
    return "helmfile" in file or key == "url" or bool({"chart", "inherit"} & item.keys())


class _Release:
    """An entry of `releases`, with the templates that it inherits."""

    def __init__(self, entry: Field, files: Files) -> None:
        self.entry, self.files = entry, files
        self.home = home_of(entry.subject)
        self.missing: list[Field] = []
        """The entries of `inherit` whose templates were not found."""
        self.levels = list(self._inherited(entry, ()))

    def _inherited(self, entry: Field, seen: tuple[str, ...]) -> Iterator[tuple[Field, list[str]]]:
        for parent in entry["inherit"].items():
            name = parent["template"].text
            templates = (each["templates"][name] for each in self.states)
            template = next((each for each in templates if each.exists), None)
            if template is None:
                self.missing.append(parent)
            elif name not in seen:
                for level, left_out in self._inherited(template, (*seen, name)):
                    yield level, [*left_out, *parent["except"].words()]
        yield entry, []

    @cached_property
    def states(self) -> list[Field]:
        """The documents of its own file, and then those of its bases."""
        names, found = [self.entry.subject.address.file], list[Field]()
        for name in names:  # which grows
            found += (roots := self.files.documents(name))
            for base in (each.text for root in roots for each in root["bases"].items()):
                paths = [self.files.resolve(e, base) for e in (self.home, posixpath.dirname(name))]
                names += [each for each in dict.fromkeys(paths) if each not in names]
        return found

    @property
    def patches(self) -> list[Field]:
        return [each for key in _PATCHES for each in self.items(key)]

    @property
    def post_renderer(self) -> Field | None:
        defaults = (each["helmDefaults"]["postRenderer"] for each in self.states)
        return next((e for e in (self["postRenderer"], *defaults) if e.text), None)

    def __getitem__(self, key: str) -> Field:
        return next((e[key] for e, _ in reversed(self.levels) if e[key].text), self.entry[key])

    def items(self, key: str) -> list[Field]:
        lists = (level[key] for level, left_out in self.levels if key not in left_out)
        return [item for each in lists for item in each.items()]

    @property
    def local_path(self) -> str | None:
        chart = self["chart"].text
        is_remote = "://" in chart or (chart.count("/") in (1, 2) and chart[0] not in "./")
        path = self.files.resolve(self.home, chart) if chart and "://" not in chart else None
        return None if is_remote and not self.files.chart_at(path) else path


def _address(repository: Field) -> str:
    url = repository["url"].text
    return in_registry(url) if repository["oci"].value is True else url


def _chart(release: _Release, objects: Objects) -> tuple[ChartSource, Written | None]:
    chart, files = release["chart"], objects.files
    if path := release.local_path:
        return ChartSource(posixpath.basename(public_address(path)), "", files.chart_at(path)), None
    alias, _, rest = chart.text.partition("/")
    # A repository is added to Helm itself, so that one state can use another's.
    states = chain(release.states, (each.root for each in files.of_kind(_STATE)))
    known = (e for state in states for e in state["repositories"].items())
    address = next((_address(each) for each in known if each["name"].text == alias), "")
    address = posixpath.join(address, posixpath.dirname(rest)).rstrip("/") if address else ""
    source, version = remote_chart(chart, release["version"], "", objects)
    source = replace(source, repository=public_address(address) or source.repository)
    file = release.entry.subject.address.file
    lock = re.sub(r"(\.ya?ml)?(\.gotmpl)?$", "", file, count=1) + ".lock"
    if named := release.entry.subject["lockFilePath"].text:
        lock = files.resolve(release.home, named)
    if address and files.exists(lock):
        cause = f"{lock} locks the old version, and Helmfile fails if only this line changes."
        remedy = "Change the version by hand, run `helmfile deps`, and commit both files."
        version = with_obstacle(version, version.at, cause, remedy)
    return source, version


def _values(release: _Release, objects: Objects) -> Iterator[ValuesLayer]:
    for entry in release.missing:
        yield objects.unread(entry, f"the template {entry['template'].text}")
    for entry in (*release.items("valuesTemplate"), *release.items("values")):
        if isinstance(entry.value, dict):
            yield from objects.mapping(entry)
        else:
            yield from objects.file(objects.files.resolve(release.home, entry.text), entry)
    for entry in release.items("secrets"):
        yield from objects.file(None, entry)
    for key in ("setTemplate", "set", "setString"):
        for entry in release.items(key):
            name = entry["name"].text
            if entry["value"].text:
                yield objects.setting(name, entry["value"], is_typed=key != "setString")
            elif entry["values"].value:
                yield ValuesLayer(Spot.of(entry["values"]), entry["values"].value, set_path(name))
            elif entry["file"].text:
                yield objects.unread(entry, f"the file for {name}", set_path(name))


def _warnings(release: _Release) -> Iterator[Caveat]:
    if script := release.post_renderer:
        yield Caveat(
            Spot.of(script),
            "This release has a post-renderer, which upgrade-plan did not run. If that "
            "sets an image tag, the old version keeps running.",
            "Look for image tags and digests in the post-renderer, and update them with the chart.",
            "values",
        )
    if (installed := release["installed"]).value is False:
        yield Caveat(
            Spot.of(installed),
            f"The release {release.entry['name'].text} has installed: false, so the cluster does "
            "not get the new version.",
            "If the release does run in the cluster, find out what installs it.",
            "suspension",
        )
