"""On small random catalogs, the planner agrees with trying every way there is."""

import random
from functools import cache

import pytest

from compat.addons import Addon, AddonRelease, RequiredStop, Window
from compat.graph import Stop
from compat.versions import version
from planner.cluster.addons.installed import InstalledAddon
from planner.route.addon_options import AddonOptions
from planner.route.combine import combine
from planner.route.kubernetes import KubernetesPath
from planner.route.legs import Leg
from planner.route.route import Upgrade

SOURCE = ("https://example.com",)
MINORS, LINES = 5, 5


def minor(number):
    return version(f"1.{20 + number}")


class Toy:
    """An add-on in plain numbers. Its release 0 works on minor 0, where the route starts."""

    def __init__(self, name, rng):
        def window(line):
            low = rng.randint(max(0, line - 2), line)
            return range(low, low + rng.randint(1, 4))

        self.name = name
        self.works = [window(line) for line in range(LINES)]
        self.supported = [rng.choice([window(line), window(line), None]) for line in range(LINES)]
        self.stride = rng.choice([1, 2, LINES])
        self.stop = rng.choice([None, rng.randrange(1, LINES)])

    def may_move(self, old, new, at):
        skips_stop = self.stop and old < self.stop < new
        return 0 < new - old <= self.stride and not skips_stop and at in self.works[new]

    def is_supported(self, line, at):
        """Two known bounds of any kind vouch for a release, unless its makers say otherwise."""
        return self.supported[line] is None or at in self.supported[line]

    def options(self):
        def release(line):
            spans = {"hard": self.works[line], "supported": self.supported[line]}
            windows = (Window(k, SOURCE, minor(s[0]), minor(s[-1])) for k, s in spans.items() if s)
            return AddonRelease(version(f"3.{line}.0"), tuple(windows))

        stop = version(f"3.{self.stop or 0}")
        addon = Addon(
            self.name,
            tuple(map(release, range(LINES))),
            SOURCE,
            rule={1: "one-minor", 2: "two-minors", LINES: "free"}[self.stride],
            stops=(RequiredStop(stop, stop),) if self.stop else (),
        )
        return AddonOptions(InstalledAddon(addon, version("3.0.0"), self.name), None, lambda *_: [])


def cheapest(toys, last):
    """Over the whole product of versions: (lingering, unsupported, steps), or None."""

    def flagged(flags, lines, at):
        return tuple(
            f or not t.is_supported(n, at) for f, t, n in zip(flags, toys, lines, strict=True)
        )

    @cache
    def onward(at, lines, flags):
        ways = []
        for index, toy in enumerate(toys):
            for new in range(LINES):
                if toy.may_move(lines[index], new, at):
                    moved = (*lines[:index], new, *lines[index + 1 :])
                    ways.append(((0, 0, 1), onward(at, moved, flagged(flags, moved, at))))
        clean = (False,) * len(toys)
        leaving = (sum(flagged(clean, lines, at)), sum(flags), 0)
        if at == last:
            ways.append((leaving, (0, 0, 0)))
        elif all(at + 1 in toy.works[line] for toy, line in zip(toys, lines, strict=True)):
            ways.append((leaving, onward(at + 1, lines, flagged(clean, lines, at + 1))))
        totals = [tuple(map(sum, zip(*way, strict=True))) for way in ways if way[1] is not None]
        return min(totals, default=None)

    start = (0,) * len(toys)
    return onward(0, start, flagged((False,) * len(toys), start, 0))


def walked(toys, route):
    """The cost of the planner's way, which has to be legal at every step."""
    toys = {toy.name: toy for toy in toys}
    lines, at, steps, lingering, unsupported = dict.fromkeys(toys, 0), 0, 0, 0, set()
    for event in [*route.events(), None]:
        assert all(at in toys[name].works[line] for name, line in lines.items())
        misfits = {
            (name, at) for name, line in lines.items() if not toys[name].is_supported(line, at)
        }
        unsupported |= misfits
        if isinstance(event, Upgrade):
            name, new = event.options.installed.id, event.new.core.minor
            assert toys[name].may_move(lines[name], new, at)
            lines[name], steps = new, steps + 1
        else:
            lingering, at = lingering + len(misfits), at + 1
    return lingering, len(unsupported), steps


@pytest.mark.parametrize("batch", range(4))
def test_the_same_reach_and_cost_as_brute_force(batch):
    ends = set()
    for seed in range(100 * batch, 100 * batch + 100):
        rng = random.Random(seed)
        toys = [Toy(name, rng) for name in "ab"]
        path = KubernetesPath(tuple(Stop(minor(n)) for n in range(MINORS)), reached=True)

        leg = Leg(path, [toy.options() for toy in toys])
        route = combine([leg]).routes[leg]

        furthest = max(last for last in range(MINORS) if cheapest(toys, last))
        assert len(route.stops) - 1 == furthest, seed
        assert (route.dead_end is None) == (furthest == MINORS - 1), seed
        assert walked(toys, route) == cheapest(toys, furthest), seed
        ends.add(furthest)
    assert {0, MINORS - 1} < ends, "the catalogs should differ in how far they let a route go"
