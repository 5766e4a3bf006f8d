"""What a step does to a running cluster, and what it takes to go back."""

from collections.abc import Sequence
from typing import Literal, TypeAlias

from msgspec import Struct

from planner.model.finding_types import PINNED_VERSION
from planner.model.plan import Patch, Plan, Step
from planner.model.replacement import is_replacement
from planner.output.wording import PLATFORM, TITLES

WayBack: TypeAlias = Literal["none", "backup", "recreate", "by hand", "revert", "old cluster"]


class Impact(Struct, frozen=True):
    restarts: Sequence[str]
    recreates: Sequence[str]
    deletes: Sequence[str]
    way_back: WayBack


def impact_of(plan: Plan, steps: Sequence[Step], *, has_tasks: bool) -> Impact:
    """`steps` are the same step on one cluster or on several.

    `has_tasks` says whether an upgrade guide has a person work on the cluster for them.
    """
    patches = [each for step in steps for each in step.patches]
    moves = [] if plan.request.exit else [each for step in steps for each in step.moves]
    restarts = ["Kubernetes on every node"] * any(e.component == "kubernetes" for e in moves)
    if not restarts and any(each.component == "rke" for each in moves):
        restarts.append("whatever `rke up` changes")
    others = [each for each in moves if each.component not in PLATFORM]
    is_upgrade = bool(moves) and not any(map(is_replacement, steps))
    restarts += [TITLES.get(e.component, e.component) for e in others if e.to and is_upgrade]
    # A patch that sets the version restarts what the move names, and not the object that pins it.
    own = [
        e
        for e in patches
        if not (is_upgrade and (e.finding is None or e.rule == PINNED_VERSION.id))
    ]
    restarts += _objects(own, "restart")
    recreates = _objects(patches, "recreate")
    deletes = [*(each.component for each in others if not each.to), *_objects(patches, "delete")]
    way_back = _way_back(plan, steps)
    # Traffic is moved in DNS or on a load balancer, which no commit does.
    has_tasks |= any(is_replacement(each) and each.id.endswith("cut-over") for each in steps)
    if way_back == "revert" and (recreates or deletes or has_tasks):
        way_back = "recreate" if recreates or deletes else "by hand"
    return Impact(_unique(restarts), _unique(recreates), _unique(deletes), way_back)


def _way_back(plan: Plan, steps: Sequence[Step]) -> WayBack:
    if not all(each.reversible for each in steps):
        return "none"
    if plan.request.exit:
        return "old cluster"
    if any(each.moves_platform or each.move_of("rancher") for each in steps):
        return "backup"
    return "revert"


def _objects(patches: Sequence[Patch], effect: str) -> list[str]:
    return [_name(each) for each in patches if each.effect == effect]


def _name(patch: Patch) -> str:
    if not patch.object:
        return f"what {patch.file} configures"
    return f"{patch.object} in {patch.namespace}" if patch.namespace else patch.object


def _unique(names: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(names))
