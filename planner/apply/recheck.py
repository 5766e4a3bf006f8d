"""Hold a step against today's files, just before it is applied."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from compat.records import replace
from compat.versions import version
from migrations.wording import listed
from planner.apply.as_component import as_if_edited
from planner.apply.edited_files import StaleStepError
from planner.apply.evidence import agree, avoided_move, named
from planner.apply.rework import Reworked, reworked
from planner.apply.verify_progress import Position
from planner.charts.store import ChartUnavailableError
from planner.cluster.identify import ClusterState
from planner.model.plan import Finding, Patch, Plan, Step, files_of
from planner.output.wording import place_of


def rechecked(position: Position, step: Step) -> tuple[Finding, ...]:
    """The step's new findings. Raises StaleStepError if today's files need other edits."""
    if not (estate := position.estate):
        return _alone(position, step)
    known = {each.name for each in position.directory.plan.clusters}
    if new := estate.clusters.keys() - known:
        raise StaleStepError(f"The plan does not know of {listed(sorted(new), most=6)}.")
    if not step.is_shared:
        return _alone(position.parts[step.clusters[0]], step)
    for name in step.clusters:
        estate.others[name].is_moving_along = True
    try:
        return tuple(_together([position.parts[name] for name in step.clusters], step))
    finally:
        for name in step.clusters:
            estate.others[name].is_moving_along = False


def _together(parts: Sequence[Position], step: Step) -> Iterator[Finding]:
    """Only the first cluster met the files as they are. The others met its edits to them."""

    def kinds(patches: Iterable[Patch]) -> dict[tuple[object, ...], Patch]:
        return {(p.file, p.object, p.namespace, p.rule, p.summary): p for p in patches}

    found, planned = dict[tuple[object, ...], Patch](), kinds(step.patches)
    for part in parts:
        again = _reworked(part, step)
        own = [patch for _, patch in again.patches]
        operations = [each.operations for each in step.patches] if part is parts[0] else None
        if odd := [p for p in own if operations is not None and p.operations not in operations]:
            raise _other_edits(step, files_of(odd))
        found |= kinds(own)
        yield from again.findings
    if different := found.keys() ^ planned.keys():
        raise _other_edits(step, sorted({(found | planned)[key].file for key in different}))


def _reworked(position: Position, step: Step) -> Reworked:
    directory, state = position.directory, position.files().state
    step = next(each for each in directory.plan.steps if each.id == step.id)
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
    again = reworked(directory, state, step)
    _require_same_charts(directory.plan, step, state)
    return again


def _alone(position: Position, step: Step) -> tuple[Finding, ...]:
    directory, again = position.directory, _reworked(position, step)
    if tuple(patch for _, patch in again.patches) == step.patches:
        return tuple(again.findings)
    result, fresh = as_if_edited(directory), as_if_edited(directory)
    result.add(step)  # other patches may still give the same files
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
        raise _other_edits(step, files, "".join(list(more)[:10]) + reasons)
    return tuple(again.findings)


def _other_edits(step: Step, files: Sequence[str], details: str = "") -> StaleStepError:
    return StaleStepError(
        f"Since the plan was made, the files have changed so that step {step.number} needs "
        f"other edits to {listed(files, most=4)}.{details}"
    )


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
