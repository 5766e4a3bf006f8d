"""The runbook."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator

from migrations.wording import counted
from planner.model.plan import CHART, Finding, NewCluster, Plan, Step
from planner.output import clusters, replacement, wording
from planner.output.charts import HEADER, chart_counts, chart_table
from planner.output.markdown_escape import bullet, code, text
from planner.output.new_cluster import key_counts, key_rows

_HOW_TO = """\
Take one step at a time. You can pause between steps for as long as you like. Run the commands in
the directory where you made the plan:

1. {apply} edits the files for the next step. Read the diff and commit it.
2. Run the step's commands under *Prepare* before you merge. A GitOps controller starts the
   upgrade as soon as the commit is merged.
3. Merge, and run the commands under *Run* and *Verify*.
4. {done} records that the step is finished on the cluster.

{status} shows the current step.
{undo} reverts the last step's edits.
{refresh} plans the remaining steps again, if the files or the cluster have changed."""
_WAVES = (
    "The steps of one wave do not depend on each other. To take a whole wave in one commit, add "
    "`--wave` to `apply` and `done`."
)
_CLUSTERS = " To work on one cluster, add `--cluster NAME` to `apply`, `done`, `undo` or `status`."


def render_markdown(plan: Plan, directory: str) -> str:
    """`directory` is the plan's, as it is typed."""
    return "\n\n".join(_blocks(plan, directory)) + "\n"


def _blocks(plan: Plan, directory: str) -> Iterator[str]:
    yield f"# {text(wording.upgrade_summary(plan))}"
    yield f"**{text(wording.plan_verdict(plan))}**"
    found = wording.by_step(wording.reportable(plan))
    if others := found.get(None):
        yield "## Findings for the whole plan"
        yield finding_list(others)
    yield from _clusters(plan) if plan.clusters else ["## Current versions"]
    if today := wording.current_versions(plan):
        yield _table(("Component", "Version", "Read from"), today)
    if addons := wording.bundled_addons(plan):
        yield f"Bundled add-ons: {text(', '.join(addons))}."
    if charts := chart_table(plan, verbose=False):
        yield "## Charts"
        yield f"{chart_counts(plan)}."
        yield _table(HEADER, charts)
    if plan.steps:
        yield "## Route"
        header: tuple[str, ...] = (
            "Step",
            "What",
            "Patches",
            "By hand",
            "Version support after the step",
        )
        rows = [_route_row(plan, step, found.get(step.number, [])) for step in plan.steps]
        if has_waves := wording.in_waves(plan):
            header = ("Wave", *header)
            rows = [(step.wave, *row) for step, row in zip(plan.steps, rows, strict=True)]
        yield _table(header, rows)
        verbs = ("apply", "done", "status", "undo", "refresh")
        yield _HOW_TO.format_map({each: code(f"upgrade-plan {each} {directory}") for each in verbs})
        yield from [_WAVES + _CLUSTERS * bool(plan.clusters)] * bool(has_waves)
    if plan.new_cluster:
        yield from _new_cluster(plan.new_cluster, with_secrets=plan.request.with_secrets)
    for step in plan.steps:
        yield from _step(step, found.get(step.number, []))
    if plan.keys:
        yield "## What happened to each config key"
        yield f"In {code(plan.cluster.config or '')}: {key_counts(plan)}."
        yield _table(("Key", "Outcome", "Detail"), key_rows(plan))
    for title, entries in replacement.accounts(plan):
        yield f"## {text(title)}"
        yield f"{replacement.outcome_counts(entries).capitalize()}."
        yield from [_table(replacement.HEADER, replacement.outcome_rows(entries))] * bool(entries)
    yield from _assessed(plan)


def _new_cluster(new: NewCluster, *, with_secrets: bool) -> Iterator[str]:
    yield "## The new cluster's files"
    yield (
        "These files are based on RKE's and RKE2's source code, and **have not run on a cluster**. "
        "Step 1 says what to verify."
    ) + " Join the nodes in the order listed." * any(file.nodes for file in new.files)
    files = ((file.path, file.nodes, file.destination) for file in new.files)
    yield _table(("File", "Nodes", "Copy to"), files)
    if with_secrets:
        yield "**The files hold secrets** and a join token. Their mode is 0600. git ignores them."
    if new.placeholders:
        rows = ((each.name, each.origin) for each in new.placeholders)
        yield _table(("Placeholder", "Where to get the value"), rows)


