"""What a key is about to do, in a few lines however many files that takes."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from textual.content import Content

from migrations.wording import counted, listed
from planner.model.plan import Patch, Step, files_of
from planner.output.clusters import wave_lines
from planner.review.live_versions import LiveRow
from planner.review.pending_commit import PendingCommit
from tui.views.commands import command_lines
from tui.views.lines import BLANK, MUTED, STYLES, paragraph
from tui.views.live import live_table
from tui.views.route import EFFECTS

_MOST = 4
_NO_DOWNGRADE = (
    "This upgrade cannot be undone by a downgrade. Do not roll the reverted files out to an "
    "upgraded cluster. Restore from the backup instead."
)


def named(steps: Sequence[Step]) -> str:
    return f"{len(steps)} steps of wave {steps[0].wave}" if steps[1:] else f"step {steps[0].number}"


def to_write(
    why: str, written: Sequence[Path], deleted: Sequence[Path], width: int
) -> Iterator[Content]:
    patches = [each for each in written if each.name.endswith(".patch.json")]
    names = [each.name for each in written if not each.name.endswith(".patch.json")]
    names += [counted(len(patches), "patch file")] * bool(patches)
    yield from paragraph(f"{why}Your own files are not changed.", width)
    yield BLANK
    yield from paragraph(f"Writes {listed(names)}.", width)
    if deleted:
        yield from paragraph(
            f"Deletes {counted(len(deleted), 'patch file')} of the earlier plan.", width
        )


def to_apply(
    steps: Sequence[Step], selected: Step | None, unviewed: int, width: int
) -> Iterator[Content]:
    patches = [patch for step in steps for patch in step.patches]
    yield from _titles(steps, selected, width)
    yield from _edits("Edits", patches, width)
    effects = Counter(
        {each.change: each.effect for each in patches if each.effect != "none"}.values()
    )
    for effect, count in effects.items():
        yield from _warning(
            f"Once rolled out: {EFFECTS[effect]} ({counted(count, 'change')}).", width
        )
    if rejected := files_of(patch for step in steps for patch in step.rejected_patches):
        yield from _warning(f"Rejected, so edit by hand: {listed(rejected, most=_MOST)}.", width)
    if not all(each.reversible for each in steps):
        yield from _warning("Once the cluster is upgraded, this cannot be undone.", width)
    if unviewed:
        yield from paragraph(
            f"{counted(unviewed, 'change')} not marked as viewed.", width, mark="· "
        )
    yield BLANK
    yield from paragraph(
        "Nothing is committed, and nothing is run on the cluster.", width, 0, MUTED
    )


def to_commit(commit: PendingCommit, width: int) -> Iterator[Content]:
    yield from paragraph(commit.message.partition("\n")[0], width, style="bold")
    yield BLANK
    if commit.edited:
        yield from paragraph(f"Edited by upgrade-plan: {_files(commit.edited)}.", width)
    if commit.of_plan:
        yield from paragraph(f"The plan directory: {counted(len(commit.of_plan), 'file')}.", width)
    if commit.by_hand:
        text = (
            f"Has edits that are not the plan's, which are committed too: {_files(commit.by_hand)}."
        )
        yield from _warning(text, width)
    if commit.left_out:
        yield from _warning(f"Changed, but not in this commit: {_files(commit.left_out)}.", width)
    yield BLANK
    branch = f"the branch {commit.branch}" if commit.branch else "a detached HEAD"
    yield from paragraph(f"The commit goes on {branch}. Nothing is pushed.", width, style=MUTED)


def which_steps(first: Step, applied: Sequence[Step], width: int) -> Iterator[Content]:
    yield from _titles(applied, None, width)
    text = f"{named(applied)} are applied. The first is step {first.number}: {first.title}."
    yield from paragraph(text, width)


def to_mark_done(
    steps: Sequence[Step],
    selected: Step | None,
    live: Sequence[LiveRow],
    is_uncommitted: bool,
    width: int,
) -> Iterator[Content]:
    yield from _titles(steps, selected, width)
    if live:
        yield from [*live_table(live, width), BLANK]
    if any(each.verdict != "reached" for each in live):
        text = "The cluster does not show this as done."
        yield from paragraph(text, width, style=STYLES["blocker"], mark="■ ")
    if is_uncommitted:
        yield from _warning("The edits or the plan's progress are not committed yet.", width)
    yield from paragraph("Confirm only if you ran the commands and the cluster is healthy.", width)


def to_undo(step: Step, selected: Step | None, is_done: bool, width: int) -> Iterator[Content]:
    yield from _titles([step], selected, width)
    yield from _edits("Takes back the edits to", step.patches, width)
    if is_done:
        yield from _warning("This step is marked done, so the cluster has been through it.", width)
    if not step.reversible:
        yield from paragraph(_NO_DOWNGRADE, width, style=STYLES["blocker"], mark="■ ")
    yield BLANK
    text = "Nothing is committed. The commands that roll the cluster back are shown next."
    yield from paragraph(text, width, style=MUTED)


def after_undo(step: Step, was_done: bool, remarks: Sequence[str], width: int) -> Iterator[Content]:
    yield from paragraph(step.title, width, style="bold")
    yield from remarks_in(remarks, width)
    if not step.reversible:
        yield from paragraph(_NO_DOWNGRADE, width, style=STYLES["blocker"], mark="■ ")
    if not was_done:
        text = "If the step has not reached the cluster, there is nothing more to run."
        yield from paragraph(text, width)
    yield from command_lines(step, width, names_keys=False)


def remarks_in(remarks: Sequence[str], width: int) -> Iterator[Content]:
    for each in remarks:
        yield from _warning(each, width)


def _titles(steps: Sequence[Step], selected: Step | None, width: int) -> Iterator[Content]:
    titles = wave_lines(steps)
    for title in titles[:_MOST]:
        yield from paragraph(title, width, style="bold")
    if titles[_MOST:]:
        yield from paragraph(f"and {len(titles) - _MOST} more", width, style="bold")
    if selected and all(each.id != selected.id for each in steps):
        text = f"Step {selected.number} is selected, but steps go in order. This is {named(steps)}."
        yield from _warning(text, width)
    yield BLANK


def _edits(verb: str, patches: Sequence[Patch], width: int) -> Iterator[Content]:
    if not patches:
        yield from paragraph("No file needs an edit.", width)
        return
    yield from paragraph(f"{verb} {_files(files_of(patches))}:", width)
    summaries = Counter(each.summary for each in patches).most_common()
    for summary, count in summaries[:_MOST]:
        yield from paragraph(summary + f" ({count} times)" * (count > 1), width, mark="- ")
    if rest := sum(count for _, count in summaries[_MOST:]):
        yield from paragraph(f"and {counted(rest, 'more patch', 'more patches')}", width, 2, MUTED)


def _files(names: Sequence[str]) -> str:
    return f"{len(names)} files ({listed(names, most=3)})" if names[3:] else listed(names)


def _warning(text: str, width: int) -> Iterator[Content]:
    return paragraph(text, width, style=STYLES["warning"], mark="▲ ")
