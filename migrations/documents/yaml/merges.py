"""Bring each `<<` of an edited tree in line with what its mapping now has to hold."""

from collections.abc import Iterator

from migrations.documents.values import Json, same
from migrations.documents.yaml.nodes import Shape
from migrations.documents.yaml.parse import merged_value
from migrations.documents.yaml.tree import Branch, Slot


def settle_merges(branch: Branch, anchors: dict[str, Json]) -> None:
    """No value changes. `anchors` gathers the new values of the anchors on the way."""
    renewed: list[tuple[Slot, Json]] = []
    for slot in branch.slots:
        if slot.inherited:
            continue
        sources = list(_sources(slot))
        for source in sources:
            _edit_in_place(source.branch, branch)
        settle_merges(slot.branch, anchors)
        for source in sources:
            if (alias := source.branch.alias) and isinstance(anchors.get(alias), dict):
                renewed.append((source, anchors[alias]))
    if any(slot.is_merge for slot in branch.slots):
        for source, value in renewed:
            _follow(branch, source, value)
        _fit(branch)
    if branch.anchor:
        anchors[branch.anchor] = branch.value


def _sources(slot: Slot) -> Iterator[Slot]:
    if slot.is_merge:
        is_list = slot.branch.shape is Shape.SEQUENCE and not slot.branch.alias
        yield from slot.branch.slots if is_list else [slot]


def _edit_in_place(source: Branch, mapping: Branch) -> None:
    """In `<<: {tag: &v 1}`, an override beside the merge would leave the anchor behind."""
    wanted = {slot.name: slot for slot in mapping.members}
    for member in source.members:
        slot, old = wanted.get(member.name), member.branch
        is_its_own = slot and slot.inherited and same(slot.inherited[0], old.value)
        if slot and is_its_own and old.is_linked and not same(slot.branch.value, old.value):
            member.replace(slot.branch.value)


def _follow(mapping: Branch, source: Slot, value: Json) -> None:
    """A merged alias takes its anchor's new value, unless the mapping needs the old one."""
    old = source.branch
    if same(old.value, value):
        return
    overridden, wrong = _misfits(mapping)
    source.branch = Branch.of_value(value, old.node)
    now_overridden, now_wrong = _misfits(mapping)
    if not (now_overridden <= overridden and now_wrong <= wrong):
        source.branch = old


def _fit(mapping: Branch) -> None:
    if _misfits(mapping)[1]:
        # YAML cannot leave one key out of a `<<`, so the others are written out in its place.
        mapping.slots = [
            slot for slot in mapping.slots if slot.counts or (slot.entry and not slot.is_merge)
        ]
    supplied = _supplied(mapping)
    for slot in mapping.members:
        if not slot.entry:
            slot.inherited = [supplied[slot.name][1]] if slot.name in supplied else None


def _supplied(mapping: Branch) -> dict[str, tuple[int, Json]]:
    """What the entries that are in the text give each key, and from which slot."""
    found: dict[str, tuple[int, Json]] = {}
    for index, slot in enumerate(mapping.slots):
        if slot.entry:
            value = slot.branch.value
            pairs = merged_value(value) if slot.is_merge else {slot.name: value}
            found |= {name: (index, each) for name, each in pairs.items()}
    return found


def _misfits(mapping: Branch) -> tuple[set[str], set[str]]:
    """The keys that need an entry after the `<<`, and those that no such entry puts right."""
    supplied = _supplied(mapping)
    overridden: set[str] = set()
    wrong = supplied.keys() - {slot.name for slot in mapping.members}
    for index, slot in enumerate(mapping.slots):
        at, value = supplied.get(slot.name, (-1, None))
        if slot.counts and (at < 0 or not same(value, slot.branch.value)):
            (overridden if at < index else wrong).add(slot.name)
    return overridden, wrong
