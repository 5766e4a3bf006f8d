"""What applying, undoing and planning again leave to a person."""

from planner.apply.evidence import named
from planner.apply.next_step import Applied
from planner.apply.print_outcome import approximate_note, not_built_note
from planner.apply.undo import Undone
from planner.model.plan import Plan
from planner.output import wording


def of_apply(applied: Applied) -> list[str]:
    found = [
        f"New since the plan was made: {wording.at_place(each, each.message)} {each.remedy}"
        for each in applied.new_findings
        if each.needs_person and each.severity != "note"
    ]
    if applied.not_built:
        found.append(not_built_note(applied))
    return found


def of_undo(undone: Undone) -> list[str]:
    found = list(undone.by_hand)
    if undone.approximate:
        found.append(approximate_note(undone))
    return found


def of_new_plan(old: Plan, new: Plan) -> list[str]:
    """A version that is edited in a file passes for one that runs, and its step drops out."""
    starts = {each.name: (each.current, each.installs) for each in new.clusters}
    found = []
    for name, before in [(e.name, e.current) for e in old.clusters] or [("", old.current)]:
        now, installs = starts.get(name, (new.current, new.installs))
        for id in ("kubernetes", *(e.id for e in installs if not e.comes_with_kubernetes)):
            if id in before and now.get(id, before[id]) != before[id]:
                found.append(
                    f"The plan now starts from {named(id, now[id])}{f' on {name}' * bool(name)}, "
                    f"and no longer from {before[id]}. If the cluster still runs that, put the "
                    "version in the file back, and press Ctrl+R."
                )
    return found