def _clusters(plan: Plan) -> Iterator[str]:
    groups = clusters.alike_clusters(plan)
    yield "## Clusters"
    yield _table(clusters.HEADER, clusters.cluster_table(groups))
    if lines := list(clusters.matrix(groups, 100)):
        yield fenced("text", lines)
        yield text(clusters.LEGEND)


def _route_row(plan: Plan, step: Step, findings: list[Finding]) -> tuple[object, ...]:
    manual = wording.manual_counts(wording.without_reasons(findings))
    own = [id for id, _, _ in wording.current_versions(plan) if id in step.state]
    own += [id for id in step.state if step.clusters and not id.startswith(CHART)]
    own += [
        id for id, each in step.support.items() if id.startswith(CHART) and each == "unsupported"
    ]
    doubts = [
        f"{support}: {', '.join(ids)}"
        for support in ("unsupported", "unknown")
        if (ids := [id for id in own if step.support[id] == support])
    ]
    support = "; ".join(doubts) or "supported"
    return step.number, step.title, len(step.patches), ", ".join(manual), support


def _assessed(plan: Plan) -> Iterator[str]:
    yield "## What was assessed"
    yield f"Read {wording.scanned(plan)}."
    if ignored := wording.ignored_by_reason(plan.findings):
        yield "Ignored:"
        yield "\n".join(f"- {text(each)}" for each in ignored)
    if plan.unassessed:
        yield "Not assessed:"
        yield "\n".join(f"- {text(wording.unassessed_text(each))}" for each in plan.unassessed)


def _step(step: Step, findings: list[Finding]) -> Iterator[str]:
    yield f"## Step {step.number}: {text(step.title)}"
    yield from (f"Why: {text(reason)}" for reason in wording.reasons(findings))
    findings = wording.without_reasons(findings)
    if not step.reversible:
        yield "**This step cannot be undone.**"
    if addons := wording.addon_moves(step):
        yield f"Bundled add-ons: {text(', '.join(addons))}."
    if manual := [finding for finding in findings if finding.needs_person]:
        yield "### To fix or check by hand"
        yield finding_list(manual)
    if step.patches:
        yield "### Patches"
        yield patch_table(step)
    if patched := [finding for finding in findings if finding.status == "patched"]:
        yield f"The {'patches' if step.patches else 'generated files'} fix these findings:"
        yield finding_list(patched)
    if images := wording.images_of(step):
        yield "### Images to mirror"
        yield fenced("text", images)
    for title, lines in wording.command_sections(step):
        yield f"### {title}"
        yield fenced("sh", lines)


def patch_table(step: Step) -> str:
    counts = Counter((patch.file, patch.summary, patch.effect) for patch in step.patches)
    rows = (
        (file, summary + (f" ({counted(count, 'object')})" if count > 1 else ""), effect)
        for (file, summary, effect), count in counts.items()
    )
    return _table(("File", "Change", "Effect on the cluster"), rows)


def finding_list(findings: list[Finding], *, with_ids: bool = True) -> str:
    lines = []
    for group in wording.grouped(findings):
        lines += bullet(group[0])
        lines += affects(group)
        for each in group:
            details = [code(wording.place_of(each))] if each.file else []
            if with_ids and each.step and each.severity == "blocker" and each.needs_person:
                details.append(f"when fixed, pass `--resolved {each.id}`")
            if details:
                lines.append(f"  - {', '.join(details)}")
    return "\n".join(lines)


def affects(group: list[Finding]) -> list[str]:
    return [f"  - affects {text(names)}"] if (names := wording.affected(group, 40)) else []


def _table(header: tuple[str, ...], rows: Iterable[Iterable[object]]) -> str:
    cells = [header, ["---"] * len(header), *([text(str(c)) for c in row] for row in rows)]
    return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def fenced(language: str, lines: list[str]) -> str:
    body = "\n".join(lines)
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", body)), default=0))
    return f"{fence}{language}\n{body}\n{fence}"
