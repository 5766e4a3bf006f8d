"""The shell's side of the commands that are printed."""

import os
import re
import shlex
import textwrap
from collections.abc import Callable, Sequence
from pathlib import Path, PurePath

from migrations.wording import listed
from planner.model.plan import Command

UNDO = "upgrade-plan undo PLAN_DIR"
"""PLAN_DIR is filled in when the plan is written to a directory."""
UNDO_AND_PUSH = (f"{UNDO} --commit", "# Push the commit that undo has made, and merge it.")


def path_argument(path: PurePath | str) -> str:
    """The path as one shell word on one line, which cannot be taken for an option."""
    text = f"./{path}" if str(path).startswith("-") else str(path)
    if text.isprintable():
        return shlex.quote(text)
    # Output shows such a character as "?", and a line break would end a comment.
    escaped = (
        char
        if char.isprintable() and char not in "\\'"
        else "".join(f"\\{byte:03o}" for byte in os.fsencode(char))
        for char in text
    )
    return f"$'{''.join(escaped)}'"


def command_line(verb: str, plan_dir: Path, root: Path | None = None) -> str:
    """The command that does `verb` to a plan directory, from the current directory."""
    line = f"upgrade-plan {verb} {path_argument(plan_dir)}"
    if root is None or root.resolve() == Path.cwd():
        return line
    return f"{line} --root {path_argument(os.path.relpath(root))}"


def cluster_option(name: str | None) -> str:
    return f" --cluster {shlex.quote(one_line(name))}" if name else ""


def is_undo(command: str) -> bool:
    return command.startswith("upgrade-plan undo ")


def are_shell_words(*words: str | None) -> bool:
    """Whether they are safe in a command without quotes, as Kubernetes names are."""
    return all(re.fullmatch(r"[a-z0-9][a-z0-9.-]*", word or "") for word in words)


def required(variable: str, meaning: str) -> str:
    """A word that only a person knows. Without the variable, the command fails and says so."""
    return f'"${{{variable}:?set it to {meaning}}}"'


def name_or_required(name: str | None, variable: str, meaning: str) -> str:
    return name if name and are_shell_words(name) else required(variable, meaning)


def one_line(text: str) -> str:
    """A line break in a file's name would end a comment and start a command."""
    return "".join(char if char.isprintable() else "?" for char in text)


def stamped(name: str, command: Callable[[str], str]) -> str:
    """A command that saves a backup, under a name that no second run can take again."""
    name = f"{name}-$STAMP"
    return f'STAMP=$(date -u +%Y%m%d-%H%M%S); echo "Saving {name}"\n' + command(f'"{name}"')


def stamped_name(name: str) -> str:
    """The name that `stamped` saved. If $STAMP is not set, the command fails and says so."""
    return f'"{name}-${{STAMP:?set it to the end of the backup name}}"'


def expecting(
    query: str, pattern: str, wanted: str, *, among: str = "", may_be_empty: bool = False
) -> str:
    """A command that fails unless each line matches. With `among`, only those that match that.

    `kubectl wait` cannot do this before 1.23, and cannot match a part of a value.
    """
    query += f" |\n  grep -E '{among}'" if among else ""
    failed = "bad" if may_be_empty else "bad || !seen"
    return (
        f"{query} |\n"
        f"  awk '{{ print; seen = 1 }} !/{pattern}/ {{ bad = 1 }}\n"
        f"    END {{ if ({failed}) {{\n"
        f'      print "FAILED: expected {wanted}"; exit 1 }} }}\''
    )


def awaiting(query: str, pattern: str, wanted: str) -> str:
    """Like `expecting`, but it tries again, also while the API server is away."""
    return (
        f"# Wait up to an hour for {wanted}. Set TRIES=1 to look only once.\n"
        "(left=${TRIES:-240}\n"
        f"  until {query} |\n"
        f'    awk \'!/{pattern}/ {{ print "Waiting:", $0; bad = 1 }}\n'
        "      END { exit bad || !NR }'\n"
        "  do\n"
        f'    [ $((left -= 1)) -gt 0 ] ||\n      {{ echo "FAILED: expected {wanted}"; exit 1; }}\n'
        "    sleep 15\n"
        "  done)"
    )


def literally(text: str) -> str:
    """For a pattern of `expecting`."""
    return re.sub(r"[.+]", r"[\g<0>]", text).replace("/", ".")


ROLL_OUT_AGAIN = Command("rollback", "# Roll out the files again, as they are after the undo.")
"""Where a controller syncs them, resuming it does that."""


def comment(text: str) -> str:
    lines = textwrap.wrap(text, 94, break_long_words=False, break_on_hyphens=False)
    return "\n".join(f"# {line}" for line in lines)


class RollOut(Command, frozen=True):
    """Where a tool such as Terraform applies the files, a step has its commands instead."""

    files: Sequence[str] = ()
    outcome: str = ""
    """What happens next, whichever way they are applied."""


def roll_out(files: Sequence[str]) -> RollOut:
    names = listed(map(one_line, files), most=3)
    return RollOut("run", f"# Roll out {names}: merge the commit, or apply it as usual.", files)


DIFF_FIRST = Command(
    "prepare", "# Run kubectl diff or the like first. It shows what the API server would refuse."
)
