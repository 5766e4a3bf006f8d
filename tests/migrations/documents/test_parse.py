import pytest

from migrations.documents.yaml.parse import ParseError, load, parse


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("on", True),
        ("N", False),
        ("0644", 420),
        ("1_000", 1000),
        ("1.20", 1.2),
        ("1:30", "1:30"),
        ("2020-01-01", "2020-01-01"),
        ("'yes'", "yes"),
        ("!!str 5", "5"),
        ("[http://host:80/x]", ["http://host:80/x"]),
        ('"a\\/b"', "a/b"),
    ],
)
def test_scalars_are_typed_as_go_types_them(text, value):
    assert load(f"key: {text}") == [{"key": value}]


def test_a_later_key_or_merge_wins():
    text = "base: &b {a: 1, c: 1}\nuse: {a: 2, <<: *b, c: 2}\nx: 1\nx: 2"
    assert load(text) == [{"base": {"a": 1, "c": 1}, "use": {"a": 1, "c": 2}, "x": 2}]


def test_rke_merges_repeated_sections():
    root = parse("s: {a: {x: 1}}\ns: {a: {z: 2}}")[0].root
    assert root.value == {"s": {"a": {"z": 2}}}
    assert root.merging_repeats() == {"s": {"a": {"x": 1, "z": 2}}}


def test_empty_documents_are_not_counted():
    assert load("---\n# nothing\n---\na: 1\n---\n") == [{"a": 1}]


BOMB = "a0: &a0 [x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("a: 1\nb: hunter2: c\n", "line 2, column 11"),
        ("a: {{ hunter2 }}", "placeholder"),
        ("é: hunter2\x01", "line 1, column 11"),
        ("a: *hunter2", "no anchor"),
        ("[" * 200 + "]" * 200, "levels deep"),
        (BOMB, "aliases expand"),
    ],
)
def test_an_error_gives_place_and_cause_but_never_the_text(text, says):
    with pytest.raises(ParseError, match=says) as error:
        parse(text)
    assert "hunter2" not in str(error.value)
