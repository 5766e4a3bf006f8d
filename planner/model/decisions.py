"""What a reviewer has turned down. A change is in the plan unless a decision rejects it."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Literal, TypeAlias

import msgspec
from msgspec import Struct

from compat.grouping import grouped
from migrations.wording import unused
from planner.model.plan import Patch, Step, files_of

Scope: TypeAlias = Literal["change", "rule", "file"]
Verdict: TypeAlias = Literal["accepted", "rejected"]


class Decision(Struct, frozen=True, omit_defaults=True):
    """One on a rule or a file also covers the changes that a later plan brings up."""

    verdict: Verdict
    scope: Scope
    name: str
    reason: str = ""
    """In the reviewer's words, for whoever makes the edit by hand."""


class Change(Struct, frozen=True):
    """Patches, in one file or several, that are made together or not at all."""

    patches: Sequence[Patch]

    @property
    def id(self) -> str:
        return self.patches[0].change

    @property
    def files(self) -> list[str]:
        return files_of(self.patches)

    def rejection_in(self, decisions: Sequence[Decision]) -> Decision | None:
        return _rejection(decisions, self.id, self.patches[0].rule, self.files)

    def fingerprint(self, step: Step) -> str:
        """It differs once a new plan makes the change otherwise, so that it is read again."""
        edits = [(each.file, each.object, each.action, each.operations) for each in self.patches]
        data = msgspec.json.encode([step.id, self.id, edits], order="sorted")
        return hashlib.sha256(data).hexdigest()[:16]


class Decisions:
    """Names each change as the schedule comes to it, and says whether it is to be made."""

    def __init__(
        self,
        decisions: Sequence[Decision] = (),
        finished: Sequence[Step] = (),
        is_unreviewed: Callable[[str], bool] = lambda _: False,
    ) -> None:
        """No decision covers a change whose files are all `is_unreviewed`."""
        self._decisions, self._is_unreviewed = decisions, is_unreviewed
        self.made = {patch.change for step in finished for patch in step.patches}
        self.turned_down: dict[tuple[str, str], str] = {}
        """The topic of each one's finding, by its id and its operations."""

    def id_for(self, name: str) -> str:
        """Ids name no step, so that a rejection outlives a new target.

        An edit that recurs is numbered, and once it is rejected it stays so for the later steps.
        """
        return unused(name, self.made)

    def rejects(self, id: str, rule: str, files: Sequence[str]) -> bool:
        is_exempt = bool(files) and all(map(self._is_unreviewed, files))
        return not is_exempt and _rejection(self._decisions, id, rule, files) is not None


def _rejection(
    decisions: Sequence[Decision], id: str, rule: str, files: Sequence[str]
) -> Decision | None:
    """The last decision that covers a change counts."""
    names = {"change": [id], "rule": [rule], "file": files}
    covering = (each for each in reversed(decisions) if each.name in names[each.scope])
    last = next(covering, None)
    return last if last and last.verdict == "rejected" else None


def changes_of(step: Step) -> list[Change]:
    """The rejected ones too, in an order that rejecting one does not disturb."""
    by_id = grouped((patch.change, patch) for patch in (*step.patches, *step.rejected_patches))
    return sorted(map(Change, by_id.values()), key=lambda change: _position(change.patches[0]))


def _position(patch: Patch) -> tuple[str, int, int, str, str, str]:
    inner = (patch.within.document or 0) + 1 if patch.within else 0
    return patch.file, patch.document or 0, inner, patch.rule, patch.summary, patch.change


def decided(decisions: Sequence[Decision], new: Decision) -> tuple[Decision, ...]:
    """With `new` in place of an earlier one on the same thing, and none that changes nothing."""
    kept = [each for each in decisions if (each.scope, each.name) != (new.scope, new.name)]
    overrides = any(each.verdict == "rejected" for each in kept)
    return (*kept, new) if new.verdict == "rejected" or overrides else ()
