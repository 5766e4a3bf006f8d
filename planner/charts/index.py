"""A repository's index.yaml. It can take tens of megabytes, so it is read as a stream."""

import codecs
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

import msgspec
from _ruamel_yaml import CParser
from msgspec import Struct
from ruamel.yaml import YAML, events
from ruamel.yaml.error import YAMLError

from migrations.documents.values import Json
from planner.charts.chart_version import ChartEntry, entry_of

_KEYS = {"version", "appVersion", "kubeVersion", "deprecated", "digest", "urls", "<<"}
_ENTRY_DEPTH = 3
_MAX_BYTES_FOR_PYTHON = 2 * 2**20


class _JsonIndex(Struct):
    entries: dict[str, msgspec.Raw] | None


class ChartIndex:
    def __init__(self, path: Path) -> None:
        """Raises ValueError if it is no index."""
        try:
            self._charts = _of_json(path) if _is_json(path) else _of_yaml(path)
        except (YAMLError, msgspec.DecodeError, RecursionError):
            raise ValueError("not an index") from None

    def entries(self, name: str) -> list[tuple[ChartEntry, str]]:
        """Each with the address of its archive, which may be relative or hold a token."""
        if name not in self._charts:
            return []
        return msgspec.json.decode(
            zlib.decompress(self._charts[name]), type=list[tuple[ChartEntry, str]]
        )


def _compact(versions: Json) -> bytes:
    kept = []
    for each in versions if isinstance(versions, list) else ():
        urls = each.get("urls") if isinstance(each, dict) else None
        if isinstance(urls, list) and urls and isinstance(urls[0], str):
            kept.append((entry_of(each), urls[0]))
    return zlib.compress(msgspec.json.encode(kept), 1)


def _is_json(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(256).lstrip().startswith(b"{")


def _of_json(path: Path) -> dict[str, bytes]:
    charts = msgspec.json.decode(path.read_bytes(), type=_JsonIndex).entries or {}
    return {name: _compact(msgspec.json.decode(raw)) for name, raw in charts.items()}


def _of_yaml(path: Path) -> dict[str, bytes]:
    try:
        with path.open("rb") as file:
            return _Reader(CParser(file).get_event).charts()
    except YAMLError:
        if path.stat().st_size > _MAX_BYTES_FOR_PYTHON:
            raise
    # That libyaml is older than Go's, and refuses the `urls: [https://...]` of a hand-made index.
    stream = YAML(typ="safe", pure=True).parse(path.read_bytes().removeprefix(codecs.BOM_UTF8))
    return _Reader(lambda: next(stream, None)).charts()


class _Reader:
    """Every scalar stays text, or an appVersion of 1.10 would become 1.1."""

    def __init__(self, next_event: Callable[[], Any]) -> None:
        self._next = next_event
        self._anchors: dict[str, Json] = {}

    def charts(self) -> dict[str, bytes]:
        _, _, first = self._next(), self._next(), self._next()
        root = self._value(first, 0) if isinstance(first, events.MappingStartEvent) else {}
        if "entries" not in root:
            raise ValueError("not an index")
        found = root["entries"].items() if isinstance(root["entries"], dict) else ()
        return {name: data for name, data in found if isinstance(data, bytes)}

    def _value(self, event: Any, depth: int) -> Json:
        kind = type(event)
        value: Json
        if kind is events.AliasEvent:
            return self._anchors.get(event.anchor)
        if kind is events.ScalarEvent:
            value = event.value
        elif kind is events.SequenceStartEvent:
            value = []
            while type(item := self._next()) is not events.SequenceEndEvent:
                value.append(self._value(item, depth + 1))
        else:
            value = self._mapping(depth)
        if event.anchor:
            self._anchors[event.anchor] = value
        return value

    def _mapping(self, depth: int) -> dict[str, Json]:
        found = {}
        while type(item := self._next()) is not events.MappingEndEvent:
            key, value = self._value(item, depth + 1), self._value(self._next(), depth + 1)
            if isinstance(key, str) and (depth != _ENTRY_DEPTH or key in _KEYS):
                found[key] = _compact(value) if depth == 1 else value
        merged = found.pop("<<", None)
        return merged | found if isinstance(merged, dict) else found
