from collections.abc import Iterator

from compat.images import image_version
from migrations.rke1.config import RKE_SOURCE
from migrations.rke1.system_images import ImagePin, pins, stock_images_at
from migrations.rule import Context, Fix, Problem
from migrations.rules.declare import config_rule
from migrations.subjects import Subject
from migrations.wording import counted, listed

ETCD_POLICY = "https://etcd.io/docs/v3.6/upgrades/upgrading-etcd"


@config_rule(
    "system-images",
    versions="every Kubernetes upgrade",
    sources=[
        "https://github.com/rancher-archives/rke/issues/2711",
        f"{RKE_SOURCE}/cluster/defaults.go",
    ],
)
def system_images(_: Subject, context: Context) -> Iterator[Problem]:
    """Images pinned in system_images are not upgraded with Kubernetes.

    Every key of system_images wins over kubernetes_version, while the add-on templates follow the
    version, so old images run with new flags, ports and probes. The patch removes pins of stock
    images and updates pins of mirrored images. Custom images are left to you.
    """
    if context.before.kubernetes == context.after.kubernetes:
        return
    catalog, wanted = context.catalog, stock_images_at(context.catalog, context.after)
    in_use = {key for addon in context.cluster.addons(context.minor) for key in addon.images}
    pinned = pins(context.cluster)
    dropped, moved = [], {}
    for pin in pinned:
        image = pin.after_move(wanted.get(pin.key), context.minor, catalog)
        if pin.origin == "custom":
            yield from _custom(pin, wanted.get(pin.key), context) if pin.key in in_use else ()
        elif pin.key == "etcd" and _skips_a_minor(pin.stock, wanted.get("etcd", "")):
            yield _etcd_left_behind(pin, wanted["etcd"])
        elif image is None:
            dropped.append(pin)
        elif image != pin.image:
            moved[pin.key] = image
        elif pin.key in in_use and pin.is_ahead_of(wanted.get(pin.key, ""), context.minor, catalog):
            yield _ahead(pin)
    if dropped:
        yield _drop(dropped, wanted, in_use, context)
    if mirrored := [pin for pin in pinned if pin.origin == "mirror"]:
        if moved:
            yield _move_in_mirror(mirrored, moved, context)
        arriving = (in_use & wanted.keys()) - stock_images_at(catalog, context.before).keys()
        yield from _outside_mirror(sorted(arriving - {pin.key for pin in pinned}), context)


def _drop(
    dropped: list[ImagePin], wanted: dict[str, str], in_use: set[str], context: Context
) -> Problem:
    section = context.cluster["system_images"].draft()
    if len(dropped) == len(section.entries()):
        section.remove()
    else:
        for pin in dropped:
            section[pin.key].remove()
    stale = [pin.key for pin in dropped if pin.key in in_use and pin.stock != wanted.get(pin.key)]
    if stale:
        message = (
            f"system_images pins {listed(stale)} to stock images of another version, which would "
            f"keep running under the templates of {context.after.kubernetes}."
        )
    else:
        keys = listed((pin.key for pin in dropped), most=4)
        message = f"system_images pins {keys} to RKE's defaults, and would become outdated."
    remedy = "Delete the pins, so that kubernetes_version chooses the images."
    registry = context.cluster.default_registry
    if registry and not all(pin.image.startswith(f"{registry}/") for pin in dropped):
        message += f" Without the pins they are pulled from {registry}, your default registry."
    summary = f"Remove {counted(len(dropped), 'stock image')} from system_images"
    at = dropped[0].field if len(dropped) == 1 else section
    fix = Fix(summary, "restart", [section])
    return Problem(at, "blocker" if stale else "note", message, remedy, fix, topic="stock")


def _move_in_mirror(mirrored: list[ImagePin], moved: dict[str, str], context: Context) -> Problem:
    section = context.cluster["system_images"].draft()
    for key, image in moved.items():
        section[key].set(image)
    mirrors = listed(dict.fromkeys(pin.mirror.rstrip("/") for pin in mirrored))
    return Problem(
        section,
        "warning",
        f"system_images takes {listed((pin.key for pin in mirrored), most=6)} from {mirrors}. "
        "Those pins keep their registry and get the new image at each step.",
        "Copy each step's images to the mirror before you run it. With the mirror as the default "
        "entry of private_registries, no pin would be needed.",
        Fix(f"Move {counted(len(moved), 'image')} along in {mirrors}", "restart", [section]),
        topic="mirror",
    )


def _outside_mirror(keys: list[str], context: Context) -> Iterator[Problem]:
    if not context.cluster.default_registry and context.before.kubernetes in context.catalog.builds:
        for key in keys:
            yield Problem(
                context.cluster["system_images"][key],
                "warning",
                f"Kubernetes {context.after.kubernetes} adds the image {key}. It is not pinned to "
                "your mirror like the others, so the nodes pull it from Docker Hub.",
                f"If they cannot reach Docker Hub, mirror it and set system_images.{key}.",
            )


def _custom(pin: ImagePin, wanted: str | None, context: Context) -> Iterator[Problem]:
    target = context.after.kubernetes
    if pin.key != "kubernetes":
        yield Problem(
            pin.field,
            "warning",
            f"{pin.field} is your own image, {pin.image}. The pin is kept, so the image stays the "
            "same while RKE's template for it changes.",
            f"Check at each step that it still fits ({target} uses {wanted}), or delete the pin.",
        )
    elif image_version(pin.image) != image_version(wanted or ""):
        yield Problem(
            pin.field,
            "blocker",
            f"{pin.field} is your own image, {pin.image}. While it is pinned, Kubernetes is not "
            f"upgraded to {target}.",
            f"Point it at your build of {wanted}, or delete the pin.",
            topic=target.text,
        )


def _ahead(pin: ImagePin) -> Problem:
    return Problem(
        pin.field,
        "warning",
        f"{pin.field} pins {pin.image}, which belongs to a later Kubernetes minor version. The pin "
        "is kept until the route gets there, since removing it would be a downgrade.",
        "Until then, check that the image works with RKE's template at each step.",
        topic="ahead",
    )


def _skips_a_minor(pinned: str, wanted: str) -> bool:
    old, new = image_version(pinned), image_version(wanted)
    return bool(old and new and new.line > old.next_line)


def _etcd_left_behind(pin: ImagePin, wanted: str) -> Problem:
    return Problem(
        pin.field,
        "blocker",
        f"{pin.field} holds etcd at {image_version(pin.stock)}, and without the pin it would jump "
        f"to {image_version(wanted)}. etcd cannot skip a minor version.",
        "Raise the pin one minor version at a time, with an `rke up` for each, then delete it.",
        topic="behind",
        sources=[ETCD_POLICY],
    )
