"""The copy of a stored chart that helm is given."""

import re
from collections.abc import Iterator
from pathlib import Path

import msgspec
from msgspec import Struct

from compat.catalog import Catalog
from migrations.documents.values import Json
from planner.charts.capabilities import custom_apis, with_true_answers
from planner.charts.contents import ChartContents

SCHEMA = "values.schema.json"
_MOST_CUSTOM_APIS = 300
_ANY_KUBERNETES = {"kubeVersion": ""}
_TEXT = rb"'(?:\\.|[^'\\])'|`[^`]*+`?|" + rb'"(?:\\.|[^"\\\n])*+"?'
_ACTION = re.compile(rb"(?s)\{\{-?\s*/\*.*?(?:\*/|\Z)|(\{\{(?:%b|[^}]|\}(?!\}))*+\}?)" % _TEXT)
"""A comment, or else an action up to its first closing brace."""
_ARGUMENTS = rb"(?:[^()|}\"`-]|-(?!\})|%b|\((?:[^()]|\([^()]*+\))*+\))*+" % _TEXT
_UNSTEADY = re.compile(
    rb"%b|(?<![\w.$])(?:(?P<now>now)\b|keys\b%b(?P<keys>(?=[|)}-]))?)" % (_TEXT, _ARGUMENTS)
)
_FIXED_TIME = b"(toDate `2006-01-02` `2001-01-01`)"
_SHOWS_VALUES = b"""kind: Values
json: {{ toJson .Values | b64enc | quote }}
home: {{ index .Chart.Annotations "home" | quote }}
"""


class ChartCopy(Struct, frozen=True):
    directory: Path
    custom_apis: tuple[str, ...]
    templates: frozenset[str]
    has_schema: bool

    @property
    def whole(self) -> Path:
        return self.directory / "whole"

    @property
    def values_only(self) -> Path:
        """It renders the values that each chart in it gets, and nothing else."""
        return self.directory / "values"


def write_copy(contents: ChartContents, directory: Path, catalog: Catalog) -> ChartCopy:
    apis = {api for text in contents.templates.values() for api in custom_apis(text, catalog)}
    copy = ChartCopy(
        directory,
        tuple(sorted(apis)[:_MOST_CUSTOM_APIS]),
        frozenset(contents.templates),
        has_schema=any(home + SCHEMA in contents.files for home in contents.metadata),
    )
    _write(copy.whole, _whole(contents, catalog))
    if copy.has_schema:
        _write(copy.values_only, _values_only(contents))
    return copy


def as_yaml(values: Json) -> bytes:
    """JSON, with what YAML takes for a line break or a control character escaped."""
    text = msgspec.json.encode(values).decode()
    odd = "[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]"
    return re.sub(odd, lambda sign: f"\\u{ord(sign[0]):04x}", text).encode()


def steadied(template: bytes) -> bytes:
    """With a fixed time, and sorted keys. Either can be alike in two renders and not in a third."""

    def word(found: re.Match[bytes]) -> bytes:
        if found["keys"] is not None:
            return found[0] + b" | sortAlpha "
        return _FIXED_TIME if found["now"] else found[0]

    if b"now" not in template and b"keys" not in template:
        return template
    return _ACTION.sub(
        lambda found: _UNSTEADY.sub(word, found[1]) if found[1] else found[0], template
    )


def _whole(contents: ChartContents, catalog: Catalog) -> Iterator[tuple[str, bytes]]:
    # Without the schemas, since helm follows a $ref to any address or file.
    own = ("Chart.yaml", "requirements.yaml", SCHEMA)
    left_out = {home + name for home in contents.metadata for name in own}
    for name, data in contents.files.items():
        if name in contents.templates:
            yield name, steadied(with_true_answers(data, catalog))
        elif name not in left_out:
            yield name, data
    for home in contents.metadata:
        yield f"{home}Chart.yaml", as_yaml(contents.metadata[home] | _ANY_KUBERNETES)


def _values_only(contents: ChartContents) -> Iterator[tuple[str, bytes]]:
    for home in contents.metadata:
        said = (
            contents.metadata[home]
            | _ANY_KUBERNETES
            | {"type": "application", "annotations": {"home": home}}
        )
        yield f"{home}Chart.yaml", as_yaml(said)
        yield f"{home}values.yaml", contents.files.get(f"{home}values.yaml", b"")
        yield f"{home}templates/values.yaml", _SHOWS_VALUES


def _write(directory: Path, files: Iterator[tuple[str, bytes]]) -> None:
    for name, data in files:
        (path := directory / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
