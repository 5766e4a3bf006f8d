"""An RKE configuration as RKE reads it, whichever way it is spelt, with its defaults."""

from collections.abc import Iterator

from msgspec import Struct

from compat.catalog import Catalog
from compat.rke1.config import BundledAddon, unstyled
from compat.versions import Version
from migrations.arguments import Argument
from migrations.subjects import CLUSTER_CONFIG, Address, Field, Subject

RANCHER_KEY = "rancher_kubernetes_engine_config"
RKE_SOURCE = "https://github.com/rancher/rke/blob/v1.6.3"

COMPONENTS = {
    "kube-api": "kube-apiserver",
    "kube-controller": "kube-controller-manager",
    "scheduler": "kube-scheduler",
    "kubelet": "kubelet",
    "kubeproxy": "kube-proxy",
}
_ARGUMENT_KEYS = ("extra_args", "extra_args_array", "win_extra_args", "win_extra_args_array")
_NO_CONFIG = Subject(Address("", 0), CLUSTER_CONFIG, {})


class ClusterConfig(Struct, frozen=True):
    catalog: Catalog
    subject: Subject = _NO_CONFIG

    @property
    def exists(self) -> bool:
        return self.subject is not _NO_CONFIG

    @property
    def is_rancher_form(self) -> bool:
        return self.subject.address.item == (RANCHER_KEY,)

    def __getitem__(self, dotted_key: str) -> Field:
        """Takes cluster.yml's spelling, and finds Rancher's too where the file is Rancher's."""
        return self.within(self.subject.root, dotted_key)

    def within(self, field: Field, dotted_key: str) -> Field:
        for key in dotted_key.split("."):
            if self.is_rancher_form and not field[key].exists:
                spellings = (e.key for e in field.entries() if unstyled(e.key) == unstyled(key))
                key = next(spellings, key)
            field = field[key]
        return field

    def setting(self, dotted_key: str, kubernetes: Version) -> str:
        """The value in force on a version, as text. A list reads as its items, with commas."""
        field = self[dotted_key]
        if text := field.text or ",".join(field.words()):
            return text
        for default in self.catalog.rke.defaults.get(dotted_key, ()):
            if not default.kubernetes or kubernetes in default.kubernetes:
                return default.value
        return ""

    def arguments(self) -> Iterator[Argument]:
        for service, component in COMPONENTS.items():
            for key in _ARGUMENT_KEYS:
                for field in self[f"services.{service}.{key}"].entries():
                    yield Argument(component, field)

    def addons(self, kubernetes: Version) -> list[BundledAddon]:
        """What RKE deploys for this configuration."""
        return [
            addon
            for addon in self.catalog.rke.addons
            if all(c.admits(self.setting(c.setting or "", kubernetes)) for c in addon.when)
        ]

    @property
    def default_registry(self) -> str:
        """RKE puts it in front of every image that is not pinned."""
        defaults = (r for r in self["private_registries"].items() if r["is_default"].value is True)
        return next((registry["url"].text for registry in defaults), "")
