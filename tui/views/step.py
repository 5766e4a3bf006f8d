"""The page of one step, and the overview that stands before them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby

from rich.cells import chop_cells
from textual.content import Content

from migrations.wording import counted
from planner.model.plan import Finding, Plan, Step
from planner.output import clusters, wording
from planner.output.charts import chart_counts
from planner.review.chart_steps import chart_move
from tui.views.lines import BLANK, MUTED, SIGNS, STYLES, heading, paragraph, words
from tui.views.route import StepRow, effect_of

EFFECTS = {
    "none": "restarts nothing",
    "restart": "restarts pods or components",
    "recreate": "the object must be recreated",
    "delete": "deletes from the cluster",
}
_MAX_SHOWN = 5


def overview(plan: Plan, findings: Sequence[Finding], width: int) -> Iterator[Content]:
    is_clear = plan.reached and not wording.manual_blockers(plan.findings)
    style = "bold" if is_clear else STYLES["blocker"]
    yield from paragraph(wording.plan_verdict(plan), width, style=style)
    patches = counted(sum(len(step.patches) for step in plan.steps), "patch", "patches")
    yield from paragraph(f"{wording.upgrade_summary(plan)}, with {patches}.", width)
    if plan.clusters:
        groups = clusters.alike_clusters(plan)
        yield from heading("Clusters", "/ cluster:NAME narrows the route")
        for name, _, runs, end in clusters.cluster_table(groups):
            yield from paragraph(f"{name}: {runs} → {end}", width, mark="- ")
        yield from heading("Waves", "/ wave:NUMBER narrows the route")
        yield from map(words, clusters.matrix(groups, width))
        yield from paragraph(clusters.LEGEND, width, style=MUTED)
    if plan.charts:
        yield from heading("Charts", "c shows the table")
        yield from paragraph(_chart_counts(plan), width)
    if findings:
        yield from heading("Findings for the whole plan" if plan.steps else "Findings")
        yield from findings_in(findings, width)
    if plan.unassessed:
        yield from heading("Not assessed", str(len(plan.unassessed)))
    for remedy, alike in groupby(plan.unassessed, key=lambda each: each.remedy):
        for each in alike:
            yield from paragraph(wording.at_place(each, each.reason), width, mark="? ")
        yield from paragraph(remedy, width, 2, MUTED, "→ ")
    yield from heading("Current versions", wording.scanned(plan))
    for name, version, origin in wording.current_versions(plan):
        yield from paragraph(f"{name} {version}, from {origin}", width, mark="- ")
    if addons := wording.bundled_addons(plan):
        yield from paragraph(f"bundled add-ons: {', '.join(addons)}", width, mark="- ")


def _chart_counts(plan: Plan) -> str:
    moving = sum(bool(each.needed) for each in plan.charts)
    breaking = sum(bool(each.breaks) for each in plan.charts)
    breaks = f" Something breaks in {breaking}." * bool(breaking)
    return f"{chart_counts(plan)}. The plan moves {moving or 'none'}.{breaks}"


def step_page(plan: Plan, row: StepRow, width: int) -> Iterator[Content]:
    step = row.step
    assert step
    yield from paragraph(step.title, width, style="bold")
    for reason in wording.why(plan, step, row.findings):
        yield from paragraph(reason, width)
    if not step.reversible:
        yield from paragraph("This step cannot be undone.", width, style=STYLES["warning"])
    if addons := wording.addon_moves(step):
        yield from paragraph(f"Bundled add-ons: {', '.join(addons)}", width, style=MUTED)
    if chart_move(plan, step):
        yield from paragraph("v shows what the chart renders, before and after.", width, 0, MUTED)
    if row.mark == "applied":  # what to run is now the point
        yield from _commands(step, width)
    findings = wording.without_reasons(row.findings)
    if left := [finding for finding in findings if finding.needs_person]:
        yield from heading("To fix or check by hand", ", ".join(wording.manual_counts(left)))
        yield from findings_in(left, width)
    yield from _patches(row, width)
    if patched := [finding for finding in findings if finding.status == "patched"]:
        yield from heading("Fixed by the patches")
        yield from findings_in(patched, width)
    if row.mark != "applied":
        yield from _commands(step, width)


def findings_in(findings: Sequence[Finding], width: int) -> Iterator[Content]:
    for number, group in enumerate(wording.grouped(findings)):
        first = group[0]
        yield from [BLANK] if number else []
        yield words(
            (f"{SIGNS[first.severity]} {first.severity}", STYLES[first.severity]),
            ("  patch rejected, fix by hand" if first.status == "rejected" else "", "bold"),
            (f"  {first.rule}", MUTED),
        )
        yield from paragraph(first.message, width, 2)
        yield from paragraph(first.remedy, width, 2, mark="→ ")
        for place in wording.places(group, _MAX_SHOWN if first.status == "patched" else None):
            yield from paragraph(place, width, 2, MUTED)
        for source in first.sources:
            yield from paragraph(source, width, 2, MUTED)


def _patches(row: StepRow, width: int) -> Iterator[Content]:
    assert row.step
    rejected = {patch.change for patch in row.step.rejected_patches}
    if row.changes:
        yield from heading("Patches", "Enter shows their diffs")
    for file, changes in groupby(row.changes, key=lambda change: change.files[0]):
        yield from paragraph(file, width, style="bold")
        alike = Counter(
            (c.patches[0].summary, ", ".join(c.files[1:]), effect_of(c), c.id in rejected)
            for c in changes
        )
        for (summary, others, effect, is_rejected), count in alike.items():
            notes = [counted(count, "object")] * (count > 1) + [f"also in {others}"] * bool(others)
            notes.append("rejected" if is_rejected else EFFECTS[effect])
            mark = "✗ " if is_rejected else "✓ "
            yield from paragraph(f"{summary} ({'; '.join(notes)})", width, 2, mark=mark)


def _commands(step: Step, width: int) -> Iterator[Content]:
    for title, lines in wording.command_sections(step):
        yield from heading(title)
        for line in lines:
            if line.startswith("# "):
                yield from paragraph(line[2:], width, 2, MUTED, "# ")
            else:
                first, *rest = chop_cells(line, width - 2)
                yield words(f"  {first}")
                yield from (words(("↪ ", MUTED), piece) for piece in rest)
    if images := wording.images_of(step):
        yield from heading("Images to mirror")
    for image in images:
        yield from paragraph(image, width, 2)
