"""The images that a render names."""

import re
from collections.abc import Iterator

from msgspec import Struct

from compat.closed_registries import closed_registry_of
from compat.images import path_of
from migrations.documents.values import Json
from planner.charts.objects.manifest import Manifest, holds_any, texts_in

# Neither a login nor a variable fits this.
_IMAGE = re.compile(r"[a-z0-9][\w.-]*(:\d+)?(/[\w.-]+)*(:[\w.+-]+)?(@sha256:[0-9a-f]+)?", re.ASCII)
_ONLY_DATA = ("ConfigMap", "Secret", "CustomResourceDefinition")


class ClosedImage(Struct, frozen=True, order=True):
    registry: str
    """A prefix of `closed_registries`."""
    name: str
    """Without its tag. If the user's values name it, then the template that has it."""


def images_in(manifest: Manifest) -> dict[str, str]:
    """Each with a template that has it. Custom resources count, as an operator runs theirs."""
    objects = (each for each in manifest.values() if each.key.kind not in _ONLY_DATA)
    return {image: each.template for each in objects for image in _images(each.root["spec"].value)}


def _images(value: Json) -> Iterator[str]:
    image = value.get("image") if isinstance(value, dict) else None
    if isinstance(image, str) and _IMAGE.fullmatch(image):
        yield image
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from _images(inner)


def closed_images(images: dict[str, str], values: Json) -> tuple[ClosedImage, ...]:
    found = set()
    for image, template in images.items():
        if registry := closed_registry_of(image):
            is_users = holds_any(path_of(image), map(path_of, texts_in(values)))
            name = f"an image in {template}" if is_users else path_of(image)
            found.add(ClosedImage(registry.prefix, name))
    return tuple(sorted(found))
