"""Take an object through a build twice, side by side: as it is, and as the fix leaves it.

After each stage, the new object has to equal what the rule would make of the old one. A stage that
does not give that is rewritten.
"""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeAlias

from msgspec import Struct

from compat.apis import group_of
from compat.records import replace
from migrations.documents.difference import key_path, moved
from migrations.documents.editor import EditError, patch, written
from migrations.documents.values import Json, KeyPath, Operation, same
from migrations.kubernetes.pods import image_name
from migrations.rule import Problem
from migrations.subjects import Address, Field, Subject, field_of
from planner.repository.kustomize.builds import Builds
from planner.repository.kustomize.field_paths import resolve, respelled, respelled_jq
from planner.repository.kustomize.object_build import Passage
from planner.repository.kustomize.patches import PatchError, changes, json_patched, merged
from planner.repository.kustomize.selector import Resource, Selector, exactly, images_below
from planner.repository.kustomize.transformers import (
    IgnoreDifferences,
    Image,
    JsonPatch,
    KustomizePatch,
    Labels,
    MergePatch,
    NameReference,
    Opaque,
    Rename,
    Stage,
)
from planner.schedule.overlays.rewrite_patch import amended_fragment, amended_operations

Redo: TypeAlias = Callable[[Subject], Problem | None]
"""Runs the rule again, on another object or on this one as an overlay builds it."""

BY_HAND = "Change the base and its overlays together by hand, and compare the old and new builds."
_REFERRED_TO_IN_V1 = ("PriorityClass", "StorageClass")
"""Kustomize keeps up the references to these only once they are in v1."""
_OLD_WORKLOAD = re.compile(r"extensions/v1beta1|apps/v1beta\d")


class TangledError(Exception):
    """The overlays cannot be updated safely. The message says why, and what to do."""

    def __init__(self, cause: str, remedy: str = BY_HAND) -> None:
        super().__init__(f"{cause} {remedy}")


class EntryValue(Struct):
    """The value that a field of an overlay needs, for the sake of one object."""

    at: Field
    value: Json
    stage: Stage
    of: Subject


class OverlayEdits(Struct):
    """The edits that one fix needs in the overlays."""

    builds: Builds
    redo: Redo
    converts: bool
    """Whether the fix is about the object's whole layout, and not just some of its fields."""
    is_alone: bool
    """Whether the fix changes no other object."""
    needed: dict[tuple[Address, KeyPath], EntryValue] = {}
    """Including the values that stay, since another object may need a different one."""
    selectors: dict[Stage, Selector] = {}
    new_patches: dict[tuple[Stage, tuple[str, str]], Json] = {}
    remarks: dict[tuple[str, str], Problem] = {}

    @property
    def changed(self) -> list[EntryValue]:
        return [each for each in self.needed.values() if not same(each.at.value, each.value)]

    def problem_in(self, subject: Subject, value: Json) -> Problem | None:
        """The rule's problem in an object, as an overlay builds it."""
        return self.redo(Subject(subject.address, subject.kind, value))

    def need(self, at: Field, value: Json, stage: Stage, of: Subject) -> None:
        first = self.needed.setdefault(
            (at.subject.address, at.path), EntryValue(at, value, stage, of)
        )
        if isinstance(stage, MergePatch) and at is stage.body and stage.selector.at is not at:
            # With a target, nothing reads the patch's own apiVersion, so any new one suits all.
            versions = (each.get("apiVersion") for each in (first.value, value))
            if version := next((v for v in versions if v != at.value.get("apiVersion")), None):
                first.value, value = (v | {"apiVersion": version} for v in (first.value, value))
        if not same(first.value, value):
            whom = f"{first.of.label} and {of.label}" if first.of is not of else "several builds"
            raise TangledError(
                f"One Kustomize entry in {stage.file} applies to {whom}, which now need "
                "different patches.",
                "Give each its own entry, and refresh the plan.",
            )


