"""From a request to a plan: files, inventory, route, schedule."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from compat.graph import UNKNOWN
from compat.records import replace
from compat.versions import Version, version
from planner.catalog.newer import report_unread
from planner.cluster.current_version import Start
from planner.errors import UpgradePlanError
from planner.model import finding_types
from planner.model.decisions import Decision, Decisions
from planner.model.findings import NOWHERE, Findings, Location
from planner.model.plan import Install, Plan, Request, Step
from planner.on_progress import OnProgress, silent
from planner.pipeline.mask_addresses import publishable
from planner.pipeline.survey import Survey
from planner.repository.version_evidence import Weight
from planner.request.versions import is_past, known_minors, retargeted, target_versions
from planner.route.combine import Route, combine, minor_needed
from planner.route.kubernetes import KubernetesPath, KubernetesSearch
from planner.schedule.addons.steps import AddonSteps
from planner.schedule.findings.ends_of_life import report_ends_of_life
from planner.schedule.findings.kubernetes import KubernetesReport
from planner.schedule.findings.unreachable import Shortfall
from planner.schedule.steps import Schedule


def make_plan(
    request: Request,
    root: Path,
    finished: Sequence[Step] = (),
    earlier: Sequence[Install] = (),
    decisions: Sequence[Decision] = (),
    on_progress: OnProgress = silent,
    edited: Mapping[str, bytes] = {},
    state: Mapping[str, str] | None = None,
) -> Plan:
    """`finished` are the first steps of an earlier plan, which are kept and planned on from.

    `earlier` are that plan's installs, which keep their ids, and `state` its recorded versions.
    """
    survey = Survey(request, root, edited, on_progress, state)
    if request.exit:
        from planner.pipeline.exit_rke1.plan import make_exit  # no other run waits for its import

        return make_exit(survey, finished, earlier, decisions).plan
    on_progress("Choosing the route")
    start = survey.begin(finished, earlier, state)
    search, path = _kubernetes_path(survey, start)
    route, requested = _route(survey, start, path), survey.target.kubernetes
    report = KubernetesReport(search, survey.findings, survey.view.location_of)
    verdicts = Decisions(decisions, finished)
    installs = AddonSteps(survey, route, verdicts)
    steps = Schedule(survey, start, report, installs, finished).lay()
    _report_lowered_version(survey, start, steps[len(finished) :])
    if route.dead_end or start.stop.kubernetes == UNKNOWN:
        report.hazards()
    else:
        report.finish(path)
    installs.report.finish(survey.addon_options, end=route.stops[-1].kubernetes)
    shortfall = Shortfall(survey.findings, installs.report.place)
    reached = shortfall.report(route, is_optional=not isinstance(requested, Version))
    if start.upgrader.has_binary and path.moves and not start.stop.rke:
        survey.findings.add(
            finding_types.UNKNOWN_BINARY,
            "note",
            "No file says which RKE binary you use, so the plan chose freely.",
            "See `rke --version`, and pass it as --from rke=VERSION.",
            step=len(finished) + 1,
        )
    report_unread(survey.catalog, steps[len(finished) :], survey.findings)
    report_ends_of_life(survey.catalog, _targets(survey, route), survey.findings)
    target = steps[-1].state if steps[len(finished) :] else None
    plan = survey.result(start, reached=reached and path.reached, target=target, steps=steps)
    return publishable(plan)


def _targets(survey: Survey, route: Route) -> dict[str, Version]:
    """Where each ends that was asked for or has to move."""
    first, last = (route.stops[at].kubernetes for at in (0, -1))
    ends = {"kubernetes": last} if survey.target.kubernetes or first != last else {}
    for options in survey.addon_options:
        if (end := route.end_of(options)) != options.installed.version or options.requested:
            ends[options.installed.id] = end
    return ends


def _report_lowered_version(survey: Survey, start: Start, steps: Sequence[Step]) -> None:
    """The file that the route starts from may be the one that is out of date."""
    step = next((s for s in steps for p in s.patches if p.rule == "kubernetes-version"), None)
    if step is None or survey.is_stated_now(start):
        return
    best, new = start.claims[0], version(step.state["kubernetes"])
    for claim in start.claims:
        if claim.weight is Weight.CONFIGURED and is_past(claim.version, new):
            survey.findings.add(
                finding_types.DISAGREEMENT,
                "blocker",
                f"{claim} says {claim.version}, and this step lowers it to {new}, because {best} "
                f"says {best.version}. If the cluster runs {claim.version}, that is a downgrade.",
                "Check with `kubectl get nodes`, and state what runs with --from.",
                Location(claim.file, claim.line, key=claim.source),
                step=step.number,
            )


def reachable_lines(
    plan: Plan, root: Path, finished: Sequence[Step], state: Mapping[str, str], id: str
) -> Iterator[str]:
    """The lines of one install that a plan would reach, with the rest of the request as it is."""
    survey = Survey(plan.request, root, recorded=state)
    catalog = survey.catalog
    name, today = id.partition("@")[0], version(state[id]).line
    if name in catalog.addons:
        known = [release.version for release in catalog.addons[name].releases]
    else:
        known = list(catalog.rancher) if name == "rancher" else known_minors(catalog)
    for line in sorted({each.line for each in known if each.line >= today}):
        try:
            survey.target = target_versions(retargeted(plan.request, id, line.text), catalog)
        except UpgradePlanError:  # --avoid or --via rules it out
            continue
        start = survey.begin(finished, plan.installs, state) if finished else survey.begin()
        _, path = _kubernetes_path(survey, start)
        shortfall = Shortfall(Findings(), lambda _: NOWHERE)
        is_optional = not isinstance(survey.target.kubernetes, Version)
        route = _route(survey, start, path)
        if path.reached and shortfall.report(route, is_optional=is_optional):
            yield line.text


def _route(survey: Survey, start: Start, path: KubernetesPath) -> Route:
    target = survey.target
    named = [
        each
        for each in (target.kubernetes, *target.via.get("kubernetes", ()))
        if isinstance(each, Version) and not each.is_line
    ]
    return combine(
        path,
        survey.addon_options,
        start.distribution.rancher_releases if start.upgrader.follows_rancher else None,
        lambda own, offered: any(map(own.within, named)) or target.avoids("kubernetes", offered),
    )


def _kubernetes_path(survey: Survey, start: Start) -> tuple[KubernetesSearch, KubernetesPath]:
    """Where Kubernetes is not named, it goes as far as the installs that are named need."""
    target = survey.target
    search = survey.search(start, target)
    if start.stop.kubernetes == UNKNOWN:
        return search, KubernetesPath((start.stop,), reached=True)
    path = search.path()
    if target.kubernetes or not target.installs:
        return search, path
    furthest = survey.search(start, replace(target, kubernetes="latest")).path()
    minors = list(dict.fromkeys(stop.kubernetes.line for stop in furthest.stops))
    needed = minor_needed(survey.addon_options, minors)
    if needed > path.stops[-1].kubernetes.line:
        search = survey.search(start, replace(target, kubernetes=needed))
        path = search.path()
    return search, path
