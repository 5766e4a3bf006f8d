"""Text that still refers to the old form of an object that a step has converted."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum

from msgspec import Struct

from migrations.documents.values import parts
from planner.cluster.view import ClusterView
from planner.model import finding_types
from planner.model.findings import Findings, Location
from planner.model.plan import Patch
from planner.repository.kustomize.builds import Builds
from planner.repository.kustomize.transformers import Stage
from planner.repository.mentions import Mention, matches

_INDEX = r"(?:[./][^./\s]{1,60}|\.?\[[^\]\n]{0,80}\]\??)"
_JOINT = r"""(?:[./]|["']\]\[["'])"""
_PATCHES = re.compile(r"""\bpatches\w*["']?\s*:""")
_Proof = Enum("_Proof", "NONE KIND_IN_FILE KIND_NEARBY KIND_IN_PATCH")
"""What else a match needs to count as a reference."""


class _Form(Struct, frozen=True):
    word: str
    """Every match contains it, and it is quicker to look for than the pattern."""
    what: str
    needs: _Proof


def report_stale_references(
    view: ClusterView, findings: Findings, patches: Sequence[Patch], step: int
) -> None:
    if not (wanted := _old_forms(patches)):
        return
    handled, idle = _patch_files(view.builds)
    for file, text, original in view.texts_now():
        for kind, forms in wanted.items():
            if kind in handled.get(file, ()):
                continue
            is_idle = any(each.selector.is_for(kind) for each in idle.get(file, ()))
            for what, mention in _stale(text, file, kind, forms, is_idle=is_idle):
                written = text[mention.line_start : mention.end]
                line = original.count("\n", 0, max(0, original.find(written))) + 1
                findings.add(
                    finding_types.STALE_REFERENCE,
                    "warning",
                    f"This step converts {kind} objects, and this line still has {what}.",
                    "If the line applies to one of them, change it by hand in the same commit.",
                    Location(file, line, key=kind),
                    step=step,
                )


def _patch_files(builds: Builds) -> tuple[dict[str, set[str]], dict[str, list[Stage]]]:
    """By file: the kinds whose entries all have a target here, and the entries that have none.

    An entry with a target has been rewritten, or else its object was not patched.
    """
    handled: dict[str, set[str]] = defaultdict(set)
    idle: dict[str, list[Stage]] = defaultdict(list)
    for stage in (each for each in builds.stages if each.is_rewritten):
        handled[stage.file] |= (kinds := {each.kind for each in builds.targets_of(stage)})
        idle[stage.file] += [stage] * (not kinds)
    for file, stages in idle.items():
        handled[file] -= {k for k in handled[file] if any(e.selector.is_for(k) for e in stages)}
    return handled, idle


def _old_forms(patches: Sequence[Patch]) -> dict[str, dict[str, _Form]]:
    """By kind and by pattern."""
    found: dict[str, dict[str, _Form]] = defaultdict(dict)
    for patch in patches:
        versions = [each for each in patch.operations if each["path"].endswith("/apiVersion")]
        if not versions or versions[0]["op"] != "test" or patch.object is None:
            continue
        kind, item = patch.object.partition("/")[0], versions[0]["path"].removesuffix("/apiVersion")
        own, (group, _, version) = found[kind], str(versions[0]["value"]).rpartition("/")
        target = rf"""\bversion\\?["']?\s*[:=]\s*\\?["']?{re.escape(version)}\b"""
        own[target] = _Form(version, f"a patch target with version {version}", _Proof.KIND_NEARBY)
        if not str(versions[-1]["value"]).startswith(f"{group}/"):  # as argocd-cm names a kind
            name = rf"\b{re.escape(group)}[_/]{kind}\b"
            own[name] = _Form(group, f"the old API group {group}", _Proof.NONE)
        for operation in (each for each in patch.operations if each["op"] == "move"):
            first, *keys = parts(operation["from"].removeprefix(item))
            if not keys:
                continue
            steps = [_INDEX if key.isdecimal() else _JOINT + re.escape(key) for key in keys]
            # A long path is proof enough, and a file of operations names no kind.
            needs = _Proof.NONE if _INDEX in steps else _Proof.KIND_IN_FILE
            key = keys[-1]
            own[rf"\b{first}{''.join(steps)}\b"] = _Form(key, f"the old path to {key}", needs)
            if key != key.lower() and key not in parts(operation["path"]):
                as_key = rf"""\b{re.escape(key)}\\?["']?\s*:"""
                own[as_key] = _Form(key, f"the old field {key}", _Proof.KIND_IN_PATCH)
    return found


def _stale(
    text: str, file: str, kind: str, forms: dict[str, _Form], *, is_idle: bool
) -> Iterator[tuple[str, Mention]]:
    for pattern, form in forms.items():
        if form.word not in text:
            continue
        has_kind = is_idle or kind.lower() in f"{file} {text}".lower()
        is_patch = is_idle or _PATCHES.search(text) or "_patch." in file
        is_proven = has_kind and (is_patch or form.needs is not _Proof.KIND_IN_PATCH)
        for each in matches(text, pattern) if is_proven or form.needs is _Proof.NONE else ():
            is_near = re.search(rf"kind\W{{1,6}}{kind}\b", " ".join(each.around(3)))
            if is_near or form.needs is not _Proof.KIND_NEARBY:
                yield form.what, each
                return
