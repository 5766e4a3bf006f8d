"""What a check hands on: its findings, and the patch of each."""

from collections.abc import Mapping, Sequence

from msgspec import Struct

from planner.model.plan import Patch, Plan
from planner.pipeline.mask_addresses import publishable
from planner.schedule.run_rules import Patches


class Checked(Struct, frozen=True):
    plan: Plan
    patches: Mapping[str, Sequence[Patch]]
    """By the id of its finding, if they were asked for. Each fits the files as they are."""


def checked(plan: Plan, patches: Patches) -> Checked:
    fixable = (each for each in plan.findings if patches and each.status == "patched")
    kept = {each.id: patches.get((each.id, each.severity), []) for each in fixable}
    return Checked(publishable(plan), kept)
