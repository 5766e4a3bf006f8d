"""Check a step's edits with the real kustomize, in case our emulation of it is wrong."""

import json
import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor

from msgspec import Struct

from compat.grouping import grouped
from migrations.documents.encoding import decoded
from migrations.documents.values import Json, same
from migrations.subjects import Address, Subject
from planner.apply.run_kustomize import NotLocalError, build, inputs_of
from planner.repository.kustomize.builds import Builds
from planner.repository.kustomize.kustomizations import Kustomization
from planner.repository.kustomize.object_build import Build
from planner.repository.kustomize.patches import Leaf, changes, leaves
from planner.repository.kustomize.transformers import KustomizePatch, NameReference
from planner.repository.objects import is_kustomization_file
from planner.repository.source_file import Source

_HASH = re.compile(r"-[bcdfghkmt245-9]{10}$")
"""What a generator adds to a name, which changes with the content."""


class BuildCheck(Struct, frozen=True):
    built: tuple[str, ...] = ()
    skipped: tuple[str, ...] = ()
    """They would fetch or run something, or do not build as they are today."""
    faults: tuple[str, ...] = ()


class _Emulated(Struct, frozen=True):
    """One object in one build, before and after. Before is None for a new one."""

    old: tuple[Subject, Build] | None
    new: tuple[Subject, Build]


def verify_builds(
    builds: Builds,
    before: Mapping[str, bytes],
    after: Mapping[str, bytes],
    deleted: Collection[tuple[str, str | None]] = (),
) -> BuildCheck:
    """`builds` is of the files before the step. Both mappings stand in for what is on disk.

    `deleted` has the file and the label of each object that the step deletes.
    """
    edited = {file for file, data in after.items() if before.get(file) != data}
    sources = {file: Source(file, decoded(after[file])) for file in edited}
    checkout = builds.files.checkout
    old = Builds(builds.sources, checkout, with_controllers=False)
    new = Builds({**builds.sources, **sources}, checkout, with_controllers=False)
    affected = {chain[-1] for file in edited for chain in new.chains_of(file)}
    affected.update(*(new.stacked_on(file) for file in edited if is_kustomization_file(file)))
    objects, jobs, skipped = _by_top(old, new, deleted), [], []
    gone = {
        (each.kind, build.result.ids[-1][1])
        for file, label in deleted
        for each in old.sources[file].subjects
        for build in (old.builds_of(each) if each.label == label else ())
        if build.result
    }
    for top in sorted(new.tops, key=lambda each: each.file):
        was = old.at(str(top.home))
        if was is None or top.settings["kind"].text == "Component":
            continue
        try:
            inputs = inputs_of(was, old), inputs_of(top, new)
        except NotLocalError:
            skipped += [str(top.home)] * (top in affected)
            continue
        if not edited.isdisjoint(inputs[1].values()):
            jobs.append((top, inputs))

    def built(job: tuple[Kustomization, tuple[dict[str, str], ...]]) -> list[list[Json] | None]:
        pairs = zip(job[1], (before, after), strict=True)
        return [build(str(job[0].home), inputs, checkout.root, files) for inputs, files in pairs]

    with ThreadPoolExecutor(min(4, os.cpu_count() or 1)) as pool:
        results = list(pool.map(built, jobs))
    done, faults = list[str](), list[str]()
    if any(each.sync and each.stages for each in builds.kustomizations):
        faults += _of_controllers(builds, Builds(new.sources, checkout), deleted)
    for (top, _), (first, second) in zip(jobs, results, strict=True):
        (skipped if first is None else done).append(home := str(top.home))
        if first is not None and second is None:
            faults.append(f"{home} would no longer build.")
        elif first is not None and second is not None:
            found = _unexplained(first, second, objects.get(top, []), gone)
            faults += [f"In {home}, {each}." for each in found][:3]
    return BuildCheck(tuple(done), tuple(skipped), tuple(faults))


def _of_controllers(
    old: Builds, new: Builds, deleted: Collection[tuple[str, str | None]]
) -> Iterator[str]:
    """Only the emulation can run a controller's own patches."""
    for top, emulated in _by_top(old, new, deleted).items():
        for each in emulated if top.sync else ():
            found = list(_dropped_patches(each))
            if each.old and each.old[1].result and not each.new[1].result:
                found.append(f"a patch would no longer fit {each.new[0].label}")
            yield from (f"In {top.title}, {fault}." for fault in found)


def _by_top(
    old: Builds, new: Builds, deleted: Collection[tuple[str, str | None]]
) -> dict[Kustomization, list[_Emulated]]:
    shifted = {file for file, _ in deleted}

    def key(subject: Subject) -> object:
        file = subject.address.file
        return (file, subject.label, subject.namespace) if file in shifted else subject.address

    def builds(builds: Builds) -> dict[tuple[object, tuple[str, ...]], tuple[Subject, Build]]:
        return {
            (key(subject), tuple(each.file for each in build.chain)): (subject, build)
            for source in builds.sources.values()
            for subject in source.subjects
            for build in builds.builds_of(subject)
        }

    was = builds(old)
    return grouped((now[1].top, _Emulated(was.get(at), now)) for at, now in builds(new).items())


