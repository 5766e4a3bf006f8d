"""One JSON Patch operation as the smallest change to an INI inventory."""

import re
import shlex

import jsonpatch

from migrations.documents.ini.parse import IniOutline, typed
from migrations.documents.values import Json, KeyPath, Operation, copied, parts, same
from migrations.documents.yaml.layout import newline_of


def spliced(text: str, operation: Operation) -> str:
    """The text as it was if the operation is not on a variable, which then fails the proof."""
    outline = IniOutline(text)
    result = jsonpatch.apply_patch(copied(outline.value), [copied(operation)], in_place=True)
    paths = (parts(operation[end]) for end in ("from", "path") if end in operation)
    for path in dict.fromkeys(each[: 3 if each[1:2] == ("vars",) else 4] for each in paths):
        if operation["op"] != "test" and len(path) == (3 if path[1:2] == ("vars",) else 4):
            holder = result
            for key in path[:-1]:
                holder = holder[key]
            text = _with_variable(IniOutline(text), path, holder)
    return text


def _with_variable(outline: IniOutline, path: KeyPath, holder: dict[str, Json]) -> str:
    text, name, is_hosts = outline.text, str(path[-1]), len(path) == 4
    entry = outline.entries[path][-1] if path in outline.entries else None
    if entry and name in holder:
        old = text[entry.value_start : entry.end]
        return text[: entry.value_start] + _written(holder[name], old, is_hosts) + text[entry.end :]
    if entry and is_hosts:
        return text[: entry.start].rstrip(" \t") + text[entry.end :]
    if entry:
        return text[: text.rfind("\n", 0, entry.start) + 1] + text[entry.end :].partition("\n")[2]
    around = (
        e for at, own in outline.entries.items() if at[: len(path) - 1] == path[:-1] for e in own
    )
    end = max(each.end for each in around)
    gap = " " if is_hosts else newline_of(text)
    return f"{text[:end]}{gap}{name}={_written(holder[name], '', is_hosts)}{text[end:]}"


def _written(value: Json, old: str, is_hosts: bool) -> str:
    """In the quotes that the old value has, where those do."""
    quote = old[:1] if old[:1] in ("'", '"') else ""
    if isinstance(value, str) and same(typed(value), value) and value.isprintable():
        if quote and not re.search(rf"[\\{quote}]", value):
            return f"{quote}{value}{quote}"
        if value == value.strip():
            return shlex.quote(value) if is_hosts else value
    return shlex.quote(repr(value)) if is_hosts else repr(value)
