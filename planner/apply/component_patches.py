"""Patches for a Component that runs last, and so meets each object as its overlay has built it."""

import json
from collections.abc import Iterator, Mapping

from msgspec import Struct

from migrations.documents.difference import difference, key_path
from migrations.documents.editor import patch
from migrations.documents.values import Json, Operation, same
from migrations.kubernetes.scopes import has_namespace
from migrations.subjects import Subject, field_of
from planner.errors import UpgradePlanError
from planner.files.checkout import Checkout
from planner.repository.kustomize.builds import Builds
from planner.repository.kustomize.field_paths import resolve
from planner.repository.kustomize.object_build import Build
from planner.repository.kustomize.selector import Resource, Selector, exactly
from planner.repository.source_file import Source

_REPLACED = "\0replaced"
"""Stands for whatever a replacement writes, which may be moved but is not known."""
_INSTEAD = "Nothing was changed. Apply this step without --overlay."


class ComponentPatch(Struct, frozen=True):
    label: str
    target: dict[str, str]
    operations: list[Operation]


class _Need(Struct, frozen=True):
    subject: Subject
    built: Resource
    operations: list[Operation]


def entries_between(
    before: Mapping[str, Source], after: Mapping[str, Source], checkout: Checkout
) -> tuple[list[ComponentPatch], list[Json]]:
    """The patches and the new objects that make what `before` builds into what `after` builds."""
    old, new = (Builds(sources, checkout, with_controllers=False) for sources in (before, after))
    needs: dict[str, list[_Need]] = {}
    created = []
    for file, source in after.items():
        earlier = {subject.address: subject for subject in before[file].subjects}
        for subject in source.subjects:
            if not subject.is_object or subject.address.within or new.is_fragment(subject):
                continue
            if subject.address in earlier:
                was = earlier[subject.address]
                needs.setdefault(subject.kind, []).extend(_needs(was, old, subject, new))
            else:
                created.append(_created(subject, new))
    return [entry for alike in needs.values() for entry in _entries(alike)], created


def _needs(was: Subject, old: Builds, subject: Subject, new: Builds) -> Iterator[_Need]:
    if _late_paths(was, old) != _late_paths(subject, new):
        raise UpgradePlanError(
            f"--overlay: a Kustomize var or name reference points at a field of {was.label} that "
            f"this step moves, and would break if a Component moved it. {_INSTEAD}"
        )
    for before, after in zip(_results(was, old), _results(subject, new), strict=True):
        if before and after and before.ids[-1][1]:
            yield _Need(was, before, _guarded(before.value, after.value, was))


def _late_paths(subject: Subject, builds: Builds) -> list[str]:
    references = (each for build in builds.builds_of(subject) for each in build.references)
    return [path.text for each in references if each.is_late for path in each.paths]


def _results(subject: Subject, builds: Builds) -> list[Resource | None]:
    return [_marked(build) for build in builds.builds_of(subject)] or [Resource(subject.value)]


def _marked(build: Build) -> Resource | None:
    """The result, with a marker in each field that a replacement writes."""
    if build.result is None:
        return None
    root = field_of(build.result.value)
    paths = (path for each in build.references if each.writes for path in each.paths)
    for number, path in enumerate(paths):
        for field in resolve(path.text, ".", root):
            if field.path not in (("metadata", "name"), ("metadata", "namespace")):
                field.set(f"{_REPLACED} {number}")
    return Resource(root.value, build.result.former)


def _guarded(old: Json, new: Json, subject: Subject) -> list[Operation]:
    operations: list[Operation] = []
    for operation in difference(old, new):
        if _is_unknown(operation):
            raise UpgradePlanError(
                f"--overlay: a Kustomize replacement writes a field of {subject.label} that this "
                f"step changes, and a Component would overwrite that value. {_INSTEAD}"
            )
        at = field_of(old).at(key_path(old, operation["path"]))
        if operation["op"] in ("replace", "remove") and at.text and not _is_unknown(at.value):
            operations.append({"op": "test", "path": operation["path"], "value": at.value})
        operations.append(operation)
        old = patch(old, [operation])
    return operations


def _is_unknown(value: Json) -> bool:
    return json.dumps(_REPLACED)[1:-1] in json.dumps(value)


def _entries(needs: list[_Need]) -> Iterator[ComponentPatch]:
    """Each with the widest target that matches only objects which need the same patch."""
    served: set[int] = set()
    for need in needs:
        if not need.operations or id(need) in served:
            continue
        for target in _targets(need):
            selector = Selector.of(field_of(target))
            met = [other for other in needs if selector.matches(other.built)]
            if all(same(o.operations, need.operations) and id(o) not in served for o in met):
                served.update(map(id, met))
                yield ComponentPatch(str(need.subject.label), target, need.operations)
                break
        else:
            raise UpgradePlanError(
                f"--overlay: {need.subject.label} needs different patches in different builds, and "
                f"no patch target can tell them apart. {_INSTEAD}"
            )


def _targets(need: _Need) -> Iterator[dict[str, str]]:
    group, _, version = need.subject.api_version.rpartition("/")
    kind, first, last = need.subject.kind, need.built.ids[0], need.built.ids[-1]
    api = {"group": exactly(group)} if group else {}
    api |= {"version": version, "kind": kind}
    if need.subject.namespace and has_namespace(kind):
        yield api | {"name": exactly(first[1]), "namespace": exactly(first[0])}
    else:
        yield api | {"name": exactly(first[1])}
    built = api | {"name": exactly(last[1])}
    built |= {"namespace": exactly(last[0])} if has_namespace(kind) else {}
    yield built
    if labels := need.built.root["metadata"]["labels"].entries():
        yield built | {"labelSelector": ",".join(f"{each.key}={each.text}" for each in labels)}


def _created(subject: Subject, builds: Builds) -> Json:
    """A Component adds its objects to every build that includes it."""
    own = builds.builds_of(subject)
    results = [build.result.value for build in own if build.result] or [subject.value]
    is_everywhere = not own or {build.top for build in own} == builds.tops
    if not is_everywhere or not all(same(each, results[0]) for each in results):
        raise UpgradePlanError(
            f"--overlay: this step adds {subject.label}, which is not the same in every build. "
            f"{_INSTEAD}"
        )
    return results[0]
