"""Work one step out again from today's files, since a plan is weeks old when it is followed."""

from collections.abc import Sequence

from msgspec import Struct

from compat.graph import Stop
from compat.records import replace
from compat.versions import Version, version
from planner.apply.plan_directory import PlanDirectory
from planner.apply.verify_progress import Today
from planner.distributions.stack import stop_in
from planner.model.decisions import Decisions
from planner.model.plan import Finding, Patch, Step
from planner.route.addon_options import AddonOptions
from planner.route.combine import PlatformState, Route, Upgrade
from planner.schedule.addons.steps import AddonSteps
from planner.schedule.findings.kubernetes import KubernetesReport
from planner.schedule.steps import Schedule


class Reworked(Struct, frozen=True):
    patches: Sequence[tuple[int, Patch]]
    """Each with its step's number, since a new step may now have to come first."""
    findings: Sequence[Finding]
    """Those for a person that the plan does not have, or does not have as blockers."""
    later: Sequence[Finding]
    """The same for the move that the step prepares. They say why a patch is now held back."""


def reworked(directory: PlanDirectory, today: Today, step: Step) -> Reworked:
    """The route stays the plan's, so that only the files can make a difference."""
    plan, survey = directory.plan, today.survey
    finished, decisions = plan.steps[: step.number - 1], directory.progress.decisions
    if today.start is None:
        from planner.pipeline.exit_rke1.plan import exit_again  # no other run waits for its import

        again = exit_again(plan, survey, finished, decisions)
        steps, found = again.steps[len(finished) :], again.findings
    else:
        ahead = plan.steps[step.number - 1 :]
        route = _route(today.start.stop, survey.addon_options, ahead)
        search = survey.search(today.start, survey.target)
        report = KubernetesReport(search, survey.findings, survey.view.location_of)
        installs = AddonSteps(survey, route, Decisions(decisions, finished))
        schedule = Schedule(survey, today.start, report, installs, finished)
        _lay(schedule, today.start.stop, finished, ahead)
        report.hazards()
        installs.report.finish(survey.addon_options, end=route.stops[-1].kubernetes)
        steps, found = tuple(schedule.steps[len(finished) :]), tuple(survey.findings.entries)
    own = next((each for each in steps if each.id == step.id), None)
    last = own.number if own else step.number - 1
    known = {(each.id, each.severity) for each in plan.findings if each.status != "patched"}
    new = [
        each
        for each in found
        if each.needs_person and known.isdisjoint({(each.id, each.severity), (each.id, "blocker")})
    ]
    numbered = [(each.step, each) for each in new if each.step]
    return Reworked(
        [(each.number, patch) for each in steps if each.number <= last for patch in each.patches],
        [replace(each, step=step.number) for n, each in numbered if n <= max(last, step.number)],
        [each for n, each in numbered if n > max(last, step.number)],
    )


def _lay(schedule: Schedule, here: Stop, finished: Sequence[Step], ahead: Sequence[Step]) -> None:
    step = ahead[0]
    if step.id.startswith("prepare-"):  # which is laid along with the move that it prepares
        step = next(each for each in ahead if each.moves)
    if step.id.startswith("repair"):
        schedule.repair(here)
    elif step.id.startswith("follow-up-"):
        schedule.follow_up(*_stops_of(finished[-1]))
    elif step.moves and not step.moves_platform:
        for event in schedule.installs.route.events():
            if isinstance(event, Upgrade) and step.move_of(event.options.installed.id):
                schedule.upgrade(event, here)
                break
    else:
        schedule.move(*_stops_of(next(each for each in ahead if each.moves_platform)))


def _stops_of(step: Step) -> tuple[Stop, Stop]:
    return stop_in(step.state_before), stop_in(step.state)


def _route(start: Stop, addon_options: Sequence[AddonOptions], steps: Sequence[Step]) -> Route:
    rancher = next((each for each in addon_options if each.installed.id == "rancher"), None)
    paths: dict[AddonOptions, list[list[Version]]] = {
        each: [[each.installed.version]] for each in addon_options if each is not rancher
    }
    states = [PlatformState(start, rancher.installed.version if rancher else None)]
    for step in steps:
        there = states[-1]
        if step.moves_platform and not step.id.startswith("repair"):
            there = there._replace(stop=stop_in(step.state))
        elif rancher and step.move_of("rancher"):
            there = there._replace(rancher=version(step.state["rancher"]))
        for options, releases in paths.items():
            if there != states[-1]:
                releases.append([releases[-1][-1]])
            elif step.move_of(options.installed.id):
                releases[-1].append(version(step.state[options.installed.id]))
        states += [there] * (there != states[-1])
    return Route(states, rancher, paths)
