"""What the commands say on stderr, beside their result."""

import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from planner.apply.synced_directories import TOOLS, would_sync
from planner.model.plan import Plan
from planner.on_progress import OnProgress
from planner.output.terminal import Page
from planner.output.wording import printable

EXIT_FINDINGS, EXIT_UNUSABLE, EXIT_UNREACHABLE = 1, 2, 3
_PATIENCE = 0.7  # seconds


@contextmanager
def status_line() -> Iterator[OnProgress]:
    """A run that takes a while says on a terminal what it is doing, and leaves no trace."""
    started, is_shown = time.monotonic(), False

    def on_progress(words: str) -> None:
        nonlocal is_shown
        if sys.stderr.isatty() and time.monotonic() - started > _PATIENCE:
            is_shown = True
            width = shutil.get_terminal_size().columns - 2
            click.echo(f"\r\x1b[K{printable(words)[:width]}…", nl=False, err=True)

    try:
        yield on_progress
    finally:
        if is_shown:
            click.echo("\r\x1b[K", nl=False, err=True)


def warn_if_synced(result: Plan, root: Path, path: Path, what: str) -> None:
    for each in list(would_sync(result, root, path))[:1]:
        sys.stdout.flush()
        Page(sys.stderr).paragraph(
            f"warning: {what} {path} is inside {each.directory}, which {TOOLS[each.tool]} syncs. "
            "Its files would be applied as manifests. Move the directory before you commit.",
            style="yellow",
        )


def advise(text: str) -> None:
    """Only the result goes to stdout."""
    sys.stdout.flush()
    Page(sys.stderr).line("\n", (text, "dim"))
