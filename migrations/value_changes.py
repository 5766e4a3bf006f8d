"""What the known changes of a chart mean for some values. All is pure, and on merged values."""

from collections.abc import Iterator
from typing import Literal, TypeAlias

from msgspec import Struct

from compat.chart_values import NAMESAKES, ChartChanges, ValueChange, chart_changes
from compat.versions import Version
from migrations.chart_pin import ChartSource
from migrations.deployed import ChartMove
from migrations.documents.values import Json, same
from migrations.subjects import Field, field_of
from migrations.wording import closest, is_placeholder

ValuePath: TypeAlias = tuple[str, ...]
Proof: TypeAlias = Literal["same", "idle", "differs", "unrendered"]
"""How a renamed value acts in the new chart. It is `idle` if it does nothing in either."""
_FORMS: dict[object, str] = {dict: "mapping", list: "list"}
_EMPTY: tuple[Json, ...] = (None, "", [], {})


class ChangedValue(Struct, frozen=True, eq=False):
    path: ValuePath
    change: ValueChange

    @property
    def targets(self) -> list[ValuePath]:
        """Where a rename takes it."""
        if not self.change.new:
            return [_split(each) for each in self.change.fills]
        pairs = zip(_split(self.change.old), self.path, strict=False)
        names = iter(key for pattern, key in pairs if pattern == "*")
        return [tuple(next(names) if key == "*" else key for key in _split(self.change.new))]


def changes_of(source: ChartSource) -> ChartChanges | None:
    """None also for another publisher's chart of the same name."""
    known = chart_changes(source.name)
    return known if known and NAMESAKES.isdisjoint(source.publishers) else None


def is_original(source: ChartSource, known: ChartChanges) -> bool:
    """Otherwise it may be a mirror of that chart, or another chart."""
    return source.repository == source.name or not source.publishers.isdisjoint(known.publishers)


def changed_values(
    source: ChartSource, version: Version, values: Json, is_bundled: bool = False
) -> list[ChangedValue]:
    """Those that this version does not take: what the findings of `chart-value` are about."""
    if not (known := changes_of(source)):
        return []
    found: dict[ValuePath, ChangedValue] = {}
    for change in (each for each in known.changes if each.holds_on(version)):
        for each in _affected(change, values, not is_bundled and _refuses_key(change, version)):
            if change.fails_on(version, is_bundled) or not _is_written_twice(each, values):
                found.setdefault(each.path, each)
    for each in _unknown_keys(known, version, values):
        found.setdefault(each.path, each)
    return list(found.values())


def renamed_values(source: ChartSource, move: ChartMove, values: Json) -> Json:
    """With every rename between the two versions that needs no person, proven or not."""
    return renames(source, move, values)[0]


def renames(source: ChartSource, move: ChartMove, values: Json) -> tuple[Json, list[ChangedValue]]:
    """The same, and the renames in the order in which they were made."""
    known, made = changes_of(source), []
    for change in known.changes if known else ():
        if change.is_rename and move.previous < change.since and change.holds_on(move.version):
            for each in _affected(change, values):
                if not why_by_hand(each, values):
                    values = with_rename(each, values)
                    made.append(each)
    return values, made


def why_by_hand(value: ChangedValue, values: Json) -> str:
    """A sentence, if these values keep the rename from being a plain one."""
    root, change = field_of(values), value.change
    old = root.at(value.path)
    if old.value in _EMPTY and not change.even_empty:
        return "It is empty, so just remove it unless it is there to take a default away."
    for target in value.targets:
        is_inside = target[: len(value.path)] == value.path
        if change.new and not is_inside and root.at(target).value not in (None, {}):
            return f"{'.'.join(target)} is set too. Merge the two there."
        for above in (target[:end] for end in range(1, len(target))):
            if above != value.path and not isinstance(root.at(above).value, dict | None):
                return f"{'.'.join(above)} is not a mapping, so check it."
    for key, text in change.unless.items():
        if old[key].text == text:
            return f"The old chart ignored {key}: {text} and the new one does not, so check it."
    if (change.keys or change.adds) and not isinstance(old.value, dict):
        return "It has to be a mapping."
    for before, after in change.keys.items():
        if old.select(before) and old.select(after):
            return f"It has both {before} and {after}, so keep one."
    if change.as_item and is_placeholder(old.text):
        return "It is filled in from a variable, so check what that holds."
    return ""


