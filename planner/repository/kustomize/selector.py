"""Which objects an entry of a kustomization is aimed at."""

import re
from collections.abc import Iterator
from functools import cache
from typing import Self

from msgspec import Struct

from compat.records import replace
from migrations.documents.values import Json
from migrations.subjects import Field, field_of

_REQUIREMENT = re.compile(
    r"(!?)\s*([^\s,!=()]+)\s*(?:(==?|!=)\s*([^\s,]*)|(in|notin)\s*\((.*?)\))?"
)
_UNKNOWN = re.compile(r"\$[{(A-Za-z_]|\{\{|\[\[:|\\[pPQz]")
_PLAIN_START = re.compile(r"(?:(?:[\w-]|\\[.-])(?![*?{]))*")


class Resource:
    """An object at some point of a build."""

    __slots__ = ("former", "ids", "root", "value")

    def __init__(self, value: Json, former: tuple[tuple[str, str], ...] = ()) -> None:
        """`former` has its earlier namespaces and names, oldest first. Targets match those too."""
        self.value, self.former, self.root = value, former, field_of(value)
        metadata = self.root["metadata"]
        self.ids = (*former, (metadata["namespace"].text or "default", metadata["name"].text))

    def becomes(self, value: Json) -> "Resource":
        built = Resource(value, self.former)
        return built if built.ids == self.ids else Resource(value, self.ids)


class Selector(Struct, frozen=True, eq=False):
    """An empty field matches everything. Any other is a pattern that has to match in full."""

    at: Field
    group: str = ""
    version: str = ""
    kind: str = ""
    name: str = ""
    namespace: str = ""
    labels: str = ""
    annotations: str = ""
    image: str = ""

    @classmethod
    def of(cls, at: Field) -> Self:
        group, _, version = at["apiVersion"].text.rpartition("/")
        keys = ("kind", "name", "namespace", "labelSelector", "annotationSelector")
        rest = (at[key].text for key in keys)
        return cls(at, at["group"].text or group, at["version"].text or version, *rest)

    @classmethod
    def of_fragment(cls, at: Field) -> Self:
        """A strategic merge patch without a target is aimed at the object that it resembles."""
        group, _, version = at["apiVersion"].text.rpartition("/")
        names = (at["metadata"][key].text for key in ("name", "namespace"))
        return cls(at, *map(re.escape, (group, version, at["kind"].text, *names)))

    def without_unknowns(self) -> Self | None:
        """A wider selector without the fields that hold variables or Go-only patterns, if any."""
        keys = ("group", "version", "kind", "name", "namespace", "labels", "annotations")
        unknown = {key: "" for key in keys if _UNKNOWN.search(getattr(self, key))}
        return replace(self, **unknown) if unknown else None  # type: ignore[arg-type]

    @property
    def name_start(self) -> str:
        """The prefix of every name that it matches."""
        plain = _PLAIN_START.match(self.name)
        return plain[0].replace("\\", "") if plain and "|" not in self.name else ""

    def is_for(self, kind: str) -> bool:
        return _is_like(self.kind, kind)

    def matches(self, built: Resource) -> bool:
        root = built.root
        if not self.is_for(root["kind"].text):
            return False
        group, _, version = root["apiVersion"].text.rpartition("/")
        return (
            _is_like(self.group, group)
            and _is_like(self.version, version)
            and any(_is_like(self.name, name) for _, name in built.ids)
            and any(_is_like(self.namespace, namespace) for namespace, _ in built.ids)
            and (not self.labels or _meets(self.labels, root["metadata"]["labels"]))
            and (not self.annotations or _meets(self.annotations, root["metadata"]["annotations"]))
            and (not self.image or any(self.takes(each.text) for each in images_below(root)))
        )

    def takes(self, image: str) -> bool:
        """An entry's name is a pattern too, and may hold a tag."""
        return _is_like(f"{self.image}(:[^/@]*)?(@sha256:.*)?", image)

    def retargeted(self, api_version: str) -> tuple[Self, list[tuple[Field, str]]]:
        """The selector for an object that is now in `api_version`, and the text of its fields."""
        group, _, version = api_version.rpartition("/")
        new = {"group": group, "version": version}
        new = {key: text for key, text in new.items() if not _is_like(getattr(self, key), text)}
        texts = new | ({"apiVersion": api_version} if new else {})
        fields = (self.at[key] for key in ("group", "version", "apiVersion"))
        written = [(at, texts.get(at.key, at.text)) for at in fields if at.text]
        group, version = new.get("group", self.group), new.get("version", self.version)
        return replace(self, group=group, version=version) if new else self, written


def images_below(field: Field) -> Iterator[Field]:
    """Kustomize finds containers at any depth, in objects of any kind."""
    for inner in field.entries() or field.items():
        if inner.key in ("containers", "initContainers"):
            yield from inner.select("*.image")
        elif isinstance(inner.value, dict | list):
            yield from images_below(inner)


def exactly(name: str) -> str:
    """A target's name is a pattern. Of what a name can hold, only a dot means something there."""
    return re.sub(r"[^\w:-]", r"\\\g<0>", name)


def _is_like(pattern: str, text: str) -> bool:
    if not pattern or pattern == text:
        return True
    compiled = _compiled(pattern)
    return bool(compiled and compiled.fullmatch(text))


@cache  # re's own cache is too small for a kustomization with hundreds of entries
def _compiled(pattern: str) -> re.Pattern[str] | None:
    try:
        return None if "[[:" in pattern else re.compile(pattern)
    except re.error:
        return None


def _meets(requirements: str, labels: Field) -> bool:
    for negated, key, sign, value, word, values in _REQUIREMENT.findall(requirements):
        choices = [value] if sign else [each.strip() for each in values.split(",")]
        holds = labels[key].exists and (not (sign or word) or labels[key].text in choices)
        if holds == bool(negated or sign == "!=" or word == "notin"):
            return False
    return True
