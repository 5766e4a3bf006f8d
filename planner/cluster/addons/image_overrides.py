"""Image tags in values and patches, which keep the old version running when a chart is upgraded."""

import re
from collections.abc import Iterator

from msgspec import Struct

from compat.addons import Addon
from compat.images import is_image_of, path_of, tag_of
from compat.versions import Version, maybe_version
from migrations.chart_pin import Caveat, ChartPin
from migrations.chart_values import merged_values
from migrations.documents.values import KeyPath, dotted
from migrations.spots import Spot
from migrations.subjects import Field, field_of
from migrations.wording import is_placeholder
from planner.cluster.addons.installed import Counts, VersionPin

MAIN_TAGS = {
    *(("image", "tag"), ("controller", "image", "tag"), ("global", "image", "tag")),
    *(("imageTag",), ("rancherImageTag",), ("global", "tag")),
}
_MAY_PIN = re.compile("tag|version|digest|sha|image|repository|^value$|^\\d+$", re.IGNORECASE)
_NO_IMAGES = re.compile(r"labels$|annotations$|selector$|env(vars)?$|tags$", re.IGNORECASE)
_TAG_KEY = re.compile(r"image[-_]?tag$", re.IGNORECASE)
_DIGEST_KEY = re.compile(r"digest(chroot)?$|^sha(256)?$", re.IGNORECASE)
_REFERENCE = re.compile(r"[\w./-]+(?::\d+/[\w./-]+)?(?::[\w.-]+)?(?:@sha256:\w+)?")


class _Value(Struct, frozen=True):
    path: KeyPath
    at: Spot
    text: str
    is_editable: bool
    beside: Field
    """The mapping that holds it, once all layers are merged."""

    @property
    def image(self) -> str:
        """The name of the image that it is the tag of, if the values give one."""
        return self.beside["repository"].text or self.beside["image"].text


def running_version(pin: ChartPin, app: Version) -> Version:
    """The tag that the values give the main image, or else the chart's own appVersion."""
    return pinned_version(pin) or app


def pinned_version(pin: ChartPin) -> Version | None:
    whole = field_of(merged_values(pin.values))
    tags = (maybe_version(whole.at(path).text) for path in MAIN_TAGS)
    return min(filter(None, tags), default=None)


def pins_in_values(pin: ChartPin, addon: Addon, running: Version) -> Iterator[VersionPin | Caveat]:
    """A pin for each image that is the add-on's own, and a warning for each that may be."""
    number = running.text.removeprefix("v")
    for value in _values(pin):
        tag = _tag_in(value, addon)
        if not tag:
            if _is_templated_image(value):
                yield _image_warning(value.at, dotted(value.path))
            continue
        is_same = tag.removeprefix("v") == number and "@" not in value.text
        if not addon.is_rancher_chart and _is_own(value, tag, addon, running):
            can_move = is_same and value.is_editable and not running.core.prerelease
            yield VersionPin(value.at, "tag", "release" if can_move else None, tag)
        elif _may_be_own(value, tag, addon, running):
            yield _image_warning(value.at, dotted(value.path))
    for layer in (each for each in pin.values if each.unread):
        if layer.under and _is_tag(layer.under, field_of({})):
            cause = f"{dotted(layer.under)} comes from {layer.unread}, which was not read."
            remedy = "Change that tag by hand, together with the chart's version."
            yield VersionPin(layer.at, "tag", None, obstacles=(Caveat(layer.at, cause, remedy),))
        elif not layer.under or "image" in str(layer.under[-1]).lower():
            yield Caveat(
                layer.at,
                f"This release takes values from {layer.unread}, which was not read. An image tag "
                "there would keep the old version running.",
                "Look for image tags and digests there, and update them with the chart.",
                "values",
            )


def _image_warning(at: Spot, what: str) -> Caveat:
    return Caveat(
        at,
        f"{what} pins an image, which does not change when the chart is upgraded.",
        "Check that the image works with the new chart, or remove the pin to use the default.",
        "values",
    )


