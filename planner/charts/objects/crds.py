"""The CRDs of a render, and how those of two renders differ."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct, ValidationError, convert

from compat.addon_apis import Difference
from compat.grouping import grouped
from migrations.documents.values import Json
from migrations.subjects import Field
from planner.charts.objects.manifest import ChartObject, Manifest

_KIND = ("apiextensions.k8s.io", "CustomResourceDefinition")
_PROSE = ("description", "title", "example")


class ChartCrd(Struct, frozen=True):
    name: str
    group: str
    kind: str
    versions: tuple[str, ...]
    served: tuple[str, ...]
    storage: str
    home: Literal["template", "hook", "directory"]
    """`directory` is the chart's crds/."""

    def uses(self, version: str) -> str:
        """As `APIVERSION KIND`."""
        return f"{self.group}/{version} {self.kind}"

    def successor_in(self, later: "ChartCrd") -> str | None:
        """A version that both serve."""
        shared = [each for each in later.served if each in self.served]
        return later.storage if later.storage in shared else next(reversed(shared), None)


class CrdChange(Struct, frozen=True):
    old: ChartCrd | None
    new: ChartCrd | None
    is_kept: bool = False
    """Whether the old one stays in the cluster once the chart no longer has it."""
    differences: dict[str, tuple[Difference, ...]] = {}
    """For each version that the old one serves: to the same version, or else to the successor.

    A version is missing where the schemas do not tell.
    """


def crds_in(manifest: Manifest) -> dict[str, ChartCrd]:
    return {key.name: _crd(each) for key, each in manifest.items() if key[:2] == _KIND}


def _crd(one: ChartObject) -> ChartCrd:
    spec, parts = one.root["spec"], one.template.split("/")
    entries, lone = spec["versions"].items(), spec["version"].text
    names = tuple(each["name"].text for each in entries) or (lone,)
    return ChartCrd(
        one.key.name,
        spec["group"].text,
        spec["names"]["kind"].text,
        names,
        tuple(e["name"].text for e in entries if e["served"].value) if entries else names,
        next((each["name"].text for each in entries if each["storage"].value), lone),
        "directory" if "templates" not in parts else "hook" if one.hooks else "template",
    )


def crd_changes(before: Manifest, after: Manifest, *, by_helm: bool) -> Iterator[CrdChange]:
    for key in (each for each in before | after if each[:2] == _KIND):
        old, new = before.get(key), after.get(key)
        is_kept = bool(old and old.is_kept(by_helm=by_helm))
        if not (old and new):
            yield CrdChange(_crd(old) if old else None, _crd(new) if new else None, is_kept)
        elif _crd(old) != _crd(new) or _essence(old) != _essence(new):
            yield CrdChange(_crd(old), _crd(new), is_kept, dict(_differences(old, new)))


def _essence(one: ChartObject) -> Json:
    return _without_prose(one.root["spec"].value)


def _without_prose(value: Json) -> Json:
    if isinstance(value, dict):
        kept = ((k, e) for k, e in value.items() if not (k in _PROSE and isinstance(e, str)))
        return {key: _without_prose(each) for key, each in kept}
    return list(map(_without_prose, value)) if isinstance(value, list) else value


def _differences(
    old: ChartObject, new: ChartObject
) -> Iterator[tuple[str, tuple[Difference, ...]]]:
    from compat.importers.crd_schemas import differences

    first, second = _crd(old), _crd(new)
    has_webhook = old.root["spec"]["conversion"]["strategy"].text == "Webhook"
    for version in first.served:
        if not (to := version if version in second.served else first.successor_in(second)):
            continue
        before, after = _schema(old, version), _schema(new, to)
        # What a webhook does to fields that no schema describes cannot be seen.
        is_described = all(e["properties"]["spec"]["properties"].value for e in (before, after))
        if to != version and has_webhook and not is_described:
            continue
        try:
            found = list(differences(before.value or {}, after.value)) if after.value else []
            found = list(_as_maps_allow(found))
        except (AttributeError, KeyError, TypeError, ValidationError):  # it is no valid schema
            continue
        # Before v1, a CRD kept the fields that its schema lacks.
        is_beta = new.root["apiVersion"].text.endswith("v1beta1")
        keeps = is_beta and new.root["spec"]["preserveUnknownFields"].value is not False
        yield version, tuple(e for e in found if not (keeps and e.how in ("removed", "fields")))


def _as_maps_allow(found: list[Difference]) -> Iterator[Difference]:
    """A mapping may go from named fields to any keys, or back. Raises for a malformed schema."""
    added = grouped(each.path.rpartition(".")[::2] for each in found if each.how == "added")
    for each in found:
        holder, _, key = each.path.rpartition(".")
        convert(each.detail, tuple[str, ...])
        if each.how == "limit":
            convert(each.detail[1], float, strict=False)
        if each.how == "removed" and key == "?":
            yield Difference(holder, "fields", tuple(added.get(holder, ())))
        elif each.how != "removed" or "?" not in added.get(holder, ()):
            yield each


def _schema(crd: ChartObject, version: str) -> Field:
    spec = crd.root["spec"]
    own = (e["schema"] for e in spec["versions"].items() if e["name"].text == version)
    return next((each for each in own if each.value), spec["validation"])["openAPIV3Schema"]
