"""Rancher's Cluster object as its Kustomize overlays leave it."""

from collections.abc import Collection, Iterator

from msgspec import Struct

from migrations.packaged.config import NodeConfig, machine_configs
from migrations.subjects import Address, Field, Subject
from planner.repository.kustomize.builds import Builds
from planner.repository.kustomize.object_build import Build
from planner.repository.kustomize.transformers import JsonPatch, MergePatch
from planner.repository.provenance import pieces_of

_SECTIONS = ("machineGlobalConfig", "machineSelectorConfig")


class BuiltCluster(Struct, frozen=True):
    base: Subject
    own: list[Build]
    """The builds that give the cluster that is planned."""
    others: list[Build]

    @classmethod
    def of(cls, base: Subject, builds: Builds, tops: Collection[str]) -> "BuiltCluster":
        found = [each for each in builds.builds_of(base) if each.result]
        own = [each for each in found if each.top.file in tops]
        return cls(base, own, [each for each in found if each not in own])

    @property
    def results(self) -> list[Subject]:
        return [self._result(each) for each in self.own] or [self.base]

    @property
    def nodes(self) -> list[NodeConfig]:
        return [node for each in self.results for node in machine_configs(each)]

    @property
    def parts(self) -> dict[Address, list[str]]:
        """What it is built from, each with the kustomizations that build other clusters from it."""
        return {
            part: [each.top.file for each in self.others if part in self._parts_of(each)]
            for build in self.own
            for part in self._parts_of(build)
        }

    def unfollowed(self, builds: Builds, checked: Collection[Address]) -> Iterator[Field]:
        """Entries that may write to the nodes' config, and whose result no rule sees."""
        possible = [build for _, build in builds.possible_builds(self.base) if build.result]
        certain = {each.stage for build in (*self.own, *self.others) for each in build.aimed}
        for build in (*self.own, *possible):
            sections = [self._result(build)["spec"]["rkeConfig"][key] for key in _SECTIONS]
            pieces = (e for section in sections for e in pieces_of(section, self.base, build))
            yield from (each.at for each in pieces if not each.is_known)
            for passage in build.aimed:
                stage, before, after = passage.stage, passage.before, passage.after
                if after and any(
                    before.root.at(e.path).value != after.root.at(e.path).value for e in sections
                ):
                    is_seen = isinstance(stage, JsonPatch) or (
                        isinstance(stage, MergePatch) and stage.body.subject.address in checked
                    )
                    if not (is_seen if build in self.own else stage in certain):
                        yield stage.selector.at

    def _result(self, build: Build) -> Subject:
        assert build.result
        return Subject(self.base.address, self.base.kind, build.result.value)

    def _parts_of(self, build: Build) -> list[Address]:
        patches = (each.stage for each in build.aimed if isinstance(each.stage, MergePatch))
        return [self.base.address, *(each.body.subject.address for each in patches)]


def tops_of(built: Subject, base: Subject, builds: Builds) -> set[str]:
    """The kustomizations that build one cluster. Its namesake on another version is another."""

    def identity(root: Field) -> tuple[str, str]:
        return root["metadata"]["name"].text, root["spec"]["kubernetesVersion"].text

    results = ((each.top.file, each.result) for each in builds.builds_of(base))
    return {top for top, e in results if e and identity(e.root) == identity(built.root)}
