"""Which syntax a file has. Those other than YAML are imported only when a file needs them."""

import re
from collections.abc import Sequence
from functools import reduce
from typing import Literal, Protocol, TypeAlias

from migrations.documents.values import Json, KeyPath, Operation

SyntaxName: TypeAlias = Literal["yaml", "hcl", "ini"]

HCL_SUFFIXES = (".tf", ".tofu", ".tfvars")
_YAML_SUFFIXES = (".yaml", ".yml", ".json", ".rkestate")
_INVENTORY_NAME = r"(?:^|/)(?:hosts|inventory|[^/]*\.ini)$"
_FIRST_LINE = r"(?m)^[ \t]*+([^\s#;].*)"
_SECTION = r"(?m)^[ \t]*+\[[^:\]\s,\"'{]++(?::\w++)?\][ \t]*+(?:#.*)?\r?$"
_HOST = r"(?!---)[\w\[][\w.:\[\]-]*+(?<!:)(?:[ \t]++(\w++=).*|[ \t]*+(?:#.*)?\r?)"


class Outline(Protocol):
    """The one document of a text that is not YAML."""

    value: Json

    def line(self, path: KeyPath) -> int:
        """Of the entry at `path`, or of the deepest one on the way to it."""

    def line_in(self, path: KeyPath, inner_line: int) -> int:
        """Where a line of the string at `path` is in the text."""


def syntax_of(file: str, text: str) -> SyntaxName:
    """An inventory can have any name, and be YAML or INI under the same one."""
    name = file.lower()
    if name.endswith(_YAML_SUFFIXES):
        return "yaml"
    if name.endswith(HCL_SUFFIXES):
        return "hcl"
    first = re.search(_FIRST_LINE, text)
    if first and re.match(_SECTION, first[1]):
        return "ini"
    host = re.fullmatch(_HOST, first[1]) if first else None
    is_ini = host and (host[1] or re.search(_INVENTORY_NAME, name) or re.search(_SECTION, text))
    return "ini" if is_ini else "yaml"


def outline_of(syntax: SyntaxName, text: str) -> Outline | None:
    """None for YAML. Raises ParseError."""
    if syntax == "hcl":
        from migrations.documents.hcl.outline import HclOutline

        return HclOutline(text)
    if syntax == "ini":
        from migrations.documents.ini.parse import IniOutline

        return IniOutline(text)
    return None


def with_operations(syntax: SyntaxName, text: str, operations: Sequence[Operation]) -> str:
    """For HCL or INI, and for operations that are known to fit. The result is not proved."""
    if syntax == "ini":
        from migrations.documents.ini.splice import spliced as in_ini

        return reduce(in_ini, operations, text)
    from migrations.documents.hcl.alignment import realigned
    from migrations.documents.hcl.splice import spliced

    return realigned(text, reduce(spliced, operations, text))
