from collections.abc import Iterator

import msgspec

from migrations.documents.values import Json
from migrations.kubernetes.conversion import GUIDE, Conversion, converted
from migrations.kubernetes.schemas import Repair, missing_types
from migrations.rule import Context, Problem
from migrations.rules.declare import rule_at
from migrations.subjects import Field, Subject
from migrations.wording import listed

_SHARED = {
    "validation": "schema",
    "subresources": "subresources",
    "additionalPrinterColumns": "additionalPrinterColumns",
}
_MOST_ANNOTATION_BYTES = 256 * 1024
_APPROVAL = "api-approved.kubernetes.io"


@rule_at(
    "1.22",
    "crd-api",
    kinds=["CustomResourceDefinition"],
    sources=[
        GUIDE,
        "https://github.com/kubernetes/apiextensions-apiserver/tree/v0.34.0/pkg/apiserver/schema",
    ],
)
def crd_api(subject: Subject, context: Context) -> Iterator[Problem]:
    """The beta API of CustomResourceDefinition is removed.

    In v1 every version has its own structural schema, and the server drops any field that the
    schema does not name. The patch repairs the schema, and marks each object in it to preserve
    unknown fields as before.
    """
    yield from converted(subject.root, context, "crd-api", _restructure, _leftovers)


def _leftovers(root: Field) -> list[Field]:
    spec = root["spec"]
    if root["apiVersion"].text != "apiextensions.k8s.io/v1" or not spec["names"].value:
        return []
    old = [spec[key] for key in ("version", *_SHARED)]
    old += spec.select("versions.*.additionalPrinterColumns.*.JSONPath")
    old += [spec["conversion"][key] for key in ("webhookClientConfig", "conversionReviewVersions")]
    old += [spec["preserveUnknownFields"]] if spec["preserveUnknownFields"].value else []
    missing = [spec["scope"]] if spec["scope"].value is None and spec["group"].text else []
    for schema in (version["schema"] for version in spec["versions"].items()):
        missing += [schema] if schema.value is None else missing_types(schema["openAPIV3Schema"])
    return [field for field in old if field.exists] + missing


def _restructure(conversion: Conversion) -> None:
    spec = conversion.spec
    listing, only = spec["versions"], spec["version"]
    if not (spec["names"].value and (listing.items() or only.text)):
        conversion.refuse_as_partial("names or no version")
        return
    conversion.keep(spec["scope"], "Namespaced")
    if not listing.items():
        listing.set([{"name": only.text, "served": True, "storage": True}])
    only.remove()
    versions = [each for each in listing.items() if isinstance(each.value, dict)]
    for holder in (spec, *versions):
        for path in holder.select("additionalPrinterColumns.*.JSONPath"):
            path.move_to(path.parent["jsonPath"])
    _schemas(conversion, versions)
    for old, new in _SHARED.items():
        if (shared := spec[old]).exists:
            _move_to_versions(shared, [version[new] for version in versions])
    if spec["conversion"].exists:
        _conversion_webhook(conversion, spec["conversion"])
    _approval(conversion)
    if _size(conversion.root.value) > _MOST_ANNOTATION_BYTES >= _size(spec.subject.value):
        conversion.remark(
            "warning",
            spec,
            "With a schema for each version, this definition grows too large for the annotation in "
            "which `kubectl apply` keeps a copy of it.",
            "Apply it with --server-side, or drop the versions that are no longer stored.",
        )


def _size(value: Json) -> int:
    return len(msgspec.json.encode(value))


def _move_to_versions(shared: Field, places: list[Field]) -> None:
    """The first version takes the text itself, comments and all. The others get a copy."""
    free = [place for place in places if place.value is None]
    if not shared.value or not free:
        shared.remove()
        return
    for place in free[1:]:
        place.set(shared.value)
    shared.move_to(free[0])


def _schemas(conversion: Conversion, versions: list[Field]) -> None:
    spec, repair = conversion.spec, Repair()
    shared = spec["validation"]["openAPIV3Schema"]
    if shared.value is None:
        spec["validation"].remove()
    schemas = [shared] * (shared.value is not None) + [
        version["schema"]["openAPIV3Schema"]
        for version in versions
        if version["schema"].value is not None or shared.value is None
    ]
    # No server accepts a CRD that prunes unless its schema is structural.
    gaps = (gap for schema in schemas for gap in missing_types(schema))
    if spec["preserveUnknownFields"].value is False and not next(gaps, None):
        for schema in schemas:
            repair.drop_unknown_keys(schema)
    else:
        spec["preserveUnknownFields"].remove()
        conversion.kept.append("keeping of unknown fields")
        for schema in schemas:
            repair.root(schema)
    for field in repair.unsupported:
        cause = f"Its schema uses {field.key} in a way that v1 refuses."
        conversion.refuse(field, cause, "Rewrite that part of the schema, or remove the check.")
    if repair.loosened:
        conversion.remark(
            "warning",
            repair.loosened[0],
            f"v1 cannot express the schema's checks at {_places(repair.loosened)}. They are taken "
            "out, so the server admits more than it did.",
            "If you can, take the CRD from a release of its operator that ships it as v1.",
        )
    if repair.cut_metadata:
        conversion.remark(
            "note",
            repair.cut_metadata,
            "In v1 a schema can check only the name in metadata, so the other checks are removed.",
            "The server checks metadata itself. Rules of your own need an admission policy.",
        )
    if repair.ignored:
        conversion.remark(
            "note",
            repair.ignored[0],
            f"The schema has unknown keywords at {_places(repair.ignored)}. They never had an "
            "effect, and are removed because a newer server rejects them.",
            "If one was meant as a property, write it under properties.",
        )


def _places(fields: list[Field]) -> str:
    def short(field: Field) -> str:
        return str(field).partition("openAPIV3Schema.")[2].replace("properties.", "")

    return listed(map(short, fields), most=4)


def _conversion_webhook(conversion: Conversion, settings: Field) -> None:
    webhook = settings["webhook"]
    settings["webhookClientConfig"].move_to(webhook["clientConfig"])
    if settings["strategy"].text == "Webhook":
        settings["conversionReviewVersions"].move_to(webhook["conversionReviewVersions"])
        conversion.keep(webhook["conversionReviewVersions"], ["v1beta1"])
    settings["conversionReviewVersions"].remove()


def _approval(conversion: Conversion) -> None:
    group = conversion.spec["group"]
    approval = conversion.root.at(("metadata", "annotations", _APPROVAL))
    if f".{group.text}".endswith((".k8s.io", ".kubernetes.io")) and not approval.text:
        approval.set("unapproved, carried over from apiextensions.k8s.io/v1beta1")
        conversion.remark(
            "warning",
            group,
            f"The group {group.text} belongs to the Kubernetes project, so v1 asks for the "
            f"annotation {_APPROVAL}. The patch marks it as unapproved.",
            "Use the project's own v1 definition, which links its approval.",
        )
