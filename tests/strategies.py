"""Hypothesis strategies that damage the project's own samples."""

import re

from hypothesis import strategies as st

from tests.support import PROJECT

_FOLDERS = ("examples", "tests/trees", "tests/real/fixtures")
SAMPLES = [f.read_text() for folder in _FOLDERS for f in sorted((PROJECT / folder).rglob("*.y*ml"))]
_PIECES = [*"[]{}:-#&*!|>'\"%@`,?\t\n é\0", "---\n", "{{ x }}", "null", "[]", "{}", "7"]
_PARTS = [".", ".*\n", "(?<=: ).*", "(?m)^", "(?m)$"]
"""A character, a line, a value, and the two ends of a line."""
_STRANGERS = [None, 7, True, "text", "", [], {}, ["a"], {"a": None}, [[]], 1.5]


@st.composite
def damaged(draw, text, pieces=()):
    """With up to three parts dropped, doubled or replaced."""
    for part in draw(st.lists(st.sampled_from(_PARTS), min_size=1, max_size=3)):
        spans = [match.span() for match in re.finditer(part, text)]
        start, end = draw(st.sampled_from(spans or [(0, 0)]))
        kept = st.sampled_from(["", text[start:end] * 2, " " + text[start:end]])
        text = text[:start] + draw(kept | st.sampled_from([*_PIECES, *pieces])) + text[end:]
    return text


@st.composite
def retyped(draw, value):
    """The same structure, with one value of a type that does not belong there."""
    if not (value and isinstance(value, dict | list)) or draw(st.integers(0, 7)) == 7:
        return draw(st.sampled_from(_STRANGERS))
    key = draw(st.sampled_from(list(value) if isinstance(value, dict) else range(len(value))))
    result = value.copy()
    result[key] = draw(retyped(value[key]))
    return result
