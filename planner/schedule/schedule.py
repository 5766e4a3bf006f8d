"""Lay the route out as steps, and say what an operator has to know about it."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from compat.graph import UNKNOWN
from compat.records import replace
from compat.versions import Version, version
from planner.catalog.newer import report_unread
from planner.cluster.identify import ClusterState
from planner.model import finding_types
from planner.model.findings import Findings, Location
from planner.model.order import Order
from planner.model.plan import Step
from planner.repository.version_evidence import Weight
from planner.request.versions import ToVersions, is_past
from planner.route.route import Route
from planner.schedule.builder import Schedule
from planner.schedule.findings.ends_of_life import report_ends_of_life
from planner.schedule.findings.unreachable import Shortfall
from planner.schedule.steps import Scheduler
from planner.schedule.waves import in_waves

if TYPE_CHECKING:
    from planner.schedule.replacement.replacing import Replacing

_VERSION_RULES = ("kubernetes-version", "release-version")


def schedule(state: ClusterState, route: Route) -> Schedule:
    work, finished = Scheduler(state, route), state.inputs.history.steps
    replacing = replacing_in(work)
    work.lay()
    work.steps = in_waves(finished, work.steps[len(finished) :], work.ties, Order())
    if replacing:
        replacing.report_route()
    return replacing.added_to(closed(work)) if replacing else closed(work)


def replacing_in(work: Scheduler) -> "Replacing | None":
    """Lets the scheduler lay the phases of --replace."""
    if not work.inputs.request.replace:
        return None
    from planner.schedule.replacement.replacing import Replacing  # no other run needs it

    return Replacing(work)


def closed(work: Scheduler) -> Schedule:
    """With what can only be said once all of a cluster's steps are laid."""
    state, route, inputs, start = work.state, work.route, work.inputs, work.start
    findings, finished = work.findings, len(inputs.history.steps)
    new_steps = work.steps[finished:]
    _report_lowered_version(state, new_steps, findings)
    if route.dead_end or start.stop.kubernetes == UNKNOWN:
        work.report.hazards()
    else:
        work.report.finish(route.kubernetes)
    work.addon_report.finish(list(work.installs.held), end=route.stops[-1].kubernetes)
    is_optional = not isinstance(inputs.target.kubernetes, Version)
    Shortfall(findings, work.view.location_of_addon).report(route, is_optional=is_optional)
    if start.upgrader.has_binary and route.kubernetes.moves and not start.stop.rke:
        findings.add(
            finding_types.UNKNOWN_BINARY,
            "note",
            "No file says which RKE binary you use, so the plan may choose an older one than "
            "yours.",
            "Commit .terraform.lock.hcl, or set the rke provider to the version that you use."
            if start.upgrader.name == "terraform"
            else "See `rke --version`, and pass it as --from rke=VERSION.",
            step=finished + 1,
        )
    report_unread(inputs.catalog, new_steps, findings)
    report_ends_of_life(inputs.catalog, _targets(inputs.target, route), findings)
    target = new_steps[-1].state if new_steps else None
    result = work.build(target, work.steps, reached=route.reaches(inputs.target))
    goes_on = inputs.target.kubernetes == "latest" and not inputs.target.rke
    return replace(
        result, ends_early=goes_on and bool(work.report.search.later_stops(route.stops[-1]))
    )


def _targets(target: ToVersions, route: Route) -> dict[str, Version]:
    """Where each ends that was asked for or has to move."""
    first, last = (route.stops[at].kubernetes for at in (0, -1))
    ends = {"kubernetes": last} if target.kubernetes or first != last else {}
    for options in route.addons:
        is_moved = (end := route.end_of(options)) != options.installed.version
        if (is_moved or options.requested) and not options.last_minor:
            ends[options.id] = end
    return ends


def _report_lowered_version(state: ClusterState, steps: Sequence[Step], findings: Findings) -> None:
    """The file that the route starts from may be the one that is out of date."""
    step = next((s for s in steps for p in s.patches if p.rule in _VERSION_RULES), None)
    if step is None or _is_vouched_for(state):
        return
    best, new = state.start.claims[0], version(step.state["kubernetes"])
    for claim in state.start.claims:
        if claim.weight is Weight.CONFIGURED and is_past(claim.version, new):
            findings.add(
                finding_types.DISAGREEMENT,
                "blocker",
                f"{claim} says {claim.version}, and this step lowers it to {new}, because {best} "
                f"says {best.version}. If the cluster runs {claim.version}, that is a downgrade.",
                "Check with `kubectl get nodes`, and pass the version that runs with --from.",
                Location(claim.file, claim.line, key=claim.source),
                step=step.number,
            )


def _is_vouched_for(state: ClusterState) -> bool:
    """Whether the start is from a person or the cluster, and not only from a file."""
    best, inputs = state.start.claims[0], state.inputs
    is_typed = inputs.from_in_settings.get("kubernetes") != inputs.request.from_.get("kubernetes")
    return (
        (best.weight is Weight.STATED and is_typed)
        or best.is_live
        or best.weight is Weight.RECORDED
    )
