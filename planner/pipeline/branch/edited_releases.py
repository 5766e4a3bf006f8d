"""What a branch's edit of a release does, apart from a change of its chart's version."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

from compat.records import replace
from compat.versions import Version
from migrations.chart_pin import ChartPin
from migrations.wording import shown_name
from planner.charts.compare import ValuesVerdict
from planner.charts.objects.verdict import TwoRenders, compare_objects
from planner.charts.render import RenderError
from planner.charts.store import ChartUnavailableError
from planner.charts.values.bench import Bench
from planner.charts.values.misplaced import likely_moves, misplaced
from planner.cluster.addons.installed import number
from planner.cluster.view import ClusterView
from planner.model import finding_types
from planner.model.findings import Findings, unassessed
from planner.model.plan import Unassessed
from planner.pipeline.branch.install_changes import Pair, PinnedRelease, is_renamed
from planner.schedule.charts.crds import report_dropped
from planner.schedule.charts.objects import report_refused, report_removed
from planner.schedule.charts.report import ChartReport
from planner.schedule.charts.upgrade import ChartUpgrade
from planner.schedule.charts.values import place_of_value, shown_path


def report_edits(
    pairs: Sequence[Pair], kubernetes: Version, findings: Findings, report: ChartReport
) -> list[Unassessed]:
    """Returns what could not be told. A chart that is not at hand is listed elsewhere."""
    gaps: list[Unassessed] = []
    for before, after in pairs:
        if not (before and before.pin and after.pin):
            continue
        view, known = after.state.view, {each.id for each in findings.entries}
        if is_renamed(before, after) and _is_one_object(before.pin, after.pin):
            _report_renamed(before.pin, after.pin, after, findings)
        with suppress(ChartUnavailableError):
            if edit := _edit(before, after, kubernetes):
                gaps += _report_misplaced(edit, view, findings)
                if before.chart == after.chart:
                    with suppress(RenderError):  # which has a finding or a gap of its own
                        _report_objects(edit, view, findings, is_renamed(before, after))
        for ids in (ids for each, ids in report.found.items() if after.pin in each.releases):
            ids += (each.id for each in findings.entries if each.id not in known)
    return gaps


def _is_one_object(old: ChartPin, new: ChartPin) -> bool:
    """Otherwise the branch removes one release and adds another, which shows in its diff."""
    names = {each.holder and (each.holder.kind, each.holder.name) for each in (old, new)}
    return len(names) == 1 and bool(new.holder and new.holder.name)


def _report_renamed(old: ChartPin, new: ChartPin, at: PinnedRelease, findings: Findings) -> None:
    was, now = (
        "/".join(map(shown_name, filter(None, (each.namespace, each.real_release))))
        for each in (old, new)
    )
    findings.add(
        finding_types.CHART_RENAMES,
        "warning",
        f"The release {was} becomes {now}. To Helm that is another release, so it is installed "
        "afresh and not upgraded.",
        "Keep the old name, or move the release's data and check that the old one is removed.",
        at.state.view.location_at(new.declared),
        topic=f"{at.identity} renamed",
    )


def _edit(before: PinnedRelease, after: PinnedRelease, kubernetes: Version) -> ChartUpgrade | None:
    view, was, now = after.state.view, before.input, after.input
    if not (was and now and before.pin and after.pin and before.chart and after.chart):
        return None
    # A companion chart may have another version than the install's.
    is_main = after.pin.chart == after.installed.source or before.text == after.text == number(
        after.chart
    )
    if not (is_main and view.helm.is_installed):
        return None
    old = view.store.chart(before.pin.chart, before.chart, was.values)
    new = view.store.chart(after.pin.chart, after.chart, now.values)
    return ChartUpgrade(
        None,
        after.installed,
        after.pin,
        old,
        new,
        kubernetes,
        was,
        now,
        ValuesVerdict(),
        earlier_values=before.pin.values,
    )


def _report_misplaced(
    edit: ChartUpgrade, view: ClusterView, findings: Findings
) -> Iterator[Unassessed]:
    if not likely_moves(edit.before.values, edit.after.values):
        return
    old, new = (
        Bench(view.helm, chart, release, edit.kubernetes, view.inputs.on_progress)
        for chart, release in ((edit.old, edit.before), (edit.new, edit.after))
    )
    try:
        found = misplaced(old, edit.before.values, new, edit.after.values)
    except RenderError:
        reason = f"{edit.title} may not read the values that the branch moves. "
        reason += "The renders did not show it."
        remedy = "Compare the output of `helm template` for the two sides."
        yield unassessed("unrendered-chart", reason, remedy, view.location_at(edit.pin.declared))
        return
    is_whole = not any(each.unread for each in edit.pin.values)
    for each in found:
        was, now, place = (
            shown_path(edit, each.old),
            shown_path(edit, each.new),
            place_of_value(edit, each.new, view),
        )
        known = (e for e in findings.entries if (e.file, e.line) == (place.file, place.line))
        if not any(e.severity == "blocker" and now in e.message for e in known):
            findings.add(
                finding_types.CHART_IGNORES_VALUE,
                "blocker" if each.is_sure and is_whole else "warning",
                f"{edit.title} does not read {now}, and Helm gives no warning. The branch adds it "
                f"and removes {was}, which has an effect in the base.",
                "Look up the key that this version of the chart reads, and move the value there.",
                place,
                topic=f"{edit.installed.id} {now}",
            )


def _report_objects(
    edit: ChartUpgrade, view: ClusterView, findings: Findings, is_new_release: bool
) -> None:
    has_name = edit.pin.real_release == edit.after.name
    pair = TwoRenders(
        edit.old, edit.before, edit.new, edit.after, edit.kubernetes, (), edit.by_helm, has_name
    )
    found, edit = compare_objects(view.helm, pair), replace(edit, is_edit=True)
    own = findings.blank()
    if not (is_new_release and edit.by_helm):
        list(report_refused(edit, found, view, findings))
    list(
        report_removed(
            edit, replace(found, removed=[e for e in found.removed if e.successor]), view, findings
        )
    )
    list(report_dropped(edit, found, view, findings))
    # To turn a part of a chart off is an ordinary edit, unless data goes with it.
    dropped = [e for e in found.removed if not e.successor and e.loss != "workload"]
    list(report_removed(edit, replace(found, removed=dropped), view, own))
    for each in own.entries:
        findings.enter(replace(each, severity="warning"))
