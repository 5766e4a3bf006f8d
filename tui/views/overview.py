"""The first page: whether the upgrade can go, what blocks it, and what belongs to no step."""

from collections.abc import Iterator
from itertools import groupby

from textual.content import Content

from migrations.wording import counted, listed
from planner.model.plan import Plan
from planner.output import clusters, wording
from planner.output.charts import chart_counts
from tui.board import Board
from tui.views.findings import findings_in
from tui.views.lines import BLANK, MUTED, SIGNS, STYLES, cut, heading, paragraph, words
from tui.views.titles import name_of

_MOST_BLOCKERS, _MOST_IN_FULL = 10, 3


def overview(board: Board, width: int) -> Iterator[Content]:
    plan = board.plan
    is_clear = plan.reached and not board.blockers
    yield from paragraph(board.verdict, width, style="bold" if is_clear else STYLES["blocker"])
    yield from _blockers(board, width)
    patches = counted(sum(len(step.patches) for step in plan.steps), "patch", "patches")
    yield from paragraph(f"{board.summary}, with {patches}.", width)
    if board.last_step and not board.next_step:
        yield from paragraph("Every step is done.", width, style="bold")
    if plan.clusters:
        yield from heading("Clusters", "/ cluster:NAME narrows the route")
        for name, _, runs, end in clusters.cluster_table(board.alike_clusters):
            yield from paragraph(f"{name}: {runs} → {end}", width, mark="- ")
        yield from heading("Waves", "/ wave:NUMBER narrows the route")
        yield from map(words, clusters.matrix(board.alike_clusters, width))
        yield from paragraph(clusters.LEGEND, width, style=MUTED)
    if plan.charts:
        yield from heading("Charts", "c shows the table")
        yield from paragraph(_chart_counts(plan), width)
    if findings := board.rows[0].findings:
        yield from heading("Findings for the whole plan" if plan.steps else "Findings")
        yield from findings_in(findings, width, board.resolved)
    if plan.unassessed:
        yield from heading("Not assessed", str(len(plan.unassessed)))
    for remedy, alike in groupby(plan.unassessed, key=lambda each: each.remedy):
        for each in alike:
            yield from paragraph(wording.at_place(each, each.reason), width, mark="? ")
        yield from paragraph(remedy, width, 2, MUTED, "→ ")
    yield BLANK
    yield from paragraph("Current versions" if plan.installs else "", width, style="bold underline")
    for id, version, origin in wording.current_versions(plan):
        name = name_of(id, plan.cluster.distribution)
        yield from paragraph(f"{name} {version}, from {origin}", width, mark="- ")
    if addons := wording.bundled_addons(plan):
        yield from paragraph(f"bundled add-ons: {', '.join(addons)}", width, mark="- ")
    yield from paragraph(f"Read {wording.scanned(plan)}.", width, style=MUTED)


def _blockers(board: Board, width: int) -> Iterator[Content]:
    groups = wording.grouped(board.blockers)
    for group in groups[:_MOST_BLOCKERS]:
        first, places = group[0], wording.places(group)
        where = f" ({listed(places, most=2)})" if places else ""
        text = f"{f'Step {first.step}: ' if first.step else ''}{first.message}{where}"
        if groups[_MOST_IN_FULL:]:  # so that all of them are on the first screen
            text = cut(words(text), width - 2 if width >= 70 else 2 * width - 16).plain
        for line in paragraph(text, width, mark=f"{SIGNS['blocker']} "):
            yield line.stylize(STYLES["blocker"], 0, 1)
    if groups:
        rest = sum(map(len, groups[_MOST_BLOCKERS:]))
        more = f"And {counted(rest, 'more blocker')}. " * bool(rest)
        yield from paragraph(
            f"{more}b shows each with its fix. f lists all findings.", width, 2, MUTED
        )
        yield BLANK


def _chart_counts(plan: Plan) -> str:
    moving = sum(bool(each.needed) for each in plan.charts)
    breaking = sum(bool(each.breaks) for each in plan.charts)
    breaks = f" Something breaks in {breaking}." * bool(breaking)
    return f"{chart_counts(plan)}. The plan moves {moving or 'none'}.{breaks}"
