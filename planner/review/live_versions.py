"""What a cluster runs, beside what a step expects."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from datetime import datetime
from pathlib import Path
from typing import Literal, Self, TypeAlias

from msgspec import Struct

from compat.records import replace
from compat.versions import Version, maybe_version
from migrations.wording import counted
from planner.apply.evidence import agree
from planner.cluster.addons.installed import program_of
from planner.model.live import NODES, WHOLE_CLUSTER, Live
from planner.model.plan import Install, Move, Plan, Request, Step
from planner.pipeline.ask import looked_at
from planner.repository.version_evidence import reported_version
from planner.request.options import Options

LiveVerdict: TypeAlias = Literal["reached", "not yet", "rolling out", "unexpected", "cannot tell"]


class LiveRow(Struct, frozen=True):
    cluster: str | None
    what: str
    runs: str
    expected: str
    verdict: LiveVerdict


class LiveAnswers(Struct, frozen=True):
    """Only what this run has read. The answers in a stored plan may be weeks old."""

    by_cluster: Mapping[str | None, tuple[Live, datetime]] = {}

    def including(self, request: Request, only: Collection[str] | None = None) -> Self:
        """With the answers that a request has just been given."""
        found: dict[str | None, Live] = {None: request.live} if request.live else {}
        found |= {n: e for n, e in (request.live_by_cluster or {}).items() if not only or n in only}
        now = datetime.now()
        return replace(
            self, by_cluster={**self.by_cluster, **{n: (e, now) for n, e in found.items()}}
        )

    def read_again(self, options: Options, plan: Plan, root: Path, steps: Sequence[Step]) -> Self:
        """Contacts the clusters of these steps. Raises UpgradePlanError."""
        only = {name for each in steps for name in each.clusters}
        request = replace(plan.request, live=None, live_by_cluster=None)
        return self.including(looked_at(options, request, root, only=only), only)

    def read_at(self, step: Step) -> datetime | None:
        own = (self.by_cluster.get(name) for name in _upgraded_by(step))
        return min((each[1] for each in own if each), default=None)

    def beside(self, plan: Plan, step: Step) -> list[LiveRow]:
        """Empty for a step that moves no version. `exit` builds another cluster than was read."""
        move = step.main_move
        if plan.request.exit or not (move and move.to):
            return []
        found, rows = [], {each.name: each.installs for each in plan.clusters}
        for name in _upgraded_by(step):
            if name not in self.by_cluster:
                found.append(LiveRow(name, move.component, "not read", move.to, "cannot tell"))
                continue
            live, installs = self.by_cluster[name][0], rows.get(name or "", plan.installs)
            is_platform = step.moves_platform
            own = _platform(live, step) if is_platform else _install(live, move, installs)
            found += [replace(each, cluster=name) for each in own]
        return found


def _upgraded_by(step: Step) -> Sequence[str | None]:
    is_for_each = step.is_shared and not step.move_of("rancher")
    return (step.clusters if is_for_each else step.clusters[:1]) or [None]


def _platform(live: Live, step: Step) -> Iterator[LiveRow]:
    expected = step.state["kubernetes"]
    move = step.move_of("kubernetes") or Move("kubernetes", expected, expected)
    nodes = Counter(each.kubelet for each in live.nodes)
    said = [
        ("API server", live.server or ""),
        *((counted(n, "node"), at) for at, n in nodes.items()),
    ]
    for what, text in said:
        yield LiveRow(
            None, what, text or "not read", expected, _judged(reported_version(text), move)
        )
    if not nodes or any(each.what in (WHOLE_CLUSTER, NODES) for each in live.gaps):
        yield LiveRow(None, "nodes", "not read", expected, "cannot tell")


def _install(live: Live, move: Move, installs: Sequence[Install]) -> Iterator[LiveRow]:
    id, expected = move.component, str(move.to)
    install = next((each for each in installs if each.id == id), None)
    if install and install.is_chart:
        place = (install.release, install.namespace)
        own = [each.chart_version for each in live.releases if (each.name, each.namespace) == place]
        if own:
            yield LiveRow(
                None, "Helm release", own[0], expected, _judged(maybe_version(own[0]), move)
            )
            return
    name = id.partition("@")[0]
    alike = [each for each in live.installs if each.component == name]
    near = [each for each in alike if install and each.namespace == install.namespace]
    is_only = len(alike) == 1 and sum(each.component == name for each in installs) < 2
    if running := next(iter(near or (alike if is_only else [])), None):
        verdict = _judged(maybe_version(running.version), move)
        verdict = verdict if running.is_rolled_out or verdict == "unexpected" else "rolling out"
        yield LiveRow(None, id, running.version, expected, verdict)
    else:
        yield LiveRow(None, id, "not seen", expected, "cannot tell")


def _judged(runs: Version | None, move: Move) -> LiveVerdict:
    """A cluster shows neither RKE's build nor an add-on's chart, so some steps look like none."""
    if runs is None:
        return "cannot tell"
    ends = (maybe_version(each or "") for each in (move.from_, move.to))
    is_old, is_new = (bool(each and agree(runs, program_of(each))) for each in ends)
    if is_old and is_new:
        return "cannot tell"
    return "reached" if is_new else "not yet" if is_old else "unexpected"
