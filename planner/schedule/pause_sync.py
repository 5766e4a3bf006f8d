"""What it means for a plan that a controller syncs the repository."""

from collections.abc import Collection, Iterator, Mapping, Sequence

from migrations.subjects import Subject
from planner.model.connection import Connection
from planner.model.plan import Command, Controller
from planner.model.shell import ROLL_OUT_AGAIN, UNDO, UNDO_AND_PUSH
from planner.repository.deployers import BY_NAME, DEPLOYERS, KINDS
from planner.repository.deployers.deployer import Switch, Sync
from planner.repository.files import is_below
from planner.repository.kustomize.builds import Builds

_OWN_GROUPS = {group: each.name for each in DEPLOYERS for group in each.controller_groups}


class Controllers:
    """The controllers of some files."""

    def __init__(self, builds: Builds, files: Collection[str]) -> None:
        self._builds = builds
        syncs = [each for each in builds.syncs if each.directory and not each.of_chart]
        if others := {each for each in syncs if each.subject.address.file not in files}:
            others -= {sync for file in files for sync in builds.syncs_of(file)}
        self._syncs = [each for each in syncs if each not in others]
        found = [
            Controller(
                each.deployer.name,
                each.name and built.name,
                built.namespace,
                each.directory,
                each.recurses,
            )
            for each in self._syncs
            for built in self._as_built(each)
        ]
        # Where only a controller's objects are here, it has no name.
        for subject in builds.files.of_kind(*KINDS):
            tool = _OWN_GROUPS.get(subject.api_version.partition("/")[0])
            if tool and subject.address.file in files and all(each.tool != tool for each in found):
                found.append(Controller(tool, None, None, None))
        self.all = tuple(dict.fromkeys(found))

    def _as_built(self, sync: Sync) -> list[Subject]:
        """An overlay can give it another name or namespace."""
        own = sync.subject
        builds = self._builds.builds_of(own) if sync.name else []
        built = [Subject(own.address, own.kind, e.result.value) for e in builds if e.result]
        return list({(each.namespace, each.name): each for each in built}.values()) or [own]

    def way_back(
        self, commands: Sequence[Command], files: Mapping[Connection, Sequence[str]]
    ) -> list[Command]:
        """A controller would put the step's commit back over whatever a rollback restores.

        `files` are by the cluster that they are synced to.
        """
        restores = [each for each in commands if each.phase == "rollback"]
        if not self.all:
            return [Command("rollback", UNDO), *restores]
        switches = [each for to, own in files.items() for each in self.switches_for(own, to)]
        lines = [
            *dict.fromkeys(each.suspend for each in switches),
            *UNDO_AND_PUSH,
            *(each.run for each in restores if each != ROLL_OUT_AGAIN),
            *dict.fromkeys(each.resume for each in reversed(switches)),
        ]
        return [Command("rollback", line) for line in lines]

    def switches_for(self, files: Sequence[str], connection: Connection) -> list[Switch]:
        """For each controller that the files concern, after those that would resume it."""
        syncs = [each for sync in self._of(files) for each in self._with_parents(sync, set())]
        switches = [
            (sync.deployer, sync.deployer.switch(built, connection))
            for sync in dict.fromkeys(syncs)
            for built in self._as_built(sync)
        ]
        named = {deployer for deployer, switch in switches if switch}
        tools = [each for each, _ in switches] or [BY_NAME[e.tool] for e in self.all]
        vague = (
            Switch(
                f"# Suspend {e.title}'s sync of this repository.", f"# Let {e.title} sync again."
            )
            for e in dict.fromkeys(tools)
            if e not in named
        )
        return [*(switch for _, switch in switches if switch), *vague]

    def _of(self, files: Sequence[str]) -> list[Sync]:
        """Those that sync the files or, since a restore bears on everything, otherwise all."""
        tops = (chain[-1].home for file in files for chain in self._builds.chains_of(file))
        places = {*files, *filter(None, tops)}
        own = [e for e in self._syncs if any(is_below(p, str(e.directory)) for p in places)]
        return own or self._syncs

    def _with_parents(self, sync: Sync, seen: set[Sync]) -> Iterator[Sync]:
        seen.add(sync)
        if sync.name and sync.deployer.is_resumed_by_parent(sync.subject):
            for parent in self._builds.syncs_of(sync.subject.address.file):
                if parent not in seen and not parent.of_chart:
                    yield from self._with_parents(parent, seen)
        yield sync
