"""Change the plan: give a reason, edit a file, or choose another target or release."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial

from textual.app import App

from planner.errors import UpgradePlanError
from planner.model.decisions import Decision
from planner.model.plan import Patch, Step
from planner.review.other_releases import step_release
from tui.screens.browser import Browser
from tui.screens.dialogs import Prompt
from tui.screens.release import OtherRelease
from tui.screens.target import Target
from tui.session import Session
from tui.terminal import run_editor


@dataclass
class Changing:
    app: App[None]
    session: Session
    browser: Browser

    async def reason(self) -> None:
        """On a change that is not rejected yet, it also rejects."""
        await self.session.settled()
        at, row, decisions = self.browser.route.current, self.browser.change, self.session.decisions
        if not (at and row):
            return
        new = Decision("rejected", "file" if row.file else "change", row.id)
        own = (e for e in decisions if (e.verdict, e.scope, e.name) == ("rejected", "file", row.id))
        rejection = next(own, None) if row.file else row.changes[0].rejection_in(decisions)
        if at.mark and not (rejection and at.rejects(row.changes[0], decisions)):
            raise UpgradePlanError("An applied step cannot be changed. U undoes it.")
        about = rejection or new
        what = "this change" if about.scope == "change" else f"the {about.scope} {about.name}"
        hint = "It is kept in the plan directory." if rejection else "Enter rejects it."
        prompt = Prompt(f"Why is {what} rejected?", about.reason, hint, may_be_empty=True)
        if (reason := await self.app.push_screen_wait(prompt)) is None:
            return
        if rejection:
            self.session.explain(rejection, reason)
        else:
            self.session.decide(
                Decision("rejected", new.scope, new.name, reason), f"Rejected {what}"
            )

    async def edit_selected(self) -> None:
        await self.session.settled()
        row, change = self.browser.route.current, self.browser.change
        findings = [blocker] if (blocker := self.browser.blocker) else row.left if row else []
        placed = next((each for each in findings if each.file), None)
        if row and row.step and change:
            await self.edit_change(row.step, change.changes[0].patches)
        elif placed:
            self.edit(placed.file, placed.line)
        elif row and row.step and row.changes and not blocker:
            await self.edit_change(row.step, row.changes[0].patches)
        else:
            self.edit(None, None)

    async def edit_change(self, step: Step, patches: Sequence[Patch]) -> None:
        assert self.session.board
        line = None
        with suppress(UpgradePlanError):  # a file that no longer fits needs the editor all the more
            line = await asyncio.to_thread(self.session.board.previews.line_today, step, patches)
        self.edit(patches[0].file, line)

    def edit(self, file: str | None, line: int | None) -> None:
        assert self.session.review
        if file is None:
            self.session.say("Nothing here is in a file")
            return
        path = self.session.review.editable(file)
        run_editor(self.app, path, line or 1)
        self.session.replan(f"Planned again after editing {path.name}")

    async def retarget(self, install: str = "") -> None:
        await self.session.settled()
        board = self.session.board
        if board and (chosen := await self.app.push_screen_wait(Target(board, install))):
            self.session.set_target(*chosen)

    async def release(self) -> None:
        await self.session.settled()
        board, step = self.session.board, self.browser.step
        if not (board and step) or board.review.mark_of(step):
            return
        if (release := step_release(board.plan, step)) is None:
            self.session.say("This step moves only a chart. t sets its version")
            return
        charts = board.charts(next(iter(step.clusters), None))
        others = partial(release.others, board.review.catalog, charts)
        if chosen := await self.app.push_screen_wait(OtherRelease(step, release, others)):
            self.session.ask_for(*chosen)
