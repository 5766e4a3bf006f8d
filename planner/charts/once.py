"""Work that several threads may ask for, and that must be done only once."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

from planner.charts.chart_version import ChartUnavailableError

T = TypeVar("T")


class Once:
    """It also remembers that a chart is unavailable, so that no time-out is waited for twice."""

    def __init__(self) -> None:
        self._locks: dict[Hashable, threading.Lock] = {}
        self._results: dict[Hashable, Any] = {}

    def __call__(self, key: Hashable, work: Callable[[], T]) -> T:
        with self._locks.setdefault(key, threading.Lock()):
            if key not in self._results:
                try:
                    self._results[key] = work()
                except ChartUnavailableError as error:  # without its frames, which hold files
                    self._results[key] = ChartUnavailableError(error.reason, error.remedy)
        if isinstance(failure := self._results[key], ChartUnavailableError):
            raise ChartUnavailableError(failure.reason, failure.remedy)
        result: T = self._results[key]
        return result
