"""Carry a custom resource's fields over to a newer schema, or say which ones prevent it."""

import json
import re
from collections.abc import Iterator, Sequence

from compat.addon_apis import Difference, Guide
from migrations.field_paths import children, select
from migrations.subjects import Field
from migrations.validation_rules import is_sure_to_hold
from migrations.wording import listed

_TYPES: dict[str, tuple[type, ...]] = {
    "array": (list,),
    "boolean": (bool,),
    "integer": (int,),
    "number": (int, float),
    "object": (dict,),
    "string": (str,),
}


def carry_over(draft: Field, differences: Sequence[Difference], guide: Guide | None) -> list[str]:
    """Writes to `draft`. Returns a clause for each field that blocks it, without the value."""
    # Look for fields that the old version never had before a move can create them.
    found = [
        f"{field} is not a field of the old version, and would take effect"
        for each in differences
        if each.how == "added"
        for field in select(draft, each.path)
        if field.value is not None
    ]
    for each in differences:
        if each.how == "removed":
            for field in select(draft, each.path):
                found += _without(field, each.path, guide)
        elif each.how == "default":
            for field in _places(draft, each.path):
                field.set_default(json.loads(each.detail[0]))
    for each in differences:
        if each.how == "required":
            found += [f"{e} is required" for e in _places(draft, each.path) if e.value is None]
        else:
            given = (field for field in select(draft, each.path) if field.value is not None)
            found += [
                f"{field} {violation}" for field in given if (violation := _violation(field, each))
            ]
    return list(dict.fromkeys(found))


def _places(root: Field, path: str) -> list[Field]:
    """Where the field is or would be, in each mapping that the object has for it."""
    holder, _, key = path.rpartition(".")
    holders = (each for each in select(root, holder) if isinstance(each.value, dict))
    return [field for each in holders for field in children(each, key)]


def _without(field: Field, path: str, guide: Guide | None) -> Iterator[str]:
    if field.value is None or (guide and path in guide.unused):
        field.remove()
    elif guide and path in guide.moved:
        field.move_to(field.parent.at(tuple(guide.moved[path].split("."))))
    elif guide and path in guide.first_of:
        others = field.parent[guide.first_of[path]]
        if field.text and others.items():
            others[0].insert(field.value)
        elif field.text:
            others.append(field.value)
        field.remove()
    elif guide and path in guide.instead:
        yield f"{field} is replaced by {guide.instead[path]}"
    else:
        yield f"{field} is removed"


def _violation(field: Field, difference: Difference) -> str | None:
    value, wanted = field.value, difference.detail
    match difference.how:
        case "type" if type(value) not in _TYPES.get(wanted[0], ()):
            return f"has to be of type {wanted[0]}"
        case "fields" if unknown := [e.key for e in field.entries() if e.key not in wanted]:
            return f"cannot have {listed(unknown, 'or')}"
        case "values" if str(value) not in wanted:
            return f"has to be {listed((each or 'empty' for each in wanted), 'or')}"
        case "pattern" if not _matches(wanted[0], field.text):
            return f"has to match {wanted[0]}"
        case "limit" if _exceeds(field, wanted[0], float(wanted[1])):
            return f"has to respect {wanted[0]} {wanted[1]}"
        case "rule" if not is_sure_to_hold(wanted[0], field):
            return f"has to meet the rule `{' '.join(wanted[0].split())}`"
    return None


def _matches(pattern: str, text: str) -> bool:
    try:
        return bool(re.search(pattern, text))
    except re.error:  # syntax that only Go supports
        return False


def _exceeds(field: Field, limit: str, bound: float) -> bool:
    value = field.value
    size = len(value) if isinstance(value, str | list | dict) else value
    if not isinstance(size, int | float):
        return True
    return size < bound if limit.startswith("min") else size > bound
