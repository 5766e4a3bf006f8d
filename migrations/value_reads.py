"""Which values the text of a template may read. Where that is not clear, it is taken to."""

import re
from collections.abc import Iterator

from msgspec import Struct

from migrations.documents.values import Json

_ACTION = re.compile(r"\{\{(?!-?\s*/\*)((?:(?!\}\}|\{\{).){0,4000}+)\}\}", re.DOTALL)
_LOOKUP = (
    r'(?P<index>\b(?:index|get)\s+\$?\w*)?\.Values\b(?P<keys>(?:\.\w+)*)(?P<more>(?:\s+"[^"]*")*)'
)
# A subchart's own helpers change along with its values.
_SUBCHART = r'(?P<helper>"\s+\(?(?:index\s+)?\$?)?\.Subcharts\b(?P<inner>(?:\.\w+)*)'
_REFERENCE = re.compile(f"{_SUBCHART}|{_LOOKUP}")


class ValueRead(Struct, frozen=True):
    file: str
    path: tuple[str, ...]
    """Anything at or under it may be read."""

    def below(self, key: str) -> "ValueRead | None":
        """As a subchart knows the value."""
        return ValueRead(self.file, self.path[1:]) if self.path[:1] in ((), (key,)) else None


def reads_in(file: str, content: Json) -> Iterator[ValueRead]:
    """`content` is a template, or values, whose strings a chart may pass to `tpl`."""
    if isinstance(content, dict | list):
        for each in content.values() if isinstance(content, dict) else content:
            yield from reads_in(file, each)
    elif isinstance(content, str):
        for action in _ACTION.findall(content):
            for found in _REFERENCE.finditer(action):
                path = _path(found)
                is_checksum = not path and "sha256sum" in action
                if not (found["helper"] or is_checksum):
                    yield ValueRead(file, path)


def _path(found: re.Match[str]) -> tuple[str, ...]:
    if (inner := found["inner"]) is not None:
        return tuple(key for key in inner.split(".") if key not in ("", "Values"))
    quoted = re.findall(r'"([^"]*)"', found["more"]) if found["index"] else []
    return (*found["keys"].split(".")[1:], *quoted)
