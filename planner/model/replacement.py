"""The phases in which one add-on takes the place of another, and the ids of their steps."""

import re
from collections.abc import Collection, Iterable
from typing import Literal, TypeAlias

from compat.replacements import ReplacementFacts
from planner.model.plan import Step

Stage: TypeAlias = Literal["install", "serve", "cut-over", "remove"]
STAGES: tuple[Stage, ...] = ("install", "serve", "cut-over", "remove")
_START = "replace-"


def step_id(old: str, stage: Stage) -> str:
    return re.sub(r"[^\w.-]", "-", f"{_START}{old}-{stage}")


def is_replacement(step: Step) -> bool:
    return step.id.startswith(_START)


def removed_by(steps: Iterable[Step]) -> set[str]:
    """The ids of the installs that these steps have replaced."""
    return {m.component for e in steps if is_replacement(e) for m in e.moves if m.to is None}


def chosen_after(facts: ReplacementFacts, steps: Collection[str]) -> frozenset[tuple[str, str]]:
    """The bundled controllers that RKE2 runs after the steps of these ids. Empty before any."""
    done = [stage for stage in STAGES if step_id(facts.old, stage) in steps]
    names = [facts.new] if "remove" in done else [facts.old, facts.new] if done else []
    return frozenset((facts.rke2.key, name) for name in names)
