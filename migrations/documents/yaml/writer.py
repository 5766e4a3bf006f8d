"""Turn an edited tree into splices of its source text, so that all else stays byte for byte."""

import json
import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from migrations.documents.values import Json, same
from migrations.documents.yaml.layout import Layout, Place, Splice, entry_start, is_block, spliced
from migrations.documents.yaml.nodes import Entry, Node, Shape
from migrations.documents.yaml.parse import block_header, literal_lines
from migrations.documents.yaml.scalars import spell
from migrations.documents.yaml.tree import Branch, Slot


class Writer:
    """Walks one document in its final order, which is the order in which anchors are defined."""

    def __init__(self, layout: Layout, *, cautious: bool = False) -> None:
        self.layout, self.text = layout, layout.text
        # A block scalar swallows deep comments below it, and its value depends on whether a line
        # break follows. The cautious writer gives up some looks to stay clear of both.
        self.cautious = cautious
        self.anchors: dict[str, Json] = {}

    def document(self, root: Branch) -> list[Splice]:
        assert root.node
        if self._keeps_text(root, root.node):
            return list(self._inside(root))
        return [Splice(root.node.start, root.node.end, self.flow(root.value))]

    # Text that stays

    def _keeps_text(self, branch: Branch, node: Node) -> bool:
        """Whether `node`'s text, with edits inside it, can stand for `branch`."""
        if branch.node is not node:
            return False
        if node.shape is Shape.ALIAS:
            return node.anchor in self.anchors and same(self.anchors[node.anchor], branch.value)
        if node.flow:
            bracketed = self.text[self.layout.after_properties(node.start)] in "[{"
            survives = bracketed and any(slot.entry for slot in branch.slots)
            return survives or (node.size == 1 and not branch.slots)
        return True

    def _inside(self, branch: Branch, marker: int | None = None) -> Iterator[Splice]:
        node = branch.node
        assert node
        if node.shape is Shape.ALIAS:
            return
        if node.flow and node.entries:
            yield from self._flow_entries(branch, node)
        elif is_block(node):
            yield from self._block_entries(branch, node, marker)
        elif self.cautious and node.style in ("|", ">") and node.end == len(self.text):
            header = block_header(self.text, node)
            yield Splice(*header.span(1), re.sub("[-+]", "", header[1]) + "-")
        if node.anchor:
            self.anchors[node.anchor] = branch.value

    def _renamed(self, slot: Slot) -> Iterator[Splice]:
        assert slot.entry
        if key := slot.entry.key:
            if slot.name != slot.entry.name:
                yield Splice(key.start, key.end, spell(slot.name, quote=key.style, in_flow=True))
            elif key.anchor and key.shape is Shape.SCALAR:
                self.anchors[key.anchor] = key.value

    def _in_place_of(self, old: Node, text: str) -> Splice:
        """An anchor that stays keeps the spaces after it, which may line values up."""
        kept = re.match(r"&\S+[ \t]+", self.text[old.start : old.end])
        if kept and text.startswith(anchor := f"&{old.anchor} "):
            return Splice(old.start + kept.end(), old.end, text.removeprefix(anchor))
        return Splice(old.start, old.end, text)

    def _define(self, branch: Branch) -> str:
        """What to write before a value in new text. Call it after the value's own anchors."""
        if not branch.anchor:
            return ""
        self.anchors[branch.anchor] = branch.value
        return f" &{branch.anchor}"

    # Block collections

    def _block_entries(self, branch: Branch, node: Node, marker: int | None) -> Iterator[Splice]:
        """`marker` is just past the colon or dash that the collection hangs from, if it stays."""
        layout, slots = self.layout, _written(branch)
        places = dict(zip(map(id, node.entries), layout.places(node), strict=True))
        kept = {id(slot.entry) for slot in slots if slot.entry}
        first = next(iter(places.values()))
        column = layout.column(first.start)
        if not kept:
            yield from self._replace_entries(branch, list(places.values()), marker)
            return
        yield from self._deletions(places, kept, marker)
        previous: Place | None = None
        first_kept = next(place for key, place in places.items() if key in kept)
        for slot in slots:
            if slot.entry:
                previous = places[id(slot.entry)]
                yield from self._renamed(slot)
                yield from self._block_value(slot.branch, slot.entry, previous)
            elif previous:
                text = layout.below(self.entry_lines(branch.shape, slot), column)
                yield Splice(previous.end, previous.end, text)
            else:
                text = layout.in_place(self.entry_lines(branch.shape, slot), column)
                text += layout.newline + " " * column
                yield Splice(first_kept.start, first_kept.start, text)

    def _deletions(
        self, places: dict[int, Place], kept: set[int], marker: int | None
    ) -> Iterator[Splice]:
        layout, leading = self.layout, True
        # Where the first entry shares its line with a dash, what follows it moves up to the dash.
        pulled_to = next(iter(places.values())).start
        pulls = not layout.starts_line(pulled_to) or marker == _MOVED
        for key, place in places.items():
            if key in kept:
                leading = False
            elif not leading:
                yield Splice(layout.previous_line_end(place.start), place.end)
            elif pulls and place.start == pulled_to:
                pulled_to = layout.next_word(place.end)
                yield Splice(place.start, pulled_to)
            else:
                yield Splice(layout.line_start(place.start), layout.next_line(place.end))

    def _replace_entries(
        self, branch: Branch, places: list[Place], marker: int | None
    ) -> Iterator[Splice]:
        """No entry stays, but the comments between them do."""
        layout, first = self.layout, places[0]
        lines = [line for slot in _written(branch) for line in self.entry_lines(branch.shape, slot)]
        if not lines and marker not in (None, _MOVED) and layout.starts_line(first.start):
            assert branch.node and marker
            has_properties = branch.node.start < first.start
            at = layout.after_properties(branch.node.start) if has_properties else marker
            at = len(self.text[:at].rstrip(" \t"))
            yield Splice(at, at, " " + self.flow(branch.value))
        else:
            text = layout.in_place(lines or [self.flow(branch.value)], layout.column(first.start))
            yield Splice(first.start, first.end, text)
            places = places[1:]
        for place in places:
            yield Splice(layout.previous_line_end(place.start), place.end)

    def _block_value(self, branch: Branch, entry: Entry, place: Place) -> Iterator[Splice]:
        layout, old = self.layout, entry.node
        if self._keeps_text(branch, old):
            yield from self._inside(branch, place.after_marker)
        elif splices := self._within_literal(branch, old):
            yield from splices
        elif old.flow and old.entries and branch.slots:
            yield self._in_place_of(old, self._anchored_flow(branch))
        else:
            shape = Shape.MAPPING if entry.key else Shape.SEQUENCE
            head, body = self._value_lines(shape, branch, quote=old.style.strip("|>"))
            below = layout.below(body, layout.column(place.start))
            on_marker_line = old.start <= layout.line_end(place.after_marker)
            if is_block(old) or old.style in ("|", ">") or not on_marker_line:
                yield Splice(place.after_marker, place.end, head + below)
            elif head and not body and old.start < old.end:
                yield self._in_place_of(old, head[1:])
            elif body and branch.members and not (entry.key or branch.anchor):  # as `- key:`
                yield Splice(place.after_marker, place.end, head + below)
            else:  # a comment after the old value stays on its line
                yield Splice(place.after_marker, max(old.end, place.after_marker), head)
                yield Splice(place.end, place.end, below)

    def _within_literal(self, branch: Branch, old: Node) -> list[Splice]:
        """A new string in an old `|` scalar: only the lines that differ are written."""
        new = branch.scalar
        if self.cautious or old.style != "|" or not (_fits_literal(new) and old.value.strip()):
            return []
        if _trailing_breaks(new) != _trailing_breaks(old.value):
            return []
        layout, header = self.layout, block_header(self.text, old)
        before, after = (literal_lines(value, header[1]) for value in (old.value, new))
        ends = [header.end()]
        for _ in before:
            ends.append(layout.line_end(layout.next_line(ends[-1])))
        filled = next(n for n, line in enumerate(before) if line)
        column = layout.column(ends[filled + 1]) - len(before[filled])
        if old.anchor:
            self.anchors[old.anchor] = new
        return [Splice(old.start, old.start)] + [
            Splice(ends[start], ends[end], layout.below(after[new_start:new_end], column))
            for tag, start, end, new_start, new_end in SequenceMatcher(
                None, before, after
            ).get_opcodes()
            if tag != "equal"
        ]

    # Flow collections

    def _flow_entries(self, branch: Branch, node: Node) -> Iterator[Splice]:
        layout, slots = self.layout, _written(branch)
        kept = {id(slot.entry) for slot in slots if slot.entry}
        first_kept = next(entry for entry in node.entries if id(entry) in kept)
        start = entry_start(node.entries[0])
        margin = layout.newline + layout.lead(start) if layout.starts_line(start) else ""
        comma = "," + (margin or " ")
        yield Splice(start, entry_start(first_kept))
        for before, entry in zip(node.entries, node.entries[1:], strict=False):
            if id(entry) not in kept and entry_start(entry) > entry_start(first_kept):
                yield Splice(before.node.end, entry.node.end)
        previous: Entry | None = None
        for slot in slots:
            if slot.entry:
                previous = slot.entry
                yield from self._flow_value(branch.shape, slot, slot.entry, margin)
            elif previous:
                text = comma + self._flow_entry(branch.shape, slot, margin)
                yield Splice(previous.node.end, previous.node.end, text)
            else:
                text = self._flow_entry(branch.shape, slot, margin) + comma
                yield Splice(entry_start(first_kept), entry_start(first_kept), text)

    def _flow_value(self, shape: Shape, slot: Slot, entry: Entry, margin: str) -> Iterator[Splice]:
        old = entry.node
        if self._keeps_text(slot.branch, old):
            yield from self._renamed(slot)
            yield from self._inside(slot.branch)
        elif old.start == old.end:  # `{key}` has no colon to write after
            yield Splice(entry_start(entry), old.end, self._flow_entry(shape, slot, margin))
        else:
            yield from self._renamed(slot)
            yield self._in_place_of(old, self._anchored_flow(slot.branch, old.style, margin))

    def _flow_entry(self, shape: Shape, slot: Slot, margin: str) -> str:
        text = self._anchored_flow(slot.branch, margin=margin)
        return f"{self.flow(slot.name)}: {text}" if shape is Shape.MAPPING else text

    def _anchored_flow(self, branch: Branch, quote: str = "", margin: str = "") -> str:
        if branch.node and branch.alias and self._keeps_text(branch, branch.node):
            return f"*{branch.alias}"
        return f"{self._define(branch)} {self.flow(branch.value, quote, margin)}".lstrip()

    def flow(self, value: Json, quote: str = "", margin: str = "") -> str:
        if self.layout.is_json and isinstance(value, dict | list) and margin:
            step = "\t" if margin.endswith("\t") else self.layout.indent
            return json.dumps(value, indent=step).replace("\n", margin)
        if isinstance(value, dict):
            pairs = (f"{self.flow(key)}: {self.flow(item)}" for key, item in value.items())
            return "{" + ", ".join(pairs) + "}"
        if isinstance(value, list):
            return "[" + ", ".join(map(self.flow, value)) + "]"
        return spell(value, quote='"' if self.layout.is_json else quote, in_flow=True)

    # New text in block style. Lines are indented relative to their entry's key or dash.

    def entry_lines(self, shape: Shape, slot: Slot) -> list[str]:
        head, body = self._value_lines(shape, slot.branch)
        node = slot.branch.node
        if node and not body and not is_block(node) and node.style not in ("|", ">"):
            head += self.layout.comment_after(node.end)  # of a value that was moved here
        return [(f"{spell(slot.name)}:" if shape is Shape.MAPPING else "-") + head, *body]

    def _value_lines(self, parent: Shape, branch: Branch, quote: str = "") -> tuple[str, list[str]]:
        """What follows the colon or dash on its line, and the lines below."""
        node, value = branch.node, branch.scalar
        if node and node.shape is Shape.ALIAS and self._keeps_text(branch, node):
            return f" *{node.anchor}", []
        if branch.members:
            lines = self._collection_lines(branch)
            anchor = self._define(branch)
            if parent is Shape.SEQUENCE and anchor:  # before a key, it would be that key's
                return anchor, _indented(lines, 2)
            if parent is Shape.SEQUENCE:
                return " " + lines[0], _indented(lines[1:], 2)
            is_list = branch.shape is Shape.SEQUENCE
            width = self.layout.dash_indent if is_list else self.layout.indent
            return anchor, _indented(lines, width)
        anchor = self._define(branch)
        if branch.shape is not Shape.SCALAR:
            return f"{anchor} {self.flow(branch.value)}", []
        if _fits_literal(value) and "\n" in value and _trailing_breaks(value) < 2:
            if not self.cautious:
                header = " |" if value.endswith("\n") else " |-"
                return anchor + header, _indented(literal_lines(value, ""), self.layout.indent)
        elif node and node.shape is Shape.SCALAR and node.style not in ("|", ">"):
            source = self.text[node.start : node.end]
            if source and "\n" not in source:  # a moved scalar keeps its spelling and its anchor
                return " " + source, []
        return f"{anchor} {spell(value, quote=quote)}", []

    def _collection_lines(self, branch: Branch) -> list[str]:
        node, layout = branch.node, self.layout
        if self.cautious or not node or not is_block(node):
            return [line for s in branch.members for line in self.entry_lines(branch.shape, s)]
        # A moved collection takes its text along, comments included.
        start = layout.places(node)[0].start
        splices = list(self._block_entries(branch, node, _MOVED))
        first, *rest = re.split(
            r"\r?\n", spliced(self.text, splices, start, layout.line_end(node.end))
        )
        margin = re.compile(f"^ {{0,{layout.column(start)}}}")
        return [first, *(margin.sub("", line) for line in rest)]


_MOVED = -1


def _written(branch: Branch) -> list[Slot]:
    """The slots that need text of their own: all but what a `<<` still supplies."""
    return [
        slot
        for slot in branch.slots
        if not slot.inherited or (slot.counts and not same(slot.inherited[0], slot.branch.value))
    ]


def _indented(lines: list[str], width: int) -> list[str]:
    return [" " * width + line if line else "" for line in lines]


def _trailing_breaks(text: str) -> int:
    return len(text) - len(text.rstrip("\n"))


def _fits_literal(value: Json) -> bool:
    if not isinstance(value, str) or not value.strip() or value.lstrip("\n")[0] in " \t":
        return False
    return not re.search("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]", value)
