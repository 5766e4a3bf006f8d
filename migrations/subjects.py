"""The things that rules read, and where in the files each one is."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

import msgspec

from migrations.documents.values import Json, KeyPath
from migrations.fields import Field, text_of

CLUSTER_CONFIG = "cluster config"
"""The kind of an RKE configuration. No Kubernetes kind has a space in its name."""
RANCHER_SETTINGS = "rancher settings"
"""What stands around the RKE configuration in Rancher's cluster YAML."""
PLAIN_DOCUMENT, LIVE_RELEASE = "plain document", "live release"
FLEET_BUNDLE, CHART_FILE, KUSTOMIZATION_FILE = "fleet bundle", "chart file", "kustomization file"


class Address(NamedTuple):
    file: str
    document: int
    within: tuple[str, int] | None = None
    """For YAML that is held in a string: its pointer, and the document in it."""
    item: KeyPath = ()
    """The path inside the document, as for an item of a `List`."""


@dataclass(eq=False, slots=True)
class Subject:
    """A Kubernetes object, or a cluster's configuration."""

    address: Address
    kind: str
    value: Json
    _json: bytes = field(default=b"", init=False, repr=False)

    @property
    def root(self) -> Field:
        return Field.of(self)

    def __getitem__(self, key: str) -> Field:
        return Field.of(self)[key]

    @property
    def api_version(self) -> str:
        return str(self.value.get("apiVersion"))

    @property
    def name(self) -> str:
        return self._metadata("name") or self._metadata("generateName")

    @property
    def namespace(self) -> str | None:
        return self._metadata("namespace") or None

    def mentions(self, words: Iterable[bytes]) -> bool:
        self._json = self._json or msgspec.json.encode(self.value)
        return any(map(self._json.__contains__, words))

    def has(self, key: str) -> bool:
        """In its metadata."""
        metadata = self.value.get("metadata")
        return isinstance(metadata, dict) and key in metadata

    def _metadata(self, key: str) -> str:
        try:
            value = self.value["metadata"].get(key)
        except (LookupError, TypeError, AttributeError):
            return ""
        return value if type(value) is str else text_of(value)

    @property
    def label(self) -> str | None:
        return f"{self.kind}/{self.name}".rstrip("/") if self.is_object else None

    @property
    def is_object(self) -> bool:
        return " " not in self.kind


def field_of(value: Json) -> Field:
    """For a value that is in no file. Writing to it leaves `value` as it is."""
    return Subject(Address("", 0), PLAIN_DOCUMENT, value).root
