"""Random documents, in random styles, under random patches."""

import copy
import json
import random
import re

import jsonpatch
import pytest

from migrations.documents.difference import difference
from migrations.documents.editor import Edit, edit
from migrations.documents.values import pointer, same
from migrations.documents.yaml.parse import load

KEYS = ["name", "image", "a/b", "x~y", "on", "80", "spec", "ports", "größe", "two words", "z"]
SCALARS = [
    *(0, 7, -3, 1.5, True, False, None, "http://a:80"),
    *("", "web", "yes", "n", "1.20", "0644", "1:30", "2020-01-01", "null", "a: b", "# no", "it's"),
    *(
        "日本語 😀",
        " padded ",
        "${VAR}",
        "{{ x }}",
        "a,b",
        "--flag=1",
        "one\ntwo\n",
        "one\n\n  two",
    ),
]


def random_value(rng, depth):
    roll = rng.random()
    if depth == 0 or roll < 0.4:
        return rng.choice(SCALARS)
    if roll < 0.75:
        return {key: random_value(rng, depth - 1) for key in rng.sample(KEYS, rng.randint(0, 4))}
    return [random_value(rng, depth - 1) for _ in range(rng.randint(0, 3))]


class Author:
    """Writes a value the way some person might, and notes which path each line belongs to."""

    def __init__(self, rng):
        self.rng = rng
        self.indent, self.dash = rng.choice([2, 2, 3, 4]), rng.choice([0, 2, 4])
        self.anchors = []
        self.aliased = set()

    def scalar(self, value):
        if isinstance(value, str):
            styles = [json.dumps(value, ensure_ascii=False)]
            if "\n" not in value:
                styles.append("'" + value.replace("'", "''") + "'")
            if value in ("web", "name", "image", "spec", "ports", "größe", "z", "http://a:80"):
                styles += [value] * 3
            return self.rng.choice(styles)
        return self.rng.choice(
            {"true": ["true", "yes"], "null": ["null", "~"]}.get(
                json.dumps(value), [json.dumps(value)]
            )
        )

    def flow(self, value):
        if isinstance(value, dict):
            pairs = (f"{self.scalar(k)}: {self.flow(v)}" for k, v in value.items())
            return "{" + ", ".join(pairs) + "}"
        if isinstance(value, list):
            return "[" + ", ".join(map(self.flow, value)) + "]"
        return self.scalar(value)

    def comment(self):
        return self.rng.choice(["", "", "", "  # note - a: b", " "])

    def block(self, value, path):
        """A list of (line, path)."""
        lines = []
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            if lines and self.rng.random() < 0.2:
                lines.append((self.rng.choice(["", f"# about {len(lines)}"]), (*path, None)))
            if self.anchors and self.rng.random() < 0.1:
                name, value[key] = copy.deepcopy(self.rng.choice(self.anchors))
                self.aliased.add((*path, key))
                marker = "-" if isinstance(key, int) else self.scalar(key) + ":"
                lines.append((f"{marker} *{name}", (*path, key)))
            else:
                lines += self.entry(key, value[key], (*path, key))
        return lines

    def entry(self, key, value, path, anchor=None):
        rng, is_item = self.rng, isinstance(key, int)
        marker = "-" if is_item else self.scalar(key) + ":"
        anchor = anchor or (f"a{rng.randrange(10**9)}" if rng.random() < 0.15 else None)
        head = f"{marker} &{anchor}" if anchor else marker
        if isinstance(value, dict | list) and value and rng.random() < 0.8:
            inner = self.block(value, path)
            width = 2 if is_item else self.dash if isinstance(value, list) else self.indent
            lines = [(" " * width + line if line else "", owner) for line, owner in inner]
            if is_item and not anchor and rng.random() < 0.8:
                lines[0] = ("- " + inner[0][0], inner[0][1])
            else:
                lines.insert(0, (head + self.comment(), path))
        elif isinstance(value, str) and "\n" in value and rng.random() < 0.8:
            lines = [(head + (" |" if value.endswith("\n") else " |-"), path)]
            lines += [("  " + line if line else "", path) for line in value.splitlines()]
        elif value is None and rng.random() < 0.5:
            lines = [(head + self.comment(), path)]
        else:
            lines = [(f"{head} {self.flow(value)}{self.comment()}", path)]
        if anchor:
            self.anchors.append((anchor, copy.deepcopy(value)))
        return lines


