"""Findings: in full, and as the rows of their list."""

from collections.abc import Container, Iterator, Sequence

from textual.content import Content

from planner.model.plan import Finding, Unassessed
from planner.output import wording
from tui.views.lines import BLANK, MUTED, SIGNS, STYLES, cut, link, paragraph, words

_MOST_PLACES = 5
_STATES = {"rejected": "patch rejected, fix by hand", "patched": "patched", "ignored": "ignored"}


def findings_in(
    findings: Sequence[Finding], width: int, resolved: Container[str] = ()
) -> Iterator[Content]:
    for number, group in enumerate(wording.grouped(findings)):
        first = group[0]
        state = "marked as fixed" if first.id in resolved else _STATES.get(first.status)
        yield from [BLANK] if number else []
        yield words(
            (f"{SIGNS[first.severity]} {first.severity}", STYLES[first.severity]),
            (f"  {state}" if state else "", "bold"),
            (f"  {first.rule}", MUTED),
        )
        yield from paragraph(first.message, width, 2)
        yield from paragraph(first.remedy, width, 2, mark="→ ")
        if first.ignored_because:
            yield from paragraph(f"Ignored because: {first.ignored_because}", width, 2)
        if clusters := wording.affected(group):
            yield from paragraph(f"On {clusters}", width, 2, MUTED)
        for place in wording.places(group, _MOST_PLACES if first.status == "patched" else None):
            yield from paragraph(place, width, 2, MUTED)
        for source in first.sources:
            yield from link(source, width)


def finding_page(
    entry: Finding | Unassessed, resolved: Container[str], width: int
) -> Iterator[Content]:
    if isinstance(entry, Finding):
        yield from findings_in([entry], width, resolved)
        return
    yield words(("? not assessed", "bold"), (f"  {entry.code}", MUTED))
    yield from paragraph(entry.reason, width, 2)
    yield from paragraph(entry.remedy, width, 2, mark="→ ")
    yield from paragraph(wording.place_of(entry), width, 2, MUTED)


def draw_finding(entry: Finding | Unassessed, width: int, resolved: Container[str]) -> Content:
    if isinstance(entry, Unassessed):
        return cut(words(("? not assessed".ljust(20), MUTED), _named(entry, entry.reason)), width)
    kind = (f"{SIGNS[entry.severity]} {entry.severity}".ljust(10), STYLES[entry.severity])
    if entry.id in resolved or not entry.needs_person:
        state = {"patched": "✓ patched", "ignored": "- ignored"}.get(entry.status, "✓ fixed")
        kind = (state.ljust(10), MUTED)
    step = (f"step {entry.step}" if entry.step else "plan").ljust(9)
    return cut(words(kind, (f"{step} ", MUTED), _named(entry, entry.message)), width)


def _named(entry: Finding | Unassessed, text: str) -> str:
    subject = entry.object or (entry.file or "").rpartition("/")[2]
    return text if subject.rpartition("/")[2] in text else f"{subject}: {text}"
