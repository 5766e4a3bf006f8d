"""Write, apply and mark done, each after a question that names the files."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from textual.app import App

from migrations.wording import counted
from planner.errors import UpgradePlanError
from planner.files.stored_plans import PROGRESS
from planner.model.plan import Step, files_of
from planner.review.state import Review
from tui.screens.dialogs import Busy, Prompt, Question, prose
from tui.session import Session
from tui.views.lines import View
from tui.views.step import findings_in


@dataclass
class PlanActions:
    """Each method gives None if the reviewer backs out, and raises UpgradePlanError."""

    app: App[None]
    session: Session
    knows_where: bool

    async def write(self, why: str = "") -> Review | None:
        if (review := await self.session.settled()) is None:
            return None
        path = review.directory.path
        if not (self.knows_where or review.saved):
            title, hint = "Where should the plan directory go?", "Enter shows the files first."
            if (typed := await self.app.push_screen_wait(Prompt(title, str(path), hint))) is None:
                return None
            path = Path(typed).expanduser() if typed.startswith("~/") else Path(typed)
        written, deleted = await asyncio.to_thread(review.files_for, path)
        files = {
            f"Deletes {counted(len(deleted), 'file')} of the earlier plan": deleted,
            f"Writes {counted(len(written), 'file')}": written,
        }
        body = prose(f"{why}Your own files are not changed.", files)
        if not await self._ask(f"Write the plan directory {path}/?", body, "Write"):
            return None
        review = await self._while_busy(partial(review.written, path))
        self.session.take(review, f"Wrote {path}/", can_undo=True)
        return review

    async def apply(self) -> Step | None:
        review = await self._saved()
        if review is None:
            return None
        step = review.directory.next_step
        if step is None:
            raise UpgradePlanError("No step is left to apply.")
        if (resolved := await self._resolved(review, step)) is None:
            return None
        body = prose(
            f"{step.title}\nThis edits files, and runs nothing on the cluster.",
            {
                "Edits": step.files,
                "Rejected, so edit by hand": files_of(step.rejected_patches),
                "Records progress in": [review.directory.path / PROGRESS],
            },
        )
        if not await self._ask(f"Apply step {step.number}?", body, "Apply"):
            return None
        review = await self._while_busy(partial(review.applied, resolved))
        message = f"Applied step {step.number}. Commit, run its commands, then press d"
        self.session.take(review, message, can_undo=False)
        return step

    async def done(self) -> Step | None:
        review = await self._saved()
        step = review.directory.next_step if review else None
        if review is None or step is None:
            return None
        resolved = await self._resolved(review, step) if review.mark_of(step) else []
        if resolved is None:
            return None
        body = prose(
            f"{step.title}\nConfirm only if you ran the step and the cluster is healthy.",
            {"Records progress in": [review.directory.path / PROGRESS]},
        )
        if not await self._ask(f"Mark step {step.number} done?", body, "Mark done"):
            return None
        review = await self._while_busy(partial(review.marked_done, resolved))
        self.session.take(review, f"Step {step.number} is done", can_undo=False)
        return review.directory.next_step or step

    async def may_quit(self) -> bool:
        if not self.session.has_unsaved_choices:
            return True
        body = prose("Your decisions or your new target are not saved in a plan directory yet.")
        answers = {"w": "Write, then quit", "y": "Quit without saving"}
        answer = await self.app.push_screen_wait(Question("Quit?", body, answers))
        return answer == "y" or (answer == "w" and await self.write() is not None)

    async def _saved(self) -> Review | None:
        review = await self.session.settled()
        why = "Steps are applied and recorded in the plan directory, so it is written first. "
        return await self.write(why) if review and not review.is_saved else review

    async def _resolved(self, review: Review, step: Step) -> list[str] | None:
        blockers = review.gates_of(step)
        for number, blocker in enumerate(blockers, start=1):
            title = f"Step {step.number} has a blocker ({number} of {len(blockers)})"
            if not await self._ask(title, partial(findings_in, [blocker]), "I have fixed this"):
                return None
        return [blocker.id for blocker in blockers]

    async def _ask(self, title: str, body: View, yes: str) -> bool:
        return bool(await self.app.push_screen_wait(Question(title, body, {"y": yes})))

    async def _while_busy(self, act: Callable[[], Review]) -> Review:
        """No key is taken while files are written."""
        await self.app.push_screen(busy := Busy())
        try:
            return await asyncio.to_thread(act)
        finally:
            await busy.dismiss()
