"""Text that is copied into the new cluster's files and could hold an undetected secret."""

import re
from collections.abc import Container, Iterator

from compat.apis import group_of
from migrations.documents.values import Json
from migrations.harmless import is_harmless, is_ordinary_word
from migrations.rke1_to_rke2.placeholders import PREFIX, VARIABLE
from migrations.tokens import looks_random

_COMMAND, _ENV = "command lines", "env values"
_BY_KEY = {
    **dict.fromkeys(("command", "args"), _COMMAND),
    **dict.fromkeys(("env", "extraEnvs"), _ENV),
    **dict.fromkeys(("httpHeaders", "addHeaders", "proxySetHeaders"), "HTTP headers"),
    **dict.fromkeys(("parameters", "volumeAttributes", "mountOptions"), "storage options"),
}
_PLACEHOLDER = re.compile(rf"{PREFIX}\w+")
_PUBLIC = re.compile(
    r"-----BEGIN CERTIFICATE-----[\w+/=\s]*+-----END CERTIFICATE-----"
    r"|^LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS[\w+/=\s]*+|sha256:[0-9a-f]{64}"  # the same in base64
)
_RANDOM_BY_NATURE = re.compile(r"(?:^|[./-])(?:uid|hash)$|checksum|^image$|[nN]ame$")
_REFERENCE = re.compile(r"(?:From|Ref|Refs|[sS]elector)$|^(?:metadata|tolerations|affinity)$")


def free_text_in(document: Json, built_in_groups: Container[str]) -> Iterator[str]:
    """What kind each such text is, in the plural. The document has its placeholders already."""
    top = document if isinstance(document, dict) else {}
    kind, group = top.get("kind"), group_of(str(top.get("apiVersion", "")))
    if kind == "CustomResourceDefinition":
        return
    is_custom = group and group not in built_in_groups and not group.endswith(".k8s.io")
    usual = "ConfigMap data" if kind == "ConfigMap" else "custom resources" if is_custom else ""
    for key, value in top.items():
        if key not in ("apiVersion", "kind"):
            yield from _in(value, key, usual, is_object=bool(kind))


def _in(value: Json, key: str, sort: str, *, is_object: bool) -> Iterator[str]:
    """`sort` is the category for any text here that is not clearly harmless."""
    if _REFERENCE.search(key) and isinstance(value, dict | list):
        sort = ""
    elif key.endswith("-extra-env"):
        sort = _ENV
    elif is_object or key != "parameters":  # in a chart's values these are CoreDNS's
        sort = _BY_KEY.get(key, sort)
    if isinstance(value, dict):
        for name, each in value.items():
            called = str(value.get("name", name)) if name == "value" else name
            yield from _in(each, called, sort, is_object=is_object)
    elif isinstance(value, list):
        for each in value[key == "command" and _is_program(value) :]:
            yield from _in(each, key, sort, is_object=is_object)
    elif isinstance(value, str):
        yield from _in_text(value, key, sort, is_object=is_object)


def _is_program(command: list[Json]) -> bool:
    return bool(command) and is_ordinary_word(str(command[0]))


def _in_text(text: str, key: str, sort: str, *, is_object: bool) -> Iterator[str]:
    text = _PUBLIC.sub("", VARIABLE.sub("", _PLACEHOLDER.sub("", text))).strip()
    if sort in (_COMMAND, _ENV) and (pair := re.fullmatch(r"(--[\w.-]+|-\w|\w+(?==))=?(.*)", text)):
        key, text = (pair[1], pair[2]) if "=" in text or not pair[2] else (key, text)
    if not text or is_harmless(key, text) or _is_path(text):
        return
    if key.endswith("-snippet"):
        yield "snippets"
    elif sort:
        yield sort
    elif looks_random(text) and not _RANDOM_BY_NATURE.search(key):
        yield "random-looking values"
    elif is_object and ("\n" in text or text.startswith(("{", "["))):
        yield "embedded files"


def _is_path(text: str) -> bool:
    return bool(re.fullmatch(r"/[\w./-]*", text)) and not looks_random(text)
