"""The groups and hosts of an inventory, which has the same form whether it is YAML or INI."""

import re
from collections.abc import Collection, Iterable
from fnmatch import fnmatchcase

from migrations.documents.values import Json
from migrations.subjects import Field
from migrations.wording import is_placeholder

ALL = "all"
_SECTIONS = {"hosts", "children", "vars"}


def is_inventory(document: Json) -> bool:
    groups = list(document.values()) if isinstance(document, dict) else []
    is_group = (e is None or (isinstance(e, dict) and e.keys() <= _SECTIONS) for e in groups)
    return any(groups) and all(is_group)


class Inventory:
    def __init__(self, root: Field | None = None) -> None:
        self.group_variables: dict[str, list[Field]] = {}
        self.host_variables: dict[str, list[Field]] = {}
        """In the order of the file, which decides which host is the first."""
        self._parents: dict[str, set[str]] = {}
        self._groups: dict[str, set[str]] = {}
        for group in root.entries() if root else ():
            self._read(group)

    def _read(self, group: Field) -> None:
        self.group_variables.setdefault(group.key, []).append(group["vars"])
        for host in group["hosts"].entries():
            name = re.sub(r":\d+$", "", host.key) if host.key.count(":") == 1 else host.key
            self.add_host(name, [group.key]).append(host)
        for child in group["children"].entries():
            self._parents.setdefault(child.key, set()).add(group.key)
            self._read(child)

    def add_host(self, name: str, groups: Iterable[str]) -> list[Field]:
        self._groups.setdefault(name, set()).update(groups)
        return self.host_variables.setdefault(name, [])

    def groups_of(self, host: str) -> list[str]:
        """Without `all`, and in Ansible's order: by depth, priority and name. A later one wins."""
        depths = {name: self._depth(name, ()) for name in self._above(self._groups[host]) - {ALL}}
        return sorted(depths, key=lambda name: (depths[name], self._priority(name), name))

    def _above(self, groups: Collection[str]) -> set[str]:
        found = set(groups)
        while more := {e for name in found for e in self._parents.get(name, ())} - found:
            found |= more
        return found

    def _depth(self, name: str, below: tuple[str, ...]) -> int:
        parents = self._parents.get(name, set()) - {ALL, name, *below}
        return 1 + max((self._depth(each, (*below, name)) for each in parents), default=0)

    def _priority(self, name: str) -> int:
        own = (each["ansible_group_priority"].text for each in self.group_variables.get(name, ()))
        return next((int(each) for each in own if each.isdecimal()), 1)

    def is_matched(self, host: str, pattern: str) -> bool:
        """True where only a run of the playbook would tell."""
        if is_placeholder(pattern) or "~" in pattern:
            return True
        names = [ALL, host, *self.groups_of(host)]
        found: dict[str, list[bool]] = {"": [], "&": [], "!": []}
        for term in re.split(r"[,:\s]+", re.sub(r"\[[\d:-]*\]", "", pattern).strip()):
            sign = term[:1] if term[:1] in found else ""
            found[sign].append(any(fnmatchcase(each, term[len(sign) :]) for each in names))
        return any(found[""] or [True]) and all(found["&"]) and not any(found["!"])


def is_several(host: str) -> bool:
    """As in `node[1:3]`."""
    return "[" in host
