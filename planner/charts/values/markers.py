"""Alter many values at once, each in a way that can be told apart in the output."""

import re
from collections.abc import Iterable, Mapping
from itertools import count

from migrations.documents.values import Json, KeyPath
from planner.charts.values.baseline import Baseline, Fact

_MARKER = re.compile(r"\+?zq\d{1,6}qz|(?<!\d)[3-6]\d{4}(?!\d)", re.IGNORECASE)
_VERSION = re.compile(r"v?\d+(\.\d+){1,2}(-[\w.-]+)?")
_UP_TO_LAST_LETTER = re.compile(r".*[A-Za-z\d]", re.DOTALL)
_FIRST_NUMBER, _LAST_NUMBER = 31_007, 65_535


class Markers:
    def __init__(self, baseline: Baseline, values: Mapping[KeyPath, Json]) -> None:
        taken = {e for _, line in baseline.facts for e in _MARKER.findall(line)}
        # Each is a valid port.
        self._numbers = (n for n in range(_FIRST_NUMBER, _LAST_NUMBER) if str(n) not in taken)
        self._serial = count()
        self._meanings: dict[str, tuple[KeyPath, str]] = {}
        """For each marker, whose it is, and the text that it stands for."""
        self.marked = {path: self._marked(path, value) for path, value in values.items()}

    def sightings(self, facts: Iterable[Fact]) -> Iterable[tuple[KeyPath, Fact]]:
        """Each value whose marker is in a fact, with that fact as it would be without markers."""
        for template, line in facts:
            known = (self._meanings.get(each.lower()) for each in _MARKER.findall(line))
            if paths := [each[0] for each in known if each]:
                plain = _MARKER.sub(lambda e: self._meanings.get(e[0].lower(), ((), e[0]))[1], line)
                yield from ((path, (template, plain)) for path in paths)

    def _marked(self, path: KeyPath, value: Json) -> Json:
        if isinstance(value, list):
            return [self._marked(path, each) for each in value]
        if isinstance(value, dict):
            return {key: self._marked(path, each) for key, each in value.items()}
        if value is None:
            return None
        is_number = type(value) in (int, float) or re.fullmatch(r"\d+", str(value))
        if is_number and (number := next(self._numbers, None)):
            self._meanings[str(number)] = path, str(value)
            return str(number) if isinstance(value, str) else number
        marker = f"zq{next(self._serial)}qz"
        if not isinstance(value, str):
            self._meanings[marker] = path, str(value)
            return marker
        if _VERSION.fullmatch(value):  # as build metadata, it changes no comparison
            marker = f"+{marker}"
        self._meanings[marker] = path, ""
        # Text that is YAML, JSON or a template has to stay that.
        start = None if "{{" in value else _UP_TO_LAST_LETTER.match(value)
        at = start.end() if start else len(value.rstrip())
        return value[:at] + marker + value[at:]
