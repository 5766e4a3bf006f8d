"""Compare the objects of each upgrade, and remember what a later step needs to know."""

from collections.abc import Iterator

from compat.records import replace
from compat.versions import Version
from migrations.rule import Rule
from migrations.wording import listed
from planner.charts.objects.served import with_crds
from planner.charts.objects.verdict import ObjectsVerdict, TwoRenders, compare_objects
from planner.charts.render import ReleaseInput
from planner.charts.store import StoredChart
from planner.charts.values.paths import leaves
from planner.cluster.addons.installed import number
from planner.cluster.view import ClusterView
from planner.model import finding_types
from planner.model.findings import Findings
from planner.route.addon_options import AddonOptions
from planner.route.chart_fit import apis_in_use
from planner.route.chart_options import ChartOptions
from planner.schedule.charts.crds import report_dropped, report_not_upgraded
from planner.schedule.charts.custom_resources import resource_rules
from planner.schedule.charts.objects import (
    report_closed,
    report_pinned,
    report_refused,
    report_removed,
)
from planner.schedule.charts.stored_versions import report_stored_versions
from planner.schedule.charts.upgrade import ChartUpgrade, title_of


class ObjectReport:
    def __init__(self, view: ClusterView, findings: Findings) -> None:
        self.view, self.findings = view, findings
        self._stored: set[tuple[str, str]] = set()
        """Each CRD with a version in which it has stored objects."""

    def conversions(
        self, old: StoredChart, new: StoredChart, release: ReleaseInput, kubernetes: Version
    ) -> list[Rule]:
        """For the objects that have to be converted ahead of a step. Raises RenderError."""
        helm, used = self.view.helm, apis_in_use(self.view)
        before, crds = with_crds(helm, old, release, kubernetes.line)
        needed = [(e.name, v) for e in crds.values() for v in e.served if e.uses(v) in used]
        after, later = with_crds(helm, new, release, kubernetes.line) if needed else (release, {})
        if all(name not in later or version in later[name].served for name, version in needed):
            return []
        found = compare_objects(helm, TwoRenders(old, before, new, after, kubernetes))
        return resource_rules(title_of(new), found.crds)

    def compared(self, upgrade: ChartUpgrade) -> ObjectsVerdict:
        """Raises RenderError."""
        verdict = upgrade.verdict
        left_out = set(leaves(upgrade.after.values)) - set(leaves(verdict.accepted))
        pair = TwoRenders(
            upgrade.old,
            upgrade.before,
            upgrade.new,
            replace(upgrade.after, values=verdict.accepted),
            upgrade.kubernetes,
            sorted({*left_out, *(each.path for each in verdict.broken)}, key=str),
            upgrade.by_helm,
            has_real_name=upgrade.pin.real_release == upgrade.after.name,
        )
        found = compare_objects(self.view.helm, pair)
        return replace(found, images=sorted(set(map(upgrade.secret.image, found.images))))

    def report(self, upgrade: ChartUpgrade, options: AddonOptions) -> Iterator[str]:
        """Yields the id of each finding that belongs in the table of charts."""
        view, findings, found = self.view, self.findings, upgrade.objects
        assert found
        for report in (report_refused, report_removed, report_dropped, report_not_upgraded):
            yield from report(upgrade, found, view, findings)
        report_pinned(upgrade, found, view, findings)
        closed = upgrade.installed, upgrade.new, found.closed, upgrade.step
        yield from report_closed(view, findings, *closed, are_new=True)
        old, new = upgrade.old.about.version, upgrade.new.about.version
        stops = options.crd_stops if isinstance(options, ChartOptions) else ()
        skipped = [each.version for each in stops if old < each.version < new]
        yield from report_stored_versions(upgrade, view, findings, self._stored, skipped)
        self._stored |= {(each.old.name, each.old.storage) for each in found.crds if each.old}
        if upgrade.step and (ends := [number(e.before) for e in stops if e.version == new]):
            findings.add(
                finding_types.CHART_CRD_STOP,
                "note",
                f"{upgrade.title} is the first with both the old and the new API version of a "
                f"CRD, and {listed(ends)} removes the old one.",
                "Let this version roll out before the next step, which needs both.",
                view.location_of_addon(upgrade.installed),
                step=upgrade.step,
                topic=upgrade.topic,
            )
