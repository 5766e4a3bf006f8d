"""What `apply`, `undo` and `refresh` print."""

from collections import Counter

from compat.records import replace
from migrations.wording import counted, listed
from planner.apply.next_step import Applied
from planner.apply.plan_directory import is_due_after
from planner.apply.refresh import Refreshed
from planner.apply.undo import Undone
from planner.model.plan import Step
from planner.model.shell import is_undo
from planner.output import wording
from planner.output.terminal import STYLES, Page
from planner.output.text import print_commands, print_findings, print_headline


def print_applied(page: Page, applied: Applied, step: Step) -> None:
    """`step` has its commands as they are typed in the current directory."""
    plan = applied.plan
    page.paragraph(f"Step {step.number} of {len(plan.steps)}: {step.title}", style="bold")
    page.series(wording.addon_moves(step), indent=2)
    done = "Patched" if applied.overlay else "Edited"
    page.heading(done if step.patches else "No file needs an edit.")
    for (file, summary), count in Counter((p.file, p.summary) for p in step.patches).items():
        times = f" ({counted(count, 'object')})" if count > 1 else ""
        page.paragraph(f"{file}: {summary}{times}", indent=2)
    print_builds(page, applied)
    print_inclusion(page, applied)
    if applied.commit:
        page.heading("Committed", applied.commit)
    warnings = [
        finding
        for finding in (*plan.findings, *applied.new_findings)
        if finding.step == step.number and finding.needs_person
        if finding.severity == "warning" or is_due_after(finding)
    ]
    print_findings(page, warnings)
    page.line()
    print_commands(page, step)


def print_builds(page: Page, applied: Applied) -> None:
    if applied.built:
        built = listed(applied.built, most=4)
        page.paragraph(f"kustomize built {built} before and after, as planned.", 2)
    if applied.not_built:
        page.paragraph(
            f"Compare the builds of {listed(applied.not_built, most=4)} yourself. They were not "
            "checked, because they fetch or run something, or did not build before this step.",
            indent=2,
        )


def print_inclusion(page: Page, applied: Applied) -> None:
    if not (home := applied.overlay):
        return
    page.heading(f"The patches are in the Component in {home}")
    if in_place := [file for file in applied.files if not file.startswith(f"{home}/")]:
        page.paragraph(f"It cannot reach {listed(in_place, most=6)}: edited in place.", indent=2)
    page.paragraph(
        "It has to run last, and in an overlay's own components it would run before that "
        "overlay's patches. So sync a kustomization that only wraps the overlay:",
        indent=2,
    )
    page.line("    resources: [PATH/TO/OVERLAY]")
    page.line(f"    components: [PATH/TO/{home}]")


def print_undone(page: Page, undone: Undone) -> None:
    directory, step = undone.directory, undone.steps[-1]
    if undone.steps[1:]:
        page.paragraph(f"Took back {counted(len(undone.steps), 'step')}.", style="bold")
    else:
        page.paragraph(f"Took back step {step.number}: {step.title}", style="bold")
    edited = f"Put back {listed(undone.files, most=6)}."
    page.paragraph(edited if undone.files else "No file needed an edit.", 2)
    if undone.approximate:
        page.paragraph(
            f"git did not have the earlier text of {listed(undone.approximate, most=4)}. The "
            "values are back, but comments on removed lines and the order of keys may not be.",
            indent=2,
        )
    for each in undone.by_hand:
        page.paragraph(each, 2, style="yellow")
    if undone.commit:
        page.heading("Committed", undone.commit)
    if undone.steps[1:]:
        return
    if not step.reversible:
        page.line()
        page.paragraph(
            "This upgrade cannot be undone on the cluster by going back to the old version. Do "
            "not roll these files out over the new one: restore from the backup.",
            style=STYLES["blocker"],
        )
    page.line()
    if not undone.was_done:
        page.paragraph("If the step has not reached the cluster, there is nothing more to do.")
    rollback = (each for each in directory.as_seen(step).commands if each.phase == "rollback")
    commands = tuple(each for each in rollback if not is_undo(each.run))
    print_commands(page, replace(step, commands=commands, artifacts=()))
    if (move := step.main_move) and not directory.plan.request.exit:
        page.heading("To take another release next time")
        page.line("  ", directory.command("refresh"), f" --avoid {move.component}={move.to}")


def print_refreshed(page: Page, refreshed: Refreshed) -> None:
    plan, changes = refreshed.directory.plan, refreshed.changes
    print_headline(page, plan)
    page.heading("What changed" if changes.sentences or changes.findings else "Nothing changed.")
    for sentence in changes.sentences:
        page.paragraph(sentence, indent=2, mark="- ")
    ends = [] if plan.reached else wording.manual_blockers(wording.findings_at(plan, None))
    print_findings(page, list(dict.fromkeys([*changes.findings, *ends])))
    if refreshed.commit:
        page.heading("Committed", refreshed.commit)
