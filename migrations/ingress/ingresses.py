"""An Ingress, as far as the files show it."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from msgspec import Struct

from migrations.booleans import TRUE
from migrations.subjects import Field

CLASS_ANNOTATION = "kubernetes.io/ingress.class"


class IngressPath(NamedTuple):
    host: str
    path: str
    path_type: str
    """Empty where a chart decides it."""


class SeenIngress(Struct, frozen=True, eq=False):
    annotations: Mapping[str, str | None]
    """Those of the old controller, without their prefix. None for a value that is not known."""
    class_name: str = ""
    annotated_class: str = ""
    paths: Sequence[IngressPath] = ()
    has_tls: bool | None = None
    is_off: bool = False
    """Whether the chart's values turn it off, or nothing deploys its directory."""

    def text(self, name: str) -> str:
        return (self.annotations.get(name) or "").strip()

    def is_on(self, name: str) -> bool:
        return self.text(name).lower() in TRUE

    @property
    def hosts(self) -> list[str]:
        return list(dict.fromkeys(each.host for each in self.paths))

    @property
    def has_allow_list(self) -> bool:
        return any(f"{word}list-source-range" in self.annotations for word in ("allow", "white"))


def own_annotations(mapping: Field, prefix: str) -> dict[str, Field]:
    """Kyverno writes a key as +(key) where it only adds it."""
    named = ((each.key.partition(prefix), each) for each in mapping.entries())
    return {name.rstrip(")"): each for (_, found, name), each in named if found and name}


def from_object(ingress: Field, prefix: str) -> SeenIngress:
    spec, annotations = ingress["spec"], ingress["metadata"]["annotations"]
    paths = (
        IngressPath(
            rule["host"].text, e["path"].text, e["pathType"].text or "ImplementationSpecific"
        )
        for rule in spec["rules"].items()
        for e in rule["http"]["paths"].items()
    )
    return SeenIngress(
        _texts(annotations, prefix),
        spec["ingressClassName"].text,
        annotations[CLASS_ANNOTATION].text,
        list(paths),
        bool(spec["tls"].value),
    )


def from_values(holder: Field, annotations: Field, prefix: str) -> SeenIngress:
    """Charts have no common form for an Ingress, so this goes by the usual names of its keys."""
    classes = (holder[key].text for key in ("ingressClassName", "className", "ingressClass"))
    return SeenIngress(
        _texts(annotations, prefix),
        next(filter(None, classes), ""),
        annotations[CLASS_ANNOTATION].text,
        list(_paths_in_values(holder)),
        True if holder["tls"].value else None,
        is_off=holder["enabled"].value is False,
    )


def _texts(annotations: Field, prefix: str) -> dict[str, str | None]:
    return {name: each.text for name, each in own_annotations(annotations, prefix).items()}


def _paths_in_values(holder: Field) -> Iterator[IngressPath]:
    for entry in (*holder["hosts"].items(), holder["host"], holder["hostname"]):
        if not (host := entry.text or entry["host"].text or entry["name"].text):
            continue
        paths = entry["paths"].items() or holder["paths"].items() or [holder["path"]]
        for each in paths:
            path_type = each["pathType"].text or holder["pathType"].text
            yield IngressPath(host, each.text or each["path"].text or "/", path_type)
