"""The objects of a render, as Helm and the API server tell them apart."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, TypeAlias

from msgspec import Struct

from migrations.documents.values import Json
from migrations.subjects import Field, field_of

_HOOK, _ARGO_HOOK = "helm.sh/hook", "argocd.argoproj.io/hook"
_ONCE_EXTENSIONS = ("Deployment", "DaemonSet", "ReplicaSet")


class ObjectKey(NamedTuple):
    group: str
    kind: str
    namespace: str
    name: str


class ChartObject(Struct, frozen=True, eq=False):
    key: ObjectKey
    template: str
    root: Field

    def annotation(self, name: str) -> str:
        return self.root["metadata"]["annotations"][name].text

    @property
    def hooks(self) -> str:
        return self.annotation(_HOOK)

    def is_hook(self, *, by_helm: bool) -> bool:
        return bool(self.hooks or (not by_helm and self.annotation(_ARGO_HOOK)))

    def is_kept(self, *, by_helm: bool) -> bool:
        """Whether it stays in the cluster once the chart no longer has it."""
        if by_helm:
            return self.annotation("helm.sh/resource-policy") == "keep"
        return "Prune=false" in self.annotation("argocd.argoproj.io/sync-options")


Manifest: TypeAlias = dict[ObjectKey, ChartObject]


def manifest_of(rendered: Iterable[tuple[str, Json]], namespace: str | None) -> Manifest:
    """`rendered` has each object after its template."""
    found = {}
    for template, value in rendered:
        root = field_of(value)
        group, kind = root["apiVersion"].text.rpartition("/")[0], root["kind"].text
        group = "apps" if group == "extensions" and kind in _ONCE_EXTENSIONS else group
        own, name = root["metadata"]["namespace"].text, root["metadata"]["name"].text
        is_default = own == (namespace or "default") or kind == "CustomResourceDefinition"
        key = ObjectKey(group, kind, "" if is_default else own, name)
        found[key] = ChartObject(key, template, root)
    return found


def successor_of(old: ChartObject, before: Manifest, after: Manifest) -> ChartObject | None:
    """The new object that takes the place of one that is gone, if only one can be meant."""

    def only_in(one: Manifest, other: Manifest) -> list[ChartObject]:
        return [e for key, e in one.items() if key[:2] == old.key[:2] and key not in other]

    gone, new = only_in(before, after), only_in(after, before)
    if len(gone) > 1 or len(new) > 1:
        gone, new = ([e for e in side if e.template == old.template] for side in (gone, new))
    return new[0] if len(gone) == len(new) == 1 else None


def texts_in(values: Json) -> Iterator[str]:
    if isinstance(values, dict | list):
        for each in values.values() if isinstance(values, dict) else values:
            yield from texts_in(each)
    elif isinstance(values, str) and values:
        yield values


def holds_any(name: str, texts: Iterable[str]) -> bool:
    """Whether a name may be made from one of the texts, which a chart may have cut short."""
    name = name.lower()
    words = f"-{name.translate(str.maketrans('/:@.', '----'))}-"
    return any(
        text[:20] in name if len(text) > 4 else f"-{text}-" in words
        for text in map(str.lower, texts)
    )
