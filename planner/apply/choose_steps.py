"""Which steps `apply`, `done` and `undo` are for, with and without --wave and --cluster."""

from collections.abc import Sequence

from migrations.wording import listed
from planner.apply.plan_directory import PlanDirectory
from planner.errors import UpgradePlanError
from planner.model.order import Order
from planner.model.plan import Step
from planner.model.shell import cluster_option


def to_apply(directory: PlanDirectory, cluster: str | None, *, wave: bool) -> list[Step]:
    marks = directory.progress.steps
    left = [each for each in _of(directory.plan.steps, cluster) if not directory.is_done(each)]
    if not left:
        return []
    steps = [each for each in left if each.wave == left[0].wave and each.id not in marks]
    steps = steps if wave else steps[:1]
    names = {name for each in steps for name in each.clusters}
    for each in (e for e in left if e.id in marks):
        if not steps or not (wave or (names and names.isdisjoint(each.clusters))):
            option = cluster_option(each.cluster)
            raise UpgradePlanError(
                f"Step {each.number} ({each.title}) is applied to the files, but not marked done.\n"
                f"Carry it out (`{directory.command('status')}{option}` shows how), then run "
                f"`{directory.command('done')}{option}`."
            )
    for step in steps:
        if awaited := awaited_by(directory, step, steps):
            raise UpgradePlanError(waiting_text(step, awaited))
    return steps


def awaited_by(directory: PlanDirectory, step: Step, along: Sequence[Step] = ()) -> list[Step]:
    """The steps that are not done, and have to be before this one is applied."""
    plan, marks = directory.plan, directory.progress.steps
    if not plan.clusters:
        return []
    if along[1:] and step.wave == min(e.wave for e in plan.steps if not directory.is_done(e)):
        others = [each for each in directory.applied_steps if each.wave != step.wave]
    else:
        others = list(plan.steps)
    mates = (e for e in others if e.wave == step.wave and e.number < step.number)
    earlier = [e for e in mates if e.id not in marks and {*e.clusters} & {*step.clusters}]
    found = [*Order(plan.clusters).awaited_by(step, others, marks), *earlier]
    return [each for each in {e.id: e for e in found}.values() if each not in along]


def waiting_text(step: Step, awaited: Sequence[Step]) -> str:
    names = listed((f"step {each.number} ({each.title})" for each in awaited), most=3)
    return f"Step {step.number} ({step.title}) has to wait for {names} to be done."


def to_mark(directory: PlanDirectory, cluster: str | None, *, wave: bool) -> list[Step]:
    """Empty if none is applied."""
    applied = _of(directory.applied_steps, cluster)
    if wave:
        return [each for each in applied if each.wave == applied[0].wave]
    if not cluster and len({each.clusters for each in applied}) > 1:
        raise UpgradePlanError(
            f"{len(applied)} steps are applied, on different clusters. Say which is done with "
            "--cluster NAME, or pass --wave for all of the wave."
        )
    return applied[:1]


def to_take_back(directory: PlanDirectory, steps: Sequence[Step], cluster: str | None) -> Step:
    """The last of `steps`, which are marked."""
    if not (own := _of(steps, cluster)):
        raise UpgradePlanError(f"{cluster} has no step to take back.")
    step = own[-1]
    mates = {each.clusters for each in steps if each.wave == step.wave}
    if not cluster and step.cluster and len(mates) > 1:
        raise UpgradePlanError(
            f"Wave {step.wave} has steps on several clusters. Say which to take back with "
            "--cluster NAME."
        )
    if cluster and step.cluster != cluster:
        option = f"pass{cluster_option(step.cluster)}" if step.cluster else "leave --cluster out"
        if not step.cluster and step is not steps[-1]:
            option = f"first take back the later steps of the others, and then {option}"
        raise UpgradePlanError(
            f"The last step of {cluster} is step {step.number} ({step.title}), which other "
            f"clusters have taken too. To take it back for all of them, {option}."
        )
    later = (each for each in directory.marked if each.number > step.number)
    for each in (e for e in later if not set(e.clusters).isdisjoint(step.clusters)):
        raise UpgradePlanError(
            f"Step {each.number} ({each.title}) builds on step {step.number}. Take it back first: "
            f"`{directory.command('undo')}{cluster_option(each.cluster)}`."
        )
    return step


def _of(steps: Sequence[Step], cluster: str | None) -> list[Step]:
    return [each for each in steps if cluster is None or cluster in each.clusters]
