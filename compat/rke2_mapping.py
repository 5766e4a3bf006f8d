"""Which setting of RKE2 answers to each key of cluster.yml, where a table can say so."""

from typing import Literal, TypeAlias

from compat.decoding import Record
from compat.hazards import Severity, Sources
from compat.versions import Range, Version

EtcdType: TypeAlias = Literal["number", "switch", "duration", "retention", "list", "text"]


class Setting(Record, frozen=True):
    key: str
    """In config.yaml."""
    default: str | None = None
    is_list: bool = False


class Reason(Record, frozen=True):
    """Why some keys, or some flags, have no counterpart."""

    names: tuple[str, ...]
    why: str
    remedy: str | None = None
    """What a person has to do. None if nothing is lost."""
    severity: Severity = "warning"
    unless_provisioned: bool = False
    """Rancher's Cluster object has one."""


class HostPath(Record, frozen=True):
    holds: str
    now: str | None = None
    """Where RKE2 has it."""


class EtcdKeys(Record, frozen=True):
    releases: Range
    """Of RKE2, whose etcd has them."""
    types: dict[EtcdType, tuple[str, ...]]


class EtcdFile(Record, frozen=True):
    """The flags that are keys of etcd's config file too."""

    sources: Sources
    keys: tuple[EtcdKeys, ...]

    def type_of(self, flag: str, release: Version) -> EtcdType | None:
        groups = (each.types for each in self.keys if release in each.releases)
        return next((kind for types in groups for kind in types if flag in types[kind]), None)


class IngressNginx(Record, frozen=True):
    """The RKE2 releases whose chart does so."""

    sources: Sources
    forces_default_class: Range
    refuses_critical_annotations: Range


class ClusterObjectLimits(Record, frozen=True):
    """What Rancher's Cluster object can hold."""

    sources: Sources
    since: Version
    """The first Rancher that has every field that is written."""
    keys: tuple[str, ...]
    """The keys of config.yaml that Rancher passes on."""
    later_keys: dict[str, Range]
    """Those that it passes on only for some releases of RKE2."""
    fields: dict[str, str]
    """The keys that Rancher sets itself, each from a dotted path in rkeConfig."""
    namespaces: tuple[str, ...]
    """Those of Rancher's agents."""

    def takes(self, key: str, release: Version) -> bool:
        return key in (*self.keys, *self.fields) or release in self.later_keys.get(key, ())


class Rke2Mapping(Record, frozen=True):
    """Keys of cluster.yml are dotted, with `*` for each item of a list."""

    sources: Sources
    settings: dict[str, Setting]
    flags: dict[str, str]
    """To `COMPONENT FLAG`."""
    charts: dict[str, dict[str, str]]
    """By chart, to the dotted path of a value."""
    defaults: dict[str, str]
    """Values that say what RKE2 does anyway."""
    without_counterpart: tuple[Reason, ...]
    flag_settings: dict[str, str]
    """Flags that RKE2 derives from a key of config.yaml, by `COMPONENT FLAG`."""
    reserved_flags: tuple[Reason, ...]
    """Flags that RKE2 has to set itself, as patterns of `COMPONENT FLAG`."""
    host_paths: dict[str, HostPath]
    """What an RKE1 node has, and an RKE2 node has not."""
    etcd: EtcdFile
    ingress_nginx: IngressNginx
    provisioning: ClusterObjectLimits
    docker_hub: tuple[str, ...]
    """The names under which its login is looked up. The first is the usual one."""
    chart_switches: dict[str, str]
    """Values of Rancher's charts whose `enabled` is for RKE1, and their counterparts."""

    def host_path(self, path: str) -> tuple[str, HostPath] | None:
        """The one that `path` is, or lies in."""
        inside = (each for each in self.host_paths.items() if f"{path}/".startswith(f"{each[0]}/"))
        return max(inside, key=lambda each: len(each[0]), default=None)
