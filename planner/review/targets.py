"""What a reviewer can give a target, by the names that --to takes."""

from collections import Counter
from collections.abc import Iterator, Sequence

from msgspec import Struct

from compat.catalog import Catalog
from compat.records import replace
from compat.versions import version
from planner.cluster.addons.installed import number
from planner.model.plan import CHART, EVERY_CHART, Install, Plan
from planner.request.versions import known_minors
from planner.review.chart_steps import ChartSteps


class Movable(Struct, frozen=True):
    name: str
    """As in --to."""
    installs: Sequence[str]
    """The ids of those that it moves."""
    is_idle: bool = False
    """For a chart that has no target and does not move."""
    cluster: str | None = None
    """In a plan for all, one that has it."""

    @property
    def is_chart(self) -> bool:
        return self.name.startswith(CHART)


def movable(plan: Plan) -> list[Movable]:
    if plan.request.exit:  # its files are written for one release
        return []
    if plan.clusters:
        return _of_all(plan)
    own = [e for e in plan.installs if not e.comes_with_kubernetes and e.id in plan.target]
    ids = ["kubernetes"] * ("kubernetes" in plan.target) + [e.id for e in own if not e.is_chart]
    found = [Movable(id, [id]) for id in ids]
    if every := [each.id for each in plan.charts if each.id in plan.target]:
        found.append(Movable(EVERY_CHART, every))
    for name, moved in sorted(_charts(plan, [each for each in own if each.is_chart])):
        stays = all(plan.current.get(id) == plan.target[id] for id in moved)
        found.append(Movable(name, moved, stays and name not in plan.request.to))
    return found


def _of_all(plan: Plan) -> list[Movable]:
    """A target holds for every cluster that has the install."""
    found: dict[str, Movable] = {}
    for row in plan.clusters:
        own = replace(plan, clusters=(), installs=row.installs, charts=row.charts)
        for each in movable(replace(own, current=row.current, target=row.target)):
            if each.name not in found or (found[each.name].is_idle and not each.is_idle):
                found[each.name] = replace(each, cluster=row.name)
    return sorted(found.values(), key=lambda each: (each.is_chart, each.name == EVERY_CHART))


def planned_versions(plan: Plan, row: Movable) -> list[str]:
    """Where the plan leaves it. In a plan for all, that can differ by cluster."""
    targets = [each.target for each in plan.clusters] or [plan.target]
    ends = {each.get(row.installs[0]) for each in targets}
    return sorted(filter(None, ends), key=version)


def later_lines(plan: Plan, catalog: Catalog, name: str) -> list[str]:
    """For a plan of all clusters, where trying each would take as long as planning it."""
    start = min(version(e.current[name]).line for e in plan.clusters if name in e.current)
    known = list(catalog.rancher) if name == "rancher" else known_minors(catalog)
    if addon := catalog.addons.get(name.partition("@")[0]):
        known = [each.version for each in addon.releases]
    return [line.text for line in sorted({each.line for each in known if each.line >= start})]


def _charts(plan: Plan, installs: Sequence[Install]) -> Iterator[tuple[str, list[str]]]:
    """`chart/NAME` is the id of a chart's first install, but in --to it means all of them."""
    counts = Counter(CHART + each.name.lower() for each in plan.charts)
    for name in {each.component for each in installs}:
        alike = [each for each in installs if each.component == name]
        yield name, [each.id for each in alike]
        for each in alike if counts[name] > 1 else ():
            own = f"{name}@{each.namespace or 'default'}/{each.release}".lower()
            yield each.id if "@" in each.id else own, [each.id]


def chart_targets(charts: ChartSteps, chart: Movable) -> list[str]:
    """The last version of each line, newest first. No route is tried, as there can be hundreds."""
    later = sorted({at for id in chart.installs for at in charts.later_versions(id)})
    return [number(each) for each in reversed({each.line: each for each in later}.values())]
