"""Put steps that do not depend on each other into the same wave."""

from collections.abc import Iterator, Mapping, Sequence

from msgspec import Struct

from compat.records import replace
from migrations.subjects import Subject
from planner.cluster.view import ClusterView
from planner.model.order import Order, hop_of, rewrites
from planner.model.plan import Step
from planner.route.addon_options import AddonOptions


class Ties(Struct, frozen=True):
    """Of a step that may share its wave with others of the same cluster."""

    names: frozenset[str]
    """Of its install, and of the objects that deploy that."""
    needs: frozenset[str]
    """The names that it has to follow or be followed by."""

    def is_free_of(self, other: "Ties") -> bool:
        return self.needs.isdisjoint(other.names) and other.needs.isdisjoint(self.names)


def ties_of(options: AddonOptions, view: ClusterView) -> Ties | None:
    """None for an install that goes alone."""
    installed = options.installed
    if options.goes_alone or installed.name == "rancher":
        return None
    holders = [each.holder for each in installed.releases if each.holder]
    files = {each.spot.address.file for each in installed.pins}
    holders += [sync.subject for file in files for sync in view.first_builds.syncs_of(file)]
    # Two installs of one add-on have the same CRDs. Two of one chart are most often unrelated.
    own = installed.id if installed.is_chart else installed.name
    names = {own, *(f"{each.kind}/{each.name}" for each in holders)}
    return Ties(frozenset(names), frozenset({own, *(e for one in holders for e in _needs(one))}))


def _needs(holder: Subject) -> Iterator[str]:
    return (f"{holder.kind}/{each['name'].text}" for each in holder["spec"]["dependsOn"].items())


def in_waves(
    finished: Sequence[Step], steps: Sequence[Step], ties: Mapping[str, Ties], order: Order
) -> list[Step]:
    """Each step in the first wave that it can be in, and all in the order given."""
    numbers = {wave: n for n, wave in enumerate(sorted({e.wave for e in finished}), start=1)}
    found = [replace(each, wave=numbers[each.wave]) for each in finished]
    first = len(numbers) + 1
    latest: dict[str, tuple[int, list[Ties | None]]] = {}
    hops: dict[object, dict[int, int]] = {}
    files: dict[str, tuple[int, bool]] = {}
    for step in steps:
        own, occupied, wave = ties.get(step.id), order.occupied_by(step), first
        for at, mates in (latest[name] for name in occupied if name in latest):
            is_free = own and all(each and own.is_free_of(each) for each in mates)
            wave = max(wave, at + (not is_free))
        stage = order.stage_of(step)
        taken = hops.setdefault(hop, {}) if (hop := hop_of(step)) else {}
        wave = max([wave, *(at + 1 for earlier, at in taken.items() if earlier < stage)])
        for file in files.keys() & step.files:
            at, is_rewritten = files[file]
            wave = max(wave, at + (is_rewritten or rewrites(step, file)))
        for name in occupied:
            at, mates = latest.get(name, (0, []))
            latest[name] = wave, [*(mates if at == wave else ()), own]
        taken[stage] = max(wave, taken.get(stage, 0))
        files |= {file: (wave, rewrites(step, file)) for file in step.files}
        found.append(replace(step, wave=wave))
    return found
