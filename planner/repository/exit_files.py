"""The new cluster's files in a plan directory from `exit`, which a scan otherwise passes over."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from migrations.subjects import NODE_CONFIG
from planner.errors import UpgradePlanError
from planner.files.checkout import Checkout
from planner.files.stored_plans import DIGESTS, PLAN, PROGRESS, RETIRE, RUNBOOK, stored
from planner.files.walk import Found, Skips, found_at, walk
from planner.model.progress import Progress
from planner.repository.reader import Repository
from planner.repository.source_file import subjects_of
from planner.request.resolve import Inputs
from planner.request.settings import FILE_NAME


def exit_directory(found: Repository, paths: Sequence[Path], inputs: Inputs) -> Path | None:
    """The one that was asked for, or the one that holds the only cluster there is left to plan."""
    plans = [] if inputs.request.exit else sorted(map(Path, found.checkout.plan_directories))
    own = [each for each in plans if (each / FILE_NAME).is_file() or (each / DIGESTS).is_file()]
    if named := [each for each in own if each in paths]:
        if named[1:]:
            raise UpgradePlanError("Each plan directory from `exit` is a cluster. Pass only one.")
        return named[0]
    stated = inputs.stated.kubernetes
    if len(own) != 1 or (stated and stated.packaged != "rke2") or _has_a_cluster(found):
        return None
    with suppress(UpgradePlanError):  # `status` says why it cannot be read
        is_left = stored(own[0] / PROGRESS, Progress).steps.get(RETIRE) == "done"
        # Without settings it is from an earlier release, whose later plans did not read it.
        return own[0] if is_left and (own[0] / FILE_NAME).is_file() else None
    return None


def _has_a_cluster(found: Repository) -> bool:
    """The old one, another, or the new one in copies of those files."""
    subjects = (each for _, each in subjects_of(found.manifests, NODE_CONFIG, "Cluster"))
    return bool(found.configs or found.states) or any(
        each.kind == NODE_CONFIG or each["spec"]["rkeConfig"].exists for each in subjects
    )


def new_cluster_files(directory: Path, skips: Skips, checkout: Checkout) -> Iterator[Found]:
    for path in sorted(directory.iterdir()):
        is_plans = path.name in (PLAN, PROGRESS, RUNBOOK) or any(path.glob("*.patch.json"))
        if not (is_plans or path.name.startswith(".") or skips(str(path), path.is_dir())):
            yield from walk(path, skips, checkout) if path.is_dir() else [found_at(path)]
