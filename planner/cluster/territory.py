"""Which directories are whose, where one tree holds several RKE2 or K3s clusters."""

import posixpath
import re
from collections.abc import Collection, Iterable
from copy import copy

from compat.records import replace
from planner.model.findings import Location, unassessed
from planner.repository.files import is_below, upwards
from planner.repository.reader import Repository
from planner.repository.source_file import Source

_HOME = re.compile(r"(?:.*/)?(?:clusters|environments|envs)/[^/]+(?=/)")


def named_home(file: str) -> str | None:
    """A directory such as clusters/prod, which by custom holds only what is that cluster's."""
    return match[0] if (match := _HOME.match(file)) else None


def nearest(configs: Collection[str], own: Collection[str]) -> set[str]:
    """The node configs that go with the files which declare a cluster. None, if that is open."""

    def nearness(config: str) -> int:
        shared = (posixpath.commonpath([config, each]) for each in own)
        return max((len(each.split("/")) for each in shared if each), default=0)

    homes = set(filter(None, map(named_home, own)))
    possible = [each for each in configs if not homes or named_home(each) in (None, *homes)]
    best = max(map(nearness, possible), default=0)
    found = {each for each in possible if nearness(each) == best}
    return found if len(set(filter(None, map(named_home, found)))) < 2 else set()


def territories(others: Iterable[str], own: Collection[str]) -> set[str]:
    """Around each file of another cluster, the largest directory that has none of this one's."""
    found = set()
    for file in others if own else ():
        above = upwards(posixpath.dirname(file))
        free = [each for each in above if each != "." and not any(is_below(e, each) for e in own)]
        found.update([home] if (home := named_home(file)) in free else free[-1:])
    return set(filter(None, found))


def without(directories: Collection[str], repository: Repository) -> Repository:
    """Another cluster's home is left out. What only lies near its Plans is checked, not patched."""
    homes = sorted(each for each in directories if named_home(f"{each}/") == each)

    def is_out(path: str) -> bool:
        return any(is_below(path, each) for each in homes)

    def held(source: Source) -> Source:
        for each in (e for e in sorted(directories) if is_below(source.file, e)):
            source = copy(source)
            source.lock = (
                f"{each} holds another cluster's files, so {source.file} may be that cluster's. "
                "If it is not, list each cluster's paths in the settings."
            )
        return source

    reason = "This directory is another cluster's, so it was not checked."
    remedy = "To plan that cluster, choose it with --cluster, or pass this directory."
    gaps = [each for each in repository.unassessed if not (each.file and is_out(each.file))]
    sources = list(map(held, repository.manifests))
    return replace(
        repository,
        manifests=[each for each in sources if not is_out(each.file)],
        bystanders=[*repository.bystanders, *(each for each in sources if is_out(each.file))],
        charts={home: each for home, each in repository.charts.items() if not is_out(home)},
        texts={each for each in repository.texts if not is_out(each)},
        unreadable={each for each in repository.unreadable if not is_out(each)},
        unassessed=gaps + [unassessed("other-cluster", reason, remedy, Location(e)) for e in homes],
    )
