"""The images that `system_images` pins: where each is from, and how an upgrade affects it."""

import re
from typing import Literal

from msgspec import Struct

from compat.catalog import Catalog
from compat.graph import Stop
from compat.images import image_version
from compat.versions import Version
from migrations.rke1.config import ClusterConfig
from migrations.subjects import Field

_HYPERKUBE = re.compile(r"rancher/hyperkube:v[\d.]+-rancher\d+")
_DOCKER_HUB = ("", "docker.io/", "index.docker.io/")
# These publish other projects' own builds, which can share a name and tag with Rancher's.
_PUBLIC_REGISTRIES = ("docker.io", "quay.io", "gcr.io", "k8s.gcr.io", "registry.k8s.io", "ghcr.io")


class ImagePin(Struct, frozen=True):
    field: Field
    origin: Literal["stock", "mirror", "custom"]
    stock: str = ""
    """The stock image that it is, or that it is a copy of."""

    @property
    def key(self) -> str:
        return self.field.key

    @property
    def image(self) -> str:
        return self.field.text

    @property
    def mirror(self) -> str:
        return self.image.removesuffix(self._mirrored_part(self.stock))

    def _mirrored_part(self, stock: str) -> str:
        """Some mirrors keep an image's whole path, and some only its last part."""
        return stock if self.image.endswith(self.stock) else stock.rpartition("/")[2]

    def is_ahead_of(self, wanted: str, minor: Version, catalog: Catalog) -> bool:
        """Whether it is from a later minor version, so that removing the pin would downgrade."""
        mine, theirs = image_version(self.stock), image_version(wanted)
        from_later = catalog.stock_images.get(self.stock, minor) > minor
        return self.key != "kubernetes" and from_later and bool(mine and theirs and mine > theirs)

    def after_move(self, wanted: str | None, minor: Version, catalog: Catalog) -> str | None:
        """What is pinned once the cluster is on a build that wants `wanted`. None for nothing."""
        if self.origin == "custom" or (wanted and self.is_ahead_of(wanted, minor, catalog)):
            return self.image
        if self.origin == "stock":
            return None
        return self.mirror + self._mirrored_part(wanted) if wanted else self.image


def pins(config: ClusterConfig) -> list[ImagePin]:
    return [
        _classified(field, config)
        for field in config["system_images"].entries()
        if field.text and f"system_images.{field.key}" in config.catalog.config_keys
    ]


def _classified(field: Field, config: ClusterConfig) -> ImagePin:
    image, stock_images = field.text, config.catalog.stock_images
    path = "/".join(image.split("/")[-2:])
    # Rancher's own hyperkube is stock even where the catalog lacks that tag.
    if path in stock_images or _HYPERKUBE.fullmatch(path):
        is_default = image.removesuffix(path) in (*_DOCKER_HUB, f"{config.default_registry}/")
        return ImagePin(field, "stock" if is_default else "mirror", path)
    host, name = image.partition("/")[0], image.rpartition("/")[2]
    is_private = "/" in image and any(c in host for c in ".:") and host not in _PUBLIC_REGISTRIES
    namesakes = (stock for stock in stock_images if stock.endswith(f"/{name}"))
    if is_private and (stock := next(namesakes, None)):
        return ImagePin(field, "mirror", stock)
    return ImagePin(field, "custom")


def stock_images_at(catalog: Catalog, stop: Stop) -> dict[str, str]:
    build = catalog.builds.get(stop.kubernetes)
    return build.images_under(stop.rke) if build else {}


def images_at(
    pinned: list[ImagePin], catalog: Catalog, stop: Stop, *, moved: bool
) -> dict[str, str]:
    """By `system_images` key, what runs at a stop: today, or once a move has patched the pins."""
    images = stock_images_at(catalog, stop)
    for pin in pinned:
        kept = pin.after_move(images.get(pin.key), stop.kubernetes.line, catalog)
        if image := kept if moved else pin.image:
            images[pin.key] = image
    return images
