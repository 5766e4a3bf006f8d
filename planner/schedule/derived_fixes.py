"""Fixes of what Terraform or Ansible makes, as edits of the files that it is made from."""

from collections.abc import Callable, Mapping, Sequence

from compat.records import replace
from migrations.derived.traced import UnwritableError
from migrations.derived.write_back import WriteBack, is_as_meant
from migrations.documents.editor import EditError
from migrations.rule import Fix, Problem
from migrations.spots import Spot
from migrations.subjects import Field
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
    check = "Check that the new value is right there too."
    remarks = [
        Problem(find(at), "warning", e, check, topic="shared") for e, at in writer.warnings.items()
    ]
    return replace(
        fix,
        drafts=[*drafts, *others],
        remarks=[*fix.remarks, *remarks],
        is_traced=fix.is_traced or not others,
        derived=meant,
    )


def require_as_meant(fixes: Sequence[Fix], sources: Mapping[str, Source]) -> None:
    """The proof of a fix that was written back: the tool now makes what the rule asked for."""
    for draft in (each for fix in fixes for each in fix.derived):
        now = sources[draft.subject.address.file].subject_at(draft.subject.address)
        if now is None or not is_as_meant(now.value, draft.whole):
            raise EditError("the edit would also change other settings, or would not take effect")