def pins_in_patches(root: Field, addon: Addon, running: Version) -> Iterator[VersionPin | Caveat]:
    """In Kustomize's `images`, and in the patches of what a chart or a remote base gives."""
    number = running.text.removeprefix("v")
    for field in _strings(root):
        entry = field.parent
        if field.key in ("newTag", "newName", "digest"):
            is_own = is_image_of(entry["name"].text, addon.images)
            tag = tag_of(field.text) if field.key == "newName" else field.text
            if is_own and (tag or "@" in field.text):
                is_same = tag.removeprefix("v") == number and "@" not in field.text
                yield VersionPin(Spot.of(field), "tag", "release" if is_same else None, tag)
            continue
        # Argo CD writes a whole entry of `images` as name=image.
        is_renamed = "=" in field.text and is_image_of(field.text.partition("=")[0], addon.images)
        for image in _REFERENCE.findall(field.text) if ":" in field.text else ():
            tag = tag_of(image)
            if (tag or "@" in image) and (is_renamed or _is_named_for(image, addon)):
                is_whole = image == field.text.rpartition("=")[2] and "@" not in image
                counts: Counts = "release" if is_whole and tag.removeprefix("v") == number else None
                yield VersionPin(Spot.of(field), "tag", counts, tag)
            elif "/" in image and _has_same_minor(tag, running):
                yield _image_warning(Spot.of(field), "This patch")


def _values(pin: ChartPin) -> list[_Value]:
    """Each scalar that may pin an image, and that no later layer replaces."""
    whole = field_of(merged_values(pin.values))
    found = {}
    for layer in (each for each in pin.values if not each.unread):
        for path, at in layer.leaves():
            if path and _MAY_PIN.search(str(path[-1])) and (text := whole.at(path).text):
                found[path] = _Value(path, at, text, layer.is_editable, whole.at(path[:-1]))
    return list(found.values())


def _tag_in(value: _Value, addon: Addon) -> str | None:
    """The tag or the digest that it sets, if it sets one."""
    if any(isinstance(key, str) and _NO_IMAGES.search(key) for key in value.path[:-1]):
        return None
    if _is_digest(value) or _is_tag(value.path, value.beside):
        return value.text
    is_reference = ":" in value.text and _REFERENCE.fullmatch(value.text)
    if is_reference and is_image_of(value.text, addon.images):
        return tag_of(value.text) or value.text
    return None


def _is_digest(value: _Value) -> bool:
    return bool(_DIGEST_KEY.search(str(value.path[-1]))) and value.text not in ("true", "false")


def _is_tag(path: KeyPath, beside: Field) -> bool:
    key, above = str(path[-1]), " ".join(map(str, path[-3:-1])).lower()
    if path in MAIN_TAGS or _TAG_KEY.search(key):
        return True
    has_image = any(beside[each].text for each in ("repository", "registry", "hub", "image"))
    is_image_version = key == "version" and above.endswith("image")
    return is_image_version or (key == "tag" and ("image" in above or has_image))


def _is_templated_image(value: _Value) -> bool:
    is_whole_image = value.path[-1] == "image" and not value.beside["tag"].exists
    return is_whole_image and is_placeholder(value.text)


def _is_own(value: _Value, tag: str, addon: Addon, running: Version) -> bool:
    is_digest = _is_digest(value)
    path = (*value.path[:-1], "tag") if is_digest else value.path
    if path in MAIN_TAGS:
        return True
    key = _key_of(value, addon)
    if value.image or (tag != value.text and not is_digest):
        image = value.image or value.text
        return _is_named_for(image, addon) or bool(key and path_of(image).endswith(key))
    return bool(key) or _has_same_minor(value.beside["tag"].text if is_digest else tag, running)


def _may_be_own(value: _Value, tag: str, addon: Addon, running: Version) -> bool:
    is_nameless = not (value.image or _is_digest(value))
    return is_nameless or bool(_key_of(value, addon)) or _has_same_minor(tag, running)


def _key_of(value: _Value, addon: Addon) -> str | None:
    """The key that says which of the add-on's images it is, as in webhook.image.tag."""
    key = next((str(each).lower() for each in value.path[-2::-1] if each != "image"), "")
    is_known = addon.images[1:] and any(re.split("[-/]", e)[-1] == key for e in addon.images)
    return key if is_known else None


def _is_named_for(image: str, addon: Addon) -> bool:
    """A mirror may write cert-manager-webhook as cert-manager/webhook."""
    flat = [each.replace("/", "-") for each in addon.images]
    last_two = "-".join(path_of(image).split("/")[-2:])
    return is_image_of(image, addon.images) or last_two in flat


def _has_same_minor(tag: str, running: Version) -> bool:
    return bool(re.search(rf"(?<![\d.]){re.escape(running.line.text)}(?!\d)", tag))


def _strings(field: Field) -> Iterator[Field]:
    for inner in field.entries() or field.items():
        if isinstance(inner.value, str):
            yield inner
        elif inner.key not in ("helmCharts", "resources", "patches", "patchesJson6902"):
            yield from _strings(inner)
