"""A plan directory with the steps that are not applied planned again."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from compat.catalog import Catalog
from compat.records import replace
from compat.versions import Version, version
from migrations.wording import listed, unused
from planner.apply.as_component import as_if_edited
from planner.apply.evidence import disagreements_at, named
from planner.apply.plan_directory import PlanDirectory, folder_of, require_same_files
from planner.apply.rerun import plan_for, state_for
from planner.apply.reverse import with_values_of_today
from planner.apply.rework import reworked
from planner.apply.verify_progress import move_by_hand, position_of
from planner.cluster.identify import ClusterState
from planner.errors import UpgradePlanError
from planner.model import finding_types
from planner.model.findings import Findings
from planner.model.plan import Finding, Move, Plan, Request, Step
from planner.model.progress import History
from planner.model.shell import cluster_option
from planner.on_progress import OnProgress, silent
from planner.pipeline.plan import read_estate
from planner.request.resolve import Asked


def replanned(
    directory: PlanDirectory,
    request: Request,
    on_progress: OnProgress = silent,
    *,
    fetch: bool = False,
) -> PlanDirectory:
    """By today's files and the plan's decisions, from the recorded versions."""
    for step in _falling_short(directory):
        option = cluster_option(step.cluster)
        raise UpgradePlanError(
            f"Step {step.number} ({step.title}) is applied, but the files have changed since, and "
            "the step now needs more changes.\n"
            "If the cluster has not been through it, take it back first: "
            f"`{directory.command('undo')}{option}`.\n"
            f"If it has, record that first: `{directory.command('done')}{option}`."
        )
    if request.all_clusters:
        return _all_replanned(
            directory, Asked(request, directory.root, {}, History(), on_progress, fetch)
        )
    old, kept, root = directory.plan, directory.marked, directory.root
    edited = as_if_edited(directory).after
    history = directory.history_to_plan_from
    state = state_for(Asked(request, root, edited, history, on_progress, fetch))
    plan = plan_for(state)
    if old.new_cluster and not kept:
        require_same_files(old, plan)
    elif old.new_cluster:  # it is built, from the files as they were written
        plan = replace(plan, keys=old.keys, new_cluster=old.new_cluster)
    catalog = state.inputs.published
    expected = _pins_under_way(directory, state, plan)
    found = (each for each in plan.findings if each.id not in expected)
    plan = replace(plan, findings=(*_skips(directory, catalog, len(plan.steps)), *found))
    if kept:
        current = {finding.id for finding in plan.findings}
        past = [f for f in old.findings if f.step and f.step <= len(kept) and f.id not in current]
        known = {*old.current, *(each.id for each in old.installs)}
        new = [e for e in plan.installs if not (e.id in known or e.comes_with_kubernetes)]
        plan = replace(
            plan,
            current={**old.current, **{e.id: e.version for e in new if e.version}},
            installs=(*old.installs, *new),
            findings=(*past, *plan.findings),
        )
    return directory.with_plan(replace(plan, steps=tuple(_in_their_folders(plan.steps, old))))


def _pins_under_way(directory: PlanDirectory, state: ClusterState, new: Plan) -> set[str]:
    """The new disagreements that only show a pin being set by hand, as its step asks."""
    step, move = directory.next_step, move_by_hand("kubernetes", directory)
    if not (step and move):
        return set()
    again = new.steps[step.number - 1 : step.number]
    if not any(each.move_of("kubernetes") == move for each in again):
        return set()
    known = {each.id for each in directory.plan.findings if each.step == step.number}
    return disagreements_at(state, move.from_, move.to) - known


def _all_replanned(directory: PlanDirectory, asked: Asked) -> PlanDirectory:
    from planner.pipeline.estate.plan import plan_all  # no other run waits for its import

    old, kept, decisions = directory.plan, directory.marked, directory.progress.decisions
    parts = directory.parts(each.name for each in old.clusters)
    histories = {name: each.history_to_plan_from for name, each in parts.items()}
    estate = read_estate(replace(asked, history=History(decisions=decisions), histories=histories))
    plan = plan_all(estate, kept)
    rows = {each.name: each for each in plan.clusters}
    for row in (each for each in old.clusters if parts[each.name].marked):
        new = rows.get(row.name, row)
        current, installs = new.current | row.current, row.installs
        rows[row.name] = replace(new, current=current, installs=installs)
    numbers = {step.id: step.number for step in plan.steps}
    moved = {step.number: numbers[step.id] for step in kept}
    current_ids = {each.id for each in plan.findings}
    past = (
        replace(each, step=moved[each.step], later_steps=())
        for each in old.findings
        if each.step in moved and each.step and each.id not in current_ids
    )
    plan = replace(
        plan,
        clusters=tuple(rows.values()),
        current=old.current if kept else plan.current,
        findings=(*past, *plan.findings),
    )
    return directory.with_plan(plan)


def _falling_short(directory: PlanDirectory) -> Iterator[Step]:
    """The applied steps, which have not been carried out yet, that would now fail."""
    steps = [e for e in directory.applied_steps if e.id not in directory.progress.overlaid]
    if not steps:
        return
    names = {each.clusters[0] for each in steps if each.clusters}
    before = position_of(directory.without(directory.applied_steps), only=names)
    for step in steps:
        own = before.parts.get(step.clusters[0], before) if step.clusters else before
        again = reworked(own.directory, own.files().state, step)
        if again.patches or any(each.severity == "blocker" for each in again.findings):
            yield step


def carried_out_at(
    directory: PlanDirectory, step: Step, at: Mapping[str, Version]
) -> PlanDirectory:
    """With an applied step done, and rewritten for the versions that it really went to."""
    before = step.state_before
    state = step.state | {id: each.text for id, each in at.items()}
    if "kubernetes" in at:  # what it bundles is not what was planned
        bundled = {e.id for e in directory.plan.installs if e.comes_with_kubernetes}
        state = {
            id: v for id, v in state.items() if id in ("kubernetes", "rke") or id not in bundled
        }
    title, id = step.title, step.id
    for name, release in at.items():
        planned, real = step.state[name].removeprefix("v"), release.text.removeprefix("v")
        title, id = title.replace(planned, real), id.replace(planned, real)
    others = {each.id for each in directory.marked if each is not step}
    amended = replace(
        with_values_of_today(step, directory.root),
        id=unused(id, others),
        title=title,
        amended=True,
        folder=folder_of(step),
        moves=tuple(Move(n, before.get(n), v) for n, v in state.items() if before.get(n) != v),
        state=state,
        support={n: "unknown" if n in at else step.support.get(n, "unknown") for n in state},
    )
    progress, plan = directory.progress, directory.plan
    marks = {id: mark for id, mark in progress.steps.items() if id != step.id}
    return directory.with_plan(
        replace(plan, steps=(*plan.steps[: step.number - 1], amended))
    ).with_progress(
        steps=marks | {amended.id: "done"},
        overlaid={amended.id if id == step.id else id: e for id, e in progress.overlaid.items()},
        outside=tuple(
            replace(each, after=amended.id) if each.after == step.id else each
            for each in progress.outside
        ),
    )


def _skips(directory: PlanDirectory, catalog: Catalog, steps: int) -> tuple[Finding, ...]:
    findings, last = Findings(), directory.last_step
    if directory.plan.request.exit:  # a new cluster starts from no version
        return ()
    outside = [e for e in directory.progress.outside if e.after == (last.id if last else None)]
    moves = [Move(each.component, each.before, each.now) for each in outside]
    for move in [*moves, *filter(None, [last.main_move if last else None])]:
        if skipped := list(_skipped_minors(move, catalog)):
            findings.add(
                finding_types.SKIPPED_MINOR,
                "warning",
                f"{named(move.component, move.from_)} became {move.to} outside the plan's route. "
                f"If that was one upgrade, it skipped {listed(skipped)}, which is not supported.",
                "Ask whoever did it. If it was one upgrade, check that everything is healthy, and "
                "read the release notes of what was skipped.",
                step=len(directory.marked) + 1,
                topic=f"{move.component} {move.to}",
            )
    return findings.in_order(steps)


def _skipped_minors(move: Move, catalog: Catalog) -> Iterator[Version]:
    name = move.component.partition("@")[0]
    addon = catalog.addons.get(name)
    if not (move.from_ and move.to) or not (addon or name in ("kubernetes", "rancher")):
        return
    old, new = version(move.from_).line, version(move.to).line
    known = catalog.minors if name == "kubernetes" else [e.line for e in catalog.rancher]
    known = [release.version.line for release in addon.releases] if addon else known
    between = [line for line in sorted(set(known)) if old < line < new]
    if addon is None or addon.rule == "one-minor" or (addon.rule == "two-minors" and between[1:]):
        yield from between


def _in_their_folders(steps: Sequence[Step], old: Plan) -> Iterator[Step]:
    """A step keeps its folder, and a new one gets a name that sorts between its neighbours."""
    kept = {step.id: folder_of(step) for step in old.steps}
    taken, last = {kept[step.id] for step in steps if step.id in kept}, "00"
    for step in steps:
        if (name := kept.get(step.id)) is None:
            later = (kept[each.id] for each in steps[step.number :] if each.id in kept)
            prefix = f"{int(''.join(takewhile(str.isdigit, last))) + 1:02}"
            if prefix >= next(later, "a").partition("-")[0]:
                prefix = f"{last}a"
            name = unused(re.sub(r"^\d+", prefix, folder_of(replace(step, folder=None))), taken)
        last = name.partition("-")[0]
        usual = replace(step, folder=None)
        yield usual if name == folder_of(usual) else replace(step, folder=name)
