"""After which steps an operator can pause, with everything inside its support window."""

from collections.abc import Collection, Iterable, Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from migrations.wording import listed
from planner.model.finding_types import REQUIRED_AFTER
from planner.model.plan import Plan, Step
from planner.output.html.tracks import Station, Track
from planner.output.wording import PLATFORM, manual_blockers

Safety: TypeAlias = Literal["safe", "unknown", "unsafe"]


class Pause(Struct, frozen=True):
    """What speaks against stopping after a step. In a plan for all, that is of every cluster."""

    unsupported: Sequence[str]
    unknown: Sequence[str]
    unfinished: str
    """What has to follow the step."""

    @property
    def safety(self) -> Safety:
        if self.unsupported or self.unfinished:
            return "unsafe"
        return "unknown" if self.unknown else "safe"


def pauses(
    plan: Plan, rows: Sequence[Sequence[Step]], tracks: Sequence[Track], resolved: Collection[str]
) -> list[Pause]:
    """One for each of `rows`, which is the same step on one cluster or on several."""
    reached: dict[int, list[tuple[int, Station]]] = {}
    for index, track in enumerate(tracks):
        for station in track.stations:
            if station.step:
                reached.setdefault(station.step.number, []).append((index, station))
    doubts = [_doubts(track, track.stations[0]) for track in tracks]
    tasks = {
        number
        for each in manual_blockers(plan.findings)
        if each.rule == REQUIRED_AFTER.id and each.id not in resolved
        for number in (each.step, *each.later_steps)
    }
    follow_ups, found = _follow_ups(plan), []
    for steps in rows:
        for index, station in (pair for each in steps for pair in reached.get(each.number, ())):
            doubts[index] = _doubts(tracks[index], station)
        unfinished = ""
        if any(each.number in tasks for each in steps):
            unfinished = "a manual task has to follow the upgrade"
        elif later := [follow_ups[e.number] for e in steps if e.number in follow_ups]:
            unfinished = f"the edits of step {later[0]} have to follow"
        unsupported, unknown = (
            list(dict.fromkeys(name for each in doubts for name in each[n])) for n in (0, 1)
        )
        found.append(Pause(unsupported, unknown, unfinished))
    return found


def _doubts(track: Track, station: Station) -> tuple[list[str], list[str]]:
    """The installs that are not supported, and those whose support is not known."""
    unsupported, unknown = [], []
    where = f" on {listed(track.names, most=2)}" if track.names else ""
    for id, support in station.support.items():
        install, name = track.install(id), track.title(id) + where
        if install.comes_with_kubernetes and id not in PLATFORM:
            continue  # it fares as the release that bundles it
        if support == "unsupported":
            unsupported.append(name)
        elif support == "unknown" and not install.is_chart:  # the page counts those once
            unknown.append(name)
    return unsupported, unknown


def _follow_ups(plan: Plan) -> dict[int, int]:
    """By a Kubernetes step, the step with the edits that work only after it."""
    last: dict[str, int] = {}
    found = {}
    for step in plan.steps:
        for name in step.clusters or ("",):
            if step.moves_platform:
                last[name] = step.number
            elif step.id.rpartition("/")[2].startswith("follow-up-") and name in last:
                found[last[name]] = step.number
    return found


def step_ranges(numbers: Iterable[int], most: int | None = None) -> str:
    """As in "steps 1 to 4, 7 and 9"."""
    ordered = sorted(set(numbers))
    runs: list[list[int]] = []
    for number in ordered:
        if runs and runs[-1][-1] == number - 1:
            runs[-1].append(number)
        else:
            runs.append([number])
    pieces = [
        piece
        for run in runs
        for piece in ([f"{run[0]} to {run[-1]}"] if run[2:] else map(str, run))
    ]
    if most and pieces[most:]:
        return f"{len(ordered)} steps from {ordered[0]} to {ordered[-1]}"
    return f"step{'s' * bool(ordered[1:])} {listed(pieces)}"
