"""Markdown in which users' words stay words."""

import re
from collections.abc import Sequence

from planner.model.plan import Finding
from planner.output.wording import printable

_SPECIAL = re.compile(r"[\\`*\[\]<>|&~#$]|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])")
_MENTION = re.compile(r"(?<![\w/])@(?=\w)")


def text(words: str) -> str:
    """Only `commands` in backticks keep their meaning, which is to be shown as they are."""
    pieces = re.split(r"(?<!`)(`[^`|]+`)(?!`)", printable(words).replace("\n", " "))
    return "".join(piece if n % 2 else _escaped(piece) for n, piece in enumerate(pieces))


def _escaped(words: str) -> str:
    # No backslash keeps GitHub from notifying @name, but a space without width does.
    return _MENTION.sub("@&#8203;", _SPECIAL.sub(r"\\\g<0>", words))


def code(words: str) -> str:
    return "`" + printable(words).replace("`", "'").replace("\n", " ") + "`"


def _links(sources: Sequence[str]) -> str:
    return " ".join(
        f"[[{number}]]({source})" if source.startswith("https://") else text(source)
        for number, source in enumerate(sources, start=1)
    )


def bullet(finding: Finding) -> list[str]:
    """The lines of a list item, to which its places can be added."""
    return [
        f"- **{finding.severity.capitalize()}** (`{finding.rule}`): {text(finding.message)}",
        f"  {text(finding.remedy)} {_links(finding.sources)}".rstrip(),
    ]
