"""Make one cluster's step a step of the plan for all, or several clusters' steps one."""

from collections.abc import Iterator, Mapping, Sequence

from compat.grouping import grouped
from compat.records import replace
from migrations.wording import listed
from planner.model.one_cluster import on_clusters
from planner.model.plan import Command, Step
from planner.model.shell import UNDO_AND_PUSH, comment, is_undo, roll_out


def own_step(step: Step, name: str, others: Sequence[str], *, is_only_shared: bool) -> Step:
    """`others` receive some of the files that it patches."""
    commands = list(step.commands)
    if others:
        words = f"These edits also reach {listed(others, most=6)}. Roll out and verify there too."
        last = max(n for n, each in enumerate(commands) if each.phase != "rollback")
        commands.insert(last + 1, Command(commands[last].phase, comment(words)))
    cluster = None if others and is_only_shared and not step.moves else name
    return _named(replace(step, commands=tuple(commands)), cluster, [name, *others])


def shared_step(parts: Mapping[str, Step], host: str | None) -> Step:
    """`host` is the cluster that Rancher runs on, for an upgrade of Rancher."""
    first, steps = next(iter(parts.values())), parts.values()
    patches = {each.id: each for step in steps for each in step.patches}
    rejected = {each.id: each for step in steps for each in step.rejected_patches}
    merged = replace(
        first,
        patches=tuple(patches.values()),
        rejected_patches=tuple(rejected.values()),
        artifacts=tuple(dict.fromkeys(each for step in steps for each in step.artifacts)),
    )
    commands = list(first.commands) if first.move_of("rancher") else list(_for_each(parts))
    if first.move_of("rancher") and (more := [e for e in merged.files if e not in first.files]):
        last = max(n for n, each in enumerate(commands) if each.phase == "run")
        commands.insert(last + 1, roll_out(more))
    return _named(replace(merged, commands=tuple(commands)), host, list(parts))


def _named(step: Step, cluster: str | None, clusters: Sequence[str]) -> Step:
    step = replace(step, id=f"{clusters[0]}/{step.id}", cluster=cluster, clusters=tuple(clusters))
    return replace(step, title=step.title + on_clusters(step))


def _for_each(parts: Mapping[str, Step]) -> Iterator[Command]:
    """Phase by phase. Clusters whose commands are the same have them once."""
    alike = grouped((_without_headings(step), name) for name, step in parts.items())

    def section(phase: str, lines: Sequence[Command], names: Sequence[str]) -> Iterator[Command]:
        if own := [each for each in lines if each.phase == phase]:
            words = f"For {listed(names, most=6)}. Check that kubectl's context is the right one."
            yield from (Command(own[0].phase, comment(words)), *own)

    for phase in ("prepare", "run", "verify"):
        for commands, names in alike.items():
            yield from section(phase, commands, names)
    # Every controller is paused before the one commit is taken back.
    halves = {commands: _around_undo(commands) for commands in alike}
    for commands, names in alike.items():
        yield from section("rollback", halves[commands][0], names)
    yield from next(iter(halves.values()))[1]
    for commands, names in alike.items():
        yield from section("rollback", halves[commands][2], names)


def _without_headings(step: Step) -> tuple[Command, ...]:
    heading = step.commands[0].run
    return tuple(each for each in step.commands if each.run != heading)


def _around_undo(commands: Sequence[Command]) -> tuple[Sequence[Command], ...]:
    back = [each for each in commands if each.phase == "rollback"]
    undo = [n for n, each in enumerate(back) if is_undo(each.run) or each.run in UNDO_AND_PUSH]
    return back[: undo[0]], back[undo[0] : undo[-1] + 1], back[undo[-1] + 1 :]
