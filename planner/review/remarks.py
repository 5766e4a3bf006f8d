"""What `apply` and `undo` leave to a person, which the review must not pass over."""

from migrations.wording import listed
from planner.apply.next_step import Applied
from planner.apply.undo import Undone
from planner.output import wording


def of_apply(applied: Applied) -> list[str]:
    found = [
        f"New since the plan was made: {wording.at_place(each, each.message)} {each.remedy}"
        for each in applied.new_findings
        if each.needs_person and each.severity != "note"
    ]
    if applied.not_built:
        found.append(
            f"Compare the builds of {listed(applied.not_built, most=4)} yourself. They were not "
            "checked: they use remote resources or plugins, or did not build before this step."
        )
    return found


def of_undo(undone: Undone) -> list[str]:
    found = list(undone.by_hand)
    if undone.approximate:
        found.append(
            f"git does not have the earlier version of {listed(undone.approximate, most=4)}. The "
            "values are restored, but comments on removed lines and the key order may differ."
        )
    return found
