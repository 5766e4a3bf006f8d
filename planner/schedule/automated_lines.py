"""Lines that a controller keeps up to date, and would write back over a patch."""

from collections.abc import Iterator

from migrations.documents.difference import key_path
from migrations.rule import Problem
from migrations.subjects import Field
from planner.repository.deployers import DEPLOYERS
from planner.repository.source_file import Source

AUTOMATION = "automation"
_MARKERS = {each.automation_marker: each.title for each in DEPLOYERS if each.automation_marker}


def is_marked(text: str) -> bool:
    return "$" in text and any(marker in text for marker in _MARKERS)


def automated(draft: Field, source: Source) -> Iterator[Problem]:
    subject = draft.subject
    for operation in (each for each in draft.own_operations if each["op"] == "replace"):
        at = subject.root.at(key_path(subject.value, operation["path"]))
        line = source.text.split("\n")[source.line(subject.address, at.path) - 1]
        for marker in (each for each in _MARKERS if each in line):
            message = (
                f"This line has a {marker} marker, so {_MARKERS[marker]}'s image automation "
                "writes it, and may commit the old value back."
            )
            remedy = "In the same commit, update the image policy that the marker names."
            yield Problem(at, "warning", message, remedy, topic=AUTOMATION)
