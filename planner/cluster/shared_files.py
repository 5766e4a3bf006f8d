"""Files that other clusters use too, and what those clusters can take."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from msgspec import Struct

from compat.versions import Version, version
from migrations.deployed import Deployed
from migrations.rule import ANY_VERSION, Fix
from migrations.wording import listed
from planner.cluster.addons.installed import spoken

_SPLIT = "Give each cluster its own copy or overlay"


class OtherCluster(Struct, eq=False):
    """In a plan for all clusters, the schedule keeps it up to date from step to step."""

    name: str
    minor: Version | None
    addons: Mapping[str, Version] | None = None
    """The oldest release of each that it runs. None if that is not known."""
    is_moving_along: bool = False
    """Whether it takes the very step that is being laid out."""

    def objection_to(self, fix: Fix, addons: Sequence[Deployed]) -> str | None:
        """`addons` are those whose release decides whether the fix works."""
        if fix.works_from is None:
            return (
                f"and the change only works together with this step. {_SPLIT}, or take them "
                "through the step in one plan, with --all-clusters."
            )
        if addons:
            return next(self._behind(addons), None)
        if self.minor is None:
            return f"and its version is not known. Set clusters.{self.name}.from."
        if self.minor < version(fix.works_from):
            return (
                f"and is on {self.minor}, while the patched file needs {fix.works_from}. Upgrade "
                f"it that far, and refresh this plan. Or {_SPLIT.lower()}."
            )
        return None

    def _behind(self, addons: Sequence[Deployed]) -> Iterator[str]:
        for each in addons:
            if self.addons is None:
                yield f"and its {each.component} is not known. Plan with --all-clusters."
            elif (at := self.addons.get(each.component)) and at < (each.previous or each.version):
                yield f"and runs only {spoken(each.component, at)}. {_SPLIT}."


class SharedFiles(Struct, frozen=True):
    users: Mapping[str, Sequence[OtherCluster]] = {}
    """By file, the clusters that receive it."""
    own_name: str | None = None
    declared: Mapping[str, Sequence[str]] = {}
    """By file, the clusters that it declares."""

    def declares_another(self, file: str) -> bool:
        return file in self.declared and self.own_name not in self.declared[file]

    def others_with(self, files: Collection[str]) -> list[OtherCluster]:
        users = dict.fromkeys(each for file in files for each in self.users.get(file, ()))
        return [each for each in users if each.name != self.own_name]

    def objection_to(self, fix: Fix, addons: Sequence[Deployed] = ()) -> str | None:
        for file in fix.files if fix.works_from != ANY_VERSION else ():
            others = (each for each in self.others_with([file]) if not each.is_moving_along)
            found = {e.name: why for e in others if (why := e.objection_to(fix, addons))}
            for name, why in found.items():
                more = f" So does {listed(list(found)[1:], most=4)}." * (len(found) > 1)
                return f"The cluster {name} uses {file} too, {why}{more}"
        return None
