"""What `apply`, `undo` and `refresh` print."""

from collections import Counter

from compat.records import replace
from migrations.wording import counted, listed
from planner.apply.next_step import Applied
from planner.apply.plan_directory import PlanDirectory, is_due_after
from planner.apply.refresh import Refreshed
from planner.apply.undo import Undone
from planner.model.plan import Step
from planner.model.replacement import is_replacement
from planner.model.shell import is_undo
from planner.output import wording
from planner.output.clusters import same_steps, wave_lines
from planner.output.terminal import STYLES, Page
from planner.output.text import print_commands, print_findings, print_headline


def print_applied(page: Page, applied: Applied, directory: PlanDirectory) -> None:
    """Of the same step on many clusters, only the first is shown in full."""
    shown = [e for alike in same_steps(applied.steps) for e in (alike[:1] if alike[3:] else alike)]
    if applied.steps[1:]:
        page.paragraph(f"Wave {shown[0].wave}: {counted(len(applied.steps), 'step')}", style="bold")
        for line in wave_lines(applied.steps):
            page.paragraph(line, indent=2, mark="- ")
        _print_outcome(page, applied)
    for step in shown:
        if applied.steps[1:]:
            page.line()
        _print_step(page, applied, directory.as_seen(step))
    if len(shown) < len(applied.steps):
        page.heading("The commands for each other cluster")
        page.line("  ", directory.command("status"), " --cluster NAME")


def _print_step(page: Page, applied: Applied, step: Step) -> None:
    plan = applied.plan
    page.paragraph(f"Step {step.number} of {len(plan.steps)}: {step.title}", style="bold")
    page.series(wording.addon_moves(step), indent=2)
    done = "Patched" if applied.overlay else "Edited"
    page.heading(done if step.patches else "No file needs an edit.")
    for (file, summary), count in Counter((p.file, p.summary) for p in step.patches).items():
        times = f" ({counted(count, 'object')})" if count > 1 else ""
        page.paragraph(f"{file}: {summary}{times}", indent=2)
    if not applied.steps[1:]:
        _print_outcome(page, applied)
    warnings = [
        finding
        for finding in (*plan.findings, *applied.new_findings)
        if finding.is_at(step) and finding.needs_person
        if finding.severity == "warning" or is_due_after(finding)
    ]
    print_findings(page, warnings)
    page.line()
    print_commands(page, step)


def _print_outcome(page: Page, applied: Applied) -> None:
    _print_kustomize(page, applied)
    if applied.commit:
        page.heading("Committed", applied.commit)


def print_trial(page: Page, applied: Applied) -> None:
    page.paragraph(
        f"Applied {counted(len(applied.steps), 'step')} at once to "
        f"{counted(len(applied.files), 'file')}, without stopping at blockers. Use the result "
        "only on a scratch branch. Do not roll it out: the cluster would skip required steps.",
        style="yellow",
    )
    if left := sum(len(applied.plan.blockers_at(step)) for step in applied.steps):
        page.paragraph(f"You still have {counted(left, 'blocker')} to fix by hand.")
    _print_kustomize(page, applied)


def _print_kustomize(page: Page, applied: Applied) -> None:
    """Which overlays were built, and how to include the Component."""
    if applied.built:
        built = listed(applied.built, most=4)
        page.paragraph(f"kustomize built {built} before and after the edits, as expected.", 2)
    if applied.not_built:
        page.paragraph(not_built_note(applied), indent=2)
    if not (home := applied.overlay):
        return
    page.heading(f"The patches are in the Component in {home}")
    if in_place := [file for file in applied.files if not file.startswith(f"{home}/")]:
        page.paragraph(f"Edited in place instead: {listed(in_place, most=6)}.", indent=2)
    page.paragraph(
        "The Component must run after your overlay's patches, so do not add it to the overlay. "
        "Sync a new kustomization that wraps both:",
        indent=2,
    )
    page.line("    resources: [PATH/TO/OVERLAY]")
    page.line(f"    components: [PATH/TO/{home}]")


def print_undone(page: Page, undone: Undone) -> None:
    directory, step = undone.directory, undone.steps[-1]
    if undone.steps[1:]:
        page.paragraph(f"Reverted {counted(len(undone.steps), 'step')}.", style="bold")
    else:
        page.paragraph(f"Reverted step {step.number}: {step.title}", style="bold")
    edited = f"Restored {listed(undone.files, most=6)}."
    page.paragraph(edited if undone.files else "No file needed an edit.", 2)
    if undone.approximate:
        page.paragraph(approximate_note(undone), indent=2)
    for each in undone.by_hand:
        page.paragraph(each, 2, style="yellow")
    if undone.commit:
        page.heading("Committed", undone.commit)
    if undone.steps[1:]:
        return
    if not step.reversible:
        page.line()
        page.paragraph(
            "This upgrade cannot be undone by a downgrade. Do not roll the reverted files out to "
            "an upgraded cluster. Restore from the backup instead.",
            style=STYLES["blocker"],
        )
    page.line()
    if not undone.was_done:
        page.paragraph("If the step has not reached the cluster, there is nothing more to do.")
    rollback = (each for each in directory.as_seen(step).commands if each.phase == "rollback")
    commands = tuple(each for each in rollback if not is_undo(each.run))
    print_commands(page, replace(step, commands=commands, artifacts=()))
    if (move := step.main_move) and not (directory.plan.request.exit or is_replacement(step)):
        page.heading("To avoid this release when you try again")
        page.line("  ", directory.command("refresh"), f" --avoid {move.component}={move.to}")


def print_refreshed(page: Page, refreshed: Refreshed) -> None:
    plan, changes = refreshed.directory.plan, refreshed.changes
    print_headline(page, plan)
    new = wording.manual_counts(changes.findings)
    sentences = changes.sentences or ([f"Newly found: {listed(new)}."] if new else [])
    page.heading("What changed" if sentences else "Nothing changed.")
    for sentence in sentences:
        page.paragraph(sentence, indent=2, mark="- ")
    ends = [] if plan.reached else wording.manual_blockers(wording.findings_at(plan, None))
    print_findings(page, list(dict.fromkeys([*changes.findings, *ends])))
    if refreshed.commit:
        page.heading("Committed", refreshed.commit)


def not_built_note(applied: Applied) -> str:
    return (
        f"Compare the builds of {listed(applied.not_built, most=4)} yourself. They were not "
        "checked: they use remote resources or plugins, or did not build before this step."
    )


def approximate_note(undone: Undone) -> str:
    return (
        f"git does not have the earlier version of {listed(undone.approximate, most=4)}. The "
        "values are restored, but comments on removed lines and the key order may differ."
    )
