"""Small helpers for the sentences that operators read."""

import re
from collections.abc import Container, Iterable
from difflib import get_close_matches
from itertools import chain, count


def listed(names: Iterable[object], conjunction: str = "and", most: int | None = None) -> str:
    words = [str(name) for name in names]
    if most and len(words) > most:
        words[most - 1 :] = [f"{len(words) - most + 1} more"]
    return f"{', '.join(words[:-1])} {conjunction} {words[-1]}" if words[1:] else "".join(words)


def counted(number: int, noun: str, plural: str | None = None) -> str:
    return f"{number} {noun if number == 1 else plural or noun + 's'}"


def closest(word: str, choices: Iterable[str], cutoff: float = 0.75) -> str | None:
    by_lower = {choice.lower(): choice for choice in choices}
    matches = get_close_matches(word.lower(), by_lower, n=1, cutoff=cutoff)
    return by_lower[matches[0]] if matches else None


def is_placeholder(text: str) -> bool:
    """Whether some other tool fills this value in, so that what it will be is not known."""
    return bool(re.search(r"\{\{|\{%|\$[{(A-Za-z_]|<[\w -]+>", text))


def shown_name(text: str) -> str:
    """A name that is not known. With a slip in the syntax, its value may have become part of it."""
    return re.sub(r"(?s)([^\w./+-]).*", r"\1...", text)


def unused(name: str, taken: Container[str], separator: str = "-") -> str:
    """The name itself, or else with the first free number from 2."""
    names = chain([name], (f"{name}{separator}{number}" for number in count(2)))
    return next(each for each in names if each not in taken)