def _unexplained(
    before: Sequence[Json],
    after: Sequence[Json],
    emulated: Sequence[_Emulated],
    gone: Collection[tuple[str, str]],
) -> Iterator[str]:
    old, new = _by_identity(before), _by_identity(after)
    alike: dict[tuple[str, str | None], list[_Emulated]] = defaultdict(list)
    for each in emulated:
        subject, result = each.new[0], each.new[1].result
        yield from _dropped_patches(each)
        for name in (result.ids[-1][1] if result else "", None):
            alike[subject.kind, name].append(each)
    copies = _copied_values(emulated)
    for key in sorted(old.keys() | new.keys()):
        kind, name, _ = key
        # A replacement can give an object a name that was not followed.
        own = alike.get((kind, name)) or alike.get((kind, None), [])
        if key not in new:
            if (kind, name) not in gone:
                yield f"{kind}/{name} would be missing from the build"
        elif key not in old:
            if all(each.old for each in own):
                yield f"{kind}/{name} would be added to the build"
        elif not same(old[key], new[key]):
            is_generated = kind in ("ConfigMap", "Secret") and (kind, name) not in alike
            for path in [] if is_generated else _odd_fields(old[key], new[key], own, copies)[:1]:
                yield f"{path} of {kind}/{name} would differ from the plan"


def _by_identity(objects: Sequence[Json]) -> dict[tuple[str, str, str], Json]:
    subjects = [Subject(Address("", 0), str(each.get("kind")), each) for each in objects]
    text = json.dumps(objects)
    for each in subjects:
        if each.kind in ("ConfigMap", "Secret") and (suffix := _HASH.search(each.name)):
            text = text.replace(each.name, each.name[: suffix.start()])
    plain = (Subject(Address("", 0), str(each.get("kind")), each) for each in json.loads(text))
    return {(each.kind, each.name, each.namespace or ""): each.value for each in plain}


def _dropped_patches(each: _Emulated) -> Iterator[str]:
    """As when an overlay has been added since the plan was made."""
    old, new = (
        [
            p.stage.file
            for p in build.passages
            if p.is_aimed and isinstance(p.stage, KustomizePatch | NameReference)
        ]
        for _, build in (each.old or each.new, each.new)
    )
    for file in dict.fromkeys(old):
        if new.count(file) < old.count(file):
            yield f"an entry in {file} would no longer apply to {each.new[0].label}"


def _results(each: _Emulated) -> tuple[Json, Json]:
    old, new = (build.result for _, build in (each.old or each.new, each.new))
    return old.value if old else {}, new.value if new else {}


def _copied_values(emulated: Sequence[_Emulated]) -> set[str]:
    """The values that change in an object from which a replacement or a var reads."""
    found: set[str] = set()
    for each in emulated:
        stages = (passage.stage for passage in each.new[1].passages if passage.is_aimed)
        if any(isinstance(stage, NameReference) and not stage.writes for stage in stages):
            found |= {value for side in changes(*_results(each)) for _, value in side}
    return found


def _odd_fields(old: Json, new: Json, emulated: Sequence[_Emulated], copies: set[str]) -> list[str]:
    """Only changes are compared, since the emulation leaves out references and replacements."""
    gone, come = changes(old, new)
    real, known = set(leaves(old)), set[Leaf]()
    planned_gone, planned_come, retired = set[Leaf](), set[Leaf](), set[object]()
    for each in emulated:
        first, second = _results(each)
        removed, added = changes(first, second)
        known |= set(leaves(first))
        planned_gone |= removed
        planned_come |= added
        if each.old and each.old[0].api_version != each.new[0].api_version:
            was, now = ({p for p, _ in leaves(s.value)} for s in (each.old[0], each.new[0]))
            retired |= was - now
    # What Kustomize really puts where the emulation has some value.
    actual: dict[str, set[str]] = defaultdict(set)
    unknown = real - known
    for path, value in known - real:
        actual[value] |= {other for at, other in unknown if at == path}
    expected = planned_come | {(path, e) for path, value in planned_come for e in actual[value]}
    known_paths = {path for path, _ in known}
    carried = {(p[-1], v) for p, v in gone if p not in known_paths} & {(p[-1], v) for p, v in come}
    odd = [leaf for leaf in come if leaf not in expected]
    odd += [leaf for leaf in gone if leaf[0] not in {path for path, _ in planned_gone}]
    odd = [(p, v) for p, v in odd if (p[-1], v) not in carried and v not in copies]
    arrived = {value for _, value in leaves(new)}
    odd += [
        (path, value)
        for path, value in planned_come & come
        if actual[value] and arrived.isdisjoint(actual[value])
    ]
    odd += [leaf for leaf in leaves(new) if leaf[0] in retired and len(emulated) == 1]
    return sorted({".".join(str(key) for key in path if key != "-") for path, _ in odd})
