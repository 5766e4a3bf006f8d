"""Plan RKE and Kubernetes upgrades, and write the patches that migrate your files.

What is exported here is the public API. The packages beside this one are internal.
"""

from planner.apply.next_step import Applied
from planner.errors import UpgradePlanError
from planner.model.plan import (
    BaseComparison,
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
    VersionChange,
    Within,
)
from planner.version import TOOL_VERSION
from upgrade_plan.api import apply, check, done, exit, plan, refresh, undo

__version__ = TOOL_VERSION
__all__ = [
    "Applied",
    "BaseComparison",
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
    "VersionChange",
    "Within",
    "apply",
    "check",
    "done",
    "exit",
    "plan",
    "refresh",
    "undo",
]
