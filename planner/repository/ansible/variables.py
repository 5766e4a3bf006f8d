"""The variables of a host, by Ansible's precedence."""

import posixpath
import re
from collections.abc import Iterable, Iterator, Sequence

from compat.ansible_roles import ansible_roles
from compat.grouping import grouped
from compat.records import replace
from migrations.derived.traced import COMPUTED, Traced, as_written
from migrations.spots import Spot
from migrations.subjects import Field
from migrations.wording import listed
from planner.repository.ansible.inventory import ALL, Inventory, is_plain
from planner.repository.ansible.playbooks import PLAYBOOK_DIR, RoleUse, module_of, pattern_of
from planner.repository.source_file import Source
from planner.repository.tool_files import SourceOf, Unfollowed, top_of

VARIABLES_FILE = re.compile(r"((?:.*/)?)(group_vars|host_vars)/([^/]+?)(|\.ya?ml|\.json)(/.+)?")
_READ_IN_DIRECTORY = re.compile(
    r"(?:/[^./][^/]*)*/[^./][^./]*(?<!~)|(?:/[^./][^/]*)+\.(?:ya?ml|json)"
)
_OF_ROLE = re.compile(r"(?:.*/)?roles/([^/]+)/(?:tasks|vars|meta)/.+\.ya?ml")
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


def _role_variables_in(fact: Field) -> list[str]:
    """Also in the form `set_fact: name=value`."""
    names = [*(each.key for each in fact.entries()), *re.findall(r"(\w+)=", fact.text)]
    known = {e for r in ansible_roles() for e in (*r.versions, *(s.variable for s in r.settings))}
    return [each for each in names if each in known]


class VariableFiles:
    def __init__(self, names: Iterable[str], source_of: SourceOf) -> None:
        self._names, self._source_of = set(names), source_of
        matches = filter(None, map(VARIABLES_FILE.fullmatch, sorted(self._names)))
        self._files = grouped(((e[1].rstrip("/") or ".", e[2], e[3], e[4]), e) for e in matches)
        in_roles = filter(None, map(_OF_ROLE.fullmatch, sorted(self._names)))
        self._roles = grouped((each[1], each[0]) for each in in_roles)
        self._roots: dict[str, list[Field]] = {}
        self.gaps: list[Unfollowed] = []

    @property
    def read(self) -> Iterable[str]:
        return [root.subject.address.file for own in self._roots.values() for root in own]

    def of_role(self, name: str) -> list[Source]:
        """The tasks and variables of a role that is kept in the repository."""
        files = self._roles.get(posixpath.basename(name), ())
        return list(filter(None, map(self._source_of, files)))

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
        return HostVariables([*layers, *(self._of_play(use, inventory, host) if use else ())])

    def _of_play(self, use: RoleUse, inventory: Inventory, host: str) -> Iterator[Field]:
        yield use.play["vars"]
        for entry in use.play["vars_files"].items():
            yield from self._named_by(entry, use.home)
        for each in (f"{use.home}/roles/{use.name}/vars/main{e}" for e in _SUFFIXES[1:3]):
            if (file := posixpath.normpath(each)) in self._names:
                yield from self._roots_of(file)
        yield from use.variables
        facts = []
        for task in use.earlier:
            if not inventory.is_matched(host, pattern_of(task.play)):
                continue
            is_sure = task.conditions <= (use.task.conditions if use.task else set())
            is_sure &= task.play is use.play or is_plain(pattern_of(task.play))
            included, fact = (module_of(task.entry, each) for each in ("include_vars", "set_fact"))
            if included.exists and not included["name"].exists:  # a name puts all in one variable
                entry = included["file"] if included["file"].exists else included
                yield from self._named_by(entry, use.home, is_sure=is_sure)
            if is_sure and not fact.text:
                facts.append(fact)
            elif names := _role_variables_in(fact):
                reason = f"This task may set {listed(names)}, and its value was not read."
                self.gaps.append(Unfollowed(Spot.of(fact), reason, _CHECK))
            if task.is_unread:
                reason = "The tasks that this includes were not found, and may set variables."
                self.gaps.append(Unfollowed(Spot.of(task.entry), reason, _CHECK))
        yield from facts
        yield from use.parameters

    def _named_by(self, entry: Field, home: str, *, is_sure: bool = True) -> list[Field]:
        name = re.sub(PLAYBOOK_DIR, "", entry.text)
        near = posixpath.dirname(entry.subject.address.file) or "."
        places = (f"{at}/{each}" for at in (near, home) for each in ("vars/", ""))
        paths = (posixpath.normpath(each + name) for each in places)
        if is_sure and (file := next((each for each in paths if each in self._names), None)):
            return self._roots_of(file)
        cause = "was not found" if is_sure else "is loaded only under a condition"
        reason = f"This file of variables {cause}, so it was not read."
        self.gaps.append(Unfollowed(Spot.of(entry), reason, _CHECK))
        return []
