"""Scalars as Go's YAML parser types them, since that is what RKE and kubectl use."""

import json
import math
import re
from typing import TypeAlias

Scalar: TypeAlias = str | int | float | bool | None

_WORDS: dict[str, Scalar] = {
    spelling: value
    for value, words in (
        (True, ("y", "yes", "true", "on")),
        (False, ("n", "no", "false", "off")),
        (None, ("", "~", "null")),
    )
    for word in words
    for spelling in (word, word.capitalize(), word.upper())
}
_INTEGER = re.compile(r"[-+]?(0b[01]+|0o?[0-7]+|0x[0-9a-fA-F]+|0|[1-9][0-9]{0,30})")
_FLOAT = re.compile(r"[-+]?(\.[0-9]+|[0-9]+(\.[0-9]*)?)([eE][-+]?[0-9]+)?")

_PLAIN_IN_BLOCK = re.compile(r"(--)?[\w/][\w./@=+%,:-]*(?<!:)( [\w./@=+%,-]+)*", re.ASCII)
_PLAIN_IN_FLOW = re.compile(r"[\w/][\w./@=+%-]*", re.ASCII)
# Strings to Go, but dates or base-60 numbers to other tools that read the same file.
_AMBIGUOUS = re.compile(r"\d{4}-\d\d?-\d\d?.*|[\d_]+(:[\d_.]+)+")
_UNPRINTABLE = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def resolve(text: str) -> Scalar:
    """The value of a plain (unquoted) scalar."""
    if text in _WORDS:
        return _WORDS[text]
    if text[0] not in "+-.0123456789":
        return text
    digits = text.replace("_", "")
    if _INTEGER.fullmatch(digits):
        return int(digits, 8 if re.fullmatch(r"[-+]?0[0-7]+", digits) else 0)
    if _FLOAT.fullmatch(digits) and math.isfinite(float(digits)):
        return float(digits)
    return text


def as_text(value: Scalar) -> str:
    """A scalar as a JSON key, or as the value of a command-line flag."""
    return value if isinstance(value, str) else json.dumps(value)


def spell(value: Scalar, *, quote: str = "", in_flow: bool = False) -> str:
    """A scalar on one line, in the wanted quotes if those can hold it."""
    if not isinstance(value, str):
        return json.dumps(value)
    if quote == "'" and value.isprintable():
        return "'" + value.replace("'", "''") + "'"
    plain = _PLAIN_IN_FLOW if in_flow else _PLAIN_IN_BLOCK
    unambiguous = isinstance(resolve(value), str) and not _AMBIGUOUS.fullmatch(value)
    if not quote and plain.fullmatch(value) and unambiguous:
        return value
    return _UNPRINTABLE.sub(
        lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False)
    )