def paths_in(value, path=()):
    yield path, value
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield from paths_in(value[key], (*path, key))


def free_place(rng, value):
    path, parent = rng.choice([p for p in paths_in(value) if isinstance(p[1], dict | list)])
    if isinstance(parent, list):
        return (*path, rng.randint(0, len(parent)))
    return (*path, rng.choice([key for key in [*KEYS, f"new{len(parent)}"] if key not in parent]))


def random_operation(rng, value):
    """An operation that fits, and the paths that it names."""
    taken = [path for path, _ in paths_in(value) if path]
    kind = rng.choice(["add", "remove", "replace", "move", "copy"]) if taken else "add"
    if kind == "add":
        path = free_place(rng, value)
        return {"op": kind, "path": pointer(path), "value": random_value(rng, 2)}, [path]
    source = rng.choice(taken)
    remove = {"op": "remove", "path": pointer(source)}
    if kind == "remove":
        return remove, [source]
    if kind == "replace":
        return remove | {"op": kind, "value": random_value(rng, 2)}, [source]
    path = free_place(rng, jsonpatch.apply_patch(value, [remove]) if kind == "move" else value)
    if path[: len(source)] == source or (kind == "move" and isinstance(source[-1], int)):
        # A move out of a list shifts the paths that this test tracks lines by.
        path = (*source[:-1], 0) if isinstance(source[-1], int) else None
    if path is None or path == source:
        return remove, [source]
    return {"op": kind, "from": pointer(source), "path": pointer(path)}, [source, path]


def scenario(seed, count):
    rng = random.Random(seed)
    value = {key: random_value(rng, 3) for key in rng.sample(KEYS, rng.randint(1, 5))}
    author = Author(rng)
    lines = [("# header", (None,)), *author.block(value, ())]
    newline = rng.choice(["\n", "\n", "\r\n"])
    text = newline.join(line for line, _ in lines) + newline
    if rng.random() < 0.2:
        text = text.removesuffix(newline)
    expected, operations, named = load(text)[0], [], []
    for _ in range(count):
        operation, paths = random_operation(rng, expected)
        expected = json.loads(json.dumps(jsonpatch.apply_patch(expected, [operation])))
        operations.append(operation)
        named += paths
    return text, operations, expected, lines, named, author.aliased


def may_change(owner, named, aliased):
    """Lines of the named node, of the collections that hold it, and of aliases."""
    if any(owner[: len(path)] == path or path[: len(owner)] == owner for path in named):
        return True
    # In a list item the first key shares its line with the dash, so its neighbour can move.
    in_item = [path for path in named if len(path) > 1 and isinstance(path[-2], int)]
    return owner in aliased or any(owner[: len(path) - 1] == path[:-1] for path in in_item)


@pytest.mark.parametrize("batch", range(4))
def test_the_edited_text_parses_to_what_jsonpatch_gives(batch):
    for seed in range(batch * 300, batch * 300 + 300):
        text, operations, expected, *_ = scenario(seed, count=1 + seed % 6)
        result = edit(text, [Edit(0, operations)])
        assert same(load(result), [expected]), seed
        if "\r\n" in text:
            assert result.count("\n") == result.count("\r\n"), seed


@pytest.mark.parametrize("batch", range(4))
def test_untouched_lines_stay_byte_for_byte_and_in_order(batch):
    for seed in range(batch * 300, batch * 300 + 300):
        text, operations, _, lines, named, aliased = scenario(seed, count=1)
        remaining = iter(edit(text, [Edit(0, operations)]).replace("\r\n", "\n").split("\n"))
        for line, owner in lines:
            # A last block scalar without a line break needs `|-` once something follows it.
            sealed = line.endswith("|") and not text.endswith("\n") and owner == lines[-1][1]
            if not may_change(owner, named, aliased) and not sealed:
                assert line in remaining, (seed, line)


