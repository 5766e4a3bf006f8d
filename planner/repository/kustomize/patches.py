"""The two kinds of patch, as Kustomize applies them."""

from collections.abc import Iterator, Sequence
from typing import TypeAlias

import jsonpatch
import jsonpointer

from compat.apis import group_of
from migrations.documents.values import Json, KeyPath, Operation, copied

Leaf: TypeAlias = tuple[KeyPath, str]
"""A scalar with its path, in which a list's item goes by its merge key or by none."""

_MERGE_KEYS = {
    **dict.fromkeys(("containers", "initContainers", "ephemeralContainers", "env"), ("name",)),
    **dict.fromkeys(("volumes", "imagePullSecrets", "secrets", "webhooks"), ("name",)),
    "ports": ("containerPort", "port"),
    "volumeMounts": ("mountPath",),
    "volumeDevices": ("devicePath",),
    "hostAliases": ("ip",),
    "topologySpreadConstraints": ("topologyKey",),
}
"""The lists of the built-in kinds whose items are merged. Any other list is replaced whole."""

_JSON_PATCH_ERRORS = (jsonpatch.JsonPatchException, jsonpointer.JsonPointerException)


class PatchError(Exception):
    """A JSON patch does not apply, so the build fails."""


def merge_key(name: str | int, items: Json) -> str | None:
    keys = _MERGE_KEYS.get(str(name), ()) if isinstance(items, list) else ()
    return next((k for k in keys if all(isinstance(i, dict) and k in i for i in items)), None)


def is_built_in(value: Json) -> bool:
    group = group_of(str(value.get("apiVersion")))
    return "." not in group or (group.endswith(".k8s.io") and group != "certmanager.k8s.io")


def merged(value: Json, fragment: Json, *, has_schema: bool = True) -> Json:
    """A strategic merge, which keeps the object's identity. Lists merge only with a schema."""
    result = _merged(value, fragment, "", has_schema and is_built_in(value))
    if not isinstance(result.get("metadata"), dict) or not isinstance(value.get("metadata"), dict):
        return result
    identity = {key: value["metadata"].get(key) for key in ("name", "namespace")}
    metadata = {key: each for key, each in (result["metadata"] | identity).items() if each}
    return result | {"apiVersion": value["apiVersion"], "kind": value["kind"], "metadata": metadata}


def _merged(value: Json, patch: Json, name: str, by_key: bool) -> Json:
    if isinstance(patch, dict):
        is_kept = isinstance(value, dict) and patch.get("$patch") != "replace"
        result = dict(value) if is_kept else {}
        for key, item in patch.items():
            if item is None or is_deletion(item):
                result.pop(key, None)
            elif not key.startswith("$"):
                result[key] = _merged(result.get(key), item, key, by_key)
        return result
    if not isinstance(patch, list):
        return patch
    items = [item for item in patch if item != {"$patch": "replace"}]
    kept = value if isinstance(value, list) and len(items) == len(patch) else []
    if not (key := by_key and merge_key(name, [*kept, *items])):
        return items
    first = [
        _merged(next((old for old in kept if old[key] == item[key]), None), item, "", by_key)
        for item in items
        if not is_deletion(item)
    ]
    return first + [old for old in kept if all(old[key] != item[key] for item in items)]


def is_deletion(patch: Json) -> bool:
    return isinstance(patch, dict) and patch.get("$patch") == "delete"


def json_patched(value: Json, operations: Sequence[Operation]) -> Json:
    """Raises PatchError. Unlike RFC 6902, Kustomize lets `replace` set a missing key."""
    result = copied(value)
    try:
        for operation in copied(list(operations)):
            parent = jsonpointer.resolve_pointer(result, operation["path"].rpartition("/")[0])
            if operation["op"] == "replace" and isinstance(parent, dict):
                operation["op"] = "add"
            result = jsonpatch.apply_patch(result, [operation], in_place=True)
    except (*_JSON_PATCH_ERRORS, LookupError, TypeError, AttributeError):
        raise PatchError from None
    if not isinstance(result, dict) or {"apiVersion", "kind"} & value.keys() - result.keys():
        raise PatchError
    return result


def changes(old: Json, new: Json) -> tuple[set[Leaf], set[Leaf]]:
    """The leaves that are removed and those that are added, whatever the order of the lists."""
    before, after = set(leaves(old)), set(leaves(new))
    return before - after, after - before


def leaves(value: Json, path: KeyPath = ()) -> Iterator[Leaf]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from leaves(item, (*path, key))
    elif isinstance(value, list):
        name = merge_key(path[-1] if path else "", value)
        for item in value:
            yield from leaves(item, (*path, repr(item[name]) if name else "-"))
    else:
        yield path, repr(value)
