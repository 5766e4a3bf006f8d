"""An add-on's removed apiVersions, in text that no rule reads as an object."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from compat.addon_apis import origins, served_apis
from compat.versions import Version, version
from migrations.subjects import Field
from migrations.wording import listed
from planner.cluster.view import ClusterView
from planner.model.plan import Unassessed
from planner.repository.mentions import matches
from planner.repository.source_file import Source
from planner.schedule.leftovers.entry import leftover


class _Removal(NamedTuple):
    addon: str
    ends: dict[str, Version]
    """By kind, the release that removes it."""
    is_whole: bool
    """Whether no other kind has the apiVersion."""


def leftover_custom_apis(view: ClusterView, ends: Mapping[str, str]) -> Iterator[Unassessed]:
    """`ends` has the version of each add-on after the last step."""
    if not (removals := _removals(ends)):
        return
    now: dict[str, str] | None = None
    for file, text, source in view.texts():
        for api in (each for each in removals if each in text):
            now = now or {name: patched for name, patched, _ in view.texts_now()}
            read = _read_by_rules(source, api) if source else set()
            lines = [each for each in _lines(text, api, removals[api]) if each not in read]
            if lines and api in now.get(file, text):
                yield _entry(file, api, removals[api], lines)


def _removals(ends: Mapping[str, str]) -> dict[str, _Removal]:
    found = {}
    for id, release in ends.items():
        addon = id.partition("@")[0]
        kinds: dict[str, dict[str, Version | None]] = defaultdict(dict)
        for key, api in served_apis()[addon].apis.items() if addon in origins() else ():
            name, kind = key.split()
            kinds[name][kind] = api.ended(version(release))
        for name, own in kinds.items():
            if gone := {kind: end for kind, end in own.items() if end}:
                found[name] = _Removal(addon, gone, len(gone) == len(own))
    return found


def _lines(text: str, api: str, removal: _Removal) -> list[int]:
    kind = re.compile(rf"\b({'|'.join(removal.ends)})\b")
    found = matches(text, rf"(?<![\w.]){re.escape(api)}\b")
    return [e.line for e in found if removal.is_whole or kind.search(" ".join(e.in_own_mapping))]


def _read_by_rules(source: Source, api: str) -> set[int | None]:
    subjects = (each for each in source.subjects if each.may_mention([api]))
    fields = (field for subject in subjects for field in _naming(subject.root, api))
    return {source.line(each.subject.address, each.path) for each in fields}


def _naming(field: Field, api: str) -> Iterator[Field]:
    if field["apiVersion"].text == api and field["kind"].text:
        yield field["apiVersion"]
    for inner in field.entries() or field.items():
        yield from _naming(inner, api) if isinstance(inner.value, dict | list) else ()


def _entry(file: str, api: str, removal: _Removal, lines: list[int]) -> Unassessed:
    when = listed(each.text.lstrip("v") for each in sorted(set(removal.ends.values())))
    kinds = "" if removal.is_whole else f" for {listed(removal.ends, most=3)}"
    reason = f"This line has {api}, which {removal.addon} {when} removes{kinds}."
    reason += " The line was not checked as a Kubernetes object."
    remedy = "Change it by hand if it can reach a cluster, or refers to an object in one."
    return leftover("leftover-api", file, lines, reason, remedy)
