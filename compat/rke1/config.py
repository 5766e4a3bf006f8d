"""What RKE does with a cluster.yml: the keys that it reads, their defaults, and what it deploys."""

from compat.decoding import Record
from compat.hazards import Condition, Sources
from compat.versions import Range, Version


class ConfigKey(Record, frozen=True):
    json: str | None = None
    """Its name in cluster.rkestate and Rancher's API, where that differs by more than style."""
    rke: Range | None = None
    """The releases that read it. None for all."""
    any_style: bool = False
    """True where only the JSON name is on record, so its YAML spelling is not certain."""


class Default(Record, frozen=True):
    value: str
    kubernetes: Range | None = None


class BundledAddon(Record, frozen=True):
    component: str | None
    """None for images that every cluster needs and that have no version of their own."""
    images: tuple[str, ...]
    """`system_images` keys. The first gives the add-on's version."""
    when: tuple[Condition, ...] = ()


class CloudProvider(Record, frozen=True):
    stops: Version
    """The first minor on which the in-tree provider does not start as configured."""
    how: str
    volume_plugin: str
    """Its disks' key among the volume plugins."""
    external_name: str = "external"


class RkeFacts(Record, frozen=True):
    end_of_life: str
    defaults: dict[str, tuple[Default, ...]]
    """By dotted key. The first default whose range holds applies."""
    addons: tuple[BundledAddon, ...]
    cloud_providers: dict[str, CloudProvider]
    sources: Sources


def unstyled(key: str) -> str:
    """One form for `kube-api`, `kube_api` and `kubeApi`."""
    return key.replace("-", "").replace("_", "").lower()
