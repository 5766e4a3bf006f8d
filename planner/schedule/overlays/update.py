"""Extend a fix with the edits that the object's overlays need."""

import json

from compat.records import replace
from migrations.documents.values import Json
from migrations.rule import Fix, Problem
from migrations.subjects import Field, Subject, field_of
from planner.repository.kustomize.builds import Builds
from planner.repository.kustomize.object_build import Build
from planner.repository.kustomize.patches import changes, is_built_in, merged
from planner.repository.kustomize.possible_overlays import PossibleOverlay
from planner.repository.kustomize.selector import Selector
from planner.repository.kustomize.transformers import KustomizePatch, Opaque, Stage
from planner.schedule.overlays.compare_builds import Comparison, OverlayEdits, Redo, TangledError
from planner.schedule.overlays.rewrite_patch import rewrite


def followed(fix: Fix, builds: Builds, redo: Redo, *, converts: bool) -> Fix:
    """The fix, with the edits to overlays and to the objects that share their patches."""
    if fix.creates and fix.beside and builds.is_fragment(fix.beside):
        raise TangledError(
            "The fix needs new objects, and a Kustomize patch cannot add any.", "Add them by hand."
        )
    for value in fix.creates if fix.beside else ():
        _require_same_in_builds(value, fix, builds)
    if not any(map(builds.works_on, fix.subjects)):
        return fix
    return _OverlayUpdate(
        fix, builds, OverlayEdits(builds, redo, converts, len(fix.subjects) == 1)
    ).result()


def _require_same_in_builds(value: Json, fix: Fix, builds: Builds) -> None:
    """A new object goes through every build of its file, as the others there do."""
    assert fix.beside
    new = Subject(fix.beside.address, value["kind"], value)
    # Kustomize keeps up the references between built-in kinds only.
    customs = [each for each in fix.creates if each is not value and not is_built_in(each)]
    is_named = any(json.dumps(new.name) in json.dumps(each.get("spec")) for each in customs)
    for build in [*builds.builds_of(new), *(build for _, build in builds.possible_builds(new))]:
        for stage, after in ((each.stage, each.after) for each in build.aimed):
            may_patch = isinstance(stage, Opaque) and stage.may_patch
            if may_patch or isinstance(stage, KustomizePatch):
                raise TangledError(
                    f"The fix needs a new {new.kind}, which {stage.file} would patch.",
                    f"Add the {new.kind} by hand.",
                )
            if is_named and after and after.ids[-1][1] != new.name:
                raise TangledError(
                    f"The fix needs a new {new.kind}, which {stage.file} would rename while other "
                    "new objects still refer to the old name.",
                    "Add the objects by hand, with the names that they have after the build.",
                )


