"""One file's text, the subjects in it, and the lines on which they stand."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from copy import copy
from functools import cached_property

from jsonpointer import resolve_pointer

from compat.grouping import grouped
from migrations.derived.traced import Derived
from migrations.documents.editor import Edit, edit
from migrations.documents.syntaxes import outline_of, syntax_of
from migrations.documents.values import Json, KeyPath, parts, pointer
from migrations.documents.yaml.nodes import Document, Node
from migrations.documents.yaml.parse import ParseError, line_at, parse, parsed_once
from migrations.documents.yaml.skim import from_json, line_of, skim
from migrations.packaged.recognise import is_node_config
from migrations.rke1.recognise import config_path
from migrations.spots import Spot
from migrations.subjects import (
    CLUSTER_CONFIG,
    NODE_CONFIG,
    PLAIN_DOCUMENT,
    RANCHER_SETTINGS,
    Address,
    Field,
    Subject,
)
from planner.repository.deployers import kind_of
from planner.repository.embedded_yaml import HOLDERS, yaml_strings
from planner.repository.objects import objects_in

UNSTABLE_API = re.compile(r"/v[12](?:alpha|beta)\d(?![\w.-])")
"""Only such versions have ever been removed."""
_FIRST_DERIVED = 1_000_000
"""The number of a file's first derived subject, which is past that of any document."""


