"""The table of charts: where each is, where it has to go, and what breaks on the way."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress

from compat.versions import Version
from migrations.wording import counted
from planner.charts.store import ChartStore, ChartUnavailableError
from planner.cluster.addons.installed import InstalledAddon, number
from planner.cluster.identify import ClusterState
from planner.model import finding_types
from planner.model.plan import ChartRow, Finding
from planner.schedule.charts.report import ChartReport
from planner.schedule.charts.values import CHART_VALUE

_WHAT_BREAKS = {
    CHART_VALUE: "value",
    finding_types.CHART_IGNORES_VALUE.id: "value",
    finding_types.CHART_REFUSES_VALUE.id: "value",
    finding_types.CHART_FAILS.id: "failed render",
    finding_types.CHART_API.id: "removed API",
    finding_types.CHART_IMMUTABLE.id: "immutable field",
    finding_types.CHART_LOSES_DATA.id: "data",
    finding_types.CHART_RENAMES.id: "workload",
    finding_types.CHART_DROPS_CRD.id: "CRD",
    finding_types.CHART_STALE_CRD.id: "CRD",
    finding_types.CHART_STORED_VERSION.id: "CRD",
    finding_types.CHART_RESOURCE_API.id: "custom resource",
    finding_types.CHART_RESOURCE_FIELD.id: "custom resource",
    finding_types.CHART_CLOSED_REGISTRY.id: "closed registry",
    finding_types.CHART_KUBE_VERSION.id: "kubeVersion",
    finding_types.OUTSIDE_WINDOW.id: "Kubernetes limit",
    finding_types.UNREACHABLE.id: "Kubernetes limit",
}


def chart_rows(
    state: ClusterState, report: ChartReport, findings: Sequence[Finding]
) -> tuple[ChartRow, ...]:
    view, by_id = state.view, {each.id: each for each in findings}
    limits = (finding_types.OUTSIDE_WINDOW.id, finding_types.UNREACHABLE.id)
    misfits = [each for each in findings if each.rule in limits]
    rows = []
    for each in (*report.installs, *state.addons.unversioned):
        is_known, breaks = each in report.installs, None
        if each in report.found:
            place = view.location_of_addon(each)
            own = [e for e in misfits if (e.file, e.line) == (place.file, place.line)]
            breaks = tuple(_breaks([*map(by_id.__getitem__, set(report.found[each])), *own]))
        newest, is_deprecated = _newest(each, view.store)
        digests = sorted(report.digests.get(each, {}).items())
        rows.append(
            ChartRow(
                id=each.id,
                name=each.source.name,
                now=_text(each.running_chart if is_known else None),
                needed=_text(report.ends.get(each)),
                newest=_text(newest),
                deprecated=is_deprecated,
                breaks=breaks,
                digests={number(at): digest for at, digest in digests},
            )
        )
    return tuple(rows)


def _newest(installed: InstalledAddon, store: ChartStore) -> tuple[Version | None, bool | None]:
    """With whether the chart is deprecated, which its last version says."""
    source = installed.source
    if not store.lists_all(source):
        return None, None
    versions = store.versions(source)
    stable = [each for each in versions if not each.core.prerelease] or versions
    with suppress(ChartUnavailableError):
        if stable:
            return stable[-1], store.about(source, stable[-1]).is_deprecated
    return max(stable, default=None), None


def _breaks(findings: Iterable[Finding]) -> Iterator[str]:
    open_ = (each for each in findings if each.needs_person and each.severity != "note")
    counts = Counter(_WHAT_BREAKS[each.rule] for each in open_)
    for noun in dict.fromkeys(_WHAT_BREAKS.values()):
        if noun in counts:
            yield counted(counts[noun], noun) if noun == "value" else noun


def _text(version: Version | None) -> str | None:
    return number(version) if version else None
