"""The result of `check` as a comment on a pull request: short on top, and never too long."""

from collections.abc import Iterator, Sequence

from migrations.wording import counted
from planner.model.plan import Finding, Plan
from planner.output import wording
from planner.output.markdown import affects
from planner.output.markdown_escape import bullet, code, text

_MAX_LENGTH = 60_000
"""GitHub takes 65,536 characters."""
_MAX_PLACES = 5


def render_comment(check: Plan, fail_on: str) -> str:
    parts = [f"### {text(wording.check_verdict(check, fail_on))}\n"]
    manual = [each for each in check.findings if each.needs_person]
    patched = [each for each in check.findings if each.status == "patched"]
    ignored = [f"- {text(each)}" for each in wording.ignored_by_reason(check.findings)]
    unassessed = [f"- {text(wording.unassessed_text(each))}" for each in check.unassessed]
    sections = [
        (f"To fix or check by hand: {len(manual)}", list(_items(manual)), True),
        (f"A plan would patch: {len(patched)}", list(_items(patched)), not manual),
        (f"Ignored: {wording.ignored(check.findings)}", ignored, False),
        (f"Not assessed: {len(unassessed)}", unassessed, False),
    ]
    sections = [section for section in sections if section[1]]
    for title, items, is_open in sections:
        body = "\n".join(_fitting(items, _MAX_LENGTH // len(sections)))
        parts.append(
            f"<details{' open' * is_open}><summary>{title}</summary>\n\n{body}\n\n</details>\n"
        )
    return "\n".join([*parts, f"Read {wording.scanned(check)}.\n"])


def _items(findings: Sequence[Finding]) -> Iterator[str]:
    for group in wording.grouped(findings):
        places = (f"  - {code(place)}" for place in wording.places(group, _MAX_PLACES))
        yield "\n".join([*bullet(group[0]), *affects(group), *places])


def _fitting(items: list[str], room: int) -> Iterator[str]:
    for number, item in enumerate(items):
        if (room := room - len(item) - 1) < 0:
            rest = counted(len(items) - number, "more entry", "more entries")
            yield f"- {rest} did not fit. `upgrade-plan check` prints them all."
            return
        yield item
