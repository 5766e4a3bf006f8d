"""One document as JSON, by way of ryaml, if nothing in it could mean something else to Go.

ryaml is another port of libyaml, and types scalars as PyYAML does. Each test here is run on every
document of a large tree, so the costly ones wait for a cheap sign that they are needed.
"""

import re
from array import array
from itertools import accumulate

import msgspec
import ryaml

from migrations.documents.yaml.parse import MAX_DEPTH

# Each pattern starts with a literal, which makes the search several times as fast.
AT_START = r"(?<![^\s\[{,]%s)"
"""Holds after the first characters of a word. `%s` takes a dot for each of them."""

_TAG = re.compile(rf"!{AT_START % '.'}[!<\s]")
_MERGE = re.compile(r"<<[ \t]*(?::|\r?\n)")
_ESCAPED_COLON = re.compile(r"\\[xuU]0*3[aA]")
_MARK = re.compile(r"\?")
_EXPLICIT_KEY = re.compile(rf"\?{AT_START % '.'}(?!\S)")
_MARK_IN_FLOW = re.compile(r"""[\[{](?<=[-:] .)[^\n'"?]{0,200}\?""")
_MOST_BRACKETS = 3000
"""ryaml takes a time that grows with the square of their depth."""

_SUSPECT = re.compile(rb'"(?:[yYnN]"|inf"|nan"|[-+.0-9][^"]*+)')
_DATE = re.compile(rb'"\d{4}-\d\d-\d\d')
_ODD_WORD = re.compile(
    rb"""\"(?: [a-zA-Z]+\" | -inf | [-+]\.\d+
        | [-+]?(?: [\d_.]+[eE][-+_\d]+ | [\d.]*_[\w.]* | 0o[0-7]+ | 0[0-7]*+[89]\d*+ ))""",
    re.VERBOSE,
)
"""Without quotes, it is a string to one of PyYAML and Go, and not to the other."""
_INFINITY = re.compile(rf"\.(?=[iInN])(?:{AT_START % '.'}|(?<=[-+]\.))(?i:inf|nan)\b")
_OVERFLOW = re.compile(r"\+(?<=[eE]\+)\d{3}")
_END_OF_YEAR = re.compile(
    rf"-(?<=\d{{4}}-){AT_START % '.....'}"
    r"(?!\d\d-\d\d(?:T\d\d:\d\d:\d\dZ)?\r?\n(?!\s*\d))\d\d?-\d"  # but those that JSON spells alike
)
_AFTER_A_WORD = re.compile(r"(?<![^ ])[A-Za-z]+ \Z")

_WORD = re.compile(r"[A-Za-z][\w./-]*")
_END_OF_BARE_KEY = re.compile(r"""["']?\s*[,}#]""")
_MOST_EMPTY_KEYS = 100
_COMMENT = re.compile(r"""(#(?<!\S#)[^:#'"\\\t\n]*+)(.*)""")
"""Its first words, which JSON would spell alike, and the rest."""
_AFTER_A_HASH = re.compile(r"""#[^:#'"\\]*""")
_STEPS = bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff")
_NO_PUNCTUATION = bytes(set(range(256)) - set(b"[{]}:"))


def plain_json(document: str) -> bytes | None:
    """None if it takes the full parser to read it, or to say what is wrong with it."""
    if _has_odd_syntax(document):
        return None
    try:
        data = msgspec.json.encode(ryaml.loads(document))
    except (ryaml.InvalidYamlError, ValueError, TypeError, RecursionError, OverflowError):
        return None
    suspects = _SUSPECT.findall(data)
    if any(map(_ODD_WORD.fullmatch, suspects)):
        return None
    if any(map(_DATE.match, suspects)) and _has_odd_date(document):
        return None
    # An infinity comes out as null. So does a key without a colon, which hides the loss of one.
    if data.find(b"null") >= 0 and (_has_infinity(document) or _has_bare_key(document, data)):
        return None
    punctuation = data.translate(_STEPS, _NO_PUNCTUATION)
    # A key that is written twice leaves a colon fewer. So does `1:30`, which is 90 to PyYAML.
    lost = document.count(":") - punctuation.count(b":")
    if lost and lost != _colons_in_comments(document, data):
        return None
    return None if _is_deep(punctuation) else data


def _has_odd_syntax(text: str) -> bool:
    return bool(
        ("!" in text and _TAG.search(text))
        or ("<" in text and _MERGE.search(text))
        or ("\\" in text and _ESCAPED_COLON.search(text))
        or ("?" in text and (_EXPLICIT_KEY.search(text) or _has_mark_in_flow(text)))
        or (len(text) > _MOST_BRACKETS and text.count("[") + text.count("{") > _MOST_BRACKETS)
    )


def _has_mark_in_flow(text: str) -> bool:
    """Go refuses a `?` in a word between brackets."""
    ends = (mark.end() for mark in _MARK.finditer(text))
    return any(_MARK_IN_FLOW.search(text, max(0, end - 202), end) for end in ends)


def _has_infinity(text: str) -> bool:
    return bool(_INFINITY.search(text) or ("+" in text and _OVERFLOW.search(text)))


def _has_odd_date(text: str) -> bool:
    """One that follows a word is prose."""
    starts = (match.start() - 4 for match in _END_OF_YEAR.finditer(text))
    return not all(_AFTER_A_WORD.search(text, max(0, start - 32), start) for start in starts)


def _has_bare_key(document: str, data: bytes) -> bool:
    """As in `{a}`. It errs towards yes."""
    if "{" not in document:
        return False
    keys = {before.rpartition(b'"')[2].decode() for before in data.split(b'":null')[:-1]}
    return len(keys) > _MOST_EMPTY_KEYS or any(
        not _WORD.fullmatch(key) or any(map(_END_OF_BARE_KEY.match, document.split(key)[1:]))
        for key in keys
    )


def _colons_in_comments(document: str, data: bytes) -> int:
    """Never too many: what may be part of a string is not counted."""
    in_strings = set(_AFTER_A_HASH.findall(data.decode()))
    comments = _COMMENT.findall(document)
    return sum(rest.count(":") for words, rest in comments if words not in in_strings)


def _is_deep(punctuation: bytes) -> bool:
    steps = punctuation.translate(None, b":")
    return len(steps) >= 2 * MAX_DEPTH and max(accumulate(array("b", steps))) >= MAX_DEPTH