class Comparison(Struct):
    """One object through its builds."""

    edits: OverlayEdits
    subject: Subject
    new: Json
    operations: Sequence[Operation]
    unrenamed: dict[Field, Resource] = {}
    """By kustomization, the object as that one's own patches meet it."""

    @property
    def is_conversion(self) -> bool:
        return bool(self.new["apiVersion"] != self.subject.value["apiVersion"])

    def through(self, passages: Sequence[Passage], new: Json) -> None:
        self.unrenamed.clear()
        for passage in passages:
            stage, built = passage.stage, Resource(new, passage.before.former)
            if not passage.is_aimed:
                if stage.selector.matches(built):
                    raise TangledError(
                        f"After the change, one more Kustomize entry in {stage.file} would match "
                        "this object.",
                        "Narrow the target of that entry, and refresh the plan.",
                    )
                continue
            if isinstance(stage, Opaque):
                self._opaque(stage)
                continue
            if isinstance(stage, Rename):
                self.unrenamed.setdefault(stage.selector.at, built)
            self._retarget(stage, built)
            if passage.after is None:
                if isinstance(stage, MergePatch) and stage.deletes:
                    self._need(stage, stage.body, self._relabelled(stage, new))
                    return
                raise TangledError(
                    f"The patch in {stage.file} fails on this object.", "Repair the patch first."
                )
            new = self._stage(stage, passage.before.value, passage.after.value, built)

    def _opaque(self, stage: Opaque) -> None:
        if stage.may_patch:
            raise TangledError(
                f"{stage.file} may patch this object with {stage.name}, which was not read."
            )
        self.edits.remarks[stage.file, stage.name] = Problem(
            stage.selector.at,
            "warning",
            f"This step changes objects that go through {stage.name}, whose effect is not known.",
            "Render the manifests before and after the step, and compare the results.",
            topic=stage.topic,
        )

    def _need(self, stage: Stage, at: Field, value: Json) -> None:
        self.edits.need(at, value, stage, self.subject)

    def _retarget(self, stage: Stage, built: Resource) -> None:
        selector, texts = stage.selector.retargeted(built.value["apiVersion"])
        if isinstance(stage, Image):
            return
        if not (stage.selector if isinstance(stage, Rename) else selector).matches(built):
            raise TangledError(f"An entry in {stage.file} would no longer match this object.")
        if (selector.group, selector.version) != (stage.selector.group, stage.selector.version):
            self.edits.selectors[stage] = selector
        is_own_target = isinstance(stage, KustomizePatch) and stage.selector.at is stage.body
        for at, text in [] if is_own_target or isinstance(stage, Labels | Rename) else texts:
            self._need(stage, at, text)

    def _stage(self, stage: Stage, old: Json, after: Json, built: Resource) -> Json:
        """The new object after the stage, with the stage rewritten where that is needed."""
        new = built.value
        if isinstance(stage, NameReference):
            self._reference(stage, old, new)
            return new
        if isinstance(stage, IgnoreDifferences):
            self._ignored(stage, old, new)
            return new
        if isinstance(stage, Image):
            return self._image(stage, old, new)
        if after["apiVersion"] != old["apiVersion"]:
            raise TangledError(
                f"The patch in {stage.file} changes this object's apiVersion.",
                "To check the result, run `kustomize build DIR | upgrade-plan check -`.",
            )
        actual = stage.apply(new)
        is_renamed = isinstance(stage, Rename) and (stage.prefix or stage.suffix)
        if is_renamed and self.is_conversion and self.subject.kind in _REFERRED_TO_IN_V1:
            raise TangledError(
                f"After the change, {stage.file} would also rename the references to this object. "
                "It does not do that today."
            )
        if isinstance(stage, Rename) and _values_set(old, after) != _values_set(new, actual):
            raise TangledError(
                f"After the change, {stage.file} would also set the namespace of a Service that "
                "this object refers to. It does not do that today."
            )
        is_untouched = actual is not None and (
            self._is_unaffected(old, new, after, actual)
            or not isinstance(stage, KustomizePatch | Labels)
        )
        wanted = actual if is_untouched else self._migrated(after, stage)[0]
        is_right = actual is not None and same(actual, wanted)
        if isinstance(stage, MergePatch):
            self._merge_patch(stage, old, new, wanted, is_right)
        elif isinstance(stage, JsonPatch):
            self._json_patch(stage, old, new, wanted, is_right)
        elif isinstance(stage, Labels) and not is_right:
            self._pin_selector(stage, built, actual, wanted)
        return wanted

    def _is_unaffected(self, old: Json, new: Json, after: Json, actual: Json) -> bool:
        """Whether the fix passes the stage unchanged, or the stage overwrites all of the fix."""
        if self.edits.converts and self.operations:
            return False
        # A fix may copy from what a patch adds to, as it does from the rules of a Role.
        if self.operations and self.edits.is_alone and self._outgrows(after, actual):
            return False
        return changes(after, actual) == changes(old, new) or (
            self.edits.is_alone and same(after, actual)
        )

    def _outgrows(self, after: Json, actual: Json) -> bool:
        """Whether the fix would now write something that the stage, as it is, does not give."""
        problem = self.edits.problem_in(self.subject, after)
        drafts = problem.fix.drafts if problem and problem.fix else ()
        return any(each.subject.value is after and not same(each.whole, actual) for each in drafts)

    def _migrated(self, value: Json, stage: Stage) -> tuple[Json, Sequence[Operation]]:
        problem = self.edits.problem_in(self.subject, value)
        for draft in problem.fix.drafts if problem and problem.fix else ():
            if draft.subject.value is value:
                return draft.whole, draft.own_operations
        if problem is None and not self.is_conversion:
            if self.edits.converts:
                return value, ()
            with suppress(EditError):
                return patch(value, self.operations), self.operations
            if self.edits.is_alone and isinstance(stage, JsonPatch):
                return value, ()
        cause = f" In that overlay's build: {problem.message}" if problem else ""
        raise TangledError(f"{stage.file} changes the same fields.{cause}")

    def _relabelled(self, stage: MergePatch, new: Json) -> Json:
        body = stage.body.value
        is_behind = body.get("apiVersion") == self.subject.api_version
        return body | {"apiVersion": new["apiVersion"]} if is_behind else body

    def _merge_patch(
        self, stage: MergePatch, old: Json, new: Json, wanted: Json, is_right: bool
    ) -> None:
        body = self._relabelled(stage, new)
        if not is_right:
            body = amended_fragment(body, new, wanted)
            self._require(same(merged(new, body), wanted), stage)
        self._need(stage, stage.body, body)
        was_unknown = self.is_conversion and _OLD_WORKLOAD.fullmatch(old["apiVersion"])
        if was_unknown and not same(
            stage.apply(old), merged(old, stage.body.value, has_schema=False)
        ):
            raise TangledError(
                f"Recent Kustomize has no schema for {old['apiVersion']}, so the patch in "
                f"{stage.file} replaces whole lists. In apps/v1 the patch would merge list items "
                "by name, as it did in old Kustomize releases."
            )

    def _json_patch(
        self, stage: JsonPatch, old: Json, new: Json, wanted: Json, is_right: bool
    ) -> None:
        body = stage.body.value
        if not is_right:
            try:
                body = amended_operations(body, old, new, lambda each: self._migrated(each, stage))
                self._require(bool(body) and same(json_patched(new, body), wanted), stage)
            except PatchError:
                self._require(False, stage)
        self._need(stage, stage.body, body)

    def _pin_selector(self, stage: Labels, built: Resource, actual: Json, wanted: Json) -> None:
        """The live selector came from this build's labels, and can never be changed."""
        selector = field_of(wanted)["spec"]["selector"].value
        mended = field_of(actual)
        mended["spec"]["selector"].set(selector)
        if not same(mended.value, wanted):
            raise TangledError(
                f"After the change, {stage.file} would add its labels to a pod selector that it "
                "does not change today, and the selector would match different pods."
            )
        self._require(bool(selector), stage)
        built = self.unrenamed.get(stage.selector.at, built)
        metadata = built.root["metadata"]
        names = {key: metadata[key].text for key in ("name", "namespace")}
        target = {"group": group_of(built.root["apiVersion"].text), "kind": self.subject.kind}
        target |= {key: exactly(name) for key, name in names.items() if name}
        operations = [{"op": "add", "path": "/spec/selector", "value": selector}]
        entry = {"target": target, "patch": written(operations)}
        earlier = self.edits.new_patches.setdefault((stage, built.ids[-1]), entry)
        self._require(earlier == entry, stage)

    def _image(self, stage: Image, old: Json, new: Json) -> Json:
        selector = stage.selector
        images = zip(images_below(field_of(old)), images_below(field_of(new)), strict=False)
        names = {_entry_name(selector, a.text, b.text) for a, b in images if selector.takes(a.text)}
        self._require(len(names) == 1 and "" not in names, stage)
        name = names.pop()
        # Argo CD writes the whole entry as one string.
        at = selector.at["name"] if selector.at["name"].text else selector.at
        self._need(stage, at, name + at.text.removeprefix(selector.image))
        if selector.at["newName"].text == selector.image:
            self._need(stage, selector.at["newName"], name)
        if name != selector.image:
            self.edits.selectors[stage] = selector = replace(selector, image=name)
        draft = selector.at.draft()
        if draft["newName"].text == stage.selector.image:
            draft["newName"].set(name)
        return Image(replace(selector, at=draft)).apply(new)

    def _reference(self, stage: NameReference, old: Json, new: Json) -> None:
        for path in stage.paths:
            found = resolve(path.text, stage.separator, field_of(old))
            items = (each for each in found if isinstance(each.parent.value, list))
            self._require(all(e.text == field_of(new).at(e.path).text for e in items), stage)
            self._require(not (stage.writes and _feeds_selector(path.text, old, new)), stage)
            stays = all(field_of(new).beside(each).exists for each in found)
            if stays and (found or not (stage.creates and self.is_conversion)):
                if found:
                    self._need(stage, path, path.value)
                continue
            operations = self._migrated(old, stage)[1]
            text = respelled(path.text, stage.separator, old, new, operations)
            moves_fields = any(each["op"] == "move" for each in operations)
            is_safe = found or path.text.startswith("metadata") or not moves_fields
            self._require(text is not None and bool(is_safe), stage)
            # A port's name and its number now have different fields, whatever stands in for it.
            is_port = stage.writes and str(text).endswith((".port.name", ".port.number"))
            if is_port and not (str(text).endswith("number") and self._writes_number(stage)):
                raise TangledError(
                    f"A replacement in {stage.file} sets this object's port, and may write a name "
                    "where the new API needs a number, or the reverse."
                )
            self._need(stage, path, text)

    def _writes_number(self, stage: NameReference) -> bool:
        if (source := stage.source) is None:
            return False
        passages = (each for _, _, each in self.edits.builds.passages_through(source))
        roots = (each.before.root for each in passages if each.is_aimed)
        found = (e for root in roots for p in source.paths for e in resolve(p.text, ".", root))
        values = [each.text for each in found]
        return bool(values) and all(each.isdecimal() for each in values)

    def _ignored(self, stage: IgnoreDifferences, old: Json, new: Json) -> None:
        """What is ignored is often not in the files at all, so the paths follow the moves."""
        before, after = field_of(old), field_of(new)
        operations = self._migrated(old, stage)[1] if self.edits.converts else self.operations
        for entry in stage.pointers:
            target = moved(entry.text, operations)
            was_there = before.at(key_path(old, entry.text)).exists
            self._require(not was_there or after.at(key_path(new, target)).exists, stage)
            self._need(stage, entry, target)
        for entry in stage.expressions:
            text = respelled_jq(entry.text, operations)
            self._require(text is not None, stage)
            self._need(stage, entry, text)

    def _require(self, holds: bool, stage: Stage) -> None:
        if not holds:
            raise TangledError(f"The Kustomize entry in {stage.file} cannot be updated safely.")


def _values_set(before: Json, after: Json) -> int:
    """How many values a stage has set in the object's spec."""
    return len(changes(*({"spec": each.get("spec")} for each in (before, after)))[1])


def _entry_name(selector: Selector, old: str, new: str) -> str:
    """What an `images` entry that takes `old` has to name to take `new`. Empty if unknown."""
    if selector.takes(new):
        return selector.image
    if image_name(selector.image) == image_name(old):
        return image_name(new) + selector.image.removeprefix(image_name(old))
    return ""


def _feeds_selector(path: str, old: Json, new: Json) -> bool:
    """Whether the live selector was defaulted from labels that a replacement wrote."""
    had, has = (field_of(each)["spec"]["selector"].value for each in (old, new))
    return bool(has and not had) and path.startswith("spec.template.metadata.labels")
