"""The clusters of a plan for all. Those that are alike are one row."""

from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from compat.grouping import grouped
from compat.packaged import TITLES
from compat.versions import version
from migrations.wording import counted, listed
from planner.model.one_cluster import ClusterParts, on_clusters
from planner.model.plan import ClusterRow, Plan, Step

HEADER = ("Cluster", "Stage", "Runs", "Goes to")
LEGEND = "A number is a Kubernetes minor. R: Rancher. +: add-ons. e: only edits to files."
_NAMES: dict[str | None, str] = {**{str(k): v for k, v in TITLES.items()}, "rke1": "RKE1"}


class Alike(Struct, frozen=True):
    rows: Sequence[ClusterRow]
    cells: dict[int, str]
    """By wave, what happens to them in it."""

    @property
    def label(self) -> str:
        first, *others = (each.name for each in self.rows)
        both = ", ".join([first, *others])
        return both if len(both) <= 30 or not others else f"{first} and {len(others)} more"


def alike_clusters(plan: Plan) -> list[Alike]:
    steps = ClusterParts(plan).steps

    def key(row: ClusterRow) -> tuple[object, ...]:
        cells = {each.wave: _cell(each, row.name) for each in steps.get(row.name, ())}
        return *cluster_row(row), row.reached, tuple(cells.items())

    groups = grouped((key(row), row) for row in plan.clusters).values()
    return [
        Alike(rows, {e.wave: _cell(e, rows[0].name) for e in steps.get(rows[0].name, ())})
        for rows in groups
    ]


def _cell(step: Step, name: str) -> str:
    move = step.main_move if step.is_shared or step.clusters[0] == name else None
    if move and move.to and move.component == "kubernetes":
        return str(version(move.to).core.minor)
    return "e" if move is None else "R" if move.component == "rancher" else "+"


def cluster_row(row: ClusterRow) -> tuple[str, str, str]:
    """Its stage, what it runs, and where it goes."""
    now, end = row.current.get("kubernetes"), row.target.get("kubernetes")
    if now is None:
        return str(row.stage), "not known", "not planned"
    goal = ("stays" if end == now else str(end)) + ("" if row.reached else ", short of the target")
    return str(row.stage), f"{_NAMES.get(row.distribution, 'Kubernetes')} {now}", goal


def cluster_table(groups: Iterable[Alike]) -> list[tuple[str, ...]]:
    return [(each.label, *cluster_row(each.rows[0])) for each in groups]


def matrix(groups: Sequence[Alike], width: int) -> Iterator[str]:
    """Clusters by wave, in as many blocks as the width needs."""
    groups = [each for each in groups if each.cells]
    last = max((wave for each in groups for wave in each.cells), default=0)
    margin = max((len(each.label) for each in groups), default=0) + 2
    cell = len(str(max(last, 10))) + 1
    room = max(5, (width - max(margin, 6)) // cell)
    for start in range(1, last + 1, room):
        waves = range(start, min(start + room, last + 1))
        yield "Wave".ljust(max(margin, 6)) + "".join(str(wave).rjust(cell) for wave in waves)
        for each in groups:
            cells = (each.cells.get(wave, "·").rjust(cell) for wave in waves)
            yield each.label.ljust(max(margin, 6)) + "".join(cells)


def same_steps(steps: Iterable[Step]) -> list[list[Step]]:
    """Those that are the same step on several clusters."""
    keyed = (((e.title.removesuffix(on_clusters(e)), not e.cluster), e) for e in steps)
    return list(grouped(keyed).values())


def title_of_all(steps: Sequence[Step]) -> str:
    first, names = steps[0], [each.clusters[0] for each in steps if each.clusters]
    if not names[1:]:
        return first.title
    where = listed(names) if len(names) <= 3 else counted(len(names), "cluster")
    return f"{first.title.removesuffix(on_clusters(first))} on {where}"


def wave_lines(steps: Iterable[Step]) -> list[str]:
    return list(map(title_of_all, same_steps(steps)))
