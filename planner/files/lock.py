"""One run at a time in a directory. The lock is the kernel's, so a killed run leaves none."""

import os
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from planner.errors import UpgradePlanError

_PATIENCE = 2.0  # seconds
_held: ContextVar[frozenset[Path]] = ContextVar("held", default=frozenset())


@contextmanager
def locked(directory: Path) -> Iterator[bool]:
    """Gives False to a caller that holds the lock already."""
    real = Path(os.path.realpath(directory))
    if real in _held.get() or not real.is_dir():
        yield False
        return
    handle, token = _acquire(real), _held.set(_held.get() | {real})
    try:
        yield True
    finally:
        _held.reset(token)
        if handle is not None:
            os.close(handle)


def _acquire(directory: Path) -> int | None:
    if sys.platform == "win32":
        return None
    import fcntl

    try:
        handle, deadline = os.open(directory, os.O_RDONLY), time.monotonic() + _PATIENCE
    except OSError as error:
        raise UpgradePlanError(f"{directory} cannot be opened: {error.strerror}.") from None
    while True:
        try:
            fcntl.flock(handle, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() < deadline:
                time.sleep(0.05)
                continue
            os.close(handle)
            raise UpgradePlanError(
                f"Another upgrade-plan is running in {directory}. Wait for it to finish."
            ) from None
        except OSError:
            pass  # some network file systems cannot lock a directory
        return handle
