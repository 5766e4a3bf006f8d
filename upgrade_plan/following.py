"""The commands that follow a plan directory."""

import sys
from pathlib import Path
from typing import Any

import click

from planner.apply import progress
from planner.apply.commit import is_in_repository
from planner.apply.plan_directory import PlanDirectory
from planner.apply.print_outcome import print_applied, print_refreshed, print_trial, print_undone
from planner.apply.print_status import STATUS_FORMATS, print_status
from planner.apply.refresh import refresh as refresh_plan
from planner.apply.undo import undo_last
from planner.apply.verify_progress import position_in
from planner.model.shell import cluster_option
from planner.output.clusters import wave_lines
from planner.output.mask_secrets import MASK
from planner.output.terminal import Page
from planner.request.options import Options
from upgrade_plan import api, options
from upgrade_plan.stderr import EXIT_UNREACHABLE, advise, warn_if_synced


@click.command()
@options.plan_dir
@click.option("--dry-run", is_flag=True, help="Print the diff, and change nothing.")
@options.resolved
@click.option("--all", "all_steps", is_flag=True, help="Apply every step, for testing only.")
@click.option(
    "--overlay",
    type=options.PATH,
    metavar="DIR",
    help="Write the patches to a Kustomize Component in DIR instead of editing the manifests.",
)
@click.option("--wave", is_flag=True, help="Apply every step of the next wave.")
@options.cluster
@options.commit
def apply(plan_dir: Path, root: Path, dry_run: bool, **choices: Any) -> None:
    """Edit the files for the next step, and print the commands."""
    applied = api.apply(plan_dir, root=root, dry_run=dry_run, **choices)
    page = Page()
    if not applied.steps:
        advise("No step is left to apply.")
    elif dry_run:
        sys.stdout.buffer.write(applied.diff)
        if not applied.diff:
            advise(f"Step {applied.steps[0].number} edits no file.")
        elif MASK.encode() in applied.diff:
            advise("A secret is masked in this diff, so `git apply` will not take it.")
    elif choices["all_steps"]:
        print_trial(page, applied)
    else:
        directory = PlanDirectory.of(plan_dir, root, applied.plan)
        print_applied(page, applied, directory)
        if choices["commit"] and not is_in_repository(directory):
            advise(f"git does not track {plan_dir}, so other clones will not see the progress.")
        if applied.overlay:
            warn_if_synced(applied.plan, root, root / applied.overlay, "--overlay")
        step, is_wave = applied.steps[0], bool(applied.steps[1:])
        which = " --wave" * is_wave + cluster_option(
            choices["cluster"] if is_wave else step.cluster
        )
        what = "wave" if is_wave else "step"
        advise(f"After you verify the {what}, run: {directory.command('done')}{which}")


@click.command()
@options.plan_dir
@options.version_option("--at", "from_", help="The version reached, if not the planned one.")
@options.resolved
@options.live
@options.commit
@click.option("--undo", is_flag=True, help="Unmark the last done step. Edits no file.")
@click.option("--wave", is_flag=True, help="Record every applied step of the wave.")
@options.cluster
def done(
    plan_dir: Path,
    root: Path,
    undo: bool,
    commit: bool,
    resolved: tuple[str, ...],
    wave: bool,
    **given: Any,
) -> None:
    """Record that the current step is finished on the cluster."""
    result = progress.record(
        plan_dir, root, Options(**given), undo=undo, commit=commit, resolved=resolved, wave=wave
    )
    page, directory, step = Page(), result.directory, result.steps[0]
    if undo:
        page.paragraph(f"Step {step.number} is no longer marked done: {step.title}")
    elif result.steps[1:]:
        page.paragraph(f"Done in wave {step.wave}: {'; '.join(wave_lines(result.steps))}.")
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
@options.cluster
@options.commit
def undo(plan_dir: Path, root: Path, commit: bool, cluster: str | None) -> None:
    """Revert the last step's edits, and print how to roll back."""
    print_undone(Page(), undo_last(plan_dir, root, commit=commit, cluster=cluster))


@click.command()
@options.plan_dir
@click.option(
    "--format",
    "format_",
    type=click.Choice(STATUS_FORMATS),
    default="text",
    help="markdown prints a pull request description for the current step. [default: text]",
)
@options.cluster
def status(plan_dir: Path, root: Path, format_: str, cluster: str | None) -> None:
    """Show what to do now, and where the upgrade stands."""
    print_status(position_in(plan_dir, root, cluster), format_, cluster)


@click.command()
@options.plan_dir
@options.versions
@options.route
@options.subscription
@options.charts
@options.live
@click.option("--cluster", metavar="NAME", help="In a plan for all clusters, the one for --from.")
@options.commit
def refresh(plan_dir: Path, root: Path, commit: bool, **given: Any) -> None:
    """Plan the remaining steps again, and show what changed.

    --to, --avoid and --via add to the options saved in the plan. Use NAME=none to remove one.
    """
    result = refresh_plan(plan_dir, root, Options(**given), commit=commit)
    print_refreshed(page := Page(), result)
    _say_what_is_next(page, result.directory)
    sys.exit(0 if result.directory.plan.reached else EXIT_UNREACHABLE)


def _say_what_is_next(page: Page, directory: PlanDirectory) -> None:
    page.line()
    if (step := directory.next_step) is None:
        page.paragraph("Every step is done.")
    elif directory.plan.clusters:
        left = [e for e in directory.plan.steps if e.wave == step.wave and not directory.is_done(e)]
        page.paragraph(f"Next is wave {step.wave}: {'; '.join(wave_lines(left))}.")
        advise(f"To see where each cluster is, run: {directory.command('status')}")
    elif directory.applied_step:
        page.paragraph(f"Step {step.number} is applied: {step.title}")
        advise(f"After you verify the step, run: {directory.command('done')}")
    else:
        page.paragraph(f"Next is step {step.number}: {step.title}")
        advise(f"When you are ready, run: {directory.command('apply')}")
