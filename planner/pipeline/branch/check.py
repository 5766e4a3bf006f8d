"""Judge the versions that the working tree changes against a git ref, and keep what is new."""

import os
from collections.abc import Sequence
from pathlib import Path

from compat.graph import UNKNOWN, Stop
from compat.grouping import grouped
from compat.records import replace
from compat.versions import Version, maybe_version
from planner.charts.store import ChartStore
from planner.cluster.addons.other_charts import without_version
from planner.cluster.identify import ClusterState
from planner.errors import UpgradePlanError
from planner.files.base_tree import BaseTree, base_tree
from planner.files.paths import STDIN, absolute
from planner.model import finding_types
from planner.model.plan import BaseComparison, Finding, Plan, Unassessed, VersionChange
from planner.model.progress import recorded_state
from planner.pipeline.assemble import assemble
from planner.pipeline.branch.change import ChangedPin
from planner.pipeline.branch.edited_releases import report_edits
from planner.pipeline.branch.edited_values import report_refused_edits
from planner.pipeline.branch.indirect_pins import indirect_changes
from planner.pipeline.branch.install_changes import (
    install_changes,
    is_edited,
    paired,
    replaced_charts,
    with_ranges_resolved,
)
from planner.pipeline.branch.judge import BranchCheck
from planner.pipeline.branch.kubernetes_change import kubernetes_change
from planner.pipeline.branch.new_findings import Novelty
from planner.pipeline.branch.sides import on_kubernetes_of, read_base, state_of
from planner.pipeline.branch.unfollowed import unfollowed_changes
from planner.pipeline.check import require_something_to_check
from planner.pipeline.checked import Checked, checked
from planner.pipeline.followed_plan import followed_plan
from planner.pipeline.plan import read_cluster_files
from planner.request.resolve import Asked
from planner.schedule.builder import Schedule
from planner.schedule.charts.rows import chart_rows
from planner.schedule.check import stop_for


def check_branch(asked: Asked, ref: str) -> Checked:
    request = asked.request
    to = {} if request.to_in_settings else request.to
    if request.all_clusters:
        raise UpgradePlanError("--base judges one cluster. Run it with --cluster NAME for each.")
    if request.replace:
        raise UpgradePlanError(
            "--base judges the versions that change. Check --replace without it."
        )
    if STDIN in request.paths:
        raise UpgradePlanError("--base compares files in git, so it cannot read standard input.")
    for name in sorted(to.keys() - {"kubernetes"}):
        raise UpgradePlanError(
            f"--to {name}: with --base, the files say which versions to judge. Only a Kubernetes "
            "version can be added, to look further ahead."
        )
    request = replace(request, to=to, to_in_settings=False, avoid={}, via={})
    root = Path(os.path.realpath(asked.root))
    with base_tree(ref, [absolute(root / each) for each in request.paths]) as tree:
        # Nothing is fetched until it is known which charts the branch touches.
        view = read_cluster_files(replace(asked, request=request, fetch=False))
        require_something_to_check(view)
        return _Branch(state_of(view), tree, root, ref, fetches=asked.fetch).checked()


