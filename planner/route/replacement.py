"""Which installs a request replaces, and where on a route that can happen."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from msgspec import Struct

from compat.graph import UNKNOWN, Stop
from compat.replacements import ReplacementFacts
from compat.versions import Version
from migrations.wording import listed
from planner.cluster.addons.installed import InstalledAddon
from planner.cluster.identify import ClusterState
from planner.distributions.packaged import Rke2
from planner.errors import UpgradePlanError
from planner.model.replacement import STAGES, Stage, is_replacement, removed_by, step_id
from planner.request.replacements import successor_for


class Replaced(Struct, frozen=True, eq=False):
    facts: ReplacementFacts
    id: str
    installed: InstalledAddon | None
    """None for the one that RKE2 bundles."""
    new_name: str
    """That of the new release."""
    new_id: str
    is_one_of_several: bool

    @property
    def title(self) -> str:
        """Several are told apart by the names of their releases."""
        own = self.installed.release_name if self.installed else self.facts.rke2.old_chart
        return own if self.is_one_of_several and own else self.facts.old


class Replacement(NamedTuple):
    old: Replaced
    stage: Stage

    @property
    def id(self) -> str:
        return step_id(self.old.id, self.stage)


def replaced_in(state: ClusterState) -> list[Replaced]:
    """Those that are not gone yet. A name without @ stands for every install of the add-on."""
    inputs, start, steps = state.inputs, state.start, state.inputs.history.steps
    if not inputs.request.replace:
        return []
    facts, (asked,) = successor_for(inputs.request), inputs.request.replace
    own = [e for e in state.addons.installs if e.name == facts.old and not _is_uninstalled(e)]
    every: dict[str, InstalledAddon | None] = {each.id: each for each in own}
    if facts.old in start.distribution.bundled_names(state.view.config, start.stop.kubernetes):
        every = {facts.old: None, **every}
    chosen = [id for id in every if asked in (facts.old, id)]
    if not (chosen or any(map(is_replacement, steps))):
        unseen = state.addons.unversioned or state.addons.unassessed
        hint = f" If its version is not in the files, pass --from {facts.old}=VERSION." * bool(
            unseen
        )
        hint = f" The files have {listed(every)}." if every else hint
        raise UpgradePlanError(f"--replace {asked}: the files show no such install.{hint}")
    if start.distribution.name == "rke1" and any(every[id] is None for id in chosen):
        raise UpgradePlanError(
            f"--replace {asked}: this one comes with RKE1, which has no {facts.new}. Replace it as "
            f"you leave RKE1: `upgrade-plan exit --replace {facts.old}={facts.new}`."
        )
    is_several = len({*every, *removed_by(steps)}) > 1
    found: list[Replaced] = []
    for id in chosen:
        name = _name_for(every[id], facts, [each.new_name for each in found])
        where = (one.namespace if (one := every[id]) else None) or "default"
        new_id = facts.new if id == facts.old else f"{facts.new}@{where}/{name}"
        found.append(Replaced(facts, id, every[id], name, new_id, is_several))
    return found


def _is_uninstalled(installed: InstalledAddon) -> bool:
    keys = [{each.at.path[-1:] for each in pin.warnings} for pin in installed.releases]
    return bool(keys) and all(("installed",) in each for each in keys)


def _name_for(
    installed: InstalledAddon | None, facts: ReplacementFacts, taken: Sequence[str]
) -> str:
    """ingress-nginx-internal becomes traefik-internal."""
    if installed is None:
        return facts.rke2.new_chart
    words = re.findall("[a-z0-9]+", installed.release_name.lower())
    rest = [each for each in words if each not in (*facts.old.split("-"), "controller")]
    name = "-".join([facts.new, *rest])[:40].rstrip("-")
    return f"{name}-{len(taken) + 1}" if name in taken else name


def phases_of(replaced: Sequence[Replaced]) -> list[Replacement]:
    return [Replacement(each, stage) for each in replaced for stage in STAGES]


def successor_at(old: Replaced, state: ClusterState, kubernetes: Version) -> Version | None:
    """The release of the new add-on that would run there, if it is one that can take over."""
    facts, distribution = old.facts, state.start.distribution
    if old.installed:
        return facts.chart.app if kubernetes.line >= facts.chart.kubernetes else None
    assert isinstance(distribution, Rke2)
    named = distribution.facts.named(distribution.meant(kubernetes))
    found = [distribution.facts.bundled(each).get(facts.new) or UNKNOWN for each in named]
    return min(found) if found and min(found) >= facts.needs else None


def first_stop(
    replaced: Sequence[Replaced], state: ClusterState, stops: Sequence[Stop]
) -> int | None:
    """The index of the first one at which all can be replaced."""
    bundled = [each.facts.rke2.before for each in replaced if not each.installed]
    for at, stop in enumerate(stops):
        if at and any(stop.kubernetes.line >= each for each in bundled):
            return None
        if all(successor_at(each, state, stop.kubernetes) for each in replaced):
            return at
    return None


def requirement(replaced: Sequence[Replaced], state: ClusterState) -> str:
    """Why the cluster may have to be upgraded first."""
    old = next((each for each in replaced if not each.installed), replaced[0])
    facts = old.facts
    start = f"Only {facts.new} {facts.needs.line} and later can take over from {facts.old}"
    if old.installed:
        return f"{start}, and their chart needs Kubernetes {facts.chart.kubernetes}."
    fitting = (e for e in sorted(state.start.distribution.releases) if successor_at(old, state, e))
    firsts = {each.line: each for each in reversed(list(fitting)) if each.line < facts.rke2.before}
    return f"{start}. RKE2 bundles those from {listed(sorted(firsts.values()))}."
