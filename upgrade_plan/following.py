"""The commands that follow a plan directory."""

import sys
from pathlib import Path
from typing import Any

import click

from migrations.wording import counted
from planner.apply import progress
from planner.apply.commit import is_in_repository
from planner.apply.plan_directory import PlanDirectory
from planner.apply.print_outcome import (
    print_applied,
    print_builds,
    print_inclusion,
    print_refreshed,
    print_undone,
)
from planner.apply.print_status import STATUS_FORMATS, print_status
from planner.apply.refresh import refresh as refresh_plan
from planner.apply.undo import undo_last
from planner.apply.verify_progress import position_in
from planner.model.shell import command_line
from planner.output.terminal import Page
from planner.request.options import Options
from upgrade_plan import api, options
from upgrade_plan.stderr import EXIT_UNREACHABLE, advise, warn_if_synced


@click.command()
@options.plan_dir
@click.option("--dry-run", is_flag=True, help="Print the diff, and change nothing.")
@options.resolved
@click.option("--all", "all_steps", is_flag=True, help="Every step at once, for a scratch branch.")
@click.option(
    "--overlay",
    type=options.PATH,
    metavar="DIR",
    help="Add the patches to a Kustomize Component in DIR, and leave the manifests alone.",
)
@options.commit
def apply(plan_dir: Path, root: Path, dry_run: bool, **choices: Any) -> None:
    """Edit the files for the next step, and say what to run."""
    applied = api.apply(plan_dir, root=root, dry_run=dry_run, **choices)
    page = Page()
    if not applied.steps:
        advise("No step is left to apply.")
    elif dry_run:
        sys.stdout.buffer.write(applied.diff)
        if not applied.diff:
            advise(f"Step {applied.steps[0].number} edits no file.")
    elif choices["all_steps"]:
        page.paragraph(
            f"Applied {counted(len(applied.steps), 'step')} at once, without their gates, to "
            f"{counted(len(applied.files), 'file')}. This end state is for a scratch branch: do "
            "not roll it out, since that would skip every step on the way.",
            style="yellow",
        )
        if left := sum(len(applied.plan.blockers_at(step)) for step in applied.steps):
            page.paragraph(f"The plan has {counted(left, 'blocker')} that no patch deals with.")
        print_builds(page, applied)
        print_inclusion(page, applied)
    else:
        directory = PlanDirectory.of(plan_dir, root, applied.plan)
        print_applied(page, applied, directory.as_seen(applied.steps[0]))
        if choices["commit"] and not is_in_repository(directory):
            advise(f"git does not track {plan_dir}, so no other clone has the plan's progress.")
        if applied.overlay:
            warn_if_synced(applied.plan, root, root / applied.overlay, "--overlay")
        advise(f"Once the step is verified: {command_line('done', plan_dir, root)}")


@click.command()
@options.plan_dir
@options.version_option("--at", "from_", help="The version that the step really went to.")
@options.resolved
@options.live
@options.commit
@click.option("--undo", is_flag=True, help="Take the last mark back, and leave the files alone.")
def done(
    plan_dir: Path, root: Path, undo: bool, commit: bool, resolved: tuple[str, ...], **given: Any
) -> None:
    """Record that the applied step has been carried out on the cluster."""
    result = progress.record(
        plan_dir, root, Options(**given), undo=undo, commit=commit, resolved=resolved
    )
    page, directory, step = Page(), result.directory, result.step
    if undo:
        page.paragraph(f"Step {step.number} is no longer done: {step.title}")
    else:
        page.paragraph(f"Step {step.number} of {len(directory.plan.steps)} is done: {step.title}")
    for line in "\n".join(result.remarks).splitlines():  # wrapping would break a command in it
        page.line((line, "yellow"))
    if result.refreshed:
        page.line()
        print_refreshed(page, result.refreshed)
    if result.commit:
        page.heading("Committed", result.commit)
    if not undo:
        _say_what_is_next(page, directory)


@click.command()
@options.plan_dir
@options.commit
def undo(plan_dir: Path, root: Path, commit: bool) -> None:
    """Take the last step back in the files, and say how to on the cluster."""
    print_undone(Page(), undo_last(plan_dir, root, commit=commit))


@click.command()
@options.plan_dir
@click.option(
    "--format",
    "format_",
    type=click.Choice(STATUS_FORMATS),
    default="text",
    help="Markdown is the description of the current step's pull request.",
)
def status(plan_dir: Path, root: Path, format_: str) -> None:
    """Show what to do now, and where the upgrade stands."""
    print_status(position_in(plan_dir, root), format_)


@click.command()
@options.plan_dir
@options.versions
@options.route
@options.subscription
@options.live
@options.commit
def refresh(plan_dir: Path, root: Path, commit: bool, **given: Any) -> None:
    """Plan the rest again from what runs today, and show what changed.

    --to, --avoid and --via add to the plan's request. NAME=none takes one back.
    """
    result = refresh_plan(plan_dir, root, Options(**given), commit=commit)
    print_refreshed(page := Page(), result)
    _say_what_is_next(page, result.directory)
    sys.exit(0 if result.directory.plan.reached else EXIT_UNREACHABLE)


def _say_what_is_next(page: Page, directory: PlanDirectory) -> None:
    page.line()
    if (step := directory.next_step) is None:
        page.paragraph("Every step is done.")
    elif directory.applied_step:
        page.paragraph(f"Step {step.number} is applied: {step.title}")
        advise(f"Once it is verified: {directory.command('done')}")
    else:
        page.paragraph(f"Next is step {step.number}: {step.title}")
        advise(f"When you are ready: {directory.command('apply')}")
