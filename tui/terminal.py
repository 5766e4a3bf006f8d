"""Hand the terminal to another program: the editor, or git while it signs."""

import os
import shlex
import shutil
import signal
import subprocess
from collections.abc import Callable
from contextlib import nullcontext
from pathlib import Path
from typing import TypeVar

from textual.app import App

from planner.errors import UpgradePlanError

T = TypeVar("T")
_WITH_GOTO = ("code", "code-insiders", "codium", "cursor")
_WITH_COLON = ("subl", "zed", "hx", "helix")
_WINDOWED = (*_WITH_GOTO, "subl", "zed")


def with_terminal(app: App[None], act: Callable[[], T]) -> T:
    failure: Exception | None = None
    with nullcontext() if app.is_headless else app.suspend():
        handler = signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl+C is for the other program
        try:
            return act()
        except Exception as error:  # Textual takes the terminal back only if nothing is raised
            failure = error
        finally:
            signal.signal(signal.SIGINT, handler)
    raise failure


def run_editor(app: App[None], file: Path, line: int) -> None:
    """Whatever the editor exits with, the file may have changed."""
    command = editor_command(file, line)
    with_terminal(app, lambda: subprocess.run(command, check=False))


def editor_command(file: Path, line: int) -> list[str]:
    """`file` is absolute, so that it cannot be taken for an option."""
    variable = "VISUAL" if os.environ.get("VISUAL", "").strip() else "EDITOR"
    try:
        words = shlex.split(os.environ.get(variable, ""))
    except ValueError:
        raise UpgradePlanError(f"${variable} has a quote that is not closed.") from None
    if not words:
        raise UpgradePlanError(
            f"$EDITOR is not set. Set it before you start the review, as in `export EDITOR=nano`. "
            f"Or edit {file} at line {line} in another window, and press Ctrl+R."
        )
    if not shutil.which(words[0]):
        raise UpgradePlanError(f"${variable} names {words[0]}, which is not on PATH.")
    name = Path(words[0]).stem
    words += ["--wait"] * (name in _WINDOWED and not {"--wait", "-w"} & {*words})
    if name in (*_WITH_GOTO, *_WITH_COLON):
        return [*words, *["--goto"] * (name in _WITH_GOTO), f"{file}:{line}"]
    return [*words, f"+{line}", str(file)]
