"""Plays, the roles that they use, and their tasks."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from migrations.subjects import Field
from planner.repository.source_file import Source

_TASK_LISTS = ("pre_tasks", "tasks", "post_tasks", "handlers", "block", "rescue", "always")


class RoleUse(NamedTuple):
    """A role in a play, or a playbook that another imports."""

    name: str
    play: Field
    parameters: list[Field]
    """Mappings of variables, which outrank all others."""

    @property
    def file(self) -> str:
        return self.play.subject.address.file

    @property
    def home(self) -> str:
        return posixpath.dirname(self.file) or "."

    @property
    def pattern(self) -> str:
        return self.play["hosts"].text or ",".join(self.play["hosts"].words()) or "all"


def module_of(task: Field, name: str) -> Field:
    return task[name] if task[name].exists else task[f"ansible.builtin.{name}"]


def entries_in(source: Source) -> list[Field]:
    """The plays of a playbook, or the tasks of a file of them."""
    return [each for root in source.roots[:1] for each in root.items()]


def tasks_in(entry: Field) -> Iterator[Field]:
    yield entry
    for task in (each for key in _TASK_LISTS for each in entry[key].items()):
        yield from tasks_in(task)


def roles_in(source: Source) -> Iterator[RoleUse]:
    for play in entries_in(source):
        if imported := module_of(play, "import_playbook").text:
            yield RoleUse(imported, play, [play["vars"]])
        for entry in play["roles"].items() if play["hosts"].exists else ():
            name = entry["role"].text or entry["name"].text or entry.text
            yield RoleUse(name, play, [entry["vars"], entry])
        for task in tasks_in(play) if play["hosts"].exists else ():
            names = (module_of(task, key)["name"].text for key in ("import_role", "include_role"))
            yield from (RoleUse(name, play, [task["vars"]]) for name in names if name)
