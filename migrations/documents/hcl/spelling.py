"""Write a JSON value as HCL, the way that `tofu fmt` leaves it but for the alignment."""

import re

from migrations.documents.hcl import strings
from migrations.documents.values import Json, KeyPath

INDENT = "  "
_WORDS = {True: "true", False: "false", None: "null"}
_NAME = re.compile(r"(?!(?:for|true|false|null)$)[A-Za-z_][A-Za-z0-9_-]*")
_CALL = re.compile(r"\$\{([\w:]+)\(\)\}")
_MAPS = ("extra_args", "options", "labels", "annotations", "node_selector", "match_labels")
"""The JSON form does not tell a block from a map. In the resources that are patched, a mapping
with any other name is a block."""


def is_block(path: KeyPath, value: Json) -> bool:
    """For a new entry of a body."""
    is_mapping = isinstance(value, dict) and all(map(is_name, value))
    return is_mapping and path[0] == "resource" and path[-1] not in _MAPS


def is_name(key: str) -> bool:
    return bool(_NAME.fullmatch(key))


def key_text(key: str) -> str:
    return key if is_name(key) else _string(key, "({})")


def body_entry(path: KeyPath, value: Json, indent: str) -> str:
    """An attribute or a block, without the indentation of its first line."""
    if not is_block(path, value):
        return f"{path[-1]} = {expression(value, indent)}"
    inner = indent + INDENT
    lines = [inner + body_entry((*path, key), each, inner) for key, each in value.items()]
    return f"{path[-1]} {_enclosed('{}', lines, indent)}"


def expression(value: Json, indent: str | None) -> str:
    """On one line if `indent` is None."""
    if isinstance(value, str):
        return _string(value)
    if not isinstance(value, dict | list):
        return _WORDS[value] if value is None or isinstance(value, bool) else repr(value)
    if isinstance(value, dict) and (name := _call_in(value)):
        (arguments,) = value.values()
        return f"{name}({', '.join(expression(each, None) for each in arguments)})"
    if isinstance(value, list):
        return f"[{', '.join(expression(each, None) for each in value)}]"
    inner = None if indent is None else indent + INDENT
    entries = [f"{key_text(key)} = {expression(each, inner)}" for key, each in value.items()]
    if indent is None:
        return f"{{ {', '.join(entries)} }}" if entries else "{}"
    return _enclosed("{}", [f"{inner}{each}" for each in entries], indent)


def _enclosed(brackets: str, lines: list[str], indent: str) -> str:
    return "\n".join([brackets[0], *lines, indent + brackets[1]]) if lines else brackets


def _call_in(value: dict[str, Json]) -> str | None:
    match = _CALL.fullmatch(next(iter(value))) if len(value) == 1 else None
    return match[1] if match else None


def _string(template: str, bare: str = "{}") -> str:
    pieces = strings.pieces(template)
    is_one_expression = len(pieces) == 3 and pieces[1][0] == "$" and not any(pieces[::2])
    return bare.format(pieces[1][2:-1]) if is_one_expression else strings.quoted(template)
