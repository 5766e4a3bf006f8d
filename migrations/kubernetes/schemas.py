"""Make a CRD's schema structural, without making the server prune what it used to keep."""

import re
from collections.abc import Iterator

from msgspec import Struct

from migrations.documents.values import Json, KeyPath
from migrations.subjects import Field

PRESERVE = "x-kubernetes-preserve-unknown-fields"
_INT_OR_STRING = "x-kubernetes-int-or-string"
_TYPES = ("array", "boolean", "integer", "number", "object", "string")
_JUNCTORS = ("allOf", "anyOf", "oneOf", "not")
_UNSUPPORTED = ("$ref", "additionalItems", "definitions", "dependencies", "id", "patternProperties")
_VALUE_CHECKS = {
    *("enum", "exclusiveMaximum", "exclusiveMinimum", "format", "maximum", "maxItems"),
    *("maxLength", "maxProperties", "minimum", "minItems", "minLength", "minProperties"),
    *("multipleOf", "pattern", "required", "uniqueItems", "items", "properties", *_JUNCTORS),
}
_PROSE = {"description", "title"}
_PLAIN_KEYS = {*_PROSE, "type", "format", "enum", "minimum", "maximum"}
_SCALARS = ("boolean", "integer", "number", "string")
_KEYWORDS = {
    *(*_VALUE_CHECKS, *_PROSE, PRESERVE, _INT_OR_STRING),
    *("additionalProperties", "default", "example", "externalDocs", "nullable", "type"),
    *("x-kubernetes-embedded-resource", "x-kubernetes-list-map-keys", "x-kubernetes-list-type"),
    *("x-kubernetes-map-type", "x-kubernetes-validations"),
}
# Go's regular expressions have no lookaround and no backreferences.
_NOT_RE2 = re.compile(r"(?<!\\)\(\?<?[=!]|(?<!\\)\\[1-9](?![0-7])")


class Repair(Struct):
    """Edits the draft that it is given, and records what to report."""

    loosened: list[Field] = []
    """Checks that v1 cannot express, and that were taken out."""
    ignored: list[Field] = []
    """Keys that are not keywords. The old server dropped them, and a new one rejects them."""
    unsupported: list[Field] = []
    cut_metadata: Field | None = None

    def root(self, schema: Field) -> None:
        if not isinstance(schema.value, dict):
            schema.set({"type": "object", PRESERVE: True})
            return
        schema["type"].set("object")
        others, properties = schema["additionalProperties"], schema["properties"]
        if others.value not in (None, True):
            self.loosened.append(others)
        others.remove()
        for own in (properties["apiVersion"], properties["kind"]):
            if own.exists:
                own["type"].set("string")
        self._metadata(properties["metadata"])
        self._node(schema, schema.value, skip="metadata")

    def _metadata(self, schema: Field) -> None:
        """In an object's metadata, a schema may constrain only the name."""
        if not schema.exists:
            return
        properties = schema["properties"].entries()
        names = [schema["properties"][name] for name in ("name", "generateName")]
        kept = {name.key: name for name in names if isinstance(name.value, dict)}
        extras = [entry for entry in schema.entries() if entry.key != "type"]
        if kept:
            extras = [entry for entry in extras if entry.key != "properties"]
            extras += [entry for entry in properties if entry.key not in kept]
        if any(entry.key not in _PROSE and entry.value for entry in extras):
            self.cut_metadata = schema
        for entry in extras:
            entry.remove()
        schema["type"].set("object")
        for name in kept.values():
            name["type"].set("string")
            self._node(name, name.value)

    def _node(self, schema: Field, value: Json, skip: str | None = None) -> None:
        # Schemas are most of the text of many repositories, so this reads values and not fields.
        if type(value) is not dict:
            schema.set({PRESERVE: True})
            return
        keys, kind = set(value), value.get("type")
        if not keys <= _KEYWORDS or "pattern" in keys:
            self._keywords(schema)
        if value.get("additionalProperties") is True:  # it would prune inside each value
            schema["additionalProperties"].remove()
        if kind not in _TYPES:
            self._type(schema)
            kind, value = schema["type"].text, schema.value
        if type(properties := value.get("properties")) is dict:
            for name, child in list(properties.items()):
                if not _is_plain_leaf(child) and name != skip:
                    self._node(schema.at(("properties", name)), child)
        if kind == "array" or "items" in keys:
            if type(items := value.get("items")) is list:
                self.loosened.append(schema["items"])
            if not _is_plain_leaf(items):
                self._node(schema.at(("items",)), items)
        if type(others := value.get("additionalProperties")) is dict:
            if not _is_plain_leaf(others):
                self._node(schema.at(("additionalProperties",)), others)
        elif kind in ("object", "") and not value.get(_INT_OR_STRING):
            schema.at((PRESERVE,)).set(True)
        if "x-kubernetes-list-type" in keys:
            self._list_type(schema)
        if not keys.isdisjoint(_JUNCTORS):
            self._junctors(schema)

    def drop_unknown_keys(self, schema: Field) -> None:
        """All that a schema needs if it is structural already."""
        self._keywords(schema)
        for child in _children(schema):
            if not _is_plain_leaf(child.value):
                self.drop_unknown_keys(child)

    def _list_type(self, schema: Field) -> None:
        """The server has to be able to tell the items of a set or a map apart."""
        kind, keys = schema["x-kubernetes-list-type"], schema["x-kubernetes-list-map-keys"]
        item = schema["items"]
        if kind.text == "set":
            is_sound = (
                item["type"].text != "object" or item["x-kubernetes-map-type"].text == "atomic"
            )
        else:
            fields, required = [item["properties"][key] for key in keys.words()], item["required"]
            is_always_set = [
                e.exists and (required.has_any(e.key) or e["default"].exists) for e in fields
            ]
            is_sound = kind.text != "map" or (bool(fields) and all(is_always_set))
        if not is_sound:
            self.loosened.append(kind)
            kind.remove()
            keys.remove()

    def _keywords(self, schema: Field) -> None:
        for entry in schema.entries():
            if (entry.key in _UNSUPPORTED and entry.value) or (
                entry.key == "pattern" and _NOT_RE2.search(entry.text)
            ):
                self.unsupported.append(entry)
            elif entry.key not in _KEYWORDS:
                self.ignored.append(entry)
                entry.remove()

    def _type(self, schema: Field) -> None:
        kind = schema["type"]
        if kind.text in _TYPES or schema[_INT_OR_STRING].value:
            return
        if kind.value:
            self.loosened.append(kind)
        if schema["properties"].value or isinstance(schema["additionalProperties"].value, dict):
            kind.set("object")
        elif schema["items"].exists:
            kind.set("array")
        else:
            kind.remove()
            for junctor in (schema["anyOf"], schema["oneOf"]):
                branches = junctor.value if isinstance(junctor.value, list) else []
                if sorted(map(str, branches)) == sorted(map(str, _INTEGER_OR_STRING)):
                    schema[PRESERVE].remove()
                    schema[_INT_OR_STRING].set(True)
                    if (junctor.key, branches) != ("anyOf", _INTEGER_OR_STRING):
                        junctor.remove()

    def _junctors(self, schema: Field) -> None:
        """Removes a whole junctor if v1 forbids part of it: half could reject valid data."""
        for name in _JUNCTORS:
            junctor = schema[name]
            is_allowed = name == "anyOf" and junctor.value == _INTEGER_OR_STRING
            if not junctor.exists or (is_allowed and schema[_INT_OR_STRING].value):
                continue
            if all(_checks_only_values(branch, schema) for branch in _branches(junctor)):
                for branch in _branches(junctor):
                    _strip_prose(branch)
            else:
                self.loosened.append(junctor)
                junctor.remove()


