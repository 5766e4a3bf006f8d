"""The plan, field for field as `--format json` prints it."""

from collections.abc import Iterable
from typing import Any, Literal, TypeAlias

import msgspec
from msgspec import Struct

from compat.graph import DistributionName
from compat.grouping import grouped
from compat.hazards import Severity
from migrations.documents.editor import Action
from migrations.documents.syntaxes import SyntaxName
from migrations.rke1_to_rke2.hosts import NewHost
from migrations.rule import Effect
from planner.model.live import Live

SCHEMA_VERSION = 1
CHART = "chart/"
"""How the id of a chart that is no known add-on starts."""
EVERY_CHART = "charts"

Status: TypeAlias = Literal["patched", "manual", "rejected", "ignored"]
Support: TypeAlias = Literal["supported", "unsupported", "unknown"]
Phase: TypeAlias = Literal["prepare", "run", "verify", "rollback"]
Code: TypeAlias = Literal[
    "archived",
    "custom-resources",
    "encrypted-file",
    "leftover-api",
    "leftover-version",
    "live-unread",
    "missing-input",
    "missing-resource",
    "not-in-catalog",
    "other-cluster",
    "outside-root",
    "remote-resource",
    "unfollowed-build",
    "unknown-chart",
    "unknown-version",
    "unread-values",
    "unreadable-file",
    "unrecognised-file",
    "unrecorded",
    "unrendered-chart",
]
"""Why something was not assessed. Scripts go by these, so none is ever renamed or taken away."""


class Request(Struct, frozen=True, kw_only=True):
    paths: tuple[str, ...] = (".",)
    from_: dict[str, str] = msgspec.field(name="from", default_factory=dict)
    to: dict[str, str] = {}
    to_in_settings: bool = False
    """Whether `to` is that of the settings, and was not typed."""
    avoid: dict[str, tuple[str, ...]] = {}
    """Releases, or whole lines, that no step may move to."""
    via: dict[str, tuple[str, ...]] = {}
    """Releases at which the route has to stop."""
    replace: dict[str, str] = {}
    """By install or add-on, the add-on that takes its place."""
    cluster: str | None = None
    all_clusters: bool = False
    """If so, the fields above have only what was typed, and the settings add each cluster's own."""
    subscription: bool = False
    catalogs: tuple[str, ...] = ()
    charts: tuple[str, ...] = ()
    """Directories of charts that stand in for their repositories."""
    settings: str | None = None
    """The settings file. Its versions and paths are in the fields above."""
    ignore: tuple[str, ...] = ()
    live: Live | None = None
    """What the cluster said when `--live` last asked it."""
    live_by_cluster: dict[str, Live] | None = None
    """The same for a plan of all clusters."""
    exit: bool = False
    """Whether the plan is for leaving RKE1, and not for an upgrade in place."""
    with_secrets: bool = False
    hosts: tuple[NewHost, ...] = ()
    """The new cluster's, where `exit` was given them."""
    rancher_cluster: str | None = None
    """The new cluster's name, if Rancher is to provision it."""


class Cluster(Struct, frozen=True):
    name: str | None
    distribution: DistributionName
    config: str | None
    managed_by: str | None
    """`rke` or `rancher`."""


class Controller(Struct, frozen=True):
    tool: str
    """`flux`, `argocd` or `fleet`."""
    name: str | None
    namespace: str | None
    directory: str | None
    """What it syncs."""
    recurses: bool = True


class Evidence(Struct, frozen=True):
    file: str | None
    line: int | None
    source: str
    """What in that file, or which option, states the version."""
    version: str


ADDED = Evidence(None, None, "--replace", "")
"""That of an install which does not run yet, and which a step adds."""


class Install(Struct, frozen=True):
    id: str
    component: str
    version: str | None
    managed_by: str | None
    evidence: tuple[Evidence, ...]
    """The first entry decided the version."""
    namespace: str | None = None
    release: str | None = None
    """The name of its Helm release, or of its first workload."""

    @property
    def is_chart(self) -> bool:
        return self.id.startswith(CHART)

    @property
    def comes_with_kubernetes(self) -> bool:
        is_bundled = self.managed_by in ("rke", "rancher", "rke2", "k3s")
        return is_bundled or self.id in ("rke", "kubernetes")


