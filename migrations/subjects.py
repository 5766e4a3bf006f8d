"""The things that rules read, and where in the files each one is."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TypeAlias

import msgspec
from msgspec import Struct

from migrations.documents.values import Json, KeyPath, Operation, copied, dotted, same
from migrations.drafts import MISSING, Draft, item_of, text_of


class DocumentKind(str):
    """Stands in for the kind of a document that is not a Kubernetes object."""


CLUSTER_CONFIG = DocumentKind("cluster config")
"""The kind of an RKE configuration."""
RANCHER_SETTINGS = DocumentKind("rancher settings")
"""What stands around the RKE configuration in Rancher's cluster YAML."""
NODE_CONFIG = DocumentKind("node config")
"""A config.yaml of RKE2 or K3s, or one of its fragments."""
PLAIN_DOCUMENT = DocumentKind("plain document")
LIVE_RELEASE = DocumentKind("live release")
KUSTOMIZATION_FILE = DocumentKind("kustomization file")
FIXED_VALUE = DocumentKind("fixed value")
"""Read from its place, but not written there in a form that a patch can change."""


class Address(Struct, frozen=True, order=True, gc=False, cache_hash=True):
    file: str
    document: int
    within: tuple[str, int] | None = None
    """For YAML that is held in a string: its pointer, and the document in it."""
    item: KeyPath = ()
    """The path inside the document, as for an item of a `List`."""

    @property
    def outer(self) -> "Address":
        """That of the whole document."""
        return Address(self.file, self.document, self.within)


Span: TypeAlias = tuple[str, int, int]
"""A text, and where a part of it starts and ends."""


class Subject:
    """A Kubernetes object, or a cluster's configuration. Nothing ever writes to its value."""

    __slots__ = (
        *("address", "kind", "value", "_written"),
        *("api_version", "is_object", "metadata", "name", "namespace"),
    )

    def __init__(
        self, address: Address, kind: str, value: Json, written: Span | None = None
    ) -> None:
        self.address, self.kind, self.value, self._written = address, kind, value, written
        top = value if type(value) is dict else {}
        self.api_version = str(top.get("apiVersion"))
        self.is_object = not isinstance(kind, DocumentKind)
        self.metadata = metadata = top["metadata"] if type(top.get("metadata")) is dict else {}
        self.name = text_of(metadata.get("name")) or text_of(metadata.get("generateName"))
        self.namespace = text_of(metadata.get("namespace")) or None

    @property
    def root(self) -> "Field":
        return Field.of(self)

    def __getitem__(self, key: str) -> "Field":
        return Field.of(self)[key]

    def may_mention(self, words: Iterable[str]) -> bool:
        """False only if no key or value holds one of them. It is far quicker to tell than where."""
        if self._written is None:
            text = msgspec.json.encode(self.value).decode()
            self._written = text, 0, len(text)
        text, start, end = self._written
        for word in words:  # noqa: SIM110 - a generator would take as long as the search
            if text.find(word, start, end) >= 0:
                return True
        return False

    @property
    def label(self) -> str | None:
        return f"{self.kind}/{self.name}".rstrip("/") if self.is_object else None


@lru_cache(maxsize=1024)
def _split(dotted_path: str) -> tuple[tuple[str, ...], str, str]:
    keys, star, rest = dotted_path.partition("*")
    return tuple(filter(None, keys.split("."))), star, rest


