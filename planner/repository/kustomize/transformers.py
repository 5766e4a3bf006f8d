"""The things that a kustomization does to an object, one after another."""

import posixpath
from contextlib import suppress

from msgspec import Struct

from compat.apis import group_of
from migrations.documents.values import Json, copied
from migrations.kubernetes.pods import image_name, pod_in
from migrations.kubernetes.scopes import has_namespace
from migrations.subjects import Field, field_of
from planner.repository.kustomize.field_paths import resolve
from planner.repository.kustomize.patches import PatchError, is_deletion, json_patched, merged
from planner.repository.kustomize.selector import Resource, Selector, images_below

_NEVER_PREFIXED = ("APIService", "CustomResourceDefinition", "Namespace")
_SELECTING_KINDS = ("DaemonSet", "Deployment", "ReplicaSet", "StatefulSet")
_IN_WORKLOADS = (
    "spec/selector/matchLabels",
    "spec/template/metadata/labels",
    "spec/template/metadata/annotations",
)
# Kustomize picks these by API group and path (api/internal/konfig/builtinpluginconsts), so a
# conversion can bring a field within their reach.
_POD_SELECTORS = [
    *(
        f"spec/template/spec/affinity/{kind}/{term}/labelSelector/matchLabels"
        for kind in ("podAffinity", "podAntiAffinity")
        for term in (
            "requiredDuringSchedulingIgnoredDuringExecution",
            "preferredDuringSchedulingIgnoredDuringExecution/podAffinityTerm",
        )
    ),
    "spec/template/spec/topologySpreadConstraints/labelSelector/matchLabels",
]
_SELECTORS = {
    ("apps", "Deployment"): _POD_SELECTORS,
    ("apps", "StatefulSet"): _POD_SELECTORS,
    ("policy", "PodDisruptionBudget"): ["spec/selector/matchLabels"],
    ("networking.k8s.io", "NetworkPolicy"): [
        f"spec/{peer}podSelector/matchLabels" for peer in ("", "ingress/from/", "egress/to/")
    ],
}
_NAMESPACES = {
    "APIService": "spec.service.namespace",
    "CustomResourceDefinition": "spec.conversion.webhook.clientConfig.service.namespace",
}


class Stage(Struct, frozen=True, eq=False):
    selector: Selector

    @property
    def file(self) -> str:
        return self.selector.at.subject.address.file

    @property
    def is_rewritten(self) -> bool:
        """Whether it names fields, and so has to be rewritten when they move."""
        return isinstance(self, KustomizePatch | NameReference | IgnoreDifferences)

    @property
    def is_replacement(self) -> bool:
        """Whether it is the target of a replacement, which writes a value that is not known."""
        return isinstance(self, NameReference) and self.writes

    @property
    def deletes(self) -> bool:
        return isinstance(self, MergePatch) and is_deletion(self.body.value)

    def apply(self, value: Json) -> Json:
        """None if the stage fails on the object."""
        return value


class KustomizePatch(Stage, frozen=True, eq=False):
    body: Field

    @property
    def file(self) -> str:
        return self.body.subject.address.file


class MergePatch(KustomizePatch, frozen=True):
    def apply(self, value: Json) -> Json:
        return merged(value, self.body.value)


class JsonPatch(KustomizePatch, frozen=True):
    def apply(self, value: Json) -> Json:
        with suppress(PatchError):
            return json_patched(value, self.body.value)


class Opaque(Stage, frozen=True, eq=False):
    """Something whose effect on an object is not known."""

    name: str
    may_patch: bool = True
    """If so, the objects that it meets are not patched. If not, a patch gets a warning."""
    gap: str | None = None
    """The reason to list it as not assessed. None if the reader has listed it already."""
    topic: str = ""
    """Part of the id of that warning. Plans store the ids, so it must never be reworded."""


