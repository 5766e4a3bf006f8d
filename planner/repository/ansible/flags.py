"""A command line of K3s in one string, as the keys of config.yaml that it stands for."""

import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import partial
from typing import NamedTuple

from compat.grouping import grouped
from compat.records import replace
from migrations.derived.traced import Traced, UnwritableError, fixed
from migrations.documents.values import Json
from migrations.secrecy import secrets_in

_JINJA = r"\{\{.{0,2000}?\}\}|\{%.{0,2000}?%\}"
_WORD = re.compile(rf"""(?:{_JINJA}|"[^"]*+"|'[^']*+'|\S)+""", re.DOTALL)
_QUOTE = re.compile(rf"""({_JINJA})|["']""", re.DOTALL)
_LISTS = re.compile(r".*-arg|disable|tls-san|node-label|node-taint")
_BY_HAND = "This is one string of flags, which cannot be changed that way. Change it by hand."


class _Flag(NamedTuple):
    name: str
    value: str | bool
    start: int
    end: int


def as_config(written: Traced) -> Traced:
    text, flags = written.text, list(_flags(written.text))
    by_name = grouped((each.name, each.value) for each in flags)
    keys = {name: own if _LISTS.fullmatch(name) else own[-1] for name, own in by_name.items()}
    obstacle = written.obstacle
    if "{%" in text:
        obstacle = "These flags are a template with conditions, so change them by hand."
    elif secrets_in(text, 0, len(text)) or re.search(r"(?:^|\s)-t[\s=]", text):
        obstacle = "A patch would repeat the secret among these flags, so change them by hand."
    is_open = "{" in _without(text, flags) or any("{" in each.name for each in flags)
    config = fixed(keys, written.at, obstacle)
    return replace(config, encoded=partial(_rewritten, text, flags), is_open=is_open)


def _flags(text: str) -> Iterator[_Flag]:
    words = [(_QUOTE.sub(r"\1", each[0]), each) for each in _WORD.finditer(text)]
    words.reverse()
    while words:
        word, match = words.pop()
        name, equals, value = word.removeprefix("--").partition("=")
        if not word.startswith("--"):
            continue
        if words and not equals and (_LISTS.fullmatch(name) or words[-1][0][:1] not in "-{"):
            value, last = words.pop()
            yield _Flag(name, value, match.start(), last.end())
        else:
            yield _Flag(name, value if equals else True, *match.span())


def _without(text: str, flags: list[_Flag]) -> str:
    for each in sorted(flags, key=lambda each: each.start, reverse=True):
        before, after = text[: each.start], text[each.end :]
        text = before.rstrip() + after if before.strip() else before + after.lstrip()
    return text


def _rewritten(text: str, flags: list[_Flag], config: Json) -> str:
    """Only what differs is touched, so that the Jinja and the quotes of the rest stay."""
    wanted = {key.removesuffix("+"): each for key, each in config.items()}
    by_name = grouped((each.name, each) for each in flags)
    changes: list[tuple[_Flag, Json]] = []
    if wanted.keys() - by_name.keys():
        raise UnwritableError(_BY_HAND)
    for name, old in by_name.items():
        new = wanted.get(name, [])
        new = new if isinstance(new, list) else [*(each.value for each in old[:-1]), new]
        matcher = SequenceMatcher(None, [each.value for each in old], new, autojunk=False)
        for verb, start, end, first, last in matcher.get_opcodes():
            if verb != "delete" and end - start != last - first:
                raise UnwritableError(_BY_HAND)
            values = new[first:last] or [None] * (end - start)
            changes += [] if verb == "equal" else zip(old[start:end], values, strict=True)
    for flag, value in sorted(changes, key=lambda each: each[0].start, reverse=True):
        if value is None:
            text = _without(text, [flag])
        elif (at := text.rfind(str(flag.value), flag.start, flag.end)) >= 0:
            text = f"{text[:at]}{value}{text[at + len(str(flag.value)) :]}"
        else:
            raise UnwritableError(_BY_HAND)
    return text
