"""The objects that a step's chart renders, and the diff of each."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from typing import TypeAlias

from textual.content import Content

from migrations.wording import counted, listed
from planner.review.object_text import ObjectLine
from planner.review.rendered import RenderedRelease, RenderedStep
from planner.review.rendered_objects import ObjectPair
from tui.views.diff import Hunk, diff_lines, hunks_from
from tui.views.lines import BLANK, GOOD, MUTED, STYLES, Line, elided, paragraph, spread, words

RenderedRow: TypeAlias = RenderedRelease | ObjectPair
ObjectDiff: TypeAlias = Sequence[tuple[str, Hunk]]
"""Each hunk with the keys above its first change."""

_SIGNS = {
    "removed": ("-", "bold $text-error"),
    "added": ("+", f"bold {GOOD}"),
    "changed": ("~", ""),
}
_COUNTS = {"relabelled": "with only new version labels", "same": "unchanged"}
_CONTEXT = 3


def rendered_rows(rendered: RenderedStep) -> list[RenderedRow]:
    rows: list[RenderedRow] = []
    for release in rendered.releases:
        rows += [release, *(each for each in release.pairs if each.outcome in _SIGNS)]
    return rows


def draw_rendered(row: RenderedRow, width: int) -> Content:
    if isinstance(row, RenderedRelease):
        count = words((f"▲{len(row.caveats)} " if row.caveats else "", STYLES["warning"]))
        return spread(words(("Summary", "bold")), count, width)
    sign, style = _SIGNS[row.outcome]
    return words((f"{sign} ", style), elided(row.last.title, width - 2))


def summary(rendered: RenderedStep, release: RenderedRelease | None, width: int) -> Iterator[Line]:
    if rendered.problem:
        yield from paragraph(rendered.problem, width, style=STYLES["warning"])
        yield from paragraph(rendered.remedy, width, mark="→ ")
        yield BLANK
    if release is None:
        return
    yield from paragraph(release.title, width, style="bold")
    outcomes = Counter(each.outcome for each in release.pairs)
    counts = listed(f"{n} {_COUNTS.get(outcome, outcome)}" for outcome, n in outcomes.items())
    total = counted(len(release.pairs), "object")
    yield from paragraph(f"{total}: {counts}." if counts else "It renders no object.", width)
    yield from _warnings(release.caveats, width)
    relabelled = (e for e in release.pairs if e.outcome == "relabelled" and e.has_new_pod_labels)
    if names := [each.last.title for each in relabelled]:
        text = f"New version labels change the pod template of {listed(names, most=10)}."
        yield from [BLANK, *paragraph(text, width)]
    yield BLANK
    yield from paragraph(
        "The old chart has your values as this step finds them, and the new chart has them with "
        "the accepted patches. Labels that only give a version are left out.",
        width,
        style=MUTED,
    )


def diff_of(pair: ObjectPair) -> ObjectDiff:
    """The real lines are compared, and the masked ones shown. A CRD can take seconds."""
    sides = pair.before, pair.after
    real = [each.real_lines() if each else [] for each in sides]
    old, new = (each.shown_lines() if each else [] for each in sides)
    groups = list(SequenceMatcher(None, real[0], real[1]).get_grouped_opcodes(_CONTEXT))
    hunks = hunks_from(groups, [each.text for each in old], [each.text for each in new], 1)
    firsts = (next(each for each in group if each[0] != "equal") for group in groups)
    places = [_place(new[j] if tag == "insert" else old[i]) for tag, i, _, j, _ in firsts]
    return list(zip(places, hunks, strict=True))


def object_page(pair: ObjectPair, diff: ObjectDiff, width: int, is_split: bool) -> Iterator[Line]:
    last = pair.last
    yield from paragraph(f"{last.title}: {pair.outcome}", width, style="bold")
    origin = f"From {last.template}."
    origin += " Helm itself does not upgrade what is in crds/." * last.is_from_crds_directory
    yield from paragraph(origin, width, style=MUTED)
    is_split = is_split and pair.outcome == "changed"
    titles, hunks = [place for place, _ in diff], [hunk for _, hunk in diff]
    yield from diff_lines(hunks, width, is_split=is_split, titles=titles)


def _warnings(texts: Sequence[str], width: int) -> Iterator[Line]:
    yield from [BLANK] * bool(texts)
    for text in texts:
        yield from paragraph(text, width, style=STYLES["warning"], mark="▲ ")


def _place(line: ObjectLine) -> str:
    return ".".join(line.under)
