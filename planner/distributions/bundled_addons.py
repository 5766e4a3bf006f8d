"""What runs at a stop: Kubernetes, the binary, and the add-ons that RKE bundles."""

from collections.abc import Mapping
from typing import Self

from msgspec import Struct

from compat.graph import UNKNOWN, Distribution, Pairing, Stop, pairing
from compat.images import image_version
from compat.versions import version
from migrations.deployed import Deployed
from migrations.rke1.config import ClusterConfig
from migrations.rke1.system_images import images_at, pins, stock_images_at
from migrations.subjects import Field
from planner.model.plan import Move, Support

_SUPPORT: dict[Pairing, Support] = {Pairing.LISTED: "supported", Pairing.ACCEPTED: "unsupported"}


class Stack(Struct, frozen=True):
    versions: dict[str, str] = {}
    support: dict[str, Support] = {}
    images: set[str] = set()
    """The stock images in use, under their public names."""
    pinned_at: dict[str, Field] = {}

    @classmethod
    def at(cls, stop: Stop, distribution: Distribution, config: ClusterConfig) -> Self:
        stack, catalog = cls(), config.catalog
        support = _SUPPORT.get(pairing(catalog, stop), "unknown")
        for name, release in (("rke", stop.rke), ("kubernetes", stop.kubernetes)):
            if release and release != UNKNOWN:
                stack.versions[name], stack.support[name] = release.text, support
        if not distribution.is_rke1:
            return stack
        pinned = {pin.key: pin for pin in pins(config)}
        stock = stock_images_at(catalog, stop)
        images = images_at(list(pinned.values()), catalog, stop, moved=False)
        for addon in config.addons(stop.kubernetes):
            public = (
                pinned[key].stock if key in pinned else stock.get(key) for key in addon.images
            )
            stack.images.update(filter(None, public))
            key = addon.images[0]
            if addon.component and (release := image_version(images.get(key, ""))):
                is_stock = key not in pinned or pinned[key].stock == stock.get(key)
                stack.versions[addon.component] = release.text
                stack.support[addon.component] = support if is_stock else "unknown"
                if key in pinned:
                    stack.pinned_at[addon.component] = pinned[key].field
        return stack

    def moves_to(self, other: "Stack") -> tuple[Move, ...]:
        return tuple(
            Move(name, self.versions.get(name), other.versions.get(name))
            for name in {**other.versions, **self.versions}
            if self.versions.get(name) != other.versions.get(name)
        )


def bundled(
    before: Stop, after: Stop, distribution: Distribution, config: ClusterConfig
) -> list[Deployed]:
    """The add-ons that RKE takes from one stop to the next, as rules see them."""
    old, new = (Stack.at(stop, distribution, config).versions for stop in (before, after))
    return [
        Deployed(name, version(at), version(old.get(name, at)), is_bundled=True)
        for name, at in new.items()
        if name in config.catalog.addons
    ]


def stop_in(state: Mapping[str, str | None]) -> Stop:
    kubernetes, rke = state.get("kubernetes"), state.get("rke")
    return Stop(version(kubernetes) if kubernetes else UNKNOWN, version(rke) if rke else None)