class ChartRow(Struct, frozen=True, kw_only=True):
    """What is known of the chart of one install. The versions are the chart's."""

    id: str
    """The install's."""
    name: str
    now: str | None
    needed: str | None = None
    """Where the route leaves it, if that moves it."""
    newest: str | None = None
    deprecated: bool | None = None
    breaks: tuple[str, ...] | None = None
    """A few words for each kind of finding. None if the chart was not looked into."""
    digests: dict[str, str] = {}
    """By version, the charts that the plan used."""


class ClusterRow(Struct, frozen=True, kw_only=True):
    """One cluster of a plan for all. One that could not be planned has no `current`."""

    name: str
    distribution: DistributionName | None = None
    config: str | None = None
    managed_by: str | None = None
    stage: int
    rancher: str | None = None
    """The cluster that hosts its Rancher, which may be itself."""
    current: dict[str, str] = {}
    target: dict[str, str] = {}
    reached: bool = False
    installs: tuple[Install, ...] = ()
    charts: tuple[ChartRow, ...] = ()


class Move(Struct, frozen=True):
    component: str
    from_: str | None = msgspec.field(name="from")
    to: str | None
    """None for an add-on that RKE takes away, or that is replaced."""


class Command(Struct, frozen=True):
    phase: Phase
    run: str
    """Shell text. What only a person can do is a comment."""


class Within(Struct, frozen=True):
    pointer: str
    document: int | None


class Patch(Struct, frozen=True, kw_only=True):
    id: str
    change: str
    """Shared by the patches that are accepted or rejected together."""
    rule: str
    summary: str
    finding: str | None
    effect: Effect
    file: str
    syntax: SyntaxName = "yaml"
    action: Action
    document: int | None
    within: Within | None
    object: str | None
    namespace: str | None
    operations: tuple[dict[str, Any], ...]


def files_of(patches: Iterable[Patch]) -> list[str]:
    return list(dict.fromkeys(patch.file for patch in patches))


def by_file(patches: Iterable[Patch]) -> dict[str, list[Patch]]:
    return grouped((patch.file, patch) for patch in patches)


class Step(Struct, frozen=True, kw_only=True):
    number: int
    id: str
    title: str
    cluster: str | None = None
    """In a plan for all clusters. None there too for a step that is for several alike."""
    clusters: tuple[str, ...] = ()
    """All those that it changes. The first is the one whose `moves` and `state` it has."""
    wave: int = 0
    """Steps of one wave can be carried out together. 0 is for a stored plan that has no waves."""
    moves: tuple[Move, ...]
    state: dict[str, str]
    support: dict[str, Support]
    reversible: bool
    commands: tuple[Command, ...]
    artifacts: tuple[str, ...]
    patches: tuple[Patch, ...]
    rejected_patches: tuple[Patch, ...] = ()
    """Turned down in review. They are never applied, and no other patch builds on them."""
    folder: str | None = None
    """In the plan directory, where `refresh` has kept a name that its number no longer gives."""
    amended: bool = False
    """Rewritten for the versions that it really went to, so that it is no plan any more."""

    @property
    def state_before(self) -> dict[str, str | None]:
        return self.state | {move.component: move.from_ for move in self.moves}

    @property
    def moves_platform(self) -> bool:
        return bool(self.move_of("kubernetes") or self.move_of("rke"))

    @property
    def is_shared(self) -> bool:
        """Whether it is one upgrade, of Rancher or of a pin, for all its clusters."""
        is_for_all = self.cluster is None or self.move_of("rancher")
        return bool(self.clusters[1:] and self.moves and is_for_all)

    @property
    def main_move(self) -> Move | None:
        """The one that the step is for. The binary and the bundled add-ons only come along."""
        return self.move_of("kubernetes") or next(iter(self.moves), None)

    def move_of(self, component: str) -> Move | None:
        return next((move for move in self.moves if move.component == component), None)

    @property
    def files(self) -> list[str]:
        return files_of(self.patches)


