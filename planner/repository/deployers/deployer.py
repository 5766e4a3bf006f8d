"""What a deployer is: whatever installs charts or syncs directories."""

import re
from collections.abc import Iterable, Sequence
from typing import Protocol, TypeAlias

from msgspec import Struct

from compat.versions import Version
from migrations.chart_pin import ChartPin, Written
from migrations.chart_values import ValuesLayer
from migrations.documents.values import Json, KeyPath
from migrations.spots import Spot
from migrations.subjects import Field, Subject
from planner.model.connection import Connection
from planner.repository.files import Files

Alternatives: TypeAlias = list[list[ValuesLayer]]
"""What one source of values may give, where that differs between clusters or overlays."""


class IgnoredFields(Struct, frozen=True):
    """Fields of some objects that a controller leaves out when it looks for drift."""

    at: Field
    group: str
    version: str
    pointers: Sequence[Field]
    expressions: Sequence[Field] = ()
    """jq expressions."""


class Switch(Struct, frozen=True):
    """The commands that stop a sync, and start it again."""

    suspend: str
    resume: str


class Destination(Struct, frozen=True):
    """The clusters that an object deploys to."""

    is_here: bool = False
    """The one that it is applied to."""
    names: Sequence[str] = ()
    selectors: Sequence[Field] = ()
    """Of labels. A cluster has to match one of them."""
    is_open: bool = False
    """Whether the files leave it open, so that it may be any."""
    workspace: str | None = None
    """The namespace to whose clusters Fleet keeps."""
    paths: Sequence[str] = ()
    """Where a generator fills in both: the only ones of its directories that go there."""
    has_own_paths: bool = False
    """Whether each cluster gets the directory that has its name."""


class Sync(Struct, frozen=True, eq=False):
    """A directory that a deployer deploys, and what it does to the objects there."""

    deployer: "Deployer"
    subject: Subject
    directory: str | None
    """None if it is not in this repository, or not for certain."""
    at: Field
    """The field that names the directory."""
    settings: Sequence[Field] = ()
    """Its own Kustomize patches, images and so on, in the order in which they run."""
    recurses: bool = True
    """Whether subdirectories are deployed too, where there is no kustomization."""
    name: str | None = None
    """The name by which it can be suspended."""
    candidates: Sequence[str] = ()
    """Patterns of the directories that it may deploy, where `directory` is not certain."""
    why_uncertain: str = ""
    ignored: Sequence[IgnoredFields] = ()
    unread: Field | None = None
    """Patches of its own that could not be read."""
    program: Field | None = None
    """A plugin or a script that its objects go through."""
    of_chart: bool = False
    """Whether it is only the post-renderer of a chart, and not a controller."""
    through: str | None = None
    """The directory of a kustomization that gets the chart's output."""
    suspended: Field | None = None
    revision: Field | None = None
    """The field that pins it to a tag or a commit of this repository."""
    fans_out: Field | None = None
    """The field that makes it deploy to several clusters."""

    @property
    def title(self) -> str:
        return self.subject.label or self.subject.address.file


class Objects(Protocol):
    """What a deployer reads its pins from. `BuiltObjects` implements it, on top of the syncs."""

    files: Files

    def named(
        self, kind: str, name: str, namespace: str | None, near: Subject
    ) -> list[Subject]: ...
    def overlays_of(self, subject: Subject) -> list[Spot]: ...
    def spot_of(self, field: Field) -> Spot: ...
    def written(self, field: Field) -> Written: ...
    def mapping(self, field: Field) -> list[ValuesLayer]: ...
    def text(self, field: Field) -> list[ValuesLayer]: ...
    def setting(self, name: str, field: Field, *, is_typed: bool = True) -> ValuesLayer: ...
    def file(self, name: str | None, entry: Field) -> list[ValuesLayer]: ...
    def unread(self, entry: Field, what: str, under: KeyPath = ()) -> ValuesLayer: ...
    def stored(
        self, kind: str, name: str, key: str, entry: Field, namespace: str | None, target: str = ""
    ) -> Alternatives: ...


class Deployer(Protocol):
    name: str
    title: str
    kinds: Sequence[str]
    """Including those that `kind_of` gives."""
    marks: Sequence[str] = ()
    """The text of each of its objects contains one of these."""
    file_names: re.Pattern[str] | None = None
    """Matches its files that hold no Kubernetes objects, such as fleet.yaml."""
    file_kind: str | None = None
    controller_groups: Sequence[str] = ()
    """API groups whose objects show that it syncs the repository."""
    automation_marker: str | None = None
    """The comment that marks the lines which its image automation writes."""
    ignore_file: str | None = None
    makes_helm_releases: bool = True
    """False if it only renders its charts, so that `helm list` does not show them."""

    def kind_of(self, file: str, document: Json) -> str | None:
        """For a document without a kind."""
        return self.file_kind if self.file_names and self.file_names.search(file) else None

    def kustomize_settings(self, subject: Subject) -> list[Field]:
        """The fields of the object that can list Kustomize patches."""
        return []

    def syncs(self, files: Files) -> Iterable[Sync]:
        return ()

    def destinations(self, subject: Subject, files: Files) -> Iterable[Destination]:
        return [Destination(is_here=True)]

    def chart_pins(self, subject: Subject, objects: Objects) -> Iterable[ChartPin]:
        return ()

    def git_pins(self, subject: Subject, objects: Objects) -> Iterable[tuple[str, Written]]:
        """The address of each Git repository that it takes files from, and the tag."""
        return ()

    def switch(self, synced_by: Subject, connection: Connection) -> Switch | None:
        """`synced_by` is the object of one of its syncs, after overlays."""
        return None

    def is_resumed_by_parent(self, synced_by: Subject) -> bool:
        """Whether a controller that applies this object would undo its suspension."""
        return True

    def upgrades_crds(self, holder: Subject) -> bool:
        """Helm itself installs what is in a chart's crds directory, but never upgrades it."""
        return False

    def release_check(self, holder: Subject, chart: Version, connection: Connection) -> str | None:
        """A command that fails until the object's release is ready at this chart version."""
        return None
