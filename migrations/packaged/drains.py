"""Whether an upgrade of RKE2 or K3s evicts the pods of each node."""

from collections.abc import Iterator

from msgspec import Struct

from migrations.kubernetes.selectors import is_empty, selects
from migrations.packaged.config import PackagedConfig
from migrations.subjects import Field, field_of


class Drain(Struct, frozen=True):
    by: str
    """Who drains, in words."""
    pods: Field
    """The selector of those that it evicts. An empty one takes all."""

    def evicts(self, labels: Field) -> bool:
        return is_empty(self.pods) or selects(self.pods, labels)


def evicting_drains(packaged: PackagedConfig) -> Iterator[Drain]:
    """With disableEviction a drain deletes the pods, and no budget holds it up."""
    for plan in packaged.plans:
        drain = plan["spec"]["drain"]
        if isinstance(drain.value, dict) and drain["disableEviction"].value is not True:
            yield Drain(f"the Plan {plan.name}", drain["podSelector"])
    clusters = packaged.built or filter(None, [packaged.cluster])
    if any(_rancher_evicts(each["spec"]) for each in clusters):
        yield Drain("Rancher", field_of(None))


def _rancher_evicts(spec: Field) -> bool:
    strategy = spec["rkeConfig"]["upgradeStrategy"]
    options = [strategy["controlPlaneDrainOptions"], strategy["workerDrainOptions"]]
    switches = [e["enabled"] for e in options if e["disableEviction"].value is not True]
    switches += [
        spec[f"{name}Config"][f"{name}upgradeStrategy"][key]
        for name in ("rke2", "k3s")
        for key in ("drainServerNodes", "drainWorkerNodes")
    ]
    return any(each.value is True for each in switches)
