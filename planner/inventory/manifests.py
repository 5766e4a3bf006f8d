"""Kubernetes objects in YAML or JSON documents."""

from compat.records import replace
from migrations.documents.values import Json, KeyPath
from migrations.fields import Field
from migrations.kubernetes.conversion import CONFIG_FILE
from migrations.subjects import CLUSTER_CONFIG, KUSTOMIZATION_FILE, Address, Span, Subject

KUSTOMIZATION_NAMES = ("kustomization.yaml", "kustomization.yml", "Kustomization")
_WITH_OWN_PATCHES = (KUSTOMIZATION_FILE, "Kustomization", "Component", "PatchTransformer")
HOLDERS = {
    CLUSTER_CONFIG,
    "ConfigMap",
    "Application",
    "ApplicationSet",
    "HelmRelease",
    *_WITH_OWN_PATCHES,
}
"""The kinds that can hold YAML in a string."""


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


def yaml_strings(subject: Subject) -> list[Field]:
    """The fields whose text is YAML that rules have to see."""
    if subject.kind == CLUSTER_CONFIG:
        return [subject["addons"]]
    if subject.kind == "ConfigMap":
        return [
            field
            for field in subject["data"].entries()
            if "apiVersion" in field.text and CONFIG_FILE.search(field.text)
        ]
    return [each for settings in kustomize_settings(subject) for each in _inline_patches(settings)]


def is_kustomization_file(file: str) -> bool:
    return file.rpartition("/")[2] in KUSTOMIZATION_NAMES


def is_flux_kustomization(subject: Subject) -> bool:
    is_flux = subject.kind == "Kustomization" and "fluxcd.io/" in subject.api_version
    return is_flux and not is_kustomization_file(subject.address.file)


def argo_sources(subject: Subject) -> list[Field]:
    if not subject.api_version.startswith("argoproj.io/"):
        return []
    spec = subject["spec"]
    spec = spec["template"]["spec"] if subject.kind == "ApplicationSet" else spec
    return spec["sources"].items() or [spec["source"]]


def kustomize_settings(subject: Subject) -> list[Field]:
    """The places in it that can list patches."""
    if subject.kind in ("Application", "ApplicationSet"):
        return [source["kustomize"] for source in argo_sources(subject)]
    if subject.kind == "HelmRelease":
        return subject.root.select("spec.postRenderers.*.kustomize")
    if is_flux_kustomization(subject):
        return [subject["spec"]]
    return [subject.root] if subject.kind in _WITH_OWN_PATCHES else []


def _inline_patches(settings: Field) -> list[Field]:
    texts = [settings["patch"], *settings.select("patches.*.patch")]
    texts += settings.select("patchesJson6902.*.patch")
    either = settings["patchesStrategicMerge"].items()  # a file's name, or the patch itself
    return [each for each in texts if each.text] + [each for each in either if ":" in each.text]
