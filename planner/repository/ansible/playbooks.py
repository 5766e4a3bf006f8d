"""Plays, the roles that they use, and their tasks."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from migrations.spots import Spot
from migrations.subjects import Field
from planner.repository.source_file import Source
from planner.repository.tool_files import SourceOf

_TASK_LISTS = ("pre_tasks", "tasks", "post_tasks", "handlers", "block", "rescue", "always")
_INCLUDES = ("include_tasks", "import_tasks", "include")
_DYNAMIC = ("include_tasks", "include_role")
_CONDITION = re.compile(r"when|loop|with_\w+|delegate_facts")
PLAYBOOK_DIR = r"^\{\{ *playbook_dir *\}\}/"


class Task(NamedTuple):
    """A task in the order of the run, which may be in a file that another task includes."""

    entry: Field
    play: Field
    around: tuple[Field, ...] = ()
    """The blocks and the includes that it is in, from the outermost."""
    is_unread: bool = False
    """Whether it includes tasks that were not found."""

    @property
    def conditions(self) -> set[Spot]:
        """The places of all that decides whether it runs."""
        own = (*self.around, self.entry)
        keys = (key for each in own for key in each.entries() if _CONDITION.fullmatch(key.key))
        rescues = (Spot.of(each.parent) for each in own if each.path[-2:-1] == ("rescue",))
        return {*map(Spot.of, keys), *rescues}


class RoleUse(NamedTuple):
    """A role in a play, or a playbook that another imports."""

    name: str
    play: Field
    variables: Sequence[Field]
    """Mappings of variables, which include_vars and set_fact outrank."""
    parameters: Sequence[Field] = ()
    """Those that outrank all others."""
    earlier: Sequence[Task] = ()
    """What runs before it, in its playbook."""
    task: Task | None = None
    part: str = ""
    """The role's file of tasks, if it is not the main one."""

    @property
    def file(self) -> str:
        return self.play.subject.address.file

    @property
    def home(self) -> str:
        return posixpath.dirname(self.file) or "."

    @property
    def pattern(self) -> str:
        return pattern_of(self.play)


def pattern_of(play: Field) -> str:
    return play["hosts"].text or ",".join(play["hosts"].words()) or "all"


def module_of(task: Field, name: str) -> Field:
    return task[name] if task[name].exists else task[f"ansible.builtin.{name}"]


def entries_in(source: Source) -> list[Field]:
    """The plays of a playbook, or the tasks of a file of them."""
    return [each for root in source.roots[:1] for each in root.items()]


def tasks_in(entry: Field) -> Iterator[Field]:
    yield entry
    for task in (each for key in _TASK_LISTS for each in entry[key].items()):
        yield from tasks_in(task)


def roles_in(source: Source, source_of: SourceOf) -> Iterator[RoleUse]:
    earlier: list[Task] = []
    for play in entries_in(source):
        if imported := module_of(play, "import_playbook").text:
            yield RoleUse(imported, play, [play["vars"]], earlier=tuple(earlier))
        for key in ("pre_tasks", "roles", "tasks", "post_tasks", "handlers") * play["hosts"].exists:
            for entry in play[key].items():
                if key == "roles":
                    name = entry["role"].text or entry["name"].text or entry.text
                    yield RoleUse(name, play, [entry["vars"]], [entry], tuple(earlier))
                    continue
                for task in _run(Task(entry, play), source_of):
                    yield from _included_by(task, earlier)
                    earlier += [task] * (key != "handlers")


def _run(task: Task, source_of: SourceOf) -> Iterator[Task]:
    entry, around = task.entry, (*task.around, task.entry)
    inner = [each for key in ("block", "rescue", "always") for each in entry[key].items()]
    for named in (e for key in _INCLUDES if (e := module_of(entry, key)).exists):
        name = re.sub(PLAYBOOK_DIR, "", named["file"].text or named.text)
        homes = (posixpath.dirname(each.subject.address.file) for each in (entry, task.play))
        paths = (posixpath.normpath(posixpath.join(each, name)) for each in homes)
        source = next(filter(None, map(source_of, paths)), None)
        if source and all(each.subject.address.file != source.file for each in around):
            inner += entries_in(source)
        else:
            task = task._replace(is_unread=True)
    yield task
    for each in inner:
        yield from _run(Task(each, task.play, around), source_of)


def _included_by(task: Task, earlier: Sequence[Task]) -> Iterator[RoleUse]:
    """The `vars` of an include are parameters. Those of an import or a block are not."""
    for key in ("import_role", "include_role"):
        if name := (role := module_of(task.entry, key))["name"].text:
            variables, parameters = [], []
            for each in (*task.around, task.entry):
                includes = [e for k in _DYNAMIC if (e := module_of(each, k)).exists]
                variables += [e["apply"]["vars"] for e in includes] or [each["vars"]]
                parameters += [each["vars"]] * bool(includes)
            part = role["tasks_from"].text
            yield RoleUse(name, task.play, variables, parameters, tuple(earlier), task, part)
