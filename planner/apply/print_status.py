"""What `status` prints."""

import sys
from collections.abc import Iterator, Sequence

from compat.records import replace
from planner.apply.changes import outside_the_plan
from planner.apply.choose_steps import awaited_by, waiting_text
from planner.apply.plan_directory import PlanDirectory
from planner.apply.print_clusters import print_clusters, standings
from planner.apply.verify_progress import Position
from planner.model.plan import SCHEMA_VERSION, Finding
from planner.output import wording
from planner.output.clusters import same_steps, wave_lines
from planner.output.json import indented
from planner.output.markdown_escape import text
from planner.output.pull_request import pull_request_blocks
from planner.output.terminal import Page
from planner.output.text import print_commands, print_headline

STATUS_FORMATS = ("text", "json", "markdown")


def print_status(position: Position, format_: str, cluster: str | None = None) -> None:
    whole, waiting = position.directory, None
    if cluster:
        own = position.parts.get(cluster)
        position = own or replace(position, directory=whole.parts([cluster])[cluster])
        waiting = _waiting(whole, position.directory)
        position = replace(position, directory=_with_joint_ids(position.directory, whole))
    if format_ == "text" and position.directory.plan.clusters:
        print_clusters(Page(), position)
    elif format_ == "text":
        _print_text(Page(), position, waiting)
    elif format_ == "json":
        sys.stdout.write(_json(position, waiting) + "\n")
    else:
        sys.stdout.write(_markdown(position) + "\n")


def _waiting(whole: PlanDirectory, part: PlanDirectory) -> str | None:
    step = None if part.applied_step else part.next_step
    step = step and whole.plan.steps[step.number - 1]
    return waiting_text(step, found) if step and (found := awaited_by(whole, step)) else None


def _with_joint_ids(part: PlanDirectory, whole: PlanDirectory) -> PlanDirectory:
    """--resolved takes those of the whole plan."""
    numbers = {step.number for step in part.plan.steps}
    findings = (
        replace(each, step=min(met), later_steps=())
        for each in whole.plan.findings
        if (met := numbers & {each.step or 0, *each.later_steps})
    )
    part = replace(part, plan=replace(part.plan, findings=tuple(findings)))
    return part.with_progress(resolved=whole.progress.resolved)


def _json(position: Position, waiting: str | None) -> str:
    directory, step = position.directory, position.directory.next_step
    marks, verb = directory.progress.steps, "done" if directory.applied_step else "apply"
    is_free = not (position.conflicts or waiting)
    wave = " --wave" * bool(directory.plan.clusters)
    return indented(
        {
            "schema_version": SCHEMA_VERSION,
            "reached": directory.plan.reached,
            "step": step and directory.as_seen(step),
            "next_command": directory.command(verb) + wave if step and is_free else None,
            "blockers": directory.open_blockers(step) if step else [],
            "conflicts": position.conflicts,
            "files_checked": position.unread is None,
            "state": {} if directory.plan.clusters else directory.done_state,
            "waiting": waiting,
            "clusters": standings(directory),
            "steps": [
                {"number": s.number, "id": s.id, "title": s.title, "mark": marks.get(s.id)}
                | {"cluster": s.cluster, "wave": s.wave}
                for s in directory.plan.steps
            ],
            "outside": directory.progress.outside,
        }
    )


def _markdown(position: Position) -> str:
    directory, step = position.directory, position.directory.next_step
    blocks = [f"> **Do not merge.** {text(each)}" for each in position.conflicts]
    if step is None:
        blocks.append(f"Every step is done. {text(wording.headline(directory.plan))}.")
    else:
        steps = [each for each in directory.applied_steps if each.wave == step.wave] or [step]
        if steps[1:]:
            blocks += [f"# Wave {step.wave}", "\n".join(f"- {text(e)}" for e in wave_lines(steps))]
        for alike in same_steps(steps):
            blocks += pull_request_blocks(directory.plan, alike[0], directory.progress.resolved)
    return "\n\n".join(blocks)


def _print_text(page: Page, position: Position, waiting: str | None) -> None:
    directory, step = position.directory, position.directory.next_step
    blockers = directory.open_blockers(step) if step else []
    options = "".join(f" --resolved {each.id}" for each in blockers)
    if conflicts := position.conflicts:
        page.line(("The files and the plan's progress disagree.", "bold yellow"))
        for line in "\n".join(conflicts).split("\n"):  # wrapping would break the command in it
            page.line("  ", line)
    elif step is None:
        page.line(("Every step is done.", "bold"))
    elif waiting:
        page.paragraph(waiting, style="bold")
    elif applied := directory.applied_steps:
        for each in applied:
            page.paragraph(f"Now: run the commands of step {each.number}, {each.title}", 0, "bold")
            page.line()
            print_commands(page, directory.as_seen(each))
            if each is not applied[-1]:
                page.line()
        _print_blockers(page, blockers)
        what, options = ("them", f" --wave{options}") if applied[1:] else ("the step", options)
        page.heading(f"After you verify {what}, run", directory.command("done") + options)
    else:
        page.paragraph(f"Now: apply step {step.number}, {step.title}", style="bold")
        _print_blockers(page, blockers)
        page.line("\n  " if blockers else "  ", directory.command("apply"), options)
    if position.unread:
        page.line()
        page.paragraph(f"The files were not checked. {position.unread}", style="yellow")
    _print_later_blockers(page, directory)
    page.line()
    print_headline(page, directory.plan)
    for line, style in _route(directory):
        page.line((line, style))


def _print_later_blockers(page: Page, directory: PlanDirectory) -> None:
    now = directory.next_step
    later = [each for each in directory.plan.steps if now and each.number > now.number]
    blockers = (each for step in later for each in directory.plan.blockers_at(step))
    groups = wording.grouped(e for e in blockers if e.id not in directory.progress.resolved)
    if groups:
        page.heading("Blockers in later steps")
    for group in groups:
        where = "".join(f", {place}" for place in wording.places(group, 2))
        page.paragraph(f"step {group[0].step}{where}: {group[0].message}", 2, mark="- ")


def _route(directory: PlanDirectory) -> Iterator[tuple[str, str]]:
    def outside(after: str | None) -> Iterator[tuple[str, str]]:
        for each in directory.progress.outside:
            if each.after == after and each.now:
                yield f"  outside     {outside_the_plan(each)}", "dim"

    yield from outside(None)
    upcoming = directory.next_step
    for step in directory.plan.steps:
        mark = directory.progress.steps.get(step.id) or ("next" if step is upcoming else "")
        style = "bold" if step is upcoming else "dim" if mark == "done" else ""
        yield f"  {mark:<8}{step.number:>2}  {step.title}", style
        yield from outside(step.id)


def _print_blockers(page: Page, blockers: Sequence[Finding]) -> None:
    if blockers:
        page.heading("Blockers to fix by hand")
    for finding in blockers:
        page.paragraph(wording.at_place(finding, finding.message), 2, mark="- ")
        page.paragraph(finding.remedy, indent=4, mark="→ ")
        page.line("    ", (f"When fixed, pass --resolved {finding.id}", "dim"))