def linked_template(rng, shadows=True):
    """A document with merges and aliases of aliases. PIN stands for the value of the anchor `v`.

    With `shadows`, an alias can stand in an entry that a later one overrides.
    """
    mappings, lines = [], [rng.choice(["pin: &v PIN  # why", "pin: [0, &v PIN]", "pin:\n- &v PIN"])]
    for number in range(rng.randint(1, 6)):
        values = ["*v", "*v", "7", "[*v, 7]", *mappings]
        entries = [f"{key}: {rng.choice(values)}" for key in rng.sample("abcd", rng.randint(1, 3))]
        for count in range(rng.choice([0, 1, 1, 2])):
            key = rng.choice("abcd") if shadows else f"own{number}{count}"
            sources = [*mappings, f"{{{key}: *v}}"]
            merged = rng.sample(sources, min(len(sources), rng.randint(1, 2)))
            text = f"[{', '.join(merged)}]" if merged[1:] else merged[0]
            entries.insert(rng.choice([0, 0, len(entries) * shadows]), f"<<: {text}")
        body = rng.choice([" {" + ", ".join(entries) + "}", "".join(f"\n  {e}" for e in entries)])
        lines.append(f"m{number}: &m{number}{body}")
        mappings.append(f"*m{number}")
    return "\n".join(lines) + "\n"


def links(text):
    return re.findall(r"[&*]\w+", text)


def test_a_pin_that_moves_everywhere_changes_only_at_its_anchor():
    for seed in range(400):
        rng = random.Random(seed)
        template, quote = linked_template(rng, shadows=False), rng.choice(["", "'", '"'])
        before, after = (template.replace("PIN", f"{quote}{v}{quote}") for v in ("v1.0", "v1.1"))
        operations = list(difference(load(before)[0], load(after)[0]))
        rng.shuffle(operations)
        assert edit(before, [Edit(0, operations)]) == after, seed


def test_a_pin_that_moves_in_some_places_keeps_its_anchor_and_leaks_nowhere():
    for seed in range(400):
        rng = random.Random(seed)
        template = linked_template(rng)
        before, after = (template.replace("PIN", version) for version in ("v1.0", "v1.1"))
        (value,) = load(before)
        operations = [op for op in difference(value, load(after)[0]) if rng.random() < 0.7]
        result = edit(before, [Edit(0, operations)])
        expected = jsonpatch.apply_patch(json.loads(json.dumps(value)), operations)
        assert same(load(result), [expected]), seed
        assert {link for link in links(before) if link[0] == "&"} <= set(links(result)), seed


def test_any_patch_of_merged_mappings_parses_to_what_jsonpatch_gives():
    for seed in range(400):
        rng = random.Random(seed)
        text = linked_template(rng).replace("PIN", "v1.0")
        expected, operations = json.loads(json.dumps(load(text)[0])), []
        for _ in range(1 + seed % 6):
            operations.append(random_operation(rng, expected)[0])
            expected = json.loads(json.dumps(jsonpatch.apply_patch(expected, operations[-1:])))
        assert same(load(edit(text, [Edit(0, operations)])), [expected]), seed


def test_any_new_value_for_an_anchor_and_its_aliases_keeps_them_all():
    for seed in range(600):
        rng = random.Random(seed)
        author, new = Author(rng), random_value(rng, 2)
        key = rng.choice(["pin", 0])
        lines = [line for line, _ in author.entry(key, random_value(rng, 2), (), "v")]
        lines += ["- *v", "- [*v]"] if key == 0 else ["b: *v", "c: [*v]"]
        paths = ["/0", "/1", "/2/0"] if key == 0 else ["/pin", "/b", "/c/0"]
        operations = [{"op": "replace", "path": path, "value": new} for path in paths]
        result = edit("\n".join(lines) + "\n", [Edit(0, operations)])
        expected = [new, new, [new]] if key == 0 else {"pin": new, "b": new, "c": [new]}
        assert same(load(result), [expected]), seed
        assert "&v" in links(result), seed
        assert result.splitlines()[-2:] == lines[-2:], seed
