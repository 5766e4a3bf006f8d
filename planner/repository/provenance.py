"""Where each part of a built object was written: in the object itself, or in which patch."""

from collections.abc import Iterator

from msgspec import Struct

from migrations.chart_values import with_value
from migrations.documents.difference import key_path
from migrations.documents.values import Json, KeyPath, same
from migrations.subjects import FIXED_VALUE, Field, Subject
from planner.repository.kustomize.field_paths import resolve
from planner.repository.kustomize.object_build import Build, Passage
from planner.repository.kustomize.patches import json_patched
from planner.repository.kustomize.transformers import (
    Generator,
    JsonPatch,
    Labels,
    MergePatch,
    NameReference,
    Opaque,
    Rename,
    Stage,
    generated_items,
)


class Piece(Struct, frozen=True):
    """One part of a value. Later pieces are merged over earlier ones."""

    at: Field
    under: KeyPath = ()
    is_literal: bool = True
    """False where `at` produces the value indirectly, so that editing it is not safe."""
    is_known: bool = True
    """False where not even the value is known."""


def pieces_of(built: Field, original: Subject, build: Build) -> list[Piece]:
    path = built.path
    pieces, last = [Piece(original.root.at(path))], None
    unknown: list[Piece] = []
    for passage in build.aimed:
        stage = passage.stage
        if isinstance(stage, Rename | Labels):  # which write metadata, and no values
            continue
        if passage.after is None:  # the build fails here
            unknown.append(Piece(stage.selector.at, is_literal=False, is_known=False))
        elif isinstance(stage, MergePatch) and (part := stage.body.at(path)).exists:
            merges = isinstance(part.value, dict) and int not in map(type, path)
            piece = Piece(part, is_literal=part.subject.kind != FIXED_VALUE)
            pieces = [*pieces, piece] if merges else [piece]
        elif isinstance(stage, Generator):
            if item := generated_items(stage.selector.at).get(str(path[-1])):
                # Components run after the generators of their includer, and not before as here.
                after_component = pieces[-1].at.subject.kind == "Component"
                is_sure = not after_component or item.subject.kind == "Component"
                pieces = [Piece(item, is_literal=is_sure, is_known=is_sure)]
        elif isinstance(stage, JsonPatch):
            pieces = _through_operations(pieces, path, stage, passage.before.value)
        else:
            unknown += _unknown_pieces(stage, passage, path)
        before, after = passage.before, passage.after
        if after and not same(before.root.at(path).value, after.root.at(path).value):
            last = stage
    if last and not same(_merged(pieces), _without_nulls(built.value)):
        pieces = [Piece(last.selector.at, is_literal=False)]
    return pieces + unknown


def _through_operations(
    pieces: list[Piece], path: KeyPath, stage: JsonPatch, value: Json
) -> list[Piece]:
    for operation in stage.body.items():
        at = key_path(value, operation["path"].text)
        shared = min(len(at), len(path))
        writes = operation["op"].text in ("add", "replace")
        if at[:shared] == path[:shared]:
            if writes and at[shared:]:
                pieces = [*pieces, Piece(operation["value"], at[shared:])]
            elif writes:
                pieces = [Piece(operation["value"].at(path[shared:]))]
            elif operation["op"].text == "test":  # which fails the build once the value moves
                pieces = [*pieces, Piece(operation, at[shared:], is_literal=False)]
        value = json_patched(value, [operation.value])
    return pieces


def _unknown_pieces(stage: Stage, passage: Passage, path: KeyPath) -> Iterator[Piece]:
    if isinstance(stage, Opaque) and stage.may_patch:
        yield Piece(stage.selector.at, is_literal=False, is_known=False)
    for written in stage.paths if isinstance(stage, NameReference) and stage.writes else ():
        places = [each.path for each in resolve(written.text, ".", passage.before.root)]
        for at in places or [tuple(written.text.split("."))]:
            shared = min(len(at), len(path))
            if at[:shared] == path[:shared]:
                yield Piece(written, at[shared:], is_literal=False, is_known=False)


def _merged(pieces: list[Piece]) -> Json:
    result = None
    for piece in pieces:
        if piece.is_literal:
            result = with_value(result, piece.under, piece.at.value)
    return _without_nulls(result)


def _without_nulls(value: Json) -> Json:
    if not isinstance(value, dict):
        return value
    return {str(key): _without_nulls(item) for key, item in value.items() if item is not None}
