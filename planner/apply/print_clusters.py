"""What `status` says of a plan for all clusters: where each of them is."""

from msgspec import Struct

from compat.grouping import grouped
from migrations.wording import listed
from planner.apply.plan_directory import PlanDirectory
from planner.apply.verify_progress import Position
from planner.model.one_cluster import on_clusters
from planner.model.progress import Mark
from planner.output import wording
from planner.output.clusters import wave_lines
from planner.output.terminal import Page
from planner.output.text import print_headline


class Standing(Struct, frozen=True):
    name: str
    state: dict[str, str]
    """The versions that it is known to have reached."""
    done: int
    steps: int
    step: int | None
    """Its first that is not done."""
    mark: Mark | None


def standings(directory: PlanDirectory) -> list[Standing]:
    found = []
    for name, part in directory.parts(each.name for each in directory.plan.clusters).items():
        steps, step = part.plan.steps, part.next_step
        number, mark = (step.number, part.progress.steps.get(step.id)) if step else (None, None)
        done = sum(map(part.is_done, steps))
        found.append(Standing(name, part.done_state, done, len(steps), number, mark))
    return found


def print_clusters(page: Page, position: Position) -> None:
    directory = position.directory
    if conflicts := position.conflicts:
        page.line(("The files and the plan's progress disagree.", "bold yellow"))
        for line in "\n".join(conflicts).split("\n"):  # wrapping would break the command in it
            page.line("  ", line)
    else:
        _print_next(page, directory)
    if position.unread:
        page.line()
        page.paragraph(f"Not all files were checked. {position.unread}", style="yellow")
    page.line()
    print_headline(page, directory.plan)
    alike = grouped((_row(directory, each), each.name) for each in standings(directory))
    rows = [(listed(names, most=2), *row) for row, names in alike.items()]
    page.table(("Cluster", "Runs", "Done", "Next"), rows)


def _print_next(page: Page, directory: PlanDirectory) -> None:
    if (first := directory.next_step) is None:
        page.line(("Every step is done.", "bold"))
        return
    steps = [e for e in directory.plan.steps if e.wave == first.wave and not directory.is_done(e)]
    applied = [each for each in steps if each.id in directory.progress.steps]
    verb, steps = ("done", applied) if applied else ("apply", steps)
    lead = "run the commands of" if applied else "apply"
    page.paragraph(f"Now: {lead} wave {first.wave}", style="bold")
    for line in wave_lines(steps):
        page.paragraph(line, indent=2, mark="- ")
    blockers = {each.id: each for step in steps for each in directory.open_blockers(step)}
    if blockers:
        page.heading("Blockers to fix by hand")
    for group in wording.grouped(blockers.values()):
        page.paragraph(f"{wording.affected(group)}: {group[0].message}", 2, mark="- ")
        page.paragraph(group[0].remedy, indent=4, mark="→ ")
    if applied:
        page.heading("For a cluster's commands", f"{directory.command('status')} --cluster NAME")
    options = "".join(f" --resolved {id}" for id in blockers)
    heading = "After you verify the wave, run" if applied else "Run"
    page.heading(heading, f"{directory.command(verb)} --wave{options}")


def _row(directory: PlanDirectory, standing: Standing) -> tuple[str, str, str]:
    runs = standing.state.get("kubernetes", "not known")
    upcoming = "nothing" if standing.state else "not planned"
    if standing.step:
        step = directory.plan.steps[standing.step - 1]
        title = step.title.removesuffix(on_clusters(step))
        upcoming = f"wave {step.wave}: {title}" + " (applied)" * bool(standing.mark)
    return runs, f"{standing.done} of {standing.steps}", upcoming
