"""A step's commands, which are there to be read and copied."""

import textwrap
from collections.abc import Iterator
from itertools import groupby

from textual.content import Content

from planner.model.plan import Step
from planner.output import wording
from tui.views.lines import MUTED, heading, paragraph, words


def command_lines(step: Step, width: int, *, names_keys: bool = True) -> Iterator[Content]:
    phases = [phase for phase, _ in groupby(each.phase for each in step.commands)]
    for number, (title, lines) in enumerate(wording.command_sections(step)):
        is_rollback = phases[number] == "rollback"
        key = "Y copies these" if is_rollback else "y copies all but the rollback" * (not number)
        yield from heading(title, key * names_keys)
        for line in lines:
            if line.startswith("# "):
                yield from paragraph(line[2:], width, 2, MUTED, "# ")
                continue
            room = max(10, width - 2)
            pieces = textwrap.wrap(line, room, drop_whitespace=False, break_on_hyphens=False)
            for index, piece in enumerate(pieces):
                yield words(("↪ " if index else "  ", MUTED), piece)
    if images := wording.images_of(step):
        yield from heading("Images to mirror")
    for image in images:
        yield from paragraph(image, width, 2)
