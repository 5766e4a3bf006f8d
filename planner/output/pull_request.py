"""The description of one step's pull request, for whoever approves it."""

from collections.abc import Collection, Iterator

from planner.model.plan import Phase, Plan, Step
from planner.output import wording
from planner.output.markdown import fenced, finding_list, patch_table
from planner.output.markdown_escape import text


def render_pull_request(plan: Plan, step: Step, resolved: Collection[str]) -> str:
    return "\n\n".join(_blocks(plan, step, resolved))


def _blocks(plan: Plan, step: Step, resolved: Collection[str]) -> Iterator[str]:
    findings = [each for each in plan.findings if each.step == step.number]
    yield f"# Step {step.number} of {len(plan.steps)}: {text(step.title)}"
    yield f"{text(wording.headline(plan))}."
    yield "## Why"
    yield " ".join(map(text, wording.why(plan, step, findings))) or "The route needs it."
    if addons := wording.addon_moves(step):
        yield f"Bundled add-ons: {text(', '.join(addons))}."
    yield "## What changes"
    yield patch_table(step) if step.patches else "No file needs an edit."
    manual = [each for each in wording.without_reasons(findings) if each.needs_person]
    if open_ := [each for each in manual if each.id not in resolved]:
        yield "## Read before you approve"
        yield finding_list(open_)
    if closed := [each for each in manual if each.id in resolved]:
        yield "## Dealt with by hand"
        yield finding_list(closed, with_gates=False)
    yield "## Back up and prepare, before you merge"
    yield _commands(step, "prepare")
    if images := wording.images_of(step):
        yield "Images to mirror:"
        yield fenced("text", images)
    yield "## What cannot be undone"
    yield from _lasting(step)
    yield "## Roll out"
    yield _commands(step, "run")
    yield "## How to verify"
    yield _commands(step, "verify")
    yield "## How to go back"
    yield _commands(step, "rollback")


def _commands(step: Step, phase: Phase) -> str:
    lines = [command.run for command in step.commands if command.phase == phase]
    return fenced("sh", lines) if lines else "Nothing."


def _lasting(step: Step) -> Iterator[str]:
    if not step.reversible:
        yield "**This step cannot be undone.** The only way back is to restore the backup."
    elif step.moves_platform or step.move_of("rancher"):
        yield (
            "Reverting the commit is not enough. The way back is to restore the backup, which "
            "loses what was changed since it was taken."
        )
    else:
        yield "Nothing is known that taking the commit back would not undo."
