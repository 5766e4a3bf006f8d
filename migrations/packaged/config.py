"""What an RKE2 or K3s cluster is configured with, merged as the distribution merges it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal, TypeAlias

from msgspec import Struct

from compat.packaged import Role
from compat.versions import Packaged
from migrations.documents.values import KeyPath
from migrations.packaged.release_pin import ReleasePin
from migrations.spots import Spot
from migrations.subjects import Address, Field, Subject

Datastore: TypeAlias = Literal["etcd", "sqlite", "external"]

# As Go's strconv.ParseBool, which reads the flag that a key becomes.
_BOOLEANS = dict.fromkeys(("1", "t", "T", "true", "True", "TRUE"), True)
_BOOLEANS |= dict.fromkeys(("0", "f", "F", "false", "False", "FALSE"), False)


class NodeConfig(Struct, frozen=True, dict=True):
    """That of one node, or of the machines that one selector of a Rancher cluster picks."""

    layers: Sequence[Field]
    """Mappings with the keys of config.yaml. A later one wins."""
    is_from_rancher: bool = False
    """Rancher drops a key that ends in +, and one whose value is a number or a mapping."""
    role: Role | None = None
    """Where something other than its keys tells."""

    def keys_for(self, key: str) -> list[Field]:
        """Those in effect: the last `key`, which replaces all before it, and each later `key+`."""
        named = (each for each in self.entries if each.key.removesuffix("+") == key)
        return [each for each in named if not self.drops(each)]

    def drops(self, entry: Field) -> bool:
        is_plain = isinstance(entry.value, str | bool | list) and not entry.key.endswith("+")
        return self.is_from_rancher and not is_plain

    def values(self, key: str) -> list[Field]:
        """Each becomes one `--key=value`."""
        return [each for entry in self.keys_for(key) for each in items_of(entry)]

    @cached_property
    def entries(self) -> list[Field]:
        """Every key that no later one replaces, also those that Rancher then drops."""
        found: dict[str, list[Field]] = {}
        for entry in (each for layer in self.layers for each in layer.entries()):
            if entry.key.endswith("+") and not self.is_from_rancher:
                found.setdefault(entry.key.removesuffix("+"), []).append(entry)
            else:
                found[entry.key] = [entry]
        return [each for entries in found.values() for each in entries]

    def words(self, key: str) -> list[str]:
        """For a key that takes several names, which one value can also join with commas."""
        return [
            word.strip() for e in self.values(key) for word in e.text.split(",") if word.strip()
        ]

    def names_only(self, key: str, word: str) -> bool:
        return set(self.words(key)) == {word}

    def switch(self, key: str) -> bool | None:
        """Off unless it is set. None for a value that is no boolean, such as a variable."""
        values = self.values(key)
        return _BOOLEANS.get(values[-1].text) if values else False


class NodeSetting(Struct, frozen=True):
    """A key that no later one replaces on some node."""

    field: Field
    items: Sequence[Field]
    """Those of its values that reach a node."""
    nodes: Sequence[NodeConfig]

    @property
    def name(self) -> str:
        return self.field.key.removesuffix("+")

    @property
    def is_from_rancher(self) -> bool:
        return self.nodes[0].is_from_rancher


class PackagedConfig(Struct, frozen=True, dict=True):
    nodes: Sequence[NodeConfig] = ()
    """Empty if no file shows the configuration."""
    cluster: Subject | None = None
    """Rancher's object for a cluster that it provisions or has imported."""
    plans: Sequence[Subject] = ()
    """The system-upgrade-controller Plans that set the version, as their builds leave them."""
    pins: Sequence[ReleasePin] = ()
    parts: Mapping[Address, Sequence[str]] = {}
    """Where Kustomize builds `cluster`: the object and its patches, each with the other clusters
    that are built from it too. `nodes` are then those of the built object."""
    built: Sequence[Subject] = ()
    """`cluster` as its overlays leave it."""
    has_etcd_node: bool = False
    """Whether a saved or live Node has the role etcd."""
    holder: Subject | None = None
    """The first of whatever declares the cluster: a Plan, the Cluster object or an inventory."""

    @cached_property
    def settings(self) -> list[NodeSetting]:
        found: dict[tuple[Subject, KeyPath], NodeSetting] = {}
        for node in self.nodes:
            for entry in node.entries:
                items = [] if node.drops(entry) else items_of(entry)
                known = found.get(key := (entry.subject, entry.path))
                found[key] = NodeSetting(entry, items, [*(known.nodes if known else ()), node])
        return list(found.values())

    def settings_in(self, subject: Subject) -> list[NodeSetting]:
        """Those that it writes. None for another cluster's object."""
        if subject.address not in self.parts:
            return [each for each in self.settings if each.field.subject.address == subject.address]
        own = subject["spec"]["rkeConfig"]
        layers = [own["machineGlobalConfig"], *own.select("machineSelectorConfig.*.config")]
        entries = (each for layer in layers for each in layer.entries())
        return list(filter(None, map(self._left_by_overlays, entries)))

    def _left_by_overlays(self, entry: Field) -> NodeSetting | None:
        """Goes by value, since a patch can move an item or a selector to another index."""
        alike = [
            each
            for each in self.settings
            if each.field.key == entry.key and each.field.path[:3] == entry.path[:3]
        ]
        built = [item.value for each in alike for item in each.items]
        items = [each for each in items_of(entry) if each.value in built]
        if not (items or any(each.field.value == entry.value for each in alike)):
            return None
        return NodeSetting(entry, items, [node for each in alike for node in each.nodes])

    def values(self, key: str) -> list[Field]:
        """Those of all nodes, each once."""
        found = (each for node in self.nodes for each in node.values(key))
        return list({Spot.of(each): each for each in found}.values())

    def words(self, key: str) -> list[str]:
        return list(dict.fromkeys(word for node in self.nodes for word in node.words(key)))

    @property
    def is_provisioned(self) -> bool:
        return bool(self.cluster and self.cluster["spec"]["rkeConfig"].exists)

    @cached_property
    def possible_servers(self) -> Sequence[NodeConfig]:
        """All nodes, unless a selector of Rancher's picks the whole control plane."""
        return list(filter(_is_control_plane, self.nodes)) or self.nodes

    def datastore(self, distribution: Packaged) -> Datastore | None:
        """None if the files do not show it. Data of etcd on a server's disk outranks any key."""
        if self.has_etcd_node:
            return "etcd"
        others = [node for node in self.possible_servers if not node.words("datastore-endpoint")]
        inits = {node.switch("cluster-init") for node in others}
        # A node with `server` is an agent, or a server that has joined a cluster with etcd.
        first_servers = [node for node in others if not node.words("server")]
        may_init = bool(inits - {False})
        if self.words("datastore-endpoint"):
            return None if first_servers or may_init else "external"
        if distribution == "rke2" or self.is_provisioned or True in inits:
            return "etcd"
        if may_init:
            return None
        keys = (e.key for node in self.nodes for layer in node.layers for e in layer.entries())
        return "sqlite" if first_servers and not any(k.startswith("etcd-") for k in keys) else None


def _is_control_plane(node: NodeConfig) -> bool:
    whole = {"matchLabels": {"rke.cattle.io/control-plane-role": "true"}}
    layers = node.layers if node.is_from_rancher else ()
    return any(each.parent["machineLabelSelector"].value == whole for each in layers)


def items_of(entry: Field) -> list[Field]:
    return entry.items() if isinstance(entry.value, list) else [entry]


def machine_configs(cluster: Subject | None) -> list[NodeConfig]:
    """Those of a cluster that Rancher provisions: of every machine, and of each selector's."""
    if cluster is None or not (own := cluster["spec"]["rkeConfig"]).exists:
        return []
    entries = own["machineSelectorConfig"].items()
    selective = [each for each in entries if each["machineLabelSelector"].value]

    def layers(chosen: Field | None) -> list[Field]:
        configs = (e["config"] for e in entries if e is chosen or e not in selective)
        return [own["machineGlobalConfig"], *configs]

    return [NodeConfig(layers(each), is_from_rancher=True) for each in (None, *selective)]
