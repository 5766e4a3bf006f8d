"""The table of charts, as the text and Markdown formats show it."""

from migrations.wording import counted
from planner.model.plan import CHART, ChartRow, Plan

HEADER = ("Chart", "Now", "Needed", "Newest", "What breaks")


def chart_table(plan: Plan, *, verbose: bool) -> list[tuple[str, ...]]:
    """Those that move or break come first. Alike installs of one chart share a row."""
    shown = [each for each in plan.charts if verbose or _has_news(each)]
    shown.sort(key=lambda each: (not each.breaks, not each.needed, each.name))
    if verbose:
        return [(each.id, *_cells(each)) for each in shown]
    alike: dict[tuple[str, ...], list[str]] = {}
    for each in shown:
        alike.setdefault((each.id.partition("@")[0], *_cells(each)), []).append(each.id)
    return [
        (f"{name} ({len(ids)} installs)" if ids[1:] else ids[0], *cells)
        for (name, *cells), ids in alike.items()
    ]


def chart_counts(plan: Plan) -> str:
    unchecked = sum(each.breaks is None and each.id.startswith(CHART) for each in plan.charts)
    return counted(len(plan.charts), "install") + f", {unchecked} not looked into" * bool(unchecked)


def _has_news(row: ChartRow) -> bool:
    return bool(row.needed or row.newest or row.breaks is not None)


def _cells(row: ChartRow) -> tuple[str, ...]:
    breaks = "not checked" if row.breaks is None else ", ".join(row.breaks) or "nothing found"
    newest = (row.newest or "unknown") + " (deprecated)" * bool(row.deprecated)
    return row.now or "unknown", row.needed or "-", newest, breaks
