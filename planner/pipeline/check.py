"""Findings without a plan: what is broken on one version."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from compat.graph import UNKNOWN, Stop
from compat.records import replace
from compat.versions import Version, version
from migrations.rules import all_rules
from planner.cluster.addons.reconcile import deployed
from planner.cluster.current_version import NoVersionError, Start, check_target, cluster_type
from planner.cluster.live_evidence import unread
from planner.distributions.distribution import Distribution
from planner.distributions.rke1 import beyond_rke1
from planner.distributions.stack import stop_in
from planner.errors import UpgradePlanError
from planner.model import finding_types
from planner.model.findings import Findings, Location
from planner.model.plan import Plan, Request
from planner.on_progress import OnProgress, silent
from planner.pipeline.followed_plan import FollowedPlan, followed_plan
from planner.pipeline.mask_addresses import publishable
from planner.pipeline.survey import Survey
from planner.repository.reader import STDIN
from planner.request.versions import ToVersions
from planner.route.addon_options import AddonOptions, Platform
from planner.route.kubernetes import KubernetesPath
from planner.schedule.addons.requirements import Requirements
from planner.schedule.findings.addons import AddonReport
from planner.schedule.findings.files import report_charts, report_repeated_keys
from planner.schedule.findings.kubernetes import KubernetesReport
from planner.schedule.findings.unreachable import Shortfall
from planner.schedule.run_rules import Migration


def make_check(
    request: Request, root: Path, edited: Mapping[str, bytes] = {}, on_progress: OnProgress = silent
) -> Plan:
    """With a target, all that is broken there. Without, what is broken now or on the next hop."""
    survey = Survey(replace(request, avoid={}, via={}), root, edited, on_progress)
    repository = survey.repository
    has_gaps = any(each.file != STDIN for each in repository.unassessed) or repository.unreadable
    if not (survey.view.subjects or repository.charts or has_gaps or request.live):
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
        start, there, reached = _check_on_its_own(survey, survey.target.kubernetes)
    else:
        is_typed = request.to and not request.to_in_settings
        followed = None if is_typed else followed_plan(survey, start)
        there, reached = _check_from(survey, start, followed)
    unreadable = [each for each in repository.unassessed if each.file in repository.unreadable]
    for notice, gaps in (
        (finding_types.UNREADABLE, [*unreadable, *survey.view.charts.gaps.values()]),
        (finding_types.UNREAD_LIVE, list(unread(survey.live))),
    ):
        for each in gaps:
            place = Location(each.file, each.line, key=each.reason)
            survey.findings.add(notice, "warning", each.reason, each.remedy, place)
    target = {"rke": there.rke, "kubernetes": there.kubernetes} | _check_installs(survey, there)
    versions = {name: at.text for name, at in target.items() if at and at != UNKNOWN}
    result = survey.result(start, reached=reached, target=versions)
    if followed:
        planned = _with_planned_versions(survey, start, there, followed)
        findings = followed.covering(survey.findings.in_order(0), planned)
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
    releases = {
        c: version(planned.get(c.installed.id) or c.installed.version.text)
        for c in survey.addon_options
    }
    both = survey.findings.blank(), survey.findings.blank()
    exposures = survey.exposures(start.distribution, patched=True)
    stops = start.stop, there if hop else start.stop
    for findings, stop, held in zip(both, stops, (_as_asked(survey), releases), strict=True):
        _check_installs(survey, there, held, findings)
        report = KubernetesReport(
            survey.search(start, survey.target), findings, survey.view.location_of
        )
        if stop.kubernetes != UNKNOWN:
            report.move(1, stop, stop, exposures)
            report.hazards()
    today, then = ({each.id for each in findings.entries} for findings in both)
    for finding in both[1].entries:
        survey.findings.enter(finding)
    return today - then


def _named(paths: Sequence[str]) -> str:
    return ", ".join("standard input" if path == STDIN else path for path in paths)


def _as_asked(survey: Survey) -> dict[AddonOptions, Version]:
    """Each install at the release that --to names, or else as it is."""
    return {
        options: options.choices[-1] if options.requested else options.installed.version
        for options in survey.addon_options
    }


def _check_installs(
    survey: Survey,
    there: Stop,
    releases: Mapping[AddonOptions, Version] | None = None,
    findings: Findings | None = None,
) -> dict[str, Version]:
    releases = _as_asked(survey) if releases is None else releases
    report = AddonReport(survey.view, findings or survey.findings, survey.request)
    exposures = survey.exposures(Distribution(survey.catalog), patched=False)
    requirements = Requirements(survey.view, report.findings, exposures)
    versions = {options.installed.id: release for options, release in releases.items()}
    platform = Platform(there.kubernetes, versions.get("rancher"))
    for options, release in releases.items():
        report.stands(None, options, release, platform)
        report.exposed(None, options, release, platform, is_new=bool(options.requested))
        installed = options.installed
        requirements.floors(None, installed, installed.version, release, report.place(installed))
        if not options.is_goal(release):
            Shortfall(survey.findings, report.place).of(options, release, platform)
    report.finish(survey.addon_options, end=None)
    return versions


def _check_from(
    survey: Survey, start: Start, followed: FollowedPlan | None = None
) -> tuple[Stop, bool]:
    if start.stop.kubernetes == UNKNOWN:
        _judge(survey, start, start.stop, start.stop)
        return start.stop, True
    here, distribution, requested = start.stop, start.distribution, survey.target.kubernetes
    hop = replace(survey.target, kubernetes=here.kubernetes.next_line)
    search = survey.search(start, survey.target if survey.request.to else hop)
    step = followed.next_hop() if followed and not survey.request.to else None
    stop = stop_in(step.state) if step else None
    if stop and stop.rke and stop.rke not in survey.catalog.releases:
        stop = None  # the plan was made from a binary that is newer than the catalog
    is_next = stop and stop.kubernetes.line <= here.kubernetes.next_line
    path = KubernetesPath((here, stop), reached=True) if stop and is_next else search.path()
    report = KubernetesReport(search, survey.findings, survey.view.location_of)
    before, there = path.moves[-1] if path.moves else (here, here)
    if not survey.request.to:
        path = replace(path, reached=True)  # a cluster at its end is not at fault for that
        _judge(survey, start, here, here)
        report.move(1, here, here, survey.exposures(distribution, patched=True))
    elif not path.reached and isinstance(requested, Version):
        before, there = there, _stop_for(requested, start)
    _judge(survey, start, here, there)
    if path.reached and there != here:
        report.move(1, before, there, search.exposures)
    elif survey.request.to and path.reached:
        report.move(1, here, here, survey.exposures(distribution, patched=True))
    report.finish(path)
    return there, path.reached


def _check_on_its_own(
    survey: Survey, requested: Version | Literal["latest"]
) -> tuple[Start, Stop, bool]:
    """Nothing says what runs today, so the files are judged as if on the target already."""
    config = survey.view.config
    kind = cluster_type(survey.repository, config, survey.stated, survey.target, None)
    start = Start(*kind, Stop(UNKNOWN), ())
    check_target(survey.target, start)
    report_repeated_keys(survey.repository, survey.findings, None)
    last = max(stop.kubernetes.line for stop in start.distribution.stops())
    there = _stop_for(last if requested == "latest" else requested, start)
    start = replace(start, stop=there)
    survey.enrol(start, {})
    _judge(survey, start, there, there)
    search = survey.search(start, ToVersions(there.kubernetes))
    report = KubernetesReport(search, survey.findings, survey.view.location_of)
    report.move(1, there, there, search.exposures)
    report.hazards()
    if there.kubernetes.line > last:
        survey.findings.add(finding_types.UNREACHABLE, "blocker", *beyond_rke1(last))
    return start, there, there.kubernetes.line <= last


def findings_beyond(plan: Plan, root: Path, edited: Mapping[str, bytes]) -> tuple[str, ...]:
    """The ids of what `check` would begin to report once the plan's last hop is taken."""
    survey = Survey(
        replace(plan.request, to={}, avoid={}, via={}), root, edited, recorded=plan.target
    )
    if not survey.repository.checkout.plan_directories:
        return ()
    start = survey.begin(plan.steps, plan.installs, plan.target)
    here = start.stop
    _judge(survey, start, here, here)
    _check_installs(survey, here)
    now = {each.id for each in survey.findings.entries}
    _check_installs(survey, _check_from(survey, start)[0])
    return tuple(sorted({each.id for each in survey.findings.entries} - now))


def _stop_for(requested: Version, start: Start) -> Stop:
    distribution = start.distribution
    stops = [s for s in start.upgrader.stops(distribution) if s.kubernetes.within(requested)]
    free = [each for each in stops if not distribution.needs_subscription(each.kubernetes)]
    return max(free or stops, default=Stop(requested))


def _judge(survey: Survey, start: Start, before: Stop, after: Stop) -> None:
    config = survey.view.config
    addons = [
        deployed(c.installed, c.installed.version, release)
        for c, release in _as_asked(survey).items()
    ]
    addons += start.distribution.bundled_moves(before, after, config)
    context = survey.view.context_of(start, before, after, addons, stays=True)
    is_known = after.kubernetes != UNKNOWN
    rules = [rule for rule in all_rules().values() if is_known or rule.components]
    Migration(survey.view, survey.findings, context, rules).survey(survey.on_progress)
    report_charts(survey.view, survey.findings, after.kubernetes, None)
