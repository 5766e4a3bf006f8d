from collections.abc import Iterator

from compat.versions import Version
from migrations.derived.traced import INVENTORY
from migrations.packaged.release_pin import ReleasePin
from migrations.rule import ByKind, Context, Fix, Problem, at, rule
from migrations.spots import Spot
from migrations.subjects import Address, Field, Subject
from migrations.wording import is_placeholder

_PLANS = "https://github.com/rancher/system-upgrade-controller/blob/d357e2302999/doc/plan.md"
_UPGRADES = ["https://docs.k3s.io/upgrades/automated", "https://docs.rke2.io/upgrades/automated"]


def first_holder(subjects: ByKind, context: Context) -> list[Subject]:
    """The pins move together, so the rule runs once for all of them."""
    holder = context.packaged.holder
    alike = subjects.get(holder.kind, ()) if holder else ()
    return [each for each in alike if holder and each.address == holder.address]


@rule(
    "release-version",
    kinds=["Plan", "Cluster", INVENTORY],
    among=first_holder,
    distributions=["rke2", "k3s"],
    versions="every step",
    sources=[_PLANS, *_UPGRADES],
)
def release_version(_: Subject, context: Context) -> Iterator[Problem | Fix]:
    """Upgrade Plans, Rancher's Cluster object or an inventory name the release of each step.

    The Plans for servers and agents move together, since the agents wait until the servers run
    the agents' version. A minor's channel moves to the next minor. Where the step needs another
    release than the channel would give, the Plan gets a version, which outranks the channel.
    """
    release, pins = context.after.kubernetes, context.packaged.pins
    if context.before.kubernetes == release or context.stays:
        return
    drafts: dict[Address, Field] = {}
    stuck, remarks, movable = list[Problem](), list[Problem](), list[ReleasePin]()
    for pin in pins:
        at = context.find(pin.at)
        draft = drafts.setdefault(pin.at.address, at.draft()).beside(at)
        stuck += [
            _by_hand(context.find(e.at), f"{e.cause} {e.remedy}".strip(), release)
            for e in pin.obstacles
        ]
        if pin.obstacles:
            continue
        if not _was_left(pin, at, context) and _moved(pin, draft, context, remarks):
            movable.append(pin)
        else:
            stuck.append(_by_hand(at, _remedy(pin), release))
    changed = [draft for draft in drafts.values() if draft.operations]
    if stuck:  # a Plan that moves without the others would stall, or skip the servers
        remedy = "Change this by hand too, in the same commit as the other version fields."
        others = (context.find(pin.at) for pin in movable if pin.decides or pin.version)
        yield from (*stuck, *(_by_hand(each, remedy, release) for each in others))
    elif changed:
        for each in (warning for pin in pins for warning in pin.warnings):
            remarks.append(
                Problem(context.find(each.at), "warning", each.cause, each.remedy, topic=each.kind)
            )
        yield Fix(f"Upgrade to {release}", "restart", changed, remarks=remarks, is_traced=True)


def _by_hand(at: Field, remedy: str, release: Version) -> Problem:
    message = f"This step upgrades to {release}, and this place cannot be patched."
    return Problem(at, "blocker", message, remedy, topic=release.text)


def _remedy(pin: ReleasePin) -> str:
    if pin.is_partly_variable:
        return (
            f"This variable is only a part of {pin.source}. Change it by hand, and the text around "
            "it wherever it is used, so that together they name this release."
        )
    return f"Set {pin.source} to this release by hand."


def _was_left(pin: ReleasePin, at: Field, context: Context) -> bool:
    """To a person, by an earlier step. The text around the variable is then no longer known."""
    before = context.before.kubernetes
    is_followed = pin.is_partly_variable and pin.form != "channel" and before.packaged
    return bool(is_followed) and at.text != pin.text_for(before)


def _moved(pin: ReleasePin, draft: Field, context: Context, remarks: list[Problem]) -> bool:
    release = context.after.kubernetes
    text = pin.text_for(release) if release.packaged or pin.form == "channel" else None
    if text is not None:
        draft.set(text)
    if pin.form != "channel" or not pin.decides:
        return text is not None or pin.form == "channel"
    is_own_field = pin.around is None and draft.key == "channel"
    is_pinned = is_own_field and draft.parent["version"].exists  # by an earlier step
    if text is not None and not is_pinned and _is_channels_release(release, context):
        return True
    if not (is_own_field and release.packaged):
        return False
    draft.parent["version"].set(release.text)
    if not is_pinned:
        message = (
            f"The channel would not install {release}, so this step sets spec.version, which "
            "outranks it. The cluster then gets no more patch releases by itself."
        )
        remedy = "After the last step, remove spec.version to follow a minor's channel again."
        remarks.append(Problem(context.find(pin.at), "warning", message, remedy, topic="pinned"))
    return True


def _is_channels_release(release: Version, context: Context) -> bool:
    if release.is_line or not release.packaged:
        return release.is_line
    facts = context.catalog.packaged(release.packaged)
    return release == facts.newest(release.line, subscription=False)


@rule(
    "upgrade-plans",
    kinds=["Plan"],
    among=first_holder,
    distributions=["rke2", "k3s"],
    due=at(),
    versions="every release",
    sources=[_PLANS, *_UPGRADES],
)
def upgrade_plans(_: Subject, context: Context) -> Iterator[Problem]:
    """An upgrade Plan follows a channel that floats, or waits for a Plan that does not exist.

    The channels stable, latest and testing move to new minor versions whenever upstream decides,
    and stable has skipped a minor before. Nothing in the controller prevents that.
    """
    packaged = context.packaged
    for pin in packaged.pins:
        field = context.find(pin.at)
        is_pinned = field.key == "channel" and field.parent["version"].exists
        if pin.decides and pin.channel and pin.version is None and not is_pinned:
            yield Problem(
                field,
                "warning",
                f"This Plan follows the channel {pin.channel}. It upgrades the cluster to a new "
                "minor version whenever that channel moves, before the files are ready for it, "
                "and can skip a minor version or a required etcd release.",
                f"Follow the channel of the running minor, v{context.before.kubernetes.line}, or "
                "set spec.version.",
                topic="floating",
            )
    names = {each.name for each in packaged.plans}
    for plan in packaged.plans:
        args = plan["spec"]["prepare"]["args"]
        first, awaited, *_more = (*args.words(), "", "")
        if first == "prepare" and awaited and awaited not in names and not is_placeholder(awaited):
            yield Problem(
                context.find(Spot.of(args)),
                "warning",
                f"{plan.label} waits for the Plan {awaited}, which is not in these files. If the "
                "cluster has no such Plan, the agents are never upgraded.",
                "Name the servers' Plan here.",
                topic="awaited",
            )