class Source:
    """Raises ParseError."""

    lock: str | None = None
    """Why it must not be edited."""
    is_partial = False
    """Whether parts are missing, so that nothing follows from what it lacks."""
    derived: Mapping[Address, Derived] = {}
    """What Terraform or Ansible makes of this file and others. It is among the `subjects`."""
    _origins: Mapping[str, "Source"] = {}

    def __init__(
        self, file: str, text: str, config_at: KeyPath | None = None, skimmed: bytes | None = None
    ) -> None:
        """`config_at` is for text that is known to be a config, however little of it is left.

        `skimmed` is from `skim_as_json`, if that has been done already.
        """
        self.file, self.text = file, text
        self.syntax = syntax_of(file, text)
        self._outline = outline_of(self.syntax, text)
        """Of HCL or INI, whose one document is no subject until a Deriver makes some of it."""
        self._skimmed = [] if self._outline else from_json(skimmed) if skimmed else skim(text)
        self.values: list[Json] = [document.value for document in self._skimmed]
        sops = [each["sops"] for each in self.values if type(each) is dict and "sops" in each]
        self.is_encrypted = dict in map(type, sops)
        """SOPS has one checksum for the whole file."""
        self.repeated_keys = [
            (index, path, line)
            for index, document in enumerate(self._skimmed)
            for path, line in document.repeated
        ]
        """Each with its document and its line."""
        self.unparsed: list[tuple[Field, int, ParseError]] = []
        """Strings that should hold YAML and do not, with the line of each fault."""
        self._held: dict[tuple[int, str], tuple[str, list[Document]]] = {}
        self._seen_by_rules: set[tuple[int, str]] = set()
        if self._outline:
            config_at = None
        elif config_at is None and self.values:
            config_at = config_path(self.values[0])
        self.config_at, self.config = config_at, None
        if config_at is not None:
            value = self.documents[0].root.merging_repeats()
            inner = value[config_at[0]] if config_at else value
            self.config = Subject(Address(file, 0, item=config_at), CLUSTER_CONFIG, inner)
        self.subjects = self._subjects()
        self.kinds = {subject.kind for subject in self.subjects}
        if self._outline:
            self.values = [self._outline.value]

    def edited(self, edits: Sequence[Edit]) -> str:
        """Raises EditError."""
        return edit(self.text, edits, self.syntax)

    def declaring(self, derived: Sequence[Derived], origins: Mapping[str, "Source"]) -> "Source":
        """A copy with these as its derived subjects. `origins` has the files they are made from."""
        new = copy(self)
        for cached in ("_by_address", "_by_document"):
            vars(new).pop(cached, None)
        numbered = enumerate(derived, _FIRST_DERIVED)
        new.derived = {Address(self.file, n, item=each.item): each for n, each in numbered}
        made = [Subject(at, each.kind, each.root.plain) for at, each in new.derived.items()]
        new.subjects = [*(e for e in self.subjects if e.address not in self.derived), *made]
        new.kinds, new._origins = {each.kind for each in new.subjects}, origins
        new.config = next((each for each in new.subjects if each.kind == CLUSTER_CONFIG), None)
        return new

    @property
    def derived_config(self) -> Derived | None:
        return self.derived.get(self.config.address) if self.config else None

    def origin(self, address: Address, path: KeyPath) -> Spot | None:
        """For a derived subject, the place that decides as much of `path` as it has."""
        derived = self.derived.get(address)
        return [*derived.root.along(path)][-1].at if derived else None

    def place(self, address: Address, path: KeyPath = ()) -> tuple[str, int]:
        """The file and the line. What is derived may be written in another file."""
        if at := self.origin(address, path):
            return at.address.file, self._origins[at.address.file].line(at.address, at.path)
        return self.file, self.line(address, path)

    @property
    def has_loose_api(self) -> bool:
        """Whether an alpha or beta API may stand anywhere but at the top of an object."""
        own = [e.api_version for e in self.subjects if e.is_object and not e.address.within]
        own = [each for each in own if "$" not in each and "{" not in each]
        return len(UNSTABLE_API.findall(self.text)) > len(UNSTABLE_API.findall(" ".join(own)))

    @cached_property
    def documents(self) -> list[Document]:
        """Of YAML, with their spans, which take most of the time and the memory."""
        return [] if self._outline else parsed_once(self.text)

    def _subjects(self) -> list[Subject]:
        own = [self.config] if self.config else []
        if self.config_at:
            own.append(Subject(Address(self.file, 0), RANCHER_SETTINGS, self.values[0]))
        for index, document in enumerate([] if self.config else self._skimmed):
            span = (self.text, document.start, document.end) if document.is_literal else None
            own += objects_in(document.value, Address(self.file, index), span)
        for index, value in enumerate([] if own else self.values):
            if type(value) is dict and (kind := _kind_of(self.file, value, index)):
                own.append(Subject(Address(self.file, index), kind, value))
        for holder in [each for each in own if each.kind in HOLDERS]:
            own += self._held_in(holder)
        return own

    def _held_in(self, subject: Subject) -> Iterator[Subject]:
        """If any of a string does not parse, none of it counts."""
        for field in yaml_strings(subject):
            document, where = (
                subject.address.document,
                pointer((*subject.address.item, *field.path)),
            )
            try:
                documents = parse(field.text)
            except ParseError as error:
                self.unparsed.append((field, self._line_in(document, where, error.line), error))
                continue
            self._held[document, where] = field.text, documents
            self._seen_by_rules.add((document, where))
            for index, inner in enumerate(documents):
                yield from objects_in(inner.value, Address(self.file, document, (where, index)))

    @property
    def roots(self) -> list[Field]:
        """Its documents, whatever they hold. A `List` gives its items."""
        return self._roots([Address(self.file, n) for n in range(len(self.values))], self.values)

    def held(self, field: Field) -> list[Field] | None:
        """The documents in a string, if it is one of those that rules see."""
        at = field.subject.address
        is_held = (at.document, pointer((*at.item, *field.path))) in self._seen_by_rules
        return self.parsed(field) if is_held else None

    def parsed(self, field: Field) -> list[Field] | None:
        """The documents in any string. None if it does not parse, or lies in a string itself."""
        at = field.subject.address
        where = pointer((*at.item, *field.path))
        if at.within or (found := self._in_string(at.document, where)) is None:
            return None
        addresses = [Address(self.file, at.document, (where, n)) for n in range(len(found[1]))]
        return self._roots(addresses, [document.value for document in found[1]])

    def _in_string(self, document: int, where: str) -> tuple[str, list[Document]] | None:
        if (document, where) not in self._held:
            text = resolve_pointer(self.values[document], where, None)
            try:
                self._held[document, where] = text, parse(text if type(text) is str else "")
            except ParseError:
                return None
        return self._held[document, where]

    def subject_at(self, address: Address) -> Subject | None:
        """Also a document that is no object, such as a file of values or a JSON patch."""
        if address.document >= len(self.values):
            return self._by_address.get(address)
        if known := self._by_address.get(address):
            return known
        values, index = self.values, address.document
        if address.within:
            found = self._in_string(address.document, address.within[0])
            values, index = [each.value for each in found[1]] if found else [], address.within[1]
        if address.item or index >= len(values):
            return None
        return self._by_address.setdefault(address, Subject(address, PLAIN_DOCUMENT, values[index]))

    @cached_property
    def _by_address(self) -> dict[Address, Subject]:
        return {subject.address: subject for subject in self.subjects}

    def _roots(self, addresses: list[Address], values: list[Json]) -> list[Field]:
        return [
            subject.root
            for at, value in zip(addresses, values, strict=True)
            for subject in self._by_document.get(at)
            or [self._by_address.setdefault(at, Subject(at, PLAIN_DOCUMENT, value))]
        ]

    @cached_property
    def _by_document(self) -> dict[Address, list[Subject]]:
        return grouped((subject.address.outer, subject) for subject in self.subjects)

    def node(self, path: KeyPath, document: int = 0) -> Node:
        """The value at `path`, which must exist and not lie behind an alias."""
        return _node_at(self.documents[document].root, path)

    def line(self, address: Address, path: KeyPath = ()) -> int:
        """The line of `path` in a subject, or of as much of that path as is written."""
        if derived := self.derived.get(address):
            own = [e.at for e in derived.root.along(path) if e.at.address.file == self.file]
            return self.line(own[-1].address, own[-1].path) if own else 1
        if address.within is None and self._outline:
            return self._outline.line(address.item + path)
        if address.within is None:
            return line_of(self.text, self._skimmed[address.document], address.item + path)
        where, index = address.within
        text, documents = self._in_string(address.document, where) or ("", [])
        found = documents[index].root.find((*address.item, *path))
        return self._line_in(address.document, where, line_at(text, found.start))

    def _line_in(self, document: int, where: str, inner_line: int) -> int:
        if self._outline:
            return self._outline.line_in(parts(where), inner_line)
        found = self._skimmed[document]
        text = self.text[found.start : found.end]
        holder = _node_at(parsed_once(text)[0].root, parts(where))
        return (
            found.line
            - 1
            + line_at(text, holder.start)
            + (inner_line if holder.style == "|" else 0)
        )


def _kind_of(file: str, value: Json, index: int) -> str | None:
    """RKE2 and K3s read only the first document of a file."""
    return kind_of(file, value) or (
        NODE_CONFIG if not index and is_node_config(file, value) else None
    )


def subjects_of(sources: Iterable[Source], *kinds: str) -> list[tuple[Source, Subject]]:
    holders = [source for source in sources if not source.kinds.isdisjoint(kinds)]
    return [(source, each) for source in holders for each in source.subjects if each.kind in kinds]


def _node_at(node: Node, path: KeyPath) -> Node:
    for part in path:
        node = next((e.node for e in reversed(node.entries) if e.name == str(part)), node)
    return node
