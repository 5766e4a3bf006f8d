"""Render a release with two versions of its chart, and compare the objects."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from msgspec import Struct

from compat.closed_registries import closed_registries
from compat.immutable_fields import immutable_fields
from compat.records import replace
from compat.versions import Version
from migrations.documents.values import Json, KeyPath
from migrations.wording import shown_name
from planner.charts.objects.crds import CrdChange, crd_changes
from planner.charts.objects.images import ClosedImage, closed_images, images_in
from planner.charts.objects.immutable import RefusedChange, refused_changes
from planner.charts.objects.manifest import (
    ChartObject,
    Manifest,
    holds_any,
    successor_of,
    texts_in,
)
from planner.charts.objects.pinned_tags import pinned_tags
from planner.charts.objects.removed import Loss, removals
from planner.charts.render import Helm, ReleaseInput, RenderError, in_parallel
from planner.charts.store import StoredChart
from planner.charts.values.paths import STAND_IN, without


class RefusedUpdate(Struct, frozen=True):
    object: str
    change: RefusedChange


class RemovedObject(Struct, frozen=True):
    object: str
    loss: Loss
    successor: str | None


class ObjectsVerdict(Struct, frozen=True):
    """Only `images` may hold a value of the user's."""

    refused: Sequence[RefusedUpdate]
    removed: Sequence[RemovedObject]
    crds: Sequence[CrdChange]
    images: Sequence[str]
    """Those that only the new chart has."""
    closed: Sequence[ClosedImage]
    """Among `images`."""
    pinned: Sequence[KeyPath]
    has_crd_hook: bool
    """Whether the new chart seems to apply its CRDs with a Job."""


class TwoRenders(Struct, frozen=True):
    old: StoredChart
    before: ReleaseInput
    new: StoredChart
    after: ReleaseInput
    kubernetes: Version
    broken: Sequence[KeyPath] = ()
    """The values that stop working. What only follows from those is left out."""
    by_helm: bool = True
    """False where the deployer applies the rendered objects itself."""
    has_real_name: bool = True
    """False where the release's name is a guess, and so are those of its objects."""


def compare_objects(helm: Helm, pair: TwoRenders) -> ObjectsVerdict:
    """Raises RenderError."""
    sides = [(pair.old, pair.before), (pair.new, pair.after)]
    inputs = [
        *("objects", pair.broken, pair.by_helm, pair.has_real_name, str(pair.kubernetes)),
        *([chart.digest, helm.inputs(release, pair.kubernetes)] for chart, release in sides),
        *(len(immutable_fields()), list(closed_registries())),
    ]
    if known := helm.cache.get(inputs, ObjectsVerdict):
        return known
    before, after = in_parallel(lambda side: helm.manifest(*side, pair.kubernetes), sides)
    found = _compared(pair, before, before, after)
    if found.refused or found.removed or (pair.broken and found.crds):
        # A second render shows what is random, and what the broken values decide.
        rest = replace(pair.before, values=without(pair.before.values, pair.broken))
        with suppress(RenderError):
            found = _compared(pair, before, helm.manifest(pair.old, rest, pair.kubernetes), after)
    texts = list(texts_in(pair.after.values))
    is_private = any(holds_any(image, texts) for image in found.images)
    if not (is_private or found.refused or found.removed or found.pinned):  # names may hold keys
        helm.cache.put(inputs, found)
    return found


def _compared(
    pair: TwoRenders, before: Manifest, twins: Manifest, after: Manifest
) -> ObjectsVerdict:
    by_helm, label = pair.by_helm, _labeller(pair)
    old_images, new_images = images_in(before), images_in(after)
    images = {e: at for e, at in new_images.items() if e not in old_images and STAND_IN not in e}
    jobs = [each for each in after.values() if each.key.kind == "Job" and "upgrade" in each.hooks]
    crds = crd_changes(
        {k: e for k, e in before.items() if k in twins or k in after}, after, by_helm=by_helm
    )
    lasting = [
        {key: each for key, each in side.items() if _lasts(each, by_helm=by_helm)}
        for side in (before, twins, after)
    ]
    return ObjectsVerdict(
        refused=[RefusedUpdate(label(one), each) for one, each in _refused(pair, *lasting)],
        removed=[
            RemovedObject(label(old), loss, label(successor) if successor else None)
            for loss, old, successor in removals(*lasting, by_helm=by_helm)
        ],
        crds=list(crds),
        images=sorted(images),
        closed=closed_images(images, pair.after.values),
        pinned=list(
            pinned_tags(pair.old, pair.new, pair.after.values, old_images.keys() & new_images)
        ),
        has_crd_hook=any("crd" in f"{each.key.name} {each.template}".lower() for each in jobs),
    )


def _lasts(one: ChartObject, *, by_helm: bool) -> bool:
    """Whether it is still there at the next upgrade, to be updated."""
    if one.key.kind == "Job":
        # `helm template` always renders revision 1, which charts put in a name to get a new Job.
        has_revision = by_helm and "1" in one.key.name.split("-")
        if has_revision or one.root["spec"]["ttlSecondsAfterFinished"].value is not None:
            return False
    return bool(one.key.name) and not one.is_hook(by_helm=by_helm)


def _refused(
    pair: TwoRenders, before: Manifest, twins: Manifest, after: Manifest
) -> Iterator[tuple[ChartObject, RefusedChange]]:
    for key, twin in twins.items():
        # Where a broken value names the object, it gets its name back once that value is fixed.
        if key in after and (old := before.get(key) or successor_of(twin, twins, before)):
            changes = refused_changes(old, twin, after[key], pair.kubernetes)
            yield from ((old, each) for each in changes)


def _labeller(pair: TwoRenders) -> Callable[[ChartObject], str]:
    values: Json = [pair.before.values, pair.after.values]
    public = f"{pair.after.name} {pair.new.name}"
    texts = [each for each in texts_in(values) if each not in public]
    return partial(_label, texts if pair.has_real_name else [*texts, pair.after.name])


def _label(private: Sequence[str], one: ChartObject) -> str:
    if holds_any(one.key.name, private):
        return f"the {one.key.kind} in {one.template}"
    return f"{one.key.kind}/{shown_name(one.key.name)}"
