"""`undo`: take the last step back, in the files and in the progress."""

from collections.abc import Sequence
from pathlib import Path

from msgspec import Struct

from planner.apply.as_component import take_out_of_component
from planner.apply.choose_steps import to_take_back
from planner.apply.commit import save
from planner.apply.commit_message import record_message
from planner.apply.edited_files import Edits
from planner.apply.evidence import named
from planner.apply.plan_directory import PlanDirectory, opened
from planner.apply.reverse import lost_patches, take_out
from planner.apply.stated_versions import renewed_settings
from planner.apply.verify_progress import position_of
from planner.errors import UpgradePlanError
from planner.model.plan import Patch, Step


class Undone(Struct, frozen=True):
    directory: PlanDirectory
    steps: Sequence[Step]
    """The last one first. Only `apply --all` is taken back with more than one."""
    was_done: bool
    files: Sequence[str]
    approximate: Sequence[str]
    """The files that have their old values back, but maybe not their old comments or order."""
    by_hand: Sequence[str]
    """What is left to put back."""
    commit: str | None


def undo_last(
    path: Path, root: Path, *, commit: bool = False, cluster: str | None = None
) -> Undone:
    # A mark whose edits are gone is still the one to take back, and not the step before it.
    with opened(path, root) as before:
        before.require_cluster(cluster)
        progress = before.progress
        if not (progress.trial or before.has_marks_in_order) and (problem := before.problem):
            raise UpgradePlanError(problem)
        if not before.marked:
            raise UpgradePlanError(f"No step of {path} is applied, so there is nothing to undo.")
        trial = [step for step in before.marked if progress.trial and not before.is_done(step)]
        steps = trial[::-1] or [to_take_back(before, before.marked, cluster)]
        parts = before.parts(steps[0].clusters)
        for each in parts.values() or [before]:
            _require_no_later_change(each, steps[0])
        only = steps[-1].clusters[:1]
        position_of(before, only=only).files()  # or the wrong --root would pass for deleted files
        edits, deleted, approximate = Edits(root), list[str](), list[str]()
        lost: list[Patch] = []
        for step in steps:
            in_place = take_out_of_component(before, step, edits, deleted)
            lost += lost_patches(in_place, edits)
            approximate += take_out(in_place, edits)
        directory = before.without(steps)
        if parts and not trial:
            own = {name: each.without(each.marked[-1:]) for name, each in parts.items()}
            directory = directory.with_parts(own).with_progress(undone={})
        moved = [move.component for step in steps for move in step.moves]
        contents = edits.files() | dict.fromkeys(root / file for file in deleted)
        contents |= directory.progress_file() | renewed_settings(directory, moved)
        message = record_message(f"Undo step {steps[-1].number}: {steps[-1].title}")
        made = save(directory, contents, message if commit else None, expected=edits.originals())
        today = position_of(directory, only=only).today
    left = [
        f"{each.source} still says {named(each.id, each.version)}. Put it back to {move.from_}."
        for each in (today.readings if today else ())
        if (move := steps[-1].move_of(each.id)) and move.from_ and each.agrees_with(move.to)
        if each.kind == "pin" and not each.agrees_with(move.from_)
    ]
    left += dict.fromkeys(
        f"{each.object or 'What the step edited'} is no longer in {each.file}. If it has been "
        f"moved, undo this by hand: {each.summary}."
        for each in lost
    )
    files = [*edits.after, *deleted]
    return Undone(directory, steps, before.is_done(steps[0]), files, approximate, left, made)


def _require_no_later_change(directory: PlanDirectory, step: Step) -> None:
    for each in directory.progress.outside:
        # No earlier step is known to work on a Kubernetes that was upgraded outside the plan.
        if each.after == step.id and (
            step.move_of(each.component) or each.component == "kubernetes"
        ):
            raise UpgradePlanError(
                f"After step {step.number}, {named(each.component, each.before)} was changed to "
                f"{each.now} outside the plan, so the step cannot be undone alone.\nRoll that back "
                f"by hand, and then say what runs: `{directory.command('refresh')} --from "
                f"{each.component}=VERSION`."
            )
