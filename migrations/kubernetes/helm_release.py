"""The record that Helm keeps of a release. The user's values in it are never passed on."""

import binascii
import json
import zlib
from base64 import b64decode

from msgspec import Struct

from migrations.documents.values import Json
from migrations.documents.yaml.parse import ParseError, load
from migrations.subjects import Field, field_of

MAX_RELEASE_BYTES = 64 * 2**20
_GZIP = b"\x1f\x8b\x08"


class StoredObject(Struct, frozen=True):
    api_version: str
    kind: str
    name: str


class HelmRelease(Struct, frozen=True):
    name: str
    namespace: str
    chart: str
    chart_version: str
    app_version: str
    objects: tuple[StoredObject, ...]


class ReleaseError(Exception):
    """The message says why the record cannot be read, and quotes none of it."""


def is_deployed_release(root: Field) -> bool:
    """A Secret or, with Helm's other storage driver, a ConfigMap."""
    labels = root["metadata"]["labels"]
    is_helms = root["type"].text == "helm.sh/release.v1" or labels["owner"].text == "helm"
    return is_helms and labels["status"].text in ("deployed", "") and bool(_payload(root).text)


def _payload(root: Field) -> Field:
    plain = root["stringData"]["release"]
    return plain if plain.text else root["data"]["release"]


def release_in(root: Field) -> HelmRelease | None:
    """None for a revision that is not the deployed one. Raises ReleaseError."""
    payload = _payload(root)
    try:
        data = b64decode(payload.text)
        if root["kind"].text != "ConfigMap" and payload.parent.key == "data":
            data = b64decode(data)
        record = field_of(json.loads(_unpacked(data) if data.startswith(_GZIP) else data))
        objects = [each for value in load(record["manifest"].text) for each in _items(value)]
    except (binascii.Error, ValueError, zlib.error, RecursionError):
        raise ReleaseError("it is not in Helm's format") from None
    except ParseError:
        raise ReleaseError("its manifest does not parse") from None
    if record["info"]["status"].text not in ("deployed", ""):
        return None
    chart, metadata = record["chart"]["metadata"], root["metadata"]
    return HelmRelease(
        record["name"].text or metadata["labels"]["name"].text,
        record["namespace"].text or metadata["namespace"].text,
        chart["name"].text,
        chart["version"].text,
        chart["appVersion"].text,
        tuple(
            StoredObject(each["apiVersion"].text, each["kind"].text, each["metadata"]["name"].text)
            for each in objects
        ),
    )


def _unpacked(data: bytes) -> bytes:
    unpacker = zlib.decompressobj(zlib.MAX_WBITS | 16)
    text = unpacker.decompress(data, MAX_RELEASE_BYTES)
    if unpacker.unconsumed_tail:
        raise ReleaseError(f"it unpacks to more than {MAX_RELEASE_BYTES // 2**20} MiB")
    return text


def _items(value: Json) -> list[Field]:
    root = field_of(value)
    return root["items"].items() if root["kind"].text.endswith("List") else [root]
