"""Apply, commit, done and undo, each after a summary. No command of a step is ever run."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from textual.app import App

from planner.errors import UpgradePlanError
from planner.model.decisions import changes_of
from planner.model.plan import Step
from planner.request.options import Options
from planner.review.live_versions import LiveRow
from planner.review.state import Review
from tui.flows.saving import Saving
from tui.screens.browser import Browser
from tui.screens.dialogs import Question, confirmed, while_busy
from tui.session import Session
from tui.terminal import with_terminal
from tui.views import summaries
from tui.views.findings import findings_in


@dataclass
class Running:
    app: App[None]
    session: Session
    browser: Browser
    saving: Saving
    live: Options | None

    async def apply(self, *, wave: bool = False) -> None:
        if (review := await self.saving.saved()) is None:
            return
        if not (steps := review.steps_to_apply(wave=wave)):
            raise UpgradePlanError("No step is left to apply.")
        if (resolved := await self._resolved(review, steps)) is None:
            return
        marks = {change.fingerprint(step) for step in steps for change in changes_of(step)}
        body = partial(
            summaries.to_apply, steps, self.browser.step, len(marks - self.session.viewed)
        )
        if await confirmed(self.app, f"Apply {summaries.named(steps)}?", body, "Apply"):
            review = await while_busy(self.app, partial(review.applied, resolved, wave=wave))
            await self._show(review, f"Applied {summaries.named(steps)}", steps[0])

    async def commit(self) -> None:
        if (review := await self.saving.saved()) is None:
            return
        pending = await while_busy(self.app, review.pending_commit, "Asking git")
        if not pending.names:
            self.session.say("Nothing to commit")
        elif await confirmed(self.app, "Commit?", partial(summaries.to_commit, pending), "Commit"):
            act = partial(review.committed, pending)
            if pending.is_signed:
                review, commit = with_terminal(self.app, act)
            else:
                review, commit = await while_busy(self.app, act, "Committing")
            message = f"Committed {commit}" if commit else "Nothing to commit"
            self.session.take(review, message, can_undo=True)

    async def done(self) -> None:
        if (review := await self.saving.saved()) is None:
            return
        steps, mates = review.steps_to_mark(wave=False), review.steps_to_mark(wave=True)
        if not steps:
            raise UpgradePlanError("No step is applied, so none can be marked done.")
        if mates[1:]:
            answers = {"s": f"Only step {steps[0].number}", "a": f"All {len(mates)}"}
            body = partial(summaries.which_steps, steps[0], mates)
            if not (
                answer := await self.app.push_screen_wait(Question("Which is done?", body, answers))
            ):
                return
            steps = mates if answer == "a" else steps
        if (resolved := await self._resolved(review, steps)) is None:
            return
        rows = await self._on_cluster(review, steps)
        body = partial(
            summaries.to_mark_done, steps, self.browser.step, rows, review.is_uncommitted
        )
        yes = "Mark done" + " anyway" * any(each.verdict != "reached" for each in rows)
        if await confirmed(self.app, f"Mark {summaries.named(steps)} done?", body, yes):
            review = await while_busy(
                self.app, partial(review.marked_done, resolved, wave=bool(steps[1:]))
            )
            then = review.directory.next_step or steps[0]
            await self._show(review, f"Marked {summaries.named(steps)} done", then)

    async def undo(self) -> None:
        review = await self.saving.saved()
        if review is None or (step := review.directory.last_step) is None:
            return
        was_done = review.mark_of(step) == "done"
        body = partial(summaries.to_undo, step, self.browser.step, was_done)
        if not await confirmed(self.app, f"Undo step {step.number}?", body, "Undo"):
            return
        review = await while_busy(self.app, review.undone)
        self.session.take(review, f"Undid step {step.number}", can_undo=False)
        self.browser.go_to(step.id)
        back = review.way_back(step)
        body = partial(summaries.after_undo, back, was_done, review.remarks)
        answers = {"y": "Copy these commands"} if back.commands else {}
        question = Question(f"Step {step.number} is out of the files", body, answers, "Close")
        if await self.app.push_screen_wait(question) == "y":
            self.app.copy_to_clipboard("\n".join(each.run for each in back.commands))
            self.session.say(f"Copied the rollback of step {step.number}")

    async def _show(self, review: Review, message: str, step: Step) -> None:
        self.session.take(review, message, can_undo=False)
        self.browser.go_to(step.id)
        if review.remarks:
            body = partial(summaries.remarks_in, review.remarks)
            await self.app.push_screen_wait(Question(f"{message}, but note", body))

    async def _resolved(self, review: Review, steps: Sequence[Step]) -> list[str] | None:
        """None unless the reviewer says of every open blocker that it is fixed."""
        blockers = review.gates_of(steps)
        for number, blocker in enumerate(blockers, start=1):
            step = next(each for each in steps if blocker.is_at(each))
            title = f"Step {step.number} has a blocker ({number} of {len(blockers)})"
            if not await confirmed(
                self.app, title, partial(findings_in, [blocker]), "I have fixed this"
            ):
                return None
        return [blocker.id for blocker in blockers]

    async def _on_cluster(self, review: Review, steps: Sequence[Step]) -> list[LiveRow]:
        """As it is now, and not as it was when the step's page was drawn."""
        if not (self.live and any(each.moves for each in steps)):
            return []
        read = partial(self.session.live.read_again, self.live, review.plan, review.root, steps)
        self.session.live = live = await while_busy(self.app, read, "Reading the cluster")
        self.browser.show_again()
        return [row for step in steps for row in live.beside(review.plan, step)]
