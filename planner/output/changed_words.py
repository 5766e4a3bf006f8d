"""The lines of a diff, and the words that differ between two of them."""

import re
from difflib import SequenceMatcher
from itertools import groupby

_WORD = re.compile(r"\w+|\s+|.")


def lines_of(text: str) -> list[str]:
    lines = text.removesuffix("\n").split("\n") if text else []
    return [line.removesuffix("\r").expandtabs(4) for line in lines]


def changed_words(line: str, other: str) -> list[tuple[str, bool]]:
    """The line in pieces, and of each piece whether `other` lacks it."""
    words = _WORD.findall(line)
    matcher = SequenceMatcher(None, words, _WORD.findall(other))
    if matcher.ratio() <= 0.4:  # marks on nearly every word would say nothing
        return [(line, False)]
    runs = (("".join(words[a:b]), tag != "equal") for tag, a, b, _, _ in matcher.get_opcodes())
    by_mark = groupby((run for run in runs if run[0]), key=lambda run: run[1])
    return [("".join(text for text, _ in own), is_changed) for is_changed, own in by_mark]
