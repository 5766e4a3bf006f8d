"""`refresh`: plan the rest again, from where the cluster really stands."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Literal

from msgspec import Struct

from compat.graph import Pairing, Stop, pairing
from compat.records import replace
from compat.versions import version
from planner.apply.changes import Changes, changes_between
from planner.apply.commit import require_in_repository, save
from planner.apply.commit_message import record_message
from planner.apply.evidence import Reading, agree, avoided_move, live_readings, named
from planner.apply.plan_directory import PlanDirectory, opened
from planner.apply.replan import carried_out_at, replanned
from planner.apply.stated_versions import renewed_settings
from planner.apply.verify_progress import Position, describe, is_set_by_hand, position_of
from planner.errors import UpgradePlanError
from planner.model.plan import Request, Step
from planner.model.progress import OutsideChange
from planner.pipeline.ask import looked_at
from planner.request.options import Options, amended
from planner.request.versions import check_can_run, is_past, stated_versions


class Refreshed(Struct, frozen=True):
    directory: PlanDirectory
    changes: Changes
    commit: str | None = None


def refresh(path: Path, root: Path, options: Options, *, commit: bool = False) -> Refreshed:
    with opened(path, root) as stored:
        if stored.progress.trial and (problem := position_of(stored).directory.problem):
            raise UpgradePlanError(problem)
        if commit:
            require_in_repository(stored)
        request = looked_at(options, amended(stored.plan.request, options, root), root)
        stored.require_cluster(options.cluster)
        if stored.plan.clusters:
            at, lowers = _stated_by_cluster(stored, options), list(options.from_)
            directory = all_up_to_date(stored, request, at, live=options.live, fetch=options.fetch)
        else:
            position = position_of(stored.with_marks_in_order(), request, fetch=options.fetch)
            stated = _stated(position, options.from_, stored, live=options.live)
            directory, lowers = (
                brought_up_to_date(position, request, stated),
                [e.id for e in stated],
            )
        changes = changes_between(stored, directory)
        contents = directory.files_to_write() | renewed_settings(directory, lowers)
        message = record_message("Refresh the upgrade plan", changes.sentences)
        return Refreshed(directory, changes, save(directory, contents, message if commit else None))


def _stated(
    position: Position, given: Mapping[str, str], stored: PlanDirectory, *, live: bool
) -> list[Reading]:
    stated = stated_readings("--from", given, position)
    if live and not stored.plan.request.exit:
        stated += live_readings(position.files().state)
    # A mark that fits no step may have said that an edit has not reached the cluster.
    if (doubtful := position.differences_except(stated)) and not stored.has_marks_in_order:
        cause = "and the plan's progress does not say whether the cluster runs that"
        raise _doubt(doubtful[0], cause, position.directory)
    return stated


def _stated_by_cluster(stored: PlanDirectory, options: Options) -> dict[str, Mapping[str, str]]:
    if options.cluster and (options.to or options.avoid or options.via):
        raise UpgradePlanError(
            "--to, --avoid and --via hold for all clusters. For one, write them in its table of "
            "the settings."
        )
    if options.from_ and not options.cluster:
        raise UpgradePlanError("--from: say which cluster runs that, with --cluster NAME.")
    return {options.cluster: options.from_} if options.cluster else {}


def all_up_to_date(
    stored: PlanDirectory,
    request: Request,
    at: Mapping[str, Mapping[str, str]],
    *,
    live: bool = False,
    fetch: bool = False,
) -> PlanDirectory:
    """For a plan of all clusters. `at` has the versions that a person has stated, by cluster."""
    whole = position_of(stored.with_marks_in_order(), request, fetch=fetch)
    if whole.estate is None:
        raise UpgradePlanError(str(whole.unread))
    parts, missing = {}, set[str]()
    for name, position in whole.parts.items():
        if position.unread:  # which the new plan reports
            continue
        before = position.directory
        evidence = _evidence(position, _stated(position, at.get(name, {}), stored, live=live))
        for id in evidence.keys() - before.state.keys():
            raise UpgradePlanError(
                f"The plan has no {id} on {name}. Write its version in the settings, under "
                f"clusters.{name}.from."
            )
        parts[name] = after = _with_evidence(position, evidence)
        if after.progress.steps != before.progress.steps:
            remedy = f"If it was rolled back, run `{before.command('undo')}` first."
            if before.applied_step:
                remedy = f"If it was upgraded, run `{before.command('done')} --at NAME=VERSION`."
            raise UpgradePlanError(f"What {name} runs does not fit its last step. {remedy}")
        done = (each.id for each in before.marked if before.is_done(each))
        missing |= {patch.id for id in done for patch in position.missing.get(id, ())}
    directory = whole.directory.with_parts(_with_one_rancher(parts, whole.directory))
    steps = (
        replace(each, patches=tuple(p for p in each.patches if p.id not in missing))
        for each in directory.plan.steps
    )
    directory = directory.with_plan(replace(directory.plan, steps=tuple(steps)))
    return replanned(directory, request, fetch=fetch)


def _with_one_rancher(
    parts: Mapping[str, PlanDirectory], directory: PlanDirectory
) -> dict[str, PlanDirectory]:
    """What one cluster shows of a change to its Rancher holds for all that it manages."""
    hosts = {each.name: each.rancher for each in directory.plan.clusters}
    before = {name: each.state.get("rancher") for name, each in directory.parts(parts).items()}
    changed = (name for name, each in parts.items() if each.state.get("rancher") != before[name])
    now = {hosts[name]: (name, parts[name].state.get("rancher")) for name in changed}
    found = dict(parts)
    for name, each in parts.items():
        witness, release = now.get(hosts[name], (name, None))
        if release and before[name] and each.state["rancher"] != release:
            last = each.last_step.id if each.last_step else None
            change = OutsideChange(last, "rancher", before[name], release, f"The cluster {witness}")
            found[name] = each.with_progress(outside=(*each.progress.outside, change))
    return found


def _doubt(found: Reading, cause: str, directory: PlanDirectory) -> UpgradePlanError:
    return UpgradePlanError(
        f"{found.statement}, {cause}.\nSay which version runs: "
        f"`{directory.command('refresh')} --from {found.id}=VERSION`. Or add --live."
    )


def stated_readings(
    option: Literal["--from", "--at"], given: Mapping[str, str], position: Position
) -> list[Reading]:
    today = position.files()
    inputs = today.state.inputs
    stated = stated_versions(given, inputs.catalog, option)
    if not inputs.request.exit and stated.kubernetes:
        seen = [each.version for each in today.readings if each.id == "kubernetes"]
        check_can_run(option, stated.kubernetes, inputs.catalog)
        distribution = today.state.start.distribution
        if distribution.owns(stated.kubernetes) or not stated.kubernetes.build:
            distribution.check_stated(option, stated.kubernetes, seen)
    return [Reading(id, version(text), option, option) for id, text in given.items()]


def brought_up_to_date(
    position: Position, request: Request, stated: Sequence[Reading]
) -> PlanDirectory:
    """What is `stated` outranks the files, and the files outrank the record."""
    directory, today = position.directory, position.files()
    if directory.applied_steps[1:]:
        raise UpgradePlanError(
            f"{len(directory.applied_steps)} steps of a wave are applied. Mark them done, or take "
            f"them back with `{directory.command('undo')}`, before you plan again."
        )
    if request.exit:
        request = replace(request, from_=request.from_ | {e.id: e.version.text for e in stated})
    else:
        evidence = _evidence(position, stated)
        directory = _with_evidence(position, evidence)
        request = _with_start(request, directory, evidence, today.readings)
        if (step := directory.applied_step) and (move := avoided_move(step, request)):
            raise UpgradePlanError(
                f"Step {step.number} is applied, and goes to {named(move.component, move.to)}, "
                f"which --avoid rules out.\nTake it back first: `{directory.command('undo')}`."
            )
    # A step that is applied is worked out again as a whole. One that is done keeps what is left.
    steps = tuple(
        replace(s, patches=tuple(p for p in s.patches if p not in position.missing.get(s.id, ())))
        if directory.is_done(s)
        else s
        for s in directory.plan.steps
    )
    directory = directory.with_plan(replace(directory.plan, steps=steps))
    directory = replanned(directory, request, fetch=today.state.inputs.fetch)
    return directory.with_progress(keeps_settings=bool(request.settings))  # each caller renews them


def _evidence(position: Position, stated: Sequence[Reading]) -> dict[str, Reading]:
    """By install, the reading that decides. Raises where only a person can tell."""
    directory, readings = position.directory, position.files().readings
    found = {each.id: each for each in reversed(stated)}
    for id, each in found.items():  # `1.26` means the release of it that the files name
        fitting = (e.version for e in readings if e.id == id and e.version.within(each.version))
        recorded = [version(directory.state[id])] if id in directory.state else []
        own = (e for e in (*recorded, *fitting) if e.within(each.version))
        found[id] = replace(each, version=next(own, each.version))
    pending = directory.applied_step
    for each in sorted(position.differences, key=lambda each: each.version, reverse=True):
        if each.id in found:
            continue
        move = pending.move_of(each.id) if pending else None
        if move and each.agrees_with(move.from_):  # a pin that is still to be changed by hand
            continue
        was_moved = any(step.move_of(each.id) for step in directory.marked)
        is_behind = each.version < version(directory.state[each.id])
        if move or (is_behind and (was_moved or each.kind == "report")):
            raise UpgradePlanError(describe(each, directory))
        _require_no_contradiction(each, readings, directory)
        found[each.id] = each
    return found


def _require_no_contradiction(
    found: Reading, readings: Sequence[Reading], directory: PlanDirectory
) -> None:
    """A pin says what was asked for, and a report what once ran. Neither shows which is newer."""
    settings = directory.plan.request.settings
    if found.kind == "report" and found.agrees_with(directory.progress.undone.get(found.id)):
        raise _doubt(found, "and the step to that version was taken back", directory)
    for other in readings:
        is_rival = other.id == found.id and other.kind != found.kind and other.source != settings
        if is_rival and not agree(other.version, found.version):
            raise _doubt(found, f"but {other.source} says {other.version}", directory)


def _with_evidence(position: Position, evidence: Mapping[str, Reading]) -> PlanDirectory:
    directory, today, evidence = position.directory, position.files(), dict(evidence)
    if step := directory.applied_step:
        directory = _with_applied_step_settled(directory, step, evidence)
    while not directory.applied_step and (step := _rolled_back(directory, evidence)):
        directory = directory.without([step])
    state, last = directory.state, directory.last_step
    changes = [
        OutsideChange(last.id if last else None, id, state.get(id), each.version.text, each.source)
        for id, each in evidence.items()
        if (id in state or id == "rke") and not each.agrees_with(state.get(id))
    ]
    # Whoever upgraded Kubernetes by hand may have used another RKE binary.
    moved = next((each for each in changes if each.component == "kubernetes"), None)
    if moved and moved.now and "rke" in state and "rke" not in evidence:
        stop = Stop(version(moved.now), version(state["rke"]))
        if pairing(today.state.inputs.catalog, stop) is Pairing.UNKNOWN:
            changes.append(OutsideChange(moved.after, "rke", state["rke"], None, moved.source))
    directory = directory.with_progress(outside=(*directory.progress.outside, *changes))
    others = [each for each in today.readings if not each.agrees_with(directory.state.get(each.id))]
    overruled = directory.progress.overruled | {
        id: tuple(each.version.text for each in others if each.id == id) for id in evidence
    }
    return directory.with_progress(overruled={id: each for id, each in overruled.items() if each})


def _with_applied_step_settled(
    directory: PlanDirectory, step: Step, evidence: dict[str, Reading]
) -> PlanDirectory:
    """Takes out of `evidence` what only says that the step is, or is not yet, carried out."""
    main, at = step.main_move, {}
    for id, each in list(evidence.items()):
        move = step.move_of(id)
        if move and each.agrees_with(move.from_) and each.kind != "--at":
            del evidence[id]
        elif (move or each.kind == "--at") and not each.agrees_with(step.state[id]):
            if move and move == main and move.from_ and each.version < version(move.from_):
                raise UpgradePlanError(
                    f"{each.statement}, and step {step.number}, which is applied to the files, "
                    f"starts from {move.from_}.\n"
                    f"Take the step back first: `{directory.command('undo')}`."
                )
            at[id] = each.version
    is_carried_out = main and (
        main.component in at or any(e.kind == "--at" for e in evidence.values())
    )
    return carried_out_at(directory, step, at) if is_carried_out else directory


def _rolled_back(directory: PlanDirectory, evidence: Mapping[str, Reading]) -> Step | None:
    """The last step, if the cluster is back where that started, or further back."""
    step = directory.last_step
    move = step.main_move if step else None
    reading = evidence.get(move.component) if move else None
    if not (move and move.from_ and reading) or reading.agrees_with(move.to):
        return None
    return None if is_past(reading.version, version(move.from_)) else step


def _with_start(
    request: Request,
    directory: PlanDirectory,
    evidence: Mapping[str, Reading],
    readings: Sequence[Reading],
) -> Request:
    """Until a step is applied, the request says where the plan starts."""
    state, from_ = directory.state, dict(request.from_)
    from_ |= {id: e.version.text for id, e in evidence.items() if id not in state}
    if directory.marked:
        return replace(request, from_=from_)
    by_hand = (e.id for e in readings if e.id not in evidence and is_set_by_hand(e, directory))
    from_ |= {id: state[id] for id in by_hand if id in state}
    stated = {id for id, each in evidence.items() if each.kind == "--from"}
    for id in stated | {each.component for each in directory.progress.outside}:
        each = evidence.get(id)
        is_found_again = each and (each.kind == "live" or (each.kind == "pin" and not request.live))
        if is_found_again or (id not in state and id not in stated):
            from_.pop(id, None)
        elif id in state and (each or state[id] != directory.plan.current.get(id)):
            from_[id] = state[id]
    return replace(request, from_=from_)
