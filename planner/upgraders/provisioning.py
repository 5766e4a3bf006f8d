"""An RKE2 or K3s cluster that Rancher has provisioned or imported, and upgrades."""

from collections import Counter
from collections.abc import Iterator

from compat.records import replace
from migrations.chart_pin import Caveat
from migrations.spots import Spot
from migrations.subjects import Subject
from planner.repository.built import BuiltObjects
from planner.upgraders.install_script import InstallScript
from planner.upgraders.release_pins import release_pin
from planner.upgraders.upgrader import Declaration


class Provisioning(InstallScript):
    name = "provisioning"
    managed_by = "rancher"
    kinds = ("Cluster",)

    def find_clusters(self, objects: BuiltObjects) -> Iterator[Declaration]:
        clusters = [each for each in objects.of_kind("Cluster") if objects.is_asked_for(each)]
        provisioned = {each.name for each in clusters if _is_provisioned(each)}
        found: dict[tuple[str, Spot], Declaration] = {}
        for cluster in clusters:
            spec = cluster["spec"]
            name, field = cluster.name, spec["kubernetesVersion"]
            if cluster.api_version.startswith("management.cattle.io/"):
                name = spec["displayName"].text or name
                fields = (spec[key]["kubernetesVersion"] for key in ("rke2Config", "k3sConfig"))
                field = next((each for each in fields if each.text), field)
                if name in provisioned:  # Rancher keeps this copy in step by itself
                    continue
            elif not _is_provisioned(cluster):
                continue
            if field.text:
                pin = release_pin(field, "version", objects, [cluster.address])
                distribution = pin.version.packaged if pin.version else None
                found[name, pin.at] = Declaration(self, distribution, name, [cluster], [pin])
        shared = Counter(at for _, at in found)
        for (_, at), each in found.items():
            yield _with_shared_pin(each) if shared[at] > 1 else each


def _is_provisioned(cluster: Subject) -> bool:
    is_ranchers = cluster.api_version.startswith("provisioning.cattle.io/")
    return is_ranchers and bool(cluster["spec"]["kubernetesVersion"].text)


def _with_shared_pin(cluster: Declaration) -> Declaration:
    (pin,) = cluster.pins
    obstacle = Caveat(
        pin.at,
        "This line sets the version of other clusters too, and they would all be upgraded at once.",
        f"Give {cluster.name} a version of its own, and refresh the plan.",
    )
    return replace(cluster, pins=[replace(pin, obstacles=(*pin.obstacles, obstacle))])
