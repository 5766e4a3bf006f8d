"""The configuration of the new cluster, which the translation fills in."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct, field

from compat.packaged import Role
from compat.rke2_mapping import Rke2Mapping
from compat.versions import Version
from migrations.documents.values import Json
from migrations.rke1.config import ClusterConfig
from migrations.rke1_to_rke2.account import Account
from migrations.rke1_to_rke2.hosts import NewHost
from migrations.rke1_to_rke2.placeholders import Placeholders
from migrations.subjects import Field

CONFIG_HOME = "/etc/rancher/rke2"
AUDIT_LOG = "/var/lib/rancher/rke2/server/logs/audit.log"
MANIFEST_HOME = "/var/lib/rancher/rke2/server/manifests"


class NewNode(Struct):
    name: str
    role: Role
    config: dict[str, Json]
    roles: Sequence[str]
    """As in cluster.yml."""
    late_labels: list[str] = []
    """Labels that a kubelet may not set on its own node."""


class Blueprint(Struct):
    config: ClusterConfig
    release: Version
    today: Version | None
    hosts: Sequence[NewHost] = ()
    """Empty if the new nodes mirror the old ones."""
    rancher_cluster: str | None = None
    """Its name, if Rancher provisions it."""
    account: Account = field(default_factory=Account)
    placeholders: Placeholders = field(default_factory=Placeholders)
    settings: dict[str, Json] = {}
    """For config.yaml. Each node gets those that its role needs."""
    flags: dict[str, dict[str, list[str]]] = field(default_factory=lambda: defaultdict(dict))
    """By component and name."""
    charts: dict[str, dict[str, Json]] = {}
    """The values of each packaged chart that the cluster runs."""
    files: dict[str, Json] = {}
    """For the servers, by name. A string is the file's text."""
    manifests: dict[str, list[Json]] = {}
    """Objects for RKE2 to apply, by file name."""
    registries: dict[str, Json] = {}
    upgrade_strategy: dict[str, Json] = {}
    """For Rancher."""
    nodes: list[NewNode] = []
    """In the order in which they join."""

    @property
    def mapping(self) -> Rke2Mapping:
        return self.config.catalog.rke2_mapping

    def takes(self, key: str) -> bool:
        return self._rke2_takes(key) and (
            not self.rancher_cluster or self.mapping.provisioning.takes(key, self.release)
        )

    def _rke2_takes(self, key: str) -> bool:
        return self.config.catalog.rke2.takes("server", key, self.release)

    def in_force(self, dotted_key: str) -> str:
        """On the old cluster, where RKE's default may depend on the version."""
        return self.config.setting(dotted_key, self.today or self.release)

    def set(self, key: str, value: Json, origin: Field) -> None:
        """Never writes a key that this RKE2 lacks, since RKE2 would only warn about it."""
        if not self._rke2_takes(key):
            why = f"RKE2 {self.release.line} has no {key}."
            self.account.leave(origin, why, "Choose a later release with --to.", "blocker")
        elif not self.takes(key):
            why = f"Rancher's Cluster object has no place for {key}."
            remedy = (
                f"If you need it, set it in a file in {CONFIG_HOME}/config.yaml.d on the nodes."
            )
            self.account.leave(origin, why, remedy)
        elif self.settings.setdefault(key, value) != value:
            why = f"RKE2 has one {key}, and another key gives it a different value."
            self.account.leave(origin, why, f"Check {key} in config.yaml.")
        else:
            self.account.translated(origin, f"config.yaml: {key}")

    def flag(self, component: str, name: str, value: str, origin: Field) -> None:
        if self.flags[component].setdefault(name, [value]) == [value]:
            self.account.translated(origin, f"config.yaml: {component}-arg {name}")
        else:
            self.account.enter(origin, "obsolete", f"The flag {name} in extra_args overrides it.")

    def value(self, chart: str, dotted_path: str, value: Json, origin: Field | None = None) -> None:
        *parents, key = dotted_path.split(".")
        values = self.charts[chart]
        for parent in parents:
            values = values.setdefault(parent, {})
        is_taken = values.setdefault(key, value) == value
        if origin and is_taken:
            self.account.translated(origin, f"HelmChartConfig {chart}: {dotted_path}")
        elif origin:
            self.account.enter(origin, "obsolete", f"Another key sets {dotted_path} of {chart}.")

    def file(self, name: str, contents: Json) -> str:
        """Returns its path on a server."""
        self.files[name] = contents
        return f"{CONFIG_HOME}/{name}"

    def secret(self, name: str, field: Field) -> str:
        return self.placeholders.hold(name, self.origin(field), field.text)

    def origin(self, field: Field) -> str:
        return f"{field} in {self.config.subject.address.file}"
