"""Plan RKE and Kubernetes upgrades, and write the patches that migrate your files.

What is exported here is the public API. The packages beside this one are internal.
"""

from typing import TYPE_CHECKING

from planner.errors import UpgradePlanError
from planner.model.plan import (
    Cluster,
    Command,
    Evidence,
    Finding,
    Install,
    Key,
    Move,
    NewCluster,
    NewFile,
    Patch,
    Placeholder,
    Plan,
    Request,
    Scanned,
    Step,
    Unassessed,
    Within,
)
from planner.version import TOOL_VERSION

if TYPE_CHECKING:
    from planner.apply.next_step import Applied
    from upgrade_plan.api import apply, check, done, exit, plan, refresh, undo
else:

    def __getattr__(name: str) -> object:
        """The planner is loaded on first use, so that `__main__` can prepare the process."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from upgrade_plan import api

        return getattr(api, name)

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__version__ = TOOL_VERSION
__all__ = [
    "Applied",
    "Cluster",
    "Command",
    "Evidence",
    "Finding",
    "Install",
    "Key",
    "Move",
    "NewCluster",
    "NewFile",
    "Patch",
    "Placeholder",
    "Plan",
    "Request",
    "Scanned",
    "Step",
    "Unassessed",
    "UpgradePlanError",
    "Within",
    "apply",
    "check",
    "done",
    "exit",
    "plan",
    "refresh",
    "undo",
]
