"""`done`: record that the cluster has been through a step."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from compat.grouping import grouped
from compat.records import replace
from compat.versions import version
from migrations.wording import listed
from planner.apply.changes import changes_between
from planner.apply.choose_steps import to_mark, to_take_back
from planner.apply.commit import require_in_repository, save
from planner.apply.commit_message import record_message
from planner.apply.evidence import Reading, agree, live_readings, named
from planner.apply.plan_directory import PlanDirectory, opened
from planner.apply.refresh import Refreshed, all_up_to_date, brought_up_to_date, stated_readings
from planner.apply.stated_versions import renewed_settings
from planner.apply.verify_progress import Position, describe, position_of
from planner.cluster.live_evidence import live_claims
from planner.errors import UpgradePlanError
from planner.model.live import NODES, WHOLE_CLUSTER
from planner.model.plan import Step
from planner.model.shell import cluster_option
from planner.pipeline.ask import looked_at
from planner.request.options import Options


class Recorded(Struct, frozen=True):
    directory: PlanDirectory
    steps: Sequence[Step]
    remarks: Sequence[str]
    refreshed: Refreshed | None = None
    """If the step went to another version, so that the rest was planned again."""
    commit: str | None = None


def record(
    path: Path,
    root: Path,
    options: Options,
    *,
    undo: bool = False,
    commit: bool = False,
    resolved: Sequence[str] = (),
    wave: bool = False,
) -> Recorded:
    """The versions of --at are the options' `from_`."""
    if undo and (options.from_ or options.live or wave or resolved):
        raise UpgradePlanError(
            "--undo only marks the last step as not done. Leave --at, --live, --resolved and "
            "--wave out."
        )
    with opened(path, root) as directory:
        if commit:
            require_in_repository(directory)
        directory.require_cluster(options.cluster)
        if undo:
            return _take_back(directory, commit, options.cluster)
        return _mark(directory, options, commit, resolved, wave)


def _mark(
    stored: PlanDirectory, options: Options, commit: bool, resolved: Sequence[str], wave: bool
) -> Recorded:
    marked = to_mark(stored, options.cluster, wave=wave)
    names = {name for each in marked for name in each.clusters} or None
    request = looked_at(options, stored.plan.request, stored.root, only=names)
    position = position_of(stored, request, only=names)
    steps = _applied_steps(position, options.cluster, wave)
    stored.require_known(resolved)
    position = replace(position, directory=position.directory.with_resolved(resolved))
    before, remarks, stated = position.directory, list[str](), list[Reading]()
    if options.from_:
        _require_one_applied(before, steps[0])
    for step in steps:
        before.require_no_blocker(step)
        for own, its_step in _as_each_has_it(position, step):
            stated = _stated(own, its_step, options.from_)
            remarks += _check_files(own, its_step, stated)
            if options.live:
                _check_cluster(own, its_step, stated)
    marks = before.progress.steps | {each.id: "done" for each in steps}
    step, refreshed = steps[0], None
    if any(not each.agrees_with(step.state[each.id]) for each in stated):
        if before.plan.clusters:
            at = dict.fromkeys(
                step.clusters if step.is_shared else step.clusters[:1], options.from_
            )
            directory = all_up_to_date(before.with_progress(steps=marks), before.plan.request, at)
        else:
            directory = brought_up_to_date(position, before.plan.request, stated)
            steps = [directory.plan.steps[step.number - 1]]
        refreshed = Refreshed(directory, changes_between(before, directory))
        contents = directory.files_to_write()
    else:
        ids = {each.id for each in stated}
        overruled = {e.id: (e.version.text,) for e in position.differences if e.id in ids}
        directory = before.with_progress(
            overruled=before.progress.overruled | overruled,
            steps=marks,
            keeps_settings=bool(before.plan.request.settings),
        )
        contents = dict(directory.progress_file())
    contents |= renewed_settings(directory)
    title = f"Record that step {step.number} is done: {steps[0].title}"
    if steps[1:]:
        title = f"Record that {len(steps)} steps of wave {step.wave} are done"
    made = save(directory, contents, record_message(title) if commit else None)
    return Recorded(directory, steps, list(dict.fromkeys(remarks)), refreshed, made)


def _as_each_has_it(position: Position, step: Step) -> Iterator[tuple[Position, Step]]:
    """For the cluster that takes the step, or for each that does."""
    names = step.clusters if step.is_shared and not step.move_of("rancher") else step.clusters[:1]
    for own in [position.parts[name] for name in names if position.parts] or [position]:
        yield own, next(each for each in own.directory.plan.steps if each.id == step.id)


def _require_one_applied(directory: PlanDirectory, step: Step) -> None:
    mates = (each for each in directory.applied_steps if each.id != step.id)
    for each in (e for e in mates if not e.clusters or {*e.clusters} & {*step.clusters}):
        raise UpgradePlanError(
            f"--at is for one step, and step {each.number} is applied too. Take that back first: "
            f"`{directory.command('undo')}`."
        )


