"""The versions of a chart at which its custom resources can move to a new API version.

Each look at a version is a download, so they are found by halving. That takes it for granted that
an API version does not come back once it is gone.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from compat.versions import Version
from planner.charts.objects.crds import ChartCrd

Crds: TypeAlias = Mapping[str, ChartCrd]


class CrdStop(NamedTuple):
    version: Version
    """The lowest that has both the old API versions and the new."""
    before: Version
    """The first that lacks an old one."""


class _Needs(NamedTuple):
    """What the cluster and the files rely on, of one chart's CRDs."""

    crds: Crds
    used: frozenset[str]

    def lost_in(self, later: Crds) -> Iterator[tuple[str, str, bool]]:
        """Each CRD and version, with whether it is needed as the one that is stored."""
        for name, old in ((name, each) for name, each in self.crds.items() if name in later):
            if old.storage not in later[name].versions:
                yield name, old.storage, True
            for version in (each for each in old.served if each not in later[name].served):
                yield from [(name, version, False)] * (old.uses(version) in self.used)

    def is_ready(self, middle: Crds, later: Crds) -> bool:
        return all(
            name in middle
            and (
                middle[name].storage in later[name].versions
                if is_stored
                else middle[name].successor_in(later[name])
            )
            for name, _, is_stored in self.lost_in(later)
        )

    def converted(self, middle: Crds, later: Crds) -> "_Needs":
        lost = {name for name, _, is_stored in self.lost_in(later) if not is_stored}
        new = {middle[e].uses(middle[e].successor_in(later[e]) or "") for e in lost}
        gone = {
            middle[e].uses(v) for e in lost for v in middle[e].served if v not in later[e].served
        }
        return _Needs(middle, self.used - gone | new)


def crd_stops(
    versions: Sequence[Version],
    crds_at: Callable[[Version], Crds],
    used: frozenset[str],
    is_usable: Callable[[Version], bool],
) -> Iterator[CrdStop]:
    """`versions` go from today's to the last. `used` has each `APIVERSION KIND` of the files."""

    def loses(needs: _Needs, at: Version) -> bool:
        return any(needs.lost_in(crds_at(at)))

    def is_ready(needs: _Needs, later: Crds, at: Version) -> bool:
        return needs.is_ready(crds_at(at), later) and is_usable(at)

    needs, ahead = _Needs(crds_at(versions[0]), used), versions[1:]
    while ahead and needs.crds and loses(needs, ahead[-1]):
        end = bisect_left(ahead, True, hi=len(ahead) - 1, key=partial(loses, needs))
        later = crds_at(ahead[end])
        stop = bisect_left(ahead, True, hi=end, key=partial(is_ready, needs, later))
        if stop < end:
            yield CrdStop(ahead[stop], ahead[end])
            needs = needs.converted(crds_at(ahead[stop]), later)
        else:  # no version has both, which the step reports
            needs = _Needs(later, needs.used)
        ahead = ahead[stop + 1 :]
