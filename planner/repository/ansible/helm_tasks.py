"""The releases that `kubernetes.core.helm` tasks install."""

from collections.abc import Iterator, Sequence

from compat.records import replace
from migrations.derived.traced import (
    CHART_RELEASE,
    COMPUTED,
    Derived,
    Traced,
    as_written,
    fixed,
    gathered,
)
from migrations.subjects import Field
from planner.repository.ansible.marks import HELM_MODULES
from planner.repository.ansible.playbooks import entries_in, tasks_in
from planner.repository.source_file import Source


def releases_in(sources: Sequence[Source]) -> Iterator[Derived]:
    tasks = [task for each in sources for entry in entries_in(each) for task in tasks_in(entry)]
    added = (task[f"{module}_repository"] for task in tasks for module in HELM_MODULES)
    repositories = {_either(e, "repo", "name").text: _either(e, "repo", "url") for e in added}
    for task in tasks:
        own = next((task[each] for each in HELM_MODULES if task[each]["chart_ref"].text), None)
        if own and _either(own, "release", "state").text != "absent":
            known = repositories.get(own["chart_ref"].text.partition("/")[0])
            repository = (
                own["chart_repo_url"] if own["chart_repo_url"].exists or not known else known
            )
            name = f"the task for {_either(own, 'release', 'name').text}"
            file = task.subject.address.file
            yield Derived(file, CHART_RELEASE, _release(own, repository), "ansible", name)


def _either(arguments: Field, prefix: str, name: str) -> Field:
    return arguments[name] if arguments[name].exists else arguments[f"{prefix}_{name}"]


def _release(task: Field, repository: Field) -> Traced:
    """A path in values_files is one on the managed host, so the file is not read."""
    at, values = as_written(task).at, _either(task, "release", "values")
    files = task["values_files"]
    layers = [replace(as_written(files), value=COMPUTED, parts=None)] if files.value else []
    layers += [replace(as_written(values), entry=None)] if values.value else []
    named = {
        "name": _either(task, "release", "name"),
        "namespace": _either(task, "release", "namespace"),
        "chart": task["chart_ref"],
        "repository": repository,
        "version": task["chart_version"],
        "postRenderer": task["post_renderer"],
    }
    parts = {key: as_written(each) for key, each in named.items() if each.exists}
    settings = [each for entry in task["set_values"].items() for each in _settings(entry)]
    lists = {"values": Traced(None, at, layers), "set": Traced(None, at, settings)}
    return gathered(at, parts | lists)


def _settings(entry: Field) -> Iterator[Traced]:
    at, kind = as_written(entry["value"]).at, entry["value_type"].text or "raw"
    name, _, value = entry["value"].text.partition("=")
    is_plain = kind in ("raw", "string") and "," not in value
    setting = {"name": name, "value": value, "type": kind} if is_plain else {}
    yield fixed(setting, at, "This value is a part of a text, so change it by hand.")
