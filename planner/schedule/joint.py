"""Lay a joint route out as steps, so that a file which clusters share is patched once."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from compat.grouping import grouped
from planner.cluster.estate.estate import Estate
from planner.model.plan import Step
from planner.route.joint import ClusterTurn, EstateRoute
from planner.route.route import Upgrade
from planner.schedule.builder import Schedule
from planner.schedule.schedule import closed
from planner.schedule.shared_steps import own_step, shared_step
from planner.schedule.steps import Scheduler
from planner.schedule.waves import Ties


class JointSchedule(Struct, frozen=True):
    steps: Sequence[Step]
    """The new ones, in an order that works. They have no numbers or waves yet."""
    ties: Mapping[str, Ties]
    parts: Mapping[str, Schedule]
    """By cluster, with the numbers that its steps have there."""
    ids: Mapping[tuple[str, int], str]
    """The id among `steps` of each of those."""


def schedule_all(estate: Estate, route: EstateRoute) -> JointSchedule:
    joint = _JointScheduler(estate, route)
    for name, work in joint.works.items():
        work.begin()
        joint.collect(name)
    for number, turn in enumerate(route.turns):
        estate.inputs.on_progress(f"Planning the steps: {100 * number // len(route.turns)}%")
        joint.take(turn)
    parts = {name: closed(work) for name, work in joint.works.items()}
    return JointSchedule(joint.steps, joint.ties, parts, joint.ids)


class _JointScheduler:
    def __init__(self, estate: Estate, route: EstateRoute) -> None:
        self.estate = estate
        self.works = {name: Scheduler(estate.states[name], e) for name, e in route.routes.items()}
        self.steps, self.ties, self.ids = (
            list[Step](),
            dict[str, Ties](),
            dict[tuple[str, int], str](),
        )
        self._seen = {name: len(work.steps) for name, work in self.works.items()}
        self._readers = grouped(
            (file, name) for name, work in self.works.items() for file in work.view.every_file
        )

    def take(self, turn: ClusterTurn) -> None:
        (name, event), *others = turn.events.items()
        if not others:
            self.works[name].take(event)
            self.collect(name)
            return
        upgrades = {}
        for name, event in turn.events.items():
            assert isinstance(event, Upgrade)
            upgrades[name] = self.works[name].prepare(event, self.works[name].here)
            self.collect(name)
        self._set_moving(list(upgrades), is_moving=True)
        parts = {}
        for name, upgrade in upgrades.items():
            upgrade()
            (parts[name],) = self._new_steps(name)
        self._set_moving(list(upgrades), is_moving=False)
        first = next(iter(parts))
        is_host = parts[first].move_of("rancher") and self.estate.hosts.get(first) == first
        self._add(shared_step(parts, first if is_host else None), parts)

    def collect(self, name: str) -> None:
        """The steps that a cluster has laid by itself."""
        cluster, shared = self.estate.clusters[name], self.works[name].view.cluster.shared
        for step in self._new_steps(name):
            # A Cluster object changes the cluster that it describes, and not the one that has it.
            patches = (
                e for e in step.patches if not (e.file in cluster.own and _is_config(e.object))
            )
            users = {each.file: shared.others_with([each.file]) for each in patches}
            others = sorted({each.name for own in users.values() for each in own})
            is_only_shared = all(users.get(file) for file in step.files)
            self._add(own_step(step, name, others, is_only_shared=is_only_shared), {name: step})

    def _new_steps(self, name: str) -> list[Step]:
        """Taking them shows the other clusters the files and the versions that they leave."""
        work = self.works[name]
        steps, self._seen[name] = work.steps[self._seen[name] :], len(work.steps)
        for file in {file for step in steps for file in step.files}:
            for other in (each for each in self._readers.get(file, ()) if each != name):
                self.works[other].view.take(work.view.source(file))
        self.estate.record(name, steps[-1].state if steps else {})
        return steps

    def _set_moving(self, names: Sequence[str], *, is_moving: bool) -> None:
        for name in names:
            self.estate.others[name].is_moving_along = is_moving

    def _add(self, step: Step, parts: Mapping[str, Step]) -> None:
        self.steps.append(step)
        self.ids |= {(name, each.number): step.id for name, each in parts.items()}
        ties = [self.works[name].ties.get(each.id) for name, each in parts.items()]
        if known := [each for each in ties if each] * all(ties):
            names = frozenset[str]().union(*(each.names for each in known))
            self.ties[step.id] = Ties(names, frozenset[str]().union(*(e.needs for e in known)))


def _is_config(label: str | None) -> bool:
    """Whether a patch is to something that declares a cluster. What is no object has no label."""
    return label is None or label.partition("/")[0] in ("Cluster", "ConfigMap")
