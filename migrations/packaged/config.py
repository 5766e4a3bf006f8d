"""What an RKE2 or K3s cluster is configured with, merged as the distribution merges it."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from compat.versions import Packaged
from migrations.packaged.release_pin import ReleasePin
from migrations.spots import Spot
from migrations.subjects import Field, Subject

Datastore: TypeAlias = Literal["etcd", "sqlite", "external"]


class NodeConfig(Struct, frozen=True):
    """That of one node, or of the machines that one selector of a Rancher cluster picks."""

    layers: Sequence[Field]
    """Mappings with the keys of config.yaml. A later one wins."""
    is_from_rancher: bool = False
    """Rancher drops a key that ends in +."""

    def keys_for(self, key: str) -> list[Field]:
        """Those in effect: the last `key`, which replaces all before it, and each later `key+`."""
        found: list[Field] = []
        for entry in (each for layer in self.layers for each in layer.entries()):
            if entry.key == key:
                found = [entry]
            elif entry.key == f"{key}+" and not self.is_from_rancher:
                found.append(entry)
        return found

    def values(self, key: str) -> list[Field]:
        """Each becomes one `--key=value`."""
        lists = (e.items() if isinstance(e.value, list) else [e] for e in self.keys_for(key))
        return [each for items in lists for each in items]

    def words(self, key: str) -> list[str]:
        """For a key that takes several names, which one value can also join with commas."""
        return [
            word.strip() for e in self.values(key) for word in e.text.split(",") if word.strip()
        ]


class PackagedConfig(Struct, frozen=True):
    nodes: Sequence[NodeConfig] = ()
    """Empty if no file shows the configuration."""
    cluster: Subject | None = None
    """Rancher's object for a cluster that it provisions or has imported."""
    plans: Sequence[Subject] = ()
    """The system-upgrade-controller Plans that set the version, as their builds leave them."""
    pins: Sequence[ReleasePin] = ()

    def values(self, key: str) -> list[Field]:
        """Those of all nodes, each once."""
        found = (each for node in self.nodes for each in node.values(key))
        return list({Spot.of(each): each for each in found}.values())

    def words(self, key: str) -> list[str]:
        return list(dict.fromkeys(word for node in self.nodes for word in node.words(key)))

    @property
    def is_provisioned(self) -> bool:
        return bool(self.cluster and self.cluster["spec"]["rkeConfig"].exists)

    def datastore(self, distribution: Packaged) -> Datastore | None:
        """None if the files do not show it. Data of etcd on a server's disk outranks any key."""
        if self.words("datastore-endpoint"):
            return "external"
        if distribution == "rke2" or self.is_provisioned or "true" in self.words("cluster-init"):
            return "etcd"
        # A node with `server` is an agent, or a server that has joined a cluster with etcd.
        first_servers = [node for node in self.nodes if not node.words("server")]
        keys = (e.key for node in self.nodes for layer in node.layers for e in layer.entries())
        return "sqlite" if first_servers and not any(k.startswith("etcd-") for k in keys) else None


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
