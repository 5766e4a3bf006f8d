"""Text that still refers to the old form of an object that a step has converted."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import Literal

from msgspec import Struct

from migrations.documents.values import parts
from planner.cluster.view import Workspace
from planner.model import finding_types
from planner.model.findings import Findings, Location
from planner.model.plan import Patch
from planner.repository.kustomize.builds import Builds
from planner.repository.kustomize.transformers import Stage
from planner.schedule.leftovers.text import Mention, mentions

_INDEX = r"(?:[./][^./\s]{1,60}|\.?\[[^\]\n]{0,80}\]\??)"
_JOINT = r"""(?:[./]|["']\]\[["'])"""
_PATCHES = re.compile(r"""\bpatches\w*["']?\s*:""")
_Counts = Literal["always", "with its kind", "beside its kind", "in a patch"]


class _Form(Struct, frozen=True):
    word: str
    """Which the text must have."""
    what: str
    counts: _Counts


def report_stale_references(
    view: Workspace, findings: Findings, patches: Sequence[Patch], step: int
) -> None:
    if not (wanted := _old_forms(patches)):
        return
    followed, idle = _patch_files(view.builds)
    for file, text, original in view.texts_now():
        for kind, forms in wanted.items():
            if kind in followed.get(file, ()):
                continue
            is_idle = any(each.selector.is_for(kind) for each in idle.get(file, ()))
            for what, mention in _stale(text, file, kind, forms, is_idle=is_idle):
                written = text[mention.line_start : mention.end]
                line = original.count("\n", 0, max(0, original.find(written))) + 1
                findings.add(
                    finding_types.STALE_REFERENCE,
                    "warning",
                    f"This step converts {kind} objects, and this line still has {what}.",
                    "If it works on one of them, change it by hand in the same commit.",
                    Location(file, line, key=kind),
                    step=step,
                )


def _patch_files(builds: Builds) -> tuple[dict[str, set[str]], dict[str, list[Stage]]]:
    """By file: the kinds for which all of its entries were followed, and its entries for no object.

    What is aimed at an object here has been rewritten, or its object has been held back.
    """
    followed: dict[str, set[str]] = defaultdict(set)
    idle: dict[str, list[Stage]] = defaultdict(list)
    for stage in (each for each in builds.stages if each.is_rewritten):
        followed[stage.file] |= (kinds := {each.kind for each in builds.targets_of(stage)})
        idle[stage.file] += [stage] * (not kinds)
    for file, stages in idle.items():
        followed[file] -= {k for k in followed[file] if any(e.selector.is_for(k) for e in stages)}
    return followed, idle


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
        own[target] = _Form(version, f"a target on {version}", "beside its kind")
        if not str(versions[-1]["value"]).startswith(f"{group}/"):  # as argocd-cm names a kind
            own[rf"\b{re.escape(group)}[_/]{kind}\b"] = _Form(group, f"the group {group}", "always")
        for operation in (each for each in patch.operations if each["op"] == "move"):
            first, *keys = parts(operation["from"].removeprefix(item))
            if not keys:
                continue
            steps = [_INDEX if key.isdecimal() else _JOINT + re.escape(key) for key in keys]
            # A long path is proof enough, and a file of operations names no kind.
            counts: _Counts = "always" if _INDEX in steps else "with its kind"
            key = keys[-1]
            own[rf"\b{first}{''.join(steps)}\b"] = _Form(key, f"the old path to {key}", counts)
            if key != key.lower() and key not in parts(operation["path"]):
                own[rf"""\b{re.escape(key)}\\?["']?\s*:"""] = _Form(key, key, "in a patch")
    return found


def _stale(
    text: str, file: str, kind: str, forms: dict[str, _Form], *, is_idle: bool
) -> Iterator[tuple[str, Mention]]:
    for pattern, form in forms.items():
        if form.word not in text:
            continue
        has_kind = is_idle or kind.lower() in f"{file} {text}".lower()
        is_patch = is_idle or _PATCHES.search(text) or "_patch." in file
        if form.counts != "always" and not (has_kind and (is_patch or form.counts != "in a patch")):
            continue
        for each in mentions(text, (match.span() for match in re.finditer(pattern, text))):
            is_near = re.search(rf"kind\W{{1,6}}{kind}\b", " ".join(each.around(3)))
            if (is_near or form.counts != "beside its kind") and not each.is_inert:
                yield form.what, each
                return
