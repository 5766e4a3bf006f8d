"""Print a plan, or the result of a check, in the format that was asked for."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from planner.catalog.load import catalog_for
from planner.files.paths import relative
from planner.model.plan import Patch, Plan
from planner.model.progress import Progress
from planner.model.shell import path_argument
from planner.output import wording
from planner.output.github import render_github
from planner.output.json import check_pieces, render_json
from planner.output.markdown import render_markdown
from planner.output.pr_comment import render_comment
from planner.output.sarif import render_sarif
from planner.output.terminal import Page
from planner.output.text import print_check, print_plan

if TYPE_CHECKING:
    from planner.output.html.diffs import TextSource

FORMATS = ("text", "json", "markdown", "html", "sarif", "github")


def print_result(
    plan: Plan,
    format_: str,
    root: Path,
    *,
    fail_on: str | None = None,
    verbose: bool = False,
    out: Path | None = None,
    patches: Mapping[str, Sequence[Patch]] = {},
    texts: "TextSource | None" = None,
    progress: Progress | None = None,
) -> None:
    """`fail_on` is given for a check, and so are the `patches` of its findings.

    Only the HTML report uses `texts`, for its diffs, and the `progress` of a plan under way.
    """
    if format_ == "text" and fail_on:
        print_check(Page(), plan, fail_on, verbose=verbose)
    elif format_ == "text":
        print_plan(Page(), plan, verbose=verbose)
    elif format_ == "json":
        sys.stdout.writelines(check_pieces(plan) if fail_on else [render_json(plan)])
    elif format_ == "markdown":
        directory = path_argument(relative(out, root)) if out else "PLAN_DIR"
        text = render_comment(plan, fail_on) if fail_on else render_markdown(plan, directory)
        sys.stdout.write(text)
    elif format_ == "html":
        from planner.output.html.report import render_html  # no other run waits for Jinja2

        page = render_html(plan, root, texts, progress=progress, fail_on=fail_on, patches=patches)
        sys.stdout.write(page)
    elif format_ == "sarif":
        sys.stdout.write(render_sarif(plan, root, catalog_for(plan.request, root), patches))
    else:
        summary = wording.check_verdict(plan, fail_on) if fail_on else wording.plan_verdict(plan)
        sys.stdout.write(render_github(plan, root, summary))
