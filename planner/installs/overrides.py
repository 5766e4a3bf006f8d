"""Chart values that fix an image, and so would hold it back when the chart moves."""

from collections.abc import Iterator

from compat.versions import Version, maybe_version
from migrations.deployed import Spot
from migrations.fields import Field
from planner.installs.install import Pin
from planner.inventory.charts import ChartUse

_MAIN_IMAGES = ("image", "controller.image")


def overridden_version(use: ChartUse) -> Version | None:
    return next(filter(None, (maybe_version(tag.text) for tag in _main_tags(use))), None)


def override_pins(use: ChartUse, running: Version) -> Iterator[Pin]:
    """Those of the main image, and of any other that is at the same version."""
    number = running.text.removeprefix("v")
    main = {tag.path for tag in _main_tags(use)}
    for field in _scalars(use.values) if use.values else ():
        is_same = field.text.removeprefix("v") == number
        is_tag = field.key.lower().endswith("tag")
        if field.path in main or (is_tag and is_same):
            yield Pin(
                Spot.of(field),
                "tag",
                "release" if is_same and not running.core.prerelease else None,
            )
        elif field.key.startswith(("digest", "sha")):  # which outranks any tag
            tag = field.parent["tag"]
            is_main = any(str(field.parent) == f"{use.values}.{path}" for path in _MAIN_IMAGES)
            if is_main or tag.text.removeprefix("v") == number:
                yield Pin(Spot.of(field), "tag", None)
    for field in (each for holder in use.other_values for each in _scalars(holder)):
        if number in field.text:
            yield Pin(Spot.of(field), "tag", None)


def _main_tags(use: ChartUse) -> list[Field]:
    paths = (*(f"{image}.tag" for image in _MAIN_IMAGES), "rancherImageTag")
    return [tag for path in paths if use.values for tag in use.values.select(path) if tag.text]


def _scalars(field: Field) -> list[Field]:
    if not isinstance(field.value, dict | list):
        return [field] if field.text else []
    return [each for inner in field.entries() or field.items() for each in _scalars(inner)]
