"""The page of a change or of a file: its diff, or the JSON Patch itself, and why it is made."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Literal, Self, TypeAlias

from rich.cells import cell_len, chop_cells

from migrations.wording import counted
from planner.errors import UpgradePlanError
from planner.model.decisions import Decision
from planner.model.plan import Finding, Patch
from planner.output.mask_documents import may_be_values
from planner.output.mask_secrets import MASK, masked_operations
from planner.review.preview import Previews
from tui.views.diff import Hunk, coloured, diff_lines, hunks_of
from tui.views.findings import findings_in
from tui.views.lines import BLANK, MUTED, STYLES, Line, heading, paragraph, words
from tui.views.route import EFFECTS, ChangeRow, StepRow, effect_of

Form: TypeAlias = Literal["unified", "side by side", "JSON Patch"]
_MAX_DOCUMENTS = 40
APPROXIMATE = "git does not have the text from before this step, so old comments may be missing."


def problem_text(error: UpgradePlanError, at: StepRow) -> str:
    return f"{error}{' Press Ctrl+R to plan again.' * (not at.mark)}"


@dataclass(frozen=True)
class ChangePage:
    row: ChangeRow
    patches: Sequence[Patch]
    findings: Sequence[Finding]
    is_rejected: bool
    is_applied: bool
    reason: str
    diffs: Sequence[tuple[str, list[Hunk]]] = ()
    texts: Sequence[str] = ()
    """All that was read of the files, in which the patches' secrets are recognised."""
    problem: str = ""
    is_approximate: bool = False
    has_bare_values: bool = False
    """Whether a document may be a chart's values, of which any text could be a secret."""

    @classmethod
    def load(
        cls,
        previews: Previews,
        at: StepRow,
        row: ChangeRow,
        context: int,
        decisions: Sequence[Decision],
    ) -> Self:
        """Reads files, so it belongs in a worker."""
        step = at.step
        assert step
        ids = {change.id for change in row.changes}
        patches = [p for p in step.patches if p.change in ids and row.file in (None, p.file)]
        is_rejected = not patches
        if is_rejected and not row.file:
            patches = list(row.changes[0].patches)
        answered = set() if row.file else {patch.finding for patch in patches}
        findings = [each for each in at.findings if each.id in answered]
        rejection = row.changes[0].rejection_in(decisions)
        reason = rejection.reason if rejection else ""
        page = partial(cls, row, patches, findings, is_rejected, bool(at.mark), reason)
        try:
            found = list(islice(previews.of(step, patches), _MAX_DOCUMENTS))
        except UpgradePlanError as error:
            return page(problem=problem_text(error, at))
        diffs = [(preview.file, hunks_of(preview, context)) for preview in found]
        texts = [text for each in found for text in (each.before, each.after)]
        return page(
            diffs,
            texts,
            is_approximate=any(each.is_approximate for each in found),
            has_bare_values=any(may_be_values(e.patches, e.before, e.after) for e in found),
        )

    def lines(self, form: Form, width: int) -> Iterator[Line]:
        yield from self._header(width)
        yield from self._operations(width) if form == "JSON Patch" else self._diffs(form, width)
        if len({(p.file, p.document) for p in self.patches}) > len(self.diffs) > 0:
            more = f"Only {_MAX_DOCUMENTS} documents are shown. D shows all of the step."
            yield from [BLANK, *paragraph(more, width, style="bold")]
        if self.findings:
            yield from [*heading("Why"), *findings_in(self.findings, width)]

    def _header(self, width: int) -> Iterator[Line]:
        change = self.row.changes[0]
        patch = change.patches[0]
        if self.row.file:
            made = len({patch.change for patch in self.patches})
            about = f"{made} of {counted(len(self.row.changes), 'change')} accepted"
            yield from paragraph(f"{self.row.file}: {about}", width, style="bold")
        else:
            facts = [patch.object, f"rule {patch.rule}", EFFECTS[effect_of(change)]]
            facts += ["applied"] * (self.is_applied and not self.is_rejected)
            yield from paragraph(patch.summary, width, style="bold")
            yield from paragraph(" · ".join(filter(None, facts)), width, style=MUTED)
            if self.is_rejected:
                message = "Rejected: fix this by hand. The patch would have made this change."
                yield from paragraph(message, width, style=STYLES["blocker"], mark="✗ ")
                yield from paragraph(f"Reason: {self.reason}" if self.reason else "", width, 2)
        yield from paragraph(APPROXIMATE if self.is_approximate else "", width, style=MUTED)
        yield from paragraph(self.problem, width, style=STYLES["warning"])

    def _diffs(self, form: Form, width: int) -> Iterator[Line]:
        for number, (file, hunks) in enumerate(self.diffs):
            yield from [BLANK] if number else []
            yield from paragraph(file, width, style="underline") if not self.row.file else ()
            yield from diff_lines(hunks, width, is_split=form == "side by side")

    def _operations(self, width: int) -> Iterator[Line]:
        shown = list(dict.fromkeys((p.file, p.document) for p in self.patches))[:_MAX_DOCUMENTS]
        if self.problem:
            message = "All values are masked: finding secrets needs the original file."
            yield from paragraph(message, width, style=MUTED)
        elif self.has_bare_values:
            message = "All values are masked: they may be a chart's. The diff shows harmless ones."
            yield from paragraph(message, width, style=MUTED)
        for patch in (p for p in self.patches if (p.file, p.document) in shown):
            place = [patch.file, patch.action]
            place += [] if patch.document is None else [f"document {patch.document}"]
            place += [f"in the text of {patch.within.pointer}"] if patch.within else []
            yield from paragraph(", ".join(place), width, style="underline")
            operations = masked_operations(patch.operations, self.texts)
            if self.problem or self.has_bare_values:
                operations = [op | {"value": MASK} if "value" in op else op for op in operations]
            for line in _as_json(operations, width):
                yield from _wrapped(line, width)


def _wrapped(line: str, width: int) -> Iterator[Line]:
    """Coloured as a whole, since the rest of a string is no JSON by itself."""
    if cell_len(line) <= width:
        yield partial(coloured, line, "json")
        return
    content, start = coloured(line, "json"), 0
    for piece in chop_cells(line, max(4, width - 2)):
        yield words(("↪ " if start else "", MUTED)) + content[start : start + len(piece)]
        start += len(piece)


def _as_json(operations: Sequence[object], width: int) -> Iterator[str]:
    """An operation to a line, where it fits."""
    yield "["
    for number, operation in enumerate(operations, start=1):
        flat, tall = (json.dumps(operation, indent=n).replace("\\u2022", "•") for n in (None, 2))
        text = (tall if len(flat) > width - 3 else flat) + "," * (number < len(operations))
        yield from (f"  {line}" for line in text.split("\n"))
    yield "]"
