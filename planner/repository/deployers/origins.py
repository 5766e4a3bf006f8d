"""Whether the Git repository that a controller reads is the one that is being planned."""

from collections.abc import Collection
from typing import Literal, TypeAlias

from migrations.subjects import Field
from migrations.wording import is_placeholder
from planner.files.checkout import may_be_among, repository_id
from planner.repository.files import Files, pattern_of

Origin: TypeAlias = Literal["ours", "other", "unsure", "pinned"]
"""`pinned` is ours at a tag or a commit, which a step's commit does not reach."""

_WHY_UNCERTAIN = {
    "unsure": "its source may be another repository",
    "pinned": "it is pinned to a tag or a commit of this repository",
}


def origin_of(address: str, ours: Collection[str], *, is_pinned: bool = False) -> Origin:
    """`ours` are the ids of this repository, as far as anything shows them."""
    if not ours or is_placeholder(address):
        return "unsure"
    if repository_id(address) not in ours:
        return "unsure" if may_be_among(address, ours) else "other"
    return "pinned" if is_pinned else "ours"


def located(
    path: str, origin: Origin, at: Field, files: Files
) -> tuple[str | None, list[str], str]:
    """A sync's `directory` if that is certain, or else its `candidates` and `why_uncertain`."""
    subject = at.subject
    if origin == "other":
        return None, [], ""
    if not at.exists and "*" in path:
        return None, [path], "it is a patch, and does not set the path itself"
    if (pattern := pattern_of(path)) != path or "*" in path:
        return None, files.from_top(pattern, subject), "its path has a variable or a wildcard"
    if (directory := files.directory_at(path, subject)) is None:
        return None, [], ""
    if files.is_template(subject):
        return None, [directory], "it is a template"
    return (directory, [], "") if origin == "ours" else (None, [directory], _WHY_UNCERTAIN[origin])
