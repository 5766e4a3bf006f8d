"""What a chart's values.schema.json refuses. No `$ref` is followed out of the chart."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Literal
from urllib.parse import urldefrag, urljoin

import jsonschema_rs
from jsonschema_rs import ValidationError
from msgspec import Struct

from migrations.documents.values import Json, KeyPath, parts
from planner.charts.contents import ChartContents
from planner.charts.copies import SCHEMA

_ELSEWHERE = "This part of the schema is not in the chart."
_DRAFT = re.compile(r"https?://json-schema\.org/draft(-0[467]|/2019-09|/2020-12)/schema#?")
_TYPES = {"object": "a mapping", "array": "a list", "integer": "an integer", "null": "null"}
_DATA = ("const", "default", "enum", "examples")
_NAMED = ("properties", "patternProperties", "definitions", "$defs")


class SchemaFault(Struct, frozen=True):
    path: KeyPath
    kind: Literal["refused", "lacking", "unchecked"]
    detail: str = ""
    """A sentence, made of the schema's words and none of the user's."""


class ValuesSchemas:
    """Those of a chart and its subcharts."""

    def __init__(self, contents: ChartContents) -> None:
        self._documents: dict[str, Json] = {}
        """By address. A chart's schema often refers to the published copy of a subchart's."""
        self._addresses: dict[str, str] = {}
        """By home."""
        for home in contents.metadata:
            if home + SCHEMA in contents.files:
                self._collect(contents, home)

    def _collect(self, contents: ChartContents, home: str) -> None:
        own = _parsed(contents.files[home + SCHEMA])
        named = str(own.get("$id", "")) if isinstance(own, dict) else ""
        is_usable = re.fullmatch(r"https?://[\w.-]+/[\w./-]+", named)
        is_free = is_usable and named not in self._documents
        address = named if is_free else f"https://chart.invalid/{len(self._addresses)}/{SCHEMA}"
        for name, data in contents.files.items():
            if name.startswith(home) and name.endswith(".json"):
                self._documents.setdefault(urljoin(address, f"./{name[len(home) :]}"), data)
        self._documents[address] = contents.files[home + SCHEMA]
        self._addresses[home] = address

    def faults(self, home: str, values: Json, under: KeyPath) -> list[SchemaFault]:
        """`values` are all that the chart in `home` gets, with its defaults."""
        if not (address := self._addresses.get(home)):
            return []
        try:
            schema = self._document(address)
            validator = jsonschema_rs.validator_for(
                schema, retriever=self._document, base_uri=address, mask="the value"
            )
            found = list(_faults(validator.iter_errors(values)))
            notes = validator.evaluate(values).annotations()
        except (ValueError, RecursionError, jsonschema_rs.ReferencingError):
            return [SchemaFault(under, "unchecked")]
        elsewhere = (e for e in notes if _ELSEWHERE in str(e["annotations"]))
        found += [SchemaFault(parts(e["instanceLocation"]), "unchecked") for e in elsewhere]
        return [SchemaFault(under + each.path, each.kind, each.detail) for each in found]

    def _document(self, address: str) -> Json:
        schema = _parsed(self._documents.get(address, b""))
        if not isinstance(schema, dict | bool):
            raise ValueError("not a schema")
        return self._confined(schema, address)

    def _confined(self, schema: Json, base: str) -> Json:
        if isinstance(schema, list):
            return [self._confined(each, base) for each in schema]
        if not isinstance(schema, dict):
            return schema
        kept: dict[str, Json] = {}
        for key, item in schema.items():
            if key in _NAMED and isinstance(item, dict):
                kept[key] = {name: self._confined(each, base) for name, each in item.items()}
            elif key == "$schema" and (draft := _DRAFT.fullmatch(str(item))):
                scheme, end = ("http", "#") if draft[1][0] == "-" else ("https", "")
                kept[key] = f"{scheme}://json-schema.org/draft{draft[1]}/schema{end}"
            elif key not in ("$schema", "$id"):
                kept[key] = item if key in _DATA else self._confined(item, base)
        reference = kept.get("$ref")
        if isinstance(reference, str) and not reference.startswith("#/") and reference != "#":
            address, fragment = urldefrag(urljoin(base, reference))
            if address not in self._documents or fragment[:1] not in ("", "/"):
                del kept["$ref"]
                kept["title"] = _ELSEWHERE
        return kept


def is_variable(value: Json) -> bool:
    """The deployer puts something else in its place, before helm sees it."""
    return isinstance(value, str) and bool(re.search(r"\$\{\w+[^}]*\}|<path:[^>]+>", value))


def _parsed(data: bytes) -> Json:
    with suppress(ValueError, RecursionError):
        return json.loads(data)
    return None


def _faults(errors: Iterable[ValidationError]) -> Iterator[SchemaFault]:
    for error in errors:
        path, name, said = tuple(error.instance_path), error.kind.name, error.kind.as_dict()
        if (
            isinstance(error.instance, str)
            and is_variable(error.instance)
            and name != "falseSchema"
        ):
            yield SchemaFault(path, "unchecked")
        elif "unexpected" in said and isinstance(error.instance, dict):
            for key in said["unexpected"]:
                yield SchemaFault((*path, key), "refused", "The schema has no such key.")
        elif name == "required":
            yield SchemaFault((*path, said["property"]), "lacking")
        elif branches := [list(_faults(each)) for each in said.get("context", ()) if each]:
            is_ambiguous = len(branches) < len(said["context"])
            yield from [_refused(path)] if is_ambiguous else _nearest(path, branches)
        elif name == "type":
            types = " or ".join(_TYPES.get(each, f"a {each}") for each in said["types"])
            yield SchemaFault(path, "refused", f"The schema wants {types}.")
        elif name == "enum" and len(options := json.dumps(said["options"])[1:-1]) < 200:
            yield SchemaFault(path, "refused", f"The schema allows only {options}.")
        elif name == "not" and (keys := _forbidden_keys(said["schema"], error.instance)):
            yield from (_refused((*path, key)) for key in keys)
        elif name == "falseSchema":
            yield _refused(path)
        else:
            yield SchemaFault(path, "refused", f"The schema's `{name}` rule refuses it.")


def _refused(path: KeyPath) -> SchemaFault:
    return SchemaFault(path, "refused", "The schema does not allow it here.")


def _forbidden_keys(schema: Json, instance: Json) -> list[str]:
    """`not: {required: [KEY]}` is how a schema says that a key is gone."""
    if not isinstance(schema, dict) or not isinstance(instance, dict):
        return []
    choices = (each for each in schema.get("anyOf", [schema]) if isinstance(each, dict))
    return [key for each in choices for key in each.get("required", ()) if key in instance]


def _nearest(path: KeyPath, branches: list[list[SchemaFault]]) -> list[SchemaFault]:
    """Of the forms that a schema allows, the faults against the one that was most likely meant."""

    def distance(faults: list[SchemaFault]) -> tuple[bool, bool, int]:
        faults = [each for each in faults if each.kind != "unchecked"]
        is_other_sort = any(e.path[len(path) :] in (("type",), ("kind",)) for e in faults)
        return any(each.path == path for each in faults), is_other_sort, len(set(faults))

    best = min(branches, key=distance)
    if all(each.kind == "unchecked" for each in best):
        return best
    return [_refused(path)] if distance(best)[0] else best
