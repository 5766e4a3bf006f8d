"""Which steps of a plan have to wait for which."""

from collections.abc import Iterator, Mapping, Sequence

from compat.grouping import grouped
from compat.versions import Version, version
from planner.model.plan import ClusterRow, Step


def hop_of(step: Step) -> tuple[str, Version] | None:
    """What the steps of two clusters have in common when they are the same upgrade."""
    move = None if step.is_shared else step.main_move
    return (move.component, version(move.to).line) if move and move.to else None


def rewrites(step: Step, file: str) -> bool:
    """Whether it does more there than set values, so that its order among other edits matters."""
    operations = (op for each in step.patches if each.file == file for op in each.operations)
    return any(each["op"] not in ("test", "replace") for each in operations)


class Order:
    def __init__(self, clusters: Sequence[ClusterRow] = ()) -> None:
        self._stages = {each.name: each.stage for each in clusters}
        self._managed = grouped((each.rancher, each.name) for each in clusters)

    def stage_of(self, step: Step) -> int:
        return self._stages.get(step.cluster or "", 0)

    def occupied_by(self, step: Step) -> Sequence[str]:
        """While Rancher's own cluster is upgraded, Rancher cannot be relied on for another."""
        is_host = step.cluster and step.moves_platform
        managed = self._managed.get(step.cluster, []) if is_host else []
        return list(dict.fromkeys([*step.clusters, *managed])) or [""]

    def awaited_by(
        self, step: Step, steps: Sequence[Step], marks: Mapping[str, str]
    ) -> Iterator[Step]:
        """Those that have to be done first, if its cluster is to go ahead of the waves."""
        own, occupied, hop = set(step.clusters), set(self.occupied_by(step)), hop_of(step)
        for each in (e for e in steps if e is not step and marks.get(e.id) != "done"):
            if each.wave != step.wave and each.id in marks:  # it is under way
                yield from [each] * (not occupied.isdisjoint(self.occupied_by(each)))
            if each.wave < step.wave and (
                not own.isdisjoint(each.clusters)
                or (hop and self.stage_of(each) < self.stage_of(step) and hop_of(each) == hop)
                or any(rewrites(e, f) for f in step.files if f in each.files for e in (step, each))
            ):
                yield each
