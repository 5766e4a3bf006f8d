"""Work one step out again from today's files, since a plan is weeks old when it is followed."""

from collections.abc import Sequence

from msgspec import Struct

from compat.graph import Stop
from compat.records import replace
from compat.versions import Version, version
from planner.apply.evidence import disagreements_at
from planner.apply.plan_directory import PlanDirectory, require_same_files
from planner.apply.rerun import plan_for
from planner.cluster.identify import ClusterState
from planner.distributions.packaged import PackagedDistribution
from planner.distributions.stack import stop_in
from planner.model.one_cluster import as_laid
from planner.model.plan import Finding, Patch, Step
from planner.model.replacement import is_replacement
from planner.route.addon_options import AddonOptions
from planner.route.kubernetes import KubernetesPath
from planner.route.options import addon_options
from planner.route.route import PlatformState, Route, Upgrade
from planner.schedule.schedule import replacing_in
from planner.schedule.steps import Scheduler


class Reworked(Struct, frozen=True):
    patches: Sequence[tuple[int, Patch]]
    """Each with its step's number, since a new step may now have to come first."""
    findings: Sequence[Finding]
    """Those for a person that the plan does not have, or does not have as blockers."""
    later: Sequence[Finding]
    """The same for the move that the step prepares. They say why a patch is now held back."""


def reworked(directory: PlanDirectory, state: ClusterState, step: Step) -> Reworked:
    """The route stays the plan's, so that only the files can make a difference."""
    plan = directory.plan
    finished, number = directory.history.steps, step.number
    ahead = tuple(as_laid((e for e in plan.steps if e.number >= number), directory.only))
    step = replace(ahead[0], number=len(finished) + 1)
    if plan.request.exit:
        again = plan_for(state)
        if not finished:
            require_same_files(plan, again)
        steps, found = again.steps[len(finished) :], again.findings
    else:
        state, first = _from_former_channel(state, step)
        ahead = (first, *ahead[1:])
        route = _route(state, ahead)
        work = Scheduler(state, route)
        replacing = replacing_in(work)
        if replacing and is_replacement(step):
            replacing.lay_again(step.id)
        else:
            _schedule(work, state.start.stop, finished, ahead)
        work.report.hazards()
        work.addon_report.finish(route.addons, end=route.stops[-1].kubernetes)
        steps, found = tuple(work.steps[len(finished) :]), tuple(work.findings.entries)
    own = next((each for each in steps if each.id == step.id), None)
    last = own.number if own else step.number - 1
    known = {(each.id, each.severity) for each in plan.findings if each.status != "patched"}
    # A pin is at the step's end once it is set by hand, or once the step is applied.
    expected = disagreements_at(state, step.state.get("kubernetes"))
    new = [
        each
        for each in found
        if each.id not in expected
        if each.needs_person and known.isdisjoint({(each.id, each.severity), (each.id, "blocker")})
    ]
    numbered = [(each.step, each) for each in new if each.step]
    return Reworked(
        [(each.number, patch) for each in steps if each.number <= last for patch in each.patches],
        [replace(each, step=number) for n, each in numbered if n <= max(last, step.number)],
        [each for n, each in numbered if n > max(last, step.number)],
    )


def _from_former_channel(state: ClusterState, step: Step) -> tuple[ClusterState, Step]:
    """A minor stood for its channel's release, which the files no longer show once it has moved."""
    start, move = state.start, step.move_of("kubernetes")
    minor, distribution = start.stop.kubernetes, start.distribution
    if not (move and move.to and isinstance(distribution, PackagedDistribution)):
        return state, step
    channels = (e.version for e in state.view.packaged.pins if e.channel and not e.around)
    is_left = minor.is_line and distribution.meant(minor) == minor
    release = distribution.facts.newest(minor, subscription=False)
    if not (is_left and release and version(move.to).line in channels):
        return state, step
    moves = tuple(replace(e, from_=release.text) if e is move else e for e in step.moves)
    return replace(state, start=replace(start, stop=Stop(release))), replace(step, moves=moves)


def _schedule(work: Scheduler, here: Stop, finished: Sequence[Step], ahead: Sequence[Step]) -> None:
    step = ahead[0]
    if step.id.startswith("prepare-"):  # which is scheduled along with the move that it prepares
        step = next(each for each in ahead if each.moves)
    if step.id.startswith("repair"):
        work.repair(here)
    elif step.id.startswith("follow-up-"):
        work.follow_up(*_stops_of(finished[-1]))
    elif step.moves and not step.moves_platform:
        for event in work.route.events():
            if isinstance(event, Upgrade) and step.move_of(event.options.installed.id):
                work.upgrade(event._replace(is_shared=step.is_shared), here)
                break
    else:
        work.move(*_stops_of(next(each for each in ahead if each.moves_platform)))


def _stops_of(step: Step) -> tuple[Stop, Stop]:
    return stop_in(step.state_before), stop_in(step.state)


def _route(state: ClusterState, steps: Sequence[Step]) -> Route:
    start, addons = state.start.stop, addon_options(state)
    rancher = next((each for each in addons if each.installed.id == "rancher"), None)
    paths: dict[AddonOptions, list[list[Version]]] = {
        each: [[each.installed.version]] for each in addons if each is not rancher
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
            elif step.move_of(options.installed.id) and not is_replacement(step):
                releases[-1].append(version(step.state[options.installed.id]))
        states += [there] * (there != states[-1])
    path = KubernetesPath((start,), reached=True, target=state.inputs.target)
    return Route(path, addons, states, rancher, paths)
