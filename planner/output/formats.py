"""Print a plan, or the result of a check, in the format that was asked for."""

import sys
from pathlib import Path

from planner.catalog.load import catalog_for
from planner.files.paths import relative
from planner.model.plan import Plan
from planner.model.shell import path_argument
from planner.output import wording
from planner.output.github import render_github
from planner.output.json import check_pieces, render_json
from planner.output.markdown import render_markdown
from planner.output.pr_comment import render_comment
from planner.output.sarif import render_sarif
from planner.output.terminal import Page
from planner.output.text import print_check, print_plan

FORMATS = ("text", "json", "markdown", "sarif", "github")


def print_result(
    plan: Plan,
    format_: str,
    root: Path,
    *,
    is_check: bool = False,
    verbose: bool = False,
    out: Path | None = None,
) -> None:
    if format_ == "text":
        (print_check if is_check else print_plan)(Page(), plan, verbose=verbose)
    elif format_ == "json":
        sys.stdout.writelines(check_pieces(plan) if is_check else [render_json(plan)])
    elif format_ == "markdown":
        directory = path_argument(relative(out, root)) if out else "PLAN_DIR"
        sys.stdout.write(render_comment(plan) if is_check else render_markdown(plan, directory))
    elif format_ == "sarif":
        sys.stdout.write(render_sarif(plan, root, catalog_for(plan.request, root)))
    else:
        summary = (wording.check_verdict if is_check else wording.plan_verdict)(plan)
        sys.stdout.write(render_github(plan, root, summary))
