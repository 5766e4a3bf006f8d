"""Hold a plan's recorded progress against the files, which anyone may have changed."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec import Struct

from compat.versions import maybe_version, version
from migrations.wording import listed
from planner.apply.as_component import as_if_edited
from planner.apply.edited_files import StaleStepError, not_in_root
from planner.apply.evidence import Reading, file_readings
from planner.apply.plan_directory import PlanDirectory, opened
from planner.apply.rerun import state_for
from planner.apply.reverse import missing_patches
from planner.cluster.identify import ClusterState
from planner.errors import UpgradePlanError
from planner.model.plan import Move, Patch, Plan, Request, Step, files_of
from planner.pipeline.plan import read_estate
from planner.request.resolve import Asked
from planner.request.versions import is_past, is_short_of

if TYPE_CHECKING:
    from planner.cluster.estate.estate import Estate

_PINS = ("kubernetes-version", "release-version", "pinned-version")


class Today(Struct, frozen=True):
    """The files, read for a cluster that stands where the progress has it."""

    state: ClusterState
    readings: Sequence[Reading]
    """Empty for a plan that leaves RKE1, whose versions are those of another cluster."""


class Position(Struct, frozen=True):
    directory: PlanDirectory
    """Without an applied step whose edits have since been taken out of the files."""
    today: Today | None = None
    unread: str | None = None
    """Why the files could not be read, so that the progress is taken on trust."""
    differences: Sequence[Reading] = ()
    """The versions in the files that are not the recorded ones."""
    missing: Mapping[str, Sequence[Patch]] = {}
    """By step id, the patches that are no longer in the files."""
    parts: "Mapping[str, Position]" = {}
    """Of a plan for all clusters, those that were asked for."""
    estate: "Estate | None" = None

    def files(self) -> Today:
        if self.today is None:
            raise UpgradePlanError(str(self.unread))
        return self.today

    def differences_except(self, stated: Sequence[Reading]) -> list[Reading]:
        """Without the installs whose versions a person or the cluster has stated."""
        return [each for each in self.differences if all(each.id != e.id for e in stated)]

    @property
    def conflicts(self) -> list[str]:
        """Each reason why it is not safe to go on, with what to do."""
        directory = self.directory
        if problem := directory.problem:
            return [problem]
        if self.parts:
            return [f"{name}: {each}" for name, own in self.parts.items() for each in own.conflicts]
        found = [describe(each, directory) for each in self.differences]
        return found or [
            f"Step {step.number} ({step.title}) is marked {directory.progress.steps[step.id]}, but "
            f"its edits to {listed(files_of(self.missing[step.id]), most=4)} are gone.\n"
            f"To plan them again, run `{directory.command('refresh')}`."
            for step in directory.marked
            if step.id in self.missing
        ]

    def require_agreement(self) -> None:
        if conflicts := self.conflicts:
            raise UpgradePlanError("\n".join(conflicts))


def position_in(path: Path, root: Path, cluster: str | None = None) -> Position:
    with opened(path, root) as directory:
        directory.require_cluster(cluster)
        return position_of(directory, only=[cluster] if cluster else None)


def position_of(
    directory: PlanDirectory,
    request: Request | None = None,
    *,
    fetch: bool = False,
    only: Collection[str] | None = None,
) -> Position:
    """`request` stands in for the plan's own, to bring in what the cluster says now.

    Of a plan for all clusters, `only` some may be held against the files.
    """
    request = request or directory.plan.request
    if directory.plan.clusters:
        return _position_of_all(directory, request, fetch, only)
    position = _position(directory, lambda: _today(directory, request, fetch))
    if position.directory is directory:
        return position
    return position_of(position.directory, request, fetch=fetch)


def _position_of_all(
    directory: PlanDirectory, request: Request, fetch: bool, only: Collection[str] | None
) -> Position:
    parts = directory.parts(each.name for each in directory.plan.clusters if each.current)
    histories = {name: each.history for name, each in parts.items()}
    try:
        _require_paths(directory.plan, directory.root)
        asked = Asked(request, directory.root, fetch=fetch, histories=histories)
        estate = read_estate(asked, parts.keys() if only is None else only)
    except UpgradePlanError as error:
        return Position(directory, unread=str(error))

    def today(name: str) -> Today:
        if state := estate.states.get(name):
            return Today(state, list(file_readings(state)))
        gone = f"The files no longer show this cluster. Run `{directory.command('refresh')}`."
        raise UpgradePlanError(f"{name}: {estate.failures.get(name, gone)}")

    names = [name for name in parts if only is None or name in only]
    found = {name: _position(parts[name], partial(today, name)) for name in names}
    marks = directory.progress.steps
    if lost := {id for e in names for id in parts[e].progress.steps if _is_lost(id, found[e])}:
        kept = {id: mark for id, mark in marks.items() if id not in lost}
        return _position_of_all(
            directory.with_progress(steps=kept, trial=False), request, fetch, only
        )
    unread = next((each.unread for each in found.values() if each.unread), None)
    first = None if unread else next((each.today for each in found.values()), None)
    return Position(directory, first, unread, parts=found, estate=estate)


def _is_lost(id: str, position: Position) -> bool:
    return id not in position.directory.progress.steps


def _position(directory: PlanDirectory, read: Callable[[], Today]) -> Position:
    """If it has another directory, then that is all it has, and the files have to be read again."""
    applied = [step for step in directory.marked if not directory.is_done(step)]
    try:
        _require_paths(directory.plan, directory.root)
        missing = _missing(directory)
        edited = next((step for step in applied if step.patches), None)
        is_undone = edited and len(missing.get(edited.id, ())) == len(edited.patches)
        today = None if is_undone else read()
    except UpgradePlanError as error:
        return Position(directory, unread=str(error))
    if today is None or (edited and _is_put_back(edited, today.readings)):
        done = {id: mark for id, mark in directory.progress.steps.items() if mark == "done"}
        return Position(directory.with_progress(steps=done, trial=False))
    return Position(directory, today, None, list(_differences(directory, today.readings)), missing)


def _require_paths(plan: Plan, root: Path) -> None:
    for each in (*plan.request.paths, *filter(None, [plan.cluster.config])):
        if not (root / each).exists():
            raise UpgradePlanError(not_in_root(each, root))


def _today(directory: PlanDirectory, request: Request, fetch: bool) -> Today:
    try:
        edited = as_if_edited(directory).after
    except StaleStepError as error:
        raise UpgradePlanError(
            f"{error}\n"
            f"That step is in the Component in {directory.progress.overlay}, which may no longer "
            "build. Fix the Component, and make a new plan."
        ) from None
    state = state_for(Asked(request, directory.root, edited, directory.history, fetch=fetch))
    return Today(state, [] if request.exit else list(file_readings(state)))


def _missing(directory: PlanDirectory) -> dict[str, list[Patch]]:
    found: dict[str, list[Patch]] = {}
    later: set[tuple[str, str | None, str | None]] = set()
    for step in reversed(directory.marked):
        overlaid = directory.progress.overlaid.get(step.id)
        in_component = [p for p in step.patches if overlaid and p.id in overlaid.patches]
        # What a later step has edited again may well look as it did before.
        own = [p for p in step.patches if p not in in_component and _place(p) not in later]
        found[step.id] = missing_patches(own, directory.root)
        if overlaid and overlaid.files:
            is_gone = not any((directory.root / file).exists() for file in overlaid.files)
            found[step.id] += in_component * is_gone
        later |= set(map(_place, step.patches))
    return {id: patches for id, patches in found.items() if patches}


def _place(patch: Patch) -> tuple[str, str | None, str | None]:
    return patch.file, patch.object, patch.namespace


def _sets_pin(step: Step) -> bool:
    return any(patch.rule in _PINS for patch in step.patches)


def _is_put_back(step: Step, readings: Sequence[Reading]) -> bool:
    move = step.main_move
    pin = next((e for e in readings if move and (e.id, e.kind) == (move.component, "pin")), None)
    if not (move and pin and _sets_pin(step)):
        return False
    return pin.agrees_with(move.from_) and not pin.agrees_with(move.to)


def _differences(directory: PlanDirectory, readings: Sequence[Reading]) -> Iterator[Reading]:
    state, plan = directory.state, directory.plan
    moved = {move.component for step in directory.marked for move in step.moves}
    moved |= {each.component for each in directory.progress.outside if each.after}
    for each in readings:
        if each.id not in state or each.agrees_with(state[each.id]):
            continue
        if each.kind == "report" and each.version < version(state[each.id]):
            yield from [each] * _has_gone_back(each, directory)
            continue
        if each.version.text in directory.progress.overruled.get(each.id, ()):
            continue
        # The plan has reported what it found in the files when it was made.
        at_first = (
            e.version
            for i in plan.installs
            if i.id == each.id
            for e in i.evidence
            if e.file and maybe_version(e.version)  # a chart may have had a range
        )
        if each.id not in moved and any(map(each.agrees_with, at_first)):
            continue
        if not is_set_by_hand(each, directory):
            yield each


def move_by_hand(id: str, directory: PlanDirectory) -> Move | None:
    """A pin that no patch can move is changed by hand, before its step is applied."""
    step = directory.next_step
    return step.move_of(id) if step and not _sets_pin(step) else None


def is_set_by_hand(found: Reading, directory: PlanDirectory) -> bool:
    move = move_by_hand(found.id, directory)
    return bool(move and found.kind == "pin" and found.agrees_with(move.to))


def _has_gone_back(report: Reading, directory: PlanDirectory) -> bool:
    """Most reports are only old. Not so one that has already shown the recorded version."""
    progress, reached = directory.progress, directory.done_state.get(report.id)
    if reached is None or not is_short_of(report.version, version(reached)):
        return False
    if report.source == directory.plan.request.settings:  # what was overruled there is rewritten
        return progress.keeps_settings
    if report.version.text in progress.overruled.get(report.id, ()):
        return False
    return any((e.source, e.now) == (report.source, reached) for e in progress.outside)


def describe(found: Reading, directory: PlanDirectory) -> str:
    """A difference, with what to do about it."""
    id, recorded = found.id, directory.state[found.id]
    record = f"{directory.command('refresh')} --from {id}={found.version}"
    step = next((each for each in reversed(directory.marked) if each.move_of(id)), None)
    move = step.move_of(id) if step else None
    if step and move and not directory.is_done(step):
        other = (
            f"If the cluster has been upgraded to {found.version}, run "
            f"`{directory.command('done')} --at {id}={found.version}`.\nOtherwise set"
        )
        is_upgrade = not move.from_ or is_past(found.version, version(move.from_))
        return (
            f"{found.statement}, but step {step.number} takes it to {recorded}.\n"
            f"{other if is_upgrade else 'Set'} it to {recorded}, or take the step back: "
            f"`{directory.command('undo')}`."
        )
    if found.version > version(recorded):
        return (
            f"{found.statement}, but the plan has it at {recorded}.\n"
            f"If the cluster runs {found.version}, run `{record}`.\n"
            f"If it still runs {recorded}, put the file back."
        )
    if move and step == directory.last_step and found.agrees_with(move.from_):
        record = directory.command("undo")
    cause = f"step {step.number} is marked done and took it to" if step else "the plan has it at"
    return (
        f"{found.statement}, but {cause} {recorded}.\n"
        f"If the cluster was rolled back, run `{record}`.\n"
        f"If it runs {recorded}, correct the file."
    )
