"""The ways in which replacements, vars and field specs spell a path."""

import re
from collections.abc import Iterator, Sequence

from migrations.documents.difference import key_path, moved
from migrations.documents.values import Json, Operation, parts, pointer
from migrations.subjects import Field, field_of

_SEGMENT = {
    ".": re.compile(r"\[[^\]]*\]|(?:\\\.|[^.\[])+"),
    "/": re.compile(r"(?:\\/|[^/])+"),
}
_PLAIN_JQ = re.compile(r"(?:\.\w+(?:\[\])?)+")


def resolve(text: str, separator: str, root: Field) -> list[Field]:
    """All that exists at the path."""
    found = [root]
    for segment in _SEGMENT[separator].findall(text):
        name = segment.replace(f"\\{separator}", separator).removesuffix("[]")
        found = [inner for field in found for inner in _below(field, name, separator)]
    return found


def _below(field: Field, segment: str, separator: str) -> Iterator[Field]:
    name = segment.strip("[]'\"")
    key, is_filter, wanted = name.partition("=")
    if not isinstance(field.value, list):
        yield from [field[name]] * field[name].exists
        return
    for item in field.items():
        if separator == "/":  # a field spec passes through lists without naming them
            yield from _below(item, segment, separator)
        elif name in ("*", item.key) or (is_filter and (item[key] if key else item).text == wanted):
            yield item


def respelled(
    text: str, separator: str, old: Json, new: Json, operations: Sequence[Operation]
) -> str | None:
    """The path that finds in `new` what `text` finds in `old`. None if there is no such path."""
    before = [field.path for field in resolve(text, separator, field_of(old))]
    after = [key_path(new, moved(pointer(path), operations)) for path in before]
    choices = [text]
    for was, now in zip(before[:1], after, strict=False):
        while was and now and was[0] == now[0]:
            was, now = was[1:], now[1:]
        while was[1:] and now[1:] and was[-1] == now[-1]:
            was, now = was[:-1], now[:-1]
        for spell in (_escaped, _bracketed) if was else ():
            tails = (separator.join(spell(str(k), separator) for k in each) for each in (was, now))
            head, found, rest = text.rpartition(next(tails))
            choices += [head + next(tails) + rest] if found else []
    for choice in choices:
        if [field.path for field in resolve(choice, separator, field_of(new))] == after:
            return choice
    return None


def respelled_jq(text: str, operations: Sequence[Operation]) -> str | None:
    """A jq expression, for an object that some fields have moved in. None if that is not known."""
    moves = {(each["from"], each["path"]) for each in operations if each["op"] == "move"}
    choices = set()
    for ends in moves:
        was, now = ("".join("[]" if p.isdecimal() else f".{p}" for p in parts(e)) for e in ends)
        key = was.rpartition(".")[2].removesuffix("[]")
        if not re.search(rf"\b{re.escape(key)}\b", text):
            continue
        plain = text.replace("?", "")
        is_below = plain.startswith(was) and plain[len(was) : len(was) + 1] in ("", ".", "[", " ")
        if is_below and "?" not in text:
            choices.add(now + text.removeprefix(was))
        elif is_below or not _PLAIN_JQ.fullmatch(plain):
            return None
    return None if len(choices) > 1 else next(iter(choices), text)


def _escaped(key: str, separator: str) -> str:
    return key.replace(separator, f"\\{separator}")


def _bracketed(key: str, separator: str) -> str:
    return f"[{key}]" if separator in key else key
