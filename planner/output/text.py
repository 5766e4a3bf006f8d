"""The plan for a terminal: the verdict, blockers, the route, other findings, what was read."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

from compat.grouping import grouped
from migrations.wording import counted, listed
from planner.model.finding_types import NOT_PLANNED, PINNED_VERSION
from planner.model.plan import Finding, Plan, Step
from planner.output import clusters, wording
from planner.output.charts import HEADER, chart_counts, chart_table
from planner.output.new_cluster import key_counts, key_rows
from planner.output.replacement import accounts, outcome_counts, outcome_rows
from planner.output.terminal import STYLES, Page

_MAX_SHOWN = 3


def print_plan(page: Page, plan: Plan, *, verbose: bool = False) -> None:
    steps, findings = plan.steps, plan.findings
    blockers = wording.manual_blockers(findings)
    style = "bold" if plan.reached and not blockers else STYLES["blocker"]
    page.paragraph(wording.plan_verdict(plan), style=style)
    page.paragraph(wording.upgrade_summary(plan))
    print_findings(page, blockers, verbose=verbose)
    if plan.clusters:
        _clusters(page, plan)
    if steps:
        page.heading("Route", "steps by wave" * bool(wording.in_waves(plan)))
        _route(page, plan, verbose)
    others = [f for f in findings if not (f.needs_person and f.severity == "blocker")]
    print_findings(page, wording.without_reasons(others), steps, verbose=verbose)
    _routine_patches(page, steps)
    if plan.new_cluster:
        page.heading("The new cluster's files", str(len(plan.new_cluster.files)))
        paths = (file.path for file in plan.new_cluster.files)
        page.paragraph(listed(paths, most=None if verbose else 12), 2)
        page.heading("Config keys", key_counts(plan))
        for key, outcome, detail in key_rows(plan) if verbose else ():
            page.paragraph(f"{key}: {outcome}. {detail}", indent=2, mark="- ")
    _scanned(page, plan, verbose=verbose)


def _accounts(page: Page, plan: Plan, verbose: bool) -> None:
    for title, entries in accounts(plan):
        page.heading(
            title, outcome_counts(entries) + " (-v lists them)" * (bool(entries) and not verbose)
        )
        for name, outcome, detail, places in outcome_rows(entries) if verbose else ():
            page.paragraph(f"{name}: {outcome}. {detail} ({places})", indent=2, mark="- ")


def print_headline(page: Page, plan: Plan) -> None:
    """For a plan that is under way, whose blockers may be resolved by now."""
    page.paragraph(wording.headline(plan), style="bold")
    if not plan.reached:
        page.paragraph(wording.unreachable_text(plan), style=STYLES["blocker"])


def print_check(page: Page, result: Plan, fail_on: str, *, verbose: bool) -> None:
    page.paragraph(wording.check_verdict(result, fail_on), style="bold")
    print_findings(page, result.findings, verbose=verbose)
    if result.clusters:
        page.heading("Clusters", str(len(result.clusters)))
        rows = clusters.cluster_table(clusters.alike_clusters(result))
        checked = [(name, runs, end.replace("planned", "checked")) for name, _, runs, end in rows]
        page.table(("Cluster", "Runs", "Checked for"), checked)
    _scanned(page, result, verbose=verbose)


def _clusters(page: Page, plan: Plan) -> None:
    groups = clusters.alike_clusters(plan)
    page.heading("Clusters", str(len(plan.clusters)))
    page.table(clusters.HEADER, clusters.cluster_table(groups))
    if plan.steps:
        page.heading("Waves", clusters.LEGEND)
    for line in clusters.matrix(groups, page.width - 2):
        page.line("  ", line)


def _route(page: Page, plan: Plan, verbose: bool) -> None:
    found = wording.by_step(plan.findings)
    has_waves = bool(wording.in_waves(plan))
    for wave, steps in grouped((step.wave, step) for step in plan.steps).items():
        same = [[step] for step in steps] if verbose else clusters.same_steps(steps)
        for number, alike in enumerate(same):
            findings = {e.id: e for step in alike for e in found.get(step.number, ())}
            margin = ("" if number else f"wave {wave}").ljust(9) if has_waves else ""
            _route_step(page, margin, alike, list(findings.values()), verbose)


def _route_step(
    page: Page, margin: str, alike: Sequence[Step], findings: list[Finding], verbose: bool
) -> None:
    """`alike` is the same step on one cluster or on several."""
    step, patches, indent = alike[0], sum(len(each.patches) for each in alike), 6 + len(margin)
    counts = [counted(patches, "patch", "patches")] if patches else []
    counts += [counted(len(images), "image")] if (images := wording.images_of(step)) else []
    pieces = [(", ".join(counts), "dim")] if counts else []
    for severity in ("blocker", "warning"):
        for words in wording.manual_counts(each for each in findings if each.severity == severity):
            pieces.append(((", " if pieces else "") + words, STYLES[severity]))
    title = clusters.title_of_all(alike).ljust(48)
    page.line("  ", (margin, "dim"), f"{step.number:>2}  ", (title, "bold"), "  ", *pieces)
    if verbose or not step.clusters:
        page.series(wording.addon_moves(step), indent=indent)
    for reason in dict.fromkeys(wording.reasons(findings)):
        page.paragraph(reason, indent=indent, style="dim")
    if verbose:
        print_commands(page, step, indent=indent)
        page.line()


def print_commands(page: Page, step: Step, indent: int = 0) -> None:
    margin = " " * indent
    images = ("Images to mirror", wording.images_of(step))
    for title, lines in (images, *wording.command_sections(step)):
        if lines:
            page.line(margin, (title, "bold"))
        for line in lines:
            page.line(margin, "  ", (line, "dim" if line.startswith("#") else ""))


def print_findings(
    page: Page, findings: Sequence[Finding], steps: Sequence[Step] = (), *, verbose: bool = False
) -> None:
    manual = [each for each in findings if each.needs_person and each.severity != "blocker"]
    patched = [finding for finding in findings if finding.status == "patched"]
    if blockers := wording.manual_blockers(findings):
        page.heading("Blockers to fix by hand")
        _groups(page, blockers, {}, verbose)
    if manual:
        page.heading("To check by hand", ", ".join(wording.manual_counts(manual)))
        _groups(page, manual, {}, verbose)
    if patched:
        title = "Fixed by the plan's patches" if steps else "A plan would patch"
        page.heading(title, counted(len(patched), "finding"))
        done = {patch.finding: patch.summary for step in steps[::-1] for patch in step.patches}
        _groups(page, patched, done, verbose)


def _groups(
    page: Page, findings: Iterable[Finding], summaries: Mapping[str | None, str], verbose: bool
) -> None:
    for group in wording.grouped(findings, summaries):
        first, count = group[0], len(group)
        places = wording.places(group, None if verbose else _MAX_SHOWN)
        labels = [f"step {first.step}"] if first.step else []
        labels += [f"{count} times"] if count > 1 and (places or not first.clusters) else []
        is_short = len(places) == 1 and len(places[0]) < page.width - 50
        page.line(
            "  ",
            (first.severity.ljust(8), STYLES[first.severity]),
            "  ".join([*labels, *(places if is_short else []), ""]),
            (f"[{first.rule}]", "dim"),
        )
        most = 40 if first.rule == NOT_PLANNED.id else 4  # each of those needs something done
        names = wording.affected(group, None if verbose else most)
        page.paragraph(f"{names}: {first.message}" if names else first.message, indent=10)
        if first.id in summaries:
            page.paragraph(f"{summaries[first.id]}.", indent=10, style="green", mark="✓ ")
        else:
            page.paragraph(first.remedy, indent=10, mark="→ ")
        for place in [] if is_short else places:
            page.line(" " * 10, (place, "dim"))


def _routine_patches(page: Page, steps: Sequence[Step]) -> None:
    """Patches that only set a version."""
    patches = (patch for step in steps for patch in step.patches)
    routine = Counter(p.file for p in patches if p.finding is None or p.rule == PINNED_VERSION.id)
    if routine:
        page.line()
        files = listed((f"{file} ({count})" for file, count in routine.items()), most=8)
        page.paragraph(f"Patches that only change a version: {files}.", 2)


def _scanned(page: Page, plan: Plan, *, verbose: bool) -> None:
    _accounts(page, plan, verbose)
    if charts := chart_table(plan, verbose=verbose):
        page.heading("Charts", chart_counts(plan))
        page.table(HEADER, charts)
    page.heading("Scanned", wording.scanned(plan))
    if rows := wording.current_versions(plan):
        page.table(("", "", ""), [(name, at, f"from {origin}") for name, at, origin in rows])
    if addons := wording.bundled_addons(plan):
        page.series([f"bundled add-ons: {addons[0]}", *addons[1:]], indent=2)
    if plan.catalog_date:
        page.line((f"  The catalog is from {plan.catalog_date}.", "dim"))
    if ignored := wording.ignored(plan.findings):
        page.heading("Ignored", str(ignored))
        for line in wording.ignored_by_reason(plan.findings):
            page.paragraph(line, indent=2, mark="- ")
    if plan.unassessed:
        page.heading("Not assessed", str(len(plan.unassessed)))
    for remedy, group in grouped((each.remedy, each) for each in plan.unassessed).items():
        shown = group if verbose or len(group) <= _MAX_SHOWN + 1 else group[:_MAX_SHOWN]
        for each in shown:
            page.paragraph(wording.at_place(each, each.reason), 2, mark="- ")
        if len(shown) < len(group):
            page.line(f"  - and {len(group) - len(shown)} more (-v lists them)")
        page.paragraph(remedy, indent=4, mark="→ ")
