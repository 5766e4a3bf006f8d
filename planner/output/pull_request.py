"""The description of one step's pull request, for whoever approves it."""

from collections.abc import Collection, Iterator

from planner.model.plan import Phase, Plan, Step
from planner.output import wording
from planner.output.markdown import fenced, finding_list, patch_table
from planner.output.markdown_escape import text


def pull_request_blocks(plan: Plan, step: Step, resolved: Collection[str]) -> Iterator[str]:
    findings = [each for each in plan.findings if each.is_at(step)]
    yield f"# Step {step.number} of {len(plan.steps)}: {text(step.title)}"
    yield f"{text(wording.headline(plan))}."
    yield "## Why"
    yield " ".join(map(text, wording.why(plan, step, findings))) or "The upgrade needs this step."
    if addons := wording.addon_moves(step):
        yield f"Bundled add-ons: {text(', '.join(addons))}."
    yield "## What changes"
    yield patch_table(step) if step.patches else "No file needs an edit."
    manual = [each for each in wording.without_reasons(findings) if each.needs_person]
    if open_ := [each for each in manual if each.id not in resolved]:
        yield "## Read before you approve"
        yield finding_list(open_)
    if closed := [each for each in manual if each.id in resolved]:
        yield "## Already fixed by hand"
        yield finding_list(closed, with_ids=False)
    yield "## Back up and prepare, before you merge"
    yield _commands(step, "prepare")
    if images := wording.images_of(step):
        yield "Images to mirror:"
        yield fenced("text", images)
    yield "## What cannot be undone"
    yield _irreversible_part(step)
    yield "## Roll out"
    yield _commands(step, "run")
    yield "## How to verify"
    yield _commands(step, "verify")
    yield "## How to roll back"
    yield _commands(step, "rollback")


def _commands(step: Step, phase: Phase) -> str:
    lines = [command.run for command in step.commands if command.phase == phase]
    return fenced("sh", lines) if lines else "Nothing to run."


def _irreversible_part(step: Step) -> str:
    if not step.reversible:
        return "**This step cannot be undone.** To roll back, restore the backup."
    if step.moves_platform or step.move_of("rancher"):
        return (
            "Reverting the commit is not enough. To roll back, restore the backup. Changes made "
            "to the cluster since the backup are lost."
        )
    return "As far as is known, reverting the commit undoes the whole step."