def _applied_steps(position: Position, cluster: str | None, wave: bool) -> list[Step]:
    directory = position.directory
    if problem := directory.problem:
        raise UpgradePlanError(problem)
    if steps := to_mark(directory, cluster, wave=wave):
        return steps
    left = (each for each in directory.plan.steps if not directory.is_done(each))
    step = next((each for each in left if cluster in (None, *each.clusters)), None)
    if step is None:
        raise UpgradePlanError(f"Every step of {cluster or directory.path} is done already.")
    position.require_agreement()
    raise UpgradePlanError(
        f"Step {step.number} ({step.title}) is not applied to the files, so it cannot be "
        f"done. Run `{directory.command('apply')}{cluster_option(cluster)}` first."
    )


def _stated(position: Position, step: Step, at: Mapping[str, str]) -> list[Reading]:
    directory = position.directory
    if at and directory.plan.request.exit:
        raise UpgradePlanError("--at: the new cluster's files are written for one release.")
    readings = stated_readings("--at", at, position) if at else []
    for each in readings:
        move, option = step.move_of(each.id), f"--at {each.id}={each.version}"
        is_binary = each.id == "rke" and step.moves_platform and "rke" in step.state
        if not (is_binary or (move and move == step.main_move)):
            own = f"moves {step.main_move.component}" if step.main_move else "moves no version"
            raise UpgradePlanError(
                f"{option}: step {step.number} {own}. To correct another version, run "
                f"`{directory.command('refresh')} --from {each.id}={each.version}`."
            )
        is_upgrade = not (move and move.from_) or each.version > version(str(move and move.from_))
        if not (is_binary or is_upgrade):
            raise UpgradePlanError(
                f"{option}: the step started from {move and move.from_}, so that is no upgrade. "
                f"If you rolled it back, run `{directory.command('undo')}`."
            )
    return readings


def _check_files(position: Position, step: Step, stated: Sequence[Reading]) -> list[str]:
    """What the step has not moved is only mentioned: it will stop the next `apply`."""
    directory = position.directory
    if position.unread:
        return [f"The files were not checked. {position.unread}"]
    if step.id in position.missing and not stated:
        position.require_agreement()
    others = position.differences_except(stated)
    if moved := [each for each in others if step.move_of(each.id)]:
        raise UpgradePlanError(describe(moved[0], directory))
    runs = {each.id: each.version for each in stated}
    return [describe(each, directory) for each in others] + [
        f"{pin.statement}. Change it to {runs[pin.id]}, or the next rollout will change the "
        "cluster's version."
        for pin in position.files().readings
        if pin.kind == "pin" and pin.id in runs and not agree(pin.version, runs[pin.id])
    ]


def _check_cluster(position: Position, step: Step, stated: Sequence[Reading]) -> None:
    expected = step.state | {each.id: each.version.text for each in stated}
    if lacks := list(_not_shown(position, step, expected)):
        raise UpgradePlanError(
            f"The cluster does not show step {step.number} ({step.title}) as done, so nothing was "
            "recorded.\n" + "\n".join(f"  {each}" for each in lacks)
        )


def _not_shown(position: Position, step: Step, expected: Mapping[str, str]) -> Iterator[str]:
    state = position.files().state
    if state.inputs.request.live is None:
        yield f"{state.inputs.settings.file} has no context for {position.directory.only}."
        return
    for gap in state.inputs.live.gaps:
        if gap.what in (WHOLE_CLUSTER, NODES):
            yield f"--live could not read {gap.what}: {gap.cause}."
            return
    claims = live_claims(state.inputs.live) if "kubernetes" in expected else ()
    others = (each for each in claims if not agree(each.version, version(expected["kubernetes"])))
    for found, sources in grouped((each.version.text, each.source) for each in others).items():
        yield f"Expected {expected['kubernetes']}, and found {found} on {listed(sources, most=4)}."
    if step.moves_platform or not (move := step.main_move):
        return
    id = move.component
    reading = next((each for each in live_readings(state) if each.id == id), None)
    if move.to is None:  # the step removes it
        yield from [f"--live still sees {id}."] * bool(reading)
    elif reading is None:
        yield (
            f"--live does not see {id}. Check it with the step's verify commands, and run this "
            "without --live."
        )
    elif not reading.agrees_with(expected[id]):
        yield f"Expected {named(id, expected[id])}, and found {named(id, reading.version)}."
    elif not next(
        e for installed, e in state.addons.running.items() if installed.id == id
    ).is_rolled_out:
        yield f"The rollout of {named(id, expected[id])} has not finished. Try again when it has."


def _take_back(directory: PlanDirectory, commit: bool, cluster: str | None) -> Recorded:
    """For a step that was marked too early. Its edits stay."""
    done = [step for step in directory.marked if directory.is_done(step)]
    if not done:
        raise UpgradePlanError(
            f"No step of {directory.path} is done, so there is nothing to take back."
        )
    if directory.plan.clusters:
        step, marks = to_take_back(directory, done, cluster), directory.progress.steps
    else:
        directory, step = position_of(directory).directory, done[-1]
        marks = directory.progress.steps
        if (later := directory.applied_step) and later.wave != step.wave:
            raise UpgradePlanError(
                f"Step {later.number} is applied on top of step {step.number}. Take it back first: "
                f"`{directory.command('undo')}`."
            )
    directory = directory.with_progress(steps=marks | {step.id: "applied"})
    moved = [move.component for move in step.moves]
    contents = directory.progress_file() | renewed_settings(directory, moved)
    message = record_message(f"Record that step {step.number} is not done: {step.title}")
    made = save(directory, contents, message if commit else None)
    return Recorded(directory, [step], (), None, made)
