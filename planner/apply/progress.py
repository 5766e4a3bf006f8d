"""`done`: record that the cluster has been through a step."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from msgspec import Struct

from compat.grouping import grouped
from compat.records import replace
from compat.versions import version
from migrations.wording import listed
from planner.apply.changes import changes_between
from planner.apply.commit import require_in_repository, save
from planner.apply.commit_message import record_message
from planner.apply.evidence import Reading, agree, live_readings, named
from planner.apply.plan_directory import PlanDirectory, opened
from planner.apply.refresh import Refreshed, brought_up_to_date, stated_readings
from planner.apply.stated_versions import renewed_settings
from planner.apply.verify_progress import Position, describe, position_of
from planner.cluster.live_evidence import live_claims
from planner.errors import UpgradePlanError
from planner.model.live import NODES, WHOLE_CLUSTER
from planner.model.plan import Step
from planner.pipeline.ask import looked_at
from planner.request.options import Options


class Recorded(Struct, frozen=True):
    directory: PlanDirectory
    step: Step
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
) -> Recorded:
    """The versions of --at are the options' `from_`."""
    if undo and (options.from_ or options.live):
        raise UpgradePlanError(
            "--undo only marks the last step as not done. Leave --at and --live out."
        )
    with opened(path, root) as directory:
        if commit:
            require_in_repository(directory)
        if undo:
            return _take_back(directory, commit)
        return _mark(directory, options, commit, resolved)


def _mark(
    directory: PlanDirectory, options: Options, commit: bool, resolved: Sequence[str]
) -> Recorded:
    position = position_of(directory, looked_at(options, directory.plan.request, directory.root))
    step = _applied_step(position)
    directory.require_known(resolved)
    position = replace(position, directory=position.directory.with_resolved(resolved))
    position.directory.require_no_blocker(step)
    stated = _stated(position, step, options.from_)
    remarks = _check_files(position, step, stated)
    if options.live:
        _check_cluster(position, step, stated)
    before, refreshed = position.directory, None
    if any(not each.agrees_with(step.state[each.id]) for each in stated):
        directory = brought_up_to_date(position, before.plan.request, stated)
        refreshed = Refreshed(directory, changes_between(before, directory))
        contents, step = directory.files_to_write(), directory.plan.steps[step.number - 1]
    else:
        ids = {each.id for each in stated}
        overruled = {e.id: (e.version.text,) for e in position.differences if e.id in ids}
        directory = before.with_progress(
            overruled=before.progress.overruled | overruled,
            steps=before.progress.steps | {step.id: "done"},
            keeps_settings=bool(before.plan.request.settings),
        )
        contents = dict(directory.progress_file())
    contents |= renewed_settings(directory)
    title = f"Record that step {step.number} is done: {step.title}"
    made = save(directory, contents, record_message(title) if commit else None)
    return Recorded(directory, step, remarks, refreshed, made)


def _applied_step(position: Position) -> Step:
    directory, step = position.directory, position.directory.next_step
    if problem := directory.problem:
        raise UpgradePlanError(problem)
    if step is None:
        raise UpgradePlanError(f"Every step of {directory.path} is done already.")
    if step.id not in directory.progress.steps:
        position.require_agreement()
        raise UpgradePlanError(
            f"Step {step.number} ({step.title}) is not applied to the files, so it cannot be "
            f"done. Run `{directory.command('apply')}` first."
        )
    return step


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
    if reading is None:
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


def _take_back(directory: PlanDirectory, commit: bool) -> Recorded:
    """For a step that was marked too early. Its edits stay."""
    done = [step for step in directory.marked if directory.is_done(step)]
    if not done:
        raise UpgradePlanError(
            f"No step of {directory.path} is done, so there is nothing to take back."
        )
    if later := position_of(directory).directory.applied_step:
        raise UpgradePlanError(
            f"Step {later.number} is applied on top of step {done[-1].number}. Take it back first: "
            f"`{directory.command('undo')}`."
        )
    step, earlier = done[-1], dict.fromkeys((step.id for step in done[:-1]), "done")
    directory = directory.with_progress(steps=earlier | {step.id: "applied"})
    moved = [move.component for move in step.moves]
    contents = directory.progress_file() | renewed_settings(directory, moved)
    message = record_message(f"Record that step {step.number} is not done: {step.title}")
    made = save(directory, contents, message if commit else None)
    return Recorded(directory, step, (), None, made)