class Field(Struct, eq=False, gc=False):
    """A place in a subject, which need not exist. Reading never fails, whatever the file holds.

    Writing changes a private copy and records guarded JSON Patch operations. Start each change
    with `draft()`, so that it carries only its own.
    """

    # Rules make millions of these, and a Struct is the quickest kind of object to make.
    subject: Subject
    _draft: Draft
    path: KeyPath
    _value: Json = None
    _seen: int = -1
    """The draft's count of writes when `_value` was looked up."""

    @staticmethod
    def of(subject: Subject) -> "Field":
        return Field(subject, Draft(subject.value, subject.value), (), subject.value, 0)

    def __getitem__(self, key: str | int) -> "Field":
        draft = self._draft
        value = self._value if self._seen == draft.writes else self._lookup()
        if type(value) is dict:
            inner = value.get(key, MISSING)
        else:
            inner = MISSING if value is MISSING else item_of(value, key)
        return Field(self.subject, draft, self.path + (key,), inner, self._seen)  # noqa: RUF005

    def at(self, path: KeyPath) -> "Field":
        return Field(self.subject, self._draft, self.path + path)

    def __str__(self) -> str:
        return dotted(self.path)

    def _lookup(self) -> Json:
        draft = self._draft
        if self._seen != draft.writes:
            self._value, self._seen = draft.at(self.path), draft.writes
        return self._value

    @property
    def parent(self) -> "Field":
        return Field(self.subject, self._draft, self.path[:-1])

    @property
    def key(self) -> str:
        return str(self.path[-1])

    @property
    def exists(self) -> bool:
        """True even for a key with nothing after its colon."""
        return (self._value if self._seen == self._draft.writes else self._lookup()) is not MISSING

    @property
    def value(self) -> Json:
        value = self._value if self._seen == self._draft.writes else self._lookup()
        return None if value is MISSING else value

    @property
    def text(self) -> str:
        """A scalar as Go reads it into a string, and "" for anything else."""
        value = self._value if self._seen == self._draft.writes else self._lookup()
        return value if type(value) is str else "" if value is MISSING else text_of(value)

    def entries(self) -> list["Field"]:
        value = self._lookup()
        return self._children(value.items()) if type(value) is dict else []

    def items(self) -> list["Field"]:
        value = self._lookup()
        return self._children(enumerate(value)) if type(value) is list else []

    def _children(self, pairs: Iterable[tuple[str | int, Json]]) -> list["Field"]:
        subject, draft, path, seen = self.subject, self._draft, self.path, self._seen
        return [Field(subject, draft, path + (key,), value, seen) for key, value in pairs]  # noqa: RUF005

    def select(self, dotted_path: str) -> list["Field"]:
        """What exists at a path such as `spec.rules.*.http`, where `*` is each item of a list."""
        keys, star, rest = _split(dotted_path)
        value = self._lookup()
        for key in keys:
            if type(value) is not dict or key not in value:
                return []
            value = value[key]
        found = Field(self.subject, self._draft, self.path + keys, value, self._seen)
        if not star:
            return [found]
        return (
            [each for item in found.items() for each in item.select(rest)]
            if rest
            else found.items()
        )

    def words(self) -> list[str]:
        """A list of scalars, as text."""
        value = self._lookup()
        return [w if type(w) is str else text_of(w) for w in value] if type(value) is list else []

    def has_any(self, *words: str) -> bool:
        """Whether it is a list with one of them in it."""
        return not set(words).isdisjoint(self.words())

    def __iter__(self) -> Iterator["Field"]:
        raise TypeError("say which is meant: entries() or items()")

    # Writing

    def draft(self) -> "Field":
        """The same place, in a fresh copy of the subject."""
        value = self.subject.value
        return Field(self.subject, Draft(value, value), self.path)

    def beside(self, other: "Field") -> "Field":
        """The place of `other`, in this field's draft."""
        return Field(self.subject, self._draft, other.path)

    @property
    def operations(self) -> list[Operation]:
        return self._draft.operations(self.subject.address.item)

    @property
    def own_operations(self) -> list[Operation]:
        """With pointers that start at the subject, also where that is an item of a `List`."""
        return self._draft.operations(())

    @property
    def whole(self) -> Json:
        """The subject's value, with what has been written in this draft."""
        return self._draft.value

    @property
    def misshapen(self) -> "list[Field]":
        """Values that the draft wrote over only because they were not the collection expected."""
        return [Field(self.subject, self._draft, path) for path in self._draft.misshapen]

    def _become(self, collection: Json) -> None:
        if self.value:
            self._draft.misshapen += (self.path,)
        self.set(collection)

    def set(self, value: Json) -> "Field":
        draft, path = self._draft, self.path
        holder = draft.at(path[:-1])
        old = holder.get(path[-1], MISSING) if type(holder) is dict else item_of(holder, path[-1])
        if old is MISSING and type(holder) is not dict:
            self.parent._become({self.key: value})
        elif old is MISSING or not same(old, value):
            draft.write("add" if old is MISSING else "replace", path, copied(value))
        return self

    def set_default(self, value: Json) -> bool:
        """Write `value` if nothing is set here, and say whether that was so."""
        if is_unset := self.value in (None, ""):  # to Go an empty string is not set either
            self.set(value)
        return is_unset

    def append(self, value: Json) -> "Field":
        if isinstance(self.value, list):
            self[len(self.value)].insert(value)
        else:
            self._become([value])
        return self

    def insert(self, value: Json) -> None:
        """Put a new item at this place in a list."""
        self._draft.write("insert", self.path, copied(value))

    def remove(self) -> "Field":
        if self._lookup() is not MISSING:
            self._draft.write("remove", self.path)
        return self

    def remove_with_parent_if_last(self) -> "Field":
        """So that no `annotations: {}` is left behind."""
        (self.parent if self.exists and len(self.parent.value) == 1 else self).remove()
        return self

    def move_to(self, target: "Field") -> "Field":
        """Move the value, so that its comments and spelling go along."""
        if self._lookup() is MISSING:
            return self
        target.remove()
        if type(target._draft.at(target.path[:-1])) is not dict:
            target.parent._become({})
        self._draft.write("move", target.path, self.path)
        return self


def field_of(value: Json) -> Field:
    """For a value that is in no file. Writing to it leaves `value` as it is."""
    return Subject(Address("", 0), PLAIN_DOCUMENT, value).root
