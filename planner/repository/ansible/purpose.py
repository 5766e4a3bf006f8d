"""Tell the playbooks that install or upgrade a cluster from those that take it apart."""

import posixpath
import re
from collections.abc import Callable, Iterator, Sequence

from compat.ansible_roles import AnsibleRole
from planner.repository.ansible.playbooks import RoleUse, entries_in, tasks_in
from planner.repository.ansible.variables import HostVariables
from planner.repository.source_file import Source
from planner.repository.tool_files import SourceOf

_NOT_AN_UPGRADE = re.compile(
    r"(?i)reset|nuke|uninstall|destroy|remove|evict|rebuild|clean|reboot|tear.?down|wipe|purge"
    r"|delete|decommission|restore|shutdown|(?<![a-z])stop"
)
_TAKES_APART = re.compile(r"(?:k3s|rke2)[\w-]*-(?:uninstall|killall)\.sh|--cluster-reset")
_STATE, _INSTALLED = "k3s_state", "installed"
"""With any other state, xanmanning.k3s does something else than install."""
_OTHER_STATE = re.compile(rf"\b{_STATE}: (?![ \"']*{_INSTALLED})")


def is_other_playbook(use: RoleUse, role: AnsibleRole) -> bool:
    """Whether it imports one of the collection's that neither installs nor upgrades."""
    own = role.playbooks.values()
    is_theirs = any(use.name.rpartition(".")[0] == each.rpartition(".")[0] for each in own)
    return is_theirs and not use.play["hosts"].exists and use.name not in own


def installs(variables: HostVariables) -> bool | None:
    """None if only a run would tell."""
    state = variables.get(_STATE)
    return None if state and state.is_computed else not state or state.text == _INSTALLED


def may_do_harm(
    file: str, uses: Sequence[RoleUse], source_of: SourceOf, files_of: Callable[[str], list[Source]]
) -> bool:
    """By its name, and by all that it runs, also through the playbooks that it imports.

    `files_of` gives those of one of the user's own roles.
    """
    files = list(_with_imported(file, uses, set()))
    own = [each for each in uses if each.file in files]
    names = [*files, *(each.name for each in own), *(each.part for each in own)]
    if any(_NOT_AN_UPGRADE.search(posixpath.basename(each)) for each in names):
        return True
    states = (e[_STATE] for use in own for e in (use.play["vars"], *use.variables, *use.parameters))
    if any(each.exists and each.text != _INSTALLED for each in states):
        return True
    texts = (source.text for each in own for source in files_of(each.name))
    if any(_TAKES_APART.search(each) or _OTHER_STATE.search(each) for each in texts):
        return True
    plays = (play for each in map(source_of, files) if each for play in entries_in(each))
    tasks = [e for play in plays for e in tasks_in(play)]
    tasks += [task.entry for use in own for task in use.earlier]
    return any(_TAKES_APART.search(str(each.value)) for each in tasks)


def _with_imported(file: str, uses: Sequence[RoleUse], seen: set[str]) -> Iterator[str]:
    if file not in seen:
        seen.add(file)
        yield file
        for use in (each for each in uses if each.file == file and not each.play["hosts"].exists):
            yield from _with_imported(posixpath.normpath(f"{use.home}/{use.name}"), uses, seen)


def only_upgrades(file: str, uses: Sequence[RoleUse], role: AnsibleRole) -> bool:
    """What it imports outranks its name."""
    names = {each.name for each in uses if each.file == file}
    if imported := names & set(role.playbooks.values()):
        return imported == {role.playbooks["upgrade"]}
    return "upgrade" in file
