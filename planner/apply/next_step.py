"""Apply a plan's next step to the files, unless a check or a blocker stops it."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field  # noqa: TID251 - a Struct has no hidden fields
from pathlib import Path

from compat.records import replace
from compat.versions import version
from migrations.wording import listed
from planner.apply.as_component import as_if_edited, overlay_steps
from planner.apply.commit import save
from planner.apply.commit_message import record_message, step_message
from planner.apply.edited_files import Edits, StaleStepError
from planner.apply.evidence import agree, avoided_move, named
from planner.apply.plan_directory import PlanDirectory, opened, waiting_for
from planner.apply.rerun import state_for
from planner.apply.rework import reworked
from planner.apply.verify_progress import Position, position_of
from planner.charts.store import ChartUnavailableError
from planner.cluster.identify import ClusterState
from planner.errors import UpgradePlanError
from planner.files.paths import relative
from planner.model.plan import Finding, Plan, Step
from planner.model.progress import Progress
from planner.model.shell import path_argument
from planner.output.wording import place_of
from planner.pipeline.check import findings_beyond
from planner.request.resolve import Asked


@dataclass(frozen=True)
class Applied:
    plan: Plan
    steps: tuple[Step, ...]
    """Empty if there was nothing left to apply."""
    files: tuple[str, ...]
    _edits: Edits | None = field(default=None, repr=False, compare=False)
    commit: str | None = None
    overlay: str | None = None
    """The Component's directory, if patches were added to it."""
    built: tuple[str, ...] = ()
    """The overlays that the real kustomize built before and after."""
    not_built: tuple[str, ...] = ()
    """Those that it would have had to fetch or run something for, or that do not build today."""
    new_findings: tuple[Finding, ...] = ()
    """What today's files give for the step, and the plan does not have."""

    @property
    def diff(self) -> bytes:
        """As `git apply` takes it."""
        return self._edits.diff() if self._edits else b""


def apply_next(
    path: Path,
    root: Path,
    *,
    resolved: Sequence[str] = (),
    all_steps: bool = False,
    dry_run: bool = False,
    overlay: Path | None = None,
    commit: bool = False,
) -> Applied:
    if commit and all_steps:
        raise UpgradePlanError(
            "--all is for a scratch branch and never commits. Leave out --all or --commit."
        )
    with opened(path, root) as stored:
        position = position_of(stored)
        directory, plan, progress = position.directory, stored.plan, position.directory.progress
        steps = [step for step in plan.steps if step.id not in progress.steps]
        home = _component_home(progress, overlay, root)
        if not all_steps:
            position.require_agreement()
            _require_last_step_done(directory)
            steps = steps[:1]
        if not steps:
            return Applied(plan, (), ())
        try:
            edits = in_place = as_if_edited(directory)
            for step in steps:
                in_place.add(step)
            new = () if all_steps else _rechecked(position, steps[0], in_place)
            if home:
                edits, records = overlay_steps(directory, position.files().state.view, steps, home)
                overlaid = progress.overlaid | records
                directory = directory.with_progress(overlay=home, overlaid=overlaid)
        except StaleStepError as error:
            raise UpgradePlanError(f"{error}\n{_refresh_advice(directory)}") from None
        component = home if f"{home}/kustomization.yaml" in edits.after else None
        files = tuple(edits.after)
        if dry_run or (all_steps and not files):  # a trial of nothing leaves no mark
            return Applied(plan, tuple(steps), files, edits, overlay=component, new_findings=new)

        directory = directory.with_resolved(resolved)
        if not all_steps:
            _require_resolved(directory, steps[0], new, resolved)
        built, not_built = _real_builds(position, edits, steps)
        hops = [step for step in plan.steps if step.move_of("kubernetes")]
        if not (all_steps or plan.request.exit) and hops[-1:] == steps:
            directory = directory.with_progress(beyond=findings_beyond(plan, root, in_place.after))
        marks = progress.steps | dict.fromkeys((step.id for step in steps), "applied")
        directory = directory.with_progress(steps=marks, trial=all_steps)
        made = save(
            directory,
            edits.files() | directory.progress_file(),
            step_message(plan, steps[0], new) if commit else None,
            expected=edits.originals(),
            first=record_message(f"Record the upgrade plan before step {steps[0].number}"),
        )
    return Applied(plan, tuple(steps), files, edits, made, component, built, not_built, new)


