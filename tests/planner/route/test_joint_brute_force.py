"""The route of small random estates, against every other way through them.

Each has a Rancher and a pin that its clusters share, and an add-on of each cluster's own.
"""

import random
from itertools import permutations

import pytest

from compat.addons import Addon, AddonRelease, Window
from compat.graph import Stop
from compat.grouping import grouped
from compat.versions import version
from planner.cluster.addons.installed import InstalledAddon
from planner.model.order import Order
from planner.model.plan import ClusterRow, Move, Step
from planner.route.addon_options import AddonOptions
from planner.route.combine import combine
from planner.route.kubernetes import KubernetesPath
from planner.route.legs import Leg
from planner.route.route import Upgrade
from planner.schedule.waves import Ties, in_waves

SOURCE = ("https://example.com",)
MINORS, LINES = 5, 4
SHARED = ("rancher", "pin")


def minor(number):
    return version(f"1.{20 + number}")


class Toy:
    """An add-on in plain numbers. Its release 0 works wherever a cluster starts."""

    def __init__(self, name, rng, starts):
        self.name, self.stride = name, rng.choice([1, LINES])
        low, high = min(starts), max(starts)
        self.works = [range(low, high + 1)]
        for _ in range(LINES - 1):
            low, high = min(high, low + rng.randint(0, 2)), high + rng.randint(0, 2)
            self.works.append(range(low, high + 1))

    def options(self):
        releases = tuple(
            AddonRelease(version(f"3.{n}.0"), (Window("hard", SOURCE, minor(e[0]), minor(e[-1])),))
            for n, e in enumerate(self.works)
        )
        addon = Addon(self.name, releases, SOURCE, rule="one-minor" if self.stride == 1 else "free")
        return AddonOptions(InstalledAddon(addon, version("3.0.0"), self.name), None, lambda *_: [])


class ToyEstate:
    """A state has each cluster's minor, and each install's release, by their names."""

    def __init__(self, seed):
        rng = random.Random(seed)
        self.starts = {name: rng.randint(0, 1) for name in "abc"[: rng.randint(2, 3)]}
        self.goals = {name: rng.choice([MINORS - 1] * 3 + [2]) for name in self.starts}
        self.stages = {name: rng.randint(0, 1) for name in self.starts}
        self.users = dict.fromkeys(SHARED, (*self.starts,)) | {f"own-{e}": [e] for e in self.starts}
        self.toys = {
            id: Toy(id, rng, [self.starts[each] for each in users])
            for id, users in self.users.items()
        }
        self.start = self.starts | dict.fromkeys(self.toys, 0)

    def is_legal(self, state):
        return all(
            state[name] in toy.works[state[id]]
            for id, toy in self.toys.items()
            for name in self.users[id]
        )

    def after(self, state, id, new):
        stride = self.toys[id].stride if id in self.toys else 1
        end = LINES - 1 if id in self.toys else self.goals[id]
        moved = state | {id: new}
        return (
            moved if 0 < new - state[id] <= stride and new <= end and self.is_legal(moved) else None
        )

    def fewest_steps(self):
        """By the minors that the clusters end on."""
        found, seen, level, steps = {}, set(), [self.start], 0
        while level:
            onward = []
            for state in level:
                found.setdefault(tuple(state[name] for name in self.starts), steps)
                for id in state:
                    for new in range(state[id] + 1, MINORS):
                        moved = self.after(state, id, new)
                        if moved and (key := tuple(moved.values())) not in seen:
                            seen.add(key)
                            onward.append(moved)
            level, steps = onward, steps + 1
        return found

    def planned(self):
        legs = []
        for name, start in self.starts.items():
            stops = tuple(Stop(minor(n)) for n in range(start, self.goals[name] + 1))
            addons = [toy.options() for id, toy in self.toys.items() if name in self.users[id]]
            shared = {each: each.id for each in addons if each.id in SHARED}
            path, rank = KubernetesPath(stops, reached=True), (self.stages[name],)
            legs.append(Leg(path, addons, names=[name], rank=rank, shared=shared))
        steps = [step_of(n, turn) for n, turn in enumerate(combine(legs).turns)]
        ids = {step.id: step.moves[0].component for step in steps}
        ties = {
            id: Ties(frozenset([own]), frozenset([own]))
            for id, own in ids.items()
            if own not in ("rancher", "kubernetes")
        }
        rows = [ClusterRow(name=name, stage=stage) for name, stage in self.stages.items()]
        return in_waves([], steps, ties, Order(rows))


def step_of(number, turn):
    names, event = tuple(leg.names[0] for leg in turn.events), next(iter(turn.events.values()))
    if isinstance(event, Upgrade):
        move = Move(event.options.id, event.old.text, event.new.text)
    else:
        move = Move("kubernetes", event[0].kubernetes.text, event[1].kubernetes.text)
    blank = {"state": {}, "support": {}, "commands": (), "artifacts": (), "patches": ()}
    cluster = None if turn.is_shared else names[0]
    return Step(
        number=number, id=str(number), title="", cluster=cluster, clusters=names, moves=(move,),
        reversible=True, **blank,
    )  # fmt: skip


def taken(estate, state, step):
    move = step.moves[0]
    new = version(move.to).core.minor
    id, new = (step.cluster, new - 20) if move.component == "kubernetes" else (move.component, new)
    return estate.after(state, id, new)


@pytest.mark.parametrize("batch", range(4))
def test_legal_in_any_order_within_a_wave_and_without_a_spare_step(batch):
    outcomes, widest = set(), 0
    for seed in range(60 * batch, 60 * batch + 60):
        estate = ToyEstate(seed)
        steps, state = estate.planned(), estate.start

        for _, wave in sorted(grouped((step.wave, step) for step in steps).items()):
            for order in permutations(wave):
                reached = state
                for step in order:
                    reached = taken(estate, reached, step)
                    assert reached, (seed, step.moves)
            state, widest = reached, max(widest, len(wave))

        ends, fewest = tuple(state[name] for name in estate.starts), estate.fewest_steps()
        assert len(steps) == fewest[ends], seed
        further = [e for e in fewest if e != ends and all(map(int.__ge__, e, ends))]
        assert not further, seed
        outcomes.add(ends == tuple(estate.goals.values()))
    assert outcomes == {True, False}, "some estates should get to their targets, and some not"
    assert widest > 2
