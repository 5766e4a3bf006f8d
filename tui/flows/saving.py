"""Write the plan directory, and quit without losing what is not in it."""

from dataclasses import dataclass
from functools import partial
from pathlib import Path

from textual.app import App

from planner.review.state import Review
from tui.screens.dialogs import Prompt, Question, confirmed, prose, while_busy
from tui.session import Session
from tui.views import summaries


@dataclass
class Saving:
    """Each method gives None if the reviewer backs out."""

    app: App[None]
    session: Session
    knows_where: bool

    async def write(self, why: str = "") -> Review | None:
        if (review := await self.session.settled()) is None:
            return None
        path = review.directory.path
        if not (self.knows_where or review.saved):
            title, hint = "Where should the plan directory go?", "Enter shows a summary first."
            if (typed := await self.app.push_screen_wait(Prompt(title, str(path), hint))) is None:
                return None
            path = Path(typed).expanduser() if typed.startswith("~/") else Path(typed)
        files = await while_busy(self.app, partial(review.files_for, path), "Checking")
        body = partial(summaries.to_write, why, *files)
        if not await confirmed(self.app, f"Write the plan directory {path}/?", body, "Write"):
            return None
        review = await while_busy(self.app, partial(review.written, path))
        self.session.take(review, f"Wrote {path}/", can_undo=True)
        return review

    async def saved(self) -> Review | None:
        review = await self.session.settled()
        why = "Steps are applied and recorded in the plan directory, so it is written first. "
        return await self.write(why) if review and not review.is_saved else review

    async def quit(self) -> None:
        if self.session.has_unsaved_choices:
            body = prose("Your decisions, or your marks of what is viewed, are not saved yet.")
            answers = {"w": "Write, then quit", "y": "Quit without saving"}
            answer = await self.app.push_screen_wait(Question("Quit?", body, answers))
            if not (answer == "y" or (answer == "w" and await self.write())):
                return
        self.app.exit()