class _OverlayUpdate:
    def __init__(self, fix: Fix, builds: Builds, edits: OverlayEdits) -> None:
        self.fix, self.builds, self.edits = fix, builds, edits
        self.drafts = {draft.subject.address: draft for draft in fix.drafts}
        self.compared: set[Subject] = set()
        self.settles: list[Problem] = []

    def result(self) -> Fix:
        for draft in self.fix.drafts:
            self.compared.add(draft.subject)
            if self.builds.is_fragment(draft.subject):
                self._fragment(draft)
            else:
                self._object(draft.subject, draft)
        checked: set[Stage] = set()
        while changed := [w.stage for w in self.edits.changed if w.stage not in checked]:
            checked.add(changed[0])
            self._fix_other_targets(changed[0])
        for each in self.edits.changed:
            rewrite(self._draft_of(each.at), each.value)
        for (stage, _), entry in self.edits.new_patches.items():
            self._require_one_match(stage, entry["target"])
            self._draft_of(stage.selector.at)["patches"].append(entry)
        return replace(
            self.fix,
            drafts=list(self.drafts.values()),
            remarks=[*filter(self._holds, self.fix.remarks), *self.edits.remarks.values()],
            settles=self.settles,
        )

    def _holds(self, remark: Problem) -> bool:
        """A remark on a base is dropped if no build has its cause."""
        subject = remark.at.subject
        results = [build.result for build in self.builds.builds_of(subject) if build.result]
        for result in results:
            problem = self.edits.problem_in(subject, result.value)
            if not (problem and problem.fix):
                return True
            if any(each.at.path == remark.at.path for each in problem.fix.remarks):
                return True
        return not results

    def _require_one_match(self, stage: Stage, target: Json) -> None:
        """A target also matches by earlier names, and so may match a renamed copy of the base."""
        selector = replace(Selector.of(field_of(target)), group="")  # they are yet to move
        passing = (passage.before for _, _, passage in self.builds.passages_through(stage))
        if len({each.ids for each in passing if selector.matches(each)}) > 1:
            raise TangledError(
                f"{stage.file} needs a patch to keep this object's selector, but any target for "
                "the patch would also match another object with the same name."
            )

    def _draft_of(self, field: Field) -> Field:
        return self.drafts.setdefault(field.subject.address, field.draft()).beside(field)

    def _fix_other_targets(self, stage: Stage) -> None:
        """Whatever else a changed entry is aimed at has to change in the same commit."""
        for subject, _, passage in self.builds.passages_through(stage):
            if not passage.is_aimed:
                if self.edits.selectors.get(stage, stage.selector).matches(passage.before):
                    raise TangledError(
                        f"After the change, this object's Kustomize entry in {stage.file} would "
                        f"also match {subject.label}.",
                        "Narrow the target of that entry, and refresh the plan.",
                    )
            elif subject not in self.compared:
                self.compared.add(subject)
                problem = self.edits.redo(subject)
                draft = subject.root
                if problem and problem.fix and len(problem.fix.subjects) == 1:
                    draft = self.drafts[subject.address] = problem.fix.drafts[0]
                    self.settles.append(problem)
                    for remark in problem.fix.remarks:
                        self.edits.remarks[repr(subject.address), remark.topic] = remark
                self._object(subject, draft)

    def _object(self, subject: Subject, draft: Field) -> None:
        comparison = Comparison(self.edits, subject, draft.whole, draft.own_operations)
        for build in self.builds.builds_of(subject):
            comparison.through(build.passages, comparison.new)
        for overlay, build in self.builds.possible_builds(subject):
            self._require_unaffected(overlay, build, comparison)

    def _require_unaffected(
        self, overlay: PossibleOverlay, build: Build, comparison: Comparison
    ) -> None:
        """Since it may not build on this object after all, its entries have to stay as they are."""
        trial = OverlayEdits(self.builds, self.edits.redo, self.edits.converts, self.edits.is_alone)
        certain = {each for own in self.builds.builds_of(comparison.subject) for each in own.chain}
        stages = {stage for each in build.chain if each not in certain for stage in each.stages}
        try:
            replace(comparison, edits=trial, unrenamed={}).through(build.passages, comparison.new)
            needed = {each.stage for each in trial.changed} | {at for at, _ in trial.new_patches}
        except TangledError:
            needed = stages
        if needed & stages:
            raise TangledError(
                f"{overlay.kustomization.title} may patch this object too. That is not certain, "
                f"because {overlay.why_uncertain}."
            )
        self.edits.remarks |= trial.remarks

    def _fragment(self, draft: Field) -> None:
        """An edit to a patch has to do in each build just what it does in the patch."""
        fragment = draft.subject
        stages = self.builds.stages_of(fragment)
        passages = [e for s in stages for e in self.builds.passages_through(s) if e[2].is_aimed]
        if not passages:
            raise TangledError(
                "This is a Kustomize patch, and the object that it patches is not in these files.",
                "Change the patch and that object together by hand.",
            )
        for base, build, passage in passages:
            old, after = passage.before.value, passage.after
            new = merged(old, draft.whole)
            if not after or changes(after.value, new) != changes(fragment.value, draft.whole):
                raise TangledError(f"This patch and {base.address.file} set the same fields.")
            rest = build.passages[build.passages.index(passage) + 1 :]
            Comparison(self.edits, base, base.value, ()).through(rest, new)
