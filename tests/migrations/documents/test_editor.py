"""The looks of an edit. That it is right at all is in test_editor_properties."""

import pytest

from migrations.documents.editor import Edit, StalePatchError, edit


def op(kind, path, *value):
    extra = {"from" if kind == "move" else "value": value[0]} if value else {}
    return {"op": kind, "path": path, **extra}


CASES = {
    "quotes and comments stay": (
        "a: 'old'  # why\nb: \"old\"\n",
        [op("replace", "/a", "new"), op("replace", "/b", "new")],
        "a: 'new'  # why\nb: \"new\"\n",
    ),
    "an ambiguous string is quoted": ("a: x\n", [op("replace", "/a", "no")], 'a: "no"\n'),
    "new text takes the file's indentation": (
        "a:\n    b:\n    - 1\n",
        [op("add", "/c", {"d": [{"e": 1, "f": 2}]})],
        "a:\n    b:\n    - 1\nc:\n    d:\n    - e: 1\n      f: 2\n",
    ),
    "an emptied mapping keeps the comments in it": (
        "a:  # args\n  # why\n  b: 1\nc: 2\n",
        [op("remove", "/a/b")],
        "a: {}  # args\n  # why\nc: 2\n",
    ),
    "an empty mapping opens up": ("a: {}\n", [op("add", "/a/b", 1)], "a:\n  b: 1\n"),
    "flow stays flow": (
        "a: {b: 1, c: [x, z]}\n",
        [op("remove", "/a/b"), op("add", "/a/c/1", "w")],
        "a: {c: [x, w, z]}\n",
    ),
    "JSON stays JSON": (
        '{\n    "a": 1\n}',
        [op("add", "/b", {"c": "x"})],
        '{\n    "a": 1,\n    "b": {\n        "c": "x"\n    }\n}',
    ),
    "line ends stay, and so does a missing last one": (
        "a: 1\r\nb: 2",
        [op("add", "/c", 3)],
        "a: 1\r\nb: 2\r\nc: 3",
    ),
    "a rename happens in place": (
        "old:  # c\n  x: 1\nz: 2\n",
        [op("move", "/new", "/old")],
        "new:  # c\n  x: 1\nz: 2\n",
    ),
    "a moved block takes its comments along": (
        "a:\n  x: 1  # one\n  # two\n  z: 0x2\nb:\n  c: 1\n",
        [op("move", "/b/a", "/a")],
        "b:\n  c: 1\n  a:\n    x: 1  # one\n    # two\n    z: 0x2\n",
    ),
    "a change under an anchor does not leak": (
        "a: &x\n  k: 1\nb: *x\n",
        [op("replace", "/a/k", 2)],
        "a: &x\n  k: 2\nb:\n  k: 1\n",
    ),
    "an alias stays when both get the same change": (
        "a: &x\n  k: 1\nb: *x\n",
        [op("replace", "/a/k", 2), op("replace", "/b/k", 2)],
        "a: &x\n  k: 2\nb: *x\n",
    ),
    "a merged key is overridden beside the merge": (
        "a: &x {k: 1}\nb:\n  <<: *x\n",
        [op("replace", "/b/k", 2)],
        "a: &x {k: 1}\nb:\n  <<: *x\n  k: 2\n",
    ),
    "a merged key is removed by writing the others out": (
        "a: &x {k: 1, m: 2}\nb:\n  <<: *x\n  z: 3\n",
        [op("remove", "/b/k")],
        "a: &x {k: 1, m: 2}\nb:\n  m: 2\n  z: 3\n",
    ),
    "a change under a merged anchor does not leak": (
        "a: &x {k: 1, m: 2}\nb:\n  <<: *x\n",
        [op("remove", "/a/k")],
        "a: &x {m: 2}\nb:\n  <<:\n    k: 1\n    m: 2\n",
    ),
    "a replaced value keeps its anchor, and the aliases that follow it": (
        "a: &v   '1.0'  # pin\nb: *v\nc:\n- *v  # too\n",
        [op("replace", path, "1.1") for path in ("/c/0", "/a", "/b")],
        "a: &v   '1.1'  # pin\nb: *v\nc:\n- *v  # too\n",
    ),
    "an alias that keeps the old value is written out": (
        "a: &v old\nb: *v\nc: *v\nd: *v\n",
        [op("replace", "/a", "new"), op("replace", "/c", "new"), op("replace", "/d", "own")],
        "a: &v new\nb: old\nc: *v\nd: own\n",
    ),
    "an alias that moves alone is written out": (
        "a: &v old\nb: *v\nc: *v\n",
        [op("replace", "/b", "new")],
        "a: &v old\nb: new\nc: *v\n",
    ),
    "true is not the anchor's 1": (
        "a: &v 0\nb: *v\n",
        [op("replace", "/a", 1), op("replace", "/b", True)],
        "a: &v 1\nb: true\n",
    ),
    "an anchor stays in flow style": (
        'a: {k: &v "old", m: [*v, *v]}\n',
        [op("replace", "/a/k", "new"), op("replace", "/a/m/0", "new")],
        'a: {k: &v "new", m: [*v, old]}\n',
    ),
    "an anchor stays on a replaced collection": (
        "a: &x\n  k: 1\nb: &y [1]\nc: [*x, *y]\n",
        [op("replace", path, {"m": 2}) for path in ("/a", "/c/0")]
        + [op("replace", path, [2]) for path in ("/b", "/c/1")],
        "a: &x\n  m: 2\nb: &y [2]\nc: [*x, *y]\n",
    ),
    "an item's anchor does not pass to its first key": (
        "- &x old  # why\n- *x\n",
        [op("replace", path, {"k": 1}) for path in ("/0", "/1")],
        "- &x  # why\n  k: 1\n- *x\n",
    ),
    "an anchor stays before a new block scalar": (
        "a: &x old\nb: *x\n",
        [op("replace", path, "one\ntwo\n") for path in ("/a", "/b")],
        "a: &x |\n  one\n  two\nb: *x\n",
    ),
    "an anchor that is defined again counts from there": (
        "a: &v 1\nb: *v\nc: &v 1\nd: *v\n",
        [op("replace", path, 2) for path in ("/a", "/b", "/d")],
        "a: &v 2\nb: *v\nc: &v 1\nd: 2\n",
    ),
    "anchors and aliases stay inside a replaced mapping": (
        "a:\n  tag: &v old  # pin\nb: {tag: *v, x: 1}\n",
        [op("replace", "/a", {"tag": "new"}), op("replace", "/b", {"tag": "new", "x": 2})],
        "a:\n  tag: &v new  # pin\nb: {tag: *v, x: 2}\n",
    ),
    "a moved mapping keeps its anchor": (
        "a: &x\n  k: 1\nb:\n  m: 2\nc: *x\n",
        [op("move", "/b/a", "/a")],
        "b:\n  m: 2\n  a: &x\n    k: 1\nc: *x\n",
    ),
    "an alias stays inside an aliased and a merged mapping": (
        "v: &v old\na: &x {tag: *v}\nb: *x\nc:\n  <<: *x\n  z: 1\nd: {<<: [*x]}\n",
        [op("replace", path, "new") for path in ("/v", "/a/tag", "/b/tag", "/c/tag", "/d/tag")],
        "v: &v new\na: &x {tag: *v}\nb: *x\nc:\n  <<: *x\n  z: 1\nd: {<<: [*x]}\n",
    ),
    "only the merge that keeps the old value is written out": (
        "a: &x {k: 1}\nb: &y {m: 1}\nc:\n  <<: [*x, *y]\n",
        [op("replace", path, 2) for path in ("/a/k", "/b/m", "/c/m")],
        "a: &x {k: 2}\nb: &y {m: 2}\nc:\n  <<: [{k: 1}, *y]\n",
    ),
    "a merge stays where the changed key is overridden": (
        "a: &x {k: 1}\nb:\n  <<: *x\n  k: 5\nc:\n  <<: *x\n",
        [op("replace", "/a/k", 2), op("replace", "/c/k", 3)],
        "a: &x {k: 2}\nb:\n  <<: *x\n  k: 5\nc:\n  <<: *x\n  k: 3\n",
    ),
    "a merge stays when both get the same keys": (
        "a: &x {k: 1, m: 2}\nb:\n  <<: *x\n",
        [op("move", "/a/j", "/a/k"), op("move", "/b/j", "/b/k")],
        "a: &x {j: 1, m: 2}\nb:\n  <<: *x\n",
    ),
    "a key that is added to a merged anchor does not leak": (
        "a: &x {k: 1}\nb:\n  <<: *x\n",
        [op("add", "/a/m", 2)],
        "a: &x {k: 1, m: 2}\nb:\n  <<:\n    k: 1\n",
    ),
    "an anchor and an alias stay inside a merge": (
        "a:\n  <<: {tag: &v old}\nb:\n  <<: {tag: *v}\n",
        [op("replace", path, "new") for path in ("/a/tag", "/b/tag")],
        "a:\n  <<: {tag: &v new}\nb:\n  <<: {tag: *v}\n",
    ),
    "a repeated key goes everywhere": ("a: 1\nb: 2\na: 3\n", [op("remove", "/a")], "b: 2\n"),
}