class Finding(Struct, frozen=True, gc=False):  # with kw_only it would be slow to pickle
    id: str
    rule: str
    severity: Severity
    status: Status
    file: str | None
    line: int | None
    object: str | None
    namespace: str | None
    message: str
    remedy: str
    step: int | None
    sources: tuple[str, ...]
    ignored_because: str | None = None
    clusters: tuple[str, ...] = ()
    """In a plan or a check for all clusters, those that it affects."""
    later_steps: tuple[int, ...] = ()
    """Those at which the other clusters meet it."""

    def is_at(self, step: Step) -> bool:
        return step.number == self.step or step.number in self.later_steps

    @property
    def needs_person(self) -> bool:
        return self.status in ("manual", "rejected")


class Unassessed(Struct, frozen=True, kw_only=True):
    code: Code = "unrecorded"
    """That default is for a stored plan whose entries have no code."""
    file: str | None
    line: int | None = None
    object: str | None = None
    reason: str
    remedy: str


class Scanned(Struct, frozen=True):
    files: int
    objects: int
    hosts: int


class Key(Struct, frozen=True):
    pointer: str
    """Into the cluster config. The entry covers all that lies under it."""
    outcome: Literal["translated", "default", "manual", "obsolete"]
    detail: str


class Accounted(Struct, frozen=True):
    """What becomes of one annotation or setting of an add-on that is replaced."""

    file: str | None
    line: int | None
    object: str | None
    namespace: str | None
    name: str
    outcome: Literal["kept", "translated", "manual", "obsolete"]
    detail: str


class NewFile(Struct, frozen=True):
    path: str
    """In the plan directory."""
    nodes: str
    destination: str
    digest: str
    """Of its text with placeholders."""


class Placeholder(Struct, frozen=True):
    name: str
    origin: str


class NewCluster(Struct, frozen=True):
    files: tuple[NewFile, ...]
    """The nodes' come first, in the order in which they join."""
    placeholders: tuple[Placeholder, ...]


class VersionChange(Struct, frozen=True):
    component: str
    from_: str = msgspec.field(name="from")
    to: str
    """Both are for reading: a pin can hold a range or a variable."""
    judged: bool
    """If not, a finding says why."""
    file: str | None
    line: int | None


class BaseComparison(Struct, frozen=True):
    ref: str
    commit: str
    """The merge base of the ref and HEAD."""
    read: bool
    """Whether its files could be read. If not, no change is known and every finding is new."""
    changes: tuple[VersionChange, ...]
    known_findings: int
    """How many findings were left out, because the base has them too."""


class Plan(Struct, frozen=True, kw_only=True):
    schema_version: int = SCHEMA_VERSION
    tool_version: str
    catalog_digest: str
    catalog_date: str | None = None
    """The day up to which the catalog knows releases, as YYYY-MM-DD."""
    request: Request
    reached: bool
    ends_early: bool = False
    """Whether something keeps the route from the newest Kubernetes, where that was asked for."""
    cluster: Cluster
    clusters: tuple[ClusterRow, ...] = ()
    """From --all-clusters. `cluster` and `installs` then say nothing."""
    installs: tuple[Install, ...]
    current: dict[str, str]
    target: dict[str, str]
    """Where the route ends, which is short of the request unless `reached`."""
    steps: tuple[Step, ...]
    findings: tuple[Finding, ...]
    unassessed: tuple[Unassessed, ...]
    scanned: Scanned
    charts: tuple[ChartRow, ...] = ()
    controllers: tuple[Controller, ...] = ()
    keys: tuple[Key, ...] = ()
    """From `exit`: what became of each key of the cluster config."""
    new_cluster: NewCluster | None = None
    annotations: tuple[Accounted, ...] = ()
    """From --replace: those of each Ingress that the old controller serves."""
    settings: tuple[Accounted, ...] = ()
    """From --replace: the old controller's own, by the paths of its chart's values."""
    base: BaseComparison | None = None
    """From `check --base`."""

    def blockers_at(self, step: Step) -> list[Finding]:
        """What a person has to resolve before the step."""
        return [
            finding
            for finding in self.findings
            if finding.severity == "blocker" and finding.needs_person and finding.is_at(step)
        ]
