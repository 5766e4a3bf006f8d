"""Apply a plan's next step to the files, unless a check or a blocker stops it."""

import shutil
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field  # noqa: TID251 - a Struct has no hidden fields
from pathlib import Path

from planner.apply.as_component import as_if_edited, overlay_steps
from planner.apply.choose_steps import to_apply
from planner.apply.commit import save
from planner.apply.commit_message import record_message, step_message
from planner.apply.edited_files import Edits, StaleStepError
from planner.apply.plan_directory import PlanDirectory, opened, waiting_for
from planner.apply.recheck import rechecked
from planner.apply.rerun import state_for
from planner.apply.verify_progress import Position, position_of
from planner.errors import UpgradePlanError
from planner.files.paths import relative
from planner.model.plan import Finding, Plan, Step
from planner.model.progress import Progress
from planner.model.replacement import is_replacement
from planner.model.shell import path_argument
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
    wave: bool = False,
    cluster: str | None = None,
) -> Applied:
    if all_steps and (wave or cluster):
        raise UpgradePlanError("--all takes every step. Leave out --wave and --cluster, or --all.")
    if commit and all_steps:
        raise UpgradePlanError(
            "--all is for a scratch branch and never commits. Leave out --all or --commit."
        )
    with opened(path, root) as stored:
        stored.require_cluster(cluster)
        if overlay and (stored.plan.clusters or wave):
            raise UpgradePlanError(
                "--overlay takes one step of a plan for one cluster. Leave it or --wave out, or "
                "plan each cluster with --cluster."
            )
        position = position_of(stored, only=_clusters_of_next(stored, cluster, wave, all_steps))
        directory, plan, progress = position.directory, stored.plan, position.directory.progress
        steps = [step for step in plan.steps if step.id not in progress.steps]
        home = _component_home(progress, overlay, root)
        if not all_steps:
            position.require_agreement()
            steps = to_apply(directory, cluster, wave=wave)
        if not steps:
            return Applied(plan, (), ())
        if home and any(map(is_replacement, steps)):
            raise UpgradePlanError(
                "The steps of --replace add and delete releases, so they edit the files in place. "
                "Plan them apart from the steps that you apply with --overlay."
            )
        try:
            edits = in_place = as_if_edited(directory)
            for step in steps:
                in_place.add(step)
            new = tuple(
                e for step in ([] if all_steps else steps) for e in rechecked(position, step)
            )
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
            _require_resolved(directory, steps, new, resolved)
        built, not_built = _real_builds(position, edits, steps)
        hops = [step for step in plan.steps if step.move_of("kubernetes")]
        if not (all_steps or plan.request.exit or plan.clusters) and hops[-1:] == steps:
            directory = directory.with_progress(beyond=findings_beyond(plan, root, in_place.after))
        marks = progress.steps | dict.fromkeys((step.id for step in steps), "applied")
        directory = directory.with_progress(steps=marks, trial=all_steps)
        made = save(
            directory,
            edits.files() | directory.progress_file(),
            step_message(plan, steps, new) if commit else None,
            expected=edits.originals(),
            first=record_message(f"Record the upgrade plan before step {steps[0].number}"),
        )
    return Applied(plan, tuple(steps), files, edits, made, component, built, not_built, new)


def _clusters_of_next(
    directory: PlanDirectory, cluster: str | None, wave: bool, all_steps: bool
) -> set[str] | None:
    """What is wrong with another cluster's files does not stop these."""
    with suppress(UpgradePlanError):  # the files may show that a mark no longer holds
        steps = [] if all_steps else to_apply(directory, cluster, wave=wave)
        return {name for each in steps for name in each.clusters} or None
    return {cluster} if cluster else None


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
    builds = position.estate.members.listing.deliveries.builds if position.estate else None
    deleted = {(p.file, p.object) for step in steps for p in step.patches if p.action == "delete"}
    verdict = verify_builds(builds or state.view.builds, before, edits.after, deleted)
    if verdict.faults:
        what = f"these {len(steps)} steps" if steps[1:] else f"step {steps[0].number}"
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


def _require_resolved(
    directory: PlanDirectory,
    steps: Sequence[Step],
    found: Sequence[Finding],
    resolved: Sequence[str],
) -> None:
    directory.require_known(resolved, found)
    blockers = (each for each in found if each.severity == "blocker")
    if new := [each for each in blockers if each.id not in directory.progress.resolved]:
        raise UpgradePlanError(
            "Since the plan was made, a change to the files has added a blocker for step "
            f"{new[0].step}.{waiting_for(new)}\n\n{_refresh_advice(directory)}"
        )
    for step in steps:
        directory.require_no_blocker(step)
