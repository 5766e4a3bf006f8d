"""Findings without a plan: what is broken on one version."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from compat.graph import UNKNOWN, Distribution, Stop, listed_stops
from compat.records import replace
from compat.versions import Version, version
from migrations.rules import all_rules
from planner.cluster.addons.reconcile import deployed
from planner.cluster.current_version import NoVersionError, Start, distribution_of
from planner.cluster.live_evidence import unread
from planner.distributions.bundled_addons import bundled, stop_in
from planner.errors import UpgradePlanError
from planner.model import finding_types
from planner.model.findings import Ledger, Place
from planner.model.plan import Plan, Request
from planner.on_progress import Tell, silent
from planner.pipeline.followed_plan import FollowedPlan, followed_plan
from planner.pipeline.mask_addresses import publishable
from planner.pipeline.survey import Survey
from planner.repository.reader import STDIN
from planner.request.versions import Target, check_target
from planner.route.addon_options import Course, Platform
from planner.route.kubernetes import Route
from planner.schedule.addons.requirements import Requirements
from planner.schedule.findings.addons import InstallReport
from planner.schedule.findings.files import report_charts, report_repeated_keys
from planner.schedule.findings.kubernetes import RouteReport, beyond_rke1
from planner.schedule.findings.unreachable import Shortfall
from planner.schedule.run_rules import Migration


def make_check(
    request: Request, root: Path, edited: Mapping[str, bytes] = {}, tell: Tell = silent
) -> Plan:
    """With a target, all that is broken there. Without, what is broken now or on the next hop."""
    survey = Survey(replace(request, avoid={}, via={}), root, edited, tell)
    inventory = survey.inventory
    has_gaps = any(each.file != STDIN for each in inventory.unassessed) or inventory.unreadable
    if not (survey.workspace.subjects or inventory.charts or has_gaps or request.live):
        raise UpgradePlanError(
            f"There is no cluster config and no Kubernetes object in {_named(request.paths)}, "
            "so a pass would mean nothing. Check the path."
        )
    followed = None
    try:
        start = survey.begin()
    except NoVersionError as error:
        if not request.to or survey.target.kubernetes is None:
            raise UpgradePlanError(f"{error}\nOr name the version to check: --to 1.25.") from None
        distribution, there, reached = _check_on_its_own(survey, survey.target.kubernetes)
    else:
        distribution = start.distribution
        is_typed = request.to and not request.to_in_settings
        followed = None if is_typed else followed_plan(survey, start)
        there, reached = _check_from(survey, start, followed)
    unreadable = [each for each in inventory.unassessed if each.file in inventory.unreadable]
    for notice, gaps in (
        (finding_types.UNREADABLE, [*unreadable, *survey.workspace.charts.gaps.values()]),
        (finding_types.UNREAD_LIVE, list(unread(survey.live))),
    ):
        for each in gaps:
            place = Place(each.file, each.line, key=each.reason)
            survey.ledger.add(notice, "warning", each.reason, each.remedy, place)
    target = {"rke": there.rke, "kubernetes": there.kubernetes} | _check_installs(survey, there)
    versions = {name: at.text for name, at in target.items() if at and at != UNKNOWN}
    result = survey.result(distribution, reached=reached, target=versions)
    if followed:
        planned = _with_planned_versions(survey, start, there, followed)
        findings = followed.covering(survey.ledger.findings(0), planned)
        result = replace(result, findings=findings)
    return publishable(result)


def _with_planned_versions(
    survey: Survey, start: Start, there: Stop, followed: FollowedPlan
) -> set[str]:
    """Judge the releases that the plan has at the next hop. Returns what that puts right."""
    hop = followed.next_hop()
    last = hop.number if hop and not survey.request.to else len(followed.plan.steps)
    ahead = [step for step in followed.ahead if step.number <= last]
    planned = {move.component: move.to for step in ahead for move in step.moves}
    releases = {c: version(planned.get(c.copy.id) or c.copy.version.text) for c in survey.courses}
    ledgers = survey.ledger.blank(), survey.ledger.blank()
    exposures = survey.exposures(start.distribution, patched=True)
    stops = start.stop, there if hop else start.stop
    for ledger, stop, held in zip(ledgers, stops, (_as_asked(survey), releases), strict=True):
        _check_installs(survey, there, held, ledger)
        report = RouteReport(survey.router(start, survey.target), ledger, survey.workspace.place_of)
        if stop.kubernetes != UNKNOWN:
            report.move(1, stop, stop, exposures)
            report.hazards()
    today, then = ({each.id for each in ledger.entries} for ledger in ledgers)
    for finding in ledgers[1].entries:
        survey.ledger.enter(finding)
    return today - then


def _named(paths: Sequence[str]) -> str:
    return ", ".join("standard input" if path == STDIN else path for path in paths)


def _as_asked(survey: Survey) -> dict[Course, Version]:
    """Each install at the release that --to names, or else as it is."""
    return {
        course: course.choices[-1] if course.wish else course.copy.version
        for course in survey.courses
    }


def _check_installs(
    survey: Survey,
    there: Stop,
    releases: Mapping[Course, Version] | None = None,
    ledger: Ledger | None = None,
) -> dict[str, Version]:
    releases = _as_asked(survey) if releases is None else releases
    report = InstallReport(survey.workspace, ledger or survey.ledger, survey.request)
    exposures = survey.exposures(Distribution.PLAIN, patched=False)
    requirements = Requirements(survey.workspace, report.ledger, exposures)
    versions = {course.copy.id: release for course, release in releases.items()}
    platform = Platform(there.kubernetes, versions.get("rancher"))
    for course, release in releases.items():
        report.stands(None, course, release, platform)
        report.exposed(None, course, release, platform, is_new=bool(course.wish))
        copy = course.copy
        requirements.floors(None, copy, copy.version, release, report.place(copy))
        if not course.is_goal(release):
            Shortfall(survey.ledger, report.place).of(course, release, platform)
    report.finish(survey.courses, end=None)
    return versions


def _check_from(
    survey: Survey, start: Start, followed: FollowedPlan | None = None
) -> tuple[Stop, bool]:
    if start.stop.kubernetes == UNKNOWN:
        _judge(survey, start.distribution, start.stop, start.stop)
        return start.stop, True
    here, distribution, wish = start.stop, start.distribution, survey.target.kubernetes
    hop = replace(survey.target, kubernetes=here.kubernetes.next_line)
    router = survey.router(start, survey.target if survey.request.to else hop)
    step = followed.next_hop() if followed and not survey.request.to else None
    stop = stop_in(step.state) if step else None
    if stop and stop.rke and stop.rke not in survey.catalog.releases:
        stop = None  # the plan was made from a binary that is newer than the catalog
    is_next = stop and stop.kubernetes.line <= here.kubernetes.next_line
    route = Route((here, stop), reached=True) if stop and is_next else router.route()
    report = RouteReport(router, survey.ledger, survey.workspace.place_of)
    before, there = route.moves[-1] if route.moves else (here, here)
    if not survey.request.to:
        route = replace(route, reached=True)  # a cluster at its end is not at fault for that
        _judge(survey, distribution, here, here)
        report.move(1, here, here, survey.exposures(distribution, patched=True))
    elif not route.reached and isinstance(wish, Version):
        before, there = there, _stop_for(wish, distribution, survey)
    _judge(survey, distribution, here, there)
    if route.reached and there != here:
        report.move(1, before, there, router.exposures)
    elif survey.request.to and route.reached:
        report.move(1, here, here, survey.exposures(distribution, patched=True))
    report.finish(route)
    return there, route.reached


def _check_on_its_own(
    survey: Survey, wish: Version | Literal["latest"]
) -> tuple[Distribution, Stop, bool]:
    """Nothing says what runs today, so the files are judged as if on the target already."""
    config = survey.workspace.config
    distribution = distribution_of(survey.inventory, config, survey.stated, survey.target, None)
    check_target(survey.target, survey.catalog, distribution, None)
    report_repeated_keys(survey.inventory, survey.ledger, None)
    last = max(stop.kubernetes.line for stop in listed_stops(survey.catalog, distribution))
    there = _stop_for(last if wish == "latest" else wish, distribution, survey)
    survey.enrol(distribution, there, {})
    _judge(survey, distribution, there, there)
    router = survey.router(Start(distribution, there, ()), Target(there.kubernetes))
    report = RouteReport(router, survey.ledger, survey.workspace.place_of)
    report.move(1, there, there, router.exposures)
    report.hazards()
    if there.kubernetes.line > last:
        survey.ledger.add(finding_types.UNREACHABLE, "blocker", *beyond_rke1(last))
    return distribution, there, there.kubernetes.line <= last


def findings_beyond(plan: Plan, root: Path, edited: Mapping[str, bytes]) -> tuple[str, ...]:
    """The ids of what `check` would begin to report once the plan's last hop is taken."""
    survey = Survey(
        replace(plan.request, to={}, avoid={}, via={}), root, edited, recorded=plan.target
    )
    if not survey.inventory.checkout.plan_directories:
        return ()
    start = survey.begin(plan.steps, plan.installs, plan.target)
    here = start.stop
    _judge(survey, start.distribution, here, here)
    _check_installs(survey, here)
    now = {each.id for each in survey.ledger.entries}
    _check_installs(survey, _check_from(survey, start)[0])
    return tuple(sorted({each.id for each in survey.ledger.entries} - now))


def _stop_for(wish: Version, distribution: Distribution, survey: Survey) -> Stop:
    builds = survey.catalog.builds
    stops = [s for s in listed_stops(survey.catalog, distribution) if s.kubernetes.within(wish)]
    free = [
        s
        for s in stops
        if s.kubernetes not in builds or not builds[s.kubernetes].needs_subscription
    ]
    return max(free or stops, default=Stop(wish))


def _judge(survey: Survey, distribution: Distribution, before: Stop, after: Stop) -> None:
    config = survey.workspace.config
    addons = [deployed(c.copy, c.copy.version, release) for c, release in _as_asked(survey).items()]
    addons += bundled(before, after, distribution, config)
    context = survey.workspace.context_of(distribution, before, after, addons, stays=True)
    is_known = after.kubernetes != UNKNOWN
    rules = [rule for rule in all_rules().values() if is_known or rule.components]
    Migration(survey.workspace, survey.ledger, context, rules).survey(survey.tell)
    report_charts(survey.workspace, survey.ledger, after.kubernetes, None)
