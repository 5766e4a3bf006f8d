"""All that some steps change, as one diff."""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cached_property

from textual.content import Content

from migrations.wording import counted, listed
from planner.errors import UpgradePlanError
from planner.model.plan import Patch
from planner.review.preview import Previews, by_document
from tui.views.change import APPROXIMATE, problem_text
from tui.views.diff import diff_lines, hunks_of
from tui.views.lines import ACCENT, BLANK, MUTED, STYLES, Anchor, Line, paragraph
from tui.views.route import StepRow


class StepsDiff:
    """Step by step, since each is a commit of its own. Each document starts with an anchor."""

    def __init__(self, previews: Previews, rows: Sequence[StepRow]) -> None:
        self._previews, self.rows = previews, rows
        self._unshown: set[int] = set()

    @cached_property
    def documents(self) -> list[tuple[StepRow, list[Patch]]]:
        return [(e, each) for e in self.rows if e.step for each in by_document(e.step.patches)]

    @cached_property
    def counts(self) -> str:
        files = {patches[0].file for _, patches in self.documents}
        patches = sum(len(each) for _, each in self.documents)
        rejected = sum(len(each.step.rejected_patches) for each in self.rows if each.step)
        left_out = f", without {rejected} rejected" * bool(rejected)
        return f"{counted(patches, 'patch', 'patches')} in {counted(len(files), 'file')}{left_out}"

    def lines(self, context: int, is_split: bool, width: int) -> Iterator[Line]:
        """Reads files, so it belongs in a worker."""
        if not self.documents:
            yield from paragraph("No file is changed.", width)
        for number, (row, patches) in enumerate(self.documents):
            step, first = row.step, patches[0]
            assert step
            head: list[Content] = []
            if number == 0 or self.documents[number - 1][0] is not row:
                title = f"Step {step.number}{f' ({row.mark})' if row.mark else ''}: {step.title}"
                head += paragraph(title, width, style=f"bold {ACCENT}")
            head += paragraph(
                " · ".join(filter(None, [first.file, first.object])), width, 0, "bold underline"
            )
            yield Anchor(head[0])
            yield from head[1:]
            summaries = dict.fromkeys(each.summary for each in patches)
            yield from paragraph(listed(summaries, most=4), width, style=MUTED)
            try:
                preview = next(self._previews.of(step, patches))
            except UpgradePlanError as error:
                self._unshown.add(number)
                yield from paragraph(problem_text(error, row), width, style=STYLES["warning"])
            else:
                yield from paragraph(APPROXIMATE * preview.is_approximate, width, style=MUTED)
                yield from diff_lines(hunks_of(preview, context), width, is_split=is_split)
            yield from [BLANK] * (number + 1 < len(self.documents))

    def fingerprints_within(self, count: int) -> list[str]:
        """Of the changes that the first documents have shown in full."""
        shown = (e for n, e in enumerate(self.documents[:count]) if n not in self._unshown)
        seen = Counter((row, patch.change) for row, patches in shown for patch in patches)
        return [
            fingerprint
            for row in dict.fromkeys(row for row, _ in seen)
            for fingerprint in row.fingerprints(
                [each for each in row.changes if seen[row, each.id] == len(each.patches)]
            )
        ]
