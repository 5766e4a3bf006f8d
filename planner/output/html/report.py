"""Gather what the report shows, and fill its template."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined, Template

from compat.grouping import grouped
from compat.records import replace
from migrations.wording import counted, listed
from planner.catalog.load import catalog_for
from planner.model.plan import Patch, Plan
from planner.model.progress import Progress
from planner.output import charts, clusters, new_cluster, replacement, wording
from planner.output.html.diffs import TextSource
from planner.output.html.lifetimes import Lifetimes
from planner.output.html.picture import picture_of
from planner.output.html.steps import ShownStep, changes_of_check, shown_steps
from planner.output.html.stops import step_ranges
from planner.output.html.tracks import tracks_of

MOST_PICTURES = 24


def render_html(
    plan: Plan,
    root: Path,
    source: TextSource | None,
    *,
    progress: Progress | None = None,
    fail_on: str | None = None,
    patches: Mapping[str, Sequence[Patch]] = {},
) -> str:
    """`fail_on` is given for a check, and so are the `patches` of its findings."""
    progress, lifetimes = progress or Progress(), Lifetimes(catalog_for(plan.request, root))
    tracks = tracks_of(plan, lifetimes, is_check=bool(fail_on))
    rows = shown_steps(plan, tracks, progress, root, source)
    still_open = tuple(each for each in plan.findings if each.id not in progress.resolved)
    today = replace(plan, findings=still_open)
    findings = wording.without_reasons(wording.reportable(today))
    page = _template().render(
        plan=plan,
        is_check=bool(fail_on),
        title="Upgrade check" if fail_on else wording.upgrade_summary(plan),
        verdict=wording.check_verdict(plan, fail_on) if fail_on else wording.plan_verdict(today),
        tone=_tone(today, fail_on),
        progress=progress,
        blockers=wording.manual_blockers(findings),
        resolved=[each for each in plan.findings if each.id in progress.resolved],
        manual=[each for each in findings if each.needs_person and each.severity != "blocker"],
        patched=[each for each in findings if each.status == "patched"],
        unassessed=grouped((each.remedy, each) for each in plan.unassessed),
        alike=clusters.alike_clusters(plan),
        pictures=[picture_of(each, lifetimes) for each in tracks[:MOST_PICTURES]],
        undrawn=[name for each in tracks[MOST_PICTURES:] for name in each.names],
        other_charts=len({id for t in tracks for id, e in t.installs.items() if e.is_chart}),
        catalog_date=lifetimes.catalog.date,
        rows=rows,
        row_of={number: row.numbers[0] for row in rows for number in row.numbers},
        doubts=_doubts(rows),
        fixes=changes_of_check(patches, root, source),
    )
    # In ASCII, the page is right in whatever encoding the shell writes it.
    return page.encode("ascii", "xmlcharrefreplace").decode()


def _tone(plan: Plan, fail_on: str | None) -> str:
    """Green only where there is nothing at all to look into."""
    is_blocked = wording.fails(plan, fail_on) if fail_on else wording.manual_blockers(plan.findings)
    if is_blocked or not plan.reached:
        return "bad"
    counts = wording.reportable(plan) if fail_on else (e for e in plan.findings if e.needs_person)
    is_unjudged = plan.base and not (plan.base.read and all(e.judged for e in plan.base.changes))
    has_caveats = plan.unassessed or plan.ends_early or wording.ignored(plan.findings)
    has_findings = any(each.severity != "note" for each in counts)
    return "doubt" if is_unjudged or has_caveats or has_findings else "good"


def _doubts(rows: Sequence[ShownStep]) -> dict[str, list[tuple[str, list[str]]]]:
    """For each kind of doubt: after which steps, and about which installs."""
    found = {}
    for kind in ("unsupported", "unknown"):
        steps = grouped(
            (name, number)
            for row in rows
            for name in getattr(row.pause, kind)
            for number in row.numbers
        )
        found[kind] = list(grouped((step_ranges(own), name) for name, own in steps.items()).items())
    return found


@cache
def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("planner.output.html", "."),
        autoescape=True,
        finalize=_without_controls,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals |= {
        "charts": charts,
        "clusters": clusters,
        "counted": counted,
        "listed": listed,
        "new_cluster": new_cluster,
        "replacement": replacement,
        "step_ranges": step_ranges,
        "wording": wording,
    }
    return environment.get_template("report.html.j2")


def _without_controls(value: object) -> object:
    """A control character in a name could hide or reorder the text around it."""
    if type(value) is str and not value.isprintable():  # a macro's markup is a subclass
        return wording.printable(value)
    return value
