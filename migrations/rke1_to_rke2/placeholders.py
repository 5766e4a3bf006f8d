"""Named stand-ins for secrets. Everything is translated with these, and filled in last."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from migrations.documents.values import Json
from migrations.documents.yaml.scalars import as_text
from migrations.logins import logins_in_words, program_of
from migrations.secrecy import CHART_VALUES, HOLDS_SECRET, WHOLE_OBJECT, is_secret_name, secrets_in
from migrations.tokens import looks_random

PREFIX = "REPLACE_WITH_"
FIRST_SERVER = f"{PREFIX}FIRST_SERVER_ADDRESS"
"""Not a secret, so it is never filled in."""
_PLAIN = re.compile(r"true|false|(\d+(ms|[hms]))+|\d{1,4}|/[\w.-]+/[\w./-]+|", re.IGNORECASE)
"""A switch, a duration, a count or a path, whatever it is called."""
VARIABLE = re.compile(r"\$\{\w+\}|\$\(\w+\)|\{\{[\w .]*\}\}|__[A-Z_]{1,80}__")
_IN_SCRIPT = re.compile(r"(?:[\w.-]*:)?(?:\$[A-Z_][A-Z0-9_]*|\$\{\w+\}|\$\((?:cat )?[\w./-]+\))")
"""What a shell fills in, also as the second half of a login."""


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
        """The value with a placeholder for anything that looks secret. `name` is its owner."""
        if isinstance(value, list):
            return self._words(value, name, origin, key)
        if isinstance(value, dict):
            return {
                self._in_text(each, name, origin): self._entry(value, each, name, origin, key)
                for each in value
            }
        if value is None or isinstance(value, bool):
            return value
        key = self._in_text(key, name, origin)  # it goes into the placeholder's name
        text, origin = as_text(value), f"{origin}, {key}" if key else origin
        is_secret = is_secret_name(key) and (_is_pin(key, text) or not _is_plain(text))
        if is_secret or HOLDS_SECRET.search(text):
            return self.hold(f"{name} {key}", origin, value)
        return self._in_text(text, f"{name} {key}", origin) if isinstance(value, str) else value

    def _in_text(self, text: str, name: str, origin: str) -> str:
        pieces, done = [], 0
        for start, end in secrets_in(text, 0, len(text)):
            secret, before = text[start:end], text[max(0, start - 12) : start]
            is_filled_in = _is_plain(secret) or _IN_SCRIPT.fullmatch(secret)
            if _is_pin(before, secret) or not is_filled_in:
                pieces += [text[done:start], self.hold(name, f"{origin}, in part", secret)]
                done = end
        return "".join([*pieces, text[done:]])

    def _words(
        self, items: list[Json], name: str, origin: str, key: str, program: Sequence[str] = ()
    ) -> list[Json]:
        """Any list may be a command line. `program` is what comes before it on that."""
        words = [
            as_text(each) if isinstance(each, str | int) else "" for each in (*program, *items)
        ]
        logins, found = dict(logins_in_words(words)), []
        for index, each in enumerate(items, start=len(program)):
            word, before = words[index], words[index - 1] if index else ""
            secret = word[(start := logins.get(index, len(word))) :]
            if secret and not (VARIABLE.fullmatch(secret) or _IN_SCRIPT.fullmatch(secret)):
                held = self.hold(f"{name} login", f"{origin}, {key}", secret if start else each)
                found.append(word[:start] + held)
            else:
                is_value = _is_value_of(before, each)
                found.append(self.hidden(each, name, origin, before if is_value else key))
        return found

    def _entry(self, parent: Json, key: str, name: str, origin: str, above: str) -> Json:
        value = parent[key]
        is_data = parent.get("kind") == "Secret" and key in ("data", "stringData")
        if is_data and isinstance(value, dict):
            return {
                each: self.hold(f"{name} {each}", f"{origin}, {key}.{each}", held) if held else held
                for each, held in value.items()
            }
        is_charts = key in CHART_VALUES and not {"operator", "key"} & parent.keys()  # no selector
        if value and (is_charts or key == WHOLE_OBJECT or (above, key) == ("helm", "parameters")):
            return self.hold(f"{name} {key.rpartition('/')[2]}", f"{origin}, {key}", value)
        if key == "args" and isinstance(value, list):
            return self._words(value, name, origin, key, program_of(parent))
        is_variable = key == "value" and isinstance(parent.get("name"), str)
        return self.hidden(value, name, origin, parent["name"] if is_variable else key)

    def filled(self, value: Json, token: str) -> Json:
        known = {name: token if it is None else it for name, (_, it) in self.secrets.items()}
        names = re.compile("|".join(sorted(known, key=len, reverse=True)))

        def fill(value: Json) -> Json:
            if isinstance(value, dict):
                return {fill(key): fill(each) for key, each in value.items()}
            if isinstance(value, list):
                return [fill(each) for each in value]
            if not isinstance(value, str):
                return value
            if value in known:
                return known[value]
            return names.sub(lambda name: as_text(known[name[0]]), value)

        return fill(value)


def _is_value_of(flag: Json, word: Json) -> bool:
    """As in a command line."""
    return bool(re.fullmatch(r"--?[\w-]+", str(flag))) and not str(word).startswith("-")


def _is_pin(name: str, text: str) -> bool:
    """A password of digits, which would pass for a count."""
    return text.isdigit() and bool(re.search(r"pass|pwd|(?<!\w)-[ap] ?$|\w:$", name, re.IGNORECASE))


def _is_plain(text: str) -> bool:
    """A key in base64 can start with a slash, as a path does."""
    return bool(VARIABLE.fullmatch(text) or (_PLAIN.fullmatch(text) and not looks_random(text)))
