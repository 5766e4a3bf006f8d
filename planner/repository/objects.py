"""Kubernetes objects in YAML or JSON documents."""

from compat.records import replace
from migrations.documents.values import Json, KeyPath
from migrations.subjects import Address, Span, Subject

KUSTOMIZATION_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")


def objects_in(value: Json, address: Address, written: Span | None = None) -> list[Subject]:
    """The document itself or, for a `List` or a bare array, its items."""
    if type(value) is not dict:
        return _items_in(value, address, ()) if type(value) is list else []
    kind, items = value.get("kind"), value.get("items")
    if type(kind) is not str or not (type(value.get("apiVersion")) is str or kind == "List"):
        return []
    if type(items) is not list or not kind.endswith("List"):
        return [Subject(address, kind, value, written)]
    # The API's own lists leave the kind out of their items, so the list stands for them.
    stands_in = kind != "List" and any(type(item) is dict and "kind" not in item for item in items)
    own = [Subject(address, kind, value)] if stands_in else []
    return own + _items_in(items, address, ("items",))


def _items_in(items: list[Json], address: Address, path: KeyPath) -> list[Subject]:
    places = (replace(address, item=(*address.item, *path, n)) for n in range(len(items)))
    return [each for item, at in zip(items, places, strict=True) for each in objects_in(item, at)]


def is_kustomization_file(file: str) -> bool:
    return file.rpartition("/")[2] in KUSTOMIZATION_NAMES