def with_rename(value: ChangedValue, values: Json) -> Json:
    root = field_of(values)
    rename(root, value, values)
    return root.value


def rename(root: Field, value: ChangedValue, merged: Json) -> None:
    """In one layer of the values. `merged` has those of all layers."""
    change, old, all_values = value.change, root.at(value.path), field_of(merged)
    if change.fills:
        for target, switch in change.fills.items():
            is_off = all_values.at(_split(switch)).value is False
            if old.value and not is_off and not all_values.at(_split(target)).value:
                root.at(_split(target)).set(old.value)
        remove(root, value.path)
        return
    (new,) = value.targets
    if new[: len(value.path)] != value.path:
        _move(root, value.path, new)
    elif new != value.path:
        old.set({new[-1]: old.value})
    for before, after in change.keys.items():
        _move(root.at(new), _split(before), _split(after))
    for key, text in change.adds.items():
        root.at(new)[key].set(text)
    if change.as_item:
        root.at(new).set([root.at(new).value])


def remove(root: Field, path: ValuePath) -> None:
    """A chart's schema can refuse even an empty mapping that is left behind."""
    root.at(path).remove()
    while (path := path[:-1]) and root.at(path).value == {}:
        root.at(path).remove()


def overlap(one: ValuePath, other: ValuePath) -> bool:
    """Whether one is the other or lies inside it. Either may have `*`."""
    return all(a == b or "*" in (a, b) for a, b in zip(one, other, strict=False))


def _move(root: Field, old: ValuePath, new: ValuePath) -> None:
    if root.at(old).exists:
        root.at(old).move_to(root.at(new))
        remove(root, old)


def _split(dotted: str) -> ValuePath:
    return tuple(filter(None, dotted.split(".")))


def _refuses_key(change: ValueChange, version: Version) -> bool:
    """Whether the schema refuses the key itself. Helm drops a null only where it has a default."""
    has_condition = change.form != "any" or change.one_of or change.lacking or change.having
    return bool(change.schema_from and version >= change.schema_from and not has_condition)


def _affected(change: ValueChange, values: Json, even_empty: bool = False) -> list[ChangedValue]:
    found = [field_of(values)]
    for key in _split(change.old):
        found = [e for each in found for e in each.entries() if key in ("*", e.key)]
    found = [each for each in found if even_empty or change.even_empty or each.value not in _EMPTY]
    return [ChangedValue(tuple(map(str, e.path)), change) for e in found if _fits(e, change)]


def _fits(field: Field, change: ValueChange) -> bool:
    if any(same(field.value, each) for each in change.harmless):
        return False
    if change.one_of and field.text not in change.one_of:
        return False
    if change.lacking and field[change.lacking].exists:
        return False
    if change.having and not field[change.having].exists:
        return False
    return change.form in ("any", _FORMS.get(type(field.value), "scalar"))


def _is_written_twice(value: ChangedValue, values: Json) -> bool:
    """In the old form and in the new, so that either chart finds its own."""
    there = field_of(values).at(value.targets[0]) if value.change.new else None
    if there is None or there.value is None:
        return False
    return same(there.value, field_of(with_rename(value, values)).at(there.path).value)


def _unknown_keys(known: ChartChanges, version: Version, values: Json) -> Iterator[ChangedValue]:
    if not (schema := known.schema) or version < schema.since:
        return
    for mapping in schema.keys:
        keys = schema.keys_on(version, mapping)
        for each in field_of(values).at(_split(mapping)).entries():
            if each.key in keys:
                continue
            if each.key in schema.keys[mapping]:
                remedy = "Remove it. Only a later version of the chart takes it."
            elif meant := closest(each.key, keys):
                remedy = f"The chart's schema has no such key. Remove it, or write {meant}."
            else:
                remedy = "The chart's schema has no such key. Remove it, or correct its place."
            path, since = (*_split(mapping), each.key), schema.since
            change = ValueChange(
                since, ".".join(path), schema.sources, schema_from=since, remedy=remedy
            )
            yield ChangedValue(path, change)
