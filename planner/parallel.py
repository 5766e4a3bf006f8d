"""Spread work over the cores, where there is enough of it.

ProcessPoolExecutor keeps the first process out of the work and copies every result to it, which
makes a large check a fifth slower. Here it takes its share, and any task that a worker drops.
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
    """Like `map`. The workers are forked, so only their results have to be copied.

    Forking is only safe on Linux and with no other thread. Elsewhere this process does it all.
    """
    cores = len(os.sched_getaffinity(0)) if sys.platform == "linux" else 1
    with closing(_Workers(work, tasks)) as workers:
        if is_worth_it and cores > 1 and threading.active_count() == 1:
            with suppress(OSError):  # a machine that cannot start processes still gets its answer
                workers.start(min(cores, _MOST_PROCESSES) - 1)
        yield from map(workers.result, range(len(tasks)))


def in_threads(work: Callable[[T], R], tasks: Sequence[T]) -> list[R]:
    """For work that waits for other programs."""
    if not tasks[1:]:
        return list(map(work, tasks))
    from concurrent.futures import ThreadPoolExecutor  # most runs have no chart at hand

    pool = ThreadPoolExecutor()
    try:
        return list(pool.map(work, tasks))
    finally:
        pool.shutdown(cancel_futures=True)  # so that Ctrl-C does not wait for them all


def in_batches(items: Sequence[T], size: int) -> list[Sequence[T]]:
    return [items[start : start + size] for start in range(0, len(items), size)]


class _Workers(Generic[T, R]):
    def __init__(self, work: Callable[[T], R], tasks: Sequence[T]) -> None:
        self._work, self._tasks = work, tasks
        self._counter: int | None = None
        """Any open file. The processes share its offset, which counts the tasks that are taken."""
        self._pipes: dict[BinaryIO, int] = {}
        """The pipe from each, and its process id."""
        self._results: dict[int, R] = {}

    def start(self, count: int) -> None:
        import fcntl  # Windows has none

        self._counter = os.open(__file__, os.O_RDONLY)
        for _ in range(count):
            reading, writing = os.pipe()
            pipe = os.fdopen(reading, "rb")
            with os.fdopen(writing, "wb") as back:
                with suppress(OSError):  # with less room, a worker only waits more often
                    fcntl.fcntl(back, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)
                self._pipes[pipe] = os.fork() or self._serve(back, [pipe, *self._pipes])

    def _serve(self, back: BinaryIO, inherited: Sequence[BinaryIO]) -> NoReturn:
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
            if not self._pipes:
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
            for pipe in self._pipes:
                selector.register(pipe, selectors.EVENT_READ, pipe)
            ready = [key.data for key, _ in selector.select(timeout)]
        for pipe in ready:
            try:
                number, result = pickle.load(pipe)
                self._results[number] = result
            except (EOFError, pickle.UnpicklingError):
                self._end(pipe)
        return bool(ready)

    def _end(self, pipe: BinaryIO) -> None:
        pipe.close()
        with suppress(ChildProcessError):
            os.waitpid(self._pipes.pop(pipe), 0)

    def close(self) -> None:
        for pipe in list(self._pipes):
            self._end(pipe)
        if self._counter is not None:
            os.close(self._counter)
