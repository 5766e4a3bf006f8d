"""Tell whether a step's patches are in the files, and take them out again."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

import jsonpointer

from compat.records import replace
from migrations.documents.editor import Edit, EditError, patch
from migrations.documents.encoding import decoded, encoded_like
from migrations.documents.values import Json, Operation, same
from migrations.documents.yaml.parse import ParseError, load
from migrations.wording import listed
from planner.apply.edited_files import Edits, ObjectAddresses, edits_by_object, patched
from planner.errors import UpgradePlanError
from planner.files.git import earlier_versions, merged
from planner.files.read import text_or_nothing
from planner.model.plan import Patch, Step, by_file
from planner.repository.source_file import Source


class _Change:
    """All that some patches do to one document, as the file now has it."""

    def __init__(self, patches: Sequence[Patch], source: Source, places: ObjectAddresses) -> None:
        self.patches = patches
        self.operations = [operation for each in patches for operation in each.operations]
        self.where: Edit | None = None
        self.value: Json = None
        with suppress(EditError, ParseError, LookupError, jsonpointer.JsonPointerException):
            where = places.of(patches[0])
            self.value, self.where = _value_at(source, where), where

    @property
    def state(self) -> Literal["made", "missing", "changed", "gone"]:
        if self.where is None:
            return "gone"
        if _fits(self.value, self.operations):
            return "missing"
        return "made" if _fits(self.value, list(_inverse(self.operations))) else "changed"


def missing_patches(patches: Sequence[Patch], root: Path) -> list[Patch]:
    """Those that are not in the files. A patch that still applies has not been applied."""
    found: list[Patch] = []
    for file, own in by_file(patches).items():
        with suppress(ParseError):  # the scan names that
            source = Source(file, text_or_nothing(root / file))
            changes = _changes(own, source)
            missing = [p for each in changes if each.state == "missing" for p in each.patches]
            # A new object may have been moved to another file, so its absence alone says nothing.
            found += [p for p in own if p.action == "delete" and p.object and _created(p, source)]
            found += missing + [
                p for p in own if missing and p.action == "create" and not _created(p, source)
            ]
    return found


def with_values_of_today(step: Step, root: Path) -> Step:
    """For a step that was carried out with other versions than its patches wrote."""
    amended = {}
    for file, own in by_file(step.patches).items():
        for change in _changes(own, Source(file, text_or_nothing(root / file))):
            for each in change.patches if change.state == "changed" else ():
                operations = tuple(_with_value_in(change.value, op) for op in each.operations)
                amended[each.id] = replace(each, operations=operations)
    return replace(step, patches=tuple(amended.get(each.id, each) for each in step.patches))


def _with_value_in(document: Json, operation: Operation) -> Operation:
    if operation["op"] not in ("replace", "add") or not isinstance(operation["value"], str):
        return operation
    now = jsonpointer.resolve_pointer(document, operation["path"], None)
    return operation | {"value": now} if isinstance(now, str) and "://" not in now else operation


def lost_patches(step: Step, edits: Edits) -> Iterator[Patch]:
    """Those whose file or object is gone."""
    for file, patches in by_file(step.patches).items():
        with suppress(ParseError):  # taking the step out will say so
            source = Source(file, decoded(edits.data_of(file) or b""))
            yield from (p for e in _changes(patches, source) if not e.where for p in e.patches)


def take_out(step: Step, edits: Edits) -> list[str]:
    """Returns the files that got their old values back, but not their comments and order."""
    approximate = []
    for file, patches in by_file(step.patches).items():
        data = edits.data_of(file)
        if any(each.action == "delete" for each in patches):
            _put_back(step, file, patches, edits)
            continue
        if data is None:
            continue
        try:
            text = decoded(data)
            made, result = _taken_out(patches, Source(file, text))
        except (EditError, ParseError) as error:
            raise UpgradePlanError(
                f"{file} has been edited since step {step.number}, so the step cannot be undone: "
                f"{error}.\nRevert that part by hand, and run this again. Nothing was changed."
            ) from None
        verbs = {operation["op"] for each in made for operation in each.operations}
        exact = result if verbs <= {"test", "replace"} else _from_git(edits.root, file, made, text)
        approximate += [file] if exact is None and verbs & {"remove", "move"} else []
        if made:
            text = result if exact is None else exact
            edits.after[file] = encoded_like(data, text) if text else b""
    return approximate


def _put_back(step: Step, file: str, patches: Sequence[Patch], edits: Edits) -> None:
    """A plan does not repeat the documents that it deletes, so only git has them."""
    data = edits.data_of(file) or b""
    try:
        text = decoded(data)
        with suppress(EditError):
            if text and patched(file, text, patches) != text:
                return  # they are back already
    except ParseError as error:
        raise UpgradePlanError(f"{file} cannot be read: {error}.") from None
    if (old := _from_git(edits.root, file, patches, text)) is None:
        names = listed(each.object or "a document" for each in patches if each.action == "delete")
        raise UpgradePlanError(
            f"Step {step.number} deleted {names} from {file}, and git has no copy to restore.\n"
            "Put it back by hand, and run this again. Nothing was changed."
        )
    edits.after[file] = encoded_like(data, old)


def _taken_out(patches: Sequence[Patch], source: Source) -> tuple[list[Patch], str]:
    """The patches that were in the file, and its text without them."""
    undone, made = [], set[str]()
    for each in _changes(patches, source):
        state = each.state
        if each.where and state in ("made", "changed"):  # the editor says what has changed
            undone.append(replace(each.where, operations=list(_inverse(each.operations))))
            made |= {own.id for own in each.patches}
    source = Source(source.file, source.edited(undone)) if undone else source
    created = {p.id: _created(p, source) for p in patches if p.action == "create"}
    for new in patches:
        where = created.get(new.id)
        if where and not same(_value_at(source, where), new.operations[0]["value"]):
            raise EditError(f"{new.object} is no longer as the step wrote it")
    deletions = [replace(where, action="delete") for where in created.values() if where]
    made |= {id for id, where in created.items() if where}
    text = source.edited(deletions) if deletions else source.text
    return [each for each in patches if each.id in made], text


def _from_git(root: Path, file: str, patches: Sequence[Patch], text: str) -> str | None:
    """The text before the patches, with its comments and its order, and with all later edits."""
    for data in earlier_versions(root / file):
        with suppress(EditError, ParseError):
            old = decoded(data)
            then = patched(file, old, patches)
            result = old if then == text else merged(text, then, old)
            return result if result and patched(file, result, patches) == text else None
    return None


def _changes(patches: Sequence[Patch], source: Source) -> list[_Change]:
    places = ObjectAddresses(source)
    return [_Change(group, source, places) for group in edits_by_object(patches)]


def _created(creation: Patch, source: Source) -> Edit | None:
    for subject in source.subjects:
        if (subject.label, subject.namespace) == (creation.object, creation.namespace):
            return Edit(subject.address.document, within=subject.address.within)
    return None


def _value_at(source: Source, where: Edit) -> Json:
    value = source.values[where.document or 0]
    if where.within:
        held = jsonpointer.resolve_pointer(value, where.within[0])
        return load(held if isinstance(held, str) else "")[where.within[1] or 0]
    return value


def _fits(value: Json, operations: Sequence[Operation]) -> bool:
    try:
        patch(value, operations)
    except EditError:
        return False
    return True


def _inverse(operations: Sequence[Operation]) -> Iterator[Operation]:
    """What is replaced or removed is tested just before, so the patch has the old value."""
    end = len(operations)
    while end:
        operation, end = operations[end - 1], end - 1
        verb, path = operation["op"], operation["path"]
        if verb == "remove" and end > 1 and operations[end - 2]["path"].endswith("/-"):
            end -= 2  # these three only count the items of a list
            yield from operations[end : end + 3]
        elif verb == "move":
            yield {"op": "move", "from": path, "path": operation["from"]}
        elif verb == "test":
            yield operation
        else:
            if verb != "remove":
                yield {"op": "test", "path": path, "value": operation["value"]}
            if verb == "add":
                yield {"op": "remove", "path": path}
            else:
                back = "add" if verb == "remove" else "replace"
                yield {"op": back, "path": path, "value": operations[end - 1].get("value")}