class _Branch:
    def __init__(
        self, head: ClusterState, tree: BaseTree, root: Path, ref: str, *, fetches: bool
    ) -> None:
        self.tree, self.root, self.ref, self.request = tree, root, ref, head.inputs.request
        self.findings, base = head.inputs.findings(), None
        self.is_base_read = True
        try:
            base = read_base(head.inputs, tree, root)
            base = base and on_kubernetes_of(head, base)
        except UpgradePlanError as error:  # the branch may be the one that repairs it
            self._report_unread(error)
        self.head = head = on_kubernetes_of(base, head) if base else head
        self.base, inputs = base, head.inputs
        ranges = (each for each in head.addons.unversioned if each.chart_range)
        self._unpinned = {each: list(without_version(each, head.view)) for each in ranges}
        given = [inputs.root / each for each in inputs.request.charts]
        store = ChartStore(given, fetches=fetches, on_progress=inputs.on_progress)
        for state in filter(None, (base, head)):
            state.view.store, state.view.helm = store, head.view.helm
        self.kubernetes = kubernetes_change(base, head) if base else None
        moved = self.kubernetes.stops if self.kubernetes else None
        self.here, self.there = moved or (head.start.stop, head.start.stop)
        self.pairs = paired(base, head)
        is_new_minor = self.here.kubernetes.line != self.there.kubernetes.line
        edited = [pair for pair in self.pairs if is_new_minor or is_edited(*pair)]
        releases = [each for pair in edited for each in pair if each]
        with_ranges_resolved(releases, store)
        self.touched = {each.installed for each in releases}
        self.installs = list(install_changes(self.pairs, store))
        charts = ((e.pin.chart, e.chart) for e in releases if e.pin and e.installed.chart)
        store.prefetch(each for each in charts if not each[0].directory)

    def _report_unread(self, error: UpgradePlanError) -> None:
        cause = str(error).partition("\n")[0].replace(str(self.tree.place_of(self.root)), ".")
        self.is_base_read = False
        self.findings.add(
            finding_types.NOT_JUDGED,
            "warning",
            f"The files of {self.ref} could not be read, so no change of version was judged, and "
            f"every finding counts as new. {cause.replace(str(self.tree.scratch), '')}",
            "If the branch changes a version, check that with --from and --to in place of --base.",
        )

    def checked(self) -> Checked:
        base, change = self.base, self.kubernetes
        check = self._check_of_head()
        check.platform(self.there, change if change and change.stops else None)
        check.installs()
        after = check.result(self.there, reached=True)
        uncompared = list(check.uncompared())
        before = self._result_of_base(base) if base else None
        changes = [*filter(None, [change]), *self.installs, *self._other_changes()]
        novelty = Novelty(self._versions(), self._is_moved)
        found = list(after.findings)
        new = novelty.findings(before.findings if before else (), found)
        patches = check.patches
        if horizon := self._horizon():
            later = self._check_of_head()
            seen, earlier = _findings_at(horizon, later), []
            if base:
                earlier = _findings_at(horizon, BranchCheck(base, base.start.stop, ()))
            found, new = found + seen, new + novelty.findings(earlier, seen)
            patches = later.patches | patches
        self._collect(new, changes)
        edited = [pair for pair in self.pairs if is_edited(*pair) and pair[1].installed.chart]
        report_refused_edits(edited, self.there.kubernetes, self.findings)
        report = check.chart_report
        uncompared += report_edits(edited, self.there.kubernetes, self.findings, report)
        rows = chart_rows(check.state, report, [*after.findings, *self.findings.entries])
        gaps = self._gaps(before, [*after.unassessed, *uncompared], novelty)
        known = {e.id for e in found if e.status != "ignored"} - {each.id for each in new}
        plan = assemble(
            check.state, replace(after, findings=self._findings(), unassessed=gaps, charts=rows)
        )
        return checked(self._with_base(plan, changes, len(known)), patches)

    def _other_changes(self) -> list[ChangedPin]:
        """Those that can be named, and not judged. One for each install is enough."""
        head, base, tree, root = self.head, self.base, self.tree, self.root
        releases, has_kubernetes = [each for _, each in self.pairs], bool(self.kubernetes)
        found = list(replaced_charts(base, self.pairs)) if base else []
        found += indirect_changes(base, head, self.pairs, tree, root) if base else ()
        found += unfollowed_changes(head, releases, tree, root, has_kubernetes=has_kubernetes)
        return [first for first, *_ in grouped((each.name, each) for each in found).values()]

    def _check_of_head(self) -> BranchCheck:
        edited = (pair for pair in self.pairs if pair[1].installed in self.touched)
        earlier = {new.pin: had for old, new in edited if new.pin and old and (had := old.input)}
        head = self._without_outdated(self.head)
        if self.here != self.there:  # the rules then also weigh what the release bundles
            request = replace(self.request, to={"kubernetes": self.there.kubernetes.text})
            head = replace(head, inputs=replace(head.inputs, request=request))
        return BranchCheck(head, self.here, self.touched, self.installs, earlier)

    def _without_outdated(self, head: ClusterState) -> ClusterState:
        """A new pin is bound to differ from what runs, and gets findings of its own."""
        places = {(each.place.file, each.place.line) for each in self.installs}
        if self.kubernetes and self.kubernetes.stops:
            places |= {(each.file, each.line) for each in head.start.claims}
        rules = finding_types.DISAGREEMENT.id, finding_types.UNKNOWN_VERSION.id
        kept = [e for e in head.findings if e.rule not in rules or (e.file, e.line) not in places]
        solved = {
            gap for each, gaps in self._unpinned.items() if each.version != UNKNOWN for gap in gaps
        }
        gaps = [each for each in head.addons.unassessed if each not in solved]
        return replace(head, findings=kept, addons=replace(head.addons, unassessed=gaps))

    def _result_of_base(self, base: ClusterState) -> Schedule:
        here = self.here if self.kubernetes and self.kubernetes.stops else base.start.stop
        check = BranchCheck(base, here, self.touched)
        check.platform(here)
        return check.result(here, reached=True)

    def _horizon(self) -> Stop | None:
        """As in any check: the version in --to, or else the next minor, unless one is taken now."""
        start, now = self.head.start, self.there.kubernetes
        if self.request.to and (wanted := self.head.inputs.target.kubernetes):
            stop = stop_for(wanted, start)
        elif now == UNKNOWN or now.line != self.here.kubernetes.line:
            return None
        else:
            stop = stop_for(min(now.next_line, stop_for("latest", start).kubernetes.line), start)
        return stop if stop.kubernetes.line > now.line else None

    def _versions(self) -> list[str]:
        """Those by which the two sides may word one finding differently."""
        stops = [self.here, self.there, *(e.start.stop for e in (self.base, self.head) if e)]
        found: list[Version] = []
        for versions in ({each.kubernetes for each in stops}, {each.rke for each in stops}):
            found += filter(None, versions if len(versions) > 1 else ())
        found += [each.line for each in found if len({e.kubernetes.line for e in stops}) > 1]
        for change in self.installs:
            found += [*(change.releases or ()), *(change.charts or ())]
        return [each.text for each in found]

    def _is_moved(self, old: str, new: str) -> bool:
        is_gone = not (self.root / old).exists()
        return is_gone and not self.tree.place_of(self.root / new).exists()

    def _collect(self, new: Sequence[Finding], changes: Sequence[ChangedPin]) -> None:
        for finding in new:
            self.findings.enter(finding)
        for each in changes:
            if each.doubt:
                self.findings.add(
                    finding_types.NOT_JUDGED,
                    "warning",
                    f"The change of {each.name} from {each.was} to {each.now} was not fully "
                    f"judged. {each.doubt.reason}",
                    each.doubt.remedy,
                    each.place,
                    topic=each.name,
                )

    def _findings(self) -> tuple[Finding, ...]:
        """A plan that is being followed speaks for the branch only if that is one of its steps."""
        findings, moves = self.findings.in_order(0), self._ends()
        followed = followed_plan(self.head) if moves else None
        state = recorded_state(followed.plan, followed.progress) if followed else {}
        is_step = all(maybe_version(state.get(id, "")) == at for id, at in moves.items())
        return followed.covering(findings, set()) if followed and is_step else findings

    def _ends(self) -> dict[str, Version]:
        ends = {each.name: each.releases[1] for each in self.installs if each.releases}
        return ends | ({"kubernetes": self.there.kubernetes} if self.here != self.there else {})

    def _gaps(
        self, before: Schedule | None, after: Sequence[Unassessed], novelty: Novelty
    ) -> tuple[Unassessed, ...]:
        """Those that bear on the branch. Anything at all may break on a new Kubernetes minor."""
        if before is None or self.here.kubernetes.line != self.there.kubernetes.line:
            return tuple(after)
        new = set(novelty.unassessed(before.unassessed, after))
        touched = [each for _, each in self.pairs if each.installed in self.touched]
        files = {e.at.address.file for each in touched if each.pin for e in each.pin.values}
        files |= {each.file for each in touched if each.file}

        def bears(gap: Unassessed) -> bool:
            if gap.file is None:
                return self.there.kubernetes == UNKNOWN or self.kubernetes is not None
            return gap.file in files or self.tree.differs(self.root / gap.file)

        return tuple(each for each in after if each in new or bears(each))

    def _with_base(self, plan: Plan, changes: Sequence[ChangedPin], known: int) -> Plan:
        listed = tuple(
            VersionChange(
                each.name,
                each.was,
                each.now,
                each.is_judged and not each.doubt,
                each.place.file,
                each.place.line,
            )
            for each in changes
        )
        starts = {each.name: each.releases[0].text for each in self.installs if each.releases}
        starts |= {"kubernetes": self.here.kubernetes.text} if self.here != self.there else {}
        return replace(
            plan,
            request=self.request,
            current=plan.current | starts,
            target=plan.target | {id: at.text for id, at in self._ends().items()},
            base=BaseComparison(self.ref, self.tree.commit, self.is_base_read, listed, known),
        )


def _findings_at(horizon: Stop, check: BranchCheck) -> list[Finding]:
    check.findings = check.findings.blank()
    check.run_rules(check.start.stop, horizon)
    return check.findings.entries
