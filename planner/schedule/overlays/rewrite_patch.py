"""Rewrite a Kustomize patch so that it turns the new base into the wanted object."""

from collections.abc import Callable, Sequence

from migrations.documents.difference import difference, key_path, moved
from migrations.documents.values import Json, KeyPath, Operation, copied, same
from migrations.subjects import Field, field_of
from planner.repository.kustomize.patches import (
    PatchError,
    is_built_in,
    json_patched,
    merge_key,
    merged,
)

Migrate = Callable[[Json], tuple[Json, Sequence[Operation]]]
"""Applies the fix to an object as an overlay builds it. Gives the result and the operations."""


def amended_fragment(fragment: Json, base: Json, wanted: Json) -> Json:
    by_key = is_built_in(base)
    draft, goal = field_of(copied(fragment)), field_of(wanted)
    actual = field_of(merged(base, fragment))
    for operation in difference(actual.value, wanted):
        for end in ("from", "path"):
            if end in operation:
                path = key_path(wanted if end == "path" else actual.value, operation[end])
                _settle(draft, field_of(base), actual, goal, path, by_key)
    return draft.value


def _settle(
    draft: Field, base: Field, actual: Field, goal: Field, path: KeyPath, by_key: bool
) -> None:
    """Make the fragment give the goal's value at `path`. All four walk down side by side."""
    for part in path:
        if isinstance(part, str):
            draft, base, actual, goal = draft[part], base[part], actual[part], goal[part]
            continue
        key = merge_key(draft.key, [*(goal.value or ()), *(actual.value or ())]) if by_key else None
        if not key or len(goal.items()) != len(actual.items()):
            break
        actual, goal = actual[part], goal[part]
        name = goal[key].value
        if all(item[key].value != name for item in draft.items()):
            draft.append({key: name})
        draft = next(item for item in draft.items() if item[key].value == name)
        base = next((item for item in base.items() if item[key].value == name), base["none"])
    if goal.exists:
        draft.set(goal.value)
    elif base.exists:
        draft.set(None)
    else:
        draft.remove()


def amended_operations(
    operations: Sequence[Operation], old: Json, new: Json, migrate: Migrate
) -> list[Operation]:
    """Each operation gets its field's new path if that is enough, and is otherwise replaced."""
    result: list[Operation] = []
    for operation in operations:
        later = json_patched(old, [operation])
        wanted, moves = migrate(later)
        if operation["op"] in ("add", "replace"):
            redirected = _redirected(operation, wanted, moves)
        else:
            redirected = _redirected(operation, new, migrate(old)[1])
        fitting = ([each] for each in (redirected, operation) if _gives(new, each, wanted))
        result += next(fitting, list(difference(new, wanted)))
        old, new = later, wanted
    return result


def _redirected(operation: Operation, value: Json, moves: Sequence[Operation]) -> Operation:
    result = operation | {e: moved(operation[e], moves) for e in ("path", "from") if e in operation}
    if "value" in operation:
        at = field_of(value)
        for part in key_path(value, result["path"]):
            is_appended = isinstance(part, int) and part == len(at.items())
            at = at[len(at.items()) - 1 if is_appended else part]
        result["value"] = at.value
    return result


def _gives(value: Json, operation: Operation, wanted: Json) -> bool:
    try:
        return same(json_patched(value, [operation]), wanted)
    except PatchError:
        return False


def rewrite(field: Field, value: Json) -> None:
    """Set a field in its draft, by the smallest edits."""

    def at(where: str) -> Field:
        return field.at(key_path(field.value, where))

    for operation in list(difference(copied(field.value), value)):
        place = at(operation["path"])
        if operation["op"] == "move":
            at(operation["from"]).move_to(place)
        elif operation["op"] == "remove":
            place.remove()
        elif operation["op"] == "add" and isinstance(place.parent.value, list):
            place.insert(operation["value"])
        else:
            place.set(operation["value"])
