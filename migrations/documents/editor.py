"""Apply JSON Patch to a file's text, and prove that the result says what jsonpatch says."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Literal, TypeAlias

import jsonpatch
import jsonpointer
from msgspec import Struct

from migrations.documents.syntaxes import SyntaxName, outline_of, with_operations
from migrations.documents.values import Json, Operation, copied, parts, same
from migrations.documents.yaml.layout import Layout, Splice, newline_of, spliced
from migrations.documents.yaml.merges import settle_merges
from migrations.documents.yaml.nodes import Document
from migrations.documents.yaml.parse import ParseError, parsed_once
from migrations.documents.yaml.tree import Branch
from migrations.documents.yaml.writer import Writer

Action: TypeAlias = Literal["edit", "create", "delete"]

_LAYOUT = "the edit would also change other values, because of the file's layout"


class EditError(Exception):
    """The text cannot be edited as asked. Nothing was changed."""


class StalePatchError(EditError):
    """The document is no longer what the operations were written for."""


class Edit(Struct, frozen=True):
    document: int | None
    """Among the text's non-empty documents. None to create one."""
    operations: Sequence[Operation] = ()
    action: Action = "edit"
    within: "tuple[str, int | None] | None" = None
    """The pointer of a string that holds YAML, and the document in that string."""


def edit(text: str, edits: Sequence[Edit], syntax: SyntaxName = "yaml") -> str:
    """The text with the edits made, in order. Deletions take effect last."""
    if "\r" in text.replace("\r\n", ""):
        raise EditError("some of its lines end in a bare carriage return")
    if outline := outline_of(syntax, text):
        return _edit_outline(text, outline.value, edits, syntax)
    documents = parsed_once(text)
    operations = _operations_by_document([each.value for each in documents], edits)
    own = [each for each in edits if not each.within]
    deleted = {each.document for each in own if each.action == "delete"}
    created = [each.operations[0]["value"] for each in own if each.action == "create"]
    if any(same(value, document.value) for value in created for document in documents):
        raise StalePatchError("the document to be created is there already")
    patched = [patch(doc.value, operations.get(n, ())) for n, doc in enumerate(documents)]
    expected = [value for n, value in enumerate(patched) if n not in deleted] + created

    for candidate in _candidates(text, documents, operations, deleted, created):
        try:
            if same([each.value for each in parsed_once(candidate)], expected):
                return candidate
        except ParseError:
            continue
    raise EditError(_LAYOUT)


def _edit_outline(text: str, value: Json, edits: Sequence[Edit], syntax: SyntaxName) -> str:
    if any(each.action != "edit" and not each.within for each in edits):
        raise EditError("the file is one document, so no other can be added or deleted")
    operations = _operations_by_document([value], edits)[0]
    expected = patch(value, operations)
    with suppress(ParseError):
        result = with_operations(syntax, text, operations)
        if (outline := outline_of(syntax, result)) and same(outline.value, expected):
            return result
    raise EditError(_LAYOUT)


def written(value: Json) -> str:
    """A new document, in block style."""
    return edit("", [Edit(None, [{"op": "add", "path": "", "value": value}], "create")])


def patch(value: Json, operations: Sequence[Operation]) -> Json:
    """jsonpatch, except that `add` and `move` refuse to overwrite a key.

    RFC 6902 cannot test that a key is absent. Patches use `replace` for a key that exists, so an
    `add` that meets one is stale, and would lose what somebody has since put there.
    """
    result = copied(value) if operations else value
    for operation in operations:
        where = operation.get("path", "")
        try:
            if not where and operation["op"] != "test":
                raise EditError("a whole document cannot be replaced")
            if operation["op"] in ("add", "move", "copy") and _is_taken(result, where):
                raise StalePatchError(f"{where} is set already")
            result = jsonpatch.apply_patch(result, [copied(operation)], in_place=True)
        # jsonpatch's own messages quote the document, which may hold secrets.
        except jsonpatch.JsonPatchTestFailed:
            raise StalePatchError(f"{where} is not what it was when the plan was made") from None
        except (jsonpatch.JsonPatchException, jsonpointer.JsonPointerException, TypeError):
            raise StalePatchError(f"{operation.get('from', where)} is no longer there") from None
    return result


def _is_taken(value: Json, where: str) -> bool:
    parent = jsonpointer.resolve_pointer(value, where.rpartition("/")[0])
    return isinstance(parent, dict) and parts(where)[-1] in parent


def _operations_by_document(
    documents: list[Json], edits: Sequence[Edit]
) -> dict[int, list[Operation]]:
    operations: dict[int, list[Operation]] = defaultdict(list)
    embedded: dict[tuple[int, str], list[Edit]] = defaultdict(list)
    for each in edits:
        if each.action == "create" and not each.within:
            continue
        if each.document is None or not 0 <= each.document < len(documents):
            raise StalePatchError(f"there is no document {each.document}")
        if each.within:
            inner = Edit(each.within[1], each.operations, each.action)
            embedded[each.document, each.within[0]].append(inner)
        else:
            operations[each.document] += each.operations
    for (index, where), inner_edits in embedded.items():
        held = jsonpointer.resolve_pointer(documents[index], where, None)
        if not isinstance(held, str):
            raise StalePatchError(f"{where} no longer holds YAML")
        try:
            value = edit(held, inner_edits)
        except ParseError as error:
            raise StalePatchError(f"the YAML in {where} does not parse: {error}") from None
        operations[index].insert(0, {"op": "replace", "path": where, "value": value})
    return operations


def _candidates(
    text: str,
    documents: list[Document],
    operations: dict[int, list[Operation]],
    deleted: set[int | None],
    created: list[Json],
) -> Iterator[str]:
    """Ways to write the result, the least intrusive first."""
    newline = newline_of(text)
    whole = Layout(text, newline, documents[-1].root if documents else None)
    for cautious in (False, True):
        splices: list[Splice] = []
        for index, document in enumerate(documents):
            if index in deleted:
                splices.append(Splice(document.start, whole.next_line(document.root.end)))
            elif index in operations or (cautious and created):
                root = Branch.of_node(document.root)
                for operation in operations.get(index, ()):
                    root.apply(operation)
                if "<<" in text:
                    settle_merges(root, {})
                layout = Layout(text, newline, document.root)
                splices += Writer(layout, cautious=cautious).document(root)
        result = spliced(text, splices)
        for value in created:
            result = _appended(result, value, Writer(whole, cautious=cautious))
        yield result
        yield result + newline


def _appended(text: str, value: Json, writer: Writer) -> str:
    root, newline = Branch.of_value(value), writer.layout.newline
    lines = [line for slot in root.slots for line in writer.entry_lines(root.shape, slot)]
    if text and not text.endswith("\n"):
        text += newline
    separator = ["---"] if text.strip() else []
    return text + "".join(line + newline for line in separator + (lines or [writer.flow(value)]))