_INTEGER_OR_STRING = [{"type": "integer"}, {"type": "string"}]


def _children(schema: Field) -> list[Field]:
    below = (*schema["properties"].entries(), schema["items"], schema["additionalProperties"])
    return [child for child in below if isinstance(child.value, dict)]


def _is_plain_leaf(schema: Json) -> bool:
    return type(schema) is dict and schema.keys() <= _PLAIN_KEYS and schema.get("type") in _SCALARS


def missing_types(schema: Field) -> Iterator[Field]:
    """Where a schema falls short of structural in the way that most old ones do."""
    return (schema.at(path) for path in _missing_types(schema.value, ()))


def _missing_types(schema: Json, path: KeyPath) -> Iterator[KeyPath]:
    get = schema.get if type(schema) is dict else {}.get
    if not (get("type") or get(PRESERVE) or get(_INT_OR_STRING)):
        yield (*path, "type")
    properties = get("properties")
    for name, child in properties.items() if type(properties) is dict else ():
        if type(child) is dict and not _is_plain_leaf(child):
            yield from _missing_types(child, (*path, "properties", name))
    for key in ("items", "additionalProperties"):
        if type(get(key)) is dict:
            yield from _missing_types(get(key), (*path, key))


def _branches(junctor: Field) -> list[Field]:
    return [junctor] if isinstance(junctor.value, dict) else junctor.items()


def _nested(branch: Field, outer: Field) -> Iterator[tuple[Field, Field]]:
    """Each schema directly inside a branch, with the outer schema that it constrains."""
    for name in _JUNCTORS:
        yield from ((inner, outer) for inner in _branches(branch[name]))
    yield from ((child, outer["properties"][child.key]) for child in branch["properties"].entries())
    if branch["items"].exists:
        yield branch["items"], outer["items"]


def _checks_only_values(branch: Field, outer: Field) -> bool:
    if not outer.exists or not isinstance(branch.value, dict):
        return False
    if branch["properties"]["metadata"].exists or not branch.value.keys() <= _VALUE_CHECKS | _PROSE:
        return False
    return all(_checks_only_values(inner, own) for inner, own in _nested(branch, outer))


def _strip_prose(branch: Field) -> None:
    for key in sorted(_PROSE):
        branch[key].remove()
    for inner, _ in _nested(branch, branch):
        _strip_prose(inner)