@pytest.mark.parametrize(("before", "operations", "after"), CASES.values(), ids=CASES)
def test_an_edit_looks_like_its_neighbours(before, operations, after):
    assert edit(before, [Edit(0, operations)]) == after


def test_yaml_in_a_string_is_edited_line_by_line():
    before = "addons: |-  # ours\n   a: 1\n   \n   ---\n   b: 1  # keep\nz: 1\n"
    change = Edit(0, [op("replace", "/b", 2)], within=("/addons", 1))
    assert edit(before, [change]) == before.replace("b: 1", "b: 2")


def test_deletions_take_effect_last_and_new_documents_are_appended():
    edits = [
        Edit(1, action="delete"),
        Edit(2, [op("replace", "/c", 9)]),
        Edit(None, [op("add", "", {"d": 4})], "create"),
    ]
    assert edit("a: 1\n---\nb: 2\n---\nc: 3", edits) == "a: 1\n---\nc: 9\n---\nd: 4\n"


@pytest.mark.parametrize(
    "operation",
    [op("test", "/a", "other"), op("remove", "/gone"), op("add", "/a", 1), op("add", "/x/y", 1)],
)
def test_a_stale_patch_fails_without_quoting_the_file(operation):
    with pytest.raises(StalePatchError) as error:
        edit("a: hunter2\n", [Edit(0, [operation])])
    assert "hunter2" not in str(error.value)
