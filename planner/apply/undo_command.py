"""The `undo` among a step's commands, which has to name the plan directory."""

from compat.records import replace
from planner.model.plan import Command, Step
from planner.model.shell import ROLL_OUT_AGAIN, UNDO, UNDO_AND_PUSH, cluster_option, is_undo


def with_undo_for_revert(step: Step) -> Step:
    """Some stored plans advise `git revert`, which after `undo` would take back a second step."""
    commands = []
    for each in step.commands:
        lines = [each.run]
        if each.phase == "rollback" and each.run.startswith("# Revert this step's commit"):
            lines = list(UNDO_AND_PUSH)
        elif each.phase == "rollback" and each.run.startswith("# If you have marked it done"):
            lines = []
        elif each.phase == "rollback" and "this step's edits" in each.run:
            lines = [UNDO, *[ROLL_OUT_AGAIN.run] * each.run.endswith("again.")]
        commands += [Command(each.phase, line) for line in lines]
    return replace(step, commands=tuple(commands))


def with_undo(step: Step, undo: str) -> Step:
    undo += cluster_option(step.cluster)
    commands = (
        replace(each, run=undo + " --commit" * each.run.endswith(" --commit"))
        if is_undo(each.run)
        else each
        for each in step.commands
    )
    return replace(step, commands=tuple(commands))
