"""The groups and hosts of an inventory, which has the same form whether it is YAML or INI."""

import re
from collections.abc import Collection, Iterable, Iterator
from fnmatch import fnmatchcase
from itertools import chain, islice
from string import ascii_letters

from migrations.documents.values import Json
from migrations.subjects import Field
from migrations.wording import is_placeholder

ALL = "all"
_SECTIONS = {"hosts", "children", "vars"}
_RANGE = re.compile(r"\[(?:(\d{0,9}):(\d{1,9})|([a-zA-Z]):([a-zA-Z]))(?::([1-9]\d{0,8}))?\]")
_MOST_HOSTS = 1_000


def is_inventory(document: Json) -> bool:
    groups = list(document.values()) if isinstance(document, dict) else []
    is_group = (e is None or (isinstance(e, dict) and e.keys() <= _SECTIONS) for e in groups)
    return any(groups) and all(is_group)


class Inventory:
    def __init__(self, *roots: Field) -> None:
        """Several are the files of a directory, in the order in which Ansible reads them."""
        self.unexpanded: list[Field] = []
        """Ranges of hosts that count as one host."""
        self.group_variables: dict[str, list[Field]] = {}
        self.host_variables: dict[str, list[Field]] = {}
        """In the order of the file, which decides which host is the first."""
        self._parents: dict[str, set[str]] = {}
        self._groups: dict[str, set[str]] = {}
        for group in (each for root in roots for each in root.entries()):
            self._read(group)

    def _read(self, group: Field) -> None:
        self.group_variables.setdefault(group.key, []).append(group["vars"])
        for host in group["hosts"].entries():
            has_port = _RANGE.sub("", host.key).count(":") == 1
            name = re.sub(r":\d+$", "", host.key) if has_port else host.key
            names = list(islice(_expanded(name), _MOST_HOSTS + 1))
            if not 0 < len(names) <= _MOST_HOSTS:
                names = [name]
                self.unexpanded.append(host)
            for each in names:
                self.add_host(each, [group.key]).append(host)
        for child in group["children"].entries():
            self._parents.setdefault(child.key, set()).add(group.key)
            self._read(child)

    def add_host(self, name: str, groups: Iterable[str]) -> list[Field]:
        self._groups.setdefault(name, set()).update(groups)
        return self.host_variables.setdefault(name, [])

    @property
    def groups(self) -> set[str]:
        """Those that hold a host themselves."""
        return {name for each in self._groups.values() for name in each}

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


def is_plain(pattern: str) -> bool:
    """Whether `is_matched` is exact for it."""
    return not (is_placeholder(pattern) or "~" in pattern or "[" in pattern)


def _expanded(name: str) -> Iterator[str]:
    """As Ansible's expand_hostname_range does, for `node[01:10:2]` or `rack-[a:c]`."""
    if not (match := _RANGE.search(name)):
        yield name
        return
    first, last, first_letter, last_letter, step = match.groups("")
    if last:
        numbers = range(int(first or 0), int(last) + 1, int(step or 1))
        parts: Iterable[str] = (str(e).zfill(len(first) * first.startswith("0")) for e in numbers)
    else:
        start, end = ascii_letters.index(first_letter), ascii_letters.index(last_letter)
        parts = ascii_letters[start : end + 1 : int(step or 1)]
    for each in parts:
        found = _expanded(name[: match.start()] + each + name[match.end() :])
        if (one := next(found, None)) is None:
            return
        yield from chain([one], found)


def is_several(host: str) -> bool:
    """For a range that was too long to expand."""
    return "[" in host