def _rechecked(position: Position, step: Step, result: Edits) -> tuple[Finding, ...]:
    """The step's new findings. Raises StaleStepError if today's files need other edits."""
    directory = position.directory
    again = reworked(directory, position.files().state, step)
    start = step.state_before
    for id, now in directory.state.items() if not directory.plan.request.exit else ():
        is_own = any(each.component == id for each in directory.progress.outside)
        if is_own and (then := start.get(id)) and not agree(version(then), version(now)):
            raise StaleStepError(
                f"Step {step.number} was planned for {named(id, then)}, but the cluster now runs "
                f"{now}."
            )
    if move := avoided_move(step, directory.plan.request):
        raise StaleStepError(
            f"Step {step.number} goes to {named(move.component, move.to)}, which --avoid rules out."
        )
    _require_same_charts(directory.plan, step, position.files().state)
    if tuple(patch for _, patch in again.patches) == step.patches:
        return tuple(again.findings)
    fresh = as_if_edited(directory)  # other patches may still give the same files
    for number in dict.fromkeys(each[0] for each in again.patches):
        fresh.add(replace(step, patches=tuple(p for n, p in again.patches if n == number)))
    files = sorted(
        f for f in {*fresh.after, *result.after} if fresh.data_of(f) != result.data_of(f)
    )
    if files:
        reasons = "".join(
            f"\n  {place_of(each)}: {each.remedy}"
            for each in (*again.findings, *again.later)
            if each.file in files
        )
        more = dict.fromkeys(
            f"\n  {patch.file}: {patch.summary}"
            for _, patch in again.patches
            if patch.file in files and patch not in step.patches
        )
        raise StaleStepError(
            f"Since the plan was made, the files have changed so that step {step.number} needs "
            f"other edits to {listed(files, most=4)}.{''.join(list(more)[:10])}{reasons}"
        )
    return tuple(again.findings)


def _require_same_charts(plan: Plan, step: Step, state: ClusterState) -> None:
    """A chart that is no longer at hand was judged when the plan was made, and that stands."""
    sources = {each.id: each.source for each in state.addons.installs if each.chart}
    for row in (each for each in plan.charts if each.id in sources and step.move_of(each.id)):
        for at, digest in row.digests.items():
            with suppress(ChartUnavailableError):
                if state.view.store.chart(sources[row.id], version(at)).digest != digest:
                    raise StaleStepError(
                        f"The chart {row.name} {at} has other contents than when the plan was made."
                    )


def _refresh_advice(directory: PlanDirectory) -> str:
    command = directory.command("refresh")
    return f"Nothing was changed. Plan the rest from today's files: `{command}`."


def _real_builds(
    position: Position, edits: Edits, steps: Sequence[Step]
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The overlays that were built, and those that could not be."""
    if not (edits.after and shutil.which("kustomize")):
        return (), ()
    from planner.apply.verify_builds import verify_builds  # no other run waits for its import

    directory, state = position.directory, position.files().state
    if directory.progress.overlaid:  # that state has the Component's patches in the manifests
        state = state_for(Asked(directory.plan.request, directory.root, {}, directory.history))
    before = {file: data for file, data in edits.before.items() if data is not None}
    verdict = verify_builds(state.view.builds, before, edits.after)
    if verdict.faults:
        what = "all steps" if steps[1:] else f"step {steps[0].number}"
        faults = "".join(f"\n  {each}" for each in verdict.faults[:10])
        raise UpgradePlanError(
            f"After {what}, kustomize does not build the expected objects.{faults}\n"
            f"{_refresh_advice(directory)}\n"
            "If that changes nothing, apply the diff from --dry-run and correct it by hand."
        )
    return verdict.built, verdict.skipped


def _component_home(progress: Progress, overlay: Path | None, root: Path) -> str | None:
    home = relative(overlay, root.absolute()) if overlay else None
    is_bound = any(each.patches for id, each in progress.overlaid.items() if id in progress.steps)
    if is_bound and home != progress.overlay:
        raise UpgradePlanError(
            f"Earlier steps went into the Component in {progress.overlay}, and the later ones "
            f"build on them. Pass --overlay {path_argument(root / str(progress.overlay))}."
        )
    if home and (home == "." or home.startswith("..")):
        raise UpgradePlanError(
            f"--overlay {overlay}: the Component needs a directory of its own inside --root."
        )
    return home


def _require_last_step_done(directory: PlanDirectory) -> None:
    if step := directory.applied_step:
        raise UpgradePlanError(
            f"Step {step.number} ({step.title}) is applied to the files, but not marked done.\n"
            f"Carry it out (`{directory.command('status')}` shows how), then run "
            f"`{directory.command('done')}`."
        )


def _require_resolved(
    directory: PlanDirectory, step: Step, found: Sequence[Finding], resolved: Sequence[str]
) -> None:
    directory.require_known(resolved, found)
    blockers = (each for each in found if each.severity == "blocker")
    if new := [each for each in blockers if each.id not in directory.progress.resolved]:
        raise UpgradePlanError(
            "Since the plan was made, a change to the files has added a blocker for step "
            f"{step.number}.{waiting_for(new)}\n\n{_refresh_advice(directory)}"
        )
    directory.require_no_blocker(step)
