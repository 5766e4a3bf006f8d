"""The variables of a host, by Ansible's precedence."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from compat.grouping import grouped
from compat.records import replace
from migrations.derived.traced import COMPUTED, Traced, as_written
from migrations.spots import Spot
from migrations.subjects import Field
from planner.repository.ansible.inventory import ALL, Inventory
from planner.repository.ansible.playbooks import RoleUse, module_of, tasks_in
from planner.repository.tool_files import SourceOf, Unfollowed, top_of

VARIABLES_FILE = re.compile(r"((?:.*/)?)(group_vars|host_vars)/([^/]+?)(|\.ya?ml|\.json)(/.+)?")
_READ_IN_DIRECTORY = re.compile(
    r"(?:/[^./][^/]*)*/[^./][^./]*(?<!~)|(?:/[^./][^/]*)+\.(?:ya?ml|json)"
)
_SUFFIXES = ("", ".yml", ".yaml", ".json")
_VAULT = "$ANSIBLE_VAULT"
_CHECK = "If it sets the version or the nodes' flags, check those by hand."


class HostVariables:
    def __init__(self, layers: Sequence[Field]) -> None:
        """A later layer replaces a variable as a whole."""
        self._layers = layers

    def get(self, name: str) -> Traced | None:
        found = next((each[name] for each in reversed(self._layers) if each[name].exists), None)
        if found is None or found.value is None:
            return None
        return replace(_without_vaults(as_written(found)), entry=None)

    def text(self, name: str) -> str:
        return found.text if (found := self.get(name)) else ""


def _without_vaults(value: Traced) -> Traced:
    if value.text.lstrip().startswith((_VAULT, "ENC[")):
        return replace(value, value=COMPUTED, obstacle="This value is encrypted.")
    return value.with_each(_without_vaults)


class VariableFiles:
    def __init__(self, names: Iterable[str], source_of: SourceOf) -> None:
        self._names, self._source_of = set(names), source_of
        matches = filter(None, map(VARIABLES_FILE.fullmatch, sorted(self._names)))
        self._files = grouped(((e[1].rstrip("/") or ".", e[2], e[3], e[4]), e) for e in matches)
        self._roots: dict[str, list[Field]] = {}
        self.gaps: list[Unfollowed] = []

    @property
    def read(self) -> Iterable[str]:
        return [root.subject.address.file for own in self._roots.values() for root in own]

    def groups_in(self, home: str) -> list[str]:
        return list(dict.fromkeys(e[2] for e in self._files if e[:2] == (home, "group_vars")))

    def of(self, home: str, kind: str, name: str) -> list[Field]:
        """Ansible stops at the first suffix that it finds."""
        found = next(filter(None, (self._files.get((home, kind, name, e)) for e in _SUFFIXES)), [])
        names = (each[0] for each in found if not each[5] or _READ_IN_DIRECTORY.fullmatch(each[5]))
        return [root for each in names for root in self._roots_of(each)]

    def _roots_of(self, file: str) -> list[Field]:
        if file not in self._roots:
            source = self._source_of(file)
            self._roots[file] = source.roots[:1] if source else []
            if source and source.text.startswith(_VAULT):
                reason = (
                    "This file is encrypted with Ansible Vault, so its variables were not read."
                )
                self.gaps.append(Unfollowed(top_of(source.file), reason, _CHECK, "encrypted-file"))
        return self._roots[file]

    def for_host(
        self, inventory: Inventory, host: str, homes: Sequence[str], use: RoleUse | None
    ) -> HostVariables:
        """`homes` are the directories of the inventory and of the playbook, in that order."""
        groups = inventory.groups_of(host)
        layers = [e for name in (ALL, *groups) for e in inventory.group_variables.get(name, ())]
        for names in ([ALL], groups):
            layers += [e for at in homes for name in names for e in self.of(at, "group_vars", name)]
        layers += inventory.host_variables[host]
        layers += [each for home in homes for each in self.of(home, "host_vars", host)]
        return HostVariables([*layers, *(self._of_play(use) if use else ())])

    def _of_play(self, use: RoleUse) -> Iterator[Field]:
        yield use.play["vars"]
        for entry in use.play["vars_files"].items():
            yield from self._named_by(entry, use.home)
        for each in (f"{use.home}/roles/{use.name}/vars/main{e}" for e in _SUFFIXES[1:3]):
            if (file := posixpath.normpath(each)) in self._names:
                yield from self._roots_of(file)
        # Only these run ahead of `roles` for certain.
        tasks = [e for task in use.play["pre_tasks"].items() for e in tasks_in(task)]
        for task in tasks:
            if (included := module_of(task, "include_vars")).exists:
                entry = included["file"] if included["file"].exists else included
                yield from self._named_by(entry, use.home, is_sure=not task["when"].exists)
        yield from (module_of(each, "set_fact") for each in tasks if not each["when"].exists)
        yield from use.parameters

    def _named_by(self, entry: Field, home: str, *, is_sure: bool = True) -> list[Field]:
        name = re.sub(r"^\{\{ *playbook_dir *\}\}/", "", entry.text)
        paths = (posixpath.normpath(f"{home}/{each}{name}") for each in ("vars/", ""))
        if is_sure and (file := next((each for each in paths if each in self._names), None)):
            return self._roots_of(file)
        cause = "was not found" if is_sure else "is loaded only under a condition"
        reason = f"This file of variables {cause}, so it was not read."
        self.gaps.append(Unfollowed(Spot.of(entry), reason, _CHECK))
        return []
