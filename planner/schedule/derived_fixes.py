"""Fixes of what Terraform or Ansible makes, as edits of the files that it is made from."""

import re
from collections.abc import Callable, Mapping, Sequence

from compat.records import replace
from migrations.derived.traced import CHART_RELEASE, OF_ANOTHER_CLUSTER, Derived, UnwritableError
from migrations.derived.write_back import WriteBack, is_as_meant
from migrations.documents.editor import EditError
from migrations.documents.values import Json, same
from migrations.rule import Fix, Problem
from migrations.spots import Spot
from migrations.subjects import Field
from planner.repository.derivers import Applier
from planner.repository.source_file import Source


def written_back(fix: Fix, source: Callable[[str], Source], find: Callable[[Spot], Field]) -> Fix:
    """Raises UnwritableError."""
    own = {
        each.address: derived
        for each in fix.subjects
        if (derived := source(each.address.file).derived.get(each.address))
    }
    if not own:
        return fix
    if fix.creates:
        name = next(iter(own.values())).name
        raise UnwritableError(f"The fix needs new objects. Add them by hand, beside {name}.")
    writer, meant = WriteBack(find), [each for each in fix.drafts if each.subject.address in own]
    for draft in meant:
        writer.change(own[draft.subject.address].root, draft.whole)
    drafts, others = writer.drafts(), [each for each in fix.drafts if each not in meant]
    if {each.subject.address for each in drafts} & {each.subject.address for each in others}:
        raise UnwritableError("One file has to change in two ways at once, so change it by hand.")
    remarks = [
        Problem(find(at), "warning", *e, topic="shared") for e, at in writer.warnings.items()
    ]
    return replace(
        fix,
        drafts=[*drafts, *others],
        remarks=[*fix.remarks, *remarks],
        is_traced=fix.is_traced or not others,
        derived=meant,
    )


def with_replacements(fix: Fix, appliers: Sequence[Applier]) -> Fix:
    """kubernetes_manifest and kubectl_manifest cannot change an object's apiVersion in place."""
    remarks = [
        Problem(
            subject["apiVersion"],
            "blocker" if subject.kind == "CustomResourceDefinition" else "warning",
            f"With another apiVersion, Terraform deletes {subject.label} and creates it again."
            + " That deletes every object of its kind."
            * (subject.kind == "CustomResourceDefinition"),
            "To keep the object, take it out of Terraform's state and import it again before you "
            "apply.",
            topic="replaced",
        )
        for draft in fix.drafts
        if (subject := draft.subject).is_object and draft.whole["apiVersion"] != subject.api_version
        if any(each.replaces(subject.address.file) for each in appliers)
    ]
    return replace(fix, effect="recreate", remarks=[*fix.remarks, *remarks]) if remarks else fix


def require_as_meant(
    fixes: Sequence[Fix], before: Mapping[str, Source], after: Mapping[str, Source]
) -> None:
    """The proof: the tools now make what the rules asked for, and the rest as before.

    `after` has the files that declare anything.
    """
    drafts = [each for fix in fixes for each in fix.derived]
    for draft in drafts:
        at = draft.subject.address
        now = after[at.file].subject_at(at) if at.file in after else None
        if now is None or not is_as_meant(now.value, draft.whole):
            raise EditError("the edit would also change other settings, or would not take effect")
    meant = {at: before[at.file].derived[at] for at in (each.subject.address for each in drafts)}
    for file, source in before.items():
        if not source.derived:
            continue
        derived = after[file].derived if file in after else {}
        if derived.keys() != source.derived.keys():
            raise EditError(f"the edit would change what {file} declares")
        for at, old in source.derived.items():
            if at in meant or old.root.plain == derived[at].root.plain:
                continue
            is_covered = not meant or any(_goes_with(old, each) for each in meant.values())
            if old.kind == OF_ANOTHER_CLUSTER or not is_covered:
                raise EditError(f"the same line is also used by {old.name}")


def _goes_with(other: Derived, fixed: Derived) -> bool:
    """Whether a fix that was worked out for one subject is right for another that it changes."""
    is_object = "apiVersion" in other.root.entries and not other.aliases
    if not (is_object or other.kind == CHART_RELEASE):
        return other.name == fixed.name  # the parts of one cluster
    resources = {re.sub(r"\[.*?\]", "", each.name) for each in (other, fixed)}
    return len(resources) == 1 and same(_unnamed(other.root.plain), _unnamed(fixed.root.plain))


def _unnamed(value: Json) -> Json:
    rest = {key: each for key, each in value.items() if key not in ("name", "namespace")}
    metadata = rest.get("metadata")
    return rest | {"metadata": _unnamed(metadata)} if isinstance(metadata, dict) else rest