class Generator(Opaque, frozen=True, eq=False):
    """A configMapGenerator or a secretGenerator that merges into an object, or replaces it."""

    def apply(self, value: Json) -> Json:
        entry = self.selector.at
        kept = field_of(value)["data"].entries() if entry["behavior"].text == "merge" else []
        own = {key: item.text for key, item in generated_items(entry).items()}
        return value | {"data": {each.key: each.value for each in kept} | own}


def generated_items(generator: Field) -> dict[str, Field]:
    """Its files and literals, by their keys in `data`. A file's name stands in for its content."""
    items = generator["files"].items() + generator["literals"].items()
    return {
        name if is_named else posixpath.basename(name): item
        for item in items
        for name, is_named, _ in [item.text.partition("=")]
    }


class IgnoreDifferences(Stage, frozen=True, eq=False):
    """Fields that a controller does not compare with the cluster's."""

    pointers: tuple[Field, ...]
    expressions: tuple[Field, ...]


class Rename(Stage, frozen=True, eq=False):
    namespace: str
    prefix: str
    suffix: str

    def apply(self, value: Json) -> Json:
        root = field_of(value)
        kind, metadata = root["kind"].text, root["metadata"]
        if self.namespace and kind == "Namespace":
            metadata["name"].set(self.namespace)
        elif self.namespace and has_namespace(kind):
            metadata["namespace"].set(self.namespace)
        if self.namespace and kind in _NAMESPACES:
            for place in root.select(_NAMESPACES[kind]):
                place.set(self.namespace)
        if kind not in _NEVER_PREFIXED:
            metadata["name"].set(self.prefix + metadata["name"].text + self.suffix)
        return root.value


class Labels(Stage, frozen=True, eq=False):
    """Labels or annotations. `selector.at` is the kustomization, where a new patch would go."""

    pairs: Field
    of_selectors: bool = False
    of_pods: bool = False
    section: str = "labels"
    specs: tuple[Field, ...] = ()
    """Field specs that name more places."""
    of_objects: bool = True

    def apply(self, value: Json) -> Json:
        root = field_of(value)
        places = [root["metadata"][self.section]] if self.of_objects else []
        if self.of_pods and (pod := pod_in(root)):
            places.append(pod["metadata"][self.section])
        if self.of_selectors and root["kind"].text in _SELECTING_KINDS:
            places.append(root["spec"]["selector"]["matchLabels"])
        known = (group_of(root["apiVersion"].text), root["kind"].text)
        for path in _SELECTORS.get(known, ()) if self.of_selectors else ():
            places += [each for each in resolve(path, "/", root) if isinstance(each.value, dict)]
        for spec in self.specs:
            if Selector.of(spec).matches(Resource(value)):
                places += _places_of(spec, root)
        for place in places:
            for pair in self.pairs.entries():
                place[pair.key].set(pair.text)
        return root.value


def _places_of(spec: Field, root: Field) -> list[Field]:
    path = spec["path"].text
    is_known = path in ("metadata/labels", "metadata/annotations") or (
        path in _IN_WORKLOADS and root["kind"].text in _SELECTING_KINDS
    )
    if is_known and spec["create"].value:
        return [root.at(tuple(path.split("/")))]
    return [each for each in resolve(path, "/", root) if isinstance(each.value, dict)]


class Image(Stage, frozen=True):
    def apply(self, value: Json) -> Json:
        root, entry = field_of(copied(value)), self.selector.at
        for image in images_below(root):
            if self.selector.takes(image.text):
                name = image_name(image.text)
                tag = f":{entry['newTag'].text}" if entry["newTag"].text else ""
                tag += f"@{entry['digest'].text}" if entry["digest"].text else ""
                image.set((entry["newName"].text or name) + (tag or image.text.removeprefix(name)))
        return root.value


class NameReference(Stage, frozen=True, eq=False):
    """A replacement, a var or a field spec. The values that it copies are not computed."""

    paths: tuple[Field, ...]
    separator: str = "."
    writes: bool = False
    creates: bool = False
    is_late: bool = False
    """Whether Kustomize looks at the path only once the whole build is done."""
    source: "NameReference | None" = None
    """Where a replacement takes what it writes."""
