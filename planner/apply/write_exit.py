"""Write a new cluster's files, with the plan for moving to it."""

from pathlib import Path

from planner.apply.plan_directory import write_plan
from planner.errors import UpgradePlanError
from planner.files.git import tracked_in
from planner.model.plan import Plan
from planner.pipeline.exit_rke1.plan import make_exit, old_cluster
from planner.request.resolve import Asked


def write_exit(asked: Asked, out: Path | None) -> Plan:
    with_secrets = asked.request.with_secrets
    if with_secrets and out is None:
        raise UpgradePlanError(
            "--with-secrets writes secrets into the files, so it needs --out DIR."
        )
    plan, files = make_exit(old_cluster(asked))
    if out is None:
        return plan
    contents = files.contents()
    if with_secrets and (tracked := tracked_in(out, contents)):
        raise UpgradePlanError(
            f"--with-secrets: git tracks {out / tracked[0]}, so the next commit would include the "
            "secrets. Choose a directory outside the repository."
        )
    return write_plan(plan, out, asked.root, contents)
