import pytest

from compat.records import replace
from migrations.derived.traced import Traced, UnwritableError, as_written
from migrations.derived.write_back import WriteBack
from migrations.documents.editor import patch
from migrations.spots import Spot
from migrations.subjects import field_of

FILE = {
    "version": "1",
    "own": {"at": "${version}", "list": ["a", "b", "c"], "token": {"x": "planted"}},
}


def traced(**changes):
    """`own`, with its `at` taken from `version`."""
    root = field_of(FILE)
    own = as_written(root["own"])
    at = Traced("1", Spot.of(root["version"]), entry=Spot.of(root["own"]["at"]))
    return replace(own, parts={**own.parts, "at": replace(at, **changes)})


def operations(old, new):
    writer = WriteBack(lambda at: field_of(FILE).at(at.path))
    writer.change(old, new)
    return [each for draft in writer.drafts() for each in draft.operations]


def test_a_value_changes_where_it_is_decided_and_is_removed_where_it_is_used():
    old = traced()
    assert patch(FILE, operations(old, old.plain | {"at": "2"})) == FILE | {"version": "2"}
    rest = {key: each for key, each in old.plain.items() if key != "at"}
    assert patch(FILE, operations(old, rest)) == {"version": "1", "own": rest}


@pytest.mark.parametrize("items", ["c", "axyc", "xabcy", "", "cba", "bx", "xyz", "xyc"])
def test_a_list_ends_as_it_is_meant_to(items):
    old = traced()
    result = patch(FILE, operations(old, old.plain | {"list": list(items)}))
    assert result["own"] == FILE["own"] | {"list": list(items)}


def test_what_moves_is_not_repeated_in_the_patch():
    old = traced()
    new = {"at": "1", "list": ["a", "b", "c"], "auth": {"token": {"x": "planted"}}}
    made = operations(old, new)
    assert patch(FILE, made)["own"] == new | {"at": "${version}"}
    assert "planted" not in repr(made)


@pytest.mark.parametrize(
    ("old", "change"),
    [
        (traced(obstacle="It is computed."), {"at": "2"}),
        (traced().locked("It is encrypted."), {"list": ["a"]}),
        (traced(), {"new": "${version}"}),
    ],
)
def test_what_cannot_be_written_is_refused(old, change):
    with pytest.raises(UnwritableError):
        operations(old, old.plain | change)
