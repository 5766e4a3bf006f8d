"""One plan for all the clusters."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence

from compat.records import replace
from planner.cluster.estate.estate import Estate
from planner.model.order import Order
from planner.model.plan import Cluster, ClusterRow, Finding, Plan, Scanned, Step
from planner.pipeline.assemble import assemble
from planner.pipeline.estate.findings import beside_unplanned, gaps_of, merged, not_planned
from planner.pipeline.mask_addresses import publishable
from planner.route.joint import find_joint_route
from planner.schedule.joint import schedule_all
from planner.schedule.waves import in_waves
from planner.version import TOOL_VERSION


def plan_all(estate: Estate, finished: Sequence[Step] = ()) -> Plan:
    """`finished` are the steps of an earlier plan that are applied or done."""
    joint = schedule_all(estate, find_joint_route(estate))
    parts = {name: assemble(estate.states[name], each) for name, each in joint.parts.items()}
    rows = rows_of(estate, parts, estate.failures)
    waves = in_waves(finished, joint.steps, joint.ties, Order(rows))
    ordered = sorted(waves, key=lambda step: step.wave)
    steps = [replace(step, number=number) for number, step in enumerate(ordered, start=1)]
    numbers = {step.id: step.number for step in steps}
    found = [
        (name, replace(each, step=numbers.get(joint.ids.get((name, each.step or 0), ""))))
        for name, part in parts.items()
        for each in part.findings
    ]
    found += [  # a patch to a shared file puts it right for the others too
        (other, each)
        for _, each in found
        if each.status == "patched" and each.step and not steps[each.step - 1].is_shared
        for other in steps[each.step - 1].clusters[1:]
    ]
    found += _of_unplanned(estate, steps[len(finished) :])
    return publishable(replace(as_one(estate, parts, rows, found), steps=tuple(steps)))


def _of_unplanned(estate: Estate, steps: Iterable[Step]) -> Iterator[tuple[str, Finding]]:
    yield from not_planned(estate, estate.failures)
    unknown = [name for name in estate.clusters if estate.others[name].minor is None]
    unknown = list(dict.fromkeys([*estate.failures, *unknown]))
    for step in steps if unknown else ():
        if move := step.move_of("rancher"):
            host = estate.hosts.get(step.clusters[0])
            names = [
                name
                for name in unknown
                if estate.clusters[name].is_managed or name in estate.hosts
                if estate.hosts.get(name) in (host, None)
            ]
            if names:
                yield step.clusters[0], beside_unplanned(estate, names, str(move.to), step.number)


def rows_of(
    estate: Estate, parts: Mapping[str, Plan], failures: Collection[str]
) -> tuple[ClusterRow, ...]:
    rows = []
    for name, cluster in estate.clusters.items():
        stage = cluster.stage(estate.inputs.settings)
        row = ClusterRow(name=name, stage=stage, rancher=estate.hosts.get(name))
        if part := parts.get(name):
            row = replace(
                row,
                distribution=part.cluster.distribution,
                config=part.cluster.config,
                managed_by=part.cluster.managed_by,
                current=part.current,
                target=part.target,
                reached=part.reached and name not in failures,
                installs=part.installs,
                charts=part.charts,
            )
        rows.append(row)
    return tuple(sorted(rows, key=lambda row: row.stage))


def as_one(
    estate: Estate,
    parts: Mapping[str, Plan],
    rows: tuple[ClusterRow, ...],
    findings: Iterable[tuple[str, Finding]],
) -> Plan:
    inputs, plans = estate.inputs, parts.values()
    spans = {(e.current["rancher"], e.target["rancher"]) for e in plans if "rancher" in e.target}
    current, target = ({"rancher": e} for e in spans.pop()) if len(spans) == 1 else ({}, {})
    repository = estate.members.repository
    objects = sum(e.is_object for source in repository.manifests for e in source.subjects)
    return Plan(
        tool_version=TOOL_VERSION,
        catalog_digest=inputs.catalog.digest,
        catalog_date=inputs.catalog.date.isoformat(),
        request=inputs.request,
        reached=all(row.reached for row in rows),
        ends_early=any(each.ends_early for each in plans),
        cluster=Cluster(None, "kubernetes", None, None),
        clusters=rows,
        installs=(),
        current=current,
        target=target,
        steps=(),
        findings=merged(findings),
        unassessed=gaps_of(estate, (gap for each in plans for gap in each.unassessed)),
        scanned=Scanned(repository.files, objects, sum(each.scanned.hosts for each in plans)),
        controllers=tuple(dict.fromkeys(own for each in plans for own in each.controllers)),
    )
