"""What `status` prints."""

import sys
from collections.abc import Iterator, Sequence

from planner.apply.changes import outside_the_plan
from planner.apply.plan_directory import PlanDirectory
from planner.apply.verify_progress import Position
from planner.model.plan import SCHEMA_VERSION, Finding
from planner.output import wording
from planner.output.json import indented
from planner.output.markdown_escape import text
from planner.output.pull_request import render_pull_request
from planner.output.terminal import STYLES, Page
from planner.output.text import print_commands

STATUS_FORMATS = ("text", "json", "markdown")


def print_status(position: Position, format_: str) -> None:
    if format_ == "text":
        _print_text(Page(), position)
    else:
        sys.stdout.write((_json if format_ == "json" else _markdown)(position) + "\n")


def _next_command(position: Position) -> str | None:
    directory = position.directory
    if position.conflicts or directory.next_step is None:
        return None
    return directory.command("done" if directory.applied_step else "apply")


def _json(position: Position) -> str:
    directory, step = position.directory, position.directory.next_step
    marks = directory.progress.steps
    return indented(
        {
            "schema_version": SCHEMA_VERSION,
            "reached": directory.plan.reached,
            "step": step and directory.as_seen(step),
            "next_command": _next_command(position),
            "blockers": directory.open_blockers(step) if step else [],
            "conflicts": position.conflicts,
            "files_checked": position.unread is None,
            "state": directory.done_state,
            "steps": [
                {"number": s.number, "id": s.id, "title": s.title, "mark": marks.get(s.id)}
                for s in directory.plan.steps
            ],
            "outside": directory.progress.outside,
        }
    )


def _markdown(position: Position) -> str:
    directory, step = position.directory, position.directory.next_step
    doubts = "".join(f"> **Do not merge.** {text(each)}\n\n" for each in position.conflicts)
    if step is None:
        return f"{doubts}Every step is done. {text(wording.headline(directory.plan))}."
    return doubts + render_pull_request(directory.plan, step, directory.progress.resolved)


def _print_text(page: Page, position: Position) -> None:
    directory, step = position.directory, position.directory.next_step
    if conflicts := position.conflicts:
        page.line(("The files and the plan's progress disagree.", "bold yellow"))
        for line in "\n".join(conflicts).split("\n"):  # wrapping would break the command in it
            page.line("  ", line)
    elif step is None:
        page.line(("Every step is done.", "bold"))
    elif directory.applied_step:
        page.paragraph(f"Now: carry out step {step.number}, {step.title}", style="bold")
        page.line()
        print_commands(page, directory.as_seen(step))
        if blockers := directory.open_blockers(step):
            print_gates(page, blockers)
        options = "".join(f" --resolved {each.id}" for each in blockers)
        page.heading("When it is verified", directory.command("done") + options)
    else:
        page.paragraph(f"Now: apply step {step.number}, {step.title}", style="bold")
        if blockers := directory.open_blockers(step):
            print_gates(page, blockers)
            page.line()
        page.line("  ", directory.command("apply"), *(f" --resolved {e.id}" for e in blockers))
    if position.unread:
        page.line()
        page.paragraph(f"The files were not checked. {position.unread}", style="yellow")
    _print_later_blockers(page, directory)
    page.line()
    page.paragraph(wording.headline(directory.plan), style="bold")
    if not directory.plan.reached:
        page.paragraph(wording.shortfall(directory.plan), style=STYLES["blocker"])
    for line, style in _route(directory):
        page.line((line, style))


def _print_later_blockers(page: Page, directory: PlanDirectory) -> None:
    now = directory.next_step
    later = directory.plan.steps[now.number :] if now else ()
    groups = wording.repeats(each for step in later for each in directory.open_blockers(step))
    if groups:
        page.heading("Later steps wait for a person")
    for group in groups:
        where = "".join(f", {place}" for place in group.places(2))
        page.paragraph(f"step {group.first.step}{where}: {group.first.message}", 2, mark="- ")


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


def print_gates(page: Page, blockers: Sequence[Finding]) -> None:
    page.heading("It waits for a person")
    for finding in blockers:
        place = wording.place_of(finding)
        page.paragraph(f"{place}: {finding.message}" if place else finding.message, 2, mark="- ")
        page.paragraph(finding.remedy, indent=4, mark="→ ")
        page.line("    ", (f"When that is done: --resolved {finding.id}", "dim"))
