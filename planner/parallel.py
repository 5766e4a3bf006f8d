"""Spread work over the cores, where there is enough of it.

The pools of the standard library keep the first process out of the work, and so copy every result
to it. Here it takes its share of the tasks, and any that a helper fails to deliver.
"""

import gc
import os
import pickle
import selectors
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, suppress
from typing import BinaryIO, Generic, NoReturn, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_MOST_PROCESSES = 4
"""Each one more takes memory, and by then most of the time goes on what cannot be spread."""
_PIPE_BYTES = 2**20


def spread(work: Callable[[T], R], tasks: Sequence[T], *, is_worth_it: bool) -> Iterator[R]:
    """Like `map`. The helpers are forked, so only their results have to be copied.

    Forking is only safe on Linux and with no other thread. Elsewhere this process does it all.
    """
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    with closing(_Team(work, tasks)) as team:
        if is_worth_it and cores > 1 and threading.active_count() == 1:
            with suppress(OSError):  # a machine that cannot start processes still gets its answer
                team.hire(min(cores, _MOST_PROCESSES) - 1)
        yield from map(team.result, range(len(tasks)))


def in_batches(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


class _Team(Generic[T, R]):
    def __init__(self, work: Callable[[T], R], tasks: Sequence[T]) -> None:
        self._work, self._tasks = work, tasks
        self._counter: int | None = None
        """Any open file. The processes share its offset, which counts the tasks that are taken."""
        self._helpers: dict[BinaryIO, int] = {}
        """The pipe from each, and its process id."""
        self._results: dict[int, R] = {}

    def hire(self, helpers: int) -> None:
        import fcntl  # Windows has none

        self._counter = os.open(__file__, os.O_RDONLY)
        for _ in range(helpers):
            reading, writing = os.pipe()
            pipe = os.fdopen(reading, "rb")
            with os.fdopen(writing, "wb") as back:
                with suppress(OSError):  # with less room, a helper only waits more often
                    fcntl.fcntl(back, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
                self._helpers[pipe] = os.fork() or self._help(back, [pipe, *self._helpers])

    def _help(self, back: BinaryIO, inherited: Sequence[BinaryIO]) -> NoReturn:
        try:
            gc.disable()  # a collection would copy every page of the parent's memory
            for pipe in inherited:  # so that the next write fails once the parent is gone
                pipe.close()
            while (number := self._take()) is not None:
                back.write(pickle.dumps((number, self._work(self._tasks[number]))))
                back.flush()
        finally:
            os._exit(0)

    def _take(self) -> int | None:
        assert self._counter is not None
        number = os.lseek(self._counter, 1, os.SEEK_CUR) - 1
        return number if number < len(self._tasks) else None

    def result(self, number: int) -> R:
        while number not in self._results:
            if not self._helpers:
                return self._work(self._tasks[number])
            if self._receive(timeout=0):
                continue
            if (own := self._take()) is None:
                self._receive(timeout=None)
            else:
                self._results[own] = self._work(self._tasks[own])
        return self._results.pop(number)

    def _receive(self, timeout: float | None) -> bool:
        with selectors.PollSelector() as selector:
            for pipe in self._helpers:
                selector.register(pipe, selectors.EVENT_READ, pipe)
            ready = [key.data for key, _ in selector.select(timeout)]
        for pipe in ready:
            try:
                number, result = pickle.load(pipe)
                self._results[number] = result
            except (EOFError, pickle.UnpicklingError):
                self._dismiss(pipe)
        return bool(ready)

    def _dismiss(self, pipe: BinaryIO) -> None:
        pipe.close()
        with suppress(ChildProcessError):
            os.waitpid(self._helpers.pop(pipe), 0)

    def close(self) -> None:
        for pipe in list(self._helpers):
            self._dismiss(pipe)
        if self._counter is not None:
            os.close(self._counter)
