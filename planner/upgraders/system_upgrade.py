"""A cluster that the system-upgrade-controller upgrades, by Plans in the repository."""

from collections.abc import Collection, Iterator, Sequence

from compat.grouping import grouped
from compat.images import path_of, tag_of
from compat.records import replace
from compat.versions import Packaged
from migrations.chart_pin import Caveat
from migrations.packaged.release_pin import ReleasePin
from migrations.subjects import Address, Subject
from migrations.wording import listed
from planner.model.plan import Command
from planner.model.shell import RollOut, comment, one_line
from planner.repository.built import BuiltObjects
from planner.repository.files import home_of
from planner.upgraders import datastore, plan_commands
from planner.upgraders.install_script import InstallScript
from planner.upgraders.release_pins import release_pin
from planner.upgraders.upgrader import Declaration, Hop

_IMAGES: dict[str, Packaged] = {"k3s-upgrade": "k3s", "rke2-upgrade": "rke2"}


class SystemUpgrade(InstallScript):
    name = "system-upgrade"
    managed_by = "system-upgrade"
    kinds = ("Plan",)

    def find_clusters(self, objects: BuiltObjects) -> Iterator[Declaration]:
        every = list(filter(_installs, objects.of_kind("Plan")))
        holders = {each.address for each in every}
        pins_by_plan = {
            each: [_unless_retagged(pin, each, objects) for pin in _pins_of(each, objects, holders)]
            for each in every
        }
        builds = grouped(
            (pin.at, _overlay_of(e, objects)) for e in every for pin in pins_by_plan[e]
        )
        # Two builds of one Plan are the same Plan if the same lines set their version.
        pins: dict[tuple[ReleasePin, ...], Subject] = {}
        for plan in filter(objects.is_asked_for, every):
            own_pins = (_unless_shared(pin, builds[pin.at]) for pin in pins_by_plan[plan])
            pins.setdefault(tuple(own_pins), plan)
        for group in _by_cluster(list(pins.values()), objects):
            own = [pin for each, plan in pins.items() if plan in group for pin in each]
            yield Declaration(self, _installs(group[0]), None, group, own)

    def upgrade(self, hop: Hop) -> Iterator[Command]:
        specs = [each["spec"] for each in hop.holders]
        if not any(each["prepare"]["args"].has_any("prepare") for each in specs):
            order = (
                "Servers have to be upgraded before agents, and no Plan waits for another. If the "
                "cluster has agents, give them a Plan whose spec.prepare waits for the servers."
            )
            yield Command("prepare", comment(order))
        yield from datastore.back_up(hop)
        start = f"Set the Plans to {hop.after.kubernetes}, and roll them out."
        if hop.holder_files:
            files = listed(map(one_line, hop.holder_files), most=3)
            start = f"Roll out {files}: merge the commit, or apply it as usual."
        elif hop.follows_channel and hop.before.kubernetes.line == hop.after.kubernetes.line:
            start = "The Plans follow this minor's channel, so there is nothing to roll out."
        when = "in the Plans' window" if any(e["window"].value for e in specs) else "at once"
        outcome = f"The controller starts the upgrade {when}."
        yield RollOut("run", comment(f"{start} {outcome}"), hop.holder_files, outcome)
        by_namespace = grouped((each.namespace, each.name) for each in hop.holders)
        for namespace, names in by_namespace.items():
            yield from plan_commands.watch(hop, namespace)
            yield from plan_commands.stop(hop, namespace, names)
        back = "It brings the Plans back as they were before this step. "
        if hop.followed_channel:
            back += (
                "They follow a channel and will install its newest release, so set spec.version "
                "in the files if that is the release to avoid. "
            )
        yield from datastore.restore(hop, back)


def _installs(plan: Subject) -> Packaged | None:
    """Other Plans update the operating system, say, and their versions are not the cluster's."""
    if not plan.api_version.startswith("upgrade.cattle.io/"):
        return None
    return _IMAGES.get(path_of(plan["spec"]["upgrade"]["image"].text).rpartition("/")[2])


def _pins_of(
    plan: Subject, objects: BuiltObjects, holders: Collection[Address]
) -> Iterator[ReleasePin]:
    """An image's own tag outranks the version, and the version outranks the channel."""
    spec = plan["spec"]
    image, prepare = spec["upgrade"]["image"], spec["prepare"]["image"]
    is_tagged = bool(tag_of(image.text)) or "@" in image.text
    if is_tagged:
        yield release_pin(image, "image", objects, holders)
    if path_of(prepare.text) == path_of(image.text):
        waiting = release_pin(prepare, "image", objects, holders, decides=False)
        yield from [waiting] if waiting.version else []
    if spec["version"].text:
        yield release_pin(spec["version"], "version", objects, holders, decides=not is_tagged)
    if spec["channel"].text:
        decides = not (is_tagged or spec["version"].text)
        yield release_pin(spec["channel"], "channel", objects, holders, decides=decides)


def _unless_retagged(pin: ReleasePin, plan: Subject, objects: BuiltObjects) -> ReleasePin:
    obstacles = (
        Caveat(
            at,
            "This Kustomize entry names the upgrade image, and a tag that it sets outranks the "
            "Plan's version.",
            "Change the version by hand, and check the Plans' images with `kustomize build`.",
        )
        for at in objects.entries_for_image(plan["spec"]["upgrade"]["image"])
    )
    return replace(pin, obstacles=(*pin.obstacles, *obstacles))


def _overlay_of(plan: Subject, objects: BuiltObjects) -> tuple[Address, str]:
    build = objects.build_of(plan)
    return plan.address, build.top.title if build else ""


def _unless_shared(pin: ReleasePin, users: Sequence[tuple[Address, str]]) -> ReleasePin:
    """A Plan that several overlays build is applied to several clusters."""
    overlays = max(grouped(dict.fromkeys(users)).values(), key=len)
    if not overlays[1:]:
        return pin
    obstacle = Caveat(
        pin.at,
        f"This line sets the version for {listed(sorted(overlays), most=4)}, and all of those "
        "clusters would be upgraded at once.",
        "Set the version in each overlay, and plan each overlay by itself.",
    )
    return replace(pin, obstacles=(*pin.obstacles, obstacle))


def _by_cluster(plans: Sequence[Subject], objects: BuiltObjects) -> list[list[Subject]]:
    """One cluster has one distribution, and no two Plans of one name."""
    names = {(each.namespace, each.name) for each in plans}
    if len(names) == len(plans) and len(set(map(_installs, plans))) < 2:
        return [list(plans)] if plans else []

    def home(plan: Subject) -> tuple[object, ...]:
        build = objects.build_of(plan)
        return _installs(plan), build.top if build else home_of(plan)

    groups = list(grouped((home(each), each) for each in plans).values())
    return groups if groups[1:] else [[each] for each in plans]
