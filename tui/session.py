"""The review as it goes on: the reviewer's choices, and the plan that is catching up with them."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import TypeAlias

from textual.app import App
from textual.worker import Worker, WorkerCancelled, get_current_worker

from planner.errors import UpgradePlanError
from planner.model.decisions import Decision
from planner.on_progress import OnProgress
from planner.review.state import Choices, Review

Job: TypeAlias = Callable[[OnProgress], Review]


class SupersededError(Exception):
    """Ends the work of a thread whose result nobody waits for."""


class Session:
    def __init__(
        self, app: App[None], changed: Callable[[], None], failed: Callable[[Exception], None]
    ) -> None:
        self._app, self._changed, self._failed = app, changed, failed
        self.review: Review | None = None
        self.activity: str | None = None
        """What the planner is at, while it works."""
        self.message = ""
        """The last thing that happened."""
        self._history: list[tuple[Choices, str]] = []
        """The first entry is where undo ends, and the last is what the plan has to follow."""
        self._worker: Worker[None] | None = None
        self._kept: Choices | None = None

    @property
    def decisions(self) -> tuple[Decision, ...]:
        return self._history[-1][0].decisions if self._history else ()

    @property
    def can_undo(self) -> bool:
        return len(self._history) > 1

    @property
    def has_unsaved_choices(self) -> bool:
        return bool(self._history) and self._history[-1][0] != self._kept

    def take(self, review: Review, message: str, *, can_undo: bool) -> None:
        """A review that is as it is on disk."""
        self.review, self.message, self._kept = review, message, review.choices
        self._history = self._history if can_undo else [(review.choices, "")]
        self._app.workers.cancel_group(self._app, "plan")
        self.activity = None
        if self._history[-1][0] != review.choices:  # a key came before the question was up
            self.replan(message)
        self._changed()

    def decide(self, decision: Decision, message: str) -> None:
        self._choose(self._history[-1][0].deciding(decision), message)

    def set_target(self, id: str, requested: str | None) -> None:
        self._choose(
            self._history[-1][0].aiming(id, requested), f"Target of {id}: {requested or 'none'}"
        )

    def undo(self) -> None:
        if self.can_undo:
            self.replan(f"Undid: {self._history.pop()[1]}")

    def replan(self, message: str) -> None:
        if review := self.review:
            choices, self.message = self._history[-1][0], message
            self.plan(lambda on_progress: review.with_choices(choices, on_progress))

    async def settled(self) -> Review | None:
        """Wait until the plan follows the choices."""
        while self.activity and self._worker:
            with suppress(WorkerCancelled):
                await self._worker.wait()
        return self.review

    def _choose(self, choices: Choices, message: str) -> None:
        if choices == self._history[-1][0]:
            self.message = "Nothing changed"
            self._changed()
        else:
            self._history.append((choices, message))
            self.replan(message)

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
            self.review = await asyncio.to_thread(job, on_progress)
        except (UpgradePlanError, OSError) as error:
            self._fall_back()
            self._failed(error)
        else:
            message = self._history[-1][1] if self._history else ""
            self._history[-1:] = [(self.review.choices, message)]
            self._kept = self._kept or self.review.choices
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
