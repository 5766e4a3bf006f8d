"""Named stand-ins for secrets. Everything is translated with these, and filled in last."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from msgspec import Struct

from migrations.documents.scalars import as_text
from migrations.documents.values import Json
from migrations.secrecy import is_secret_name, secrets_in

PREFIX = "REPLACE_WITH_"
FIRST_SERVER = f"{PREFIX}FIRST_SERVER_ADDRESS"
"""No secret, so it is never filled in."""
_PLAIN = re.compile(r"true|false|(\d+(ms|[hms]))+|\d{1,4}|/[\w.-]+/[\w./-]+|", re.IGNORECASE)
"""A switch, a duration, a count or a path, whatever it is called."""
_VARIABLE = re.compile(r"\$\{\w+\}|\$\(\w+\)|\{\{[\w .]*\}\}|__[A-Z_]+__")
_CHART_VALUES = ("values", "valuesContent", "valuesObject", "set", "valuesYaml", "answers")
_WHOLE_OBJECT = "kubectl.kubernetes.io/last-applied-configuration"


class Secret(NamedTuple):
    origin: str
    value: Json
    """None for the join token, which is new."""


class Placeholders(Struct):
    secrets: dict[str, Secret] = {}

    def hold(self, name: str, origin: str, value: Json) -> str:
        stem = PREFIX + re.sub(r"[^A-Z0-9]+", "_", name.upper()).strip("_")
        found, count = stem, 1
        while self.secrets.setdefault(found, Secret(origin, value)) != (origin, value):
            found = f"{stem}_{(count := count + 1)}"
        return found

    def hidden(self, value: Json, name: str, origin: str, key: str = "") -> Json:
        """With a placeholder for all that looks like a secret. `name` says whose it is."""
        if isinstance(value, list):
            return [
                self.hidden(each, name, origin, str(before) if _is_value_of(before, each) else key)
                for before, each in pairwise([None, *value])
            ]
        if isinstance(value, dict):
            return {each: self._entry(value, each, name, origin) for each in value}
        if value is None or isinstance(value, bool):
            return value
        text, origin = as_text(value), f"{origin}, {key}" if key else origin
        is_password = text.isdigit() and re.search("pass|pwd", key, re.IGNORECASE)
        if is_secret_name(key) and (is_password or not _is_plain(text)):
            return self.hold(f"{name} {key}", origin, value)
        for start, end in reversed(list(_spans(text))):
            if not _is_plain(text[start:end]):
                held = self.hold(f"{name} {key}", f"{origin}, in part", text[start:end])
                value = text = text[:start] + held + text[end:]
        return value

    def _entry(self, parent: Json, key: str, name: str, origin: str) -> Json:
        value = parent[key]
        is_data = parent.get("kind") == "Secret" and key in ("data", "stringData")
        if is_data and isinstance(value, dict):
            return {
                each: self.hold(f"{name} {each}", f"{origin}, {key}.{each}", held) if held else held
                for each, held in value.items()
            }
        is_charts = key in _CHART_VALUES and not {"operator", "key"} & parent.keys()  # no selector
        if value and (is_charts or key == _WHOLE_OBJECT):
            return self.hold(f"{name} {key.rpartition('/')[2]}", f"{origin}, {key}", value)
        is_variable = key == "value" and isinstance(parent.get("name"), str)
        return self.hidden(value, name, origin, parent["name"] if is_variable else key)

    def filled(self, value: Json, token: str) -> Json:
        known = {name: token if it is None else it for name, (_, it) in self.secrets.items()}
        names = re.compile("|".join(sorted(known, key=len, reverse=True)))

        def fill(value: Json) -> Json:
            if isinstance(value, dict):
                return {key: fill(each) for key, each in value.items()}
            if isinstance(value, list):
                return [fill(each) for each in value]
            if not isinstance(value, str):
                return value
            return known.get(value) or names.sub(lambda name: as_text(known[name[0]]), value)

        return fill(value)


def _spans(text: str) -> Iterator[tuple[int, int]]:
    """A secret in quotes ends with them, and what follows on its line is looked at anew."""
    done = 0
    while span := next(secrets_in(text, done, len(text)), None):
        start, end = span
        start += text[start : start + 1] in ("'", '"')
        if (quote := text[start - 1]) in "'\"":
            closing = re.compile(rf"(?<!\\){quote}").search(text, start, end)
            end = closing.start() if closing else end
        yield start, end
        done = end


def _is_value_of(flag: Json, word: Json) -> bool:
    """As in a command line."""
    return bool(re.fullmatch(r"--?[\w-]+", str(flag))) and not str(word).startswith("-")


def _is_plain(text: str) -> bool:
    return bool(_PLAIN.fullmatch(text) or _VARIABLE.fullmatch(text))
