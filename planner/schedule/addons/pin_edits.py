"""Edit all the lines that pin an add-on's version, or none of them."""

import re
from collections.abc import Sequence

from msgspec import Struct

from compat.images import tag_of
from compat.versions import Version, maybe_version
from migrations.addresses import public_address
from migrations.rule import Problem
from migrations.subjects import Address, Field
from planner.cluster.addons.detect import VERSION_IN_TEXT
from planner.cluster.addons.installed import VersionPin, program_of, spoken
from planner.cluster.view import ClusterView
from planner.repository.kustomize.kustomizations import is_remote
from planner.route.route import Upgrade

_CRDS_FIRST = ("crds", "chart", "tag", "image")
_PLAIN_TAG = re.compile(r"v?\d+(\.\d+){1,2}")
_FROZEN = "k8s.gcr.io/"


class PinMoves(Struct):
    """Either `drafts` or `stuck`: an add-on is never upgraded by half."""

    drafts: list[Field] = []
    written: list[tuple[VersionPin, str]] = []
    stuck: list[tuple[Field, str]] = []
    """Each pin that has to be changed by hand, with what to do."""
    remarks: Sequence[Problem] = ()
    rejected: list[Field] = []
    """The drafts, if they were rejected in the review."""


def move_pins(upgrade: Upgrade, view: ClusterView) -> PinMoves:
    moves = PinMoves()
    drafts: dict[Address, Field] = {}
    others = []
    pins = upgrade.options.installed.pins
    for pin in (each for form in _CRDS_FIRST for each in pins if each.form == form):
        at = view.field_at(pin.spot)
        program = program_of(upgrade.new)
        if pin.form == "tag" and program == program_of(upgrade.old):  # only the chart moves
            continue
        new = program if pin.counts == "release" else upgrade.options.chart_for(upgrade.new)
        written = maybe_version(at.text) if pin.form == "crds" and pin.counts else None
        if written and new and written > new:  # CRDs may be ahead, and are never taken back
            continue
        for each in pin.obstacles:
            moves.stuck.append((view.field_at(each.at), f"{each.cause} {each.remedy}"))
        if obstacle := _obstacle(upgrade, pin, at.text, new):
            moves.stuck += [] if pin.obstacles else [(at, obstacle)]
            continue
        assert new
        text = _with_version(pin, at.text, new)
        drafts.setdefault(pin.spot.address, at.draft()).beside(at).set(text)
        moves.written.append((pin, text))
        others.append((at, f"Set this line to {text} when you change the other version pins."))
    if moves.stuck:
        return PinMoves(stuck=moves.stuck + others)
    moves.drafts = [draft for draft in drafts.values() if draft.operations]
    return moves


def _obstacle(upgrade: Upgrade, pin: VersionPin, text: str, new: Version | None) -> str | None:
    addon, wanted = upgrade.options.addon, spoken(upgrade.options.installed.name, upgrade.new)
    if pin.form == "image":
        start = addon.image_moves_from
        if start is None or upgrade.old < start:
            return (
                f"Replace this manifest with the one that upstream publishes for {wanted}, and "
                "redo your own changes in it: changing only the image is not enough. Finish this "
                "step with the new manifest before you refresh the plan."
            )
        is_plain = _PLAIN_TAG.fullmatch(tag_of(text)) and "@" not in text
        if not is_plain or re.search(r"^gcr\.io/|-(amd64|arm64|arm):", text):
            return f"The image name for {wanted} cannot be derived from this one. Set it by hand."
    written = maybe_version(text)
    ahead = f"This pin is newer than {wanted}. Set it to the running version, and refresh the plan."
    if pin.counts is None and written and pin.form == "tag" and written > upgrade.new:
        return ahead
    if pin.counts is None or not text:
        return f"This line also pins the version. Change it by hand to the one for {wanted}."
    if new is None:
        return f"No version of this chart is known to install {wanted}. Use the upstream chart."
    if written and written > new:
        return ahead
    if pin.form == "chart" and "@sha" in text:
        return f"The digest overrides the version. Change both by hand to those of {wanted}."
    is_stable = text.startswith("oci://") or re.search(r"/releases/download/[a-z-]*[\d.]+/", text)
    # A patch repeats the text that it replaces, so it must not be one with a secret in it.
    if is_remote(text) and not (is_stable and public_address(text) == text):
        return f"Change this URL by hand to the one for {wanted}. The path may have changed too."
    return None


def _with_version(pin: VersionPin, text: str, new: Version) -> str:
    number = new.text.removeprefix("v")
    if pin.form == "image":
        name, _, tag = text.rpartition(":")
        if name.startswith(_FROZEN):  # which gets no new images
            name = name.replace(_FROZEN, "registry.k8s.io/", 1)
        return f"{name}:{VERSION_IN_TEXT.sub(number, tag)}"
    if maybe_version(text) or text == pin.old:  # that may be a range
        return new.text if text.startswith("v") else number
    if maybe_version(text.replace("_", "+")):  # as an OCI tag spells it
        return number.replace("+", "_")
    # In an address, the host may have numbers too.
    olds = [pin.old.removeprefix("v")] if pin.old else VERSION_IN_TEXT.findall(text)
    return re.sub(rf"(?<![\d.]){re.escape(olds[0])}(?!\.?\d)", number, text) if olds else number
