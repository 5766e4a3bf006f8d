"""`check`: with a target, all that is broken there. Without, what is broken now or next."""

from collections.abc import Mapping
from pathlib import Path

from compat.graph import UNKNOWN, Stop
from compat.records import replace
from planner.cluster.current_version import NoVersionError, Start, check_target, cluster_type
from planner.cluster.identify import ClusterState, identify, state_at
from planner.cluster.view import ClusterView
from planner.errors import UpgradePlanError
from planner.files.paths import STDIN
from planner.model.plan import Plan
from planner.model.progress import History
from planner.pipeline.assemble import assemble
from planner.pipeline.checked import Checked, checked
from planner.pipeline.followed_plan import followed_plan
from planner.pipeline.plan import offering_clusters, read_cluster_files, read_estate
from planner.request.resolve import Asked
from planner.schedule.check import Check, stop_for


def make_check(asked: Asked) -> Checked:
    request = replace(asked.request, avoid={}, via={})
    asked = replace(asked, request=request)
    if request.all_clusters:
        from planner.pipeline.estate.check import check_all  # no other run waits for its import

        return check_all(read_estate(asked), check_of)
    with offering_clusters(asked):
        view = read_cluster_files(asked)
        require_something_to_check(view)
        return check_of(view)


def check_of(view: ClusterView) -> Checked:
    request, followed = view.inputs.request, None
    try:
        check = Check(identify(view))
    except NoVersionError as error:
        check = Check(_on_the_target(view, error))
        there, reached = check.as_if_there()
    else:
        is_typed = request.to and not request.to_in_settings
        followed = None if is_typed else followed_plan(check.state)
        there, reached = check.from_today(followed.next_hop() if followed else None)
    if request.replace:
        from planner.schedule.replacement.study import checked_account  # no other run needs it

        account = checked_account(check.state, check.view, check.findings, there.kubernetes)
    schedule = check.result(there, reached=reached)
    plan = assemble(check.state, account.added_to(schedule) if request.replace else schedule)
    if followed:
        planned = followed.versions(is_whole=bool(request.to))
        put_right = check.with_planned(planned, there, hops=bool(followed.next_hop()))
        plan = replace(plan, findings=followed.covering(check.findings.in_order(0), put_right))
    return checked(plan, check.patches)


def require_something_to_check(view: ClusterView) -> None:
    repository, request = view.repository, view.inputs.request
    has_gaps = any(each.file != STDIN for each in repository.unassessed) or repository.unreadable
    if not (view.subjects or repository.charts or has_gaps or request.live):
        paths = ", ".join("standard input" if path == STDIN else path for path in request.paths)
        raise UpgradePlanError(
            f"There is no cluster config and no Kubernetes object in {paths}, "
            "so a pass would mean nothing. Check the path."
        )


def _on_the_target(view: ClusterView, error: NoVersionError) -> ClusterState:
    """Nothing says what runs today, so the files are judged as if on the target already."""
    target = view.inputs.target
    if not view.inputs.request.to or target.kubernetes is None:
        raise NoVersionError(f"{error}\nOr name the version to check: --to 1.25.") from None
    start = Start(*cluster_type(view, target, None), Stop(UNKNOWN), ())
    check_target(target, start)
    start = replace(start, stop=stop_for(target.kubernetes, start))
    return replace(state_at(view, start, None, {}, view.inputs.findings()), installs=())


def findings_beyond(plan: Plan, root: Path, edited: Mapping[str, bytes]) -> tuple[str, ...]:
    """The ids of what `check` would begin to report once the plan's last hop is taken."""
    request = replace(plan.request, to={}, avoid={}, via={})
    view = read_cluster_files(
        Asked(
            request, root, edited, History(plan.steps, plan.installs, plan.target, (), plan.cluster)
        )
    )
    if not view.repository.checkout.plan_directories:
        return ()
    check = Check(identify(view))
    here, findings = check.start.stop, check.findings
    check.run_rules(here, here)
    check.addons_on(here, check.as_asked, findings)
    now = {each.id for each in findings.entries}
    check.addons_on(check.from_today()[0], check.as_asked, findings)
    return tuple(sorted({each.id for each in findings.entries} - now))
