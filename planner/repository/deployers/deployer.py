"""What a deployer is: whatever installs charts or syncs directories."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING, Protocol

from msgspec import Struct

from compat.records import replace
from compat.versions import Version
from migrations.addresses import public_address
from migrations.chart_pin import ChartSource, Written
from migrations.chart_values import ValuesLayer
from migrations.documents.values import Json
from migrations.subjects import Field, Subject
from planner.model.connection import Connection
from planner.repository.files import Files

if TYPE_CHECKING:  # builds are made of what the deployers sync
    from migrations.chart_pin import ChartPin
    from planner.repository.built import BuiltObjects

_ARCHIVE = re.compile(r"([a-z][\w-]*?)-v?\d+\.\d+\.\d+[^/]*\.tgz")


class IgnoredFields(Struct, frozen=True):
    """Fields of some objects that a controller leaves out when it looks for drift."""

    at: Field
    group: str
    version: str
    pointers: Sequence[Field]
    expressions: Sequence[Field] = ()
    """In jq."""


class Switch(Struct, frozen=True):
    """The commands that stop a sync, and start it again."""

    suspend: str
    resume: str


class Sync(Struct, frozen=True, eq=False):
    """A directory that a deployer takes, and what it does to the objects there."""

    deployer: "Deployer"
    subject: Subject
    directory: str | None
    """None if it is not in this tree, or not for certain."""
    at: Field
    """What names the directory."""
    settings: Sequence[Field] = ()
    """Its own Kustomize patches and the like, in the order in which they run."""
    recurses: bool = True
    """Whether it takes subdirectories too, where there is no kustomization to say."""
    name: str | None = None
    """By which it can be suspended."""
    candidates: Sequence[str] = ()
    """Patterns of the directories that it may take, where that is in `doubt`."""
    doubt: str = ""
    ignored: Sequence[IgnoredFields] = ()
    unread: Field | None = None
    """Patches of its own that could not be read."""
    program: Field | None = None
    """A plugin or a script that its objects go through."""
    of_chart: bool = False
    """Whether it only post-renders a chart, and is no controller."""
    through: str | None = None
    """The directory of a kustomization that gets the chart's output."""
    suspended: Field | None = None
    revision: Field | None = None
    """What holds it at a tag or a commit of this repository."""
    fans_out: Field | None = None
    """What makes it deploy to more clusters than one."""

    @property
    def title(self) -> str:
        return self.subject.label or self.subject.address.file


class Deployer(Protocol):
    name: str
    title: str
    kinds: Sequence[str]
    """With those that `kind_of` gives."""
    marks: Sequence[str] = ()
    """Words of which the text of any of its objects has one."""
    file_names: re.Pattern[str] | None = None
    """Of its files that hold no objects, and are known by their names."""
    file_kind: str | None = None
    controller_groups: Sequence[str] = ()
    """API groups whose objects show that it syncs the repository."""
    automation_marker: str | None = None
    """What it finds in a comment on the lines that it keeps up to date."""
    ignore_file: str | None = None
    makes_helm_releases: bool = True
    """False if it only renders its charts, so that `helm list` does not show them."""

    def kind_of(self, file: str, document: Json) -> str | None:
        """For a document without a kind."""
        return self.file_kind if self.file_names and self.file_names.search(file) else None

    def kustomize_settings(self, subject: Subject) -> list[Field]:
        """The places in it that can list patches."""
        return []

    def syncs(self, files: Files) -> Iterable[Sync]:
        return ()

    def chart_pins(self, subject: Subject, objects: "BuiltObjects") -> "Iterable[ChartPin]":
        return ()

    def git_pins(self, subject: Subject, objects: "BuiltObjects") -> Iterable[tuple[str, Written]]:
        """The address of each Git repository that it takes files from, and the tag."""
        return ()

    def switch(self, synced_by: Subject, connection: Connection) -> Switch | None:
        """For the object of one of its syncs, as it is built."""
        return None

    def is_resumed_by_parent(self, synced_by: Subject) -> bool:
        """Whether a controller that applies this object would undo its suspension."""
        return True

    def upgrades_crds(self, holder: Subject) -> bool:
        """Helm itself only installs those in a chart's crds directory, and never changes them."""
        return False

    def release_check(self, holder: Subject, chart: Version, connection: Connection) -> str | None:
        """A command that fails until the object's release is ready at this chart version."""
        return None


def remote_chart(
    chart: Field, version: Field, repository: str, objects: "BuiltObjects"
) -> tuple[ChartSource, Written]:
    """`chart` is a name, `repository/name`, or the address of an OCI chart or of an archive."""
    before, _, last = public_address(chart.text).rstrip("/").rpartition("/")
    repository = public_address(repository) or before
    archive = _ARCHIVE.fullmatch(last)
    name, _, tag = last.partition("@")[0].partition(":")
    is_in_address = archive or (tag and not version.text) or "@" in last
    written = objects.written(chart if is_in_address else version)
    if is_in_address:
        number = last.removeprefix(f"{archive[1]}-").removesuffix(".tgz") if archive else tag
        written = replace(written, text=number)
    return ChartSource(archive[1] if archive else name.removesuffix(".tgz"), repository), written


def in_each_way(choices: Sequence[Sequence[list[ValuesLayer]]]) -> Iterator[list[ValuesLayer]]:
    """The layers with the first of each entry's choices, and then with each other one in turn."""
    firsts = [each[0] for each in choices]
    yield [layer for each in firsts for layer in each]
    for index, others in enumerate(choices):
        for other in others[1:]:
            yield [
                layer for each in (*firsts[:index], other, *firsts[index + 1 :]) for layer in each
            ]


def key_references(
    entries: Iterable[Field], objects: "BuiltObjects", namespace: str | None
) -> list[list[list[ValuesLayer]]]:
    """`valuesFrom` as Fleet and the Helm operator of Flux 1 write it."""
    choices = []
    for entry in entries:
        for key, kind in (("configMapKeyRef", "ConfigMap"), ("secretKeyRef", "Secret")):
            if (at := entry[key]).value:
                where, name = at["namespace"].text or namespace, at["key"].text or "values.yaml"
                choices.append(objects.stored(kind, at["name"].text, name, at, where))
        if entry["externalSourceRef"].value:
            choices.append([[objects.unread(entry, "a file from elsewhere")]])
    return choices
