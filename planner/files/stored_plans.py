"""Read the files of a plan directory."""

import re
from pathlib import Path
from typing import TypeVar

import msgspec

from planner.errors import UpgradePlanError
from planner.model.plan import SCHEMA_VERSION

PLAN, PROGRESS, RUNBOOK = "plan.json", "progress.json", "README.md"
RETIRE = "retire"
"""The id of the last step of a plan from `exit`."""
_CONFLICT = re.compile(rb"^<{7} ", re.MULTILINE)
_NOT_UTF8 = re.compile(rb"(?<!\\)(?<!\\ud[89ab]..)\\udc([89a-f].)")
"""A byte of a file's name, as 0.1.0 stored it. It is read as `printable` spells it."""
T = TypeVar("T")


def is_plan_directory(path: Path) -> bool:
    return (path / PLAN).is_file() and (path / PROGRESS).is_file()


def stored(file: Path, model: type[T]) -> T:
    try:
        data = file.read_bytes()
        if conflict := _CONFLICT.search(data):
            line = data.count(b"\n", 0, conflict.start()) + 1
            raise UpgradePlanError(
                f"{file}:{line} has a merge conflict.\n"
                "If it comes from `git revert`, run `git revert --abort`, and take the step back "
                "with `upgrade-plan undo`.\n"
                f"If it comes from a merge, take all of {file.parent} from the branch with more "
                "steps done. Then run `upgrade-plan status` to compare the plan with the files."
            )
        raw = msgspec.json.decode(_NOT_UTF8.sub(rb"\\\\x\1", data))
        found = raw.get("schema_version") if isinstance(raw, dict) else None
        if isinstance(found, int) and found > SCHEMA_VERSION:
            raise UpgradePlanError(
                f"{file} is in format {found}, and this upgrade-plan reads format "
                f"{SCHEMA_VERSION}. Install a newer upgrade-plan."
            )
        return msgspec.convert(raw, model)
    except (OSError, ValueError, RecursionError, msgspec.DecodeError) as error:
        cause = error.strerror if isinstance(error, OSError) else error
        raise UpgradePlanError(
            f"{file} cannot be read: {cause}. Restore it, or plan again into a new directory."
        ) from None


DIGESTS = ".new-cluster.json"
"""What `exit` wrote. It is apart from the plan, since a digest can give a weak secret away."""
