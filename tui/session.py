"""The review as it goes on: the reviewer's choices, and the plan that is catching up with them."""

import asyncio
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from typing import TypeAlias

from textual.app import App
from textual.worker import Worker, WorkerCancelled, get_current_worker

from planner.errors import UpgradePlanError
from planner.model.decisions import Decision
from planner.model.plan import Request
from planner.on_progress import OnProgress
from planner.review.live_versions import LiveAnswers
from planner.review.state import Choices, Review
from tui.board import Board

Job: TypeAlias = Callable[[OnProgress], Review]


class SupersededError(Exception):
    """Ends the work of a thread whose result nobody waits for."""


class Session:
    def __init__(
        self,
        app: App[None],
        changed: Callable[[], None],
        failed: Callable[[Exception], None],
        noted: Callable[[Sequence[str]], object],
    ) -> None:
        self._app, self._changed, self._failed = app, changed, failed
        self._noted = noted
        self.board: Board | None = None
        self.live = LiveAnswers()
        self.viewed: frozenset[str] = frozenset()
        """Fingerprints, also of changes that are gone, since undo may bring those back."""
        self.viewed_count = 0
        self._kept_viewed = self.viewed
        self.activity: str | None = None
        """What the planner is at, while it works."""
        self.message = ""
        """The last thing that happened."""
        self._history: list[tuple[Choices, str]] = []
        """The first entry is where undo ends, and the last is what the plan has to follow."""
        self._worker: Worker[None] | None = None
        self._kept: Choices | None = None

    @property
    def review(self) -> Review | None:
        return self.board.review if self.board else None

    @property
    def decisions(self) -> tuple[Decision, ...]:
        return self._history[-1][0].decisions if self._history else ()

    @property
    def can_undo(self) -> bool:
        return len(self._history) > 1

    @property
    def has_unsaved_choices(self) -> bool:
        has_new_marks = self.viewed != self._kept_viewed
        return bool(self._history) and (self._history[-1][0] != self._kept or has_new_marks)

    def _show(self, review: Review) -> None:
        if self.board is None:
            self.viewed = self._kept_viewed = frozenset(review.directory.progress.viewed)
        self.board = Board(review)
        self.viewed_count = len(self.board.among_changes(self.viewed))

    def say(self, message: str) -> None:
        self.message = message
        self._changed()

    def mark_viewed(self, fingerprints: Iterable[str], *, is_viewed: bool = True) -> None:
        """They are those of changes in the plan."""
        viewed = (
            self.viewed.union(fingerprints) if is_viewed else self.viewed.difference(fingerprints)
        )
        self.viewed_count += len(viewed) - len(self.viewed)
        self.viewed = viewed
        self._changed()

    def take(self, review: Review, message: str, *, can_undo: bool) -> None:
        """A review that is as it is on disk."""
        self._show(review)
        self.message, self._kept, self._kept_viewed = message, review.choices, self.viewed
        self._history = self._history if can_undo else [(review.choices, "")]
        self._app.workers.cancel_group(self._app, "plan")
        self.activity = None
        if self._history[-1][0] != review.choices:  # a key came before the question was up
            self.replan(message)
        self._changed()

    def decide(self, decision: Decision, message: str) -> None:
        self._choose(self._history[-1][0].deciding(decision), message)

    def explain(self, rejection: Decision, reason: str) -> None:
        self._choose(self._history[-1][0].explaining(rejection, reason), "Noted the reason")

    def ask_for(self, request: Request, message: str) -> None:
        self._choose(self._history[-1][0].asking(request), message)

    def set_target(self, id: str, requested: str | None) -> None:
        self._choose(
            self._history[-1][0].aiming(id, requested), f"Target of {id}: {requested or 'none'}"
        )

    def undo(self) -> None:
        if self.can_undo:
            self._follow(f"Undid: {self._history.pop()[1]}")

    def _follow(self, message: str) -> None:
        """A reason alone changes no step, and planning can take many seconds."""
        review, choices = self.review, self._history[-1][0]
        if (
            review
            and not self.activity
            and review.choices.without_reasons == choices.without_reasons
        ):
            self._show(review.with_reasons(choices))
            self.say(message)
        else:
            self.replan(message)

    def replan(self, message: str) -> None:
        if review := self.review:
            choices, self.message = self._history[-1][0], message
            self.plan(lambda on_progress: review.with_choices(choices, on_progress))

    async def settled(self) -> Review | None:
        """Wait until the plan follows the choices. It comes with the marks of what is viewed."""
        while self.activity and self._worker:
            with suppress(WorkerCancelled):
                await self._worker.wait()
        board = self.board
        return board.review.with_viewed(board.among_changes(self.viewed)) if board else None

    def _choose(self, choices: Choices, message: str) -> None:
        if choices == self._history[-1][0]:
            self.say("Nothing changed")
        else:
            self._history.append((choices, message))
            self._follow(message)

    def plan(self, job: Job) -> None:
        self.activity = "Planning"
        self._worker = self._app.run_worker(self._run(job), group="plan", exclusive=True)
        self._changed()

    async def _run(self, job: Job) -> None:
        worker = get_current_worker()

        def on_progress(activity: str) -> None:
            if worker.is_cancelled:
                raise SupersededError
            self.activity = activity

        try:
            review = await asyncio.to_thread(job, on_progress)
        except (UpgradePlanError, OSError) as error:
            self._fall_back()
            self._failed(error)
        else:
            self._show(review)
            message = self._history[-1][1] if self._history else ""
            self._history[-1:] = [(review.choices, message)]
            self._kept = self._kept or review.choices
            if review.remarks:
                self._noted(review.remarks)
        self.activity = None
        self._changed()

    def _fall_back(self) -> None:
        """To the choices that the plan on screen follows."""
        self.message = ""
        if self.review:
            while self.can_undo and self._history[-1][0] != self.review.choices:
                self._history.pop()
            if self._history[-1][0] != self.review.choices:
                self._history.append((self.review.choices, "the last choice"))
