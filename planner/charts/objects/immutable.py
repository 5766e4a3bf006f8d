"""The changes between two renders that the API server refuses."""

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import takewhile

from msgspec import Struct

from compat.graph import UNKNOWN
from compat.immutable_fields import ImmutableFields, immutable_fields
from compat.versions import Version
from migrations.documents.values import Json, KeyPath
from planner.charts.objects.manifest import ChartObject

_QUANTITY = re.compile(r"(\d{1,20}(?:\.\d{1,9})?)(m|[kMGTPE]|[KMGTPE]i)?")
_UNITS: dict[str | None, Fraction] = {None: Fraction(1), "m": Fraction(1, 1000)} | {
    unit: Fraction(base) ** power
    for base, units in ((1000, "k M G T P E"), (1024, "Ki Mi Gi Ti Pi Ei"))
    for power, unit in enumerate(units.split(), start=1)
}


class RefusedChange(Struct, frozen=True):
    entry: int
    """Its place in `immutable_fields`."""
    field: str
    is_sure: bool


def refused_changes(
    old: ChartObject, twin: ChartObject, new: ChartObject, kubernetes: Version
) -> Iterator[RefusedChange]:
    """What differs between `old` and its `twin` is left out."""
    for number, entry in enumerate(immutable_fields()):
        is_its = entry.group == old.key.group and old.key.kind in entry.kinds
        is_known = kubernetes != UNKNOWN
        if not is_its or (
            is_known and entry.first_allowed and kubernetes.line >= entry.first_allowed
        ):
            continue
        is_tried = not entry.last_refused or (is_known and kubernetes.line <= entry.last_refused)
        for path in entry.paths:
            before, again, after = (_leaves(each, path, entry) for each in (old, twin, new))
            changed = [
                leaf
                for leaf in before | after
                if before.get(leaf) == again.get(leaf)
                if _is_refused(entry, old, before.get(leaf), after.get(leaf))
            ]
            is_sure = is_tried and bool(before or not entry.is_filled_in)
            for field in dict.fromkeys(_shown(path, leaf) for leaf in changed):
                yield RefusedChange(number, field, is_sure)


def _is_refused(entry: ImmutableFields, old: ChartObject, before: Json, after: Json) -> bool:
    match entry.when:
        case "lower":
            return isinstance(before, Fraction) and isinstance(after, Fraction) and after < before
        case "set" if after is None:
            return False
        case "marked" if old.root["immutable"].value is not True:
            return False
    return bool(before != after)


def _leaves(one: ChartObject, path: str, entry: ImmutableFields) -> dict[KeyPath, Json]:
    """As the server would store them, and without those that have their default."""
    keys = tuple(path.split("."))
    value = one.root.at(keys).value
    if path == "spec.selector" and entry.group == "apps" and not value:
        # The beta APIs took it from the pods.
        value = {"matchLabels": one.root["spec"]["template"]["metadata"]["labels"].value}
    return dict(_flattened(value, keys, entry))


def _flattened(value: Json, at: KeyPath, entry: ImmutableFields) -> Iterator[tuple[KeyPath, Json]]:
    name = "".join(f".{key}" for key in at if isinstance(key, str))
    is_item = isinstance(at[-1], int)
    defaults = (default for end, default in entry.defaults.items() if name.endswith(f".{end}"))
    if value is None or (not is_item and value in defaults):
        return
    if isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from _flattened(inner, (*at, key), entry)
    elif "resources" in at and (amount := _QUANTITY.fullmatch(str(value))):
        yield at, Fraction(amount[1]) * _UNITS[amount[2]]
    else:
        yield at, value


def _shown(path: str, leaf: KeyPath) -> str:
    """Only Kubernetes' own field names, since the key of a label may be the user's."""
    if path != "spec.volumeClaimTemplates":
        return path
    inner = takewhile(lambda key: isinstance(key, str), leaf[3:5])
    return ".".join([f"{path}[]", *map(str, inner)])
