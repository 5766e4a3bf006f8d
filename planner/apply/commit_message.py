"""The messages of the commits that `--commit` makes."""

import textwrap
from collections.abc import Iterable, Sequence

from compat.grouping import grouped
from migrations.wording import counted, listed
from planner.model.plan import Finding, Plan, Step
from planner.model.replacement import is_replacement
from planner.output import wording
from planner.output.clusters import wave_lines


def step_message(plan: Plan, steps: Sequence[Step], new_findings: Sequence[Finding] = ()) -> str:
    return (
        _of_wave(plan, steps, new_findings) if steps[1:] else _of_step(plan, steps[0], new_findings)
    )


def _of_wave(plan: Plan, steps: Sequence[Step], new_findings: Sequence[Finding]) -> str:
    numbers = {each.number for each in steps}
    own = (e for e in plan.findings if not numbers.isdisjoint((e.step, *e.later_steps)))
    manual = [each for each in wording.without_reasons([*own, *new_findings]) if each.needs_person]
    return _message(
        f"Apply wave {steps[0].wave} of the upgrade: {counted(len(steps), 'step')}",
        _list(wave_lines(steps)),
        "" if all(each.reversible for each in steps) else "This wave cannot be undone.",
        _findings("Blockers fixed by hand:", manual, "blocker"),
        _findings("Warnings:", manual, "warning"),
        "\n".join(f"Upgrade-Plan-Step: {each.id}" for each in steps),
    )


def _of_step(plan: Plan, step: Step, new_findings: Sequence[Finding]) -> str:
    findings = [*(each for each in plan.findings if each.is_at(step)), *new_findings]
    is_upgrade = step.moves and not (plan.request.exit or is_replacement(step))
    title = f"Upgrade to {step.title}" if is_upgrade else step.title
    why = [f"Step {step.number} of {len(plan.steps)}.", *wording.why(plan, step, findings)]
    reasons = {each.id: each.message for each in wording.without_reasons(findings)}
    changes = grouped(((p.summary, reasons.get(p.finding or "", "")), p.file) for p in step.patches)
    items = [f"{what}, in {_where(files)}. {reason}" for (what, reason), files in changes.items()]
    manual = [each for each in wording.without_reasons(findings) if each.needs_person]
    return _message(
        title,
        _wrapped(" ".join(why)),
        _list(items),
        "" if step.reversible else "This step cannot be undone.",
        _findings("Blockers fixed by hand:", manual, "blocker"),
        _findings("Warnings:", manual, "warning"),
        f"Upgrade-Plan-Step: {step.id}",
    )


def record_message(title: str, sentences: Iterable[str] = ()) -> str:
    """For a commit that moves nothing forward on the cluster."""
    return _message(title, _list(sentences))


def _findings(heading: str, findings: Sequence[Finding], severity: str) -> str:
    items = [
        ": ".join(filter(None, [listed(wording.places(g, 3)), f"{g[0].message} {g[0].remedy}"]))
        for g in wording.grouped(each for each in findings if each.severity == severity)
    ]
    return f"{heading}\n{_list(items)}" if items else ""


def _message(*blocks: str) -> str:
    return wording.printable("\n\n".join(filter(None, blocks))) + "\n"


def _list(items: Iterable[str]) -> str:
    return "\n".join(_wrapped(f"- {each}", "  ") for each in items)


def _where(files: list[str]) -> str:
    names = dict.fromkeys(files)
    return listed(names) if len(names) <= 3 else counted(len(names), "file")


def _wrapped(text: str, indent: str = "") -> str:
    return textwrap.fill(
        text, 72, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )
