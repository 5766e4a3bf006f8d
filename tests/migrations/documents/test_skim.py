"""Skimming and full parsing find the same objects, on the same lines."""

import json
import re
from functools import partial

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from migrations.documents.values import same
from migrations.documents.yaml.parse import ParseError, line_at, parse
from migrations.documents.yaml.skim import line_of, skim
from tests.strategies import SAMPLES, damaged

WORDS = [
    *("y", "N", "yes", "On", "off", "~", "Null", "TRUE", "tRUE", "=", "<<", "-", "a:b", "a #b"),
    "a?b",
    *("0644", "0o17", "089", "-089", "0x1F", "0b11", "1_000", "1_", "_1", "+1", "-0", "00"),
    *("1.20", "1.", ".5", "-.5", "+.5", "1e3", "1E-3", "1.5e3", "1.5e+3", "1_0.5", "1.2.3"),
    "1.0e+999",
    *(".inf", "-.Inf", ".NaN", "1:30", "-1:30", "190:20:30.15", "80:80", "10.0.0.1:53"),
    *("2020-01-01", "2020-1-1 10:00:00", "2001-12-14t21:59:43.10-05:00", "!!str 1", "!x 1", "! 1"),
]


def paths_in(value, path=()):
    yield from (path, (*path, "missing"))
    inner = value.items() if isinstance(value, dict) else ()
    for key, item in enumerate(value) if isinstance(value, list) else inner:
        yield from paths_in(item, (*path, key))


def words_in(value):
    """Those that a rule could ask for. A key such as `on` is spelled anew."""
    if isinstance(value, dict | list):
        items = [*value, *value.values()] if isinstance(value, dict) else value
        return [word for item in items for word in words_in(item)]
    return re.findall(r"[a-z/.]{6,}", value) if isinstance(value, str) else []


def assert_alike(text):
    try:
        documents = parse(text)
    except ParseError:
        with pytest.raises(ParseError):
            skim(text)
        return
    skimmed = skim(text)
    assert same([each.value for each in skimmed], [each.value for each in documents]), text
    for quick, full in zip(skimmed, documents, strict=True):
        repeated = full.root.repeated_keys()
        assert quick.repeated == [(path, line_at(text, key.start)) for path, key in repeated], text
        if quick.is_literal:
            assert all(word in text[quick.start : quick.end] for word in words_in(full.value)), text
        for path in paths_in(full.value):
            assert line_of(text, quick, path) == line_at(text, full.root.find(path).start), text


@pytest.mark.parametrize(
    "form", ["a: %s\n", "- %s", "a: [%s, 1]\n", "%s: 1\n", 'a: "%s"\r\n', "a: at %s", "a: &x %s"]
)
def test_every_word_is_typed_alike(form):
    for word in WORDS:
        assert_alike(form % word)


@pytest.mark.parametrize(
    "text",
    [
        "a: 1\nb: {c: 1, c: 2}  # d: 3\na: 2\n",
        "a: &x {b: 1}\nc: {b: 2, <<: *x}\n",
        "---\n# nothing\n---\na: |\n  ---\n  b: 1\n...\n---\n- 1\n",
        'a: "x #y: z"\na: 1\n',
        'a: "x #y: z"\nb: 1:30\n',
        'a: "\\x3a"\nb: 1:30\n',
        "a: {b}\nc: 1:30\n",
        "a: {'b', c: 1}\nd: 1\nd: 2\n",
        "? a\nb: 1\nb: 2\n",
        "a: 2020-01-01\n  10:00:00\nb: 2020-01-01T10:00:00Z\nc: 2020-01-01T10:00:00.0Z\n",
        "a:\n- b: 1\n\n  # c: 0\n  c: [1, {d: 2}]\n- - 1\n  - 2\n-   d:\n      - 1\ne: {f: 1}\n",
        'a: ["a]\n  b", c]\nb: {a: "}\n  b", c: 1}\n',
        "%YAML 1.1\n---\na: 1\n",
        'a: "one\n\n  b: two"\nb:\n- - 1\n  - 2\n-\n  c: [\n    1,\n    2]\n',
        "[" * 200 + "]" * 200,
        "- " * 200 + "a",
    ],
)
def test_the_unusual_is_read_alike(text):
    assert_alike(text)


@pytest.mark.parametrize("write", [yaml.safe_dump, partial(json.dumps, indent=1)])
def test_the_items_of_a_long_list_are_found_on_their_lines(write):
    items = [{"kind": "Pod", "spec": {"args": ["x" * 200, f"n{n}"]}} for n in range(200)]
    assert_alike("# first\n" + write({"apiVersion": "v1", "items": items, "kind": "List"}))


def test_the_projects_own_files_are_read_alike():
    for text in SAMPLES:
        assert_alike(text)


@settings(max_examples=500, derandomize=True, deadline=None)
@given(st.sampled_from(SAMPLES).flatmap(lambda text: damaged(text, WORDS)))
def test_damaged_files_are_read_alike(text):
    assert_alike(text)
